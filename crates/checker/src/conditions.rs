//! Conditions of the rule language as formulas.
//!
//! A theorem may know only some Grundy values. So a condition has two formulas: where it `Must` hold, whatever the
//! unknown values are, and where it `May`. A formula need be right only where the `context` holds. An
//! [`Error::Input`] says that something has no automaton.

use std::rc::Rc;

use grundy_rules::ir::{Binary, Binder, Compare, Cond, Node, Outcome, Predicate, Range, Term};
use grundy_rules::{Error, Int, Result};

use crate::formula::{Formula, Linear, Test};
use crate::terms::{Case, is_count, reduced};
use crate::translator::{Mode, Translator, VALUE, remainder, said_of};

type ValueTest<'a> = Box<dyn Fn(&Linear) -> Formula + 'a>;

impl Translator<'_> {
    /// Whether the knowledge answers all that the node asks, so that the two modes agree.
    fn is_exact(&self, node: Node) -> bool {
        let whole = self.knowledge.filter(|known| known.region.is_none());
        node.walk().all(|node| match node {
            Node::Cond(Cond::Outcome(..)) => whole.is_some(),
            Node::Term(Term::Measure(..)) => whole.is_some_and(|known| known.function.is_some()),
            _ => true,
        })
    }

    pub fn cond(&mut self, cond: &Cond, mode: Mode) -> Result<Formula> {
        self.decider.budget.spend(1000)?;
        Ok(match cond {
            Cond::Const(value) => Formula::Const(*value),
            Cond::Not(inner) => self.has(inner, false, mode)?,
            Cond::And(parts) => self.all_have(parts.iter().map(|part| (part, true)), mode)?,
            Cond::Or(parts) => !self.all_have(parts.iter().map(|part| (part, false)), mode.other())?,
            Cond::Iff(a, b) if self.is_exact(Node::Cond(cond)) => {
                !Formula::Differ(Rc::new([self.cond(a, mode)?, self.cond(b, mode)?]))
            }
            Cond::Iff(a, b) => {
                let mut both = |truth| self.all_have([(&**a, truth), (&**b, truth)], mode);
                Formula::any([both(true)?, both(false)?])
            }
            Cond::If(test, a, b) => {
                let mut branch = |truth, then| self.all_have([(&**test, truth), (then, true)], mode);
                Formula::any([branch(true, &**a)?, branch(false, &**b)?])
            }
            Cond::Exists(binder, body) => self.for_some(binder, body, true, mode)?,
            Cond::Forall(binder, body) => !self.for_some(binder, body, false, mode.other())?,
            Cond::Compare(Compare::Le, a, b)
                if !Node::Cond(cond).asks_game()
                    && let Some(bounds) = plainer(a, b) =>
            {
                Formula::all(bounds.iter().map(|bound| self.cond(bound, mode)).collect::<Result<Vec<_>>>()?)
            }
            _ if mode == Mode::May || self.is_exact(Node::Cond(cond)) => self.atom(cond, true)?,
            _ => !Formula::any([self.atom(cond, false)?, self.undefined(Node::Cond(cond))?]),
        })
    }

    pub fn has(&mut self, cond: &Cond, truth: bool, mode: Mode) -> Result<Formula> {
        if truth { self.cond(cond, mode) } else { Ok(!self.cond(cond, mode.other())?) }
    }

    /// Each part is in the context of the later ones, as `and` and `or` are lazy.
    fn all_have<'c>(&mut self, parts: impl IntoIterator<Item = (&'c Cond, bool)>, mode: Mode) -> Result<Formula> {
        let outer = self.context.len() + 1;
        self.assuming(&Formula::Const(true), |this| {
            for (part, truth) in parts {
                let formula = this.has(part, truth, mode)?;
                if formula.is_false() {
                    return Ok(formula);
                }
                this.context.push(formula);
            }
            Ok(Formula::all(this.context.drain(outer..)))
        })
    }

    fn for_some(&mut self, binder: &Binder, body: &Cond, truth: bool, mode: Mode) -> Result<Formula> {
        let mut ways = Vec::new();
        self.each_binding(binder, mode, &mut |this, range| {
            let body = this.has(body, truth, mode)?;
            ways.push(this.such_that(&range, body)?);
            Ok(())
        })?;
        Ok(Formula::any(ways))
    }

    /// Calls `visit` with the binder's variables in scope and their range in the context: once for each member of a
    /// set, and otherwise once for each sign.
    pub fn each_binding(
        &mut self,
        binder: &Binder,
        mode: Mode,
        visit: &mut dyn FnMut(&mut Self, Case) -> Result<()>,
    ) -> Result<()> {
        if let Range::Set(tuples) = &binder.range {
            for tuple in tuples {
                crate::reject::ensure(
                    tuple.iter().all(|term| self.is_exact(Node::Term(term))),
                    "a set has unknown members",
                )?;
                for (range, values) in self.tuple(tuple)? {
                    self.env.extend(binder.slots.iter().copied().zip(values));
                    self.assuming(&range.guard.clone(), |this| visit(this, range))?;
                }
            }
            return Ok(());
        }
        let track = self.fresh();
        for (value, value_is_natural) in [(Linear::track(track), true), (Linear::track(track).complement(), false)] {
            self.env.insert(binder.slots[0], value);
            let guard = self.cond(&within(binder)?, mode)?;
            // Leaving out an empty range only saves work, and outside a base the test may cost more.
            let is_likely = value_is_natural && !guard.is_false() && !self.decider.numeration.is_any_base();
            if is_likely || self.decider.is_possible([guard.clone()])? {
                self.assuming(&guard.clone(), |this| {
                    visit(this, Case { hidden: vec![track], guard, ..Case::default() })
                })?;
            }
        }
        Ok(())
    }

    /// The atom's terms may be defined, with values that give it this truth.
    fn atom(&mut self, atom: &Cond, truth: bool) -> Result<Formula> {
        let zero = Linear::default();
        let (cases, test): (Vec<Case>, ValueTest) = match (atom, congruence(atom)) {
            (_, Some((term, test))) => (self.term(&term)?, Box::new(move |x| Formula::atom(x.clone(), test.clone()))),
            (Cond::Compare(op, a, b), _) => {
                let cases = match (a.constant(), b.constant()) {
                    (_, Some(c)) if is_count(a) => self.count_against(a, c, false)?,
                    (Some(c), _) if is_count(b) => self.count_against(b, c, true)?,
                    _ => self.term(&Term::Binary(Binary::Sub, Box::new(a.clone()), Box::new(b.clone())))?,
                };
                (cases, Box::new(|difference| Formula::compare(difference, *op, &zero)))
            }
            (Cond::Outcome(outcome, tuple), _) => {
                let op = if *outcome == Outcome::P { Compare::Eq } else { Compare::Ne };
                (self.grundy(tuple, true)?, Box::new(move |value| Formula::compare(value, op, &zero)))
            }
            (Cond::Member(term, members), _) => return self.member(term, members, truth),
            (Cond::Predicate(op, term, base), _) => return self.predicate(*op, term, base, truth),
            _ => unreachable!("only atoms come here"),
        };
        self.some(&cases, |_, value| Ok(if truth { test(value) } else { !test(value) }))
    }

    /// Some case applies, and its value passes the test.
    pub fn some(&mut self, cases: &[Case], test: impl Fn(&mut Self, &Linear) -> Result<Formula>) -> Result<Formula> {
        let way = |case: &Case| test(self, &case.value).and_then(|passes| self.such_that(case, passes));
        Ok(Formula::any(cases.iter().map(way).collect::<Result<Vec<_>>>()?))
    }

    pub fn such_that(&self, case: &Case, formula: Formula) -> Result<Formula> {
        self.decider.exists(&case.hidden, [case.guard.clone(), formula])
    }

    /// Whether `term - least` is in the set, which is a formula over [`VALUE`].
    fn belongs(&mut self, term: &Term, least: &Int, set: &Formula, truth: bool) -> Result<Formula> {
        let cases = self.term(term)?;
        self.some(&cases, |this, value| {
            let (case, track) = this.on_track(Case::of(value.clone() - &Linear::number(least.clone())));
            let inside = this.such_that(&case, said_of(set, &[], track))?;
            Ok(if truth { inside } else { !inside })
        })
    }

    fn member(&mut self, term: &Term, members: &[Int], truth: bool) -> Result<Formula> {
        let least = members.iter().fold(&Int::ZERO, Ord::min).clone();
        let set = self.decider.finite(&members.iter().map(|member| member - &least).collect::<Vec<_>>())?;
        self.belongs(term, &least, &Formula::In(set, vec![VALUE]), truth)
    }

    fn predicate(&mut self, op: Predicate, term: &Term, base: &Term, truth: bool) -> Result<Formula> {
        let mut ways = Vec::new();
        for case in self.term(base)? {
            for (case, base) in self.by_values(&case, &case.value)?.ok_or(Error::input("the base of `ispow` varies"))? {
                let holds = self.predicate_to_base(op, term, &base, truth)?;
                ways.push(self.such_that(&case, holds)?);
            }
        }
        Ok(Formula::any(ways))
    }

    fn predicate_to_base(&mut self, op: Predicate, term: &Term, base: &Int, truth: bool) -> Result<Formula> {
        let numeration = self.decider.numeration;
        let period = match op {
            Predicate::Fib if numeration.unit() == Some((1, 1)) => Some(1),
            Predicate::Pow => numeration.logarithm(base),
            _ => None,
        };
        if let Some(period) = period {
            // A 1 and then zeros, which the state counts modulo the period; 0 is a Fibonacci number too.
            let step = |zeros: &Option<usize>, _, digit| {
                Ok(match (zeros, digit) {
                    (None, 0) => Some(None),
                    (None, 1) => Some(Some(0)),
                    (Some(zeros), 0) => Some(Some((zeros + 1) % period)),
                    _ => None,
                })
            };
            let set = self.decider.machine(1, None, &step, |&zeros| zeros == Some(0) || op == Predicate::Fib)?;
            return self.belongs(term, &Int::ZERO, &Formula::In(set, vec![VALUE]), truth);
        }
        let (cases, mut members) = (self.term(term)?, Vec::new());
        for value in self.values(&cases)?.ok_or(Error::input("no automaton in this numeration follows a predicate"))? {
            members.extend(op.apply(&value, base)?.then_some(value));
        }
        self.member(term, &members, truth)
    }

    /// The atom, or term, may be undefined: it may ask about a tuple that is no position.
    fn undefined(&mut self, node: Node) -> Result<Formula> {
        let mut ways = Vec::new();
        match node {
            _ if !node.asks_game() => return Ok(Formula::Const(false)),
            Node::Term(Term::If(test, a, b)) => {
                for (truth, branch) in [(true, a), (false, b)] {
                    let taken = self.has(test, truth, Mode::May)?;
                    ways.push(Formula::all([self.assuming(&taken, |this| this.undefined(Node::Term(branch)))?, taken]));
                }
                return Ok(Formula::any(ways));
            }
            Node::Term(Term::Measure(_, tuple)) | Node::Cond(Cond::Outcome(_, tuple)) => {
                for (case, values) in self.tuple(tuple)? {
                    let (at, tracks) = self.on_tracks(Case::default(), values);
                    // A draw has no outcome either.
                    let decided =
                        self.knowledge.and_then(|own| Some(Formula::any([own.won.clone()?, own.levels[0].clone()])));
                    let position =
                        self.such_that(&at, said_of(decided.as_ref().unwrap_or(&self.positions), &tracks, VALUE))?;
                    ways.push(self.such_that(&case, !position)?);
                }
            }
            _ => {}
        }
        for child in node.children() {
            ways.push(self.undefined(child)?);
        }
        Ok(Formula::any(ways))
    }
}

