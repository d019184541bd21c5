//! Decides sentences of integer arithmetic whose coefficients are polynomials in some params. It knows no games.
//!
//! `tableau` splits a `sentence` into cases, guided by a model of each, and instantiates its universal quantifiers with
//! the terms that `witness` finds. `omega` refutes a case, or finds its model. Each refutation is a `proof` that can be
//! checked without search. The theory is undecidable with several params, so the answer may be [`Decision::Unknown`].
#![forbid(unsafe_code)]

mod evaluate;
mod lattice;
mod omega;
mod optimum;
mod params;
mod poly;
mod proof;
mod sentence;
mod system;
mod tableau;
mod variables;
mod witness;

pub use evaluate::{Stop, is_polynomial};
pub use optimum::Problem;
pub use sentence::Expansion;
pub use tableau::Decision;
