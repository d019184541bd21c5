//! A theorem as a person would tell it: a short formula, the openings, a strategy, and a proof in steps.
//!
//! Each of these is guessed from examples, and then proved as a claim, which goes into the certificate.

mod examples;
mod lemma;

mod case;
mod formula;
mod strategy;

pub use case::Case;
pub use formula::{openings, period, shorter};
pub use lemma::Lemma;
pub use strategy::strategy;
