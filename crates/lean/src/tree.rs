//! Terms and propositions as Lean sees them.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use grundy_rules::Int;

use crate::library::Helper;

/// Two variables may share a name, but not an identity.
#[derive(Clone, Debug, PartialEq)]
pub struct Var {
    id: usize,
    pub name: Arc<str>,
}

impl Var {
    pub fn named(name: &str) -> Var {
        static NEXT: AtomicUsize = AtomicUsize::new(0);
        Var { id: NEXT.fetch_add(1, Ordering::Relaxed), name: name.into() }
    }

    /// For a tree that is never printed as Lean.
    pub fn fresh() -> Var {
        Var::named("_")
    }

    pub fn tree(&self) -> Tree {
        Tree::Var(self.clone())
    }
}

pub fn trees(vars: &[Var]) -> Vec<Tree> {
    vars.iter().map(Var::tree).collect()
}

/// The constructors of `Term` and `Cond` in `Lowering.lean` that bind nothing.
#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    Num(Int),
    Add,
    Sub,
    Neg,
    Mul(Int),
    /// By a positive number.
    Div(Int),
    Mod(Int),
    Min,
    Max,
    Abs,
    /// `max(a, 0)`.
    Clamp,
    If,
    Truth(bool),
    Le,
    Lt,
    Eq,
    Mem(Vec<Int>),
    Not,
    And,
    Or,
    Implies,
    Iff,
}

impl Op {
    pub fn of(self, arguments: impl Into<Vec<Tree>>) -> Tree {
        Tree::Op(self, arguments.into())
    }
}

/// A relation or an operation that needs an automaton of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    P,
    N,
    G,
    Level(u64),
    /// What an automaton accepts; the number is its index among those that are given.
    Given(usize),
    /// What the statement's own automaton accepts.
    Stated,
    /// The numbers are the constants that it takes, 0 if there are fewer: a base or a trace, and a modulus.
    Helper(Helper, u32, u32),
}

impl Symbol {
    pub fn is_operation(self) -> bool {
        matches!(self, Symbol::G | Symbol::Helper(..))
            && !matches!(self, Symbol::Helper(Helper::IsPow | Helper::IsFib, ..))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Range {
    Integers,
    Naturals,
    Between(Box<Tree>, Box<Tree>),
    Among(Vec<Int>),
}

/// How a [`Tree::Shown`] is written.
#[derive(Clone, Debug, PartialEq)]
pub enum Notation {
    Helper(Helper),
    /// A function of Lean's own.
    Function(&'static str),
    /// A function of one position.
    OfTuple(&'static str),
    /// The statement's automaton accepts the arguments.
    Accepts,
    /// With its precedence.
    Infix(&'static str, u32),
    /// Each `#` stands for the next argument.
    Template(&'static str),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Tree {
    Var(Var),
    Op(Op, Vec<Tree>),
    Bound {
        exists: bool,
        var: Var,
        range: Range,
        body: Box<Tree>,
    },
    /// The variables take their values all at once.
    Let(Vec<Var>, Vec<Tree>, Box<Tree>),
    Call(Symbol, Vec<Tree>),
    /// What is written one way, and unfolds to a tree that automata can follow; or else the construct that they cannot.
    Shown(Notation, Vec<Tree>, Result<Box<Tree>, &'static str>),
    /// In a rule: the move leaves these positions.
    Target(Vec<Vec<Tree>>),
}

pub fn number(value: impl Into<Int>) -> Tree {
    Op::Num(value.into()).of([])
}

pub fn truth(value: bool) -> Tree {
    Op::Truth(value).of([])
}

/// Groups to the right, as Lean does.
pub fn joined(op: Op, parts: impl IntoIterator<Item = Tree, IntoIter: DoubleEndedIterator>) -> Tree {
    let empty = truth(op == Op::And);
    parts.into_iter().rev().reduce(|rest, first| op.clone().of([first, rest])).unwrap_or(empty)
}

fn quantified(exists: bool, body: impl FnOnce(Tree) -> Tree) -> Tree {
    let var = Var::fresh();
    Tree::Bound { exists, body: body(var.tree()).into(), var, range: Range::Integers }
}

pub fn exists(body: impl FnOnce(Tree) -> Tree) -> Tree {
    quantified(true, body)
}

pub fn forall(body: impl FnOnce(Tree) -> Tree) -> Tree {
    quantified(false, body)
}

/// Over all tuples of integers of this length.
pub fn always(length: usize, body: impl FnOnce(&[Tree]) -> Tree) -> Tree {
    let vars: Vec<Var> = (0..length).map(|_| Var::fresh()).collect();
    for_all(&vars, body(&trees(&vars)))
}

pub fn for_all(vars: &[Var], body: Tree) -> Tree {
    let bind = |body: Tree, var: &Var| Tree::Bound {
        exists: false,
        var: var.clone(),
        range: Range::Integers,
        body: body.into(),
    };
    vars.iter().rfold(body, bind)
}

/// Works out each value once, however often `body` uses it.
pub fn with(values: &[Tree], body: impl FnOnce(&[Tree]) -> Tree) -> Tree {
    let vars: Vec<Var> = values.iter().map(|_| Var::fresh()).collect();
    let body = body(&trees(&vars));
    Tree::Let(vars, values.to_vec(), body.into())
}

macro_rules! methods {
    ($($name:ident = $op:ident),*) => {$(
        pub fn $name(&self, other: impl std::borrow::Borrow<Tree>) -> Tree {
            Op::$op.of([self.clone(), other.borrow().clone()])
        }
    )*};
}

impl Tree {
    methods!(plus = Add, minus = Sub, at_most = Le, below = Lt, equals = Eq);
    methods!(and = And, or = Or, implies = Implies, iff = Iff);

    pub fn denied(&self) -> Tree {
        Op::Not.of([self.clone()])
    }

    pub fn times(&self, factor: impl Into<Int>) -> Tree {
        Op::Mul(factor.into()).of([self.clone()])
    }

    pub fn over(&self, divisor: impl Into<Int>) -> Tree {
        Op::Div(divisor.into()).of([self.clone()])
    }

    pub fn modulo(&self, modulus: impl Into<Int>) -> Tree {
        Op::Mod(modulus.into()).of([self.clone()])
    }

    pub fn is_natural(&self) -> Tree {
        number(0).at_most(self)
    }

    /// The trees directly below, as they are written.
    pub fn children(&self) -> Vec<&Tree> {
        match self {
            Tree::Var(_) => Vec::new(),
            Tree::Op(_, all) | Tree::Call(_, all) | Tree::Shown(_, all, _) => all.iter().collect(),
            Tree::Bound { range: Range::Between(low, high), body, .. } => vec![low, high, body],
            Tree::Bound { body, .. } => vec![body],
            Tree::Let(_, values, body) => values.iter().chain([&**body]).collect(),
            Tree::Target(parts) => parts.iter().flatten().collect(),
        }
    }

    /// This tree and all below it.
    pub fn walk(&self) -> impl Iterator<Item = &Tree> {
        let mut stack = vec![self];
        std::iter::from_fn(move || stack.pop().inspect(|tree| stack.extend(tree.children().into_iter().rev())))
    }
}
