//! Interval reasoning: which values a term can take, whether it can be an error, and what a condition implies about
//! the size of its variables.
//!
//! Every interval encloses the truth, so a bound found here may be relied on; finding none says nothing.

mod interval;

pub use interval::Interval;
use interval::floor_div;

use crate::ir::{Binary, Binder, Compare, Cond, Node, Range, Real, Reduce, Slot, Term, Unary};
use crate::{Game, Int};

/// Reals are enclosed by integers that count units of `1 / SCALE`.
const SCALE: i64 = 1 << 40;

/// An interval for each slot.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bounds(Vec<Interval>);

impl Bounds {
    /// The first `count` slots are natural numbers.
    pub fn naturals(count: usize) -> Bounds {
        Bounds(vec![Interval::at_least(0); count])
    }

    /// The first slots have exactly these values.
    pub fn exactly(values: &[Int]) -> Bounds {
        Bounds(values.iter().cloned().map(Interval::point).collect())
    }

    /// What a game's `where` implies.
    pub fn of_positions(game: &Game) -> Bounds {
        let mut bounds = Bounds::naturals(game.dimension());
        if bounds.assume(&game.domain, true) { bounds } else { Bounds::naturals(game.dimension()) }
    }

    /// The interval of a slot.
    pub fn get(&self, slot: Slot) -> Interval {
        self.0.get(slot).cloned().unwrap_or_default()
    }

    /// Replaces the interval of a slot.
    pub fn set(&mut self, slot: Slot, interval: Interval) {
        if self.0.len() <= slot {
            self.0.resize(slot + 1, Interval::default());
        }
        self.0[slot] = interval;
    }

    /// Gives the binder's variables the bounds of their range.
    pub fn bind(&mut self, binder: &Binder) {
        for (index, &slot) in binder.slots.iter().enumerate() {
            let interval = match &binder.range {
                Range::Naturals | Range::Heaps | Range::Partitions(_) | Range::Members(_) => Interval::at_least(0),
                Range::Interval(low, high) => Interval { low: self.term(low).low, high: self.term(high).high },
                Range::Divisors(n) => Interval { low: Some(Int::ONE), high: self.term(n).high },
                Range::Set(tuples) => {
                    tuples.iter().map(|tuple| self.term(&tuple[index])).reduce(|a, b| a.hull(&b)).unwrap_or_default()
                }
            };
            self.set(slot, interval);
        }
    }

    /// Encloses the term's value wherever it has one.
    pub fn term(&self, term: &Term) -> Interval {
        match term {
            Term::Const(value) => Interval::point(value.clone()),
            Term::Var(slot) => self.get(*slot),
            Term::Binary(op, a, b) => self.term(a).binary(*op, &self.term(b)),
            Term::Unary(op, a) => self.term(a).unary(*op),
            Term::If(_, a, b) => self.term(a).hull(&self.term(b)),
            Term::Floor(x) => self.real(x).rising(|scaled| Some(floor_div(scaled, &SCALE.into()))),
            Term::Measure(..) | Term::Flat(..) => Interval::at_least(0),
            Term::Aggregate(own) => {
                let mut inner = self.clone();
                own.binders.iter().for_each(|binder| inner.bind(binder));
                match (own.op, inner.term(&own.body)) {
                    (Reduce::Min | Reduce::Max, body) => body.hull(&Interval::point(Int::ZERO)),
                    (_, body) if body.is_natural() => Interval::at_least(0),
                    _ => Interval::default(),
                }
            }
        }
    }

    fn real(&self, real: &Real) -> Interval {
        let (scale, slack) = (Int::from(SCALE), Interval { low: Some(Int::ZERO), high: Some(Int::ONE) });
        if let Some(Ok(scaled)) = real.constant().map(|value| value.times(&scale.clone().into())) {
            return Interval::point(scaled.floor()).plus(&slack);
        }
        match real {
            Real::Term(term) => self.term(term).times(&Interval::point(scale)),
            Real::Neg(a) => self.real(a).negated(),
            Real::Abs(a) => self.real(a).abs(),
            Real::Add(a, b) => self.real(a).plus(&self.real(b)),
            Real::Min(a, b) => self.real(a).least(&self.real(b)),
            Real::Mul(a, b) => self.real(a).times(&self.real(b)).rising(|x| Some(floor_div(x, &scale))).plus(&slack),
            Real::Const(_) | Real::Inverse(_) | Real::Pow(..) => Interval::default(),
        }
    }

