//! What the prover hands over.

use std::sync::Arc;

use grundy_automata::{Arithmetic, Relation};
use grundy_rules::ir::{Cond, Term};
use grundy_rules::{Claim, Int};

/// Something to state and prove.
#[derive(Clone, Copy)]
pub enum Theorem<'a> {
    /// The claim is true.
    Holds(&'a Claim),
    /// The claim is false at these values of its coordinates and outer variables.
    Fails(&'a Claim, &'a [(String, Int)]),
    /// The automaton of this level, or with `None` of the function, is right. It is for a theorem without a formula.
    Automaton(Option<u64>),
}

/// A winning move, where `when` is the first condition that holds.
pub struct Case {
    /// A condition on the coordinates.
    pub when: Cond,
    /// The index of the rule.
    pub rule: usize,
    /// The values of the rule's variables.
    pub with: Vec<Term>,
}

/// A formula of the P-positions, with its proof.
pub struct Strategy {
    /// A condition on the coordinates.
    pub cold: Cond,
    /// The moves that reach it.
    pub cases: Vec<Case>,
    /// Every move lowers these in lexicographic order.
    pub ranking: Vec<Term>,
}

/// Grundy values that repeat.
pub struct Period {
    /// The length of the period.
    pub length: u64,
    /// The values to the end of the first period, with 0 where there is no position.
    pub values: Vec<u64>,
}

/// Automata of a game, each on variables from 0. They may all be missing, if a theorem does not ask about the game.
pub struct Automata<'a> {
    /// It has their numeration.
    pub arithmetic: &'a Arithmetic<'a>,
    /// The positions of value 0, 1, ….
    pub levels: &'a [Arc<Relation>],
    /// Each position, followed by its value.
    pub grundy: Option<&'a Arc<Relation>>,
    /// Every move lowers these in lexicographic order.
    pub ranking: &'a [Term],
    /// The period of `grundy`.
    pub period: Option<&'a Period>,
    /// The automaton of a condition in the rule language on so many of `x`, `y` and `z`, if there is one.
    pub compile: &'a dyn Fn(&str, usize) -> Option<Arc<Relation>>,
}
