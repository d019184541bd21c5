//! The words that several answers share.

use anstyle::{AnsiColor, Style};
use grundy::{Game, Int, Outcome, Position, Solution, Verdict};
use grundy_rules::show_sum;

/// For what the eye should find first.
pub const STRONG: Style = Style::new().bold();

/// The text without [`STRONG`].
#[doc(hidden)]
pub fn plain(text: &str) -> String {
    text.replace(&format!("{STRONG}"), "").replace(&format!("{STRONG:#}"), "")
}

/// The verdict in its colour.
pub fn verdict(verdict: Verdict) -> String {
    let colour = match verdict {
        Verdict::Proved => AnsiColor::Green,
        Verdict::Refuted => AnsiColor::Red,
        Verdict::Tested | Verdict::Unknown => AnsiColor::Yellow,
    };
    let style = colour.on_default().bold();
    format!("{style}{verdict}{style:#}")
}

/// `chocolate (k = 3, misère)`, and how a code was read.
pub fn title(game: &Game) -> String {
    let params = game.params().into_iter().map(|(name, value)| format!("{name} = {value}"));
    let notes: Vec<String> =
        range(game).into_iter().chain(params).chain(game.is_misere().then(|| "misère".to_owned())).collect();
    if notes.is_empty() { game.name().to_owned() } else { format!("{} ({})", game.name(), notes.join(", ")) }
}

/// For a family: `all k with k >= 1`.
pub fn range(game: &Game) -> Option<String> {
    let (family, names) = (game.rules().family.as_ref()?, game.given()?.0.join(", "));
    let is_free = family.condition == grundy_rules::ir::Cond::Const(true);
    Some(if is_free { format!("all {names}") } else { format!("all {names} with {}", family.given) })
}

/// `N: the player to move wins`.
pub fn outcome(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::P => "P: the player to move loses",
        Outcome::N => "N: the player to move wins",
    }
}

/// The same of a solved position, with the players' names where they have some.
pub fn standing(game: &Game, solution: &Solution) -> String {
    match (solution.position.first().and_then(|only| game.rules().mover(only)), solution.outcome) {
        _ if solution.is_drawn => "D: neither player can force a win".to_owned(),
        (Some(mover), Outcome::P) => format!("P: {mover}, who is to move, loses"),
        (Some(mover), Outcome::N) => format!("N: {mover}, who is to move, wins"),
        (None, own) => outcome(own).to_owned(),
    }
}

/// The letter of each value of a table of outcomes.
pub const OUTCOMES: [&str; 4] = ["P", "N", "D", "?"];

/// A sum, or a position with the name of the player to move.
pub fn sum(game: &Game, parts: &[Position]) -> String {
    if let [only] = parts { game.rules().show(only) } else { show_sum(parts) }
}

pub(crate) fn assignments(values: &[(String, Int)]) -> String {
    values.iter().map(|(name, value)| format!("{name} = {value}")).collect::<Vec<_>>().join(", ")
}
