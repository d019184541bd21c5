//! Positional numerations whose place values obey a linear recurrence, or come from a periodic continued fraction.
//!
//! A number's digits are the greedy ones. Base k, Zeckendorf and Tribonacci have recurrences. So, in effect, has the
//! Ostrowski numeration of any quadratic irrational: it recognises the same sets as the recurrence of the
//! fundamental unit of its field. Where that unit is large, the continued fraction needs far fewer digits. Addition is
//! automatic when the recurrence is Pisot (Frougny); if it is not, constructions outgrow their limits, but are never
//! wrong.

mod fraction;
mod names;
mod worth;

use std::ops::SubAssign;
use std::sync::{Arc, OnceLock};

use num_bigint::{BigInt, BigUint};
use num_traits::{ToPrimitive, Zero};

pub(crate) use self::fraction::Fraction;
use crate::{Limits, Relation};
pub(crate) use worth::{ORDER, Worth};

/// Beyond this trace, a unit has too many digits to be quicker than its continued fraction.
const LARGEST_UNIT: i64 = 48;

/// A way to write the natural numbers in digits.
#[derive(Clone, Debug)]
pub struct Numeration {
    recurrence: Vec<i64>,
    initial: Vec<i64>,
    /// If present, the recurrence is empty.
    fraction: Option<Arc<Fraction>>,
    digits: usize,
    /// The greedy digit strings, on track 0.
    greedy: Arc<Relation>,
    /// The first place values, kept because a list of moves encodes and decodes many numbers.
    kept: Arc<OnceLock<Vec<BigUint>>>,
}

impl PartialEq for Numeration {
    fn eq(&self, other: &Numeration) -> bool {
        (&self.recurrence, &self.initial, self.quotients()) == (&other.recurrence, &other.initial, other.quotients())
    }
}

impl Numeration {
    /// Place values that start with `initial`, after which `U(n) = recurrence[0] U(n-1) + recurrence[1] U(n-2) + …`.
    ///
    /// `None` unless they start at 1 and grow, every partial sum of `recurrence` is positive, there are at most 250
    /// digits, and a small automaton recognises the greedy strings.
    pub fn new(recurrence: &[i64], initial: &[i64]) -> Option<Numeration> {
        let sums = recurrence.iter().scan(0, |sum: &mut i64, &c| {
            *sum = sum.saturating_add(c);
            Some(*sum)
        });
        let sound = (1..=ORDER).contains(&initial.len())
            && recurrence.len() == initial.len()
            && sums.into_iter().all(|sum| (1..=250).contains(&sum))
            && recurrence.iter().sum::<i64>() >= 2
            && initial[0] == 1
            && initial.windows(2).all(|pair| pair[0] < pair[1] && pair[1] < 1 << 20);
        if !sound {
            return None;
        }
        let (recurrence, initial) = (recurrence.to_vec(), initial.to_vec());
        let mut numeration = Numeration {
            recurrence,
            initial,
            fraction: None,
            digits: 0,
            greedy: Arc::new(Relation::constant(true)),
            kept: Arc::default(),
        };
        numeration.digits = (2..=250).find(|&digits| numeration.digits_suffice(digits))?;
        numeration.greedy = Arc::new(numeration.greedy_strings()?);
        Some(numeration)
    }

    /// The Ostrowski numeration of the continued fraction that repeats these quotients for ever. `None` unless they are
    /// positive, the first is at least 2, and their sum is below 250.
    pub fn continued_fraction(period: &[i64]) -> Option<Numeration> {
        let fraction = Fraction::new(period)?;
        Some(Numeration {
            recurrence: Vec::new(),
            initial: vec![1, period[0]],
            digits: fraction.digits(),
            greedy: Arc::new(fraction.greedy_strings()?),
            fraction: Some(Arc::new(fraction)),
            kept: Arc::default(),
        })
    }

    /// Base `k`, from 2 to 250.
    pub fn base(k: i64) -> Option<Numeration> {
        Numeration::new(&[k], &[1])
    }

    /// Base 2.
    pub fn binary() -> Numeration {
        static BINARY: OnceLock<Numeration> = OnceLock::new();
        BINARY.get_or_init(|| Numeration::base(2).expect("2 is a base")).clone()
    }

    /// The numeration in which `floor(n * sqrt(radicand))` is automatic: that of the field's fundamental unit, or if that
    /// is large, of its continued fraction.
    pub fn ostrowski(radicand: u64) -> Option<Numeration> {
        Numeration::of_field(radicand, LARGEST_UNIT)
    }

