//! Values of many positions of an impartial game, fast.
//!
//! `shape` reads linear structure off the rules, and `engine` picks one of three ways to use it: `sieve` finds the
//! P-positions alone, `raster` fills a dense table with running sets, and `walk` tries every option of any game.
//! Take-and-break games that split go to `one_heap` instead, and games with draws to `arena`.
//! The three evaluate the rules through `batch`. [`Solver`] chooses between them and the memoised [`search`].
//!
//! ```
//! use grundy_rules::{Budget, Game, Settings};
//!
//! let rules = "position a, b symmetric\nmove (a - k, b) for k in 1..a\nmove (a - k, b - k) for k in 1..a";
//! let wythoff = Game::load("wythoff", rules, &Settings::default())?;
//! let cold = grundy_tables::cold(&wythoff, &[1000, 2000], &Budget::default())?;
//! assert_eq!(cold.iter().last(), Some(&[1000, 618][..]));
//! # Ok::<(), grundy_rules::Error>(())
//! ```

mod arena;
mod array;
mod batch;
mod drawn;
mod engine;
mod explain;
mod grid;
mod kind;
mod leaper;
mod lister;
pub mod lists;
mod one_heap;
mod pages;
mod play;
mod points;
#[doc(hidden)]
pub mod random;
mod raster;
mod reach;
pub mod search;
mod shape;
mod shortcut;
mod sieve;
mod solver;
mod table;
mod tuning;
mod walk;

use grundy_rules::{Budget, Game, Result};

pub use arena::{Arena, Standing};
pub use array::{Array, Values};
pub use drawn::Survey;
#[doc(hidden)]
pub use engine::Request;
pub use engine::caps;
pub use explain::Explanation;
pub use kind::Kind;
pub use lister::{Listed, Lister, window};
pub use points::Points;
pub use solver::Solver;
pub use table::{Sink, Table};
#[doc(hidden)]
pub use tuning::Tuning;

/// The P-positions in the box `0..=to[i]`. Where they can be sieved, no dense table is made.
pub fn cold(game: &Game, to: &[u64], budget: &Budget) -> Result<Points> {
    Request::new(game, to, Tuning::default(), budget)?.points(Kind::Outcome, 0)
}

/// The positions in the box `0..=to[i]` with this Grundy value. Low values are sieved, level by level.
pub fn level(game: &Game, to: &[u64], value: u64, budget: &Budget) -> Result<Points> {
    Request::new(game, to, Tuning::default(), budget)?.points(Kind::Grundy, value)
}

/// Hands the table of the box `0..=to[i]` to a sink. Where the rules allow, only part of it is in memory at a time.
pub fn stream(game: &Game, to: &[u64], kind: Kind, budget: &Budget, sink: &mut impl Sink) -> Result<()> {
    Request::new(game, to, Tuning::default(), budget)?.stream(kind, sink)
}

/// How [`stream`] would compute a table, and for outcomes how [`cold`] would.
pub fn explain(game: &Game, to: &[u64], kind: Kind, budget: &Budget) -> Result<Explanation> {
    Request::new(game, to, Tuning::default(), budget)?.explain(kind)
}
