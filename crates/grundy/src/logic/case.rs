//! The pieces that a term is split into.

use grundy_automata::{Formula, Linear, Var};
use grundy_rules::Int;
use grundy_rules::ir::{Binary, Term, Unary};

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

/// `(x, m)` if the term is `x % m` for a moderate positive constant.
pub fn remainder(term: &Term) -> Option<(&Term, u32)> {
    let Term::Binary(Binary::Mod, inner, modulus) = term else { return None };
    modulus.constant()?.to_i64().filter(|m| (1..1 << 22).contains(m)).map(|m| (&**inner, m as u32))
}

/// Whether the term counts digits. An automaton can follow such a count modulo, or up to, a constant.
pub fn is_count(term: &Term) -> bool {
    matches!(term, Term::Unary(Unary::Popcount, _) | Term::Binary(Binary::Valuation, ..))
}
