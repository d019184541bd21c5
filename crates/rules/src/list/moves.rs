//! The moves from a position with a list, one at a time, in room that does not grow with their number.
//!
//! Equal heaps of a multiset are not told apart, so moves that differ only in which of them they pick come once.

use std::ops::ControlFlow::{self, Break, Continue};

use super::rules::{How, List, ListRule};
use crate::eval::Evaluator;
use crate::{Budget, Int, Result};

/// A move on a list. What it leaves has no negative number, but may yet fail `where`.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    /// The index in [`List::rules`].
    pub rule: usize,
    /// The values of [`ListRule::variables`], once for each time that the rule is applied.
    pub with: &'a [Int],
    /// The fixed coordinates, and the list in its one form.
    pub to: &'a [Int],
}

type Flow = Result<ControlFlow<()>>;

/// One application of a rule to one heap.
#[derive(Clone)]
struct Way {
    with: Vec<Int>,
    heaps: Vec<Int>,
}

/// The first ways on one heap, and whether they are all.
#[derive(Clone, Default)]
struct Ways {
    known: Vec<Way>,
    complete: bool,
}

struct Mover<'a> {
    list: &'a List,
    index: usize,
    rule: &'a ListRule,
    heaps: &'a [Int],
    budget: &'a Budget,
    visit: &'a mut dyn FnMut(Step) -> Flow,
    /// The room that the ways known so far take.
    bytes: u128,
    with: Vec<Int>,
    to: Vec<Int>,
}

impl List {
    /// Calls `visit` with each move by one rule, until it breaks. The list is in its one form.
    pub(crate) fn each_step(
        &self,
        index: usize,
        (fixed, heaps): (&[Int], &[Int]),
        budget: &Budget,
        visit: &mut dyn FnMut(Step) -> Flow,
    ) -> Flow {
        let (rule, evaluator) = (&self.rules[index], &mut Evaluator::new(fixed, budget).over(heaps));
        let mut mover =
            Mover { list: self, index, rule, heaps, budget, visit, bytes: 0, with: Vec::new(), to: Vec::new() };
        let mut count = |term| {
            evaluator.number(term).map(|n| n.clamp(Int::ZERO, (heaps.len() + 1).into()).to_u64().unwrap_or(0) as usize)
        };
        match &rule.how {
            How::Once if self.symmetric => mover.pick(&mut Vec::new(), evaluator),
            How::Once => mover.slide(evaluator),
            How::Some => mover.several(Some((1, heaps.len())), evaluator),
            How::Between(low, high) => mover.several(Some((count(low)?, count(high)?)), evaluator),
            How::All => mover.several(None, evaluator),
        }
    }
}

