//! Why a theorem has no export.

use grundy_automata::Stop;
use grundy_rules::{Error, Limit};

/// Why a theorem was not added to the file.
#[derive(Debug)]
pub enum Refusal {
    /// A construct, in words that may follow "it uses".
    Construct(String),
    /// The proof is more than Lean's kernel gets through in a few minutes.
    TooLarge,
    /// The budget ended, or the rules have a fault.
    Failed(Error),
}

pub type Result<T> = std::result::Result<T, Refusal>;

pub fn unsupported<T>(construct: impl Into<String>) -> Result<T> {
    Err(Refusal::Construct(construct.into()))
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Refusal {
        Refusal::Failed(error)
    }
}

impl From<Limit> for Refusal {
    fn from(limit: Limit) -> Refusal {
        Refusal::Failed(limit.into())
    }
}

/// The caller's budget tells an interruption apart.
impl From<Stop> for Refusal {
    fn from(_: Stop) -> Refusal {
        Refusal::TooLarge
    }
}
