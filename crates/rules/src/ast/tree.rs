//! The syntax trees. Where a tree stood in its text makes no difference to its equality.

use std::hash::{Hash, Hasher};

use crate::ir::{Binary, Compare};
use crate::{Ending, Int, Span};

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub form: Form,
    pub span: Span,
}

macro_rules! equal_by {
    ($($tree:ident.$field:ident),*) => {$(
        impl Eq for $tree {}
        impl PartialEq for $tree {
            fn eq(&self, other: &Self) -> bool {
                self.$field == other.$field
            }
        }
        impl Hash for $tree {
            fn hash<H: Hasher>(&self, state: &mut H) {
                self.$field.hash(state);
            }
        }
    )*};
}
equal_by!(Name.text, Expr.form);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Connective {
    And,
    Or,
    /// Groups to the right.
    Implies,
    Iff,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    Number(Int),
    Truth(bool),
    Name(String),
    Call(Name, Vec<Expr>),
    /// Round brackets; with one member, plain grouping.
    Tuple(Vec<Expr>),
    Set(Vec<Expr>),
    Interval(Box<Expr>, Box<Expr>),
    Neg(Box<Expr>),
    Binary(Binary, Box<Expr>, Box<Expr>),
    /// `/`.
    Ratio(Box<Expr>, Box<Expr>),
    Chain(Box<Expr>, Vec<(Compare, Expr)>),
    In {
        member: Box<Expr>,
        range: Box<Expr>,
        negated: bool,
    },
    Not(Box<Expr>),
    Logic(Connective, Vec<Expr>),
    If(Box<[Expr; 3]>),
    Quantified {
        exists: bool,
        binders: Vec<Binding>,
        body: Box<Expr>,
    },
    Comprehension(Box<Comprehension>),
}

/// `name(body for … if guard)`: an aggregate, or `parts`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Comprehension {
    pub name: Name,
    pub body: Expr,
    pub loops: Vec<Binding>,
    pub guard: Option<Expr>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Binding {
    pub names: Vec<Name>,
    /// The name after `at`.
    pub index: Option<Name>,
    pub range: Option<Expr>,
}

/// `def` and `start`.
#[derive(Clone, Debug)]
pub struct Function {
    pub arguments: Vec<Name>,
    pub body: Expr,
}

#[derive(Debug)]
pub struct Positions {
    pub coordinates: Vec<Name>,
    /// The list's name, and whether it is a multiset.
    pub list: Option<(Name, bool)>,
    pub symmetric: Vec<Vec<Name>>,
    pub domain: Option<Expr>,
}

#[derive(Debug)]
pub struct MoveRule {
    pub label: Option<Name>,
    /// Present in a move with `->`, whose target is then the tuple of the new heaps.
    pub pattern: Option<Pattern>,
    pub target: Expr,
    pub loops: Vec<Binding>,
    pub guard: Option<Expr>,
    pub span: Span,
}

/// `HOW of NAMES at INDEX -> … with CHANGES`.
#[derive(Debug)]
pub struct Pattern {
    /// The name `some` or `all`, a number, or an interval.
    pub how: Option<Expr>,
    pub names: Vec<Name>,
    pub index: Option<Name>,
    pub changes: Vec<(Name, Expr)>,
    /// From the start to the arrow.
    pub span: Span,
}

/// The statements of a file, sorted by kind.
#[derive(Debug, Default)]
pub struct File {
    pub name: Option<String>,
    pub params: Vec<(Name, Expr)>,
    pub defs: Vec<(Name, Function)>,
    pub positions: Option<Positions>,
    pub start: Option<Function>,
    pub misere: Option<bool>,
    pub loopy: bool,
    pub players: Option<[Name; 2]>,
    pub goals: Vec<(Ending, Expr)>,
    pub ends: Vec<Expr>,
    pub moves: Vec<MoveRule>,
    pub claims: Vec<(Option<Name>, Expr)>,
}
