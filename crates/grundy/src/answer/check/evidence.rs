//! The facts about play that make a counterexample one.

use grundy_rules::eval::{Evaluator, Oracle};
use grundy_rules::ir::{Measure, Outcome};
use grundy_rules::{Budget, Int, Position};

use super::statement::Statement;
use crate::answer::solve::{WinningMove, first_winning_move};
use crate::search::Study;

/// What is true of a tuple that a refuted claim asks about.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Evidence {
    /// The tuple.
    pub position: Position,
    /// `None` if it is no position.
    pub outcome: Option<Outcome>,
    /// Its Grundy value, if the claim asks for that.
    pub grundy: Option<Int>,
    /// Its remoteness, if the claim asks for that.
    pub remoteness: Option<Int>,
    /// A winning move, if there is one.
    pub winning_move: Option<WinningMove>,
}

/// Replays the counterexample and describes the last few tuples that it asked about, as far as the budget allows.
pub fn gather(study: &mut Study, statement: &Statement, values: &[Int], budget: &Budget) -> Vec<Evidence> {
    let mut oracle = study.oracle(budget);
    (oracle.cut, oracle.asked) = (64, Some(Vec::new()));
    let mut evaluator = Evaluator::with_oracle(&[], budget, &mut oracle);
    statement.variables().zip(values).for_each(|((_, slot), value)| evaluator.set(slot, value.clone()));
    let _replayed = evaluator.truth(&statement.body);
    let asked = oracle.asked.take().unwrap_or_default();
    let mut facts: Vec<Evidence> = Vec::new();
    for (position, _) in asked.iter().rev() {
        if facts.len() == 4 || facts.iter().any(|fact| fact.position == *position) {
            continue;
        }
        let Ok(outcome) = oracle.outcome(position) else { continue };
        let mut measured = |measure| {
            asked
                .contains(&(position.clone(), Some(measure)))
                .then(|| oracle.measure(measure, position).ok()?)
                .flatten()
        };
        let (grundy, remoteness) = (measured(Measure::Grundy), measured(Measure::Remoteness));
        facts.insert(0, Evidence { position: position.clone(), outcome, grundy, remoteness, winning_move: None });
    }
    for fact in facts.iter_mut().filter(|fact| fact.outcome == Some(Outcome::N)) {
        fact.winning_move = first_winning_move(study, &fact.position, budget);
    }
    facts
}
