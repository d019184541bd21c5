//! Dense tables, and the runs in which they are read out.

use std::ops::Range;

use grundy_rules::{Budget, Result};

use crate::Points;
use crate::grid::{Cell, Cells, advance, with_cells};

/// The most tuples in a run.
const RUN: i64 = 1 << 12;

/// Receives a table piece by piece, in lexicographic order.
pub trait Sink {
    /// Stands in a run for a tuple that is no position.
    const NO_POSITION: u32 = u32::MAX;

    /// Comes first. The runs cover the box `0..=last[i]`, which is the one asked for cut down to what `where` evidently
    /// allows. No value exceeds `highest`.
    fn begin(&mut self, last: &[u64], highest: u32) -> Result<()>;

    /// The values of the tuples from `first` on along the last coordinate.
    fn run(&mut self, first: &[u64], values: &[u32]) -> Result<()>;
}

pub(crate) enum Store {
    Cells(Cells),
    /// Outcomes, four to a byte, coded as in cells.
    Bits(Vec<u8>),
}

/// The values of the positions in a box.
pub struct Table {
    pub(crate) to: Vec<u64>,
    /// The corner of the box, cut down to what `where` allows.
    pub(crate) last: Vec<i64>,
    pub(crate) strides: Vec<usize>,
    pub(crate) store: Store,
}

impl Table {
    /// In a table of outcomes, the value of a draw.
    pub const DRAWN: u64 = 2;
    /// Likewise of a position from which play may run off too far to tell who wins.
    pub const UNDECIDED: u64 = 3;

    /// A pass over a table of more bytes would tell a sink little more of its values than the type of the cells does.
    pub(crate) const SURVEYED: usize = 1 << 20;

    /// The value; `None` outside the box, or of a tuple that is no position.
    #[inline]
    pub fn get(&self, tuple: &[u64]) -> Option<u64> {
        if tuple.len() != self.last.len() {
            return None;
        }
        let mut index = 0;
        for ((&coordinate, &last), &stride) in tuple.iter().zip(&self.last).zip(&self.strides) {
            index += (coordinate <= last as u64).then(|| coordinate as usize * stride)?;
        }
        let code = match &self.store {
            Store::Cells(cells) => with_cells!(cells, cells => cells[index].get()),
            Store::Bits(bits) => pair(bits, index),
        };
        code.checked_sub(1).map(u64::from)
    }

    /// The last corner of the box.
    pub fn to(&self) -> &[u64] {
        &self.to
    }

    /// Visits each position and its value, in lexicographic order.
    pub fn each(&self, mut visit: impl FnMut(&[u64], u64)) {
        let mut tuple = vec![0; self.last.len()];
        let Ok(()) = self.runs(|first, values| {
            tuple.copy_from_slice(first);
            for &value in values {
                if value != u32::MAX {
                    visit(&tuple, value.into());
                }
                tuple[first.len() - 1] += 1;
            }
            Ok::<(), std::convert::Infallible>(())
        });
    }

    /// The positions with this value.
    pub fn points(&self, value: u64, budget: &Budget) -> Result<Points> {
        let mut flat = Vec::new();
        self.runs(|first, values| {
            for (offset, _) in (0..).zip(values).filter(|&(_, &own)| own != u32::MAX && u64::from(own) == value) {
                flat.extend_from_slice(first);
                flat.last_mut().into_iter().for_each(|inner| *inner += offset);
            }
            budget.spend(values.len() as u64)?;
            budget.fits((self.bytes() + 8 * flat.capacity()) as u128)
        })?;
        Ok(Points { dimension: self.last.len(), flat })
    }

    /// Hands the whole table to a sink.
    pub fn send(&self, sink: &mut impl Sink, budget: &Budget) -> Result<()> {
        self.send_from(0, sink, budget)
    }

    /// The same for a sink that has had the first `sent` slabs.
    pub(crate) fn send_from(&self, sent: i64, sink: &mut impl Sink, budget: &Budget) -> Result<()> {
        if sent == 0 {
            let mut highest = match &self.store {
                _ if self.bytes() <= Table::SURVEYED => 0,
                Store::Bits(_) => 1,
                Store::Cells(cells) => cells.highest(),
            };
            if highest == 0 {
                self.each(|_, value| highest = highest.max(value as u32));
            }
            sink.begin(&unsigned(&self.last), highest)?;
        }
        budget.spend(crate::grid::volume(&self.last) as u64)?;
        self.runs_from(sent, |first, values| {
            budget.check()?;
            sink.run(first, values)
        })
    }

    pub(crate) fn bytes(&self) -> usize {
        match &self.store {
            Store::Cells(cells) => cells.bytes(),
            Store::Bits(bits) => bits.len(),
        }
    }

    pub(crate) fn runs<E>(&self, visit: impl FnMut(&[u64], &[u32]) -> Result<(), E>) -> Result<(), E> {
        self.runs_from(0, visit)
    }

    fn runs_from<E>(&self, slab: i64, mut visit: impl FnMut(&[u64], &[u32]) -> Result<(), E>) -> Result<(), E> {
        if slab > self.last[0] {
            return Ok(());
        }
        let step = self.strides[self.last.len() - 1];
        runs(&self.last, slab..self.last[0] + 1, |first, values| {
            let index = first.iter().zip(&self.strides).map(|(&coordinate, stride)| coordinate as usize * stride).sum();
            match &self.store {
                Store::Cells(cells) => read(cells, index, step, values),
                Store::Bits(bits) => {
                    values
                        .iter_mut()
                        .zip(index..)
                        .for_each(|(value, index)| *value = pair(bits, index).wrapping_sub(1));
                }
            }
            visit(first, values)
        })
    }
}

pub(crate) fn unsigned(tuple: &[i64]) -> Vec<u64> {
    tuple.iter().map(|&coordinate| coordinate as u64).collect()
}

#[inline]
fn pair(bits: &[u8], index: usize) -> u32 {
    u32::from(bits[index / 4] >> (index % 4 * 2) & 3)
}

/// Reads the values of the cells from `index` on, `step` apart.
pub(crate) fn read(cells: &Cells, index: usize, step: usize, values: &mut [u32]) {
    with_cells!(cells, cells => if step == 1 {
        values.iter_mut().zip(&cells[index..]).for_each(|(value, cell)| *value = cell.get().wrapping_sub(1));
    } else {
        values.iter_mut().zip(cells[index..].iter().step_by(step)).for_each(|(value, cell)| *value = cell.get().wrapping_sub(1));
    });
}

/// Cuts some slabs of a box into runs, and visits each with its first tuple and room for its values.
pub(crate) fn runs<E>(
    last: &[i64],
    slabs: Range<i64>,
    mut visit: impl FnMut(&[u64], &mut [u32]) -> Result<(), E>,
) -> Result<(), E> {
    let inner = last.len() - 1;
    let (mut tuple, mut first) = (vec![0; last.len()], vec![0; last.len()]);
    let along = if inner == 0 { slabs.clone() } else { 0..last[inner] + 1 };
    let mut values = vec![0; RUN.min(along.end - along.start) as usize];
    tuple[0] = slabs.start;
    loop {
        first.iter_mut().zip(&tuple).for_each(|(first, &coordinate)| *first = coordinate as u64);
        for start in along.clone().step_by(RUN as usize) {
            first[inner] = start as u64;
            visit(&first, &mut values[..RUN.min(along.end - start) as usize])?;
        }
        if !advance(&mut tuple[..inner], &last[..inner]) || tuple[0] >= slabs.end {
            return Ok(());
        }
    }
}
