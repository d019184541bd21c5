//! The rules in words and symbols.

use grundy_rules::ast::{Binding, Expr, Form, MoveRule, Pattern, Positions};
use grundy_rules::syntax;

use super::pen::{Pen, capitalised, series};
use crate::source::{self, tuple};

fn range(pen: &Pen, binding: &Binding) -> Option<String> {
    let (names, range) = (tuple(&binding.names), binding.range.as_ref()?);
    Some(pen.math(match &range.form {
        Form::Interval(low, high) => format!("({low}) <= {names} <= ({high})"),
        _ => format!("{names} in {range}"),
    }))
}

/// What a move with `->` does to the heaps that it picks.
fn replacement(pen: &Pen, pattern: &Pattern, target: &Expr, is_multiset: bool) -> String {
    let picked = series(pattern.names.iter().map(|name| pen.math(&name.text)));
    let picked = match (&pattern.how, pattern.names.len()) {
        (Some(how), _) => match &how.form {
            Form::Name(own) if own == "some" => format!("each of one or more heaps {picked}"),
            Form::Name(own) if own == "all" => format!("every heap {picked} that allows it"),
            Form::Interval(low, high) => format!("each of {} to {} heaps {picked}", pen.math(low), pen.math(high)),
            _ => format!("each of {} heaps {picked}", pen.math(how)),
        },
        (None, 1) => format!("a heap {picked}"),
        (None, _) => format!("{}heaps {picked}", if is_multiset { "" } else { "neighbouring " }),
    };
    let place = pattern.index.as_ref().map_or(String::new(), |index| format!(" at place {}", pen.math(&index.text)));
    let heaps = if let Form::Tuple(members) = &target.form { &members[..] } else { std::slice::from_ref(target) };
    let left = series(heaps.iter().map(|heap| pen.math(heap)));
    let heaps = match (pattern.names.is_empty(), heaps.is_empty()) {
        (true, true) => None,
        (true, false) => Some(format!("add {left} to the heaps")),
        (false, true) => Some(format!("remove {picked}{place}")),
        (false, false) => Some(format!("replace {picked}{place} by {left}")),
    };
    let changes =
        pattern.changes.iter().map(|(name, value)| format!("set {} to {}", pen.math(&name.text), pen.math(value)));
    Vec::from_iter(heaps.into_iter().chain(changes)).join(", and ")
}

fn rule(pen: &Pen, rule: &MoveRule, positions: &Positions) -> String {
    let action = match (&rule.pattern, pen.target(&rule.target)) {
        (Some(pattern), _) => {
            replacement(pen, pattern, &rule.target, positions.list.as_ref().is_some_and(|list| list.1))
        }
        (None, target) if target == "nothing" || matches!(rule.target.form, Form::Binary(..)) => {
            format!("leave {target}")
        }
        (None, target) => format!("move to {target}"),
    };
    let loops = series(rule.loops.iter().filter_map(|own| range(pen, own)));
    let loops = if loops.is_empty() { loops } else { format!(", for any {loops}") };
    let guard = rule.guard.as_ref().map_or(String::new(), |guard| format!(", provided that {}", pen.math(guard)));
    format!("{}{loops}{guard}.", capitalised(&action))
}

fn positions(pen: &Pen, positions: &Positions) -> String {
    let fixed = match positions.coordinates.len() {
        0 => None,
        1 => Some(format!("a natural number {}", pen.math(tuple(&positions.coordinates)))),
        count => Some(format!(
            "a {} {} of natural numbers",
            ["pair", "triple", "tuple"][count.min(4) - 2],
            pen.math(tuple(&positions.coordinates))
        )),
    };
    let list = positions.list.as_ref().map(|(name, is_multiset)| match is_multiset {
        true => format!("a multiset {} of any number of positive integers", pen.math(&name.text)),
        false => {
            format!("a sequence {} of any number of natural numbers, whose places count from 0", pen.math(&name.text))
        }
    });
    let domain = positions.domain.as_ref().map_or(String::new(), |domain| format!(" with {}", pen.math(domain)));
    format!("A position is {}{domain}.", series(fixed.into_iter().chain(list)))
}

pub fn section(pen: &Pen) -> String {
    let (game, markup) = (pen.game, pen.markup);
    let (prose, sources) = source::header(game);
    let header = [prose.as_str()].into_iter().chain(sources).filter(|own| !own.is_empty());
    let mut out: String = header.map(|own| markup.text(own) + "\n\n").collect();
    let Ok(file) = syntax::file(game.source()) else { return out };
    let Some(shape) = &file.positions else { return out };

    let mut sentences = Vec::new();
    if let Some((names, given)) = game.given() {
        let condition = if given == "true" { String::new() } else { format!(" with {}", pen.math(given)) };
        sentences.push(format!(
            "Throughout, {} may be any natural number{}{condition}.",
            series(names.iter().map(|name| pen.math(name))),
            if names.len() > 1 { "s" } else { "" }
        ));
    }
    let params = series(game.params().iter().map(|(name, value)| pen.math(format!("{name} == {value}"))));
    sentences.extend((!params.is_empty()).then(|| format!("Let {params}.")));
    let definitions = source::definitions(game, &file, false);
    sentences
        .extend(definitions.iter().map(|(head, body)| format!("Let {} stand for {}.", pen.math(head), pen.math(body))));
    sentences.push(positions(pen, shape));
    let start = file
        .start
        .iter()
        .map(|own| format!("The game of {} starts at {}.", pen.math(tuple(&own.arguments)), pen.math(&own.body)));
    sentences.extend(start);
    sentences.push("Two players take turns to make one of these moves, which must leave a position.".to_owned());
    out += &(sentences.join(" ") + "\n\n");
    let item = |(at, own): (usize, &MoveRule)| {
        let label = own.label.as_ref().map_or((at + 1).to_string(), |label| markup.emphasis(&markup.text(&label.text)));
        (format!("{label}."), rule(pen, own, shape))
    };
    out += &markup.list(&Vec::from_iter(file.moves.iter().enumerate().map(item)));

    let group = |names: &Vec<grundy_rules::ast::Name>| series(names.iter().map(|name| pen.math(&name.text)));
    let mut sentences = Vec::from_iter(
        shape
            .symmetric
            .iter()
            .map(|names| format!("Each move may also be made with the roles of {} exchanged.", group(names))),
    );
    if game.rules().splits() {
        sentences.push(
            "A + joins parts that are played side by side: each later move is made in just one of them.".to_owned(),
        );
    }
    sentences.extend(crate::endings::sentences(&file, &|cond| pen.math(cond), &|name| markup.text(name)));
    sentences.extend(file.ends.iter().map(|end| format!("There is no move where {}.", pen.math(end))));
    let end = if game.is_misere() { "wins (misère play)" } else { "loses" };
    sentences.push(format!(
        "A player who cannot move {end}. A {} is one from which the player to move loses against best play.",
        markup.emphasis("P-position")
    ));
    if game.rules().offers_grundy() {
        let terminal = if game.is_misere() { ", or 1 if there is no move" } else { "" };
        sentences.push(format!(
            "The {} {} of a position is the least natural number that is not the value of a position one move away{terminal}; it is 0 just at the P-positions.",
            markup.emphasis("Grundy value"),
            markup.math("\\mathcal{G}")
        ));
    }
    if game.rules().splits() && game.rules().offers_grundy() {
        sentences.push(format!(
            "Parts {} side by side have the value {}.",
            series(["x", "y"].map(|own| pen.math(own))),
            pen.math("G(x) xor G(y)")
        ));
    }
    out + &sentences.join(" ") + "\n\n"
}
