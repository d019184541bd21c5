//! How many sums of `k` heaps are lost or won: the xor-convolution of the counts of each Grundy value.
//!
//! The Walsh–Hadamard transform turns it into one term for each character of the values, whose mean counts the lost
//! sums. If the character is 1 on `p` heaps and -1 on `q`, its term is `(p - q)^k` for tuples, and the coefficient of
//! `x^k` in `(1 - x)^-p (1 + x)^-q` for multisets.

use grundy_rules::ir::Node;
use grundy_rules::{Argument, Budget, Error, Remedy, Result};
use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};

use super::census::Census;
use super::misere;
use super::multisets::multisets;
use super::problem::{Basis, Count, LONGEST, Problem, Query, check_modulus, reduced};
use super::spectrum::Spectrum;
use crate::Game;

impl Game {
    /// Counts the lost sums of `heaps` positions, or the won ones if the query says so: as tuples, or if `unordered` as
    /// multisets. Each position is a solution of the query, which must be bounded and ask for no sum.
    ///
    /// In a game with a list, it counts the lost or won solutions with so many heaps; or all of them, if the query
    /// itself asks who wins or for values.
    pub fn count_heaps(&self, heaps: u64, unordered: bool, query: &Query, budget: &Budget) -> Result<Count> {
        check_modulus(query.modulus.as_ref())?;
        if self.list_name().is_some() {
            return self.count_lists(heaps, unordered, query, budget);
        }
        self.rules().require_sums()?;
        if query.sum.is_some() || query.by.is_some() || !query.variables.is_empty() {
            return Err(Error::input("a count of sums of heaps takes neither an expression nor variables of its own"));
        }
        if self.is_misere() {
            let problem = Problem::new(self.rules(), query)?;
            let [lost, won] = misere::sums(self, &problem, (heaps, unordered), query.modulus.as_ref(), budget)?;
            let count = reduced(if query.won { won } else { lost }.into(), query.modulus.as_ref());
            return Ok(Count { count: Some(count), sum: None, by: None, basis: Basis::Theorem });
        }
        let (summands, basis) = self.censuses(query, budget)?;
        let total: BigInt = summands.iter().map(|census| census.total().to_big()).product();
        let factors = if unordered { total.to_u64().map_or(heaps, |total| total.min(heaps)) } else { heaps };
        let length = factors.saturating_mul((&total + if unordered { heaps } else { 0 }).bits());
        if query.modulus.is_none() && length > LONGEST && total.bits() > 1 {
            return Err(Error::reach("the exact count has too many digits").advise(Remedy::Modulus));
        }
        let Spectrum { sums, bits } = Spectrum::of(&summands, budget)?;
        // Working modulo a multiple of the number of characters keeps the division by it exact.
        let modulus = query.modulus.as_ref().map(|modulus| modulus.to_big() << bits);
        let term = |excess: &BigInt| {
            budget.check()?;
            match (&modulus, unordered) {
                (_, true) => multisets(&total, excess, heaps, modulus.as_ref(), budget),
                (Some(modulus), false) => Ok(excess.modpow(&heaps.into(), modulus)),
                (None, false) => Ok(num_traits::Pow::pow(excess, heaps)),
            }
        };
        let lost =
            sums.iter().try_fold(BigInt::zero(), |sum, (excess, times)| term(excess).map(|term| sum + term * times))?
                >> bits;
        let count: BigInt = if query.won { term(&total)? - lost } else { lost };
        Ok(Count { count: Some(reduced(count.into(), query.modulus.as_ref())), sum: None, by: None, basis })
    }

    fn count_lists(&self, heaps: u64, unordered: bool, query: &Query, budget: &Budget) -> Result<Count> {
        let game = self.rules();
        if unordered && game.list.as_ref().is_some_and(|list| !list.symmetric) {
            return Err(Error::input(format!(
                "the order of the heaps matters in {}, so they cannot be counted without it",
                game.name
            )));
        }
        let mut asks = false;
        for (term, role) in [(&query.sum, Argument::Sum), (&query.by, Argument::By)] {
            let read = game.parse_query_as(&query.formula, &query.variables, term.as_deref(), role)?;
            asks |= read.term.iter().map(Node::Term).chain([Node::Cond(&read.formula)]).any(Node::asks_game);
        }
        let formula = match (query.won, asks) {
            (false, true) => query.formula.clone(),
            (won, _) => format!("({}\n) and {}", query.formula, if won { "N" } else { "P" }),
        };
        self.count(&Query { formula, heaps: Some(heaps), won: false, ..query.clone() }, budget)
    }

    /// The census of the query's solutions, or if the game is a sum of games on fewer coordinates, of each of those.
    fn censuses(&self, query: &Query, budget: &Budget) -> Result<(Vec<Census>, Basis)> {
        let formula = Problem::new(self.rules(), query)?.query.formula;
        let Some(summands) = self.rules().summands(&formula) else {
            return Census::take(self, &formula, query.assumes_guess, budget)
                .map(|(census, basis)| (vec![census], basis));
        };
        let (mut censuses, mut basis) = (Vec::<Census>::new(), Basis::Table);
        for (index, (rules, formula)) in summands.iter().enumerate() {
            let is_alike = |(other, its): &(grundy_rules::Game, _)| {
                (&other.rules, &other.domain, its) == (&rules.rules, &rules.domain, formula)
            };
            let (census, own) = match summands[..index].iter().position(is_alike) {
                Some(earlier) => (censuses[earlier].clone(), basis),
                None => Census::take(&self.with_rules(rules.clone()), formula, query.assumes_guess, budget)?,
            };
            censuses.push(census);
            basis = if own != Basis::Table && basis != Basis::Guess { own } else { basis };
        }
        Ok((censuses, basis))
    }
}
