//! What the exports to linear arithmetic share: pieces of the conditions as trees, and names for their variables.

use std::collections::BTreeSet;

use grundy_rules::ir::{Binary, Cond, Node, Real, Slot, Term, Unary};
use grundy_rules::{Error, Int, Remedy, Result};

use crate::formula;
use crate::proof::descends;
use crate::theorem::Theorem;
use crate::trees::free_slot;

/// The error for an operator that linear arithmetic lacks.
pub fn not_linear(node: Node) -> Error {
    let what = match node {
        Node::Term(Term::Binary(Binary::And | Binary::Or | Binary::Xor, ..)) => "a bitwise operator".to_owned(),
        Node::Term(Term::Binary(Binary::Mul | Binary::Pow, ..)) => "a product or power of variables".to_owned(),
        Node::Term(Term::Binary(Binary::Div | Binary::Mod, ..)) => "a divisor that is no positive constant".to_owned(),
        Node::Term(Term::Binary(op, ..)) => format!("`{}`", format!("{op:?}").to_lowercase()),
        Node::Term(Term::Unary(op, _)) => format!("`{}`", op.name()),
        Node::Term(Term::Aggregate(_)) => "an aggregate".to_owned(),
        Node::Cond(Cond::Predicate(op, ..)) => format!("`is{}`", format!("{op:?}").to_lowercase()),
        _ => "a `floor` that is not rational and linear".to_owned(),
    };
    Error::input(format!("this export needs linear arithmetic, and the proof uses {what}")).advise(Remedy::Certificate)
}

/// The divisor, if it is a positive constant.
pub fn divisor(term: &Term) -> Option<&Int> {
    term.constant().filter(|value| **value > Int::ZERO)
}

/// `floor(real)` as a quotient of whole terms, if the real is rational and linear.
pub fn quotient(real: &Real) -> Option<Term> {
    fn fraction(real: &Real) -> Option<(Term, Int)> {
        let times = |term, by: &Int| Term::binary(Binary::Mul, Term::Const(by.clone()), term);
        Some(match (real, real.constant()) {
            (_, Some(value)) => {
                value.irrational.is_zero().then_some((Term::Const(value.rational), value.denominator))?
            }
            (Real::Term(term), _) => (term.clone(), Int::ONE),
            (Real::Neg(a), _) => fraction(a).map(|(a, under)| (Term::unary(Unary::Neg, a), under))?,
            (Real::Add(a, b), _) => {
                let ((a, p), (b, q)) = (fraction(a)?, fraction(b)?);
                (Term::binary(Binary::Add, times(a, &q), times(b, &p)), p * q)
            }
            (Real::Mul(a, b), _) => {
                let ((a, p), (b, q)) = (fraction(a)?, fraction(b)?);
                (Term::binary(Binary::Mul, a, b), p * q)
            }
            _ => return None,
        })
    }
    fraction(real).map(|(over, under)| Term::binary(Binary::Div, over, Term::Const(under)))
}

/// That the tuple in the slots returned ranks below the coordinates.
pub fn ranks_lower(theorem: &Theorem) -> Result<(Cond, Vec<Slot>)> {
    let game = theorem.game();
    let rank = |expr| Some(Term::binary(Binary::Max, formula::term(game, &expr)?, Term::number(0)));
    let ranks: Option<Vec<Term>> = theorem.ranking().into_iter().map(rank).collect();
    let ranks = ranks.ok_or(Error::input("the ranking is no term of the rules"))?;
    let first = free_slot(game, ranks.iter().map(Node::Term));
    Ok((descends(&ranks, game.dimension(), first), (first..first + game.dimension()).collect()))
}

/// Distinct names of a small letter and perhaps digits, which no tool reserves.
#[derive(Clone, Default)]
pub struct Names(BTreeSet<String>);

impl Names {
    /// The name itself where possible.
    pub fn fresh(&mut self, wish: &str) -> String {
        let letter = wish.chars().next().filter(char::is_ascii_alphabetic).unwrap_or('x').to_ascii_lowercase();
        let stem = match wish.strip_prefix(letter) {
            Some(digits) if digits.bytes().all(|byte| byte.is_ascii_digit()) => wish.to_owned(),
            _ => letter.to_string(),
        };
        let numbered = (2..).map(|number| format!("{stem}{number}"));
        std::iter::once(stem.clone()).chain(numbered).find(|name| self.0.insert(name.clone())).unwrap_or_default()
    }
}
