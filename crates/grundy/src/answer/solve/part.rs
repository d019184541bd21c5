//! The value of one part of a sum, by search or by a theorem of any kind.

use std::sync::Arc;

use grundy_rules::ir::Outcome;
use grundy_rules::{Budget, Ending, Error, Int, Limit, Position, Remedy, Result};
use grundy_tables::Kind;

use super::solution::Method;
use crate::formula::{Meaning, Region};
use crate::search::{Request, Study};
use crate::table::Searcher;
use crate::theorem::Theorem;
use crate::{Goal, guess, tuning};

/// A part's value, as far as it was needed.
pub struct Value {
    pub cold: bool,
    pub is_drawn: bool,
    pub grundy: Option<Int>,
    /// Unless it was found by search.
    pub theorem: Option<Arc<Theorem>>,
}

/// What must be found out about a part.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    Outcome,
    /// The outcome, and the Grundy value if that comes cheaply.
    Both,
    Grundy,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Turn {
    Search,
    /// A search that stops at the first winning move even if play is not known to end.
    Hasty,
    Theorem,
    /// A law alone, whose proof a search for any theorem may have had too little work left for.
    Law,
}

pub fn is_small(position: &[Int]) -> bool {
    let cells = position.iter().try_fold(1u128, |cells, value| cells.checked_mul(u128::from(value.to_u64()?) + 1));
    cells.is_some_and(|cells| {
        cells <= if position.len() == 1 { tuning::SMALL_POSITION / 64 } else { tuning::SMALL_POSITION }
    })
}

/// Whether the outcome of a lone part must come from its value. So it must where moves split, unless a short try proves
/// a theorem of the outcomes alone. A theorem of the values that the try finds is kept for what follows.
pub fn needs_value(study: &mut Study, position: &Position, method: Option<Method>, budget: &Budget) -> Result<bool> {
    let is_searched = method.map_or(is_small(position), |method| method == Method::Search);
    if !study.game.splits() || is_searched || study.searcher.heap.is_some() {
        return Ok(study.game.splits());
    }
    let request = Request { needs_proof: true, ..Request::default() };
    let found = study.theorem(&request, &budget.share(0.1).with_work(tuning::FIRST_PROOF))?;
    Ok(!found.is_ok_and(|theorem| !theorem.settles(Goal::Grundy)))
}

pub fn value(
    study: &mut Study,
    position: &Position,
    need: Need,
    method: Option<Method>,
    budget: &Budget,
) -> Result<Value> {
    let mut found = by_turns(study, position, need, method, budget)?;
    if need == Need::Both && found.grundy.is_none() && found.theorem.is_some() && !study.game.misere {
        let law = study.any_law(true, &budget.share(0.1).with_work(tuning::FIRST_PROOF));
        found.grundy = law.and_then(|law| law.value(position, &budget.share(0.3)).ok()?);
    }
    Ok(found)
}

