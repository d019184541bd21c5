//! The table and the figure of a paper. They are computed from the rules, and owe nothing to the theorem.

use grundy::{Budget, Error, Game, Int, Kind, Proof, Result, Table};

use super::pen::{Pen, series};
use crate::extras::optional;
use crate::grid::is_cold;
use crate::plot::{Figure, PlotOptions, Show, plot};

/// The last heap of a table of one coordinate, and its values in a row; the last coordinates of a table of two.
const HEAPS: (u64, u64) = (59, 20);
const PLANE: [u64; 2] = [9, 15];

#[derive(Default)]
pub struct Exhibits {
    /// The game that they show, and what its table holds.
    specimen: Option<(Game, Kind)>,
    table: Option<Table>,
    pub figure: Option<Figure>,
}

pub fn gather(game: &Game, budget: &Budget) -> Result<Exhibits> {
    // A list whose moves change its length has no game of two heaps.
    let specimen = match game.specimen(budget) {
        Err(Error::Input(_)) => None,
        other => optional(other)?,
    };
    let Some(specimen) = specimen else { return Ok(Exhibits::default()) };
    let (kind, dimension) =
        (if specimen.rules().offers_grundy() { Kind::Grundy } else { Kind::Outcome }, specimen.coordinates().len());
    let to = [&[HEAPS.0][..], &PLANE].get(dimension - 1).copied();
    let table = to.map(|to| optional(specimen.table(to, kind, budget))).transpose()?.flatten();
    let picture = [120, 40, 11, 3].get(dimension - 1).map(|&side| PlotOptions {
        to: vec![side],
        show: (dimension > 2).then_some(Show::Values(Kind::Outcome)),
        ..PlotOptions::default()
    });
    let figure = picture.map(|options| optional(plot(&specimen, &options, budget))).transpose()?.flatten();
    Ok(Exhibits { specimen: Some((specimen, kind)), table, figure: figure.map(Figure::untitled) })
}

impl Exhibits {
    fn grid(pen: &Pen, (game, kind): &(Game, Kind), table: &Table) -> Vec<Vec<String>> {
        let cell = |tuple: &[u64]| match table.get(tuple) {
            None => String::new(),
            Some(value) if *kind == Kind::Outcome => {
                if is_cold(game, *kind, value) {
                    pen.markup.strong("P")
                } else {
                    crate::words::OUTCOMES[value as usize].to_owned()
                }
            }
            Some(0) => pen.markup.strong("0"),
            Some(value) => value.to_string(),
        };
        let row = |head: String, cells: Vec<String>| [vec![head], cells].concat();
        let names = Vec::from_iter(game.coordinates().iter().map(|name| pen.math(name)));
        let mut rows = match &names[..] {
            [name] => {
                let line =
                    |first: u64| row(first.to_string(), (first..first + HEAPS.1).map(|heap| cell(&[heap])).collect());
                let head = row(name.clone(), (0..HEAPS.1).map(|step| format!("+{step}")).collect());
                [head].into_iter().chain((0..=HEAPS.0).step_by(HEAPS.1 as usize).map(line)).collect::<Vec<_>>()
            }
            _ => {
                let line =
                    |down: u64| row(down.to_string(), (0..=PLANE[1]).map(|across| cell(&[down, across])).collect());
                let head = row(
                    format!("{} {} {}", names[0], pen.markup.math("\\backslash"), names[1]),
                    (0..=PLANE[1]).map(|own| own.to_string()).collect(),
                );
                [head].into_iter().chain((0..=PLANE[0]).map(line)).collect()
            }
        };
        rows.retain(|row| row[1..].iter().any(|cell| !cell.is_empty()));
        rows
    }

    /// Which member of a family, or which length of a list, is shown.
    fn setting(&self, pen: &Pen) -> String {
        match (&self.specimen, pen.game.given()) {
            (Some((specimen, _)), Some((names, _))) => {
                let params = specimen.params().into_iter().filter(|(name, _)| names.contains(name));
                format!(" for {}", series(params.map(|(name, value)| pen.math(format!("{name} == {value}")))))
            }
            _ if pen.game.list_name().is_some() => " with two heaps".to_owned(),
            _ => String::new(),
        }
    }

    pub fn section(&self, pen: &Pen, proof: &Proof) -> String {
        let (markup, setting) = (pen.markup, self.setting(pen));
        let values = |kind| if kind == Kind::Grundy { "Grundy values" } else { "Outcomes" };
        let table = match (&self.specimen, &self.table) {
            (Some(specimen), Some(table)) => {
                let caption = format!("{}{setting}. The P-positions are in bold.", values(specimen.1));
                markup.table(1, &caption, &Exhibits::grid(pen, specimen, table), true)
            }
            _ if proof.first.is_empty() => String::new(),
            _ => {
                let shown = |position: &Vec<Int>| {
                    format!("({})", Vec::from_iter(position.iter().map(Int::to_string)).join(", "))
                };
                let rows = Vec::from_iter(proof.first.chunks(4).map(|row| row.iter().map(shown).collect()));
                let order = if pen.game.rules().symmetric.is_empty() { "" } else { ", up to order" };
                let params = pen.game.given().map_or(String::new(), |(names, _)| {
                    format!(", each after its {}", series(names.iter().map(|name| pen.math(name))))
                });
                markup.table(1, &format!("The first P-positions{order}{params}."), &rows, false)
            }
        };
        let figure = self.figure.iter().zip(&self.specimen).map(|(figure, (game, kind))| {
            let subject = if game.coordinates().len() > 2 { "Outcomes" } else { values(*kind) };
            markup.figure(&format!("{subject}{setting}."), figure)
        });
        table + &figure.collect::<String>()
    }
}
