//! The cases of a strategy, and the one that applies to a position.

use grundy_rules::{Budget, Int, Move};

use crate::answer::solve::winning_move;
use crate::game::require_game;
use crate::{Game, Proof, WinningMove};

/// One case of a strategy. From a won position, the first case that holds gives a winning move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Case {
    /// A condition on the coordinates, in the rule language.
    pub when: String,
    /// What the move leaves, as the target of a rule.
    pub to: String,
    /// The label of the rule, or its number.
    pub rule: String,
    /// The rule's variables, each with a term for its value.
    pub with: Vec<(String, String)>,
    /// Whether the rule makes sure that no coordinate rises. It is for this project's own front ends.
    #[doc(hidden)]
    pub lowers: bool,
    /// Among the copies that `symmetric` makes too.
    pub(crate) index: usize,
}

impl Game {
    /// The index of the case of the proof's strategy that applies to the position, and its move. `None` if there is no
    /// strategy for this game, or the position has no winning move.
    pub fn follow(&self, proof: &Proof, position: &[Int], budget: &Budget) -> Option<(usize, WinningMove)> {
        let (game, theorem, cases) = (self.rules(), proof.theorem.as_ref()?, proof.strategy.as_ref()?.as_ref().ok()?);
        require_game("proof", theorem.game(), game).ok()?;
        let is_position = position.len() == game.dimension() && game.is_position(position, budget).ok()?;
        (is_position && !theorem.is_cold(position, budget).ok()?).then_some(())?;
        let mut evaluator = game.evaluator(position, budget);
        let holds =
            |case: &Case| game.parse_condition("case", &case.when).and_then(|when| evaluator.holds(&when)) == Ok(true);
        let at = cases.iter().position(holds)?;
        let value = |(_, term): &(String, String)| evaluator.number(&game.parse_term("case", term).ok()?).ok();
        let (with, rule): (Vec<Int>, _) =
            (cases[at].with.iter().map(value).collect::<Option<_>>()?, game.rules.get(cases[at].index)?);
        rule.variables().zip(&with).for_each(|((_, slot), value)| evaluator.set(slot, value.clone()));
        let found = Move { rule: cases[at].index, with, parts: rule.targets(&mut evaluator, budget).ok()? };
        Some((at, winning_move(game, &[position.to_vec()], 0, found)))
    }
}