fn by_turns(
    study: &mut Study,
    position: &Position,
    need: Need,
    method: Option<Method>,
    budget: &Budget,
) -> Result<Value> {
    if let Some(value) = by_sequence(study, position, method, budget)? {
        return Ok(value);
    }
    let (goal, kind) =
        if need == Need::Grundy { (Goal::Grundy, Kind::Grundy) } else { (Goal::Outcomes, Kind::Outcome) };
    let is_searched = method.map_or(is_small(position), |method| method == Method::Search);
    let suits = |theorem: &&Arc<Theorem>| !is_searched && theorem.settles(goal) && theorem.covers(position, budget);
    if let Some(theorem) = study.theorems().iter().rev().find(suits) {
        return read_off(study, theorem.clone(), position, budget);
    } else if method != Some(Method::Theorem) && study.searcher.known(kind, position).is_some() {
        return by_search(study, position, need, budget);
    }
    // The methods take turns. Each has a share of the work, but at most so much, or else all that is left.
    let (search, hasty, theorem, first) = (Turn::Search, Turn::Hasty, Turn::Theorem, tuning::FIRST_PROOF);
    let law = (Turn::Law, Some((0.2, tuning::LAW_PROOF)));
    let mut turns = match method {
        Some(Method::Theorem) => vec![(theorem, None), law],
        Some(_) => vec![(search, Some((0.2, 2 * first))), (hasty, None)],
        None if is_searched => {
            vec![(search, Some((0.2, 2 * first))), (theorem, Some((0.25, 5 * first))), (hasty, None)]
        }
        None => vec![
            (theorem, Some((0.1, first))),
            law,
            (search, Some((0.1, first))),
            (hasty, Some((0.1, first))),
            (theorem, Some((0.5, first << 20))),
            (hasty, None),
        ],
    };
    // Where the rules themselves suggest a law, automata get only a moment before it.
    if !is_searched && guess::law_of_rules(&study.game, true).is_some() {
        turns.splice(..0, [(theorem, Some((0.1, tuning::WARM_UP / 2))), law]);
    }
    let (mut no_search, mut no_theorem) = (None, None);
    // Looking at every move may be hopeless where stopping at the first that wins is not.
    let mut is_hopeless = false;
    for (turn, portion) in turns {
        let own = match portion.filter(|_| !is_hopeless) {
            Some((fraction, most)) => budget.share(fraction).with_work(most),
            None if turn == theorem => budget.rest(),
            None => budget.clone(),
        };
        study.searcher.hasten(turn == hasty);
        let attempt = match turn {
            Turn::Theorem => by_theorem(study, position, goal, &own),
            Turn::Law => match study.any_law(goal == Goal::Grundy || !study.game.misere, &own) {
                Some(law) => read_off(study, law, position, budget),
                None => continue,
            },
            _ if is_hopeless => continue,
            _ => by_search(study, position, need, &own),
        };
        study.searcher.hasten(false);
        match attempt {
            Err(Error::Limit(limit)) if limit != Limit::Cancelled => {
                tracing::info!("not solved by {turn:?}: {limit}");
                is_hopeless |= limit != Limit::Work && (turn == hasty || turn == search && need == Need::Grundy);
                *if turn == theorem { &mut no_theorem } else { &mut no_search } = Some(limit)
            }
            other => return other,
        }
    }
    let error = unsolved(no_search, no_theorem);
    Err(if study.assumed(goal, budget).is_some() { error.advise(Remedy::AssumeGuess) } else { error })
}

/// The same, from a guess if there is one and the sure methods take more than a moment.
pub fn value_or_guess(study: &mut Study, position: &Position, need: Need, budget: &Budget) -> Result<Value> {
    let goal = if need == Need::Grundy { Goal::Grundy } else { Goal::Outcomes };
    let search = if is_small(position) { tuning::FIRST_PROOF } else { tuning::WARM_UP };
    for (method, work) in [(None, search), (Some(Method::Theorem), tuning::FIRST_PROOF)] {
        match value(study, position, need, method, &budget.share(0.2).with_work(work)) {
            Err(Error::Limit(limit)) if limit != Limit::Cancelled => {}
            other => return other,
        }
    }
    match study.assumed(goal, budget) {
        Some(assumed) => read_off(study, assumed, position, budget),
        None => value(study, position, need, None, budget),
    }
}

pub fn unsolved(no_search: Option<Limit>, no_theorem: Option<Limit>) -> Error {
    let reasons = [("by search", no_search), ("by a theorem", no_theorem)]
        .map(|(how, limit)| limit.map(|limit| format!("\n  {how}: {limit}")));
    Error::reach(format!("the position was not solved{}", reasons.into_iter().flatten().collect::<String>()))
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
    let is_free = splits || heap.proved().is_some();
    let slice = (!is_free).then(|| budget.share(0.2));
    let slice = slice.as_ref().unwrap_or(budget);
    let found = match method {
        None => heap.value(&position[0], slice),
        Some(_) => heap.prove(slice).map(|proved| (proved.grundy(&position[0]), true)),
    };
    match found {
        Ok((grundy, periodic)) => {
            let theorem = periodic.then(|| study.periodic()).flatten();
            Ok(Some(Value { cold: grundy.is_zero(), is_drawn: false, grundy: Some(grundy), theorem }))
        }
        Err(Error::Limit(limit)) if limit != Limit::Cancelled && splits => {
            let to = heap.sequence().values().len().saturating_sub(1);
            Err(Error::reach(format!("no period was proved from the heaps up to {to}; then {limit}")))
        }
        Err(Error::Limit(limit)) if limit != Limit::Cancelled => Ok(None),
        Err(error) => Err(error),
    }
}

