//! The genus: the Grundy value, and the misère Grundy values beside 0, 1, 2, … nim-heaps of two (Conway).

use grundy_rules::{Budget, Error, Int, Limit, Position, Result};
use grundy_tables::{Kind, Table};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::table::HeapQuotients;
use crate::{Game, tuning};

/// The misère values, up to the two that repeat for ever.
type Exponents = Vec<u64>;
/// The indices of parts that have a move, sorted.
type Sum = Vec<u32>;

/// The shortest form of a sequence whose last two values repeat.
fn shortest(mut values: Exponents) -> Exponents {
    while values.len() > 2 && values[values.len() - 1] == values[values.len() - 3] {
        values.pop();
    }
    values
}

/// Those of a sum whose options have these. A nim-heap of two moves to one, which flips the last bit, or to none.
fn of_options(theirs: &[&Exponents]) -> Exponents {
    let (longest, mut values) = (theirs.iter().map(|own| own.len()).fold(2, usize::max), Exponents::new());
    while values.len() <= longest + 1 || values[values.len() - 1] != values[values.len() - 3] {
        let at = |own: &&Exponents| own[values.len().min(own.len() - 2 + (values.len() + own.len()) % 2)];
        let reached =
            Vec::from_iter(theirs.iter().map(at).chain(values.last().into_iter().flat_map(|&own| [own, own ^ 1])));
        values.push(if reached.is_empty() {
            1
        } else {
            (0..).take_while(|value| reached.contains(value)).count() as u64
        });
    }
    shortest(values)
}

/// A search over sums.
struct Search<'a> {
    game: &'a grundy_rules::Game,
    /// Each part, with what its moves leave once they are listed.
    parts: IndexMap<Position, Option<Vec<Sum>>, FxBuildHasher>,
    known: FxHashMap<Sum, Exponents>,
}

impl Search<'_> {
    fn sum(&mut self, parts: Vec<Position>, budget: &Budget) -> Result<Sum> {
        let mut sum = Sum::new();
        for part in parts {
            if self.parts.contains_key(&part) || !self.game.moves(&part, budget)?.is_empty() {
                let entry = self.parts.entry(part);
                sum.push(entry.index() as u32);
                entry.or_default();
            }
        }
        sum.sort_unstable();
        Ok(sum)
    }

    fn options(&mut self, sum: &Sum, budget: &Budget) -> Result<Vec<Sum>> {
        let mut options = Vec::new();
        for (place, &part) in sum.iter().enumerate().filter(|&(place, part)| place == 0 || sum[place - 1] != *part) {
            if let Some((position, None)) = self.parts.get_index(part as usize) {
                let moves = self.game.moves(position, budget)?.into_iter().map(|own| self.sum(own.parts, budget));
                let mut moves = moves.collect::<Result<Vec<_>>>()?;
                moves.sort_unstable();
                moves.dedup();
                self.parts[part as usize] = Some(moves);
            }
            for left in self.parts[part as usize].iter().flatten() {
                options.push_mut([&sum[..place], left, &sum[place + 1..]].concat()).sort_unstable();
            }
        }
        budget.spend(200 + 100 * options.len() as u64)?;
        Ok(options)
    }

    /// Play must be known to end.
    fn exponents(&mut self, position: Position, budget: &Budget) -> Result<Exponents> {
        let root = self.sum(vec![position], budget)?;
        let mut stack = vec![root.clone()];
        while let Some(sum) = stack.pop() {
            if self.known.contains_key(&sum) {
                continue;
            }
            budget.fits(200 * (self.known.len() + stack.len()) as u128)?;
            let options = self.options(&sum, budget)?;
            let Some(theirs) = options.iter().map(|own| self.known.get(own)).collect::<Option<Vec<_>>>() else {
                stack.extend([sum].into_iter().chain(options.into_iter().filter(|own| !self.known.contains_key(own))));
                continue;
            };
            let own = of_options(&theirs);
            self.known.insert(sum, own);
        }
        Ok(self.known[&root].clone())
    }
}

/// By the quotient of the heaps together with the nim-heaps up to two.
fn by_quotient(game: &Game, heaps: &[(Vec<u64>, u64)], budget: &Budget) -> Result<Vec<Exponents>> {
    let mut quotients = HeapQuotients::new(&game.shared(), 3, budget)?;
    quotients.extend(Some(&heaps.last().map_or(0, |(heap, _)| heap[0]).into()), budget)?;
    heaps.iter().map(|(heap, _)| quotients.values_beside_twos(heap[0] as usize, budget).map(shortest)).collect()
}

impl Game {
    /// The genus of each position whose coordinates are at most `to`, in lexicographic order, written as in `0^120`. The
    /// last two digits repeat for ever; commas separate values if any is above 9. The game's own play convention makes no
    /// difference.
    pub fn genera(&self, to: &[u64], budget: &Budget) -> Result<Vec<(Vec<u64>, String)>> {
        let (mut normal, mut values) = (self.rules().clone(), Vec::new());
        normal.misere = false;
        let table = Table::build(&normal, &self.corner(to)?, Kind::Grundy, budget)?;
        budget.fits(table.to().iter().fold(200, |bytes: u128, &to| bytes.saturating_mul(u128::from(to) + 1)))?;
        table.each(|tuple, value| values.push((tuple.to_vec(), value)));
        let mut search = Search { game: &normal, parts: Default::default(), known: Default::default() };
        let mut by_search = |budget: &Budget| -> Result<Vec<Exponents>> {
            values
                .iter()
                .map(|(tuple, _)| search.exponents(tuple.iter().map(|&own| Int::from(own)).collect(), budget))
                .collect()
        };
        let is_passing = |error: &Error| matches!(error, Error::Limit(limit) if *limit != Limit::Cancelled);
        // Tame games have small quotients, and wild ones are searched further than their quotients reach.
        let found = match normal.splits() && normal.dimension() == 1 {
            true => by_search(&budget.with_work(tuning::GLANCE / 5))
                .or_else(|error| {
                    if is_passing(&error) {
                        by_quotient(self, &values, &budget.share(0.3).with_work(5 * tuning::FIRST_PROOF))
                    } else {
                        Err(error)
                    }
                })
                .or_else(|error| if is_passing(&error) { by_search(budget) } else { Err(error) }),
            false => by_search(budget),
        };
        let spelt = |((tuple, value), exponents): ((Vec<u64>, u64), Exponents)| {
            let separator = if exponents.iter().any(|&own| own > 9) { "," } else { "" };
            (tuple, format!("{value}^{}", Vec::from_iter(exponents.iter().map(u64::to_string)).join(separator)))
        };
        Ok(values.into_iter().zip(found?).map(spelt).collect())
    }
}
