//! The evaluator. It walks a tree once for a whole batch, and keeps arithmetic progressions symbolic, so that a
//! linear term costs the same for 64 lanes as for one. Conditions are masks, with a bit for each lane.

use grundy_rules::eval::Evaluator;
use grundy_rules::ir::{Binary, Binder, Compare, Cond, Range, Slot, Term};
use grundy_rules::{Budget, Int, Limit, Result};
use rustc_hash::FxHashMap;

use super::lanes::{LANES, Places, first_lanes, lanes_of};
use super::numbers::{self, Factors};
use crate::grid::Grid;

/// The interval that leaves nothing out.
pub const EVERYWHERE: (i64, i64) = (i64::MIN, i64::MAX);

type Lanes = [i64; LANES];

/// A term's values.
#[derive(Clone, Copy)]
enum Shape {
    /// The first value and the step. No lane overflows.
    Ramp(i64, i64),
    /// In the register that was asked for.
    Held,
}

/// Variables' values, one of which may vary from lane to lane.
pub struct Machine {
    /// Whether some result since this was last cleared is not to be trusted.
    pub fault: bool,
    pub(super) budget: Budget,
    pub(super) factors: Factors,
    /// For a condition on one variable: the values that pass, and how many naturals have been tried.
    pub(super) passing: FxHashMap<Cond, (Vec<i64>, i64)>,
    /// Only so many values are tried at each end of an interval that a rule runs over.
    pub window: u64,
    /// Only the values within this are tried of it.
    pub clip: (i64, i64),
    /// The most values that such an interval has had.
    pub longest: u64,
    /// Where each of a rule's cuts last lay.
    pub(super) hints: [i64; 8],
    env: Vec<i64>,
    varying: Option<(Slot, Shape)>,
    listed: Lanes,
    len: usize,
    registers: Vec<Lanes>,
    work: usize,
}

impl Machine {
    pub fn new(budget: &Budget) -> Machine {
        Machine {
            fault: false,
            budget: budget.clone(),
            factors: Factors::default(),
            passing: FxHashMap::default(),
            window: u64::MAX,
            clip: EVERYWHERE,
            longest: 0,
            hints: [0; 8],
            env: Vec::new(),
            varying: None,
            listed: [0; LANES],
            len: 1,
            registers: Vec::new(),
            work: 0,
        }
    }

    pub fn set_budget(&mut self, budget: &Budget) {
        self.budget = budget.clone();
    }

    /// Counts work in units of two steps, and charges it to the budget now and then.
    #[inline]
    pub fn spend(&mut self, work: usize) -> Result<(), Limit> {
        self.work += work;
        if self.work < 1 << 13 { Ok(()) } else { self.settle() }
    }

    /// Charges the work counted so far.
    #[cold]
    pub fn settle(&mut self) -> Result<(), Limit> {
        self.budget.spend(2 * std::mem::take(&mut self.work) as u64)
    }

    /// Sets the coordinates, for a single lane.
    #[inline]
    pub fn stand(&mut self, tuple: &[i64]) {
        tuple.iter().enumerate().rev().for_each(|(slot, &value)| self.set(slot, value));
    }

    /// Sets a variable, for a single lane.
    #[inline]
    pub fn set(&mut self, slot: Slot, value: i64) {
        if self.env.len() <= slot {
            self.env.resize(slot + 1, 0);
        }
        self.env[slot] = value;
        self.single();
    }

    #[inline]
    pub(super) fn single(&mut self) {
        (self.varying, self.len) = (None, 1);
    }

    pub(super) fn get(&self, slot: Slot) -> i64 {
        self.env[slot]
    }

    /// Lets a variable count up from `first` over `len` lanes. Returns their mask.
    #[inline]
    pub fn count(&mut self, slot: Slot, first: i64, len: usize) -> u64 {
        self.set(slot, first);
        (self.varying, self.len) = (Some((slot, Shape::Ramp(first, 1))), len);
        first_lanes(len)
    }

