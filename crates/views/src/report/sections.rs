//! The page. Every piece of text from the game passes through `escape` or `mathml`.

use base64::Engine;
use grundy::{Finding, Game, Goal, Period, Verdict};
use grundy_rules::show_position;

use super::dossier::Dossier;
use super::{data, diagram, rules};
use crate::markup::escape;
use crate::{mathml, text};

const STYLE: &str = include_str!("../../page/style.css");
const PLAY: &str = include_str!("../../page/play.html");
const SCRIPTS: [&str; 9] = [
    include_str!("../../page/data.js"),
    include_str!("../../page/arithmetic.js"),
    include_str!("../../page/rules.js"),
    include_str!("../../page/automata.js"),
    include_str!("../../page/engine.js"),
    include_str!("../../page/dom.js"),
    include_str!("../../page/map.js"),
    include_str!("../../page/play.js"),
    include_str!("../../page/main.js"),
];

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

pub fn page(dossier: &Dossier) -> String {
    let game = dossier.game;
    let solved = dossier.proof.verdict == Verdict::Proved;
    let sections = [
        ("rules", "Rules", Some(rules::rules(game) + &source(game))),
        ("theorem", if solved { "Theorem" } else { "What is known" }, Some(theorem(dossier))),
        ("claims", "Claims", claims(dossier)),
        ("positions", "Positions", positions(dossier)),
        ("play", "Play", Some(play(dossier))),
        ("automaton", "Automaton", automaton(dossier)),
        ("recheck", "Check it yourself", Some(recheck(dossier))),
    ];
    let (mut links, mut body) = (String::new(), String::new());
    for (id, heading, content) in sections {
        let Some(content) = content else { continue };
        links += &format!("<a href=\"#{id}\">{heading}</a>");
        body += &format!("<section id=\"{id}\"><h2>{heading}</h2>\n{content}</section>\n");
    }
    format!(
        "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; \
         style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n\
         <link rel=\"icon\" href=\"data:,\"><title>{title}</title>\n<style>\n{STYLE}</style></head>\n<body>\n\
         <header><h1>{title}</h1>{}<nav>{links}</nav></header>\n<main>\n{body}</main>\n\
         <footer>Made by grundy {}. This page is one file, and needs no network.</footer>\n\
         <script id=\"data\" type=\"application/json\">{}</script>\n<script>\n\"use strict\";\n{}</script>\n\
         </body></html>\n",
        rules::introduction(game),
        env!("CARGO_PKG_VERSION"),
        data::embedded(dossier),
        SCRIPTS.join("\n"),
        title = escape(&text::title(game)),
    )
}

fn source(game: &Game) -> String {
    let text = escape(game.source().trim_end());
    format!("<details><summary>The rules as written</summary><pre id=\"source\">{text}</pre></details>")
}

fn card(verdict: Verdict, heading: &str, content: &str) -> String {
    format!("<div class=\"card {verdict}\"><h3><span class=\"badge\">{verdict}</span> {heading}</h3>{content}</div>\n")
}

fn formula(game: &Game, text: &str) -> String {
    format!("<div class=\"formula\">{}</div>", mathml(text, game.coordinates()))
}

/// The entries for the words in `formulas`, but for those in `explained`.
fn glossary(formulas: &[&str], explained: &[&str]) -> String {
    let uses = |formulas: &[&str], word: &str| formulas.iter().any(|text| crate::source::mentions(text, word));
    let entries = GLOSSARY.iter().filter(|(word, _)| uses(formulas, word) && !uses(explained, word));
    let entries: Vec<&str> = entries.map(|(_, meaning)| *meaning).collect();
    if entries.is_empty() { String::new() } else { format!("<p class=\"note\">{}</p>", entries.join(" ")) }
}

/// The formulas in the section of the theorem.
fn stated<'a>(dossier: &'a Dossier) -> Vec<&'a str> {
    let proof = &dossier.proof;
    let own = proof.formula.iter().chain(&proof.draws).chain(&proof.partial).chain(&proof.guess).map(String::as_str);
    own.chain(dossier.period.as_ref().map(|_| "G")).collect()
}

