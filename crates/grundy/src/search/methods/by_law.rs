//! Guess a recurrence or a valuation, and prove it by induction.
//!
//! Automata answer far more questions than a law does, so they have a moment's start.

use grundy_rules::{Budget, Result};

use crate::search::method::{ProofMethod, Round, Shared, Task, Turn};
use crate::theorem::Lawful;
use crate::{guess, tuning};

struct ByLaw<'a>(&'a Task<'a>);

pub fn start<'a>(task: &'a Task<'a>) -> Option<Box<dyn ProofMethod + 'a>> {
    let can_prove = task.founded.is_some() && task.rankings.is_none();
    let is_plain = task.game.irregularity().is_none() && !task.game.splits() && task.goal.level().unwrap_or(0) == 0;
    (task.takes_laws && can_prove && is_plain).then(|| Box::new(ByLaw(task)) as _)
}

impl ProofMethod for ByLaw<'_> {
    fn turn(&mut self, round: Round, _: &mut Shared, budget: &Budget) -> Result<Turn> {
        let (task, own) = (self.0, budget.with_work(tuning::LAW_PROOF));
        if budget.spent() < tuning::WARM_UP && !matches!(round, Round::Closing) {
            return Ok(Turn::Waiting);
        }
        let law = guess::law(task.game, task.level.is_none(), false, &own);
        Ok(law.and_then(|(law, _)| Lawful::prove(task.game, &law, &own)).map_or(Turn::Done, Turn::Proved))
    }
}
