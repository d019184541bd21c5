//! The typed rules of a game with a list.

use std::borrow::Cow;

use crate::ir::{Binder, Cond, Node, Slot, Term};
use crate::{Int, Span};

/// The list that follows the fixed coordinates of a position, and the moves on it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct List {
    /// What the rules call it.
    pub name: String,
    /// Whether it is a multiset, from which empty heaps vanish.
    pub symmetric: bool,
    /// The move rules.
    pub rules: Vec<ListRule>,
}

/// To how many heaps a rule is applied in one move. Beyond `Once` the pattern is one name, and a move in which every
/// picked heap is replaced by itself is none.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum How {
    /// Once, to as many heaps as the pattern names.
    Once,
    /// To one or more.
    Some,
    /// To so many, both ends included.
    Between(Term, Term),
    /// To every heap on which it has a way: loop values that pass the guard and give no negative heap.
    All,
}

/// One family of moves on a list. All its trees see the position as it was before the move.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ListRule {
    /// The label, or the rule's number in the file.
    pub label: String,
    /// The statement in the game's source.
    pub span: Span,
    /// How often it is applied.
    pub how: How,
    /// The heaps that it picks: any different ones of a multiset, and else neighbours.
    pub pattern: Vec<Slot>,
    /// The index of the first of them, in an ordered list. An empty pattern stands at any index up to the length.
    pub index: Option<Slot>,
    /// The names of the pattern, and then of the index.
    pub names: Vec<String>,
    /// The `for` clauses, outermost first.
    pub loops: Vec<Binder>,
    /// The `if` clause.
    pub guard: Cond,
    /// What stands in place of the picked heaps.
    pub heaps: Vec<Term>,
    /// The new value of every fixed coordinate. Beyond [`How::Once`], these use no variable of the rule.
    pub fixed: Vec<Term>,
}

impl List {
    /// The one form of a list: that of a multiset rises, and has no empty heap.
    pub fn canonical<'a>(&self, heaps: &'a [Int]) -> Cow<'a, [Int]> {
        if !self.symmetric || heaps.is_sorted() && !heaps.iter().any(Int::is_zero) {
            return Cow::Borrowed(heaps);
        }
        let mut heaps: Vec<Int> = heaps.iter().filter(|heap| !heap.is_zero()).cloned().collect();
        heaps.sort();
        Cow::Owned(heaps)
    }
}

impl ListRule {
    /// The pattern, the index and the variables of the `for` clauses, by name and slot.
    pub fn variables(&self) -> impl Iterator<Item = (&str, Slot)> {
        let looped = self.loops.iter().flat_map(|binder| binder.names.iter().zip(&binder.slots));
        let picked = self.names.iter().zip(self.pattern.iter().chain(&self.index));
        picked.chain(looped).map(|(name, &slot)| (name.as_str(), slot))
    }

    /// The trees that it consists of.
    pub fn trees(&self) -> impl Iterator<Item = Node<'_>> {
        let ends = if let How::Between(low, high) = &self.how { vec![low, high] } else { Vec::new() };
        let ranges = self.loops.iter().flat_map(|binder| binder.range.terms());
        ends.into_iter()
            .chain(ranges)
            .chain(&self.heaps)
            .chain(&self.fixed)
            .map(Node::Term)
            .chain([Node::Cond(&self.guard)])
    }
}

/// The numbers of one list that the other lacks, each as often as it is lacking, in rising order.
pub fn surplus(own: &[Int], other: &[Int]) -> Vec<Int> {
    let (mut own, mut other) = (own.to_vec(), other.to_vec());
    own.sort();
    other.sort();
    let mut other = other.iter().peekable();
    own.retain(|number| {
        while other.next_if(|next| *next < number).is_some() {}
        other.next_if(|next| *next == number).is_none()
    });
    own
}
