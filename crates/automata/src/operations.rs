//! Products, projection and renaming: the three constructions that every formula is compiled with.

use crate::relation::{DEAD, Draft, Node};
use crate::subsets::Subsets;
use crate::{Limits, Relation, Result, Stop, Var};

impl Relation {
    /// The tuples, over the variables of both, on which `keep(in self, in other)` holds. `keep(false, false)` must be
    /// false, and the caller sees to it that no track is left without an operand that accepts only greedy strings on it.
    pub(crate) fn product(&self, other: &Relation, keep: fn(bool, bool) -> bool, limits: &Limits) -> Result<Relation> {
        let mut vars = [&self.vars[..], &other.vars[..]].concat();
        vars.sort_unstable();
        vars.dedup();
        let reads: Vec<(bool, bool)> =
            vars.iter().map(|var| (self.vars.contains(var), other.vars.contains(var))).collect();
        let (left_alone, right_alone) = (keep(true, false), keep(false, true));
        let step = |&(a, b): &(Node, Node), track: usize, digit: u8| {
            let a = if reads[track].0 { self.step(a, digit) } else { a };
            let b = if reads[track].1 { other.step(b, digit) } else { b };
            let alive = match (a != DEAD, b != DEAD) {
                (true, true) => true,
                (true, false) => left_alone,
                (false, true) => right_alone,
                (false, false) => false,
            };
            Ok(alive.then_some((a, b)))
        };
        let accepts = |&(a, b): &(Node, Node)| keep(self.accepts(a), other.accepts(b));
        Relation::explore(vars, self.digits.max(other.digits), (self.start(), other.start()), step, accepts, limits)
    }

    /// The intersection, over the variables of both.
    pub fn and(&self, other: &Relation, limits: &Limits) -> Result<Relation> {
        self.product(other, |a, b| a && b, limits)
    }

    /// The tuples that some value of `var` extends to a member.
    pub fn project(&self, var: Var, limits: &Limits) -> Result<Relation> {
        let Some(hidden) = self.vars.iter().position(|&own| own == var) else { return Ok(self.clone()) };
        let vars: Vec<Var> = self.vars.iter().copied().filter(|&own| own != var).collect();
        if vars.is_empty() {
            return Ok(Relation::constant(!self.is_empty()));
        }
        if self.is_empty() {
            return Relation::explore(vars, self.digits, (), |_, _, _| Ok(None), |_| false, limits);
        }
        // The hidden value may be longer than the others, which then start with zeros that the result does not read.
        let start = self.padding_closure(|track| track == hidden);
        // Subset `i` is node `i + 1`. A node belongs to one layer, so sets of different layers differ.
        let (mut subsets, mut draft) = (Subsets::default(), Draft::new(vars, self.digits)?);
        subsets.intern(&start, |_| false);
        draft.add(0, start.iter().any(|&node| self.accepts(node)), limits)?;
        let (mut stamps, mut stamp, mut members) = (vec![0u64; self.nodes()], 0u64, Vec::new());
        let (mut node, mut work, mut unpaid) = (1, 0, 0);
        while let Some(track) = draft.layer.get(node).map(|&layer| usize::from(layer)) {
            let (below, before) = ((track + 1) % draft.vars.len(), work);
            for digit in 0..self.digits as u8 {
                stamp += 1;
                stamps[DEAD as usize] = stamp;
                members.clear();
                let mut reach = |node: Node| {
                    if std::mem::replace(&mut stamps[node as usize], stamp) != stamp {
                        members.push(node);
                    }
                };
                for &member in subsets.get(node as u32 - 1) {
                    if track == 0 && hidden == 0 {
                        self.row(member).iter().for_each(|&middle| reach(self.step(middle, digit)));
                    } else if track + 1 == hidden {
                        self.row(self.step(member, digit)).iter().for_each(|&target| reach(target));
                    } else {
                        reach(self.step(member, digit));
                    }
                }
                let is_member = |node: Node| stamps[node as usize] == stamp;
                let target = if members.is_empty() { DEAD } else { subsets.intern(&members, is_member) + 1 };
                if target as usize == draft.layer.len() {
                    draft.add(below, below == 0 && members.iter().any(|&node| self.accepts(node)), limits)?;
                }
                draft.next.push(target);
                work += members.len() + 1;
            }
            // Large subsets cost memory and time that the count of nodes does not show.
            if work / 32 > limits.nodes {
                return Err(Stop::TooLarge);
            }
            unpaid += 6 * (work - before) + 40 * self.digits;
            if unpaid > 1 << 18 {
                limits.spend(std::mem::take(&mut unpaid))?;
            }
            node += 1;
        }
        drop(subsets);
        limits.spend(unpaid)?;
        draft.minimise(limits)
    }

    /// The states reached from the start by letters that are 0 on every track but the `free` ones, in order.
    pub(crate) fn padding_closure(&self, free: impl Fn(usize) -> bool) -> Vec<Node> {
        let mut seen = vec![false; self.nodes()];
        let mut stack = vec![(self.start(), 0)];
        while let Some((node, track)) = stack.pop() {
            if node != DEAD && !std::mem::replace(&mut seen[node as usize], true) {
                let row = &self.row(node)[..if free(track) { self.digits } else { 1 }];
                stack.extend(row.iter().map(|&target| (target, (track + 1) % self.vars.len())));
            }
        }
        self.layer(0).filter(|&node| seen[node as usize]).collect()
    }

    /// The relation with its `i`-th variable called `names[i]`. Variables given one name are made equal.
    pub fn renamed(&self, names: &[Var], limits: &Limits) -> Result<Relation> {
        assert_eq!(names.len(), self.vars.len(), "one name for each variable");
        if names.is_sorted_by(|a, b| a < b) {
            return Ok(Relation { vars: names.to_vec(), ..self.clone() });
        }
        let mut vars = names.to_vec();
        vars.sort_unstable();
        vars.dedup();
        let sources: Vec<usize> = names.iter().map(|name| vars.partition_point(|var| var < name)).collect();
        // A key is an old node, its track, and the digits read ahead of it; a digit is forgotten after its last use.
        let step = |(node, at, held): &(Node, usize, Vec<u8>), track: usize, digit: u8| {
            let (mut node, mut at, mut held) = (*node, *at, held.clone());
            held[track] = digit;
            while at < sources.len() && sources[at] <= track {
                node = self.step(node, held[sources[at]]);
                at += 1;
                if !sources[at..].contains(&sources[at - 1]) {
                    held[sources[at - 1]] = 0;
                }
            }
            Ok((node != DEAD).then_some((node, at % sources.len(), held)))
        };
        let start = (self.start(), 0, vec![0; vars.len()]);
        Relation::explore(vars, self.digits, start, step, |(node, _, _)| self.accepts(*node), limits)
    }
}
