//! Automata that read one track's digit at a time.
//!
//! A letter of `t` digits is read in `t` steps, through one layer of nodes for each track; the nodes of layer 0 are the
//! states of the usual presentation. Minimising shares the nodes in between as a decision diagram would, so neither
//! many tracks nor a large base multiplies the size of a state.

use std::hash::Hash;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::{Limits, Result, Stop};

/// A variable over the natural numbers; in a relation, a track.
pub type Var = u32;

pub(crate) type Node = u32;

/// Rejects whatever follows; it belongs to every layer.
pub(crate) const DEAD: Node = 0;

/// A set of tuples of natural numbers, as a minimal automaton.
///
/// It accepts only greedy digit strings, and leading zeros never matter. Nodes are numbered canonically, layer by
/// layer, so equal sets over equal variables are equal values.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Relation {
    /// Increasing.
    pub(crate) vars: Vec<Var>,
    pub(crate) digits: usize,
    /// `digits` entries for each node.
    pub(crate) next: Vec<Node>,
    /// For [`DEAD`] and the nodes of layer 0.
    pub(crate) accepting: Vec<bool>,
    /// Where each layer starts, and the last one ends.
    pub(crate) layers: Vec<Node>,
}

/// A state's move on one letter: a digit for each track, and the state reached.
pub type Transition = (Vec<u8>, usize);

/// An automaton before minimisation. Node 0 is dead and node 1 is the start.
pub(crate) struct Draft {
    pub vars: Vec<Var>,
    pub digits: usize,
    pub next: Vec<Node>,
    pub accepting: Vec<bool>,
    pub layer: Vec<u8>,
}

impl Draft {
    pub fn new(vars: Vec<Var>, digits: usize) -> Result<Draft> {
        if vars.len() > usize::from(u8::MAX) {
            return Err(Stop::TooLarge);
        }
        Ok(Draft { vars, digits, next: vec![DEAD; digits], accepting: vec![false], layer: vec![0] })
    }

    /// Adds a node, whose row of `next` is to be pushed in its turn.
    pub fn add(&mut self, layer: usize, accepting: bool, limits: &Limits) -> Result<Node> {
        if self.layer.len() * self.digits.max(8) / 8 > limits.nodes.min(1 << 30) {
            return Err(Stop::TooLarge);
        }
        self.layer.push(layer as u8);
        self.accepting.push(accepting);
        Ok(self.layer.len() as Node - 1)
    }
}

impl Relation {
    /// The relation on no variables.
    pub fn constant(value: bool) -> Relation {
        let nodes = 1 + usize::from(value);
        Relation {
            vars: Vec::new(),
            digits: 0,
            next: Vec::new(),
            accepting: [false, true][..nodes].to_vec(),
            layers: vec![1, nodes as Node],
        }
    }

    /// Builds the automaton whose nodes are the keys that `step(key, track, digit)` reaches from `start`.
    pub(crate) fn explore<K: Clone + Eq + Hash>(
        vars: Vec<Var>,
        digits: usize,
        start: K,
        mut step: impl FnMut(&K, usize, u8) -> Result<Option<K>>,
        accepts: impl Fn(&K) -> bool,
        limits: &Limits,
    ) -> Result<Relation> {
        let tracks = vars.len();
        if tracks == 0 {
            return Ok(Relation::constant(accepts(&start)));
        }
        let mut draft = Draft::new(vars, digits)?;
        let mut seen: Vec<FxHashMap<K, Node>> = vec![FxHashMap::default(); tracks];
        seen[0].insert(start.clone(), draft.add(0, accepts(&start), limits)?);
        let mut queue = std::collections::VecDeque::from([start]);
        let (mut node, per_node) = (1, 20 + digits * (10 + size_of::<K>()));
        while let Some(key) = queue.pop_front() {
            if node % 1024 == 0 {
                limits.spend(1024 * per_node)?;
            }
            let layer = usize::from(draft.layer[node]);
            let below = (layer + 1) % tracks;
            for digit in 0..digits {
                let target = match step(&key, layer, digit as u8)?.map(|key| seen[below].entry(key)) {
                    None => DEAD,
                    Some(std::collections::hash_map::Entry::Occupied(known)) => *known.get(),
                    Some(std::collections::hash_map::Entry::Vacant(new)) => {
                        queue.push_back(new.key().clone());
                        let added = draft.add(below, below == 0 && accepts(new.key()), limits)?;
                        *new.insert(added)
                    }
                };
                draft.next.push(target);
            }
            node += 1;
        }
        drop(seen);
        limits.spend(1000 + node % 1024 * per_node)?;
        draft.minimise(limits)
    }

