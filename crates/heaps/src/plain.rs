//! The mex of every option, for any take-and-break game.
//!
//! Two things keep it quick. What a family without a last take offers to heap `n`, it also offers to `n + cycle`,
//! so those options are carried along and only the new ones added. And the three-way splits of a heap come from
//! the stored sets of two-way splits, a word of bits at a time.

use grundy_rules::take_break::{Family, TakeBreak};
use grundy_rules::{Budget, Result};
use multiversion::multiversion;
use rustc_hash::FxHashMap;

use crate::hypothesis::Shape;

/// A set of values.
#[derive(Clone, Default)]
struct Bits(Vec<u64>);

impl Bits {
    fn insert(&mut self, value: u32) {
        let word = value as usize / 64;
        if word >= self.0.len() {
            self.0.resize((word + 1).next_power_of_two(), 0);
        }
        self.0[word] |= 1 << (value % 64);
    }

    fn contains(&self, value: u32) -> bool {
        self.0.get(value as usize / 64).is_some_and(|word| word >> (value % 64) & 1 == 1)
    }

    fn each(&self, mut visit: impl FnMut(u32)) {
        for (base, mut word) in (0..).step_by(64).zip(self.0.iter().copied()) {
            while word != 0 {
                visit(base + word.trailing_zeros());
                word &= word - 1;
            }
        }
    }
}

/// The options that endless families have given to one residue class of heaps.
#[derive(Default)]
struct Carried {
    values: Bits,
    /// All smaller values are present.
    low: u32,
    /// The heap that last added to them.
    heap: Option<u64>,
}

/// The values of the splits of each number of counters.
#[derive(Default)]
struct Splits {
    pairs: Vec<Bits>,
    triples: Vec<Option<Bits>>,
    bytes: u128,
}

pub struct Plain {
    /// A multiple of the step of every endless family.
    cycle: u64,
    carried: FxHashMap<u64, Carried>,
    splits: Splits,
    /// For each value, the last heap that had it as an option.
    stamps: Vec<u32>,
}

impl Plain {
    pub fn new(rules: &TakeBreak) -> Plain {
        let cycle = Shape::of(rules).cycle;
        Plain { cycle, carried: FxHashMap::default(), splits: Splits::default(), stamps: Vec::new() }
    }

    pub fn extend(&mut self, rules: &TakeBreak, values: &mut Vec<u32>, len: usize, budget: &Budget) -> Result<()> {
        if values.len() >= len {
            return Ok(());
        }
        budget.fits(4 * len as u128)?;
        values.reserve_exact(len - values.len());
        let (mut largest, mut work) = (values.iter().copied().max().unwrap_or(1), 0);
        while values.len() < len {
            // A nim-sum stays below the next power of 2, and a mex goes no higher.
            let room = (largest as usize + 1).next_power_of_two() + 1;
            if work > 1 << 16 || room > self.stamps.len() {
                let sets = (self.carried.len() * (room / 8 + 64)) as u128 + self.splits.bytes;
                budget.fits(4 * (len + room) as u128 + sets)?;
                budget.spend(work as u64)?;
                budget.report(values.len() as u64, len as u64);
                self.stamps.resize(room.max(self.stamps.len()), u32::MAX);
                work = 0;
            }
            let value = self.next(rules, values, &mut work, budget)?;
            largest = largest.max(value);
            values.push(value);
        }
        Ok(budget.spend(work as u64)?)
    }

    fn next(&mut self, rules: &TakeBreak, values: &[u32], work: &mut usize, budget: &Budget) -> Result<u32> {
        let (heap, stamp) = (values.len() as u64, values.len() as u32);
        let mut unused = Carried::default();
        let endless = rules.families.iter().any(|family| family.last.is_none());
        let carried = if endless { self.carried.entry(heap % self.cycle).or_default() } else { &mut unused };
        let mut can_move = false;
        for family in rules.families.iter().filter(|family| heap >= family.from) {
            let most = match carried.heap {
                Some(earlier) if family.last.is_none() && earlier >= family.from => family.first + (heap - earlier) - 1,
                _ => heap,
            };
            for rest in family.takes(most.min(heap)).map(|take| (heap - take) as usize) {
                if family.parts > 1 {
                    budget.check()?;
                }
                *work += if family.parts > 1 { 30 + rest / 2 } else { 4 };
                if family.last.is_none() {
                    self.splits.each(family, rest, values, budget, |value| carried.values.insert(value))?;
                } else {
                    self.splits.each(family, rest, values, budget, |value| {
                        (self.stamps[value as usize], can_move) = (stamp, true);
                    })?;
                }
            }
        }
        carried.heap = Some(heap);
        if !can_move && carried.values.0.is_empty() {
            *work += 10;
            return Ok(rules.misere.into());
        }
        while carried.values.contains(carried.low) {
            carried.low += 1;
        }
        let mut mex = carried.low;
        while self.stamps[mex as usize] == stamp || carried.values.contains(mex) {
            mex += 1;
        }
        *work += (mex - carried.low) as usize + 10;
        Ok(mex)
    }
}

