//! The stencil, applied to a block of a row at once: one offset reaches adjacent cells from adjacent positions.

use super::scan::Scanner;
use super::vectors::{Kernel, Vectors, Wide};
use crate::batch::LANES;
use crate::grid::{Cell, Grid};
use crate::shape::stencil::Stencil;

/// Offsets that are stamped in one pass over the lanes, and lanes whose unions are held in registers at once.
const GROUP: usize = 8;
/// Offsets whose cells stay in the first cache while all the lanes read them.
const CACHED: usize = 96;

/// For each code of a byte cell, the bit of its value.
static ONE_HOT: [Wide; 256] = {
    let (mut table, mut value) = ([Wide([0; 4]); 256], 0);
    while value < 255 {
        table[value + 1].0[value / 64] = 1 << (value % 64);
        value += 1;
    }
    table
};

/// A stencil laid out for a grid.
#[derive(Default)]
pub struct Offsets {
    dimension: usize,
    /// The vectors, one after another, in lexicographic order.
    vectors: Vec<i64>,
    /// How many cells back each leads.
    distances: Vec<usize>,
    /// How many of them may lead to the batch that they start from. They come first.
    near: usize,
}

impl Offsets {
    pub fn new(stencil: &Stencil, grid: &Grid) -> Offsets {
        let is_near = |offset: &Vec<i64>| {
            offset
                .split_last()
                .is_some_and(|(&along, across)| along < LANES as i64 && across.iter().all(|&step| step == 0))
        };
        Offsets {
            dimension: grid.last.len(),
            vectors: stencil.offsets.concat(),
            distances: stencil.offsets.iter().map(|offset| grid.index(offset)).collect(),
            near: stencil.offsets.partition_point(is_near),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.distances.is_empty()
    }

    /// The offsets that lead out of a batch but less than `distance` cells back, and those that lead farther.
    pub fn split(&self, distance: usize) -> [std::ops::Range<usize>; 2] {
        let middle = self.distances.partition_point(|&own| own < distance).max(self.near);
        [self.near..middle, middle..self.distances.len()]
    }
}

/// For each position of a block, the cells that the stencil has reached.
pub struct Block {
    /// A row for each position, with the present stamp at each code seen.
    rows: Vec<u8>,
    stride: usize,
    stamp: u8,
    /// With byte cells, what whole batches reach is kept as bits instead, which needs no store for each option.
    unions: Vec<Wide>,
    /// The first cells of the offsets that all lanes have.
    whole: Vec<usize>,
}

impl Block {
    fn stride(capacity: u32) -> usize {
        ((capacity as usize / 64 + 2) | 1) * 64
    }

    pub fn bytes(positions: usize, capacity: u32) -> usize {
        positions * Block::stride(capacity)
    }

    /// How much of the rows is taken as one. If every code of the cells fits, the inner loop needs no bounds check.
    fn window<C: Cell>(stride: usize) -> usize {
        if size_of::<C>() == 2 { C::CAPACITY as usize + 1 } else { stride }
    }

    pub fn new<C: Cell>(positions: usize, capacity: u32) -> Block {
        let size = if positions == 0 { 0 } else { Block::bytes(positions, capacity) + Block::window::<C>(0) };
        Block {
            rows: vec![0; size],
            stride: Block::stride(capacity),
            stamp: 1,
            unions: vec![Wide::default(); if size_of::<C>() == 1 { positions + LANES } else { 0 }],
            whole: Vec::new(),
        }
    }

    pub fn clear(&mut self) {
        self.unions.fill(Wide::default());
        self.stamp = self.stamp.checked_add(1).unwrap_or_else(|| {
            self.rows.fill(0);
            1
        });
    }

