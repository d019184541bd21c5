//! The words that several answers share.

use anstyle::{AnsiColor, Style};
use grundy::{Game, Int, Outcome, Verdict};

/// For what the eye should find first.
pub const STRONG: Style = Style::new().bold();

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

pub(crate) fn assignments(values: &[(String, Int)]) -> String {
    values.iter().map(|(name, value)| format!("{name} = {value}")).collect::<Vec<_>>().join(", ")
}
