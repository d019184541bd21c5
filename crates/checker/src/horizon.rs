//! How far a variable without a range must be run: interval arithmetic shows that no larger value can matter.

use grundy_rules::ir::{Binary, Compare, Cond, Node, Range, Slot, Term, Unary};
use grundy_rules::{Budget, Int};

use crate::digits::summands;

/// An integer, or no bound in one direction.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum End {
    Below,
    At(Int),
    Above,
}

use End::{Above, At, Below};

/// Both ends included. The first is never `Above`, and the second never `Below`.
type Interval = (End, End);

const ANYTHING: Interval = (Below, Above);
const ZERO: End = At(Int::ZERO);

impl End {
    fn negated(&self) -> End {
        match self {
            Below => Above,
            At(value) => At(-value),
            Above => Below,
        }
    }

    /// Of two ends on the same side.
    fn plus(&self, other: &End) -> End {
        match (self, other) {
            (At(a), At(b)) => At(a + b),
            (At(_), endless) | (endless, _) => endless.clone(),
        }
    }

    fn times(&self, other: &End) -> Option<End> {
        Some(match (self, other) {
            (At(a), At(b)) => At(Binary::Mul.apply(a, b).ok()?),
            _ if *self == ZERO || *other == ZERO => ZERO,
            _ if (*self < ZERO) == (*other < ZERO) => Above,
            _ => Below,
        })
    }
}

/// The image under a function that never falls. An end at which it has no value is lost.
fn image((low, high): &Interval, function: impl Fn(&Int) -> Option<Int>) -> Interval {
    let map = |end: &End| if let At(value) = end { function(value).map(At) } else { None };
    (map(low).unwrap_or(Below), map(high).unwrap_or(Above))
}

fn negated((low, high): &Interval) -> Interval {
    (high.negated(), low.negated())
}

fn sum(a: &Interval, b: &Interval) -> Interval {
    (a.0.plus(&b.0), a.1.plus(&b.1))
}

fn hull(a: Interval, b: Interval) -> Interval {
    (a.0.min(b.0), a.1.max(b.1))
}

fn binary(op: Binary, a: Interval, b: Interval) -> Option<Interval> {
    let naturals = a.0 >= ZERO && b.0 >= ZERO;
    Some(match (op, &a, &b) {
        (_, (At(x), _), (At(y), _)) if a.0 == a.1 && b.0 == b.1 => image(&a, |_| op.apply(x, y).ok()),
        (Binary::Add, ..) => sum(&a, &b),
        (Binary::Sub, ..) => sum(&a, &negated(&b)),
        (Binary::Mul, ..) => {
            let corners = [a.0.times(&b.0)?, a.0.times(&b.1)?, a.1.times(&b.0)?, a.1.times(&b.1)?];
            (corners.iter().min()?.clone(), corners.iter().max()?.clone())
        }
        (Binary::Min, ..) => (a.0.min(b.0), a.1.min(b.1)),
        (Binary::Max, ..) => (a.0.max(b.0), a.1.max(b.1)),
        (Binary::Div, _, (At(y), _)) if b.0 == b.1 && b.0 > ZERO => image(&a, |x| op.apply(x, y).ok()),
        (Binary::Pow, _, (At(y), _)) if naturals && b.0 == b.1 => image(&a, |x| op.apply(x, y).ok()),
        (Binary::Pow, (At(x), _), _) if naturals && a.0 > ZERO => {
            (image(&b, |y| op.apply(x, y).ok()).0.max(ZERO), Above)
        }
        (Binary::Div | Binary::And, ..) if naturals => (ZERO, a.1),
        (Binary::Mod, ..) if b.0 >= ZERO => (ZERO, b.1),
        (Binary::Or | Binary::Xor, ..) if naturals => (ZERO, a.1.plus(&b.1)),
        _ => ANYTHING,
    })
}

struct Enclosure<'a> {
    env: Vec<Interval>,
    /// Inner variables without a range are split at the powers of 2 up to this.
    end: u64,
    budget: &'a Budget,
}

/// A value of `slot` from which on `body` is never `sought`, given the variables in `env`.
pub fn end(slot: Slot, body: &Cond, sought: bool, env: &[Int], budget: &Budget) -> Option<u64> {
    [0].into_iter().chain((0..=24).map(|bits| 1 << bits)).find(|&end| {
        let mut enclosure =
            Enclosure { env: env.iter().map(|x| (At(x.clone()), At(x.clone()))).collect(), end, budget };
        !enclosure.can_with(slot, (At(end.into()), Above), body, sought)
    })
}

