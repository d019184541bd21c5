//! The value of a position whose options all lie in a table.
//!
//! Where a rule moves to any position of a range, the values in each block of the range are remembered, so that the next
//! position costs a visit to each block and not to each option.

use std::collections::BTreeSet;
use std::collections::btree_map::{BTreeMap, Entry};
use std::sync::Arc;

use grundy_rules::{Budget, Error, Game, Int, Result};

use crate::Kind;
use crate::batch::EVERYWHERE;
use crate::lister::Lister;

/// The ends of a range are tried one by one, so a block is about as long as there are blocks.
const BLOCK: i64 = 512;

/// For each rule, its moves and the values of its blocks so far.
pub struct Leaper {
    misere: bool,
    rules: Vec<(Lister, BTreeMap<i64, Vec<u64>>)>,
}

impl Leaper {
    pub fn new(game: &Game, budget: &Budget) -> Leaper {
        let alone = |rule: &grundy_rules::Rule| {
            let mut game = game.clone();
            game.rules = vec![rule.clone()];
            (Lister::new(&Arc::new(game), false, budget), BTreeMap::new())
        };
        Leaper { misere: game.misere, rules: game.rules.iter().map(alone).collect() }
    }

    /// `look_up` gives the values of the options, which are of the same kind in every call.
    pub fn value(
        &mut self,
        kind: Kind,
        position: &[Int],
        look_up: &dyn Fn(&[Int]) -> Option<u64>,
        budget: &Budget,
    ) -> Result<u64> {
        let (misere, mut values) = (self.misere, Vec::new());
        for (lister, blocks) in &mut self.rules {
            lister.set_budget(budget);
            let range = lister.range(position);
            let mut within = |stretch| {
                let mut values = BTreeSet::new();
                lister.clip(stretch).each(position, u64::MAX, &mut |found| {
                    let (mut parts, empty) = (found.numbers.chunks(position.len()), misere && found.numbers.is_empty());
                    let value = parts.try_fold(u64::from(empty), |sum, part| Some(sum ^ look_up(part)?));
                    values.insert(value.ok_or_else(|| Error::reach("an option lies outside the table"))?);
                    Ok(kind != Kind::Outcome || value != Some(0))
                })?;
                Result::<Vec<u64>>::Ok(values.into_iter().collect())
            };
            let Some((low, high)) = range.filter(|&(low, high)| low >= 0 && high.saturating_sub(low) > 2 * BLOCK)
            else {
                values.extend(within(EVERYWHERE)?);
                continue;
            };
            let whole = low / BLOCK + 1..high / BLOCK;
            values.extend([within((low, whole.start * BLOCK - 1))?, within((whole.end * BLOCK, high))?].concat());
            for block in whole {
                values.extend_from_slice(match blocks.entry(block) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(room) => room.insert(within((block * BLOCK, (block + 1) * BLOCK - 1))?),
                });
            }
            budget.spend(20 * values.len() as u64)?;
        }
        Ok(kind.of_options(&mut values, misere))
    }
}