impl Mover<'_> {
    /// Whether a heap cannot be told from the one before it.
    fn repeats(&self, place: usize) -> bool {
        self.list.symmetric && place > 0 && self.heaps[place - 1] == self.heaps[place]
    }

    /// Gives the rest of the pattern any heaps of a multiset that are not yet picked.
    fn pick(&mut self, picked: &mut Vec<usize>, evaluator: &mut Evaluator) -> Flow {
        let Some(&slot) = self.rule.pattern.get(picked.len()) else { return self.once(picked, 0, evaluator) };
        for place in 0..self.heaps.len() {
            if picked.contains(&place) || self.repeats(place) && !picked.contains(&(place - 1)) {
                continue;
            }
            evaluator.set(slot, self.heaps[place].clone());
            picked.push(place);
            let flow = self.pick(picked, evaluator)?;
            picked.pop();
            if flow.is_break() {
                return Ok(flow);
            }
        }
        Ok(Continue(()))
    }

    /// Lays the pattern on each run of neighbours.
    fn slide(&mut self, evaluator: &mut Evaluator) -> Flow {
        let (rule, width) = (self.rule, self.rule.pattern.len());
        let is_placed = width > 0 || !rule.heaps.is_empty() || rule.index.is_some();
        for first in 0..if is_placed { (self.heaps.len() + 1).saturating_sub(width) } else { 1 } {
            self.stand(first, evaluator);
            if self.once(&Vec::from_iter(first..first + width), first, evaluator)?.is_break() {
                return Ok(Break(()));
            }
        }
        Ok(Continue(()))
    }

    fn stand(&self, first: usize, evaluator: &mut Evaluator) {
        self.rule.pattern.iter().zip(&self.heaps[first..]).for_each(|(&slot, heap)| evaluator.set(slot, heap.clone()));
        self.rule.index.iter().for_each(|&slot| evaluator.set(slot, first.into()));
    }

    /// The moves that take out the picked heaps, and put the new ones at `first`.
    fn once(&mut self, picked: &[usize], first: usize, evaluator: &mut Evaluator) -> Flow {
        let rule = self.rule;
        evaluator.step()?;
        evaluator.each_passing(&rule.loops, &rule.guard, &mut |evaluator| {
            self.begin(evaluator)?;
            self.with.extend(rule.variables().map(|(_, slot)| evaluator.env[slot].clone()));
            self.to.extend_from_slice(&self.heaps[..first]);
            for term in &rule.heaps {
                self.to.push(evaluator.number(term)?);
            }
            let kept = (first..self.heaps.len()).filter(|place| !picked.contains(place));
            self.to.extend(kept.map(|place| self.heaps[place].clone()));
            self.finish()
        })
    }

    fn begin(&mut self, evaluator: &mut Evaluator) -> Result<()> {
        self.with.clear();
        self.to.clear();
        self.rule.fixed.iter().try_for_each(|term| evaluator.number(term).map(|value| self.to.push(value)))
    }

    fn finish(&mut self) -> Flow {
        if self.to.len() > 64 {
            self.budget.spend(10 * self.to.len() as u64)?;
        }
        if self.to.iter().any(Int::is_negative) {
            return Ok(Continue(()));
        }
        if self.list.symmetric {
            let fixed = self.rule.fixed.len();
            self.to[fixed..].sort();
            let empty = self.to[fixed..].partition_point(Int::is_zero);
            self.to.drain(fixed..fixed + empty);
        }
        (self.visit)(Step { rule: self.index, with: &self.with, to: &self.to })
    }

    /// Whether the heap has a way with this number. The known ways are doubled until that shows.
    fn has_way(&mut self, place: usize, number: usize, ways: &mut Ways, evaluator: &mut Evaluator) -> Result<bool> {
        if number >= ways.known.len() && !ways.complete {
            let (rule, wanted) = (self.rule, 2 * number + 8);
            self.bytes += (wanted - ways.known.len()) as u128
                * (100 + 16 * (rule.heaps.len() + rule.variables().count()) as u128);
            self.budget.fits(self.bytes)?;
            ways.known.clear();
            self.stand(place, evaluator);
            let flow = evaluator.each_passing(&rule.loops, &rule.guard, &mut |evaluator| {
                let mut heaps = rule.heaps.iter().map(|term| evaluator.number(term)).collect::<Result<Vec<_>>>()?;
                heaps.retain(|heap| !(self.list.symmetric && heap.is_zero()));
                if !heaps.iter().any(Int::is_negative) {
                    ways.known.push(Way {
                        with: rule.variables().map(|(_, slot)| evaluator.env[slot].clone()).collect(),
                        heaps,
                    });
                }
                Ok(if ways.known.len() < wanted { Continue(()) } else { Break(()) })
            })?;
            ways.complete = flow.is_continue();
        }
        Ok(number < ways.known.len())
    }

    /// The moves that pick from `low` to `high` heaps, or else all that have a way.
    fn several(&mut self, counts: Option<(usize, usize)>, evaluator: &mut Evaluator) -> Flow {
        // The places of the heaps that have a way, each with the index of its ways, which equal heaps share.
        let (mut movable, mut ways) = (Vec::<(usize, usize)>::new(), Vec::<Ways>::new());
        for place in 0..self.heaps.len() {
            if !self.repeats(place) {
                ways.push(Ways::default());
            }
            let own = ways.len() - 1;
            if self.has_way(place, 0, &mut ways[own], evaluator)? {
                movable.push((place, own));
            }
        }
        let (low, high) = counts.unwrap_or((movable.len(), movable.len()));
        // Each pick is an index into `movable` and the number of a way. They are tried like the words of a dictionary.
        let (mut picks, mut next) = (Vec::<(usize, usize)>::new(), (0, 0));
        loop {
            evaluator.step()?;
            let (at, number) = next;
            if at >= movable.len() || picks.len() >= high || picks.len() + movable.len() - at < low {
                let Some((at, number)) = picks.pop() else { return Ok(Continue(())) };
                next = (at, number + 1);
                continue;
            }
            let (place, own) = movable[at];
            // Of equal heaps the first are picked, and their ways rise.
            let least = if self.repeats(place) {
                picks.last().filter(|last| last.0 + 1 == at).map(|last| last.1)
            } else {
                Some(0)
            };
            match least.map(|least| least.max(number)) {
                Some(number) if self.has_way(place, number, &mut ways[own], evaluator)? => picks.push((at, number)),
                _ => {
                    next = (at + 1, 0);
                    continue;
                }
            }
            next = (at + 1, 0);
            let chosen = picks.iter().map(|&(at, number)| (movable[at].0, &ways[movable[at].1].known[number]));
            if picks.len() >= low && self.together(chosen, evaluator)?.is_break() {
                return Ok(Break(()));
            }
        }
    }

    /// The move that applies each way at its place, unless it changes no heap.
    fn together<'w>(
        &mut self,
        chosen: impl Iterator<Item = (usize, &'w Way)> + Clone,
        evaluator: &mut Evaluator,
    ) -> Flow {
        if chosen.clone().all(|(place, way)| way.heaps == self.heaps[place..=place]) {
            return Ok(Continue(()));
        }
        self.begin(evaluator)?;
        let mut done = 0;
        for (place, way) in chosen {
            self.with.extend_from_slice(&way.with);
            self.to.extend(self.heaps[done..place].iter().chain(&way.heaps).cloned());
            done = place + 1;
        }
        self.to.extend_from_slice(&self.heaps[done..]);
        self.finish()
    }
}
