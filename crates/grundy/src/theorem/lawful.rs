//! Evidence for a law. It is also what answers from a law that is only assumed, which is never kept as a theorem.

use std::sync::{Arc, Mutex, PoisonError};

use grundy_automata::Numeration;
use grundy_checker::recurrence::Leaf;
use grundy_rules::ast::Expr;
use grundy_rules::ir::{Binary, Compare, Cond, Term};
use grundy_rules::{Budget, Error, Game, Int, Move, Result};
use grundy_tables::Lister;

use super::algebraic::moves_by;
use super::chains::{last_below, least_with};
use super::evidence::{ProofEvidence, keep_largest};
use super::statement::Theorem;
use super::strategy::Strategies;
use crate::formula::factors::Sieve;
use crate::formula::{self, Law, Meaning};
use crate::goal::Goal;
use crate::logic::{Automata, Mode, Translator, coordinates, limited};
use crate::proof::recurrence;

/// So many values are tried at each end of a loop.
const WINDOW: u64 = 64;
/// Heaps up to this are factored by a sieve.
const SIEVED: u64 = 1 << 26;

#[derive(Debug)]
pub struct Lawful {
    game: Arc<Game>,
    law: Arc<Law>,
    /// Unless it is only assumed.
    proof: Option<String>,
    strategies: Strategies,
    /// For a function of the prime factors.
    sieve: Mutex<Option<Sieve>>,
}

impl Lawful {
    pub fn prove(game: &Arc<Game>, law: &Arc<Law>, budget: &Budget) -> Option<Theorem> {
        let proof = recurrence::prove(game, law, budget);
        tracing::info!(is_proved = proof.is_some(), "tried `{:.300}` by induction", law.expr.to_string());
        proof.map(|proof| Lawful::theorem(game, law, Some(proof)))
    }

    /// What would follow if the law were true.
    pub fn assume(game: &Arc<Game>, law: &Arc<Law>) -> Theorem {
        Lawful::theorem(game, law, None)
    }

    fn theorem(game: &Arc<Game>, law: &Arc<Law>, proof: Option<String>) -> Theorem {
        Theorem::new(
            game,
            None,
            Vec::new(),
            Lawful {
                game: game.clone(),
                law: law.clone(),
                proof,
                strategies: Strategies::default(),
                sieve: Mutex::default(),
            },
        )
    }

    /// What the law gives.
    fn of(&self, position: &[Int], budget: &Budget) -> Result<Int> {
        let heap = position[0].to_u64().filter(|heap| (1..=SIEVED).contains(heap));
        let Some((factored, heap)) = self.law.factored.as_ref().zip(heap) else {
            return self.law.value(position, budget);
        };
        let mut sieve = self.sieve.lock().unwrap_or_else(PoisonError::into_inner);
        let known = sieve.take().filter(|own| own.covers(heap as u32));
        let own = sieve.insert(known.map_or_else(|| Sieve::new(heap.next_power_of_two() as u32, budget), Ok)?);
        Ok(factored.of(heap as u32, own).into())
    }

    /// If it is proved by those: 2 to the power of the value.
    fn power(&self) -> Option<Term> {
        self.proof.as_ref().and(self.law.recurrence.power())
    }

    /// Automata that give each position that power as its value.
    fn powers(&self, power: &Term, budget: &Budget) -> Result<Automata> {
        limited(&Numeration::binary(), budget, |arithmetic| {
            let (mut translator, slot) =
                (Translator::new(arithmetic, &self.game, None)?, crate::trees::free_slot(&self.game, []));
            let vars = [coordinates(&self.game), vec![translator.declare(slot)]].concat();
            let graph = translator.cond(&Cond::compare(Compare::Eq, Term::Var(slot), power.clone()), Mode::Must)?;
            let graph =
                translator.relation(&grundy_automata::Formula::all([translator.is_position(), graph]), &vars)?;
            let (numeration, positions) = (Numeration::binary(), translator.positions);
            Ok(Automata {
                numeration,
                positions,
                is_partial: false,
                levels: Vec::new(),
                won: None,
                grundy: Some(graph),
                classes: None,
            })
        })
    }

