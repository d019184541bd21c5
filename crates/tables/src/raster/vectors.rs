//! What the kernels need of an instruction set.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::sets::summary;
use crate::batch::LANES;
use crate::grid::Cell;

/// Words that are tested one by one before the vectors are tried, and words that these then cover.
const TRIES: usize = 3;
pub const STRETCH: usize = 32;

/// Work that is compiled once for each instruction set.
pub trait Kernel {
    type Output;

    /// Must be `#[inline(always)]`, to take on the instruction set of its caller.
    fn run(self, vectors: impl Vectors) -> Self::Output;
}

/// A set of values below 256 for each lane of a batch: value `v` is bit `v % 8` of the lane's byte in plane `v / 8`.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Planes(pub [[u8; LANES]; 32]);

impl Planes {
    pub const EMPTY: Planes = Planes([[0; LANES]; 32]);

    /// Adds the value of a cell, if it has one.
    #[inline(always)]
    pub fn insert(&mut self, lane: usize, code: u32) {
        if let Some(value) = code.checked_sub(1) {
            self.0[value as usize / 8 % 32][lane % LANES] |= 1 << (value % 8);
        }
    }
}

/// The byte cells that a batch reaches by some offsets.
#[derive(Clone, Copy)]
pub struct Reached<'a, C> {
    pub cells: &'a [C],
    /// The batch's first cell, and its length.
    pub index: usize,
    pub len: usize,
    /// How far back each offset leads.
    pub distances: &'a [usize],
    /// No value is greater.
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
    pub greatest: u32,
}

impl<'a, C: Cell> Reached<'a, C> {
    #[inline(always)]
    pub fn by(&self, distance: usize) -> &'a [C] {
        &self.cells[self.index - distance..][..self.len]
    }

    /// One option at a time, for the lanes from this one on.
    pub fn insert_into(self, planes: &mut Planes, first: usize) {
        for &distance in self.distances {
            self.by(distance).iter().enumerate().skip(first).for_each(|(lane, cell)| planes.insert(lane, cell.get()));
        }
    }
}

/// What a kernel can do with an instruction set.
pub trait Vectors: Copy {
    /// Skips words from `from` on that are full in the union of the sets, [`STRETCH`] of them at most.
    fn skip<'a>(self, sets: impl Iterator<Item = &'a [AtomicU64]> + Clone, from: usize) -> usize;

    /// The first word from `from` on in which all the sets miss some value, and the missing values' bits.
    ///
    /// Mostly one set alone fills a word, which the summaries show for 64 words at once. Where the sets interleave,
    /// the words themselves are scanned.
    #[inline(always)]
    fn first_gap<'a>(self, sets: impl Iterator<Item = &'a [AtomicU64]> + Clone, mut from: usize) -> (usize, u64) {
        let mut tries = TRIES;
        loop {
            let open = !sets.clone().fold(0, |union, set| union | summary(set, from).load(Relaxed)) >> (from % 64);
            if open == 0 {
                from = (from | 63).wrapping_add(1);
                continue;
            }
            from = from.wrapping_add(open.trailing_zeros() as usize);
            let missing = !sets.clone().fold(0, |union, set| union | set[from].load(Relaxed));
            if missing != 0 {
                return (from, missing);
            }
            tries = tries.saturating_sub(1);
            from = if tries == 0 { self.skip(sets.clone(), from) } else { from.wrapping_add(1) };
        }
    }

    /// Adds to each lane's set the values that it reaches.
    fn unite<C: Cell>(self, planes: &mut Planes, reached: Reached<C>);
}
