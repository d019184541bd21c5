//! For a take-and-break game: compute its sequence until a periodicity theorem applies.
//!
//! The sequence is far cheaper than a table, and its period may be far longer than any table shows. Where values grow,
//! there may be a regular answer but no period, so the other methods get as much work as this one.

use grundy_heaps::Sequence;
use grundy_rules::take_break::TakeBreak;
use grundy_rules::{Budget, Error, Limit, Result};

use crate::search::method::{ProofMethod, Round, Shared, Task, Turn};
use crate::theorem::Periodic;
use crate::tuning;

struct ByPeriod<'a> {
    task: &'a Task<'a>,
    spent: u64,
}

pub fn start<'a>(task: &'a Task<'a>) -> Option<Box<dyn ProofMethod + 'a>> {
    TakeBreak::of(task.game).filter(|_| !task.is_region)?;
    Some(Box::new(ByPeriod { task, spent: 0 }))
}

impl ProofMethod for ByPeriod<'_> {
    fn turn(&mut self, round: Round, shared: &mut Shared, budget: &Budget) -> Result<Turn> {
        let Some(heap) = &mut shared.searcher.heap else { return Ok(Turn::Done) };
        // Values that stay small and show no period will not yield to automata either.
        let is_octal = Sequence::is_octal(heap.sequence().rules());
        let own = budget.with_work(match round {
            _ if is_octal => u64::MAX,
            Round::Opening => tuning::PERIOD_OPENING,
            Round::Table(_) => return Ok(Turn::Waiting),
            Round::Pause => budget.spent().saturating_sub(2 * self.spent),
            Round::Closing => budget.spent().max(tuning::PERIOD_OPENING),
        });
        let run = heap.prove(&own);
        let to = heap.sequence().values().len().saturating_sub(1);
        (self.spent, shared.tried.heaps_to) = (self.spent + own.spent(), Some(to));
        let end = run.as_ref().map_or_else(Error::to_string, |proved| format!("proved {:?}", proved.pattern()));
        tracing::info!(steps = own.spent(), "sought a period in the heaps up to {to}: {end}");
        let is_short = match run {
            Ok(proved) => !self.task.game.splits() && proved.values().len() <= tuning::SHORT_PERIOD,
            Err(Error::Limit(Limit::Work)) if !is_octal => return Ok(Turn::Waiting),
            Err(Error::Limit(_)) if !is_octal => return Ok(Turn::Done),
            Err(error) => return Err(error),
        };
        if is_short && budget.spent() < tuning::PERIOD_OPENING && !matches!(round, Round::Closing) {
            return Ok(Turn::Waiting);
        }
        Ok(Periodic::theorem(self.task.game, heap).map_or(Turn::Done, Turn::Proved))
    }
}
