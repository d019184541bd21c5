//! The period of a one-heap game that is not take-and-break: observe one in a table, and put it to the checker.

use grundy_heaps::{Pattern, Statistics, observe};
use grundy_rules::{Budget, Error, Remedy, Result};

use super::found::{Period, PeriodProof, repeating, stop_of, unproved};
use crate::{Game, Kind, Verdict, tuning};

/// The values from heap `first` on, where `first` follows the last tuple that is no position.
#[derive(Default)]
struct Run {
    first: u64,
    values: Vec<u64>,
}

impl Run {
    fn of(game: &Game, len: usize, budget: &Budget) -> Result<Run> {
        budget.fits(24 * len as u128)?;
        let mut run = Run::default();
        game.table(&[len as u64 - 1], Kind::Grundy, budget)?.each(|tuple, value| {
            if tuple[0] != run.end() {
                run = Run { first: tuple[0], values: Vec::new() };
            }
            run.values.push(value);
        });
        Ok(if run.end() == len as u64 { run } else { Run::default() })
    }

    fn end(&self) -> u64 {
        self.first + self.values.len() as u64
    }

    fn pattern(&self) -> Option<Pattern> {
        observe(&self.values).map(|found| Pattern { preperiod: found.preperiod + self.first, ..found })
    }
}

pub fn period(game: &Game, len: Option<usize>, budget: &Budget) -> Result<Period> {
    let (most, name, mut checker) = (len.unwrap_or(tuning::PERIOD_TABLE), &game.coordinates()[0], game.checker());
    let (mut run, mut len, mut previous, mut outcome) = (Run::default(), 0usize, None, Ok(()));
    let (mut tried, mut finding) = (None, None);
    while len < most && finding.as_ref().is_none_or(|found: &crate::Finding| found.verdict != Verdict::Proved) {
        len = len.saturating_mul(4).max(64).min(most);
        match Run::of(game, len, budget) {
            Ok(longer) => run = longer,
            Err(error) => {
                outcome = Err(error);
                break;
            }
        }
        // A pattern is worth a proof once it has survived a longer table, or no longer one will come.
        let pattern = run.pattern();
        let steady = std::mem::replace(&mut previous, pattern) == pattern || len == most;
        if let Some(Pattern { preperiod, period, saltus }) = pattern.filter(|_| steady && pattern != tried) {
            let claim = format!("{name} >= {preperiod} implies G({name} + {period}) == G({name}) + {saltus}");
            let slice = budget.share(0.5).with_work(10 * tuning::FIRST_PROOF);
            finding = Some(checker.check(&game.claim("period", &claim)?, Some(0), &slice)?);
            tried = pattern;
        }
    }
    let stop = stop_of(outcome, run.values.len())?;
    if run.values.is_empty() || 2 * run.first > run.end() && run.end() >= 64 {
        return Err(Error::input("a period needs every heap from some size on to be a position")
            .help("`where` keeps leaving heaps out")
            .advise(Remedy::GrundyFunction));
    }
    let finding = finding.filter(|_| tried == run.pattern());
    let pattern = run.pattern().filter(|_| finding.as_ref().is_none_or(|found| found.verdict != Verdict::Refuted));
    let (verdict, reason, proof) = match finding {
        Some(found) if found.verdict == Verdict::Proved => {
            let reason = found.reasoning.as_ref().and_then(|own| own.method()).unwrap_or("search".to_owned());
            (Verdict::Proved, reason, Some(PeriodProof::Claim(Box::new(found))))
        }
        _ if pattern.is_some() => (Verdict::Tested, unproved(true, stop.clone()), None),
        _ => (Verdict::Unknown, unproved(false, stop.clone()), None),
    };
    Ok(Period {
        verdict,
        pattern,
        computed_to: run.end() - 1,
        repeating: repeating(pattern, |heap| run.values[heap - run.first as usize]),
        statistics: Statistics::of(run.values.iter().copied(), run.first),
        reason,
        limit: stop.filter(|_| proof.is_none()),
        proof,
    })
}
