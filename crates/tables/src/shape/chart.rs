//! Coordinates in which every move goes down in lexicographic order, and a box in them that play cannot leave.
//!
//! The candidates are the game's own coordinates in some order, and the same with one replaced by the sum of all.
//! Finding an order proves that play ends.

use grundy_rules::bounds::is_total;
use grundy_rules::ir::{Compare, Cond, Slot, Term};
use grundy_rules::linear::terms::{Linear, inequalities, tidy};
use grundy_rules::{Game, Rule};

use super::family::{Family, families, naturals};
use super::fourier::{Supremum, implies, is_feasible, supremum};
use crate::grid::volume;

/// Coordinates beyond this are left to the search. Weights times coordinates then stay far from overflow.
const LARGEST_SIDE: i64 = 1 << 36;
/// With more coordinates than this, the box around the tuples of bounded sum is nearly all waste.
const MOST_SUMMED: usize = 4;

/// A game in other coordinates.
pub struct Chart {
    /// The game's coordinate on each axis.
    pub axes: Vec<usize>,
    /// The game's coordinate whose axis carries the sum of all instead.
    pub summed: Option<usize>,
    pub domain: Cond,
    pub end: Cond,
    pub misere: bool,
    pub rules: Vec<Rule>,
    /// Of each rule.
    pub families: Vec<Vec<Family>>,
    /// The last corner of a box that holds the positions asked for, and all that they lead to.
    pub last: Vec<i64>,
    /// Groups of axes whose permutations change neither the game nor the box.
    pub groups: Vec<Vec<Slot>>,
    /// Constraints that every position meets.
    linear_domain: Vec<Linear>,
}

/// One part of one family: what is known of the move, and where it leads.
struct Step<'a> {
    system: Vec<Linear>,
    target: &'a [Linear],
}

impl Step<'_> {
    fn fall(&self, axis: usize) -> Linear {
        Linear::variable(axis).minus(&self.target[axis])
    }

    fn never_raises(&self, axis: usize) -> bool {
        implies(&self.system, &self.fall(axis))
    }

    /// Keeps to the moves that do not lower the axis. Returns whether there may be any.
    fn level(&mut self, axis: usize) -> bool {
        let fall = self.fall(axis);
        if let Some(fall) = fall.as_number() {
            return fall <= 0;
        }
        self.system.push(fall.times(-1));
        is_feasible(&self.system)
    }
}

/// Whether play evidently ends, without an error, from every position.
pub fn ends(game: &Game) -> bool {
    let sides = vec![0; game.dimension()];
    Chart::candidates(game).any(|chart| chart.order(&sides).is_some())
}

/// The groups that `symmetric` declares, where `where` and `end if` evidently agree.
pub fn symmetric(game: &Game) -> Vec<Vec<Slot>> {
    let agrees =
        |group: &&Vec<Slot>| group.windows(2).all(|pair| may_swap([&game.domain, &game.end], pair[0], pair[1]));
    game.symmetric.iter().filter(agrees).cloned().collect()
}

/// Sorts the coordinates of each group.
pub fn put_in_order<T: Ord>(groups: &[Vec<Slot>], tuple: &mut [T]) {
    for group in groups {
        for count in 1..group.len() {
            for pair in group[..=count].windows(2).rev() {
                if tuple[pair[0]] > tuple[pair[1]] {
                    tuple.swap(pair[0], pair[1]);
                }
            }
        }
    }
}

fn may_swap(conds: [&Cond; 2], a: Slot, b: Slot) -> bool {
    let swap = |slot| [(a, b), (b, a)].into_iter().find(|pair| pair.0 == slot).map(|pair| Term::Var(pair.1));
    conds.into_iter().all(|cond| tidy(cond) == tidy(&cond.substitute(&swap)))
}