pub fn by_search(study: &mut Study, position: &Position, need: Need, budget: &Budget) -> Result<Value> {
    let searcher = &mut study.searcher;
    if let Some(arena) = searcher.arena().filter(|_| study.game.is_retrograde()) {
        let ending = arena.solve(position, false, budget)?.ending;
        return Ok(Value {
            cold: ending == Ending::Lose,
            is_drawn: ending == Ending::Draw,
            grundy: None,
            theorem: None,
        });
    }
    let of_grundy =
        |grundy: u64| Value { cold: grundy == 0, is_drawn: false, grundy: Some(grundy.into()), theorem: None };
    if let Some(grundy) = searcher.known(Kind::Grundy, position) {
        return Ok(of_grundy(grundy));
    }
    searcher.set_budget(budget);
    if need == Need::Grundy {
        return searcher.grundy(position).map(of_grundy);
    } else if searcher.outcome(std::slice::from_ref(position))? == Outcome::P {
        return Ok(of_grundy(0));
    }
    let grundy = if need == Need::Both { glance(searcher, position, budget)? } else { None };
    Ok(Value { cold: false, is_drawn: false, grundy: grundy.map(Int::from), theorem: None })
}

/// The Grundy value, if it comes cheaply.
fn glance(searcher: &mut Searcher, position: &Position, budget: &Budget) -> Result<Option<u64>> {
    let size: u64 = position.iter().map(Int::bits).sum();
    let work = match searcher.glanced {
        Some(too_large) if size >= too_large => tuning::GLANCE / 5000,
        _ if !is_small(position) && !searcher.leaps(position) => tuning::GLANCE / 25,
        // A table that serves the earlier questions too is worth more.
        Some(_) => 4 * tuning::GLANCE,
        None => tuning::GLANCE,
    };
    searcher.set_budget(&budget.share(0.5).with_work(work));
    let found = searcher.grundy(position);
    let too_large = searcher.glanced.get_or_insert(u64::MAX);
    match found {
        Err(Error::Limit(_)) => *too_large = size.min(*too_large),
        other => return other.map(Some),
    }
    Ok(None)
}

/// In a game with draws, goals or roles: a bound on the moves that the winner needs, and whether it is exact.
pub fn length(study: &mut Study, position: &Position, budget: &Budget) -> Result<Option<(u64, bool)>> {
    let is_over = study.game.goal(position, budget)?.is_some();
    let Some(arena) = study.searcher.arena() else { return Ok(None) };
    if is_over || is_small(position) || arena.known(position).is_some() {
        match arena.solve(position, true, &budget.share(0.2).with_work(tuning::GLANCE)) {
            Err(Error::Limit(limit)) if limit != Limit::Cancelled => {}
            other => drop(other?),
        }
    }
    let decided = arena.known(position).filter(|known| known.ending != Ending::Draw);
    Ok(decided.map(|known| (known.length.into(), known.remoteness().is_some())))
}

pub fn by_theorem(study: &mut Study, position: &Position, goal: Goal, budget: &Budget) -> Result<Value> {
    // With one small coordinate, the rows up to it may be regular although the game is not.
    let row = |(slot, value): (usize, &Int)| Some((slot, value.to_u64().filter(|&row| row <= tuning::HIGHEST_ROW)?));
    let has_rows = position.len() > 1 && study.game.list.is_none();
    let region = has_rows.then(|| Region::rows(&study.game, position.iter().enumerate().filter_map(row))).flatten();
    let own = if region.is_some() { budget.share(0.5) } else { budget.clone() };
    let request = Request { goal, needs_proof: true, ..Request::default() };
    let mut found = study.theorem(&request, &own)?;
    if found.is_err() && region.is_some() {
        found = study.theorem(&Request { region, ..request }, budget)?.or(found);
    }
    read_off(study, found.map_err(|setback| Error::reach(setback.to_string()))?, position, budget)
}

fn read_off(study: &Study, theorem: Arc<Theorem>, position: &Position, budget: &Budget) -> Result<Value> {
    // A proved formula is evaluated far sooner than an automaton is run.
    let by_formula = match theorem.formula(None).map(|form| &form.meaning) {
        Some(Meaning::Function(term)) if theorem.period().is_none() => {
            study.game.evaluator(position, budget).number(term).ok()
        }
        _ => None,
    };
    let grundy = match by_formula {
        None if theorem.law().is_some() => theorem.value(position, budget)?,
        None => study.proved_value(position, budget)?.map(|(value, _)| value),
        known => known,
    };
    let cold = match &grundy {
        None if theorem.law().is_none() => theorem.is_cold(position, budget)?,
        known => *known == Some(Int::ZERO),
    };
    Ok(Value { cold, is_drawn: theorem.is_drawn(position), grundy, theorem: Some(theorem) })
}
