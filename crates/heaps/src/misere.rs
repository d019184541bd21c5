//! Misère play of sums, by search over multisets of heaps.
//!
//! Three things shrink the search. Heaps with the same options are one *kind*, and heaps with no move are dropped.
//! Two heaps that each allow just one move, to nothing, cancel (Conway, *On Numbers and Games*, chapter 12). And
//! since most misère games follow normal play until near the end, moves to a nim-sum of 0 are tried first.

use grundy_rules::ir::Outcome;
use grundy_rules::take_break::TakeBreak;
use grundy_rules::{Budget, Error, Result};
use rustc_hash::FxHashMap;

use crate::plain::{each_split, effort};

/// An index in `Misere::kinds`.
type KindId = u16;
/// Sorted, without `EMPTY`, and with at most one `STAR`.
type Sum = Box<[KindId]>;

/// The kind with no move.
const EMPTY: KindId = 0;
/// The kind whose only move is to nothing.
const STAR: KindId = 1;

struct Kind {
    options: Vec<Sum>,
    /// The Grundy value under normal play.
    value: u32,
}

/// Who wins sums of heaps of one game under misère play. It remembers what it has found.
pub struct Misere {
    rules: TakeBreak,
    kinds: Vec<Kind>,
    by_options: FxHashMap<Vec<Sum>, KindId>,
    /// The kind of each heap so far.
    heaps: Vec<KindId>,
    /// Whether the player to move loses.
    lost: FxHashMap<Sum, bool>,
    /// The bytes that kinds and sums hold outside the tables.
    bytes: usize,
}

fn sum_of(kinds: impl IntoIterator<Item = KindId>, sum: &mut Vec<KindId>) {
    sum.clear();
    sum.extend(kinds);
    sum.sort_unstable();
    let (empty, small) = (sum.partition_point(|&kind| kind == EMPTY), sum.partition_point(|&kind| kind <= STAR));
    sum.drain(..small - (small - empty) % 2);
}

impl Misere {
    /// The largest heap that it takes.
    pub const LARGEST: u64 = KindId::MAX as u64 - 2;

    /// A search that knows nothing yet.
    pub fn new(rules: TakeBreak) -> Misere {
        let kinds = vec![Kind { options: Vec::new(), value: 0 }, Kind { options: vec![Sum::default()], value: 1 }];
        let by_options = kinds.iter().map(|kind| kind.options.clone()).zip(0..).collect();
        Misere { rules, kinds, by_options, heaps: Vec::new(), lost: FxHashMap::default(), bytes: 0 }
    }

    /// Who wins the sum of the heaps.
    pub fn outcome(&mut self, heaps: &[u64], budget: &Budget) -> Result<Outcome> {
        let largest = heaps.iter().copied().max().unwrap_or(0);
        if largest > Self::LARGEST {
            return Err(Error::reach(format!("misère sums are searched for heaps up to {}", Self::LARGEST)));
        }
        while self.heaps.len() as u64 <= largest {
            self.classify_next(budget)?;
        }
        let mut sum = Vec::new();
        sum_of(heaps.iter().map(|&heap| self.heaps[heap as usize]), &mut sum);
        Ok(if self.is_lost(sum.into(), budget)? { Outcome::P } else { Outcome::N })
    }

    fn value(&self, sum: &[KindId]) -> u32 {
        sum.iter().fold(0, |value, &kind| value ^ self.kinds[usize::from(kind)].value)
    }

    fn afford(&self, pending: usize, steps: u64, budget: &Budget) -> Result<()> {
        // A table that doubles holds its old and its new entries at once.
        let table = self.lost.capacity().max(3 * self.lost.len()) * (size_of::<(Sum, bool)>() + 1);
        budget.fits((self.bytes + table + pending) as u128)?;
        Ok(budget.spend(steps)?)
    }

