//! Terms as sums of multiples of atoms. An atom is a variable, or any term that is not linear.
//!
//! The form is canonical enough that equal things mostly look equal. It may drop or reorder subterms, so it is only
//! for trees whose evaluation cannot fail. Arithmetic that would overflow yields an atom, and so stays exact.

use num_integer::gcd;

use super::form::{Atom, Weighted};
use crate::bounds::Bounds;
use crate::ir::{Binary, Compare, Cond, Node, Slot, Term, Unary};
use crate::portable::fingerprint;
use crate::{Int, limits};

const LARGEST_WEIGHT: i128 = 1 << 20;
const LARGEST_CONSTANT: i128 = 1 << 60;

/// A form whose weights are small enough for the kernels that evaluate it.
pub type Linear = Weighted<Term>;

impl Atom for Term {
    type Weight = i64;

    fn variable(slot: Slot) -> Term {
        Term::Var(slot)
    }

    fn rank(&self) -> impl Ord + use<> {
        if let Term::Var(slot) = self { (0, *slot as u64) } else { (1, fingerprint(self)) }
    }

    fn sum(a: &i64, factor: &i64, b: &i64, constant: bool) -> Option<i64> {
        let sum = i128::from(*a) + i128::from(*factor) * i128::from(*b);
        (sum.abs() <= if constant { LARGEST_CONSTANT } else { LARGEST_WEIGHT }).then_some(sum as i64)
    }

    fn overflow(a: &Linear, factor: &i64, b: &Linear) -> Linear {
        Linear::atom(Term::binary(Binary::Add, a.term(), Term::binary(Binary::Mul, Term::number(*factor), b.term())))
    }
}

impl Linear {
    fn atom(term: Term) -> Linear {
        match term.constant().and_then(|value| value.to_i64()) {
            Some(constant) if i128::from(constant).abs() <= LARGEST_CONSTANT => Linear { terms: Vec::new(), constant },
            _ => Linear { terms: vec![(term, 1)], constant: 0 },
        }
    }

    /// The form of a term.
    pub fn of(term: &Term) -> Linear {
        match term {
            Term::Unary(Unary::Neg, a) => Linear::of(a).times(-1),
            Term::Unary(Unary::Abs, a) => Linear::atom(Term::unary(Unary::Abs, Linear::of(a).unsigned().term())),
            Term::Unary(op, a) => Linear::atom(Term::unary(*op, simplified(a))),
            Term::Binary(op @ (Binary::Min | Binary::Max | Binary::And | Binary::Or | Binary::Xor), ..) => {
                let (mut open, mut operands) = (vec![term], Vec::new());
                while let Some(next) = open.pop() {
                    match next {
                        Term::Binary(inner, a, b) if inner == op => open.extend([&**a, &**b]),
                        operand => operands.push(simplified(operand)),
                    }
                }
                operands.sort_by_key(fingerprint);
                operands.into_iter().reduce(|a, b| Term::binary(*op, a, b)).map(Linear::atom).unwrap_or_default()
            }
            Term::Binary(op, a, b) => {
                let (a, b) = (Linear::of(a), Linear::of(b));
                match (op, a.as_number(), b.as_number()) {
                    (Binary::Add, ..) => a.plus(1, &b),
                    (Binary::Sub, ..) => a.minus(&b),
                    (Binary::Mul, Some(factor), _) => b.times(factor),
                    (Binary::Mul, _, Some(factor)) => a.times(factor),
                    (Binary::Div, _, Some(divisor @ 1..)) => a.quotient(divisor),
                    (Binary::Mod, _, Some(modulus @ 1..)) => a.remainder(modulus),
                    _ => Linear::atom(Term::binary(*op, a.term(), b.term())),
                }
            }
            Term::If(test, a, b) => match tidy(test) {
                Cond::Const(holds) => Linear::of(if holds { a } else { b }),
                test => Linear::atom(Term::choice(test, simplified(a), simplified(b))),
            },
            other => Linear::atom(other.clone()),
        }
    }

    /// This or its negative, whichever starts with a positive weight.
    fn unsigned(self) -> Linear {
        if self.terms.first().is_some_and(|term| term.1 < 0) { self.times(-1) } else { self }
    }

