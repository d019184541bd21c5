//! `grundy report`.

use std::path::PathBuf;

use grundy::Goal;
use grundy_views::report::{ReportOptions, report};

use crate::context::Context;
use crate::exit::{Exit, Result};
use crate::output::ending;

/// Write one offline page with the rules, the theorem, the claims, a map and an opponent
#[derive(clap::Args)]
#[command(after_help = "Examples:
  grundy report fibonacci-nim -o fibonacci-nim.html
  grundy report twin-two --grundy -o twin-two.html")]
pub struct Report {
    /// A file, a built-in game or a code
    game: String,
    /// Make the theorem describe the whole Grundy function
    #[arg(long)]
    grundy: bool,
    /// The page, ending in .html
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

impl Report {
    pub fn run(self, context: &Context) -> Result {
        ending(&self.output, &["html", "htm"])?;
        let game = context.game(&self.game)?;
        let out = context.output(Some(&self.output), "the report")?;
        let options = ReportOptions { goal: if self.grundy { Goal::Grundy } else { Goal::Outcomes } };
        out.finish(report(&game, &options, &context.budget(30))?.as_bytes())?;
        let file = self.output.display();
        context.print(|| serde_json::json!({"file": file.to_string()}), || format!("Wrote {file}."))?;
        Ok(Exit::Answered)
    }
}
