//! P-positions without a dense table.
//!
//! Rows are taken in order. In each, the sieve leaps over what the P-positions found so far cover, family by family,
//! until no family objects: that tuple is the next P-position. The positions of Grundy value `v` are found in the
//! same way, among the tuples that no lower value has taken.

mod cover;
mod leap;
mod numbering;
mod plan;
mod relation;
mod tree;

use grundy_rules::{Budget, Result};

pub use self::numbering::Numbering;
pub use self::plan::Plan;

use self::leap::{Ground, Leaper};
use crate::Tuning;
use crate::batch::{LANES, Machine, Moves, lanes_of};
use crate::grid::{advance, volume, zeros};

/// A stencil is marked forward in a box of up to so many tuples for each of its offsets, and looked up otherwise.
const MARKED_PER_OFFSET: u128 = 1 << 26;
/// Rows are scouted in rounds of so many pieces, each of so many rows.
const ROUND: [u64; 2] = [8, 512];
/// The rounds before the first that is scouted, and after one in which the scouts did not do most of the leaps.
const UNSCOUTED: [u64; 2] = [4, 32];

/// The positions of one Grundy value, as ascending cells of the chart's grid; only the first of each orbit.
/// `None` if machine integers do not suffice.
pub fn level(plan: &mut Plan, value: u64, tuning: Tuning, budget: &Budget) -> Result<Option<(Numbering, Vec<u64>)>> {
    let grid = Numbering::new(&plan.chart.last, budget)?;
    let (mut lower, rows) = (Vec::new(), volume(&grid.last[..grid.last.len() - 1]) as u64);
    for level in 0..=value {
        let mut sieve = Sieve::new(plan, &grid, level, &lower, budget)?;
        sieve.run(rows.saturating_mul(level), rows.saturating_mul(value.saturating_add(1)), tuning)?;
        if sieve.leaper.machine.fault {
            return Ok(None);
        }
        let mut found = sieve.found;
        // Under misère play there may be a value 1 without a value 0.
        if level == value || found.is_empty() && level > 0 {
            return Ok(Some((grid, found)));
        }
        lower.append(&mut found);
        lower.sort();
    }
    Ok(None)
}

struct Sieve<'a, 'b> {
    plan: &'a mut Plan<'b>,
    grid: &'a Numbering,
    level: u64,
    budget: &'a Budget,
    leaper: Leaper,
    found: Vec<u64>,
    /// The cells of lower values that are still ahead.
    lower: &'a [u64],
    lower_bytes: usize,
    /// The cells from which the stencil reaches `found`; empty if it is looked up.
    marks: Vec<u64>,
    other: Vec<i64>,
    places: [u64; LANES],
}

impl<'a, 'b> Sieve<'a, 'b> {
    fn new(
        plan: &'a mut Plan<'b>,
        grid: &'a Numbering,
        level: u64,
        lower: &'a [u64],
        budget: &'a Budget,
    ) -> Result<Self> {
        plan.covers.iter_mut().for_each(cover::Cover::clear);
        let offsets = plan.stencil.offsets.len() as u128;
        let marked = grid.size as u128 <= offsets * MARKED_PER_OFFSET && budget.fits(grid.size as u128 / 4).is_ok();
        Ok(Sieve {
            marks: zeros(if marked { (grid.size / 64 + 2) as usize } else { 0 }, budget)?,
            leaper: Leaper::new(plan, budget),
            plan,
            grid,
            level,
            budget,
            found: Vec::new(),
            lower,
            lower_bytes: 2 * size_of_val(lower),
            other: vec![0; grid.last.len()],
            places: [0; LANES],
        })
    }

