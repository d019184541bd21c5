//! Formulas as trees: the phrases that they are built from, and what they mean in a game.

mod closed;
mod periodic;
mod phrases;

pub use closed::{ClosedForm, Meaning, Region, condition, term};
pub use periodic::{Repeat, grouped, of_period, set_row, values_row};
pub use phrases::{affine, among, cases, coordinates, one_of, residue_test};
