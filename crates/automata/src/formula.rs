//! First-order formulas over the natural numbers, with automata as extra predicates.

use std::collections::BTreeSet;
use std::ops::{Add, Mul, Neg, Not, Sub};
use std::sync::Arc;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use crate::{Relation, Var};

/// A sum of multiples of variables, plus a constant.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Linear {
    /// By increasing variable; no coefficient is 0.
    pub(crate) terms: Vec<(Var, BigInt)>,
    pub(crate) constant: BigInt,
}

impl Linear {
    /// One variable.
    pub fn var(var: Var) -> Linear {
        Linear { terms: vec![(var, BigInt::one())], constant: BigInt::zero() }
    }

    /// A constant.
    pub fn number(value: impl Into<BigInt>) -> Linear {
        Linear { terms: Vec::new(), constant: value.into() }
    }

    /// The variables with their coefficients.
    pub fn terms(&self) -> &[(Var, BigInt)] {
        &self.terms
    }

    /// The constant part.
    pub fn constant(&self) -> &BigInt {
        &self.constant
    }

    /// The value, if no variable occurs.
    pub fn as_constant(&self) -> Option<&BigInt> {
        self.terms.is_empty().then_some(&self.constant)
    }

    /// The variable, if that is all there is.
    pub fn as_var(&self) -> Option<Var> {
        match &self.terms[..] {
            [(var, coefficient)] if coefficient.is_one() && self.constant.is_zero() => Some(*var),
            _ => None,
        }
    }

    /// Whether no part is negative, so that the value never is.
    pub fn is_natural(&self) -> bool {
        !self.constant.is_negative() && self.terms.iter().all(|(_, coefficient)| coefficient.is_positive())
    }

    pub(crate) fn coefficient(&self, var: Var) -> Option<&BigInt> {
        self.terms.iter().find(|(own, _)| *own == var).map(|(_, coefficient)| coefficient)
    }

    fn substitute(&self, var: Var, value: &Linear) -> Linear {
        match self.coefficient(var) {
            Some(coefficient) => self.clone() + (value.clone() - Linear::var(var)) * coefficient.clone(),
            None => self.clone(),
        }
    }

    /// Divided by the gcd of the coefficients, the constant rounded down; and whether that was exact.
    fn primitive(mut self) -> (Linear, bool) {
        let gcd =
            self.terms.iter().fold(BigInt::zero(), |gcd, (_, coefficient)| gcd.gcd(coefficient)).max(BigInt::one());
        self.terms.iter_mut().for_each(|(_, coefficient)| *coefficient /= &gcd);
        let (constant, remainder) = self.constant.div_mod_floor(&gcd);
        (Linear { constant, ..self }, remainder.is_zero())
    }
}

impl Add for Linear {
    type Output = Linear;
    fn add(mut self, other: Linear) -> Linear {
        for (var, coefficient) in other.terms {
            match self.terms.binary_search_by_key(&var, |(own, _)| *own) {
                Ok(index) => self.terms[index].1 += coefficient,
                Err(index) => self.terms.insert(index, (var, coefficient)),
            }
        }
        self.terms.retain(|(_, coefficient)| !coefficient.is_zero());
        self.constant += other.constant;
        self
    }
}

impl Add<i64> for Linear {
    type Output = Linear;
    fn add(self, constant: i64) -> Linear {
        self + Linear::number(constant)
    }
}

impl<T: Into<BigInt>> Mul<T> for Linear {
    type Output = Linear;
    fn mul(mut self, factor: T) -> Linear {
        let factor = factor.into();
        self.terms.retain(|_| !factor.is_zero());
        self.terms.iter_mut().for_each(|(_, coefficient)| *coefficient *= &factor);
        self.constant *= factor;
        self
    }
}

impl Neg for Linear {
    type Output = Linear;
    fn neg(self) -> Linear {
        self * -1
    }
}

impl Sub for Linear {
    type Output = Linear;
    fn sub(self, other: Linear) -> Linear {
        self + -other
    }
}

impl std::iter::Sum for Linear {
    fn sum<I: Iterator<Item = Linear>>(parts: I) -> Linear {
        parts.fold(Linear::default(), Add::add)
    }
}

