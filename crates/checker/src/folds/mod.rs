//! Theorems about any number of heaps. `tracks` reads the aggregates of a list as a few numbers that add up heap by heap,
//! `moves` says what positions and moves those allow, and `theorem` derives the obligations.

mod moves;
mod theorem;
mod tracks;

pub use theorem::{Folds, follows};
