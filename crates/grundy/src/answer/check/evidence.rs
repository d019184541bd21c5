//! The facts about play that make a counterexample one.

use std::ops::ControlFlow;

use grundy_rules::eval::{Evaluator, Oracle};
use grundy_rules::ir::{Binder, Cond, Measure, Node, Outcome, Range, Term};
use grundy_rules::{Budget, Int, Position};

use super::statement::Statement;
use crate::answer::solve::{WinningMove, first_winning_move};
use crate::search::{Study, StudyOracle};

/// What is true of a tuple that a refuted claim asks about.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Evidence {
    /// The tuple.
    pub position: Position,
    /// `None` if it is no position, or is a draw.
    pub outcome: Option<Outcome>,
    /// Whether it is a draw.
    pub is_drawn: bool,
    /// Its Grundy value, if the claim asks for that.
    pub grundy: Option<Int>,
    /// Its remoteness, if the claim asks for that.
    pub remoteness: Option<Int>,
    /// A winning move, if there is one.
    pub winning_move: Option<WinningMove>,
}

/// So many facts are read at a glance.
pub const FACTS: usize = 4;

/// Evaluates parts of the claim again, to find the questions about the game that decide it.
struct Replay<'a> {
    oracle: StudyOracle<'a>,
    budget: &'a Budget,
    env: Vec<Int>,
    decisive: Vec<(Position, Option<Measure>)>,
}

impl Replay<'_> {
    /// After a quantifier that one value decides, its variable keeps that value.
    fn has(&mut self, cond: &Cond, truth: bool) -> bool {
        self.oracle.asked = Some(Vec::new());
        let mut evaluator = Evaluator::with_oracle(&self.env, self.budget, &mut self.oracle);
        let found = evaluator.truth(cond);
        self.env = evaluator.env;
        found == Ok(truth.into())
    }

    /// Collects what gives the condition this truth.
    fn explain(&mut self, cond: &Cond, truth: bool) {
        match cond {
            _ if self.decisive.len() > 4 * FACTS || !Node::Cond(cond).asks_game() => {}
            Cond::Not(a) => self.explain(a, !truth),
            Cond::And(parts) | Cond::Or(parts) if matches!(cond, Cond::And(_)) == truth => {
                parts.iter().for_each(|part| self.explain(part, truth))
            }
            Cond::And(parts) | Cond::Or(parts) => {
                parts.iter().find(|part| self.has(part, truth)).into_iter().for_each(|part| self.explain(part, truth))
            }
            Cond::Iff(a, b) | Cond::If(a, b, _) => {
                let Some(side) = [true, false].into_iter().find(|&side| self.has(a, side)) else { return };
                self.explain(a, side);
                match cond {
                    Cond::If(_, _, other) => self.explain(if side { b } else { other }, truth),
                    _ => self.explain(b, side == truth),
                }
            }
            Cond::Exists(binder, body) | Cond::Forall(binder, body) if matches!(cond, Cond::Exists(..)) == truth => {
                let is_witnessed = self.has(cond, truth) && binder.slots.iter().all(|&slot| slot < self.env.len());
                if is_witnessed {
                    self.explain(body, truth);
                }
            }
            // Every value takes part, so the first few stand for all.
            Cond::Exists(binder, body) | Cond::Forall(binder, body) => {
                for env in self.first_values(binder) {
                    self.env = env;
                    self.explain(body, truth);
                }
            }
            _ if self.has(cond, truth) => self.decisive.extend(self.oracle.asked.take().into_iter().flatten()),
            _ => {}
        }
    }

    fn first_values(&mut self, binder: &Binder) -> Vec<Vec<Int>> {
        let (mut binder, mut envs) = (binder.clone(), Vec::new());
        if binder.range == Range::Naturals {
            binder.range = Range::Interval(Term::number(0), Term::number(FACTS));
        }
        let _stopped = Evaluator::with_oracle(&self.env, self.budget, &mut self.oracle).each(&binder, &mut |own| {
            envs.push(own.env.clone());
            Ok(if envs.len() < FACTS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        });
        envs
    }
}

/// Describes the first few tuples that make the counterexample one, as far as the budget allows.
pub fn gather(study: &mut Study, statement: &Statement, values: &[Int], budget: &Budget) -> Vec<Evidence> {
    let (game, mut start) = (study.game.clone(), Evaluator::new(&[], budget));
    statement.variables().zip(values).for_each(|((_, slot), value)| start.set(slot, value.clone()));
    let mut replay = Replay { oracle: study.oracle(budget), budget, env: start.env, decisive: Vec::new() };
    replay.oracle.cut = 64;
    replay.explain(&statement.body, false);
    let (Replay { mut oracle, decisive, .. }, mut facts) = (replay, Vec::<Evidence>::new());
    for (position, _) in &decisive {
        if facts.len() == FACTS || facts.iter().any(|fact| fact.position == *position) {
            continue;
        }
        let Ok(outcome) = oracle.outcome(position) else { continue };
        let mut measured = |measure| {
            let is_asked = decisive.contains(&(position.clone(), Some(measure)));
            is_asked.then(|| oracle.measure(measure, position).ok()?).flatten()
        };
        let (grundy, remoteness) = (measured(Measure::Grundy), measured(Measure::Remoteness));
        let is_drawn = outcome.is_none() && game.is_position(position, budget) == Ok(true);
        facts.push(Evidence { position: position.clone(), outcome, is_drawn, grundy, remoteness, winning_move: None });
    }
    for fact in facts.iter_mut().filter(|fact| fact.outcome == Some(Outcome::N)) {
        fact.winning_move = first_winning_move(study, &fact.position, budget);
    }
    facts
}
