//! Answers in words. They carry ANSI styles, which the writer drops where there is no terminal.

use anstyle::{AnsiColor, Style};
use grundy::{Evidence, Finding, Game, Goal, Int, Method, Outcome, Position, Proof, Solution, Verdict, WinningMove};
use grundy_rules::{show_position, show_sum};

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
    let notes: Vec<String> = params.chain(game.is_misere().then(|| "misère".to_owned())).collect();
    if notes.is_empty() { game.name().to_owned() } else { format!("{} ({})", game.name(), notes.join(", ")) }
}

/// `N: the player to move wins`.
pub fn outcome(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::P => "P: the player to move loses",
        Outcome::N => "N: the player to move wins",
    }
}

fn assignments(values: &[(String, Int)]) -> String {
    values.iter().map(|(name, value)| format!("{name} = {value}")).collect::<Vec<_>>().join(", ")
}

/// What a move does, in words: `take 13`, `take 2 from b`, `take 3 from a and b`.
fn action(game: &Game, from: &Position, parts: &[Position]) -> Option<String> {
    if let ([heap], [] | [_, _, ..]) = (&from[..], parts) {
        let taken = heap - &parts.iter().flatten().sum::<Int>();
        return (!taken.is_negative()).then(|| match parts {
            [] => "take it all".to_owned(),
            _ if taken.is_zero() => "split it".to_owned(),
            _ => format!("take {taken} and split the rest"),
        });
    }
    let [to] = parts else { return None };
    let mut changes: Vec<(&str, Int)> = (game.coordinates().iter().zip(from.iter().zip(to)))
        .map(|(name, (before, after))| (name.as_str(), before - after))
        .collect();
    // Where `start` names an opening by one number, the other coordinates only keep track of the last move.
    let one_heap = from.len() == 1 || game.rules().start_arity() == Some(1) && from[0] > to[0];
    changes.truncate(if one_heap { 1 } else { from.len() });
    changes.retain(|(_, taken)| !taken.is_zero());
    let phrase = |run: &[(&str, Int)]| {
        let names = run.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(" and ");
        let (verb, preposition) = if run[0].1.is_negative() { ("add", "to") } else { ("take", "from") };
        if one_heap {
            format!("{verb} {}", run[0].1.abs())
        } else {
            format!("{verb} {} {preposition} {names}", run[0].1.abs())
        }
    };
    Some(changes.chunk_by(|a, b| a.1 == b.1).map(phrase).collect::<Vec<_>>().join(", "))
}

/// `take 2 from b, reaching (4, 4)`. `game` is that of the part moved in.
pub fn winning_move(game: &Game, position: &[Position], found: &WinningMove) -> String {
    let left = &found.to[found.part..found.to.len() + found.part + 1 - position.len()];
    let from = &position[found.part];
    let place = if position.len() > 1 { format!("in {}, ", show_position(from)) } else { String::new() };
    let what = action(game, from, left).unwrap_or_else(|| {
        let with = if found.with.is_empty() { String::new() } else { format!(" with {}", assignments(&found.with)) };
        format!("play rule {}{with}", found.rule)
    });
    format!("{place}{what}, reaching {}", show_sum(&found.to))
}

/// The answer of `solve`. `games` has the game of each part.
pub fn solution(games: &[&Game], solution: &Solution) -> String {
    let value = solution.grundy.as_ref().map_or(String::new(), |value| format!(" Its Grundy value is {value}."));
    let mut lines = vec![solution_head(games, solution) + &value];
    let count = solution.winning_moves.len();
    match (count, solution.more_moves) {
        (0, false) if solution.outcome == Outcome::N => {
            lines.push("There is no move, and under misère play that wins.".to_owned())
        }
        (0, _) => {}
        (1, false) => lines.push("The only winning move:".to_owned()),
        (_, false) => lines.push(format!("The {count} winning moves:")),
        (_, true) => lines.push(format!("The first {count} winning moves (--limit shows more):")),
    }
    lines.extend(
        solution
            .winning_moves
            .iter()
            .map(|found| format!("  {}", winning_move(games[found.part], &solution.position, found))),
    );
    lines.push(format!("Found by {}.", if solution.basis == Method::Search { "search" } else { "a proved theorem" }));
    lines.join("\n")
}

fn solution_head(games: &[&Game], solution: &Solution) -> String {
    let parts: Vec<(&&Game, &Position)> = games.iter().zip(&solution.position).collect();
    let run = |run: &[(&&Game, &Position)]| {
        format!("{} {}", title(run[0].0), show_sum(&run.iter().map(|(_, part)| (*part).clone()).collect::<Vec<_>>()))
    };
    let named: Vec<String> = parts.chunk_by(|a, b| std::ptr::eq(*a.0, *b.0)).map(run).collect();
    format!("{} is {STRONG}{}{STRONG:#}.", named.join(" + "), outcome(solution.outcome))
}

/// The answer of `solve` on one line, with the first winning move.
pub fn solution_line(games: &[&Game], solution: &Solution) -> String {
    let first = solution
        .winning_moves
        .first()
        .map(|found| format!("; {}", winning_move(games[found.part], &solution.position, found)));
    format!("{} is {}{}", show_sum(&solution.position), outcome(solution.outcome), first.unwrap_or_default())
}

/// What the goal's positions are called.
pub fn subject(goal: Goal) -> String {
    match goal {
        Goal::Grundy => "the Grundy values".to_owned(),
        Goal::Value(value) => format!("the positions of Grundy value {value}"),
        _ => "the P-positions (where the player to move loses)".to_owned(),
    }
}

