//! The answer of `sweep`.

use grundy::sweep::{Group, Sweep};
use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::text::{STRONG, verdict};

const GROUPS_SHOWN: usize = 40;
/// The characters that a group's list of games may take.
const WIDTH: usize = 90;

fn word(group: &Group) -> String {
    group.verdict.map_or("error".to_owned(), |verdict| verdict.to_string())
}

/// For scripts: every row, and the groups by the numbers of their jobs.
pub fn json(sweep: &Sweep) -> String {
    #[derive(Serialize)]
    struct Answer {
        /// As text, a million rows take a tenth of the room.
        rows: Vec<Box<RawValue>>,
        groups: Value,
        guess: Option<String>,
    }
    let group = |group: &Group| json!({"verdict": word(group), "answer": group.answer, "jobs": group.jobs, "members": group.members});
    let rows = sweep.rows().map(|row| RawValue::from_string(row.to_string()).expect("a row is JSON")).collect();
    let answer = Answer {
        rows,
        groups: sweep.groups().iter().map(group).collect(),
        guess: sweep.common_formula().map(|(formula, _)| formula),
    };
    serde_json::to_string(&answer).expect("JSON texts can be joined")
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn members(group: &Group) -> String {
    let mut shown = vec![group.members[0].as_str()];
    for member in &group.members[1..] {
        if shown.iter().map(|own| own.len() + 2).sum::<usize>() + member.len() > WIDTH {
            return format!("{}; and {} more", shown.join("; "), group.members.len() - shown.len());
        }
        shown.push(member);
    }
    shown.join("; ")
}

/// For people: the games by their answer, and the count of each verdict.
pub fn text(sweep: &Sweep) -> String {
    let (groups, mut lines) = (sweep.groups(), Vec::new());
    // Failures and refutations are what a sweep is run to find, so they are the last to be cut.
    let is_plain = |group: &&Group| group.verdict == Some(grundy::Verdict::Proved);
    let others: Vec<&Group> = groups.iter().filter(|group| !is_plain(group)).take(GROUPS_SHOWN).collect();
    let shown: Vec<&Group> = groups.iter().filter(is_plain).take(GROUPS_SHOWN).chain(others).collect();
    for group in &shown {
        let heading = group.verdict.map_or_else(|| word(group), verdict);
        lines.push(format!("{heading}: {STRONG}{}{STRONG:#}", group.answer));
        lines.push(format!("    {}: {}", counted(group.jobs.len(), "game"), members(group)));
    }
    if groups.len() > shown.len() {
        lines.push(format!("… and {}; the rows have them all", counted(groups.len() - shown.len(), "rarer answer")));
    }
    let count = |wanted| groups.iter().filter(|group| word(group) == wanted).map(|group| group.jobs.len()).sum();
    let counts = ["proved", "refuted", "tested", "unknown", "error"].map(|word| (count(word), word));
    let counts: Vec<String> = (counts.iter().filter(|(count, _)| *count > 0))
        .map(|&(count, word)| if word == "error" { counted(count, word) } else { format!("{count} {word}") })
        .collect();
    let (games, answers) = (counted(sweep.rows().count(), "game"), counted(groups.len(), "answer"));
    lines.push(format!("\n{games} with {answers}: {}", counts.join(", ")));
    if let Some((formula, count)) = sweep.common_formula() {
        lines.push(format!("A guess for all params, which fits {count} of the formulas: {STRONG}{formula}{STRONG:#}"));
    }
    lines.join("\n")
}
