//! The running sets of one thread, as it moves along a batch.

use std::ops::Range;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use grundy_rules::ir::{Compare, Cond};
use grundy_rules::linear::terms::Linear;

use super::nest::{Line, Point, Sources};
use super::placed::Placed;
use super::sets::{Set, Sets};
use super::shared::{Halt, Raster};
use super::strands::Strand;
use crate::batch::{LANES, Machine, Moves, Places, lanes_of};
use crate::grid::{Cell, Grid};
use crate::shape::family::naturals;

/// When a line's sets are brought up to date.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    /// Possibly before the batch, in one pass: each lane has a set of its own, which single options from earlier rows enter.
    Early,
    /// Lane by lane: all lanes share one set, which single options enter.
    Along,
    /// Lane by lane, with everything that a line may need.
    General,
}

/// A [`Line`] in the present batch.
pub struct Running<'a> {
    line: &'a Line,
    sets: &'a Sets,
    entering: Vec<Placed<'a>>,
    leaving: Vec<Placed<'a>>,
    /// The lines that feed this one.
    feeders: Vec<usize>,
    /// Whether the position's own options are read from it.
    pub is_root: bool,
    /// Its pace in a batch where nothing is listed.
    usual: Pace,
    pub pace: Pace,
    /// That the tuple before is one of naturals; and that, being so, it was filled.
    follows: [Cond; 2],
    /// The lanes in which the set counts, starts, and starts with a listing of all options.
    pub gate: u64,
    starts: u64,
    listed: u64,
    /// The slot of the first lane, and the slots that the lanes go round.
    slot: usize,
    row: Range<usize>,
}

