//! Verdicts as HTML, for the report and the playground. All text from a game passes through `escape` or `mathml`.

use grundy::{Claim, Finding, Game, Goal, Period, Proof, Settled, Verdict, Verification};

use crate::markup::{escape, prose};
use crate::verification::{acceptance, harmless, verdict_of};
use crate::words::assignments;
use crate::{mathml, openings, strategy, text};

/// Words of the rule language that a reader may not know.
const GLOSSARY: [(&str, &str); 14] = [
    ("P", "𝒫 holds of a <i>P-position</i>: with best play, the player to move loses."),
    ("N", "𝒩 holds of an <i>N-position</i>: the player to move wins."),
    ("D", "<i>D</i> holds of a <i>draw</i>: neither player can force a win."),
    ("G", "𝒢 is the <i>Grundy value</i>: the least number that is not the value of a position one move away."),
    ("remoteness", "The remoteness is how many moves the game lasts if the winner hurries and the loser stalls."),
    ("xor", "⊕ adds in binary without carrying."),
    ("phi", "φ is the golden ratio, (1 + √5) / 2."),
    ("fib", "<i>F<sub>i</sub></i> is the <i>i</i>th Fibonacci number."),
    ("isfib", "isfib(<i>n</i>) says that <i>n</i> is a Fibonacci number."),
    ("ispow", "ispow(<i>n</i>, <i>b</i>) says that <i>n</i> is a power of <i>b</i>."),
    (
        "zeck_low",
        "zeck_low(<i>n</i>) is the smallest term when <i>n</i> is written as a sum of Fibonacci numbers, taking the \
         largest possible each time.",
    ),
    ("lowbit", "lowbit(<i>n</i>) is the lowest power of 2 in the binary form of <i>n</i>."),
    ("highbit", "highbit(<i>n</i>) is the highest power of 2 in the binary form of <i>n</i>."),
    ("valuation", "valuation(<i>n</i>, <i>p</i>) is how often <i>p</i> divides <i>n</i>."),
];

/// Both `heading` and `content` are HTML.
fn card(verdict: Verdict, heading: &str, content: &str) -> String {
    format!("<div class=\"card {verdict}\"><h3><span class=\"badge\">{verdict}</span> {heading}</h3>{content}</div>\n")
}

fn formula(game: &Game, text: &str) -> String {
    format!("<div class=\"formula\">{}</div>", mathml(text, game.coordinates()))
}

/// The entries for the words in `formulas`, but for those in `explained`.
pub fn glossary(formulas: &[&str], explained: &[&str]) -> String {
    let uses = |formulas: &[&str], word: &str| formulas.iter().any(|text| crate::source::mentions(text, word));
    let entries = GLOSSARY.iter().filter(|(word, _)| uses(formulas, word) && !uses(explained, word));
    let entries: Vec<&str> = entries.map(|(_, meaning)| *meaning).collect();
    if entries.is_empty() { String::new() } else { format!("<p class=\"note\">{}</p>", entries.join(" ")) }
}

/// The formulas in the cards of the theorem.
pub(super) fn stated<'a>(proof: &'a Proof, period: Option<&Period>) -> Vec<&'a str> {
    let own = proof.formula.iter().chain(&proof.draws).chain(&proof.partial).chain(&proof.guess).map(String::as_str);
    own.chain(period.map(|_| "G")).collect()
}

/// What is proved or conjectured. The period must be a proved one.
pub fn theorem(game: &Game, proof: &Proof, proved_period: Option<&Period>) -> String {
    let range = text::range(game).map_or(String::new(), |range| format!(", for {}", escape(&range)));
    let subject = text::subject(proof.goal).replacen("the", "The", 1) + &range;
    let mut out = if proof.verdict == Verdict::Proved {
        let statement = match &proof.formula {
            Some(text) => formula(game, text),
            None if proof.period.is_some() => "<p>No short formula was found: they repeat with a period.</p>".into(),
            None => "<p>No short formula was found: they are given by an automaton.</p>".into(),
        };
        let openings = proof.openings.as_deref().and_then(|own| openings::sentence(own, &|text| mathml(text, &[])));
        let statement = statement + &openings.map_or(String::new(), |sentence| format!("<p>{sentence}</p>"));
        let ranking = mathml(&format!("({})", proof.ranking.join(", ")), &[]);
        let ending = match proof.ranking.len() {
            _ if game.rules().is_retrograde() => " The winner can always end the game.".to_owned(),
            0 => String::new(),
            1 => format!(" Play always ends, because every move lowers {ranking}."),
            _ => format!(" Play always ends, because every move lowers {ranking} in lexicographic order."),
        };
        let meaning =
            "<i>Proved</i> means that this holds for every position, however large, and not only for those tried.";
        card(proof.verdict, &subject, &format!("{statement}<p>{meaning}{ending}</p>"))
    } else {
        let reason = prose(proof.reason.as_deref().unwrap_or("no proof was found"));
        let words = format!(
            "<p>They are not all known: {reason}. There may still be a pattern. The map and the \
             game below rest on exact search of small positions.</p>"
        );
        card(Verdict::Unknown, &subject, &words)
    };
    out.extend(proof.draws.as_ref().map(|text| card(Verdict::Proved, "The draws", &formula(game, text))));
    if let (Some(guess), Some(to)) = (&proof.guess, proof.tested_to) {
        let bounded = if game.list_name().is_some() { "the total" } else { "every coordinate" };
        let words =
            format!("<p>It holds wherever {bounded} is at most {to}. It is not proved, and may fail beyond.</p>");
        out += &card(Verdict::Tested, "A guess", &(formula(game, guess) + &words));
    }
    for run in proof.conjectures.chunk_by(|a, b| text::reach(a) == text::reach(b)) {
        let item = |own: &grundy::Conjecture| match own.kind {
            "row" => formula(game, &own.statement),
            _ => format!("<p>{}.</p>", escape(&own.statement)),
        };
        let words = format!("<p class=\"note\">This was {}.</p>", text::reach(&run[0]));
        out += &card(Verdict::Tested, "A conjecture", &(run.iter().map(item).collect::<String>() + &words));
    }
    if !proof.partial.is_empty() {
        out +=
            &card(Verdict::Proved, "A part", &proof.partial.iter().map(|text| formula(game, text)).collect::<String>());
    }
    out.extend(proved_period.and_then(|own| period(game, own)));
    out += &glossary(&stated(proof, proved_period), &[]);
    if !proof.first.is_empty() {
        let which = if let Goal::Value(_) = proof.goal { "of them" } else { "P-positions" };
        let order = if game.rules().symmetric.is_empty() { "" } else { ", up to order" };
        let first: Vec<String> =
            proof.first.iter().map(|first| escape(&game.rules().show(first)).replace(' ', "\u{a0}")).collect();
        out += &format!("<p>The first {which}{order}: {}.</p>", first.join(", "));
    }
    if let Some(text) = &proof.formula {
        let (plain, latex) = (escape(text), escape(&crate::latex(text)));
        out += &format!(
            "<details><summary>As a claim, and as LaTeX</summary><pre class=\"as-claim\">{plain}</pre><pre>{latex}</pre></details>"
        );
    }
    out
}

