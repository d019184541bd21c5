//! An index of the P-positions found so far, which says how much of a row one family of moves covers with them.
//!
//! The keys pick a bucket. If a key slopes along the row, the bucket is a tree over that key's values, in which the
//! next line not yet covered is found at once. Otherwise it holds the positions that no other dominates.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use grundy_rules::{Budget, Limit};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::relation::{Form, Reader, Writer};
use super::tree::{Run, Tree};

type Numbers = SmallVec<[i64; 4]>;

/// A key that has a digit in the number of a bucket.
struct Digit {
    key: usize,
    least: i64,
    count: i64,
    /// Whether it is taken modulo the count.
    wraps: bool,
}

/// The key that slopes along the row.
#[derive(Clone, Copy)]
struct Slope {
    key: usize,
    least: i64,
    /// Its change in one step.
    stride: i64,
    lines: usize,
    /// The least and the greatest value of the bound.
    range: (i64, i64),
}

enum Bucket {
    Lines(Tree),
    /// Rising in the first bound and falling in the second.
    Staircase(VecDeque<[i64; 2]>),
    /// The bounds of one position after those of another.
    List(Vec<i64>),
}

/// A position as the index holds it: its bucket, its line, and its bounds.
type Entry = (u64, usize, Numbers);

/// What one reader of a cover remembers of its queries, for each bucket.
#[derive(Clone, Default)]
pub struct Memory {
    /// That of the cover, when the rest was true.
    generation: u64,
    runs: Vec<Run>,
    /// Places in a list, the last to have covered something first.
    hits: Vec<Vec<usize>>,
}

/// More are searched no faster than the list itself.
const REMEMBERED_HITS: usize = 64;

pub struct Cover {
    pub reader: Reader,
    pub writers: Vec<Writer>,
    /// From one tuple to the next along a row.
    step: i64,
    digits: Vec<Digit>,
    slope: Option<Slope>,
    /// The bound on the first axis alone, if positions wait for it in `waiting` instead.
    delay: Option<usize>,
    bounds: Vec<Form>,
    /// Whether the bucket changes from step to step.
    hops: bool,
    /// Whether the buckets are of no use once the first axis moves on.
    fleeting: bool,
    numbers: FxHashMap<u64, usize>,
    buckets: Vec<Bucket>,
    waiting: BinaryHeap<Reverse<(i64, Entry)>>,
    /// How often it has been cleared.
    generation: u64,
    slab: i64,
    bytes: usize,
}

impl Cover {
    /// `in_order` says that positions are entered only as the sieve passes them. Fails if buckets cannot be numbered.
    pub fn new(reader: Reader, writers: Vec<Writer>, last: &[i64], step: i64, in_order: bool) -> Option<Cover> {
        let is_first_axis =
            |form: &Form| last.len() > 1 && form.weights.iter().zip(0..).all(|(&w, axis)| w == i64::from(axis == 0));
        let sloping = reader.keys.iter().position(|(form, modulus)| *modulus == 0 && form.slope() != 0);
        let room = if sloping.is_some() { 1 } else { 2 };
        let delay = reader.bounds.iter().position(is_first_axis).filter(|_| reader.bounds.len() > room);
        let mut bounds = reader.bounds.clone();
        delay.map(|index| bounds.remove(index));
        let turns = reader.keys.iter().any(|(form, modulus)| *modulus > 0 && form.slope() * step % modulus != 0);
        let range = bounds.first().map_or((0, 0), |bound| bound.range(last));
        let has_tree = bounds.len() <= 1 && !turns && range.1 - range.0 < i64::from(u32::MAX);
        let (mut digits, mut slope) = (Vec::new(), None);
        for (key, (form, modulus)) in reader.keys.iter().enumerate() {
            let (least, greatest) = form.range(last);
            let count = if Some(key) == sloping && has_tree {
                let stride = form.slope().checked_mul(step)?;
                slope = Some(Slope { key, least, stride, lines: ((greatest - least) / stride) as usize + 1, range });
                stride
            } else {
                *modulus
            };
            let digit =
                Digit { key, least, count: if count > 0 { count } else { greatest - least + 1 }, wraps: count > 0 };
            digits.extend((count != 1).then_some(digit));
        }
        digits.iter().try_fold(1u64, |product, digit| product.checked_mul(digit.count as u64))?;
        let same_slab = |(key, (form, modulus)): (usize, &(Form, i64))| {
            *modulus == 0 && is_first_axis(form) && writers.iter().all(|writer| writer.keys[key] == *form)
        };
        Some(Cover {
            fleeting: in_order && reader.keys.iter().enumerate().any(same_slab),
            hops: turns || sloping.is_some() && !has_tree,
            reader,
            writers,
            step,
            digits,
            slope,
            delay,
            bounds,
            numbers: FxHashMap::default(),
            buckets: Vec::new(),
            waiting: BinaryHeap::new(),
            generation: 0,
            slab: 0,
            bytes: 0,
        })
    }