impl<'a> Running<'a> {
    /// Adds the lines of some sources, in the order of [`Sources::all_lines`]. Returns their indices.
    pub fn add(all: &mut Vec<Running<'a>>, raster: &'a Raster, sources: &'a Sources, is_root: bool) -> Vec<usize> {
        let add = |line: &'a Line| {
            let feeders = Running::add(all, raster, &line.entering, false);
            // What holds at the present tuple need only be tested at the one before if the step raises it.
            let before = |walls: Vec<Linear>| {
                Cond::all(walls.into_iter().filter_map(|wall| {
                    let rise: i64 =
                        line.direction.iter().enumerate().map(|(axis, step)| wall.weight(axis) * step).sum();
                    (rise > 0).then(|| wall.offset(-rise).compared(Compare::Ge))
                }))
            };
            let last = raster.grid.last.iter().enumerate();
            let walls = last.map(|(axis, &last)| Linear::number(last).minus(&Linear::variable(axis)));
            let walls = walls.chain(raster.plan.orbits.constraints()).chain(raster.walls.iter().cloned()).collect();
            let inner = line.direction.len() - 1;
            let crosses = line.direction[..inner].iter().any(|&step| step != 0);
            let leaves_row = |point: &Point| {
                let falls = (0..inner).map(|axis| Linear::variable(axis).minus(&Linear::of(&point.target[axis])));
                falls.filter_map(|fall| fall.as_number()).any(|fall| fall != 0)
            };
            let usual = match () {
                () if line.entering.points.is_empty()
                    || !feeders.is_empty()
                    || !line.leaving.is_empty()
                    || !line.entering.batches.is_empty() =>
                {
                    Pace::General
                }
                () if crosses && line.entering.points.iter().all(leaves_row) => Pace::Early,
                () if !crosses && line.direction[inner] == 1 => Pace::Along,
                () => Pace::General,
            };
            let sets = &raster.sets[all.len()];
            all.push(Running {
                line,
                sets,
                entering: Placed::all(&line.entering.points),
                leaving: Placed::all(&line.leaving),
                feeders,
                is_root,
                usual,
                pace: usual,
                follows: [before(naturals(line.direction.len())), before(walls)],
                gate: 0,
                starts: 0,
                listed: 0,
                slot: 0,
                row: 0..1,
            });
            all.len() - 1
        };
        sources.lines.iter().map(add).collect()
    }

    /// Gets ready for the batch from `tuple`, at which the machine stands. Play goes on in the lanes `playing`.
    pub fn prepare(&mut self, machine: &mut Machine, tuple: &[i64], all: u64, playing: u64, grid: &Grid) {
        let natural = machine.select(&self.follows[0], all);
        self.starts = all & !machine.select(&self.follows[1], natural);
        self.listed = self.starts & if self.line.starts_empty { natural } else { all };
        self.gate = machine.select(&self.line.gate, if self.is_root { playing } else { all });
        Placed::place(&mut self.entering, machine, all & !self.listed, grid);
        Placed::place(&mut self.leaving, machine, all & !self.starts, grid);
        (self.slot, self.row) = self.sets.slots.locate(tuple);
        self.pace = if self.usual == Pace::Early && self.listed != 0 { Pace::General } else { self.usual };
    }

    /// The set of a lane.
    #[inline]
    pub fn at(&self, lane: usize) -> Set<'a> {
        self.sets.at(match self.slot.wrapping_add(lane) {
            slot if slot < self.row.end => slot,
            _ if self.row.len() == 1 => self.slot,
            slot => self.row.start + (slot - self.row.end) % self.row.len(),
        })
    }

    /// Brings early sets up to date for the whole batch, but for the first `spared` of the entering options.
    pub fn hasten<C: Cell>(&self, spared: usize, cells: &[C]) {
        lanes_of(self.starts).for_each(|lane| self.at(lane).clear(&[]));
        for placed in self.entering.iter().skip(spared) {
            for lane in lanes_of(placed.places.inside) {
                if let Some(value) = cells[placed.places.index[lane]].get().checked_sub(1) {
                    self.at(lane).insert(value);
                }
            }
        }
    }

    /// Whether the line can be a [`Strand`] over `len` lanes, or else be left out because no `wanted` one reads it.
    pub fn suits_strands(&self, len: usize, wanted: u64) -> bool {
        let mut masks = self.entering.iter().map(|placed| placed.places.inside);
        match self.pace {
            Pace::Early => self.gate & wanted == 0 || wanted & !self.gate == 0 && self.slot + len <= self.row.end,
            Pace::Along => {
                wanted & !self.gate == 0
                    && masks.try_fold(0, |all, own| (all & own == 0).then_some(all | own)).is_some()
            }
            Pace::General => false,
        }
    }

    /// Does what a strand does not do, for a batch whose lanes are `all`. `nothing` is a cell that stays empty.
    pub fn strand<C: Cell>(&mut self, all: u64, wanted: u64, cells: &[C], nothing: usize) -> Option<Strand<'_>> {
        if self.pace == Pace::Early {
            let is_read = self.gate & wanted != 0;
            self.hasten(is_read.into(), cells);
            is_read.then_some(())?;
        }
        let (Placed { places, .. }, others) = self.entering.split_first_mut()?;
        lanes_of(all & !places.inside).for_each(|lane| places.index[lane] = nothing);
        for other in others.iter().filter(|_| self.pace == Pace::Along) {
            lanes_of(other.places.inside).for_each(|lane| places.index[lane] = other.places.index[lane]);
        }
        let (words, marks) =
            self.sets.range(self.slot, if self.pace == Pace::Early { all.count_ones() as usize } else { 1 });
        Some(Strand { words, marks, entering: &places.index })
    }

    /// Whether a set along the row starts in this batch, which it can only do in the first lane.
    pub fn opens_row(&self) -> bool {
        self.pace == Pace::Along && self.starts != 0
    }

    /// Brings any kind of set up to a lane, whose tuple has `along` on the axis `inner`.
    #[inline(never)]
    pub fn update<C: Cell>(
        &self,
        all: &[Running<'a>],
        lane: usize,
        (inner, along): (usize, i64),
        lister: &mut Lister<C>,
    ) -> Result<(), Halt> {
        let (set, cells) = (self.at(lane), lister.cells);

        let counts = if self.leaving.is_empty() { &[] } else { self.sets.counts(set) };
        let count = |count: &AtomicU32, change| {
            count.store(count.load(Relaxed).wrapping_add_signed(change), Relaxed);
            count.load(Relaxed)
        };
        let insert = |value: u32| {
            if let Some(own) = counts.get(value as usize) {
                count(own, 1);
            }
            set.insert(value);
        };
        if self.starts >> lane & 1 == 1 {
            set.clear(counts);
        }
        for placed in &self.entering {
            if let Some(value) = placed.value(lane, cells) {
                insert(value);
            }
        }
        for value in self.leaving.iter().filter_map(|placed| placed.value(lane, cells)) {
            if count(&counts[value as usize], -1) == 0 {
                set.remove(value);
            }
        }
        for feeder in self.feeders.iter().map(|&feeder| &all[feeder]).filter(|feeder| feeder.gate >> lane & 1 == 1) {
            set.absorb(feeder.at(lane));
        }
        for moves in if self.listed >> lane & 1 == 1 { &self.line.whole } else { &self.line.entering.batches } {
            lister.machine.set(inner, along);
            if counts.is_empty() {
                lister.list(moves, 0, move |value| set.insert(value))?
            } else {
                lister.list(moves, 0, insert)?
            }
        }
        Ok(())
    }
}

/// Reads the values of whole families from the table.
pub struct Lister<'a, C> {
    pub machine: Machine,
    pub grid: &'a Grid,
    pub cells: &'a [C],
    pub places: Places,
}

impl<C: Cell> Lister<'_, C> {
    /// Passes on the value of each option from the tuple at which the machine stands. A move that leaves no part has
    /// the value `nothing`.
    #[inline]
    pub fn list(&mut self, moves: &Moves, nothing: u32, mut insert: impl FnMut(u32)) -> Result<(), Halt> {
        let Lister { machine, grid, cells, places } = self;
        let mut sums = [0; LANES];
        let complete = moves.each(machine, &mut |machine, mut live| {
            let Some((last, others)) = moves.parts.split_last() else {
                insert(nothing);
                return true;
            };
            for (index, part) in others.iter().enumerate() {
                machine.place(part, live, grid, places);
                live = places.inside;
                for lane in lanes_of(live) {
                    match cells[places.index[lane]].get().checked_sub(1) {
                        Some(value) => sums[lane] = value ^ if index == 0 { 0 } else { sums[lane] },
                        None => live &= !(1 << lane),
                    }
                }
            }
            machine.place(last, live, grid, places);
            let cells = *cells;
            places.each(|lane, index| {
                if let Some(value) = cells[index].get().checked_sub(1) {
                    insert(value ^ sums[lane]);
                }
            });
            true
        })?;
        if complete { Ok(()) } else { Err(Halt::Fault) }
    }
}
