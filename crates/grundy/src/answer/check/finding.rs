//! Verdicts on claims, and what they rest on.

use std::sync::Arc;

use grundy_automata::Numeration;
use grundy_rules::{Game, Int};

use super::evidence::Evidence;
use crate::Verdict;
use crate::theorem::Theorem;

/// What [`Checker::check`](crate::Checker::check) found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// The claim's label.
    pub label: String,
    /// The claim as written.
    pub claim: String,
    /// The verdict.
    pub verdict: Verdict,
    /// If refuted: the coordinates (if the claim is made of every position) and the outer `forall` variables, with the
    /// least sum. Of a list, the heaps follow the coordinates as `heaps[0]`, `heaps[1]`, …, and no variable is given.
    pub counterexample: Option<Vec<(String, Int)>>,
    /// If refuted: the facts about positions that make the counterexample one.
    pub evidence: Vec<Evidence>,
    /// If tested: there is no counterexample whose variables are all at most this; of lists, whose numbers add up to
    /// at most this.
    pub tested_to: Option<u64>,
    /// How the verdict was reached, or what stood in the way of a better one.
    pub reason: String,
    pub(crate) game: Arc<Game>,
    /// If proved or refuted.
    pub(crate) reasoning: Option<Reasoning>,
}

/// What a verdict of `proved` or `refuted` rests on.
#[derive(Clone, Debug)]
pub enum Reasoning {
    /// The claim was evaluated on finitely many values: its counterexample, or all that can matter. Positions were
    /// solved by search, or by these theorems.
    Evaluation(Vec<Arc<Theorem>>),
    /// Automata decided it in this numeration, from this theorem unless it does not ask about the game.
    Automata(Numeration, Option<Arc<Theorem>>),
    /// These steps refute its denial, likewise. There are none if it is the theorem's own formula.
    Algebra(Option<Arc<Theorem>>, String),
    /// These steps refute its denial, once the theorem's law is unfolded so often. There are none if it is that law.
    Unfolding(Arc<Theorem>, usize, String),
    /// It follows from this theorem for every summary that a list can have.
    Folds(Arc<Theorem>),
}

pub struct Decision {
    /// `None` if the claim is true.
    pub counterexample: Option<Vec<Int>>,
    pub reasoning: Reasoning,
}

impl Reasoning {
    /// In words that may follow "by"; `None` for plain search.
    pub fn method(&self) -> Option<String> {
        Some(match self {
            Reasoning::Automata(numeration, None) => {
                format!("automata ({numeration}); it does not depend on the moves")
            }
            Reasoning::Automata(numeration, Some(theorem)) => match (theorem.period(), theorem.region()) {
                (Some(pattern), _) => format!("automata ({numeration}), from the proved period {}", pattern.period),
                (_, Some(region)) => {
                    format!("automata ({numeration}), on the region {} that play cannot leave", region.expr)
                }
                _ => format!("automata ({numeration})"),
            },
            Reasoning::Unfolding(_, 0, _) => "induction on the sum of the coordinates".to_owned(),
            Reasoning::Unfolding(theorem, ..) => format!("unfolding the proved recurrence {}", theorem.law()?.expr),
            Reasoning::Folds(_) => "folds, for any number of heaps".to_owned(),
            Reasoning::Algebra(..) => "cases in polynomial arithmetic".to_owned(),
            Reasoning::Evaluation(theorems) if theorems.is_empty() => return None,
            Reasoning::Evaluation(_) => "evaluation, with a theorem for the large positions".to_owned(),
        })
    }
}
