//! Short formulas and winning moves that fit examples. All that it gives is a guess, for the caller to prove.
//!
//! Terms are enumerated by size, and those that agree on the examples are merged, as in Udupa et al., "TRANSIT" (2013).
//! Conditions join them by divide and conquer, as in Alur, Radhakrishna and Udupa (2017).
#![forbid(unsafe_code)]

mod points;

mod bank;
mod grammar;

mod atoms;
mod edits;
mod sums;

mod learner;
mod moves;

pub use bank::Bank;
pub use grammar::{Digits, Grammar};
pub use learner::{Aim, Learner};
pub use moves::{Choice, Wins, cover};
pub use points::{Points, Set};
