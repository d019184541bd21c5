//! The file: its theorems so far, and its text.

use std::sync::Arc;

use grundy_automata::Relation;
use grundy_rules::ir::{Compare, Cond, Measure, Node, Outcome, Term};
use grundy_rules::{Budget, Game};

use crate::game::Model;
use crate::library::{self, Convention, Helper, Section};
use crate::names::{declaration, letters};
use crate::numeration::System;
use crate::reflection::{Reflection, Sources};
use crate::refusal::{Result, unsupported};
use crate::search::Instance;
use crate::statement::{self, Stated, Statement, helpers};
use crate::tactics::Kernel;
use crate::theorem::{Automata, Strategy, Theorem};
use crate::translate::{Scope, require_small};
use crate::tree::{Notation, Symbol, Tree, for_all, trees};

/// A Lean file in the making. A theorem that is refused leaves it as it was.
pub struct File<'a> {
    game: &'a Game,
    /// With the names of the rule file, and with numbered ones.
    read: Model,
    model: Model,
    budget: &'a Budget,
    /// Each with its proof.
    claims: Vec<(Stated, String)>,
    /// The statement's automaton, with its text.
    automaton: Option<(Arc<Relation>, String)>,
    kernel: Option<Kernel>,
    reflections: Vec<Reflection>,
    searches: Vec<String>,
    /// What the kernel has to do, in the time for one edge of a product.
    work: u64,
}

const SEPARATOR: &str = "
------------------------------------------------------------------------------------------------------------------------
-- The rest is proof. Lean checks it, so nobody has to read it.
set_option autoImplicit true
set_option relaxedAutoImplicit true
set_option maxHeartbeats 0
set_option synthInstance.maxSize 10000
set_option synthInstance.maxHeartbeats 0
set_option linter.unusedSimpArgs false
noncomputable section

";

impl<'a> File<'a> {
    /// A file that states the game.
    pub fn new(game: &'a Game, budget: &'a Budget) -> Result<File<'a>> {
        let (read, model) = (Model::new(game, true, budget)?, Model::new(game, false, budget)?);
        let (claims, automaton, kernel, reflections, searches, work) = Default::default();
        Ok(File { game, read, model, budget, claims, automaton, kernel, reflections, searches, work })
    }

    fn state(&self, theorem: Theorem, by_levels: bool) -> Result<Stated> {
        let mut scope: Scope = self.read.scope.clone();
        scope.by_levels = by_levels;
        let position = trees(&scope.coordinates);
        let everywhere = |body: Tree| for_all(&scope.coordinates, scope.is_position(&position).implies(body));
        let (label, source, tree, fails) = match theorem {
            Theorem::Holds(claim) | Theorem::Fails(claim, _) => {
                require_small([Node::Cond(&claim.formula)])?;
                let body = scope.cond(&claim.formula)?;
                let fails = if let Theorem::Fails(_, values) = theorem { Some(values.to_vec()) } else { None };
                (&claim.label[..], claim.text.clone(), if claim.positional { everywhere(body) } else { body }, fails)
            }
            Theorem::Automaton(level) => {
                let (source, tree) = recognition(&scope, level)?;
                ("automaton", source.to_owned(), everywhere(tree), None)
            }
        };
        let mut label = letters(label);
        while self.claims.iter().any(|(own, _)| own.label == label) {
            label.push('_');
        }
        Ok(Stated { label, source, tree, fails })
    }

    /// Proves a formula of the P-positions by tactics. Later theorems build on that.
    pub fn solve(&mut self, strategy: &Strategy) -> Result<()> {
        self.kernel = Some(Kernel::new(&self.model, strategy)?);
        Ok(())
    }

    /// Adds the theorem, if it is the very formula that was given to [`File::solve`].
    pub fn by_tactics(&mut self, theorem: Theorem) -> Result<()> {
        let (Some(kernel), Theorem::Holds(claim)) = (&self.kernel, theorem) else { return unsupported("no strategy") };
        let bare = (0..self.game.dimension()).map(Term::Var).collect();
        if claim.formula != Cond::Iff(Cond::Outcome(Outcome::P, bare).into(), kernel.cond.clone().into()) {
            return unsupported("another formula");
        }
        let proof = format!("fun {} h => (solved h).1", self.model.names());
        self.claims.push((self.state(theorem, false)?, proof));
        Ok(())
    }

    /// Adds the theorem with a proof by a game tree, if the kernel needs no more than `most` work for it.
    pub fn by_search(&mut self, theorem: Theorem, most: u64) -> Result<()> {
        let (Theorem::Holds(claim) | Theorem::Fails(claim, _)) = theorem else { return unsupported("an automaton") };
        let (stated, tree) = (self.state(theorem, false)?, format!("tree{}", self.searches.len()));
        let instance = Instance { claim, name: &stated.name(), tree: &stated.tree, fails: stated.fails.as_deref() };
        let found = instance.evaluate(self.game, &self.model, &tree, most, self.budget)?;
        self.work += found.work;
        self.searches.push(found.declarations);
        self.claims.push((stated, found.proof));
        Ok(())
    }

    /// Adds the theorem with a proof by reflection.
    pub fn by_automata(&mut self, theorem: Theorem, automata: &Automata) -> Result<()> {
        let system = System::of(automata.arithmetic.numeration)?;
        let stated = self.state(theorem, automata.grundy.is_none())?;
        let automaton = match theorem {
            Theorem::Automaton(level) => {
                let own = level.map_or(automata.grundy, |level| automata.levels.get(level as usize));
                let Some(own) = own else { return unsupported("neither a formula nor an automaton") };
                Some((own.clone(), statement::automaton(own, &system)))
            }
            _ => self.automaton.clone(),
        };
        let at = self.reflections.iter().position(|own| own.steps.system == system).unwrap_or(self.reflections.len());
        let mut reflection = self.reflections.get(at).cloned().unwrap_or_else(|| Reflection::new(system));
        reflection.steps.work = self.work;
        let (cold, relation) = (self.kernel.as_ref().map(|own| &own.cold), automaton.as_ref().map(|own| &own.0));
        let sources =
            Sources { game: self.game, model: &self.model, automata, cold, stated: relation, budget: self.budget };
        let tree = if stated.fails.is_some() { &stated.tree.denied() } else { &stated.tree };
        let (proof, name) = (reflection.prove(tree, &sources)?, reflection.steps.name("t"));
        reflection.steps.text += &format!("theorem {name} : {} :=\n  {proof}\n", stated.name());
        (self.work, self.automaton) = (reflection.steps.work, automaton);
        self.reflections.splice(at..(at + 1).min(self.reflections.len()), [reflection]);
        self.claims.push((stated, format!("Reflection{at}.{name}")));
        Ok(())
    }

    /// The whole file.
    pub fn text(&self) -> String {
        let (claims, automaton) = (self.claims.iter().map(|own| &own.0).collect(), self.automaton.as_ref());
        let statement =
            Statement { game: self.game, model: &self.read, claims, automaton: automaton.map(|own| &own.1[..]) };
        let (convention, stated) = (self.model.convention, statement.helpers());
        let reflects = !self.reflections.is_empty();
        let has_period = self.reflections.iter().any(|own| own.has_period);
        let evaluates = has_period || !self.searches.is_empty();
        let mut all = stated.clone();
        all.extend(self.kernel.iter().filter(|own| own.has_abs).map(|_| Helper::Abs));
        all.extend(self.reflections.iter().flat_map(|own| helpers(own.ranks.iter().flat_map(Tree::walk))));
        all.extend((convention == Convention::Sums).then_some(Helper::NimSum));
        let sections = |section| all.iter().map(move |helper| helper.text(section));

        let mut text = statement.text() + SEPARATOR;
        text.extend(all.difference(&stated).map(|helper| helper.text(Section::Definition)));
        if !statement.has_values() {
            text += &(statement.child().to_owned() + &statement.values());
        }
        text += &[convention.targets(), library::RULES, &self.model.glue(), library::MOVES, convention.induction()]
            .join("\n");
        text.extend(self.kernel.iter().map(|own| &own.text[..]));
        if reflects || evaluates {
            text += &[library::VALUES, library::TABLES].join("\n");
        }
        if reflects {
            text += &[if automaton.is_none() { library::READING } else { "" }, library::AUTOMATA].join("\n");
            text.extend(sections(Section::Automaton));
        }
        if evaluates {
            text += &[library::EVALUATION, library::SEARCH, if has_period { library::PERIOD } else { "" }].join("\n");
            text.extend(sections(Section::Evaluation));
            text += &evaluation(all.contains(&Helper::IntXor));
        }
        let arity = automaton.map_or(0, |own| own.0.vars().len());
        for (at, reflection) in self.reflections.iter().enumerate() {
            text += &format!("\nnamespace Reflection{at}\n{}end Reflection{at}\n", reflection.text(arity));
        }
        text.extend(self.searches.iter().map(String::as_str).chain(["\n"]));
        let proof_name = |stated: &Stated| declaration("proof", &stated.label);
        for (stated, proof) in &self.claims {
            text += &format!("theorem {} : {} := {proof}\n", proof_name(stated), stated.name());
        }
        text += "end\nend Game\n";
        text + &String::from_iter(
            self.claims.iter().map(|(own, _)| format!("#print axioms Game.{}\n", proof_name(own))),
        )
    }
}

