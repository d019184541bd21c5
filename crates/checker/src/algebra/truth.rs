//! What is evident in one case of a refutation: the signs of polynomials, and from those the truth of conditions.

use std::collections::HashMap;

use grundy_rules::ir::{Binary, Compare, Cond, Real, Slot, Term, Unary};
use grundy_rules::{Budget, Int};

use super::poly::Poly;
use super::sentence::{Sentence, Tree, VARIABLES};

/// `None` stands for what is not evident, which is always safe.
pub struct Case<'a> {
    /// Polynomials that are at least 0, in their normal form.
    pub facts: Vec<(Poly, Int)>,
    /// Blocks, with values for their slots.
    pub instances: Vec<(usize, Vec<Poly>)>,
    /// The variable for the floor of each fraction, where the divisor is positive.
    pub quotients: HashMap<(Poly, Poly), usize>,
    pub budget: &'a Budget,
}

type Env<'e> = (&'e [Slot], &'e [Poly]);

/// Kleene's disjunction.
fn any(truths: impl IntoIterator<Item = Option<bool>>) -> Option<bool> {
    let mut result = Some(false);
    for truth in truths {
        match truth {
            Some(true) => return truth,
            Some(false) => {}
            None => result = None,
        }
    }
    result
}

fn not(truth: Option<bool>) -> Option<bool> {
    truth.map(|truth| !truth)
}