impl Chart {
    /// A chart that covers the box `0..=last[i]`.
    pub fn find(game: &Game, last: &[i64]) -> Option<Chart> {
        let mut charts = Chart::candidates(game).filter_map(|mut chart| {
            let sum = last.iter().try_fold(0i64, |sum, &side| sum.checked_add(side))?;
            let sides =
                last.iter().enumerate().map(|(axis, &side)| if Some(axis) == chart.summed { sum } else { side });
            let sides = chart.close(sides.collect())?;
            let axes = chart.order(&sides)?;
            chart.last = axes.iter().map(|&axis| sides[axis]).collect();
            Some((chart, axes))
        });
        let first = charts.next()?;
        let (mut chart, axes) = match first.0.summed {
            None => first,
            Some(_) => [first].into_iter().chain(charts).min_by_key(|(chart, _)| volume(&chart.last))?,
        };
        if !axes.is_sorted() {
            chart = Chart { last: chart.last, ..Chart::new(game, axes, chart.summed) };
        }
        if chart.summed.is_none() {
            chart.groups = chart.symmetry(game);
        }
        Some(chart)
    }

    fn candidates(game: &Game) -> impl Iterator<Item = Chart> {
        let (dimension, total) = (game.dimension(), is_total(game));
        let sums = (0..dimension).rev().filter(move |_| (2..=MOST_SUMMED).contains(&dimension)).map(Some);
        [None]
            .into_iter()
            .chain(sums)
            .filter(move |_| total)
            .map(move |summed| Chart::new(game, (0..dimension).collect(), summed))
    }

    fn new(game: &Game, axes: Vec<usize>, summed: Option<usize>) -> Chart {
        let dimension = axes.len();
        let mut old = vec![Linear::default(); dimension];
        for (axis, &coordinate) in axes.iter().enumerate() {
            let others = (0..dimension).filter(|&other| other != axis && Some(coordinate) == summed);
            old[coordinate] = others.fold(Linear::variable(axis), |rest, other| rest.minus(&Linear::variable(other)));
        }
        let with = |slot: Slot| old.get(slot).map(Linear::term);
        let part = |part: &Vec<Term>| -> Vec<Term> {
            let part: Vec<Term> = part.iter().map(|term| term.substitute(&with)).collect();
            let sum = || part.iter().fold(Linear::default(), |sum, term| sum.plus(1, &Linear::of(term))).term();
            axes.iter()
                .map(|&coordinate| if Some(coordinate) == summed { sum() } else { part[coordinate].clone() })
                .collect()
        };
        let rule = |rule: &Rule| Rule {
            loops: rule.loops.iter().map(|binder| binder.substitute(&with)).collect(),
            guard: rule.guard.substitute(&with),
            parts: rule.parts.iter().map(part).collect(),
            ..rule.clone()
        };
        let rules: Vec<Rule> = game.rules.iter().map(rule).collect();
        let natural = summed.map(|coordinate| old[coordinate].compared(Compare::Ge));
        let domain = Cond::all(natural.into_iter().chain([game.domain.substitute(&with)]));
        Chart {
            linear_domain: inequalities(&domain).into_iter().filter(|known| known.opaque().next().is_none()).collect(),
            domain,
            end: game.end.substitute(&with),
            misere: game.misere,
            families: rules.iter().map(|rule| families(rule, dimension)).collect(),
            rules,
            last: Vec::new(),
            groups: Vec::new(),
            axes,
            summed,
        }
    }

    pub fn dimension(&self) -> usize {
        self.axes.len()
    }

    /// Whether these are the game's own coordinates, in their own order.
    pub fn is_plain(&self) -> bool {
        self.summed.is_none() && self.axes.is_sorted()
    }

    /// The game's coordinates of a tuple.
    pub fn unchart(&self, tuple: &[i64], own: &mut [i64]) {
        self.axes.iter().zip(tuple).for_each(|(&coordinate, &value)| own[coordinate] = value);
        if let Some(summed) = self.summed {
            own[summed] = 2 * own[summed] - tuple.iter().sum::<i64>();
        }
    }

