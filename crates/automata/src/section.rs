//! The solutions of a relation once some of its variables are given.
//!
//! A given value is a digit string to run through the automaton, never a constant to compile into it, so the cost
//! grows only with the number of digits.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

use crate::relation::{DEAD, Node};
use crate::{Limits, Numeration, Relation, Result, Var};

/// A relation with some variables given; the others are *free*.
#[derive(Clone)]
pub struct Section<'a> {
    relation: &'a Relation,
    numeration: &'a Numeration,
    limits: Limits<'a>,
    /// For each track, its digits from the least significant.
    given: Vec<Option<Vec<u8>>>,
}

/// The number of solutions, and the sum of a linear form over them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// How many.
    pub count: BigInt,
    /// The sum.
    pub sum: BigInt,
}

/// The number of solutions for each value of a variable, as a tree of its digits whose equal branches are one.
#[derive(Clone, Debug)]
pub struct Spread {
    /// For each place from the highest, and each branch there, the branch that each digit leads to. The root is 0.
    pub forks: Vec<Vec<Vec<usize>>>,
    /// For each branch after the last place.
    pub counts: Vec<BigInt>,
}

/// For each number of steps from the end, the nodes of that step's layer that can still be completed to a solution, in
/// order. Within the given digits only the nodes that those digits can lead to are looked at, which are few.
#[derive(Default)]
struct Viable {
    nodes: Vec<Node>,
    /// Where each step's nodes end.
    ends: Vec<usize>,
}

impl Viable {
    fn at(&self, steps: usize) -> &[Node] {
        &self.nodes[steps.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[steps]]
    }

    fn has(&self, steps: usize, node: Node) -> bool {
        self.at(steps).binary_search(&node).is_ok()
    }

    fn push(&mut self, nodes: &[Node], limits: &Limits) -> Result<()> {
        self.nodes.extend_from_slice(nodes);
        self.ends.push(self.nodes.len());
        if self.nodes.len() / 32 > limits.nodes {
            return Err(crate::Stop::TooLarge);
        }
        if self.ends.len().is_multiple_of(256) { limits.spend(256 * (50 + 10 * nodes.len())) } else { Ok(()) }
    }
}

impl Relation {
    /// Whether the tuple belongs; it has a value for each variable, in order.
    pub fn contains(&self, numeration: &Numeration, tuple: &[BigUint]) -> bool {
        let words: Vec<Vec<u8>> = tuple.iter().map(|value| numeration.encode(value)).collect();
        let places = (0..words.iter().map(Vec::len).max().unwrap_or(0)).rev();
        let digits = places.flat_map(|place| words.iter().map(move |word| word.get(place).copied().unwrap_or(0)));
        self.accepts(digits.fold(self.start(), |node, digit| self.step(node, digit)))
    }
}

type Visit<'v, T> = &'v mut dyn FnMut(T) -> Result<ControlFlow<()>>;

impl<'a> Section<'a> {
    /// The whole relation, with nothing given.
    pub fn new(relation: &'a Relation, numeration: &'a Numeration, limits: Limits<'a>) -> Self {
        Section { relation, numeration, limits, given: vec![None; relation.vars.len()] }
    }

    /// Gives a variable its value. One that the relation does not mention is ignored.
    #[must_use]
    pub fn with(mut self, var: Var, value: &BigUint) -> Self {
        if let Some(track) = self.track(var) {
            self.given[track] = Some(self.numeration.encode(value));
        }
        self
    }

    fn track(&self, var: Var) -> Option<usize> {
        self.relation.vars.iter().position(|&own| own == var)
    }

    fn tracks(&self) -> usize {
        self.given.len()
    }

    fn given_length(&self) -> usize {
        self.given.iter().flatten().map(Vec::len).max().unwrap_or(0)
    }

