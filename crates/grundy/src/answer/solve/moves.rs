//! The winning moves of one part: by a theorem, from a take-and-break game's sequence, or by trying each move.

use std::sync::Arc;

use grundy_rules::ir::Outcome;
use grundy_rules::{Budget, Error, Int, Limit, Move, Position, Result};
use grundy_tables::{Kind, Listed, Lister, window};

use super::part::is_small;
use super::solution::{WinningMove, winning_move};
use super::splits;
use crate::search::{Request, Study};
use crate::table::Searcher;
use crate::theorem::{Theorem, keep_largest};
use crate::{Goal, tuning};

/// What the parts that a move leaves must come to.
pub enum Aim<'p> {
    Cold,
    Grundy(Int),
    /// A P-position together with these other parts, under misère play.
    ColdBeside(&'p [Position]),
}

impl Aim<'_> {
    fn value(&self) -> Option<&Int> {
        if let Aim::Grundy(value) = self { Some(value) } else { None }
    }

    fn goal(&self) -> Goal {
        self.value().map_or(Goal::Outcomes, |_| Goal::Grundy)
    }

    /// Whether a move reaches it, if the values at hand tell.
    fn is_known_met(&self, searcher: &Searcher, found: Listed, dimension: usize) -> Option<bool> {
        match self {
            Aim::Cold if found.numbers.len() == dimension => Some(searcher.known(Kind::Outcome, found.numbers)? == 0),
            Aim::Grundy(aim) => {
                let mut parts = found.numbers.chunks(dimension);
                Some(*aim == parts.try_fold(0, |sum, part| Some(sum ^ searcher.known(Kind::Grundy, part)?))?.into())
            }
            _ => None,
        }
    }

    fn is_met(&self, searcher: &mut Searcher, found: Listed, dimension: usize) -> Result<bool> {
        if let Some(known) = self.is_known_met(searcher, found, dimension) {
            return Ok(known);
        }
        let parts = found.to_move(dimension).parts;
        Ok(match self {
            Aim::Cold => searcher.outcome(&parts)? == Outcome::P,
            Aim::ColdBeside(others) => searcher.outcome(&[&parts[..], others].concat())? == Outcome::P,
            Aim::Grundy(aim) => {
                *aim == parts.iter().try_fold(0, |sum, part| searcher.grundy(part).map(|value| sum ^ value))?.into()
            }
        })
    }
}

/// Moves that reach an aim.
pub struct Found {
    /// Those that leave the largest total first.
    pub moves: Vec<Move>,
    /// Whether every move was considered.
    pub exhaustive: bool,
}

/// One winning move from an N-position, by a theorem in hand or by search.
pub fn first_winning_move(study: &mut Study, position: &Position, budget: &Budget) -> Option<WinningMove> {
    let aim = if study.game.splits() && !study.game.misere { Aim::Grundy(Int::ZERO) } else { Aim::Cold };
    let is_large =
        if study.game.list.is_some() { !super::list::is_short(&study.game, position) } else { !is_small(position) };
    let suits = |theorem: &&Arc<Theorem>| is_large && theorem.settles(aim.goal()) && theorem.covers(position, budget);
    let theorem = study.theorems().iter().rev().find(suits).cloned();
    let found = moves(study, theorem.as_deref(), position, &aim, 1, budget).ok()?.moves.into_iter().next()?;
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
) -> Result<Found> {
    if study.game.goal(position, budget)?.is_some() {
        return Ok(Found { moves: Vec::new(), exhaustive: true });
    } else if let Some(theorem) = theorem {
        return Ok(Found {
            moves: theorem.moves(position, aim.value(), most, budget)?,
            exhaustive: theorem.lists_every_move(),
        });
    }
    if let Aim::ColdBeside(others) = aim
        && let Some((moves, exhaustive)) = super::misere::moves(study, position, others, most, budget)?
    {
        return Ok(Found { moves, exhaustive });
    } else if let Some(arena) = study.searcher.arena().filter(|_| study.game.is_retrograde()) {
        let (mut moves, exhaustive) = arena.best_moves(position, budget)?;
        keep_largest(&study.game, &mut moves, most, budget);
        return Ok(Found { moves, exhaustive });
    } else if study.game.list.is_some() {
        let others = if let Aim::ColdBeside(others) = aim { others } else { &[][..] };
        let found = super::list::moves(study, position, (aim.value(), others), most, budget);
        study.searcher.hasten(false);
        return found.map(|(moves, exhaustive)| Found { moves, exhaustive });
    }
    let mut lister = study.searcher.lister.take().unwrap_or_else(|| Box::new(Lister::new(&study.game, true, budget)));
    lister.set_budget(budget);
    let found = without_theorem(study, &mut lister, position, aim, most, budget);
    study.searcher.hasten(false);
    study.searcher.lister = Some(lister);
    found
}

