//! `check`: prove or refute a claim.

mod algebra;
mod bounded;
mod checker;
mod decide;
mod evidence;
mod finding;
pub mod folds;
mod laws;
pub(super) mod lists;
mod statement;

pub use bounded::tested_to;
pub use checker::Checker;
pub use decide::{decide, with_theorems};
pub use evidence::Evidence;
pub use finding::{Finding, Reasoning};
pub use statement::Statement;
