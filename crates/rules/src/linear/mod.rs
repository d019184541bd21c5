//! Linear forms over the integers: of variables alone, or in [`terms`] of whatever a term of the language holds.

mod form;
pub mod terms;

pub use form::{Atom, Linear, Weighted};
