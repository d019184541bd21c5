//! `list` and `count`: the solutions of any formula of the claim language.

mod by_automaton;
mod by_law;
mod by_table;
mod census;
mod count;
mod heaps;
mod listing;
mod misere;
mod multisets;
mod problem;
mod spectrum;
mod taking;

pub use listing::Listing;
pub use problem::{Basis, Count, Group, Query};
