//! The period of a take-and-break game, from its sequence, which may be kept in a checkpoint.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use grundy_heaps::{Argument, ProvedPeriod, Sequence};
use grundy_rules::take_break::TakeBreak;
use grundy_rules::{Budget, Limit, Result};
use web_time::Instant;

use super::found::{Period, PeriodProof, repeating, stop_of, unproved};
use crate::table::Heap;
use crate::theorem::Periodic;
use crate::{Game, Verdict};

pub fn period(
    game: &Game,
    rules: TakeBreak,
    len: Option<usize>,
    checkpoint: Option<&Path>,
    budget: &Budget,
) -> Result<Period> {
    let mut heap = Heap::new(match checkpoint {
        Some(path) => Sequence::load(rules, path, budget)?,
        None => Sequence::new(rules)?,
    });
    let len = len.unwrap_or(usize::MAX).min(Sequence::LONGEST);
    let run = match checkpoint {
        Some(path) => advance_saving(&mut heap, len, path, budget),
        None => heap.advance(len, budget),
    };
    let values = heap.sequence().values();
    let stop = stop_of(run, values.len())?;
    let limit = stop.clone().filter(|_| heap.proved().is_none());
    let (verdict, pattern, reason) = match (heap.proved(), heap.observed()) {
        (Some(proved), _) => (Verdict::Proved, Some(proved.pattern()), theorem_name(proved, heap.sequence().rules())),
        (None, Some(pattern)) => (Verdict::Tested, Some(pattern), unproved(true, stop)),
        (None, None) => (Verdict::Unknown, None, unproved(false, stop)),
    };
    Ok(Period {
        verdict,
        pattern,
        computed_to: values.len() as u64 - 1,
        repeating: repeating(pattern, |heap| values.at(heap).into()),
        statistics: heap.sequence().statistics(),
        reason,
        limit,
        proof: Periodic::theorem(&game.shared(), &heap).map(Arc::new).map(PeriodProof::Theorem),
    })
}

/// Advances in slices of time, and saves after each, and also when a limit or an interrupt ends the run.
fn advance_saving(heap: &mut Heap, len: usize, path: &Path, budget: &Budget) -> Result<()> {
    if !path.exists() {
        // A place that cannot be written should be known before the work, not after.
        heap.sequence().save(path)?;
    }
    let (started, mut slice) = (Instant::now(), Duration::from_millis(250));
    loop {
        let before = heap.sequence().values().len();
        let result = heap.advance(len, &budget.with_time(slice));
        let saving = Instant::now();
        if heap.sequence().values().len() > before {
            heap.sequence().save(path)?;
            slice =
                (started.elapsed() / 10).clamp(slice, slice.max(Duration::from_secs(60))).max(20 * saving.elapsed());
        } else {
            slice *= 2;
        }
        if result != Err(Limit::Time.into()) {
            return result;
        }
        budget.check()?;
    }
}

/// The theorem that proves a period, in words.
fn theorem_name(proved: &ProvedPeriod, rules: &TakeBreak) -> String {
    let name = match proved.argument() {
        Argument::Repetition if rules.families.iter().any(|family| family.parts > 1) => "the Guy–Smith theorem",
        Argument::Repetition => "the window argument",
        Argument::Growth => "the saltus theorem for games that only take",
        Argument::Covering { .. } => "the saltus theorem for games that split",
    };
    format!("{name}, from the values of the heaps up to {}", proved.checked() - 1)
}
