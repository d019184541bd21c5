//! `grundy prove`.

use grundy::{ProveOptions, Verdict};
use grundy_views::{json, text};

use super::asked::{FamilyFlags, GoalFlags};
use crate::context::Context;
use crate::exit::{Exit, Result, note};
use crate::proof_files::{CertificateFile, ExportFiles};
use crate::wording::flag;

/// Find the P-positions from the rules alone, and prove it for every position
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grundy prove fibonacci-nim\n  grundy prove chocolate --grundy --set k=3")]
pub struct Prove {
    /// A file, a built-in game or a code
    game: String,
    #[command(flatten)]
    goal: GoalFlags,
    #[command(flatten)]
    family: FamilyFlags,
    #[command(flatten)]
    certificate: CertificateFile,
    #[command(flatten)]
    export: ExportFiles,
    /// Also prove a winning strategy of a few cases
    #[arg(long)]
    strategy: bool,
    /// Also print the proved formula as LaTeX
    #[arg(long)]
    latex: bool,
}

impl Prove {
    pub fn run(self, context: &Context) -> Result {
        let game = self.family.game(&self.game, context)?;
        let certificate = self.certificate.open(context)?;
        let export = self.export.open(context)?;
        let mut options = ProveOptions::default();
        (options.goal, options.strategy) = (self.goal.goal().unwrap_or_default(), self.strategy);
        let budget = context.budget(if game.given().is_some() { 60 } else { 30 });
        let mut proof = game.prove(&options, &budget)?;
        // An export needs some of the time that is left.
        game.recheck(&mut proof, &budget.with_time(budget.remaining().unwrap_or_default().mul_f64(0.9)))?;
        let typeset = proof.formula.as_deref().filter(|_| self.latex).map(grundy_views::latex);
        let typeset = typeset.map_or(String::new(), |formula| format!("\n\n\\[ {formula} \\]"));
        certificate.write(context, |_| Ok(game.proof_certificate(&proof)))?;
        if !export.takes_stdout() || proof.verdict != Verdict::Proved {
            context.print(|| json::proof(&proof), || text::proof(&game, &proof) + &typeset)?;
        }
        export.write(&game, &proof, context)?;
        if proof.verdict != Verdict::Proved {
            let more = proof.limit.as_ref().and_then(flag).map(|flag| format!("a larger {flag} lets the search go on"));
            let more = more.as_deref().unwrap_or("no larger limit would help");
            note(&format!("help: {more}; `grundy check --claim` tries a formula of your own"));
        }
        Ok(Exit::of([proof.verdict]))
    }
}
