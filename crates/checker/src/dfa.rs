//! Automata over tuples of digits, whose transitions are binary decision diagrams, as in MONA.
//!
//! Each state has a diagram that tests the bits of one letter and ends in the next state. Every operation explores a
//! new automaton and then minimises it by Moore's algorithm.

use std::hash::Hash;

use grundy_rules::{Budget, Error, Result};
use rustc_hash::FxHashMap;

/// A variable over the naturals. Its digit is read as the bits `8 * track..8 * track + 8`, the highest first.
pub type Track = u64;

/// Twice a state, or one more than twice the index of a node.
type Edge = u32;

/// State 0, which rejects whatever follows, and the edge to it.
const DEAD: u32 = 0;

/// Bounds the depth of every recursion over a diagram.
const MOST_TRACKS: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Node {
    bit: u64,
    branches: [Edge; 2],
}

/// Nodes, each after those that it points to.
#[derive(Clone, Default)]
struct Diagram(Vec<Node>);

impl Diagram {
    fn node(&self, edge: Edge) -> Option<Node> {
        (edge % 2 == 1).then(|| self.0[edge as usize / 2])
    }

    /// The first bit that any of the edges tests.
    fn top(&self, edges: &[Edge]) -> Option<u64> {
        edges.iter().filter_map(|&edge| Some(self.node(edge)?.bit)).min()
    }

    /// Follows the edge if it tests `bit`.
    fn given(&self, edge: Edge, bit: u64, value: usize) -> Edge {
        self.node(edge).filter(|node| node.bit == bit).map_or(edge, |node| node.branches[value])
    }
}

/// A diagram under construction, in which equal functions are equal edges.
#[derive(Default)]
struct Shared {
    diagram: Diagram,
    known: FxHashMap<Node, Edge>,
}

impl Shared {
    fn branch(&mut self, bit: u64, branches: [Edge; 2]) -> Edge {
        if branches[0] == branches[1] {
            return branches[0];
        }
        *self.known.entry(Node { bit, branches }).or_insert_with_key(|&node| {
            self.diagram.0.push(node);
            self.diagram.0.len() as Edge * 2 - 1
        })
    }
}

/// An automaton under construction, whose states are named by keys.
struct Builder<'a, K> {
    shared: Shared,
    keys: Vec<K>,
    states: FxHashMap<K, u32>,
    budget: &'a Budget,
    bytes: u64,
}

impl<K: Clone + Eq + Hash> Builder<'_, K> {
    fn state(&mut self, key: K) -> Edge {
        2 * *self.states.entry(key).or_insert_with_key(|key| {
            self.keys.push(key.clone());
            self.keys.len() as u32
        })
    }

    /// Accounts for a node or a state, with its table entries and a key of so many bytes.
    fn spend(&mut self, bytes: usize) -> Result<()> {
        let before = self.bytes;
        self.bytes += 200 + 3 * bytes as u64;
        if before >> 18 != self.bytes >> 18 {
            self.budget.spend(1000)?;
            // The cap keeps the count of nodes within an `Edge`.
            self.budget.with_memory(self.budget.memory().min(1 << 37)).fits(self.bytes.into())?;
        }
        Ok(())
    }

    /// The function that is `branches[0]` or `branches[1]`, by `bit`, wherever `bit` falls in their order.
    fn select(&mut self, bit: u64, branches: [Edge; 2], memo: &mut FxHashMap<Node, Edge>) -> Result<Edge> {
        if let Some(&known) = memo.get(&Node { bit, branches }) {
            return Ok(known);
        }
        self.spend(0)?;
        let top = self.shared.diagram.top(&branches).map_or(bit, |top| top.min(bit));
        let mut below = [DEAD; 2];
        for (value, edge) in below.iter_mut().enumerate() {
            let rest = branches.map(|edge| self.shared.diagram.given(edge, top, value));
            *edge = if top == bit { rest[value] } else { self.select(bit, rest, memo)? };
        }
        let edge = self.shared.branch(top, below);
        memo.insert(Node { bit, branches }, edge);
        Ok(edge)
    }
}

