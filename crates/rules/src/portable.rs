//! Hashes and random choices that do not depend on the width of `usize`. They break ties between formulas, and the
//! playground, which has 32 bits, must print the same ones as the command.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use fastrand::Rng;

/// A polynomial hash, with the multiplier of rustc-hash.
struct Polynomial(u64);

impl Hasher for Polynomial {
    fn finish(&self) -> u64 {
        self.0.rotate_left(26)
    }

    /// A slice of `usize` comes as bytes, of which only the zeros depend on the width.
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().filter(|&&byte| byte != 0).for_each(|&byte| self.write_u64(byte.into()));
    }

    fn write_u64(&mut self, word: u64) {
        self.0 = self.0.wrapping_add(word).wrapping_mul(0xf135_7aea_2e62_a9c5);
    }

    fn write_usize(&mut self, word: usize) {
        self.write_u64(word as u64);
    }
}

/// An arbitrary but fixed order.
pub fn fingerprint(value: &impl Hash) -> u64 {
    let mut hasher = Polynomial(0);
    value.hash(&mut hasher);
    hasher.finish()
}

/// A random index.
pub fn index(rng: &mut Rng, range: Range<usize>) -> usize {
    rng.u64(range.start as u64..range.end as u64) as usize
}

/// Fisher and Yates's shuffle.
pub fn shuffle<T>(rng: &mut Rng, items: &mut [T]) {
    (1..items.len()).for_each(|last| items.swap(last, index(rng, 0..last + 1)));
}
