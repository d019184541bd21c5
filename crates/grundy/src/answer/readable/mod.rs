//! A theorem as a person would tell it: a short formula, the openings, a strategy, and a proof in steps.
//!
//! Each of these is guessed from examples, and then proved as a claim, which goes into the certificate.

mod case;
mod draws;
mod examples;
mod formula;
mod inverses;
mod lemma;
mod lessons;
mod plan;
mod steps;
mod strategy;

pub use case::Case;
pub use draws::draws;
pub use formula::{openings, period, shorter};
pub use lemma::Lemma;
pub use plan::target;
pub use steps::{Clash, Means, Referee, Step};
pub use strategy::strategy;
