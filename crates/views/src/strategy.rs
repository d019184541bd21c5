//! A strategy in words.

use grundy::{Budget, Case, Game, Int, Proof, ProveOptions};
use grundy_rules::ast::{Expr, Form};
use grundy_rules::syntax;

use crate::solution::winning_move;

/// The work that a hint may spend on finding a strategy, in about nanoseconds. It is enough for most games of two heaps.
const HINT_WORK: u64 = 500_000_000;

/// A `+` between parts would read as a sum of numbers.
fn parts(sum: &Expr, math: &dyn Fn(&str) -> String) -> String {
    match &sum.form {
        Form::Binary(_, a, b) => format!("{} and {}", parts(a, math), parts(b, math)),
        _ => math(&sum.ungrouped().to_string()),
    }
}

/// What the case's move does. `math` sets a formula.
pub(crate) fn action(game: &Game, case: &Case, math: &dyn Fn(&str) -> String) -> String {
    let names = &game.coordinates()[game.rules().free_params()..];
    let members = match syntax::formula(&case.to).map(|to| to.form) {
        Ok(Form::Tuple(members)) if members.is_empty() => return "leave nothing".to_owned(),
        Ok(Form::Tuple(members)) => members,
        Ok(sum @ Form::Binary(..)) => return format!("leave the parts {}", parts(&sum.into(), math)),
        _ => Vec::new(),
    };
    let changed: Vec<(&String, &Expr)> =
        names.iter().zip(&members).filter(|(name, own)| **own != Expr::name(name)).collect();
    let [(name, left)] = changed[..] else { return format!("move to {}", math(&case.to)) };
    let (left, taken) = (left.clone().tidied(), (Expr::name(name) - left.clone()).tidied());
    let (name, is_taken) = (math(name), taken.tokens() < left.tokens() && taken.constant().is_none_or(|own| own > 0));
    match () {
        () if is_taken && case.lowers => {
            format!("take {} from {name}", math(&taken.to_string()))
        }
        () if case.lowers || left.constant() == Some(0) => format!("take {name} down to {}", math(&left.to_string())),
        () => format!("change {name} to {}", math(&left.to_string())),
    }
}

/// The case with this index, such as `if a > b, take a down to b`.
pub(crate) fn sentence(game: &Game, cases: &[Case], at: usize, math: &dyn Fn(&str) -> String) -> String {
    let action = action(game, &cases[at], math);
    match (cases[at].when.as_str(), at) {
        ("true", 0) => action,
        ("true", _) => format!("otherwise, {action}"),
        (when, _) => format!("if {}, {action}", math(when)),
    }
}

/// What stands before the cases.
pub(crate) fn heading(cases: &[Case]) -> &'static str {
    match cases.len() {
        0 => "No position has a winning move.",
        1 => "A proved strategy. From a won position:",
        _ => "A proved strategy. From a won position, follow the first case that holds:",
    }
}

/// The lines on the strategy in the answer of `prove`.
pub(crate) fn lines(game: &Game, proof: &Proof) -> Vec<String> {
    let cases = match &proof.strategy {
        None => return Vec::new(),
        Some(Err(reason)) => {
            return vec![format!(
                "\nThere is no strategy to show: {reason}. `solve` gives the winning moves of any one position."
            )];
        }
        Some(Ok(cases)) => cases,
    };
    let head = heading(cases);
    let case = |at| format!("{:>5}. {}", at + 1, sentence(game, cases, at, &str::to_owned));
    [format!("\n{head}")].into_iter().chain((0..cases.len()).map(case)).collect()
}

/// A proof with a strategy, if one is found in a moment.
pub fn at_a_glance(game: &Game, budget: &Budget) -> Option<Proof> {
    let mut options = ProveOptions::default();
    options.strategy = true;
    game.rules().irregularity().is_none().then(|| game.prove(&options, &budget.with_work(HINT_WORK)).ok())?
}

/// Which case of the proof's strategy applies to a won position, and what it comes to there.
pub fn hint(game: &Game, proof: &Proof, position: &[Int], budget: &Budget) -> Option<String> {
    let (cases, (at, found)) = (proof.strategy.as_ref()?.as_ref().ok()?, game.follow(proof, position, budget)?);
    let which = if cases.len() == 1 {
        "The strategy".to_owned()
    } else {
        format!("Case {} of the strategy's {}", at + 1, cases.len())
    };
    let here = winning_move(game, &[position.to_vec()], &found);
    Some(format!("{which} applies: {}.\n  Here: {here}.", sentence(game, cases, at, &str::to_owned)))
}
