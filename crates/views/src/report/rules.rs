//! The rules in words and mathematics.

use grundy::Game;
use grundy_rules::ast::{self, Expr, MoveRule};
use grundy_rules::syntax;

use crate::markup::{escape, prose};
use crate::mathml;
use crate::source::{self, list, tuple};

/// The comment that the file starts with, as paragraphs.
pub fn introduction(game: &Game) -> String {
    let (words, sources) = source::header(game);
    let sources = sources.iter().map(|line| format!("<p class=\"note\">{}</p>", escape(line)));
    (!words.is_empty()).then(|| format!("<p>{}</p>", prose(&words))).into_iter().chain(sources).collect()
}

struct Writer<'a>(&'a Game);

impl Writer<'_> {
    fn written(&self, expr: &Expr) -> &str {
        expr.span.of(&self.0.rules().source)
    }

    fn math(&self, expr: &Expr) -> String {
        mathml(self.written(expr), self.0.coordinates())
    }

    /// A tuple of one number keeps its brackets, or a sum of games would read as a sum of numbers.
    fn target(&self, target: &Expr) -> String {
        match &target.form {
            ast::Form::Binary(_, a, b) => format!("{} + {}", self.target(a), self.target(b)),
            ast::Form::Tuple(members) if members.len() == 1 => format!("({})", self.math(target)),
            ast::Form::Tuple(members) if members.is_empty() => "nothing".to_owned(),
            _ => self.math(target),
        }
    }

    fn rule(&self, rule: &MoveRule) -> String {
        let label = rule.label.as_ref().map_or(String::new(), |label| format!("<b>{}</b>: ", escape(&label.text)));
        let loops = rule.loops.iter().filter_map(|own| {
            let membership = format!("{} in {}", tuple(&own.names), self.written(own.range.as_ref()?));
            Some(mathml(&membership, &[]))
        });
        let loops: Vec<String> = loops.collect();
        let loops = if loops.is_empty() { String::new() } else { format!(", for any {}", loops.join(" and ")) };
        let guard = rule.guard.as_ref().map_or(String::new(), |guard| format!(", if {}", self.math(guard)));
        format!("<li>{label}{}{loops}{guard}</li>", self.target(&rule.target))
    }
}

/// Positions, moves, the end of play and the definitions that they use. The game must be one that a page can play.
pub fn rules(game: &Game) -> String {
    let Ok(file) = syntax::file(game.source()) else { return String::new() };
    let (Some(positions), writer) = (&file.positions, Writer(game)) else { return String::new() };
    let position = mathml(&tuple(&positions.coordinates), &[]);
    let kind = if positions.coordinates.len() == 1 { "a whole number" } else { "a tuple of whole numbers" };
    let domain = positions.domain.as_ref().map_or(String::new(), |domain| format!(", where {}", writer.math(domain)));
    let mut out = format!("<p>A position is {kind} {position} from 0 up{domain}. ");
    for (name, value) in game.params() {
        out += &format!("Here {}. ", mathml(&format!("{name} == {value}"), &[]));
    }
    if let Some(start) = &file.start {
        let given = mathml(&tuple(&start.arguments), &[]);
        out += &format!("The game of {given} starts at {}. ", writer.math(&start.body));
    }
    out += "Two players take turns. A move goes to one of these, provided that it is a position:</p>";
    out += &format!("<ol>{}</ol><p>", file.moves.iter().map(|rule| writer.rule(rule)).collect::<String>());
    for group in &positions.symmetric {
        out += &format!("Each move may also be made with <i>{}</i> in any other order. ", escape(&list(group)));
    }
    if game.rules().splits() {
        out += "A + joins parts that are played side by side: each later move is made in just one of them. ";
    }
    out.extend(
        crate::endings::sentences(&file, &|cond| writer.math(cond), &|name| escape(name))
            .iter()
            .map(|own| format!("{own} ")),
    );
    for end in &file.ends {
        out += &format!("There is no move where {}. ", writer.math(end));
    }
    out +=
        if game.is_misere() { "Who cannot move <b>wins</b> (misère play).</p>" } else { "Who cannot move loses.</p>" };
    format!("<div class=\"rules\">{out}{}</div>", definitions(game, false))
}

/// The definitions that only claims use, or else all the others.
pub fn definitions(game: &Game, of_claims: bool) -> String {
    let Ok(file) = syntax::file(game.source()) else { return String::new() };
    let one = |(head, body): (String, &Expr)| {
        let (head, body) = (mathml(&head, &[]), Writer(game).math(body));
        format!("<div class=\"formula definition\">{head} stands for {body}</div>")
    };
    source::definitions(game, &file, of_claims).into_iter().map(one).collect()
}
