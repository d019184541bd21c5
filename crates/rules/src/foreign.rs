//! Comments and numbers as other languages write them. They mean something else here, so they only explain an error.

use crate::lexer::{is_name_char, prefix};
use crate::{Error, Source, Span, clipped};

const COMMENTS: [&str; 7] = ["//", "/*", "--", "%", ";", "\"\"\"", "(*"];

/// The sign with which the text starts a comment of another language.
pub(crate) fn comment_sign(text: &str) -> Option<&'static str> {
    COMMENTS.into_iter().find(|sign| text.starts_with(sign))
}

/// Says so if the error lies in what looks like a comment at the end of a line.
pub(crate) fn blame_comment(error: Error) -> Error {
    let Error::Input(fault) = &error else { return error };
    let Some((source, span)) = fault.place() else { return error };
    let start = source.text[..span.end].rfind('\n').map_or(0, |end| end + 1);
    let line = source.text[start..].split(['\n', '#']).next().unwrap_or_default();
    let mut open = 0;
    let comment = line.char_indices().take_while(|(at, _)| start + at < span.end).find_map(|(at, c)| {
        let sign = comment_sign(&line[at..]).filter(|_| open <= 0);
        open += i64::from(matches!(c, '(' | '{')) - i64::from(matches!(c, ')' | '}'));
        // One letter is more likely a variable, as in `n // m`.
        let word = line[at + sign?.len()..].trim_start();
        (prefix(word, char::is_alphabetic) > 1).then(|| clipped(line[at..].trim_end()))
    });
    match comment {
        Some(comment) => Error::input(format!("`{comment}` is read as part of the statement: {}", fault.message()))
            .at(source, *span)
            .help("a comment starts with `#`"),
        None => error,
    }
}

/// The error for `2e3` or `0xff`, if the name that starts at byte `at` is the tail of such a number.
pub(crate) fn number(source: &std::sync::Arc<Source>, at: usize) -> Option<Error> {
    let (before, after) = source.text.split_at(at);
    let start = before.trim_end_matches(|c: char| c.is_ascii_digit()).len();
    let (digits, name) = (&before[start..], &after[..prefix(after, is_name_char)]);
    let (letter, tail) = name.split_at_checked(1).filter(|_| !digits.is_empty())?;
    let in_radix = |radix| u128::from_str_radix(tail, radix).ok().filter(|_| digits == "0");
    let plain = match letter {
        "e" | "E" if tail.parse::<u32>().is_ok() && digits == "1" => format!("10**{tail}"),
        "e" | "E" if tail.parse::<u32>().is_ok() => format!("({digits} * 10**{tail})"),
        "x" | "X" => in_radix(16)?.to_string(),
        "o" => in_radix(8)?.to_string(),
        "b" | "B" => in_radix(2)?.to_string(),
        "_" => format!("{digits}{}", name.replace('_', "")),
        _ => return None,
    };
    let error = Error::input(format!("`{digits}{name}` is not a number of the language"));
    Some(error.at(source, Span { start, end: at + name.len() }).help(format!("write `{plain}`")))
}
