//! Running sets of values, as bits: one for each line that is alive.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use grundy_rules::{Budget, Limit};

use crate::grid::zeros;
use crate::pages::dense_zeros;

/// Words that a vector scan may read past the one that stops it.
const OVERREAD: usize = 3;

/// Which set serves which tuple. Lines that have ended pass their sets on.
#[derive(Clone)]
pub struct Slots {
    direction: Vec<i64>,
    /// The first axis on which the direction moves.
    lead: usize,
    /// On each axis, how many lines are told apart.
    rings: Vec<i64>,
}

impl Slots {
    /// Up to `in_flight` slabs of the first axis may be half done at once.
    pub fn new(direction: &[i64], last: &[i64], in_flight: i64) -> Slots {
        let lead = direction.iter().position(|&step| step != 0).unwrap_or(0);
        let ring = |axis: usize| match axis {
            _ if axis == lead => direction[axis],
            0 => in_flight,
            _ if axis < lead => 1,
            1 if in_flight > 1 => last[axis] + 1 + direction[axis].abs() * (in_flight + 1),
            _ => last[axis] + 1,
        };
        Slots { direction: direction.to_vec(), lead, rings: (0..last.len()).map(ring).collect() }
    }

    pub fn count(&self) -> u128 {
        self.rings.iter().fold(1, |count, &ring| count.saturating_mul(ring as u128))
    }

    /// The slot of a tuple, and the slots that those of its row cycle through.
    pub fn locate(&self, tuple: &[i64]) -> (usize, std::ops::Range<usize>) {
        let steps = tuple[self.lead] / self.direction[self.lead];
        let (mut slot, mut row) = (0, 0..0);
        for ((&coordinate, &step), &ring) in tuple.iter().zip(&self.direction).zip(&self.rings) {
            row = slot * ring as usize..(slot + 1) * ring as usize;
            slot = row.start + if ring == 1 { 0 } else { (coordinate - step * steps).rem_euclid(ring) as usize };
        }
        (slot, row)
    }
}

/// The sets of one direction.
pub struct Sets {
    pub slots: Slots,
    stride: usize,
    words: Vec<AtomicU64>,
    marks: Vec<Marks>,
    /// For sliding windows, how often each value is in each set.
    counts: Vec<AtomicU32>,
    capacity: usize,
}

impl Sets {
    /// Whole cache lines, and an odd number of them, so that neighbouring sets do not evict one another.
    pub fn stride(capacity: u32) -> usize {
        let words = capacity as usize / 64 + 1;
        ((words + OVERREAD + words.div_ceil(64)).div_ceil(8) | 1) * 8
    }

    pub fn bytes(slots: &Slots, capacity: u32, counted: bool) -> u128 {
        let each = 8 * Sets::stride(capacity) + size_of::<Marks>() + if counted { 4 * capacity as usize } else { 0 };
        slots.count().saturating_mul(each as u128)
    }

    /// Empty sets for the values below `capacity`.
    pub fn new(slots: Slots, capacity: u32, counted: bool, budget: &Budget) -> Result<Sets, Limit> {
        budget.fits(Sets::bytes(&slots, capacity, counted))?;
        let (count, stride, capacity) = (slots.count() as usize, Sets::stride(capacity), capacity as usize);
        let counts = zeros(if counted { count * capacity } else { 0 }, budget)?;
        Ok(Sets {
            slots,
            stride,
            words: dense_zeros(count * stride, budget)?,
            marks: zeros(count, budget)?,
            counts,
            capacity,
        })
    }

    #[inline(always)]
    pub fn at(&self, slot: usize) -> Set<'_> {
        Set { words: &self.words[slot * self.stride..][..self.stride], marks: &self.marks[slot] }
    }

    /// The words and the marks of `count` sets from `slot` on.
    #[inline]
    pub fn range(&self, slot: usize, count: usize) -> (&[AtomicU64], &[Marks]) {
        (&self.words[slot * self.stride..][..count * self.stride], &self.marks[slot..][..count])
    }

    /// The counts of one of these sets, which must be sliding windows.
    #[inline]
    pub fn counts(&self, set: Set) -> &[AtomicU32] {
        let slot = (std::ptr::from_ref(set.marks).addr() - self.marks.as_ptr().addr()) / size_of::<Marks>();
        &self.counts[slot * self.capacity..][..self.capacity]
    }
}

