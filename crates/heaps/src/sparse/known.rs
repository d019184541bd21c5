//! What the parts of the engine share.

use crate::space::Space;

/// The largest take that the engine accepts.
pub const TAKE: u64 = 1 << 13;
pub const WORDS: usize = 32;
/// Heaps in a block.
pub const BLOCK: usize = 64 * WORDS;

/// One bit for each heap of the block.
pub type Lanes = [u64; WORDS];

#[derive(Clone, Copy)]
pub struct Split {
    pub take: usize,
    pub unequal: bool,
}

/// A heap and its value; or, as a move, a distance back and what to add to the value found there.
#[derive(Clone, Copy)]
pub struct Part {
    pub size: u32,
    pub value: u16,
}

/// What is known of the game and of the heaps so far.
#[derive(Default)]
pub struct Known {
    /// The takes that leave one heap.
    pub takes: Vec<usize>,
    pub splits: Vec<Split>,
    /// Whether some split must be unequal.
    pub unequal: bool,
    /// With mask 0 no value is common, and `rare` is not kept: that is the plain mex.
    pub space: Space,
    /// Every rare heap from 1 up, in order.
    pub rare: Vec<Part>,
}
