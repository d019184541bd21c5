//! Sets of sums of heaps as decision diagrams, and the set of those that are lost under misère play.
//!
//! Each kind of heap has a level. A node tells, for 0, 1, 2, … heaps of its kind, which node of the level below holds the
//! rest of the sum. Where the quotient is finite, that sequence repeats (Weimerskirch, *An algorithm for computing
//! indistinguishability quotients in misère impartial combinatorial games*).
//!
//! The lost sums with `d` heaps of a kind are those of a smaller game, in which some sums are won outright: by a move in
//! one of the `d` heaps, or in a larger one. Few of those moves are needed for the answer. They are kept as its *core*, so
//! the answer serves wherever they are on offer and no other move spoils it.

use fixedbitset::FixedBitSet;
use grundy_rules::{Budget, Error, Result};
use indexmap::IndexSet;
use num_integer::Integer;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// An index in a level. Below the first level, 0 is the empty set and 1 holds the empty sum.
pub type Node = u32;
/// The levels of the heaps that a move leaves.
pub type Parts = Vec<usize>;

const UNKNOWN: Node = Node::MAX;
/// No level has more nodes, and so no quotient more elements.
pub const MOST_NODES: usize = 20_000;
/// A sequence that has not repeated by then most likely belongs to an infinite quotient.
const LONGEST_LASSO: usize = 256;

/// A sequence that goes back to the index `again` after its last member.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Lasso {
    members: Vec<Node>,
    again: usize,
}

impl Lasso {
    /// The shortest form of the same sequence.
    fn new(mut members: Vec<Node>, mut again: usize) -> Lasso {
        let cycle = &members[again..];
        let repeats = |&step: &usize| cycle.len().is_multiple_of(step) && cycle[step..] == cycle[..cycle.len() - step];
        members.truncate(again + (1..cycle.len()).find(repeats).unwrap_or(cycle.len()));
        while again > 0 && members.last() == Some(&members[again - 1]) {
            members.pop();
            again -= 1;
        }
        Lasso { members, again }
    }

    fn period(&self) -> usize {
        self.members.len() - self.again
    }

    fn at(&self, index: usize) -> Node {
        self.members[if index < self.members.len() { index } else { self.again + (index - self.again) % self.period() }]
    }
}

#[derive(Default)]
struct Level {
    moves: Vec<Parts>,
    nodes: IndexSet<Lasso, FxBuildHasher>,
    /// For each node, those that share a sum with it.
    meets: Vec<FixedBitSet>,
    /// For each node and each level up to this, what [`Diagram::beside`] gave.
    beside: Vec<Node>,
    /// For each node that has been an answer, its cores.
    cores: Vec<Vec<Vec<Node>>>,
    /// For a node of the level below, the sums that reach it together with what a move in this heap leaves.
    reaching: FxHashMap<Node, Vec<Node>>,
}

pub struct Diagram {
    /// Level 0 has no heap.
    levels: Vec<Level>,
    /// For each level, the set of the empty sum alone, and the empty set.
    ends: Vec<[Node; 2]>,
    bytes: u128,
}

impl Diagram {
    pub fn new() -> Diagram {
        let meets = vec![FixedBitSet::new(), FixedBitSet::from_iter([1])];
        Diagram { levels: vec![Level { meets, ..Level::default() }], ends: vec![[1, 0]], bytes: 0 }
    }

    pub fn top(&self) -> usize {
        self.levels.len() - 1
    }

    /// Adds a level for a heap with these moves, which are some.
    pub fn push(&mut self, moves: Vec<Parts>) {
        let [only, none] = self.ends[self.top()];
        self.levels.push(Level { moves, ..Level::default() });
        let ends =
            [vec![only, none], vec![none]].map(|own| self.node(self.top(), Lasso::new(own.clone(), own.len() - 1)));
        self.ends.push(ends);
    }

    /// The sums of the heaps up to the level that are lost. The empty sum is won outright.
    pub fn lost(&mut self, level: usize, budget: &Budget) -> Result<Node> {
        self.solve(level, &[self.ends[level][0]], budget).map(|(lost, _)| lost)
    }

    /// The sums of the next misère Grundy value, given those of all lower ones: they are lost beside that nim-heap.
    pub fn next_value(&mut self, level: usize, lower: &[Node], budget: &Budget) -> Result<Node> {
        self.solve(level, &sorted(lower.to_vec()), budget).map(|(lost, _)| lost)
    }

    pub fn holds_empty_sum(&self, level: usize, node: Node) -> bool {
        self.levels[level].meets[node as usize].contains(self.ends[level][0] as usize)
    }

    /// The sums that are in the set once a heap is added to them.
    pub fn beside(&mut self, level: usize, node: Node, heap: usize) -> Node {
        let place = node as usize * level + heap - 1;
        if self.levels[level].beside[place] == UNKNOWN {
            let own = self.levels[level].nodes[node as usize].clone();
            let members = match heap == level {
                true => (1..=own.members.len()).map(|index| own.at(index)).collect(),
                false => own.members.iter().map(|&member| self.beside(level - 1, member, heap)).collect(),
            };
            self.levels[level].beside[place] = self.node(level, Lasso::new(members, own.again));
        }
        self.levels[level].beside[place]
    }

