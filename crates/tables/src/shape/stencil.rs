//! Rules that subtract a fixed set of vectors, such as the squares, wherever the result is a position.

use grundy_rules::ir::{Binary, Compare, Cond, Node, Range, Term, Unary};
use grundy_rules::linear::terms::Linear;
use grundy_rules::{Budget, Result, Rule};

use crate::batch::{Machine, Moves, lanes_of};

/// Vectors of naturals, none of them zero.
#[derive(Clone, Default)]
pub struct Stencil {
    /// Sorted and distinct.
    pub offsets: Vec<Vec<i64>>,
}

impl Stencil {
    /// Adds the vectors that a rule subtracts within the box `0..=last[i]`. Returns false if it is no such rule.
    ///
    /// The rule must offer ever more vectors as the coordinates grow, and each already at the least tuple that it can
    /// be taken from. It then offers a vector exactly where that leaves naturals.
    pub fn add(&mut self, rule: &Rule, last: &[i64], budget: &Budget) -> Result<bool> {
        let coordinates: Vec<usize> = (0..last.len()).collect();
        let [target] = &rule.parts[..] else { return Ok(false) };
        let taken = target.iter().enumerate().map(|(axis, term)| Linear::variable(axis).minus(&Linear::of(term)));
        let taken: Vec<Linear> = taken.collect();
        let trend = Trend { dimension: last.len() };
        let widens = |range: &Range| match range {
            Range::Interval(low, high) => trend.is_fixed(Node::Term(low)) && trend.rises(&Linear::of(high)),
            other => other.terms().into_iter().all(|term| trend.is_fixed(Node::Term(term))),
        };
        if taken.iter().any(|amount| amount.uses_any(&coordinates))
            || !rule.loops.iter().all(|binder| widens(&binder.range))
            || !trend.persists(&rule.guard)
        {
            return Ok(false);
        }
        let taken: Vec<Term> = taken.iter().map(Linear::term).collect();
        let at_least_tuple = |slot: usize| taken.get(slot).cloned();
        let mut offered = Vec::new();
        for binder in &rule.loops {
            if let Range::Interval(_, high) = &binder.range {
                offered.push(Cond::compare(Compare::Le, Term::Var(binder.slots[0]), high.substitute(&at_least_tuple)));
            }
        }
        offered.extend(rule.guard.conjuncts().iter().map(|conjunct| conjunct.substitute(&at_least_tuple)));
        let (offered, mut machine, mut found) = (Cond::all(offered), Machine::new(budget), Vec::new());
        let most = (budget.memory() / (256 + 32 * last.len() as u64)).min(1 << 22) as usize;
        machine.stand(last);
        let complete = Moves::of(rule).each(&mut machine, &mut |machine, live| {
            let columns: Vec<Vec<i64>> = taken.iter().map(|term| machine.values(term, live).to_vec()).collect();
            let mut fitting = 0;
            for lane in lanes_of(live) {
                let offset: Vec<i64> = columns.iter().map(|column| column[lane]).collect();
                if offset.iter().any(|&amount| amount < 0) || offset.iter().all(|&amount| amount == 0) {
                    return false;
                } else if offset.iter().zip(last).all(|(amount, last)| amount <= last) {
                    fitting |= 1 << lane;
                    found.push(offset);
                }
            }
            machine.select(&offered, fitting) == fitting && found.len() + self.offsets.len() <= most
        })?;
        if complete {
            self.offsets.append(&mut found);
            self.offsets.sort();
            self.offsets.dedup();
        }
        Ok(complete)
    }
}

/// How trees change as the coordinates grow.
struct Trend {
    dimension: usize,
}

impl Trend {
    fn is_fixed(&self, node: Node) -> bool {
        !(0..self.dimension).any(|slot| node.uses(slot))
    }

    /// Whether it never falls.
    fn rises(&self, linear: &Linear) -> bool {
        let rises = |term: &Term| self.rises(&Linear::of(term));
        linear.terms.iter().filter(|(atom, _)| !self.is_fixed(Node::Term(atom))).all(|(atom, weight)| {
            *weight > 0
                && match atom {
                    Term::Var(_) => true,
                    Term::Unary(Unary::Isqrt, a) => rises(a),
                    Term::Binary(Binary::Min | Binary::Max, a, b) => rises(a) && rises(b),
                    Term::Binary(Binary::Div, a, b) => rises(a) && b.constant().is_some_and(|b| !b.is_negative()),
                    _ => false,
                }
        })
    }

    /// Whether it stays true once it is.
    fn persists(&self, cond: &Cond) -> bool {
        match cond {
            _ if self.is_fixed(Node::Cond(cond)) => true,
            Cond::And(all) | Cond::Or(all) => all.iter().all(|part| self.persists(part)),
            Cond::Compare(Compare::Ge | Compare::Gt, a, b) | Cond::Compare(Compare::Le | Compare::Lt, b, a) => {
                self.rises(&Linear::of(a).minus(&Linear::of(b)))
            }
            _ => false,
        }
    }
}