    /// The digits that a track may show in a place, with the nodes that they lead to.
    #[inline]
    fn moves(&self, node: Node, track: usize, place: usize) -> impl Iterator<Item = (u8, Node)> + '_ {
        let only = self.given[track].as_ref().map(|digits| digits.get(place).copied().unwrap_or(0));
        let digits = only.map_or(0..self.relation.digits as u8, |digit| digit..digit + 1);
        digits.map(move |digit| (digit, self.relation.step(node, digit))).filter(|&(_, target)| target != DEAD)
    }

    /// The track and the place of the digit that is followed by so many steps.
    fn digit_before(&self, steps: usize) -> (usize, usize) {
        (self.tracks() - 1 - steps % self.tracks(), steps / self.tracks())
    }

    /// Puts in `next` the nodes that `nodes` lead to on a digit that passes `allow`.
    fn step_all(
        &self,
        nodes: &[Node],
        (track, place): (usize, usize),
        allow: impl Fn(u8) -> bool,
        next: &mut Vec<Node>,
    ) {
        next.clear();
        for &node in nodes {
            next.extend(self.moves(node, track, place).filter(|&(digit, _)| allow(digit)).map(|(_, target)| target));
        }
        next.sort_unstable();
        next.dedup();
    }

    /// Extends `viable` to strings of `length` digits, which is at least the given length.
    fn reach_back(&self, viable: &mut Viable, length: usize) -> Result<()> {
        let (given, mut row) = (self.given_length() * self.tracks(), Vec::new());
        // Laid out like `viable`, but from the first given digit on.
        let mut reached = Viable::default();
        if viable.ends.is_empty() {
            reached.push(&self.relation.padding_closure(|track| self.given[track].is_none()), &self.limits)?;
            for done in 0..given {
                self.step_all(reached.at(done), self.digit_before(given - 1 - done), |_| true, &mut row);
                reached.push(&row, &self.limits)?;
            }
            row.clear();
            row.extend(reached.at(given).iter().filter(|&&state| self.relation.accepts(state)));
            viable.push(&row, &self.limits)?;
        }
        for steps in viable.ends.len() - 1..length * self.tracks() {
            let (track, place) = self.digit_before(steps);
            let alive = |&node: &Node| self.moves(node, track, place).any(|(_, target)| viable.has(steps, target));
            row.clear();
            match given.checked_sub(steps + 1) {
                Some(done) => row.extend(reached.at(done).iter().copied().filter(alive)),
                None => row.extend(self.relation.layer(track).filter(alive)),
            }
            viable.push(&row, &self.limits)?;
        }
        Ok(())
    }

    /// The states after one more letter in `place`, whose digit on each track passes `allow`.
    fn advance(&self, states: &[Node], place: usize, allow: impl Fn(usize, u8) -> bool) -> Vec<Node> {
        let (mut nodes, mut next) = (Vec::new(), Vec::new());
        for track in 0..self.tracks() {
            self.step_all(
                if track == 0 { states } else { &nodes },
                (track, place),
                |digit| allow(track, digit),
                &mut next,
            );
            std::mem::swap(&mut nodes, &mut next);
        }
        nodes
    }

    /// The states from which a string longer than the given values can be completed to a solution.
    fn hopeful(&self, viable: &mut Viable) -> Result<Vec<bool>> {
        let (relation, length) = (self.relation, self.given_length());
        self.reach_back(viable, length)?;
        let mut hopeful = vec![false; relation.nodes()];
        viable.at(length * self.tracks()).iter().for_each(|&node| hopeful[node as usize] = true);
        let mut grew = true;
        while std::mem::take(&mut grew) {
            self.limits.spend(5 * relation.nodes())?;
            for track in (0..self.tracks()).rev() {
                for node in relation.layer(track).rev() {
                    if !hopeful[node as usize] && self.moves(node, track, length).any(|(_, to)| hopeful[to as usize]) {
                        (hopeful[node as usize], grew) = (true, true);
                    }
                }
            }
        }
        Ok(hopeful)
    }

    /// The states from which the free `track` starts, other free tracks being longer or not; and a length that holds
    /// its value in every solution, or `None` if its values have no bound.
    fn extent(&self, track: usize, viable: &mut Viable) -> Result<(Vec<Node>, Option<usize>)> {
        let (hopeful, length) = (self.hopeful(viable)?, self.given_length());
        let start = self.relation.padding_closure(|other| other != track && self.given[other].is_none());
        let mut states = self.advance(&start, length, |other, digit| other != track || digit != 0);
        // A path longer than there are states has a loop, which can be repeated.
        let mut seen = rustc_hash::FxHashSet::default();
        for extra in 0..=self.relation.states() {
            self.limits.spend(200 + 20 * states.len())?;
            states.retain(|&state| hopeful[state as usize]);
            if states.is_empty() {
                return Ok((start, Some(length + extra)));
            }
            if !seen.insert(states.clone()) {
                break;
            }
            states = self.advance(&states, length, |_, _| true);
        }
        Ok((start, None))
    }

    /// Calls `visit` with each value that the free variable `var` has in some solution, in order, until it breaks.
    /// Values without a bound come in increasing order whatever `descending` says.
    pub fn values(&self, var: Var, descending: bool, visit: Visit<BigUint>) -> Result<ControlFlow<()>> {
        let track = self.track(var).expect("the relation has a track for the variable");
        let mut viable = Viable::default();
        let (start, bound) = self.extent(track, &mut viable)?;
        let first = bound.unwrap_or(self.given_length());
        for length in first..=bound.unwrap_or(usize::MAX) {
            self.reach_back(&mut viable, length)?;
            let prune = |mut states: Vec<Node>, left: usize| {
                states.retain(|&state| viable.has(left * self.tracks(), state));
                Some(states).filter(|states| !states.is_empty())
            };
            // Depth first: the states after a choice of digit, the places left, and that digit.
            let mut stack: Vec<_> =
                prune(start.clone(), length).map(|states| (states, length, 0)).into_iter().collect();
            let mut digits = vec![0; length + 1];
            while let Some((states, left, digit)) = stack.pop() {
                digits[left] = digit;
                let Some(place) = left.checked_sub(1) else {
                    self.limits.spend(200 * length)?;
                    if visit(self.numeration.decode(&digits))?.is_break() {
                        return Ok(ControlFlow::Break(()));
                    }
                    continue;
                };
                let (known, least) = (stack.len(), u8::from(left == length && length > first));
                for digit in least..self.relation.digits as u8 {
                    let next = self.advance(&states, place, |other, own| other != track || own == digit);
                    stack.extend(prune(next, place).map(|states| (states, place, digit)));
                }
                if !descending || bound.is_none() {
                    stack[known..].reverse();
                }
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Calls `visit` with each tuple that the free `vars` have in some solution, in lexicographic order, until it breaks.
    pub fn tuples(&self, vars: &[Var], visit: Visit<Vec<BigUint>>) -> Result<ControlFlow<()>> {
        match vars {
            [] if self.is_empty()? => Ok(ControlFlow::Continue(())),
            [] => visit(Vec::new()),
            [last] => self.values(*last, false, &mut |value| visit(vec![value])),
            [first, rest @ ..] => self.values(*first, false, &mut |value| {
                let inner = self.clone().with(*first, &value);
                inner.tuples(rest, &mut |others| visit(std::iter::once(value.clone()).chain(others).collect()))
            }),
        }
    }

    /// The lexicographically least tuple that the free `vars` have in a solution.
    pub fn least(&self, vars: &[Var]) -> Result<Option<Vec<BigUint>>> {
        let mut least = None;
        let _stopped = self.tuples(vars, &mut |tuple| {
            least = Some(tuple);
            Ok(ControlFlow::Break(()))
        })?;
        Ok(least)
    }

    /// Whether there is no solution.
    pub fn is_empty(&self) -> Result<bool> {
        if self.tracks() == 0 {
            return Ok(self.relation.is_empty());
        }
        Ok(!self.hopeful(&mut Viable::default())?[self.relation.start() as usize])
    }

    /// A number of digits that holds every solution; `None` if they are infinitely many.
    fn length(&self, viable: &mut Viable) -> Result<Option<usize>> {
        let mut length = self.given_length();
        for track in (0..self.tracks()).filter(|&track| self.given[track].is_none()) {
            let Some(bound) = self.extent(track, viable)?.1 else { return Ok(None) };
            length = length.max(bound);
        }
        Ok(Some(length))
    }

    /// Counts the solutions for every value of the free `var` at once. Beginnings of it that lead to each state in equally
    /// many ways share a branch. `None` if the solutions are infinitely many, or a place has over `most` branches.
    pub fn spread(&self, var: Var, most: usize) -> Result<Option<Spread>> {
        let (own, mut viable) = (self.track(var), Viable::default());
        let Some(length) = self.length(&mut viable)? else { return Ok(None) };
        self.reach_back(&mut viable, length)?;
        let (mut branches, mut forks) = (vec![BTreeMap::from([(self.relation.start(), BigInt::from(1))])], Vec::new());
        for place in (0..length).rev() {
            let (mut known, mut layer) = (BTreeMap::new(), Vec::new());
            for ways in &branches {
                self.limits.spend(500 * self.relation.digits * self.tracks() * (1 + ways.len()))?;
                let branch = |chosen: u8| {
                    let ways = (0..self.tracks()).fold(ways.clone(), |ways, track| {
                        let (mut next, steps) = (BTreeMap::new(), (place + 1) * self.tracks() - track - 1);
                        for (node, count) in ways {
                            let moves = self
                                .moves(node, track, place)
                                .filter(|&(digit, _)| Some(track) != own || digit == chosen);
                            for (_, target) in moves.filter(|&(_, target)| viable.has(steps, target)) {
                                *next.entry(target).or_default() += &count;
                            }
                        }
                        next
                    });
                    let fresh = known.len();
                    *known.entry(ways).or_insert(fresh)
                };
                layer.push((0..self.relation.digits as u8).map(branch).collect());
            }
            if known.len() > most {
                return Ok(None);
            }
            branches = vec![BTreeMap::new(); known.len()];
            known.into_iter().for_each(|(ways, index)| branches[index] = ways);
            forks.push(layer);
        }
        let count = |ways: BTreeMap<Node, BigInt>| {
            ways.into_iter().filter(|way| self.relation.accepts(way.0)).map(|way| way.1).sum()
        };
        Ok(Some(Spread { forks, counts: branches.into_iter().map(count).collect() }))
    }

    /// Counts the solutions and sums `Σ coefficient · variable` over them, by counting paths. `None` if they are
    /// infinitely many.
    pub fn tally(&self, form: &[(Var, BigInt)]) -> Result<Option<Tally>> {
        let Some(length) = self.length(&mut Viable::default())? else { return Ok(None) };
        let relation = self.relation;
        // From the end backward: the tally of the completions of each node.
        let mut tallies = vec![Tally::default(); relation.nodes()];
        relation.layer(0).for_each(|state| tallies[state as usize].count = u8::from(relation.accepts(state)).into());
        for (place, worth) in self.numeration.places().take(length).enumerate() {
            self.limits.spend(200 * relation.nodes())?;
            for track in (0..self.tracks()).rev() {
                let unit = form.iter().find(|(var, _)| *var == relation.vars[track]).map(|(_, factor)| factor * &worth);
                let tally = |node| {
                    let (mut own, mut units) = (Tally::default(), BigInt::zero());
                    for (digit, target) in self.moves(node, track, place) {
                        let Tally { count, sum } = &tallies[target as usize];
                        own.count += count;
                        own.sum += sum;
                        if digit != 0 && unit.is_some() {
                            units += count * self.numeration.count(digit);
                        }
                    }
                    Tally { sum: unit.as_ref().map_or(BigInt::zero(), |unit| unit * units) + own.sum, count: own.count }
                };
                let layer: Vec<Tally> = relation.layer(track).map(tally).collect();
                relation.layer(track).zip(layer).for_each(|(node, tally)| tallies[node as usize] = tally);
            }
        }
        Ok(Some(tallies.swap_remove(relation.start() as usize)))
    }
}
