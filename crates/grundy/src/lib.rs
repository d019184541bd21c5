//! Solve impartial heap games from their rules: tabulate them, find the pattern, prove it for every position, refute
//! wrong claims, and give the winning move at any size.
//!
//! ```
//! use grundy::{Budget, Game, Outcome, Settings, Verdict};
//!
//! let rules = "position a, b symmetric\nmove (a - k, b) for k in 1..a\nmove (a - k, b - k) for k in 1..a";
//! let game = Game::parse("wythoff", rules, &Settings::default())?;
//! let budget = Budget::default().with_time(std::time::Duration::from_secs(60));
//!
//! assert_eq!(game.prove(&Default::default(), &budget)?.verdict, Verdict::Proved);
//!
//! let finding = game.checker().check(&game.claim("twins", "a == b implies N")?, None, &budget)?;
//! assert_eq!(finding.verdict, Verdict::Refuted);
//!
//! let position = game.position("10^100, 10^100 + 1", &budget)?;
//! assert_eq!(game.solver().solve(&position, &Default::default(), &budget)?.outcome, Outcome::N);
//! # Ok::<(), grundy::Error>(())
//! ```
//!
//! What this crate exports is the public API. The crates beneath it are its internals.
#![forbid(unsafe_code)]

mod bounds;
mod catalogue;
mod certificate;
mod check;
pub mod custom;
mod export;
mod game;
mod guess;
mod period;
mod play;
mod proof;
mod prove;
mod query;
mod search;
mod solve;
mod study;
pub mod sweep;
mod table;
mod text;
mod translate;
mod verdict;

pub use catalogue::{Builtin, builtins};
pub use certificate::{Settled, Verification, Verified, verify, verify_file};
pub use check::{Checker, Evidence, Finding};
pub use export::{Export, Exported};
pub use game::{Claim, Game};
pub use grundy_heaps::{Pattern, RareValues, Statistics};
pub use grundy_rules::ir::Outcome;
pub use grundy_rules::{Argument, Cause, Remedy};
pub use grundy_rules::{Budget, Diagnostic, Error, Int, Limit, Position, Progress, Result, Settings};
pub use grundy_tables::{Array, Explanation, Kind, Points, Sink, Table, Values};
pub use period::{Period, PeriodOptions};
pub use play::{Advice, Match, Move};
#[doc(hidden)]
pub use play::{Playbook, RuleAutomata};
pub use prove::{Proof, ProveOptions};
pub use query::{Basis, Count, Listing, Query};
pub use solve::{Method, Solution, SolveOptions, Solver, WinningMove};
pub use study::Goal;
pub use verdict::Verdict;
