//! Errors that name the place and the cause.

use std::fmt;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::{Argument, Cause, Limit, Remedy};

/// A text and the name it is known by.
#[derive(Debug, PartialEq, Eq)]
pub struct Source {
    /// A path, or a word such as `claim`.
    pub name: String,
    /// The text, with `\n` line ends.
    pub text: String,
    argument: Option<Argument>,
}

impl Source {
    /// Wraps a text, dropping a byte-order mark and unifying line ends.
    pub fn new(name: &str, text: &str) -> Arc<Source> {
        Arc::new(Source { name: name.to_owned(), text: tidy(text), argument: None })
    }

    /// Like [`Source::new`], for a text that each front end has its own name for.
    pub fn of_argument(argument: Argument, text: &str) -> Arc<Source> {
        Arc::new(Source { name: argument.to_string(), text: tidy(text), argument: Some(argument) })
    }
}

fn tidy(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

/// Longer lines are not quoted whole in a report.
const LONGEST_QUOTE: usize = 1000;

/// The start of a text that may be too long to repeat.
pub fn clipped(text: &str) -> String {
    match text.char_indices().enumerate().find(|(count, (_, c))| *count == 100 || *c == '\n') {
        Some((_, (end, _))) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// A range of bytes in a [`Source`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    /// The first byte.
    pub start: usize,
    /// One past the last byte.
    pub end: usize,
}

impl Span {
    /// From the start of this span to the end of `other`.
    #[must_use]
    pub fn to(self, other: Span) -> Span {
        Span { start: self.start, end: other.end }
    }

    /// The text that the span covers.
    pub fn of(self, source: &Source) -> &str {
        &source.text[self.start..self.end]
    }
}

/// What is wrong with the input, where, and how to mend it. It is displayed as its report, without the word `error`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    message: String,
    place: Option<(Arc<Source>, Span)>,
    cause: Cause,
    help: Vec<String>,
    remedies: Vec<Remedy>,
}

impl Diagnostic {
    /// The cause, in one line.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The kind of mistake.
    pub fn cause(&self) -> Cause {
        self.cause
    }

    /// For this project's own front ends.
    #[doc(hidden)]
    pub fn place(&self) -> Option<&(Arc<Source>, Span)> {
        self.place.as_ref()
    }

    /// The whole report, with the place underlined; in ANSI colours if `colour`.
    pub fn render(&self, colour: bool) -> String {
        match (&self.place, colour) {
            (Some(_), true) => self.report(Level::ERROR, &Renderer::styled()),
            _ => format!("error: {self}"),
        }
    }

    /// The message and the help, for a front end of this project that marks the place itself.
    #[doc(hidden)]
    pub fn unplaced(&self) -> String {
        self.suggestions().fold(self.message.clone(), |all, help| all + "\n  help: " + &help)
    }

    fn suggestions(&self) -> impl Iterator<Item = String> {
        self.help.iter().cloned().chain(self.remedies.iter().map(Remedy::to_string))
    }

    fn report(&self, level: Level<'static>, renderer: &Renderer) -> String {
        let help = self.suggestions();
        let Some((source, span)) = &self.place else { return self.unplaced() };
        let (before, after) = (&source.text[..span.start], &source.text[span.end..]);
        let start = before.rfind('\n').map_or(0, |end| end + 1);
        let (line, end) = (before.matches('\n').count() + 1, span.end + after.find('\n').unwrap_or(after.len()));
        if end - start > LONGEST_QUOTE {
            let column = before[start..].chars().count() + 1;
            let quote = clipped(&source.text[span.start..end]);
            let title = if level == Level::ERROR { "error: " } else { "" };
            let head = format!("{title}{}\n --> {}:{line}:{column}: {quote}", self.message, source.name);
            return help.fold(head, |all, help| all + "\n  help: " + &help);
        }
        let snippet = Snippet::source(&source.text[start..end])
            .line_start(line)
            .path(source.name.as_str())
            .annotation(AnnotationKind::Primary.span(span.start - start..span.end - start));
        let title = level.primary_title(self.message.as_str());
        renderer.render(&[title.element(snippet).elements(help.map(|help| Level::HELP.message(help)))])
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.report(Level::ERROR.no_name(), &Renderer::plain()))
    }
}

