//! What an error means and what might help, as data. Each front end puts these in its own words.

use std::fmt;

/// The kinds of bad input that a caller may want to treat apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// Play can go on for ever.
    EndlessPlay,
    /// Grundy values were asked of a game that has none, such as a misère game whose moves split.
    NoGrundy,
    /// There is no claim to check.
    NoClaims,
    /// Any other mistake.
    Other,
}

/// Something else to ask for. It is displayed in words that suit any front end.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remedy {
    /// A certificate, in place of an export.
    Certificate,
    /// An export for Walnut.
    Walnut,
    /// A proof of the whole Grundy function.
    GrundyFunction,
    /// A proof in this numeration.
    Numeration(String),
    /// A proof, in place of a period or a check.
    Prove,
    /// Outcomes, in place of Grundy values.
    Outcomes,
    /// A claim of the caller's own.
    Claim,
    /// A bound on the variables.
    Bound,
    /// The box with this far corner, which holds every position.
    Corner(Vec<u64>),
    /// The answer modulo a number.
    Modulus,
    /// A run on one thread.
    OneThread,
    /// The list of built-in games.
    Builtins,
    /// The same of a fixed number of heaps, in place of a list.
    Length,
    /// A number of heaps, and a largest heap.
    Heaps,
    /// An answer from a guess that is not proved.
    AssumeGuess,
}

impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Remedy::Certificate => "a certificate takes every proof",
            Remedy::Walnut => "try the export for Walnut",
            Remedy::GrundyFunction => "ask for a proof of the whole Grundy function",
            Remedy::Numeration(name) => return write!(f, "ask for a proof in the numeration \"{name}\""),
            Remedy::Prove => "a proof finds the pattern from the rules alone",
            Remedy::Outcomes => "ask for outcomes, in a table or of single positions",
            Remedy::Claim => "give a claim to check",
            Remedy::Bound => "give a bound",
            Remedy::Corner(corner) => return write!(f, "every position lies within the box up to {corner:?}"),
            Remedy::Modulus => "ask for it modulo a number",
            Remedy::OneThread => "try one thread",
            Remedy::Heaps => "give a number of heaps and a largest heap",
            Remedy::AssumeGuess => "a guess that is not proved can answer, if that is allowed",
            Remedy::Length => "fix the number of heaps",
            Remedy::Builtins => "see the list of built-in games",
        })
    }
}

/// A text that the caller gave apart from the rules.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Argument {
    /// The formula of a query.
    Formula,
    /// The variables of a query.
    Variables,
    /// The term that a query sums.
    Sum,
    /// The term that a query counts by.
    By,
    /// The value given to this param.
    Param(String),
}

impl fmt::Display for Argument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Argument::Formula => f.write_str("formula"),
            Argument::Variables => f.write_str("variables"),
            Argument::Sum => f.write_str("sum"),
            Argument::By => f.write_str("by"),
            Argument::Param(name) => write!(f, "param {name}"),
        }
    }
}
