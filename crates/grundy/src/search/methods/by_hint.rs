//! The user's own formula is tried before any table: if it is right, none is needed.

use grundy_rules::{Budget, Result};

use crate::search::method::{ProofMethod, Round, Shared, Task, Turn};

struct ByHint<'a>(&'a Task<'a>);

pub fn start<'a>(task: &'a Task<'a>) -> Option<Box<dyn ProofMethod + 'a>> {
    task.founded.and(task.hint).filter(|hint| hint.level == task.level)?;
    Some(Box::new(ByHint(task)))
}

impl ProofMethod for ByHint<'_> {
    fn turn(&mut self, _: Round, _: &mut Shared, budget: &Budget) -> Result<Turn> {
        // A wrong formula may be dear to refute, and the search for the right one needs its half.
        let proved = self.0.hint.and_then(|hint| self.0.attempt_formula(hint, usize::MAX, &budget.share(0.5)).ok());
        Ok(proved.map_or(Turn::Done, Turn::Proved))
    }
}
