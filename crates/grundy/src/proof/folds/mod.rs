//! Proofs about any number of heaps, by folds.
//!
//! The rules and the formula see a list only through a few folds, such as its nim-sum or its largest heap. Their values
//! are its `summary`. A move picks a few heaps, and the rest enter only through theirs, so each obligation becomes a
//! sentence about finitely many numbers, which automata decide. `docs/certificates.md` has the argument.

mod lists;
mod obligations;
mod summary;

pub use lists::{Heap, Lists, State, Way, summarised};
pub use obligations::{is_possible, is_right, orders, play_ends, with_translator};
