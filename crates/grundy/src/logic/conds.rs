//! Conditions as first-order formulas.

use std::sync::Arc;

use grundy_automata::{Digitwise, Formula, Linear, Relation, Var};
use grundy_rules::Int;
use grundy_rules::ir::{Binary, Binder, Compare, Cond, Node, Outcome, Predicate, Range, Slot, Term};

use super::case::{Case, Counter, UNROLL, is_count, remainder, with_counts_modulo};
use super::limits::{Obstacle, Result};
use super::translator::{Mode, Translator};
use crate::trees::within;

impl Translator<'_> {
    pub fn cond(&mut self, cond: &Cond, mode: Mode) -> Result<Formula> {
        self.arithmetic.limits.spend(500)?;
        Ok(match cond {
            Cond::Const(value) => Formula::Const(*value),
            Cond::Not(a) => !self.cond(a, mode.flipped())?,
            Cond::And(parts) => Formula::all(self.conds(parts, mode)?),
            Cond::Or(parts) => Formula::any(self.conds(parts, mode)?),
            Cond::Iff(a, b) if self.is_exact(Node::Cond(cond)) => {
                Formula::iff(self.cond(a, mode)?, self.cond(b, mode)?)
            }
            Cond::Iff(a, b) => self.choice(a, b, &b.clone().negated(), mode)?,
            Cond::If(test, a, b) => self.choice(test, a, b, mode)?,
            Cond::Exists(binder, body) => self.exists(binder, body, mode)?,
            Cond::Forall(binder, body) => !self.exists(binder, &body.clone().negated(), mode.flipped())?,
            Cond::Compare(op, a, b) => self.compare(*op, a, b, mode)?,
            Cond::Member(a, values) => self.member(a, values, mode)?,
            Cond::Predicate(op, a, base) => self.predicate(*op, a, base, mode)?,
            Cond::Outcome(outcome, tuple) => {
                let cases = self.value_of(tuple, true)?;
                let op = if *outcome == Outcome::P { Compare::Eq } else { Compare::Gt };
                self.atom(cases, self.is_exact(Node::Cond(cond)), mode, |value| relate(op, value, Linear::default()))
            }
        })
    }

    fn conds(&mut self, parts: &[Cond], mode: Mode) -> Result<Vec<Formula>> {
        parts.iter().map(|part| self.cond(part, mode)).collect()
    }

    fn choice(&mut self, test: &Cond, a: &Cond, b: &Cond, mode: Mode) -> Result<Formula> {
        let yes = Formula::all([self.cond(test, mode)?, self.cond(a, mode)?]);
        Ok(Formula::any([yes, Formula::all([!self.cond(test, mode.flipped())?, self.cond(b, mode)?])]))
    }

    /// `holds` of a term's value. With inexact cases, several may apply at once.
    fn atom(&self, cases: Vec<Case>, exact: bool, mode: Mode, holds: impl Fn(Linear) -> Formula) -> Formula {
        let some = |truth: bool| {
            let test = |case: &Case| if truth { holds(case.value.clone()) } else { !holds(case.value.clone()) };
            Formula::any(cases.iter().map(|case| case.such_that(test(case))))
        };
        if exact || mode == Mode::May { some(true) } else { Formula::all([some(true), !some(false)]) }
    }

    fn test(&mut self, term: &Term, mode: Mode, holds: impl Fn(Linear) -> Formula) -> Result<Formula> {
        let cases = self.term(term)?;
        Ok(self.atom(cases, self.is_exact(Node::Term(term)), mode, holds))
    }

    /// `var` is the term's value.
    pub fn equate(&mut self, var: Linear, term: &Term) -> Result<Formula> {
        self.test(term, Mode::May, |value| Formula::equal(var.clone(), value))
    }

    fn compare(&mut self, op: Compare, a: &Term, b: &Term, mode: Mode) -> Result<Formula> {
        let difference = |a: &Term, b: &Term| Term::Binary(Binary::Sub, Box::new(a.clone()), Box::new(b.clone()));
        let successor = |term: &Term| Term::binary(Binary::Add, term.clone(), Term::number(1));
        let is_divisor = |d: &Term| d.constant().and_then(Int::to_i64).is_some_and(|d| (1..=64).contains(&d));
        match (op, a, b) {
            (Compare::Gt, ..) => self.compare(Compare::Lt, b, a, mode),
            (Compare::Ge, ..) => self.compare(Compare::Le, b, a, mode),
            // Two plain bounds are cheaper than a track for the minimum.
            (Compare::Lt | Compare::Le, _, Term::Binary(Binary::Min, x, y)) => {
                Ok(Formula::all([self.compare(op, a, x, mode)?, self.compare(op, a, y, mode)?]))
            }
            (Compare::Lt | Compare::Le, Term::Binary(Binary::Max, x, y), _) => {
                Ok(Formula::all([self.compare(op, x, b, mode)?, self.compare(op, y, b, mode)?]))
            }
            // A bound by a quotient needs no track for it: `a <= x // d` says `d * a <= x`.
            (Compare::Lt | Compare::Le, _, Term::Binary(Binary::Div, x, d)) if is_divisor(d) => {
                let least = if op == Compare::Lt { successor(a) } else { a.clone() };
                self.compare(Compare::Le, &Term::binary(Binary::Mul, (**d).clone(), least), x, mode)
            }
            (Compare::Lt | Compare::Le, Term::Binary(Binary::Div, x, d), _) if is_divisor(d) => {
                let above = if op == Compare::Le { successor(b) } else { b.clone() };
                self.compare(Compare::Lt, x, &Term::binary(Binary::Mul, (**d).clone(), above), mode)
            }
            _ => match (remainder(a), remainder(b), a.constant().or(b.constant())) {
                (Some((x, m)), None, Some(c)) => self.residues(x, m, mode, |r| op.holds(&r.into(), c)),
                (None, Some((x, m)), Some(c)) => self.residues(x, m, mode, |r| op.holds(c, &r.into())),
                (Some((x, m)), Some((y, n)), _)
                    if m == n && matches!(op, Compare::Eq | Compare::Ne) && !is_count(x) && !is_count(y) =>
                {
                    self.residues(&difference(x, y), m, mode, |r| op.holds(&r, &0))
                }
                (_, _, Some(c)) if is_count(a) || is_count(b) => {
                    let cases = self.counted(if is_count(a) { a } else { b }, Counter::Beyond(c.clone()))?;
                    let (exact, c) = (self.is_exact(Node::Term(&difference(a, b))), Linear::number(c.to_big()));
                    Ok(self.atom(cases, exact, mode, |n| {
                        if is_count(a) { relate(op, n, c.clone()) } else { relate(op, c.clone(), n) }
                    }))
                }
                _ => self.test(&difference(a, b), mode, |value| relate(op, value, Linear::default())),
            },
        }
    }

    fn residues(&mut self, term: &Term, modulus: u32, mode: Mode, keep: impl Fn(u32) -> bool) -> Result<Formula> {
        let residues: Vec<u32> = (0..modulus).filter(|&residue| keep(residue)).collect();
        let cases = match is_count(term) {
            true => self.counted(term, Counter::Modulo(modulus))?,
            false => self.term(with_counts_modulo(term, modulus).as_ref().unwrap_or(term))?,
        };
        Ok(self.atom(cases, self.is_exact(Node::Term(term)), mode, |value| Formula::residue(value, modulus, &residues)))
    }

    fn member(&mut self, term: &Term, values: &[Int], mode: Mode) -> Result<Formula> {
        if let Some((inner, modulus)) = remainder(term) {
            return self.residues(inner, modulus, mode, |residue| values.binary_search(&residue.into()).is_ok());
        }
        // Shifted so that the least member is a natural number.
        let shift = values.first().filter(|least| least.is_negative()).map(Int::to_big).unwrap_or_default();
        let members: Vec<_> = values.iter().map(|value| vec![(value.to_big() - &shift).into_parts().1]).collect();
        let set = Arc::new(self.arithmetic.finite(1, &members)?);
        let var = self.fresh();
        self.test(term, mode, |value| belongs(value - Linear::number(shift.clone()), var, &set))
    }

    fn predicate(&mut self, op: Predicate, term: &Term, base: &Term, mode: Mode) -> Result<Formula> {
        let numeration = self.arithmetic.numeration;
        let exponent = |base: &Int| {
            (1..64).find(|&e| {
                numeration.radix().and_then(|radix| radix.checked_pow(e)).map(Int::from).as_ref() == Some(base)
            })
        };
        let (var, zero_too) = (self.fresh(), op == Predicate::Fib);
        let step = match (op, base.constant()) {
            (Predicate::Fib, _) if numeration.is_zeckendorf() => Some(1),
            (Predicate::Pow, Some(base)) => exponent(base),
            _ => None,
        };
        if let Some(step) = step {
            let powers = Arc::new(self.arithmetic.digitwise(Digitwise::Power(step))?);
            let zero = |value: &Linear| {
                Formula::all([Formula::Const(zero_too), Formula::equal(value.clone(), Linear::default())])
            };
            return self.test(term, mode, |value| Formula::any([zero(&value), belongs(value, var, &powers)]));
        }
        let unsupported = Obstacle::Unsupported(match op {
            Predicate::Prime => "`isprime`",
            Predicate::Square => "`issquare`",
            Predicate::Fib => "`isfib` outside the Zeckendorf numeration",
            Predicate::Pow if base.constant().is_none() => "`ispow` with a variable base",
            Predicate::Pow if base.constant() > Some(&250.into()) => "`ispow` in a base beyond the limit of 250",
            Predicate::Pow => "`ispow` in a base other than the numeration's",
        });
        let (Some(mut values), Some(base)) = (self.bounds.term(term).members(16 * UNROLL), base.constant()) else {
            return Err(unsupported);
        };
        let truths = values.iter().map(|value| op.apply(value, base).map_err(|_| unsupported.clone()));
        let mut truths = truths.collect::<Result<Vec<bool>>>()?.into_iter();
        values.retain(|_| truths.next() == Some(true));
        self.member(term, &values, mode)
    }

    fn exists(&mut self, binder: &Binder, body: &Cond, mode: Mode) -> Result<Formula> {
        let ways = self.bind(binder, mode, &mut |this, with| Ok(vec![this.cond(&body.substitute(with), mode)?]))?;
        Ok(Formula::any(ways.into_iter().map(|(range, body)| range.such_that(body))))
    }

    /// Runs `inner` with the binder's variables in scope: once if they can be tracks, and else once for each value,
    /// passing the substitution to apply. Each result comes with the variables and conditions of the range.
    pub(super) fn bind<T>(
        &mut self,
        binder: &Binder,
        mode: Mode,
        inner: &mut dyn FnMut(&mut Self, grundy_rules::ir::Substitution) -> Result<Vec<T>>,
    ) -> Result<Vec<(Case, T)>> {
        if binder.range.involves_lists() {
            return Err(Obstacle::Unsupported("a list"));
        }
        self.bounds.bind(binder);
        let slot = binder.slots[0];
        let (values, mut results) = (self.bounds.get(slot).members(UNROLL), Vec::new());
        let tuples = match &binder.range {
            Range::Set(tuples)
                if binder.range.terms().into_iter().any(|term| Node::Term(term).asks_game())
                    || tuples.len() > 1 << 16 =>
            {
                return Err(Obstacle::Unsupported("a set that is very large or depends on the game"));
            }
            Range::Set(tuples) => tuples.clone(),
            _ => match (self.bind_track(binder, mode, inner), values) {
                (Err(Obstacle::Unsupported(_)), Some(values)) => {
                    values.into_iter().map(|value| vec![Term::Const(value)]).collect()
                }
                (other, _) => return other,
            },
        };
        for tuple in tuples {
            let with = |own: Slot| binder.slots.iter().position(|&slot| slot == own).map(|index| tuple[index].clone());
            let within = self.cond(&within(binder).substitute(&with), mode)?;
            if within != Formula::Const(false) {
                results.extend(
                    inner(self, &with)?.into_iter().map(|result| (Case::default().given(within.clone()), result)),
                );
            }
        }
        Ok(results)
    }

    fn bind_track<T>(
        &mut self,
        binder: &Binder,
        mode: Mode,
        inner: &mut dyn FnMut(&mut Self, grundy_rules::ir::Substitution) -> Result<Vec<T>>,
    ) -> Result<Vec<(Case, T)>> {
        let (slot, var, mut results) = (binder.slots[0], self.fresh(), Vec::new());
        // A variable that may be negative is a natural number, or one below the negation of one.
        let signs = if self.bounds.get(slot).is_natural() { 1 } else { 2 };
        for value in [Linear::var(var), -Linear::var(var) + -1].into_iter().take(signs) {
            self.env.insert(slot, value);
            self.bounds.bind(binder);
            let range = self.cond(&within(binder), mode).map_err(|obstacle| match (&binder.range, obstacle) {
                (Range::Divisors(_), Obstacle::Unsupported(_)) => Obstacle::Unsupported("`divisors`"),
                (_, other) => other,
            })?;
            let range = Case::default().hiding(var).given(range);
            results.extend(inner(self, &|_| None)?.into_iter().map(|result| (range.clone(), result)));
        }
        Ok(results)
    }
}

fn relate(op: Compare, a: Linear, b: Linear) -> Formula {
    match op {
        Compare::Eq => Formula::equal(a, b),
        Compare::Ne => !Formula::equal(a, b),
        Compare::Lt => Formula::less(a, b),
        Compare::Le => Formula::at_most(a, b),
        Compare::Gt => Formula::less(b, a),
        Compare::Ge => Formula::at_most(b, a),
    }
}

/// The value is in the set; `var` is fresh.
fn belongs(value: Linear, var: Var, set: &Arc<Relation>) -> Formula {
    Formula::exists(
        vec![var],
        Formula::all([Formula::equal(Linear::var(var), value), Formula::Apply(set.clone(), vec![var])]),
    )
}