    /// Whether evaluation can never be an error, whichever branches are taken. Numbers may still grow too large.
    pub fn is_total(&self, node: Node) -> bool {
        let safe = match node {
            Node::Cond(Cond::Exists(_, body) | Cond::Forall(_, body)) => {
                return self.is_total_under(node.binders(), [Node::Cond(body)]);
            }
            Node::Term(Term::Aggregate(own)) => {
                return self.is_total_under(&own.binders, [Node::Cond(&own.guard), Node::Term(&own.body)]);
            }
            Node::Term(Term::Binary(Binary::Div | Binary::Mod, _, b)) => self.term(b).abs().is_at_least(1),
            Node::Term(Term::Binary(Binary::Valuation, _, b)) => self.term(b).is_at_least(2),
            Node::Term(Term::Binary(Binary::Pow, _, a) | Term::Unary(Unary::Isqrt | Unary::Fib, a)) => {
                self.term(a).is_natural()
            }
            Node::Real(real @ (Real::Inverse(_) | Real::Pow(..))) => real.constant().is_some(),
            _ => true,
        };
        safe && node.children().into_iter().all(|child| self.is_total(child))
    }

    /// Whether neither the ranges of some nested loops nor the nodes inside them can be an error.
    pub fn is_total_under<'a>(&self, binders: &[Binder], nodes: impl IntoIterator<Item = Node<'a>>) -> bool {
        let mut inner = self.clone();
        for binder in binders {
            if !binder.range.terms().into_iter().all(|term| inner.is_total(Node::Term(term))) {
                return false;
            }
            inner.bind(binder);
        }
        nodes.into_iter().all(|node| inner.is_total(node))
    }

    /// Narrows the bounds to the values at which `cond` is `truth`. False if there are evidently none.
    pub fn assume(&mut self, cond: &Cond, truth: bool) -> bool {
        // Each pass carries a bound one comparison further along a chain such as `a <= b <= c <= 9`.
        for _ in 0..8 {
            let before = self.clone();
            if !self.pass(cond, truth) {
                return false;
            }
            if *self == before {
                break;
            }
        }
        true
    }

    fn pass(&mut self, cond: &Cond, truth: bool) -> bool {
        match cond {
            Cond::Const(value) => *value == truth,
            Cond::Not(a) => self.pass(a, !truth),
            Cond::And(parts) | Cond::Or(parts) if matches!(cond, Cond::And(_)) == truth => {
                parts.iter().all(|part| self.pass(part, truth))
            }
            Cond::And(parts) | Cond::Or(parts) => self.cases(parts.iter().map(|part| vec![(part, truth)])),
            Cond::Iff(a, b) => self.cases([true, false].map(|side| vec![(&**a, side), (&**b, side == truth)])),
            Cond::If(test, a, b) => {
                self.cases([(true, a), (false, b)].map(|(side, branch)| vec![(&**test, side), (&**branch, truth)]))
            }
            Cond::Exists(binder, body) | Cond::Forall(binder, body) if matches!(cond, Cond::Exists(..)) == truth => {
                self.bind(binder);
                self.within(binder) && self.pass(body, truth) && self.within(binder)
            }
            // An atom is also false where one of its terms is undefined.
            _ if !truth && Node::Cond(cond).asks_game() => true,
            Cond::Compare(op, a, b) => self.compare(if truth { *op } else { op.negated() }, a, b),
            Cond::Member(a, values) if truth => {
                !values.is_empty()
                    && self.narrow(a, &Interval { low: values.first().cloned(), high: values.last().cloned() })
            }
            Cond::Predicate(_, a, _) if truth => self.narrow(a, &Interval::at_least(0)),
            _ => true,
        }
    }

    fn within(&mut self, binder: &Binder) -> bool {
        let Range::Interval(low, high) = &binder.range else { return true };
        let var = Term::Var(binder.slots[0]);
        self.compare(Compare::Le, low, &var) && self.compare(Compare::Le, &var, high)
    }

    /// One of the cases holds, each a list of assumptions.
    fn cases<'c>(&mut self, cases: impl IntoIterator<Item = Vec<(&'c Cond, bool)>>) -> bool {
        let narrowed = |case: Vec<(&Cond, bool)>| {
            let mut bounds = self.clone();
            case.into_iter().all(|(cond, truth)| bounds.pass(cond, truth)).then_some(bounds)
        };
        let join = |a: Bounds, b: Bounds| Bounds(a.0.iter().zip(&b.0).map(|(a, b)| a.hull(b)).collect());
        cases.into_iter().filter_map(narrowed).reduce(join).map(|hull| *self = hull).is_some()
    }

    fn compare(&mut self, op: Compare, a: &Term, b: &Term) -> bool {
        match op {
            Compare::Eq => self.narrow(a, &self.term(b)) && self.narrow(b, &self.term(a)),
            Compare::Ne => [(a, b), (b, a)].into_iter().all(|(own, other)| match self.term(other).as_point() {
                Some(value) if self.term(own).low.as_ref() == Some(value) => {
                    self.narrow(own, &Interval::at_least(value + &Int::ONE))
                }
                _ => true,
            }),
            Compare::Gt => self.compare(Compare::Lt, b, a),
            Compare::Ge => self.compare(Compare::Le, b, a),
            Compare::Lt | Compare::Le => {
                let gap = Int::from(i64::from(op == Compare::Lt));
                self.narrow(a, &Interval::at_most(self.term(b).high.map(|high| &high - &gap)))
                    && self.narrow(b, &Interval { low: self.term(a).low.map(|low| &low + &gap), high: None })
            }
        }
    }

    /// Narrows the bounds to the values at which `term` lies in `target`.
    fn narrow(&mut self, term: &Term, target: &Interval) -> bool {
        let target = self.term(term).meet(target);
        if target.is_empty() {
            return false;
        }
        let (upper, lower) = (Interval::at_most(target.high.clone()), Interval { low: target.low.clone(), high: None });
        match term {
            Term::Var(slot) => {
                self.set(*slot, target);
                true
            }
            Term::Unary(Unary::Neg, a) => self.narrow(a, &target.negated()),
            Term::Unary(Unary::Abs, a) => self.narrow(a, &upper.meet(&upper.negated())),
            Term::Binary(Binary::Add, a, b) => {
                self.narrow(a, &target.plus(&self.term(b).negated()))
                    && self.narrow(b, &target.plus(&self.term(a).negated()))
            }
            Term::Binary(Binary::Sub, a, b) => {
                self.narrow(a, &target.plus(&self.term(b))) && self.narrow(b, &self.term(a).plus(&target.negated()))
            }
            Term::Binary(Binary::Max, a, b) => self.narrow(a, &upper) && self.narrow(b, &upper),
            Term::Binary(Binary::Min, a, b) => self.narrow(a, &lower) && self.narrow(b, &lower),
            Term::Binary(Binary::Mul, a, b) => [(a, b), (b, a)].into_iter().all(|(own, other)| {
                let other = self.term(other);
                match (&other.low, &target.high) {
                    (Some(least), Some(most)) if *least > Int::ZERO && !most.is_negative() => {
                        self.narrow(own, &Interval::at_most(Some(floor_div(most, least))))
                    }
                    _ => true,
                }
            }),
            Term::Binary(Binary::Div, a, b) => match b.constant() {
                Some(m) if *m > Int::ZERO => self.narrow(a, &upper.rising(|high| Some(high * m + (m - &Int::ONE)))),
                _ => true,
            },
            _ => true,
        }
    }
}

/// Whether no rule, `where` or `end if` can be an error. Irregular rules are not looked into.
pub fn is_total(game: &Game) -> bool {
    if game.irregularity().is_some() {
        return false;
    }
    let positions = Bounds::of_positions(game);
    let mut playing = positions.clone();
    if !playing.assume(&game.end, false) {
        playing = positions.clone();
    }
    Bounds::naturals(game.dimension()).is_total(Node::Cond(&game.domain))
        && positions.is_total(Node::Cond(&game.end))
        && game.rules.iter().all(|rule| {
            let targets = rule.parts.iter().flatten().map(Node::Term);
            playing.is_total_under(&rule.loops, targets.chain([Node::Cond(&rule.guard)]))
        })
}
