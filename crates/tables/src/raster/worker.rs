//! One thread's part of a raster: a batch of up to 64 tuples of a row at a time.
//!
//! Where each single option lies is worked out for the whole batch. The tuples are then taken in turn: the running
//! sets are brought up to date, and the mex is the first gap in their union that no other option fills.

use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use grundy_rules::Budget;
use smallvec::SmallVec;

use super::block::Block;
use super::placed::Placed;
use super::running::{Lister, Pace, Running};
use super::sets::Set;
use super::shared::{Halt, Raster};
use super::strands::{Strand, Strands, least};
use super::vectors::{Kernel, Vectors};
use crate::Kind;
use crate::batch::{Machine, Places, lanes_of};
use crate::grid::{Cell, Seen};

/// What a thread works with.
pub struct Worker<'a, C> {
    raster: &'a Raster<'a>,
    lister: Lister<'a, C>,
    /// Each line after those that feed it.
    lines: Vec<Running<'a>>,
    /// The sets that hold the options of the present tuple.
    active: Vec<Set<'a>>,
    points: Vec<Placed<'a>>,
    /// For each permutation of the orbits, the strides that lead to a tuple's image.
    mirrors: Vec<Vec<usize>>,
    /// The values of the options listed in batches; for remoteness, `listed` has them too.
    seen: Seen,
    listed: Vec<u32>,
    pub block: Block,
}

impl<'a, C: Cell> Worker<'a, C> {
    pub fn new(raster: &'a Raster<'a>, cells: &'a [C], budget: &Budget) -> Self {
        let mirror = |permutation: &Vec<usize>| {
            let mut strides = vec![0; permutation.len()];
            permutation.iter().zip(&raster.grid.strides).for_each(|(&axis, &stride)| strides[axis] = stride);
            strides
        };
        let mut lines = Vec::new();
        Running::add(&mut lines, raster, &raster.plan.sources, true);
        Worker {
            raster,
            lister: Lister { machine: Machine::new(budget), grid: &raster.grid, cells, places: Places::default() },
            lines,
            active: Vec::new(),
            points: Placed::all(&raster.plan.sources.points),
            mirrors: raster.plan.orbits.permutations.iter().map(mirror).collect(),
            seen: Seen::default(),
            listed: Vec::new(),
            block: Block::new::<C>(raster.block_positions(), raster.capacity),
        }
    }

    /// Applies some of the stencil's offsets to a batch whose first row in the block is `row`.
    pub fn stencil(&mut self, which: Range<usize>, tuple: &[i64], len: usize, row: usize) -> Result<(), Halt> {
        let (index, work, cells) = (self.raster.grid.index(tuple), which.len(), self.lister.cells);
        if cells[index..][..len].iter().any(|cell| cell.get() == 0) {
            let cells = (cells, self.raster.greatest.load(Relaxed));
            self.block.apply((&self.raster.offsets, self.raster.scanner), which, cells, (tuple, index, len), row);
        }
        Ok(self.lister.machine.spend(8 * work)?)
    }

    /// Fills the `len` tuples from `tuple` on, whose first row in the block is `row`. Cells that have a value keep it.
    pub fn batch(&mut self, tuple: &[i64], len: usize, row: usize) -> Result<(), Halt> {
        let (positions, playing) = self.prepare(tuple, len)?;
        let (raster, cells, index) = (self.raster, self.lister.cells, self.raster.grid.index(tuple));
        let (own, inner) = (&cells[index..][..len], tuple.len() - 1);
        let known = if raster.resumes {
            own.iter().rev().fold(0, |known, cell| known << 1 | u64::from(cell.get() != 0))
        } else {
            0
        };
        lanes_of(positions & !playing).for_each(|lane| own[lane].set(self.last_value() + 1));
        let wanted = playing & !known;
        let is_plain =
            raster.plan.sources.batches.is_empty() && raster.offsets.is_empty() && raster.kind != Kind::Remoteness;
        if is_plain && self.lines.iter().all(|running| running.suits_strands(len, wanted)) {
            self.strands(own, wanted, (inner, tuple[inner]))?;
        } else {
            self.lanes(index, len, wanted, (inner, tuple[inner]), row)?;
        }
        // No option of a tuple is the mirror image of another in its own row, so these can wait until now.
        for strides in &self.mirrors {
            let image: usize =
                tuple.iter().zip(strides).map(|(&coordinate, stride)| coordinate as usize * stride).sum();
            cells[image..].iter().step_by(strides[inner]).zip(own).for_each(|(image, cell)| image.set(cell.get()));
        }
        if self.lister.machine.fault { Err(Halt::Fault) } else { Ok(()) }
    }

