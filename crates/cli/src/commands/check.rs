//! `grundy check`.

use grundy::{Cause, Error};
use grundy_views::{json, text};

use super::asked::{ClaimFlags, FamilyFlags};
use crate::context::Context;
use crate::exit::{Exit, Result, note};
use crate::proof_files::{CertificateFile, LeanFile};
use crate::wording::worded;

/// Prove or refute the claims about a game
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  grundy check games/founding/twin-two.game\n  grundy check wythoff --claim \"a == b implies N\""
)]
pub struct Check {
    /// A file, a built-in game or a code
    game: String,
    #[command(flatten)]
    claims: ClaimFlags,
    #[command(flatten)]
    family: FamilyFlags,
    #[command(flatten)]
    certificate: CertificateFile,
    #[command(flatten)]
    export: LeanFile,
}

impl Check {
    pub fn run(self, context: &Context) -> Result {
        let game = self.family.game(&self.game, context)?;
        let (certificate, export) = (self.certificate.open(context)?, self.export.open(context)?);
        let (mut checker, mut findings) = (game.checker(), Vec::new());
        let claims = match game.pick_claims(&self.claims.only, &self.claims.claim).map_err(worded) {
            // A loop over many files should not fail at one that claims nothing.
            Err(Error::Input(fault)) if fault.cause() == Cause::NoClaims => {
                note(&fault.to_string());
                Vec::new()
            }
            claims => claims?,
        };
        for claim in claims {
            let finding =
                checker.check(&claim, self.claims.to, &context.budget(if game.given().is_some() { 60 } else { 20 }))?;
            if !context.options.json && !export.takes_stdout() {
                context.print(|| json::finding(&finding), || text::finding(&game, &finding))?;
            }
            findings.push(finding);
        }
        if context.options.json {
            context.print(|| json::findings(&findings), String::new)?;
        }
        certificate.write(context, |budget| game.findings_certificate(&findings, budget))?;
        export.write_findings(&game, &findings, context)?;
        Ok(Exit::of(findings.iter().map(|finding| finding.verdict)))
    }
}
