//! The bounded test: evaluate the claim on growing boxes.
//!
//! It refutes only on an instance that is false whatever the cut-off quantifiers hide, and proves only when interval
//! reasoning shows that no value outside the box can matter.

use std::ops::ControlFlow;

use grundy_rules::eval::{Evaluator, Truth};
use grundy_rules::ir::{Binder, Cond, Range, Slot, Term};
use grundy_rules::{Budget, Error, Game, Int, Limit, Result};

use super::finding::{Decision, Reasoning};
use super::statement::Statement;
use crate::formula::ClosedForm;
use crate::search::Study;
use crate::tuning;

/// What the test has shown so far.
#[derive(Default)]
pub struct Test {
    /// The largest box that was finished.
    to: Option<u64>,
    /// Instances in it that a cut-off quantifier left open.
    open: u64,
    /// Whether some of those are open because a number outgrew the limit.
    overflowed: bool,
    completed: Vec<Slot>,
    limit: Option<Limit>,
}

/// One pass over a box.
struct Pass<'a> {
    game: &'a Game,
    statement: &'a Statement,
    budget: &'a Budget,
    side: u64,
    /// Whether some range was cut short.
    truncated: bool,
    open: u64,
    overflowed: bool,
    /// The counterexample of least sum so far, with that sum.
    best: Option<(Int, Vec<Int>)>,
}

/// The largest box in reach on which the formula has no counterexample; `None` if it has one.
pub fn tested_to(study: &mut Study, form: &ClosedForm, budget: &Budget) -> Result<Option<u64>> {
    let (statement, mut test) = (Statement::of(&study.game, true, &form.claim), Test::default());
    let decision = test.run(study, &statement, statement.side(tuning::TEST_INSTANCES[1]), budget)?;
    Ok(test.tested_to(&statement).filter(|_| decision.is_none()))
}

impl Test {
    pub fn is_done(&self, to: u64) -> bool {
        self.to >= Some(to)
    }

    /// Goes on to the box `0..=to`, as far as the budget allows.
    pub fn run(
        &mut self,
        study: &mut Study,
        statement: &Statement,
        to: u64,
        budget: &Budget,
    ) -> Result<Option<Decision>> {
        let game = &*study.game.clone();
        while !self.is_done(to) {
            let side = self.to.map_or(4, |done| done.saturating_mul(2).max(done + 1)).min(to);
            let mut pass =
                Pass { game, statement, budget, side, truncated: false, open: 0, overflowed: false, best: None };
            let mut oracle = study.oracle(budget);
            oracle.cut = side.saturating_mul(2).saturating_add(16);
            let mut result =
                pass.level(&statement.binders, &mut Evaluator::with_oracle(&[], budget, &mut oracle), &Int::ZERO);
            if let Some(sum) =
                pass.best.as_ref().and_then(|(sum, _)| sum.to_u64()).filter(|&sum| sum > side && result.is_ok())
            {
                // A counterexample of smaller sum may lie outside the box.
                pass.side = sum;
                result =
                    pass.level(&statement.binders, &mut Evaluator::with_oracle(&[], budget, &mut oracle), &Int::ZERO);
            }
            self.overflowed |= pass.overflowed;
            let reasoning = Reasoning::Evaluation(oracle.used);
            match (result, pass.best) {
                (Err(error @ Error::Input(_)), None) => return Err(error),
                (Err(Error::Limit(limit)), best) => {
                    // Given only a moment, leave a counterexample that may not be least to a later run.
                    let last = budget.work_left().is_none() || self.limit.is_some();
                    self.limit = Some(limit);
                    return Ok(best
                        .filter(|_| last)
                        .map(|(_, values)| Decision { counterexample: Some(values), reasoning }));
                }
                (_, Some((_, values))) => return Ok(Some(Decision { counterexample: Some(values), reasoning })),
                _ if !pass.truncated && pass.open == 0 => {
                    return Ok(Some(Decision { counterexample: None, reasoning }));
                }
                _ => (self.to, self.open, self.completed) = (Some(side), pass.open, oracle.completed),
            }
            tracing::debug!("no counterexample up to {side}");
        }
        Ok(None)
    }

    /// The box that was tested, if the test could have failed.
    pub fn tested_to(&self, statement: &Statement) -> Option<u64> {
        self.to.filter(|_| self.can_be(&statement.body, false))
    }

    /// Whether a search that is cut off can show the condition to have this truth.
    fn can_be(&self, cond: &Cond, truth: bool) -> bool {
        match cond {
            Cond::Not(a) => self.can_be(a, !truth),
            Cond::And(parts) | Cond::Or(parts) if matches!(cond, Cond::And(_)) == truth => {
                parts.iter().all(|part| self.can_be(part, truth))
            }
            Cond::And(parts) | Cond::Or(parts) => parts.iter().any(|part| self.can_be(part, truth)),
            Cond::Iff(a, b) => {
                [true, false].into_iter().any(|side| self.can_be(a, side) && self.can_be(b, side == truth))
            }
            Cond::If(test, a, b) => [(true, a), (false, b)]
                .into_iter()
                .any(|(side, branch)| self.can_be(test, side) && self.can_be(branch, truth)),
            Cond::Exists(binder, body) | Cond::Forall(binder, body) => {
                let needs_all = matches!(cond, Cond::Forall(..)) == truth;
                (!needs_all || binder.range != Range::Naturals || self.completed.contains(&binder.slots[0]))
                    && self.can_be(body, truth)
            }
            _ => true,
        }
    }