    /// `self // divisor`, for a positive divisor.
    pub fn quotient(&self, divisor: i64) -> Linear {
        let (whole, rest): (Vec<_>, Vec<_>) = self.terms.iter().cloned().partition(|term| term.1 % divisor == 0);
        let terms = whole.into_iter().map(|(atom, weight)| (atom, weight / divisor)).collect();
        let rest = Linear { terms: rest, constant: self.constant.rem_euclid(divisor) };
        let fraction = Linear::atom(Term::binary(Binary::Div, rest.term(), Term::number(divisor)));
        Linear { terms, constant: self.constant.div_euclid(divisor) }.plus(1, &fraction)
    }

    /// `self % modulus`, for a positive modulus. Weights are reduced to the residues nearest 0.
    pub fn remainder(&self, modulus: i64) -> Linear {
        let nearest = |weight: i64| (weight + (modulus - 1) / 2).rem_euclid(modulus) - (modulus - 1) / 2;
        let terms = self.terms.iter().map(|(atom, weight)| (atom.clone(), nearest(*weight)));
        let rest =
            Linear { terms: terms.filter(|term| term.1 != 0).collect(), constant: self.constant.rem_euclid(modulus) };
        Linear::atom(Term::binary(Binary::Mod, rest.term(), Term::number(modulus)))
    }

    /// The greatest common divisor of the weights.
    pub fn content(&self) -> i64 {
        self.terms.iter().fold(0, |content, term| gcd(content, term.1))
    }

    /// The same constraint `>= 0` on integers, in lowest terms.
    pub fn tightened(self) -> Linear {
        if self.content() > 1 { self.quotient(self.content()) } else { self }
    }

    /// The atoms that are not variables.
    pub fn opaque(&self) -> impl Iterator<Item = &Term> {
        self.terms.iter().map(|term| &term.0).filter(|atom| !matches!(atom, Term::Var(_)))
    }

    /// Whether the variable occurs inside an atom.
    pub fn hides(&self, slot: Slot) -> bool {
        self.opaque().any(|atom| Node::Term(atom).uses(slot))
    }

    /// Whether one of the variables occurs.
    pub fn uses_any(&self, slots: &[Slot]) -> bool {
        slots.iter().any(|&slot| self.weight(slot) != 0 || self.hides(slot))
    }

    /// With `value` in the place of a variable, everywhere.
    pub fn substitute(&self, slot: Slot, value: &Linear) -> Linear {
        if self.hides(slot) {
            return Linear::of(&self.term().substitute(&|other| (other == slot).then(|| value.term())));
        }
        self.replace(&Term::Var(slot), value)
    }

    /// The sum of what has the given sign, without the sign.
    fn side(&self, sign: i64) -> Option<Term> {
        let multiples =
            self.terms.iter().filter(|term| term.1.signum() == sign).map(|(atom, weight)| match weight.abs() {
                1 => atom.clone(),
                weight => Term::binary(Binary::Mul, Term::number(weight), atom.clone()),
            });
        let constant = (self.constant.signum() == sign).then(|| Term::number(self.constant.abs()));
        multiples.chain(constant).reduce(|a, b| Term::binary(Binary::Add, a, b))
    }

    /// The form as a term.
    pub fn term(&self) -> Term {
        let positive = self.side(1).unwrap_or(Term::number(0));
        self.side(-1).into_iter().fold(positive, |a, b| Term::binary(Binary::Sub, a, b))
    }

    /// The condition `self op 0`.
    pub fn compared(&self, op: Compare) -> Cond {
        let [left, right] = [1, -1].map(|sign| self.side(sign).unwrap_or(Term::number(0)));
        Cond::compare(op, left, right)
    }
}

fn simplified(term: &Term) -> Term {
    Linear::of(term).term()
}

/// A canonical form, in which comparisons are `==`, `!=` or `>=`, and `not` stands only before other atoms.
pub fn tidy(cond: &Cond) -> Cond {
    signed(cond, true)
}

