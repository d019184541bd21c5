//! The meaning of the trees: a plain, exact evaluator.
//!
//! A quantifier over all naturals cannot be run to its end. Truth is therefore three-valued (Kleene): a search
//! that was cut off gives [`Truth::Unknown`], so that `True` and `False` are always final.

use std::borrow::Cow;
use std::ops::ControlFlow;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Aggregate, Binder, Cond, Measure, Node, Outcome, Range, Slot, Term};
use crate::{Budget, Error, Int, Result, arith, partitions};

/// Over a list up to this length, an aggregate is worked out again sooner than it is looked up.
const SHORT_LIST: usize = 16;

/// A truth value that may be undetermined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Truth {
    False,
    Unknown,
    True,
}

impl From<bool> for Truth {
    fn from(value: bool) -> Truth {
        if value { Truth::True } else { Truth::False }
    }
}

/// How far to run a variable that has no range.
#[derive(Clone, Copy, Debug)]
pub struct Horizon {
    /// Try the values below this.
    pub end: u64,
    /// No later value could change the quantifier's truth.
    pub complete: bool,
}

/// Answers what a claim asks about the game.
pub trait Oracle {
    /// Who wins, or `None` if the tuple is no position, or is a draw.
    fn outcome(&mut self, tuple: &[Int]) -> Result<Option<Outcome>>;

    /// `G` or `remoteness`, or `None` likewise.
    fn measure(&mut self, measure: Measure, tuple: &[Int]) -> Result<Option<Int>>;

    /// How far to look for a value of `slot` at which `body` is `sought`, given the other variables in `env`.
    fn horizon(&mut self, _slot: Slot, _body: &Cond, _sought: bool, _env: &[Int]) -> Horizon {
        Horizon { end: 0, complete: false }
    }
}

/// Why a term has no value.
enum Gap {
    /// It depends on `G` or `remoteness` of a tuple that is no position.
    Undefined,
    /// It depends on a search that was cut off.
    Unknown,
    Failed(Error),
}

impl From<Error> for Gap {
    fn from(error: Error) -> Gap {
        Gap::Failed(error)
    }
}

type Visit<'v, E> = &'v mut dyn FnMut(&mut E) -> Result<ControlFlow<()>>;

/// Variables' values, and the means to evaluate trees over them.
pub struct Evaluator<'a> {
    /// The value of each slot.
    pub env: Vec<Int>,
    heaps: Cow<'a, [Int]>,
    /// The aggregates met so far, with the values of those that depend on the list alone.
    totals: FxHashMap<Aggregate, Option<Int>>,
    budget: &'a Budget,
    oracle: Option<&'a mut dyn Oracle>,
    steps: u32,
}

impl<'a> Evaluator<'a> {
    /// An evaluator for rules, whose first slots hold `env`.
    pub fn new(env: &[Int], budget: &'a Budget) -> Self {
        Evaluator {
            env: env.to_vec(),
            heaps: Cow::Borrowed(&[]),
            totals: FxHashMap::default(),
            budget,
            oracle: None,
            steps: 0,
        }
    }

    /// An evaluator for claims.
    pub fn with_oracle(env: &[Int], budget: &'a Budget, oracle: &'a mut dyn Oracle) -> Self {
        Evaluator { oracle: Some(oracle), ..Evaluator::new(env, budget) }
    }

    /// The same evaluator, at a position with this list.
    #[must_use]
    pub fn over(self, heaps: impl Into<Cow<'a, [Int]>>) -> Self {
        Evaluator { heaps: heaps.into(), totals: FxHashMap::default(), ..self }
    }

    /// The same evaluator, for claims.
    #[must_use]
    pub fn asking(self, oracle: &'a mut dyn Oracle) -> Self {
        Evaluator { oracle: Some(oracle), ..self }
    }

    /// Gives a variable its value.
    pub fn set(&mut self, slot: Slot, value: Int) {
        if self.env.len() <= slot {
            self.env.resize(slot + 1, Int::ZERO);
        }
        self.env[slot] = value;
    }

    /// The value of a term, or `None` if it is undefined.
    pub fn defined(&mut self, term: &Term) -> Result<Option<Int>> {
        match self.term(term) {
            Ok(value) => Ok(Some(value)),
            Err(Gap::Undefined) => Ok(None),
            Err(Gap::Unknown) => Err(cut_off()),
            Err(Gap::Failed(error)) => Err(error),
        }
    }

    /// The value of a term that must have one.
    pub fn number(&mut self, term: &Term) -> Result<Int> {
        self.defined(term)?.ok_or_else(|| Error::input("`G` or `remoteness` of a tuple that is no position"))
    }

    /// The value of a condition that must have one.
    pub fn holds(&mut self, cond: &Cond) -> Result<bool> {
        match self.truth(cond)? {
            Truth::Unknown => Err(cut_off()),
            truth => Ok(truth == Truth::True),
        }
    }

    /// The value of a condition.
    pub fn truth(&mut self, cond: &Cond) -> Result<Truth> {
        match self.cond(cond) {
            Ok(value) => Ok(value.into()),
            Err(Gap::Undefined) => Ok(Truth::False),
            Err(Gap::Unknown) => Ok(Truth::Unknown),
            Err(Gap::Failed(error)) => Err(error),
        }
    }