/// A minimal automaton that reads the most significant digits first.
#[derive(Clone)]
pub struct Dfa {
    /// Increasing.
    pub tracks: Vec<Track>,
    pub start: u32,
    diagram: Diagram,
    /// For each state, whether it accepts and where it goes.
    states: Vec<(bool, Edge)>,
}

/// What to keep of two sets. None keeps a word that is in neither.
#[derive(Clone, Copy, PartialEq)]
pub enum Keep {
    Both,
    Either,
    OnlyFirst,
    OnlyOne,
}

impl Keep {
    pub fn of(self, first: bool, second: bool) -> bool {
        match self {
            Keep::Both => first && second,
            Keep::Either => first || second,
            Keep::OnlyFirst => first && !second,
            Keep::OnlyOne => first != second,
        }
    }
}

/// `row` says of a key whether it accepts and where it goes.
fn explore<K: Clone + Eq + Hash>(
    tracks: Vec<Track>,
    start: K,
    budget: &Budget,
    mut row: impl FnMut(&mut Builder<K>, K) -> Result<(bool, Edge)>,
) -> Result<Dfa> {
    budget.spend(1000)?;
    if tracks.len() > MOST_TRACKS {
        return Err(Error::reach(format!("an automaton has more than {MOST_TRACKS} tracks")));
    }
    let mut builder =
        Builder { shared: Shared::default(), keys: Vec::new(), states: FxHashMap::default(), budget, bytes: 0 };
    builder.state(start);
    let mut states = vec![(false, DEAD)];
    while let Some(key) = builder.keys.get(states.len() - 1).cloned() {
        builder.spend(size_of::<K>())?;
        states.push(row(&mut builder, key)?);
    }
    let diagram = std::mem::take(&mut builder.shared.diagram);
    drop((builder, row));
    Dfa { tracks, start: 1, diagram, states }.minimal(budget)
}

/// Reads the digit of one track, given as its index; `None` rejects.
pub type Step<'a, K> = &'a dyn Fn(&K, usize, u8) -> Result<Option<K>>;

impl Dfa {
    /// The automaton without tracks.
    pub fn constant(value: bool) -> Dfa {
        let states = vec![(false, DEAD), (true, 2)];
        Dfa { tracks: Vec::new(), start: value.into(), diagram: Diagram::default(), states }
    }

    /// The automaton on tracks `0..width` whose states are the keys reached from `start` by whole letters.
    pub fn build<K: Clone + Eq + Hash>(
        (width, digits): (usize, u8),
        start: K,
        step: Step<K>,
        accepts: impl Fn(&K) -> bool,
        budget: &Budget,
    ) -> Result<Dfa> {
        fn letter<K: Clone + Eq + Hash>(
            builder: &mut Builder<K>,
            memos: &mut [FxHashMap<K, Edge>],
            (track, digits): (usize, u8),
            key: K,
            step: Step<K>,
        ) -> Result<Edge> {
            let Some((memo, later)) = memos.split_first_mut() else { return Ok(builder.state(key)) };
            if let Some(&known) = memo.get(&key) {
                return Ok(known);
            }
            builder.spend(size_of::<K>() + 30 * usize::from(digits))?;
            let mut edges = vec![DEAD; usize::from(digits).next_power_of_two()];
            for digit in 0..digits {
                if let Some(next) = step(&key, track, digit)? {
                    edges[usize::from(digit)] = letter(builder, later, (track + 1, digits), next, step)?;
                }
            }
            for bit in (0..8).rev().take(edges.len().ilog2() as usize).map(|bit| 8 * track as u64 + bit) {
                edges = edges.chunks(2).map(|pair| builder.shared.branch(bit, [pair[0], pair[1]])).collect();
            }
            memo.insert(key, edges[0]);
            Ok(edges[0])
        }
        let mut memos = vec![FxHashMap::default(); width];
        explore((0..width as Track).collect(), start, budget, move |builder, key| {
            Ok((accepts(&key), letter(builder, &mut memos, (0, digits), key, step)?))
        })
    }

    pub fn is_empty(&self) -> bool {
        self.start == DEAD
    }

    pub fn len(&self) -> usize {
        self.states.len()
    }

