//! Read-only traversal of the trees.

use super::{Binder, Cond, Range, Real, Slot, Term};

/// Any node of a tree, for [`Node::walk`].
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub enum Node<'a> {
    Term(&'a Term),
    Real(&'a Real),
    Cond(&'a Cond),
}

impl Range {
    /// The terms that the range is written with.
    pub fn terms(&self) -> Vec<&Term> {
        match self {
            Range::Naturals | Range::Heaps => Vec::new(),
            Range::Interval(low, high) => vec![low, high],
            Range::Set(tuples) => tuples.iter().flatten().collect(),
            Range::Divisors(n) | Range::Partitions(n) | Range::Members(n) => vec![n],
        }
    }
}

impl<'a> Node<'a> {
    /// The nodes directly below.
    pub fn children(self) -> Vec<Node<'a>> {
        use Node::{Cond as C, Real as R, Term as T};
        match self {
            T(Term::Const(_) | Term::Var(_)) | R(Real::Const(_)) | C(Cond::Const(_)) => Vec::new(),
            T(Term::Unary(_, a)) => vec![T(a)],
            T(Term::Binary(_, a, b)) => vec![T(a), T(b)],
            T(Term::If(c, a, b)) => vec![C(c), T(a), T(b)],
            T(Term::Floor(a)) | R(Real::Neg(a) | Real::Abs(a) | Real::Inverse(a)) => vec![R(a)],
            T(Term::Measure(_, tuple) | Term::Flat(_, tuple)) | C(Cond::Outcome(_, tuple)) => {
                tuple.iter().map(T).collect()
            }
            T(Term::Aggregate(own)) => own
                .binders
                .iter()
                .flat_map(|binder| binder.range.terms())
                .map(T)
                .chain([C(&own.guard), T(&own.body)])
                .collect(),
            R(Real::Term(a)) | C(Cond::Member(a, _)) => vec![T(a)],
            R(Real::Add(a, b) | Real::Mul(a, b) | Real::Min(a, b)) => vec![R(a), R(b)],
            R(Real::Pow(a, b)) => vec![R(a), T(b)],
            C(Cond::Compare(_, a, b) | Cond::Predicate(_, a, b)) => vec![T(a), T(b)],
            C(Cond::Not(a)) => vec![C(a)],
            C(Cond::And(all) | Cond::Or(all)) => all.iter().map(C).collect(),
            C(Cond::Iff(a, b)) => vec![C(a), C(b)],
            C(Cond::If(c, a, b)) => vec![C(c), C(a), C(b)],
            C(Cond::Exists(binder, body) | Cond::Forall(binder, body)) => {
                binder.range.terms().into_iter().map(T).chain([C(body)]).collect()
            }
        }
    }

    /// What this node binds, outermost first.
    pub fn binders(self) -> &'a [Binder] {
        match self {
            Node::Cond(Cond::Exists(binder, _) | Cond::Forall(binder, _)) => std::slice::from_ref(binder),
            Node::Term(Term::Aggregate(own)) => &own.binders,
            _ => &[],
        }
    }

    /// Whether every variable is bound within the node.
    pub fn is_closed(self) -> bool {
        let bound: Vec<Slot> =
            self.walk().flat_map(Node::binders).flat_map(|binder| binder.slots.iter().copied()).collect();
        self.walk().all(|node| !matches!(node, Node::Term(Term::Var(slot)) if !bound.contains(slot)))
    }

    /// Whether something in it runs over the position's list.
    pub fn reads_heaps(self) -> bool {
        self.walk().flat_map(Node::binders).any(|binder| binder.range == Range::Heaps)
    }

    /// This node and all below it, parents first.
    pub fn walk(self) -> impl Iterator<Item = Node<'a>> {
        let mut stack = vec![self];
        std::iter::from_fn(move || {
            let node = stack.pop()?;
            stack.extend(node.children().into_iter().rev());
            Some(node)
        })
    }

    /// Whether the variable occurs.
    pub fn uses(self, slot: Slot) -> bool {
        self.walk().any(|node| matches!(node, Node::Term(Term::Var(used)) if *used == slot))
    }

    /// Whether `P`, `N`, `G` or `remoteness` occurs.
    pub fn asks_game(self) -> bool {
        self.walk()
            .any(|node| matches!(node, Node::Term(Term::Measure(..) | Term::Flat(..)) | Node::Cond(Cond::Outcome(..))))
    }
}
