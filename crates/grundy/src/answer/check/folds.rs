//! Deciding a claim about every list, from a theorem by folds.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use grundy_rules::eval::Evaluator;
use grundy_rules::ir::{Binary, Compare, Cond, Fold, Measure, Node, Outcome, Term};
use grundy_rules::{Budget, Claim, Int, Position, Result};
use rustc_hash::FxHashSet;

use super::finding::{Decision, Reasoning};
use crate::formula::{ClosedForm, Meaning};
use crate::logic::{self, Mode, Obstacle, example};
use crate::proof::folds::{Lists, State, is_possible, summarised, with_translator};
use crate::search::{Hindrance, Request, Setback, Study};
use crate::{Goal, tuning};

/// Lists of up to so many heaps of any size are tried as counterexamples, and of any number of heaps up to this size.
pub const FEW_HEAPS: usize = 3;
pub const SMALL_HEAP: u64 = 8;

/// Puts a formula in the place of `P`, `N` and `G`.
struct Answers<'a>(&'a Meaning);

impl Fold for Answers<'_> {
    fn term(&mut self, term: &Term) -> Term {
        match (term, self.0) {
            (Term::Measure(Measure::Grundy, _), Meaning::Function(own)) => own.clone(),
            _ => term.map(self),
        }
    }

    fn cond(&mut self, cond: &Cond) -> Cond {
        let Cond::Outcome(outcome, _) = cond else { return cond.map(self) };
        let cold = match self.0 {
            Meaning::Set { cond, .. } => cond.clone(),
            Meaning::Function(term) => Cond::compare(Compare::Eq, term.clone(), Term::number(0)),
        };
        if *outcome == Outcome::P { cold } else { cold.negated() }
    }
}

/// A counterexample is a flat position.
pub fn decide(study: &mut Study, claim: &Claim, budget: &Budget) -> Result<Result<Decision, Setback>> {
    let (game, tree) = (study.game.clone(), Node::Cond(&claim.formula));
    let hint = ClosedForm::of_claim(claim);
    let goal = if tree.walk().any(|node| matches!(node, Node::Term(Term::Measure(..)))) {
        Goal::Grundy
    } else {
        Goal::Outcomes
    };
    let theorem = match study.theorem(&Request { goal, hint, ..Request::default() }, budget)? {
        Ok(theorem) => theorem,
        Err(setback) => return Ok(Err(setback)),
    };
    let Some(form) = theorem.formula(None).or(theorem.formula(Some(0))).cloned() else {
        return Ok(Err(Hindrance::Unsettled.into()));
    };
    let settled = || {
        if form.claim == claim.formula {
            return Ok(Some(None));
        }
        let (lists, meaning, read) = summarised(&game, &form, &claim.formula)?;
        let fails = Answers(&lists.apart(&meaning)).cond(&read).negated();
        if Node::Cond(&fails).asks_game() || is_possible(&lists.has_negative_part(), budget)? {
            return Err(Obstacle::Unsupported("`remoteness`, or a fold of negative numbers"));
        }
        let at = |state: &State| fails.substitute(&|slot| state.get(slot));
        if !is_possible(&lists.some_state(|state| Cond::all([at(state), lists.is_summary(&state.folds, 2)])), budget)? {
            return Ok(Some(None));
        }
        let is_wrong = |state: &State| lists.arrives(state, &at);
        let mut found = (0..=FEW_HEAPS)
            .map(|count| few_heaps(&lists, count, &is_wrong, budget))
            .collect::<logic::Result<Vec<_>>>()?;
        found.extend((1..=SMALL_HEAP).map(|largest| small_heaps(&lists, largest, &is_wrong, budget)));
        let least = found
            .into_iter()
            .flatten()
            .map(|own| game.canonical(&own))
            .min_by_key(|own| (own.iter().sum::<Int>(), own.len(), own.clone()));
        Ok(least.map(Some))
    };
    Ok(match settled() {
        Ok(Some(None)) => Ok(Decision { counterexample: None, reasoning: Reasoning::Folds(theorem) }),
        Ok(Some(counterexample)) => Ok(Decision { counterexample, reasoning: Reasoning::Evaluation(vec![theorem]) }),
        Ok(None) => Err(Hindrance::Unsettled.into()),
        Err(Obstacle::Unsupported(what)) => Err(Hindrance::Question(what).into()),
        Err(stopped) => Err(Hindrance::Limit(stopped.limit(budget)).into()),
    })
}

/// The position of least sum with just so many heaps on which the claim fails.
fn few_heaps(
    lists: &Lists,
    count: usize,
    is_wrong: &dyn Fn(&State) -> Cond,
    budget: &Budget,
) -> logic::Result<Option<Position>> {
    with_translator(usize::MAX, budget, |translator| {
        let slots: Vec<_> = (0..=lists.game.dimension() + count).map(|_| lists.fresh()).collect();
        let (vars, terms): (Vec<_>, Vec<Term>) =
            slots.iter().map(|&slot| (translator.declare(slot), Term::Var(slot))).unzip();
        let (fixed, heaps) = terms[1..].split_at(lists.game.dimension());
        let heaps: Vec<_> = heaps.iter().zip(0..).map(|(heap, index)| (heap.clone(), Term::number(index))).collect();
        let fails = lists.with(&lists.summary.empty(), &heaps, &|folds| {
            is_wrong(&State { fixed: fixed.to_vec(), folds: folds.to_vec() })
        });
        let sum = terms[1..].iter().fold(Term::number(0), |sum, term| Term::binary(Binary::Add, sum, term.clone()));
        let formula =
            translator.cond(&Cond::all([Cond::compare(Compare::Eq, terms[0].clone(), sum), fails]), Mode::Must)?;
        Ok(example(&formula, &vars, translator.arithmetic)?.map(|values| values[1..].to_vec()))
    })
}

/// Likewise with any number of heaps up to `largest`, and fixed coordinates of 0: Dijkstra's search over the summaries.
fn small_heaps(lists: &Lists, largest: u64, is_wrong: &dyn Fn(&State) -> Cond, budget: &Budget) -> Option<Position> {
    // Each summary, with the heap that was added last, and the place of the summary before that.
    let (mut all, mut seen) = (vec![(lists.summary.empty(), 0, 0)], FxHashSet::default());
    let (mut waiting, fixed) = (BinaryHeap::from([Reverse((0, 0, 0))]), vec![Term::number(0); lists.game.dimension()]);
    while let Some(Reverse((sum, count, place))) =
        waiting.pop().filter(|_| seen.len() < tuning::LIST_SUMMARIES / largest as usize)
    {
        let (folds, index): (Vec<Term>, usize) = (all[place].0.clone(), if lists.is_multiset { 0 } else { count });
        budget.spend(3000).ok()?;
        if !seen.insert((folds.clone(), index)) {
            continue;
        }
        if Evaluator::new(&[], budget).holds(&is_wrong(&State { fixed: fixed.clone(), folds: folds.clone() })).ok()? {
            let places = std::iter::successors(Some(place), |&own| Some(all[own].2)).take(count);
            let heaps: Vec<Int> = places.map(|own| all[own].1.into()).collect();
            return Some(vec![Int::ZERO; fixed.len()].into_iter().chain(heaps.into_iter().rev()).collect());
        }
        for heap in u64::from(lists.is_multiset)..=largest {
            waiting.push(Reverse((sum + heap, count + 1, all.len())));
            all.push((
                lists.summary.combine(&folds, &lists.summary.single(&Term::number(heap), &Term::number(index))),
                heap,
                place,
            ));
        }
    }
    None
}
