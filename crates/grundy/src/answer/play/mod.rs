//! `play`: a game in progress, with a referee and a perfect adviser.

mod automata;
mod lists;
mod read;
mod referee;
mod ruling;

pub use automata::{Playbook, RuleAutomata};

use std::cmp::Reverse;

use grundy_rules::ir::Outcome;
use grundy_rules::{Budget, Error, Int, Limit, Position, Result};

use super::solve::winning_move;
use crate::{Game, SolveOptions, Solver, WinningMove, tuning};
use referee::Referee;

/// A legal move, described as a winning one is.
pub type Move = WinningMove;

/// What the player to move should do.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Advice {
    /// Who wins; `None` if it is a draw, or if that was not found within the budget.
    pub outcome: Option<Outcome>,
    /// Whether neither player can force a win.
    pub is_drawn: bool,
    /// A winning move if there is one, and otherwise one that keeps the draw or stalls; `None` if the game is over.
    pub best: Option<Move>,
}

/// A game in progress.
pub struct Match<'a> {
    game: &'a Game,
    referee: Referee<'a>,
    solver: Solver<'a>,
    search: grundy_tables::Solver,
    position: Vec<Position>,
    history: Vec<(Vec<Position>, Move)>,
}

/// The remoteness of a sum is sought only if its box has at most so many cells.
const REMOTENESS_CELLS: u64 = 1 << 14;

impl Game {
    /// Starts a game from a sum of positions, as [`Game::position`] gives it. Fails if that cannot be solved.
    pub fn play(&self, position: &[Position], budget: &Budget) -> Result<Match<'_>> {
        self.play_with(self.solver(), position, budget)
    }

    /// Likewise, with a solver of this game that may know something already.
    #[doc(hidden)]
    pub fn play_with<'a>(
        &'a self,
        mut solver: Solver<'a>,
        position: &[Position],
        budget: &Budget,
    ) -> Result<Match<'a>> {
        solver.solve(position, &SolveOptions { limit: 1, accepts_draws: true, ..SolveOptions::default() }, budget)?;
        Ok(Match {
            game: self,
            referee: Referee::new(self.rules(), budget)?,
            solver,
            search: grundy_tables::Solver::new(self.rules(), budget),
            position: position.iter().map(|part| self.rules().canonical(part)).collect(),
            history: Vec::new(),
        })
    }
}

impl Match<'_> {
    /// Its solver, for the next match.
    #[doc(hidden)]
    pub fn into_solver(self) -> Solver<'static> {
        self.solver.detach()
    }

    /// The parts of the position.
    pub fn position(&self) -> &[Position] {
        &self.position
    }

    /// Each move so far, after the position that it was made in.
    pub fn history(&self) -> &[(Vec<Position>, Move)] {
        &self.history
    }

    /// Makes a move that this match gave for its present position. Where moves split, empty heaps are cleared away.
    pub fn make(&mut self, chosen: Move) {
        let mut next = chosen.to.clone();
        next.retain(|part| !(self.game.rules().splits() && self.referee.is_empty(part)));
        self.history.push((std::mem::replace(&mut self.position, next), chosen));
    }

    /// Takes back the last move, if there is one.
    pub fn undo(&mut self) -> Option<Move> {
        let (before, undone) = self.history.pop()?;
        self.position = before;
        Some(undone)
    }

    /// The legal moves, and whether they are all; where there are too many, some from the ends of each range. There
    /// is none only if the game is over.
    pub fn moves(&mut self, budget: &Budget) -> Result<(Vec<Move>, bool)> {
        let (mut moves, mut complete) = (Vec::new(), true);
        for part in if self.is_at_goal(budget)? { Vec::new() } else { self.distinct_parts() } {
            let (found, all) = self.referee.options(&self.position[part], budget)?;
            moves.extend(found.into_iter().map(|found| self.describe(part, found)));
            complete &= all;
        }
        Ok((self.distinct(moves), complete))
    }

    /// The best move. In a small position the winner hurries and the loser stalls exactly; in a large one the winner
    /// changes much and the loser little.
    pub fn advise(&mut self, budget: &Budget) -> Result<Advice> {
        let options = SolveOptions { accepts_draws: true, ..SolveOptions::default() };
        let solution = match self.solver.solve(&self.position, &options, budget) {
            Err(Error::Limit(limit)) if limit != Limit::Cancelled => None,
            other => Some(other?),
        };
        let is_drawn = solution.as_ref().is_some_and(|solution| solution.is_drawn);
        let outcome = solution.as_ref().map(|solution| solution.outcome).filter(|_| !is_drawn);
        // The solver may have used all the time, and a move is still owed.
        let budget = if solution.is_some() { budget.clone() } else { Budget::default().with_memory(budget.memory()) };
        let winning =
            solution.map(|own| if is_drawn { own.drawing_moves } else { own.winning_moves }).unwrap_or_default();
        let wins = !winning.is_empty();
        let moves = if wins { winning } else { self.moves(&budget)?.0 };
        let lengths =
            (!is_drawn).then(|| self.lengths(&moves, &budget)).flatten().unwrap_or_else(|| vec![0; moves.len()]);
        let (ranked, before) = (lengths.into_iter().zip(moves), self.size(&self.position));
        let key = |(length, found): &(u64, Move)| (*length, Reverse((&self.size(&found.to) - &before).abs()));
        let best = if wins { ranked.min_by_key(key) } else { ranked.max_by_key(key) };
        Ok(Advice { outcome, is_drawn, best: best.map(|(_, found)| found) })
    }

    fn is_at_goal(&self, budget: &Budget) -> Result<bool> {
        let [only] = &self.position[..] else { return Ok(false) };
        Ok(self.game.rules().goal(only, budget)?.is_some())
    }

    /// How long the game lasts after each move, if that comes cheaply.
    fn lengths(&mut self, moves: &[Move], budget: &Budget) -> Option<Vec<u64>> {
        let mut numbers = self.position.iter().flatten();
        let cells = numbers.try_fold(1u64, |cells, value| cells.checked_mul(value.to_u64()?.checked_add(1)?));
        // The sums that a heap can split into grow as the partitions of its size.
        cells.filter(|&cells| cells <= if self.game.rules().splits() { 32 } else { REMOTENESS_CELLS })?;
        self.search.set_budget(&budget.with_work(2 * tuning::GLANCE));
        moves.iter().map(|found| self.search.remoteness(&found.to).ok()).collect()
    }

    /// Whether people think of the first coordinate as the heap, and of the others as keeping track of the last move.
    fn is_one_heap(&self) -> bool {
        self.game.rules().heap_count() == 1 && self.game.list_name().is_none()
            || self.game.rules().start_arity() == Some(1)
    }

    /// The counters in the heaps.
    fn size(&self, parts: &[Position]) -> Int {
        parts.iter().flat_map(|part| &part[..if self.is_one_heap() { 1 } else { part.len() }]).sum()
    }

    fn distinct_parts(&self) -> Vec<usize> {
        let mut seen = rustc_hash::FxHashSet::default();
        (0..self.position.len()).filter(|&index| seen.insert(&self.position[index])).collect()
    }

    /// The first of the moves that reach each sum.
    fn distinct(&self, mut moves: Vec<Move>) -> Vec<Move> {
        let mut seen = rustc_hash::FxHashSet::default();
        moves.retain(|found| seen.insert(self.referee.essence(&found.to)));
        moves
    }

    fn describe(&self, part: usize, found: grundy_rules::Move) -> Move {
        winning_move(self.game.rules(), &self.position, part, found)
    }
}
