//! Rebuilding the trees. With [`super::Node`], which reads them, this is all the code that knows only their structure.

use super::{Aggregate, Binder, Cond, Range, Real, Slot, Term};

/// A pass that rebuilds a tree and folds its constants. It overrides the nodes that it cares about, and hands the
/// others back to [`Term::map`] and [`Cond::map`].
pub trait Fold: Sized {
    /// What a term becomes.
    fn term(&mut self, term: &Term) -> Term {
        term.map(self)
    }

    /// What a condition becomes.
    fn cond(&mut self, cond: &Cond) -> Cond {
        cond.map(self)
    }

    /// What a slot becomes where a binder declares it.
    fn slot(&mut self, slot: Slot) -> Slot {
        slot
    }

    /// Runs `body`, which rebuilds all that lies in the scope of the binder.
    fn under<T>(&mut self, _binder: &Binder, body: impl FnOnce(&mut Self) -> T) -> T {
        body(self)
    }

    /// What nested loops become, and what `body` makes of all that lies inside them.
    fn loops<T>(&mut self, binders: &[Binder], body: impl FnOnce(&mut Self) -> T) -> (Vec<Binder>, T) {
        let Some((first, rest)) = binders.split_first() else { return (Vec::new(), body(self)) };
        let own = first.map(self);
        let (inner, result) = self.under(first, |fold| fold.loops(rest, body));
        (std::iter::once(own).chain(inner).collect(), result)
    }

    /// What a tuple becomes.
    fn terms(&mut self, terms: &[Term]) -> Vec<Term> {
        terms.iter().map(|term| self.term(term)).collect()
    }
}

/// Replaces the variables for which it gives a term.
pub type Substitution<'a> = &'a dyn Fn(Slot) -> Option<Term>;

struct Substituter<'a> {
    with: Substitution<'a>,
    bound: Vec<Slot>,
}

impl Fold for Substituter<'_> {
    fn term(&mut self, term: &Term) -> Term {
        match term {
            Term::Var(slot) if !self.bound.contains(slot) => (self.with)(*slot).unwrap_or(Term::Var(*slot)),
            _ => term.map(self),
        }
    }

    fn under<T>(&mut self, binder: &Binder, body: impl FnOnce(&mut Self) -> T) -> T {
        body(&mut Substituter { with: self.with, bound: [&self.bound[..], &binder.slots].concat() })
    }
}

impl Term {
    /// The term with the fold applied to its children.
    #[must_use]
    pub fn map(&self, fold: &mut impl Fold) -> Term {
        match self {
            Term::Const(_) | Term::Var(_) => self.clone(),
            Term::Unary(op, a) => Term::unary(*op, fold.term(a)),
            Term::Binary(op, a, b) => Term::binary(*op, fold.term(a), fold.term(b)),
            Term::If(test, a, b) => Term::choice(fold.cond(test), fold.term(a), fold.term(b)),
            Term::Floor(x) => Term::floor(*x.map(fold)),
            Term::Measure(measure, tuple) => Term::Measure(*measure, fold.terms(tuple)),
            Term::Flat(measure, tuple) => Term::Flat(*measure, fold.terms(tuple)),
            Term::Aggregate(own) => {
                let (binders, (guard, body)) =
                    fold.loops(&own.binders, |fold| (fold.cond(&own.guard), fold.term(&own.body)));
                Term::Aggregate(Box::new(Aggregate { op: own.op, binders, guard, body }))
            }
        }
    }

    /// The term with free variables replaced, and constants folded.
    #[must_use]
    pub fn substitute(&self, with: Substitution) -> Term {
        Substituter { with, bound: Vec::new() }.term(self)
    }
}

impl Real {
    fn map(&self, fold: &mut impl Fold) -> Box<Real> {
        Box::new(match self {
            Real::Const(_) => self.clone(),
            Real::Term(term) => Real::Term(fold.term(term)),
            Real::Neg(a) => Real::Neg(a.map(fold)),
            Real::Abs(a) => Real::Abs(a.map(fold)),
            Real::Inverse(a) => Real::Inverse(a.map(fold)),
            Real::Add(a, b) => Real::Add(a.map(fold), b.map(fold)),
            Real::Mul(a, b) => Real::Mul(a.map(fold), b.map(fold)),
            Real::Min(a, b) => Real::Min(a.map(fold), b.map(fold)),
            Real::Pow(a, exponent) => Real::Pow(a.map(fold), fold.term(exponent)),
        })
    }
}

impl Cond {
    /// The condition with the fold applied to its children.
    #[must_use]
    pub fn map(&self, fold: &mut impl Fold) -> Cond {
        match self {
            Cond::Const(_) => self.clone(),
            Cond::Compare(op, a, b) => Cond::compare(*op, fold.term(a), fold.term(b)),
            Cond::Predicate(op, a, base) => Cond::predicate(*op, fold.term(a), fold.term(base)),
            Cond::Member(a, values) => Cond::member(fold.term(a), values.clone()),
            Cond::Not(a) => fold.cond(a).negated(),
            Cond::And(all) => Cond::all(all.iter().map(|a| fold.cond(a))),
            Cond::Or(all) => Cond::any(all.iter().map(|a| fold.cond(a))),
            Cond::Iff(a, b) => Cond::Iff(fold.cond(a).into(), fold.cond(b).into()),
            Cond::If(test, a, b) => Cond::choice(fold.cond(test), fold.cond(a), fold.cond(b)),
            Cond::Exists(binder, body) | Cond::Forall(binder, body) => {
                let quantifier = if matches!(self, Cond::Exists(..)) { Cond::Exists } else { Cond::Forall };
                quantifier(binder.map(fold).into(), fold.under(binder, |fold| fold.cond(body)).into())
            }
            Cond::Outcome(outcome, tuple) => Cond::Outcome(*outcome, fold.terms(tuple)),
        }
    }

    /// The condition with free variables replaced, and constants folded.
    #[must_use]
    pub fn substitute(&self, with: Substitution) -> Cond {
        Substituter { with, bound: Vec::new() }.cond(self)
    }
}

impl Binder {
    /// The binder with the fold applied to its slots and its range.
    #[must_use]
    pub fn map(&self, fold: &mut impl Fold) -> Binder {
        let range = match &self.range {
            Range::Naturals => Range::Naturals,
            Range::Interval(low, high) => Range::Interval(fold.term(low), fold.term(high)),
            Range::Set(tuples) => Range::Set(tuples.iter().map(|tuple| fold.terms(tuple)).collect()),
            Range::Divisors(n) => Range::Divisors(fold.term(n)),
            Range::Heaps => Range::Heaps,
            Range::Partitions(n) => Range::Partitions(fold.term(n)),
            Range::Members(list) => Range::Members(fold.term(list)),
        };
        Binder { slots: self.slots.iter().map(|&slot| fold.slot(slot)).collect(), names: self.names.clone(), range }
    }

    /// The binder with the variables of its range replaced.
    #[must_use]
    pub fn substitute(&self, with: Substitution) -> Binder {
        self.map(&mut Substituter { with, bound: Vec::new() })
    }
}
