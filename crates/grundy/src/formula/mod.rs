//! Formulas as trees: the phrases that they are built from, and what they mean in a game.

mod closed;
pub mod factors;
mod law;
mod line;
mod periodic;

pub use closed::{ClosedForm, Meaning, Region, claim_of, condition, is_linear, term};
pub use grundy_rules::ast::phrases::{affine, among, cases, one_of, residue_test};
pub use grundy_rules::raise::coordinates;
pub use law::Law;
pub use periodic::{Repeat, grouped, of_period, set_row, values_row};
