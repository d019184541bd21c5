//! Untyped syntax: what the parser reads, what guessers build, and what is printed and typeset.
#![allow(missing_docs)]

mod build;
pub mod phrases;
mod print;
mod tidy;
mod tree;
mod walk;

pub use tree::*;