    /// Applies some offsets, none of them near, to the `len` positions from `tuple`, whose cell is `index` and whose
    /// row is `row`.
    pub fn apply<C: Cell>(
        &mut self,
        (offsets, scanner): (&Offsets, Scanner),
        which: std::ops::Range<usize>,
        cells: &[C],
        (tuple, index, len): (&[i64], usize, usize),
        row: usize,
    ) {
        let (inner, stamp) = (tuple.len() - 1, self.stamp);
        let rows = &mut self.rows[row * self.stride..];
        let vectors = offsets.vectors[which.start * offsets.dimension..].chunks_exact(offsets.dimension);
        self.whole.clear();
        for (vector, &distance) in vectors.zip(&offsets.distances[which]) {
            let first = (vector[inner] - tuple[inner]).max(0) as usize;
            if vector[0] > tuple[0] + len as i64 {
                break;
            } else if first >= len || vector[..inner].iter().zip(tuple).any(|(step, coordinate)| step > coordinate) {
                continue;
            } else if first == 0 {
                self.whole.push(index - distance);
                continue;
            }
            let sources = &cells[index + first - distance..][..len - first];
            for (row, source) in rows[first * self.stride..].chunks_exact_mut(self.stride).zip(sources) {
                row[source.get() as usize] = stamp;
            }
        }
        if size_of::<C>() == 1 {
            return scanner.run(Unite {
                unions: &mut self.unions[row..][..len.next_multiple_of(GROUP)],
                cells,
                starts: &self.whole,
            });
        }
        if let Some(&last) = self.whole.last() {
            self.whole.resize(self.whole.len().next_multiple_of(GROUP), last);
        }
        for group in self.whole.as_chunks::<GROUP>().0 {
            // The cells end with a batch of padding.
            let sources = group.map(|start| &cells[start..][..LANES].as_chunks::<LANES>().0[0]);
            mark(rows, self.stride, sources, len, stamp);
        }
    }

    /// Applies the near offsets to one position, which lies `along` cells into its row.
    #[inline]
    pub fn apply_near<C: Cell>(&mut self, offsets: &Offsets, cells: &[C], index: usize, along: usize, row: usize) {
        let row = &mut self.rows[row * self.stride..][..self.stride];
        for distance in offsets.distances[..offsets.near].iter().take_while(|&&distance| distance <= along) {
            row[cells[index - distance].get() as usize] = self.stamp;
        }
    }

    /// Which of the 64 values of a word have been reached, as bits.
    #[inline]
    pub fn word(&self, row: usize, word: usize) -> u64 {
        const ONES: u64 = u64::MAX / 255;
        let bytes = self.rows[row * self.stride + 64 * word + 1..][..64].as_chunks::<8>().0;
        let united = self.unions.get(row).and_then(|union| union.0.get(word)).copied().unwrap_or(0);
        united
            | bytes.iter().rev().fold(0, |bits, &eight| {
                let other = u64::from_le_bytes(eight) ^ (ONES * u64::from(self.stamp));
                // The top bit of each byte that is 0, and then those eight bits side by side.
                let same = !((other & (127 * ONES)).wrapping_add(127 * ONES) | other) & (128 * ONES);
                bits << 8 | same.wrapping_mul(0x0002_0408_1020_4081) >> 56
            })
    }

    pub fn is_empty(&self, row: usize) -> bool {
        (0..self.stride / 64 - 1).all(|word| self.word(row, word) == 0)
    }
}

/// The inner loop for wider cells: a load and a store for each option.
#[inline(never)]
fn mark<C: Cell>(rows: &mut [u8], stride: usize, sources: [&[C; LANES]; GROUP], len: usize, stamp: u8) {
    let mut start = 0usize;
    for lane in 0..len.min(LANES) {
        let row = &mut rows[start..][..Block::window::<C>(stride)];
        for source in &sources {
            row[source[lane].get() as usize] = stamp;
        }
        start = start.wrapping_add(stride);
    }
}

/// The inner loop for byte cells: two loads for each option.
struct Unite<'a, C> {
    unions: &'a mut [Wide],
    cells: &'a [C],
    starts: &'a [usize],
}

impl<C: Cell> Kernel for Unite<'_, C> {
    type Output = ();

    #[inline(always)]
    fn run(self, vectors: impl Vectors) {
        for starts in self.starts.chunks(CACHED) {
            for (group, first) in self.unions.as_chunks_mut::<GROUP>().0.iter_mut().zip((0..).step_by(GROUP)) {
                let (mut unions, cells) = (*group, &self.cells[first..]);
                for &start in starts {
                    let codes = &cells[start..][..GROUP];
                    for lane in 0..GROUP {
                        unions[lane] = vectors.or(unions[lane], ONE_HOT[codes[lane].get() as usize % 256]);
                    }
                }
                *group = unions;
            }
        }
    }
}
