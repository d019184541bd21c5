//! Pictures of a table: a map of two coordinates, small multiples of more, or values against the size of one heap.

mod data;
mod frame;
mod map;
mod pdf;
mod scene;
mod series;
mod tikz;

use grundy::{Budget, Error, Game, Kind, Result};

pub use data::Show;
use data::{Computed, Data};
pub use scene::Figure;

/// What to plot.
#[derive(Clone, Debug, Default)]
pub struct PlotOptions {
    /// The largest value of every coordinate, or of each in turn.
    pub to: Vec<u64>,
    /// By default the Grundy values, or the outcomes where those are not offered.
    pub show: Option<Show>,
    /// Coordinates to hold at one value.
    pub at: Vec<(String, u64)>,
    /// The coordinates that run across and up; by default the first two that are not held.
    pub axes: Vec<String>,
}

/// Computes a table and draws it. Where there are more positions than pixels, each pixel sums up a bin of them.
pub fn plot(game: &Game, options: &PlotOptions, budget: &Budget) -> Result<Figure> {
    game.rules().require_tuples("a plot")?;
    let names = game.coordinates();
    let mut to = match options.to[..] {
        [all] => vec![all; names.len()],
        _ if options.to.len() == names.len() => options.to.clone(),
        _ => return Err(Error::input(format!("give one bound, or one for each of {}", names.join(", ")))),
    };
    let mut named = Vec::new();
    for name in options.at.iter().map(|(name, _)| name).chain(&options.axes) {
        match names.iter().position(|own| own == name) {
            Some(index) if named.contains(&index) => {
                return Err(Error::input(format!("the coordinate `{name}` is held or made an axis more than once")));
            }
            Some(index) => named.push(index),
            None => {
                let error = Error::input(format!("{} has no coordinate `{name}`", game.name()));
                return Err(error.help(format!("its coordinates are {}", names.join(", "))));
            }
        }
    }
    let (held, axes) = named.split_at(options.at.len());
    held.iter().zip(&options.at).for_each(|(&index, (_, value))| to[index] = *value);
    let free: Vec<usize> =
        axes.iter().copied().chain((0..names.len()).filter(|index| !named.contains(index))).collect();
    if free.is_empty() || axes.len() > 2 {
        return Err(Error::input("a plot has one or two axes").help("hold fewer coordinates, or name fewer axes"));
    }
    let usual = Show::Values(if game.rules().offers_grundy() { Kind::Grundy } else { Kind::Outcome });
    let show = options.show.unwrap_or(usual);
    let computed = match show {
        Show::Values(kind) => Computed::Table(game.table(&to, kind, budget)?),
        Show::Cold => Computed::Cold(game.cold(&to, budget)?),
    };
    let data = Data { game, show, to, held: held.to_vec(), free, computed };
    if data.free.len() == 1 { series::draw(&data, budget) } else { Ok(map::draw(&data)) }
}
