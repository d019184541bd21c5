//! Untyped syntax: what the parser reads, what guessers build, and what is printed and typeset.
#![allow(missing_docs)]

mod build;
mod print;
mod tree;

pub use tree::*;