/// A formula. Build it with the constructors, which fold what is evident.
///
/// A variable that is bound somewhere must be free nowhere outside its quantifiers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Formula {
    Const(bool),
    Zero(Linear),
    NonNegative(Linear),
    /// The remainder by the modulus is one of those listed, in increasing order.
    Residue(Linear, u32, Vec<u32>),
    /// The relation holds of these variables, taken in the order of its own.
    Apply(Arc<Relation>, Vec<Var>),
    Not(Box<Formula>),
    And(Vec<Formula>),
    Or(Vec<Formula>),
    Iff(Box<Formula>, Box<Formula>),
    Exists(Vec<Var>, Box<Formula>),
}

impl Formula {
    /// `a == b`.
    pub fn equal(a: Linear, b: Linear) -> Formula {
        let (form, exact) = (a - b).primitive();
        let form = if form.terms.first().is_some_and(|(_, first)| first.is_negative()) { -form } else { form };
        match form.as_constant() {
            Some(value) => Formula::Const(value.is_zero()),
            None if !exact || (form.clone() + -1).is_natural() => Formula::Const(false),
            None => Formula::Zero(form),
        }
    }

    /// `a <= b`.
    pub fn at_most(a: Linear, b: Linear) -> Formula {
        match (b - a).primitive().0 {
            form if form.is_natural() => Formula::Const(true),
            form if (-form.clone() + -1).is_natural() => Formula::Const(false),
            form => Formula::NonNegative(form),
        }
    }

    /// `a < b`.
    pub fn less(a: Linear, b: Linear) -> Formula {
        Formula::at_most(a + 1, b)
    }

    /// `form % modulus in residues`; the modulus is positive.
    pub fn residue(mut form: Linear, modulus: u32, residues: &[u32]) -> Formula {
        let big = BigInt::from(modulus);
        form.terms.iter_mut().for_each(|(_, coefficient)| *coefficient = coefficient.mod_floor(&big));
        form.terms.retain(|(_, coefficient)| !coefficient.is_zero());
        let shift = u64::try_from((-std::mem::take(&mut form.constant)).mod_floor(&big)).unwrap_or_default();
        let shifted =
            residues.iter().filter(|&&r| r < modulus).map(|&r| ((u64::from(r) + shift) % u64::from(modulus)) as u32);
        let residues: Vec<u32> = shifted.collect::<BTreeSet<u32>>().into_iter().collect();
        match residues.first() {
            first if first.is_none() || form.terms.is_empty() || residues.len() == modulus as usize => {
                Formula::Const(first == Some(&0))
            }
            _ => Formula::Residue(form, modulus, residues),
        }
    }

    /// A relation on its own variables.
    pub fn of(relation: &Arc<Relation>) -> Formula {
        Formula::Apply(relation.clone(), relation.vars().to_vec())
    }

    /// The conjunction.
    pub fn all(parts: impl IntoIterator<Item = Formula>) -> Formula {
        Formula::junction(parts, true)
    }

    /// The disjunction.
    pub fn any(parts: impl IntoIterator<Item = Formula>) -> Formula {
        Formula::junction(parts, false)
    }

    fn junction(parts: impl IntoIterator<Item = Formula>, and: bool) -> Formula {
        let mut kept = Vec::new();
        for part in parts {
            match part {
                Formula::Const(value) if value == and => {}
                Formula::Const(_) => return part,
                Formula::And(inner) if and => kept.extend(inner),
                Formula::Or(inner) if !and => kept.extend(inner),
                other => kept.push(other),
            }
        }
        match kept.len() {
            0 | 1 => kept.pop().unwrap_or(Formula::Const(and)),
            _ if and => Formula::And(kept),
            _ => Formula::Or(kept),
        }
    }

    /// The equivalence.
    pub fn iff(a: Formula, b: Formula) -> Formula {
        match (a, b) {
            (Formula::Const(true), other) | (other, Formula::Const(true)) => other,
            (Formula::Const(false), other) | (other, Formula::Const(false)) => !other,
            (a, b) => Formula::Iff(Box::new(a), Box::new(b)),
        }
    }

    /// Some natural values of `vars` satisfy `body`.
    pub fn exists(vars: Vec<Var>, body: Formula) -> Formula {
        if vars.is_empty() || matches!(body, Formula::Const(_)) { body } else { Formula::Exists(vars, Box::new(body)) }
    }

