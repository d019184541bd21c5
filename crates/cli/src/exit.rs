//! How a command ends.

use std::io::{self, Write};

use grundy::{Error, Limit, Verdict};

use crate::wording::{flag, worded};

/// The exit codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Answered = 0,
    Refuted = 1,
    BadInput = 2,
    Undecided = 3,
    Interrupted = 130,
}

impl Exit {
    /// A refutation outranks what is undecided.
    pub fn of(verdicts: impl IntoIterator<Item = Verdict>) -> Exit {
        verdicts.into_iter().fold(Exit::Answered, |exit, verdict| match verdict {
            Verdict::Refuted => Exit::Refuted,
            Verdict::Tested | Verdict::Unknown if exit != Exit::Refuted => Exit::Undecided,
            _ => exit,
        })
    }
}

/// Why a command gave no answer.
pub enum Failure {
    Library(Error),
    Output(io::Error),
}

pub type Result<T = Exit> = std::result::Result<T, Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure::Library(worded(error))
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Failure {
        Failure::Output(error)
    }
}

impl Failure {
    /// Says on standard error what went wrong. `late` says that the time is up, whatever limit is named.
    pub fn report(&self, late: bool) -> Exit {
        let (message, exit) = match self {
            Failure::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => return Exit::Answered,
            Failure::Output(error) => (format!("error: cannot write the output: {error}"), Exit::BadInput),
            Failure::Library(Error::Input(diagnostic)) => (diagnostic.render(true), Exit::BadInput),
            Failure::Library(Error::Limit(Limit::Cancelled)) => ("interrupted".to_owned(), Exit::Interrupted),
            Failure::Library(Error::Limit(limit)) => {
                let advice = match flag(limit).or(late.then_some("--time-limit")) {
                    Some(flag) => format!("\n  help: ask for less, or raise {flag}"),
                    None if matches!(limit, Limit::Memory { .. }) => "\n  help: ask for less".to_owned(),
                    None => String::new(),
                };
                (format!("undecided: {limit}{advice}"), Exit::Undecided)
            }
        };
        note(&message);
        exit
    }
}

/// Writes a line to standard error, if that is still open.
pub fn note(message: &str) {
    let _closed = writeln!(anstream::stderr(), "{message}");
}
