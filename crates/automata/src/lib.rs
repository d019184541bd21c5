//! Multi-track automata, and the decision procedure built on them (Büchi–Bruyère). Knows no games.
//!
//! A [`Relation`] on natural numbers is an automaton that reads their digits in a [`Numeration`], most significant
//! first. [`Arithmetic`] compiles a first-order [`Formula`] to one, [`learn`] guesses one from examples, and
//! [`Section`] lists and counts the solutions once some variables are given, at any size.
#![forbid(unsafe_code)]

mod antichain;
mod atoms;
mod balance;
mod compile;
mod formula;
mod learn;
mod limits;
mod minimise;
mod numeration;
mod operations;
mod relation;
mod section;
mod subsets;

pub use atoms::Digitwise;
pub use compile::Arithmetic;
pub use formula::{Formula, Linear};
pub use learn::{Hypothesis, learn};
pub use limits::{Limits, Result, Stop};
pub use numeration::Numeration;
pub use relation::{Relation, Transition, Var};
pub use section::{Section, Spread, Tally};
