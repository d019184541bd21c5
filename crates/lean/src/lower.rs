//! Sentences to formulas over the naturals. It mirrors `Lowering.lean`, and the kernel compares the two results.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use grundy_automata::{Linear, Var};
use num_bigint::BigInt;
use num_traits::Signed;
use rustc_hash::FxHashMap;

use crate::refusal::{Refusal, Result};
use crate::sentence::Sentence;
use crate::tree::{Op, Symbol};

/// The kernel repeats the translation, at about a thousand nodes a second.
const MOST_NODES: usize = 60_000;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Atom {
    /// The sum is 0 or, with `or_more`, at least 0.
    Linear { or_more: bool, coefficients: Vec<BigInt>, constant: BigInt },
    /// The relation, or the graph of the operation.
    Symbol(Symbol),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Connective {
    And,
    Or,
    Iff,
}

/// An index into [`Forms`].
pub type Id = usize;

const FALSE: Id = 0;
const TRUE: Id = 1;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    Const(bool),
    Atom(Atom, Vec<Var>),
    Not(Id),
    Join(Connective, Id, Id),
    Exists(Var, Id),
}

/// Formulas, each of them once.
#[derive(Clone)]
pub struct Forms {
    all: RefCell<Vec<Rc<Form>>>,
    ids: RefCell<FxHashMap<Rc<Form>, Id>>,
    /// The nodes visited for the present sentence.
    visited: Cell<usize>,
}

type Then<'a> = &'a dyn Fn(Var, Linear) -> Id;

fn is_at_least(sum: &Linear, factor: i64, least: i64) -> bool {
    sum.constant() * factor >= least.into() && sum.terms().iter().all(|(_, own)| !(own * factor).is_negative())
}

fn zero() -> Linear {
    Linear::default()
}

fn pushed(env: &[Linear], value: Linear) -> Vec<Linear> {
    env.iter().cloned().chain([value]).collect()
}

impl Forms {
    pub fn new() -> Forms {
        let forms = Forms { all: RefCell::default(), ids: RefCell::default(), visited: Cell::new(0) };
        [false, true].into_iter().for_each(|value| _ = forms.add(Form::Const(value)));
        forms
    }

    pub fn get(&self, id: Id) -> Rc<Form> {
        self.all.borrow()[id].clone()
    }

    /// The sentence's free variables, outermost first, become the variables from 0.
    pub fn lower(&self, sentence: &Sentence, free: Var) -> Result<Id> {
        self.visited.set(0);
        let id = self.cond(sentence, &Vec::from_iter((0..free).map(Linear::var)), free);
        if self.is_spent() { Err(Refusal::TooLarge) } else { Ok(id) }
    }

    pub fn visited(&self) -> usize {
        self.visited.get()
    }

    fn is_spent(&self) -> bool {
        self.visited.replace(self.visited.get() + 1) > MOST_NODES
    }

    fn add(&self, form: Form) -> Id {
        let (mut all, form) = (self.all.borrow_mut(), Rc::new(form));
        *self.ids.borrow_mut().entry(form.clone()).or_insert_with(|| {
            all.push(form);
            all.len() - 1
        })
    }

    fn not(&self, f: Id) -> Id {
        if f <= TRUE { TRUE - f } else { self.add(Form::Not(f)) }
    }

    /// `and` or `or`, which `decisive` decides.
    fn junction(&self, connective: Connective, decisive: Id, f: Id, g: impl FnOnce() -> Id) -> Id {
        match if f == decisive { f } else { g() } {
            g if g == decisive || f <= TRUE => g,
            g if g <= TRUE => f,
            g => self.add(Form::Join(connective, f, g)),
        }
    }

    fn and(&self, f: Id, g: impl FnOnce() -> Id) -> Id {
        self.junction(Connective::And, FALSE, f, g)
    }

    fn or(&self, f: Id, g: impl FnOnce() -> Id) -> Id {
        self.junction(Connective::Or, TRUE, f, g)
    }

    fn iff(&self, f: Id, g: Id) -> Id {
        match (f, g) {
            (TRUE, other) | (other, TRUE) => other,
            (FALSE, other) | (other, FALSE) => self.not(other),
            _ => self.add(Form::Join(Connective::Iff, f, g)),
        }
    }