    fn parts(&self) -> Vec<&Formula> {
        match self {
            Formula::Not(a) | Formula::Exists(_, a) => vec![a],
            Formula::And(parts) | Formula::Or(parts) => parts.iter().collect(),
            Formula::Iff(a, b) => vec![a, b],
            _ => Vec::new(),
        }
    }

    /// The formulas that it is evidently the disjunction of.
    pub(crate) fn alternatives(&self) -> Option<Vec<Formula>> {
        let zero = Linear::default;
        match self {
            Formula::Or(cases) => Some(cases.clone()),
            Formula::Not(inner) => match &**inner {
                Formula::And(parts) => Some(parts.iter().cloned().map(Not::not).collect()),
                Formula::Zero(form) => {
                    Some(vec![Formula::less(form.clone(), zero()), Formula::less(zero(), form.clone())])
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// The variables that occur outside their quantifiers.
    pub(crate) fn free_variables(&self) -> BTreeSet<Var> {
        match self {
            Formula::Zero(form) | Formula::NonNegative(form) | Formula::Residue(form, ..) => {
                form.terms.iter().map(|(var, _)| *var).collect()
            }
            Formula::Apply(_, vars) => vars.iter().copied().collect(),
            Formula::Exists(vars, body) => {
                body.free_variables().into_iter().filter(|var| !vars.contains(var)).collect()
            }
            _ => self.parts().iter().flat_map(|part| part.free_variables()).collect(),
        }
    }

    /// Whether an automaton is applied to the variable.
    pub(crate) fn applies_to(&self, var: Var) -> bool {
        matches!(self, Formula::Apply(_, vars) if vars.contains(&var))
            || self.parts().iter().any(|part| part.applies_to(var))
    }

    /// Whether a quantifier binds the variable.
    pub(crate) fn binds(&self, var: Var) -> bool {
        matches!(self, Formula::Exists(vars, _) if vars.contains(&var))
            || self.parts().iter().any(|part| part.binds(var))
    }

    /// Whether the variable occurs.
    pub(crate) fn mentions(&self, var: Var) -> bool {
        match self {
            Formula::Zero(form) | Formula::NonNegative(form) | Formula::Residue(form, ..) => {
                form.coefficient(var).is_some()
            }
            Formula::Apply(_, vars) => vars.contains(&var),
            _ => self.parts().iter().any(|part| part.mentions(var)),
        }
    }

    /// The formula with every linear atom rewritten, and the arguments of automata renamed.
    pub fn map(&self, form: &mut dyn FnMut(&Linear) -> Linear, name: &dyn Fn(Var) -> Var) -> Formula {
        match self {
            Formula::Const(_) => self.clone(),
            Formula::Zero(a) => Formula::equal(form(a), Linear::default()),
            Formula::NonNegative(a) => Formula::at_most(Linear::default(), form(a)),
            Formula::Residue(a, modulus, residues) => Formula::residue(form(a), *modulus, residues),
            Formula::Apply(relation, vars) => {
                Formula::Apply(relation.clone(), vars.iter().map(|&var| name(var)).collect())
            }
            Formula::Not(a) => !a.map(form, name),
            Formula::And(parts) => Formula::all(parts.iter().map(|part| part.map(form, name))),
            Formula::Or(parts) => Formula::any(parts.iter().map(|part| part.map(form, name))),
            Formula::Iff(a, b) => Formula::iff(a.map(form, name), b.map(form, name)),
            Formula::Exists(vars, body) => Formula::exists(vars.clone(), body.map(form, name)),
        }
    }

    /// If an automaton is applied to `var`, then `value` must be a variable.
    pub(crate) fn substitute(&self, var: Var, value: &Linear) -> Formula {
        self.map(&mut |form| form.substitute(var, value), &|own| value.as_var().filter(|_| own == var).unwrap_or(own))
    }
}

impl Not for Formula {
    type Output = Formula;
    fn not(self) -> Formula {
        match self {
            Formula::Const(value) => Formula::Const(!value),
            Formula::Not(inner) => *inner,
            Formula::NonNegative(form) => Formula::less(form, Linear::default()),
            Formula::Or(parts) => Formula::all(parts.into_iter().map(Not::not)),
            other => Formula::Not(Box::new(other)),
        }
    }
}
