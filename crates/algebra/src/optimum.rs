//! Solutions that make a term least, by galloping on its value.

use grundy_rules::eval::Evaluator;
use grundy_rules::ir::{Compare, Cond, Slot, Term};
use grundy_rules::{Budget, Int};

use crate::evaluate::Stop;
use crate::poly::floor;
use crate::sentence::{Expansion, Sentence};
use crate::tableau::{Decision, decide};

/// That some integers satisfy a condition.
pub struct Problem<'a> {
    /// What the free variables must satisfy.
    pub cond: Cond,
    /// Their slots.
    pub free: &'a [Slot],
    /// How many of the first may multiply the others.
    pub params: usize,
    /// How to answer questions about the game.
    pub expansion: Expansion<'a>,
}

impl Problem<'_> {
    /// Decides it with one more condition. A solution has the free variables first.
    pub fn decide(&self, also: Cond, budget: &Budget) -> Result<Decision, Stop> {
        decide(&Sentence::new(&Cond::all([also, self.cond.clone()]), self.free, self.params, self.expansion)?, budget)
    }

    /// The value of a term in a solution.
    pub fn value(&self, term: &Term, solution: &[Int], budget: &Budget) -> Int {
        let known = term
            .substitute(&|slot| Some(Term::Const(solution[self.free.iter().position(|&own| own == slot)?].clone())));
        Evaluator::new(&[], budget).number(&known).unwrap_or_default()
    }

    /// From one solution to one in which the term is least, as far as that can be decided. It is at least `low` in all.
    pub fn least(
        &self,
        term: &Term,
        mut low: Option<Int>,
        mut best: Vec<Int>,
        budget: &Budget,
    ) -> Result<Vec<Int>, Stop> {
        let mut step = Int::ONE;
        loop {
            let value = self.value(term, &best, budget);
            let bound = match &low {
                Some(low) if *low >= value => return Ok(best),
                Some(low) => (low + &step).min(floor(&(low + &value + Int::ONE), &2.into())) - Int::ONE,
                None => &value - &step,
            };
            step = &step * &(&step + &Int::ONE).min(Int::from(1u64 << 32));
            match self.decide(Cond::compare(Compare::Le, term.clone(), Term::Const(bound.clone())), budget)? {
                Decision::Solution(better) => best = better,
                _ => low = Some(bound + Int::ONE),
            }
        }
    }
}
