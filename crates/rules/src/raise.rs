//! Typed trees back to syntax, with params and `def`s written out.
#![allow(missing_docs)]

use std::collections::BTreeMap;

use crate::ast::phrases::affine;
use crate::ast::{Binding, Connective, Expr, Form, Name};
use crate::ir::{Binary, Binder, Compare, Cond, Predicate, Range, Real, Slot, Term, Unary};
use crate::{Game, Rule, Span, Surd};

/// What each variable is written as. Trees that ask about the game, or have aggregates, give `None`.
#[derive(Clone)]
pub struct Names<'a> {
    game: &'a Game,
    slots: BTreeMap<Slot, Expr>,
    /// Names that a new variable must not hide.
    taken: Vec<String>,
}

impl<'a> Names<'a> {
    /// The coordinates, by their own names.
    pub fn new(game: &'a Game) -> Self {
        let slots = game.coordinates.iter().map(|name| Expr::name(name)).enumerate().collect();
        Names { game, slots, taken: Vec::new() }
    }

    pub fn set(&mut self, slot: Slot, value: Expr) {
        self.slots.insert(slot, value);
    }

    /// Gives the variable a name that hides nothing: the one wanted, if it is free.
    pub fn declare(&mut self, slot: Slot, wanted: &str) -> String {
        let numbered = |number| if number == 0 { wanted.to_owned() } else { format!("{wanted}{number}") };
        let is_free = |name: &String| !self.game.declares(name) && !self.taken.contains(name);
        let name = (0..).map(numbered).find(is_free).unwrap_or_default();
        self.taken.push(name.clone());
        self.set(slot, Expr::name(&name));
        name
    }

    pub fn terms(&self, terms: &[Term]) -> Option<Vec<Expr>> {
        terms.iter().map(|term| self.term(term)).collect()
    }

    pub fn term(&self, term: &Term) -> Option<Expr> {
        Some(match term {
            Term::Const(value) => value.clone().into(),
            Term::Var(slot) => self.slots.get(slot)?.clone(),
            Term::Unary(Unary::Neg, a) => -self.term(a)?,
            Term::Unary(op, a) => Expr::call(op.name(), [self.term(a)?]),
            Term::Binary(op, a, b) => self.term(a)?.apply(*op, self.term(b)?),
            Term::If(test, a, b) => self.cond(test)?.choice(self.term(a)?, self.term(b)?),
            Term::Floor(real) => Expr::call("floor", [self.real(real)?]),
            Term::Measure(..) | Term::Flat(..) | Term::Aggregate(_) => return None,
        })
    }

    fn real(&self, real: &Real) -> Option<Expr> {
        Some(match real {
            Real::Const(value) => surd(value)?,
            Real::Term(term) => self.term(term)?,
            Real::Neg(a) => -self.real(a)?,
            Real::Abs(a) => Expr::call("abs", [self.real(a)?]),
            Real::Inverse(a) => Expr::from(1).over(self.real(a)?),
            Real::Add(a, b) => self.real(a)? + self.real(b)?,
            Real::Mul(a, b) => self.real(a)? * self.real(b)?,
            Real::Min(a, b) => self.real(a)?.apply(Binary::Min, self.real(b)?),
            Real::Pow(a, b) => self.real(a)?.binary(Binary::Pow, self.term(b)?),
        })
    }

    pub fn cond(&self, cond: &Cond) -> Option<Expr> {
        let each = |conds: &[Cond]| conds.iter().map(|cond| self.cond(cond)).collect::<Option<Vec<_>>>();
        Some(match cond {
            Cond::Const(value) => Expr::truth(*value),
            Cond::Compare(op, a, b) => self.term(a)?.compare(*op, self.term(b)?),
            Cond::Predicate(Predicate::Pow, a, base) => Expr::call("ispow", [self.term(a)?, self.term(base)?]),
            Cond::Predicate(Predicate::Prime, a, _) => Expr::call("isprime", [self.term(a)?]),
            Cond::Predicate(Predicate::Square, a, _) => Expr::call("issquare", [self.term(a)?]),
            Cond::Predicate(Predicate::Fib, a, _) => Expr::call("isfib", [self.term(a)?]),
            Cond::Member(a, values) => self.term(a)?.among(values.iter().cloned(), false),
            Cond::Not(a) => !self.cond(a)?,
            Cond::And(parts) => Expr::all(each(parts)?),
            Cond::Or(parts) => Expr::any(each(parts)?),
            Cond::Iff(a, b) => self.cond(a)?.connect(Connective::Iff, self.cond(b)?),
            Cond::If(test, a, b) => self.cond(test)?.choice(self.cond(a)?, self.cond(b)?),
            Cond::Exists(binder, body) | Cond::Forall(binder, body) => {
                let (mut inner, range) = (self.clone(), self.range(&binder.range)?);
                let name =
                    |(&slot, name): (&Slot, &String)| Name { text: inner.declare(slot, name), span: Span::default() };
                let names = binder.slots.iter().zip(&binder.names).map(name).collect();
                let (exists, binders) = (matches!(cond, Cond::Exists(..)), vec![Binding { names, index: None, range }]);
                Form::Quantified { exists, binders, body: inner.cond(body)?.into() }.into()
            }
            Cond::Outcome(..) => return None,
        })
    }

