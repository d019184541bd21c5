//! The rule language: text to a typed [`Game`], and the reference interpreter that defines what a game means.
//!
//! Text passes through `lexer`, `parser` and `lower` to the trees of [`ir`]. [`eval`] gives the trees their
//! values, [`Game::each_move`] lists a position's moves, and [`reference`] solves positions in the plainest way.
#![forbid(unsafe_code)]

pub mod arith;
#[doc(hidden)]
pub mod ast;
pub mod bounds;
mod budget;
pub mod code;
mod draft;
mod ending;
mod error;
pub mod eval;
mod foreign;
mod game;
mod goals;
mod int;
pub mod ir;
mod json;
mod lexer;
pub mod limits;
pub mod linear;
mod list;
mod load;
mod lower;
mod ordinary;
mod params;
mod parser;
mod partitions;
pub mod pddl;
pub mod portable;
mod position;
mod primes;
pub mod raise;
pub mod reference;
mod remedy;
mod retrograde;
mod scope;
mod statements;
mod sum;
mod surd;
#[doc(hidden)]
pub mod syntax;
pub mod take_break;
mod text;
mod typed;
mod unroll;

pub use budget::{Budget, Limit, Progress};
pub use draft::Draft;
pub use ending::{Ending, Endings, TURN};
pub use error::{Diagnostic, Error, Result, Source, Span, clipped, nearest};
pub use game::{Claim, Family, Game, Move, Position, Query, Rule, Settings, Spread, show_position, show_sum};
pub use int::Int;
pub use list::{How, List, ListRule, Step, surplus};
pub use remedy::{Argument, Cause, Remedy};
pub use surd::Surd;
pub use text::{decode, unmarked};
pub use typed::{parse_number, without_thousands};
