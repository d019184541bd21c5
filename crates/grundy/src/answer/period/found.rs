//! What is found about a period, by either method.

use std::sync::Arc;

use grundy_heaps::{Pattern, Statistics};
use grundy_rules::{Error, Limit, Result};

use crate::theorem::Theorem;
use crate::{Finding, Verdict};

/// What [`Game::period`](crate::Game::period) found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Period {
    /// `Proved` if the pattern holds for every heap, `Tested` if only as far as was computed, and `Unknown` if there
    /// is no pattern.
    pub verdict: Verdict,
    /// The least period, and the least heap from which it holds.
    pub pattern: Option<Pattern>,
    /// The largest heap whose value was computed.
    pub computed_to: u64,
    /// The values of the first period, from heap `preperiod` on; at most the first thousand of them.
    pub repeating: Vec<u64>,
    /// Records of the computed values.
    pub statistics: Statistics,
    /// The theorem used, or why there is no proof.
    pub reason: String,
    /// Unless proved: the limit that ended the run, if it did not reach the largest heap asked for.
    pub limit: Option<Limit>,
    pub(crate) proof: Option<PeriodProof>,
}

/// What a proved period rests on.
#[derive(Clone, Debug)]
pub enum PeriodProof {
    /// A theorem of `docs/periods.md`.
    Theorem(Arc<Theorem>),
    /// The pattern was proved as a claim.
    Claim(Box<Finding>),
}

/// The limit that ended a run which still has something to report.
pub fn stop_of(run: Result<()>, computed: usize) -> Result<Option<Limit>> {
    match run {
        Err(Error::Limit(limit)) if limit != Limit::Cancelled && computed > 0 => Ok(Some(limit)),
        other => other.map(|()| None),
    }
}

pub fn repeating(pattern: Option<Pattern>, value: impl Fn(usize) -> u64) -> Vec<u64> {
    let heaps = pattern.map_or(0..0, |pattern| pattern.preperiod..pattern.preperiod + pattern.period.min(1000));
    heaps.map(|heap| value(heap as usize)).collect()
}

pub fn unproved(observed: bool, stop: Option<Limit>) -> String {
    let seen = if observed {
        "no theorem extends the pattern from the values computed"
    } else {
        "the values computed show no period"
    };
    stop.map_or(seen.to_owned(), |limit| format!("{seen}, and {limit}"))
}