/// The rules that a certificate is about, and what it establishes of them.
pub fn verification(found: &Verification) -> String {
    let verified = match found {
        Verification::Accepted(verified) => verified,
        Verification::Rejected(reason) => {
            let (badge, reason) = ("<span class=\"badge\">rejected</span>", prose(&harmless(reason)));
            return format!("<div class=\"card refuted\"><h3>{badge} The certificate</h3><p>{reason}</p></div>");
        }
    };
    let (game, plain) = (&verified.game, |text: &str| escape(&harmless(text)));
    let rules = Vec::from_iter(verified.rules().lines().map(plain)).join("\n");
    let theorem = |words: &String| card(Verdict::Proved, "A theorem", &format!("<p>{}</p>", plain(words)));
    let claim = |claim: &Settled| {
        let values = claim.counterexample.as_deref().filter(|values| !values.is_empty());
        let fails =
            values.map_or(String::new(), |values| format!("<p>It fails at {}.</p>", plain(&assignments(values))));
        card(verdict_of(claim), "A claim", &(formula(game, &harmless(&claim.formula)) + &fails))
    };
    let cards = String::from_iter(verified.theorems.iter().map(theorem).chain(verified.claims.iter().map(claim)));
    format!("<p>{}</p><pre>{rules}</pre>{cards}", plain(&acceptance(game)))
}

fn period(game: &Game, period: &Period) -> Option<String> {
    let (pattern, n) = (period.pattern?, &game.coordinates()[0]);
    let from = if pattern.preperiod > 0 { format!("{n} >= {} implies ", pattern.preperiod) } else { String::new() };
    let saltus = if pattern.saltus > 0 { format!(" + {}", pattern.saltus) } else { String::new() };
    let statement = formula(game, &format!("{from}G({n} + {}) == G({n}){saltus}", pattern.period));
    Some(card(
        Verdict::Proved,
        "The period",
        &format!("{statement}<p class=\"note\">Proved by {}.</p>", prose(&period.reason)),
    ))
}

/// `None` unless a strategy was asked for.
pub fn strategy(game: &Game, proof: &Proof) -> Option<String> {
    let cases = match proof.strategy.as_ref()? {
        Err(reason) => return Some(format!("<p class=\"note\">There is no strategy to show: {}.</p>", prose(reason))),
        Ok(cases) => cases,
    };
    let case = |at| format!("<li>{}</li>", strategy::sentence(game, cases, at, &|text| mathml(text, &[])));
    let (head, items) = (strategy::heading(cases), String::from_iter((0..cases.len()).map(case)));
    Some(card(Verdict::Proved, "How to win", &format!("<p>{head}</p><ol class=\"strategy\">{items}</ol>")))
}

/// A claim that has no verdict yet.
pub fn unchecked(game: &Game, claim: &Claim) -> String {
    let (label, text) = (escape(claim.label()), formula(game, claim.text()));
    format!("<div class=\"card\"><h3><span class=\"badge\">not checked</span> {label}</h3>{text}</div>\n")
}

/// A claim and its verdict, with any counterexample explained.
pub fn claim(game: &Game, finding: &Finding) -> String {
    let reason = prose(&finding.reason);
    let words = match (&finding.counterexample, finding.tested_to) {
        (Some(values), _) => {
            let values: Vec<String> =
                values.iter().map(|(name, value)| format!("<i>{}</i> = {value}", escape(name))).collect();
            let least = if values.is_empty() {
                String::new()
            } else {
                format!(" The least counterexample is {}.", values.join(", "))
            };
            let facts =
                finding.evidence.iter().map(|fact| format!("<li>{}.</li>", escape(&text::evidence(game, fact))));
            format!("<p>This is false.{least}</p><ul>{}</ul>", facts.collect::<String>())
        }
        (None, Some(to)) => format!("<p>There is no counterexample up to {to}, but it is not proved: {reason}.</p>"),
        _ if finding.verdict == Verdict::Proved => format!("<p class=\"note\">Proved {reason}.</p>"),
        _ => format!("<p>Neither a proof nor a bounded test decides it: {reason}.</p>"),
    };
    card(finding.verdict, &escape(&finding.label), &(formula(game, &finding.claim) + &words))
}
