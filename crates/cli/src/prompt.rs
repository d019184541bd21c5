//! Lines that a person types in answer to a prompt, or that a script sends in their place.

use std::io::IsTerminal;

use grundy::{Error, Limit, Result};
use rustyline::DefaultEditor;
use rustyline::config::{Behavior, Config};
use rustyline::error::ReadlineError;

use crate::input::Lines;

pub enum Prompt {
    /// With line editing and history.
    Terminal(Box<DefaultEditor>),
    Script(Lines),
}

fn failure(error: ReadlineError) -> Error {
    match error {
        ReadlineError::Interrupted => Limit::Cancelled.into(),
        other => Error::input(format!("cannot read the terminal: {other}")),
    }
}

impl Prompt {
    pub fn new() -> Result<Prompt> {
        if !std::io::stdin().is_terminal() {
            return Ok(Prompt::Script(Lines::of_stdin()));
        }
        // Standard output may be a file for the record.
        let config = Config::builder().auto_add_history(true).behavior(Behavior::PreferTerm).build();
        Ok(Prompt::Terminal(DefaultEditor::with_config(config).map_err(failure)?.into()))
    }

    /// `None` at the end of the input. Only a terminal is shown the prompt.
    pub fn read(&mut self, prompt: &str) -> Result<Option<String>> {
        match self {
            Prompt::Script(lines) => lines.read(),
            Prompt::Terminal(editor) => match editor.readline(prompt) {
                Err(ReadlineError::Eof) => Ok(None),
                line => line.map(Some).map_err(failure),
            },
        }
    }
}
