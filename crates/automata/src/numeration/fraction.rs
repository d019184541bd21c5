//! The Ostrowski numeration of a periodic continued fraction `α = [0; a₁, a₂, …]`.
//!
//! The place values are the denominators `q(j + 1) = a(j + 1) q(j) + q(j - 1)`. What a digit is worth depends on its
//! place modulo the period, its *phase*, which an automaton that starts at the highest digit cannot know. So each phase
//! has its own digits, but for 0.
//!
//! With `r` digits to come, a [`Worth`] `[u, v, phase of r]` stands for `u (q(r) - q(r - 1)) + v q(r - 1)`. Both weights
//! are natural and the first is positive, so it is at least `u` if neither `u` nor `v` is negative.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::worth::{ORDER, Worth};
use crate::{Limits, Relation};

const MOST_DIGITS: i64 = 250;

#[derive(Debug)]
pub(crate) struct Fraction {
    quotients: Vec<i64>,
    /// For each digit, its count and its phase.
    symbols: Vec<(u8, usize)>,
    /// For each phase, the digit before its first.
    before: Vec<u8>,
    equation: [i64; 3],
}

impl Fraction {
    pub fn new(quotients: &[i64]) -> Option<Fraction> {
        let is_small = quotients.iter().all(|own| (1..MOST_DIGITS).contains(own));
        if !is_small || quotients.first() < Some(&2) || quotients.iter().sum::<i64>() >= MOST_DIGITS {
            return None;
        }
        let (mut symbols, mut before) = (vec![(0, 0)], Vec::new());
        for (phase, &quotient) in quotients.iter().enumerate() {
            before.push(symbols.len() as u8 - 1);
            symbols.extend((1..=quotient as u8).map(|count| (count, phase)));
        }
        Some(Fraction { quotients: quotients.to_vec(), symbols, before, equation: equation(quotients)? })
    }

    pub fn quotients(&self) -> &[i64] {
        &self.quotients
    }

    /// `[a, t, s]` with `aα² = tα + s`.
    pub fn equation(&self) -> [i64; 3] {
        self.equation
    }

    pub fn digits(&self) -> usize {
        self.symbols.len()
    }

    pub fn digit(&self, place: usize, count: u8) -> u8 {
        if count == 0 { 0 } else { self.before[place % self.before.len()] + count }
    }

    pub fn count(&self, digit: u8) -> u8 {
        self.symbols[usize::from(digit)].0
    }

    pub fn phase(&self, digit: u8) -> Option<usize> {
        (digit != 0).then(|| self.symbols[usize::from(digit)].1)
    }

    fn earlier(&self, phase: usize) -> usize {
        phase.checked_sub(1).unwrap_or(self.quotients.len() - 1)
    }

    pub fn shifted(&self, &[u, v, phase, ..]: &Worth) -> Worth {
        let (mut next, phase) = ([0; ORDER], self.earlier(phase as usize));
        if (u, v) != (0, 0) {
            let first = self.quotients[phase] * u + v - u;
            next[..3].copy_from_slice(&[first, first + u, phase as i64]);
        }
        next
    }

    /// The worth, now in the digit's phase; `None` if it is in another. Nothing is worth the same in every phase.
    pub fn placed(&self, worth: &Worth, digit: u8) -> Option<Worth> {
        let mut placed = *worth;
        placed[2] = self.phase(digit).map_or(worth[2], |phase| phase as i64);
        (placed == *worth || worth[..2] == [0, 0]).then_some(placed)
    }

    /// For each phase, the worth of `a p(j)`, where `p(j)` is the numerator that goes with `q(j)`.
    ///
    /// The matrix that takes `(q(j), q(j - 1))` to `a (p(j), p(j - 1))` commutes with that of a whole period, so it
    /// depends only on the phase.
    pub fn numerators(&self) -> Vec<[i64; 2]> {
        let [a, t, s] = self.equation;
        let step = |matrix: &mut [i64; 4], &k: &i64| {
            let [w, x, y, z] = *matrix;
            *matrix = [k * x + z, k * (w - k * x - z) + y, x, w - k * x];
            Some([w, w + x])
        };
        self.quotients.iter().scan([0, s, a, t], step).collect()
    }

    /// No count exceeds its quotient, one that equals it is followed by a 0, and the last digit has phase 0.
    pub fn greedy_strings(&self) -> Option<Relation> {
        let step = |state: &Option<(usize, bool)>, _, digit: u8| {
            let own = self.phase(digit).map(|phase| (phase, i64::from(self.count(digit)) == self.quotients[phase]));
            Ok(match (*state, own) {
                (None, _) => Some(own),
                (Some((phase, _)), None) => Some(Some((self.earlier(phase), false))),
                (Some((phase, is_full)), Some((next, _))) => (!is_full && next == self.earlier(phase)).then_some(own),
            })
        };
        let accepts = |state: &Option<(usize, bool)>| state.is_none_or(|last| last == (0, false));
        Relation::explore(vec![0], self.digits(), None, step, accepts, &Limits::nodes(1 << 16)).ok()
    }
}

/// From the last two convergents of a period, since `α = (p(m) + α p(m - 1)) / (q(m) + α q(m - 1))`.
fn equation(quotients: &[i64]) -> Option<[i64; 3]> {
    let last =
        |start: [i64; 2]| quotients.iter().fold(start.map(BigInt::from), |[own, before], &k| [&own * k + before, own]);
    let ([q, q_before], [p, p_before]) = (last([1, 0]), last([0, 1]));
    let numbers = [q_before, p_before - q, p];
    let common = numbers[0].gcd(&numbers[1]).gcd(&numbers[2]);
    let [a, t, s] = numbers.map(|number| (number / &common).to_i64().filter(|number| number.abs() < 1 << 20));
    Some([a?, t?, s?])
}

/// The period of the field's generator, from the quotient that makes multiplication by the root cheapest.
pub fn period(radicand: u64) -> Option<Vec<i64>> {
    let square = i64::from(u32::try_from(radicand).ok()?);
    let root = Some(square.isqrt()).filter(|root| root * root != square)?;
    // The complete quotient is `(p + sqrt(radicand)) / q`. From the second on, they repeat.
    let next = |(p, q): (i64, i64)| {
        let p = (p + root) / q * q - p;
        (p, (square - p * p) / q)
    };
    let first = next(if square % 4 == 1 { (1, 2) } else { (0, 1) });
    let all = std::iter::successors(Some(first), |&own| Some(next(own)).filter(|&next| next != first));
    let period: Vec<i64> = all.take(MOST_DIGITS as usize).map(|(p, q)| (p + root) / q).collect();
    let rotations = (0..period.len()).map(|start| [&period[start..], &period[..start]].concat());
    let priced = rotations.filter_map(|own| Some((Fraction::new(&own)?.equation[0], own)));
    priced.min().map(|(_, period)| period)
}
