//! Text to tokens. Pasted mathematical signs become their plain spellings here.

use std::sync::Arc;

use crate::{Error, Int, Result, Source, Span, arith, limits};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Kind {
    Number(Int),
    Name(String),
    /// A keyword or a sign, in its plain spelling.
    Sign(&'static str),
    End,
}

#[derive(Clone, Debug)]
pub(crate) struct Token {
    pub kind: Kind,
    pub span: Span,
}

const KEYWORDS: [&str; 17] = [
    "forall", "exists", "if", "then", "else", "iff", "implies", "or", "and", "not", "in", "xor", "mod", "for", "where",
    "true", "false",
];

/// Longer spellings come first.
#[rustfmt::skip]
const SIGNS: [(&str, &str); 52] = [
    ("->", "->"), ("→", "->"), ("...", "..."), ("…", "..."),
    ("**", "**"), ("//", "//"), ("==", "=="), ("!=", "!="), ("<=", "<="), (">=", ">="), ("..", ".."), ("=", "=="),
    ("<", "<"), (">", ">"), ("+", "+"), ("-", "-"), ("*", "*"), ("/", "/"), ("%", "%"), ("|", "|"), ("&", "&"),
    ("^", "^"), ("(", "("), (")", ")"), ("{", "{"), ("}", "}"), (",", ","), (":", ":"),
    ("≤", "<="), ("⩽", "<="), ("≥", ">="), ("⩾", ">="), ("≠", "!="), ("−", "-"), ("–", "-"), ("‐", "-"), ("‑", "-"),
    ("×", "*"), ("·", "*"), ("⋅", "*"), ("∗", "*"), ("⊕", "xor"), ("∈", "in"), ("∧", "and"), ("∨", "or"),
    ("¬", "not"), ("∀", "forall"), ("∃", "exists"), ("⇒", "implies"), ("⇔", "iff"), ("⟹", "implies"), ("⟺", "iff"),
];

/// Spellings from other languages, and ours for them.
#[rustfmt::skip]
const FOREIGN: [(&str, &str); 13] = [
    ("&&", "write `and`"), ("||", "write `or`"), ("<=>", "write `iff`"), ("=>", "write `implies`, or `>=`"),
    ("=<", "write `<=`"), ("<>", "write `!=`"),
    ("<<", "write `* 2 ** k`"), (">>", "write `// 2 ** k`"),
    ("..=", "write `lo..hi`; both ends are included"), ("≡", "write a congruence as `n % 4 == 0`"),
    ("[", "write tuples as `(a, b)`, sets as `{1, 2}` and ranges as `1..n`"),
    (";", "write one statement a line"), ("÷", "write `//` for floor division"),
];

pub(crate) fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{2060}' | '\u{feff}')
}

pub(crate) fn is_name_char(c: char) -> bool {
    c.is_alphabetic() || c.is_ascii_digit() || c == '_'
}

/// The length in bytes of the longest prefix whose characters pass `test`.
pub(crate) fn prefix(text: &str, test: impl Fn(char) -> bool) -> usize {
    text.find(|c| !test(c)).unwrap_or(text.len())
}

/// The length of the number that the text starts with: `1000` or `1_000`.
pub(crate) fn grouped_digits(text: &str) -> usize {
    let digits = |text| prefix(text, |c| c.is_ascii_digit());
    let mut length = digits(text);
    while text[length..].strip_prefix('_').is_some_and(|group| digits(group) == 3) {
        length += 4;
    }
    length
}

/// The tokens of `span`, closed by [`Kind::End`].
pub(crate) fn tokens(source: &Arc<Source>, span: Span) -> Result<Vec<Token>> {
    let mut tokens: Vec<Token> = Vec::new();
    let (mut at, mut nodes) = (span.start, 0);
    while let Some(first) = source.text[at..span.end].chars().next() {
        let rest = &source.text[at..span.end];
        if is_blank(first) || first == '#' {
            at += if first == '#' { prefix(rest, |c| c != '\n') } else { first.len_utf8() };
            continue;
        }
        let (kind, length) = token(rest, first);
        let span = Span { start: at, end: at + length };
        let kind = kind.map_err(|error| error.at(source, span))?;
        // Each of these becomes a node, so a statement that is too large need not be parsed first.
        nodes += usize::from(matches!(
            kind,
            Kind::Number(_)
                | Kind::Name(_)
                | Kind::Sign("+" | "-" | "*" | "//" | "%" | "xor" | "&" | "|" | "<" | ">" | "==")
        ));
        if nodes > limits::NODES {
            return Err(Error::input(format!("the statement has more than {} parts", limits::NODES)).at(source, span));
        }
        tokens.push(Token { kind, span });
        at += length;
    }
    let end = tokens.last().map_or(span.start, |token| token.span.end);
    tokens.push(Token { kind: Kind::End, span: Span { start: end, end } });
    Ok(tokens)
}

fn token(rest: &str, first: char) -> (Result<Kind>, usize) {
    if first.is_ascii_digit() {
        let length = grouped_digits(rest);
        let (digits, after) = rest.split_at(length);
        if after.strip_prefix('.').is_some_and(|after| after.starts_with(|c: char| c.is_ascii_digit())) {
            let error =
                Error::input("numbers are whole").help("write a fraction inside `floor`, as in `floor(3n / 2)`");
            return (Err(error), length + 2);
        }
        if length > 1 && first == '0' {
            let error = Error::input(format!("the number `{digits}` has a leading zero"))
                .help("write large numbers without separators: `10000`, not `10,000`");
            return (Err(error), length);
        }
        return (arith::decimal(&digits.replace('_', "")).map(Kind::Number), length);
    }
    if is_name_char(first) {
        let name = &rest[..prefix(rest, is_name_char)];
        let kind = match KEYWORDS.iter().find(|&&keyword| keyword == name) {
            Some(keyword) => Kind::Sign(keyword),
            None => Kind::Name(if matches!(name, "φ" | "ϕ") { "phi" } else { name }.to_owned()),
        };
        return (Ok(kind), name.len());
    }
    if let Some((spelling, help)) = FOREIGN.iter().find(|(spelling, _)| rest.starts_with(spelling)) {
        return (Err(Error::input(format!("`{spelling}` is not part of the language")).help(*help)), spelling.len());
    }
    match SIGNS.iter().find(|(spelling, _)| rest.starts_with(spelling)) {
        Some((spelling, sign)) => (Ok(Kind::Sign(sign)), spelling.len()),
        None => {
            let error =
                Error::input(format!("unexpected character `{}` (U+{:04X})", first.escape_debug(), first as u32));
            let error = match first {
                '!' | '~' => error.help("write `not`"),
                '²' | '³' => error.help("write a power as `n ** 2`"),
                _ => error,
            };
            (Err(error), first.len_utf8())
        }
    }
}
