//! The automata that formulas start from: linear constraints, congruences, constants, and conditions on digits.

use num_bigint::BigUint;

use crate::balance::Balance;
use crate::numeration::{Fraction, ORDER, Worth};
use crate::relation::{DEAD, Node};
use crate::{Arithmetic, Relation, Result, Stop, Var};

/// A relation that is defined by the digits themselves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Digitwise {
    /// `(x, y, z)` in base 2: each bit of `z` is bit `2x + y` of this truth table.
    Boolean(u8),
    /// `(x, y)`: `y` keeps only the last digit of `x` that is not 0.
    Lowest,
    /// `(x, y)`: `y` keeps only the first digit of `x` that is not 0.
    Highest,
    /// `(x, y)`: `y` is `x` with a 0 appended. In a continued fraction, it has the numerators for place values.
    Shift,
    /// `(x)`: a 1, then zeros whose number is a multiple of this.
    Power(u32),
    /// `(x)`: so many digits are not 0, or so many zeros end the string (none end 0 itself).
    Count {
        /// Whether to count the final zeros.
        trailing_zeros: bool,
        /// The count sought.
        value: u32,
        /// What the counter becomes instead of reaching `.0`: 0 to count modulo, `.0 - 1` to saturate.
        wrap: (u32, u32),
    },
}

fn tracks(count: usize) -> Vec<Var> {
    (0..count as Var).collect()
}

