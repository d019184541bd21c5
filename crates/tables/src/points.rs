//! Lists of positions.

/// Positions in lexicographic order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Points {
    pub(crate) dimension: usize,
    pub(crate) flat: Vec<u64>,
}

impl Points {
    /// The coordinates of all the points, one point after another.
    #[doc(hidden)]
    pub fn into_flat(self) -> Vec<u64> {
        self.flat
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.flat.len() / self.dimension
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.flat.is_empty()
    }

    /// The positions.
    pub fn iter(&self) -> std::slice::ChunksExact<'_, u64> {
        self.flat.chunks_exact(self.dimension)
    }

    /// Whether the tuple is among them.
    pub fn contains(&self, tuple: &[u64]) -> bool {
        let (mut low, mut high) = (0, self.len());
        while low < high {
            let middle = low.midpoint(high);
            match self.flat[middle * self.dimension..][..self.dimension].cmp(tuple) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Equal => return true,
                std::cmp::Ordering::Greater => high = middle,
            }
        }
        false
    }
}
