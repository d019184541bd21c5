//! Games on any number of heaps: their rules, and the moves that those give.

mod moves;
mod rules;

pub use moves::Step;
pub use rules::{How, List, ListRule, surplus};