    /// Lets a variable run over a list of 1 to 64 values. Returns their mask.
    pub(super) fn list(&mut self, slot: Slot, values: &[i64]) -> u64 {
        self.set(slot, values[0]);
        self.listed[..values.len()].copy_from_slice(values);
        (self.varying, self.len) = (Some((slot, Shape::Held)), values.len());
        first_lanes(values.len())
    }

    /// The value of a term in the first lane.
    #[inline]
    pub fn number(&mut self, term: &Term) -> i64 {
        self.number_at(term, 0)
    }

    /// Whether a condition holds in the first lane.
    #[inline]
    pub fn holds(&mut self, cond: &Cond) -> bool {
        self.select(cond, 1) != 0
    }

    /// The `live` lanes in which a condition holds.
    #[inline]
    pub fn select(&mut self, cond: &Cond, live: u64) -> u64 {
        match cond {
            Cond::Const(value) => live * u64::from(*value),
            _ => self.cond(cond, live, 0),
        }
    }

    /// A term's value in each lane; those that are not `live` mean nothing.
    pub fn values(&mut self, term: &Term, live: u64) -> &[i64] {
        self.fill(term, live, 0);
        &self.registers[0][..self.len]
    }

    /// Finds the `live` lanes' tuples in a grid.
    pub fn place(&mut self, tuple: &[Term], live: u64, grid: &Grid, places: &mut Places) {
        let (mut natural, mut over, mut held) = (live, 0, false);
        // The index wraps only in lanes outside the grid.
        let (mut index, mut advance) = (grid.origin.wrapping_neg(), 0usize);
        for ((term, &last), &stride) in tuple.iter().zip(&grid.last).zip(&grid.strides) {
            if let Shape::Ramp(first, step) = self.term(term, live, 0) {
                natural &= self.at_least(first, step, 0);
                over |= self.at_least(first, step, last + 1);
                index = index.wrapping_add((first as usize).wrapping_mul(stride));
                advance = advance.wrapping_add((step as usize).wrapping_mul(stride));
                continue;
            }
            if !std::mem::replace(&mut held, true) {
                places.index[..self.len].fill(0);
            }
            let (values, mut strays) = (&self.registers[0][..self.len], false);
            for (index, &value) in places.index.iter_mut().zip(values) {
                *index = index.wrapping_add((value as usize).wrapping_mul(stride));
                strays |= value as u64 > last as u64;
            }
            if strays {
                natural &= mask(values, values, |value, _| value >= 0);
                over |= mask(values, values, |value, _| value > last);
            }
        }
        (places.inside, places.beyond) = (natural & !over, natural & over);
        let indices = places.index[..if places.inside == 0 { 0 } else { self.len }].iter_mut();
        let mut next = move || {
            index = index.wrapping_add(advance);
            index.wrapping_sub(advance)
        };
        if held {
            indices.for_each(|place| *place = place.wrapping_add(next()));
        } else {
            indices.for_each(|place| *place = next());
        }
    }

    #[inline]
    pub(super) fn checked<T: Default>(&mut self, value: Option<T>) -> T {
        self.fault |= value.is_none();
        value.unwrap_or_default()
    }

    #[inline]
    fn number_at(&mut self, term: &Term, at: usize) -> i64 {
        match self.term(term, 1, at) {
            Shape::Ramp(first, _) => first,
            Shape::Held => self.registers[at][0],
        }
    }

    #[inline]
    fn last(&self, first: i64, step: i64) -> i64 {
        first.wrapping_add(step.wrapping_mul(self.len as i64 - 1))
    }

    /// The lanes of a ramp that are at least `bound`.
    #[inline]
    fn at_least(&self, first: i64, step: i64, bound: i64) -> u64 {
        match (first >= bound, self.last(first, step) >= bound) {
            (true, true) => u64::MAX,
            (false, false) => 0,
            (true, false) => first_lanes((first.abs_diff(bound) / step.unsigned_abs()) as usize + 1),
            (false, true) => !first_lanes(bound.abs_diff(first).div_ceil(step.unsigned_abs()) as usize),
        }
    }