    /// The same, with the continued fraction for every unit whose trace is above `largest`.
    pub fn of_field(radicand: u64, largest: i64) -> Option<Numeration> {
        let in_field = |square: i64| {
            let (quotient, remainder) = (square as u64 / radicand.max(1), square as u64 % radicand.max(1));
            remainder == 0 && quotient.isqrt().pow(2) == quotient
        };
        let units =
            (1..250).flat_map(|trace| [(trace, 1), (trace, -1)]).filter(|&(trace, sign)| sign == 1 || trace > 2);
        match units.into_iter().find(|&(trace, sign)| in_field(trace * trace + 4 * sign)) {
            Some((trace, sign)) if trace <= largest => Numeration::new(&[trace, sign], &[1, trace.max(2)]),
            _ => match fraction::period(radicand)?[..] {
                [only] => Numeration::new(&[only, 1], &[1, only]),
                ref period => Numeration::continued_fraction(period),
            },
        }
    }

    /// The coefficients of the recurrence, for `U(n-1)` first; none for a continued fraction.
    pub fn recurrence(&self) -> &[i64] {
        &self.recurrence
    }

    /// The first place values, as many as the recurrence is long.
    pub fn initial(&self) -> &[i64] {
        &self.initial
    }

    /// The period of the continued fraction, if it is one.
    pub fn quotients(&self) -> &[i64] {
        self.fraction.as_ref().map_or(&[], |own| own.quotients())
    }

    /// How many different digits there are.
    pub fn digits(&self) -> usize {
        self.digits
    }

    /// `k`, if this is base `k`.
    pub fn radix(&self) -> Option<i64> {
        (self.order() == 1).then(|| self.recurrence[0])
    }

    /// `(t, s)`, if this is the standard numeration of the quadratic unit `β` with `β² = tβ + s`.
    pub fn unit(&self) -> Option<(i64, i64)> {
        match self.recurrence[..] {
            [trace, sign @ (1 | -1)] if self.initial[1] == trace.max(2) => Some((trace, sign)),
            _ => None,
        }
    }

    /// `[a, t, s]` for the positive `β` with `aβ² = tβ + s` that is the numeration's unit or its continued fraction.
    pub fn irrational(&self) -> Option<[i64; 3]> {
        self.fraction.as_ref().map(|own| own.equation()).or(self.unit().map(|(t, s)| [1, t, s]))
    }

    /// The digit that stands for `count` times the place value with this index.
    #[inline]
    pub fn digit(&self, place: usize, count: u8) -> u8 {
        self.fraction.as_ref().map_or(count, |own| own.digit(place, count))
    }

    /// How many times its place value a digit stands for.
    #[inline]
    pub fn count(&self, digit: u8) -> u8 {
        self.fraction.as_ref().map_or(digit, |own| own.count(digit))
    }

    pub(crate) fn fraction(&self) -> Option<&Fraction> {
        self.fraction.as_deref()
    }

    /// Whether this is the numeration by Fibonacci numbers.
    pub fn is_zeckendorf(&self) -> bool {
        self.unit() == Some((1, 1))
    }

    pub(crate) fn greedy(&self) -> &Relation {
        &self.greedy
    }

    fn order(&self) -> usize {
        self.initial.len()
    }