impl Enclosure<'_> {
    /// Encloses the term's value wherever it has one.
    fn term(&self, term: &Term) -> Interval {
        match term {
            Term::Const(value) => (At(value.clone()), At(value.clone())),
            Term::Var(slot) => self.env[*slot].clone(),
            Term::Binary(op, a, b) => binary(*op, self.term(a), self.term(b)).unwrap_or(ANYTHING),
            Term::Unary(op, a) => match (op, self.term(a)) {
                (_, a) if a.0 == a.1 => image(&a, |x| op.apply(x).ok()),
                (Unary::Neg, a) => negated(&a),
                (Unary::Abs, a) => (a.0.clone().max(a.1.negated()).max(ZERO), a.0.negated().max(a.1)),
                (Unary::Isqrt | Unary::Fib | Unary::Highbit, a) if a.0 >= ZERO => {
                    let (low, high) = image(&a, |x| op.apply(x).ok());
                    (low.max(ZERO), high)
                }
                _ => (ZERO, Above),
            },
            Term::If(_, a, b) => hull(self.term(a), self.term(b)),
            Term::Floor(real) => summands(real).map_or(ANYTHING, |summands| {
                // Each summand lies between its floor and one more.
                summands.iter().fold((ZERO, ZERO), |total, (term, factor)| {
                    let (range, factor) = match factor.is_negative() {
                        true => (negated(&self.term(term)), factor.negated()),
                        false => (self.term(term), factor.clone()),
                    };
                    let floors = image(&range, |x| Some(factor.times(&x.clone().into()).ok()?.floor()));
                    sum(&total, &sum(&floors, &(ZERO, At(Int::ONE))))
                })
            }),
            Term::Measure(..) | Term::Flat(..) => (ZERO, Above),
            Term::Aggregate(_) => ANYTHING,
        }
    }

    fn can_with(&mut self, slot: Slot, values: Interval, body: &Cond, truth: bool) -> bool {
        self.env.resize(self.env.len().max(slot + 1), ANYTHING);
        self.env[slot] = values;
        self.budget.spend(1000).is_err() || self.can(body, truth)
    }

    /// False only if the condition never has this truth.
    fn can(&mut self, cond: &Cond, truth: bool) -> bool {
        match cond {
            Cond::Const(value) => *value == truth,
            Cond::Not(inner) => self.can(inner, !truth),
            Cond::And(parts) | Cond::Or(parts) => match matches!(cond, Cond::And(_)) == truth {
                true => parts.iter().all(|part| self.can(part, truth)),
                false => parts.iter().any(|part| self.can(part, truth)),
            },
            _ if self.budget.spend(1000).is_err() => true,
            Cond::Iff(a, b) => [true, false].into_iter().any(|side| self.can(a, side) && self.can(b, side == truth)),
            Cond::If(test, a, b) => [(true, a), (false, b)]
                .into_iter()
                .any(|(side, branch)| self.can(test, side) && self.can(branch, truth)),
            Cond::Exists(binder, body) | Cond::Forall(binder, body) if matches!(cond, Cond::Exists(..)) == truth => {
                let slot = binder.slots[0];
                match &binder.range {
                    Range::Naturals => {
                        let (end, mut low) = (self.end, 0);
                        while low < end {
                            let next = (2 * low).max(1);
                            if self.can_with(slot, (At(low.into()), At((next - 1).into())), body, truth) {
                                return true;
                            }
                            low = next;
                        }
                        self.can_with(slot, (At(low.into()), Above), body, truth)
                    }
                    Range::Interval(low, high) => {
                        let values = (self.term(low).0, self.term(high).1);
                        values.0 <= values.1 && self.can_with(slot, values, body, truth)
                    }
                    Range::Divisors(_) => self.can_with(slot, (ZERO, Above), body, truth),
                    Range::Heaps | Range::Partitions(_) | Range::Members(_) => true,
                    Range::Set(tuples) => tuples.iter().any(|tuple| {
                        let values: Vec<Interval> = tuple.iter().map(|term| self.term(term)).collect();
                        let mut bind = |(&slot, values)| self.can_with(slot, values, &Cond::Const(truth), truth);
                        binder.slots.iter().zip(values).all(&mut bind) && self.can(body, truth)
                    }),
                }
            }
            // An atom is also false where one of its terms is undefined.
            _ if !truth && Node::Cond(cond).asks_game() => true,
            Cond::Compare(op, a, b) => {
                let (low, high) = sum(&self.term(a), &negated(&self.term(b)));
                let signs = [(-1, low < ZERO), (0, low <= ZERO && ZERO <= high), (1, ZERO < high)];
                signs.iter().any(|(sign, possible)| *possible && Compare::holds(*op, sign, &0) == truth)
            }
            Cond::Member(term, members) if truth => {
                let (low, high) = self.term(term);
                members.iter().any(|member| (&low..=&high).contains(&&At(member.clone())))
            }
            _ => true,
        }
    }
}
