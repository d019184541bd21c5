//! `solve`: who wins a position, or a sum of positions of one or more games, and how.

mod part;
mod solution;
mod solver;

pub use part::first_winning_move;
pub use solution::{Method, Solution, SolveOptions, WinningMove, winning_move};
pub use solver::Solver;
