//! Proofs by automata: that play ends, and that a candidate meets its obligations.
//!
//! With rules that automata can follow, both are first-order sentences, which automata decide.

mod classes;
mod conditions;
mod failure;
mod obligations;
mod termination;

pub use conditions::WellFounded;
pub use failure::Failure;
pub use obligations::{Fact, descends, obligations};