    /// The value of a position with no move.
    fn last_value(&self) -> u32 {
        u32::from(self.raster.plan.chart.misere && self.raster.kind != Kind::Remoteness)
    }

    /// Places the single options and the sets. Returns the lanes that are positions, and those where play goes on.
    #[inline(never)]
    fn prepare(&mut self, tuple: &[i64], len: usize) -> Result<(u64, u64), Halt> {
        let (Lister { machine, grid, .. }, chart) = (&mut self.lister, self.raster.plan.chart);
        let inner = tuple.len() - 1;
        machine.spend(len * (1 + self.lines.len()))?;
        machine.stand(tuple);
        let all = machine.count(inner, tuple[inner], len);
        let positions = machine.select(&chart.domain, all);
        let playing = positions & !machine.select(&chart.end, positions);
        Placed::place(&mut self.points, machine, playing, grid);
        self.lines.iter_mut().for_each(|running| running.prepare(machine, tuple, all, playing, grid));
        if machine.fault { Err(Halt::Fault) } else { Ok((positions, playing)) }
    }

    /// Greater values are cut down to this.
    fn highest(&self) -> u32 {
        if self.raster.kind == Kind::Outcome { 1 } else { self.raster.capacity }
    }

    /// Gives the `wanted` lanes their values by the tight loop.
    fn strands(&mut self, own: &[C], wanted: u64, at: (usize, i64)) -> Result<(), Halt> {
        let (raster, cells, highest) = (self.raster, self.lister.cells, self.highest());
        for running in self.lines.iter().filter(|running| running.opens_row()) {
            running.update(&self.lines, 0, at, &mut self.lister)?;
        }
        let (all, nothing) = (u64::MAX >> (64 - own.len()), cells.len() - 1);
        let strands = self.lines.iter_mut().filter_map(|running| running.strand(all, wanted, cells, nothing));
        let strands = &strands.collect::<SmallVec<[Strand; 4]>>();
        let (points, misere, capacity) = (&self.points[..], raster.plan.chart.misere, raster.capacity);
        let fits = raster.scanner.run(Strands { strands, points, cells, own, wanted, misere, highest, capacity });
        if fits { Ok(()) } else { Err(Halt::Overflow) }
    }

    /// Gives the `wanted` lanes their values, whatever their options.
    #[inline(never)]
    fn lanes(
        &mut self,
        index: usize,
        len: usize,
        wanted: u64,
        (inner, first): (usize, i64),
        row: usize,
    ) -> Result<(), Halt> {
        let (raster, cells) = (self.raster, self.lister.cells);
        self.lines.iter().filter(|running| running.pace == Pace::Early).for_each(|running| running.hasten(0, cells));
        for (lane, cell) in cells[index..][..len].iter().enumerate() {
            self.active.clear();
            for running in &self.lines {
                if running.pace != Pace::Early {
                    running.update(&self.lines, lane, (inner, first + lane as i64), &mut self.lister)?;
                }
                if running.is_root && running.gate >> lane & 1 == 1 {
                    self.active.push(running.at(lane));
                }
            }
            if wanted >> lane & 1 == 0 {
                continue;
            }
            if !raster.plan.sources.batches.is_empty() {
                self.list_batches(inner, first + lane as i64)?;
            }
            if !raster.offsets.is_empty() {
                self.block.apply_near(&raster.offsets, cells, index + lane, first as usize + lane, row + lane);
            }
            let value = match raster.kind {
                Kind::Remoteness => self.remoteness(lane),
                _ => raster.scanner.run(Mex { worker: self, lane, row: row + lane }),
            };
            if value >= raster.capacity {
                return Err(Halt::Overflow);
            }
            cell.set(value + 1);
            if value > raster.greatest.load(Relaxed) {
                raster.greatest.fetch_max(value, Relaxed);
            }
        }
        Ok(())
    }

