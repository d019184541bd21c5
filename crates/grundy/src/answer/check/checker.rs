//! The order of the tries at a claim.
//!
//! Cheap ones come first: a small bounded test, a short try at a proof, the full bounded test, and then a proof with
//! all that is left.

use std::marker::PhantomData;

use grundy_rules::{Budget, Error, Limit, Result};

use super::bounded::Test;
use super::decide::decide;
use super::evidence;
use super::finding::{Decision, Finding};
use super::laws;
use super::statement::Statement;
use crate::search::Study;
use crate::{Claim, Game, Verdict, tuning};

/// Decides claims about one game, reusing theorems and tables from one to the next.
pub struct Checker<'a> {
    study: Study,
    game: PhantomData<&'a Game>,
}

impl Game {
    /// A checker for claims about this game.
    pub fn checker(&self) -> Checker<'_> {
        Checker { study: Study::of(self, &Budget::default()), game: PhantomData }
    }
}

impl Checker<'_> {
    /// Decides a claim. Where no proof is in reach, tests it on the values up to `to`, or on a box that suits its number
    /// of variables. Running out of budget is no error: the verdict is then `Tested` or `Unknown`. A claim that was read
    /// for another game is an error.
    pub fn check(&mut self, claim: &Claim, to: Option<u64>, budget: &Budget) -> Result<Finding> {
        let (game, study) = (self.study.game.clone(), &mut self.study);
        let claim = claim.of(&game)?;
        let _span = tracing::info_span!("claim", label = claim.label).entered();
        let mut finding = Finding {
            label: claim.label.clone(),
            claim: claim.text.clone(),
            verdict: Verdict::Unknown,
            counterexample: None,
            evidence: Vec::new(),
            tested_to: None,
            reason: String::new(),
            game: game.clone(),
            reasoning: None,
        };
        if game.list.is_some() && claim.positional {
            return super::lists::check(study, claim, finding, to, budget);
        }
        let (statement, is_law) = (Statement::new(&game, claim), laws::as_law(study, claim).is_some());
        let [first, full] = tuning::TEST_INSTANCES.map(|instances| statement.side(instances));
        let (full, mut test, mut setback) = (to.unwrap_or(full), Test::default(), None);
        let mut prove = |study: &mut Study, budget: Budget| {
            Ok(decide(study, &statement, &budget)?.map_err(|own| setback = Some(own.to_string())).ok())
        };
        for stage in 0..5 {
            if budget.check() == Err(Limit::Cancelled) {
                return Err(Limit::Cancelled.into());
            }
            let decision = match stage {
                0 => test.run(study, &statement, first.min(full), &budget.share(0.2).with_work(tuning::FIRST_TEST)),
                // A law goes first where the claim is one, and otherwise where automata have had their moment.
                1 if is_law && let Some(found) = laws::decide(study, claim, &budget.share(0.3)) => Ok(Some(found)),
                1 => prove(study, budget.share(0.2).with_work(tuning::FIRST_PROOF)).map(|found: Option<Decision>| {
                    found.or_else(|| (!is_law).then(|| laws::decide(study, claim, &budget.share(0.2))).flatten())
                }),
                2 => test.run(study, &statement, full, &budget.share(0.25)),
                3 => prove(study, if test.is_done(full) { budget.rest() } else { budget.share(0.5) }),
                _ => test.run(study, &statement, full, budget),
            };
            if let Some(decision) = decision.map_err(|error: Error| error.at(&claim.source, claim.span))? {
                return Ok(conclude(study, finding, &statement, decision, budget));
            }
        }
        finding.tested_to = test.tested_to(&statement);
        finding.verdict = if finding.tested_to.is_some() { Verdict::Tested } else { Verdict::Unknown };
        finding.reason = setback.into_iter().chain(test.caveats(&statement, full)).collect::<Vec<_>>().join("; ");
        Ok(finding)
    }
}

fn conclude(
    study: &mut Study,
    mut finding: Finding,
    statement: &Statement,
    decision: Decision,
    budget: &Budget,
) -> Finding {
    let search = match (&decision.counterexample, &statement.suspects) {
        (Some(_), _) => "search",
        (None, None) => "its own conditions, which leave no room for a counterexample",
        (None, Some(_)) => "search: only finitely many positions matter",
    };
    finding.reason = format!("by {}", decision.reasoning.method().as_deref().unwrap_or(search));
    finding.reasoning = Some(decision.reasoning);
    finding.verdict = if decision.counterexample.is_some() { Verdict::Refuted } else { Verdict::Proved };
    if let Some(values) = decision.counterexample {
        finding.evidence = evidence::gather(study, statement, &values, &budget.with_work(2 * tuning::GLANCE));
        finding.counterexample = Some(statement.variables().map(|(name, _)| name.to_owned()).zip(values).collect());
    }
    finding
}