    pub fn accepts(&self, state: u32) -> bool {
        self.states[state as usize].0
    }

    /// The state after the letter that has `digit(track)` on each track; `None` if nothing is accepted from there.
    pub fn next(&self, state: u32, digit: impl Fn(Track) -> u8) -> Option<u32> {
        let mut edge = self.states[state as usize].1;
        while let Some(Node { bit, branches }) = self.diagram.node(edge) {
            edge = branches[usize::from(digit(bit / 8) >> (7 - bit % 8) & 1)];
        }
        (edge != DEAD).then_some(edge / 2)
    }

    /// Splits classes of states until the members of each agree on the class that every letter leads to.
    fn minimal(self, budget: &Budget) -> Result<Dfa> {
        let (mut class, mut count) = (self.states.iter().map(|state| u32::from(state.0)).collect::<Vec<_>>(), 0);
        let (mut shared, mut images, mut rows) = (Shared::default(), Vec::new(), FxHashMap::default());
        loop {
            budget.spend(1000)?;
            shared.diagram.0.clear();
            shared.known.clear();
            images.clear();
            rows.clear();
            let image = |edge: Edge, images: &[Edge]| match edge % 2 {
                0 => 2 * class[edge as usize / 2],
                _ => images[edge as usize / 2],
            };
            for node in &self.diagram.0 {
                images.push(shared.branch(node.bit, node.branches.map(|edge| image(edge, &images))));
            }
            let mut states = Vec::new();
            let number = |&(accepts, edge): &(bool, Edge)| {
                *rows.entry((accepts, image(edge, &images))).or_insert_with_key(|&row| {
                    states.push(row);
                    states.len() as u32 - 1
                })
            };
            let finer: Vec<u32> = self.states.iter().map(number).collect();
            // Classes are numbered by their first member, so a round that splits none also renumbers none.
            if states.len() == count {
                return Ok(Dfa { start: class[self.start as usize], diagram: shared.diagram, states, ..self });
            }
            (class, count) = (finer, states.len());
        }
    }

    /// The product automaton, on the tracks of both.
    pub fn product(&self, other: &Dfa, keep: Keep, budget: &Budget) -> Result<Dfa> {
        fn pair(
            builder: &mut Builder<(u32, u32)>,
            memo: &mut FxHashMap<(Edge, Edge), Edge>,
            of: (&Diagram, &Diagram, Keep),
            (a, b): (Edge, Edge),
        ) -> Result<Edge> {
            if (a == DEAD || b == DEAD) && !of.2.of(a != DEAD, b != DEAD) {
                return Ok(DEAD);
            }
            let Some(bit) = of.0.top(&[a]).into_iter().chain(of.1.top(&[b])).min() else {
                return Ok(builder.state((a / 2, b / 2)));
            };
            if let Some(&known) = memo.get(&(a, b)) {
                return Ok(known);
            }
            builder.spend(0)?;
            let mut below = |value| pair(builder, memo, of, (of.0.given(a, bit, value), of.1.given(b, bit, value)));
            let branches = [below(0)?, below(1)?];
            let edge = builder.shared.branch(bit, branches);
            memo.insert((a, b), edge);
            Ok(edge)
        }
        let mut memo = FxHashMap::default();
        let tracks = sorted([&self.tracks[..], &other.tracks].concat());
        explore(tracks, (self.start, other.start), budget, move |builder, (a, b)| {
            let (a, b) = (self.states[a as usize], other.states[b as usize]);
            Ok((keep.of(a.0, b.0), pair(builder, &mut memo, (&self.diagram, &other.diagram, keep), (a.1, b.1))?))
        })
    }

    /// Adds to `into` the live edges that `edge` leads to, whatever the digit on `hidden` is.
    fn open(&self, edge: Edge, hidden: Track, into: &mut Vec<Edge>) {
        match self.diagram.node(edge) {
            Some(node) if node.bit / 8 == hidden => node.branches.iter().for_each(|&e| self.open(e, hidden, into)),
            _ if edge == DEAD => {}
            _ => into.push(edge),
        }
    }