/// The canonical form of the condition if `holds`, else of its negation.
pub fn signed(cond: &Cond, holds: bool) -> Cond {
    let atom = match cond {
        Cond::Not(a) => return signed(a, !holds),
        Cond::Compare(op, a, b) => {
            let excess = Linear::of(a).minus(&Linear::of(b));
            let at_least_zero = match if holds { *op } else { op.negated() } {
                op @ (Compare::Eq | Compare::Ne) => return excess.unsigned().compared(op),
                Compare::Ge => excess,
                Compare::Gt => excess.offset(-1),
                Compare::Le => excess.times(-1),
                Compare::Lt => excess.opposite(),
            };
            return at_least_zero.tightened().compared(Compare::Ge);
        }
        Cond::And(all) | Cond::Or(all) => {
            let mut parts: Vec<Cond> = all.iter().map(|part| signed(part, holds)).collect();
            parts.sort_by_cached_key(|part| (!matches!(part, Cond::Const(_)), fingerprint(part)));
            parts.dedup();
            return if matches!(cond, Cond::And(_)) == holds { Cond::all(parts) } else { Cond::any(parts) };
        }
        Cond::Iff(a, b) => Cond::Iff(Box::new(tidy(a)), Box::new(tidy(b))),
        Cond::If(test, a, b) => return Cond::choice(tidy(test), signed(a, holds), signed(b, holds)),
        Cond::Predicate(op, a, base) => Cond::predicate(*op, simplified(a), simplified(base)),
        Cond::Member(a, values) => Cond::member(simplified(a), values.clone()),
        other => other.clone(),
    };
    if holds { atom } else { atom.negated() }
}

/// How a constraint `>= 0` comes apart at one of its atoms.
pub enum Unfolded {
    /// It holds when all of these do.
    All(Vec<Linear>),
    /// It holds when one of these does.
    Any(Vec<Linear>),
}

/// Rewrites a constraint `>= 0` without one of its `min`, `max`, `abs` or divisions by a constant.
pub fn unfold(constraint: &Linear) -> Option<Unfolded> {
    constraint.terms.iter().find_map(|(atom, weight)| {
        let (pieces, is_least) = match atom {
            Term::Binary(op @ (Binary::Min | Binary::Max), a, b) => {
                ([Linear::of(a), Linear::of(b)], *op == Binary::Min)
            }
            Term::Unary(Unary::Abs, a) => ([Linear::of(a), Linear::of(a).times(-1)], false),
            Term::Binary(Binary::Div, a, divisor) if weight.abs() == 1 => {
                let divisor = divisor.constant()?.to_i64().filter(|divisor| (1..1 << 16).contains(divisor))?;
                let rest = constraint.replace(atom, &Linear::default());
                let slack = if *weight < 0 { divisor - 1 } else { 0 };
                return Some(Unfolded::All(vec![rest.times(divisor).plus(*weight, &Linear::of(a)).offset(slack)]));
            }
            _ => return None,
        };
        let cases = pieces.iter().map(|piece| constraint.replace(atom, piece)).collect();
        Some(if is_least == (*weight > 0) { Unfolded::All(cases) } else { Unfolded::Any(cases) })
    })
}

/// Constraints `>= 0` that a condition on the coordinates implies.
pub fn inequalities(cond: &Cond) -> Vec<Linear> {
    let (mut open, mut found) = (Vec::new(), Vec::new());
    for conjunct in tidy(cond).conjuncts() {
        if let Cond::Member(a, values) = conjunct {
            let excess = |value: &Int| Linear::of(a).minus(&Linear::of(&Term::Const(value.clone())));
            open.extend(values.first().map(excess).into_iter().chain(values.last().map(|last| excess(last).times(-1))));
        } else if let Cond::Compare(op, a, b) = conjunct {
            let excess = Linear::of(a).minus(&Linear::of(b));
            match op {
                Compare::Eq => open.extend([excess.times(-1), excess]),
                Compare::Ge => open.push(excess),
                Compare::Ne if Bounds::naturals(limits::COORDINATES).term(&excess.term()).is_natural() => {
                    open.push(excess.offset(-1))
                }
                _ => {}
            }
        }
    }
    while let Some(constraint) = open.pop() {
        match unfold(&constraint) {
            Some(Unfolded::All(all)) if found.len() < 256 => open.extend(all),
            _ => found.push(constraint.tightened()),
        }
    }
    found
}