    /// The strides of the game's coordinates, given those of the axes.
    pub fn own_strides(&self, strides: &[usize]) -> Vec<usize> {
        let mut own = vec![0; strides.len()];
        self.axes.iter().zip(strides).for_each(|(&coordinate, &stride)| own[coordinate] = stride);
        let sum = self.summed.map_or(0, |summed| std::mem::take(&mut own[summed]));
        own.iter().map(|stride| stride + sum).collect()
    }

    /// Constraints that hold at every position.
    pub fn positions(&self) -> Vec<Linear> {
        [naturals(self.dimension()), self.linear_domain.clone()].concat()
    }

    /// Constraints that hold if the tuple is a position.
    pub fn admits(&self, tuple: &[Linear]) -> Vec<Linear> {
        let at = |known: &Linear| {
            let weighted = tuple.iter().enumerate().map(|(axis, value)| (known.weight(axis), value));
            weighted.fold(Linear::number(known.constant), |sum, (weight, value)| sum.plus(weight, value))
        };
        self.linear_domain.iter().map(at).collect()
    }

    fn steps_of<'a>(&self, family: &'a Family, context: &[Linear]) -> Vec<Step<'a>> {
        let mut system = family.system(context);
        system.extend(family.tests.iter().filter(|test| !family.varies(test)).flat_map(inequalities));
        system.extend(family.parts.iter().flat_map(|part| self.admits(part)));
        family.parts.iter().map(|target| Step { system: system.clone(), target }).collect()
    }

    fn steps(&self) -> Vec<Step<'_>> {
        let context = [self.positions(), inequalities(&self.end.clone().negated())].concat();
        self.families.iter().flatten().flat_map(|family| self.steps_of(family, &context)).collect()
    }

    /// Whether the family leads to earlier positions from every tuple of naturals, be that a position or not.
    pub fn descends(&self, family: &Family) -> bool {
        self.steps_of(family, &naturals(self.dimension())).into_iter().all(|mut step| {
            let verdict =
                |axis| if step.never_raises(axis) { (!step.level(axis)).then_some(true) } else { Some(false) };
            (0..self.dimension()).find_map(verdict).unwrap_or(false)
        })
    }

    /// Whether the family raises no coordinate, from any tuple of naturals.
    pub fn only_lowers(&self, family: &Family) -> bool {
        let steps = self.steps_of(family, &naturals(self.dimension()));
        steps.iter().all(|step| (0..self.dimension()).all(|axis| step.never_raises(axis)))
    }

    /// The axes from the outermost in, such that every move descends.
    fn order(&self, sides: &[i64]) -> Option<Vec<usize>> {
        let (mut steps, mut order) = (self.steps(), Vec::new());
        let mut left: Vec<usize> = (0..sides.len()).collect();
        // Short axes go outside, since each row has a fixed cost.
        let longest = sides.iter().copied().max()?;
        left.sort_by_key(|&axis| sides[axis] >= longest.min(64) / 2);
        while !left.is_empty() {
            let axis = left.remove(left.iter().position(|&axis| steps.iter().all(|step| step.never_raises(axis)))?);
            steps.retain_mut(|step| step.level(axis));
            order.push(axis);
        }
        steps.iter().all(|step| !is_feasible(&step.system)).then_some(order)
    }

    /// The least box found that holds `0..=sides[i]` and that no move leaves.
    fn close(&self, mut sides: Vec<i64>) -> Option<Vec<i64>> {
        let steps = self.steps();
        let raisers = |axis| steps.iter().filter(|step| !step.never_raises(axis)).collect();
        let raisers: Vec<Vec<&Step>> = (0..sides.len()).map(raisers).collect();
        // An axis that grows once may keep growing, so it is bounded by the others alone, if at all.
        let mut growing = vec![false; sides.len()];
        for _ in 0..2 * sides.len() + 2 {
            let mut closed = true;
            for axis in 0..sides.len() {
                let bounded = (0..sides.len()).filter(|&other| !(growing[axis] && growing[other]));
                let within = bounded.map(|other| Linear::number(sides[other]).minus(&Linear::variable(other)));
                let within: Vec<Linear> = within.collect();
                let reach = |step: &&Step| supremum(&[&step.system[..], &within].concat(), &step.target[axis]);
                match raisers[axis].iter().map(reach).max() {
                    Some(Supremum::Unknown) => return None,
                    Some(Supremum::At(reach)) if reach > sides[axis] => {
                        (sides[axis], growing[axis], closed) = (reach, true, false);
                    }
                    _ => {}
                }
            }
            if closed {
                return sides.iter().all(|&side| side < LARGEST_SIDE).then_some(sides);
            }
        }
        None
    }

    /// The groups that `symmetric` declares, as far as `where`, `end if` and the box evidently agree.
    fn symmetry(&self, game: &Game) -> Vec<Vec<Slot>> {
        let alike = |a: Slot, b: Slot| self.last[a] == self.last[b] && may_swap([&self.domain, &self.end], a, b);
        let mut groups = Vec::new();
        for declared in &game.symmetric {
            let mut left: Vec<Slot> =
                (0..self.dimension()).filter(|&axis| declared.contains(&self.axes[axis])).collect();
            while let Some(&first) = left.first() {
                groups.push(left.extract_if(.., |axis| *axis == first || alike(first, *axis)).collect::<Vec<_>>());
            }
        }
        // Each tuple is copied to all its permutations, which must stay few.
        groups.retain(|group| group.len() > 1);
        groups.iter_mut().for_each(|group| group.truncate(5));
        groups.truncate(2);
        groups
    }
}

