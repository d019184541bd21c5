//! The case of a strategy that applies to a position.

use grundy_rules::{Budget, Int, Move};

use crate::answer::solve::winning_move;
use crate::game::require_game;
use crate::{Case, Game, Proof, WinningMove};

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
