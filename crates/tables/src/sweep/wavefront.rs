//! The order of a sweep: bands of the first axis, cut into tiles along the second.
//!
//! If no move raises a coordinate, a tile needs only the tiles up to its own in the bands before. Threads take bands
//! in turn, each a tile or more behind the last.

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicI64};

use grundy_rules::{Budget, Error, Remedy};

use super::plan::Plan;
use super::worker::{Halt, Worker};
use super::{Sweep, Tuning};
use crate::batch::LANES;
use crate::grid::{Cell, advance, volume};

/// A sweep of less work than this is not worth a thread.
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

/// How many tiles a thread has finished, counting all of the bands before its present one. Has its own cache line.
#[derive(Default)]
#[repr(align(128))]
struct Progress(AtomicI64);

/// Sweeps some slabs of the first axis. All those before them must be done.
pub fn run<C: Cell>(sweep: &Sweep, cells: &[C], slabs: Range<i64>, budget: &Budget) -> Result<(), Halt> {
    let progress = (0..sweep.tiling.threads).map(|_| Progress::default()).collect();
    let front = Front { sweep, slabs, progress, stopped: AtomicBool::new(false), budget };
    let work = |thread| {
        let result = front.work(thread, cells);
        front.stopped.fetch_or(result.is_err(), Relaxed);
        result
    };
    std::thread::scope(|scope| {
        let spawn = |thread| std::thread::Builder::new().spawn_scoped(scope, move || work(thread));
        let others = (1..sweep.tiling.threads).map(spawn).collect::<Result<Vec<_>, _>>().map_err(|error| {
            front.stopped.store(true, Relaxed);
            Error::reach(format!("cannot start a thread ({error})")).advise(Remedy::OneThread)
        })?;
        let own = work(0);
        let results =
            others.into_iter().map(|other| other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        let halts = results.chain([own]).filter_map(Result::err);
        halts.min_by_key(|halt| (matches!(halt, Halt::Abandoned), matches!(halt, Halt::Overflow))).map_or(Ok(()), Err)
    })
}

struct Front<'a> {
    sweep: &'a Sweep<'a>,
    slabs: Range<i64>,
    progress: Vec<Progress>,
    stopped: AtomicBool,
    budget: &'a Budget,
}

impl Front<'_> {
    fn work<C: Cell>(&self, thread: usize, cells: &[C]) -> Result<(), Halt> {
        let (Tiling { height, width, threads }, last) = (self.sweep.tiling, &self.sweep.grid.last);
        let tiles = last.get(1).map_or(1, |side| side / width + 1);
        let mut worker = Worker::new(self.sweep, cells, self.budget);
        let (mut tuple, inner) = (vec![0; last.len()], last.len() - 1);
        let [middle, far] = self.sweep.offsets.split(if inner == 0 { height as usize * threads } else { usize::MAX });
        for (top, band) in self.slabs.clone().step_by(height as usize).zip(0..).skip(thread).step_by(threads) {
            let slabs = top..self.slabs.end.min(top + height);
            if inner == 0 {
                worker.block.clear();
                for (first, len) in batches(slabs.clone()).filter(|_| !far.is_empty()) {
                    worker.stencil(far.clone(), &[first], len, (first - top) as usize)?;
                }
                self.wait(thread, band)?;
                for (first, len) in batches(slabs.clone()) {
                    if !middle.is_empty() {
                        worker.stencil(middle.clone(), &[first], len, (first - top) as usize)?;
                    }
                    worker.batch(&[first], len, (first - top) as usize)?;
                }
                self.progress[thread].0.store(band + 1, Release);
            }
            for tile in (0..tiles).filter(|_| inner > 0) {
                self.wait(thread, (band - 1) * tiles + tile + 1)?;
                let across = tile * width..(last[1] + 1).min((tile + 1) * width);
                for slab in slabs.clone() {
                    tuple[0] = slab;
                    if inner == 1 {
                        self.row(&mut worker, &mut tuple, across.clone(), &middle)?;
                    }
                    for second in across.clone().filter(|_| inner > 1) {
                        tuple[1] = second;
                        self.row(&mut worker, &mut tuple, 0..last[inner] + 1, &middle)?;
                        while advance(&mut tuple[2..inner], &last[2..inner]) {
                            self.row(&mut worker, &mut tuple, 0..last[inner] + 1, &middle)?;
                        }
                    }
                }
                self.progress[thread].0.store(band * tiles + tile + 1, Release);
            }
            if thread == 0 {
                self.sweep.report(slabs.end, self.budget);
            }
        }
        Ok(())
    }

    fn row<C: Cell>(
        &self,
        worker: &mut Worker<C>,
        tuple: &mut [i64],
        along: Range<i64>,
        offsets: &Range<usize>,
    ) -> Result<(), Halt> {
        let Some(along) = self.sweep.clip(tuple, along) else { return Ok(()) };
        for (first, len) in batches(along) {
            tuple[tuple.len() - 1] = first;
            if !self.sweep.offsets.is_empty() {
                worker.block.clear();
                worker.stencil(offsets.clone(), tuple, len, 0)?;
            }
            worker.batch(tuple, len, 0)?;
        }
        Ok(())
    }

    /// Waits until the thread with the band before has got so far.
    fn wait(&self, thread: usize, tiles: i64) -> Result<(), Halt> {
        let before = &self.progress[thread.checked_sub(1).unwrap_or(self.progress.len() - 1)].0;
        let mut spins = 0u32;
        while before.load(Acquire) < tiles {
            if self.stopped.load(Relaxed) {
                return Err(Halt::Abandoned);
            }
            spins = spins.saturating_add(1);
            match spins {
                ..100 => std::hint::spin_loop(),
                100..1000 => std::thread::yield_now(),
                _ => std::thread::sleep(std::time::Duration::from_micros(50)),
            }
        }
        Ok(())
    }
}

/// The first coordinate and the length of each batch in a range.
fn batches(range: Range<i64>) -> impl Iterator<Item = (i64, usize)> {
    range.clone().step_by(LANES).map(move |first| (first, (range.end - first).min(LANES as i64) as usize))
}
