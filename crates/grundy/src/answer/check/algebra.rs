//! Deciding a claim by polynomial arithmetic, from a theorem that has a formula of that kind.

use grundy_algebra::{Decision as Found, Problem, Stop};
use grundy_rules::ir::{Binary, Compare, Cond, Measure, Node, Slot, Term};
use grundy_rules::{Budget, Game, Int, Result};

use super::finding::{Decision, Reasoning};
use super::statement::Statement;
use crate::Goal;
use crate::proof::algebra::answer;
use crate::search::{Hindrance, Request, Setback, Study};
use crate::trees::in_range;

/// The error is `None` if the claim or the rules are beyond such arithmetic.
pub fn decide(study: &mut Study, statement: &Statement, budget: &Budget) -> Result<Result<Decision, Option<Setback>>> {
    let (game, body) = (study.game.clone(), Node::Cond(&statement.body));
    if crate::trees::rule_trees(&game).into_iter().chain([body]).any(|tree| !grundy_algebra::is_polynomial(tree)) {
        return Ok(Err(None));
    }
    let asks_values = body.walk().any(|node| matches!(node, Node::Term(Term::Measure(Measure::Grundy, _))));
    let goal = if asks_values { Goal::Grundy } else { Goal::Outcomes };
    let request = Request { goal, needs_algebra: true, hint: statement.hint.clone(), ..Request::default() };
    let theorem = match body.asks_game().then(|| study.theorem(&request, &budget.rest())).transpose()?.transpose() {
        Ok(theorem) => theorem,
        Err(setback) => return Ok(Err(Some(setback))),
    };
    let form = theorem.as_ref().and_then(|theorem| theorem.algebra()).cloned();
    if form.as_ref().zip(statement.hint.as_ref()).is_some_and(|(form, hint)| form.claim == hint.claim) {
        return Ok(Ok(Decision { counterexample: None, reasoning: Reasoning::Algebra(theorem, String::new()) }));
    }
    Ok(match settle(&game, statement, &|atom| answer(&game, &form.as_ref()?.meaning, atom), &budget.rest()) {
        Ok(Found::Impossible(steps)) => {
            Ok(Decision { counterexample: None, reasoning: Reasoning::Algebra(theorem, steps) })
        }
        Ok(Found::Solution(values)) => Ok(Decision {
            counterexample: Some(values),
            reasoning: Reasoning::Evaluation(theorem.into_iter().collect()),
        }),
        Ok(Found::Unknown) => Err(Some(Hindrance::Unsettled.into())),
        Err(Stop::Limit(limit)) => Err(Some(Hindrance::Limit(limit).into())),
        Err(Stop::Unsupported(_)) => Err(None),
    })
}

/// The refutation of the statement's denial, or the least counterexample.
fn settle(
    game: &Game,
    statement: &Statement,
    expansion: grundy_algebra::Expansion,
    budget: &Budget,
) -> Result<Found, Stop> {
    let (params, coordinates) = (game.free_params(), if statement.positional { game.dimension() } else { 0 });
    let bind = |body: Cond, binder: &grundy_rules::ir::Binder| Cond::Forall(binder.clone().into(), body.into());
    let domain = if statement.positional { game.domain.clone() } else { Cond::Const(true) };
    // The certificate refutes the claim with all its quantifiers, as the checker has it.
    let claim = Cond::any([
        domain.clone().negated(),
        statement.binders[coordinates..].iter().rfold(statement.body.clone(), bind),
    ]);
    let cond = statement.binders[..coordinates].iter().rfold(claim, bind).negated();
    let found = (Problem { cond, free: &[], params, expansion }).decide(Cond::Const(true), budget)?;
    let Found::Solution(_) = found else { return Ok(found) };

    let free: Vec<Slot> = statement.variables().map(|(_, slot)| slot).collect();
    let cond = Cond::all(statement.binders.iter().map(in_range).chain([domain, statement.body.clone().negated()]));
    let mut problem = Problem { cond, free: &free, params, expansion };
    let Found::Solution(mut best) = problem.decide(Cond::Const(true), budget)? else { return Ok(Found::Unknown) };
    let sum = free.iter().fold(Term::number(0), |sum, &slot| Term::binary(Binary::Add, sum, Term::Var(slot)));
    for term in [sum].into_iter().chain(free.iter().map(|&slot| Term::Var(slot))) {
        let low = statement.suspects.as_ref().and_then(|bounds| bounds.term(&term).low);
        best = problem.least(&term, low, best, budget)?;
        let least: Int = problem.value(&term, &best, budget);
        problem.cond = Cond::all([Cond::compare(Compare::Eq, term, Term::Const(least)), problem.cond]);
    }
    best.truncate(free.len());
    Ok(Found::Solution(best))
}
