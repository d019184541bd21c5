//! Why there is no theorem.

use std::fmt;
use std::sync::Arc;

use grundy_rules::Limit;
use grundy_rules::ast::Expr;

use crate::formula::ClosedForm;

/// What a search did, and what stopped it.
#[derive(Clone, Debug)]
pub struct Setback {
    pub tried: Tried,
    pub cause: Hindrance,
}

#[derive(Clone, Debug, Default)]
pub struct Tried {
    /// The largest value of a coordinate in the largest table.
    pub table_to: Option<u64>,
    /// The largest heap of the sequence in which a period was sought.
    pub heaps_to: Option<usize>,
    /// The numerations in which automata were sought.
    pub numerations: Vec<String>,
    /// The shortest formula that fitted two tables in a row, and was not refuted.
    pub guess: Option<Arc<ClosedForm>>,
    /// How many games of a family were tabulated, and the claims that were proved of some of its params.
    pub members: usize,
    pub partial: Vec<Expr>,
    /// The largest total of the lists that were solved, and what kept the guesses about them from a proof.
    pub lists_to: Option<u64>,
    pub hindrance: Option<Hindrance>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Hindrance {
    Limit(Limit),
    /// Something in the rules that automata cannot follow.
    Rules(&'static str),
    /// The same in the claim or query.
    Question(&'static str),
    /// The claim needs two numerations at once.
    Mixed(String, String),
    /// The theorems that were found leave the question open.
    Unsettled,
    LeavesRegion,
    NoRanking,
    MisereSplits,
    /// A theorem is proved, but cannot be put in the automata that were asked for.
    NoAutomata,
    /// Every method has done all that it can.
    Exhausted,
}

impl From<Hindrance> for Setback {
    fn from(cause: Hindrance) -> Setback {
        Setback { tried: Tried::default(), cause }
    }
}

impl Setback {
    /// The caller's limit, if that is what stood in the way.
    pub fn limit(&self) -> Option<Limit> {
        match &self.cause {
            Hindrance::Limit(limit @ (Limit::Time | Limit::Memory { .. })) => Some(limit.clone()),
            _ => None,
        }
    }

    /// Whether more time or work could change it.
    pub fn is_passing(&self) -> bool {
        matches!(self.cause, Hindrance::Limit(Limit::Time | Limit::Work))
    }
}

impl fmt::Display for Setback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.tried {
            Tried { table_to: Some(to), numerations, .. } => {
                let learnt =
                    (!numerations.is_empty()).then(|| format!(", and no automaton in {},", numerations.join(", ")));
                write!(f, "no formula{} was proved from tables up to {to}; then ", learnt.unwrap_or_default())?;
            }
            Tried { heaps_to: Some(to), .. } => write!(f, "no period was proved from the heaps up to {to}; then ")?,
            Tried { lists_to: Some(to), .. } => {
                write!(f, "no formula in folds was proved from the lists of total up to {to}; then ")?
            }
            Tried { members: members @ 1.., .. } => {
                write!(f, "no formula for all params was proved from {members} games, and ")?
            }
            _ => {}
        }
        match &self.cause {
            Hindrance::Limit(limit) => limit.fmt(f),
            Hindrance::Rules(what) => write!(f, "the rules use {what}, which automata cannot follow"),
            Hindrance::Question(what) => write!(f, "the formula uses {what}, which automata cannot follow"),
            Hindrance::Mixed(one, other) => write!(
                f,
                "the formula needs both {one} and {other}; no automaton follows both (Cobham), and no method decides \
                 all such formulas (Villemaire)"
            ),
            Hindrance::Unsettled => f.write_str("the theorems that were found do not settle it"),
            Hindrance::LeavesRegion => f.write_str("play can leave the region"),
            Hindrance::NoRanking => f.write_str("no ranking was found that shows that play always ends"),
            Hindrance::MisereSplits => f.write_str(
                "under misère play, the values of the parts do not decide a sum, so moves that split allow no proof",
            ),
            Hindrance::NoAutomata => {
                f.write_str("the game's period is proved, but is too long to be made an automaton within the limits")
            }
            Hindrance::Exhausted => f.write_str("no method had anything left to try"),
        }
    }
}
