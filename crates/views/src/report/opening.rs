//! Positions to start a game from, as they would be typed.

use std::ops::ControlFlow;

use grundy::{Budget, Game, Int, Kind, Outcome, Query, Result, SolveOptions};

use crate::extras::optional;

/// So many positions are tried, where no table of small ones helps.
const TRIED: usize = 24;

fn typed(numbers: impl IntoIterator<Item = impl ToString>) -> String {
    Vec::from_iter(numbers.into_iter().map(|own| own.to_string())).join(", ")
}

/// A small position that the first player can win, or else any, if one is found within the budget.
pub fn opening(game: &Game, budget: &Budget) -> Result<Option<String>> {
    if game.list_name().is_some() {
        let fixed = |value: u8| vec![value; game.coordinates().len()];
        let lists = (0..3)
            .flat_map(|value| [[3, 4, 5], [2, 4, 7], [1, 2, 4]].map(|heaps| [&fixed(value)[..], &heaps].concat()));
        return won(game, lists.map(typed).collect(), budget);
    } else if game.rules().start_arity() == Some(1)
        && game.rules().endings.is_plain()
        && let Some(found) = won(game, (20..30).map(|heap: u8| heap.to_string()).collect(), budget)?
    {
        return Ok(Some(found));
    } else if let Some(Some(found)) = optional(longest(game, &budget.share(0.5)))? {
        return Ok(Some(found));
    }
    let mut first = Vec::new();
    optional(game.list(&Query::new("true"), true, budget).and_then(|mut listing| {
        listing.each(&Int::ZERO, budget, &mut |position| {
            first.insert(0, typed(position));
            if first.len() < TRIED { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })
    }))
    .ok();
    won(game, first, budget)
}

/// The first of the texts that is a won position, or else a position at all.
fn won(game: &Game, texts: Vec<String>, budget: &Budget) -> Result<Option<String>> {
    let (mut solver, mut options, mut fallback) = (game.solver(), SolveOptions::default(), None);
    (options.limit, options.accepts_draws) = (1, true);
    for text in texts {
        let Ok(position) = game.position(&text, budget) else { continue };
        if optional(solver.solve(&position, &options, budget))?.is_some_and(|own| own.outcome == Outcome::N) {
            return Ok(Some(text));
        }
        fallback.get_or_insert(text);
    }
    Ok(fallback)
}

/// Of the small positions that are won, and not at once, the one whose game lasts longest.
fn longest(game: &Game, budget: &Budget) -> Result<Option<String>> {
    let dimension = game.coordinates().len();
    let side = if game.rules().splits() { [0, 12, 4] } else { [0, 30, 11] }.get(dimension).copied();
    let (to, mut best) = ([side.unwrap_or(20 / dimension as u64)], None);
    let outcomes = game.table(&to, Kind::Outcome, budget)?;
    // The lengths of sums take a search, which may be out of reach where their outcomes are not.
    let lengths = optional(game.table(&to, Kind::Remoteness, &budget.share(0.5)))?;
    outcomes.each(|tuple, outcome| {
        let length = lengths.as_ref().map_or(Some(1), |own| own.get(tuple)).unwrap_or(0);
        best = best.take().max(Some((outcome == 1 && length > 0, length, tuple.to_vec())));
    });
    Ok(best.map(|(_, _, tuple)| typed(tuple)))
}

/// A position of a hundred digits, if one of the plainest is one.
pub fn huge(game: &Game, budget: &Budget) -> Option<String> {
    let count = game.rules().start_arity().unwrap_or(game.coordinates().len());
    let rising = || (0..count).map(|more| if more == 0 { "10^100".to_owned() } else { format!("10^{}", 100 + more) });
    [typed(rising()), typed(rising().rev())].into_iter().find(|text| game.position(text, budget).is_ok())
}
