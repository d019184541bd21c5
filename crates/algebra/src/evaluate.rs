//! Terms as polynomials, and conditions as truth values, where a judge tells the signs of polynomials.

use grundy_rules::ir::{Binary, Compare, Cond, Node, Real, Slot, Term, Unary};
use grundy_rules::{Int, Limit};

use crate::poly::{Poly, Var, floor};
use crate::proof::Label;
use crate::variables::{Point, Variables};

/// The slot of variable 0, above those of any statement.
pub const FREE: Slot = 1 << 28;
const HIGHEST_POWER: u64 = 4;

/// Why a sentence is not decided.
#[derive(Clone, Debug, PartialEq)]
pub enum Stop {
    /// It has something beyond polynomials and their quotients, which is named for a person.
    Unsupported(&'static str),
    /// The budget is spent.
    Limit(Limit),
}

impl From<Limit> for Stop {
    fn from(limit: Limit) -> Stop {
        Stop::Limit(limit)
    }
}

/// Whether the tree has only operators that polynomials and their quotients can follow.
pub fn is_polynomial(root: Node) -> bool {
    require_polynomial(root).is_ok()
}

pub fn require_polynomial(root: Node) -> Result<(), Stop> {
    use Binary::*;
    root.walk().try_for_each(|node| {
        Err(Stop::Unsupported(match node {
            Node::Term(Term::Binary(And | Or | Xor, ..)) => "a bitwise operator",
            Node::Term(Term::Binary(Gcd | Valuation, ..)) => "`gcd` or `valuation`",
            Node::Term(Term::Binary(Pow, _, by))
                if by.constant().and_then(Int::to_u64).is_none_or(|by| by > HIGHEST_POWER) =>
            {
                "a power"
            }
            Node::Term(Term::Unary(op, _)) if !matches!(op, Unary::Neg | Unary::Abs) => "a function of digits or roots",
            Node::Term(Term::Aggregate(_) | Term::Flat(..)) => "an aggregate or a list",
            Node::Cond(Cond::Predicate(..)) => "a test for primes, squares or powers",
            Node::Real(Real::Const(value)) if !value.irrational.is_zero() => "an irrational number",
            Node::Real(Real::Abs(_) | Real::Min(..) | Real::Pow(..)) => "a function of a fraction",
            _ => return Ok(()),
        }))
    })
}

#[derive(Clone, Copy)]
pub enum Judge<'a> {
    /// Each is tightened.
    Assumptions(&'a [(Poly, Label)]),
    /// A block then counts as true unless one of its instances is false.
    Model(&'a Point),
}

/// A block, by its first slot, with terms for its variables.
pub type Instance = (Slot, Vec<Poly>, Label);

pub struct Evaluation<'a> {
    variables: &'a mut Variables,
    judge: Judge<'a>,
    instances: &'a [Instance],
    env: Vec<(Slot, Poly)>,
    /// What the result rests on: tightened polynomials that are at least 0, and instances.
    pub reasons: Vec<Poly>,
    pub used: Vec<Label>,
    pub quotients: Vec<Var>,
    /// The first polynomial whose sign the judge did not know.
    pub doubt: Option<Poly>,
    /// The blocks that counted as true.
    pub trusted: Vec<Slot>,
    pub is_nonlinear: bool,
}

impl<'a> Evaluation<'a> {
    pub fn new(variables: &'a mut Variables, judge: Judge<'a>, instances: &'a [Instance]) -> Self {
        let (env, reasons, used, quotients, trusted) = Default::default();
        Evaluation {
            variables,
            judge,
            instances,
            env,
            reasons,
            used,
            quotients,
            doubt: None,
            trusted,
            is_nonlinear: false,
        }
    }

    /// Whether the polynomial is at least 0.
    fn is_natural(&mut self, poly: Poly) -> Option<bool> {
        if let Some(value) = poly.constant() {
            return Some(!value.is_negative());
        }
        let poly = poly.tightened();
        let truth = match self.judge {
            Judge::Model(point) => Some(!self.variables.value(point, &poly).is_negative()),
            Judge::Assumptions(all) => {
                let denial = poly.denied();
                all.iter().find_map(
                    |(own, _)| if own.implies(&poly) { Some(true) } else { own.implies(&denial).then_some(false) },
                )
            }
        };
        match truth {
            Some(truth) => self.reasons.push(if truth { poly } else { poly.denied() }),
            None => _ = self.doubt.get_or_insert(poly),
        }
        truth
    }

    fn product(&mut self, a: &Poly, b: &Poly) -> Option<Poly> {
        self.is_nonlinear |= !self.variables.is_fixed(a) && !self.variables.is_fixed(b) || a.degree() + b.degree() > 8;
        (!self.is_nonlinear).then(|| a * b)
    }

    fn quotient(&mut self, over: Poly, under: Poly) -> Option<Poly> {
        self.is_nonlinear |= !self.variables.is_fixed(&under);
        if self.is_nonlinear {
            return None;
        }
        if !self.is_natural(under.plus(-1))? {
            return self.is_natural(under.denied())?.then(|| self.quotient(-&over, -&under)).flatten();
        }
        Some(match (over.constant(), under.constant()) {
            (Some(over), Some(under)) => Poly::number(floor(&over, &under)),
            _ if under.is_unit() => over,
            _ => Poly::var(*self.quotients.push_mut(self.variables.quotient(over, under))),
        })
    }