impl Case<'_> {
    /// Whether a fact says at least that the polynomial is 0 or more.
    pub fn shows(&self, poly: &Poly) -> bool {
        let (sum, constant) = poly.normal();
        let is_known = || self.facts.iter().rev().any(|(own, bound)| *bound <= constant && *own == sum);
        let in_time = self.budget.spend(200 + 5 * self.facts.len() as u64).is_ok();
        in_time && if sum == Poly::default() { !constant.is_negative() } else { is_known() }
    }

    fn at_least(&self, a: &Poly, b: &Poly) -> Option<bool> {
        let difference = a.minus(b);
        if self.shows(&difference) { Some(true) } else { self.shows(&difference.opposite()).then_some(false) }
    }

    fn differ(&self, a: &Poly, b: &Poly) -> Option<bool> {
        any([not(self.at_least(a, b)), not(self.at_least(b, a))])
    }

    fn times(&self, a: &Poly, b: &Poly) -> Option<Poly> {
        a.times(b, self.budget).ok()
    }

    fn floor(&self, over: Poly, under: Poly) -> Option<Poly> {
        let negative = |poly: &Poly| Poly::default().minus(poly);
        let (over, under) =
            if self.shows(&under.opposite()) { (negative(&over), negative(&under)) } else { (over, under) };
        self.shows(&under.less_one()).then_some(())?;
        match (over.constant(), under.constant()) {
            (Some(over), Some(under)) => Some(Poly::number(over.div_mod(&under)?.0)),
            (_, Some(under)) if under == Int::ONE => Some(over),
            _ => self.quotients.get(&(over, under)).map(|&index| Poly::variable(index)),
        }
    }

    fn fraction(&self, real: &Real, env: Env) -> Option<(Poly, Poly)> {
        Some(match real {
            Real::Const(value) if value.irrational.is_zero() => {
                (Poly::number(value.rational.clone()), Poly::number(value.denominator.clone()))
            }
            Real::Term(term) => (self.term(term, env)?, Poly::number(1)),
            Real::Neg(a) => self.fraction(a, env).map(|(over, under)| (Poly::default().minus(&over), under))?,
            Real::Inverse(a) => self.fraction(a, env).map(|(over, under)| (under, over))?,
            Real::Add(a, b) => {
                let ((a, p), (b, q)) = (self.fraction(a, env)?, self.fraction(b, env)?);
                (self.times(&a, &q)?.plus(&self.times(&b, &p)?), self.times(&p, &q)?)
            }
            Real::Mul(a, b) => {
                let ((a, p), (b, q)) = (self.fraction(a, env)?, self.fraction(b, env)?);
                (self.times(&a, &b)?, self.times(&p, &q)?)
            }
            _ => return None,
        })
    }

    fn term(&self, term: &Term, env: Env) -> Option<Poly> {
        let zero = Poly::default();
        match term {
            Term::Const(value) => Some(Poly::number(value.clone())),
            Term::Var(slot @ VARIABLES..) => Some(Poly::variable(slot - VARIABLES)),
            Term::Var(slot) => Some(env.1[env.0.iter().position(|own| own == slot)?].clone()),
            Term::Unary(Unary::Neg, a) => Some(zero.minus(&self.term(a, env)?)),
            Term::Unary(Unary::Abs, a) => {
                self.term(a, env).and_then(|a| Some(if self.at_least(&a, &zero)? { a } else { zero.minus(&a) }))
            }
            Term::If(test, a, b) => self.term(if self.cond(test, env)? { a } else { b }, env),
            Term::Floor(real) => self.fraction(real, env).and_then(|(over, under)| self.floor(over, under)),
            Term::Binary(op, a, b) => {
                let (a, b) = (self.term(a, env)?, self.term(b, env)?);
                match op {
                    Binary::Add => Some(a.plus(&b)),
                    Binary::Sub => Some(a.minus(&b)),
                    Binary::Mul => self.times(&a, &b),
                    Binary::Div => self.floor(a, b),
                    Binary::Mod => Some(a.minus(&self.times(&b, &self.floor(a.clone(), b.clone())?)?)),
                    Binary::Pow => (0..b.constant()?.to_u64().filter(|&by| by <= 32)?)
                        .try_fold(Poly::number(1), |all, _| self.times(&all, &a)),
                    Binary::Min => Some(if self.at_least(&a, &b)? { b } else { a }),
                    Binary::Max => Some(if self.at_least(&a, &b)? { a } else { b }),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    fn cond(&self, cond: &Cond, env: Env) -> Option<bool> {
        match cond {
            Cond::Const(truth) => Some(*truth),
            Cond::Compare(op, a, b) => {
                let (a, b) = (self.term(a, env)?, self.term(b, env)?);
                match op {
                    Compare::Eq => not(self.differ(&a, &b)),
                    Compare::Ne => self.differ(&a, &b),
                    Compare::Ge => self.at_least(&a, &b),
                    Compare::Lt => not(self.at_least(&a, &b)),
                    Compare::Le => self.at_least(&b, &a),
                    Compare::Gt => not(self.at_least(&b, &a)),
                }
            }
            Cond::Member(term, values) => {
                let own = self.term(term, env)?;
                any(values.iter().map(|value| not(self.differ(&own, &Poly::number(value.clone())))))
            }
            Cond::Not(inner) => not(self.cond(inner, env)),
            Cond::And(parts) => not(any(parts.iter().map(|part| not(self.cond(part, env))))),
            Cond::Or(parts) => any(parts.iter().map(|part| self.cond(part, env))),
            Cond::Iff(a, b) => Some(self.cond(a, env)? == self.cond(b, env)?),
            Cond::If(test, a, b) => self.cond(if self.cond(test, env)? { a } else { b }, env),
            _ => None,
        }
    }

    /// Whether the tree is evidently false.
    pub fn refutes(&self, sentence: &Sentence, tree: &Tree, env: Env) -> bool {
        match tree {
            Tree::Plain(cond) => self.cond(cond, env) == Some(false),
            Tree::All(trees) => trees.iter().any(|tree| self.refutes(sentence, tree, env)),
            Tree::Any(trees) => trees.iter().all(|tree| self.refutes(sentence, tree, env)),
            Tree::Block(index) => {
                let (slots, body) = &sentence.blocks[*index];
                self.instances
                    .iter()
                    .rev()
                    .any(|(own, values)| own == index && self.refutes(sentence, body, (slots, values)))
            }
        }
    }
}