    /// Builds from each state's transitions, state 0 first. The caller answers for the invariants of [`Relation`].
    pub(crate) fn from_transitions(
        vars: Vec<Var>,
        digits: usize,
        mut states: Vec<(bool, Vec<Transition>)>,
        limits: &Limits,
    ) -> Result<Relation> {
        states.iter_mut().for_each(|(_, transitions)| transitions.sort_unstable());
        let (last, whole) = (vars.len().saturating_sub(1), |state: usize| (state, 0, states[state].1.len()));
        // A key is a state and the run of its transitions that agree with the digits read so far.
        let step = |&(state, from, to): &(usize, usize, usize), track: usize, digit: u8| {
            let run = &states[state].1[from..to];
            let low = run.partition_point(|(letter, _)| letter[track] < digit);
            let high = run.partition_point(|(letter, _)| letter[track] <= digit);
            Ok((low < high).then(|| if track == last { whole(run[low].1) } else { (state, from + low, from + high) }))
        };
        Relation::explore(vars, digits, whole(0), step, |&(state, _, _)| states[state].0, limits)
    }

    /// The variables, in increasing order.
    pub fn vars(&self) -> &[Var] {
        &self.vars
    }

    /// Whether no tuple belongs.
    pub fn is_empty(&self) -> bool {
        self.accepting.len() == 1
    }

    /// The number of states, without the one that rejects everything.
    pub fn states(&self) -> usize {
        self.accepting.len() - 1
    }

    /// The number of nodes, which is what operations cost.
    pub fn nodes(&self) -> usize {
        self.layers[self.layers.len() - 1] as usize
    }

    /// For each state, whether it accepts and its transitions in order. State 0 is the start, and a missing transition
    /// rejects. The empty relation is given one state.
    pub fn transitions(&self) -> Vec<(bool, Vec<Transition>)> {
        if self.is_empty() {
            return vec![(false, vec![(vec![0; self.vars.len()], 0)])];
        }
        let of = |state: Node| {
            let mut paths = vec![(Vec::new(), state)];
            for _ in &self.vars {
                let branches = |(letter, node): (Vec<u8>, Node)| {
                    self.live(node).map(move |(digit, target)| ([&letter[..], &[digit]].concat(), target))
                };
                paths = paths.into_iter().flat_map(branches).collect();
            }
            (self.accepts(state), paths.into_iter().map(|(letter, target)| (letter, target as usize - 1)).collect())
        };
        self.layer(0).map(of).collect()
    }

    /// The automaton as it is stored, for running elsewhere: each node's target for each digit, and which states accept.
    /// Node 0 rejects everything, and node 1, if there is one, is the start.
    pub fn diagram(&self) -> (&[u32], &[bool]) {
        (&self.next, &self.accepting)
    }

    pub(crate) fn start(&self) -> Node {
        Node::from(!self.is_empty())
    }

    #[inline]
    pub(crate) fn step(&self, node: Node, digit: u8) -> Node {
        self.next[node as usize * self.digits + usize::from(digit)]
    }

    #[inline]
    pub(crate) fn row(&self, node: Node) -> &[Node] {
        &self.next[node as usize * self.digits..][..self.digits]
    }

    /// The digits that do not reject, and where they lead.
    pub(crate) fn live(&self, node: Node) -> impl Iterator<Item = (u8, Node)> + '_ {
        self.row(node)
            .iter()
            .enumerate()
            .filter(|&(_, &target)| target != DEAD)
            .map(|(digit, &target)| (digit as u8, target))
    }

    /// For a node of layer 0.
    #[inline]
    pub(crate) fn accepts(&self, node: Node) -> bool {
        self.accepting[node as usize]
    }

    pub(crate) fn layer(&self, track: usize) -> Range<Node> {
        self.layers[track]..self.layers[track + 1]
    }
}
