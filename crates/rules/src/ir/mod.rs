//! Typed expression trees. Params are folded in and `def`s expanded, so a tree mentions only variables.

mod build;
mod fold;
mod walk;

pub use fold::{Fold, Substitution};
pub use walk::Node;

pub use crate::arith::{Binary, Predicate, Unary};
use crate::{Int, Surd};

/// A variable's index in the environment. Slots below the game's dimension are the coordinates; every binder in
/// a statement has slots of its own, so substitution never captures.
pub type Slot = usize;

/// A comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Compare {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

impl Compare {
    /// The comparison that holds when this one does not.
    #[must_use]
    pub fn negated(self) -> Compare {
        match self {
            Compare::Eq => Compare::Ne,
            Compare::Ne => Compare::Eq,
            Compare::Lt => Compare::Ge,
            Compare::Le => Compare::Gt,
            Compare::Gt => Compare::Le,
            Compare::Ge => Compare::Lt,
        }
    }

    /// Whether `a` and `b` stand in this relation.
    #[inline]
    pub fn holds<T: Ord>(self, a: &T, b: &T) -> bool {
        match self {
            Compare::Eq => a == b,
            Compare::Ne => a != b,
            Compare::Lt => a < b,
            Compare::Le => a <= b,
            Compare::Gt => a > b,
            Compare::Ge => a >= b,
        }
    }
}

/// A number that a position has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Measure {
    /// `G`.
    Grundy,
    /// `remoteness`.
    Remoteness,
}

/// Who wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// The previous player wins: the player to move loses.
    P,
    /// The next player, who is to move, wins.
    N,
}

/// A number.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Term {
    Const(Int),
    Var(Slot),
    Unary(Unary, Box<Term>),
    Binary(Binary, Box<Term>, Box<Term>),
    If(Box<Cond>, Box<Term>, Box<Term>),
    /// `ceil(x)` is `-floor(-x)`.
    Floor(Box<Real>),
    /// Undefined where the tuple is no position. So is any term over an undefined one, and any `Compare`,
    /// `Predicate` or `Outcome` over it is false.
    /// In a game with a list, the tuple is the fixed coordinates, and the heaps are those of this position.
    Measure(Measure, Vec<Term>),
    /// A measure of a position with a list that is written out flat; without a measure, 0 if it is `P` and 1 if `N`.
    /// Undefined where the tuple is no position.
    Flat(Option<Measure>, Vec<Term>),
    Aggregate(Box<Aggregate>),
}

/// How an [`Aggregate`] joins its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Reduce {
    Sum,
    /// A sum whose body is 1.
    Count,
    Xor,
    Min,
    Max,
}

impl Reduce {
    /// Each, by its name in the language.
    pub const NAMED: [(&str, Reduce); 5] = [
        ("sum", Reduce::Sum),
        ("count", Reduce::Count),
        ("xor", Reduce::Xor),
        ("min", Reduce::Min),
        ("max", Reduce::Max),
    ];

    /// The operation that joins two values.
    pub fn binary(self) -> Binary {
        match self {
            Reduce::Sum | Reduce::Count => Binary::Add,
            Reduce::Xor => Binary::Xor,
            Reduce::Min => Binary::Min,
            Reduce::Max => Binary::Max,
        }
    }
}

/// `op(body for binders if guard)`. It is 0 of nothing, and takes a member of a set once however often it is written.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct Aggregate {
    pub op: Reduce,
    /// Outermost first. All their ranges are finite.
    pub binders: Vec<Binder>,
    pub guard: Cond,
    pub body: Term,
}

/// A number inside `floor`. All the constants of one `floor` lie in one quadratic field.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Real {
    Const(Surd),
    Term(Term),
    Neg(Box<Real>),
    Abs(Box<Real>),
    Inverse(Box<Real>),
    Add(Box<Real>, Box<Real>),
    Mul(Box<Real>, Box<Real>),
    Min(Box<Real>, Box<Real>),
    Pow(Box<Real>, Term),
}

/// A truth value. `And`, `Or` and `If` are lazy, left to right; `a implies b` is `not a or b`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Cond {
    Const(bool),
    Compare(Compare, Term, Term),
    /// The second term is the base of `ispow`, and 0 for the others.
    Predicate(Predicate, Term, Term),
    /// `x in {…}` for constants, which are sorted and distinct.
    Member(Term, Vec<Int>),
    Not(Box<Cond>),
    And(Vec<Cond>),
    Or(Vec<Cond>),
    Iff(Box<Cond>, Box<Cond>),
    If(Box<Cond>, Box<Cond>, Box<Cond>),
    Exists(Box<Binder>, Box<Cond>),
    Forall(Box<Binder>, Box<Cond>),
    /// False where the tuple is no position, or is a draw. `D` is written with the two.
    Outcome(Outcome, Vec<Term>),
}

/// Variables and what they run over.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Binder {
    /// One slot, or several for a set of tuples. Over a list, a second slot holds the index.
    pub slots: Vec<Slot>,
    /// The slots' names as written.
    pub names: Vec<String>,
    /// The values. A range with an undefined bound is empty, and an undefined member of a set is left out.
    pub range: Range,
}

/// The values of a [`Binder`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Range {
    /// 0, 1, 2, …; never in a move rule.
    Naturals,
    /// Both ends included.
    Interval(Term, Term),
    /// Tuples, each as long as the binder has slots.
    Set(Vec<Vec<Term>>),
    /// The positive divisors; none of a number below 1.
    Divisors(Term),
    /// The position's list.
    Heaps,
    /// The partitions of a number. The variable holds each as one natural number, which only `Members` reads.
    Partitions(Term),
    /// The parts of the partition that the term holds, the largest first.
    Members(Term),
}

impl Range {
    /// Whether it is a list, or has lists as members. No arithmetic condition describes such a range.
    pub fn involves_lists(&self) -> bool {
        matches!(self, Range::Heaps | Range::Partitions(_) | Range::Members(_))
    }
}
