//! How many sums of `k` heaps are lost: the xor-convolution of the counts of each Grundy value.
//!
//! The Walsh–Hadamard transform turns it into one term for each character of the values, whose mean is the answer. If
//! the character is 1 on `p` heaps and -1 on `q`, its term is `(p - q)^k` for tuples, and the coefficient of `x^k` in
//! `(1 - x)^-p (1 + x)^-q` for multisets.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use grundy_rules::ir::{Compare, Cond, Measure, Node, Term};
use grundy_rules::{Budget, Error, Remedy, Result};
use grundy_tables::Kind;
use num_bigint::BigInt;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::by_automaton::Solutions;
use super::by_table;
use super::problem::{Basis, Count, Problem, Query, check_modulus, reduced};
use crate::search::Study;
use crate::trees::free_slot;
use crate::{Game, tuning};

/// The longest exact answer, in bits.
const LONGEST: u64 = 1 << 20;
/// The most different Grundy values that are counted by a theorem.
const MOST_VALUES: usize = 1 << 12;

impl Game {
    /// Counts the lost sums of `heaps` heaps of a one-heap game: as tuples, or if `unordered` as multisets. Each heap is
    /// a solution of the query, which must be bounded and ask for no sum.
    pub fn count_heaps(&self, heaps: u64, unordered: bool, query: &Query, budget: &Budget) -> Result<Count> {
        check_modulus(query.modulus.as_ref())?;
        if self.coordinates().len() != 1 || self.is_misere() {
            return Err(Error::input("sums of heaps are counted for games of one coordinate under normal play"));
        }
        if query.sum.is_some() || !query.variables.is_empty() {
            return Err(Error::input("a count of sums of heaps takes neither a sum nor variables of its own"));
        }
        let (mut terms, basis) = self.value_counts(query, budget)?;
        let (total, size): (BigInt, _) = (terms.iter().sum(), terms.len().next_power_of_two());
        terms.resize(size, BigInt::zero());
        for half in (0..size.ilog2()).map(|bit| 1 << bit) {
            budget.check()?;
            for (low, high) in terms
                .chunks_mut(2 * half)
                .map(|block| block.split_at_mut(half))
                .flat_map(|(low, high)| low.iter_mut().zip(high))
            {
                (*low, *high) = (&*low + &*high, &*low - &*high);
            }
        }
        let factors = if unordered { total.to_u64().map_or(heaps, |total| total.min(heaps)) } else { heaps };
        if query.modulus.is_none()
            && factors.saturating_mul((&total + if unordered { heaps } else { 0 }).bits()) > LONGEST
            && total.bits() > 1
        {
            return Err(Error::reach("the exact count has too many digits").advise(Remedy::Modulus));
        }
        // Working modulo a multiple of `size` keeps the division by it exact.
        let modulus = query.modulus.as_ref().map(|modulus| modulus.to_big() * size);
        let mut characters: BTreeMap<BigInt, usize> = BTreeMap::new();
        terms.into_iter().for_each(|excess| *characters.entry(excess).or_default() += 1);
        let mut sum = BigInt::zero();
        for (excess, times) in characters {
            budget.check()?;
            sum += times
                * match (&modulus, unordered) {
                    (_, true) => multisets(&total, &excess, heaps, modulus.as_ref(), budget)?,
                    (Some(modulus), false) => excess.modpow(&heaps.into(), modulus),
                    (None, false) => num_traits::Pow::pow(excess, heaps),
                };
        }
        Ok(Count { count: Some(reduced((sum / size).into(), query.modulus.as_ref())), sum: None, basis })
    }