/// Why there is no answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// The input is wrong; endless play and division by zero are among the ways.
    Input(Box<Diagnostic>),
    /// The input is fine, but a limit was reached.
    Limit(Limit),
}

/// A value, or why there is none.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// Bad input.
    pub fn input(message: impl Into<String>) -> Error {
        let (message, cause) = (message.into(), Cause::Other);
        Error::Input(Box::new(Diagnostic { message, place: None, cause, help: Vec::new(), remedies: Vec::new() }))
    }

    /// A question beyond the methods at hand.
    pub fn reach(why: impl Into<String>) -> Error {
        Error::Limit(Limit::Reach(why.into()))
    }

    /// Points bad input at a place, unless it already has one.
    #[must_use]
    pub fn at(mut self, source: &Arc<Source>, span: Span) -> Error {
        if let Error::Input(diagnostic) = &mut self {
            diagnostic.place.get_or_insert_with(|| (source.clone(), span));
        }
        self
    }

    /// Adds a suggestion to bad input.
    #[must_use]
    pub fn help(mut self, help: impl Into<String>) -> Error {
        if let Error::Input(diagnostic) = &mut self {
            diagnostic.help.push(help.into());
        }
        self
    }

    /// Says which kind of bad input this is.
    #[must_use]
    pub fn because(mut self, cause: Cause) -> Error {
        if let Error::Input(diagnostic) = &mut self {
            diagnostic.cause = cause;
        }
        self
    }

    /// Suggests something else to ask for, after bad input or a question out of reach.
    #[must_use]
    pub fn advise(mut self, remedy: Remedy) -> Error {
        match &mut self {
            Error::Input(diagnostic) => diagnostic.remedies.push(remedy),
            Error::Limit(Limit::Reach(why)) => return Limit::Remediable { why: std::mem::take(why), remedy }.into(),
            Error::Limit(_) => {}
        }
        self
    }

    /// The same error, with its remedies and the name of the text at fault in a front end's words.
    #[must_use]
    pub fn worded(mut self, remedy: impl Fn(&Remedy) -> String, argument: impl Fn(&Argument) -> String) -> Error {
        if let Error::Limit(Limit::Remediable { why, remedy: own }) = &self {
            return Error::reach(format!("{why}\n  help: {}", remedy(own)));
        }
        if let Error::Input(diagnostic) = &mut self {
            diagnostic.help.extend(std::mem::take(&mut diagnostic.remedies).iter().map(&remedy));
            if let Some((source, _)) = &mut diagnostic.place
                && let Some(own) = &source.argument
            {
                *source = Source::new(&argument(own), &source.text);
            }
        }
        self
    }

    /// Appends words, such as the position at fault, to the message of bad input.
    #[must_use]
    pub fn context(mut self, words: &str) -> Error {
        if let Error::Input(diagnostic) = &mut self {
            diagnostic.message = format!("{} {words}", diagnostic.message);
        }
        self
    }
}

impl From<Limit> for Error {
    fn from(limit: Limit) -> Error {
        Error::Limit(limit)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::Input(diagnostic) => f.write_str(&diagnostic.render(false)),
            Error::Limit(limit) => limit.fmt(f),
        }
    }
}

impl std::error::Error for Error {}

/// The candidate that `name` is most likely a misspelling of, if any is that near.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name: String = name.chars().take(64).flat_map(char::to_lowercase).collect();
    let distance = |candidate: &&str| strsim::osa_distance(&name, &candidate.to_lowercase());
    let abridges = |candidate: &str| name.len() >= 3 && candidate.to_lowercase().contains(&name);
    let near = |candidate: &&str| distance(candidate) <= 1 + name.len() / 4 || abridges(candidate);
    candidates.into_iter().filter(near).min_by_key(distance)
}
