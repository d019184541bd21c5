//! Leaping along a row, over what the positions found so far cover.
//!
//! What is covered stays so. Rows ahead can therefore be *scouted* on all cores with the positions in hand, and the sieve
//! takes up each row where its scout stopped.

use grundy_rules::ir::Cond;
use grundy_rules::{Budget, Result};

use super::cover::Memory;
use super::numbering::Numbering;
use super::plan::Plan;
use crate::batch::Machine;
use crate::grid::advance;

/// What a leap reads.
#[derive(Clone, Copy)]
pub struct Ground<'a> {
    pub plan: &'a Plan<'a>,
    pub grid: &'a Numbering,
    /// The cells from which the stencil reaches a position found; empty if it is looked up.
    pub marks: &'a [u64],
}

impl Ground<'_> {
    /// How many cells in a row are marked from the present one on, up to `most` or a little more.
    fn marked(self, tuple: &[i64], most: i64) -> i64 {
        if self.marks.is_empty() {
            return 0;
        }
        let (first, mut count) = (self.grid.index(tuple), 0);
        loop {
            let (word, bit) = ((first + count) / 64, (first + count) % 64);
            let ones = (self.marks[word as usize] >> bit).trailing_ones() as u64;
            count += ones;
            if bit + ones < 64 || count as i64 >= most {
                return count as i64;
            }
        }
    }

    /// For each class of each row of some pieces, a coordinate before which all is covered; and the leaps that it took.
    /// `None` if machine integers do not suffice. Neither depends on the threads.
    pub fn scout(self, pieces: &[std::ops::Range<u64>], budget: &Budget) -> Result<Option<(Vec<i64>, u64)>> {
        let (inner, classes) = (self.grid.last.len() - 1, self.plan.classes);
        let piece = |rows: &std::ops::Range<u64>| {
            let (mut leaper, mut starts) = (Leaper::new(self.plan, budget), Vec::new());
            let mut number = rows.start as i64;
            for (coordinate, last) in leaper.tuple[..inner].iter_mut().zip(&self.grid.last).rev() {
                (number, *coordinate) = (number / (last + 1), number % (last + 1));
            }
            for _ in rows.clone() {
                let first = self.plan.orbits.row_start(&leaper.tuple).unwrap_or(self.grid.last[inner] + 1);
                for from in first..first + classes {
                    starts.push(leaper.leap(self, starts.len() as u64 + 1, from)?.0);
                }
                advance(&mut leaper.tuple[..inner], &self.grid.last[..inner]);
            }
            leaper.machine.settle()?;
            Ok((!leaper.machine.fault).then_some((starts, leaper.leaps)))
        };
        let share = |share: &[std::ops::Range<u64>]| share.iter().map(piece).collect::<Vec<_>>();
        let scouted: Result<Option<Vec<_>>> = std::thread::scope(|scope| {
            let mut shares = pieces.chunks(pieces.len().div_ceil(budget.threads()));
            let own = shares.next().unwrap_or_default();
            let spawn = |other| (other, std::thread::Builder::new().spawn_scoped(scope, move || share(other)));
            let others: Vec<_> = shares.map(spawn).collect();
            let join = |(other, thread): (_, std::io::Result<std::thread::ScopedJoinHandle<_>>)| match thread {
                Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
                Err(_) => share(other),
            };
            share(own).into_iter().chain(others.into_iter().flat_map(join)).collect()
        });
        Ok(scouted?
            .map(|all| (all.iter().flat_map(|own| &own.0).copied().collect(), all.iter().map(|own| own.1).sum())))
    }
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

/// One thread's place in a row.
pub struct Leaper {
    pub machine: Machine,
    pub tuple: Vec<i64>,
    pub leaps: u64,
    /// For the domain, the end and each cover's gate.
    stretches: Vec<Stretch>,
    memories: Vec<Memory>,
    class: u64,
}

impl Leaper {
    pub fn new(plan: &Plan, budget: &Budget) -> Leaper {
        Leaper {
            machine: Machine::new(budget),
            tuple: vec![0; plan.chart.dimension()],
            leaps: 0,
            stretches: vec![Stretch::default(); 2 + plan.covers.len()],
            memories: vec![Memory::default(); plan.covers.len()],
            class: 0,
        }
    }

    /// The value of the condition with this index in `stretches`, and where that may change.
    #[inline]
    fn stretch(&mut self, plan: &Plan, index: usize) -> (bool, i64) {
        let inner = self.tuple.len() - 1;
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
    pub fn leap(&mut self, ground: Ground, class: u64, mut along: i64) -> Result<(i64, bool)> {
        let (Ground { plan, grid, .. }, inner, classes) = (ground, self.tuple.len() - 1, ground.plan.classes);
        self.class = class;
        'leap: while along <= grid.last[inner] {
            self.tuple[inner] = along;
            self.machine.spend(4)?;
            self.leaps += 1;
            if let (false, end) = self.stretch(plan, 0) {
                along = end;
                continue;
            }
            let (ended, playing_until) = self.stretch(plan, 1);
            if ended {
                return Ok((along, false));
            }
            for (index, cover) in plan.covers.iter().enumerate() {
                let (true, open_until) = self.stretch(plan, 2 + index) else { continue };
                let steps = cover.covered(&self.tuple, &mut self.memories[index]);
                self.machine.spend(cover.effort())?;
                if steps > 0 {
                    along = steps.saturating_mul(classes).saturating_add(along).min(open_until).min(playing_until);
                    continue 'leap;
                }
            }
            let marked = ground.marked(&self.tuple, grid.last[inner] + 1 - along);
            if marked == 0 {
                return Ok((along, true));
            }
            along = playing_until.min(along + (marked as u64).next_multiple_of(classes as u64) as i64);
        }
        Ok((along, true))
    }
}
