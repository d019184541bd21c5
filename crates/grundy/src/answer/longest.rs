//! How long play can last, if neither player cares who wins.

use std::sync::Arc;

use grundy_rules::{Budget, Error, Int, Position, Result};
use grundy_tables::{Kind, Lister};
use rustc_hash::FxHashMap;

use crate::Game;

impl Game {
    /// Each position whose coordinates are at most `to`, in lexicographic order, with the most moves that play from it can
    /// last.
    pub fn longest_plays(&self, to: &[u64], budget: &Budget) -> Result<Vec<(Vec<u64>, u64)>> {
        if self.rules().endings.loopy {
            return Err(
                Error::input("loopy play may last for ever, so there is no longest").help("ask for the remoteness")
            );
        }
        let mut bare = self.rules().bare();
        bare.misere = false;
        // Making the table shows that play ends.
        let (table, width) = (self.with_rules(bare.clone()).table(to, Kind::Outcome, budget)?, bare.dimension());
        budget.fits(table.to().iter().fold(250, |bytes: u128, &to| bytes.saturating_mul(u128::from(to) + 1)))?;
        let (mut lister, mut known, mut rows) =
            (Lister::new(&Arc::new(bare), false, budget), FxHashMap::<Position, u64>::default(), Vec::new());
        table.each(|tuple, _| rows.push((tuple.to_vec(), 0)));
        for (tuple, length) in &mut rows {
            let mut stack = vec![Position::from_iter(tuple.iter().map(|&own| Int::from(own)))];
            while let Some(position) = stack.last().cloned() {
                let (waiting, mut longest) = (stack.len(), 0);
                if !known.contains_key(&position) {
                    lister.each(&position, u64::MAX, &mut |found| {
                        let parts = || found.numbers.chunks(width);
                        stack.extend(parts().filter(|&part| !known.contains_key(part)).map(<[Int]>::to_vec));
                        longest = longest.max(1 + parts().filter_map(|part| known.get(part)).sum::<u64>());
                        Ok(true)
                    })?;
                    budget.fits(150 * (known.len() + stack.len()) as u128)?;
                }
                if stack.len() == waiting {
                    *length = *known.entry(position).or_insert(longest);
                    stack.pop();
                }
            }
        }
        Ok(rows)
    }
}