    fn choose(&self, test: Id, f: impl FnOnce() -> Id, g: impl FnOnce() -> Id) -> Id {
        self.or(self.and(test, f), || self.and(self.not(test), g))
    }

    fn some(&self, var: Var, f: Id) -> Id {
        if f <= TRUE { f } else { self.add(Form::Exists(var, f)) }
    }

    fn sign(&self, or_more: bool, sum: Linear) -> Id {
        match () {
            () if is_at_least(&sum, -1, 1) => FALSE,
            () if is_at_least(&sum, 1, 1) => or_more.into(),
            () if is_at_least(&sum, 1, 0) && (or_more || is_at_least(&sum, -1, 0)) => TRUE,
            () => {
                let (vars, coefficients) = sum.terms().iter().cloned().unzip();
                self.add(Form::Atom(Atom::Linear { or_more, coefficients, constant: sum.constant().clone() }, vars))
            }
        }
    }

    fn le(&self, a: &Linear, b: &Linear) -> Id {
        self.sign(true, b.clone() - a.clone())
    }

    fn lt(&self, a: &Linear, b: &Linear) -> Id {
        self.le(&(a.clone() + 1), b)
    }

    fn eq(&self, a: &Linear, b: &Linear) -> Id {
        self.sign(false, b.clone() - a.clone())
    }

    fn some_int(&self, d: Var, pivot: Linear, body: &dyn Fn(Linear) -> Id) -> Id {
        let above = self.some(d, body(pivot.clone() + 1 + Linear::var(d)));
        self.or(above, || self.some(d, body(pivot - Linear::var(d))))
    }

    fn the_int(&self, d: Var, test: &dyn Fn(&Linear) -> Id, then: Then) -> Id {
        self.some_int(d, Linear::number(-1), &|z| self.and(test(&z), || then(d + 1, z)))
    }

    fn quotient(&self, d: Var, x: &Linear, divisor: &BigInt, then: Then) -> Id {
        let fits = |q: &Linear| {
            let rest = x.clone() - q.clone() * divisor.clone();
            self.and(self.le(&rest, &Linear::number(divisor - 1)), || self.le(&zero(), &rest))
        };
        self.the_int(d, &fits, then)
    }

    fn named(&self, sums: &[Linear], d: Var, vars: Vec<Var>, then: &dyn Fn(Vec<Var>) -> Id) -> Id {
        let Some((first, rest)) = sums.split_first() else { return then(vars) };
        let with = |var| [&vars[..], &[var]].concat();
        match first.as_var().filter(|&var| var < d) {
            Some(var) => self.named(rest, d, with(var), then),
            None => self.some(d, self.and(self.eq(first, &Linear::var(d)), || self.named(rest, d + 1, with(d), then))),
        }
    }

    fn pair(&self, all: &[Sentence], env: &[Linear], d: Var, then: &dyn Fn(Var, &Linear, &Linear) -> Id) -> Id {
        self.term(&all[0], env, d, &|d, x| self.term(&all[1], env, d, &|d, y| then(d, &x, &y)))
    }