    /// Cheap covers that settle much come first.
    pub fn rank(&self) -> (bool, bool, bool, usize) {
        (self.bounds.len() > 2, self.hops, self.slope.is_some() || self.bounds.len() == 2, self.bounds.len())
    }

    /// Whether a position can cover a row to its end.
    pub fn fills_rows(&self) -> bool {
        !self.hops && self.slope.is_none() && self.bounds.iter().all(|bound| bound.slope() >= 0)
    }

    pub fn method(&self) -> &'static str {
        match (self.slope, self.hops, self.bounds.len()) {
            (Some(_), ..) => "a tree of covered lines",
            (_, _, 3..) => "a list of cones",
            (_, true, _) => "a look-up for each candidate",
            (_, _, 2) => "a staircase of wedges",
            _ => "a bound for each row",
        }
    }

    /// Forgets all positions.
    pub fn clear(&mut self) {
        self.numbers.clear();
        self.buckets.clear();
        self.waiting.clear();
        (self.slab, self.bytes, self.generation) = (0, 0, self.generation + 1);
    }

    /// Moves on to a value of the first coordinate.
    pub fn begin(&mut self, slab: i64, budget: &Budget) -> Result<(), Limit> {
        if self.fleeting {
            self.clear();
        }
        self.slab = slab;
        while self.waiting.peek().is_some_and(|next| next.0.0 <= slab) {
            if let Some(Reverse((_, entry))) = self.waiting.pop() {
                self.store(entry, budget)?;
            }
        }
        Ok(())
    }

    /// The bucket and the line of some keys; `None` if no tuple of the box has them.
    #[inline]
    fn address(&self, key: impl Fn(usize) -> i64) -> Option<(u64, usize)> {
        let mut bucket = 0;
        for digit in &self.digits {
            let value = key(digit.key) - digit.least;
            let value = if digit.wraps { value.rem_euclid(digit.count) } else { value };
            if !(0..digit.count).contains(&value) {
                return None;
            }
            bucket = bucket * digit.count as u64 + value as u64;
        }
        let Some(slope) = self.slope else { return Some((bucket, 0)) };
        let value = usize::try_from(key(slope.key) - slope.least).ok()?;
        let line = if slope.stride == 1 { value } else { value / slope.stride as usize };
        (line < slope.lines).then_some((bucket, line))
    }

    /// Enters a position, which has passed the writer's filter.
    pub fn insert(&mut self, writer: usize, tuple: &[i64], budget: &Budget) -> Result<(), Limit> {
        let Writer { keys, bounds, .. } = &self.writers[writer];
        let ceiling =
            |form: &Form| if form.divisor == 1 { form.at(tuple) } else { -(-form.at(tuple)).div_euclid(form.divisor) };
        if keys.iter().any(|key| key.divisor > 1 && key.at(tuple) % key.divisor != 0) {
            return Ok(());
        }
        let Some((bucket, line)) = self.address(|key| ceiling(&keys[key])) else { return Ok(()) };
        let mut bounds: Numbers = bounds.iter().map(ceiling).collect();
        match self.delay.map(|index| bounds.remove(index)).filter(|&due| due > self.slab) {
            Some(due) => self.waiting.push(Reverse((due, (bucket, line, bounds)))),
            None => self.store((bucket, line, bounds), budget)?,
        }
        Ok(())
    }

    /// The bytes that it holds.
    pub fn bytes(&self) -> usize {
        self.bytes + self.waiting.capacity() * size_of::<(i64, Entry)>()
    }

    #[inline]
    fn bucket(&self, number: u64) -> Option<usize> {
        if self.digits.is_empty() { self.buckets.first().map(|_| 0) } else { self.numbers.get(&number).copied() }
    }

    fn store(&mut self, (number, line, bounds): Entry, budget: &Budget) -> Result<(), Limit> {
        let index = self.bucket(number).unwrap_or(self.buckets.len());
        if index == self.buckets.len() {
            self.bytes += 256 + self.slope.map_or(0, |slope| Tree::bytes(slope.lines));
            budget.fits(self.bytes as u128)?;
            self.numbers.insert(number, index);
            self.buckets.push(match self.slope {
                Some(slope) => Bucket::Lines(Tree::new(slope.lines, budget)?),
                None if bounds.len() <= 2 => Bucket::Staircase(VecDeque::new()),
                None => Bucket::List(Vec::new()),
            });
        }
        let bound = |index: usize| bounds.get(index).copied().unwrap_or(0);
        match &mut self.buckets[index] {
            Bucket::Lines(tree) => {
                let (least, greatest) = self.slope.map_or((0, 0), |slope| slope.range);
                tree.raise(line, (greatest + 1 - bound(0).clamp(least, greatest + 1)) as u32);
            }
            Bucket::Staircase(stairs) => {
                let after = stairs.partition_point(|stair| stair[0] <= bound(0));
                if after == 0 || stairs[after - 1][1] > bound(1) {
                    let first = stairs.partition_point(|stair| stair[0] < bound(0));
                    let dominated = stairs.range(first..).take_while(|stair| stair[1] >= bound(1)).count();
                    stairs.drain(first..first + dominated);
                    stairs.insert(first, [bound(0), bound(1)]);
                    self.bytes += if dominated == 0 { 32 } else { 0 };
                }
            }
            Bucket::List(list) => {
                list.extend(&bounds);
                self.bytes += 16 * bounds.len();
            }
        }
        Ok(())
    }

    /// How many tuples from this one on, a step apart, are found to be covered, the gate aside.
    #[inline]
    pub fn covered(&self, tuple: &[i64], memory: &mut Memory) -> i64 {
        let Some((number, line)) = self.address(|key| self.reader.keys[key].0.at(tuple)) else { return 0 };
        let Some(index) = self.bucket(number) else { return 0 };
        let (bounds, step) = (&self.bounds, self.step);
        let limit = |index: usize| bounds.get(index).map_or(0, |bound| bound.at(tuple));
        // The bounds that fall along the row end the run.
        let run = |witness: &[i64]| {
            let falling = bounds.iter().zip(witness).filter(|(bound, _)| bound.slope() < 0);
            let lasts = falling.map(|(bound, least)| (bound.at(tuple) - least) / (-bound.slope() * step) + 1);
            if self.hops { 1 } else { lasts.min().unwrap_or(i64::MAX) }
        };
        if std::mem::replace(&mut memory.generation, self.generation) != self.generation {
            memory.runs.clear();
            memory.hits.clear();
        }
        match &self.buckets[index] {
            Bucket::Lines(tree) => {
                let greatest = self.slope.map_or(0, |slope| slope.range.1);
                (tree.next_below(line, (greatest + 1 - limit(0)) as u32, entry(&mut memory.runs, index)) - line) as i64
            }
            Bucket::Staircase(stairs) => {
                let witness = last_up_to(stairs, limit(0));
                witness.filter(|stair| stair[1] <= limit(1)).map_or(0, |stair| run(&stair))
            }
            Bucket::List(list) => {
                let (limits, size): (Numbers, _) = ((0..bounds.len()).map(limit).collect(), bounds.len());
                let covers = |witness: &[i64]| {
                    witness.iter().zip(&limits).fold(true, |all, (least, limit)| all & (least <= limit))
                };
                let (hits, at) = (entry(&mut memory.hits, index), |place: usize| &list[place * size..][..size]);
                if let Some(known) = hits.iter().position(|&place| covers(at(place))) {
                    hits[..=known].rotate_right(1);
                } else {
                    let Some(found) = list.chunks_exact(size).position(covers) else { return 0 };
                    hits.truncate(REMEMBERED_HITS);
                    hits.insert(0, found);
                }
                run(at(hits[0]))
            }
        }
    }

    /// The work of one query, roughly, for the budget.
    pub fn effort(&self) -> usize {
        if self.bounds.len() > 2 { 8 + self.bytes / 64 / self.buckets.len().max(1) } else { 8 }
    }
}

#[inline]
fn entry<T: Default>(all: &mut Vec<T>, index: usize) -> &mut T {
    if all.len() <= index {
        all.resize_with(index + 1, T::default);
    }
    &mut all[index]
}

/// The last stair whose first bound is at most `limit`. Stairs tend to be even, so the search starts by interpolation.
#[inline]
fn last_up_to(stairs: &VecDeque<[i64; 2]>, limit: i64) -> Option<[i64; 2]> {
    let (first, last) = (stairs.front().filter(|first| first[0] <= limit)?, stairs.back()?);
    if last[0] <= limit {
        return Some(*last);
    }
    let (mut low, mut high, mut step) = (0, stairs.len() - 1, 1);
    let mut probe = ((limit - first[0]) as f64 / (last[0] - first[0]) as f64 * high as f64) as usize;
    while high - low > 1 {
        probe = if low < probe && probe < high { probe } else { low.midpoint(high) };
        match stairs[probe][0] <= limit {
            true => (low, probe) = (probe, probe + step),
            false => (high, probe) = (probe, probe.saturating_sub(step)),
        }
        step = high.min(2 * step);
    }
    Some(stairs[low])
}
