//! The size of the bands and tiles, and how many threads they keep busy.

use grundy_rules::Budget;

use super::plan::Plan;
use crate::Tuning;
use crate::batch::LANES;
use crate::grid::volume;

/// A raster of less work than this is not worth a thread.
const LEAST_SHARED: u128 = 1 << 17;

/// How a box is cut up.
#[derive(Clone, Copy)]
pub struct Tiling {
    /// Of a band, on the first axis.
    pub height: i64,
    /// Of a tile, on the second axis.
    pub width: i64,
    pub threads: usize,
}

impl Tiling {
    pub fn new(plan: &Plan, tuning: Tuning, budget: &Budget) -> Tiling {
        let (last, offsets) = (&plan.chart.last, plan.stencil.offsets.len());
        let work = volume(last).saturating_mul(1 + offsets as u128 / 16 + 16 * plan.sources.batches.len() as u128);
        let (height, width, tiles) = match last[..] {
            // A single row is shared only for its stencil, most of which reaches back past the bands in flight.
            [_] => (if tuning.eager { 70 } else { 1024 }, 1, if tuning.eager { 99 } else { offsets as i64 / 64 }),
            _ if !plan.monotone => (1, last[1] + 1, 1),
            [_, side] if tuning.eager => (3, 5, side + 2),
            [_, side] => (if last[0] < 2048 { 64 } else { 128 }, LANES as i64, side.min(last[0]) / LANES as i64),
            _ => (1, 1, if tuning.eager || volume(&last[1..]) > 1024 { last[1] } else { 1 }),
        };
        let shared = tiles >= 4 && (tuning.eager || work >= LEAST_SHARED);
        Tiling { height, width, threads: if shared { budget.threads().min(tiles as usize / 2) } else { 1 } }
    }

    /// How many slabs of the first axis may be half done at once.
    pub fn in_flight(self) -> i64 {
        self.height * self.threads as i64
    }
}