/// The answer of `prove`.
pub fn proof(game: &Game, proof: &Proof) -> String {
    let mut lines = vec![format!("{}: {} of {}", verdict(proof.verdict), subject(proof.goal), title(game))];
    let formula = |text: &str| format!("\n    {STRONG}{text}{STRONG:#}\n");
    if let Some(pattern) = proof.period {
        lines.push(
            proof
                .formula
                .as_deref()
                .map_or("\nThere is no short formula; `table` lists the values.".to_owned(), formula),
        );
        lines.push(format!("This holds for every heap, by a proved period: {}.", period_claim(game, pattern)));
    } else if let (Some(states), Some(numeration)) = (proof.states, &proof.numeration) {
        let automaton = format!(
            "an automaton of {states} state{} in the {numeration} numeration",
            if states == 1 { "" } else { "s" }
        );
        match &proof.formula {
            Some(text) => lines.extend([formula(text), format!("This holds for every position, by {automaton}.")]),
            None => lines.push(format!("\nNo short formula was found. For every position, they are given by {automaton}\n(--export dot draws it).")),
        }
    }
    match &proof.ranking[..] {
        [] => {}
        [only] => lines.push(format!("Play always ends, because every move lowers {only}.")),
        terms => lines.push(format!(
            "Play always ends, because every move lowers ({}) in lexicographic order.",
            terms.join(", ")
        )),
    }
    if proof.verdict == Verdict::Proved {
        let did = if proof.checked { "has verified the proof" } else { "could not verify the proof within the limits" };
        lines.push(format!("The separate checker {did}."));
    }
    if let Some(reason) = &proof.reason {
        lines.push(format!("Not proved: {reason}."));
    }
    if let (Some(guess), Some(to)) = (&proof.guess, proof.tested_to) {
        lines.extend([format!("A guess, tested on coordinates up to {to} and not proved:"), formula(guess)]);
    }
    if !proof.partial.is_empty() {
        lines.push("Proved in part:".to_owned());
        lines.extend(proof.partial.iter().map(|claim| format!("    {claim}")));
    }
    if !proof.first.is_empty() && (proof.formula.is_none() || proof.goal != Goal::Grundy) {
        let which = if let Goal::Value(_) = proof.goal { "of them" } else { "P-positions" };
        let order = if game.rules().symmetric.is_empty() { "" } else { ", up to order" };
        lines.push(format!(
            "The first {which}{order}: {}",
            proof.first.iter().map(|first| show_position(first)).collect::<Vec<_>>().join(" ")
        ));
    }
    lines.join("\n")
}

/// A fact about a position, as play.
pub fn evidence(game: &Game, fact: &Evidence) -> String {
    let position = show_position(&fact.position);
    let measures = [("Grundy value", &fact.grundy), ("remoteness", &fact.remoteness)];
    let measures: Vec<String> =
        measures.iter().filter_map(|(name, value)| Some(format!("{name} {}", value.as_ref()?))).collect();
    match (fact.outcome, &fact.winning_move) {
        (None, _) => format!("{position} is not a position"),
        _ if !measures.is_empty() => format!("{position} has {}", measures.join(" and ")),
        (Some(Outcome::P), _) => {
            format!("{position} is lost for the player to move: no move from it reaches a P-position")
        }
        (_, Some(found)) => {
            format!("{position} is not lost: {}", winning_move(game, std::slice::from_ref(&fact.position), found))
        }
        (_, None) => format!("{position} is not lost: the player to move wins"),
    }
}

/// One claim in the answer of `check`.
pub fn finding(game: &Game, finding: &Finding) -> String {
    let mut lines =
        vec![format!("{} {STRONG}{}{STRONG:#}: {}", verdict(finding.verdict), finding.label, finding.claim)];
    match (&finding.counterexample, finding.tested_to) {
        (Some(values), _) => {
            lines.extend((!values.is_empty()).then(|| format!("least counterexample: {}", assignments(values))));
            lines.extend(finding.evidence.iter().map(|fact| evidence(game, fact)));
        }
        (None, Some(to)) => {
            lines.extend([format!("no counterexample up to {to}"), format!("not proved: {}", finding.reason)])
        }
        (None, None) => lines.push(finding.reason.clone()),
    }
    lines.join("\n    ")
}

/// What an answer rests on, as a sentence.
pub fn basis(basis: grundy::Basis) -> &'static str {
    match basis {
        grundy::Basis::Theorem => "This rests on a proved theorem.",
        _ => "This rests on a table of the positions in range.",
    }
}

/// The answer of `count`.
pub fn count(count: &grundy::Count, modulus: Option<&Int>) -> String {
    let show = |value: &Int| {
        format!("{STRONG}{value}{STRONG:#}{}", modulus.map_or(String::new(), |modulus| format!(" (mod {modulus})")))
    };
    let how_many = count.count.as_ref().map_or(format!("{STRONG}infinite{STRONG:#}"), show);
    let sum = count.sum.as_ref().map_or(String::new(), |sum| format!("sum: {}\n", show(sum)));
    format!("count: {how_many}\n{sum}{}", basis(count.basis))
}

/// The pattern as a claim that `check` accepts.
pub fn period_claim(game: &Game, grundy::Pattern { preperiod, period, saltus }: grundy::Pattern) -> String {
    let name = &game.coordinates()[0];
    let from = if preperiod > 0 { format!("{name} >= {preperiod} implies ") } else { String::new() };
    let rise = if saltus > 0 { format!(" + {saltus}") } else { String::new() };
    format!("{from}G({name} + {period}) == G({name}){rise}")
}