    fn classify_next(&mut self, budget: &Budget) -> Result<()> {
        const OPTION_BYTES: usize = 2 * (size_of::<Sum>() + 32);
        let (heap, mut options, mut sum) = (self.heaps.len() as u64, Vec::<Sum>::new(), Vec::new());
        for family in self.rules.families.iter().filter(|family| heap >= family.from) {
            for take in family.takes(heap) {
                self.afford(options.len() * OPTION_BYTES, 10 * effort(family, (heap - take) as usize), budget)?;
                each_split(family, (heap - take) as usize, |parts| {
                    sum_of(parts.iter().map(|&part| self.heaps[part]), &mut sum);
                    options.push(sum[..].into());
                });
            }
        }
        options.sort_unstable();
        options.dedup();
        let kind = self.by_options.get(&options).copied().unwrap_or_else(|| {
            let mut values: Vec<u32> = options.iter().map(|option| self.value(option)).collect();
            values.sort_unstable();
            values.dedup();
            let value = values.iter().zip(0..).take_while(|&(&value, rank)| value == rank).count() as u32;
            self.bytes += options.len() * OPTION_BYTES;
            self.by_options.insert(options.clone(), self.kinds.len() as KindId);
            self.kinds.push(Kind { options, value });
            self.kinds.len() as KindId - 1
        });
        self.heaps.push(kind);
        Ok(())
    }

    /// The options of a sum that are still unsolved, the most promising last; `None` if one is known to be lost.
    fn open_options(&self, sum: &[KindId]) -> Option<Vec<Sum>> {
        let (mut open, mut next) = (Vec::<Sum>::new(), Vec::new());
        for (index, &kind) in sum.iter().enumerate().filter(|&(index, kind)| index == 0 || sum[index - 1] != *kind) {
            for option in &self.kinds[usize::from(kind)].options {
                sum_of(sum[..index].iter().chain(&sum[index + 1..]).chain(option).copied(), &mut next);
                match self.lost.get(&next[..]) {
                    Some(true) => return None,
                    Some(false) => {}
                    None => open.push(next[..].into()),
                }
            }
        }
        let effort = |option: &Sum| option.iter().map(|&kind| u64::from(kind).pow(2)).sum::<u64>();
        open.sort_by_cached_key(|option| std::cmp::Reverse((self.value(option).min(2), effort(option))));
        Some(open)
    }

    fn is_lost(&mut self, root: Sum, budget: &Budget) -> Result<bool> {
        // Each frame is a sum, and its options that are not yet known to be won for the player to move.
        let (mut stack, mut next) = (Vec::<(Sum, Option<Vec<Sum>>)>::new(), Some(root.clone()));
        let mut options = 0;
        for step in 0u64.. {
            if let Some(sum) = next.take().filter(|sum| !self.lost.contains_key(sum)) {
                options += sum.iter().map(|&kind| self.kinds[usize::from(kind)].options.len() as u64).sum::<u64>();
                // With no move left, the player to move has won.
                let open = self.open_options(&sum).filter(|_| !sum.is_empty());
                stack.push((sum, open));
            }
            if step % 256 == 0 {
                let pending = |(sum, open): &(Sum, Option<Vec<Sum>>)| {
                    (64 + 2 * sum.len()) * open.as_ref().map_or(1, Vec::capacity)
                };
                self.afford(stack.iter().map(pending).sum(), 40 * std::mem::take(&mut options), budget)?;
            }
            let Some((sum, open)) = stack.last_mut() else { break };
            match open.as_ref().and_then(|open| open.last()).map(|option| (option, self.lost.get(option))) {
                Some((option, None)) => next = Some(option.clone()),
                Some((_, Some(true))) => *open = None,
                Some((_, Some(false))) => drop(open.as_mut().and_then(Vec::pop)),
                None => {
                    self.bytes += (2 * sum.len() + 16).max(32);
                    self.lost.insert(std::mem::take(sum), open.is_some());
                    stack.pop();
                }
            }
        }
        Ok(self.lost[&root])
    }
}
