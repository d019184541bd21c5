//! The library's answers as text for people, JSON for scripts, and files for other programs.
#![forbid(unsafe_code)]

mod cycle;
mod endings;
pub mod export;
mod extras;
mod grid;
pub mod json;
pub mod lists;
mod markup;
mod openings;
pub mod paper;
pub mod period;
#[doc(hidden)]
pub mod play;
pub mod plot;
pub mod quotient;
pub mod report;
pub mod solution;
mod source;
pub mod strategy;
pub mod sweep;
pub mod table;
pub mod text;
mod typeset;
pub mod verification;
mod words;

pub use grid::grid;
pub use typeset::{latex, mathml};
