//! A file's lines to its statements.

use std::sync::Arc;

use crate::ast::{Expr, File, Form, Function, MoveRule, Name, Pattern, Positions};
use crate::lexer::{Kind, Token, is_blank, is_name_char, prefix};
use crate::parser::Parser;
use crate::{Ending, Error, Result, Source, Span, foreign, limits, nearest};

const KEYWORDS: [&str; 13] =
    ["game", "param", "def", "position", "start", "play", "players", "win", "lose", "draw", "end", "move", "claim"];

pub(crate) fn parse(source: &Arc<Source>) -> Result<File> {
    let mut file = File::default();
    let spans = split(source);
    if let Some(&extra) = spans.get(limits::STATEMENTS) {
        let message = format!("the file has more than the limit of {} statements", limits::STATEMENTS);
        return Err(Error::input(message).at(source, extra));
    }
    for span in spans {
        statement(source, span, &mut file).map_err(|error| {
            let later_lines = span.of(source).lines().skip(1);
            let swallowed =
                later_lines.filter_map(|line| line.split_whitespace().next()).find(|word| KEYWORDS.contains(word));
            match swallowed {
                Some(word) => error.help(format!("an indented line continues the one above; do not indent `{word}`")),
                None => error,
            }
        })?;
    }
    Ok(file)
}

/// The statements' spans. Indentation is measured from the first statement, so a file may be indented as a whole.
fn split(source: &Source) -> Vec<Span> {
    let (mut spans, mut margin, mut at) = (Vec::<Span>::new(), None, 0);
    for line in source.text.split_inclusive('\n') {
        let code = line.split('#').next().unwrap_or_default().trim_end_matches(is_blank);
        let indent = prefix(code, is_blank);
        if indent < code.len() {
            let width = code[..indent].chars().filter(|c| c.is_whitespace()).count();
            let margin = *margin.get_or_insert(width);
            match spans.last_mut() {
                Some(last) if width > margin => last.end = at + code.len(),
                _ => spans.push(Span { start: at + indent, end: at + code.len() }),
            }
        }
        at += line.len();
    }
    spans
}

fn is_label_char(c: char) -> bool {
    is_name_char(c) || matches!(c, '-' | '−' | '–')
}

/// Splits `LABEL:` off the front of `span`.
fn label(source: &Source, span: Span) -> (Option<Name>, Span) {
    let start = span.start + prefix(span.of(source), is_blank);
    let end = start + prefix(&source.text[start..span.end], is_label_char);
    let colon = end + prefix(&source.text[end..span.end], is_blank);
    if start == end || !source.text[colon..span.end].starts_with(':') {
        return (None, span);
    }
    let text = source.text[start..end].replace(['−', '–'], "-");
    (Some(Name { text, span: Span { start, end } }), Span { start: colon + 1, end: span.end })
}

