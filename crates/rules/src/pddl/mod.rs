//! The PDDL dialect of the ICG synthesis benchmark (Wu et al., IJCAI 2020), translated to the rule language.
//!
//! `syntax` reads a file into linear formulas. `action` turns each precondition into `for` clauses, with the
//! reasoning of `linear`, and `print` spells the result. The translation is exact: a simplification is made only
//! where it is shown to keep the set of moves.

mod action;
mod formula;
mod print;
mod reasoner;
mod syntax;

use formula::Formula;
use reasoner::Reasoner;

use crate::linear::Linear;
use crate::{Error, Game, Result, Settings, Source, limits};

/// The game of a PDDL file, as text for [`Game::load`]. `name` is shown in errors.
pub fn to_rules(name: &str, text: &str) -> Result<String> {
    let too_large = |what| Error::input(format!("{what} larger than the limit of {} MB", limits::FILE_BYTES >> 20));
    if text.len() > limits::FILE_BYTES {
        return Err(too_large("the file is"));
    }
    let source = Source::new(name, text);
    let domain = syntax::parse(&source)?;
    let reasoner = Reasoner::default();
    let coordinates = identifiers(&[], domain.objects.iter().map(|span| span.of(&source)));

    let mut facts: Vec<Linear> = (0..coordinates.len()).map(Linear::variable).collect();
    let constraint = domain.constraint.given(&facts, &reasoner);
    facts.extend(constraint.inequalities());
    let mut rules = format!("game {}\nposition {}", label(domain.name.of(&source)), coordinates.join(", "));
    if constraint != Formula::TRUE {
        rules += &format!(" where {}", print::formula(&constraint, &coordinates));
    }
    let end = domain.end.given(&facts, &reasoner);
    if end != Formula::FALSE {
        rules += &format!("\nend if {}", print::formula(&end, &coordinates));
    }
    for action in &domain.actions {
        let names = identifiers(&coordinates, action.parameters.iter().map(|span| span.of(&source)));
        for rule in action::moves(action, &names, &facts, &reasoner, &source)? {
            rules += &format!("\nmove {}: {rule}", label(action.name.of(&source)));
        }
        if rules.len() >= limits::FILE_BYTES {
            return Err(too_large("as rules, the game is").at(&source, action.name));
        }
    }
    Ok(rules + "\n")
}

fn label(name: &str) -> String {
    name.chars().map(|c| if c.is_ascii_alphanumeric() || c == '_' { c } else { '-' }).collect()
}

/// `known`, followed by a distinct name of the rule language for each variable.
fn identifiers<'a>(known: &[String], variables: impl Iterator<Item = &'a str>) -> Vec<String> {
    let is_free = |name: &str| Game::load("", &format!("position {name}"), &Settings::default()).is_ok();
    let mut names = known.to_vec();
    for variable in variables {
        let mut name = label(&variable[1..]).replace('-', "_");
        if !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
            name.insert(0, 'x');
        }
        while names.contains(&name) || !is_free(&name) {
            name.push('_');
        }
        names.push(name);
    }
    names
}