impl Splits {
    /// Visits the value of each way in which the family may leave `rest` counters.
    #[inline]
    fn each(
        &mut self,
        family: &Family,
        rest: usize,
        values: &[u32],
        budget: &Budget,
        mut visit: impl FnMut(u32),
    ) -> Result<()> {
        match family.parts {
            0 if rest == 0 => visit(values[0]),
            1 if rest > 0 => visit(values[rest]),
            2 if rest > 1 => each_pair(values, rest, family.unequal, visit),
            3 if rest > 2 => self.triples(rest, values, budget)?.each(visit),
            _ => {}
        }
        Ok(())
    }

    fn triples(&mut self, rest: usize, values: &[u32], budget: &Budget) -> Result<&Bits> {
        while self.pairs.len() < rest {
            budget.spend(self.pairs.len() as u64)?;
            budget.fits(self.bytes)?;
            let mut set = Bits::default();
            if self.pairs.len() > 1 {
                each_pair(values, self.pairs.len(), false, |value| set.insert(value));
            }
            self.bytes += 16 * set.0.len() as u128 + 96;
            self.pairs.push(set);
        }
        self.triples.resize(self.triples.len().max(rest + 1), None);
        Ok(self.triples[rest].get_or_insert_with(|| three_ways(rest, values, &self.pairs)))
    }
}

#[inline]
fn each_pair(values: &[u32], rest: usize, unequal: bool, mut visit: impl FnMut(u32)) {
    let half = (rest - usize::from(unequal)) / 2;
    values[1..=half].iter().zip(values[rest - half..rest].iter().rev()).for_each(|(a, b)| visit(a ^ b));
}

/// The values of a smallest part beside any two-way split of what remains.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn three_ways(rest: usize, values: &[u32], pairs: &[Bits]) -> Bits {
    let smallest = 1..=rest / 3;
    let room = |part: usize| pairs[rest - part].0.len().max(values[part] as usize / 64 + 1);
    let words = smallest.clone().map(room).max().unwrap_or(1).next_power_of_two();
    // The high bits of the part's value exchange words. Its low bits exchange places within each word, which is
    // left to the end: `groups` holds one set for each value of them.
    let mut groups = vec![0u64; 64 * words];
    for part in smallest {
        let (high, low) = (values[part] as usize / 64, values[part] as usize % 64);
        let group = &mut groups[low * words..][..words];
        for (index, word) in pairs[rest - part].0.iter().enumerate() {
            group[(index ^ high) & (words - 1)] |= word;
        }
    }
    let mut keep = u64::from(u32::MAX);
    for bit in [32, 16, 8, 4, 2, 1] {
        let (without, with) = groups.split_at_mut(bit * words);
        for (target, word) in without.iter_mut().zip(with) {
            *target |= (*word & keep) << bit | *word >> bit & keep;
        }
        keep ^= keep << (bit / 2);
    }
    Bits(groups[..words].to_vec())
}

/// Visits each way in which the family may leave `rest` counters, with the parts in increasing order.
#[inline]
pub fn each_split(family: &Family, rest: usize, mut visit: impl FnMut(&[usize])) {
    match family.parts {
        0 if rest == 0 => visit(&[]),
        1 if rest > 0 => visit(&[rest]),
        2 => (1..=rest.saturating_sub(family.unequal.into()) / 2).for_each(|a| visit(&[a, rest - a])),
        3 => (1..=rest / 3).for_each(|a| (a..=(rest - a) / 2).for_each(|b| visit(&[a, b, rest - a - b]))),
        _ => {}
    }
}

/// Roughly the steps that a pass of [`each_split`] takes.
pub fn effort(family: &Family, rest: usize) -> u64 {
    30 + match (family.parts, rest as u64) {
        (2, rest) => 3 * rest,
        (3, rest) => rest * rest / 2,
        _ => 0,
    }
}
