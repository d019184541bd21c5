//! Games on any number of heaps: their rules, and the moves that those give.

mod apart;
mod length;
mod moves;
mod rewrite;
mod rules;

pub use moves::Step;
pub use rules::{How, List, ListRule, surplus};
