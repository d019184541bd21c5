//! Positional numerations whose place values obey a linear recurrence.
//!
//! A number's digits are the greedy ones. Base k, Zeckendorf and Tribonacci are of this kind. So, in effect, is the
//! Ostrowski numeration of any quadratic irrational: it recognises the same sets as the recurrence of the
//! fundamental unit of its field. Addition is automatic when the recurrence is Pisot (Frougny); if it is not,
//! constructions outgrow their limits, but are never wrong.

use std::fmt;
use std::ops::SubAssign;
use std::sync::{Arc, OnceLock};

use num_bigint::{BigInt, BigUint};
use num_traits::{ToPrimitive, Zero};

use crate::{Limits, Relation};

/// The longest recurrence.
pub(crate) const ORDER: usize = 6;

/// What some leading digits are worth if 0, 1, 2, … more digits follow. Later entries follow by the recurrence.
pub(crate) type Worth = [i64; ORDER];

/// A way to write the natural numbers in digits.
#[derive(Clone, Debug)]
pub struct Numeration {
    recurrence: Vec<i64>,
    initial: Vec<i64>,
    digits: usize,
    /// The greedy digit strings, on track 0.
    greedy: Arc<Relation>,
    /// The first place values, kept because a list of moves encodes and decodes many numbers.
    kept: Arc<OnceLock<Vec<BigUint>>>,
}

impl PartialEq for Numeration {
    fn eq(&self, other: &Numeration) -> bool {
        (&self.recurrence, &self.initial) == (&other.recurrence, &other.initial)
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
            digits: 0,
            greedy: Arc::new(Relation::constant(true)),
            kept: Arc::default(),
        };
        numeration.digits = (2..=250).find(|&digits| numeration.digits_suffice(digits))?;
        numeration.greedy = Arc::new(numeration.greedy_strings()?);
        Some(numeration)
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

    /// The numeration in which `floor(n * sqrt(radicand))` is automatic: that of the field's fundamental unit.
    pub fn ostrowski(radicand: u64) -> Option<Numeration> {
        let in_field = |square: i64| {
            let (quotient, remainder) = (square as u64 / radicand.max(1), square as u64 % radicand.max(1));
            remainder == 0 && quotient.isqrt().pow(2) == quotient
        };
        let units =
            (1..250).flat_map(|trace| [(trace, 1), (trace, -1)]).filter(|&(trace, sign)| sign == 1 || trace > 2);
        let (trace, sign) = units.into_iter().find(|&(trace, sign)| in_field(trace * trace + 4 * sign))?;
        Numeration::new(&[trace, sign], &[1, trace.max(2)])
    }

    /// The coefficients of the recurrence, for `U(n-1)` first.
    pub fn recurrence(&self) -> &[i64] {
        &self.recurrence
    }

