//! How many misère sums of `k` heaps are lost: a power in the algebra of the game's quotient.

use std::ops::ControlFlow;

use grundy_heaps::quotient::{Element, Monoid, Quotient};
use grundy_rules::{Budget, Error, Int, Limit, Remedy, Result};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Zero};

use super::by_table;
use super::problem::{LONGEST, Problem, corner};
use crate::Game;
use crate::search::Study;
use crate::table::HeapQuotients;

/// A number of sums for each element.
type Counts = Vec<BigInt>;

struct Algebra<'a> {
    monoid: &'a Monoid,
    modulus: Option<BigInt>,
    budget: &'a Budget,
}

/// How many sums of so many solutions are lost, and how many are won.
pub fn sums(
    game: &Game,
    problem: &Problem,
    (heaps, unordered): (u64, bool),
    modulus: Option<&Int>,
    budget: &Budget,
) -> Result<[BigInt; 2]> {
    let mut quotients = HeapQuotients::new(&game.shared(), 0, budget)?;
    let last = problem.highs().remove(0).ok_or_else(|| Error::input("the heaps need a bound").advise(Remedy::Bound))?;
    quotients.extend(Some(&last), budget).map_err(|error| match error {
        Error::Limit(limit) if limit != Limit::Cancelled => {
            let known = quotients.quotient().heaps.len();
            Error::reach(format!("the misère quotient was found for the first {known} heaps; then {limit}"))
        }
        other => other,
    })?;
    let (quotient, monoid) = (quotients.quotient(), &quotients.quotient().monoid);
    let (each, algebra) = (
        census(game, problem, quotient, &last, budget)?,
        Algebra { monoid, modulus: modulus.map(Int::to_big), budget },
    );
    let counts = if unordered { algebra.multisets(&each, heaps)? } else { algebra.power(each, heaps)? };
    Ok([true, false]
        .map(|wanted| counts.iter().zip(&monoid.is_lost).filter(|own| *own.1 == wanted).map(|own| own.0).sum()))
}

/// How many of the solutions have each element.
fn census(game: &Game, problem: &Problem, quotient: &Quotient, last: &Int, budget: &Budget) -> Result<Counts> {
    let mut counts = vec![BigInt::zero(); quotient.monoid.order()];
    let mut add = |heap: &Int, times: Int| {
        quotient.of_heap(heap).into_iter().for_each(|own| counts[own as usize] += times.to_big())
    };
    if let (Some((preperiod, period)), Some(first)) = (quotient.period, corner(&problem.query.formula, 1)) {
        // Only the empty heap may be no position.
        let first = first[0].clone().max(u64::from(!game.rules().is_position(&[Int::ZERO], budget)?).into());
        for heap in (0..preperiod + period).map(|offset| &first + &offset.into()).take_while(|heap| heap <= last) {
            let repeats = heap >= &first + &preperiod.into();
            add(&heap, Int::ONE + (last - &heap).div_mod(&period.into()).filter(|_| repeats).unwrap_or_default().0);
        }
    } else {
        by_table::each(&mut Study::of(game, budget), problem, budget, &mut |heap, _| {
            add(&heap[0], Int::ONE);
            ControlFlow::Continue(())
        })?;
    }
    Ok(counts)
}

impl Algebra<'_> {
    fn one(&self) -> Counts {
        (0..self.monoid.order()).map(|element| u8::from(element == 0).into()).collect()
    }

    /// Adds `counts` times so many sums of one element.
    fn add(&self, into: &mut Counts, counts: &Counts, (element, times): (Element, &BigInt)) -> Result<()> {
        for (other, count) in (0..).zip(counts).filter(|(_, count)| !count.is_zero() && !times.is_zero()) {
            self.budget.spend(100 + (count.bits() / 64) * (times.bits() / 64))?;
            if count.bits() + times.bits() > LONGEST {
                return Err(Error::reach("the exact count has too many digits").advise(Remedy::Modulus));
            }
            let sum = &mut into[self.monoid.times(other, element) as usize];
            *sum += count * times;
            self.modulus.iter().for_each(|modulus| *sum = sum.mod_floor(modulus));
        }
        Ok(())
    }

    fn times(&self, a: &Counts, b: &Counts) -> Result<Counts> {
        let mut product = vec![BigInt::zero(); a.len()];
        (0..).zip(b).try_for_each(|term| self.add(&mut product, a, term)).map(|()| product)
    }

    fn power(&self, each: Counts, heaps: u64) -> Result<Counts> {
        (0..u64::BITS - heaps.leading_zeros()).rev().try_fold(self.one(), |power, bit| {
            let square = self.times(&power, &power)?;
            if heaps >> bit & 1 == 1 { self.times(&square, &each) } else { Ok(square) }
        })
    }

    /// The heaps of one element after another: `j` of its `c` are chosen in `(c + j - 1 choose j)` ways.
    fn multisets(&self, each: &Counts, heaps: u64) -> Result<Counts> {
        self.budget.fits(u128::from(heaps) * each.len() as u128 * 200)?;
        let mut by_size = vec![vec![BigInt::zero(); each.len()]; heaps as usize + 1];
        by_size[0] = self.one();
        for (element, count) in (0..).zip(each).filter(|(_, count)| !count.is_zero()) {
            for size in (1..by_size.len()).rev() {
                let (smaller, own) = by_size.split_at_mut(size);
                let (mut power, mut ways) = (0, BigInt::one());
                for (chosen, rest) in (1u64..).zip(smaller.iter().rev()) {
                    (power, ways) = (self.monoid.times(power, element), ways * (count + chosen - 1) / chosen);
                    self.budget.spend(100 + ways.bits())?;
                    self.add(&mut own[0], rest, (power, &ways))?;
                }
            }
        }
        Ok(by_size.swap_remove(heaps as usize))
    }
}