    /// How many heaps have each Grundy value.
    fn value_counts(&self, query: &Query, budget: &Budget) -> Result<(Vec<BigInt>, Basis)> {
        let problem = Problem::new(self.rules(), query)?;
        let to =
            problem.highs().remove(0).ok_or_else(|| Error::input("the heaps need a bound").advise(Remedy::Bound))?;
        let mut counts: Vec<BigInt> = Vec::new();
        let mut add = |value: u64, count: BigInt| {
            budget.fits(u128::from(value) * 128)?;
            counts.resize(counts.len().max(value as usize + 1), BigInt::zero());
            counts[value as usize] += count;
            Result::<()>::Ok(())
        };
        let (mut study, mut pairs) = (Study::of(self, budget), problem.query.clone());
        let slot = free_slot(self.rules(), [Node::Cond(&pairs.formula)]);
        let valued = Cond::compare(Compare::Eq, Term::Measure(Measure::Grundy, vec![Term::Var(0)]), Term::Var(slot));
        pairs.formula = Cond::all([valued, pairs.formula]);
        pairs.variables.insert(0, ("G".to_owned(), slot));
        let (pairs, for_theorem) =
            (Problem::of(self.rules(), pairs), budget.share(0.15).with_work(10 * tuning::FIRST_PROOF));
        if to > (1 << 22).into()
            && let Ok(solutions) = Solutions::new(&mut study, &pairs, &for_theorem)?
            && let Some(by_value) = solutions.counts_by_first(MOST_VALUES, budget)?
        {
            by_value.into_iter().try_for_each(|(value, count)| add(value, count))?;
            return Ok((counts, Basis::Theorem));
        }
        let table = self.table(&[to.to_u64().unwrap_or(u64::MAX).min(1 << 62)], Kind::Grundy, budget)?;
        let mut failure = Ok(());
        by_table::each(&mut study, &problem, budget, &mut |heap, _| {
            failure =
                heap[0].to_u64().and_then(|heap| table.get(&[heap])).map_or(Ok(()), |value| add(value, BigInt::one()));
            if failure.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        failure.map(|()| (counts, Basis::Table))
    }
}

/// The coefficient of `x^k` in `(1 - x)^-p (1 + x)^-q`, where `total = p + q` and `excess = p - q`. That is
/// `(1 ± x)^d / (1 - x²)^m` with `d = |p - q|` and `m = max(p, q)`, so it is a sum of products of two binomials.
fn multisets(total: &BigInt, excess: &BigInt, k: u64, modulus: Option<&BigInt>, budget: &Budget) -> Result<BigInt> {
    let (d, m): (BigInt, BigInt) = (excess.abs(), (total + excess.abs()) / 2);
    if m.is_zero() || k % 2 == 1 && d.is_zero() {
        return Ok(u8::from(k == 0).into());
    }
    let (mut term, mut j, mut pairs) = (Ratio::new(modulus), k % 2, k / 2);
    term.scale(if j == 1 { d.clone() } else { BigInt::one() }, BigInt::one());
    let fewer = (&m - 1u8).to_u64().map_or(pairs, |other| other.min(pairs));
    for step in 0..fewer {
        budget.check()?;
        term.scale(&m - 1u8 + pairs - step, (step + 1).into());
    }
    term.add_to_sum();
    while pairs > 0 && BigInt::from(j + 2) <= d {
        budget.check()?;
        term.scale((&d - j) * (&d - j - 1u8) * pairs, BigInt::from(j + 1) * (j + 2) * (&m - 1u8 + pairs));
        term.add_to_sum();
        (j, pairs) = (j + 2, pairs - 1);
    }
    let sum = term.sum().ok_or_else(|| Error::reach("the modulus has large factors that could not be separated"))?;
    Ok(if excess.is_negative() && k % 2 == 1 { -sum } else { sum })
}

/// An integer that is built by multiplying and dividing, and a running sum of its values: exactly, or modulo any
/// number. The modulus's primes are kept apart as exponents, so that what is divided by is invertible.
struct Ratio<'a> {
    modulus: Option<&'a BigInt>,
    /// Each with its exponent, and its powers so far. The exponents stay small (Kummer).
    primes: Vec<(BigInt, i64, Vec<BigInt>)>,
    numerator: BigInt,
    denominator: BigInt,
    /// Over the same denominator.
    sum: BigInt,
}

impl<'a> Ratio<'a> {
    fn new(modulus: Option<&'a BigInt>) -> Self {
        let (mut rest, mut primes) = (modulus.cloned().unwrap_or_else(BigInt::one), Vec::new());
        for trial in 2u32..1 << 20 {
            if rest.to_u64().is_some_and(|rest| u64::from(trial).pow(2) > rest) {
                break;
            }
            primes.extend((&rest % trial).is_zero().then(|| (trial.into(), 0, vec![BigInt::one()])));
            while (&rest % trial).is_zero() {
                rest /= trial;
            }
        }
        primes.extend((!rest.is_one()).then_some((rest, 0, vec![BigInt::one()])));
        Ratio { modulus, primes, numerator: BigInt::one(), denominator: BigInt::one(), sum: BigInt::zero() }
    }

    /// Both are positive, and the result is whole.
    fn scale(&mut self, mut up: BigInt, mut down: BigInt) {
        let Some(modulus) = self.modulus else {
            self.numerator = &self.numerator * up / down;
            return;
        };
        for (prime, exponent, _) in &mut self.primes {
            for (number, sign) in [(&mut up, 1), (&mut down, -1)] {
                while prime.to_u64().map_or_else(|| &*number % &*prime, |small| &*number % small).is_zero() {
                    *number /= &*prime;
                    *exponent += sign;
                }
            }
        }
        self.numerator = &self.numerator * up % modulus;
        self.denominator = &self.denominator * &down % modulus;
        self.sum = &self.sum * down % modulus;
    }

    fn add_to_sum(&mut self) {
        let mut value = self.numerator.clone();
        for (prime, exponent, powers) in &mut self.primes {
            while powers.len() as i64 <= *exponent {
                powers.push(&powers[powers.len() - 1] * &*prime);
            }
            value *= &powers[(*exponent).max(0) as usize];
        }
        self.sum += value;
    }

    fn sum(&self) -> Option<BigInt> {
        self.modulus
            .map_or(Some(self.sum.clone()), |modulus| Some(&self.sum * self.denominator.modinv(modulus)? % modulus))
    }
}
