//! `grundy completions`.

use std::io::Write;

use clap_complete::Shell;

use crate::exit::{Exit, Result};

/// Print the script that completes commands and options in a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  source <(grundy completions bash)
  grundy completions fish > ~/.config/fish/completions/grundy.fish")]
pub struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub fn run(self, mut interface: clap::Command) -> Result {
        // The generator panics if it cannot write, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut interface, "grundy", &mut script);
        std::io::stdout().write_all(&script)?;
        Ok(Exit::Answered)
    }
}