fn statement(source: &Arc<Source>, span: Span, file: &mut File) -> Result<()> {
    let length = prefix(span.of(source), is_name_char);
    let head = Span { start: span.start, end: span.start + length };
    let (keyword, rest) = (head.of(source), Span { start: head.end, end: span.end });
    if let Some(sign) = foreign::comment_sign(span.of(source)) {
        return Err(Error::input(format!("a comment starts with `#`, and not with `{sign}`"))
            .at(source, Span { start: span.start, end: span.start + sign.len() }));
    }
    if !KEYWORDS.contains(&keyword) {
        let error = Error::input(format!("a statement starts with one of: {}", KEYWORDS.join(", ")));
        return Err(match nearest(keyword, KEYWORDS) {
            Some(near) => error.at(source, head).help(format!("did you mean `{near}`?")),
            None => error.at(source, span).help("to continue the statement above, indent this line"),
        });
    }
    let once = |repeated: bool| match repeated {
        true => Err(Error::input(format!("a file has only one `{keyword}` statement")).at(source, head)),
        false => Ok(()),
    };
    if keyword == "game" {
        let name = rest.of(source).trim_matches(is_blank);
        if name.is_empty() || !name.chars().all(|c| is_label_char(c) || c == '.') {
            return Err(Error::input("a game's name is one word of letters, digits and `-`").at(source, span));
        }
        return once(file.name.replace(name.replace(['−', '–'], "-")).is_some());
    }
    let (label, rest) = if matches!(keyword, "move" | "claim") { label(source, rest) } else { (None, rest) };
    let mut parser = Parser::new(source, rest)?;
    match keyword {
        "param" => {
            let name = parser.name()?;
            parser.expect("==")?;
            file.params.push((name, parser.member()?));
        }
        "def" => {
            let name = parser.name()?;
            let arguments = if parser.sees("(") { parser.names()? } else { Vec::new() };
            file.defs.push((name, function(&mut parser, arguments)?));
        }
        "position" => once(file.positions.replace(positions(&mut parser, span)?).is_some())?,
        "start" => {
            let arguments = parser.names()?;
            once(file.start.replace(function(&mut parser, arguments)?).is_some())?;
        }
        "play" => {
            let (misere, loopy) = convention(&mut parser)?;
            once(file.misere.replace(misere).is_some())?;
            file.loopy = loopy;
        }
        "players" => {
            let names = parser.names()?.try_into();
            let names = names.map_err(|_| parser.error("there are two players, as in `players alice, bob`", span))?;
            once(file.players.replace(names).is_some())?;
        }
        _ if let Some(&(_, ending)) = Ending::NAMED.iter().find(|(word, _)| *word == keyword) => {
            parser.expect("if")?;
            file.goals.push((ending, parser.expression()?));
        }
        "end" => {
            parser.expect("if")?;
            file.ends.push(parser.expression()?);
        }
        "move" => file.moves.push(move_rule(&mut parser, label, span)?),
        _ => file.claims.push((label, parser.expression()?)),
    }
    parser.finish()
}

/// Whether play is misère, and whether it is loopy.
fn convention(parser: &mut Parser) -> Result<(bool, bool)> {
    let (mut misere, mut loopy) = (None, false);
    while misere.is_none() && !loopy || parser.peek().kind != Kind::End {
        let word = parser.name()?;
        match word.text.as_str() {
            "normal" | "misere" | "misère" if misere.is_none() => misere = Some(word.text != "normal"),
            "loopy" if !loopy => loopy = true,
            _ => return Err(parser.error("play is `normal` or `misere`, and may also be `loopy`", word.span)),
        }
    }
    Ok((misere == Some(true), loopy))
}

fn function(parser: &mut Parser, arguments: Vec<Name>) -> Result<Function> {
    parser.expect("==")?;
    Ok(Function { arguments, body: parser.expression()? })
}

fn positions(parser: &mut Parser, span: Span) -> Result<Positions> {
    let mut coordinates = parser.names()?;
    let mut list = parser.eat("...").then(|| coordinates.pop()).flatten().map(|name| (name, false));
    if !(usize::from(list.is_none())..=limits::COORDINATES).contains(&coordinates.len()) {
        return Err(parser.error(format!("a position has from 1 to {} coordinates", limits::COORDINATES), span));
    }
    let (mut symmetric, mut domain) = (Vec::new(), None);
    loop {
        if matches!(&parser.peek().kind, Kind::Name(word) if word == "symmetric") {
            parser.name()?;
            match &mut list {
                Some(_) if parser.sees("(") => {
                    return Err(parser.error(
                        "beside a list, `symmetric` takes no names: it speaks of the list",
                        parser.peek().span,
                    ));
                }
                Some((_, is_multiset)) => *is_multiset = true,
                None => symmetric.push(if parser.sees("(") { parser.names()? } else { coordinates.clone() }),
            }
        } else if domain.is_none() && parser.eat("where") {
            domain = Some(parser.expression()?);
        } else if parser.peek().kind == Kind::End {
            return Ok(Positions { coordinates, list, symmetric, domain });
        } else if list.is_some() {
            return Err(parser
                .expected("`symmetric` or `where`")
                .help("a position has one list, after any fixed coordinates"));
        } else {
            return Err(parser.expected("`,`, `symmetric` or `where`"));
        }
    }
}

