//! Greedy numerations, and the automata of their arithmetic. The certificate gives only the place values.

use std::cell::Cell;

use grundy_rules::{Budget, Error, Int, Result};

use crate::dfa::{Dfa, sorted};
use crate::fraction::{Fraction, LONGEST, Window};
use crate::reject::ensure;

/// Place values `U(0), U(1), …` that start with `initial`; then `U(n) = recurrence[0] U(n-1) + recurrence[1] U(n-2) + …`.
/// With a fraction, both lists are empty.
#[derive(Clone, Debug, PartialEq)]
pub struct Numeration {
    recurrence: Vec<i64>,
    initial: Vec<i64>,
    fraction: Option<Fraction>,
}

impl Numeration {
    /// With partial sums of at least 1, a sequence that is natural and does not fall over one window never falls: by
    /// Abel summation the next term is at least the last. So the place values rise for ever.
    pub fn new(recurrence: Vec<i64>, initial: Vec<i64>) -> Result<Numeration> {
        let sized = (1..=LONGEST).contains(&initial.len()) && recurrence.len() == initial.len();
        let small = recurrence.iter().chain(&initial).all(|number| number.unsigned_abs() < 1 << 20);
        ensure(sized && small, "the numeration is too large, or its two lists differ in length")?;
        let numeration = Numeration { recurrence, initial, fraction: None };
        let rises = numeration.initial[0] == 1 && numeration.initial.is_sorted_by(|a, b| a < b);
        let sums_rise = numeration.sums().all(|sum| sum >= 1) && numeration.sums().last() >= Some(2);
        ensure(rises && sums_rise, "the numeration's place values must start at 1 and rise")?;
        ensure(numeration.ratio() <= 255, "the numeration has too many digits")?;
        Ok(numeration)
    }

    pub fn continued(quotients: Vec<u8>) -> Result<Numeration> {
        Ok(Numeration { recurrence: Vec::new(), initial: Vec::new(), fraction: Some(Fraction::new(quotients)?) })
    }

    pub fn fraction(&self) -> Option<&Fraction> {
        self.fraction.as_ref()
    }

    /// How many times its place value the digit stands for.
    pub fn count(&self, digit: u8) -> i64 {
        self.fraction.as_ref().map_or(digit, |own| own.count(digit)).into()
    }

    fn sums(&self) -> impl Iterator<Item = i64> {
        (1..=self.order()).map(|count| self.recurrence[..count].iter().sum())
    }

    /// At least `U(n+1) / U(n)` for every `n`, again by Abel summation; so every greedy digit is below it.
    fn ratio(&self) -> i64 {
        self.initial.windows(2).map(|pair| (pair[1] + pair[0] - 1) / pair[0]).chain(self.sums()).fold(2, i64::max)
    }

    fn order(&self) -> usize {
        self.recurrence.len()
    }

    pub fn is_base(&self, radix: &Int) -> bool {
        self.order() == 1 && *radix == self.recurrence[0].into()
    }

    pub fn is_any_base(&self) -> bool {
        self.order() == 1
    }

    /// Whether `base` is the `e`-th power of the radix, for the `e` returned.
    pub fn logarithm(&self, base: &Int) -> Option<usize> {
        let digits = if self.order() == 1 && base.bits() <= 1024 { self.digits_of(base) } else { Vec::new() };
        (digits.len() > 1 && digits[0] == 1 && digits[1..].iter().all(|&digit| digit == 0)).then(|| digits.len() - 1)
    }

    /// `(t, s)`, if this is the Ostrowski numeration of the unit `β > 1` with `β² = tβ + s`.
    pub fn unit(&self) -> Option<(i64, i64)> {
        match (&self.recurrence[..], &self.initial[..]) {
            (&[t, s @ (1 | -1)], &[1, second]) if second == t.max(2) => Some((t, s)),
            _ => None,
        }
    }

