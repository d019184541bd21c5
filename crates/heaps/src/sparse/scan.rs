//! Looking for a split of the next heap that has one given value.

use multiversion::multiversion;
use rayon::prelude::*;

use super::known::{Part, Split};
use super::stamps::GROUP;

/// Splits compared between two tests for a hit.
const STRIDE: usize = 128;
/// Splits in one thread's share of a long scan.
const SHARE: usize = 1 << 18;

/// The values of heaps …, 3, 2, 1. Beside the sequence itself, it lines up the two parts of every split.
#[derive(Default)]
pub struct Mirror(Vec<u16>);

impl Mirror {
    /// Makes sure that heaps up to `size` are held.
    pub fn cover(&mut self, values: &[u16], size: usize) {
        if self.0.len() < size {
            self.0 = Vec::new();
            self.0 = values[1..values.len().min(size + size / 4 + 1)].iter().rev().copied().collect();
        }
    }

    /// The values of the smaller and of the larger part, for the splits whose smaller part is at most `most`.
    #[inline(always)]
    fn parts<'a>(&'a self, values: &'a [u16], split: Split, most: usize) -> (&'a [u16], &'a [u16]) {
        let rest = values.len() - split.take;
        let count = most.min((rest - usize::from(split.unequal)) / 2);
        (&self.0[self.0.len() - count..], &values[rest - count..rest])
    }

    /// Whether any split has the value.
    #[inline(always)]
    pub fn any_split(&self, values: &[u16], split: Split, value: u16, parallel: bool) -> bool {
        let (small, large) = self.parts(values, split, usize::MAX);
        if !parallel || small.len() < 2 * SHARE {
            return has_sum(small, large, value);
        }
        small.par_rchunks(SHARE).zip(large.par_rchunks(SHARE)).any(|(small, large)| share_has_sum(small, large, value))
    }

    /// Whether a split of a heap to come has the value, with both parts among the `values`.
    #[inline(always)]
    pub fn far_split(&self, values: &[u16], heap: usize, split: Split, value: u16) -> bool {
        let rest = heap - split.take;
        let (most, least) = ((rest - usize::from(split.unequal)) / 2, rest.saturating_sub(values.len()));
        least < most
            && has_sum(&self.0[self.0.len() - most..self.0.len() - least], &values[rest - most..rest - least], value)
    }

    /// Whether the value is found among splits that include all those the sieve leaves out for a block at `start`.
    #[inline(always)]
    pub fn near_split(&self, values: &[u16], split: Split, start: usize, value: u16) -> bool {
        let most = (values.len() - start + GROUP).next_multiple_of(STRIDE);
        let (small, large) = self.parts(values, split, most);
        has_sum(small, large, value)
    }
}

/// Whether the slices have the nim-sum at some index. It starts at the end, where rare parts are dense.
#[inline(always)]
fn has_sum(small: &[u16], large: &[u16], value: u16) -> bool {
    let ((small_rest, small), (large_rest, large)) = (small.as_rchunks::<STRIDE>(), large.as_rchunks::<STRIDE>());
    for (small, large) in small.iter().zip(large).rev() {
        if hits(small, large, value) {
            return true;
        }
    }
    hits(small_rest, large_rest, value)
}

#[inline(always)]
fn hits(small: &[u16], large: &[u16], value: u16) -> bool {
    let mut least = u16::MAX;
    for (a, b) in small.iter().zip(large) {
        least = least.min(a ^ b ^ value);
    }
    least == 0
}

#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl+bmi1+bmi2+popcnt", "x86_64+avx2+bmi1+bmi2+popcnt"))]
fn share_has_sum(small: &[u16], large: &[u16], value: u16) -> bool {
    has_sum(small, large, value)
}

/// Whether a split with one of the rare heaps as a part has the common value. Its parts cannot be equal.
#[inline(always)]
pub fn with_part(values: &[u16], rare: &[Part], splits: &[Split], value: u16) -> bool {
    !rare.is_empty()
        && splits.iter().any(|split| {
            let rest = values.len() - split.take;
            let mut parts = rare.iter().take_while(|part| (part.size as usize) < rest);
            parts.any(|part| values[rest.wrapping_sub(part.size as usize)] ^ part.value == value)
        })
}
