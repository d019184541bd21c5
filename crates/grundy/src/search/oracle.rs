//! Answers to what a claim asks about positions.

use std::sync::Arc;

use grundy_rules::bounds::{Bounds, Interval};
use grundy_rules::eval::{Horizon, Oracle};
use grundy_rules::ir::{Cond, Measure, Outcome, Slot};
use grundy_rules::{Budget, Int, Result};

use super::study::Study;
use crate::theorem::Theorem;
use crate::tuning;

impl Study {
    /// Answers a claim's questions within the budget.
    pub fn oracle(&mut self, budget: &Budget) -> StudyOracle<'_> {
        self.searcher.set_budget(budget);
        StudyOracle {
            study: self,
            budget: budget.clone(),
            cut: 0,
            asked: None,
            completed: Vec::new(),
            used: Vec::new(),
        }
    }
}

/// An [`Oracle`] that answers from the theorems in hand where positions are large, and otherwise by search.
pub struct StudyOracle<'s> {
    study: &'s mut Study,
    budget: Budget,
    /// How far to run a variable whose range cannot be bounded.
    pub cut: u64,
    /// If present, collects the tuples asked about, and what was asked other than the outcome.
    pub asked: Option<Vec<(Vec<Int>, Option<Measure>)>>,
    /// The variables without a range whose search has, at least once, been complete.
    pub completed: Vec<Slot>,
    /// The theorems that answers came from.
    pub used: Vec<Arc<Theorem>>,
}

impl StudyOracle<'_> {
    /// Notes the question. `None` if the tuple is no position, and otherwise whether it is large.
    fn ask(&mut self, tuple: &[Int], measure: Option<Measure>) -> Result<Option<bool>> {
        self.asked.iter_mut().filter(|asked| asked.len() < 64).for_each(|asked| asked.push((tuple.to_vec(), measure)));
        let is_large = match self.study.game.list {
            Some(_) => tuple.iter().sum::<Int>() > tuning::TESTED_TOTAL.into(),
            None => tuple.iter().any(|value| *value > tuning::LARGE_COORDINATE.into()),
        };
        Ok(self.study.game.is_position(tuple, &self.budget)?.then_some(is_large))
    }

    fn rely_on(&mut self, theorem: Arc<Theorem>) {
        if !self.used.iter().any(|used| Arc::ptr_eq(used, &theorem)) {
            self.used.push(theorem);
        }
    }
}

impl Oracle for StudyOracle<'_> {
    fn outcome(&mut self, tuple: &[Int]) -> Result<Option<Outcome>> {
        let Some(large) = self.ask(tuple, None)? else { return Ok(None) };
        match self.study.theorems().iter().find(|theorem| large && theorem.covers(tuple, &self.budget)).cloned() {
            Some(theorem) => {
                let (cold, is_drawn) = (theorem.is_cold(tuple, &self.budget)?, theorem.is_drawn(tuple));
                self.rely_on(theorem);
                Ok((!is_drawn).then_some(if cold { Outcome::P } else { Outcome::N }))
            }
            None => Oracle::outcome(&mut self.study.searcher, tuple),
        }
    }

    fn measure(&mut self, measure: Measure, tuple: &[Int]) -> Result<Option<Int>> {
        let Some(large) = self.ask(tuple, Some(measure))? else { return Ok(None) };
        if large
            && measure == Measure::Grundy
            && let Some((value, theorem)) = self.study.proved_value(tuple, &self.budget)?
        {
            self.rely_on(theorem);
            return Ok(Some(value));
        }
        self.study.searcher.measure(measure, tuple)
    }

    fn horizon(&mut self, slot: Slot, body: &Cond, sought: bool, env: &[Int]) -> Horizon {
        let known = Bounds::exactly(env);
        let nothing_from = |&end: &u64| {
            let mut bounds = known.clone();
            bounds.set(slot, Interval::at_least(end));
            !bounds.assume(body, sought)
        };
        let far = self.cut.saturating_mul(64).max(1 << 16);
        if !nothing_from(&far) {
            return Horizon { end: self.cut, complete: false };
        }
        if !self.completed.contains(&slot) {
            self.completed.push(slot);
        }
        let ends = std::iter::successors(Some(4), |end| Some(end * 4)).take_while(|&end| end < far);
        Horizon { end: ends.into_iter().find(nothing_from).unwrap_or(far), complete: true }
    }
}
