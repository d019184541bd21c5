//! What there is to draw.

use grundy::{Game, Kind, Points, Table};

use super::scene::Colour;
use crate::text;

const DRAWN: Colour = [0x3d, 0x8f, 0x9e];
const UNDECIDED: Colour = [0x30, 0x30, 0x36];

/// What a plot shows of each position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Show {
    /// A value of every position.
    Values(Kind),
    /// Only the P-positions, which reaches much larger boxes.
    Cold,
}

impl Show {
    /// The name of each choice.
    pub const NAMES: [(&str, Show); 4] = [
        ("grundy", Show::Values(Kind::Grundy)),
        ("outcome", Show::Values(Kind::Outcome)),
        ("remoteness", Show::Values(Kind::Remoteness)),
        ("cold", Show::Cold),
    ];
}

/// The positions to draw.
pub struct Data<'a> {
    pub game: &'a Game,
    pub show: Show,
    /// Whether the lengths are those of the longest play, and not of the best.
    pub is_longest: bool,
    pub from: Vec<u64>,
    pub to: Vec<u64>,
    /// The coordinates that are held, each at its value in `from` and `to`.
    pub held: Vec<usize>,
    /// The others: across, up, and then those that tell the panels apart.
    pub free: Vec<usize>,
    pub computed: Computed,
}

pub enum Computed {
    Table(Table),
    Cold(Points),
    Rows(Vec<(Vec<u64>, u64)>),
}

impl Data<'_> {
    /// The name of the number shown, unless it is only who wins.
    pub fn measure(&self) -> Option<&'static str> {
        match self.show {
            _ if self.is_longest => Some("longest play"),
            Show::Values(Kind::Grundy) => Some("Grundy value"),
            Show::Values(Kind::Remoteness) => Some("remoteness"),
            _ => None,
        }
    }

    /// The first and the last value of a coordinate.
    pub fn span(&self, coordinate: usize) -> (u64, u64) {
        (self.from[coordinate], self.to[coordinate])
    }

    /// Visits the positions in the window, each by its distance from the window's corner.
    pub fn each(&self, mut visit: impl FnMut(&[u64], u64)) {
        let (mut shifted, is_whole) = (Vec::new(), self.from.iter().all(|&first| first == 0));
        let mut within = |tuple: &[u64], value| {
            if is_whole {
                visit(tuple, value);
            } else if tuple.iter().zip(&self.from).all(|(own, first)| own >= first) {
                shifted.clear();
                shifted.extend(tuple.iter().zip(&self.from).map(|(own, first)| own - first));
                visit(&shifted, value);
            }
        };
        match &self.computed {
            Computed::Table(table) => table.each(within),
            Computed::Cold(points) => points.iter().for_each(|point| within(point, 0)),
            Computed::Rows(rows) => rows.iter().for_each(|(tuple, value)| within(tuple, *value)),
        }
    }

    pub fn is_cold(&self, value: u64) -> bool {
        match self.show {
            _ if self.is_longest => false,
            Show::Values(kind) => crate::grid::is_cold(self.game, kind, value),
            Show::Cold => true,
        }
    }

    /// The colour and the meaning of an outcome that is neither a win nor a loss.
    pub fn third(&self, value: u64) -> Option<(Colour, &'static str)> {
        match (self.show, value) {
            (Show::Values(Kind::Outcome), Table::DRAWN) => Some((DRAWN, "draw")),
            (Show::Values(Kind::Outcome), Table::UNDECIDED) => Some((UNDECIDED, "undecided")),
            _ => None,
        }
    }

    /// The lines of the key for those of them that occur.
    pub fn thirds(&self) -> Vec<(Colour, String)> {
        let mut seen = std::collections::BTreeSet::new();
        self.each(|_, value| seen.extend(self.third(value)));
        seen.into_iter().map(|(colour, meaning)| (colour, meaning.to_owned())).collect()
    }

    pub fn title(&self) -> String {
        let subject = match self.show {
            _ if self.is_longest => "The longest play",
            Show::Values(Kind::Grundy) => "Grundy values",
            Show::Values(Kind::Remoteness) => "Remoteness",
            Show::Values(_) if self.game.rules().endings.has_draws() => "Outcomes",
            _ => "P-positions",
        };
        let held = self.held.iter().map(|&held| format!(", {} = {}", self.game.coordinates()[held], self.to[held]));
        format!("{subject} of {}{}", text::title(self.game), held.collect::<String>())
    }
}