fn without_theorem(
    study: &mut Study,
    lister: &mut Lister,
    position: &[Int],
    aim: &Aim,
    most: usize,
    budget: &Budget,
) -> Result<Found> {
    if let Some(aim) = aim.value()
        && let Some(moves) = splits::moves(study, lister, position, aim, most, budget)?
    {
        return Ok(Found { moves, exhaustive: true });
    }
    let longest = lister.each(position, 1, &mut |_| Ok(true))?;
    if longest > tuning::LARGE_COORDINATE
        && let Some(moves) = by_earned_theorem(study, position, aim, most, budget)?
    {
        return Ok(Found { moves, exhaustive: true });
    }
    // One winning move may decide a large position whose other moves could never all be solved.
    let is_optional = matches!(aim, Aim::Cold) && !is_small(position);
    let own = if is_optional {
        budget.share(0.2).with_work(tuning::LISTING[usize::from(most > 2)])
    } else {
        budget.with_work(u64::MAX)
    };
    let (game, searcher, mut moves) = (&study.game, &mut study.searcher, Vec::new());
    searcher.hasten(!is_small(position));
    if !is_optional || own.work_left() >= Some(longest.saturating_mul(tuning::MOVE)) {
        searcher.set_budget(&own);
        lister.set_budget(&own);
        let listed = lister.each(position, u64::MAX, &mut |found| {
            if aim.is_met(searcher, found, position.len())? {
                moves.push(found.to_move(position.len()));
                if moves.len() > most.saturating_mul(4).max(1024) {
                    keep_largest(game, &mut moves, most, budget);
                }
            }
            Ok(true)
        });
        searcher.listing += own.spent();
        keep_largest(game, &mut moves, most, budget);
        match listed {
            Err(Error::Limit(limit)) if is_optional && limit != Limit::Cancelled => {}
            other => return other.map(|_| Found { moves, exhaustive: true }),
        }
    }
    if moves.is_empty() {
        searcher.set_budget(budget);
        lister.set_budget(budget);
        moves.extend(any(searcher, lister, position, aim)?);
    }
    Ok(Found { moves, exhaustive: false })
}

/// Some move that reaches the aim. The search for the outcome has met one, so it is looked for as that search did.
fn any(searcher: &mut Searcher, lister: &mut Lister, position: &[Int], aim: &Aim) -> Result<Option<Move>> {
    let (mut best, dimension) = (None, position.len());
    for window in (0..).map(window) {
        let longest = lister.each(position, window, &mut |found| {
            best = (aim.is_known_met(searcher, found, dimension) == Some(true)).then(|| found.to_move(dimension));
            Ok(best.is_none())
        })?;
        if best.is_some() || longest <= window.saturating_mul(2) {
            break;
        }
    }
    if best.is_none() {
        lister.each(position, u64::MAX, &mut |found| {
            best = aim.is_met(searcher, found, dimension)?.then(|| found.to_move(dimension));
            Ok(best.is_none())
        })?;
    }
    Ok(best)
}

/// Once many questions have tried many moves, a part of that work goes to a theorem, which finds them at once.
fn by_earned_theorem(
    study: &mut Study,
    position: &[Int],
    aim: &Aim,
    most: usize,
    budget: &Budget,
) -> Result<Option<Vec<Move>>> {
    let earned = study.searcher.listing / 2;
    if matches!(aim, Aim::ColdBeside(_)) || earned < tuning::EARNED_PROOF {
        return Ok(None);
    }
    let request = Request { goal: aim.goal(), needs_proof: true, ..Request::default() };
    let Ok(theorem) = study.theorem(&request, &budget.share(0.1).with_work(earned))? else { return Ok(None) };
    match theorem.moves(position, aim.value(), most, &budget.share(0.1).with_work(earned)) {
        Err(Error::Limit(limit)) if limit != Limit::Cancelled => Ok(None),
        other => other.map(Some),
    }
}
