//! `grundy prove`.

use grundy::{ProveOptions, Verdict};
use grundy_views::{json, text};

use super::asked::GoalFlags;
use crate::context::Context;
use crate::exit::{Exit, Result, note};
use crate::proof_files::{CertificateFile, ExportFiles};

/// Find the P-positions from the rules alone, and prove it for every position
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grundy prove fibonacci-nim\n  grundy prove chocolate --grundy --set k=3")]
pub struct Prove {
    /// A file, a built-in game or a code
    game: String,
    #[command(flatten)]
    goal: GoalFlags,
    /// Use only this numeration: "base 3", zeckendorf, tribonacci, "ostrowski sqrt(2)", "recurrence 3,2 from 1,4"
    #[arg(long, value_name = "NAME")]
    numeration: Option<String>,
    #[command(flatten)]
    certificate: CertificateFile,
    #[command(flatten)]
    export: ExportFiles,
    /// Also print the proved formula as LaTeX
    #[arg(long)]
    latex: bool,
}

impl Prove {
    pub fn run(self, context: &Context) -> Result {
        let game = context.game(&self.game)?;
        let certificate = self.certificate.open(context)?;
        let export = self.export.open(context)?;
        let mut options = ProveOptions::default();
        options.goal = self.goal.goal().unwrap_or_default();
        options.numeration = self.numeration;
        let proof = game.prove(&options, &context.budget(30))?;
        let typeset = proof.formula.as_deref().filter(|_| self.latex).map(grundy_views::latex);
        let typeset = typeset.map_or(String::new(), |formula| format!("\n\n\\[ {formula} \\]"));
        certificate.write(context, |_| Ok(game.proof_certificate(&proof)))?;
        if !export.takes_stdout() || proof.verdict != Verdict::Proved {
            context.print(|| json::proof(&proof), || text::proof(&game, &proof) + &typeset)?;
        }
        export.write(&game, &proof, context)?;
        if proof.verdict != Verdict::Proved {
            note(
                "help: a larger --time-limit or --memory-limit allows larger tables; `grundy check --claim` tries a formula of your own",
            );
        }
        Ok(Exit::of([proof.verdict]))
    }
}