fn move_rule(parser: &mut Parser, label: Option<Name>, span: Span) -> Result<MoveRule> {
    let (pattern, target) = match mark_keywords(parser.rest()) {
        Some(has_how) => rewriting(parser, has_how).map(|(pattern, heaps)| (Some(pattern), heaps))?,
        None => (None, parser.arithmetic(0)?),
    };
    let (loops, guard) = parser.clauses()?;
    if parser.sees("for") || parser.sees("where") || parser.sees(",") || parser.sees("with") {
        let start = if pattern.is_some() { "a, b -> HEAPS with c = E" } else { "TARGET" };
        let help = format!("a move reads `{start} for i in RANGE for j in RANGE if COND`");
        return Err(parser.expected("the end of the statement").help(help));
    }
    Ok(MoveRule { label, pattern, target, loops, guard, span })
}

/// If a move has a pattern, makes keywords of its `of` and `with`, which are names elsewhere, and says whether there is
/// an `of`. This comes before parsing, since `3 of` and `1 with` would be read as products.
fn mark_keywords(tokens: &mut [Token]) -> Option<bool> {
    let mut open = 0;
    let arrow = tokens.iter().position(|token| {
        open += i32::from(token.kind == Kind::Sign("(")) - i32::from(token.kind == Kind::Sign(")"));
        open == 0 && matches!(token.kind, Kind::Sign("->" | "for"))
    });
    let arrow = arrow.filter(|&arrow| tokens[arrow].kind == Kind::Sign("->"))?;
    let ends_operand = |token: &Token| matches!(token.kind, Kind::Name(_) | Kind::Number(_) | Kind::Sign(")"));
    let last = tokens.len() - 1;
    let mut mark = |word: &'static str, mut places: std::ops::Range<usize>| {
        let found = places.find(|&at| {
            matches!(&tokens[at].kind, Kind::Name(name) if name == word)
                && ends_operand(&tokens[at - 1])
                && (word == "of" || matches!(tokens[at + 1].kind, Kind::Name(_)))
        });
        found.map(|at| tokens[at].kind = Kind::Sign(word)).is_some()
    };
    mark("with", arrow + 1..last);
    Some(mark("of", 1..arrow))
}

/// `[HOW of] PATTERN [at i] -> HEAPS [with c = E, …]`, as the pattern and the tuple of the heaps.
fn rewriting(parser: &mut Parser, has_how: bool) -> Result<(Pattern, Expr)> {
    let start = parser.peek().span;
    let how = if has_how { Some(parser.range()?) } else { None };
    if has_how {
        parser.expect("of")?;
    }
    let help = "a pattern is names for the heaps that the move picks, as in `a, b -> a + b`, or `()`";
    let (names, index) = (parser.names().map_err(|error| error.help(help))?, parser.index()?);
    parser.expect("->").map_err(|error| error.help(help))?;
    let (span, mut heaps) = (parser.since(start), vec![parser.arithmetic(0)?]);
    while parser.eat(",") {
        heaps.push(parser.arithmetic(0)?);
    }
    let target = match &heaps[..] {
        [only] if matches!(only.form, Form::Tuple(_)) => only.clone(),
        _ => Expr { span: parser.since(heaps[0].span), form: Form::Tuple(heaps) },
    };
    let mut changes = Vec::new();
    while parser.eat(if changes.is_empty() { "with" } else { "," }) {
        let name = parser.name()?;
        parser.expect("==")?;
        changes.push((name, parser.arithmetic(0)?));
    }
    Ok((Pattern { how, names, index, changes, span }, target))
}