    /// `a op b`, if that is a ramp too.
    #[inline]
    fn ramp(&self, op: Binary, (a, da): (i64, i64), (b, db): (i64, i64)) -> Option<(i64, i64)> {
        let (first, step) = match op {
            Binary::Add => (a.checked_add(b)?, da.checked_add(db)?),
            Binary::Sub => (a.checked_sub(b)?, da.checked_sub(db)?),
            Binary::Mul if da == 0 => (a.checked_mul(b)?, a.checked_mul(db)?),
            Binary::Mul if db == 0 => (a.checked_mul(b)?, b.checked_mul(da)?),
            Binary::Min | Binary::Max if (a <= b) == (self.last(a, da) <= self.last(b, db)) => {
                return Some(if (a <= b) == (op == Binary::Min) { (a, da) } else { (b, db) });
            }
            _ => return None,
        };
        first.checked_add(step.checked_mul(self.len as i64 - 1)?).map(|_| (first, step))
    }

    /// Writes values out in register `at`.
    fn hold(&mut self, shape: Shape, at: usize) {
        if self.registers.len() <= at {
            self.registers.resize(at + 1, [0; LANES]);
        }
        if let Shape::Ramp(mut value, step) = shape {
            for lane in &mut self.registers[at][..self.len] {
                *lane = value;
                value = value.wrapping_add(step);
            }
        }
    }

    fn fill(&mut self, term: &Term, live: u64, at: usize) {
        let shape = self.term(term, live, at);
        self.hold(shape, at);
    }

    /// Evaluates a term, with the registers from `at` on. Only `live` lanes may raise an error.
    #[inline]
    fn term(&mut self, term: &Term, live: u64, at: usize) -> Shape {
        match (term, self.varying) {
            (Term::Const(value), _) => Shape::Ramp(self.checked(value.to_i64()), 0),
            (Term::Var(slot), Some((varying, shape @ Shape::Ramp(..)))) if *slot == varying => shape,
            (Term::Var(slot), varying) if varying.is_none_or(|(varying, _)| *slot != varying) => {
                Shape::Ramp(self.env[*slot], 0)
            }
            _ => self.compound(term, live, at),
        }
    }

    fn compound(&mut self, term: &Term, live: u64, at: usize) -> Shape {
        match term {
            Term::Binary(op, a, b) => {
                let (a, b) = (self.term(a, live, at), self.term(b, live, at + 1));
                if let (Shape::Ramp(a, da), Shape::Ramp(b, db)) = (a, b) {
                    if da == 0 && db == 0 {
                        return Shape::Ramp(self.checked(numbers::binary(*op, a, b)), 0);
                    } else if let Some((first, step)) = self.ramp(*op, (a, da), (b, db)) {
                        return Shape::Ramp(first, step);
                    }
                }
                self.lanewise(*op, a, b, live, at);
            }
            Term::Unary(op, a) => match self.term(a, live, at) {
                Shape::Ramp(a, 0) => return Shape::Ramp(self.checked(numbers::unary(*op, a)), 0),
                shape => {
                    self.hold(shape, at);
                    for lane in lanes_of(live) {
                        self.registers[at][lane] = self.checked(numbers::unary(*op, self.registers[at][lane]));
                    }
                }
            },
            Term::If(test, a, b) => {
                let chosen = self.cond(test, live, at);
                if chosen == live || chosen == 0 {
                    return self.term(if chosen == 0 { b } else { a }, live, at);
                }
                self.fill(b, live & !chosen, at);
                self.fill(a, chosen, at + 1);
                lanes_of(chosen).for_each(|lane| self.registers[at][lane] = self.registers[at + 1][lane]);
            }
            Term::Var(_) => {
                self.hold(Shape::Held, at);
                self.registers[at] = self.listed;
            }
            _ => {
                self.hold(Shape::Ramp(0, 0), at);
                for lane in lanes_of(live) {
                    let value = self.exactly(lane, |evaluator| evaluator.number(term));
                    self.registers[at][lane] = self.checked(value.and_then(|value| value.to_i64()));
                }
            }
        }
        Shape::Held
    }

