//! The heaps of one value under a recurrence: those of the base cases, and all that lead to them.

use grundy_algebra::{Decision, Problem};
use grundy_checker::recurrence::Leaf;
use grundy_rules::ir::{Compare, Cond, Term};
use grundy_rules::{Budget, Error, Game, Int, Result};

use crate::formula::Law;
use crate::trees::is_position;

/// The least heap up to `last` that passes a test which all larger ones pass too; or else `last`.
pub fn least_with(last: &Int, passes: impl Fn(&Int) -> Result<bool>) -> Result<Int> {
    let (mut low, mut high) = (Int::ZERO, last.clone());
    while low < high {
        let middle = (&low + &high).div_mod(&2.into()).unwrap_or_default().0;
        if passes(&middle)? { high = middle } else { low = middle + Int::ONE }
    }
    Ok(low)
}

/// All the heaps up to `last` in whose case a term has the value. `term` picks that of a leaf.
fn solutions(
    game: &Game,
    law: &Law,
    term: impl Fn(&Leaf) -> Option<(&Term, Int)>,
    last: &Int,
    budget: &Budget,
) -> Result<Vec<Int>> {
    let (heap, mut found) = (|op, value: &Int| Cond::compare(op, Term::Var(0), Term::Const(value.clone())), Vec::new());
    for (guard, (term, value)) in law.recurrence.cases.iter().filter_map(|(guard, leaf)| Some((guard, term(leaf)?))) {
        let gives = Cond::compare(Compare::Eq, term.clone(), Term::Const(value));
        let cond = Cond::all([is_position(game, &[Term::Var(0)]), heap(Compare::Le, last), guard.clone(), gives]);
        let (problem, mut ranges) =
            (Problem { cond, free: &[0], params: 0, expansion: &|_| None }, vec![(Int::ZERO, last.clone())]);
        while let Some((low, high)) = ranges.pop() {
            match problem.decide(Cond::all([heap(Compare::Ge, &low), heap(Compare::Le, &high)]), budget) {
                Ok(Decision::Impossible(_)) => {}
                Ok(Decision::Solution(values)) => {
                    ranges.extend([(low, &values[0] - &Int::ONE), (&values[0] + &Int::ONE, high)]);
                    found.push(values[0].clone());
                }
                _ => {
                    return Err(budget
                        .check()
                        .map_or_else(Error::from, |()| Error::reach("the recurrence cannot be followed backwards")));
                }
            }
        }
    }
    Ok(found)
}

fn roots(game: &Game, law: &Law, value: &Int, last: &Int, budget: &Budget) -> Result<Vec<Int>> {
    solutions(
        game,
        law,
        |leaf| if let Leaf::Base(term) = leaf { Some((term, value.clone())) } else { None },
        last,
        budget,
    )
}

fn sources(game: &Game, law: &Law, heap: &Int, last: &Int, budget: &Budget) -> Result<Vec<Int>> {
    solutions(
        game,
        law,
        |leaf| if let Leaf::Step(tuple, _) = leaf { Some((&tuple[0], heap.clone())) } else { None },
        last,
        budget,
    )
}

/// All the heaps up to `last` of this value, in order, if no step adds to the value. As an outcome, it must be 0.
pub fn level(game: &Game, law: &Law, value: &Int, last: &Int, budget: &Budget) -> Result<Vec<Int>> {
    let (mut found, mut done) = (roots(game, law, value, last, budget)?, 0);
    while let Some(heap) = found.get(done) {
        found.extend(sources(game, law, heap, last, budget)?);
        done += 1;
    }
    found.sort_unstable();
    Ok(found)
}

/// For each base case of this value, the last heap below `end` on one chain from it. Runs of equal strides are skipped.
pub fn last_below(game: &Game, law: &Law, value: &Int, end: &Int, budget: &Budget) -> Result<Vec<Int>> {
    let last = end - &Int::ONE;
    let climb = |mut heap: Int| {
        let mut stride = Int::ONE;
        'climbing: loop {
            // The stride mostly stays, or grows as the heap does.
            let growth = (&stride * &stride).div_mod(&(&heap - &stride)).map_or(Int::ZERO, |own| own.0.abs());
            let likely = [0, 1, -1, 2, -2, 3].map(|more| &heap + &stride + growth.clone() + more.into());
            for next in likely.into_iter().filter(|next| heap < *next && *next <= last) {
                if let (case, Some(below)) = law.step(std::slice::from_ref(&next), budget)?
                    && below[0] == heap
                {
                    stride = &next - &heap;
                    let most = (&last - &heap).div_mod(&stride).unwrap_or_default().0;
                    heap = &heap + &(&law.run(case, &next, &stride, most) * &stride);
                    continue 'climbing;
                }
            }
            match sources(game, law, &heap, &last, budget) {
                Ok(all) if let Some(next) = all.last().cloned() => (stride, heap) = (&next - &heap, next),
                _ => return budget.check().map(|()| heap).map_err(Error::from),
            }
        }
    };
    // Where arithmetic cannot solve for them, the base cases are taken to rise.
    let rising = |term: &Term| {
        least_with(&last, |own| Ok(game.evaluator(std::slice::from_ref(own), budget).number(term)? >= *value))
    };
    let bases = || {
        law.recurrence
            .cases
            .iter()
            .filter_map(|(_, leaf)| if let Leaf::Base(term) = leaf { rising(term).ok() } else { None })
    };
    roots(game, law, value, &last, budget).unwrap_or_else(|_| bases().collect()).into_iter().map(climb).collect()
}