    fn places(&self) -> impl Iterator<Item = Int> {
        let mut window: Vec<Int> = self.initial.iter().map(|&place| place.into()).collect();
        let mut denominators = self.fraction.as_ref().map(Fraction::denominators);
        std::iter::from_fn(move || {
            if let Some(denominators) = &mut denominators {
                return denominators.next();
            }
            let terms = window.iter().rev().zip(&self.recurrence);
            window.push(terms.fold(Int::ZERO, |sum, (place, &factor)| sum + place * &factor.into()));
            Some(window.remove(0))
        })
    }

    /// The greedy digits of a natural number, the most significant first; none for 0.
    pub fn digits_of(&self, number: &Int) -> Vec<u8> {
        let (places, mut rest) =
            (self.places().take_while(|place| place <= number).collect::<Vec<_>>(), number.clone());
        let digit = |(index, place): (usize, &Int)| {
            let (digit, remainder) = rest.div_mod(place).expect("place values are positive");
            rest = remainder;
            let count = digit.to_u64().expect("a greedy digit is small") as u8;
            self.fraction.as_ref().map_or(count, |own| own.digit(index, count))
        };
        places.iter().enumerate().rev().map(digit).collect()
    }

    pub fn value_of(&self, digits: &[u8]) -> Int {
        digits
            .iter()
            .rev()
            .zip(self.places())
            .fold(Int::ZERO, |sum, (&digit, place)| sum + place * self.count(digit).into())
    }

    /// The sequence without its first term.
    fn advanced(&self, window: &Window) -> Window {
        if let Some(fraction) = &self.fraction {
            return fraction.advanced(window);
        }
        let order = self.order();
        let mut next = *window;
        next.copy_within(1..order, 0);
        next[order - 1] = (0..order).map(|back| self.recurrence[back] * window[order - 1 - back]).sum();
        next
    }

    /// The sequence plus `times` the place values.
    fn plus(&self, window: &Window, times: i64) -> Window {
        let unit = if self.fraction.is_some() { &[1] } else { &self.initial[..] };
        std::array::from_fn(|m| window[m] + times * unit.get(m).unwrap_or(&0))
    }

    /// The worth after `units` more in the place of `digit`, unless that cannot stand there. The first track of a letter
    /// also moves the earlier digits up.
    pub fn read(&self, window: &Window, track: usize, digit: u8, units: i64) -> Result<Option<Window>> {
        let window = if track == 0 { self.advanced(window) } else { *window };
        let Some(window) = self.fraction.as_ref().map_or(Some(window), |own| own.admits(&window, digit)) else {
            return Ok(None);
        };
        let next = self.plus(&window, units);
        // Far enough from the end of `i64` for one more step.
        match next.iter().all(|worth| worth.abs() < 1 << 50) {
            true => Ok(Some(next)),
            false => Err(Error::reach("a carry is too large; addition may have no automaton in this numeration")),
        }
    }

    /// A number that no term of `sign` times the sequence is below, if one is evident.
    pub fn floor(&self, window: &Window, sign: i64) -> Option<i64> {
        if self.fraction.is_some() {
            return (sign * window[0] >= 0 && sign * (window[0] + window[1]) >= 0).then_some(sign * window[0]);
        }
        let terms = &window.map(|worth| sign * worth)[..self.order()];
        (terms[0] >= 0 && terms.is_sorted()).then_some(terms[0])
    }

