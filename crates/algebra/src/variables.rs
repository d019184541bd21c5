//! The variables of a search: free ones, and quotients of polynomials in earlier ones.

use grundy_rules::Int;
use rustc_hash::FxHashMap;

use crate::poly::{Poly, Var, floor};

/// Values of variables; one that is missing is 0.
pub type Point = FxHashMap<Var, Int>;

pub fn at(point: &Point, poly: &Poly) -> Int {
    poly.value(&|var| point.get(&var).cloned().unwrap_or_default())
}

#[derive(Default)]
pub struct Variables {
    /// Whether each is a param, or a quotient of params by a number; and for a quotient, its dividend and divisor.
    all: Vec<(bool, Option<(Poly, Poly)>)>,
    quotients: FxHashMap<(Poly, Poly), Var>,
}

impl Variables {
    pub fn free(&mut self, is_param: bool) -> Var {
        self.all.push((is_param, None));
        self.all.len() as Var - 1
    }

    /// `floor(over / under)`. Nothing is known of it unless `under` is positive.
    pub fn quotient(&mut self, over: Poly, under: Poly) -> Var {
        let (is_param, next) = (self.is_fixed(&over) && under.degree() == 0, self.all.len() as Var);
        let var = *self.quotients.entry((over.clone(), under.clone())).or_insert(next);
        self.all.extend((var == next).then_some((is_param, Some((over, under)))));
        var
    }

    pub fn is_param(&self, var: Var) -> bool {
        self.all[var as usize].0
    }

    /// Whether it is made of params alone.
    pub fn is_fixed(&self, poly: &Poly) -> bool {
        poly.vars().all(|var| self.is_param(var))
    }

    pub fn operands(&self, var: Var) -> Option<&(Poly, Poly)> {
        self.all[var as usize].1.as_ref()
    }

    /// These variables and all that they are made of, in increasing order.
    pub fn closure(&self, vars: impl IntoIterator<Item = Var>) -> Vec<Var> {
        let (mut found, mut waiting) = (std::collections::BTreeSet::new(), Vec::from_iter(vars));
        while let Some(var) = waiting.pop() {
            if let (true, Some((over, under))) = (found.insert(var), self.operands(var)) {
                waiting.extend(over.vars().chain(under.vars()));
            }
        }
        found.into_iter().collect()
    }

    /// The value where the free variables are as in `point`.
    pub fn value(&self, point: &Point, poly: &Poly) -> Int {
        poly.value(&|var| match self.operands(var) {
            Some((over, under)) => floor(&self.value(point, over), &self.value(point, under)),
            None => point.get(&var).cloned().unwrap_or_default(),
        })
    }
}
