//! What every kind of proof must be able to do.

use std::cmp::Reverse;
use std::fmt::Debug;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use grundy_automata::Numeration;
use grundy_heaps::Pattern;
use grundy_rules::ast::Expr;
use grundy_rules::{Budget, Game, Int, Move, Position, Result};
use rustc_hash::FxHashSet;

use crate::formula::{ClosedForm, Law};
use crate::goal::Goal;
use crate::logic::Automata;
use crate::tuning;

/// Why a theorem is true. A type that implements this can be made only by a proof, and answers from what it proved.
pub trait ProofEvidence: Debug + Send + Sync + RefUnwindSafe {
    fn settles(&self, goal: Goal) -> bool;

    /// The Grundy value of a position that the theorem covers, if it is among those settled. 0 always is.
    fn value(&self, position: &[Int], budget: &Budget) -> Result<Option<Int>>;

    fn is_cold(&self, position: &[Int], budget: &Budget) -> Result<bool> {
        Ok(self.value(position, budget)? == Some(Int::ZERO))
    }

    fn is_drawn(&self, _position: &[Int]) -> bool {
        false
    }

    /// Of the moves to a P-position, or to the Grundy value `aim`, the `most` that leave the largest total. Where play
    /// may go round, they also make progress; from a draw, they are those that keep it.
    fn moves(&self, position: &[Int], aim: Option<&Int>, most: usize, budget: &Budget) -> Result<Vec<Move>>;

    /// Whether `moves` leaves none out but those beyond `most`.
    fn lists_every_move(&self) -> bool {
        true
    }

    /// The terms that every move lowers; with draws, that best play lowers.
    fn ranking(&self) -> Vec<Expr>;

    /// Its section of a certificate.
    fn certificate(&self) -> String;

    /// The formulas that it implies of its own accord, and that bear on the goal.
    fn formulas(&self, _goal: Goal) -> Vec<Arc<ClosedForm>> {
        Vec::new()
    }

    /// What it settles as automata, with which claims and queries are decided.
    fn automata(&self) -> Option<&Automata> {
        None
    }

    /// What it settles as a formula of polynomial arithmetic, with which claims are decided where automata cannot be.
    fn algebra(&self) -> Option<&Arc<ClosedForm>> {
        None
    }

    /// What it settles as a recurrence, or as another formula that no automaton holds.
    fn law(&self) -> Option<&Arc<Law>> {
        None
    }

    /// Whether it is only a guess, which the caller has asked to have taken for true.
    fn is_assumed(&self) -> bool {
        false
    }

    /// The same evidence with other automata, which follow from its own or from the theorem's formulas.
    fn recast(&self, _automata: Automata) -> Option<Arc<dyn ProofEvidence>> {
        None
    }

    fn period(&self) -> Option<Pattern> {
        None
    }
}

/// Sorts by falling total, and keeps the first `most`. Of moves to the same parts in any order, it keeps the first.
pub fn keep_largest(game: &Game, moves: &mut Vec<Move>, most: usize, budget: &Budget) {
    moves.sort_by_cached_key(|found| (Reverse(found.parts.iter().flatten().sum::<Int>()), found.parts.clone()));
    // Where moves split, an empty heap is as good as none.
    let (empty, mut seen) = (vec![Int::ZERO; game.dimension()], FxHashSet::default());
    let is_left = game.splits() && moves.iter().any(|found| found.parts.contains(&empty));
    let is_nothing = is_left && game.moves(&empty, &budget.with_work(tuning::MS)).is_ok_and(|moves| moves.is_empty());
    moves.retain(|found| {
        let mut parts: Vec<Position> =
            found.parts.iter().filter(|part| !is_nothing || **part != empty).cloned().collect();
        parts.sort();
        seen.len() < most && seen.insert(parts)
    });
}

pub fn spaced<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}

pub fn numeration_text(numeration: &Numeration) -> String {
    match numeration.quotients() {
        [] => format!("{} from {}", spaced(numeration.recurrence()), spaced(numeration.initial())),
        period => format!("fraction {}", spaced(period)),
    }
}