    /// `Some(None)` for the naturals.
    fn range(&self, range: &Range) -> Option<Option<Expr>> {
        Some(Some(match range {
            Range::Naturals => return Some(None),
            Range::Interval(low, high) => Form::Interval(self.term(low)?.into(), self.term(high)?.into()).into(),
            Range::Set(all) => {
                Form::Set(all.iter().map(|tuple| self.terms(tuple).map(Expr::tuple)).collect::<Option<_>>()?).into()
            }
            Range::Divisors(n) => Expr::call("divisors", [self.term(n)?]),
            Range::Heaps | Range::Partitions(_) | Range::Members(_) => return None,
        }))
    }

    /// That the variables lie in their range.
    fn within(&self, binder: &Binder) -> Option<Expr> {
        let own =
            Expr::tuple(binder.slots.iter().map(|slot| self.slots.get(slot).cloned()).collect::<Option<Vec<_>>>()?);
        Some(match self.range(&binder.range)??.form {
            Form::Interval(low, high) => {
                Expr::all([own.clone().compare(Compare::Ge, *low), own.compare(Compare::Le, *high)])
            }
            Form::Set(members) if binder.slots.len() > 1 => {
                Expr::any(members.into_iter().map(|one| own.clone().equals(one)))
            }
            range => Form::In { member: own.into(), range: Box::new(range.into()), negated: false }.into(),
        })
    }

    /// The parts that the rule leaves, and the conditions on which it is legal. Its variables must have been set.
    pub fn rule(&self, rule: &Rule) -> Option<(Vec<Vec<Expr>>, Vec<Expr>)> {
        let parts: Vec<Vec<Expr>> = rule.parts.iter().map(|part| self.terms(part)).collect::<Option<_>>()?;
        let mut legal = vec![!self.cond(&self.game.end)?];
        for binder in &rule.loops {
            legal.push(self.within(binder)?);
        }
        legal.push(self.cond(&rule.guard)?);
        for part in &parts {
            let changed = part.iter().enumerate().filter(|(slot, term)| self.slots.get(slot) != Some(term));
            legal.extend(changed.map(|(_, term)| term.clone().compare(Compare::Ge, 0)));
            let mut there = self.clone();
            part.iter().enumerate().for_each(|(slot, term)| there.set(slot, term.clone()));
            legal.push(there.cond(&self.game.domain)?);
        }
        let mut kept: Vec<Expr> = Vec::new();
        for own in Expr::all(legal).tidied().operands(Connective::And) {
            kept.extend((!kept.contains(own) && *own != Expr::truth(true)).then(|| own.clone()));
        }
        let tidied = |part: Vec<Expr>| part.into_iter().map(Expr::tidied).collect();
        rule.spreads.is_empty().then(|| (parts.into_iter().map(tidied).collect(), kept))
    }
}

fn surd(value: &Surd) -> Option<Expr> {
    if *value == Surd::phi() {
        return Some(Expr::name("phi"));
    }
    let root = Expr::call("sqrt", [value.radicand.into()]);
    let top = affine([(value.irrational.to_i64()?, &root)], value.rational.to_i64()?);
    Some(if value.denominator == 1.into() { top } else { top.over(value.denominator.clone().into()) })
}

pub fn coordinates(game: &Game) -> Vec<Expr> {
    game.coordinates.iter().map(|name| Expr::name(name)).collect()
}
