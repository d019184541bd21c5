//! Evidence by folds, for a formula about any number of heaps.

use std::sync::Arc;

use grundy_rules::ast::Expr;
use grundy_rules::ir::{Cond, Term};
use grundy_rules::{Budget, Game, Int, Move, Result};

use super::board::Board;
use super::evidence::ProofEvidence;
use super::statement::Theorem;
use crate::formula::{self, ClosedForm};
use crate::goal::Goal;
use crate::proof::Failure;
use crate::proof::folds::{is_right, play_ends, summarised};

#[derive(Debug)]
pub struct Folded {
    game: Arc<Game>,
    form: Arc<ClosedForm>,
    ranking: Vec<Expr>,
}

impl Folded {
    /// Proves a formula for the P-positions or the function, and that play lowers one of the rankings.
    pub fn prove(
        game: &Arc<Game>,
        form: &Arc<ClosedForm>,
        rankings: &[Vec<Expr>],
        budget: &Budget,
    ) -> Result<Theorem, Failure> {
        // The formula is read anew, so that it is one of this game.
        let body = form.body().filter(|_| form.level.unwrap_or(0) == 0);
        let form = body.and_then(|body| ClosedForm::new(game, form.level, body)).ok_or(Failure::Wrong)?;
        let (lists, meaning, _) = summarised(game, &form, &Cond::Const(true))?;
        for ranking in rankings {
            let Some(ranks) = ranking.iter().map(|expr| formula::term(game, expr)).collect::<Option<Vec<Term>>>()
            else {
                continue;
            };
            match play_ends(&lists, &ranks, budget) {
                Err(Failure::Wrong | Failure::NoRanking) => continue,
                ends => ends?,
            }
            is_right(&lists, &meaning, budget)?;
            return Ok(Theorem::new(
                game,
                None,
                vec![form.clone()],
                Folded { game: game.clone(), form, ranking: ranking.clone() },
            ));
        }
        Err(Failure::NoRanking)
    }
}

impl ProofEvidence for Folded {
    fn settles(&self, goal: Goal) -> bool {
        self.form.level.is_none() || goal.level() == Some(0)
    }

    fn value(&self, position: &[Int], budget: &Budget) -> Result<Option<Int>> {
        Board::new(&self.game, &self.form, position, budget)?.value()
    }

    fn moves(&self, position: &[Int], aim: Option<&Int>, most: usize, budget: &Budget) -> Result<Vec<Move>> {
        if self.game.is_end(position, budget)? {
            return Ok(Vec::new());
        }
        Board::new(&self.game, &self.form, position, budget)?.moves(aim.unwrap_or(&Int::ZERO), most)
    }

    fn lists_every_move(&self) -> bool {
        false
    }

    fn ranking(&self) -> Vec<Expr> {
        self.ranking.clone()
    }

    fn certificate(&self) -> String {
        self.ranking.iter().fold(format!("folds {}\n", self.form.expr), |text, term| format!("{text}rank {term}\n"))
    }
}
