//! Pictures of a table: a map of two coordinates, small multiples of more, or values against the size of one heap.

mod data;
mod frame;
mod map;
mod pdf;
mod scatter;
mod scene;
mod series;
mod tikz;

use std::ops::ControlFlow;

use grundy::{Budget, Error, Game, Int, Kind, Query, Result};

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

/// A closer or another look at the same positions.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Lens {
    /// The least value of every coordinate, or of each in turn; by default 0.
    pub from: Vec<u64>,
    /// An expression over the coordinates, to draw for each P-position.
    pub of: Option<String>,
    /// Show the length of the longest play.
    pub longest: bool,
}

/// Computes a table and draws it. Where there are more positions than pixels, each pixel sums up a bin of them.
pub fn plot(game: &Game, options: &PlotOptions, budget: &Budget) -> Result<Figure> {
    plot_through(game, options, &Lens::default(), budget)
}

/// Likewise, through a lens.
pub fn plot_through(game: &Game, options: &PlotOptions, lens: &Lens, budget: &Budget) -> Result<Figure> {
    game.rules().require_tuples("a plot")?;
    let names = game.coordinates();
    let corner = |bounds: &[u64]| match *bounds {
        [all] => Ok(vec![all; names.len()]),
        _ if bounds.len() == names.len() => Ok(bounds.to_vec()),
        _ => Err(Error::input(format!("give one bound, or one for each of {}", names.join(", ")))),
    };
    let (mut from, mut to) = (corner(if lens.from.is_empty() { &[0] } else { &lens.from })?, corner(&options.to)?);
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
    held.iter().zip(&options.at).for_each(|(&index, (_, value))| (from[index], to[index]) = (*value, *value));
    if let Some(index) = (0..names.len()).find(|&index| from[index] > to[index]) {
        return Err(Error::input(format!(
            "the window is empty: `{}` runs from {} to {}",
            names[index], from[index], to[index]
        )));
    } else if lens.of.is_some() && (lens.longest || options.show.is_some_and(|show| show != Show::Cold)) {
        return Err(Error::input("an expression is drawn over the P-positions, so nothing else can be shown with it"));
    }
    let free: Vec<usize> =
        axes.iter().copied().chain((0..names.len()).filter(|index| !named.contains(index))).collect();
    if free.is_empty() || axes.len() > 2 {
        return Err(Error::input("a plot has one or two axes").help("hold fewer coordinates, or name fewer axes"));
    }
    let usual = Show::Values(if game.rules().offers_grundy() { Kind::Grundy } else { Kind::Outcome });
    let show = match lens {
        Lens { longest: true, .. } => Show::Values(Kind::Remoteness),
        Lens { of: Some(_), .. } => Show::Cold,
        _ => options.show.unwrap_or(usual),
    };
    let computed = match show {
        _ if lens.longest => Computed::Rows(game.longest_plays(&to, budget)?),
        Show::Values(kind) => Computed::Table(game.table(&to, kind, budget)?),
        Show::Cold if free.iter().any(|&own| from[own] > FAR) => {
            Computed::Rows(cold_between(game, &from, &to, budget)?)
        }
        Show::Cold => Computed::Cold(game.cold(&to, budget)?),
    };
    let data = Data { game, show, is_longest: lens.longest, from, to, held: held.to_vec(), free, computed };
    let is_crowded = data.measure().is_none() && data.to[data.free[0]] - data.from[data.free[0]] > series::MOST_DOTS;
    match (&lens.of, data.free.len()) {
        (Some(text), _) => scatter::derived(&data, text, budget),
        (None, 1) if is_crowded && data.thirds().is_empty() => Ok(scatter::gaps(&data)),
        (None, 1) => series::draw(&data, budget),
        (None, _) => Ok(map::draw(&data)),
    }
}

/// A window that starts beyond this is asked of a theorem, if there is one.
const FAR: u64 = 1 << 20;

fn cold_between(game: &Game, from: &[u64], to: &[u64], budget: &Budget) -> Result<Vec<(Vec<u64>, u64)>> {
    let bounds = game.coordinates().iter().zip(from).map(|(name, first)| format!(" and {name} >= {first}"));
    let (mut query, mut rows) = (Query::new(&format!("P{}", bounds.collect::<String>())), Vec::new());
    query.to = to.iter().map(|&last| last.into()).collect();
    let fits = |count: usize| budget.fits(count as u128 * (64 + 8 * to.len() as u128));
    game.list(&query, false, budget)?.each(&Int::ZERO, budget, &mut |tuple| {
        rows.push((tuple.iter().filter_map(Int::to_u64).collect(), 0));
        if fits(rows.len()).is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    fits(rows.len())?;
    Ok(rows)
}