    /// Sieves every row. Progress counts on from `done`.
    fn run(&mut self, done: u64, total: u64, tuning: Tuning) -> Result<()> {
        let (inner, classes) = (self.leaper.tuple.len() - 1, self.plan.classes as usize);
        let ([pieces, piece], pauses) = if tuning.eager { ([3, 2], [1, 1]) } else { (ROUND, UNSCOUTED) };
        let (rows, mut pause, mut next) = (volume(&self.grid.last[..inner]) as u64, pauses[0], Vec::new());
        for first in (0..rows).step_by((pieces * piece) as usize) {
            let (end, before) = (rows.min(first + pieces * piece), self.leaper.leaps);
            let (mut starts, mut scouted) = (Vec::new(), 0);
            if pause == 0 {
                let pieces: Vec<_> =
                    (first..end).step_by(piece as usize).map(|own| own..end.min(own + piece)).collect();
                let found =
                    Ground { plan: self.plan, grid: self.grid, marks: &self.marks }.scout(&pieces, self.budget)?;
                self.leaper.machine.fault |= found.is_none();
                (starts, scouted) = found.unwrap_or_default();
            }
            for row in first..end {
                next.clear();
                next.extend(starts.iter().skip((row - first) as usize * classes).take(classes));
                self.row(row, &mut next)?;
                if self.leaper.machine.fault {
                    return Ok(());
                }
                advance(&mut self.leaper.tuple[..inner], &self.grid.last[..inner]);
            }
            pause =
                pause.checked_sub(1).unwrap_or(if scouted >= 2 * (self.leaper.leaps - before) { 0 } else { pauses[1] });
            if end - first == ROUND[0] * ROUND[1] {
                self.budget.spend(10 * (end - first))?;
                self.budget.report(done + end, total);
            }
        }
        Ok(self.leaper.machine.settle()?)
    }

    /// Sieves the row with this number, in which the leaper stands. `next` has a start for each class, or is empty.
    fn row(&mut self, number: u64, next: &mut Vec<i64>) -> Result<()> {
        let (inner, classes) = (self.leaper.tuple.len() - 1, self.plan.classes);
        if inner > 0 && number > 0 && self.leaper.tuple[1..inner].iter().all(|&own| own == 0) {
            self.plan.covers.iter_mut().try_for_each(|cover| cover.begin(self.leaper.tuple[0], self.budget))?;
        }
        let (Some(start), last) = (self.plan.orbits.row_start(&self.leaper.tuple), self.grid.last[inner]) else {
            return Ok(());
        };
        if next.is_empty() {
            next.extend(start..start + classes);
        }
        while let Some((class, &from)) =
            next.iter().enumerate().min_by_key(|class| class.1).filter(|class| *class.1 <= last)
        {
            let ground = Ground { plan: self.plan, grid: self.grid, marks: &self.marks };
            let (candidate, playing) = self.leaper.leap(ground, number * classes as u64 + class as u64 + 1, from)?;
            next[class] = candidate;
            // A candidate in another class may come first, and cover this one.
            if candidate <= last && next.iter().all(|&other| other >= candidate) {
                self.judge(playing)?;
                next[class] += classes;
            }
        }
        Ok(())
    }

    /// Enters the present tuple, which nothing covers, unless something else is against it.
    fn judge(&mut self, playing: bool) -> Result<()> {
        let (cell, misere) = (self.grid.index(&self.leaper.tuple), self.plan.chart.misere);
        self.lower = &self.lower[self.lower.iter().take_while(|&&lower| lower < cell).count()..];
        if self.lower.first() == Some(&cell) || playing && self.reaches_found()? {
            return Ok(());
        }
        if misere && self.level == 0 && !(playing && self.can_move()?) {
            return Ok(());
        }
        if self.found.len().is_multiple_of(1 << 10) {
            let covers: usize = self.plan.covers.iter().map(cover::Cover::bytes).sum();
            let found = self.found.capacity().max(2 * self.found.len());
            self.budget.fits((covers + self.lower_bytes + 8 * (found + self.marks.len())) as u128)?;
            if self.leaper.tuple.len() == 1 && !self.found.is_empty() {
                self.budget.report(cell, self.grid.size);
            }
        }
        self.found.push(cell);
        self.other.copy_from_slice(&self.leaper.tuple);
        self.enter()?;
        for index in 0..self.plan.orbits.permutations.len() {
            let permutation = &self.plan.orbits.permutations[index];
            self.other.iter_mut().zip(permutation).for_each(|(image, &axis)| *image = self.leaper.tuple[axis]);
            self.enter()?;
        }
        Ok(())
    }

