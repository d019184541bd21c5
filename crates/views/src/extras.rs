//! What a picture or a page shows if it is within reach, and otherwise does without.

use std::time::Duration;

use grundy::{Budget, Error, Game, Limit, Period, PeriodOptions, Result, Verdict};

/// `None` if it is out of reach.
pub fn optional<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Error::Limit(limit)) if limit != Limit::Cancelled => Ok(None),
        other => other.map(Some),
    }
}

/// The period of a one-heap game, if the heaps up to `to` prove it within two seconds.
pub fn proved_period(game: &Game, to: u64, budget: &Budget) -> Result<Option<Period>> {
    if game.coordinates().len() != 1 || !game.rules().offers_grundy() {
        return Ok(None);
    }
    let mut options = PeriodOptions::default();
    options.to = Some(to);
    // Only heaps beyond those asked for can be at fault, and the caller does not speak of them.
    let period = match game.period(&options, &budget.with_time(Duration::from_secs(2))) {
        Err(Error::Input(_)) => None,
        other => optional(other)?,
    };
    Ok(period.filter(|period| period.verdict == Verdict::Proved))
}
