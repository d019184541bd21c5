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

/// The first values of a sequence that ends in two that repeat. `next` is also told those so far, and says whether that
/// can have begun.
fn exponents(mut next: impl FnMut(&[u64]) -> Option<(u64, bool)>) -> Option<Exponents> {
    let mut values = Vec::new();
    loop {
        let (value, is_late) = next(&values)?;
        if is_late && values.len() >= 2 && values[values.len() - 2] == value {
            while values.len() > 2 && values[values.len() - 1] == values[values.len() - 3] {
                values.pop();
            }
            return Some(values);
        }
        values.push(value);
    }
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
            let longest = theirs.iter().map(|own| own.len()).max().unwrap_or(0);
            // A nim-heap of two moves to one, which flips the last bit of the value, or to none.
            let next = |before: &[u64]| {
                let at = |own: &&Exponents| own[before.len().min(own.len() - 2 + (before.len() + own.len()) % 2)];
                let reached: Vec<u64> =
                    theirs.iter().map(at).chain(before.last().into_iter().flat_map(|&own| [own, own ^ 1])).collect();
                let mex = if reached.is_empty() { 1 } else { (0..).find(|value| !reached.contains(value))? };
                Some((mex, before.len() > longest.max(2)))
            };
            let own = exponents(next).unwrap_or_default();
            self.known.insert(sum, own);
        }
        Ok(self.known[&root].clone())
    }
}

/// By the quotient of the heaps together with nim-heaps: a sum has the misère value of the one that makes it lost.
fn by_quotient(game: &Game, heaps: &[(Vec<u64>, u64)], budget: &Budget) -> Result<Vec<Exponents>> {
    let (last, highest) =
        heaps.iter().fold((0, 3), |(last, highest), (heap, value)| (heap[0].max(last), *value.max(&highest)));
    let mut nim_heaps = (highest + 1).next_power_of_two() as usize;
    loop {
        let mut quotients = HeapQuotients::new(&game.shared(), nim_heaps, budget)?;
        quotients.extend(Some(&last.into()), budget)?;
        let (elements, monoid) = (&quotients.quotient().heaps, &quotients.quotient().monoid);
        let of_heap = |(heap, _): &(Vec<u64>, u64)| {
            let mut sums = vec![elements[nim_heaps + heap[0] as usize]];
            exponents(|before| {
                let own = sums[before.len()];
                let value =
                    elements[..nim_heaps].iter().position(|&nim| monoid.is_lost[monoid.times(own, nim) as usize])?;
                sums.push(monoid.times(own, elements[2]));
                // Past the order of the monoid, the sums have begun to repeat.
                Some((
                    value as u64,
                    before.len() >= 2 && sums[before.len() - 2] == own || before.len() > monoid.order(),
                ))
            })
        };
        match heaps.iter().map(of_heap).collect() {
            Some(all) => return Ok(all),
            None => nim_heaps *= 2,
        }
    }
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
