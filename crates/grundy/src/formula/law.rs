//! Laws: recurrences, and formulas in valuations and prime factors, which no automaton holds.

use std::sync::Arc;

use grundy_checker::recurrence::{Leaf, Recurrence};
use grundy_rules::ast::Expr;
use grundy_rules::eval::Evaluator;
use grundy_rules::{Budget, Error, Game, Int, Result};

use super::factors::Factored;
use super::line::Line;

/// A claim that gives the values or the outcomes, with its meaning as printed.
#[derive(Debug, PartialEq)]
pub struct Law {
    pub expr: Expr,
    pub recurrence: Recurrence,
    /// The same, if it is a function of the prime factors, for which a sieve is far quicker.
    pub factored: Option<Factored>,
}

impl Law {
    /// `None` if the claim is of another shape.
    pub fn new(game: &Game, expr: Expr) -> Option<Arc<Law>> {
        Law::with_sieve(game, expr, None)
    }

    pub fn with_sieve(game: &Game, expr: Expr, factored: Option<Factored>) -> Option<Arc<Law>> {
        let claim = game.parse_claim("", "formula", &expr.to_string()).ok()?.formula;
        Some(Arc::new(Law { recurrence: Recurrence::of(game, &claim)?, expr, factored }))
    }

    /// The case that applies, and where it leads unless it is a base case.
    pub fn step(&self, position: &[Int], budget: &Budget) -> Result<(usize, Option<Vec<Int>>)> {
        let mut evaluator = Evaluator::new(position, budget);
        budget.spend(300)?;
        let case = self.recurrence.case(&mut evaluator)?;
        let Leaf::Step(tuple, _) = &self.recurrence.cases[case].1 else { return Ok((case, None)) };
        Ok((case, Some(tuple.iter().map(|term| evaluator.number(term)).collect::<Result<_>>()?)))
    }

    /// For how many of the heaps `heap`, `heap + stride`, … the same case applies, and takes as much away. At most `most`.
    pub fn run(&self, case: usize, heap: &Int, stride: &Int, most: Int) -> Int {
        let ((guard, leaf), mut line) = (&self.recurrence.cases[case], Line::new(heap, stride, most));
        let Leaf::Step(tuple, _) = leaf else { return Int::ONE };
        let is_steady = line.truth(guard).is_some() && line.slope(&tuple[0]).is_some_and(|slope| slope == *stride);
        if is_steady { line.length.max(Int::ONE) } else { Int::ONE }
    }

    /// The Grundy value; or as an outcome, 0 for a loss and 1 for a win.
    pub fn value(&self, position: &[Int], budget: &Budget) -> Result<Int> {
        let (mut position, mut added, mut last) = (position.to_vec(), Int::ZERO, None);
        loop {
            let (case, next) = self.step(&position, budget)?;
            let (mut next, more) = match (next, &self.recurrence.cases[case].1) {
                (Some(next), Leaf::Step(_, more)) => (next, more),
                (_, Leaf::Base(term)) => return Ok(added + Evaluator::new(&position, budget).number(term)?),
                (None, Leaf::Step(..)) => unreachable!("a step leads somewhere"),
            };
            let (stride, mut times) = (next.iter().sum::<Int>() - position.iter().sum(), Int::ONE);
            if !stride.is_negative() || next.iter().any(Int::is_negative) {
                return Err(Error::reach("the recurrence does not lead to a smaller position"));
            } else if let ([heap], true) = (&position[..], last.replace(stride.clone()).as_ref() == Some(&stride)) {
                times = self.run(case, heap, &stride, heap.div_mod(&-&stride).unwrap_or_default().0);
                next = vec![heap + &(&times * &stride)];
            }
            (position, added) = (next, added + more * &times);
        }
    }
}
