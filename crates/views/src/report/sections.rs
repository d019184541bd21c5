//! The page. Every piece of text from the game passes through `escape` or `mathml`.

use grundy::{Game, Goal, Verdict};

use super::dossier::Dossier;
use super::recheck::recheck;
use super::{cards, data, diagram, rules, script};
use crate::markup::escape;
use crate::text;

const STYLE: &str = include_str!("../../page/style.css");

pub fn page(dossier: &Dossier) -> String {
    let game = dossier.game;
    let solved = dossier.proof.verdict == Verdict::Proved;
    let sections = [
        ("rules", "Rules", Some(rules::rules(game) + &source(game))),
        (
            "theorem",
            if solved { "Theorem" } else { "What is known" },
            Some(cards::theorem(game, &dossier.proof, dossier.period.as_ref())),
        ),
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
        script::joined(),
        title = escape(&text::title(game)),
    )
}

fn source(game: &Game) -> String {
    let text = escape(game.source().trim_end());
    format!("<details><summary>The rules as written</summary><pre id=\"source\">{text}</pre></details>")
}

fn claims(dossier: &Dossier) -> Option<String> {
    let formulas: Vec<&str> = dossier.findings.iter().map(|finding| finding.claim.as_str()).collect();
    let all: String = dossier.findings.iter().map(|finding| cards::claim(dossier.game, finding)).collect();
    let words = cards::glossary(&formulas, &cards::stated(&dossier.proof, dossier.period.as_ref()));
    (!all.is_empty()).then(|| rules::definitions(dossier.game, true) + &all + &words)
}

fn positions(dossier: &Dossier) -> Option<String> {
    let rules = dossier.game.rules();
    let map = dossier.chart.as_ref().map(|chart| {
        let mut cold = 0;
        chart.each(|_, value| cold += u64::from(value == 0));
        let mark = if rules.offers_grundy() { "0" } else { "P" };
        let sentences = [
            rules.offers_grundy().then(|| "The numbers are Grundy values.".to_owned()),
            Some(match cold {
                0 => "None of these positions is a P-position.".to_owned(),
                1 => format!("The only P-position here is the dark square marked {mark}."),
                _ => format!("The dark squares marked {mark} are the P-positions."),
            }),
            match (rules.splits(), rules.offers_grundy()) {
                (true, true) => Some("A winning move leaves parts whose values have the nim-sum 0.".to_owned()),
                _ => (cold > 0).then(|| "A winning move is a move to a P-position.".to_owned()),
            },
        ];
        format!(
            "<p>{}</p><div id=\"slices\"></div><div class=\"explorer\"><div class=\"scroll\">\
             <table id=\"map\" role=\"grid\" aria-label=\"The small positions\"></table></div>\
             <div id=\"detail\" aria-live=\"polite\"><p class=\"note\">Choose a position, by a click or with the arrow \
             keys, to see its moves outlined on the map.</p></div></div>",
            Vec::from_iter(sentences.into_iter().flatten()).join(" ")
        )
    });
    let figure = dossier.figure.as_ref().map(|figure| format!("<figure tabindex=\"0\">{}</figure>", figure.svg()));
    map.into_iter().chain(figure).reduce(|map, figure| map + &figure)
}

fn play(dossier: &Dossier) -> String {
    let rules = dossier.game.rules();
    // Outcomes alone do not tell who wins the parts that a move leaves.
    let reach = match (dossier.playbook.as_ref().filter(|book| book.aim.is_some() || !rules.splits()), &dossier.huge) {
        (Some(_), Some(huge)) => {
            format!("It plays by the theorem, so the numbers may be huge: try <code>{huge}</code>.")
        }
        (Some(_), None) => "It plays by the theorem.".to_owned(),
        (None, _) if !rules.endings.is_plain() => "It knows only the positions on the map.".to_owned(),
        (None, _) => "It searches, so the position must be small.".to_owned(),
    };
    format!(
        "<p>The computer wins whenever it can. {reach}</p>\n<noscript><p>The game needs JavaScript.</p></noscript>\
         <div id=\"board\" data-opening=\"{}\"></div>",
        escape(&dossier.opening)
    )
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
