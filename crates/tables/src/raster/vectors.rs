//! What the kernels need of an instruction set.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::sets::summary;

/// Words that are tested one by one before the vectors are tried, and words that these then cover.
const TRIES: usize = 3;
pub const STRETCH: usize = 32;

/// Work that is compiled once for each instruction set.
pub trait Kernel {
    type Output;

    /// Must be `#[inline(always)]`, to take on the instruction set of its caller.
    fn run(self, vectors: impl Vectors) -> Self::Output;
}

/// 256 bits.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Wide(pub [u64; 4]);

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

    fn or(self, a: Wide, b: Wide) -> Wide;
}
