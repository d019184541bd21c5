//! Solutions by trying every tuple within the bounds, or only the P-positions where the formula asks for those.

use std::ops::ControlFlow;

use grundy_rules::bounds::{Bounds, Interval};
use grundy_rules::eval::{Evaluator, Truth};
use grundy_rules::ir::{Cond, Slot};
use grundy_rules::{Budget, Error, Game, Int, Result};

use super::problem::Problem;
use crate::search::Study;

/// Receives a solution, and the value there of the term to sum, or 0.
type Visit<'v> = &'v mut dyn FnMut(&[Int], &Int) -> ControlFlow<()>;

struct Walk<'a> {
    game: &'a Game,
    problem: &'a Problem,
    /// The formula, less what the way of walking makes sure of.
    formula: Cond,
    budget: &'a Budget,
    visit: Visit<'a>,
    steps: u64,
}

pub fn each(study: &mut Study, problem: &Problem, budget: &Budget, visit: Visit) -> Result<()> {
    if let Some(last) = &problem.lists {
        let (game, query) = (study.game.clone(), &problem.query);
        let mut oracle = study.oracle(budget);
        return grundy_tables::lists::each_in_box(&game, last, budget, &mut |position| {
            let mut evaluator = game.evaluator(position, budget).asking(&mut oracle);
            if !evaluator.holds(&query.formula)? {
                return Ok(ControlFlow::Continue(()));
            }
            Ok(visit(position, &query.term.as_ref().map_or(Ok(Int::ZERO), |term| evaluator.number(term))?))
        });
    }
    let (game, query, highs) = (&*study.game.clone(), &problem.query, problem.highs());
    let Some(bounds) = &problem.denial.suspects else { return Ok(()) };
    let slots: Vec<Slot> = query.variables.iter().map(|(_, slot)| *slot).collect();
    let mut oracle = study.oracle(budget);
    oracle.cut =
        highs.iter().flatten().max().and_then(Int::to_u64).unwrap_or(1 << 16).saturating_mul(4).saturating_add(64);
    let mut evaluator = Evaluator::with_oracle(&[], budget, &mut oracle);
    let mut walk = Walk { game, problem, formula: query.formula.clone(), budget, visit, steps: 0 };

    let cold = problem.cold();
    let to: Option<Vec<u64>> = highs.iter().map(|high| high.as_ref()?.to_u64()).collect();
    // The sieve starts at the corner, so it does not pay for a small box far from there.
    let starts_low =
        |slot: &Slot| bounds.get(*slot).members(64).is_none() || bounds.get(*slot).high <= Some(4096.into());
    let sieves = query.formula.conjuncts().contains(&cold)
        && slots.iter().copied().eq(0..game.dimension())
        && slots.iter().all(starts_low);
    let Some(to) = to.filter(|_| sieves) else { return walk.level(&slots, bounds, &mut evaluator).map(|_| ()) };
    walk.formula = Cond::all(query.formula.conjuncts().iter().filter(|&part| *part != cold).cloned());
    for point in grundy_tables::cold(game, &to, budget)?.iter() {
        point.iter().enumerate().for_each(|(slot, &value)| evaluator.set(slot, value.into()));
        if walk.instance(&mut evaluator)?.is_break() {
            break;
        }
    }
    Ok(())
}

impl Walk<'_> {
    fn level(&mut self, slots: &[Slot], bounds: &Bounds, evaluator: &mut Evaluator) -> Result<ControlFlow<()>> {
        let Some((&slot, inner)) = slots.split_first() else {
            let query = &self.problem.query;
            let is_tuple =
                !query.positional || self.game.is_position(&evaluator.env[..self.game.dimension()], self.budget)?;
            return if is_tuple { self.instance(evaluator) } else { Ok(ControlFlow::Continue(())) };
        };
        let Interval { low, high } = bounds.get(slot);
        let mut value = low.unwrap_or_default();
        while high.as_ref().is_none_or(|high| value <= *high) {
            self.step()?;
            evaluator.set(slot, value.clone());
            // What the formula says of the later variables is sharper now that this one is known.
            let mut narrowed = None;
            let possible = inner.is_empty() || {
                let narrowed = narrowed.insert(bounds.clone());
                narrowed.set(slot, Interval::point(value.clone()));
                narrowed.assume(&self.formula, true)
            };
            if possible && self.level(inner, narrowed.as_ref().unwrap_or(bounds), evaluator)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
            value = value + Int::ONE;
        }
        Ok(ControlFlow::Continue(()))
    }

    fn step(&mut self) -> Result<()> {
        self.steps += 1;
        Ok(if self.steps.is_multiple_of(256) { self.budget.spend(256 * 100) } else { Ok(()) }?)
    }

    fn instance(&mut self, evaluator: &mut Evaluator) -> Result<ControlFlow<()>> {
        self.step()?;
        let query = &self.problem.query;
        let place = |evaluator: &Evaluator| {
            query
                .variables
                .iter()
                .map(|(name, slot)| format!("{name} = {}", evaluator.env[*slot]))
                .collect::<Vec<_>>()
                .join(", ")
        };
        let term = match evaluator.truth(&self.formula) {
            Ok(Truth::False) => return Ok(ControlFlow::Continue(())),
            Ok(Truth::True) => query.term.as_ref().map_or(Ok(Int::ZERO), |term| evaluator.number(term)),
            Ok(Truth::Unknown) => Err(Error::reach(format!(
                "at {}, the formula depends on a variable that runs over all naturals\n  help: give that variable a bound, as in `exists k in 0..n`",
                place(evaluator)
            ))),
            Err(error) => Err(error),
        };
        let term = term.map_err(|error| error.context(&format!("(at {})", place(evaluator))))?;
        Ok((self.visit)(
            &query.variables.iter().map(|(_, slot)| evaluator.env[*slot].clone()).collect::<Vec<_>>(),
            &term,
        ))
    }
}