/// That the binder's variables are in their range.
pub fn within(binder: &Binder) -> Result<Cond> {
    let at_most = |a: &Term, b: &Term| Cond::compare(Compare::Le, a.clone(), b.clone());
    let equal = |a: Term, b: &Term| Cond::compare(Compare::Eq, a, b.clone());
    let (own, zero) = (Term::Var(binder.slots[0]), Term::number(0));
    Ok(match &binder.range {
        Range::Heaps | Range::Partitions(_) | Range::Members(_) => {
            return Err(grundy_rules::Error::input("no condition on numbers describes a list"));
        }
        Range::Naturals => at_most(&zero, &own),
        Range::Interval(low, high) => Cond::all([at_most(low, &own), at_most(&own, high)]),
        Range::Divisors(n) => {
            let rest = Term::binary(Binary::Mod, n.clone(), own.clone());
            Cond::all([at_most(&Term::number(1), &own), at_most(&own, n), equal(rest, &zero)])
        }
        Range::Set(tuples) => {
            Cond::any(tuples.iter().map(|tuple| {
                Cond::all(binder.slots.iter().zip(tuple).map(|(&slot, term)| equal(Term::Var(slot), term)))
            }))
        }
    })
}

/// `a <= b` as bounds without an extreme or a quotient at the top, which need no case and no track.
fn plainer(a: &Term, b: &Term) -> Option<Vec<Cond>> {
    let at_most = |a: &Term, b: &Term| Cond::compare(Compare::Le, a.clone(), b.clone());
    let times = |divisor: &Term, own: &Term| {
        let is_small = divisor.constant()?.to_i64().is_some_and(|own| (1..=64).contains(&own));
        is_small.then(|| Term::binary(Binary::Mul, divisor.clone(), own.clone()))
    };
    Some(match (a, b) {
        (_, Term::Binary(Binary::Min, x, y)) => vec![at_most(a, x), at_most(a, y)],
        (Term::Binary(Binary::Max, x, y), _) => vec![at_most(x, b), at_most(y, b)],
        (_, Term::Binary(Binary::Div, x, divisor)) => vec![at_most(&times(divisor, a)?, x)],
        (Term::Binary(Binary::Div, x, divisor), _) => {
            let slack = Term::binary(Binary::Sub, (**divisor).clone(), Term::number(1));
            vec![at_most(x, &Term::binary(Binary::Add, times(divisor, b)?, slack))]
        }
        _ => return None,
    })
}

/// The atom as a test of one term's residue, which needs no track for a remainder.
fn congruence(atom: &Cond) -> Option<(Term, Test)> {
    let plain = |term| remainder(term).filter(|(inner, _)| !is_count(inner));
    let keeping = |(term, modulus): (&Term, i64), keep: &dyn Fn(&Int) -> bool| {
        Some((
            reduced(term, modulus),
            Test::Residue(modulus, (0..modulus).filter(|&rest| keep(&rest.into())).collect()),
        ))
    };
    match atom {
        Cond::Member(term, members) => keeping(plain(term)?, &|rest| members.binary_search(rest).is_ok()),
        Cond::Compare(op, term, Term::Const(c)) => keeping(plain(term)?, &|rest| op.holds(rest, c)),
        Cond::Compare(op, Term::Const(c), term) => keeping(plain(term)?, &|rest| op.holds(c, rest)),
        Cond::Compare(op @ (Compare::Eq | Compare::Ne), a, b) => {
            let ((x, m), (y, n)) = (plain(a)?, plain(b)?);
            let difference = Term::binary(Binary::Sub, x.clone(), y.clone());
            keeping((m == n).then_some((&difference, m))?, &|rest| op.holds(rest, &Int::ZERO))
        }
        _ => None,
    }
}
