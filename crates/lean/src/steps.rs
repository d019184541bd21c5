//! A formula's automaton, built by steps that `Formulas.lean` checks one by one.

use std::sync::Arc;

use grundy_automata::{Arithmetic, Formula, Linear, Relation, Var};
use num_bigint::BigInt;
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;

use crate::certificate::{self, Certificate, Dfa};
use crate::lower::{Atom, Connective, Form, Forms, Id};
use crate::numeration::System;
use crate::print::{integer, list};
use crate::refusal::{Refusal, Result};
use crate::tree::Symbol;

/// What it takes Lean to read one step, in the units of [`Certificate::work`].
const STEP: u64 = 150;
/// The work of one file.
const MOST_WORK: u64 = 600_000;

/// A declaration, and the automaton that it holds.
#[derive(Clone)]
pub struct Step {
    pub name: String,
    pub dfa: Dfa,
}

#[derive(Clone)]
pub struct Steps {
    pub system: System,
    pub forms: Forms,
    pub text: String,
    pub work: u64,
    count: usize,
    known: FxHashMap<Atom, Step>,
    done: FxHashMap<Id, Step>,
}

fn sum(coefficients: &[BigInt], constant: &BigInt, vars: impl IntoIterator<Item = Var>) -> Linear {
    let terms = vars.into_iter().zip(coefficients).map(|(var, own)| Linear::var(var) * own.clone());
    terms.sum::<Linear>() + Linear::number(constant.clone())
}

fn sign(or_more: bool, sum: Linear) -> Formula {
    if or_more { Formula::at_most(Linear::default(), sum) } else { Formula::equal(sum, Linear::default()) }
}

fn join(connective: Connective, a: Formula, b: Formula) -> Formula {
    match connective {
        Connective::And => Formula::all([a, b]),
        Connective::Or => Formula::any([a, b]),
        Connective::Iff => Formula::iff(a, b),
    }
}

fn union(a: &[Var], b: &[Var]) -> Vec<Var> {
    std::collections::BTreeSet::from_iter(a.iter().chain(b).copied()).into_iter().collect()
}

impl Steps {
    pub fn new(system: System) -> Steps {
        let (text, known, done) = Default::default();
        Steps { system, forms: Forms::new(), text, work: 0, count: 0, known, done }
    }

    pub fn name(&mut self, prefix: &str) -> String {
        self.count += 1;
        format!("{prefix}{}", self.count)
    }

    pub fn spend(&mut self, work: u64) -> Result<()> {
        self.work += work;
        if self.work > MOST_WORK { Err(Refusal::TooLarge) } else { Ok(()) }
    }

    fn declare(&mut self, kind: &str, value: &str, work: u64, dfa: Dfa) -> Result<Step> {
        let name = self.name("s");
        self.text += &format!("def {name} : {kind} system signature := {value}\n");
        self.spend(work).map(|()| Step { name, dfa })
    }

    fn checked(&mut self, head: &str, certificate: Certificate, dfa: Dfa) -> Result<Step> {
        let value = format!("{head} {} {} {}", dfa.text(self.system), list(&dfa.vars), certificate.text);
        self.declare("Decided", &format!("{value} (by decide +kernel)"), STEP + certificate.work, dfa)
    }

    pub fn knows(&self, symbol: Symbol) -> bool {
        self.known.contains_key(&Atom::Symbol(symbol))
    }

    /// `value` is a `Known` for the symbol.
    pub fn learn(&mut self, symbol: Symbol, value: &str, relation: Arc<Relation>) -> Result<()> {
        let step = self.declare("Known", value, STEP, Dfa::of(relation))?;
        self.known.insert(Atom::Symbol(symbol), step);
        Ok(())
    }

    /// For the prover's own, faster procedure. The formula's symbols must be known.
    pub fn formula(&self, id: Id) -> Formula {
        match &*self.forms.get(id) {
            Form::Const(value) => Formula::Const(*value),
            Form::Atom(Atom::Linear { or_more, coefficients, constant }, vars) => {
                sign(*or_more, sum(coefficients, constant, vars.iter().copied()))
            }
            Form::Atom(atom, vars) => Formula::Apply(self.known[atom].dfa.relation.clone(), vars.clone()),
            Form::Not(a) => !self.formula(*a),
            Form::Join(connective, a, b) => join(*connective, self.formula(*a), self.formula(*b)),
            Form::Exists(var, a) => Formula::exists(vec![*var], self.formula(*a)),
        }
    }

