//! The opening of the file: all that a reader has to check.

use std::collections::BTreeSet;

use grundy_automata::Relation;
use grundy_rules::{Game, Int, Rule};

use crate::game::Model;
use crate::library::{self, Convention, Helper, Section};
use crate::names::{comment, declaration};
use crate::numeration::System;
use crate::print::{PLAIN, Printer, list, separated, wrapped};
use crate::table;
use crate::tree::{Notation, Op, Tree};

/// An automaton with at most so many transitions is written as a list.
const LISTED: usize = 400;

#[derive(Clone)]
pub struct Stated {
    /// It is part of two names.
    pub label: String,
    /// The claim in the rule language.
    pub source: String,
    pub tree: Tree,
    /// Where the claim fails, if the theorem is that it does.
    pub fails: Option<Vec<(String, Int)>>,
}

impl Stated {
    pub fn name(&self) -> String {
        declaration("claim", &self.label)
    }

    fn text(&self) -> String {
        let mut text = comment(&self.source) + "\n";
        if let Some(values) = &self.fails {
            let place = separated(values.iter().map(|(name, value)| format!("{name} = {value}")), ", ");
            text += &(comment(&format!("is false{}{place}", if values.is_empty() { "" } else { " at " })) + "\n");
        }
        let tree = if self.fails.is_some() { &self.tree.denied() } else { &self.tree };
        text + &wrapped(&format!("def {} : Prop := {}", self.name(), PLAIN.text(tree))) + "\n"
    }
}

/// For a theorem that has no formula.
pub fn automaton(relation: &Relation, system: &System) -> String {
    let (next, accepting) = relation.diagram();
    let (digits, start) = (system.digits, u8::from(!relation.is_empty()));
    let accepting = list((0..accepting.len()).filter(|&state| accepting[state]));
    let step = match next.len() <= LISTED {
        true => format!("{}.getD ({digits} * q + d) 0", list(next)),
        false => {
            let (width, packed) = table::packed(next);
            format!("{packed} >>> ({width} * ({digits} * q + d)) % 2 ^ {width}")
        }
    };
    let line = format!("def automaton : Dfa := ⟨{start}, fun q d => {step}, fun q => {accepting}.contains q⟩");
    format!("{}def numeration : Numeration := {system}\n{}\n", library::READING, wrapped(&line))
}

pub struct Statement<'a> {
    pub game: &'a Game,
    pub model: &'a Model,
    pub claims: Vec<&'a Stated>,
    pub automaton: Option<&'a str>,
}

impl Statement<'_> {
    fn nodes(&self) -> impl Iterator<Item = &Tree> {
        self.model.trees().chain(self.claims.iter().map(|claim| &claim.tree)).flat_map(Tree::walk)
    }

    pub fn helpers(&self) -> BTreeSet<Helper> {
        helpers(self.nodes())
    }

    pub fn has_values(&self) -> bool {
        self.nodes().any(|node| matches!(node, Tree::Shown(Notation::OfTuple("G"), ..)))
    }

    /// It is part of the definition of `G`, and else of the proofs alone.
    pub fn child(&self) -> &'static str {
        match self.model.convention {
            Convention::Sums => "def Child (q p : Pos) : Prop := ∃ qs, Move p qs ∧ q ∈ qs\n",
            _ => "def Child (q p : Pos) : Prop := Move p q\n",
        }
    }

    pub fn values(&self) -> String {
        format!("{}\n{}", self.model.convention.leads(), library::VALUES_STATEMENT)
    }

    /// Each line of the rule file, and under it the copies that `symmetric` makes of it.
    fn rules(&self) -> String {
        let (game, model) = (self.game, self.model);
        let sums = model.convention == Convention::Sums;
        let (printer, mut text) = (Printer { target: &|target| format!("left = {target}"), sums }, String::new());
        let mut before: Option<&Rule> = None;
        for (at, (rule, tree)) in game.rules.iter().zip(&model.rules).enumerate() {
            if before.replace(rule).is_none_or(|before| before.span != rule.span) {
                let stand_in =
                    if rule.parts.is_empty() && !sums { " (a position without moves stands for `()`)" } else { "" };
                text += &format!("    {}{stand_in}\n", comment(rule.span.of(&game.source)));
            }
            let link = if at + 1 < model.rules.len() { " ∨" } else { "" };
            text += &(wrapped(&format!("    ({}){link}", printer.text(tree))) + "\n");
        }
        if text.is_empty() { "    False\n".to_owned() } else { text }
    }

    pub fn text(&self) -> String {
        let (game, model, helpers) = (self.game, self.model, self.helpers());
        let params = game.params().into_iter().map(|(name, value)| format!(", with {name} = {value}"));
        let play = if game.misere { "misère" } else { "normal" };
        let mut text = comment(&format!("The game {}, under {play} play{}.", game.name, String::from_iter(params)));
        text += "\n-- To trust the theorems, read down to the line of dashes, and the last lines of the file.\n";
        text +=
            "set_option autoImplicit false\nset_option linter.unusedVariables false\nset_option maxRecDepth 100000\n";
        text += "namespace Game\n\n";
        let has_choice =
            helpers.contains(&Helper::IntXor) || self.nodes().any(|node| matches!(node, Tree::Op(Op::If, _)));
        let (chosen, plain): (Vec<Helper>, Vec<Helper>) = helpers.iter().partition(|&&own| own == Helper::IntXor);
        text.extend(plain.iter().map(|helper| helper.text(Section::Definition)).chain(self.automaton));
        if has_choice {
            text += "section\nattribute [local instance high] Classical.propDecidable\n";
        }
        text.extend(chosen.iter().map(|helper| helper.text(Section::Definition)));
        text += &format!("abbrev Pos := {}\n", vec!["Int"; model.dimension()].join(" × "));
        text += "/-- Positions are made of natural numbers. Sums are exact, and `/` and `%` round down. -/\n";
        text += &model.property("Position", &model.position);
        if model.has_ends() {
            text += &model.property("Ends", &model.ends);
        }
        let (out, legal) = match model.convention {
            Convention::Sums => ("List Pos", "∀ q ∈ left, Position q"),
            _ => (model.kind(), "Position left"),
        };
        let (kind, pattern, open) = (model.kind(), model.pattern(), if model.has_ends() { " ∧ ¬Ends p" } else { "" });
        text += &format!("def Rule : {kind} → {out} → Prop\n  | {pattern}, left =>\n{}", self.rules());
        text += &format!("def Move (p : Pos) (left : {out}) : Prop := Position p{open} ∧ Rule p left ∧ {legal}\n\n");
        text += model.convention.outcomes();
        if self.has_values() {
            text += &format!("{}{}\n", self.child(), self.values());
        }
        text.extend(self.claims.iter().map(|claim| claim.text()));
        text + if has_choice { "end\n" } else { "" }
    }
}

/// The helpers that these nodes name, and those that they need.
pub fn helpers<'a>(nodes: impl Iterator<Item = &'a Tree>) -> BTreeSet<Helper> {
    let named = |node: &Tree| if let Tree::Shown(Notation::Helper(own), ..) = node { Some(*own) } else { None };
    nodes.filter_map(named).flat_map(|helper| helper.needs().into_iter().chain([helper])).collect()
}
