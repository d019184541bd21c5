//! Evidence for a game with draws: the lost positions, with a ranking that best play lowers.

use std::sync::Arc;

use grundy_automata::{Arithmetic, Var};
use grundy_rules::ast::Expr;
use grundy_rules::{Budget, Game, Int, Move, Result};

use super::automatic::automaton_text;
use super::evidence::{ProofEvidence, numeration_text};
use super::statement::Theorem;
use super::strategy::Strategies;
use crate::goal::Goal;
use crate::logic::{Automata, Candidate, integer, limited, naturals, section};
use crate::proof::Failure;
use crate::proof::ranks::{self, Partition};

#[derive(Debug)]
pub struct Ranked {
    bare: Game,
    is_loopy: bool,
    partition: Partition,
    automata: Automata,
    winning: Strategies,
    drawing: Strategies,
}

impl Ranked {
    /// Proves that the candidate is the set of P-positions.
    pub fn prove(
        game: &Arc<Game>,
        candidate: &Candidate,
        arithmetic: &Arithmetic,
        budget: &Budget,
    ) -> Result<Theorem, Failure> {
        let partition = ranks::prove(game, candidate, arithmetic, budget)?;
        let automata = Automata {
            numeration: arithmetic.numeration.clone(),
            positions: partition.positions.clone(),
            is_partial: false,
            levels: vec![partition.lost.clone()],
            won: Some(partition.won.clone()),
            grundy: None,
            classes: None,
        };
        let formulas = if let Candidate::Formula(form) = candidate { vec![form.clone()] } else { Vec::new() };
        let (bare, is_loopy, (winning, drawing)) = (game.bare(), game.endings.loopy, Default::default());
        Ok(Theorem::new(game, None, formulas, Ranked { bare, is_loopy, partition, automata, winning, drawing }))
    }
}

impl ProofEvidence for Ranked {
    fn settles(&self, goal: Goal) -> bool {
        goal.level() == Some(0)
    }

    fn value(&self, position: &[Int], _: &Budget) -> Result<Option<Int>> {
        Ok(self.partition.lost.contains(&self.automata.numeration, &naturals(position)).then_some(Int::ZERO))
    }

    fn is_drawn(&self, position: &[Int]) -> bool {
        self.partition.drawn.contains(&self.automata.numeration, &naturals(position))
    }

    fn moves(&self, position: &[Int], _: Option<&Int>, most: usize, budget: &Budget) -> Result<Vec<Move>> {
        let (Ranked { bare, partition, automata, .. }, given) = (self, Vec::from_iter((0..).zip(naturals(position))));
        if self.is_drawn(position) {
            let aims = || Ok(Automata { levels: vec![partition.drawn.clone()], ..automata.clone() });
            return self.drawing.of(bare, None, aims, budget)?.moves(bare, position, None, most, budget);
        }
        // Only a reply of the least rank is sure to make progress.
        let least = limited(&automata.numeration, budget, |arithmetic| {
            Ok(section(&partition.replies, &given, arithmetic).least(&[position.len() as Var])?)
        })?;
        let aim = least.and_then(|mut rank| rank.pop()).map(integer).filter(|_| self.is_loopy);
        let aims = || Ok(Automata { grundy: Some(partition.ranks.clone()), ..automata.clone() });
        self.winning.of(bare, aim.as_ref(), aims, budget)?.moves(bare, position, aim.as_ref(), most, budget)
    }

    fn ranking(&self) -> Vec<Expr> {
        self.partition.rank.iter().cloned().collect()
    }

    fn certificate(&self) -> String {
        format!("retrograde {}\n{}", numeration_text(&self.automata.numeration), automaton_text(&self.partition.ranks))
    }

    fn automata(&self) -> Option<&Automata> {
        Some(&self.automata)
    }
}
