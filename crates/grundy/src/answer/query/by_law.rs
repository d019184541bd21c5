//! Counting the heaps of a range by a law, proved or assumed.

use std::sync::Arc;

use grundy_checker::recurrence::Leaf;
use grundy_rules::ir::{Binary, Compare, Cond, Measure, Outcome, Term};
use grundy_rules::linear::terms::Linear;
use grundy_rules::{Budget, Int, Result};

use super::census::Census;
use super::problem::{Basis, Count, Problem, corner};
use crate::formula::Law;
use crate::formula::factors::Sieve;
use crate::search::Study;
use crate::theorem::{Theorem, chains};
use crate::trees::is_bare;
use crate::{Goal, tuning};

/// The first and the last heap, if the conditions only bound the one heap and all from the first on are positions.
pub fn range(study: &Study, bounds: &Cond, last: Option<&Int>) -> Option<(Int, Int)> {
    let whole = Cond::all([bounds.clone(), study.game.domain.clone()]);
    let first = (study.game.dimension() == 1 && study.game.list.is_none()).then(|| corner(&whole, 1))??.pop()?;
    Some((first, last?.clone())).filter(|(first, last)| last - first > (tuning::SMALL_POSITION as u64).into())
}

fn theorem(study: &mut Study, goal: Goal, assumes_guess: bool, budget: &Budget) -> Option<(Arc<Theorem>, Basis)> {
    // Where moves are linear enough for a proof, a table shows at once whether there is a law.
    let is_linear = study.searcher.heap.is_none()
        && study.well_founded(None, &budget.with_work(tuning::GLANCE)).is_ok_and(|own| own.is_ok());
    let proved = is_linear
        .then(|| study.proved_law(goal == Goal::Grundy, None, budget))
        .flatten()
        .map(|own| (own, Basis::Theorem));
    proved.or_else(|| Some((assumes_guess.then(|| study.assumed(goal, budget))??, Basis::Guess)))
}

/// How many heaps of the range have each value, if a law says so.
pub fn census(
    study: &mut Study,
    range: &(Int, Int),
    assumes_guess: bool,
    budget: &Budget,
) -> Result<Option<(Census, Basis)>> {
    let Some((theorem, basis)) = theorem(study, Goal::Grundy, assumes_guess, budget) else { return Ok(None) };
    Ok(theorem.law().map(|law| of_law(law, range, budget)).transpose()?.flatten().map(|census| (census, basis)))
}

fn of_law(law: &Law, (first, last): &(Int, Int), budget: &Budget) -> Result<Option<Census>> {
    let mut census = Census::default();
    if let (Some(factored), Some(last)) = (&law.factored, last.to_u64().and_then(|own| u32::try_from(own).ok())) {
        let (sieve, first, mut counts) =
            (Sieve::new(last, budget)?, first.to_u64().unwrap_or(0) as u32, Vec::<u64>::new());
        let empty = (first == 0).then(|| law.value(&[Int::ZERO], budget)).transpose()?.and_then(|own| own.to_i64());
        for (done, value) in
            empty.into_iter().chain((first.max(1)..=last).map(|heap| factored.of(heap, &sieve))).enumerate()
        {
            let Ok(value) = usize::try_from(value) else { return Ok(None) };
            counts.resize(counts.len().max(value + 1), 0);
            counts[value] += 1;
            if done % 4096 == 0 {
                budget.spend(4096 * 30)?;
            }
        }
        return Ok(Some(Census { counts: counts.into_iter().map(Int::from).collect(), ..census }));
    }
    let [(_, Leaf::Base(Term::Binary(Binary::Valuation, inner, base)))] = &law.recurrence.cases[..] else {
        return Ok(None);
    };
    let (shift, Some(base)) = (Int::from(Linear::of(inner).constant), base.constant().filter(|base| **base > Int::ONE))
    else {
        return Ok(None);
    };
    if Term::binary(Binary::Add, Term::Var(0), Term::Const(shift.clone())) != **inner && **inner != Term::Var(0) {
        return Ok(None);
    }
    let (low, high) = (first + &shift, last + &shift);
    let floor = |number: Int, by: &Int| number.div_mod(by).unwrap_or_default().0;
    // The valuation of 0 is 0.
    let has_zero = Int::from(u32::from(low <= Int::ZERO && Int::ZERO <= high));
    let multiples = |by: &Int| floor(high.clone(), by) - floor(&low - &Int::ONE, by) - has_zero.clone();
    census.add(&Int::ZERO, &has_zero, budget)?;
    let powers = std::iter::successors(Some(Int::ONE), |power| Some(power * base))
        .take_while(|power| !multiples(power).is_zero());
    for (value, power) in powers.enumerate() {
        census.add(&value.into(), &(multiples(&power) - multiples(&(&power * base))), budget)?;
    }
    Ok(Some(census))
}

/// The answer to a query for the heaps of a range that are lost, won, or of one value, if a law gives it.
pub fn count(study: &mut Study, problem: &Problem, assumes_guess: bool, budget: &Budget) -> Result<Option<Count>> {
    let asked = |cond: &Cond| match cond {
        Cond::Outcome(outcome, tuple) if is_bare(tuple) => Some((Goal::Outcomes, Int::ZERO, *outcome == Outcome::N)),
        Cond::Compare(Compare::Eq, Term::Measure(Measure::Grundy, tuple), Term::Const(value)) if is_bare(tuple) => {
            Some((Goal::Grundy, value.clone(), false))
        }
        _ => None,
    };
    let (query, last) = (&problem.query, problem.highs().pop().flatten());
    let (questions, bounds): (Vec<Cond>, Vec<Cond>) =
        query.formula.conjuncts().iter().cloned().partition(|own| asked(own).is_some());
    let range =
        range(study, &Cond::all(bounds), last.as_ref()).filter(|_| query.positional && query.variables.len() == 1);
    let (Some((first, last)), [Some((goal, value, is_rest))]) =
        (range, &Vec::from_iter(questions.iter().map(asked))[..])
    else {
        return Ok(None);
    };
    let Some((theorem, basis)) = theorem(study, *goal, assumes_guess, budget) else { return Ok(None) };
    let Some(law) = theorem.law().filter(|_| query.term.is_none() || !is_rest) else { return Ok(None) };
    let keeps = |(_, leaf): &(Cond, Leaf)| !matches!(leaf, Leaf::Step(_, more) if !more.is_zero());
    let (count, sum) = if law.recurrence.recurs() && law.recurrence.cases.iter().all(keeps) {
        let mut heaps = chains::level(&study.game, law, value, &last, budget)?;
        heaps.retain(|heap| *heap >= first);
        let plain = query.term.as_ref().filter(|term| !grundy_rules::ir::Node::Term(term).asks_game());
        let terms = |term| {
            heaps
                .iter()
                .map(|heap| study.game.evaluator(std::slice::from_ref(heap), budget).number(term))
                .collect::<Result<Vec<_>>>()
        };
        (heaps.len().into(), plain.map(terms).transpose()?.map(|terms| terms.iter().sum()))
    } else if let Some(census) = of_law(law, &(first.clone(), last.clone()), budget)? {
        (if value.is_negative() { Int::ZERO } else { census.block(value, 1).remove(0) }, None)
    } else {
        return Ok(None);
    };
    let count = if *is_rest { last - first + Int::ONE - count } else { count };
    Ok((sum.is_some() == query.term.is_some()).then_some(Count { count: Some(count), sum, by: None, basis }))
}