/// The tactic that unfolds the rules, and hands the rest to the kernel.
fn evaluation(has_signed_xor: bool) -> String {
    let signed = if has_signed_xor { ", intXor" } else { "" };
    format!(
        "open Quick
syntax \"evaluate\" (\"[\" term,* \"]\")? : tactic
macro_rules
  | `(tactic| evaluate [$facts,*]) => `(tactic| (try simp only [$[$facts:term],*]) <;> evaluate)
  | `(tactic| evaluate) => `(tactic|
    (try simp only [Tree.Fits, Obeys, Offers, Last, Reaches, Ends, Position, each, ite_decided, add_plus,
      sub_minus, min_quick, max_quick{signed}]) <;> decide +kernel)
"
    )
}

/// That the statement's automaton is that of a level, or with `None` of the function; in words, and at a position.
fn recognition(scope: &Scope, level: Option<u64>) -> Result<(&'static str, Tree)> {
    let bare: Vec<Term> = (0..scope.coordinates.len()).map(Term::Var).collect();
    let (value, mut tuple) = (Term::Measure(Measure::Grundy, bare.clone()), trees(&scope.coordinates));
    let accepts =
        |tuple: Vec<Tree>| Tree::Shown(Notation::Accepts, tuple.clone(), Ok(Tree::Call(Symbol::Stated, tuple).into()));
    let side = match level {
        Some(0) => Cond::Outcome(Outcome::P, bare),
        Some(level) => Cond::Compare(Compare::Eq, value, Term::number(level)),
        None => {
            let var = scope.another("g");
            tuple.push(var.tree());
            let body = scope.term(&value)?.equals(var.tree()).iff(accepts(tuple));
            return Ok(("No formula is known, but the automaton gives the values.", for_all(&[var], body)));
        }
    };
    Ok(("No formula is known, but the automaton accepts just these positions.", scope.cond(&side)?.iff(accepts(tuple))))
}
