//! The Ostrowski numeration of `α = [0; a₁, a₂, …]` for quotients that repeat.
//!
//! The place values are the denominators `q(j)` of the convergents. Digit 0 stands anywhere. The other digits are dealt
//! out to the places of one period: 1 to `a₁` are the counts of `q(0)`, the next `a₂` those of `q(1)`, and so on.

use grundy_rules::{Budget, Error, Int, Result};

use crate::dfa::Dfa;
use crate::reject::ensure;

pub const LONGEST: usize = 8;

/// What some leading digits are worth. Under a recurrence, term `m` is their worth when `m` more digits follow. Here,
/// with `r` to follow, it is `[x, y, r modulo the period]` for `x q(r) + y q(r - 1)`.
pub type Window = [i64; LONGEST];

#[derive(Clone, Debug, PartialEq)]
pub struct Fraction {
    quotients: Vec<u8>,
    /// For each digit but 0, its place in the period and its count.
    meanings: Vec<(usize, u8)>,
}

impl Fraction {
    pub fn new(quotients: Vec<u8>) -> Result<Fraction> {
        let total: u64 = quotients.iter().map(|&own| u64::from(own)).sum();
        ensure(quotients.first() >= Some(&2) && !quotients.contains(&0), "the numeration's place values must rise")?;
        ensure(total < 255, "the numeration has too many digits")?;
        let meanings =
            quotients.iter().enumerate().flat_map(|(place, &most)| (1..=most).map(move |count| (place, count)));
        Ok(Fraction { meanings: meanings.collect(), quotients })
    }

    /// The sequence that starts with these terms for `j = 0` and `j = -1`, and goes on as the convergents do.
    fn sequence(&self, start: [i64; 2]) -> impl Iterator<Item = Int> {
        self.quotients.iter().cycle().scan(start.map(Int::from), |[own, before], &quotient| {
            let next = &*own * &u32::from(quotient).into() + before.clone();
            *before = std::mem::replace(own, next);
            Some(before.clone())
        })
    }

    pub fn denominators(&self) -> impl Iterator<Item = Int> {
        self.sequence([1, 0])
    }

    pub fn place(&self, digit: u8) -> Option<usize> {
        Some(self.meanings[usize::from(digit.checked_sub(1)?)].0)
    }

    pub fn count(&self, digit: u8) -> u8 {
        digit.checked_sub(1).map_or(0, |index| self.meanings[usize::from(index)].1)
    }

    pub fn digit(&self, place: usize, count: u8) -> u8 {
        let meaning = (place % self.quotients.len(), count);
        self.meanings.iter().position(|&own| own == meaning).map_or(0, |index| index as u8 + 1)
    }

    fn before(&self, place: usize) -> usize {
        (place + self.quotients.len() - 1) % self.quotients.len()
    }

    /// The same worth when one of the digits to come has been read as 0.
    pub fn advanced(&self, &[x, y, place, ..]: &Window) -> Window {
        let place = self.before(place as usize);
        let known = [x * i64::from(self.quotients[place]) + y, x, place as i64];
        std::array::from_fn(|index| if (x, y) == (0, 0) { 0 } else { known.get(index).copied().unwrap_or(0) })
    }

    /// The window in the digit's place, unless it is in another. A worth of 0 is in any.
    pub fn admits(&self, window: &Window, digit: u8) -> Option<Window> {
        let (mut own, Some(place)) = (*window, self.place(digit)) else { return Some(*window) };
        (std::mem::replace(&mut own[2], place as i64) == own[2] || window[..2] == [0, 0]).then_some(own)
    }

    /// The places count down to 0. A count that equals its quotient is followed by a 0, and so is not the last.
    pub fn greedy(&self, budget: &Budget) -> Result<(Dfa, u8)> {
        let step = |last: &Option<(usize, u8)>, _, digit: u8| {
            let expected = last.map(|(place, _)| self.before(place));
            let Some(place) = self.place(digit) else { return Ok(Some(expected.map(|place| (place, 0)))) };
            let fits = last.is_none_or(|(above, count)| count < self.quotients[above] && expected == Some(place));
            Ok(fits.then_some(Some((place, self.count(digit)))))
        };
        let accepts =
            |last: &Option<(usize, u8)>| last.is_none_or(|(place, count)| place == 0 && count < self.quotients[0]);
        let digits = self.meanings.len() as u8 + 1;
        Ok((Dfa::build((1, digits), None, &step, accepts, budget)?, digits))
    }

    /// `[a, t, s]` in lowest terms with `aα² = tα + s`.
    pub fn equation(&self) -> Result<[i64; 3]> {
        let ends = |start| self.sequence(start).skip(self.quotients.len() - 1).take(2).collect::<Vec<Int>>();
        let (q, p) = (ends([1, 0]), ends([0, 1]));
        let whole = [q[0].clone(), &p[0] - &q[1], p[1].clone()];
        let common = whole[0].gcd(&whole[1]).gcd(&whole[2]);
        let small = |own: &Int| own.div_mod(&common)?.0.to_i64().filter(|own| own.abs() < 1 << 20);
        let numbers = whole.iter().map(small).collect::<Option<Vec<i64>>>();
        numbers.and_then(|all| all.try_into().ok()).ok_or(Error::reach("the continued fraction is too large"))
    }

    /// For each place `j` of the period, `[x, y]` with `a p(j) = x q(j) + y q(j - 1)`, where `p` are the numerators.
    /// The row for `p(j - 1)` is carried along. If both rows return after a period, they hold in every period.
    pub fn numerators(&self) -> Result<Vec<[i64; 2]>> {
        let [a, t, s] = self.equation()?;
        let (first, mut all) = ([[0, s], [a, t]], Vec::new());
        let last = self.quotients.iter().map(|&own| i64::from(own)).fold(first, |[own, before], k| {
            all.push(own);
            let moved = |[x, y]: [i64; 2]| [y, x - k * y];
            [moved([k * own[0] + before[0], k * own[1] + before[1]]), moved(own)]
        });
        ensure(last == first, "the numerators do not repeat").map(|()| all)
    }
}
