//! Marks options by shifting rows of bits, one bit a heap.
//!
//! Each value has a row of bits that says which recent heaps have it. Fix a part `a` and a value `w`: the heaps
//! that reach `w` by a split with part `a` are then the row of `w xor G(a)`, shifted by `a` and the take. So one
//! vector operation tries a split for 256 heaps.
//!
//! For a common value the sieve tries every rare part, so that a heap left unmarked has no such split before the
//! block. For any other value it tries first the parts whose partners are frequent, and stops when it no longer pays.

use grundy_rules::{Budget, Result};
use multiversion::multiversion;
use rayon::prelude::*;

use super::known::{BLOCK, Known, Lanes, Split, TAKE, WORDS};
use crate::space::walsh_hadamard;

/// The rows get this much memory, unless the least reach needs more.
const ROW_BYTES: usize = 16 << 20;
/// Twice the largest take, so that there are always parts within reach.
const LEAST_REACH: usize = 2 * TAKE as usize;
/// Shifted rows between two looks at what is still unmarked.
const ROUND: usize = 32;

#[derive(Default)]
pub struct Rows {
    /// How far before the block the rows go back.
    reach: usize,
    /// The largest part that may be tried: the reach, less the largest take.
    largest: usize,
    /// Bytes in a row.
    stride: usize,
    /// Heap `n` is bit `n + reach - origin` of its row. No bit is set for heap 0, or from `filled` on.
    rows: Vec<u8>,
    origin: usize,
    filled: usize,
    /// For each value, the heaps up to `largest` that have it.
    parts: Vec<Vec<u32>>,
    /// Likewise the rare ones, which are the first `rare_used` of all rare heaps.
    rare: Vec<Vec<u32>>,
    rare_used: usize,
    /// The values whose rows are not empty, the most frequent first; and for each value, whether it is among them.
    partners: Vec<u16>,
    is_partner: Vec<bool>,
    /// For each value, how many steps of scanning a mark saves on average.
    worth: Vec<f32>,
    complete: u32,
    /// How many shifted rows the last block took.
    steps: usize,
}

impl Rows {
    /// Rows for values below `span`, a power of 2. `held` bytes of the budget are in use already.
    pub fn new(known: &Known, values: &[u16], span: usize, held: u128, budget: &Budget) -> Result<Rows> {
        let take = known.splits.iter().map(|split| split.take).max().unwrap_or(0);
        let last_rare =
            if known.space.mask == 0 { values.len() } else { known.rare.last().map_or(0, |r| r.size as usize) };
        let reach = (last_rare + last_rare / 4 + take).min(4 * ROW_BYTES / span).max(LEAST_REACH);
        // An odd number of cache lines, so that the rows do not compete for the same sets.
        let stride = 64 * ((2 * reach + BLOCK).div_ceil(512) | 1) + 128;
        budget.fits(held + (span * stride + 8 * reach) as u128)?;
        let mut parts = vec![Vec::new(); span];
        for (heap, &value) in values.iter().enumerate().take(reach - take + 1).skip(1) {
            parts[usize::from(value)].push(heap as u32);
        }
        let (rows, largest) = (vec![0; span * stride], reach - take);
        let mut all = Rows { reach, largest, stride, rows, parts, rare: vec![Vec::new(); span], ..Rows::default() };
        all.restart(values);
        Ok(all)
    }

    /// Empties the rows, to be filled from `reach` heaps back, and takes the frequencies of those heaps.
    fn restart(&mut self, values: &[u16]) {
        self.rows.fill(0);
        (self.origin, self.filled) = (values.len(), values.len().saturating_sub(self.reach).max(1));
        let recent = &values[self.filled..];
        let mut counts = vec![0i64; self.parts.len()];
        recent.iter().for_each(|&value| counts[usize::from(value)] += 1);
        self.is_partner = counts.iter().map(|&count| count > 0).collect();
        self.partners = (0..self.parts.len() as u16).filter(|&value| counts[usize::from(value)] > 0).collect();
        let top = self.partners.last().map_or(0, |&top| usize::from(top) + 1);
        self.partners.sort_by_key(|&value| std::cmp::Reverse(counts[usize::from(value)]));

        // How many pairs of recent heaps have each nim-sum, times the span.
        let mut pairs = counts.clone();
        walsh_hadamard(&mut pairs);
        pairs.iter_mut().for_each(|entry| *entry *= *entry);
        walsh_hadamard(&mut pairs);
        let (total, mut above) = (recent.len() as f32, recent.len() as i64);
        (self.worth, self.complete) = (Vec::new(), 0);
        for value in 0..top {
            // The share of heaps that get as far as this value, and how many splits they scan to find it.
            // The constants that turn this into steps were fitted by timing; they affect speed only.
            let share = above as f32 / total;
            let scanned =
                (total * total * self.parts.len() as f32 / pairs[value] as f32).min(values.len() as f32 * 0.2);
            self.worth.push(share * (4.0 + scanned / 40.0));
            // Trying every rare part costs one heap about as much as it costs the sieve 200.
            self.complete += u32::from(share > 1.0 / 200.0);
            above -= counts[value];
        }
    }

