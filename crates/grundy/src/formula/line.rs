//! Terms of one heap along an arithmetic progression, for as long as they are affine there.

use std::cmp::Ordering;

use grundy_rules::Int;
use grundy_rules::ir::{Binary, Cond, Term, Unary};

/// A first value, and what each step adds.
type Affine = (Int, Int);

pub struct Line {
    heap: Affine,
    /// All that was found holds of so many members.
    pub length: Int,
}

impl Line {
    pub fn new(first: &Int, stride: &Int, length: Int) -> Line {
        Line { heap: (first.clone(), stride.clone()), length }
    }

    /// Ends the line before the value leaves these bounds.
    fn confine(&mut self, (first, slope): &Affine, low: Option<Int>, high: Option<Int>) {
        let room = if slope.is_negative() { low.map(|low| first - &low) } else { high.map(|high| &high - first) };
        if let Some((steps, _)) = room.and_then(|room| room.div_mod(&slope.abs())) {
            self.length = self.length.clone().min(steps + Int::ONE);
        }
    }

    /// How `a` stands to `b`, all along the line.
    fn order(&mut self, a: &Affine, b: &Affine) -> Ordering {
        let (order, gap) = (a.0.cmp(&b.0), (&a.0 - &b.0, &a.1 - &b.1));
        self.confine(&gap, order.is_ge().then(|| (order as i32).into()), order.is_le().then(|| (order as i32).into()));
        order
    }

    pub fn slope(&mut self, term: &Term) -> Option<Int> {
        self.term(term).map(|(_, slope)| slope)
    }

    fn term(&mut self, term: &Term) -> Option<Affine> {
        let (op, a, b) = match term {
            Term::Const(value) => return Some((value.clone(), Int::ZERO)),
            Term::Var(0) => return Some(self.heap.clone()),
            Term::Unary(Unary::Neg, a) => return self.term(a).map(|(first, slope)| (-&first, -&slope)),
            Term::Unary(Unary::Isqrt, a) => {
                let own = self.term(a)?;
                let root = Unary::Isqrt.apply(&own.0).ok()?;
                self.confine(&own, Some(&root * &root), Some(&root * &(&root + &2.into())));
                return Some((root, Int::ZERO));
            }
            Term::If(test, yes, no) => {
                return self.truth(test).and_then(|truth| self.term(if truth { yes } else { no }));
            }
            Term::Binary(op, a, b) => (op, self.term(a)?, self.term(b)?),
            _ => return None,
        };
        Some(match op {
            Binary::Add => (a.0 + b.0, a.1 + b.1),
            Binary::Sub => (a.0 - b.0, a.1 - b.1),
            Binary::Mul if a.1.is_zero() || b.1.is_zero() => (&a.0 * &b.0, &a.0 * &b.1 + &a.1 * &b.0),
            Binary::Min | Binary::Max if self.order(&a, &b).is_lt() == (*op == Binary::Min) => a,
            Binary::Min | Binary::Max => b,
            Binary::Div | Binary::Mod if b.1.is_zero() && b.0 > Int::ZERO => {
                let ((quotient, remainder), (steps, rest)) = (a.0.div_mod(&b.0)?, a.1.div_mod(&b.0)?);
                // The remainder drifts by the least that it can, until it wraps round.
                let (steps, rest) = if &rest + &rest > b.0 { (steps + Int::ONE, &rest - &b.0) } else { (steps, rest) };
                let remainder = (remainder, rest);
                self.confine(&remainder, Some(Int::ZERO), Some(b.0 - Int::ONE));
                if *op == Binary::Div { (quotient, steps) } else { remainder }
            }
            _ => return None,
        })
    }

    /// The truth of a condition, all along the line.
    pub fn truth(&mut self, cond: &Cond) -> Option<bool> {
        Some(match cond {
            Cond::Const(truth) => *truth,
            Cond::Compare(op, a, b) => {
                let (a, b) = (self.term(a)?, self.term(b)?);
                op.holds(&self.order(&a, &b), &Ordering::Equal)
            }
            Cond::Not(a) => !self.truth(a)?,
            Cond::And(parts) | Cond::Or(parts) => {
                let decisive = matches!(cond, Cond::Or(_));
                let found = parts.iter().map(|part| self.truth(part)).find(|truth| *truth != Some(!decisive));
                found.unwrap_or(Some(!decisive))?
            }
            _ => return None,
        })
    }
}
