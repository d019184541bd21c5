//! An array of numbers that only rise, with a search for the next one below a threshold.

use grundy_rules::{Budget, Limit};

use crate::grid::zeros;

const FAN: usize = 16;

/// The array, under levels that each hold the minima of blocks of the one below.
pub struct Tree {
    /// The levels, the array first. Each ends with at least one 0, which stops every search.
    nodes: Vec<u32>,
    lines: usize,
}

/// The last long run that a search crossed, and its threshold. Searches from row to row cross much the same run.
pub type Run = (usize, usize, u32);

/// The length of a level with this many entries, padding included.
fn padded(entries: usize) -> usize {
    (entries + 1).next_multiple_of(FAN)
}

fn level_lengths(lines: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(padded(lines)), |&length| (length > FAN).then(|| padded(length / FAN)))
}

impl Tree {
    pub fn bytes(lines: usize) -> usize {
        4 * level_lengths(lines).sum::<usize>()
    }

    /// All zeros.
    pub fn new(lines: usize, budget: &Budget) -> Result<Tree, Limit> {
        Ok(Tree { nodes: zeros(Tree::bytes(lines) / 4, budget)?, lines })
    }

    /// Raises an entry to at least `value`.
    pub fn raise(&mut self, mut index: usize, mut value: u32) {
        let mut start = 0;
        for length in level_lengths(self.lines) {
            if self.nodes[start + index] >= value {
                return;
            }
            self.nodes[start + index] = value;
            index /= FAN;
            value = self.nodes[start + index * FAN..][..FAN].iter().fold(u32::MAX, |least, &node| least.min(node));
            start += length;
        }
    }

    /// The first index from `from` on whose entry is below a positive `threshold`; the length if there is none.
    #[inline]
    pub fn next_below(&self, from: usize, threshold: u32, run: &mut Run) -> usize {
        if self.nodes[from] < threshold {
            return from;
        }
        let (start, end, crossed) = *run;
        let resumes = (start..=end).contains(&from) && threshold <= crossed;
        let found = self.search(0, padded(self.lines), if resumes { end } else { from }, threshold);
        if resumes || found - from > FAN {
            *run = (if resumes { start } else { from }, found, threshold);
        }
        found
    }

    /// The same on the level at `start`.
    fn search(&self, start: usize, length: usize, from: usize, threshold: u32) -> usize {
        let within = |from: usize| {
            let block = &self.nodes[start + from..start + (from / FAN + 1) * FAN];
            block.iter().position(|&node| node < threshold).map(|offset| from + offset)
        };
        within(from)
            .or_else(|| within(FAN * self.search(start + length, padded(length / FAN), from / FAN + 1, threshold)))
            .unwrap_or(self.lines)
    }
}
