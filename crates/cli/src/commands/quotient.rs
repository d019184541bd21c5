//! `grundy quotient`.

use grundy_views::quotient;

use crate::context::Context;
use crate::exit::{Exit, Result, note};
use crate::proof_files::CertificateFile;
use crate::values::bound;
use crate::wording::flag;

/// Find the misère quotient of a one-heap game, which solves all its misère sums
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grundy quotient 0.77\n  grundy quotient 0.07 --to 33 --certificate dawson.cert")]
pub struct Quotient {
    /// A file, a built-in game or a code
    game: String,
    /// Give the partial quotient of the heaps up to N [default: go on until a period is proved]
    #[arg(long, value_name = "N", value_parser = bound)]
    to: Option<u64>,
    #[command(flatten)]
    certificate: CertificateFile,
}

impl Quotient {
    pub fn run(self, context: &Context) -> Result {
        let (game, certificate) = (context.game(&self.game)?, self.certificate.open(context)?);
        let found = game.quotient(self.to, &context.budget(60))?;
        context.print(|| quotient::json(&found), || quotient::text(&game, &found))?;
        certificate.write(context, |_| game.quotient_certificate(&found).map(Some))?;
        if let Some(flag) = found.limit.as_ref().and_then(flag) {
            note(&format!("help: a larger {flag} may go further"));
        }
        Ok(Exit::of([found.verdict]))
    }
}
