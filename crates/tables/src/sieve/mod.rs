//! P-positions without a dense table.
//!
//! Rows are taken in order. In each, the sieve leaps over what the P-positions found so far cover, family by family,
//! until no family objects: that tuple is the next P-position. The positions of Grundy value `v` are found in the
//! same way, among the tuples that no lower value has taken.

mod cover;
mod plan;
mod relation;
mod tree;

use grundy_rules::ir::Cond;
use grundy_rules::{Budget, Result};

pub use self::plan::Plan;

use crate::batch::{Machine, Moves, Places, lanes_of};
use crate::grid::{Grid, advance, volume, zeros};

/// A stencil is marked forward in a box of up to so many tuples for each of its offsets, and looked up otherwise.
const MARKED_PER_OFFSET: u128 = 1 << 26;

/// The positions of one Grundy value, as ascending cells of the chart's grid; only the first of each orbit.
/// `None` if machine integers do not suffice.
pub fn level(plan: &mut Plan, value: u64, budget: &Budget) -> Result<Option<(Grid, Vec<usize>)>> {
    let grid = Grid::new(&plan.chart.last, budget)?;
    let (mut lower, rows) = (Vec::new(), volume(&grid.last[..grid.last.len() - 1]) as u64);
    for level in 0..=value {
        let mut sieve = Sieve::new(plan, &grid, level, &lower, budget)?;
        sieve.run(rows.saturating_mul(level), rows.saturating_mul(value.saturating_add(1)))?;
        if sieve.machine.fault {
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

/// A condition's value over part of one class of one row.
#[derive(Clone, Copy, Default)]
struct Stretch {
    /// Which class of which row, counted from 1.
    class: u64,
    holds: bool,
    /// The first tuple of the class beyond it.
    end: i64,
}

struct Sieve<'a, 'b> {
    plan: &'a mut Plan<'b>,
    grid: &'a Grid,
    level: u64,
    budget: &'a Budget,
    machine: Machine,
    found: Vec<usize>,
    /// The cells of lower values that are still ahead.
    lower: &'a [usize],
    lower_bytes: usize,
    /// The cells from which the stencil reaches `found`; empty if it is looked up.
    marks: Vec<u64>,
    /// For the domain, the end and each cover's gate.
    stretches: Vec<Stretch>,
    class: u64,
    tuple: Vec<i64>,
    other: Vec<i64>,
    places: Places,
}

impl<'a, 'b> Sieve<'a, 'b> {
    fn new(plan: &'a mut Plan<'b>, grid: &'a Grid, level: u64, lower: &'a [usize], budget: &'a Budget) -> Result<Self> {
        plan.covers.iter_mut().for_each(cover::Cover::clear);
        let offsets = plan.stencil.offsets.len() as u128;
        let marked = grid.size as u128 <= offsets * MARKED_PER_OFFSET && budget.fits(grid.size as u128 / 4).is_ok();
        Ok(Sieve {
            marks: zeros(if marked { grid.size / 64 + 2 } else { 0 }, budget)?,
            stretches: vec![Stretch::default(); 2 + plan.covers.len()],
            plan,
            grid,
            level,
            budget,
            machine: Machine::new(budget),
            found: Vec::new(),
            lower,
            lower_bytes: 2 * size_of_val(lower),
            class: 0,
            tuple: vec![0; grid.last.len()],
            other: vec![0; grid.last.len()],
            places: Places::default(),
        })
    }

    /// Sieves every row. Progress counts on from `done`.
    fn run(&mut self, mut done: u64, total: u64) -> Result<()> {
        let (inner, classes) = (self.tuple.len() - 1, self.plan.classes);
        let (last, mut next, mut slab) = (self.grid.last[inner], Vec::new(), 0);
        loop {
            if inner > 0 && self.tuple[0] != slab {
                slab = self.tuple[0];
                self.plan.covers.iter_mut().try_for_each(|cover| cover.begin(slab, self.budget))?;
            }
            if let Some(start) = self.plan.orbits.row_start(&self.tuple) {
                next.clear();
                next.extend(start..start + classes);
                let first_class = self.class + 1;
                while let Some((class, &from)) =
                    next.iter().enumerate().min_by_key(|class| class.1).filter(|class| *class.1 <= last)
                {
                    self.class = first_class + class as u64;
                    let (candidate, playing) = self.leap(from)?;
                    next[class] = candidate;
                    // A candidate in another class may come first, and cover this one.
                    if candidate <= last && next.iter().all(|&other| other >= candidate) {
                        self.judge(playing)?;
                        next[class] += classes;
                    }
                }
                self.class = first_class + classes as u64;
            }
            done += 1;
            if done.is_multiple_of(1 << 12) {
                self.budget.spend(10 << 12)?;
                self.budget.report(done, total);
            }
            if self.machine.fault || !advance(&mut self.tuple[..inner], &self.grid.last[..inner]) {
                return Ok(self.machine.settle()?);
            }
        }
    }

    /// The value of the condition with this index in `stretches`, and where that may change.
    #[inline]
    fn stretch(&mut self, index: usize) -> (bool, i64) {
        let (plan, inner) = (&*self.plan, self.tuple.len() - 1);
        let cond = match index {
            0 => &plan.chart.domain,
            1 => &plan.chart.end,
            _ => &plan.covers[index - 2].reader.gate,
        };
        if let Cond::Const(holds) = cond {
            return (*holds, i64::MAX);
        }
        let known = &mut self.stretches[index];
        if known.class != self.class || known.end <= self.tuple[inner] {
            let (holds, steps) = self.machine.stretch(cond, &self.tuple, inner, plan.classes);
            let end = steps.saturating_add(1).saturating_mul(plan.classes).saturating_add(self.tuple[inner]);
            *known = Stretch { class: self.class, holds, end };
        }
        (known.holds, known.end)
    }

    /// Moves to the first position of the class, from `along` on, that nothing covers. Returns its coordinate, which
    /// is beyond the row if there is none, and whether play goes on there.
    fn leap(&mut self, mut along: i64) -> Result<(i64, bool)> {
        let (inner, classes) = (self.tuple.len() - 1, self.plan.classes);
        'leap: while along <= self.grid.last[inner] {
            self.tuple[inner] = along;
            self.machine.spend(4)?;
            if let (false, end) = self.stretch(0) {
                along = end;
                continue;
            }
            let (ended, playing_until) = self.stretch(1);
            if ended {
                return Ok((along, false));
            }
            for index in 0..self.plan.covers.len() {
                let (true, open_until) = self.stretch(2 + index) else { continue };
                let cover = &mut self.plan.covers[index];
                let steps = cover.covered(&self.tuple);
                self.machine.spend(cover.effort())?;
                if steps > 0 {
                    along = steps.saturating_mul(classes).saturating_add(along).min(open_until).min(playing_until);
                    continue 'leap;
                }
            }
            let marked = self.marked(self.grid.last[inner] + 1 - along);
            if marked == 0 {
                return Ok((along, true));
            }
            along = playing_until.min(along + (marked as u64).next_multiple_of(classes as u64) as i64);
        }
        Ok((along, true))
    }

    /// How many cells in a row are marked from the present one on, up to `most` or a little more.
    fn marked(&self, most: i64) -> i64 {
        if self.marks.is_empty() {
            return 0;
        }
        let (first, mut count) = (self.grid.index(&self.tuple), 0);
        loop {
            let (word, bit) = ((first + count) / 64, (first + count) % 64);
            let ones = (self.marks[word] >> bit).trailing_ones() as usize;
            count += ones;
            if bit + ones < 64 || count as i64 >= most {
                return count as i64;
            }
        }
    }

    /// Enters the present tuple, which nothing covers, unless something else is against it.
    fn judge(&mut self, playing: bool) -> Result<()> {
        let (cell, misere) = (self.grid.index(&self.tuple), self.plan.chart.misere);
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
            if self.tuple.len() == 1 && !self.found.is_empty() {
                self.budget.report(cell as u64, self.grid.size as u64);
            }
        }
        self.found.push(cell);
        self.other.copy_from_slice(&self.tuple);
        self.enter()?;
        for index in 0..self.plan.orbits.permutations.len() {
            let permutation = &self.plan.orbits.permutations[index];
            self.other.iter_mut().zip(permutation).for_each(|(image, &axis)| *image = self.tuple[axis]);
            self.enter()?;
        }
        Ok(())
    }

    /// Lets `other` cover what has a move to it.
    fn enter(&mut self) -> Result<()> {
        self.machine.stand(&self.other);
        for cover in &mut self.plan.covers {
            for writer in 0..cover.writers.len() {
                if self.machine.holds(&cover.writers[writer].filter) {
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
                self.marks[source / 64] |= 1 << (source % 64);
            }
        }
        Ok(self.machine.spend(16 * self.plan.covers.len() + self.plan.stencil.offsets.len() / 2)?)
    }

    /// Whether a move that no cover or mark accounts for leads from the present tuple to one found.
    fn reaches_found(&mut self) -> Result<bool> {
        let (plan, grid, found, other) = (&*self.plan, self.grid, &self.found, &mut self.other);
        let is_found = |tuple: &mut [i64]| {
            plan.orbits.sort(tuple);
            contains(found, grid.index(tuple))
        };
        for offset in plan.stencil.offsets.iter().filter(|_| self.marks.is_empty()) {
            other.iter_mut().zip(&self.tuple).zip(offset).for_each(|((other, own), step)| *other = own - step);
            if grid.contains(other) && is_found(other) {
                return Ok(true);
            }
        }
        let mut hit = false;
        for moves in &plan.probes {
            self.machine.stand(&self.tuple);
            moves.each(&mut self.machine, &mut |machine, live| {
                hit |= match moves.parts.first() {
                    None => self.level == u64::from(plan.chart.misere),
                    Some(target) => {
                        machine.place(target, live, grid, &mut self.places);
                        lanes_of(self.places.inside).any(|lane| {
                            grid.tuple(self.places.index[lane], other);
                            is_found(other)
                        })
                    }
                };
                !hit
            })?;
        }
        Ok(hit)
    }

    fn can_move(&mut self) -> Result<bool> {
        let (plan, mut checker, mut any) = (&*self.plan, Machine::new(self.budget), false);
        for moves in &plan.moves {
            self.machine.stand(&self.tuple);
            Moves::each(moves, &mut self.machine, &mut |machine, live| {
                any |= moves.parts.first().is_none_or(|target| {
                    machine.place(target, live, self.grid, &mut self.places);
                    lanes_of(self.places.inside).any(|lane| {
                        self.grid.tuple(self.places.index[lane], &mut self.other);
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
        self.machine.fault |= checker.fault;
        Ok(any)
    }
}

/// Searches a sorted list from its end, near which most options lie.
fn contains(sorted: &[usize], cell: usize) -> bool {
    let mut reach = 4;
    while reach < sorted.len() && sorted[sorted.len() - reach] > cell {
        reach *= 4;
    }
    sorted[sorted.len().saturating_sub(reach)..].binary_search(&cell).is_ok()
}
