//! What `solve` is asked, and what it answers.

use grundy_rules::ir::Outcome;
use grundy_rules::{Int, Move, Position};

/// How an answer is found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// Solve every position that play can reach.
    Search,
    /// Prove a theorem about all positions, and read the answer off it.
    Theorem,
    /// Take a guess for true that is not proved. See [`SolveOptions::assumes_guess`].
    Guess,
}

/// How to run [`Solver::solve`](crate::Solver::solve).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SolveOptions {
    /// `None` searches small positions and proves a theorem for large ones.
    pub method: Option<Method>,
    /// The most winning moves to list.
    pub limit: usize,
    /// Each move spells out the whole sum that it reaches. Beyond the first, no more are listed than have so many parts
    /// together.
    pub most_parts: usize,
    /// Whether to spend a moment on the Grundy value where the outcome does not need it.
    pub wants_grundy: bool,
    /// Whether the caller looks at [`Solution::is_drawn`]. If not, a draw is an error, since it has no [`Outcome`].
    pub accepts_draws: bool,
    /// Whether a large position may be answered from a guess that is not proved. The basis then says so.
    pub assumes_guess: bool,
}

impl Default for SolveOptions {
    fn default() -> Self {
        SolveOptions {
            method: None,
            limit: 100,
            most_parts: 1_000_000,
            wants_grundy: true,
            accepts_draws: false,
            assumes_guess: false,
        }
    }
}

/// A move to a P-position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WinningMove {
    /// The index of the part that is moved in.
    pub part: usize,
    /// The rule's label, or its number.
    pub rule: String,
    /// The rule's variables.
    pub with: Vec<(String, Int)>,
    /// The whole position after the move.
    pub to: Vec<Position>,
}

/// Who wins, and how.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// The parts of the position.
    pub position: Vec<Position>,
    /// Who wins, unless it is a draw.
    pub outcome: Outcome,
    /// Whether neither player can force a win.
    pub is_drawn: bool,
    /// In a game with draws, goals or roles, where it came at little cost: the winner needs no more moves than this,
    /// counting those of both players.
    pub length: Option<u64>,
    /// Whether the loser can hold out for just so long.
    pub is_length_exact: bool,
    /// The Grundy value, where it came at little cost.
    pub grundy: Option<Int>,
    /// `Guess` if any part needed one, and otherwise `Theorem` if any needed that.
    pub basis: Method,
    /// The guess, in that case.
    pub guess: Option<String>,
    /// Those that leave the largest total first; moves to the same parts, in any order, are one. Where play may go
    /// round, only those that make progress.
    pub winning_moves: Vec<WinningMove>,
    /// From a draw, the moves that keep it.
    pub drawing_moves: Vec<WinningMove>,
    /// Whether there are others, or unless `exhaustive` whether there may be.
    pub more_moves: bool,
    /// Whether every move was considered. If there were too many, those listed are the best of some.
    pub exhaustive: bool,
}

pub fn winning_move(game: &grundy_rules::Game, position: &[Position], part: usize, found: Move) -> WinningMove {
    let with = game.named(&found);
    WinningMove {
        part,
        rule: game.label(found.rule).0.to_owned(),
        with,
        to: [&position[..part], &found.parts, &position[part + 1..]].concat(),
    }
}
