//! What every kind of proof must be able to do.

use std::fmt::Debug;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use grundy_automata::Numeration;
use grundy_heaps::Pattern;
use grundy_rules::ast::Expr;
use grundy_rules::{Budget, Int, Move, Position, Result};

use crate::formula::ClosedForm;
use crate::goal::Goal;
use crate::logic::Automata;

/// Why a theorem is true. A type that implements this can be made only by a proof, and answers from what it proved.
pub trait ProofEvidence: Debug + Send + Sync + RefUnwindSafe {
    fn settles(&self, goal: Goal) -> bool;

    /// The Grundy value of a position that the theorem covers, if it is among those settled. 0 always is.
    fn value(&self, position: &[Int], budget: &Budget) -> Result<Option<Int>>;

    fn is_cold(&self, position: &[Int], budget: &Budget) -> Result<bool> {
        Ok(self.value(position, budget)? == Some(Int::ZERO))
    }

    /// Of the moves to a P-position, or to the Grundy value `aim`, the `most` that leave the largest total.
    fn moves(&self, position: &[Int], aim: Option<&Int>, most: usize, budget: &Budget) -> Result<Vec<Move>>;

    /// The terms that every move lowers.
    fn ranking(&self) -> Vec<Expr>;

    /// Its section of a certificate.
    fn certificate(&self) -> String;

    /// The formulas that it implies of its own accord, and that bear on the goal.
    fn formulas(&self, _goal: Goal) -> Vec<Arc<ClosedForm>> {
        Vec::new()
    }

    /// What it settles as automata, with which claims and queries are decided.
    fn automata(&self) -> Option<&Automata>;

    /// The same evidence with other automata, which follow from its own or from the theorem's formulas.
    fn recast(&self, automata: Automata) -> Arc<dyn ProofEvidence>;

    fn period(&self) -> Option<Pattern> {
        None
    }
}

/// Sorts by falling total, merges equal targets in favour of the earlier, and keeps the first `most`.
pub fn keep_largest<T>(moves: &mut Vec<T>, most: usize, target: fn(&T) -> &Vec<Position>) {
    moves.sort_by_cached_key(|found| {
        (std::cmp::Reverse(target(found).iter().flatten().sum::<Int>()), target(found).clone())
    });
    moves.dedup_by(|later, earlier| target(later) == target(earlier));
    moves.truncate(most);
}

pub fn spaced<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}

pub fn numeration_text(numeration: &Numeration) -> String {
    format!("{} from {}", spaced(numeration.recurrence()), spaced(numeration.initial()))
}
