//! Interval arithmetic on integers of any size.

use crate::Int;
use crate::ir::{Binary, Unary};

/// Both ends included; `None` is no bound.
#[derive(Clone, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct Interval {
    pub low: Option<Int>,
    pub high: Option<Int>,
}

fn both(a: &Option<Int>, b: &Option<Int>, combine: impl Fn(&Int, &Int) -> Int) -> Option<Int> {
    Some(combine(a.as_ref()?, b.as_ref()?))
}

fn either(a: &Option<Int>, b: &Option<Int>, combine: fn(Int, Int) -> Int) -> Option<Int> {
    a.iter().chain(b).cloned().reduce(combine)
}

pub(super) fn floor_div(a: &Int, b: &Int) -> Int {
    a.div_mod(b).map_or(Int::ZERO, |(quotient, _)| quotient)
}

impl Interval {
    /// One value.
    pub fn point(value: Int) -> Interval {
        Interval { low: Some(value.clone()), high: Some(value) }
    }

    /// All values from `low` up.
    pub fn at_least(low: impl Into<Int>) -> Interval {
        Interval { low: Some(low.into()), high: None }
    }

    pub(super) fn at_most(high: Option<Int>) -> Interval {
        Interval { low: None, high }
    }

    pub(super) fn as_point(&self) -> Option<&Int> {
        self.low.as_ref().filter(|_| self.low == self.high)
    }

    /// Whether no member is negative.
    pub fn is_natural(&self) -> bool {
        self.is_at_least(0)
    }

    pub(super) fn is_at_least(&self, least: i64) -> bool {
        self.low >= Some(least.into())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.low.as_ref().zip(self.high.as_ref()).is_some_and(|(low, high)| low > high)
    }

    /// The members, if there are at most `most`.
    pub fn members(&self, most: i64) -> Option<Vec<Int>> {
        let (low, high) = (self.low.as_ref()?, self.high.as_ref()?);
        let width = (high - low).to_i64().filter(|&width| width < most)?;
        Some((0..=width).map(|offset| low + &offset.into()).collect())
    }

    /// The values in both.
    pub fn meet(&self, other: &Interval) -> Interval {
        Interval { low: either(&self.low, &other.low, Int::max), high: either(&self.high, &other.high, Int::min) }
    }

    /// The least interval that holds both.
    pub fn hull(&self, other: &Interval) -> Interval {
        let (least, most) = (|a: &Int, b: &Int| a.min(b).clone(), |a: &Int, b: &Int| a.max(b).clone());
        Interval { low: both(&self.low, &other.low, least), high: both(&self.high, &other.high, most) }
    }

    pub(super) fn negated(&self) -> Interval {
        Interval { low: self.high.as_ref().map(|high| -high), high: self.low.as_ref().map(|low| -low) }
    }

    pub(super) fn plus(&self, other: &Interval) -> Interval {
        Interval { low: both(&self.low, &other.low, |a, b| a + b), high: both(&self.high, &other.high, |a, b| a + b) }
    }

    pub(super) fn least(&self, other: &Interval) -> Interval {
        Interval { low: self.hull(other).low, high: self.meet(other).high }
    }

    pub(super) fn abs(&self) -> Interval {
        let mirror = self.negated();
        let low = [&self.low, &mirror.low].into_iter().flatten().cloned().fold(Int::ZERO, Int::max);
        Interval { low: Some(low), high: self.hull(&mirror).high }
    }

    pub(super) fn times(&self, other: &Interval) -> Interval {
        let product = |a: &Option<Int>, b: &Option<Int>| Binary::Mul.apply(a.as_ref()?, b.as_ref()?).ok();
        if self.is_natural() && other.is_natural() {
            return Interval {
                low: product(&self.low, &other.low).or(Some(Int::ZERO)),
                high: product(&self.high, &other.high),
            };
        }
        match (self.as_point(), other.as_point()) {
            _ if !self.is_natural() && self.negated().is_natural() => self.negated().times(other).negated(),
            _ if !other.is_natural() && other.negated().is_natural() => self.times(&other.negated()).negated(),
            (Some(_), _) => Interval { low: product(&self.low, &other.low), high: product(&self.low, &other.high) },
            (_, Some(_)) => other.times(self),
            _ => {
                let high = product(&self.abs().high, &other.abs().high);
                Interval { low: high.as_ref().map(|high| -high), high }
            }
        }
    }

    /// The image under a function that never falls. An end where it fails has no bound.
    pub(super) fn rising(&self, function: impl Fn(&Int) -> Option<Int>) -> Interval {
        Interval { low: self.low.as_ref().and_then(&function), high: self.high.as_ref().and_then(&function) }
    }

    pub(super) fn unary(&self, op: Unary) -> Interval {
        if let Some(Ok(value)) = self.as_point().map(|n| op.apply(n)) {
            return Interval::point(value);
        }
        let size = self.abs();
        // Each function is positive where its argument is not 0.
        let least = Interval::at_least(i64::from(size.is_at_least(1)));
        match op {
            Unary::Neg => self.negated(),
            Unary::Abs => size,
            Unary::Isqrt | Unary::Fib | Unary::Highbit => size.rising(|n| op.apply(n).ok()).meet(&least),
            Unary::Popcount | Unary::Lowbit | Unary::ZeckLow => Interval { high: size.high, ..least },
        }
    }

    pub(super) fn binary(&self, op: Binary, other: &Interval) -> Interval {
        if let Some(Ok(value)) = self.as_point().zip(other.as_point()).map(|(a, b)| op.apply(a, b)) {
            return Interval::point(value);
        }
        let (naturals, up_to) =
            (self.is_natural() && other.is_natural(), |high| Interval { low: Some(Int::ZERO), high });
        match (op, other.as_point()) {
            (Binary::Add, _) => self.plus(other),
            (Binary::Sub, _) => self.plus(&other.negated()),
            (Binary::Mul, _) => self.times(other),
            (Binary::Min, _) => self.least(other),
            (Binary::Max, _) => self.negated().least(&other.negated()).negated(),
            (Binary::Div, Some(divisor)) if *divisor > Int::ZERO => self.rising(|a| Some(floor_div(a, divisor))),
            (Binary::Div, _) if naturals => {
                let quotient = |a: &Int, b: &Int| floor_div(a, b.max(&Int::ONE));
                let low = both(&self.low, &other.high, quotient).or(Some(Int::ZERO));
                Interval { low, high: both(&self.high, &other.low, quotient) }
            }
            (Binary::Mod, _) if other.is_natural() => up_to(other.high.as_ref().map(|high| high - &Int::ONE)),
            (Binary::Pow, _) if naturals && (other.as_point().is_some() || self.low >= Some(Int::ONE)) => {
                let power = |a: &Option<Int>, b: &Option<Int>| op.apply(a.as_ref()?, b.as_ref()?).ok();
                Interval { low: power(&self.low, &other.low).or(Some(Int::ZERO)), high: power(&self.high, &other.high) }
            }
            (Binary::Pow, _) if self.is_natural() => Interval::at_least(i64::from(self.is_at_least(1))),
            (Binary::And, _) if naturals => up_to(self.meet(other).high),
            (Binary::Or | Binary::Xor, _) if naturals => up_to(self.plus(other).high),
            (Binary::Gcd, _) if self.is_at_least(1) || other.is_at_least(1) => Interval::at_least(1),
            (Binary::Gcd | Binary::Valuation, _) => up_to(None),
            _ => Interval::default(),
        }
    }
}
