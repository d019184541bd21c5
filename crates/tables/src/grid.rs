//! Boxes of tuples, and the cells that hold their values.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32};

use bytemuck::Zeroable;
use grundy_rules::{Budget, Limit, Result};

use crate::pages::dense_zeros;
pub use crate::pages::zeros;

/// How many tuples the box `0..=last[i]` has.
pub fn volume(last: &[i64]) -> u128 {
    last.iter().fold(1, |volume, &last| volume.saturating_mul(last as u128 + 1))
}

/// Steps to the next tuple of the box in lexicographic order. After the last, returns false.
#[inline]
pub fn advance(tuple: &mut [i64], last: &[i64]) -> bool {
    for (coordinate, &last) in tuple.iter_mut().zip(last).rev() {
        if *coordinate < last {
            *coordinate += 1;
            return true;
        }
        *coordinate = 0;
    }
    false
}

/// A box laid out in lexicographic order.
#[derive(Clone, Debug)]
pub struct Grid {
    pub last: Vec<i64>,
    pub strides: Vec<usize>,
    /// Cells, padding included.
    pub size: usize,
    /// The index of the first cell that is still held; not 0 only while a table is streamed.
    pub origin: usize,
}

impl Grid {
    /// Fails if the cells cannot even be numbered.
    pub fn new(last: &[i64], budget: &Budget) -> Result<Grid, Limit> {
        if volume(last) >= 1 << (usize::BITS - 1).min(61) {
            return Err(Limit::Memory { needed: volume(last), allowed: budget.memory() });
        }
        let (mut strides, mut size) = (vec![0; last.len()], 1);
        for (axis, (stride, &last)) in strides.iter_mut().zip(last).enumerate().rev() {
            *stride = size;
            size *= last as usize + 1;
            // With a stride of a large power of two, a column would fall in one set of the cache.
            if axis > 0 && size.is_multiple_of(1024) {
                size += 32;
            }
        }
        Ok(Grid { last: last.to_vec(), strides, size, origin: 0 })
    }

    #[inline]
    pub fn contains(&self, tuple: &[i64]) -> bool {
        tuple.iter().zip(&self.last).all(|(coordinate, last)| (0..=*last).contains(coordinate))
    }

    /// The cell of a tuple in the box.
    #[inline]
    pub fn index(&self, tuple: &[i64]) -> usize {
        let steps = tuple.iter().zip(&self.strides).map(|(&coordinate, &stride)| coordinate as usize * stride);
        steps.sum::<usize>() - self.origin
    }

    /// The tuple of a cell.
    #[inline]
    pub fn tuple(&self, mut index: usize, tuple: &mut [i64]) {
        for (coordinate, &stride) in tuple.iter_mut().zip(&self.strides) {
            (*coordinate, index) =
                if stride == 1 { (index as i64, 0) } else { ((index / stride) as i64, index % stride) };
        }
    }
}

/// Holds a value plus 1, or 0 for a tuple that is no position.
///
/// Cells are atomic so that threads can share a table. The wavefront orders their accesses, so relaxed ones, which
/// cost no more than plain ones, suffice.
pub trait Cell: Zeroable + Sync {
    /// The values below this fit.
    const CAPACITY: u32;

    fn get(&self) -> u32;

    fn set(&self, code: u32);
}

macro_rules! cell {
    ($($atomic:ty: $plain:ty),*) => {$(
        impl Cell for $atomic {
            const CAPACITY: u32 = <$plain>::MAX as u32;

            #[inline]
            fn get(&self) -> u32 {
                self.load(Relaxed).into()
            }

            #[inline]
            fn set(&self, code: u32) {
                self.store(code as $plain, Relaxed);
            }
        }
    )*};
}
cell!(AtomicU8: u8, AtomicU16: u16, AtomicU32: u32);

/// Has some threads bring in the pages of empty cells. A thread that cannot start leaves its share for later.
pub fn touch<C: Cell>(cells: &[C], threads: usize) {
    std::thread::scope(|scope| {
        for share in cells.chunks(cells.len().div_ceil(threads).max(1)) {
            let work = move || share.iter().step_by(4096 / size_of::<C>()).for_each(|cell| cell.set(0));
            let _started = std::thread::Builder::new().spawn_scoped(scope, work);
        }
    });
}

/// Cells of the narrowest type that will do.
pub enum Cells {
    Bytes(Vec<AtomicU8>),
    Shorts(Vec<AtomicU16>),
    Words(Vec<AtomicU32>),
}

/// Runs the same code on [`Cells`] of any type.
macro_rules! with_cells {
    ($cells:expr, $name:ident => $body:expr) => {
        match $cells {
            $crate::grid::Cells::Bytes($name) => $body,
            $crate::grid::Cells::Shorts($name) => $body,
            $crate::grid::Cells::Words($name) => $body,
        }
    };
}
pub(crate) use with_cells;

impl Cells {
    /// The bytes in a cell for the values below `capacity`.
    pub fn width(capacity: u32) -> usize {
        1 << (usize::from(capacity > AtomicU8::CAPACITY) + usize::from(capacity > AtomicU16::CAPACITY))
    }

    /// Empty cells for the values below `capacity`.
    pub fn new(count: usize, capacity: u32, budget: &Budget) -> Result<Cells, Limit> {
        Ok(match Cells::width(capacity) {
            1 => Cells::Bytes(dense_zeros(count, budget)?),
            2 => Cells::Shorts(dense_zeros(count, budget)?),
            _ => Cells::Words(dense_zeros(count, budget)?),
        })
    }

    /// The greatest value that fits.
    pub fn highest(&self) -> u32 {
        fn of<C: Cell>(_: &[C]) -> u32 {
            C::CAPACITY - 1
        }
        with_cells!(self, cells => of(cells))
    }

    pub fn bytes(&self) -> usize {
        with_cells!(self, cells => size_of_val(cells.as_slice()))
    }

    /// Takes over the values of narrower cells.
    pub fn copy(&self, from: &Cells) {
        with_cells!(self, new => with_cells!(from, old => {
            new.iter().zip(old).filter(|(_, old)| old.get() != 0).for_each(|(new, old)| new.set(old.get()));
        }));
    }
}

/// The values seen among one position's options.
#[derive(Default)]
pub struct Seen {
    stamps: Vec<u32>,
    stamp: u32,
    any: bool,
}

impl Seen {
    #[inline]
    pub fn clear(&mut self) {
        if self.stamp == u32::MAX {
            *self = Seen::default();
        }
        self.stamp += 1;
        self.any = false;
    }

    #[inline]
    pub fn insert(&mut self, value: u32) {
        self.any = true;
        match self.stamps.get_mut(value as usize) {
            Some(stamp) => *stamp = self.stamp,
            None => self.grow(value),
        }
    }

    #[cold]
    fn grow(&mut self, value: u32) {
        self.stamps.resize(value as usize, 0);
        self.stamps.push(self.stamp);
    }

    #[inline]
    pub fn contains(&self, value: u32) -> bool {
        self.stamps.get(value as usize) == Some(&self.stamp)
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        !self.any
    }

    /// The least value not seen.
    pub fn mex(&self) -> u32 {
        self.stamps.iter().take_while(|&&stamp| stamp == self.stamp).count() as u32
    }
}
