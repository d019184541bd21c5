//! Conditions that cut off one end of a loop, such as `k * k <= n`. The place is found by bisection, so that the loop
//! costs only as much as it has moves.

use grundy_rules::bounds::Bounds;
use grundy_rules::ir::{Binary, Binder, Compare, Cond, Node, Slot, Term, Unary};
use grundy_rules::limits;

use super::machine::Machine;

/// A condition that every move meets, and that changes at most once as a loop's variable rises.
#[derive(Clone)]
pub struct Cut {
    pub cond: Cond,
    /// Whether it is the high values that meet it.
    rising: bool,
    /// Whether it has a power or a Fibonacci number of the variable, which is far too large at the end of a long loop.
    pub is_steep: bool,
    /// Its place among the machine's hints.
    hint: usize,
}

impl Cut {
    /// The cuts of each loop: from the guard, and from the need of a lone target to be natural.
    pub fn all(binders: &[Binder], guard: &Cond, parts: &[Vec<Term>]) -> Vec<Vec<Cut>> {
        let (mut bounds, mut conds) = (Bounds::naturals(limits::COORDINATES), Vec::new());
        // Skipping values could hide an error, unless there is none to hide.
        if bounds.is_total_under(binders, [Node::Cond(guard)]) {
            conds.extend_from_slice(guard.conjuncts());
            if let [part] = parts
                && bounds.is_total_under(binders, part.iter().map(Node::Term))
            {
                conds.extend(part.iter().map(|term| Cond::compare(Compare::Ge, term.clone(), Term::number(0))));
            }
        }
        let of_loop = |(depth, binder): (usize, &Binder)| {
            bounds.bind(binder);
            let inner = binders[depth + 1..].iter().flat_map(|binder| &binder.slots);
            let cut = |(hint, cond): (usize, &Cond)| {
                let (Cond::Compare(Compare::Ge | Compare::Gt, a, b) | Cond::Compare(Compare::Le | Compare::Lt, b, a)) =
                    cond
                else {
                    return None;
                };
                let slope = |term| slope(term, binder.slots[0], &bounds);
                let sign = agree(slope(a)?, -slope(b)?).filter(|&sign| sign != 0)?;
                let is_set = !inner.clone().any(|&slot| Node::Cond(cond).uses(slot));
                let is_steep = Node::Cond(cond).walk().any(|node| match node {
                    Node::Term(Term::Binary(Binary::Pow, _, own) | Term::Unary(Unary::Fib, own)) => {
                        Node::Term(own).uses(binder.slots[0])
                    }
                    _ => false,
                });
                is_set.then(|| Cut { cond: cond.clone(), rising: sign > 0, is_steep, hint })
            };
            conds.iter().enumerate().filter_map(cut).collect()
        };
        binders.iter().enumerate().map(of_loop).collect()
    }

    /// The part of an interval that meets the condition.
    pub fn apply(&self, slot: Slot, (low, high): (i64, i64), machine: &mut Machine) -> (i64, i64) {
        // A steep condition is tried at ever farther values, so never far beyond where it changes.
        let mut farther =
            (0..62).map(|power| low.saturating_add(1 << power)).take_while(|&own| self.is_steep && own < high);
        let changed = farther.find(|&value| self.holds(slot, value, machine) == self.rising).unwrap_or(high);
        let (mut bad, mut good) = if self.rising { (low, changed) } else { (changed, low) };
        if low > high || self.holds(slot, bad, machine) {
            return (low, high);
        } else if !self.holds(slot, good, machine) {
            return (1, 0);
        }
        // From one position to the next the place hardly moves, so the first tries are where it last lay.
        let index = self.hint % machine.hints.len();
        let hint = machine.hints[index];
        let mut tries = [hint, hint.saturating_add(1), hint.saturating_sub(1)].into_iter();
        while bad.abs_diff(good) > 1 {
            let between = bad.min(good) + 1..bad.max(good);
            let middle = tries.find(|value| between.contains(value)).unwrap_or(bad.midpoint(good));
            *if self.holds(slot, middle, machine) { &mut good } else { &mut bad } = middle;
        }
        machine.hints[index] = good;
        if self.rising { (good, high) } else { (low, good) }
    }

    fn holds(&self, slot: Slot, value: i64, machine: &mut Machine) -> bool {
        let faulty = std::mem::take(&mut machine.fault);
        machine.set(slot, value);
        let mut holds = Some(machine.holds(&self.cond));
        // Beyond the cut, the numbers may well overflow.
        if std::mem::replace(&mut machine.fault, faulty) {
            holds = machine.exactly(0, |evaluator| evaluator.holds(&self.cond));
        }
        machine.checked(holds)
    }
}

fn agree(a: i8, b: i8) -> Option<i8> {
    (a * b >= 0).then_some((a + b).signum())
}

/// 1 if the term never falls as the variable rises, -1 if it never rises, and 0 if it has no such variable.
fn slope(term: &Term, slot: Slot, bounds: &Bounds) -> Option<i8> {
    let at_least = |term: &Term, least: i64| bounds.term(term).low >= Some(least.into());
    match term {
        _ if !Node::Term(term).uses(slot) => Some(0),
        Term::Var(_) => Some(1),
        Term::Unary(Unary::Neg, a) => Some(-slope(a, slot, bounds)?),
        Term::Unary(Unary::Isqrt | Unary::Fib | Unary::Highbit, a) if at_least(a, 0) => slope(a, slot, bounds),
        Term::Binary(op, a, b) => match (op, slope(a, slot, bounds)?, slope(b, slot, bounds)?) {
            (Binary::Add | Binary::Min | Binary::Max, x, y) => agree(x, y),
            (Binary::Sub, x, y) => agree(x, -y),
            (Binary::Mul, x, y) if (y == 0 || at_least(a, 0)) && (x == 0 || at_least(b, 0)) => agree(x, y),
            (Binary::Div, x, y) if at_least(b, 1) && (y == 0 || at_least(a, 0)) => agree(x, -y),
            (Binary::Pow, x, y) if at_least(a, i64::from(y != 0)) && at_least(b, 0) => agree(x, y),
            _ => None,
        },
        _ => None,
    }
}