impl Arithmetic<'_> {
    fn greedy_only(&self, raw: &Relation) -> Result<Relation> {
        if self.numeration.radix().is_some() {
            Ok(raw.clone())
        } else {
            raw.and(&self.universe(&raw.vars)?, &self.limits)
        }
    }

    /// `Σ coefficients[i] · xᵢ + constant` is 0, or if not `equality`, at least 0.
    pub(crate) fn linear(&self, coefficients: &[i64], constant: i64, equality: bool) -> Result<Relation> {
        let read = |worth: &Worth, track: usize, digit| self.numeration.read(worth, digit, coefficients[track]);
        self.balanced(coefficients.len(), Balance::new(coefficients, constant, equality), read)
    }

    /// The tuples whose digits, taken in by `read`, come to a worth that the balance accepts.
    fn balanced(
        &self,
        width: usize,
        balance: Balance,
        read: impl Fn(&Worth, usize, u8) -> Option<Worth>,
    ) -> Result<Relation> {
        let numeration = self.numeration;
        // The worth is `None` once an inequality is sure to hold. Following only greedy strings saves most states.
        let greedy = self.universe(&tracks(width))?;
        let step = |(node, worth): &(Node, Option<Worth>), track: usize, digit: u8| {
            let node = greedy.step(*node, digit);
            let Some(worth) = worth.as_ref().filter(|_| node != DEAD) else {
                return Ok((node != DEAD).then_some((node, None)));
            };
            let worth = if track == 0 { numeration.shifted(worth) } else { *worth };
            let Some(worth) = read(&worth, track, digit) else { return Ok(None) };
            Ok(match if track + 1 == width { balance.verdict(numeration, &worth)? } else { None } {
                Some(holds) => holds.then_some((node, None)),
                None => Some((node, Some(worth))),
            })
        };
        let accepts = |(node, worth): &(Node, Option<Worth>)| {
            greedy.accepts(*node) && worth.is_none_or(|worth| balance.holds(&worth))
        };
        let start = (greedy.start(), Some([0; ORDER]));
        Relation::explore(greedy.vars.clone(), numeration.digits(), start, step, accepts, &self.limits)
    }

    /// [`Digitwise::Shift`] for a continued fraction. A numerator is at most its denominator, so the first track weighs
    /// no more than the second.
    fn numerators(&self, fraction: &Fraction) -> Result<Relation> {
        let (numerators, [scale, ..]) = (fraction.numerators(), fraction.equation());
        let read = |worth: &Worth, track: usize, digit: u8| {
            let mut worth = self.numeration.read(worth, digit, if track == 0 { 0 } else { -scale })?;
            for (own, weight) in worth.iter_mut().zip(fraction.phase(digit).map_or([0; 2], |phase| numerators[phase])) {
                *own += if track == 0 { weight * i64::from(fraction.count(digit)) } else { 0 };
            }
            Some(worth)
        };
        self.balanced(2, Balance::new(&[scale, -scale], 0, true), read)
    }

    /// `Σ coefficients[i] · xᵢ` leaves one of the sorted `residues`.
    pub(crate) fn congruence(&self, coefficients: &[i64], modulus: u32, residues: &[u32]) -> Result<Relation> {
        let (numeration, modulus) = (self.numeration, i64::from(modulus));
        let step = |worth: &Worth, track: usize, digit: u8| {
            let worth = if track == 0 { numeration.shifted(worth) } else { *worth };
            let Some(mut worth) = numeration.read(&worth, digit, coefficients[track] % modulus) else {
                return Ok(None);
            };
            worth[..numeration.initial().len()].iter_mut().for_each(|value| *value = value.rem_euclid(modulus));
            Ok(Some(worth))
        };
        let accepts = |worth: &Worth| residues.binary_search(&(worth[0] as u32)).is_ok();
        let vars = tracks(coefficients.len());
        self.greedy_only(&Relation::explore(vars, numeration.digits(), [0; ORDER], step, accepts, &self.limits)?)
    }

    /// The finite set of these tuples, each of `width` numbers, on variables `0..width`.
    pub fn finite(&self, width: usize, tuples: &[Vec<BigUint>]) -> Result<Relation> {
        // A trie, whose root reads the leading zeros.
        let mut states = vec![(false, vec![(vec![0; width], 0)])];
        for tuple in tuples {
            self.limits.spend(1000)?;
            let words: Vec<Vec<u8>> = tuple.iter().map(|value| self.numeration.encode(value)).collect();
            let mut state = 0;
            for place in (0..words.iter().map(Vec::len).max().unwrap_or(0)).rev() {
                let letter: Vec<u8> = words.iter().map(|word| word.get(place).copied().unwrap_or(0)).collect();
                let known = states[state].1.iter().find(|(own, _)| *own == letter).map(|&(_, target)| target);
                let target = known.unwrap_or(states.len());
                if known.is_none() {
                    states[state].1.push((letter, target));
                    states.push((false, Vec::new()));
                }
                state = target;
            }
            states[state].0 = true;
            if states.len() > self.limits.nodes {
                return Err(Stop::TooLarge);
            }
        }
        Relation::from_transitions(tracks(width), self.numeration.digits(), states, &self.limits)
    }

    /// The relation, on variables from 0.
    pub fn digitwise(&self, kind: Digitwise) -> Result<Relation> {
        let width = match kind {
            Digitwise::Shift if let Some(fraction) = self.numeration.fraction() => return self.numerators(fraction),
            Digitwise::Boolean(_) => 3,
            Digitwise::Lowest | Digitwise::Highest | Digitwise::Shift => 2,
            Digitwise::Power(_) | Digitwise::Count { .. } => 1,
        };
        // The state after a whole letter; the start is 0.
        let read = |state: u32, [x, y, z]: [u8; 3]| match kind {
            Digitwise::Boolean(table) => (table >> (2 * x.min(1) + y.min(1)) & 1 == z).then_some(0),
            // 1: `x` has shown a digit and `y` has not; 2: both have.
            Digitwise::Lowest => match (state, x, y) {
                (_, 0, 0) => Some(state),
                (0 | 1, _, 0) => Some(1),
                (0 | 1, _, _) if x == y => Some(2),
                _ => None,
            },
            Digitwise::Highest => (y == if state == 0 { x } else { 0 }).then_some(state | u32::from(x != 0)),
            Digitwise::Shift => (u32::from(x) == state).then_some(y.into()),
            Digitwise::Power(step) => match (state, x) {
                (0, 0 | 1) => Some(x.into()),
                (_, 0) => Some(state % step + 1),
                _ => None,
            },
            // The count plus 1, once the leading zeros are over.
            Digitwise::Count { trailing_zeros, wrap, .. } => {
                let bump = |count: u32| if count + 1 == wrap.0 { wrap.1 } else { count + 1 };
                Some(match (state, x, trailing_zeros) {
                    (0, 0, _) | (_, 0, false) => state,
                    (_, 1.., true) => 1,
                    _ => bump(state.max(1) - 1) + 1,
                })
            }
        };
        let accepts = |&(state, _): &(u32, [u8; 3])| match kind {
            Digitwise::Boolean(_) | Digitwise::Highest => true,
            Digitwise::Lowest => state != 1,
            Digitwise::Shift => state == 0,
            Digitwise::Power(_) => state == 1,
            Digitwise::Count { value, .. } => state.max(1) - 1 == value,
        };
        let step = |&(state, mut letter): &(u32, [u8; 3]), track: usize, digit: u8| {
            letter[track] = digit;
            Ok(if track + 1 < width { Some((state, letter)) } else { read(state, letter).map(|state| (state, [0; 3])) })
        };
        let digits = self.numeration.digits();
        self.greedy_only(&Relation::explore(tracks(width), digits, (0, [0; 3]), step, accepts, &self.limits)?)
    }
}
