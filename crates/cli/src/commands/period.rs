//! `grundy period`.

use std::path::PathBuf;

use grundy::{PeriodOptions, Verdict};
use grundy_rules::take_break::TakeBreak;
use grundy_views::period;

use crate::context::Context;
use crate::exit::{Exit, Result, note};
use crate::proof_files::CertificateFile;
use crate::values::bound;
use crate::wording::flag;

/// Find the period of a one-heap game's Grundy values, and prove it
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  grundy period 0.77\n  grundy period all-but:2,4\n  grundy period 0.6 --to 10^8 --checkpoint run.grundy"
)]
pub struct Period {
    /// A file, a built-in game or a code
    game: String,
    /// Compute no heap beyond N [default: stop after 30 seconds]
    #[arg(long, value_name = "N", value_parser = bound)]
    to: Option<u64>,
    /// Resume from FILE if it exists, and save to it as the run goes on
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    #[command(flatten)]
    certificate: CertificateFile,
}

impl Period {
    pub fn run(self, context: &Context) -> Result {
        let game = context.game(&self.game)?;
        if let Some(path) = &self.checkpoint {
            context.claim(path, "the checkpoint")?;
        }
        let certificate = self.certificate.open(context)?;
        // Whoever names a bound or a checkpoint wants the whole run.
        let seconds = if self.to.is_some() || self.checkpoint.is_some() { u32::MAX.into() } else { 30 };
        let mut options = PeriodOptions::default();
        (options.to, options.checkpoint) = (self.to, self.checkpoint);
        let budget = context.budget(seconds);
        if options.checkpoint.is_some() {
            context.spare();
        }
        let found = game.period(&options, &budget)?;
        context.print(|| period::json(&game, &found), || period::text(&game, &found))?;
        certificate.write(context, |budget| game.period_certificate(&found, budget))?;
        let lifted = found.limit.as_ref().map_or(Some("--to"), flag);
        if let Some(flag) = lifted.filter(|_| found.verdict != Verdict::Proved) {
            let can_keep = options.checkpoint.is_none() && TakeBreak::of(game.rules()).is_some();
            let keep = if can_keep { ", and --checkpoint FILE keeps the work" } else { "" };
            note(&format!("help: a larger {flag} goes further{keep}"));
        }
        Ok(Exit::of([found.verdict]))
    }
}
