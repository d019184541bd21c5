//! The steps of a proof for people. Each is a claim about numbers alone, and is proved before it is offered.

use grundy_rules::Budget;
use grundy_rules::ast::{Connective, Expr, Form};

use super::lemma::{self, Lemma};
use crate::answer::check::Reasoning;
use crate::formula::is_linear;
use crate::search::Study;
use crate::tuning;

/// What it takes to check a step.
#[derive(Clone, Debug, PartialEq)]
pub enum Means {
    /// Sums, residues and inequalities.
    Arithmetic,
    /// Cases in polynomial arithmetic.
    Algebra,
    /// An automaton, in the numeration of this name.
    Automaton(String),
}

/// A claim of the certificate.
#[derive(Clone, Debug)]
pub struct Step {
    /// Its name there.
    pub label: String,
    /// How it was checked.
    pub means: Means,
}

/// Facts that cannot all hold. None of them can be left out.
#[derive(Clone, Debug)]
pub struct Clash {
    /// First, some facts fix the value of a variable, which is put into the others.
    pub forced: Option<(Vec<Expr>, Expr)>,
    /// The facts, with that value put in; or as it was, the one that the value contradicts.
    pub facts: Vec<Expr>,
    /// Whether it is the latter.
    pub is_denial: bool,
    /// One for each sentence.
    pub steps: Vec<Step>,
}

/// Proves steps, and collects them for the certificate.
pub struct Referee<'a> {
    pub study: Study,
    pub budget: &'a Budget,
    pub lemmas: Vec<Lemma>,
}

fn implication(facts: &[Expr], conclusion: &Expr, variables: &[&str]) -> Expr {
    let claim = match conclusion.form {
        Form::Truth(false) => !Expr::all(facts.to_vec()),
        _ => Expr::all(facts.to_vec()).connect(Connective::Implies, conclusion.clone()),
    };
    let occurs = |name: &&str| claim.count(|form| matches!(form, Form::Name(own) if own == name)) > 0;
    let used: Vec<&str> = variables.iter().copied().filter(occurs).collect();
    claim.quantified(false, &used)
}

impl Referee<'_> {
    fn attempt(&mut self, claim: Expr) -> Result<Lemma, Option<Vec<i32>>> {
        lemma::prove(&mut self.study, "step", claim, &self.budget.with_work(tuning::FIRST_PROOF))
    }

    fn keep(&mut self, mut lemma: Lemma) -> Step {
        let known = self.lemmas.iter().position(|own| own.claim == lemma.claim);
        lemma.label = format!("step-{}", known.unwrap_or(self.lemmas.len()) + 1);
        let means = match &lemma.reasoning {
            Reasoning::Automata(numeration, _) if !is_linear(&lemma.claim) => Means::Automaton(numeration.to_string()),
            Reasoning::Algebra(..) if !is_linear(&lemma.claim) => Means::Algebra,
            _ => Means::Arithmetic,
        };
        let step = Step { label: lemma.label.clone(), means };
        self.lemmas.extend(known.is_none().then_some(lemma));
        step
    }

    /// For what the reader is not told.
    pub fn holds(&mut self, claim: Expr) -> bool {
        self.attempt(claim).is_ok()
    }

    pub fn prove(&mut self, claim: Expr) -> Option<Step> {
        self.attempt(claim).ok().map(|lemma| self.keep(lemma))
    }

    /// The fewest of the facts, and the shortest, from which the conclusion follows for all natural `variables`.
    fn core(&mut self, facts: &[Expr], conclusion: &Expr, variables: &[&str]) -> Option<(Vec<Expr>, Lemma)> {
        let (mut kept, mut order) = (facts.to_vec(), facts.to_vec());
        let mut lemma = self.attempt(implication(&kept, conclusion, variables)).ok()?;
        order.sort_by_key(|fact| std::cmp::Reverse(fact.tokens()));
        for fact in order {
            let rest: Vec<Expr> = kept.iter().filter(|own| **own != fact).cloned().collect();
            if let Ok(shorter) = self.attempt(implication(&rest, conclusion, variables)) {
                (kept, lemma) = (rest, shorter);
            }
        }
        Some((kept, lemma))
    }

    /// Why the facts cannot all hold.
    pub fn clash(&mut self, facts: &[Expr], variables: &[&str]) -> Option<Clash> {
        let (facts, lemma) = self.core(facts, &Expr::truth(false), variables)?;
        let split = (facts.len() > tuning::FACTS_AT_A_GLANCE).then(|| self.in_two(&facts, variables)).flatten();
        Some(split.unwrap_or_else(|| Clash { forced: None, facts, is_denial: false, steps: vec![self.keep(lemma)] }))
    }

    /// The clash in two steps, the first of which gives a variable a small value.
    fn in_two(&mut self, facts: &[Expr], variables: &[&str]) -> Option<Clash> {
        let trials = variables.iter().flat_map(|&name| (0..3).map(move |value| (name, value)));
        for (name, value) in trials {
            let fixed = Expr::name(name).equals(value);
            // The whole would imply anything, and a core that leaves out some of it cannot be a contradiction.
            let without = |at: usize| [&facts[..at], &facts[at + 1..]].concat();
            let cores = (0..facts.len()).rev().find_map(|at| self.core(&without(at), &fixed, variables));
            let Some((premises, first)) = cores else { continue };
            let put = |fact: &Expr| fact.substituted(&[name.to_owned()], &[value.into()]).tidied();
            if let Some(denied) = facts.iter().find(|own| put(own) == Expr::truth(false)) {
                let steps = vec![self.keep(first)];
                return Some(Clash {
                    forced: Some((premises, fixed)),
                    facts: vec![denied.clone()],
                    is_denial: true,
                    steps,
                });
            }
            let rest: Vec<Expr> = facts.iter().map(put).filter(|own| *own != Expr::truth(true)).collect();
            let (facts, second) = self.core(&rest, &Expr::truth(false), variables)?;
            return Some(Clash {
                forced: Some((premises, fixed)),
                facts,
                is_denial: false,
                steps: vec![self.keep(first), self.keep(second)],
            });
        }
        None
    }
}