    fn term(&self, term: &Sentence, env: &[Linear], d: Var, then: Then) -> Id {
        let (op, all) = match term {
            _ if self.is_spent() => return FALSE,
            Sentence::Var(at) => return then(d, env[env.len() - 1 - at].clone()),
            Sentence::Bind(a, body) => return self.term(a, env, d, &|d, x| self.term(body, &pushed(env, x), d, then)),
            Sentence::Call(symbol, arity) => {
                let (sums, value) = (&env[env.len() - arity..], Linear::var(d));
                let graph = |vars: Vec<Var>| self.add(Form::Atom(Atom::Symbol(*symbol), [vars, vec![d]].concat()));
                let below = sums.iter().rfold(FALSE, |rest, x| self.or(self.lt(x, &zero()), || rest));
                let is_value = self
                    .or(self.named(sums, d + 1, Vec::new(), &graph), || self.and(below, || self.eq(&zero(), &value)));
                return self.some(d, self.and(is_value, || then(d + 1, value)));
            }
            Sentence::Op(op, all) => (op, all),
            Sentence::Bound { .. } => unreachable!("a quantifier is no number"),
        };
        let first = |then: Then| self.term(&all[0], env, d, then);
        match op {
            Op::Num(value) => then(d, Linear::number(value.to_big())),
            Op::Add => self.pair(all, env, d, &|d, x, y| then(d, x.clone() + y.clone())),
            Op::Sub => self.pair(all, env, d, &|d, x, y| then(d, x.clone() - y.clone())),
            Op::Neg => first(&|d, x| then(d, -x)),
            Op::Mul(factor) => first(&|d, x| then(d, x * factor.to_big())),
            Op::Div(by) => first(&|d, x| self.quotient(d, &x, &by.to_big(), then)),
            Op::Mod(by) => {
                first(&|d, x| self.quotient(d, &x, &by.to_big(), &|d, q| then(d, x.clone() - q * by.to_big())))
            }
            Op::Min => self.pair(all, env, d, &|d, x, y| {
                self.the_int(d, &|z| self.choose(self.le(x, y), || self.eq(x, z), || self.eq(y, z)), then)
            }),
            Op::Max => self.pair(all, env, d, &|d, x, y| {
                let is_one = |z: &Linear| self.or(self.eq(x, z), || self.eq(y, z));
                self.the_int(d, &|z| self.and(self.and(self.le(x, z), || self.le(y, z)), || is_one(z)), then)
            }),
            Op::Abs | Op::Clamp => first(&|d, x| {
                let fits = |z: &Linear| match op {
                    Op::Abs => self.or(self.eq(&x, z), || self.eq(&(x.clone() + z.clone()), &zero())),
                    _ => self.choose(self.le(&zero(), &x), || self.eq(&x, z), || self.eq(&zero(), z)),
                };
                match is_at_least(&x, 1, 0) {
                    true => then(d, x.clone()),
                    false => self.the_int(d, &|z| self.and(self.le(&zero(), z), || fits(z)), then),
                }
            }),
            Op::If => {
                let side = |at: usize| move || self.term(&all[at], env, d, then);
                self.choose(self.cond(&all[0], env, d), side(1), side(2))
            }
            _ => unreachable!("a condition is no number"),
        }
    }

    fn cond(&self, cond: &Sentence, env: &[Linear], d: Var) -> Id {
        let (op, all) = match cond {
            _ if self.is_spent() => return FALSE,
            Sentence::Bind(a, body) => return self.term(a, env, d, &|d, x| self.cond(body, &pushed(env, x), d)),
            Sentence::Call(symbol, arity) => {
                let atom = |vars| self.add(Form::Atom(Atom::Symbol(*symbol), vars));
                return self.named(&env[env.len() - arity..], d, Vec::new(), &atom);
            }
            Sentence::Bound { exists, pivot, body } => {
                let signed = |f| if *exists { f } else { self.not(f) };
                let some = |d, pivot| self.some_int(d, pivot, &|x| signed(self.cond(body, &pushed(env, x), d + 1)));
                return signed(self.term(pivot, env, d, &some));
            }
            Sentence::Op(op, all) => (op, all),
            Sentence::Var(_) => unreachable!("a number is no condition"),
        };
        let part = |at: usize| self.cond(&all[at], env, d);
        match op {
            Op::Truth(value) => Id::from(*value),
            Op::Le => self.pair(all, env, d, &|_, x, y| self.le(x, y)),
            Op::Lt => self.pair(all, env, d, &|_, x, y| self.lt(x, y)),
            Op::Eq => self.pair(all, env, d, &|_, x, y| self.eq(x, y)),
            Op::Mem(values) => self.term(&all[0], env, d, &|_, x| {
                values.iter().rfold(FALSE, |rest, own| self.or(self.eq(&x, &Linear::number(own.to_big())), || rest))
            }),
            Op::Not => self.not(part(0)),
            Op::And => self.and(part(0), || part(1)),
            Op::Or => self.or(part(0), || part(1)),
            Op::Implies => self.or(self.not(part(0)), || part(1)),
            Op::Iff => self.iff(part(0), part(1)),
            Op::If => self.choose(part(0), || part(1), || part(2)),
            _ => unreachable!("a number is no condition"),
        }
    }
}
