//! Evidence by automata that meet their obligations.

use std::sync::Arc;

use grundy_automata::{Arithmetic, Relation, Var};
use grundy_rules::ast::Expr;
use grundy_rules::{Budget, Int, Move, Result};

use super::evidence::{ProofEvidence, numeration_text, spaced};
use super::statement::Theorem;
use super::strategy::Strategies;
use crate::goal::Goal;
use crate::logic::{Automata, Candidate, integer, limited, naturals, section};
use crate::proof::{Failure, WellFounded};

#[derive(Debug)]
pub struct Automatic {
    founded: Arc<WellFounded>,
    automata: Automata,
    strategies: Strategies,
}

impl Automatic {
    /// Proves that the candidate is the level, or with `None` the function. `lower` has the levels below.
    pub fn prove(
        founded: &Arc<WellFounded>,
        level: Option<u64>,
        lower: Option<&Theorem>,
        candidate: &Candidate,
        arithmetic: &Arithmetic,
    ) -> Result<Theorem, Failure> {
        let ((game, region), count) = (founded.subject(), level.unwrap_or(0));
        let (mut formulas, mut levels) = (Vec::new(), Vec::new());
        if let Some(lower) =
            lower.filter(|lower| count > 0 && Arc::ptr_eq(lower.game(), game) && lower.region() == region)
        {
            let lower = lower.compiled(Goal::Value(count - 1), arithmetic)?;
            levels.extend(lower.automata().iter().flat_map(|own| &own.levels).take(count as usize).cloned());
            formulas.extend_from_slice(lower.formulas());
        }
        let form = if let Candidate::Formula(form) = candidate { Some(form.clone()) } else { None };
        if levels.len() as u64 != count || form.as_ref().is_some_and(|form| form.level != level) {
            return Err(Failure::Wrong);
        }
        let automata = founded.prove(level.map(|_| &levels[..]), candidate, arithmetic)?;
        formulas.extend(form);
        let evidence = Automatic { founded: founded.clone(), automata, strategies: Strategies::default() };
        Ok(Theorem::new(game, region, formulas, evidence))
    }
}

impl ProofEvidence for Automatic {
    fn settles(&self, goal: Goal) -> bool {
        self.automata.grundy.is_some() || self.automata.of(goal.level()).is_some()
    }

    fn value(&self, position: &[Int], budget: &Budget) -> Result<Option<Int>> {
        let (Automata { numeration, levels, grundy, .. }, tuple) = (&self.automata, naturals(position));
        let Some(grundy) = grundy else {
            return Ok(levels.iter().position(|level| level.contains(numeration, &tuple)).map(Int::from));
        };
        limited(numeration, budget, |arithmetic| {
            let value =
                section(grundy, &(0..).zip(tuple).collect::<Vec<_>>(), arithmetic).least(&[position.len() as Var])?;
            Ok(value.and_then(|mut value| value.pop()).map(integer))
        })
    }

    fn is_cold(&self, position: &[Int], _: &Budget) -> Result<bool> {
        Ok(self.automata.levels[0].contains(&self.automata.numeration, &naturals(position)))
    }

    fn moves(&self, position: &[Int], aim: Option<&Int>, most: usize, budget: &Budget) -> Result<Vec<Move>> {
        let automata = || Ok(self.automata.clone());
        let game = self.founded.subject().0;
        self.strategies.of(game, aim, automata, budget)?.moves(game, position, aim, most, budget)
    }

    fn ranking(&self) -> Vec<Expr> {
        self.founded.ranking().terms.clone()
    }

    fn certificate(&self) -> String {
        let (Automata { numeration, levels, grundy, .. }, ranking) = (&self.automata, self.founded.ranking());
        let mut text = format!("numeration {}\n", numeration_text(numeration));
        text.extend(self.founded.subject().1.map(|region| format!("region {}\n", region.expr)));
        text += &format!("ranking {}\n", numeration_text(&ranking.numeration));
        text.extend(ranking.terms.iter().map(|term| format!("rank {term}\n")));
        text.extend(self.automata.classes.iter().map(|classes| format!("classes\n{}", automaton_text(classes))));
        match grundy {
            Some(function) => text += &format!("function\n{}", automaton_text(function)),
            None => {
                text.extend(levels.iter().zip(0..).map(|(level, n)| format!("level {n}\n{}", automaton_text(level))))
            }
        }
        text
    }

    fn automata(&self) -> Option<&Automata> {
        Some(&self.automata)
    }

    fn recast(&self, automata: Automata) -> Option<Arc<dyn ProofEvidence>> {
        Some(Arc::new(Automatic { founded: self.founded.clone(), automata, strategies: Strategies::default() }))
    }
}

pub fn automaton_text(relation: &Relation) -> String {
    let states = relation.transitions();
    let mut text = format!("states {}\n", states.len());
    for (state, (accepts, transitions)) in states.iter().enumerate() {
        text += &format!("state {state} {}\n", if *accepts { "accepts" } else { "rejects" });
        text.extend(transitions.iter().map(|(letter, target)| format!("{} -> {target}\n", spaced(letter))));
    }
    text
}