    #[inline(never)]
    fn lanewise(&mut self, op: Binary, a: Shape, b: Shape, live: u64, at: usize) {
        self.hold(a, at);
        self.hold(b, at + 1);
        // Euclid's algorithm takes as long as dozens of other operators.
        self.work += if op == Binary::Gcd { 20 * live.count_ones() as usize } else { 0 };
        let (left, right) = self.registers.split_at_mut(at + 1);
        let (xs, ys) = (&mut left[at][..self.len], &right[0][..self.len]);
        let shift = if let Shape::Ramp(b @ 1.., 0) = b { (b.count_ones() == 1).then(|| b.ilog2()) } else { None };
        self.fault |= match (op, shift) {
            (Binary::Add, _) => update(xs, ys, i64::overflowing_add),
            (Binary::Sub, _) => update(xs, ys, i64::overflowing_sub),
            (Binary::Mul, _) => update(xs, ys, i64::overflowing_mul),
            (Binary::Min, _) => update(xs, ys, |x, y| (x.min(y), false)),
            (Binary::Max, _) => update(xs, ys, |x, y| (x.max(y), false)),
            (Binary::And, _) => update(xs, ys, |x, y| (x & y, false)),
            (Binary::Or, _) => update(xs, ys, |x, y| (x | y, false)),
            (Binary::Xor, _) => update(xs, ys, |x, y| (x ^ y, false)),
            (Binary::Div, Some(shift)) => update(xs, ys, |x, _| (x >> shift, false)),
            (Binary::Mod, Some(_)) => update(xs, ys, |x, y| (x & y.wrapping_sub(1), false)),
            _ => lanes_of(live).fold(false, |fault, lane| {
                let value = numbers::binary(op, xs[lane], ys[lane]);
                xs[lane] = value.unwrap_or(0);
                fault | value.is_none()
            }),
        };
    }

    fn cond(&mut self, cond: &Cond, live: u64, at: usize) -> u64 {
        if live == 0 {
            return 0;
        }
        live & match cond {
            Cond::Const(value) => live * u64::from(*value),
            Cond::Compare(op, a, b) => self.compare(*op, a, b, live, at),
            Cond::Predicate(op, a, base) => {
                self.fill(a, live, at);
                self.fill(base, live, at + 1);
                self.filter(live, |this, lane| {
                    let (a, base) = (this.registers[at][lane], this.registers[at + 1][lane]);
                    this.factors.predicate(*op, a, base, &this.budget)
                })
            }
            Cond::Member(a, values) => {
                self.fill(a, live, at);
                self.filter(live, |this, lane| Some(values.binary_search(&this.registers[at][lane].into()).is_ok()))
            }
            Cond::Not(a) => !self.cond(a, live, at),
            Cond::And(all) => all.iter().fold(live, |live, part| self.cond(part, live, at)),
            Cond::Or(all) => !all.iter().fold(live, |open, part| open & !self.cond(part, open, at)),
            Cond::Iff(a, b) => !(self.cond(a, live, at) ^ self.cond(b, live, at)),
            Cond::If(test, a, b) => {
                let chosen = self.cond(test, live, at);
                self.cond(a, chosen, at) | self.cond(b, live & !chosen, at)
            }
            Cond::Exists(binder, body) | Cond::Forall(binder, body) if matches!(binder.range, Range::Interval(..)) => {
                let sought = matches!(cond, Cond::Exists(..));
                self.filter(live, |this, lane| this.find(binder, body, sought, lane, at).map(|found| found == sought))
            }
            _ => self.filter(live, |this, lane| this.exactly(lane, |evaluator| evaluator.holds(cond))),
        }
    }