    /// The greedy strings, and a number above all their digits. A string is greedy when each suffix is worth less than
    /// the place value before it; a state holds those differences that may still end at 0 or more.
    pub fn greedy(&self, budget: &Budget) -> Result<(Dfa, u8)> {
        if let Some(fraction) = &self.fraction {
            return fraction.greedy(budget);
        }
        let largest = Cell::new(1);
        let step = |open: &Vec<Window>, _, digit: u8| {
            ensure(open.len() < 32, "no small automaton recognises the numeration's greedy strings")?;
            let mut next = Vec::new();
            for difference in open.iter().chain([&self.plus(&[0; LONGEST], -1)]) {
                let Some(difference) = self.read(difference, 0, digit, digit.into())? else { return Ok(None) };
                if self.floor(&difference, 1).is_some() {
                    return Ok(None);
                }
                // The digits to come are a shorter suffix, so they add less than one unit.
                if self.floor(&self.plus(&difference, 1), -1).is_none() {
                    next.push(difference);
                }
            }
            largest.set(largest.get().max(digit));
            Ok(Some(sorted(next)))
        };
        let accepts = |open: &Vec<Window>| open.iter().all(|difference| difference[0] < 0);
        let budget = budget.with_memory(budget.memory().min(1 << 25));
        Dfa::build((1, self.ratio() as u8), Vec::new(), &step, accepts, &budget)?;
        let digits = largest.get() + 1;
        Ok((Dfa::build((1, digits), Vec::new(), &step, accepts, &budget)?, digits))
    }

    /// Whether `Σ factors[i] xᵢ + constant` is 0, or unless `exactly` at least 0, if the digits so far settle that.
    pub fn settles(&self, window: &Window, factors: &[i64], constant: i64, exactly: bool) -> Option<bool> {
        // The last `m` digits of a greedy string are worth at most `U(m) - 1`. So `sign` times the sum ends at this or more.
        let least = |sign: i64| {
            let against = factors.iter().map(|factor| (-sign * factor).max(0)).sum::<i64>();
            Some(self.floor(&self.plus(window, -sign * against), sign)? + against + sign * constant)
        };
        if least(-1) > Some(0) { Some(false) } else { (least(1) > Some(0)).then_some(!exactly) }
    }

    /// Right on greedy strings: `Σ factors[i] xᵢ + constant` is 0, or unless `exactly` at least 0.
    pub fn linear(&self, factors: &[i64], constant: i64, exactly: bool, digits: u8, budget: &Budget) -> Result<Dfa> {
        // In the state `None` the inequality is settled.
        let step = |state: &Option<Window>, track: usize, digit: u8| {
            let Some(window) = state else { return Ok(Some(None)) };
            let Some(window) = self.read(window, track, digit, factors[track] * self.count(digit))? else {
                return Ok(None);
            };
            let settled = (track + 1 == factors.len()).then(|| self.settles(&window, factors, constant, exactly));
            Ok(settled.flatten().map_or(Some(Some(window)), |holds| holds.then_some(None)))
        };
        let holds = |sum: i64| if exactly { sum == 0 } else { sum >= 0 };
        let accepts = |state: &Option<Window>| state.is_none_or(|window| holds(window[0] + constant));
        Dfa::build((factors.len(), digits), Some([0; LONGEST]), &step, accepts, budget)
    }

    /// `Σ factors[i] xᵢ` leaves a residue that is `wanted`.
    pub fn congruence(
        &self,
        factors: &[i64],
        modulus: i64,
        wanted: impl Fn(i64) -> bool,
        digits: u8,
        budget: &Budget,
    ) -> Result<Dfa> {
        let step = |window: &Window, track: usize, digit: u8| {
            let reduce = |mut window: Window| {
                window[..self.order().max(2)].iter_mut().for_each(|worth| *worth = worth.rem_euclid(modulus));
                window
            };
            Ok(self.read(window, track, digit, factors[track] * self.count(digit) % modulus)?.map(reduce))
        };
        Dfa::build((factors.len(), digits), [0; LONGEST], &step, |window| wanted(window[0]), budget)
    }
}

impl std::fmt::Display for Numeration {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let places: Vec<String> = self
            .places()
            .take(self.order().max(2 * usize::from(self.fraction.is_some())) + 4)
            .map(|place| place.to_string())
            .collect();
        write!(f, "place values {}, …", places.join(", "))
    }
}
