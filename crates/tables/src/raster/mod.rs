//! Dense tables, filled in raster order with running sets of the values along each line of moves.

mod block;
mod nest;
mod placed;
mod plan;
mod running;
mod scan;
mod sets;
mod shared;
mod strands;
mod tiling;
mod vectors;
mod wavefront;
mod worker;

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use grundy_rules::{Budget, Error, Result};

pub use self::plan::Plan;
use self::scan::Scanner;
use self::shared::{Halt, Raster};
use self::tiling::Tiling;
use self::wavefront::Meanwhile;
use crate::batch::LANES;
use crate::grid::{Cell, Cells, Grid, touch, with_cells};
use crate::{Kind, Tuning};

/// Cells that are computed between two deliveries of a streamed table.
const STAGE: usize = 1 << 24;

/// The work has been charged already, by [`Plan::charge`].
fn run(
    raster: &Raster,
    cells: &Cells,
    slabs: Range<i64>,
    budget: &Budget,
    meanwhile: Option<Meanwhile>,
) -> Result<(), Halt> {
    with_cells!(cells, cells => wavefront::run(raster, cells, slabs, &budget.unmetered(), meanwhile))
}

/// The table of the plan's chart; `None` if machine integers do not suffice.
///
/// It starts with a byte a cell. When a value overflows, the raster starts again with wider cells and sets, and keeps
/// the values that it has found. Once the cells are sure to be wide enough, and if there are several threads, `early` is
/// given the first slabs in order while the rest are filled.
pub fn table(
    plan: &Plan,
    kind: Kind,
    tuning: Tuning,
    budget: &Budget,
    mut early: Option<Delivery>,
) -> Result<Option<(Grid, Cells)>> {
    let (mut raster, mut delivered) = (Raster::new(plan, kind, tuning, budget)?, 0);
    raster.walls = &plan.walls;
    let (slabs, size) = (raster.grid.last[0] + 1, raster.grid.size + LANES);
    raster.equip(if kind == Kind::Outcome { 2 } else { u8::MAX.into() }, size, 0, budget)?;
    plan.charge(budget)?;
    let mut cells = Cells::new(size, raster.capacity, budget)?;
    loop {
        let is_final = plan.is_bounded() && plan.highest(kind) < 256u64.pow(Cells::width(raster.capacity) as u32) - 1;
        let mut meanwhile = early.as_mut().filter(|_| is_final && raster.tiling.threads > 1).map(|deliver| {
            |done: i64| match done > delivered {
                true => deliver(&raster.grid, &cells, std::mem::replace(&mut delivered, done)..done),
                false => Ok(()),
            }
        });
        match run(&raster, &cells, 0..slabs, budget, meanwhile.as_mut().map(|own| own as Meanwhile)) {
            Ok(()) => return Ok(Some((raster.grid, cells))),
            Err(Halt::Fault | Halt::Abandoned) => return Ok(None),
            Err(Halt::Failed(error)) => return Err(error),
            Err(Halt::Overflow) => {}
        }
        let capacity = raster.wider()?;
        let widens = Cells::width(capacity) > Cells::width(raster.capacity);
        raster.resumes = !widens || 16 * raster.done.load(Relaxed) > slabs;
        if !raster.resumes {
            cells = Cells::Bytes(Vec::new());
        }
        raster.equip(capacity, size, if widens { cells.bytes() } else { 0 }, budget)?;
        if widens {
            let wider = Cells::new(size, capacity, budget)?;
            // The mirror images of the first band lie all over the table, so one thread would take every page fault.
            if !plan.orbits.pairs.is_empty() && raster.tiling.threads > 1 {
                with_cells!(&wider, wider => touch(wider, raster.tiling.threads));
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
    let mut raster = Raster::new(plan, kind, tuning, budget)?;
    let (slabs, slab) = (raster.grid.last[0] + 1, raster.grid.strides[0]);
    let cells = if tuning.eager { 7 * slab } else { STAGE.min(budget.memory() as usize / 32) };
    let stage = ((cells / slab).max(1) as i64).max(lookback).min(slabs);
    let size = (lookback + stage).min(slabs) as usize * slab + LANES;
    let (mut capacity, mut delivered) = (if kind == Kind::Outcome { 2 } else { u8::MAX.into() }, 0);
    plan.charge(budget)?;
    'wider: loop {
        raster.equip(capacity, size, 0, budget)?;
        let cells = Cells::new(size, capacity, budget)?;
        raster.grid.origin = 0;
        for top in (0..slabs).step_by(stage as usize) {
            let (origin, end) = ((top - lookback).max(0) as usize * slab, slabs.min(top + stage));
            let (shift, kept) = (origin - raster.grid.origin, top as usize * slab - origin);
            with_cells!(&cells, cells => {
                cells.iter().zip(&cells[shift..][..kept]).for_each(|(new, old)| new.set(old.get()));
                cells[kept..].iter().take(if top == 0 { 0 } else { size }).for_each(|cell| cell.set(0));
            });
            raster.grid.origin = origin;
            match run(&raster, &cells, top..end, budget, None) {
                Ok(()) if end <= delivered => {}
                Ok(()) => deliver(&raster.grid, &cells, std::mem::replace(&mut delivered, end)..end)?,
                Err(Halt::Fault | Halt::Abandoned) => {
                    return Err(Error::reach(
                        "the rules reach numbers beyond 64 bits, and the table is too large for that",
                    ));
                }
                Err(Halt::Failed(error)) => return Err(error),
                Err(Halt::Overflow) => {
                    capacity = raster.wider()?;
                    continue 'wider;
                }
            }
        }
        return Ok(());
    }
}

/// Facts about the raster, for `explain`.
pub fn notes(plan: &Plan, tuning: Tuning, budget: &Budget) -> Vec<String> {
    let threads = Tiling::new(plan, tuning, budget).threads;
    let mut notes = vec![format!("{threads} thread{}", if threads == 1 { "" } else { "s" })];
    notes.extend(plan.sources.lines.first().map(|_| format!("{} scan", Scanner::new(tuning).name())));
    notes
}
