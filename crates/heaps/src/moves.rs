//! Moves to a given nim-sum from a heap of any size, read off a proved period.
//!
//! Without a saltus, the splits that reach it repeat with the period. With one, the parts' classes fix the sum of
//! their values; sum and nim-sum together fix the bitwise majority, and what is left is to deal out the other bits.

use std::collections::BTreeSet;

use grundy_rules::take_break::Family;
use grundy_rules::{Budget, Int, Result};
use num_bigint::BigInt;
use rustc_hash::FxHashSet;

use crate::plain::each_split;
use crate::{Pattern, ProvedPeriod};

/// Each way is the sizes of the parts, in increasing order.
type Ways = BTreeSet<Vec<Int>>;

fn residue(number: &Int, modulus: u64) -> u64 {
    number.div_mod(&modulus.into()).and_then(|(_, residue)| residue.to_u64()).unwrap_or(0)
}

impl ProvedPeriod {
    /// The ways in which the family leaves `rest` counters as heaps whose values have the nim-sum `aim`: all of
    /// them, or at least `most`. Each lists its parts in increasing order.
    pub fn splits(&self, family: &Family, rest: &Int, aim: &Int, most: usize, budget: &Budget) -> Result<Ways> {
        let mut search = Splitter { proved: self, rest, most, budget, ways: Ways::new() };
        match (family.parts, self.pattern().saltus) {
            (0 | 1, _) if rest.is_zero() != (family.parts == 0) || self.grundy(rest) != *aim => {}
            (0 | 1, _) => search.add(vec![rest.clone(); family.parts])?,
            (_, 0) => aim.to_u64().map_or(Ok(()), |aim| search.periodic(family, aim))?,
            _ => search.rising(family, aim)?,
        }
        Ok(search.ways)
    }
}

struct Splitter<'a> {
    proved: &'a ProvedPeriod,
    rest: &'a Int,
    most: usize,
    budget: &'a Budget,
    ways: Ways,
}

