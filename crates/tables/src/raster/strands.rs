//! The tight loop for the commonest batch: all its options are single ones, or lie in running sets that take in at
//! most one value a step.

use std::sync::atomic::AtomicU64;

use smallvec::SmallVec;

use super::placed::Placed;
use super::sets::{Marks, Set, Sets};
use super::vectors::{Kernel, Vectors};
use crate::batch::LANES;
use crate::grid::Cell;

/// A line's sets over a batch.
#[derive(Clone, Copy)]
pub struct Strand<'a> {
    /// Of one set for all lanes, or of one for each.
    pub words: &'a [AtomicU64],
    pub marks: &'a [Marks],
    /// The cell whose value enters in each lane. An empty cell stands for none.
    pub entering: &'a [usize; LANES],
}

/// Gives the `wanted` lanes their values, and says whether they all fit.
pub struct Strands<'a, C> {
    pub strands: &'a [Strand<'a>],
    pub points: &'a [Placed<'a>],
    pub cells: &'a [C],
    /// The batch's own cells.
    pub own: &'a [C],
    pub wanted: u64,
    pub misere: bool,
    /// Greater values are cut down to this.
    pub highest: u32,
    pub capacity: u32,
}

/// A strand, checked once to cover the batch so that its lanes need no checks.
#[derive(Clone, Copy)]
struct Cursor<'a> {
    words: *const AtomicU64,
    marks: *const Marks,
    /// 1 if each lane has a set of its own, else 0; and the same in words.
    apart: (usize, usize),
    entering: &'a [usize; LANES],
}

impl<C: Cell> Kernel for Strands<'_, C> {
    type Output = bool;

    #[inline(always)]
    fn run(self, vectors: impl Vectors) -> bool {
        let stride = Sets::stride(self.capacity);
        let cursor = |&Strand { words, marks, entering }| {
            let apart = usize::from(marks.len() > 1);
            assert!((marks.len() == 1 || marks.len() >= self.own.len()) && words.len() == marks.len() * stride);
            Cursor { words: words.as_ptr(), marks: marks.as_ptr(), apart: (apart, apart * stride), entering }
        };
        // With their number known, the loops over the strands unroll.
        match (self.strands, self.points) {
            ([a, b], []) => self.fill([cursor(a), cursor(b)], &[], stride, vectors),
            ([a, b], points) => self.fill([cursor(a), cursor(b)], points, stride, vectors),
            ([a, b, c], []) => self.fill([cursor(a), cursor(b), cursor(c)], &[], stride, vectors),
            ([a, b, c], points) => self.fill([cursor(a), cursor(b), cursor(c)], points, stride, vectors),
            (all, points) => {
                self.fill(&mut all.iter().map(cursor).collect::<SmallVec<[_; 8]>>()[..], points, stride, vectors)
            }
        }
    }
}

impl<'a, C: Cell> Strands<'a, C> {
    #[inline(always)]
    fn fill(
        &self,
        mut cursors: impl AsMut<[Cursor<'a>]>,
        points: &[Placed],
        stride: usize,
        vectors: impl Vectors,
    ) -> bool {
        let (&Strands { cells, wanted, misere, highest, capacity, .. }, cursors) = (self, cursors.as_mut());
        #[allow(unsafe_code)]
        // SAFETY: `run` has checked that a strand has a set of `stride` words for each lane, and the cursors move on
        // once a lane.
        let set = |cursor: &Cursor| unsafe {
            Set { words: std::slice::from_raw_parts(cursor.words, stride), marks: &*cursor.marks }
        };
        for (lane, cell) in (0..LANES).zip(self.own) {
            let mut word = 0;
            for cursor in cursors.iter() {
                if let Some(value) = cells[cursor.entering[lane]].get().checked_sub(1) {
                    set(cursor).insert(value);
                }
                word = word.max(set(cursor).low_water());
            }
            if wanted >> lane & 1 == 1 {
                let mut value = loop {
                    let sets = cursors.iter().map(|cursor| set(cursor).words);
                    let (gap, missing) =
                        if cursors.is_empty() { (word, u64::MAX) } else { vectors.first_gap(sets, word) };
                    if let Some(value) = least(gap, Placed::strike(points, lane, cells, gap, missing), highest) {
                        break value;
                    }
                    word = gap.wrapping_add(1);
                };
                if value == 0 && misere {
                    value = self.has_no_option(lane).into();
                }
                if value >= capacity {
                    return false;
                }
                cell.set(value + 1);
            }
            for cursor in cursors.iter_mut() {
                (cursor.marks, cursor.words) =
                    (cursor.marks.wrapping_add(cursor.apart.0), cursor.words.wrapping_add(cursor.apart.1));
            }
        }
        true
    }

    #[cold]
    #[inline(never)]
    fn has_no_option(&self, lane: usize) -> bool {
        let is_empty = |strand: &Strand| {
            let (index, stride) = (lane.min(strand.marks.len() - 1), Sets::stride(self.capacity));
            Set { words: &strand.words[index * stride..][..stride], marks: &strand.marks[index] }.is_empty()
        };
        self.points.iter().all(|placed| placed.value(lane, self.cells).is_none()) && self.strands.iter().all(is_empty)
    }
}

/// The least of the values `missing` from a word, cut down to `highest`; `None` if the search must go on.
#[inline(always)]
pub fn least(word: usize, missing: u64, highest: u32) -> Option<u32> {
    // With none missing, this is the first value of the next word.
    let value = ((word as u32) << 6).wrapping_add(missing.trailing_zeros());
    (missing != 0 || value >= highest).then_some(value.min(highest))
}