/// Four indices of words, all 0 in an empty set:
/// - the low-water mark, below which all words are full;
/// - the start, complemented, and the end of the span of words written to;
/// - a word before which all are full too, but for the one at the low-water mark.
pub type Marks = [AtomicU32; 4];

/// A word of a set's summary, in which a bit says that one of the set's words is full. The summary runs backwards
/// from the end of the words.
#[inline(always)]
pub fn summary(words: &[AtomicU64], index: usize) -> &AtomicU64 {
    &words[words.len().wrapping_sub(1 + index / 64)]
}

/// A running set. Only one thread at a time uses it.
#[derive(Clone, Copy)]
pub struct Set<'a> {
    pub words: &'a [AtomicU64],
    pub marks: &'a Marks,
}

impl Set<'_> {
    #[inline(always)]
    pub fn low_water(self) -> usize {
        self.marks[0].load(Relaxed) as usize
    }

    #[inline(always)]
    pub fn span(self) -> std::ops::Range<usize> {
        !self.marks[1].load(Relaxed) as usize..self.marks[2].load(Relaxed) as usize
    }

    #[inline(always)]
    fn widen(self, start: usize, end: usize) {
        self.marks[1].store(self.marks[1].load(Relaxed).max(!(start as u32)), Relaxed);
        self.marks[2].store(self.marks[2].load(Relaxed).max(end as u32), Relaxed);
    }

    #[inline]
    fn raise_low_water(self) {
        if self.words[self.low_water()].load(Relaxed) == u64::MAX {
            let next = (self.low_water() + 1).max(self.marks[3].load(Relaxed) as usize);
            let full = self.words[next..].iter().take_while(|word| word.load(Relaxed) == u64::MAX).count();
            self.marks[0].store((next + full) as u32, Relaxed);
        }
    }

    #[inline(always)]
    pub fn insert(self, value: u32) {
        let index = value as usize / 64;
        let old = self.words[index].load(Relaxed);
        let new = old | 1 << (value % 64);
        self.words[index].store(new, Relaxed);
        if old == 0 || new == u64::MAX && old != new {
            note(self.words, self.marks, index);
        }
    }

    #[inline]
    pub fn remove(self, value: u32) {
        let (index, low_water) = (value / 64, self.marks[0].load(Relaxed));
        let word = &self.words[index as usize];
        word.store(word.load(Relaxed) & !(1 << (value % 64)), Relaxed);
        let summary = summary(self.words, index as usize);
        summary.store(summary.load(Relaxed) & !(1 << (index % 64)), Relaxed);
        if index < low_water {
            self.marks[0].store(index, Relaxed);
            self.marks[3].store(low_water, Relaxed);
        } else if index > low_water {
            self.marks[3].store(self.marks[3].load(Relaxed).min(index), Relaxed);
        }
    }

    /// Adds all the values of another set.
    #[inline]
    pub fn absorb(self, other: Set) {
        let span = other.span();
        let span = span.start.max(self.low_water())..span.end;
        if !span.is_empty() {
            for (word, more) in self.words[span.clone()].iter().zip(&other.words[span.clone()]) {
                word.store(word.load(Relaxed) | more.load(Relaxed), Relaxed);
            }
            self.widen(span.start, span.end);
            self.raise_low_water();
        }
    }

    pub fn is_empty(self) -> bool {
        self.span().all(|index| self.words[index].load(Relaxed) == 0)
    }

    /// Empties the set, and its `counts` if it has any.
    pub fn clear(self, counts: &[AtomicU32]) {
        for index in self.span() {
            if !counts.is_empty() {
                crate::batch::lanes_of(self.words[index].load(Relaxed))
                    .for_each(|bit| counts[64 * index + bit].store(0, Relaxed));
            }
            self.words[index].store(0, Relaxed);
            summary(self.words, index).store(0, Relaxed);
        }
        self.marks.iter().for_each(|mark| mark.store(0, Relaxed));
    }
}

/// Updates a set's marks for a word that has got its first or its last bit.
#[cold]
#[inline(never)]
fn note(words: &[AtomicU64], marks: &Marks, index: usize) {
    let set = Set { words, marks };
    if words[index].load(Relaxed) == u64::MAX {
        let summary = summary(words, index);
        summary.store(summary.load(Relaxed) | 1 << (index % 64), Relaxed);
        set.raise_low_water();
    } else {
        set.widen(index, index + 1);
    }
}