    /// The place values, from 1 upward, without end.
    pub fn places(&self) -> impl Iterator<Item = BigInt> + '_ {
        let mut window: Vec<BigInt> = self.initial.iter().map(|&value| value.into()).collect();
        (0..).map(move |index| {
            window.push(self.following(&window, index + window.len()));
            window.remove(0)
        })
    }

    /// The place value with this index, given those before it.
    fn following(&self, before: &[BigInt], index: usize) -> BigInt {
        let weighted = |factors: &[i64]| before.iter().rev().zip(factors).map(|(value, &c)| value * c).sum();
        match self.quotients() {
            [] => weighted(&self.recurrence),
            period => weighted(&[period[(index - 1) % period.len()], 1]),
        }
    }

    /// The place values that fit 63 bits. There are `U(n)` numbers of at most `n` digits.
    pub fn small_places(&self) -> Vec<u64> {
        self.places().map_while(|place| place.to_i64().map(|place| place as u64)).collect()
    }

    fn kept(&self) -> &[BigUint] {
        self.kept.get_or_init(|| self.places().take(1024).map(|place| place.into_parts().1).collect())
    }

    /// The digits of `n`, least significant first; none for 0.
    pub fn encode(&self, n: &BigUint) -> Vec<u8> {
        let mut digits = self.counts(n);
        digits.iter_mut().enumerate().for_each(|(place, digit)| *digit = self.digit(place, *digit));
        digits
    }

    fn counts(&self, n: &BigUint) -> Vec<u8> {
        if let Some(radix) = self.radix() {
            return if n.is_zero() { Vec::new() } else { n.to_radix_le(radix as u32) };
        }
        let length = self.kept().partition_point(|place| place <= n);
        if length < self.kept().len() {
            let mut digits = vec![0; length];
            take_greedily(&mut n.clone(), self.kept(), &mut digits);
            return digits;
        }
        // Holding every place value takes quadratic memory, so keep one window in each block and recompute the rest.
        const BLOCK: usize = 256;
        let mut rest = BigInt::from(n.clone());
        let (mut windows, mut length) = (Vec::<Vec<BigInt>>::new(), 0);
        for (index, place) in self.places().enumerate().take_while(|(_, place)| *place <= rest) {
            match index % BLOCK {
                0 => windows.push(vec![place]),
                offset if offset < self.order() => windows[index / BLOCK].push(place),
                _ => {}
            }
            length = index + 1;
        }
        let mut digits = vec![0; length];
        for (block, (mut places, digits)) in windows.into_iter().zip(digits.chunks_mut(BLOCK)).enumerate().rev() {
            while places.len() < digits.len() {
                places.push(self.following(&places, block * BLOCK + places.len()));
            }
            take_greedily(&mut rest, &places, digits);
        }
        digits
    }

    /// The value of digits given least significant first.
    pub fn decode(&self, digits: &[u8]) -> BigUint {
        if let Some(value) = self.radix().and_then(|radix| BigUint::from_radix_le(digits, radix as u32)) {
            return value;
        }
        if digits.len() <= self.kept().len() {
            return self
                .kept()
                .iter()
                .zip(digits)
                .filter(|(_, digit)| **digit != 0)
                .map(|(place, &digit)| place * self.count(digit))
                .sum();
        }
        self.places().zip(digits).map(|(place, &digit)| place * self.count(digit)).sum::<BigInt>().into_parts().1
    }

    /// The worth of the same digits once one more follows.
    pub(crate) fn shifted(&self, worth: &Worth) -> Worth {
        if let Some(fraction) = &self.fraction {
            return fraction.shifted(worth);
        }
        let order = self.order();
        let mut next = [0; ORDER];
        next[..order - 1].copy_from_slice(&worth[1..order]);
        next[order - 1] = worth[..order].iter().rev().zip(&self.recurrence).map(|(value, c)| value * c).sum();
        next
    }

    /// The worth after `units` are added in the last place.
    pub(crate) fn plus(&self, worth: &Worth, units: i64) -> Worth {
        let (mut next, unit) = (*worth, if self.fraction.is_some() { &[1, 1] } else { &self.initial[..] });
        next.iter_mut().zip(unit).for_each(|(value, place)| *value += units * place);
        next
    }

    /// The worth after a digit in the last place, which counts `times`; `None` if that digit cannot stand there.
    #[inline]
    pub(crate) fn read(&self, worth: &Worth, digit: u8, times: i64) -> Option<Worth> {
        let placed = self.fraction.as_ref().map_or(Some(*worth), |own| own.placed(worth, digit))?;
        Some(self.plus(&placed, times * i64::from(self.count(digit))))
    }

    /// Whether the worth is sure never to fall below its first entry, however many digits follow. A sequence that is
    /// not negative and does not fall over one window never falls, because the recurrence's partial sums are positive.
    pub(crate) fn never_falls(&self, worth: &Worth) -> bool {
        worth[0] >= 0 && if self.fraction.is_some() { worth[1] >= 0 } else { worth[..self.order()].is_sorted() }
    }

    /// Whether `U(n+1) <= digits * U(n)` for every `n`.
    fn digits_suffice(&self, digits: usize) -> bool {
        let places = self.plus(&[0; ORDER], 1);
        let mut slack = self.plus(&self.shifted(&places).map(|value| -value), digits as i64);
        while (0..1 << 40).contains(&slack[0]) && !self.never_falls(&slack) {
            slack = self.shifted(&slack);
        }
        self.never_falls(&slack)
    }

    /// A string is greedy iff each suffix is worth less than the place value just above it. A state is the set of
    /// those differences that are still undecided.
    fn greedy_strings(&self) -> Option<Relation> {
        let opening = self.plus(&[0; ORDER], -1);
        let step = |open: &Vec<Worth>, _, digit: u8| {
            let mut next = Vec::new();
            for worth in open.iter().chain([&opening]) {
                let worth = self.plus(&self.shifted(worth), digit.into());
                if worth.iter().any(|value| value.abs() > 1 << 40) {
                    return Err(crate::Stop::TooLarge);
                }
                if self.never_falls(&worth) {
                    return Ok(None);
                }
                if !self.never_falls(&self.plus(&worth, 1).map(|value| -value)) {
                    next.push(worth);
                }
            }
            next.sort_unstable();
            next.dedup();
            Ok(Some(next))
        };
        let accepts = |open: &Vec<Worth>| open.iter().all(|worth| worth[0] < 0);
        Relation::explore(vec![0], self.digits, Vec::new(), step, accepts, &Limits::nodes(500)).ok()
    }
}

/// Takes each place value from `rest` as often as it fits, the largest first, and counts that in its digit.
fn take_greedily<T: Ord + for<'a> SubAssign<&'a T>>(rest: &mut T, places: &[T], digits: &mut [u8]) {
    for (place, digit) in places.iter().zip(digits).rev() {
        while *place <= *rest {
            *rest -= place;
            *digit += 1;
        }
    }
}
