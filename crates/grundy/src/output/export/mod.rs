//! A proof in the languages of other tools.

mod dot;
mod file;
mod lean;
mod linear;
mod smtlib;
mod walnut;
mod walnut_system;
mod witness;

pub use file::Exported;

use grundy_rules::{Budget, Error, Remedy, Result};

use crate::game::require_game;
use crate::search::{Request, Study};
use crate::{Finding, Game, Proof};

/// A tool to write a proof for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Export {
    /// The automaton, for Graphviz.
    Dot,
    /// A script for an SMT solver, in which every `(check-sat)` answers `unsat`. The formula must be linear.
    Smtlib,
    /// The automata, and last a command file in which every `eval` answers `TRUE`. The rules must be linear.
    Walnut,
    /// One Lean 4 file, which states the game and the theorem and proves that.
    Lean,
}

impl Export {
    /// Each format, with its name.
    pub const ALL: &[(&str, Export)] =
        &[("lean", Export::Lean), ("walnut", Export::Walnut), ("smtlib", Export::Smtlib), ("dot", Export::Dot)];

    /// The formats other than Lean. [`Export::ALL`] has them all.
    pub const NAMES: [(&str, Export); 3] =
        [("walnut", Export::Walnut), ("smtlib", Export::Smtlib), ("dot", Export::Dot)];

    /// Fails if the tool cannot use this name for an export, as [`Game::export`] would after the work of a proof.
    pub fn require_name(self, name: &str) -> Result<()> {
        if self == Export::Walnut { walnut_system::require_name(name) } else { Ok(()) }
    }
}

impl Game {
    /// Writes a proof about this game for another tool. `name` is the stem of the first file, by which others refer to
    /// it. It is an error if nothing was proved about this game, or if the tool cannot express the proof.
    pub fn export(&self, proof: &Proof, format: Export, name: &str, budget: &Budget) -> Result<Vec<Exported>> {
        let theorem =
            proof.theorem.as_ref().ok_or(Error::input("nothing was proved, so there is nothing to export"))?;
        require_game("proof", theorem.game(), self.rules())?;
        let only = |text| vec![Exported { suffix: String::new(), text, warning: None }];
        if self.rules().list.is_some() {
            return Err(Error::input(
                "a theorem about any number of heaps has no such export; fix the number of heaps",
            ));
        }
        if format != Export::Dot && (self.rules().is_retrograde() || self.rules().has_goal_rule()) {
            return Err(Error::input("a game with draws or such goals has no such export").advise(Remedy::Certificate));
        }
        if theorem.law().is_some() {
            return Err(Error::input("a proof by induction has no such export").advise(Remedy::Certificate));
        }
        match format {
            Export::Smtlib => return smtlib::script(theorem, proof.goal, budget).map(only),
            Export::Lean => return lean::proof(self, proof, theorem, budget).map(|file| vec![file]),
            _ => {}
        }
        let request = Request { goal: proof.goal, ..Request::default() };
        let recast = theorem
            .automata()
            .is_none()
            .then(|| Study::of(self, budget).with_automata(theorem, &request, budget))
            .flatten();
        let theorem = recast.as_ref().unwrap_or(theorem);
        let (automata, relation) = (theorem.automata().and_then(|own| Some((own, own.of(proof.goal.level())?))))
            .ok_or(Error::input("this export needs automata, and the proof has none").advise(Remedy::Certificate))?;
        match format {
            Export::Dot => Ok(only(dot::graph(self, proof.goal, &automata.numeration, relation))),
            _ => walnut::files(theorem, automata, proof.goal, name, budget),
        }
    }

    /// One Lean 4 file that proves or refutes the claims of all the findings that are settled, or `None` if none is.
    /// It is an error if one of them has no export, or is about another game.
    pub fn findings_in_lean(&self, findings: &[Finding], budget: &Budget) -> Result<Option<String>> {
        findings.iter().try_for_each(|finding| require_game("finding", &finding.game, self.rules()))?;
        lean::findings(self, findings, budget)
    }
}
