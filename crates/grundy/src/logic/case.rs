//! The pieces that a term is split into.

use grundy_automata::{Formula, Linear, Var};
use grundy_rules::Int;
use grundy_rules::ir::{Binary, Compare, Cond, Term, Unary};

/// Wherever some values of `hidden` satisfy all of `given`, the term is `value`. Where no case applies it is undefined.
#[derive(Clone, Debug, Default)]
pub struct Case {
    pub hidden: Vec<Var>,
    pub given: Vec<Formula>,
    pub value: Linear,
}

/// What of a count of digits is wanted.
pub enum Counter {
    Modulo(u32),
    /// The count, or any number above this one in place of a count above it.
    Beyond(Int),
}

pub const MOST_CASES: usize = 1 << 14;

/// The most values that a variable is replaced by, one at a time, to make a condition linear.
pub const UNROLL: i64 = 256;

impl Case {
    pub fn of(value: Linear) -> Case {
        Case { value, ..Case::default() }
    }

    pub fn given(mut self, formula: Formula) -> Case {
        self.given.push(formula);
        self
    }

    pub fn hiding(mut self, var: Var) -> Case {
        self.hidden.push(var);
        self
    }

    pub fn valued(self, value: Linear) -> Case {
        Case { value, ..self }
    }

    /// Both cases apply; the value is this one's.
    pub fn and(mut self, other: &Case) -> Case {
        self.hidden.extend(&other.hidden);
        self.given.extend(other.given.iter().cloned());
        self
    }

    pub fn such_that(&self, formula: Formula) -> Formula {
        Formula::exists(self.hidden.clone(), Formula::all(self.given.iter().cloned().chain([formula])))
    }

    pub fn is_possible(&self) -> bool {
        !self.given.contains(&Formula::Const(false))
    }
}

/// `(x, m)` if the term is `x % m` for a moderate positive constant, or says that of a count by `x & (m - 1)`.
pub fn remainder(term: &Term) -> Option<(&Term, u32)> {
    let Term::Binary(op @ (Binary::Mod | Binary::And), inner, constant) = term else { return None };
    let modulus = constant.constant()?.to_u64().filter(|m| (1..1 << 22).contains(m))? as u32;
    match op {
        Binary::Mod => Some((inner, modulus)),
        _ => ((modulus + 1).is_power_of_two() && is_count(inner)).then_some((inner, modulus + 1)),
    }
}

/// Whether the term counts digits. An automaton can follow such a count modulo, or up to, a constant.
pub fn is_count(term: &Term) -> bool {
    matches!(term, Term::Unary(Unary::Popcount, _) | Term::Binary(Binary::Valuation, ..))
}

/// A term that is congruent to this one and takes its counts of digits modulo `modulus`, if it has any that can be.
pub fn with_counts_modulo(term: &Term, modulus: u32) -> Option<Term> {
    let both = |a: &Term, b: &Term| match (with_counts_modulo(a, modulus), with_counts_modulo(b, modulus)) {
        (None, None) => None,
        (x, y) => Some((x.unwrap_or_else(|| a.clone()), y.unwrap_or_else(|| b.clone()))),
    };
    let keeps_congruence = |op| {
        matches!(op, Binary::Add | Binary::Sub | Binary::Mul)
            || matches!(op, Binary::And | Binary::Or | Binary::Xor) && modulus.is_power_of_two()
    };
    match term {
        _ if is_count(term) => Some(Term::binary(Binary::Mod, term.clone(), Term::number(modulus))),
        Term::Unary(Unary::Neg, a) => Some(Term::unary(Unary::Neg, with_counts_modulo(a, modulus)?)),
        Term::Binary(op, a, b) if keeps_congruence(*op) => both(a, b).map(|(a, b)| Term::binary(*op, a, b)),
        Term::If(test, a, b) => both(a, b).map(|(a, b)| Term::choice((**test).clone(), a, b)),
        _ => None,
    }
}

/// `term op mask` with the operator applied only to a short remainder, which any numeration can follow. Above its last
/// digit the mask is all zeros or all ones, which keep, clear or flip the higher bits.
pub fn by_low_bits(op: Binary, term: &Term, mask: &Int) -> Option<Term> {
    let mask = mask.to_i64().filter(|mask| (-UNROLL..UNROLL).contains(mask))?;
    let low =
        Term::binary(Binary::Mod, term.clone(), Term::number((mask.max(!mask) as u64 + 1).next_power_of_two().max(2)));
    let factor = match (op, mask < 0) {
        (Binary::And, false) | (Binary::Or, true) => 0,
        (Binary::Xor, true) => -1,
        _ => 1,
    };
    let high = Term::binary(Binary::Mul, Term::number(factor), Term::binary(Binary::Sub, term.clone(), low.clone()));
    let low = Term::Binary(op, Box::new(low), Box::new(Term::number(mask)));
    Some(if factor == 0 { low } else { Term::binary(Binary::Add, high, low) })
}

/// `min(valuation(term, base), top)` by residues, if their moduli are small.
pub fn valuation_up_to(term: &Term, base: i64, top: u32) -> Option<Term> {
    base.checked_pow(top).filter(|&modulus| base >= 2 && modulus <= UNROLL)?;
    let is_zero = |term: Term| Cond::compare(Compare::Eq, term, Term::number(0));
    let divides = |power: u32| is_zero(Term::binary(Binary::Mod, term.clone(), Term::number(base.pow(power))));
    let count =
        (1..=top).fold(Term::number(0), |fewer, power| Term::choice(divides(power), Term::number(power), fewer));
    Some(Term::choice(is_zero(term.clone()), Term::number(0), count))
}
