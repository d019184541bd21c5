//! One part of a sum: its value and its winning moves, by search or by a theorem of any kind.

use std::ops::ControlFlow;
use std::sync::Arc;

use grundy_rules::ir::Outcome;
use grundy_rules::{Budget, Error, Int, Limit, Move, Position, Result};

use super::solution::{Method, WinningMove, winning_move};
use crate::formula::Region;
use crate::search::{Request, Study};
use crate::theorem::{Theorem, keep_largest};
use crate::{Goal, tuning};

/// A part's value, as far as it was needed.
pub struct Value {
    pub cold: bool,
    pub grundy: Option<Int>,
    /// Unless it was found by search.
    pub theorem: Option<Arc<Theorem>>,
}

/// What the parts that a move leaves must come to.
pub enum Aim<'p> {
    Cold,
    Grundy(Int),
    /// A P-position together with these other parts, under misère play.
    ColdBeside(&'p [Position]),
}

pub fn is_small(position: &[Int]) -> bool {
    let cells = position.iter().try_fold(1u128, |cells, value| cells.checked_mul(u128::from(value.to_u64()?) + 1));
    cells.is_some_and(|cells| {
        cells <= if position.len() == 1 { tuning::SMALL_POSITION / 64 } else { tuning::SMALL_POSITION }
    })
}

/// One winning move from an N-position, by a theorem in hand or by search.
pub fn first_winning_move(study: &mut Study, position: &Position, budget: &Budget) -> Option<WinningMove> {
    let splits = study.game.splits() && !study.game.misere;
    let (aim, goal) = if splits { (Aim::Grundy(Int::ZERO), Goal::Grundy) } else { (Aim::Cold, Goal::Outcomes) };
    let suits =
        |theorem: &&Arc<Theorem>| !is_small(position) && theorem.settles(goal) && theorem.covers(position, budget);
    let theorem = study.theorems().iter().rev().find(suits).cloned();
    let found = moves(study, theorem.as_deref(), position, &aim, 1, budget).ok()?.into_iter().next()?;
    Some(winning_move(&study.game, std::slice::from_ref(position), 0, found))
}

/// The `most` moves that reach the aim and leave the largest total: by the theorem, or without one by search.
pub fn moves(
    study: &mut Study,
    theorem: Option<&Theorem>,
    position: &[Int],
    aim: &Aim,
    most: usize,
    budget: &Budget,
) -> Result<Vec<Move>> {
    if let Some(theorem) = theorem {
        return theorem.moves(position, if let Aim::Grundy(value) = aim { Some(value) } else { None }, most, budget);
    }
    let (searcher, mut moves) = (&mut study.searcher, Vec::new());
    searcher.set_budget(budget);
    study.game.each_move(position, budget, &mut |found| {
        let wins = match aim {
            Aim::Cold => searcher.outcome(&found.parts)? == Outcome::P,
            Aim::ColdBeside(others) => searcher.outcome(&[&found.parts[..], others].concat())? == Outcome::P,
            Aim::Grundy(aim) => {
                Int::from(found.parts.iter().try_fold(0, |sum, part| searcher.grundy(part).map(|value| sum ^ value))?)
                    == *aim
            }
        };
        moves.extend(wins.then_some(found));
        if moves.len() > most.saturating_mul(4).max(1024) {
            keep_largest(&mut moves, most, |found| &found.parts);
        }
        Ok(ControlFlow::Continue(()))
    })?;
    keep_largest(&mut moves, most, |found| &found.parts);
    Ok(moves)
}

pub fn value(
    study: &mut Study,
    position: &Position,
    needs_grundy: bool,
    method: Option<Method>,
    budget: &Budget,
) -> Result<Value> {
    if let Some(value) = by_sequence(study, position, method, budget)? {
        return Ok(value);
    }
    // The two methods take turns. Each has a share of the work, at most so many first tries, or else all that is left.
    let (search, theorem) = (Method::Search, Method::Theorem);
    let turns = match method {
        Some(only) => vec![(only, None)],
        None if is_small(position) => vec![(search, Some((0.2, 2))), (theorem, Some((0.25, 5))), (search, None)],
        None => {
            vec![(theorem, Some((0.1, 1))), (search, Some((0.1, 2))), (theorem, Some((0.5, 1 << 20))), (search, None)]
        }
    };
    let (mut no_search, mut no_theorem) = (None, None);
    for (method, portion) in turns {
        let is_hopeless = no_search.as_ref().is_some_and(|limit| *limit != Limit::Work);
        let own = match portion.filter(|_| !is_hopeless) {
            Some((fraction, tries)) => budget.share(fraction).with_work(tries * tuning::FIRST_PROOF),
            None if method == theorem => budget.rest(),
            None => budget.clone(),
        };
        let attempt = match method {
            Method::Search if is_hopeless => continue,
            Method::Search => by_search(study, position, needs_grundy, &own),
            Method::Theorem => by_theorem(study, position, needs_grundy, &own),
        };
        match attempt {
            Err(Error::Limit(limit)) if limit != Limit::Cancelled => {
                tracing::info!("not solved by {method:?}: {limit}");
                *if method == search { &mut no_search } else { &mut no_theorem } = Some(limit)
            }
            other => return other,
        }
    }
    let reasons = [("by search", no_search), ("by a theorem", no_theorem)]
        .map(|(how, limit)| limit.map(|limit| format!("\n  {how}: {limit}")));
    Err(Error::reach(format!("the position was not solved{}", reasons.into_iter().flatten().collect::<String>())))
}

