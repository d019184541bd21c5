//! The theorems that make a pattern hold for ever. `docs/periods.md` states and proves them, in the same letters.

use grundy_rules::{Budget, Int, Result};
use num_integer::Integer;

use crate::hypothesis::{Argument, Hypothesis, Shape};
use crate::pattern::{self, Pattern};
use crate::sequence::with_slice;
use crate::{Sequence, Values, saltus};

/// What a sequence shows.
#[derive(Clone, Debug)]
pub enum Regularity {
    /// A pattern that holds for every heap.
    Proved(ProvedPeriod),
    /// A pattern that holds as far as the sequence goes, and may fail later.
    Observed(Pattern),
    /// No pattern.
    None,
}

/// A pattern that a theorem extends to every heap. Only [`Sequence::period`] makes one.
#[derive(Clone, Debug)]
pub struct ProvedPeriod {
    pattern: Pattern,
    argument: Argument,
    checked: u64,
    least: u64,
    values: Values,
}

impl ProvedPeriod {
    /// The least period, and the least heap from which it holds.
    pub fn pattern(&self) -> Pattern {
        self.pattern
    }

    /// The theorem used.
    pub fn argument(&self) -> Argument {
        self.argument
    }

    /// `L`: the theorem needs the values of the heaps below this.
    pub fn checked(&self) -> u64 {
        self.checked
    }

    /// The least heap that is a position.
    pub fn least(&self) -> u64 {
        self.least
    }

    /// The values of the heaps below `preperiod + period`, which determine all others.
    pub fn values(&self) -> &Values {
        &self.values
    }

    /// The Grundy value of any heap, which must not be negative.
    pub fn grundy(&self, heap: &Int) -> Int {
        let Pattern { preperiod, period, saltus } = self.pattern;
        let (turns, index) = match (heap - &preperiod.into()).div_mod(&period.into()) {
            Some((turns, offset)) if !turns.is_negative() => (turns, offset + preperiod.into()),
            _ => (Int::ZERO, heap.clone()),
        };
        let index = index.to_u64().expect("a heap is not negative");
        Int::from(u64::from(self.values.at(index as usize))) + turns * saltus.into()
    }
}

impl Sequence {
    /// The least period that the values so far show, proved if they go far enough.
    pub fn period(&self, budget: &Budget) -> Result<Regularity> {
        let (shape, len) = (Shape::of(&self.rules), self.values.len());
        budget.spend(2 * len as u64)?;
        let found = if shape.parts == 1 && !shape.endless {
            with_slice!(&self.values, values => pattern::repeating(values, shape.take.max(1) as usize))
        } else {
            with_slice!(&self.values, values => pattern::with_saltus(values, len / 2))
        };
        let Some(mut pattern) = found else { return Ok(Regularity::None) };
        pattern.preperiod = pattern.preperiod.max(self.rules.least);
        Ok(match self.prove(pattern, &shape, budget)? {
            Some((argument, checked)) => {
                let kept = (pattern.preperiod + pattern.period) as usize;
                let values = match &self.values {
                    Values::Narrow(values) => Values::Narrow(values[..kept].to_vec()),
                    Values::Wide(values) => Values::Wide(values[..kept].to_vec()),
                };
                Regularity::Proved(ProvedPeriod { pattern, argument, checked, least: self.rules.least, values })
            }
            None if pattern.is_convincing(len) => Regularity::Observed(pattern),
            None => Regularity::None,
        })
    }

    /// The theorem and its `L`, for a pattern that holds to the end of the values.
    fn prove(&self, pattern: Pattern, shape: &Shape, budget: &Budget) -> Result<Option<(Argument, u64)>> {
        let len = self.values.len() as u64;
        if shape.cycle.max(shape.take) > len {
            return Ok(None);
        }
        let period = pattern.period.lcm(&shape.cycle);
        if period > len {
            return Ok(None);
        }
        let saltus = pattern.saltus * (period / pattern.period);
        let hypothesis = Hypothesis { pattern, start: pattern.preperiod.max(1), period, saltus };
        let proof = match (saltus, shape.parts) {
            (0, _) => Some((Argument::Repetition, repetition(&hypothesis, shape))),
            (_, 1) => growth(&self.values, &hypothesis, shape).map(|checked| (Argument::Growth, checked)),
            _ => saltus::covering(&self.rules, &self.values, &hypothesis, shape, budget)?,
        };
        Ok(proof.filter(|&(_, checked)| checked <= len))
    }
}

/// Theorem 1: the least `L`.
fn repetition(&Hypothesis { start, period, .. }: &Hypothesis, shape: &Shape) -> u64 {
    let take = shape.take + if shape.endless { period } else { 0 };
    (shape.from + period).max(shape.parts * (start + period) + take)
}

/// Theorem 2: the least `L` within the values.
fn growth(values: &Values, &Hypothesis { start, period, saltus, .. }: &Hypothesis, shape: &Shape) -> Option<u64> {
    let early = values.iter().take((start + period) as usize).max()?;
    let low = values.iter().rposition(|value| u64::from(value) <= u64::from(early) + saltus)? as u64;
    Some((low + 1 + shape.take).max(shape.from) + period)
}