impl Splitter<'_> {
    fn is_done(&self) -> bool {
        self.ways.len() >= self.most
    }

    fn add(&mut self, mut parts: Vec<Int>) -> Result<()> {
        self.budget.spend(300)?;
        self.budget.fits(self.ways.len() as u128 * (1000 + u128::from(self.rest.bits())))?;
        parts.sort();
        self.ways.insert(parts);
        Ok(())
    }

    fn periodic(&mut self, family: &Family, aim: u64) -> Result<()> {
        let (proved, Pattern { preperiod, period, .. }) = (self.proved, self.proved.pattern());
        let value = |heap: u64| {
            u64::from(proved.values().at((heap - heap.saturating_sub(preperiod) / period * period) as usize))
        };
        // Far above every small part, only the residue of the rest matters.
        let rest = self.rest.to_u64().unwrap_or_else(|| (1 << 62) / period * period + residue(self.rest, period));
        // With two parts there is one turn, whose smallest part is nothing.
        let smallest = if family.parts == 3 { 1..=rest / 3 } else { 0..=0 };
        let mut last_useful = preperiod;
        for first in smallest {
            // Moving a period from a part to the largest keeps a way a way, so a period without any ends them.
            if self.is_done() || first > last_useful + period {
                break;
            }
            self.budget.spend(50 + 10 * period)?;
            let (rest, aim) = (rest - first, if first > 0 { aim ^ value(first) } else { aim });
            let (half, start) = (rest.saturating_sub(family.unequal.into()) / 2, preperiod.max(first).max(1));
            let wins = |&second: &u64| value(second) ^ value(rest - second) == aim;
            let mut seconds: Vec<u64> =
                (first.max(1)..=half.min(start + period - 1)).filter(wins).take(self.most).collect();
            let mut next = 0;
            while let Some(&second) = seconds.get(next).filter(|_| !self.is_done()) {
                seconds.extend((second >= start && second + period <= half).then_some(second + period));
                let small = [first, second].into_iter().filter(|&part| part > 0).map(Int::from);
                self.add(small.chain([self.rest - &Int::from(first + second)]).collect())?;
                (next, last_useful) = (next + 1, last_useful.max(first));
            }
        }
        Ok(())
    }

    /// Tries each way to put the parts in classes: a heap before the period stands for itself, and one of the first
    /// period for all that are whole periods above it.
    fn rising(&mut self, family: &Family, aim: &Int) -> Result<()> {
        let Pattern { preperiod, period, saltus } = self.proved.pattern();
        let (start, end) = (preperiod.max(1) as usize, (preperiod.max(1) + period) as usize);
        let sizes = (residue(self.rest, period) as usize..=family.parts * (end - 1)).step_by(period as usize);
        for size in sizes.take_while(|&size| Int::from(size) <= *self.rest) {
            let turns = (self.rest - &size.into()).div_mod(&period.into()).unwrap_or_default().0;
            let mut choices: Vec<Vec<usize>> = Vec::new();
            each_split(family, size, |parts| choices.extend((parts[parts.len() - 1] < end).then(|| parts.to_vec())));
            for bases in choices {
                self.budget.spend(1000)?;
                let class = |index: usize| {
                    let value = bases.get(index).and_then(|&base| self.proved.grundy(&base.into()).to_u64());
                    Class { least: value.unwrap_or(0), rises: bases.get(index).is_some_and(|&base| base >= start) }
                };
                let classes = [0, 1, 2].map(class);
                let sum = &turns * &saltus.into() + classes.iter().map(|class| class.least).sum::<u64>().into();
                let budget = self.budget;
                deal(classes, saltus, &sum, aim, budget, &mut |values| {
                    let part = |((&base, class), value): ((&usize, &Class), BigInt)| {
                        Int::from((value - class.least) / saltus * period + base)
                    };
                    self.add(bases.iter().zip(&classes).zip(values).map(part).collect())?;
                    Ok(self.is_done())
                })?;
                if self.is_done() {
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}

/// The values `least`, and if it rises also `least + saltus`, `least + 2 * saltus`, ….
#[derive(Clone, Copy)]
struct Class {
    least: u64,
    rises: bool,
}

/// Visits the triples of values from the classes with the given sum and nim-sum, until `visit` returns true.
fn deal(
    classes: [Class; 3],
    saltus: u64,
    sum: &Int,
    nim_sum: &Int,
    budget: &Budget,
    visit: &mut dyn FnMut([BigInt; 3]) -> Result<bool>,
) -> Result<()> {
    /// Of each value, as far as its low bits are dealt: its residue, and its size up to just above the class's least.
    type State = [(u64, u64); 3];
    let excess = (sum - nim_sum).to_big();
    if sum < nim_sum || excess.bit(0) {
        return Ok(());
    }
    // At each bit the three values agree with the majority, but for one of them where the nim-sum does not.
    let (majority, nim_sum, bits): (BigInt, _, _) = (excess >> 1, nim_sum.to_big(), sum.bits() as usize);
    let weights: Vec<u64> =
        std::iter::successors(Some(1 % saltus), |weight| Some(2 * weight % saltus)).take(bits).collect();
    let is_set = |bit: usize, odd: usize, index: usize| {
        majority.bit(bit as u64) != (index == odd && majority.bit(bit as u64) != nim_sum.bit(bit as u64))
    };
    let step = |mut state: State, bit: usize, odd: usize| {
        for (index, (class, (residue, size))) in classes.iter().zip(&mut state).enumerate() {
            let set = is_set(bit, odd, index);
            if (!class.rises || bit < saltus.trailing_zeros() as usize)
                && set != (bit < 64 && class.least >> bit & 1 == 1)
            {
                return None;
            }
            if set {
                (*residue, *size) =
                    ((*residue + weights[bit]) % saltus, (*size + (1 << bit.min(40))).min(class.least + 1));
            }
        }
        Some(state)
    };
    let fits = |(class, (residue, size)): (&Class, (u64, u64))| residue == class.least % saltus && size >= class.least;

    // A depth-first search from the lowest bit. A frame has its state, how many choices it has tried, and the number
    // of triples found before it; a state that led to none is not entered again.
    let (mut stack, mut dead, mut found) = (vec![(State::default(), 0, 0)], FxHashSet::default(), 0u64);
    while let Some(&(state, tried, before)) = stack.last() {
        let bit = stack.len() - 1;
        if bit == bits && classes.iter().zip(state).all(fits) {
            let mut values: [BigInt; 3] = Default::default();
            for (bit, frame) in stack[..bits].iter().enumerate().rev() {
                (0..3)
                    .filter(|&index| is_set(bit, frame.1 - 1, index))
                    .for_each(|index| values[index].set_bit(bit as u64, true));
            }
            found += 1;
            if visit(values)? {
                break;
            }
        }
        if bit == bits || tried == if majority.bit(bit as u64) == nim_sum.bit(bit as u64) { 1 } else { 3 } {
            if found == before && dead.insert((bit, state)) && dead.len() % 4096 == 0 {
                budget.spend(4096 * 100)?;
                budget.fits(200 * dead.len() as u128)?;
            }
            stack.pop();
            continue;
        }
        stack[bit].1 += 1;
        stack.extend(
            step(state, bit, tried).filter(|&next| !dead.contains(&(bit + 1, next))).map(|next| (next, 0, found)),
        );
    }
    Ok(())
}
