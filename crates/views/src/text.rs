//! Answers in words. They carry ANSI styles, which the writer drops where there is no terminal.

use grundy::{Evidence, Finding, Game, Goal, Int, Outcome, Proof, Verdict};
use grundy_rules::bounds::Bounds;
use grundy_rules::syntax;

use crate::cycle::Cycle;
pub use crate::solution::winning_move;
use crate::words::assignments;
pub use crate::words::{STRONG, outcome, plain, range, sum, title, verdict};

/// The tokens beyond which the formula of a finite game is taken for a listing.
const LISTING: usize = 50;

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
    let is_list = game.rules().list.is_some();
    if let Some(sentence) = proof.openings.as_deref().and_then(|claim| crate::openings::sentence(claim, &str::to_owned))
    {
        lines.push(formula(&sentence) + "\nFrom any position:");
    }
    if is_listing(game, proof) {
        lines.push("\nNo pattern was found. The game is finite, and this only lists its table:".to_owned());
    }
    if let Some(pattern) = proof.period {
        let table = Cycle::of(proof).map(|cycle| format!("\n{}\n", cycle.text(&game.coordinates()[0])));
        let shown = table.or(proof.formula.as_deref().map(formula));
        lines.push(shown.unwrap_or("\nThere is no short formula; `table` lists the values.".to_owned()));
        lines.push(format!("This holds for every heap, by a proved period: {}.", period_claim(game, pattern)));
    } else if let (Some(states), Some(numeration)) = (proof.states, &proof.numeration) {
        let automaton = format!(
            "an automaton of {states} state{} in the {numeration} numeration",
            if states == 1 { "" } else { "s" }
        );
        match &proof.formula {
            Some(text) => lines.extend([formula(text), format!("This holds for every position, by {automaton}.")]),
            None => lines.push(format!("\nNo short formula was found. For every position, they are given by {automaton}\n(the dot export draws it).")),
        }
    } else if let Some(text) = &proof.formula {
        let reach = match () {
            () if is_list => "any number of heaps, by folds",
            () if proof.is_by_induction() => "every position, by induction",
            () => "every position, by cases in polynomial arithmetic",
        };
        lines.extend([formula(text), format!("This holds for {reach}.")]);
    }
    let has_draws = game.rules().is_retrograde() && proof.verdict == Verdict::Proved;
    match &proof.ranking[..] {
        terms if has_draws => {
            let rank = terms.first().map_or("a rank that an automaton gives", String::as_str);
            lines.push(format!("The winner ends the game, by lowering {rank} from each P-position to the next."));
            lines.push(match proof.draws.as_deref() {
                Some("not D") => "No position is a draw.".to_owned(),
                Some(claim) => format!("The draws, where neither player can force a win:\n{}", formula(claim)),
                None => {
                    "A position is won if it is a goal or has a move to a P-position. The rest are draws.".to_owned()
                }
            })
        }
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
        let bounded = if is_list { "totals" } else { "coordinates" };
        lines.extend([format!("A guess, tested on {bounded} up to {to} and not proved:"), formula(guess)]);
    }
    for run in proof.conjectures.chunk_by(|a, b| reach(a) == reach(b)) {
        lines.push(format!("Conjecture{}, {}:", if run.len() > 1 { "s" } else { "" }, reach(&run[0])));
        lines.extend(run.iter().map(|own| format!("    {}", own.statement)));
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
            proof.first.iter().map(|first| game.rules().show(first)).collect::<Vec<_>>().join(" ")
        ));
    }
    lines.extend(crate::strategy::lines(game, proof));
    lines.join("\n")
}

/// How far a conjecture is tested.
pub(crate) fn reach(own: &grundy::Conjecture) -> String {
    format!("fitted up to {}, then tested up to {}, and not proved", own.fitted_to, own.tested_to)
}

/// Whether the game is finite, and its formula so long that it only spells out the table.
pub(crate) fn is_listing(game: &Game, proof: &Proof) -> bool {
    let (rules, formula) = (game.rules(), proof.formula.as_deref().and_then(|own| syntax::formula(own).ok()));
    let is_bounded = |slot| Bounds::of_positions(rules).get(slot).high.is_some();
    rules.list.is_none() && formula.is_some_and(|own| own.tokens() > LISTING) && (0..rules.dimension()).all(is_bounded)
}

/// A fact about a position, as play.
pub fn evidence(game: &Game, fact: &Evidence) -> String {
    let is_long = fact.position.len() > crate::lists::LONG_LIST;
    let position = if is_long { crate::lists::glimpse(&fact.position) } else { game.rules().show(&fact.position) };
    let measures = [("Grundy value", &fact.grundy), ("remoteness", &fact.remoteness)];
    let measures: Vec<String> =
        measures.iter().filter_map(|(name, value)| Some(format!("{name} {}", value.as_ref()?))).collect();
    match (fact.outcome, &fact.winning_move) {
        _ if fact.is_drawn => format!("{position} is a draw: neither player can force a win"),
        (None, _) => format!("{position} is not a position"),
        _ if !measures.is_empty() => format!("{position} has {}", measures.join(" and ")),
        (Some(Outcome::P), _) if game.rules().is_retrograde() => format!("{position} is lost for the player to move"),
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
        (Some(values), _) if values.iter().any(|(name, _)| name.ends_with(']')) => {
            let position: Vec<Int> = values.iter().map(|(_, value)| value.clone()).collect();
            lines.push(format!("least counterexample: {}", crate::lists::glimpse(&position)));
            lines.extend(finding.evidence.iter().map(|fact| evidence(game, fact)).chain([finding.reason.clone()]));
        }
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
        grundy::Basis::Guess => "This rests on a guess that is NOT proved; `prove` shows it.",
        _ => "This rests on a table of the positions in range.",
    }
}

/// The answer of `count`.
pub fn count(count: &grundy::Count, modulus: Option<&Int>) -> String {
    let show = |value: &Int| {
        format!("{STRONG}{value}{STRONG:#}{}", modulus.map_or(String::new(), |modulus| format!(" (mod {modulus})")))
    };
    let how_many = count.count.as_ref().map_or(format!("{STRONG}infinite{STRONG:#}"), show);
    let groups = count.by.as_deref().unwrap_or_default();
    let width = groups.iter().map(|group| group.value.to_string().len()).max().unwrap_or(0);
    let row = |group: &grundy::Group| {
        format!(
            "{:>width$}: {}\n",
            group.value.to_string(),
            group.count.as_ref().map_or("infinite".to_owned(), Int::to_string)
        )
    };
    let rows: String = groups.iter().map(row).collect();
    let sum = count.sum.as_ref().map_or(String::new(), |sum| format!("sum: {}\n", show(sum)));
    format!("{rows}count: {how_many}\n{sum}{}", basis(count.basis))
}

/// The pattern as a claim that `check` accepts.
pub fn period_claim(game: &Game, grundy::Pattern { preperiod, period, saltus }: grundy::Pattern) -> String {
    let name = &game.coordinates()[0];
    let from = if preperiod > 0 { format!("{name} >= {preperiod} implies ") } else { String::new() };
    let rise = if saltus > 0 { format!(" + {saltus}") } else { String::new() };
    format!("{from}G({name} + {period}) == G({name}){rise}")
}