    /// Lets `other` cover what has a move to it.
    fn enter(&mut self) -> Result<()> {
        self.leaper.machine.stand(&self.other);
        for cover in &mut self.plan.covers {
            for writer in 0..cover.writers.len() {
                if self.leaper.machine.holds(&cover.writers[writer].filter) {
                    cover.insert(writer, &self.other, self.budget)?;
                }
            }
        }
        if !self.marks.is_empty() {
            let (cell, last) = (self.grid.index(&self.other), &self.grid.last);
            let offsets = self.plan.stencil.offsets.iter().take_while(|offset| self.other[0] + offset[0] <= last[0]);
            for offset in
                offsets.filter(|offset| (1..last.len()).all(|axis| self.other[axis] + offset[axis] <= last[axis]))
            {
                let source = cell + self.grid.index(offset);
                self.marks[(source / 64) as usize] |= 1 << (source % 64);
            }
        }
        Ok(self.leaper.machine.spend(16 * self.plan.covers.len() + self.plan.stencil.offsets.len() / 2)?)
    }

    /// Whether a move that no cover or mark accounts for leads from the present tuple to one found.
    fn reaches_found(&mut self) -> Result<bool> {
        let (plan, grid, found, other) = (&*self.plan, self.grid, &self.found, &mut self.other);
        let is_found = |tuple: &mut [i64]| {
            plan.orbits.sort(tuple);
            contains(found, grid.index(tuple))
        };
        for offset in plan.stencil.offsets.iter().filter(|_| self.marks.is_empty()) {
            other.iter_mut().zip(&self.leaper.tuple).zip(offset).for_each(|((other, own), step)| *other = own - step);
            if grid.contains(other) && is_found(other) {
                return Ok(true);
            }
        }
        let mut hit = false;
        for moves in &plan.probes {
            self.leaper.machine.stand(&self.leaper.tuple);
            moves.each(&mut self.leaper.machine, &mut |machine, live| {
                hit |= match moves.parts.first() {
                    None => self.level == u64::from(plan.chart.misere),
                    Some(target) => lanes_of(grid.place(machine, target, live, &mut self.places)).any(|lane| {
                        grid.tuple(self.places[lane], other);
                        is_found(other)
                    }),
                };
                !hit
            })?;
        }
        Ok(hit)
    }

    fn can_move(&mut self) -> Result<bool> {
        let (plan, mut checker, mut any) = (&*self.plan, Machine::new(self.budget), false);
        for moves in &plan.moves {
            self.leaper.machine.stand(&self.leaper.tuple);
            Moves::each(moves, &mut self.leaper.machine, &mut |machine, live| {
                any |= moves.parts.first().is_none_or(|target| {
                    lanes_of(self.grid.place(machine, target, live, &mut self.places)).any(|lane| {
                        self.grid.tuple(self.places[lane], &mut self.other);
                        checker.stand(&self.other);
                        checker.holds(&plan.chart.domain)
                    })
                });
                !any
            })?;
            if any {
                break;
            }
        }
        self.leaper.machine.fault |= checker.fault;
        Ok(any)
    }
}

/// Searches a sorted list from its end, near which most options lie.
fn contains(sorted: &[u64], cell: u64) -> bool {
    let mut reach = 4;
    while reach < sorted.len() && sorted[sorted.len() - reach] > cell {
        reach *= 4;
    }
    sorted[sorted.len().saturating_sub(reach)..].binary_search(&cell).is_ok()
}
