//! Constructors that fold constants.

use super::{Binary, Compare, Cond, Predicate, Real, Term, Unary};
use crate::{Int, Surd};

impl Term {
    /// A constant.
    pub fn number(value: impl Into<Int>) -> Term {
        Term::Const(value.into())
    }

    /// The value, if the term is a constant.
    pub fn constant(&self) -> Option<&Int> {
        if let Term::Const(value) = self { Some(value) } else { None }
    }

    /// `op(a)`, folded if that is a constant. An error is left to arise when, and if, the term is evaluated.
    pub fn unary(op: Unary, a: Term) -> Term {
        a.constant().and_then(|a| op.apply(a).ok()).map_or_else(|| Term::Unary(op, Box::new(a)), Term::Const)
    }

    /// `a op b`, folded likewise.
    pub fn binary(op: Binary, a: Term, b: Term) -> Term {
        match a.constant().zip(b.constant()).and_then(|(a, b)| op.apply(a, b).ok()) {
            Some(value) => Term::Const(value),
            None => Term::Binary(op, Box::new(a), Box::new(b)),
        }
    }

    /// `if test then a else b`, folded likewise.
    pub fn choice(test: Cond, a: Term, b: Term) -> Term {
        match test {
            Cond::Const(true) => a,
            Cond::Const(false) => b,
            test => Term::If(Box::new(test), Box::new(a), Box::new(b)),
        }
    }

    /// `floor(x)`, folded likewise.
    pub fn floor(x: Real) -> Term {
        match x.constant() {
            Some(value) => Term::Const(value.floor()),
            None => Term::Floor(Box::new(x)),
        }
    }
}

impl Real {
    /// The value, if only constants occur and evaluating them is no error.
    pub fn constant(&self) -> Option<Surd> {
        self.value(&mut |term| term.constant().cloned().ok_or(None)).ok()
    }

    /// The value, given those of the terms inside.
    pub(crate) fn value<E: From<crate::Error>>(&self, of: &mut dyn FnMut(&Term) -> Result<Int, E>) -> Result<Surd, E> {
        Ok(match self {
            Real::Const(value) => value.clone(),
            Real::Term(term) => of(term)?.into(),
            Real::Neg(a) => a.value(of)?.negated(),
            Real::Abs(a) => {
                let a = a.value(of)?;
                if a.is_negative() { a.negated() } else { a }
            }
            Real::Inverse(a) => a.value(of)?.inverse()?,
            Real::Add(a, b) => a.value(of)?.plus(&b.value(of)?)?,
            Real::Mul(a, b) => a.value(of)?.times(&b.value(of)?)?,
            Real::Min(a, b) => {
                let (a, b) = (a.value(of)?, b.value(of)?);
                if a.plus(&b.negated())?.is_negative() { a } else { b }
            }
            Real::Pow(a, exponent) => a.value(of)?.power(&of(exponent)?)?,
        })
    }
}

impl Cond {
    /// `a op b`, folded if that is a constant.
    pub fn compare(op: Compare, a: Term, b: Term) -> Cond {
        match a.constant().zip(b.constant()) {
            Some((a, b)) => Cond::Const(op.holds(a, b)),
            None => Cond::Compare(op, a, b),
        }
    }

    /// `op(a, base)`, folded likewise.
    pub fn predicate(op: Predicate, a: Term, base: Term) -> Cond {
        match a.constant().zip(base.constant()).and_then(|(a, base)| op.apply(a, base).ok()) {
            Some(value) => Cond::Const(value),
            None => Cond::Predicate(op, a, base),
        }
    }

    /// `a in values`, folded likewise.
    pub fn member(a: Term, mut values: Vec<Int>) -> Cond {
        values.sort();
        values.dedup();
        match a.constant() {
            Some(a) => Cond::Const(values.contains(a)),
            None => Cond::Member(a, values),
        }
    }

    /// `not self`, folded likewise.
    #[must_use]
    pub fn negated(self) -> Cond {
        match self {
            Cond::Const(value) => Cond::Const(!value),
            Cond::Not(inner) => *inner,
            other => Cond::Not(Box::new(other)),
        }
    }

    /// The conjunction, flattened and folded.
    pub fn all(parts: impl IntoIterator<Item = Cond>) -> Cond {
        Cond::junction(parts, true)
    }

    /// The disjunction, flattened and folded.
    pub fn any(parts: impl IntoIterator<Item = Cond>) -> Cond {
        Cond::junction(parts, false)
    }

    fn junction(parts: impl IntoIterator<Item = Cond>, and: bool) -> Cond {
        let mut kept = Vec::new();
        for part in parts {
            match part {
                Cond::Const(value) if value == and => {}
                // What stands before a deciding constant is still evaluated, and may be an error.
                Cond::Const(_) => {
                    kept.push(part);
                    break;
                }
                Cond::And(inner) if and => kept.extend(inner),
                Cond::Or(inner) if !and => kept.extend(inner),
                other => kept.push(other),
            }
        }
        match kept.len() {
            0 | 1 => kept.pop().unwrap_or(Cond::Const(and)),
            _ if and => Cond::And(kept),
            _ => Cond::Or(kept),
        }
    }

    /// `if test then a else b`, folded likewise.
    pub fn choice(test: Cond, a: Cond, b: Cond) -> Cond {
        match test {
            Cond::Const(true) => a,
            Cond::Const(false) => b,
            test => Cond::If(Box::new(test), Box::new(a), Box::new(b)),
        }
    }

    /// The parts of a conjunction; of anything else, itself.
    pub fn conjuncts(&self) -> &[Cond] {
        match self {
            Cond::And(all) => all,
            Cond::Const(true) => &[],
            other => std::slice::from_ref(other),
        }
    }
}
