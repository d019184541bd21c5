//! Proofs that play ends, and that a candidate meets its obligations.
//!
//! With rules that automata can follow, both are first-order sentences, which automata decide. `algebra` takes
//! formulas that multiply and divide by params, and `ranks` games in which play need not end.

pub mod algebra;
mod classes;
mod conditions;
mod failure;
pub mod folds;
mod obligations;
pub mod ranks;
pub mod recurrence;
mod termination;

pub use conditions::WellFounded;
pub use failure::Failure;
pub use obligations::{Fact, descends, obligations};