/// In a take-and-break game, one sequence serves both methods: it grows until it reaches the heap or proves a
/// period. Where no move splits, the general methods get their turn if it does neither.
fn by_sequence(
    study: &mut Study,
    position: &Position,
    method: Option<Method>,
    budget: &Budget,
) -> Result<Option<Value>> {
    let splits = study.game.splits();
    let Some(heap) = study.searcher.heap.as_mut().filter(|_| method != Some(Method::Search)) else {
        return Ok(None);
    };
    if !splits && method.is_none() && is_small(position) {
        return Ok(None);
    }
    let slice = if splits { budget.clone() } else { budget.share(0.2) };
    let found = match method {
        None => heap.value(&position[0], &slice),
        Some(_) => heap.prove(&slice).map(|proved| (proved.grundy(&position[0]), true)),
    };
    match found {
        Ok((grundy, periodic)) => {
            let theorem = periodic.then(|| study.periodic()).flatten();
            Ok(Some(Value { cold: grundy.is_zero(), grundy: Some(grundy), theorem }))
        }
        Err(Error::Limit(limit)) if limit != Limit::Cancelled && splits => {
            let to = heap.sequence().values().len().saturating_sub(1);
            Err(Error::reach(format!("no period was proved from the heaps up to {to}; then {limit}")))
        }
        Err(Error::Limit(limit)) if limit != Limit::Cancelled => Ok(None),
        Err(error) => Err(error),
    }
}

fn by_search(study: &mut Study, position: &Position, needs_grundy: bool, budget: &Budget) -> Result<Value> {
    let searcher = &mut study.searcher;
    searcher.set_budget(budget);
    if needs_grundy {
        let grundy = searcher.grundy(position)?;
        return Ok(Value { cold: grundy == 0, grundy: Some(grundy.into()), theorem: None });
    }
    let cold = searcher.outcome(std::slice::from_ref(position))? == Outcome::P;
    searcher.set_budget(&budget.share(0.5).with_work(tuning::GLANCE / if is_small(position) { 1 } else { 25 }));
    let grundy = match if cold { Ok(0) } else { searcher.grundy(position) } {
        Err(Error::Limit(_)) => None,
        other => Some(other?.into()),
    };
    Ok(Value { cold, grundy, theorem: None })
}

fn by_theorem(study: &mut Study, position: &Position, needs_grundy: bool, budget: &Budget) -> Result<Value> {
    let goal = if needs_grundy { Goal::Grundy } else { Goal::Outcomes };
    // With one small coordinate, the rows up to it may be regular although the game is not.
    let row = |(slot, value): (usize, &Int)| Some((slot, value.to_u64().filter(|&row| row <= tuning::HIGHEST_ROW)?));
    let region = Region::rows(&study.game, position.iter().enumerate().filter_map(row)).filter(|_| position.len() > 1);
    let own = if region.is_some() { budget.share(0.5) } else { budget.clone() };
    let mut found = study.theorem(&Request { goal, ..Request::default() }, &own)?;
    if found.is_err() && region.is_some() {
        found = study.theorem(&Request { goal, region, ..Request::default() }, budget)?.or(found);
    }
    let theorem = found.map_err(|setback| Error::reach(setback.to_string()))?;
    let grundy = study.proved_value(position, budget)?.map(|(value, _)| value);
    Ok(Value { cold: theorem.is_cold(position, budget)?, grundy, theorem: Some(theorem) })
}

pub fn misere_sum(study: &mut Study, parts: &[Position], method: Option<Method>, budget: &Budget) -> Result<bool> {
    if method == Some(Method::Theorem) {
        return Err(Error::reach(
            "a misère sum has a theorem only if no move splits, and it has at most six coordinates in all",
        ));
    }
    study.searcher.set_budget(budget);
    Ok(study.searcher.outcome(parts)? == Outcome::P)
}
