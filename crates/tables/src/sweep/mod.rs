//! Dense tables, swept in lexicographic order with running sets of the values along each line of moves.

mod block;
mod nest;
mod plan;
mod running;
mod scan;
mod sets;
mod strands;
mod wavefront;
mod worker;

use std::ops::Range;
use std::sync::atomic::AtomicI64;
use std::sync::atomic::Ordering::Relaxed;

use grundy_rules::{Budget, Error, Limit, Result};

pub use self::plan::Plan;

use self::block::{Block, Offsets};
use self::scan::Scanner;
use self::sets::{Sets, Slots};
use self::wavefront::Tiling;
use self::worker::Halt;
use crate::batch::LANES;
use crate::grid::{Cell, Cells, Grid, volume, with_cells};
use crate::shape::linear::Linear;
use crate::{Kind, Tuning, pages};

/// Cells that are computed between two deliveries of a streamed table.
const STAGE: usize = 1 << 24;

/// What the threads of a sweep share.
pub struct Sweep<'a> {
    plan: &'a Plan<'a>,
    kind: Kind,
    grid: Grid,
    /// The values below this fit the cells and sets.
    capacity: u32,
    /// Whether some cells have their values already.
    resumes: bool,
    /// Those of the plan, or none.
    walls: &'a [Linear],
    tiling: Tiling,
    scanner: Scanner,
    /// In the order of `all_lines`.
    sets: Vec<Sets>,
    offsets: Offsets,
    /// How many slabs of the first axis are known to be done.
    done: AtomicI64,
}