fn theorem(dossier: &Dossier) -> String {
    let (game, proof) = (dossier.game, &dossier.proof);
    let subject = text::subject(proof.goal).replacen("the", "The", 1);
    let mut out = if proof.verdict == Verdict::Proved {
        let statement = match &proof.formula {
            Some(text) => formula(game, text),
            None => {
                "<p>No short formula was found: they are given by <a href=\"#automaton\">an automaton</a>.</p>".into()
            }
        };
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
        let reason = escape(proof.reason.as_deref().unwrap_or("no proof was found"));
        let words = format!(
            "<p>They are not all known: {reason}. There may still be a pattern. The map and the \
             game below rest on exact search of small positions.</p>"
        );
        card(Verdict::Unknown, &subject, &words)
    };
    out.extend(proof.draws.as_ref().map(|text| card(Verdict::Proved, "The draws", &formula(game, text))));
    if let (Some(guess), Some(to)) = (&proof.guess, proof.tested_to) {
        let words = format!(
            "<p>It holds wherever every coordinate is at most {to}. It is not proved, and may fail beyond.</p>"
        );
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
    out.extend(dossier.period.as_ref().and_then(|own| period(game, own)));
    out += &glossary(&stated(dossier), &[]);
    if !proof.first.is_empty() {
        let which = if let Goal::Value(_) = proof.goal { "of them" } else { "P-positions" };
        let order = if game.rules().symmetric.is_empty() { "" } else { ", up to order" };
        let first: Vec<String> = proof.first.iter().map(|first| show_position(first).replace(' ', "\u{a0}")).collect();
        out += &format!("<p>The first {which}{order}: {}.</p>", first.join(", "));
    }
    if let Some(text) = &proof.formula {
        let (plain, latex) = (escape(text), escape(&crate::latex(text)));
        out += &format!(
            "<details><summary>As a claim, and as LaTeX</summary><pre>{plain}</pre><pre>{latex}</pre></details>"
        );
    }
    out
}

fn period(game: &Game, period: &Period) -> Option<String> {
    let (pattern, n) = (period.pattern?, &game.coordinates()[0]);
    let from = if pattern.preperiod > 0 { format!("{n} >= {} implies ", pattern.preperiod) } else { String::new() };
    let saltus = if pattern.saltus > 0 { format!(" + {}", pattern.saltus) } else { String::new() };
    let statement = formula(game, &format!("{from}G({n} + {}) == G({n}){saltus}", pattern.period));
    Some(card(
        Verdict::Proved,
        "The period",
        &format!("{statement}<p class=\"note\">Proved by {}.</p>", escape(&period.reason)),
    ))
}

fn claims(dossier: &Dossier) -> Option<String> {
    let formulas: Vec<&str> = dossier.findings.iter().map(|finding| finding.claim.as_str()).collect();
    let cards: String = dossier.findings.iter().map(|finding| claim(dossier.game, finding)).collect();
    (!cards.is_empty())
        .then(|| rules::definitions(dossier.game, true) + &cards + &glossary(&formulas, &stated(dossier)))
}

fn claim(game: &Game, finding: &Finding) -> String {
    let reason = escape(&finding.reason);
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

fn positions(dossier: &Dossier) -> Option<String> {
    let numbers = if dossier.game.rules().offers_grundy() { " The numbers are Grundy values." } else { "" };
    let map = dossier.chart.as_ref().map(|_| {
        format!(
            "<p>The orange squares are the P-positions. A winning move is a move to one of them.{numbers}</p>\
             <div id=\"slices\"></div><div class=\"explorer\"><div class=\"scroll\">\
             <table id=\"map\" role=\"grid\" aria-label=\"The small positions\"></table></div>\
             <div id=\"detail\" aria-live=\"polite\"><p class=\"note\">Choose a position, by a click or with the arrow \
             keys, to see its moves outlined on the map.</p></div></div>"
        )
    });
    let figure = dossier.figure.as_ref().map(|figure| format!("<figure>{}</figure>", figure.svg()));
    map.into_iter().chain(figure).reduce(|map, figure| map + &figure)
}

fn play(dossier: &Dossier) -> String {
    let reach = match dossier.playbook {
        Some(_) => "It plays by the theorem, so the numbers may be huge: try one such as 10^100.",
        None if !dossier.game.rules().endings.is_plain() => "It knows only the positions on the map.",
        None => "It searches, so the position must be small.",
    };
    let board = PLAY.replace("{opening}", &escape(&dossier.opening));
    format!("<p>The computer wins whenever it can. {reach}</p>\n{board}")
}

fn automaton(dossier: &Dossier) -> Option<String> {
    let (relation, numeration) = dossier.proof.automaton()?;
    let mut tracks: Vec<String> =
        dossier.game.coordinates().iter().map(|name| format!("<i>{}</i>", escape(name))).collect();
    tracks.extend((dossier.proof.goal == Goal::Grundy).then(|| "the Grundy value".to_owned()));
    let places: Vec<String> = numeration.places().take(6).map(|place| place.to_string()).collect();
    let states = relation.states();
    let shown = diagram::show(relation, numeration).unwrap_or_else(|| {
        "<p>It is too large to show; <code>grundy prove --export dot</code> writes it out.</p>".into()
    });
    Some(format!(
        "<p>An automaton of {states} state{} recognises {}. Write {} with the place values {}, … ({numeration}), always \
         taking the largest that fits. Start in state 0 and read one digit of each number at a time, from the highest \
         place down. Digits that have no transition reject.</p>{shown}",
        if states == 1 { "" } else { "s" },
        text::subject(dossier.proof.goal),
        tracks.join(", "),
        places.join(", "),
    ))
}

/// One word for a POSIX shell.
fn quoted(word: &str) -> String {
    if word.chars().all(|c| c.is_alphanumeric() || "-_.=".contains(c)) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

fn recheck(dossier: &Dossier) -> String {
    let (game, settings) = (dossier.game, &dossier.game.rules().settings);
    let stem: String = game.name().chars().map(|c| if c.is_alphanumeric() || c == '.' { c } else { '-' }).collect();
    let stem = Some(stem.trim_matches(['-', '.'])).filter(|stem| !stem.is_empty()).unwrap_or("rules");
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
        (format!("grundy prove {file}{goal} --time-limit 600"), "A longer search may find what this one did not.")
    };
    commands.extend((!dossier.findings.is_empty()).then(|| format!("\ngrundy check {file}")));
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
