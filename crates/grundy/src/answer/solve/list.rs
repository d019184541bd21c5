//! One position with a list: its value by a theorem or by search, and its winning moves by search.

use std::ops::ControlFlow;

use grundy_rules::ir::Outcome;
use grundy_rules::{Budget, Error, Game, Int, Limit, Move, Position, Result, Step};
use grundy_tables::Kind;

use super::part::{Need, Value, by_search, by_theorem, unsolved};
use super::solution::Method;
use crate::search::Study;
use crate::table::Searcher;
use crate::theorem::keep_largest;
use crate::{Goal, tuning};

/// Whether so few lists lie below the position that all can be searched in a moment.
pub fn is_short(game: &Game, position: &[Int]) -> bool {
    let last: Option<Vec<u64>> = position.iter().map(Int::to_u64).collect();
    last.is_some_and(|last| grundy_tables::lists::size_of_box(game, &last) <= tuning::FEW_LISTS)
}

pub fn value(
    study: &mut Study,
    position: &Position,
    need: Need,
    method: Option<Method>,
    budget: &Budget,
) -> Result<Value> {
    let goal = if need == Need::Grundy { Goal::Grundy } else { Goal::Outcomes };
    let is_short = is_short(&study.game, position);
    // A search that looks at every move also finds endless play. The last one stops at the first move that wins.
    let thorough =
        (is_short && method != Some(Method::Theorem)).then(|| budget.share(0.2).with_work(tuning::FIRST_PROOF));
    if let Some(own) = thorough {
        match by_search(study, position, need, &own) {
            Err(Error::Limit(limit)) if limit != Limit::Cancelled => {}
            other => return other,
        }
    }
    let mut no_theorem = None;
    if method != Some(Method::Search) {
        let own = if method.is_some() { budget.rest() } else { budget.share(0.5) };
        match by_theorem(study, position, goal, &own) {
            Err(Error::Limit(limit)) if limit != Limit::Cancelled => no_theorem = Some(limit),
            other => return other,
        }
    }
    study.searcher.hasten(true);
    let found = (method != Some(Method::Theorem)).then(|| by_search(study, position, need, budget));
    study.searcher.hasten(false);
    match found {
        Some(Err(Error::Limit(limit))) if limit != Limit::Cancelled => Err(unsolved(Some(limit), no_theorem)),
        Some(found) => found,
        None => Err(unsolved(None, no_theorem)),
    }
}

/// The `most` moves that leave the largest total, of those to the value `aim`, or without one to a P-position beside
/// the `others`. Also returns whether every move was considered.
pub fn moves(
    study: &mut Study,
    position: &[Int],
    (aim, others): (Option<&Int>, &[Position]),
    most: usize,
    budget: &Budget,
) -> Result<(Vec<Move>, bool)> {
    let (game, searcher, mut moves) = (&study.game, &mut study.searcher, Vec::new());
    let is_met = |searcher: &mut Searcher, to: &[Int]| match aim {
        Some(aim) => searcher.grundy(to).map(|value| *aim == value.into()),
        None => searcher.outcome(&[&[to.to_vec()], others].concat()).map(|outcome| outcome == Outcome::P),
    };
    let whole = |step: Step| Move { rule: step.rule, with: step.with.to_vec(), parts: vec![step.to.to_vec()] };
    let own = &budget.share(0.2).with_work(tuning::LISTING[usize::from(most > 2)]);
    searcher.hasten(true);
    searcher.set_budget(own);
    let listed = game.each_step(position, own, &mut |step| {
        own.spend(tuning::MOVE + 50 * step.to.len() as u64)?;
        moves.extend(is_met(searcher, step.to)?.then(|| whole(step)));
        if moves.len() > most.saturating_mul(4).max(64) {
            keep_largest(game, &mut moves, most, budget);
        }
        Ok(ControlFlow::Continue(()))
    });
    keep_largest(game, &mut moves, most, budget);
    match listed {
        Err(Error::Limit(limit)) if limit != Limit::Cancelled => searcher.set_budget(budget),
        other => return other.map(|()| (moves, true)),
    }
    // The search for the outcome has met a winning move, unless it went by the values of the heaps.
    let is_met_before = aim.is_none() && others.is_empty() && !game.has_independent_heaps();
    if moves.is_empty() {
        game.each_step(position, budget, &mut |step| {
            let wins = if is_met_before {
                searcher.known(Kind::Outcome, step.to) == Some(0)
            } else {
                is_met(searcher, step.to)?
            };
            moves.extend(wins.then(|| whole(step)));
            Ok(if wins { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
    }
    Ok((moves, false))
}
