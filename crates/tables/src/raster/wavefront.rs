//! The order of a raster: bands of the first axis, cut into tiles along the second.
//!
//! If no move raises a coordinate, a tile needs only the tiles up to its own in the bands before. Threads take bands
//! in turn, each a tile or more behind the last.

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicI64};

use grundy_rules::{Budget, Error, Remedy};

use super::shared::{Halt, Raster};
use super::tiling::Tiling;
use super::worker::Worker;
use crate::batch::LANES;
use crate::grid::{Cell, advance};

/// How many tiles a thread has finished, counting all of the bands before its present one. Has its own cache line.
#[derive(Default)]
#[repr(align(128))]
struct Progress(AtomicI64);

/// Is told now and then how many slabs are done.
pub type Meanwhile<'a> = &'a mut dyn FnMut(i64) -> Result<(), Error>;

/// Fills some slabs of the first axis. All those before them must be done. With `meanwhile`, the calling thread runs
/// that and leaves the raster to others.
pub fn run<C: Cell>(
    raster: &Raster,
    cells: &[C],
    slabs: Range<i64>,
    budget: &Budget,
    meanwhile: Option<Meanwhile>,
) -> Result<(), Halt> {
    let progress = (0..raster.tiling.threads).map(|_| Progress::default()).collect();
    let front = Front { raster, slabs, progress, stopped: AtomicBool::new(false), budget };
    let work = |thread| {
        let result = front.work(thread, cells);
        front.stopped.fetch_or(result.is_err(), Relaxed);
        result
    };
    std::thread::scope(|scope| {
        let spawn = |thread| std::thread::Builder::new().spawn_scoped(scope, move || work(thread));
        let others = (usize::from(meanwhile.is_none())..raster.tiling.threads)
            .map(spawn)
            .collect::<Result<Vec<_>, _>>()
            .map_err(|error| {
                front.stopped.store(true, Relaxed);
                Error::reach(format!("cannot start a thread ({error})")).advise(Remedy::OneThread)
            })?;
        let own = match meanwhile {
            Some(meanwhile) => front.watch(meanwhile, || others.iter().all(|other| other.is_finished())),
            None => work(0),
        };
        let results =
            others.into_iter().map(|other| other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        let halts = results.chain([own]).filter_map(Result::err);
        halts.min_by_key(|halt| (matches!(halt, Halt::Abandoned), matches!(halt, Halt::Overflow))).map_or(Ok(()), Err)
    })
}

struct Front<'a> {
    raster: &'a Raster<'a>,
    slabs: Range<i64>,
    progress: Vec<Progress>,
    stopped: AtomicBool,
    budget: &'a Budget,
}

impl Front<'_> {
    fn tiles(&self) -> i64 {
        self.raster.grid.last.get(1).map_or(1, |side| side / self.raster.tiling.width + 1)
    }

    fn watch(&self, meanwhile: Meanwhile, is_over: impl Fn() -> bool) -> Result<(), Halt> {
        while !is_over() {
            // A thread knows only of its own bands: another may still be at work on an earlier one.
            let bands = self.progress.iter().map(|own| own.0.load(Acquire) / self.tiles()).min().unwrap_or(0);
            meanwhile(self.slabs.end.min(self.slabs.start + bands * self.raster.tiling.height))
                .inspect_err(|_| self.stopped.store(true, Relaxed))?;
            std::thread::sleep(std::time::Duration::from_micros(500));
        }
        Ok(())
    }

    fn work<C: Cell>(&self, thread: usize, cells: &[C]) -> Result<(), Halt> {
        let (Tiling { height, width, threads }, last) = (self.raster.tiling, &self.raster.grid.last);
        let tiles = self.tiles();
        let mut worker = Worker::new(self.raster, cells, self.budget);
        let (mut tuple, inner) = (vec![0; last.len()], last.len() - 1);
        let [middle, far] = self.raster.offsets.split(if inner == 0 { height as usize * threads } else { usize::MAX });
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
            if self.stopped.load(Relaxed) {
                return Err(Halt::Abandoned);
            } else if thread == 0 {
                self.raster.report(slabs.end, self.budget);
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
        let Some(along) = self.raster.clip(tuple, along) else { return Ok(()) };
        for (first, len) in batches(along) {
            tuple[tuple.len() - 1] = first;
            if !self.raster.offsets.is_empty() {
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
