//! One-heap take-and-break games: their Grundy sequences, and periods with proof.
//!
//! A [`Sequence`] grows by the sparse-space method where the game is octal in shape, and by a plain mex otherwise.
//! [`Sequence::period`] looks for a period and tries the theorems of `docs/periods.md` on it.
//!
//! ```
//! use grundy_heaps::{Regularity, Sequence};
//! use grundy_rules::{Budget, Game, Settings, take_break::TakeBreak};
//!
//! let rules = "position n\nmove (i) + (n - k - i) for k in 1..2 for i in 0..n - k";
//! let kayles = Game::load("kayles", rules, &Settings::default())?;
//! let mut sequence = Sequence::new(TakeBreak::of(&kayles).unwrap())?;
//! sequence.extend(200, &Budget::default())?;
//! let Regularity::Proved(proved) = sequence.period(&Budget::default())? else { unreachable!() };
//! assert_eq!((proved.pattern().preperiod, proved.pattern().period), (71, 12));
//! # Ok::<(), grundy_rules::Error>(())
//! ```

mod checkpoint;
mod hypothesis;
mod misere;
mod moves;
mod pattern;
mod plain;
pub mod quotient;
mod saltus;
mod sequence;
mod space;
mod sparse;
mod statistics;
mod theorems;

pub use hypothesis::Argument;
pub use misere::Misere;
pub use pattern::{Pattern, observe};
pub use sequence::{Sequence, Values};
pub use statistics::{RareValues, Statistics};
pub use theorems::{ProvedPeriod, Regularity};