    /// The first place values, as many as the recurrence is long.
    pub fn initial(&self) -> &[i64] {
        &self.initial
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

    /// Whether this is the numeration by Fibonacci numbers.
    pub fn is_zeckendorf(&self) -> bool {
        self.unit() == Some((1, 1))
    }

    pub(crate) fn greedy(&self) -> &Relation {
        &self.greedy
    }

    fn order(&self) -> usize {
        self.recurrence.len()
    }

    /// The place values, from 1 upward, without end.
    pub fn places(&self) -> impl Iterator<Item = BigInt> + '_ {
        let mut window: Vec<BigInt> = self.initial.iter().map(|&value| value.into()).collect();
        std::iter::repeat_with(move || {
            window.push(window.iter().rev().zip(&self.recurrence).map(|(value, &c)| value * c).sum());
            window.remove(0)
        })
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
        for (mut places, digits) in windows.into_iter().zip(digits.chunks_mut(BLOCK)).rev() {
            while places.len() < digits.len() {
                places.push(places.iter().rev().zip(&self.recurrence).map(|(value, &c)| value * c).sum());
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
                .map(|(place, &digit)| place * digit)
                .sum();
        }
        self.places().zip(digits).map(|(place, &digit)| place * digit).sum::<BigInt>().into_parts().1
    }

    /// The worth of the same digits once one more follows.
    pub(crate) fn shifted(&self, worth: &Worth) -> Worth {
        let order = self.order();
        let mut next = [0; ORDER];
        next[..order - 1].copy_from_slice(&worth[1..order]);
        next[order - 1] = worth[..order].iter().rev().zip(&self.recurrence).map(|(value, c)| value * c).sum();
        next
    }

    /// The worth after `units` are added in the last place.
    pub(crate) fn plus(&self, worth: &Worth, units: i64) -> Worth {
        let mut next = *worth;
        next.iter_mut().zip(&self.initial).for_each(|(value, place)| *value += units * place);
        next
    }

    /// Whether the worth is sure never to fall below its first entry, however many digits follow. A sequence that is
    /// not negative and does not fall over one window never falls, because the recurrence's partial sums are positive.
    pub(crate) fn never_falls(&self, worth: &Worth) -> bool {
        worth[0] >= 0 && worth[..self.order()].is_sorted()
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

/// The name that [`Numeration::from_str`](std::str::FromStr) reads.
impl fmt::Display for Numeration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |values: &[i64]| values.iter().map(i64::to_string).collect::<Vec<_>>().join(",");
        let radicand = self.unit().map(|(trace, sign)| square_free((trace * trace + 4 * sign) as u64));
        match (&self.recurrence[..], &self.initial[..], radicand) {
            ([radix], _, _) => write!(f, "base {radix}"),
            ([1, 1], [1, 2], _) => write!(f, "zeckendorf"),
            ([1, 1, 1], [1, 2, 4], _) => write!(f, "tribonacci"),
            (_, _, Some(radicand)) if Numeration::ostrowski(radicand).as_ref() == Some(self) => {
                write!(f, "ostrowski sqrt({radicand})")
            }
            (recurrence, initial, _) => write!(f, "recurrence {} from {}", list(recurrence), list(initial)),
        }
    }
}

fn square_free(n: u64) -> u64 {
    (1..=n.isqrt()).rev().find(|root| n.is_multiple_of(root * root)).map_or(n, |root| n / (root * root))
}

impl std::str::FromStr for Numeration {
    type Err = String;

    fn from_str(text: &str) -> Result<Numeration, String> {
        let lower = text.trim().to_lowercase();
        let word = lower.trim_end_matches(|c: char| !c.is_alphabetic());
        let numbers = |text: &str| -> Option<Vec<i64>> {
            let runs = text.split(|c: char| !c.is_ascii_digit() && c != '-').filter(|run| !matches!(*run, "" | "-"));
            runs.map(|run| run.parse().ok()).collect()
        };
        let single = numbers(&lower.replace('-', " ")).and_then(|all| <[i64; 1]>::try_from(all).ok()).map(|[one]| one);
        let too_many_digits = || format!("the numeration `{text}` needs more than the limit of 250 digits");
        let parsed = match (word, single) {
            ("zeckendorf" | "fibonacci" | "fib", None) => Numeration::ostrowski(5),
            ("tribonacci", None) => Numeration::new(&[1, 1, 1], &[1, 2, 4]),
            ("binary", None) => Numeration::base(2),
            ("pell", None) => Numeration::ostrowski(2),
            ("" | "base", Some(251..)) => return Err(too_many_digits()),
            ("" | "base", Some(radix)) => Numeration::base(radix),
            ("ostrowski" | "ostrowski sqrt" | "ostrowski:sqrt" | "sqrt", Some(n @ 2..=1_000_000)) => {
                let radicand = square_free(n as u64);
                (radicand > 1).then(|| Numeration::ostrowski(radicand).ok_or_else(too_many_digits)).transpose()?
            }
            _ => (lower.strip_prefix("recurrence").and_then(|rest| rest.split_once("from")))
                .and_then(|(recurrence, initial)| Numeration::new(&numbers(recurrence)?, &numbers(initial)?)),
        };
        parsed.ok_or_else(|| {
            format!(
                "`{text}` is no numeration that can be used; try `base 3`, `zeckendorf`, `tribonacci`, \
                 `ostrowski sqrt(2)` or `recurrence 3,2 from 1,4`"
            )
        })
    }
}
