//! `grundy plot`.

use std::path::PathBuf;

use grundy_views::plot::{Lens, PlotOptions, Show, plot_through};

use crate::context::Context;
use crate::exit::{Exit, Result};
use crate::output::ending;
use crate::values::bound;

/// Draw the Grundy values or the P-positions, as PNG, SVG, PDF or TikZ
#[derive(clap::Args)]
#[command(after_help = "Examples:
  grundy plot wythoff --to 200 -o wythoff.png
  grundy plot wythoff --to 10^5 --of \"b - a * phi\" -o drift.png
  grundy plot 0.77 --to 150 -o kayles.svg
  grundy plot chocolate-strip --to 60 --at x=5 --show outcome -o slice.svg")]
pub struct Plot {
    /// A file, a built-in game or a code
    game: String,
    /// The largest value of every coordinate, or of each in turn
    #[arg(long, required = true, value_name = "N[,M…]", value_delimiter = ',', value_parser = bound)]
    to: Vec<u64>,
    /// The least value of every coordinate, or of each in turn [default: 0]
    #[arg(long, value_name = "N[,M…]", value_delimiter = ',', value_parser = bound)]
    from: Vec<u64>,
    /// What to show; `cold` finds only the P-positions, `remoteness` is the length of best play and `longest` that of the
    /// longest [default: grundy, or outcome where that is not offered]
    #[arg(long, value_parser = Vec::from_iter(Show::NAMES.iter().map(|own| own.0).chain(["longest"])))]
    show: Option<String>,
    /// Draw this expression for each P-position, against the first axis
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    of: Option<String>,
    /// Hold a coordinate at one value, as in z=3; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_delimiter = ',', value_parser = held)]
    at: Vec<(String, u64)>,
    /// The coordinates that run across and up; any others make panels [default: the first two]
    #[arg(long, value_name = "X,Y", value_delimiter = ',')]
    axes: Vec<String>,
    /// Leave out the title, for use above a caption
    #[arg(long)]
    no_title: bool,
    /// The picture, ending in .png, .svg or .pdf, or for TikZ in .tikz or .tex
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

fn held(text: &str) -> std::result::Result<(String, u64), String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE, as in z=3")?;
    Ok((name.trim().to_owned(), bound(value)?))
}

impl Plot {
    pub fn run(self, context: &Context) -> Result {
        let ending = ending(&self.output, &["png", "svg", "pdf", "tikz", "tex"])?;
        let game = context.game(&self.game)?;
        let out = context.output(Some(&self.output), "the picture")?;
        let show = Show::NAMES.iter().find(|(name, _)| Some(*name) == self.show.as_deref()).map(|(_, show)| *show);
        let options = PlotOptions { to: self.to, show, at: self.at, axes: self.axes };
        let mut lens = Lens::default();
        (lens.from, lens.of, lens.longest) = (self.from, self.of, self.show.as_deref() == Some("longest"));
        let figure = plot_through(&game, &options, &lens, &context.budget(3600))?;
        let figure = if self.no_title { figure.untitled() } else { figure };
        out.finish(&match ending {
            "png" => figure.png(),
            "pdf" => figure.pdf(),
            "svg" => figure.svg().into_bytes(),
            _ => figure.tikz()?.into_bytes(),
        })?;
        let file = self.output.display();
        context.print(|| serde_json::json!({"file": file.to_string()}), || format!("Wrote {file}."))?;
        Ok(Exit::Answered)
    }
}
