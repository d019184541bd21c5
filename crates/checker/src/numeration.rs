//! Greedy numerations, and the automata of their arithmetic. The certificate gives only the place values.

use std::cell::Cell;

use grundy_rules::{Budget, Error, Int, Result};

use crate::dfa::{Dfa, sorted};
use crate::reject::ensure;

const LONGEST: usize = 8;

/// The first terms of a sequence that obeys the recurrence. Term `m` is what some leading digits are worth when `m`
/// more digits follow.
type Window = [i64; LONGEST];

/// Place values `U(0), U(1), …` that start with `initial`; then `U(n) = recurrence[0] U(n-1) + recurrence[1] U(n-2) + …`.
#[derive(Clone, Debug, PartialEq)]
pub struct Numeration {
    recurrence: Vec<i64>,
    initial: Vec<i64>,
}

impl Numeration {
    /// With partial sums of at least 1, a sequence that is natural and does not fall over one window never falls: by
    /// Abel summation the next term is at least the last. So the place values rise for ever.
    pub fn new(recurrence: Vec<i64>, initial: Vec<i64>) -> Result<Numeration> {
        let sized = (1..=LONGEST).contains(&initial.len()) && recurrence.len() == initial.len();
        let small = recurrence.iter().chain(&initial).all(|number| number.unsigned_abs() < 1 << 20);
        ensure(sized && small, "the numeration is too large, or its two lists differ in length")?;
        let numeration = Numeration { recurrence, initial };
        let rises = numeration.initial[0] == 1 && numeration.initial.is_sorted_by(|a, b| a < b);
        let sums_rise = numeration.sums().all(|sum| sum >= 1) && numeration.sums().last() >= Some(2);
        ensure(rises && sums_rise, "the numeration's place values must start at 1 and rise")?;
        ensure(numeration.ratio() <= 255, "the numeration has too many digits")?;
        Ok(numeration)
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
        std::iter::repeat_with(move || {
            let terms = window.iter().rev().zip(&self.recurrence);
            window.push(terms.fold(Int::ZERO, |sum, (place, &factor)| sum + place * &factor.into()));
            window.remove(0)
        })
    }

    /// The greedy digits of a natural number, the most significant first; none for 0.
    pub fn digits_of(&self, number: &Int) -> Vec<u8> {
        let (places, mut rest) =
            (self.places().take_while(|place| place <= number).collect::<Vec<_>>(), number.clone());
        let digit = |place: &Int| {
            let (digit, remainder) = rest.div_mod(place).expect("place values are positive");
            rest = remainder;
            digit.to_u64().expect("a greedy digit is small") as u8
        };
        places.iter().rev().map(digit).collect()
    }

    pub fn value_of(&self, digits: &[u8]) -> Int {
        digits
            .iter()
            .rev()
            .zip(self.places())
            .fold(Int::ZERO, |sum, (&digit, place)| sum + place * u32::from(digit).into())
    }

    /// The sequence without its first term.
    fn advanced(&self, window: &Window) -> Window {
        let order = self.order();
        let mut next = *window;
        next.copy_within(1..order, 0);
        next[order - 1] = (0..order).map(|back| self.recurrence[back] * window[order - 1 - back]).sum();
        next
    }

    /// The sequence plus `times` the place values.
    fn plus(&self, window: &Window, times: i64) -> Window {
        std::array::from_fn(|m| window[m] + times * self.initial.get(m).unwrap_or(&0))
    }

    /// The worth after a digit that counts `times`. The first track of a letter also moves the earlier digits up.
    fn read(&self, window: &Window, track: usize, times: i64) -> Result<Window> {
        let next = self.plus(&if track == 0 { self.advanced(window) } else { *window }, times);
        // Far enough from the end of `i64` for one more step.
        match next.iter().all(|worth| worth.abs() < 1 << 50) {
            true => Ok(next),
            false => Err(Error::reach("a carry is too large; addition may have no automaton in this numeration")),
        }
    }

    /// A number that no term of `sign` times the sequence is below, if one is evident.
    fn floor(&self, window: &Window, sign: i64) -> Option<i64> {
        let terms = &window.map(|worth| sign * worth)[..self.order()];
        (terms[0] >= 0 && terms.is_sorted()).then_some(terms[0])
    }

    /// The greedy strings, and a number above all their digits. A string is greedy when each suffix is worth less than
    /// the place value before it; a state holds those differences that may still end at 0 or more.
    pub fn greedy(&self, budget: &Budget) -> Result<(Dfa, u8)> {
        let largest = Cell::new(1);
        let step = |open: &Vec<Window>, _, digit: u8| {
            ensure(open.len() < 32, "no small automaton recognises the numeration's greedy strings")?;
            let mut next = Vec::new();
            for difference in open.iter().chain([&self.plus(&[0; LONGEST], -1)]) {
                let difference = self.read(difference, 0, digit.into())?;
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

    /// Right on greedy strings: `Σ factors[i] xᵢ + constant` is 0, or unless `exactly` at least 0.
    pub fn linear(&self, factors: &[i64], constant: i64, exactly: bool, digits: u8, budget: &Budget) -> Result<Dfa> {
        let total = |sign: i64| factors.iter().map(|factor| (sign * factor).max(0)).sum::<i64>();
        // The last `m` digits of a greedy string are worth at most `U(m) - 1`. So `sign` times the sum ends at this or more.
        let least = |window: &Window, sign: i64| {
            let against = total(-sign);
            Some(self.floor(&self.plus(window, -sign * against), sign)? + against + sign * constant)
        };
        // In the state `None` the inequality is settled.
        let step = |state: &Option<Window>, track: usize, digit: u8| {
            let Some(window) = state else { return Ok(Some(None)) };
            let window = self.read(window, track, factors[track] * i64::from(digit))?;
            Ok(match () {
                () if track + 1 < factors.len() => Some(Some(window)),
                () if least(&window, -1) > Some(0) => None,
                () if least(&window, 1) > Some(0) => (!exactly).then_some(None),
                () => Some(Some(window)),
            })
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
            let window = self.read(window, track, factors[track] * i64::from(digit) % modulus)?;
            Ok(Some(window.map(|worth| worth.rem_euclid(modulus))))
        };
        Dfa::build((factors.len(), digits), [0; LONGEST], &step, |window| wanted(window[0]), budget)
    }
}

impl std::fmt::Display for Numeration {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let places: Vec<String> = self.places().take(self.order() + 4).map(|place| place.to_string()).collect();
        write!(f, "place values {}, …", places.join(", "))
    }
}
