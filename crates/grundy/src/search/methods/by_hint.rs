//! The user's own formula is tried before any table: if it is right, none is needed.

use grundy_rules::{Budget, Result};

use crate::proof::algebra::Gap;
use crate::search::method::{ProofMethod, Round, Shared, Task, Turn};

struct ByHint<'a>(&'a Task<'a>);

pub fn start<'a>(task: &'a Task<'a>) -> Option<Box<dyn ProofMethod + 'a>> {
    task.hint.filter(|hint| hint.level == task.level && task.game.list.is_none())?;
    Some(Box::new(ByHint(task)))
}

impl ProofMethod for ByHint<'_> {
    fn turn(&mut self, _: Round, _: &mut Shared, budget: &Budget) -> Result<Turn> {
        let (task, Some(hint)) = (self.0, self.0.hint) else { return Ok(Turn::Done) };
        let by_algebra = hint
            .body()
            .filter(|_| task.rankings.is_some())
            .map(|body| task.attempt_algebra(task.game, &body, &[], budget));
        let proved = match by_algebra {
            Some(Ok(theorem)) => Some(theorem),
            Some(Err(Gap::Wrong(_))) => None,
            // Automata may be slow to refute a wrong formula, and the search for the right one needs its half.
            _ => task.attempt_formula(hint, usize::MAX, &budget.share(0.5)).ok(),
        };
        Ok(proved.map_or(Turn::Done, Turn::Proved))
    }
}
