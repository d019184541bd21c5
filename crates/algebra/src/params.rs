//! What the bounds on the params say about the sign of a polynomial in them.

use std::cell::RefCell;

use grundy_rules::Int;
use rustc_hash::FxHashMap;

use crate::poly::{Poly, Var};
use crate::proof::Fact;
use crate::variables::{Point, at};

/// Facts that make something evident.
pub type Sides = Vec<Fact>;

/// The positive multiple, the bounds with their multipliers, and why those are at least 0.
type Decomposition = (Int, Vec<(Poly, Fact)>, Sides);

#[derive(Default)]
pub struct Params {
    pub bounds: Vec<Fact>,
    /// Values that meet the linear bounds, and are large where they can be.
    pub generic: Point,
    known: RefCell<FxHashMap<Poly, Option<Sides>>>,
}

impl Params {
    pub fn new(bounds: Vec<Fact>, generic: Point) -> Params {
        Params { bounds, generic, known: RefCell::default() }
    }

    pub fn value(&self, poly: &Poly) -> Int {
        at(&self.generic, poly)
    }

    pub fn size(&self, poly: &Poly) -> f64 {
        self.value(poly).to_i64().map_or(f64::NAN, |value| value as f64)
    }

    /// Why the polynomial is at least 0, if the linear bounds show that.
    pub fn natural(&self, poly: &Poly) -> Option<Sides> {
        if let Some(value) = poly.constant() {
            return (!value.is_negative()).then(Vec::new);
        }
        let known = self.known.borrow().get(poly).cloned();
        known.unwrap_or_else(|| {
            let found =
                self.decompose(&poly.clone().tightened(), &[]).map(|(_, terms, sides)| vec![Fact::sum(terms, sides)]);
            self.known.borrow_mut().insert(poly.clone(), found.clone());
            found
        })
    }

    /// Why it is at least 1, and that sign; or likewise for its negative.
    pub fn sign(&self, poly: &Poly) -> Option<(bool, Sides)> {
        let is_positive = self.value(poly) > Int::ZERO;
        Some((is_positive, self.natural(&if is_positive { poly.plus(-1) } else { poly.denied() })?))
    }

    /// A positive multiple of the polynomial as a natural number plus multiples of bounds (after Handelman). Each bound
    /// lowers the degree in one variable, as in Horner's rule; `spent` are the variables so far, the present one last.
    fn decompose(&self, poly: &Poly, spent: &[Var]) -> Option<Decomposition> {
        if self.value(poly).is_negative() {
            return None;
        }
        let mut choices: Vec<Var> = poly.vars().collect();
        choices.sort_unstable();
        choices.dedup();
        let (earlier, choices) = match spent.split_last() {
            _ if choices.is_empty() => return Some((Int::ONE, Vec::new(), Vec::new())),
            Some((last, earlier)) if poly.uses(*last) => (earlier, vec![*last]),
            _ => (spent, choices),
        };
        let is_usable = |bound: &&Fact| bound.degree() == 1 && !earlier.iter().any(|&var| bound.uses(var));
        choices.into_iter().find_map(|var| {
            self.bounds.iter().filter(is_usable).filter(|bound| bound.uses(var)).find_map(|bound| {
                let slope = bound.coefficient(var).offset();
                let times = if slope.is_negative() { -&poly.coefficient(var) } else { poly.coefficient(var) };
                let own = self.natural(&times)?;
                let rest = &poly.scaled(&slope.abs()) - &(&times * bound);
                let (scale, mut terms, sides) = self.decompose(&rest, &[earlier, &[var]].concat())?;
                terms.push((times.scaled(&scale), bound.clone()));
                Some((scale * slope.abs(), terms, [own, sides].concat()))
            })
        })
    }
}
