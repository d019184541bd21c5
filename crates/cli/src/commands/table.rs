//! `grundy table`.

use grundy::{Error, Kind};
use grundy_views::export::{Format, write_points};
use grundy_views::table::{TableWriter, write_array, write_genera, write_longest};

use crate::context::Context;
use crate::exit::{Exit, Result, note};
use crate::output::Destination;
use crate::values::bound;

/// Tabulate every position in a box
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  grundy table wythoff --to 12\n  grundy table twin-two --to 1023 -o values.npy\n  \
                        grundy table wythoff --to 10^6 --show cold --explain -o cold.csv"
)]
pub struct Table {
    /// A file, a built-in game or a code
    game: String,
    /// The largest value of every coordinate, or of each in turn
    #[arg(long, required = true, value_name = "N[,M…]", value_delimiter = ',', value_parser = bound)]
    to: Vec<u64>,
    /// In a game with a list, its number of heaps; those of a multiset may be empty
    #[arg(long, value_name = "K", value_parser = bound, conflicts_with = "explain")]
    heaps: Option<u64>,
    /// What to show; `cold` lists only the P-positions [default: grundy, or outcome where that is not offered]
    #[arg(long, value_parser = ["grundy", "outcome", "remoteness", "longest", "cold", "genus"])]
    show: Option<String>,
    /// First say, on standard error, which method each rule gets
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    destination: Destination,
}

impl Table {
    pub fn run(self, context: &Context) -> Result {
        let game = context.game(&self.game)?;
        if self.heaps.is_some() && game.list_name().is_none() {
            return Err(Error::input(format!("{} has no list, so a table of it takes no --heaps", game.name())).into());
        }
        let to = if self.heaps.is_some() { self.to.clone() } else { game.corner(&self.to)? };
        let kind = match self.show.as_deref() {
            Some("remoteness") => Kind::Remoteness,
            Some("grundy") if let Err(error) = game.rules().require_grundy() => {
                return Err(error.help("use `--show outcome`").into());
            }
            None | Some("grundy") if game.rules().offers_grundy() => Kind::Grundy,
            _ => Kind::Outcome,
        };
        let format = self.destination.format(context.options.json)?;
        let mut out = context.output(self.destination.output.as_deref(), "the table")?;
        let budget = context.budget(3600);
        if self.explain {
            note(&game.explain_table(&to, kind, &budget)?.to_string());
        }
        let on_screen = self.destination.is_on_screen();
        if self.show.as_deref() == Some("genus") {
            if matches!(format, Format::Npy | Format::Bfile) {
                return Err(Error::input("a genus is no number, so it is written as text, CSV, JSON or LaTeX").into());
            }
            let rows = game.genera(&to, &budget)?;
            context.clear_progress();
            write_genera(out.writer(), format, game.coordinates(), &rows)?;
        } else if self.show.as_deref() == Some("longest") {
            game.rules().require_tuples("the longest play")?;
            if format == Format::Npy || format == Format::Bfile && to.len() > 1 {
                return Err(Error::input(
                    "the longest play is written as text, CSV, JSON or LaTeX, or for one heap as a b-file",
                )
                .into());
            }
            let rows = game.longest_plays(&to, &budget)?;
            context.clear_progress();
            write_longest(out.writer(), format, game.coordinates(), &rows)?;
        } else if let Some(heaps) = self.heaps {
            context.clear_progress();
            let kind = Some(kind).filter(|_| self.show.as_deref() != Some("cold"));
            grundy_views::lists::write_table(out.writer(), format, &game, (heaps, &to), kind, &budget)??;
        } else if self.show.as_deref() == Some("cold") {
            let cold = game.cold(&to, &budget)?;
            context.clear_progress();
            write_points(out.writer(), format, game.coordinates(), &cold, &budget)??;
        } else if let (Format::Bfile, &[a, b]) = (format, &to[..]) {
            let table = game.table(&[a.min(b)], kind, &budget)?;
            context.clear_progress();
            note(&format!("the table is read by {}, up to {}", write_array(out.writer(), &table, &budget)??, a.min(b)));
        } else if on_screen && format == Format::Text {
            let table = game.table(&to, kind, &budget)?;
            context.clear_progress();
            let width = terminal_size::terminal_size().map_or(80, |(width, _)| width.0.into());
            grundy_views::grid(&mut anstream::stdout().lock(), &game, &table, kind, width)?;
        } else {
            let mut writer = TableWriter::new(out.writer(), format, game.coordinates(), &to, kind);
            // A bar would be drawn across the rows.
            writer.on_begin(|| {
                if on_screen {
                    context.clear_progress()
                }
            });
            let computed = game.stream_table(&to, kind, &budget, &mut writer);
            context.clear_progress();
            writer.finish(computed)??;
        }
        out.finish(&[]).map(|()| Exit::Answered)
    }
}
