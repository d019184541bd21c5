//! The choice between automata and tables, and the lists that either gives.

use std::marker::PhantomData;
use std::ops::ControlFlow;

use grundy_rules::{Budget, Error, Int, Limit, Remedy, Result};

use super::by_automaton::Solutions;
use super::by_table;
use super::problem::{Basis, Problem, Query};
use crate::answer::lists;
use crate::search::Study;
use crate::{Game, tuning};

/// The solutions of a [`Query`], ready to be listed.
pub struct Listing<'a> {
    game: PhantomData<&'a Game>,
    pub(super) study: Study,
    pub(super) problem: Problem,
    pub(super) automaton: Option<Solutions>,
}

impl<'a> Listing<'a> {
    /// Chooses the method. With `streams`, a table will do although the first variable has no bound.
    pub(super) fn new(game: &'a Game, problem: Problem, streams: bool, budget: &Budget) -> Result<Listing<'a>> {
        let mut study = Study::of(game, budget);
        if let Some(last) = &problem.lists {
            if !streams {
                lists::require_reach(game.rules(), last)?;
            }
            return Ok(Listing { game: PhantomData, study, problem, automaton: None });
        }
        let highs = problem.highs();
        let open =
            highs.iter().zip(&problem.query.variables).skip(usize::from(streams)).find(|(high, _)| high.is_none());
        let for_theorem = match problem.cells() {
            Some(..=tuning::SMALL_QUERY) => return Ok(Listing { game: PhantomData, study, problem, automaton: None }),
            Some(..=0xffff_ffff) => budget.share(0.2).with_work(tuning::FIRST_PROOF),
            _ if problem.suits_sieve() => budget.share(0.2).with_work(2 * tuning::FIRST_PROOF),
            _ if open.is_none() => budget.share(0.3).with_work(10 * tuning::FIRST_PROOF),
            _ => budget.clone(),
        };
        let automaton = match (Solutions::new(&mut study, &problem, &for_theorem)?, open) {
            (Err(why), Some((_, (name, _)))) => {
                budget.check().or_else(|limit| if limit == Limit::Cancelled { Err(limit) } else { Ok(()) })?;
                return Err(Error::reach(format!(
                    "`{name}` has no bound, and the question could not be decided: {why}"
                ))
                .advise(Remedy::Bound));
            }
            (Err(why), None) if !streams && problem.is_hopeless() => {
                return Err(Error::reach(format!(
                    "the range is too large to run through, and no theorem helps: {why}"
                )));
            }
            (automaton, _) => automaton.ok(),
        };
        Ok(Listing { game: PhantomData, study, problem, automaton })
    }

    /// The names of the variables.
    pub fn columns(&self) -> Vec<String> {
        match &self.problem.lists {
            Some(last) => lists::columns(&self.study.game, last.len() - self.study.game.dimension()),
            None => self.problem.query.variables.iter().map(|(name, _)| name.clone()).collect(),
        }
    }

    /// What the list rests on.
    pub fn basis(&self) -> Basis {
        if self.automaton.is_some() { Basis::Theorem } else { Basis::Table }
    }

    /// Whether it is proved that there are infinitely many solutions.
    pub fn is_infinite(&self, budget: &Budget) -> Result<bool> {
        self.automaton.as_ref().map_or(Ok(false), |solutions| Ok(solutions.count(budget)?.is_none()))
    }

    /// Calls `visit` with each solution but the first `skip`, in increasing lexicographic order, until it breaks. With
    /// a theorem, the skipped ones are not looked at.
    pub fn each(
        &mut self,
        skip: &Int,
        budget: &Budget,
        visit: &mut dyn FnMut(&[Int]) -> ControlFlow<()>,
    ) -> Result<()> {
        if let Some(solutions) = &self.automaton {
            return solutions.each(skip, budget, visit);
        }
        let mut left = skip.to_u64().unwrap_or(u64::MAX);
        by_table::each(&mut self.study, &self.problem, budget, &mut |values, _| {
            left.checked_sub(1).map(|fewer| left = fewer).map_or_else(|| visit(values), ControlFlow::Continue)
        })
    }
}

impl Game {
    /// Prepares to list the solutions of a query. `finite` promises that the caller will stop after some number of
    /// them, so that the first variable needs neither a bound nor a theorem.
    pub fn list(&self, query: &Query, finite: bool, budget: &Budget) -> Result<Listing<'_>> {
        Listing::new(self, Problem::new(self.rules(), query)?, finite, budget)
    }
}
