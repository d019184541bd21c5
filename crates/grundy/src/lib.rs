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

// Each module uses only those in the groups above its own.
mod catalogue;
pub mod custom;
mod game;
mod goal;
mod trees;
mod tuning;
mod verdict;

mod formula;
mod table;

mod guess;
mod logic;

mod proof;

mod theorem;

mod search;

mod answer;

mod output;
pub mod sweep;

pub use answer::check::{Checker, Evidence, Finding};
pub use answer::conjectures::Conjecture;
pub use answer::period::{Period, PeriodOptions};
pub use answer::play::{Advice, Match, Move};
#[doc(hidden)]
pub use answer::play::{Playbook, RuleAutomata};
pub use answer::prove::{Proof, ProveOptions};
pub use answer::query::{Basis, Count, Group, Listing, Query};
pub use answer::quotient::Quotient;
pub use answer::readable::Case;
pub use answer::solve::{Method, Solution, SolveOptions, Solver, WinningMove};
#[doc(hidden)]
pub use answer::{
    outline::{Landing, Obstacles, Outline},
    readable::{Clash, Means, Step},
};
pub use catalogue::{Builtin, builtins};
pub use game::{Claim, Game};
pub use goal::Goal;
pub use grundy_heaps::{Pattern, RareValues, Statistics};
pub use grundy_rules::ir::Outcome;
pub use grundy_rules::{Argument, Cause, Remedy};
pub use grundy_rules::{Budget, Diagnostic, Error, Int, Limit, Position, Progress, Result, Settings};
pub use grundy_tables::{Array, Explanation, Kind, Points, Sink, Table, Values};
pub use output::certificate::{Settled, Verification, Verified, verify, verify_file};
pub use output::export::{Export, Exported};
pub use verdict::Verdict;
