//! What a paper claims.

use grundy::{Goal, Outline, Proof};
use grundy_rules::ast::Connective;
use grundy_rules::syntax;

use super::pen::{Pen, capitalised};
use crate::cycle::Cycle;
use crate::{openings, strategy, text};

/// The name of a kind of P-position.
pub fn kind(index: usize) -> String {
    format!("({})", char::from(b'A' + index as u8))
}

/// The values of one heap as a preperiod and a period.
fn periodic(pen: &Pen, cycle: &Cycle) -> String {
    let row = |&(first, values): &(usize, &[grundy::Int])| {
        let values = Vec::from_iter(values.iter().map(ToString::to_string)).join(", ");
        (format!("From {first}:"), values)
    };
    let [before, period] = cycle.rows(20).map(|rows| Vec::from_iter(rows.iter().map(row)));
    let (pattern, name) = (cycle.pattern, pen.position());
    let start = match before.is_empty() {
        true => format!("The Grundy values of {name} have the period {}.", pattern.period),
        false => {
            let head = format!(
                "The Grundy values of {name} have the preperiod {} and the period {}. They start",
                pattern.preperiod, pattern.period
            );
            format!("{head}\n\n{}", pen.markup.list(&before))
        }
    };
    let then = if before.is_empty() { " These" } else { "and then these" };
    format!("{start}{then} repeat {}:\n\n{}", cycle.sequel(), pen.markup.list(&period))
}

fn main_theorem(pen: &Pen, proof: &Proof, outline: &Outline) -> String {
    if let Some(cycle) = Cycle::of(proof) {
        return periodic(pen, &cycle);
    }
    let subject = if proof.goal == Goal::Grundy { "Grundy values" } else { "P-positions" };
    let formula = proof
        .formula
        .as_deref()
        .filter(|_| !text::is_listing(pen.game, proof))
        .and_then(|own| syntax::formula(own).ok());
    let Some(formula) = formula else {
        return match proof.period {
            Some(pattern) => {
                format!("The Grundy values are periodic:\n\n{}", pen.display(text::period_claim(pen.game, pattern)))
            }
            None => format!(
                "The {subject} are those that the automaton in {} gives. No short formula for them is known.\n\n",
                pen.markup.code(&pen.certificate)
            ),
        };
    };
    let [left, body] = formula.operands(Connective::Iff) else {
        return format!("For every position {},\n\n{}", pen.position(), pen.display(&formula));
    };
    let head = format!("{} is a P-position if and only if", pen.position());
    if left.to_string() != "P" {
        return format!("For every position {},\n\n{}", pen.position(), pen.display(&formula));
    }
    let shorter = if outline.restated.is_some() {
        format!("In short, that is so if and only if {}.\n\n", pen.math(body))
    } else {
        String::new()
    };
    match &outline.kinds[..] {
        [] => format!("A position {head}\n\n{}", pen.display(body)),
        [only] => format!("A position {head}\n\n{}{shorter}", pen.display(only)),
        kinds => {
            let end = |at: usize| if at + 1 == kinds.len() { "." } else { ";" };
            let items = Vec::from_iter(kinds.iter().enumerate().map(|(at, own)| (kind(at), pen.math(own) + end(at))));
            format!("A position {head} it is of one of these kinds:\n\n{}{shorter}", pen.markup.list(&items))
        }
    }
}

/// The number of the theorem on all positions. That on the openings comes before it, and the strategy after.
pub fn number(proof: &Proof) -> usize {
    1 + usize::from(proof.openings.is_some())
}

pub fn section(pen: &Pen, proof: &Proof, outline: &Outline) -> String {
    let (markup, math, number) = (pen.markup, |formula: &str| pen.math(formula), number(proof));
    let opening =
        proof.openings.as_deref().map(|claim| openings::sentence(claim, &math).unwrap_or_else(|| math(claim) + "."));
    let mut out = opening.map_or(String::new(), |own| {
        markup.theorem(1, &(own + "\n\n")) + "This is a special case of the next theorem.\n\n"
    });
    out += &markup.theorem(number, &main_theorem(pen, proof, outline));
    let hot = format!(
        "From a position {} that is not a P-position{}",
        pen.position(),
        if pen.game.is_misere() { " and has a move" } else { "" }
    );
    let sentence = |cases: &[grundy::Case], at| strategy::sentence(pen.game, cases, at, &math);
    out + &match proof.strategy.as_ref().map(Result::as_deref) {
        None | Some(Ok([])) => String::new(),
        Some(Err(reason)) => format!(
            "We give no strategy by cases: {}. A winning move is any that leaves a P-position.\n\n",
            pen.message(reason)
        ),
        Some(Ok(cases @ [_])) => markup.theorem(number + 1, &format!("{hot}, this wins: {}.\n\n", sentence(cases, 0))),
        Some(Ok(cases)) => {
            let items = Vec::from_iter(
                (0..cases.len()).map(|at| (format!("{}.", at + 1), capitalised(&sentence(cases, at)) + ".")),
            );
            markup.theorem(
                number + 1,
                &format!(
                    "{hot}, the first of these cases that applies gives a winning move.\n\n{}",
                    markup.list(&items)
                ),
            )
        }
    }
}

/// In the place of a theorem that was not proved.
pub fn known(pen: &Pen, proof: &Proof) -> String {
    let mut out = format!(
        "No theorem on all positions was proved: {}.\n\n",
        pen.message(proof.reason.as_deref().unwrap_or("none was found"))
    );
    if let (Some(guess), Some(to)) = (&proof.guess, proof.tested_to) {
        let bounded = if pen.game.list_name().is_some() { "total is" } else { "coordinates are" };
        let head = pen.markup.strong("Conjecture.");
        out += &format!(
            "{head} This holds wherever the {bounded} at most {to}, and is not proved beyond:\n\n{}",
            pen.display(guess)
        );
    }
    for own in &proof.conjectures {
        let statement = if own.kind == "row" { pen.math(&own.statement) } else { pen.markup.text(&own.statement) };
        out += &format!("{} This was {}: {statement}.\n\n", pen.markup.strong("Conjecture."), text::reach(own));
    }
    if !proof.partial.is_empty() {
        out += "These parts were proved by machine.\n\n";
        out += &pen.markup.list(&Vec::from_iter(
            proof.partial.iter().zip(1..).map(|(claim, at)| (format!("{at}."), pen.math(claim))),
        ));
    }
    out
}