    /// Heaps below this one that may well have the value, wherever in a long loop they lie.
    fn suspects(&self, heap: &Int, aim: &Int, budget: &Budget) -> Result<Vec<Int>> {
        let rises =
            self.law.recurrence.cases.iter().any(|(_, leaf)| matches!(leaf, Leaf::Step(_, more) if !more.is_zero()));
        if !rises {
            return last_below(&self.game, &self.law, aim, heap, budget);
        }
        let first = |least: &Int| least_with(heap, |own| Ok(self.of(std::slice::from_ref(own), budget)? >= *least));
        Ok(vec![first(aim)?, first(&(aim + &Int::ONE))? - Int::ONE])
    }
}

impl ProofEvidence for Lawful {
    fn settles(&self, goal: Goal) -> bool {
        self.law.recurrence.is_function || goal.level() == Some(0)
    }

    fn value(&self, position: &[Int], budget: &Budget) -> Result<Option<Int>> {
        Ok(Some(self.of(position, budget)?).filter(|value| self.law.recurrence.is_function || value.is_zero()))
    }

    fn moves(&self, position: &[Int], aim: Option<&Int>, most: usize, budget: &Budget) -> Result<Vec<Move>> {
        let (game, aim, mut moves) = (&self.game, aim.unwrap_or(&Int::ZERO), Vec::new());
        if let Some(power) = self.power() {
            let aim = Binary::Pow.apply(&2.into(), aim)?;
            let strategy = self.strategies.of(game, Some(&aim), || self.powers(&power, budget), budget)?;
            return strategy.moves(game, position, Some(&aim), most, budget);
        }
        let value = |parts: &[Vec<Int>]| match parts {
            [] => Ok(u32::from(game.misere).into()),
            _ => parts.iter().try_fold(Int::ZERO, |sum, part| self.of(part, budget).map(|own| &sum ^ &own)),
        };
        // Each value of a recurrence takes many steps, and its moves are found by other means.
        let window = if self.law.recurrence.recurs() { 2 } else { WINDOW };
        let longest = Lister::new(game, true, budget).each(position, window, &mut |found| {
            let found = found.to_move(position.len());
            moves.extend((value(&found.parts)? == *aim).then_some(found));
            Ok(true)
        })?;
        if let ([heap], true) = (position, longest > 2 * window && self.law.recurrence.recurs()) {
            for target in self.suspects(heap, aim, budget)?.into_iter().filter(|own| !own.is_negative()) {
                let meaning = Meaning::Set {
                    cond: Cond::compare(Compare::Eq, Term::Var(0), Term::Const(target)),
                    mirrored: false,
                };
                let found = (0..game.rules.len())
                    .flat_map(|rule| moves_by((game, &meaning), rule, position, &Int::ZERO, 1, budget));
                moves.extend(found.flatten().filter(|own| value(&own.parts).is_ok_and(|own| own == *aim)));
            }
        }
        if moves.is_empty() && longest > 2 * window && *aim < self.of(position, budget)? {
            Lister::new(game, true, budget).each(position, u64::MAX, &mut |found| {
                let found = found.to_move(position.len());
                moves.extend((value(&found.parts)? == *aim).then_some(found));
                Ok(moves.is_empty())
            })?;
        }
        if moves.is_empty() && !game.misere && *aim < self.of(position, budget)? {
            return Err(Error::reach(format!(
                "the guess `{}` is wrong: no move reaches the value {aim}",
                self.law.expr
            )));
        }
        keep_largest(game, &mut moves, most, budget);
        Ok(moves)
    }

    fn lists_every_move(&self) -> bool {
        self.power().is_some()
    }

    fn ranking(&self) -> Vec<Expr> {
        vec![formula::affine(
            formula::coordinates(&self.game)[self.game.free_params()..].iter().map(|name| (1, name)),
            0,
        )]
    }

    fn certificate(&self) -> String {
        format!("recurrence {}\n{}", self.law.expr, self.proof.as_deref().unwrap_or("assumed\n"))
    }

    fn law(&self) -> Option<&Arc<Law>> {
        Some(&self.law)
    }

    fn is_assumed(&self) -> bool {
        self.proof.is_none()
    }
}