    /// As a numerator and a denominator.
    fn real(&mut self, real: &Real) -> Option<(Poly, Poly)> {
        Some(match real {
            Real::Const(value) => (Poly::number(value.rational.clone()), Poly::number(value.denominator.clone())),
            Real::Term(term) => (self.term(term)?, Poly::number(1)),
            Real::Neg(a) => self.real(a).map(|(over, under)| (-&over, under))?,
            Real::Inverse(a) => self.real(a).map(|(over, under)| (under, over))?,
            Real::Add(x, y) | Real::Mul(x, y) => {
                let ((a, p), (b, q)) = (self.real(x)?, self.real(y)?);
                let over = if matches!(real, Real::Mul(..)) {
                    self.product(&a, &b)?
                } else {
                    &self.product(&a, &q)? + &self.product(&b, &p)?
                };
                (over, self.product(&p, &q)?)
            }
            _ => return None,
        })
    }

    fn term(&mut self, term: &Term) -> Option<Poly> {
        Some(match term {
            Term::Const(value) => Poly::number(value.clone()),
            Term::Var(slot) => self
                .env
                .iter()
                .find(|(own, _)| own == slot)
                .map_or_else(|| Poly::var((slot - FREE) as Var), |(_, own)| own.clone()),
            Term::Unary(op, a) => self
                .term(a)
                .and_then(|a| Some(if *op == Unary::Abs && self.is_natural(a.clone())? { a } else { -&a }))?,
            Term::If(test, a, b) => self.cond(test).and_then(|test| self.term(if test { a } else { b }))?,
            Term::Floor(real) => self.real(real).and_then(|(over, under)| self.quotient(over, under))?,
            Term::Binary(op, a, b) => {
                let (a, b) = (self.term(a)?, self.term(b)?);
                match op {
                    Binary::Add => &a + &b,
                    Binary::Sub => &a - &b,
                    Binary::Mul => self.product(&a, &b)?,
                    Binary::Div => self.quotient(a, b)?,
                    Binary::Mod => &a - &(&b * &self.quotient(a.clone(), b.clone())?),
                    Binary::Pow => {
                        (0..b.constant()?.to_u64()?).try_fold(Poly::number(1), |all, _| self.product(&all, &a))?
                    }
                    _ if self.is_natural(&a - &b)? == (*op == Binary::Max) => a,
                    _ => b,
                }
            }
            Term::Measure(..) | Term::Flat(..) | Term::Aggregate(_) => return None,
        })
    }

    /// Whether some part has the truth sought. Under assumptions, only that part is then kept as a reason.
    fn some<T>(
        &mut self,
        parts: impl IntoIterator<Item = T>,
        sought: bool,
        truth: impl Fn(&mut Self, T) -> Option<bool>,
    ) -> Option<bool> {
        let (start, mut is_open) = ((self.reasons.len(), self.used.len(), self.doubt.is_some()), false);
        for part in parts {
            let before = (self.reasons.len(), self.used.len());
            let found = truth(self, part);
            if found == Some(sought) {
                if let Judge::Assumptions(_) = self.judge {
                    self.reasons.drain(start.0..before.0);
                    self.used.drain(start.1..before.1);
                    self.doubt.take_if(|_| !start.2);
                }
                return Some(true);
            }
            is_open |= found.is_none();
        }
        (!is_open).then_some(false)
    }

    fn differs(&mut self, a: &Poly, b: &Poly) -> Option<bool> {
        self.some([a - b, b - a], false, Self::is_natural)
    }

    /// The truth of a block's body for these terms. They mean nothing unless their divisors are positive.
    pub fn body(&mut self, slots: &[Slot], terms: &[Poly], body: &Cond) -> Option<bool> {
        for var in self.variables.closure(terms.iter().flat_map(Poly::vars)) {
            let least = self.variables.operands(var).map_or(Poly::default(), |(_, under)| under.plus(-1));
            self.is_natural(least)?.then_some(())?;
        }
        self.env = slots.iter().copied().zip(terms.iter().cloned()).collect();
        self.cond(body)
    }

    pub fn cond(&mut self, cond: &Cond) -> Option<bool> {
        match cond {
            Cond::Const(truth) => Some(*truth),
            Cond::Compare(op, a, b) => {
                let (a, b) = (self.term(a)?, self.term(b)?);
                match op {
                    Compare::Eq | Compare::Ne => Some(self.differs(&a, &b)? == (*op == Compare::Ne)),
                    Compare::Ge | Compare::Lt => Some(self.is_natural(&a - &b)? == (*op == Compare::Ge)),
                    Compare::Le | Compare::Gt => Some(self.is_natural(&b - &a)? == (*op == Compare::Le)),
                }
            }
            Cond::Member(term, values) => {
                let own = self.term(term)?;
                self.some(values, false, |this, value| this.differs(&own, &Poly::number(value.clone())))
            }
            Cond::Not(inner) => self.cond(inner).map(|truth| !truth),
            Cond::And(parts) => self.some(parts, false, Self::cond).map(|fails| !fails),
            Cond::Or(parts) => self.some(parts, true, Self::cond),
            Cond::Iff(a, b) => Some(self.cond(a)? == self.cond(b)?),
            Cond::If(test, a, b) => self.cond(test).and_then(|test| self.cond(if test { a } else { b })),
            Cond::Forall(binder, body) => {
                let start = self.reasons.len();
                for (_, terms, label) in self.instances.iter().filter(|(block, ..)| *block == binder.slots[0]) {
                    if self.body(&binder.slots, terms, body) == Some(false) {
                        self.used.push(*label);
                        return Some(false);
                    }
                    self.reasons.truncate(start);
                }
                self.trusted.push(binder.slots[0]);
                matches!(self.judge, Judge::Model(_)).then_some(true)
            }
            _ => None,
        }
    }
}
