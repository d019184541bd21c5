//! Guess formulas from each table, and try to prove them.
//!
//! Formulas need only small tables, and are what a reader wants. Each attempt has a limit on its automata, which grows
//! whenever a larger table yields the same guess again.

use std::sync::Arc;

use grundy_rules::ir::Node;
use grundy_rules::{Budget, Result};
use rustc_hash::FxHashMap;

use crate::formula::ClosedForm;
use crate::guess::{Guess, Guesser};
use crate::logic::needed_numerations;
use crate::search::method::{ProofMethod, Round, Shared, Task, Turn};
use crate::tuning;

struct ByFormula<'a> {
    task: &'a Task<'a>,
    guesser: Guesser<'a>,
    /// The nodes for the next attempt at each formula; 0 once it is refuted.
    limits: FxHashMap<Arc<ClosedForm>, usize>,
    /// The guesses of the last table that wait for the pause.
    dear: Vec<Guess>,
}

pub fn start<'a>(task: &'a Task<'a>) -> Option<Box<dyn ProofMethod + 'a>> {
    let guesser = task.takes_automata().then(|| Guesser::new(task.game, task.level))?;
    Some(Box::new(ByFormula { task, guesser, limits: FxHashMap::default(), dear: Vec::new() }))
}

impl ProofMethod for ByFormula<'_> {
    fn turn(&mut self, round: Round, shared: &mut Shared, budget: &Budget) -> Result<Turn> {
        let (guesses, budget) = match round {
            Round::Opening => return Ok(Turn::Waiting),
            Round::Closing => return Ok(Turn::Done),
            Round::Pause => {
                (std::mem::take(&mut self.dear), budget.with_work(budget.spent() / 3 + tuning::DEAR_FORMULA_WORK))
            }
            Round::Table(sample) => {
                let (mut guesses, before) = (self.guesser.formulas(sample, budget), budget.spent());
                budget.check()?;
                tracing::debug!(total = before, "guessed {} formulas", guesses.len());
                let is_steady = |guess: &&Guess| self.limits.get(&guess.form).is_some_and(|&nodes| nodes > 0);
                shared.tried.guess = guesses.iter().find(is_steady).map(|guess| guess.form.clone());
                let needs_many_digits = |guess: &Guess| {
                    let numerations = needed_numerations([Node::Cond(&guess.form.claim)]);
                    numerations.iter().any(|own| own.radix().is_none() && own.digits() >= tuning::DEAR_DIGITS)
                };
                self.dear = guesses.extract_if(.., |guess| guess.is_dear || needs_many_digits(guess)).collect();
                (guesses, budget.clone())
            }
        };
        for Guess { form, .. } in guesses {
            let nodes = self.limits.entry(form.clone()).or_insert(4 * tuning::FIRST_NODES + 200 * form.expr.size());
            if *nodes > 0 {
                match self.task.attempt_formula(&form, *nodes, &budget) {
                    Ok(theorem) => return Ok(Turn::Proved(theorem)),
                    Err(failure) => *nodes = failure.next_limit(*nodes),
                }
            }
            shared.tried.guess.take_if(|guess| *nodes == 0 && *guess == form);
        }
        Ok(Turn::Waiting)
    }

    fn side(&self, proposed: u64) -> Option<u64> {
        Some(proposed)
    }
}