impl<'a> Sweep<'a> {
    fn new(plan: &'a Plan, kind: Kind, tuning: Tuning, budget: &Budget) -> Result<Sweep<'a>> {
        let grid = Grid::new(&plan.chart.last, budget)?;
        Ok(Sweep {
            plan,
            kind,
            offsets: Offsets::new(&plan.stencil, &grid),
            grid,
            capacity: 0,
            resumes: false,
            walls: &[],
            tiling: Tiling::new(plan, tuning, budget),
            scanner: Scanner::new(tuning.portable),
            sets: Vec::new(),
            done: AtomicI64::new(0),
        })
    }

    /// Makes empty sets for the values below `capacity`, if they fit beside `cells` cells and `other` bytes.
    fn equip(&mut self, capacity: u32, cells: usize, other: usize, budget: &Budget) -> Result<(), Limit> {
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

    /// The part of a stretch of the row through `tuple` that is to be swept.
    fn clip(&self, tuple: &[i64], along: Range<i64>) -> Option<Range<i64>> {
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

    fn block_positions(&self) -> usize {
        match (self.offsets.is_empty(), self.grid.last.len()) {
            (true, _) => 0,
            (_, 1) => self.tiling.height as usize,
            _ => LANES,
        }
    }

    /// The capacity to try after the present one has overflowed.
    fn wider(&self) -> Result<u32> {
        let lines = self.plan.sources.all_lines();
        // With a set that only grows, values commonly go as high as play is long.
        let leaps = self.offsets.is_empty() && !lines.is_empty() && lines.iter().all(|line| line.leaving.is_empty());
        let length = self.grid.last.iter().sum::<i64>() + 2;
        let (capacity, shorts) = (i64::from(self.capacity), i64::from(u16::MAX));
        let wider = if leaps && capacity < length { length.min(256 * capacity + 255) } else { 4 * capacity + 3 };
        let wider = if capacity < shorts { wider.min(shorts) } else { wider };
        u32::try_from(wider).map_err(|_| Error::reach("the values of this table do not fit in 32 bits"))
    }

    fn report(&self, slabs: i64, budget: &Budget) {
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

    fn run(&self, cells: &Cells, slabs: Range<i64>, budget: &Budget) -> Result<(), Halt> {
        with_cells!(cells, cells => wavefront::run(self, cells, slabs, &budget.unmetered()))
    }
}

/// The table of the plan's chart; `None` if machine integers do not suffice.
///
/// It starts with a byte a cell. When a value overflows, the sweep starts again with wider cells and sets, and keeps
/// the values that it has found.
pub fn table(plan: &Plan, kind: Kind, tuning: Tuning, budget: &Budget) -> Result<Option<(Grid, Cells)>> {
    let mut sweep = Sweep::new(plan, kind, tuning, budget)?;
    sweep.walls = &plan.walls;
    let (slabs, size) = (sweep.grid.last[0] + 1, sweep.grid.size + LANES);
    sweep.equip(if kind == Kind::Outcome { 2 } else { u8::MAX.into() }, size, 0, budget)?;
    plan.charge(budget)?;
    let mut cells = Cells::new(size, sweep.capacity, budget)?;
    loop {
        match sweep.run(&cells, 0..slabs, budget) {
            Ok(()) => return Ok(Some((sweep.grid, cells))),
            Err(Halt::Fault | Halt::Abandoned) => return Ok(None),
            Err(Halt::Failed(error)) => return Err(error),
            Err(Halt::Overflow) => {}
        }
        let capacity = sweep.wider()?;
        let widens = Cells::width(capacity) > Cells::width(sweep.capacity);
        sweep.resumes = !widens || 16 * sweep.done.load(Relaxed) > slabs;
        if !sweep.resumes {
            cells = Cells::Bytes(Vec::new());
        }
        sweep.equip(capacity, size, if widens { cells.bytes() } else { 0 }, budget)?;
        if widens {
            let wider = Cells::new(size, capacity, budget)?;
            // The mirror images of the first band lie all over the table, so one thread would take every page fault.
            if !plan.orbits.pairs.is_empty() && sweep.tiling.threads > 1 {
                with_cells!(&wider, wider => pages::touch(wider, sweep.tiling.threads));
            }
            wider.copy(&cells);
            cells = wider;
        }
    }
}

/// Receives some slabs of a table, and the cells that hold them.
pub type Delivery<'a> = &'a mut dyn FnMut(&Grid, &Cells, Range<i64>) -> Result<()>;

/// Delivers the table in stages, and keeps only the `lookback` slabs that later ones read. The plan must not use
/// orbits.
pub fn stream(
    plan: &Plan,
    lookback: i64,
    kind: Kind,
    tuning: Tuning,
    budget: &Budget,
    deliver: Delivery,
) -> Result<()> {
    let mut sweep = Sweep::new(plan, kind, tuning, budget)?;
    let (slabs, slab) = (sweep.grid.last[0] + 1, sweep.grid.strides[0]);
    let cells = if tuning.eager { 7 * slab } else { STAGE.min(budget.memory() as usize / 32) };
    let stage = ((cells / slab).max(1) as i64).max(lookback).min(slabs);
    let size = (lookback + stage).min(slabs) as usize * slab + LANES;
    let (mut capacity, mut delivered) = (if kind == Kind::Outcome { 2 } else { u8::MAX.into() }, 0);
    plan.charge(budget)?;
    'wider: loop {
        sweep.equip(capacity, size, 0, budget)?;
        let cells = Cells::new(size, capacity, budget)?;
        sweep.grid.origin = 0;
        for top in (0..slabs).step_by(stage as usize) {
            let (origin, end) = ((top - lookback).max(0) as usize * slab, slabs.min(top + stage));
            let (shift, kept) = (origin - sweep.grid.origin, top as usize * slab - origin);
            with_cells!(&cells, cells => {
                cells.iter().zip(&cells[shift..][..kept]).for_each(|(new, old)| new.set(old.get()));
                cells[kept..].iter().take(if top == 0 { 0 } else { size }).for_each(|cell| cell.set(0));
            });
            sweep.grid.origin = origin;
            match sweep.run(&cells, top..end, budget) {
                Ok(()) if end <= delivered => {}
                Ok(()) => deliver(&sweep.grid, &cells, std::mem::replace(&mut delivered, end)..end)?,
                Err(Halt::Fault | Halt::Abandoned) => {
                    return Err(Error::reach(
                        "the rules reach numbers beyond 64 bits, and the table is too large for that",
                    ));
                }
                Err(Halt::Failed(error)) => return Err(error),
                Err(Halt::Overflow) => {
                    capacity = sweep.wider()?;
                    continue 'wider;
                }
            }
        }
        return Ok(());
    }
}

/// Facts about the sweep, for `explain`.
pub fn notes(plan: &Plan, tuning: Tuning, budget: &Budget) -> Vec<String> {
    let threads = Tiling::new(plan, tuning, budget).threads;
    let mut notes = vec![format!("{threads} thread{}", if threads == 1 { "" } else { "s" })];
    notes.extend(plan.sources.lines.first().map(|_| format!("{} scan", Scanner::new(tuning.portable).name())));
    notes
}
