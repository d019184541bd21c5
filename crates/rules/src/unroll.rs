//! Aggregates over a few values, written out, so that every engine can take them.

use crate::bounds::Bounds;
use crate::eval::Evaluator;
use crate::ir::{Aggregate, Binary, Binder, Compare, Cond, Fold, Node, Range, Reduce, Term};
use crate::{Budget, Int};

/// The most values that an aggregate is written out for.
const VALUES: usize = 64;
/// The most nodes that are made in writing out one aggregate and those inside it.
const NODES: usize = 8192;
/// The work that a constant may take.
const WORK: u64 = 1 << 22;

/// An equal term, with no aggregate if that can be had in little room. Also returns its cost, in nodes.
pub fn unrolled(term: &Term) -> (Term, usize) {
    let node = Node::Term(term);
    let mut unroller = Unroller { fuel: NODES };
    if node.is_closed() && !node.reads_heaps() && !node.asks_game() {
        let budget = Budget::default().with_work(WORK);
        let value = Evaluator::new(&[], &budget).number(term);
        return (value.map_or_else(|_| term.clone(), Term::Const), budget.spent() as usize / 256);
    }
    (unroller.term(term), NODES - unroller.fuel)
}

struct Unroller {
    fuel: usize,
}

impl Fold for Unroller {
    fn term(&mut self, term: &Term) -> Term {
        let Term::Aggregate(own) = term else { return term.map(self) };
        let mut members = Vec::new();
        self.members(own, Cond::Const(true), &mut members)
            .and_then(|()| self.join(own.op, members))
            .unwrap_or_else(|| term.clone())
    }
}

impl Unroller {
    fn spend(&mut self, node: Node) -> Option<()> {
        self.fuel = self.fuel.saturating_sub(node.walk().count());
        (self.fuel > 0).then_some(())
    }

    /// Collects each value of the body, with the condition under which it counts.
    fn members(&mut self, own: &Aggregate, given: Cond, into: &mut Vec<(Cond, Term)>) -> Option<()> {
        let Some((binder, rest)) = own.binders.split_first() else {
            let counts = Cond::all([given, self.cond(&own.guard)]);
            if counts != Cond::Const(false) {
                into.push((counts, self.term(&own.body)));
            }
            return (into.len() <= VALUES).then_some(());
        };
        let inner = Term::Aggregate(Box::new(Aggregate { binders: rest.to_vec(), ..own.clone() }));
        for (within, tuple) in values(binder)? {
            let with = |slot| binder.slots.iter().position(|&own| own == slot).map(|place| tuple[place].clone());
            let (inner, given) = (inner.substitute(&with), Cond::all([given.clone(), within]));
            self.spend(Node::Term(&inner)).and(self.spend(Node::Cond(&given)))?;
            let Term::Aggregate(inner) = inner else { return None };
            self.members(&inner, given, into)?;
        }
        Some(())
    }

    fn join(&mut self, op: Reduce, members: Vec<(Cond, Term)>) -> Option<Term> {
        let zero = Term::number(0);
        // A value that does not count is replaced by one that changes nothing.
        let neutral = match op {
            Reduce::Min | Reduce::Max => members
                .iter()
                .rfold(zero.clone(), |rest, (counts, value)| Term::choice(counts.clone(), value.clone(), rest)),
            _ => zero.clone(),
        };
        let mut values = Vec::new();
        for (counts, value) in members {
            values.push(Term::choice(counts, value, neutral.clone()));
            self.spend(Node::Term(values.last()?))?;
        }
        Some(values.into_iter().reduce(|a, b| Term::binary(op.binary(), a, b)).unwrap_or(zero))
    }
}

/// What the binder's variables may be, each with the condition that it is a new value of the range.
fn values(binder: &Binder) -> Option<Vec<(Cond, Vec<Term>)>> {
    let is_plain = |term: &&Term| !Node::Term(term).asks_game() && Bounds::default().is_total(Node::Term(term));
    if !binder.range.terms().iter().all(is_plain) {
        return None;
    }
    let compare = |op, a: &Term, b: &Term| Cond::compare(op, a.clone(), b.clone());
    let between = |low: &Term, high: &Term| {
        let mut bounds = Bounds::default();
        bounds.bind(&Binder { range: Range::Interval(low.clone(), high.clone()), ..binder.clone() });
        let member = |value: Int| {
            let value = Term::Const(value);
            (Cond::all([compare(Compare::Le, low, &value), compare(Compare::Le, &value, high)]), vec![value])
        };
        Some(bounds.get(binder.slots[0]).members(VALUES as _)?.into_iter().map(member).collect::<Vec<_>>())
    };
    match &binder.range {
        Range::Interval(low, high) => between(low, high),
        Range::Divisors(n) => {
            let divides =
                |d: &Term| compare(Compare::Eq, &Term::binary(Binary::Mod, n.clone(), d.clone()), &Term::number(0));
            Some(
                between(&Term::number(1), n)?
                    .into_iter()
                    .map(|(within, d)| (Cond::all([within, divides(&d[0])]), d))
                    .collect(),
            )
        }
        Range::Set(tuples) if tuples.len() <= VALUES => {
            let differ = |a: &Vec<Term>, b: &Vec<Term>| {
                let places: Vec<Cond> = a.iter().zip(b).map(|(a, b)| compare(Compare::Ne, a, b)).collect();
                if places.contains(&Cond::Const(true)) { Cond::Const(true) } else { Cond::any(places) }
            };
            let member = |(place, own): (usize, &Vec<Term>)| {
                (Cond::all(tuples[..place].iter().map(|earlier| differ(earlier, own))), own.clone())
            };
            Some(tuples.iter().enumerate().map(member).collect())
        }
        _ => None,
    }
}