    /// Collects the options that no set, point or stencil holds.
    fn list_batches(&mut self, inner: usize, along: i64) -> Result<(), Halt> {
        let (nothing, seen, listed) = (self.last_value(), &mut self.seen, &mut self.listed);
        seen.clear();
        listed.clear();
        for moves in &self.raster.plan.sources.batches {
            self.lister.machine.set(inner, along);
            if self.raster.kind != Kind::Remoteness {
                self.lister.list(moves, nothing, |value| seen.insert(value))?;
                continue;
            }
            self.lister.list(moves, nothing, |value| {
                listed.extend((!seen.contains(value)).then_some(value));
                seen.insert(value);
            })?;
        }
        Ok(())
    }

    #[cold]
    fn has_no_option(&self, lane: usize, row: usize) -> bool {
        self.seen.is_empty()
            && self.points.iter().all(|placed| placed.value(lane, self.lister.cells).is_none())
            && self.active.iter().all(|set| set.is_empty())
            && (self.raster.offsets.is_empty() || self.block.is_empty(row))
    }

    /// One more than the least option that is lost, or else than the greatest option.
    #[inline(never)]
    fn remoteness(&self, lane: usize) -> u32 {
        let lost = 0x5555_5555_5555_5555 << u32::from(self.raster.plan.chart.misere);
        let word = |words: &[AtomicU64], index: usize, mask: u64| {
            Some((64 * index as u32, words[index].load(Relaxed) & mask)).filter(|word| word.1 != 0)
        };
        let others = || {
            self.points
                .iter()
                .filter_map(|placed| placed.value(lane, self.lister.cells))
                .chain(self.listed.iter().copied())
        };
        let least = self.active.iter().filter_map(|set| set.span().find_map(|index| word(set.words, index, lost)));
        let least = least.map(|(first, bits)| first + bits.trailing_zeros());
        let greatest = || {
            let words = self
                .active
                .iter()
                .filter_map(|set| set.span().rev().find_map(|index| word(set.words, index, u64::MAX)));
            words.map(|(first, bits)| first + bits.ilog2()).chain(others()).max()
        };
        least
            .chain(others().filter(|value| lost >> (value % 2) & 1 == 1))
            .min()
            .or_else(greatest)
            .map_or(0, |best| best + 1)
    }
}

/// The Grundy value or the outcome of a lane; the capacity if the value is at least that.
struct Mex<'a, 'b, C> {
    worker: &'b Worker<'a, C>,
    lane: usize,
    row: usize,
}

impl<C: Cell> Kernel for Mex<'_, '_, C> {
    type Output = u32;

    #[inline(always)]
    fn run(self, vectors: impl Vectors) -> u32 {
        let Mex { worker, lane, row } = self;
        let sets = worker.active.iter().map(|set| set.words);
        let mut word = worker.active.iter().map(|set| set.low_water()).max().unwrap_or(0);
        let value = loop {
            let (gap, missing) = if sets.len() == 0 { (word, u64::MAX) } else { vectors.first_gap(sets.clone(), word) };
            let mut missing = Placed::strike(&worker.points, lane, worker.lister.cells, gap, missing);
            if !worker.raster.offsets.is_empty() {
                missing &= !worker.block.word(row, gap);
            }
            while missing != 0 && worker.seen.contains((gap as u32) << 6 | missing.trailing_zeros()) {
                missing &= missing - 1;
            }
            if let Some(value) = least(gap, missing, worker.highest()) {
                break value;
            }
            word = gap + 1;
        };
        if value == 0 && worker.raster.plan.chart.misere && worker.has_no_option(lane, row) { 1 } else { value }
    }
}
