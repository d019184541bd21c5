//! For the P-positions of one heap that splits: learn which heaps have equal values, and prove that.
//!
//! The values themselves need base 2, where `by_automaton` finds them. Their classes may be regular in another base.

use std::sync::Arc;

use grundy_automata::{Limits, Numeration, learn};
use grundy_rules::{Budget, Result};
use rustc_hash::FxHashMap;

use crate::guess;
use crate::logic::{Candidate, with_arithmetic};
use crate::search::method::{ProofMethod, Round, Shared, Task, Turn};
use crate::tuning;

struct ByClasses<'a> {
    task: &'a Task<'a>,
    tried: Vec<(Numeration, Candidate)>,
}

pub fn start<'a>(task: &'a Task<'a>) -> Option<Box<dyn ProofMethod + 'a>> {
    let most_parts = task.game.rules.iter().map(|rule| rule.parts.len()).max();
    task.founded.filter(|_| task.goal.level() == Some(0) && task.game.dimension() == 1 && most_parts == Some(2))?;
    Some(Box::new(ByClasses { task, tried: Vec::new() }))
}

impl ProofMethod for ByClasses<'_> {
    fn turn(&mut self, round: Round, shared: &mut Shared, budget: &Budget) -> Result<Turn> {
        let [first, last] = tuning::CLASS_TABLES;
        let sample = match round {
            Round::Table(sample) if (first..=last).contains(&sample.to[0]) => sample,
            Round::Closing => return Ok(Turn::Done),
            _ => return Ok(Turn::Waiting),
        };
        // A class is numbered by its first heap, which is automatic if the classes are.
        let mut firsts = FxHashMap::from_iter([(0, 0)]);
        let numbers: Vec<u64> =
            sample.points().flat_map(|point| [point[0], *firsts.entry(point[1]).or_insert(point[0])]).collect();
        let required = self.task.required_numeration();
        for numeration in required.map_or_else(|| guess::numerations(self.task.game, sample), |only| vec![only]) {
            let (length, room) = (sample.length(&numeration), Limits::fitting(budget.memory()));
            let learnt = with_arithmetic(&numeration, room, budget, |own| learn(own, 2, length, &numbers));
            let Some(guess) = learnt.ok().flatten().filter(|guess| guess.slack >= 2) else { continue };
            if !shared.tried.numerations.contains(&numeration.to_string()) {
                shared.tried.numerations.push(numeration.to_string());
            }
            let guess = (numeration, Candidate::Classes(Arc::new(guess.relation)));
            if !self.tried.contains(&guess) {
                let (numeration, candidate) = self.tried.push_mut(guess);
                if let Ok(theorem) = self.task.attempt(candidate, numeration, 20 * tuning::FIRST_NODES, budget) {
                    return Ok(Turn::Proved(theorem));
                }
            }
        }
        Ok(Turn::Waiting)
    }
}
