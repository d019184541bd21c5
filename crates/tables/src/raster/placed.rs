//! Where the single options of a batch lie in the table.

use super::nest::Point;
use crate::batch::{LANES, Machine, Places};
use crate::grid::{Cell, Grid};

/// A single option, placed for the present batch.
pub struct Placed<'a> {
    point: &'a Point,
    pub places: Places,
}

impl<'a> Placed<'a> {
    pub fn all(points: &'a [Point]) -> Vec<Placed<'a>> {
        points.iter().map(|point| Placed { point, places: Places::default() }).collect()
    }

    pub fn place(points: &mut [Placed], machine: &mut Machine, live: u64, grid: &Grid) {
        for Placed { point, places } in points {
            match machine.select(&point.when, live) {
                0 => places.inside = 0,
                live => machine.place(&point.target, live, grid, places),
            }
        }
    }

    /// Removes the points' values from those `missing` in a word.
    #[inline(always)]
    pub fn strike<C: Cell>(points: &[Placed], lane: usize, cells: &[C], word: usize, mut missing: u64) -> u64 {
        for placed in points {
            if let Some(value) = placed.value(lane, cells) {
                missing &= !(u64::from(value as usize / 64 == word) << (value % 64));
            }
        }
        missing
    }

    /// The option's value from this lane, if it has the option.
    #[inline(always)]
    pub fn value<C: Cell>(&self, lane: usize, cells: &[C]) -> Option<u32> {
        let lane = lane % LANES;
        if self.places.inside >> lane & 1 == 0 { None } else { cells[self.places.index[lane]].get().checked_sub(1) }
    }
}
