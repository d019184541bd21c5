//! `list` and `count`: the solutions of any formula of the claim language.

mod by_automaton;
mod by_table;
mod heaps;
mod listing;
mod problem;

pub use listing::Listing;
pub use problem::{Basis, Count, Query};
