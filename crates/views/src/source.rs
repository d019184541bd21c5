//! What a rule file says to its reader.

use grundy::Game;
use grundy_rules::ast::{Expr, File, Function, Name};

/// The comment that the file starts with, and apart from it the lines that name a source.
pub fn header(game: &Game) -> (String, Vec<&str>) {
    let lines = game.source().lines().map(str::trim).skip_while(|line| line.is_empty());
    let comment = lines.map_while(|line| line.strip_prefix('#')).map(|line| line.trim_start_matches('#').trim());
    let (sources, prose): (Vec<&str>, Vec<&str>) = comment.partition(|line| line.starts_with("Source:"));
    let mut names = include_str!("../../../games/octal-names.tsv").lines().filter_map(|line| line.split_once('\t'));
    let name = names.find(|(code, _)| code.trim_start_matches('0') == game.name().trim_start_matches('0'));
    let name = name.map_or(String::new(), |(_, name)| format!(" It is known as {name}."));
    (game.reading().map_or(prose.join(" "), |reading| format!("The {reading}.{name}")), sources)
}

pub fn list(names: &[Name]) -> String {
    names.iter().map(|name| name.text.as_str()).collect::<Vec<_>>().join(", ")
}

/// A name, or several in brackets.
pub fn tuple(names: &[Name]) -> String {
    format!("({})", list(names))
}

/// Whether a formula has this name in it, perhaps after a factor, as in `2fib(n)`.
pub fn mentions(formula: &str, name: &str) -> bool {
    formula
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .any(|own| own.trim_start_matches(char::is_numeric) == name)
}

/// The head and body of each definition that only claims use, or else of all the others.
pub fn definitions<'a>(game: &Game, file: &'a File, of_claims: bool) -> Vec<(String, &'a Expr)> {
    let moves = file.moves.iter().flat_map(|rule| {
        rule.loops.iter().filter_map(|own| own.range.as_ref()).chain(&rule.guard).chain([&rule.target])
    });
    let domain = file.positions.iter().filter_map(|own| own.domain.as_ref());
    let bodies = file.start.iter().chain(file.defs.iter().map(|(_, function)| function)).map(|own| &own.body);
    let written = |own: &Expr| own.span.of(&game.rules().source);
    let (others, claims): (Vec<&str>, _) =
        (moves.chain(domain).chain(bodies).chain(&file.ends).map(written).collect(), game.claims());
    let is_wanted = |(name, _): &&(Name, Function)| {
        let uses = |formula: &str| mentions(formula, &name.text);
        of_claims == (claims.iter().any(|claim| uses(claim.text())) && !others.iter().any(|own| uses(own)))
    };
    let head = |name: &Name, own: &Function| {
        name.text.clone() + &if own.arguments.is_empty() { String::new() } else { tuple(&own.arguments) }
    };
    file.defs.iter().filter(is_wanted).map(|(name, own)| (head(name, own), &own.body)).collect()
}