    fn atom(&mut self, atom: &Atom, arithmetic: &Arithmetic) -> Result<Step> {
        let (None, Atom::Linear { or_more, coefficients, constant }) = (self.known.get(atom), atom) else {
            return Ok(self.known[atom].clone());
        };
        let small = |own: &BigInt| own.to_i64().filter(|own| own.abs() < 1 << 20).ok_or(Refusal::TooLarge);
        let (factors, last) = (coefficients.iter().map(small).collect::<Result<Vec<_>>>()?, small(constant)?);
        let vars: Vec<Var> = (0..coefficients.len() as Var).collect();
        let formula = sign(*or_more, sum(coefficients, constant, 0..));
        let dfa = Dfa::of(arithmetic.compile_over(&formula, &vars)?.into());
        let Certificate { text, work } = certificate::linear(self.system, &dfa, &factors, last)?;
        let (automaton, factors, last) = (dfa.text(self.system), list(factors), integer(&last.into()));
        let value = format!(".linear {automaton} {or_more} {factors} {last} {text} (by decide +kernel)");
        let step = self.declare("Known", &value, STEP + work, dfa)?;
        self.known.insert(atom.clone(), step.clone());
        Ok(step)
    }

    /// The formula's symbols must be known.
    pub fn step(&mut self, id: Id, arithmetic: &Arithmetic) -> Result<Step> {
        if let Some(step) = self.done.get(&id) {
            return Ok(step.clone());
        }
        let compiled =
            |formula: &Formula, vars: &[Var]| arithmetic.compile_over(formula, vars).map(|own| Dfa::of(own.into()));
        let step = match &*self.forms.get(id) {
            Form::Const(value) => {
                Step { name: format!("(.const {value})"), dfa: Dfa::of(Relation::constant(*value).into()) }
            }
            Form::Atom(atom, vars) => {
                let known = self.atom(atom, arithmetic)?;
                let name = format!("(.atom {} {} (by decide +kernel))", known.name, list(vars));
                let placed = Step { name, dfa: Dfa { vars: vars.clone(), ..known.dfa } };
                if vars.is_sorted_by(|a, b| a < b) {
                    placed
                } else {
                    let dfa = compiled(&placed.dfa.formula(), &union(vars, &[]))?;
                    self.checked(
                        &format!(".order {}", placed.name),
                        certificate::order(self.system, &placed.dfa, &dfa)?,
                        dfa,
                    )?
                }
            }
            Form::Not(a) => {
                let Step { name, dfa } = self.step(*a, arithmetic)?;
                Step { name: format!("(.not {name})"), dfa: Dfa { is_negated: !dfa.is_negated, ..dfa } }
            }
            Form::Join(connective, a, b) => {
                let (a, b) = (self.step(*a, arithmetic)?, self.step(*b, arithmetic)?);
                // A graph has at least one layer, so a closed formula reads a variable that does not matter.
                let vars = Some(union(&a.dfa.vars, &b.dfa.vars)).filter(|own| !own.is_empty());
                let dfa =
                    compiled(&join(*connective, a.dfa.formula(), b.dfa.formula()), vars.as_deref().unwrap_or(&[]))?;
                let vars = vars.unwrap_or(vec![0]);
                let mut certificate = certificate::product(self.system, &a.dfa, &b.dfa, &dfa, &vars)?;
                certificate.text = format!("{} {}", list(vars), certificate.text);
                let connective = format!("{connective:?}").to_lowercase();
                self.checked(&format!(".join .{connective} {} {}", a.name, b.name), certificate, dfa)?
            }
            Form::Exists(var, a) => {
                let a = self.step(*a, arithmetic)?;
                match a.dfa.vars.split_last() {
                    Some((last, rest)) if last == var => {
                        let dfa = compiled(&Formula::exists(vec![*var], a.dfa.formula()), rest)?;
                        let certificate = certificate::projection(self.system, &a.dfa, &dfa)?;
                        self.checked(&format!(".project {var} {}", a.name), certificate, dfa)?
                    }
                    _ => Step { name: format!("(.vacuous {var} {} (by decide +kernel))", a.name), ..a },
                }
            }
        };
        self.done.insert(id, step.clone());
        Ok(step)
    }
}
