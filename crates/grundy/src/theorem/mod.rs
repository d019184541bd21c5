//! Theorems: a statement about one game, with evidence of some kind. Each kind is one file here.

mod algebraic;
mod automatic;
mod board;
pub mod chains;
mod evidence;
mod folded;
mod lawful;
mod periodic;
mod ranked;
mod statement;
mod strategy;

pub use algebraic::Algebraic;
pub use automatic::Automatic;
pub use evidence::{keep_largest, numeration_text, spaced};
pub use folded::Folded;
pub use lawful::Lawful;
pub use periodic::Periodic;
pub use ranked::Ranked;
pub use statement::Theorem;
