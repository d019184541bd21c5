//! `grundy verify`.

use std::path::PathBuf;

use grundy::{Error, Verification};
use grundy_views::verification;

use crate::context::Context;
use crate::exit::{Exit, Result};

/// Recheck a certificate with a small, separate checker, and print what it proves
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  grundy prove wythoff --certificate wythoff.cert\n  grundy verify wythoff.cert --game wythoff"
)]
pub struct Verify {
    /// A certificate from `prove`, `check` or `period`
    file: PathBuf,
    /// Reject it unless it is about these rules: a file, a built-in game or a code
    #[arg(long)]
    game: Option<String>,
}

impl Verify {
    pub fn run(self, context: &Context) -> Result {
        if self.game.is_none()
            && (context.options.misere || context.options.length.is_some() || !context.options.set.is_empty())
        {
            let error = Error::input("a certificate carries its own params and play convention");
            return Err(error.help("`--set` and `--misere` apply to the game named with `--game`").into());
        }
        let game = self.game.as_deref().map(|spec| context.game(spec)).transpose()?;
        let found = grundy::verify_file(&self.file, game.as_ref(), &context.budget(300))?;
        context.print(|| verification::json(&found), || verification::text(&found))?;
        Ok(if matches!(found, Verification::Accepted(_)) { Exit::Answered } else { Exit::Refuted })
    }
}
