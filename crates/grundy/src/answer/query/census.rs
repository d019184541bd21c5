//! How many positions have each Grundy value, where the values may be far too many to list.

use grundy_automata::Spread;
use grundy_rules::{Budget, Int, Result};
use num_bigint::BigInt;

/// The number of positions of each value: in `counts` and `runs` together, or else in `tree`.
#[derive(Clone, Default)]
pub struct Census {
    pub counts: Vec<Int>,
    /// Each adds a position for every `step`-th value from the first to the last.
    pub runs: Vec<(Int, Int)>,
    pub step: u64,
    /// By the bits of the value.
    pub tree: Option<Spread>,
}

impl Census {
    pub fn add(&mut self, value: &Int, count: &Int, budget: &Budget) -> Result<()> {
        let value = value.to_u64().unwrap_or(u64::MAX);
        budget.fits(u128::from(value) * 64)?;
        self.counts.resize(self.counts.len().max(value as usize + 1), Int::ZERO);
        self.counts[value as usize] = &self.counts[value as usize] + count;
        Ok(())
    }

    /// How many positions there are.
    pub fn total(&self) -> Int {
        if let Some(tree) = &self.tree {
            return weights(tree)[0][0].clone().into();
        }
        let length =
            |(first, last): &(Int, Int)| (last - first).div_mod(&self.step.into()).unwrap_or_default().0 + Int::ONE;
        self.runs.iter().map(length).fold(self.counts.iter().sum(), |total: Int, length| total + length)
    }

    /// No value is larger.
    pub fn highest(&self) -> Int {
        if let Some(tree) = &self.tree {
            let (mut branch, mut highest) = (0, Int::ZERO);
            for (forks, below) in tree.forks.iter().zip(&weights(tree)[1..]) {
                let bit = usize::from(below[forks[branch][1]].bits() > 0);
                (branch, highest) = (forks[branch][bit], &highest + &highest + bit.into());
            }
            return highest;
        }
        self.runs.iter().map(|run| run.1.clone()).fold(self.early().into(), Int::max)
    }

    /// No value outside the runs is larger.
    pub fn early(&self) -> u64 {
        self.counts.len().saturating_sub(1) as u64
    }

    /// What a block of values has in common with every other that has the same counts: its branch, its start, or within
    /// all the runs the residue of that. `None` if the block is empty.
    pub fn first_alike(&self, start: &Int, size: &Int) -> Option<(bool, Int)> {
        if let Some(tree) = &self.tree {
            return branch(tree, start, size.bits() - 1).map(|branch| (true, branch.into()));
        }
        let (end, is_late) = (start + size, *start >= self.counts.len().into());
        if is_late && self.runs.iter().all(|(first, last)| end <= *first || last < start) {
            return None;
        }
        let is_within = is_late && self.runs.iter().all(|(first, last)| first <= start && end <= *last);
        Some((
            is_within,
            start.div_mod(&self.step.into()).filter(|_| is_within).map_or(start.clone(), |(_, residue)| residue),
        ))
    }

    /// The counts of so many values from `start` on.
    pub fn block(&self, start: &Int, size: usize) -> Vec<Int> {
        if let Some(tree) = &self.tree {
            let count =
                |value: usize| branch(tree, &(start + &value.into()), 0).map(|end| tree.counts[end].clone().into());
            return (0..size).map(|value| count(value).unwrap_or_default()).collect();
        }
        let skipped = start.to_u64().map_or(usize::MAX, |start| start as usize);
        let mut block: Vec<Int> = self.counts.iter().skip(skipped).take(size).cloned().collect();
        block.resize(size, Int::ZERO);
        let offset = |value: Int| value.clamp(Int::ZERO, size.into()).to_u64().unwrap_or(0) as usize;
        for (first, last) in &self.runs {
            let ahead = first - start;
            let first = ahead.div_mod(&self.step.into()).unwrap_or_default().1.max(ahead);
            for index in (offset(first)..offset(last - start + Int::ONE)).step_by(self.step as usize) {
                block[index] = &block[index] + &Int::ONE;
            }
        }
        block
    }
}

/// The branch that holds the `2^low` values from `start` on, or all the values of the tree if they are fewer.
fn branch(tree: &Spread, start: &Int, low: u64) -> Option<usize> {
    let (start, height) = (start.to_big(), tree.forks.len() as u64);
    let bits = (low..height).rev().map(|place| usize::from(start.bit(place)));
    (start.bits() <= height).then(|| tree.forks.iter().zip(bits).fold(0, |branch, (forks, bit)| forks[branch][bit]))
}

/// For each place of the tree and then for its end, how many positions each branch holds.
fn weights(tree: &Spread) -> Vec<Vec<BigInt>> {
    let mut weights = vec![tree.counts.clone()];
    for forks in tree.forks.iter().rev() {
        let below = &weights[weights.len() - 1];
        weights.push(forks.iter().map(|fork| &below[fork[0]] + &below[fork[1]]).collect());
    }
    weights.reverse();
    weights
}
