//! Claims about every list: a proof by folds, and a test on each total in turn, which finds a least counterexample.

use std::ops::ControlFlow;

use grundy_rules::eval::{Oracle, Truth};
use grundy_rules::ir::{Cond, Measure, Outcome};
use grundy_rules::{Budget, Claim, Error, Int, Limit, Position, Result};
use grundy_tables::lists::each_of_total;

use super::evidence::Evidence;
use super::finding::{Decision, Finding, Reasoning};
use super::folds::{FEW_HEAPS, SMALL_HEAP};
use crate::answer::lists::columns;
use crate::answer::solve::first_winning_move;
use crate::search::{Hindrance, Study};
use crate::{Verdict, tuning};

/// What the test has shown so far.
#[derive(Default)]
struct Test {
    /// The first total that is not finished.
    total: u64,
    lists: u64,
    /// The lists at which a variable without a range left the claim open.
    open: u64,
    limit: Option<Limit>,
}

/// Decides a claim that is made of every position of a game with a list. `to` bounds the total of a tested list.
pub fn check(
    study: &mut Study,
    claim: &Claim,
    mut finding: Finding,
    to: Option<u64>,
    budget: &Budget,
) -> Result<Finding> {
    let (mut test, last) = (Test::default(), to.unwrap_or(tuning::TESTED_TOTAL));
    let mut run = |study: &mut Study, last: u64, own: &Budget| {
        test.run(study, &claim.formula, last, own).map_err(|error| error.at(&claim.source, claim.span))
    };
    let mut found = run(study, last.min(tuning::LIST_TOTALS[1][0]), &budget.share(0.2).with_work(tuning::FIRST_TEST))?;
    let decision = match found {
        None => super::folds::decide(study, claim, &budget.share(0.8))?,
        Some(_) => Err(Hindrance::Unsettled.into()),
    };
    let last = match &decision {
        Ok(Decision { counterexample: None, .. }) => None,
        Ok(Decision { counterexample: Some(own), .. }) => {
            Some(own.iter().sum::<Int>().to_u64().map_or(last, |own| own.min(last)))
        }
        Err(_) => Some(last).filter(|_| found.is_none()),
    };
    if let Some(last) = last {
        let is_asked = to.is_some() && decision.is_err();
        found = run(study, last, &if is_asked { budget.clone() } else { budget.with_work(tuning::LIST_TEST) })?;
    }
    match (found, decision) {
        (Some(position), _) => {
            (finding.reason, finding.reasoning) =
                ("by search".to_owned(), Some(Reasoning::Evaluation(study.theorems().to_vec())));
            return Ok(refuted(study, claim, finding, position, budget));
        }
        (None, Ok(Decision { counterexample, reasoning })) => {
            finding.reason = format!("by {}", reasoning.method().unwrap_or_default());
            (finding.verdict, finding.reasoning) = (Verdict::Proved, Some(reasoning));
            if let Some(position) = counterexample {
                if position.iter().sum::<Int>() >= test.total.into() {
                    finding.reason +=
                        &format!("; it is the least with at most {FEW_HEAPS} heaps or with none above {SMALL_HEAP}");
                }
                return Ok(refuted(study, claim, finding, position, budget));
            }
        }
        (None, Err(setback)) => {
            finding.tested_to = test.tested_to();
            finding.verdict = if finding.tested_to.is_some() { Verdict::Tested } else { Verdict::Unknown };
            finding.reason = format!("{setback}; {}", test.extent(study));
        }
    }
    Ok(finding)
}

/// The total up to which a guess was found to hold; `None` if it is wrong.
pub fn tested_to(study: &mut Study, guess: &Cond, budget: &Budget) -> Option<u64> {
    let mut test = Test::default();
    let found = test.run(study, guess, tuning::TESTED_TOTAL, &budget.with_work(tuning::LIST_TEST));
    test.tested_to().filter(|_| matches!(found, Ok(None)))
}

impl Test {
    /// Goes on up to this total, as far as the budget allows. Returns the first counterexample.
    fn run(&mut self, study: &mut Study, claim: &Cond, to: u64, budget: &Budget) -> Result<Option<Position>> {
        let (game, mut found) = (study.game.clone(), None);
        let mut oracle = study.oracle(budget);
        oracle.cut = tuning::TESTED_TOTAL;
        while self.total <= to && found.is_none() {
            let flow = each_of_total(&game, self.total, tuning::TESTED_HEAPS, budget, &mut |position| {
                let truth = game.evaluator(position, budget).asking(&mut oracle).truth(claim)?;
                (self.lists, self.open) = (self.lists + 1, self.open + u64::from(truth == Truth::Unknown));
                found = (truth == Truth::False).then(|| position.to_vec());
                Ok(if found.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
            });
            match flow {
                Ok(flow) => self.total += u64::from(flow.is_continue()),
                Err(Error::Limit(limit)) if limit != Limit::Cancelled => {
                    self.limit = Some(limit).filter(|limit| *limit != Limit::Work);
                    break;
                }
                Err(error) => return Err(error),
            }
        }
        Ok(found)
    }

    fn tested_to(&self) -> Option<u64> {
        self.total.checked_sub(1).filter(|_| self.open < self.lists)
    }

    /// What was tested, in words.
    fn extent(&self, study: &Study) -> String {
        let is_ordered = study.game.list.as_ref().is_some_and(|list| !list.symmetric);
        let lengths = if is_ordered { format!(" of up to {} heaps", tuning::TESTED_HEAPS) } else { String::new() };
        let mut words =
            format!("the test ran through the positions{lengths} whose numbers add up to less than {}", self.total);
        words.extend((self.open > 0).then(|| format!(", of which a variable without a range left {} open", self.open)));
        words.extend(self.limit.iter().map(|limit| format!("; then {limit}")));
        words
    }
}

/// The finding with this flat position as its counterexample, and the facts that the claim asks about there.
fn refuted(study: &mut Study, claim: &Claim, mut finding: Finding, position: Position, budget: &Budget) -> Finding {
    let (game, budget) = (study.game.clone(), &budget.with_work(2 * tuning::GLANCE));
    let mut oracle = study.oracle(budget);
    (oracle.cut, oracle.asked) = (tuning::TESTED_TOTAL, Some(Vec::new()));
    let _known_to_fail = game.evaluator(&position, budget).asking(&mut oracle).truth(&claim.formula);
    let asked = oracle.asked.take().unwrap_or_default();
    for (tuple, _) in &asked {
        let is_new = finding.evidence.len() < super::evidence::FACTS
            && finding.evidence.iter().all(|fact| fact.position != *tuple);
        let Some(outcome) = is_new.then(|| oracle.outcome(tuple).ok()).flatten() else { continue };
        let mut measured = |measure| -> Option<Int> {
            asked.contains(&(tuple.clone(), Some(measure))).then(|| oracle.measure(measure, tuple).ok()?).flatten()
        };
        let (grundy, remoteness) = (measured(Measure::Grundy), measured(Measure::Remoteness));
        let is_drawn = outcome.is_none() && game.is_position(tuple, budget) == Ok(true);
        finding.evidence.push(Evidence {
            position: tuple.clone(),
            outcome,
            is_drawn,
            grundy,
            remoteness,
            winning_move: None,
        });
    }
    for fact in finding.evidence.iter_mut().filter(|fact| fact.outcome == Some(Outcome::N)) {
        fact.winning_move = first_winning_move(study, &fact.position, budget);
    }
    finding.counterexample =
        Some(columns(&game, position.len() - game.dimension()).into_iter().zip(position).collect());
    finding.verdict = Verdict::Refuted;
    finding
}
