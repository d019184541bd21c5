//! The meaning of the trees: a plain, exact evaluator.
//!
//! A quantifier over all naturals cannot be run to its end. Truth is therefore three-valued (Kleene): a search
//! that was cut off gives [`Truth::Unknown`], so that `True` and `False` are always final.

use std::ops::ControlFlow;

use crate::ir::{Binder, Cond, Measure, Outcome, Range, Slot, Term};
use crate::{Budget, Error, Int, Result, arith};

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
    /// Who wins, or `None` if the tuple is no position.
    fn outcome(&mut self, tuple: &[Int]) -> Result<Option<Outcome>>;

    /// `G` or `remoteness`, or `None` if the tuple is no position.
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

/// Variables' values, and the means to evaluate trees over them.
pub struct Evaluator<'a> {
    /// The value of each slot.
    pub env: Vec<Int>,
    budget: &'a Budget,
    oracle: Option<&'a mut dyn Oracle>,
    steps: u32,
}

impl<'a> Evaluator<'a> {
    /// An evaluator for rules, whose first slots hold `env`.
    pub fn new(env: &[Int], budget: &'a Budget) -> Self {
        Evaluator { env: env.to_vec(), budget, oracle: None, steps: 0 }
    }

    /// An evaluator for claims.
    pub fn with_oracle(env: &[Int], budget: &'a Budget, oracle: &'a mut dyn Oracle) -> Self {
        Evaluator { oracle: Some(oracle), ..Evaluator::new(env, budget) }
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
    pub fn each(
        &mut self,
        binder: &Binder,
        visit: &mut dyn FnMut(&mut Self) -> Result<ControlFlow<()>>,
    ) -> Result<ControlFlow<()>> {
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
                Box::new(values.into_iter())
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

    fn count(
        &mut self,
        slot: Slot,
        mut value: Int,
        last: &Int,
        visit: &mut dyn FnMut(&mut Self) -> Result<ControlFlow<()>>,
    ) -> Result<ControlFlow<()>> {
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

    fn step(&mut self) -> Result<()> {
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
                let tuple = self.tuple(tuple)?;
                self.oracle()?.measure(*measure, &tuple)?.ok_or(Gap::Undefined)?
            }
        })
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
                let tuple = self.tuple(tuple)?;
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
