//! A misère sum, which the values of its parts do not decide: by the game's quotient, or by search.

use grundy_heaps::quotient::Quotient;
use grundy_rules::ir::Outcome;
use grundy_rules::{Budget, Error, Int, Limit, Move, Position, Result};
use grundy_tables::Lister;

use super::part::unsolved;
use super::solution::Method;
use crate::search::Study;
use crate::table::HeapQuotients;
use crate::theorem::keep_largest;
use crate::tuning;

/// Whether the sum is lost, and how that was found.
pub fn is_lost(
    study: &mut Study,
    parts: &[Position],
    method: Option<Method>,
    budget: &Budget,
) -> Result<(bool, Method)> {
    let (search, theorem) = (Method::Search, Method::Theorem);
    let has_quotient = study.game.dimension() == 1 && study.game.list.is_none();
    let is_small = parts.iter().flatten().sum::<Int>() <= tuning::SMALL_MISERE_SUM.into();
    // Each turn has so much work, or else all that is left. Most quotients take a moment, and many others are infinite.
    let turns = match method {
        Some(Method::Theorem) if !has_quotient => {
            return Err(Error::reach(
                "a misère sum has a theorem only if its parts are single heaps, or if no move splits and it has at most six coordinates in all",
            ));
        }
        Some(only) => vec![(only, None)],
        None if is_small || !has_quotient => vec![(search, None)],
        None => vec![
            (theorem, Some(tuning::GLANCE / 2)),
            (search, Some(tuning::FIRST_PROOF)),
            (theorem, Some(15 * tuning::FIRST_PROOF)),
            (search, None),
        ],
    };
    let (mut no_search, mut no_theorem) = (None, None);
    for (turn, work) in turns {
        let own = work.map_or(budget.clone(), |work| budget.share(0.4).with_work(work));
        study.searcher.set_budget(&own);
        let found = match turn {
            Method::Theorem => by_quotient(study, parts, &own),
            _ => study.searcher.outcome(parts).map(|outcome| outcome == Outcome::P),
        };
        match found {
            Err(Error::Limit(limit)) if limit != Limit::Cancelled && (work.is_some() || no_theorem.is_some()) => {
                *if turn == theorem { &mut no_theorem } else { &mut no_search } = Some(limit)
            }
            other => return other.map(|is_lost| (is_lost, turn)),
        }
    }
    Err(unsolved(no_search, no_theorem))
}

fn by_quotient(study: &mut Study, parts: &[Position], budget: &Budget) -> Result<bool> {
    let quotients = match &mut study.searcher.quotients {
        Some(known) => known,
        none => none.insert(HeapQuotients::new(&study.game, 0, budget)?),
    };
    let extended = quotients.extend(Some(parts.iter().flatten().max().unwrap_or(&Int::ZERO)), budget);
    let quotient = quotients.quotient();
    match extended {
        Err(Error::Limit(limit)) if limit != Limit::Cancelled => Err(Error::reach(format!(
            "the quotient was found for the first {} heaps; then {limit}",
            quotient.heaps.len()
        ))),
        other => other.map(|()| {
            quotient.of_sum(0, parts.iter().flatten()).is_some_and(|own| quotient.monoid.is_lost[own as usize])
        }),
    }
}

/// If the quotient covers them all: the `most` moves in a heap that leave a lost sum with the others, and whether every
/// move was considered. The ends of each loop show every element that a move can leave, once they are long enough.
pub fn moves(
    study: &Study,
    heap: &[Int],
    others: &[Position],
    most: usize,
    budget: &Budget,
) -> Result<Option<(Vec<Move>, bool)>> {
    let covering = |quotient: &&Quotient| quotient.of_sum(0, heap).is_some();
    let Some(quotient) = study.searcher.quotients.as_ref().map(HeapQuotients::quotient).filter(covering) else {
        return Ok(None);
    };
    let Some(rest) = quotient.of_sum(0, others.iter().flatten()) else { return Ok(None) };
    let (mut moves, window) = (Vec::new(), 2 * quotient.heaps.len() as u64);
    let longest = Lister::new(&study.game, true, budget).each(heap, window, &mut |found| {
        let wins = quotient.of_sum(rest, found.numbers).is_some_and(|own| quotient.monoid.is_lost[own as usize]);
        moves.extend(wins.then(|| found.to_move(1)));
        if moves.len() > most.saturating_mul(4).max(1024) {
            keep_largest(&study.game, &mut moves, most, budget);
        }
        Ok(true)
    })?;
    keep_largest(&study.game, &mut moves, most, budget);
    Ok(Some((moves, longest <= 2 * window)))
}
