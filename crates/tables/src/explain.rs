//! Which method each rule gets, so that a user can see why a game is slow.

use std::fmt;

use grundy_rules::Game;

use crate::grid::volume;
use crate::shape::chart::{Chart, Orbits};

/// How a table would be computed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explanation {
    /// `sieve`, `sweep` (the raster engine), `walk`, `one-heap`, `retrograde` or `search`.
    pub engine: &'static str,
    /// How it is set up, or why no faster one applies.
    pub notes: Vec<String>,
    /// Each rule's label, and its methods over all its mirror images.
    pub rules: Vec<(String, String)>,
}

impl Explanation {
    /// `methods` has an entry for each of the game's rules.
    pub(crate) fn new(game: &Game, engine: &'static str, notes: Vec<String>, methods: Vec<String>) -> Explanation {
        let labelled: Vec<_> = game.rules.iter().map(|rule| &rule.label).zip(methods).collect();
        let rules = labelled.chunk_by(|a, b| a.0 == b.0).map(|images| {
            let methods = images.iter().flat_map(|image| image.1.split("; ")).filter(|method| *method != NEVER);
            (images[0].0.clone(), list(methods.map(str::to_owned).collect()))
        });
        Explanation { engine, notes, rules: rules.collect() }
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "engine: {}", self.engine)?;
        if !self.notes.is_empty() {
            write!(f, " ({})", self.notes.join("; "))?;
        }
        self.rules.iter().try_for_each(|(label, method)| write!(f, "\nrule {label}: {method}"))
    }
}

const NEVER: &str = "never applies";

/// Joins methods, each once.
pub(crate) fn list(methods: Vec<String>) -> String {
    let firsts = methods.iter().enumerate().filter(|&(index, method)| !methods[..index].contains(method));
    let firsts: Vec<&str> = firsts.map(|(_, method)| method.as_str()).collect();
    if firsts.is_empty() { NEVER.to_owned() } else { firsts.join("; ") }
}

/// What is out of the ordinary about a chart for the box `0..=last[i]`.
pub(crate) fn notes(game: &Game, chart: &Chart, orbits: &Orbits, last: &[i64]) -> Vec<String> {
    let name = |&axis: &usize| {
        if Some(axis) == chart.summed { game.coordinates.join(" + ") } else { game.coordinates[axis].clone() }
    };
    let mut notes = Vec::new();
    if !chart.is_plain() {
        notes.push(format!("in the order of {}", chart.axes.iter().map(name).collect::<Vec<_>>().join(", then ")));
    }
    if volume(&chart.last) > volume(last) {
        notes.push(format!("moves leave the box, so it spans {} tuples", volume(&chart.last)));
    }
    if !orbits.pairs.is_empty() {
        notes.push(format!("1 position in {} by symmetry", orbits.permutations.len() + 1));
    }
    notes
}