    fn node(&mut self, level: usize, lasso: Lasso) -> Node {
        let [below, own] = &mut self.levels[level - 1..=level] else { unreachable!("these are two levels") };
        let (index, is_new) = own.nodes.insert_full(lasso);
        if is_new {
            let (new, mut meets) = (&own.nodes[index], FixedBitSet::with_capacity(index + 1));
            for (other, old) in own.nodes.iter().enumerate() {
                let mut counts = 0..new.again.max(old.again) + new.period().lcm(&old.period());
                if counts.any(|count| below.meets[new.at(count) as usize].contains(old.at(count) as usize)) {
                    meets.insert(other);
                    own.meets.get_mut(other).into_iter().for_each(|row| row.grow_and_insert(index));
                }
            }
            own.meets.push(meets);
            own.beside.resize(own.nodes.len() * level, UNKNOWN);
            own.cores.push(Vec::new());
            self.bytes += (200 + 8 * level + index / 2) as u128;
        }
        index as Node
    }

    /// Fails at the limits, and charges for about so many steps.
    pub fn afford(&self, level: usize, steps: usize, budget: &Budget) -> Result<()> {
        if self.levels[level].nodes.len() > MOST_NODES {
            return Err(Error::reach(format!("the quotient has more than the limit of {MOST_NODES} elements")));
        }
        budget.fits(self.bytes)?;
        Ok(budget.spend(steps as u64)?)
    }

    fn reaching(&mut self, level: usize, lost: Node) -> Vec<Node> {
        if !self.levels[level].reaching.contains_key(&lost) {
            let moves = std::mem::take(&mut self.levels[level].moves);
            let sets =
                moves.iter().map(|parts| parts.iter().fold(lost, |set, &part| self.beside(level - 1, set, part)));
            let sets = sorted(sets.collect());
            self.bytes += 64 + 4 * sets.len() as u128;
            self.levels[level].moves = moves;
            self.levels[level].reaching.insert(lost, sets);
        }
        self.levels[level].reaching[&lost].clone()
    }

    /// An earlier answer that is right for these sets too, with its core.
    fn recall(&self, level: usize, won: &[Node], steps: &mut usize) -> Option<(Node, Vec<Node>)> {
        let own = &self.levels[level];
        let [mut spoilt, mut offered] = [0; 2].map(|_| FixedBitSet::with_capacity(own.nodes.len()));
        for &set in won {
            spoilt.union_with(&own.meets[set as usize]);
            offered.insert(set as usize);
        }
        spoilt.zeroes().find_map(|lost| {
            *steps += 2 + 4 * own.cores[lost].len();
            let core = own.cores[lost].iter().rfind(|core| core.iter().all(|&set| offered.contains(set as usize)))?;
            Some((lost as Node, core.clone()))
        })
    }

    /// The lost sums if those of the sets `won` are won outright, and the sets that are needed for that.
    fn solve(&mut self, level: usize, won: &[Node], budget: &Budget) -> Result<(Node, Vec<Node>)> {
        if level == 0 {
            return Ok(if won.contains(&1) { (0, vec![1]) } else { (1, Vec::new()) });
        }
        let mut steps = 200 + 60 * won.len();
        let known = self.recall(level, won, &mut steps);
        self.afford(level, steps, budget)?;
        if let Some(known) = known {
            return Ok(known);
        }
        let lassos = || won.iter().map(|&set| &self.levels[level].nodes[set as usize]);
        let again = lassos().map(|own| own.again).max().unwrap_or(0);
        let period = lassos().fold(1, |period: usize, own| period.lcm(&own.period()).min(LONGEST_LASSO + 1));
        let (mut members, mut core, mut seen) = (Vec::new(), Vec::new(), Vec::new());
        for count in 0..=LONGEST_LASSO {
            let state = (if count < again { count } else { again + (count - again) % period }, members.last().copied());
            if let Some(first) = seen.iter().position(|own| *own == state) {
                let lost = self.node(level, Lasso::new(members, first));
                self.bytes += 48 + 4 * core.len() as u128;
                self.levels[level].cores[lost as usize].push(core.clone());
                return Ok((lost, core));
            }
            seen.push(state);
            let own = state.1.map_or(Vec::new(), |fewer| self.reaching(level, fewer));
            let rest = |this: &Self, set: Node| this.levels[level].nodes[set as usize].at(count);
            let offered = sorted(won.iter().map(|&set| rest(self, set)).chain(own.iter().copied()).collect());
            let (lost, needed) = self.solve(level - 1, &offered, budget)?;
            for needed in needed.into_iter().filter(|needed| own.binary_search(needed).is_err()) {
                if core.iter().all(|&set| rest(self, set) != needed) {
                    core.extend(won.iter().find(|&&set| rest(self, set) == needed));
                }
            }
            members.push(lost);
        }
        Err(Error::reach(format!(
            "the outcomes do not repeat within {LONGEST_LASSO} equal heaps, so the quotient may be infinite"
        )))
    }
}

fn sorted(mut nodes: Vec<Node>) -> Vec<Node> {
    nodes.sort_unstable();
    nodes.dedup();
    nodes
}