    /// What a reader should know about the worth of a test that was to go as far as `to`.
    pub fn caveats(&self, statement: &Statement, to: u64) -> Vec<String> {
        let short = match (self.to, &self.limit) {
            (None, Some(limit)) => return vec![format!("not even a small test finished: {limit}")],
            _ if self.tested_to(statement).is_none() => return vec!["no bounded test could refute it".to_owned()],
            (Some(done), Some(limit)) if done < to => {
                Some(format!("the test stopped at {done}, short of {to}: {limit}"))
            }
            _ => None,
        };
        let why = match self.overflowed {
            true => format!("a number was larger than the limit of 2**{}", grundy_rules::limits::NUMBER_BITS),
            false => "a variable without a range was cut off".to_owned(),
        };
        short
            .into_iter()
            .chain((self.open > 0).then(|| format!("{} instances stayed open, because {why}", self.open)))
            .collect()
    }
}

impl Pass<'_> {
    fn level(&mut self, binders: &[Binder], evaluator: &mut Evaluator, sum: &Int) -> Result<()> {
        let Some(suspects) = &self.statement.suspects else { return Ok(()) };
        let dimension = self.game.dimension();
        if self.statement.positional
            && self.statement.binders.len() - binders.len() == dimension
            && !self.game.is_position(&evaluator.env[..dimension], self.budget)?
        {
            return Ok(());
        }
        let Some((binder, inner)) = binders.split_first() else { return self.instance(evaluator, sum) };
        let mut clipped = binder.clone();
        let ends = match &binder.range {
            Range::Naturals => Some((Some(Int::ZERO), None)),
            Range::Interval(low, high) => Some(
                evaluator
                    .defined(high)?
                    .map_or(Ok((None, None)), |high| evaluator.defined(low).map(|low| (low, Some(high))))?,
            ),
            _ => None,
        };
        if let Some((low, high)) = ends {
            let (Some(low), known) = (low, suspects.get(binder.slots[0])) else { return Ok(()) };
            let low = known.low.map_or(low.clone(), |least| least.max(low));
            let (high, cut) = (high.into_iter().chain(known.high).min(), low.clone().max(Int::ZERO) + self.side.into());
            // A range that starts beyond the box still gets its first values tried.
            let cut = if low > self.side.into() { cut } else { cut.min(self.side.into()) };
            self.truncated |= high.as_ref().is_none_or(|high| *high > cut);
            clipped.range =
                Range::Interval(Term::Const(low), Term::Const(high.map_or(cut.clone(), |high| high.min(cut))));
        }
        let rising = !matches!(binder.range, Range::Set(_))
            && inner.iter().flat_map(|binder| &binder.slots).all(|&slot| suspects.get(slot).is_natural());
        let _stopped = evaluator.each(&clipped, &mut |evaluator| {
            let sum = sum + &binder.slots.iter().map(|&slot| &evaluator.env[slot]).sum::<Int>();
            if rising && self.best.as_ref().is_some_and(|(least, _)| sum > *least) {
                return Ok(ControlFlow::Break(()));
            }
            self.level(inner, evaluator, &sum).map(ControlFlow::Continue)
        })?;
        Ok(())
    }

    fn instance(&mut self, evaluator: &mut Evaluator, sum: &Int) -> Result<()> {
        let values = |evaluator: &Evaluator| {
            self.statement.variables().map(|(_, slot)| evaluator.env[slot].clone()).collect::<Vec<_>>()
        };
        match evaluator.truth(&self.statement.body) {
            Ok(Truth::True) => {}
            Ok(Truth::Unknown) => self.open += 1,
            Ok(Truth::False) => {
                self.best = self.best.take().into_iter().chain([(sum.clone(), values(evaluator))]).min()
            }
            // The test chose the values, so a number that outgrows the limit is no fault of the claim.
            Err(error) if error == grundy_rules::arith::too_large() && !self.statement.binders.is_empty() => {
                (self.open, self.overflowed) = (self.open + 1, true)
            }
            Err(error) => {
                let at: Vec<String> = self
                    .statement
                    .variables()
                    .zip(values(evaluator))
                    .map(|((name, _), value)| format!("{name} = {value}"))
                    .collect();
                return Err(if at.is_empty() {
                    error
                } else {
                    error.context(&format!("(testing the claim at {})", at.join(", ")))
                });
            }
        }
        Ok(())
    }
}