/// The tuples whose coordinates ascend within each group, which are the first of their orbits.
#[derive(Clone, Default)]
pub struct Orbits {
    /// Pairs of axes, of which the first may not exceed the second.
    pub pairs: Vec<(Slot, Slot)>,
    /// Each permutation but the identity, as the axis that each axis takes its value from.
    pub permutations: Vec<Vec<Slot>>,
}

impl Orbits {
    pub fn new(groups: &[Vec<Slot>], dimension: usize) -> Orbits {
        let pairs: Vec<_> = groups.iter().flat_map(|group| group.windows(2).map(|pair| (pair[0], pair[1]))).collect();
        let mut permutations: Vec<Vec<Slot>> = vec![(0..dimension).collect()];
        for group in groups {
            for (count, &axis) in group.iter().enumerate() {
                for (known, &earlier) in
                    (0..permutations.len()).flat_map(|known| group[..count].iter().map(move |e| (known, e)))
                {
                    let mut swapped = permutations[known].clone();
                    swapped.swap(earlier, axis);
                    permutations.push(swapped);
                }
            }
        }
        permutations.remove(0);
        Orbits { pairs, permutations }
    }

    /// The constraints that pick the first tuples.
    pub fn constraints(&self) -> Vec<Linear> {
        self.pairs.iter().map(|&(low, high)| Linear::variable(high).minus(&Linear::variable(low))).collect()
    }

    /// Where the first tuples begin in the row through `tuple`; `None` if it has none.
    #[inline]
    pub fn row_start(&self, tuple: &[i64]) -> Option<i64> {
        self.pairs.iter().try_fold(0, |start, &(low, high)| {
            if high + 1 == tuple.len() { Some(tuple[low]) } else { (tuple[low] <= tuple[high]).then_some(start) }
        })
    }

    /// Turns a tuple into the first of its orbit.
    pub fn sort(&self, tuple: &mut [i64]) {
        while let Some(&(low, high)) = self.pairs.iter().find(|&&(low, high)| tuple[low] > tuple[high]) {
            tuple.swap(low, high);
        }
    }
}
