//! The commands with which a reader can check a report.

use base64::Engine;
use grundy::{Goal, Limit, Verdict};

use super::dossier::Dossier;
use crate::markup::escape;

/// One word for a POSIX shell.
fn quoted(word: &str) -> String {
    if word.chars().all(|c| c.is_alphanumeric() || "-_.=".contains(c)) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

pub fn recheck(dossier: &Dossier) -> String {
    let (game, settings) = (dossier.game, &dossier.game.rules().settings);
    let stem = stem(game);
    let set = settings.set.iter().map(|(name, value)| format!(" --set {}", quoted(&format!("{name}={value}"))));
    let file = format!("{stem}.game{}{}", set.collect::<String>(), if settings.misere { " --misere" } else { "" });
    let goal = match dossier.proof.goal {
        Goal::Grundy => " --grundy".to_owned(),
        Goal::Value(value) => format!(" --value {value}"),
        _ => String::new(),
    };
    let (mut commands, words) = if dossier.proof.verdict == Verdict::Proved {
        (
            format!("grundy prove {file}{goal} --certificate {stem}.cert\ngrundy verify {stem}.cert --game {file}"),
            "The first command writes the proof to a certificate, and the second rechecks that without any search.",
        )
    } else {
        let (flag, words) = match dossier.proof.limit {
            Some(Limit::Time | Limit::Work) => (" --time-limit 600", "A longer search may find what this one did not."),
            Some(Limit::Memory { needed, .. }) if needed <= 1 << 34 => {
                (" --memory-limit 16G", "A search with more memory may find what this one did not.")
            }
            _ => ("", "The first command repeats the search, which no larger limit would help."),
        };
        (format!("grundy prove {file}{goal}{flag}"), words)
    };
    commands.extend((!game.claims().is_empty()).then(|| format!("\ngrundy check {file}")));
    format!(
        "<p>Save the rules as <a download=\"{stem}.game\" href=\"data:text/plain;charset=utf-8;base64,{}\">{stem}.game</a>. \
         {words}</p><pre id=\"commands\">{}</pre>",
        base64::prelude::BASE64_STANDARD.encode(game.source()),
        commands.lines().map(unbroken).collect::<Vec<_>>().join("\n")
    )
}

/// A command that wraps only between its words, and not at the hyphens in them.
fn unbroken(command: &str) -> String {
    command.split(' ').map(|word| format!("<span>{}</span>", escape(word))).collect::<Vec<_>>().join(" ")
}

/// The game's name, as that of a file.
pub fn stem(game: &grundy::Game) -> String {
    let stem: String = game.name().chars().map(|c| if c.is_alphanumeric() || c == '.' { c } else { '-' }).collect();
    Some(stem.trim_matches(['-', '.'])).filter(|stem| !stem.is_empty()).unwrap_or("rules").to_owned()
}
