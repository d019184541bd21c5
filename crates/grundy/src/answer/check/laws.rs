//! Deciding a claim by a law: it is the law itself, or follows by unfolding a recurrence.

use std::sync::Arc;

use grundy_rules::ir::{Node, Term};
use grundy_rules::{Budget, Claim, syntax};

use super::finding::{Decision, Reasoning};
use crate::formula::Law;
use crate::proof::recurrence::refutation;
use crate::search::Study;

const DEEPEST: usize = 2;

/// The claim as a law, if it is one that no automaton could decide at once.
pub fn as_law(study: &Study, claim: &Claim) -> Option<Arc<Law>> {
    Law::new(&study.game, syntax::formula(&claim.text).ok()?)
        .filter(|law| law.recurrence.recurs() || law.recurrence.power().is_some())
}

/// `None` unless it is proved.
pub fn decide(study: &mut Study, claim: &Claim, budget: &Budget) -> Option<Decision> {
    let (game, formula) = (study.game.clone(), Node::Cond(&claim.formula));
    (formula.asks_game() && game.irregularity().is_none() && !game.splits()).then_some(())?;
    let asks_values = formula.walk().any(|node| matches!(node, Node::Term(Term::Measure(..))));
    let theorem = study.proved_law(asks_values, as_law(study, claim), budget)?;
    let recurrence = &theorem.law()?.recurrence;
    let unfolded =
        |depth| Some((depth, refutation(&game, recurrence.denial(&game, claim, depth)?, &[], &budget.share(0.5))?));
    let (depth, steps) =
        if recurrence.claim == claim.formula { (0, String::new()) } else { (1..=DEEPEST).find_map(unfolded)? };
    Some(Decision { counterexample: None, reasoning: Reasoning::Unfolding(theorem, depth, steps) })
}
