//! What the threads of a raster share, and why they stop.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI64, AtomicU32};

use grundy_rules::linear::terms::Linear;
use grundy_rules::{Budget, Error, Limit, Result};

use super::block::{Block, Offsets};
use super::plan::Plan;
use super::scan::Scanner;
use super::sets::{Sets, Slots};
use super::tiling::Tiling;
use crate::batch::LANES;
use crate::grid::{Cells, Grid, volume};
use crate::{Kind, Tuning};

/// Why a raster stops early.
#[derive(Debug)]
pub enum Halt {
    /// A value does not fit the cells and sets.
    Overflow,
    /// Machine integers do not suffice.
    Fault,
    /// Another thread has stopped.
    Abandoned,
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Halt {
        Halt::Failed(error)
    }
}

impl From<Limit> for Halt {
    fn from(limit: Limit) -> Halt {
        Halt::Failed(limit.into())
    }
}

/// What the threads of a raster share.
pub struct Raster<'a> {
    pub plan: &'a Plan<'a>,
    pub kind: Kind,
    pub grid: Grid,
    /// The values below this fit the cells and sets.
    pub capacity: u32,
    /// Whether some cells have their values already.
    pub resumes: bool,
    /// Those of the plan, or none.
    pub walls: &'a [Linear],
    pub tiling: Tiling,
    pub scanner: Scanner,
    /// In the order of `all_lines`.
    pub sets: Vec<Sets>,
    pub offsets: Offsets,
    /// How many slabs of the first axis are known to be done.
    pub done: AtomicI64,
    /// With a stencil, the greatest value so far.
    pub greatest: AtomicU32,
}

impl<'a> Raster<'a> {
    pub fn new(plan: &'a Plan, kind: Kind, tuning: Tuning, budget: &Budget) -> Result<Raster<'a>> {
        let grid = Grid::new(&plan.chart.last, budget)?;
        Ok(Raster {
            plan,
            kind,
            offsets: Offsets::new(&plan.stencil, &grid),
            grid,
            capacity: 0,
            resumes: false,
            walls: &[],
            tiling: Tiling::new(plan, tuning, budget),
            scanner: Scanner::new(tuning),
            sets: Vec::new(),
            done: AtomicI64::new(0),
            greatest: AtomicU32::new(1),
        })
    }

    /// Makes empty sets for the values below `capacity`, if they fit beside `cells` cells and `other` bytes.
    pub fn equip(&mut self, capacity: u32, cells: usize, other: usize, budget: &Budget) -> Result<(), Limit> {
        let lines = self.plan.sources.all_lines().into_iter();
        let slots = |direction: &[i64]| Slots::new(direction, &self.grid.last, self.tiling.in_flight());
        let lines: Vec<(Slots, bool)> = lines.map(|line| (slots(&line.direction), !line.leaving.is_empty())).collect();
        let blocks = self.tiling.threads * Block::bytes(self.block_positions(), capacity);
        let fixed = cells as u128 * Cells::width(capacity) as u128 + (other + blocks) as u128;
        budget.fits(
            lines
                .iter()
                .fold(fixed, |sum, (slots, counted)| sum.saturating_add(Sets::bytes(slots, capacity, *counted))),
        )?;
        self.sets.clear();
        for (slots, counted) in lines {
            self.sets.push(Sets::new(slots, capacity, counted, budget)?);
        }

        self.capacity = capacity;
        Ok(())
    }

    /// The part of a stretch of the row through `tuple` that is to be filled.
    pub fn clip(&self, tuple: &[i64], along: Range<i64>) -> Option<Range<i64>> {
        let inner = tuple.len() - 1;
        let (mut start, mut end) =
            (i128::from(along.start.max(self.plan.orbits.row_start(tuple)?)), i128::from(along.end));
        for wall in self.walls {
            let weighted = (0..inner).map(|axis| i128::from(wall.weight(axis)) * i128::from(tuple[axis]));
            let rest = weighted.sum::<i128>() + i128::from(wall.constant);
            match i128::from(wall.weight(inner)) {
                0 if rest < 0 => return None,
                0 => {}
                weight @ 1.. => start = start.max(-rest.div_euclid(weight)),
                weight => end = end.min(rest.div_euclid(-weight) + 1),
            }
        }
        (start < end).then_some(start as i64..end as i64)
    }

    pub fn block_positions(&self) -> usize {
        match (self.offsets.is_empty(), self.grid.last.len()) {
            (true, _) => 0,
            (_, 1) => self.tiling.height as usize,
            _ => LANES,
        }
    }

    /// The capacity to try after the present one has overflowed.
    pub fn wider(&self) -> Result<u32> {
        let lines = self.plan.sources.all_lines();
        // With a set that only grows, values commonly go as high as play is long.
        let leaps = self.offsets.is_empty() && !lines.is_empty() && lines.iter().all(|line| line.leaving.is_empty());
        let length = self.grid.last.iter().sum::<i64>() + 2;
        let (capacity, shorts) = (i64::from(self.capacity), i64::from(u16::MAX));
        let wider = if leaps && capacity < length { length.min(256 * capacity + 255) } else { 4 * capacity + 3 };
        let wider = if capacity < shorts { wider.min(shorts) } else { wider };
        u32::try_from(wider).map_err(|_| Error::reach("the values of this table do not fit in 32 bits"))
    }

    pub fn report(&self, slabs: i64, budget: &Budget) {
        self.done.store(slabs, Relaxed);
        if volume(&self.grid.last) >= 1 << 14 {
            // The first tuples of the orbits thin out along the first axis.
            let thinning =
                1 + self.plan.orbits.pairs.iter().zip(0..).take_while(|(pair, axis)| pair.0 == *axis).count();
            let left = (1.0 - slabs as f64 / (self.grid.last[0] + 1) as f64).powi(thinning as i32);
            let total = volume(&self.grid.last) as u64;
            budget.report(total - total.min((left * total as f64) as u64), total);
        }
    }
}
