//! The lanes of a batch, as masks and as places in a grid.

/// Values in a batch.
pub const LANES: usize = 64;

/// The mask of the first `count` lanes.
#[inline]
pub fn first_lanes(count: usize) -> u64 {
    if count >= LANES { u64::MAX } else { (1 << count) - 1 }
}

/// The lanes of a mask.
#[inline]
pub fn lanes_of(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize % LANES);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

/// Where a batch of tuples lies in a grid.
#[derive(Clone)]
pub struct Places {
    /// The lanes whose tuple is in the grid.
    pub inside: u64,
    /// The lanes whose tuple consists of naturals, but is not in the grid.
    pub beyond: u64,
    /// The index of each tuple inside.
    pub index: [usize; LANES],
}

impl Default for Places {
    fn default() -> Self {
        Places { inside: 0, beyond: 0, index: [0; LANES] }
    }
}

impl Places {
    /// Visits each lane inside, and its index.
    #[inline(always)]
    pub fn each(&self, mut visit: impl FnMut(usize, usize)) {
        let unbroken = self.inside.trailing_ones() as usize;
        self.index[..unbroken].iter().enumerate().for_each(|(lane, &index)| visit(lane, index));
        lanes_of(self.inside & !first_lanes(unbroken)).for_each(|lane| visit(lane, self.index[lane]));
    }
}