    fn compare(&mut self, op: Compare, a: &Term, b: &Term, live: u64, at: usize) -> u64 {
        let (a, b) = (self.term(a, live, at), self.term(b, live, at + 1));
        if let (Shape::Ramp(a, da), Shape::Ramp(b, db)) = (a, b)
            && let Some((first, step)) = self.ramp(Binary::Sub, (a, da), (b, db))
        {
            let at_least = |bound| self.at_least(first, step, bound);
            return match op {
                Compare::Eq => at_least(0) & !at_least(1),
                Compare::Ne => !at_least(0) | at_least(1),
                Compare::Lt => !at_least(0),
                Compare::Le => !at_least(1),
                Compare::Gt => at_least(1),
                Compare::Ge => at_least(0),
            };
        }
        self.hold(a, at);
        self.hold(b, at + 1);
        let (xs, ys) = (&self.registers[at][..self.len], &self.registers[at + 1][..self.len]);
        match op {
            Compare::Eq => mask(xs, ys, |x, y| x == y),
            Compare::Ne => !mask(xs, ys, |x, y| x == y),
            Compare::Lt => mask(xs, ys, |x, y| x < y),
            Compare::Ge => !mask(xs, ys, |x, y| x < y),
            Compare::Gt => mask(xs, ys, |x, y| x > y),
            Compare::Le => !mask(xs, ys, |x, y| x > y),
        }
    }

    fn filter(&mut self, live: u64, mut test: impl FnMut(&mut Self, usize) -> Option<bool>) -> u64 {
        lanes_of(live).fold(0, |mask, lane| {
            let holds = test(self, lane);
            mask | u64::from(self.checked(holds)) << lane
        })
    }

    /// Copies one lane's value of the varying variable to the environment.
    fn focus(&mut self, lane: usize) {
        match self.varying {
            Some((slot, Shape::Ramp(first, step))) => self.env[slot] = first + step * lane as i64,
            Some((slot, Shape::Held)) => self.env[slot] = self.listed[lane],
            None => {}
        }
    }

    /// Whether, in one lane, `body` has the `sought` value somewhere in an interval, which is itself run in batches.
    fn find(&mut self, binder: &Binder, body: &Cond, sought: bool, lane: usize, at: usize) -> Option<bool> {
        let Range::Interval(low, high) = &binder.range else { return None };
        self.focus(lane);
        let outer = (self.varying, self.len);
        self.single();
        let (low, high) = (self.number_at(low, at), self.number_at(high, at));
        let mut found = Some(false);
        for first in (low..=high).step_by(LANES) {
            let live = self.count(binder.slots[0], first, high.abs_diff(first).min(LANES as u64 - 1) as usize + 1);
            let holds = self.cond(body, live, at);
            found = self.spend(LANES).ok().map(|()| holds != if sought { 0 } else { live });
            if found != Some(false) || self.fault {
                break;
            }
        }
        (self.varying, self.len) = outer;
        found
    }

    /// Asks the reference evaluator about one lane.
    pub(super) fn exactly<T>(&mut self, lane: usize, ask: impl FnOnce(&mut Evaluator) -> Result<T>) -> Option<T> {
        self.focus(lane);
        let env: Vec<Int> = self.env.iter().map(|&value| value.into()).collect();
        ask(&mut Evaluator::new(&env, &self.budget)).ok()
    }
}

/// Applies `op` in place. Returns whether it overflowed.
#[inline]
fn update(xs: &mut [i64], ys: &[i64], op: impl Fn(i64, i64) -> (i64, bool)) -> bool {
    xs.iter_mut().zip(ys).fold(false, |fault, (x, &y)| {
        let (value, overflow) = op(*x, y);
        *x = value;
        fault | overflow
    })
}

#[inline]
fn mask(xs: &[i64], ys: &[i64], test: impl Fn(i64, i64) -> bool) -> u64 {
    xs.iter().zip(ys).rev().fold(0, |mask, (&x, &y)| mask << 1 | u64::from(test(x, y)))
}