    /// Sets `marks`, a row for each value, for the block that follows `values`. Returns the value below which
    /// common ones were tried with rare parts, and with how many of the rare heaps.
    pub fn mark(
        &mut self,
        marks: &mut [Lanes],
        known: &Known,
        values: &[u16],
        threads: usize,
        budget: &Budget,
    ) -> Result<(u32, usize)> {
        if values.len() > self.origin + self.reach {
            self.restart(values);
        }
        for (bit, &value) in (self.filled + self.reach - self.origin..).zip(&values[self.filled..]) {
            self.rows[usize::from(value).wrapping_mul(self.stride).wrapping_add(bit / 8)] |= 1 << (bit % 8);
            if !self.is_partner[usize::from(value)] {
                self.is_partner[usize::from(value)] = true;
                self.partners.push(value);
            }
        }
        self.filled = values.len();

        for rare in &known.rare[self.rare_used..known.rare.partition_point(|rare| rare.size as usize <= self.largest)] {
            self.rare[usize::from(rare.value)].push(rare.size);
            self.rare_used += 1;
        }

        let steps = if threads > 1 && self.steps > 1 << 13 {
            // Values are dealt out in small runs, since their costs differ by size and by class.
            let mut hands: Vec<Vec<_>> = (0..threads).map(|_| Vec::new()).collect();
            marks.iter_mut().enumerate().for_each(|row| hands[row.0 / 8 % threads].push(row));
            hands.into_par_iter().map(|hand| mark_values(self, known, hand, budget)).sum()
        } else {
            mark_values(self, known, marks.iter_mut().enumerate().collect(), budget)
        };
        self.steps = steps?;
        budget.spend(10 * self.steps as u64)?;
        Ok((self.complete, self.rare_used))
    }

    /// Marks the heaps of the block that split into one of `parts` and a heap with the value `partner`.
    #[inline(always)]
    fn add(&self, marks: &mut Lanes, partner: usize, parts: &[u32], splits: &[Split]) {
        let (row, mut lanes) = (&self.rows[partner * self.stride..][..self.stride], *marks);
        for split in splits {
            let origin = self.filled + self.reach - self.origin - split.take;
            for &part in parts {
                // A part and a take together are within reach.
                let bit = origin.wrapping_sub(part as usize);
                let bytes = &row[bit / 8..][..8 * WORDS + 1];
                let (low, high, shift) = (bytes.as_chunks::<8>().0, bytes[1..].as_chunks::<8>().0, bit % 8);
                for (index, lane) in lanes.iter_mut().enumerate() {
                    *lane |= u64::from_le_bytes(low[index]) >> shift | u64::from_le_bytes(high[index]) << (8 - shift);
                }
            }
        }
        *marks = lanes;
    }
}

/// The search for splits of one value, among the heaps for which it is not common.
struct Hunt {
    /// Steps that it may still take without marking a heap.
    credit: f32,
    unmarked: u32,
    /// Steps since the last look at what is unmarked.
    steps: usize,
}

/// Sets the lanes of each value to heaps of the block that have it as an option. Returns the number of steps.
/// The partners' rows are taken one at a time, so that each is read from the nearest cache.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl+bmi1+bmi2+popcnt", "x86_64+avx2+bmi1+bmi2+popcnt"))]
fn mark_values(rows: &Rows, known: &Known, values: Vec<(usize, &mut Lanes)>, budget: &Budget) -> Result<usize> {
    const EVEN: u64 = u64::MAX / 3;
    let (splits, mut steps, mut checked) = (&known.splits[..], 0, 0);
    let (mut commons, mut searches) = (Vec::new(), Vec::new());
    let mut values = values;
    for (index, (value, lanes)) in values.iter_mut().enumerate() {
        lanes.fill(0);
        let is_common =
            |lane| *value < rows.complete as usize && known.space.is_common(*value as u32, rows.filled + lane);
        let common = if is_common(0) { EVEN } else { 0 } | if is_common(1) { !EVEN } else { 0 };
        if common != 0 {
            commons.push((index, *value));
        }
        if common != u64::MAX && *value < rows.worth.len() {
            let search = Hunt { credit: patience(rows.worth[*value]), unmarked: BLOCK as u32, steps: 0 };
            searches.push((index, *value, common, search));
        }
    }
    for partner in rows.partners.iter().map(|&partner| usize::from(partner)) {
        for &(index, value) in &commons {
            let parts = &rows.rare[value ^ partner];
            if !parts.is_empty() {
                rows.add(values[index].1, partner, parts, splits);
                steps += parts.len() * splits.len();
            }
        }
        let mut kept = 0;
        for at in 0..searches.len() {
            let (index, value, common, search) = &mut searches[at];
            for parts in rows.parts[*value ^ partner].rchunks(ROUND) {
                let lanes = &mut *values[*index].1;
                rows.add(lanes, partner, parts, splits);
                search.steps += parts.len() * splits.len();
                if search.steps >= ROUND {
                    let left = lanes.iter().fold(0u32, |sum, word| sum.wrapping_add((word | *common).count_zeros()));
                    let (worth, spent) = (rows.worth[*value], std::mem::take(&mut search.steps));
                    let credit = search.credit + (search.unmarked - left) as f32 * worth - spent as f32;
                    search.credit = credit.min(patience(worth)).min(left as f32 * worth);
                    (search.unmarked, steps) = (left, steps + spent);
                    if search.credit <= 0.0 {
                        break;
                    }
                }
            }
            if search.credit > 0.0 {
                searches.swap(kept, at);
                kept += 1;
            }
        }
        searches.truncate(kept);
        if steps > checked + (1 << 16) {
            budget.check()?;
            checked = steps;
        }
    }
    Ok(steps)
}

/// How many steps to go on for without a new mark, where a mark saves `worth` steps.
#[inline(always)]
fn patience(worth: f32) -> f32 {
    (4.0 * worth).clamp(ROUND as f32, 4096.0)
}
