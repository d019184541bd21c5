//! The stencil, applied to a block of a row at once: one offset reaches adjacent cells from adjacent positions.

use super::scan::Scanner;
use super::vectors::{Kernel, Planes, Reached, Vectors};
use crate::batch::LANES;
use crate::grid::{Cell, Grid};
use crate::shape::stencil::Stencil;

/// Offsets that are stamped in one pass over the lanes.
const GROUP: usize = 8;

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
    /// With byte cells there are no rows, but planes for each batch, which need no store for each option.
    planes: Vec<Planes>,
    /// The distances of the offsets that all lanes have.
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
        let batches = if size_of::<C>() == 1 { positions.div_ceil(LANES) } else { 0 };
        let size =
            if positions == 0 || batches > 0 { 0 } else { Block::bytes(positions, capacity) + Block::window::<C>(0) };
        Block {
            rows: vec![0; size],
            stride: Block::stride(capacity),
            stamp: 1,
            planes: vec![Planes::EMPTY; batches],
            whole: Vec::new(),
        }
    }

    pub fn clear(&mut self) {
        self.planes.fill(Planes::EMPTY);
        self.stamp = self.stamp.checked_add(1).unwrap_or_else(|| {
            self.rows.fill(0);
            1
        });
    }

    /// Applies some offsets, none of them near, to the `len` positions from `tuple`, whose cell is `index` and whose
    /// row is `row`. No value so far is above `greatest`.
    pub fn apply<C: Cell>(
        &mut self,
        (offsets, scanner): (&Offsets, Scanner),
        which: std::ops::Range<usize>,
        (cells, greatest): (&[C], u32),
        (tuple, index, len): (&[i64], usize, usize),
        row: usize,
    ) {
        let (inner, distances, mut whole) =
            (tuple.len() - 1, &offsets.distances[which.clone()], std::mem::take(&mut self.whole));
        // On one axis, the offsets that all lanes have come first.
        let leading = if inner == 0 { distances.partition_point(|&own| own as i64 <= tuple[0]) } else { 0 };
        let vectors = offsets.vectors[(which.start + leading) * offsets.dimension..].chunks_exact(offsets.dimension);
        whole.clear();
        whole.extend_from_slice(&distances[..leading]);
        for (vector, &distance) in vectors.zip(&distances[leading..]) {
            let first = (vector[inner] - tuple[inner]).max(0) as usize;
            if vector[0] > tuple[0] + len as i64 {
                break;
            } else if first >= len || vector[..inner].iter().zip(tuple).any(|(step, coordinate)| step > coordinate) {
                continue;
            } else if first == 0 {
                whole.push(distance);
                continue;
            }
            (first..len).for_each(|lane| self.insert(row + lane, &cells[index + lane - distance]));
        }
        if size_of::<C>() == 1 {
            scanner
                .run(Unite(&mut self.planes[row / LANES], Reached { cells, index, len, distances: &whole, greatest }));
        } else if let Some(&last) = whole.last() {
            whole.resize(whole.len().next_multiple_of(GROUP), last);
            for group in whole.as_chunks::<GROUP>().0 {
                // The cells end with a batch of padding.
                let sources = group.map(|distance| &cells[index - distance..][..LANES].as_chunks::<LANES>().0[0]);
                mark(&mut self.rows[row * self.stride..], self.stride, sources, len, self.stamp);
            }
        }
        self.whole = whole;
    }

    #[inline(always)]
    fn insert<C: Cell>(&mut self, row: usize, cell: &C) {
        match size_of::<C>() {
            1 => self.planes[row / LANES].insert(row, cell.get()),
            _ => self.rows[row * self.stride..][..self.stride][cell.get() as usize] = self.stamp,
        }
    }

    /// Applies the near offsets to one position, which lies `along` cells into its row.
    #[inline]
    pub fn apply_near<C: Cell>(&mut self, offsets: &Offsets, cells: &[C], index: usize, along: usize, row: usize) {
        for distance in offsets.distances[..offsets.near].iter().take_while(|&&distance| distance <= along) {
            self.insert(row, &cells[index - distance]);
        }
    }

    /// Which of the 64 values of a word have been reached, as bits.
    #[inline]
    pub fn word(&self, row: usize, word: usize) -> u64 {
        if let Some(planes) = self.planes.get(row / LANES) {
            let eight = planes.0.as_chunks::<8>().0.get(word);
            // No byte cell holds the value 255.
            let real = if word == 3 { u64::MAX >> 1 } else { u64::MAX };
            return eight
                .map_or(0, |eight| u64::from_le_bytes(std::array::from_fn(|plane| eight[plane][row % LANES])) & real);
        }
        const ONES: u64 = u64::MAX / 255;
        let bytes = self.rows[row * self.stride + 64 * word + 1..][..64].as_chunks::<8>().0;
        bytes.iter().rev().fold(0, |bits, &eight| {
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

/// The inner loop for byte cells.
struct Unite<'a, C>(&'a mut Planes, Reached<'a, C>);

impl<C: Cell> Kernel for Unite<'_, C> {
    type Output = ();

    #[inline(always)]
    fn run(self, vectors: impl Vectors) {
        vectors.unite(self.0, self.1);
    }
}
