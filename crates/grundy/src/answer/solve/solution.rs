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
}

/// How to run [`Solver::solve`](crate::Solver::solve).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SolveOptions {
    /// `None` searches small positions and proves a theorem for large ones.
    pub method: Option<Method>,
    /// The most winning moves to list.
    pub limit: usize,
}

impl Default for SolveOptions {
    fn default() -> Self {
        SolveOptions { method: None, limit: 100 }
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
    /// Who wins.
    pub outcome: Outcome,
    /// The Grundy value, where it came at little cost.
    pub grundy: Option<Int>,
    /// `Theorem` if any part needed one.
    pub basis: Method,
    /// Those that leave the largest total first; moves to equal positions are one.
    pub winning_moves: Vec<WinningMove>,
    /// Whether there are more than the limit.
    pub more_moves: bool,
}

pub fn winning_move(game: &grundy_rules::Game, position: &[Position], part: usize, found: Move) -> WinningMove {
    let rule = &game.rules[found.rule];
    let with = rule.variables().map(|(name, _)| name.to_owned()).zip(found.with).collect();
    WinningMove {
        part,
        rule: rule.label.clone(),
        with,
        to: [&position[..part], &found.parts, &position[part + 1..]].concat(),
    }
}
