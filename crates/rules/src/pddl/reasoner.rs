//! Fourier–Motzkin elimination.

use std::cell::Cell;

use crate::Int;
use crate::linear::Linear;

/// Floor division and its remainder, by a number that is not 0.
pub fn divide(a: &Int, b: &Int) -> (Int, Int) {
    a.div_mod(b).expect("divisors are coefficients or moduli, which are never 0")
}

/// Draws consequences from inequalities. When its fuel is spent it draws fewer, which is always sound.
pub struct Reasoner {
    fuel: Cell<usize>,
}

impl Default for Reasoner {
    fn default() -> Self {
        Reasoner { fuel: Cell::new(2_000_000) }
    }
}

impl Reasoner {
    /// Takes `units` of fuel, if so much is left.
    pub fn spend(&self, units: usize) -> bool {
        let left = self.fuel.get().checked_sub(units);
        self.fuel.set(left.unwrap_or(0));
        left.is_some()
    }

    /// Consequences of `system` that do not use `variable`.
    pub fn eliminate(&self, system: &[Linear], variable: usize) -> Vec<Linear> {
        const PAIRS: usize = 400;
        const BITS: u64 = 256;
        let side = |negative| {
            system.iter().filter(move |row| row.uses(variable) && row.weight(variable).is_negative() == negative)
        };
        let uppers: Vec<&Linear> = side(true).collect();
        let derived = side(false)
            .flat_map(|lower| uppers.iter().map(move |&upper| (lower, upper)))
            .take(PAIRS)
            .map(|(lower, upper)| {
                lower.times(upper.weight(variable).abs()).plus(lower.weight(variable), upper).tightened()
            })
            .filter(|row| row.terms.iter().all(|(_, coefficient)| coefficient.bits() <= BITS));
        let mut rows: Vec<Linear> = system.iter().filter(|row| !row.uses(variable)).cloned().chain(derived).collect();
        // Of parallel inequalities, the strongest sorts first.
        rows.sort();
        rows.dedup_by(|later, first| later.terms == first.terms);
        rows
    }

    /// Whether the inequalities are shown to have no integer solution.
    pub fn refutes<'a>(&self, system: impl IntoIterator<Item = &'a Linear>) -> bool {
        if !self.spend(1) {
            return false;
        }
        let mut rows: Vec<Linear> = system.into_iter().cloned().collect();
        while self.spend(rows.len()) {
            if rows.iter().any(|row| row.as_number().is_some_and(|n| n.is_negative())) {
                return true;
            }
            let Some(variable) = rows.iter().filter_map(|row| Some(row.terms.last()?.0)).max() else { break };
            rows = self.eliminate(&rows, variable);
        }
        false
    }

    /// Whether `goal` is shown to follow from the facts.
    pub fn implies<'a>(&self, facts: impl IntoIterator<Item = &'a Linear>, goal: &Linear) -> bool {
        let complement = goal.opposite();
        // The identity map shortens the facts' lifetime to that of `complement`.
        self.refutes(facts.into_iter().map(|fact| -> &Linear { fact }).chain([&complement]))
    }
}
