//! A game, its theorems and their proofs as one Lean 4 file. Nothing here is trusted: Lean's kernel checks the file.
//!
//! The file opens with the statement. The proofs rest on the Lean sources in `library/`, which it holds a copy of.
//! Several modules mirror definitions there, and Lean rejects a file if the two disagree.
#![forbid(unsafe_code)]

mod certificate;
mod file;
mod floors;
mod functions;
mod game;
mod library;
mod lower;
mod names;
mod numeration;
mod period;
mod print;
mod reflection;
mod refusal;
mod search;
mod sentence;
mod statement;
mod steps;
mod table;
mod tactics;
mod theorem;
mod translate;
mod tree;

pub use file::File;
pub use refusal::Refusal;
pub use theorem::{Automata, Case, Period, Strategy, Theorem};
