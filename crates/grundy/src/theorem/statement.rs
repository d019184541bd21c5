//! A theorem, whatever its evidence.

use std::ops::Deref;
use std::sync::Arc;

use grundy_automata::Arithmetic;
use grundy_rules::ast::{Connective, Expr};
use grundy_rules::eval::Evaluator;
use grundy_rules::{Budget, Game, Int};

use super::evidence::ProofEvidence;
use crate::formula::{ClosedForm, Region};
use crate::goal::Goal;
use crate::logic::{self, Automata, Candidate, Obstacle, Translator};

/// The lowest Grundy levels of one game, or its whole Grundy function, on all positions or on a region.
#[derive(Clone, Debug)]
pub struct Theorem {
    game: Arc<Game>,
    region: Option<Region>,
    /// They hold in the region, and do not mention it.
    formulas: Vec<Arc<ClosedForm>>,
    evidence: Arc<dyn ProofEvidence>,
}

impl Deref for Theorem {
    type Target = dyn ProofEvidence;
    fn deref(&self) -> &Self::Target {
        &*self.evidence
    }
}

impl Theorem {
    pub(super) fn new(
        game: &Arc<Game>,
        region: Option<&Region>,
        formulas: Vec<Arc<ClosedForm>>,
        evidence: impl ProofEvidence + 'static,
    ) -> Theorem {
        Theorem { game: game.clone(), region: region.cloned(), formulas, evidence: Arc::new(evidence) }
    }

    pub fn game(&self) -> &Arc<Game> {
        &self.game
    }

    pub fn region(&self) -> Option<&Region> {
        self.region.as_ref()
    }

    /// Whether it speaks of the position.
    pub fn covers(&self, position: &[Int], budget: &Budget) -> bool {
        self.region.iter().all(|region| Evaluator::new(position, budget).holds(&region.cond) == Ok(true))
    }

    /// That of a level, or with `None` of the function.
    pub fn formula(&self, level: Option<u64>) -> Option<&Arc<ClosedForm>> {
        self.formulas.iter().find(|form| form.level == level)
    }

    pub(super) fn formulas(&self) -> &[Arc<ClosedForm>] {
        &self.formulas
    }

    /// A claim with the region as its hypothesis.
    pub fn qualify(&self, form: &ClosedForm) -> Expr {
        self.region
            .iter()
            .fold(form.expr.clone(), |claim, region| region.expr.clone().connect(Connective::Implies, claim))
    }

    fn translator<'a>(
        &'a self,
        inside: &'a mut Option<Game>,
        arithmetic: &'a Arithmetic,
    ) -> logic::Result<Translator<'a>> {
        *inside = self.region.as_ref().map(|region| region.restrict(&self.game));
        Translator::new(arithmetic, inside.as_ref().unwrap_or(&self.game), None)
    }

    /// The same theorem with automata of the goal in this numeration: its own, or else those of its formulas.
    pub fn compiled(&self, goal: Goal, arithmetic: &Arithmetic) -> logic::Result<Theorem> {
        let own = self.automata().filter(|own| own.numeration == *arithmetic.numeration);
        if own.is_some_and(|own| own.of(goal.level()).is_some()) {
            return Ok(self.clone());
        }
        let mut theorem = self.clone();
        theorem.formulas.extend(self.evidence.formulas(goal));
        let automata = match own.filter(|own| own.grundy.is_some()) {
            Some(own) => own.clone(),
            None => {
                let mut inside = None;
                let mut translator = self.translator(&mut inside, arithmetic)?;
                let mut compile = |level| {
                    let form = theorem.formula(level).ok_or(Obstacle::Unsupported("two numerations at once"))?;
                    translator.candidate(&Candidate::Formula(form.clone()))
                };
                let (levels, grundy) = match goal.level().filter(|_| theorem.formula(None).is_none()) {
                    Some(top) => ((0..=top).map(Some).map(compile).collect::<logic::Result<_>>()?, None),
                    None => (Vec::new(), Some(compile(None)?)),
                };
                let (numeration, is_partial) = (arithmetic.numeration.clone(), self.region.is_some());
                Automata {
                    numeration,
                    positions: translator.positions,
                    is_partial,
                    levels,
                    won: None,
                    grundy,
                    classes: None,
                }
            }
        };
        theorem.evidence = self
            .recast(automata.with_levels(goal.level().unwrap_or(0), arithmetic)?)
            .ok_or(Obstacle::Unsupported("this kind of proof"))?;
        Ok(theorem)
    }

    /// The same theorem with one more formula, if that has the automaton that the theorem has.
    pub fn described(&self, form: &Arc<ClosedForm>, arithmetic: &Arithmetic) -> logic::Result<Option<Theorem>> {
        let own = self.automata().filter(|own| own.numeration == *arithmetic.numeration);
        let compiled = self.translator(&mut None, arithmetic)?.candidate(&Candidate::Formula(form.clone()))?;
        let formulas = || [&self.formulas[..], std::slice::from_ref(form)].concat();
        Ok((own.and_then(|own| own.of(form.level)) == Some(&compiled))
            .then(|| Theorem { formulas: formulas(), ..self.clone() }))
    }
}