    /// Calls `visit` with the binder's variables set to each of their values in turn, until it breaks.
    /// The range must be finite.
    pub fn each(&mut self, binder: &Binder, visit: Visit<'_, Self>) -> Result<ControlFlow<()>> {
        self.run(binder, false, visit)
    }

    /// Likewise for nested loops, at the values that pass the guard. A member of a set is taken only once.
    pub fn each_passing(
        &mut self,
        binders: &[Binder],
        guard: &Cond,
        visit: Visit<'_, Self>,
    ) -> Result<ControlFlow<()>> {
        match binders.split_first() {
            Some((first, rest)) => self.run(first, true, &mut |this| this.each_passing(rest, guard, visit)),
            None if self.holds(guard)? => visit(self),
            None => Ok(ControlFlow::Continue(())),
        }
    }

    fn run(&mut self, binder: &Binder, distinct: bool, visit: Visit<'_, Self>) -> Result<ControlFlow<()>> {
        let tuples: Box<dyn Iterator<Item = Vec<Int>>> = match &binder.range {
            Range::Naturals => return Err(cut_off()),
            Range::Interval(low, high) => {
                return match (self.defined(low)?, self.defined(high)?) {
                    (Some(low), Some(high)) => self.count(binder.slots[0], low, &high, visit),
                    _ => Ok(ControlFlow::Continue(())),
                };
            }
            Range::Set(tuples) => {
                let mut values = Vec::new();
                for tuple in tuples {
                    values.extend(tuple.iter().map(|term| self.defined(term)).collect::<Result<Option<Vec<_>>>>()?);
                }
                let mut seen = FxHashSet::default();
                values.retain(|tuple| !distinct || seen.insert(tuple.clone()));
                Box::new(values.into_iter())
            }
            Range::Heaps => {
                for index in 0..self.heaps.len() {
                    self.set(binder.slots[0], self.heaps[index].clone());
                    binder.slots[1..].iter().for_each(|&slot| self.set(slot, index.into()));
                    self.step()?;
                    if visit(self)?.is_break() {
                        return Ok(ControlFlow::Break(()));
                    }
                }
                return Ok(ControlFlow::Continue(()));
            }
            Range::Partitions(n) => {
                let n = self.defined(n)?.unwrap_or(Int::from(-1));
                Box::new(partitions::of(&n)?.map(|code| vec![code]))
            }
            Range::Members(list) => {
                let parts = partitions::members(&self.number(list)?);
                Box::new(parts.into_iter().enumerate().map(|(index, part)| vec![part.into(), index.into()]))
            }
            Range::Divisors(n) => {
                let n = self.defined(n)?.unwrap_or_default();
                Box::new(arith::divisors(&n, self.budget)?.into_iter().map(|divisor| vec![divisor]))
            }
        };
        for tuple in tuples {
            binder.slots.iter().zip(tuple).for_each(|(&slot, value)| self.set(slot, value));
            self.step()?;
            if visit(self)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn count(&mut self, slot: Slot, mut value: Int, last: &Int, visit: Visit<'_, Self>) -> Result<ControlFlow<()>> {
        while value <= *last {
            let next = &value + &Int::ONE;
            self.set(slot, std::mem::replace(&mut value, next));
            self.step()?;
            if visit(self)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Charges one turn of a loop.
    pub(crate) fn step(&mut self) -> Result<()> {
        self.steps = self.steps.wrapping_add(1);
        if self.steps.is_multiple_of(64) {
            self.budget.spend(64 * 60)?;
        }
        Ok(())
    }

    fn oracle(&mut self) -> Result<&mut dyn Oracle> {
        match &mut self.oracle {
            Some(oracle) => Ok(&mut **oracle),
            None => Err(Error::input("only a claim may use `P`, `N`, `G`, `remoteness` or a variable without a range")),
        }
    }

    fn tuple(&mut self, terms: &[Term]) -> Result<Vec<Int>, Gap> {
        terms.iter().map(|term| self.term(term)).collect()
    }

    /// One operation on a huge number can take longer than thousands of steps, so it is charged by itself.
    fn operand(&mut self, term: &Term) -> Result<Int, Gap> {
        let value = self.term(term)?;
        if value.to_i64().is_none() && value.bits() > 1024 {
            self.budget.spend(value.bits()).map_err(Error::from)?;
        }
        Ok(value)
    }

    fn term(&mut self, term: &Term) -> Result<Int, Gap> {
        Ok(match term {
            Term::Const(value) => value.clone(),
            Term::Var(slot) => self.env[*slot].clone(),
            Term::Unary(op, a) => op.apply(&self.operand(a)?)?,
            Term::Binary(op, a, b) => op.apply(&self.operand(a)?, &self.operand(b)?)?,
            Term::If(test, a, b) => {
                let branch = if self.test(test)? { a } else { b };
                self.term(branch)?
            }
            Term::Floor(x) => x.value(&mut |term| self.term(term))?.floor(),
            Term::Measure(measure, tuple) => {
                let tuple = self.position(tuple)?;
                self.oracle()?.measure(*measure, &tuple)?.ok_or(Gap::Undefined)?
            }
            Term::Flat(measure, tuple) => {
                let (tuple, oracle) = (self.tuple(tuple)?, self.oracle()?);
                let value = match measure {
                    Some(measure) => oracle.measure(*measure, &tuple)?,
                    None => oracle.outcome(&tuple)?.map(|outcome| u64::from(outcome == Outcome::N).into()),
                };
                value.ok_or(Gap::Undefined)?
            }
            Term::Aggregate(own) if self.heaps.len() <= SHORT_LIST => self.aggregate(own)?,
            // Else `h == max(heaps)` inside a loop over the heaps would take quadratic time.
            Term::Aggregate(own) => match self.totals.get(own) {
                Some(Some(value)) => value.clone(),
                Some(None) => self.aggregate(own)?,
                None => {
                    let value = self.aggregate(own)?;
                    self.totals.insert((**own).clone(), Node::Term(term).is_closed().then(|| value.clone()));
                    value
                }
            },
        })
    }

    /// The tuple, and after it the heaps, if there are any.
    fn position(&mut self, terms: &[Term]) -> Result<Vec<Int>, Gap> {
        let mut tuple = self.tuple(terms)?;
        tuple.extend_from_slice(&self.heaps);
        Ok(tuple)
    }

    fn aggregate(&mut self, own: &Aggregate) -> Result<Int, Gap> {
        let (mut total, mut gap) = (None::<Int>, None);
        let mut add = |this: &mut Self| {
            if this.test(&own.guard)? {
                let value = this.operand(&own.body)?;
                total = Some(total.take().map_or(Ok(value.clone()), |total| own.op.binary().apply(&total, &value))?);
            }
            Ok(())
        };
        let _ = self.each_passing(&own.binders, &Cond::Const(true), &mut |this| {
            gap = add(this).err();
            Ok(if gap.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        gap.map_or(Ok(total.unwrap_or_default()), Err)
    }

    /// Like `cond`, but an atom over an undefined term is false.
    fn test(&mut self, cond: &Cond) -> Result<bool, Gap> {
        match self.cond(cond) {
            Err(Gap::Undefined) => Ok(false),
            other => other,
        }
    }

    fn cond(&mut self, cond: &Cond) -> Result<bool, Gap> {
        Ok(match cond {
            Cond::Const(value) => *value,
            Cond::Compare(op, a, b) => op.holds(&self.term(a)?, &self.term(b)?),
            Cond::Predicate(op, a, base) => op.apply(&self.operand(a)?, &self.term(base)?)?,
            Cond::Member(a, values) => values.binary_search(&self.term(a)?).is_ok(),
            Cond::Not(a) => !self.test(a)?,
            Cond::And(all) => !self.find_part(all, false)?,
            Cond::Or(all) => self.find_part(all, true)?,
            Cond::Iff(a, b) => self.test(a)? == self.test(b)?,
            Cond::If(test, a, b) => {
                let branch = if self.test(test)? { a } else { b };
                self.test(branch)?
            }
            Cond::Exists(binder, body) => self.find_value(binder, body, true)?,
            Cond::Forall(binder, body) => !self.find_value(binder, body, false)?,
            Cond::Outcome(outcome, tuple) => {
                let tuple = self.position(tuple)?;
                self.oracle()?.outcome(&tuple)? == Some(*outcome)
            }
        })
    }

    /// Whether some part has the `sought` value.
    fn find_part(&mut self, parts: &[Cond], sought: bool) -> Result<bool, Gap> {
        let mut unknown = false;
        for part in parts {
            match self.test(part) {
                Ok(value) if value == sought => return Ok(true),
                Ok(_) => {}
                // After an unknown part, this one might not have been looked at, so its error may be none.
                Err(Gap::Failed(Error::Input(_))) if unknown => return Err(Gap::Unknown),
                Err(Gap::Unknown) => unknown = true,
                Err(gap) => return Err(gap),
            }
        }
        if unknown { Err(Gap::Unknown) } else { Ok(false) }
    }

    /// Whether `body` has the `sought` value at some value of the binder.
    fn find_value(&mut self, binder: &Binder, body: &Cond, sought: bool) -> Result<bool, Gap> {
        let mut unknown = false;
        let mut visit = |this: &mut Self| {
            let truth = this.truth(body)?;
            unknown |= truth == Truth::Unknown;
            Ok(if truth == sought.into() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        };
        let (flow, complete) = if binder.range == Range::Naturals {
            let env = self.env.clone();
            let horizon = self.oracle()?.horizon(binder.slots[0], body, sought, &env);
            let last = Int::from(horizon.end) - Int::ONE;
            (self.count(binder.slots[0], Int::ZERO, &last, &mut visit)?, horizon.complete)
        } else {
            (self.each(binder, &mut visit)?, true)
        };
        if flow.is_continue() && (unknown || !complete) { Err(Gap::Unknown) } else { Ok(flow.is_break()) }
    }
}

fn cut_off() -> Error {
    Error::reach("the value depends on a variable that runs over all naturals; give it a range")
}
