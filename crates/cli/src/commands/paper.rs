//! `grundy paper`.

use std::path::PathBuf;

use grundy::{Goal, Verdict};
use grundy_views::paper::{PaperOptions, paper};

use super::asked::FamilyFlags;
use crate::context::Context;
use crate::exit::{Exit, Result};
use crate::output::ending;

/// Write a short article with the rules, the theorem, a strategy and a proof, in LaTeX or Markdown
#[derive(clap::Args)]
#[command(after_help = "Examples:
  grundy paper twin-two -o twin-two.tex
  grundy paper chocolate --grundy -o chocolate.md")]
pub struct Paper {
    /// A file, a built-in game or a code
    game: String,
    /// Make the theorem describe the whole Grundy function
    #[arg(long)]
    grundy: bool,
    #[command(flatten)]
    family: FamilyFlags,
    /// The article, ending in .tex or .md. Its certificate, and the figure of a .md, go beside it as .cert and .svg
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

impl Paper {
    pub fn run(self, context: &Context) -> Result {
        let mut options = PaperOptions::default();
        options.markdown = ending(&self.output, &["tex", "md"])? == "md";
        options.goal = if self.grundy { Goal::Grundy } else { Goal::Outcomes };
        options.stem = self.output.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let game = self.family.game(&self.game, context)?;
        let out = context.output(Some(&self.output), "the paper")?;
        let paper = paper(&game, &options, &context.budget(90))?;
        let mut files = vec![(self.output.clone(), out, &paper.text)];
        for (ending, purpose, text) in
            [("cert", "the certificate", &paper.certificate), ("svg", "the figure", &paper.figure)]
        {
            let (Some(text), path) = (text, self.output.with_extension(ending)) else { continue };
            files.push((path.clone(), context.output(Some(&path), purpose)?, text));
        }
        let names: Vec<String> = files.iter().map(|file| file.0.display().to_string()).collect();
        files.into_iter().try_for_each(|(_, out, text)| out.finish(text.as_bytes()))?;
        let caveat =
            if paper.verdict == Verdict::Proved { "" } else { " No theorem was proved; the paper says what is known." };
        context.print(
            || serde_json::json!({"file": names[0], "files": names, "verdict": paper.verdict.to_string()}),
            || format!("Wrote {}.{caveat}", names.join(" and ")),
        )?;
        Ok(Exit::of([paper.verdict]))
    }
}
