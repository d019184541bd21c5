//! Counts and sums of solutions, in all and by the value of a term.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use grundy_rules::ir::{Measure, Term};
use grundy_rules::{Budget, Error, Int, Remedy, Result};

use super::census::Census;
use super::listing::Listing;
use super::problem::{Basis, Count, Group, Problem, Query, check_modulus, reduced};
use super::{by_law, by_table};
use crate::Game;
use crate::search::Study;
use crate::trees::is_bare;

/// Roughly what a group takes by the time that it is printed.
const GROUP_BYTES: u128 = 512;

impl Game {
    /// Counts the solutions of a query, and sums over them. The count is never cut off: a question without a bound is
    /// decided, or is an error.
    pub fn count(&self, query: &Query, budget: &Budget) -> Result<Count> {
        check_modulus(query.modulus.as_ref())?;
        if query.won {
            return Err(Error::input("only sums of heaps are counted as won; for positions, ask for `N`"));
        }
        let groups = query.by.as_ref().map(|_| self.groups(query, budget)).transpose()?;
        let mut count = match &groups {
            Some((groups, basis)) if query.sum.is_none() => {
                let count = groups.iter().try_fold(Int::ZERO, |total, group| Some(&total + group.count.as_ref()?));
                Count { count, sum: None, by: None, basis: *basis }
            }
            _ => self.total(query, budget)?,
        };
        count.by = groups.map(|(groups, _)| groups);
        let groups = count.by.iter_mut().flatten().map(|group| &mut group.count);
        for number in groups.chain([&mut count.count, &mut count.sum]) {
            *number = number.take().map(|number| reduced(number, query.modulus.as_ref()));
        }
        Ok(count)
    }

    fn total(&self, query: &Query, budget: &Budget) -> Result<Count> {
        let problem = Problem::new(self.rules(), query)?;
        if let Some(count) = by_law::count(&mut Study::of(self, budget), &problem, query.assumes_guess, budget)? {
            return Ok(count);
        }
        let mut listing = Listing::new(self, problem, false, budget)?;
        let (count, sum) = match &listing.automaton {
            Some(solutions) => (solutions.count(budget)?, solutions.sum(budget)?),
            None => {
                let (mut count, mut sum) = (0u64, Int::ZERO);
                by_table::each(&mut listing.study, &listing.problem, budget, &mut |_, term| {
                    (count, sum) = (count + 1, &sum + term);
                    ControlFlow::Continue(())
                })?;
                (Some(count.into()), query.sum.as_ref().map(|_| sum))
            }
        };
        Ok(Count { count, sum, by: None, basis: listing.basis() })
    }

    fn groups(&self, query: &Query, budget: &Budget) -> Result<(Vec<Group>, Basis)> {
        let problem = Problem::grouped(self.rules(), query)?;
        let too_many =
            || Error::reach("the expression has too many different values to count by").advise(Remedy::Bound);
        let asked = &problem.query;
        let is_value = matches!(&asked.term, Some(Term::Measure(Measure::Grundy, tuple)) if is_bare(tuple));
        if is_value
            && problem.lists.is_none()
            && asked.variables.len() == self.coordinates().len()
            && asked.positional
            && problem.cells().is_some()
        {
            let (census, basis) = Census::take(self, &asked.formula, query.assumes_guess, budget)?;
            let size =
                census.highest().to_u64().filter(|&highest| budget.fits(u128::from(highest) * GROUP_BYTES).is_ok());
            let counts = census.block(&Int::ZERO, size.ok_or_else(too_many)? as usize + 1).into_iter().enumerate();
            let group = |(value, count): (usize, Int)| {
                (!count.is_zero()).then(|| Group { value: value.into(), count: Some(count) })
            };
            return Ok((counts.filter_map(group).collect(), basis));
        }
        let mut listing = Listing::new(self, problem, false, budget)?;
        if let Some(solutions) = &listing.automaton {
            match solutions.groups(&listing.problem, budget)? {
                Some(groups) => return Ok((groups, Basis::Theorem)),
                None if listing.problem.is_tabular() => {}
                None => return Err(too_many()),
            }
        }
        let mut counts = BTreeMap::<Int, u64>::new();
        let fits = |counts: &BTreeMap<Int, u64>| budget.fits(counts.len() as u128 * GROUP_BYTES);
        by_table::each(&mut listing.study, &listing.problem, budget, &mut |_, value| {
            *counts.entry(value.clone()).or_default() += 1;
            if fits(&counts).is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        fits(&counts)?;
        Ok((
            counts.into_iter().map(|(value, count)| Group { value, count: Some(count.into()) }).collect(),
            Basis::Table,
        ))
    }
}
