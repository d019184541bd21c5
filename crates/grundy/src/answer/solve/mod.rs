//! `solve`: who wins a position, or a sum of positions of one or more games, and how.

mod list;
mod misere;
mod moves;
mod part;
mod solution;
mod solver;
mod splits;
mod sum;

pub use moves::first_winning_move;
pub use solution::{Method, Solution, SolveOptions, WinningMove, winning_move};
pub use solver::Solver;