    /// The subset construction's move from a set of edges.
    fn subset(
        &self,
        builder: &mut Builder<Vec<u32>>,
        memo: &mut FxHashMap<Vec<Edge>, Edge>,
        hidden: Track,
        edges: impl Iterator<Item = Edge>,
    ) -> Result<Edge> {
        let mut set = Vec::new();
        edges.for_each(|edge| self.open(edge, hidden, &mut set));
        let mut set = sorted(set);
        let Some(bit) = self.diagram.top(&set) else {
            set.iter_mut().for_each(|edge| *edge /= 2);
            let (known, bytes) = (builder.keys.len(), 4 * set.capacity());
            let edge = if set.is_empty() { DEAD } else { builder.state(set) };
            return builder.spend(bytes * (builder.keys.len() - known)).map(|()| edge);
        };
        if let Some(&known) = memo.get(&set) {
            return Ok(known);
        }
        builder.spend(2 * set.capacity())?;
        let mut branches = [DEAD; 2];
        for (value, branch) in branches.iter_mut().enumerate() {
            let below: Vec<Edge> = set.iter().map(|&edge| self.diagram.given(edge, bit, value)).collect();
            *branch = self.subset(builder, memo, hidden, below.into_iter())?;
        }
        let edge = builder.shared.branch(bit, branches);
        memo.insert(set, edge);
        Ok(edge)
    }

    /// The words that some digits on `hidden` extend to an accepted one, after any number of leading zeros: the hidden
    /// number may be longer than the others.
    pub fn project(&self, hidden: Track, budget: &Budget) -> Result<Dfa> {
        let (mut seen, mut pending) = (std::collections::BTreeSet::new(), vec![2 * self.start]);
        while let Some(edge) = pending.pop() {
            if edge != DEAD && seen.insert(edge) {
                match self.diagram.node(edge) {
                    Some(node) if node.bit / 8 == hidden => pending.extend(node.branches),
                    Some(node) => pending.push(node.branches[0]),
                    None => pending.push(self.states[edge as usize / 2].1),
                }
            }
        }
        let start: Vec<u32> = seen.into_iter().filter(|edge| edge % 2 == 0).map(|edge| edge / 2).collect();
        let tracks = self.tracks.iter().copied().filter(|&track| track != hidden).collect();
        let mut memo = FxHashMap::default();
        explore(tracks, start, budget, move |builder, set| {
            let edges: Vec<Edge> = set.iter().map(|&state| self.states[state as usize].1).collect();
            let edge = self.subset(builder, &mut memo, hidden, edges.into_iter())?;
            Ok((set.iter().any(|&state| self.accepts(state)), edge))
        })
    }

    /// The automaton with its `i`-th track called `names[i]`. Tracks given one name are made equal.
    pub fn renamed(&self, names: &[Track], budget: &Budget) -> Result<Dfa> {
        let rename = |bit: u64| 8 * names[self.tracks.partition_point(|&track| track < bit / 8)] + bit % 8;
        if names.is_sorted_by(|a, b| a < b) {
            let nodes = self.diagram.0.iter().map(|node| Node { bit: rename(node.bit), ..*node });
            let (diagram, states) = (Diagram(nodes.collect()), self.states.clone());
            return Ok(Dfa { tracks: names.to_vec(), start: self.start, diagram, states });
        }
        let (mut images, mut memo) = (Vec::new(), FxHashMap::default());
        explore(sorted(names.to_vec()), self.start, budget, move |builder, state| {
            let image = |builder: &mut Builder<u32>, edge: Edge, images: &[Edge]| match edge % 2 {
                0 => builder.state(edge / 2),
                _ => images[edge as usize / 2],
            };
            while let Some(node) = self.diagram.0.get(images.len()) {
                let branches = node.branches.map(|edge| image(builder, edge, &images));
                images.push(builder.select(rename(node.bit), branches, &mut memo)?);
            }
            let (accepts, edge) = self.states[state as usize];
            Ok((accepts, image(builder, edge, &images)))
        })
    }
}

/// In increasing order, without repeats.
pub fn sorted<T: Ord>(mut all: Vec<T>) -> Vec<T> {
    all.sort_unstable();
    all.dedup();
    all
}
