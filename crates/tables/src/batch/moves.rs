//! A rule's loops, run in batches over the innermost one.

use grundy_rules::bounds::Bounds;
use grundy_rules::ir::{Binary, Binder, Compare, Cond, Node, Range, Slot, Term};
use grundy_rules::{Error, Int, Result, Rule, limits};

use super::cuts::Cut;
use super::{LANES, Machine, lanes_of};

/// No loop this long could finish.
const LONGEST_LOOP: u64 = 1 << 36;
/// A guard on the loop variable alone is tabulated up to here.
const TABULATED: i64 = 1 << 27;

/// A shorter loop is run through sooner than it is cut.
const SHORT_LOOP: u64 = 256;

/// Receives the lanes of a batch that pass the guard, and says whether to go on.
pub type Visit<'a> = &'a mut dyn FnMut(&mut Machine, u64) -> bool;

/// What a loop runs over.
#[derive(Clone)]
enum Values {
    Interval(Term, Term),
    /// The values in an interval that divide a term: a guard `n % d == 0` picks them.
    Dividing(Term, Term, Term),
    /// The values in an interval that pass a guard on the variable alone, such as `isprime(k)`.
    Passing(Term, Term, Cond),
    Constants(Vec<i64>),
    Tuples(Vec<Vec<Term>>),
    Divisors(Term),
}

/// A family of moves, ready to be listed.
#[derive(Clone)]
pub struct Moves {
    loops: Vec<(Vec<Slot>, Values)>,
    /// For each loop, what cuts off its ends.
    cuts: Vec<Vec<Cut>>,
    guard: Cond,
    /// What is left of the guard once the innermost loop is cut.
    rest: Cond,
    /// The tuples that a move leaves. Whether they are positions is for the caller to find out.
    pub parts: Vec<Vec<Term>>,
}

impl Moves {
    pub fn of(rule: &Rule) -> Moves {
        Moves::new(&rule.loops, &rule.guard, rule.parts.clone())
    }

    pub fn new(binders: &[Binder], guard: &Cond, parts: Vec<Vec<Term>>) -> Moves {
        // Skipping values could hide an error, unless there is none to hide.
        let may_skip = *guard != Cond::Const(true)
            && Bounds::naturals(limits::COORDINATES).is_total_under(binders, [Node::Cond(guard)]);
        let (mut conjuncts, mut loops) = (guard.conjuncts().to_vec(), Vec::new());
        for (depth, binder) in binders.iter().enumerate() {
            let slot = binder.slots[0];
            let values = match &binder.range {
                Range::Interval(low, high) => {
                    let (low, high) = (low.clone(), high.clone());
                    let is_set = |n: &&Term| !binders[depth..].iter().flat_map(|b| &b.slots).any(|&s| uses(n, s));
                    let alone = |cond: &Cond| {
                        let other = |node| matches!(node, Node::Term(Term::Var(used)) if *used != slot);
                        !Node::Cond(cond).walk().any(other) && Bounds::naturals(slot + 1).is_total(Node::Cond(cond))
                    };
                    if !may_skip {
                        Values::Interval(low, high)
                    } else if let Some(n) = conjuncts.iter().find_map(|cond| dividend(cond, slot).filter(is_set)) {
                        Values::Dividing(low, high, n.clone())
                    } else if conjuncts.iter().any(|cond| alone(cond) && Node::Cond(cond).uses(slot)) {
                        Values::Passing(low, high, Cond::all(conjuncts.extract_if(.., |cond| alone(cond))))
                    } else {
                        Values::Interval(low, high)
                    }
                }
                Range::Set(tuples) => {
                    let constant = |tuple: &Vec<Term>| tuple[0].constant().and_then(Int::to_i64);
                    let constants = tuples.iter().map(constant).collect::<Option<_>>();
                    constants
                        .filter(|_| binder.slots.len() == 1)
                        .map_or(Values::Tuples(tuples.clone()), Values::Constants)
                }
                Range::Divisors(n) => Values::Divisors(n.clone()),
                Range::Heaps | Range::Partitions(_) | Range::Members(_) => {
                    unreachable!("irregular rules are left to the interpreter")
                }
                Range::Naturals => Values::Interval(Term::number(0), Term::number(i64::MAX)),
            };
            loops.push((binder.slots.clone(), values));
        }
        let cuts = Cut::all(binders, guard, &parts);
        let is_cut = |cond: &&Cond| cuts.last().is_some_and(|own| own.iter().any(|cut| cut.cond == **cond));
        let rest = Cond::all(conjuncts.iter().filter(|cond| !is_cut(cond)).cloned());
        Moves { loops, cuts, guard: Cond::all(conjuncts), rest, parts }
    }

    /// How the options are found, for `explain`.
    pub fn method(&self) -> &'static str {
        let any = |test: fn(&Values) -> bool| self.loops.iter().any(|(_, values)| test(values));
        if any(|values| matches!(values, Values::Dividing(..) | Values::Divisors(_))) {
            "divisors by factoring"
        } else if any(|values| matches!(values, Values::Passing(..))) {
            "each option, from a list of the values that pass the guard"
        } else if self.loops.is_empty() {
            "single options"
        } else {
            "each option, in batches"
        }
    }

    /// Visits the moves from the tuple at which the machine stands. Returns whether it got through them all, which
    /// it does not after a fault.
    pub fn each(&self, machine: &mut Machine, visit: Visit) -> Result<bool> {
        machine.single();
        self.descend(0, machine, visit)
    }

    /// Whether the moves are those of one interval, and depend on the first `dimension` slots only through its ends.
    pub fn is_range(&self, dimension: usize) -> bool {
        let mut nodes = self.parts.iter().flatten().map(Node::Term).chain([Node::Cond(&self.rest)]);
        matches!(self.loops[..], [(_, Values::Interval(..))])
            && !nodes.any(|node| (0..dimension).any(|slot| node.uses(slot)))
    }

    /// The ends of that interval, if it is long enough to be cut.
    pub fn range(&self, machine: &mut Machine) -> Option<(i64, i64)> {
        let (_, Values::Interval(low, high)) = self.loops.first()? else { return None };
        machine.single();
        let (low, high) = (machine.number(low), machine.number(high));
        self.cut(0, low, high, machine).filter(|_| !machine.fault)
    }

    /// What the cuts leave of a long interval.
    fn cut(&self, depth: usize, low: i64, high: i64, machine: &mut Machine) -> Option<(i64, i64)> {
        let shortest = if self.cuts[depth].iter().any(|cut| cut.is_steep) { 0 } else { SHORT_LOOP };
        let (slot, is_long) = (self.loops[depth].0[0], low < high && high.abs_diff(low) > shortest && !machine.fault);
        is_long.then(|| self.cuts[depth].iter().fold((low, high), |ends, cut| cut.apply(slot, ends, machine)))
    }

    /// Runs over an interval, or over its ends if the machine has a window. `run` is also given what is left of the guard.
    fn spans(
        &self,
        depth: usize,
        (low, high): (i64, i64),
        machine: &mut Machine,
        mut run: impl FnMut(i64, i64, &Cond, &mut Machine) -> Result<bool>,
    ) -> Result<bool> {
        machine.spend(4)?;
        let cut = self.cut(depth, low, high, machine);
        let ((low, high), guard) = cut.map_or(((low, high), &self.guard), |ends| (ends, &self.rest));
        let (low, high) = (low.max(machine.clip.0), high.min(machine.clip.1));
        if machine.fault || high < low {
            return Ok(!machine.fault);
        }
        let (length, window) = (high.abs_diff(low).saturating_add(1), machine.window);
        machine.longest = machine.longest.max(length);
        refuse_long_loop(&length.min(window).into())?;
        if length <= window.saturating_mul(2) {
            return run(low, high, guard, machine);
        }
        Ok(run(low, low + (window as i64 - 1), guard, machine)?
            && run(high - (window as i64 - 1), high, guard, machine)?)
    }

    fn descend(&self, depth: usize, machine: &mut Machine, visit: Visit) -> Result<bool> {
        let Some((slots, values)) = self.loops.get(depth) else { return finish(&self.guard, machine, 1, visit) };
        match values {
            Values::Interval(low, high) => {
                let (low, high) = (machine.number(low), machine.number(high));
                self.interval(depth, low, high, machine, visit)
            }
            Values::Dividing(low, high, n) => {
                let (low, high, n) = (machine.number(low), machine.number(high), machine.number(n));
                if low < 1 || n < 1 || high < 32 {
                    return self.interval(depth, low, high, machine, visit);
                }
                let mut divisors = machine.factors.divisors(n, &machine.budget)?;
                divisors.retain(|divisor| (low..=high).contains(divisor));
                self.list(depth, &divisors, machine, visit)
            }
            Values::Passing(low, high, test) => {
                let (low, high) = (machine.number(low), machine.number(high));
                self.spans(depth, (low, high), machine, |low, high, _, machine| {
                    self.passing(depth, low, high, test, machine, visit)
                })
            }
            Values::Constants(values) => self.list(depth, values, machine, visit),
            Values::Divisors(n) => {
                let n = machine.number(n);
                let divisors = machine.factors.divisors(n, &machine.budget)?;
                self.list(depth, &divisors, machine, visit)
            }
            Values::Tuples(tuples) => {
                for tuple in tuples {
                    machine.single();
                    for (&slot, term) in slots.iter().zip(tuple) {
                        let value = machine.number(term);
                        machine.set(slot, value);
                    }
                    if !self.descend(depth + 1, machine, visit)? {
                        return Ok(false);
                    }
                }
                Ok(!machine.fault)
            }
        }
    }

    fn interval(&self, depth: usize, low: i64, high: i64, machine: &mut Machine, visit: Visit) -> Result<bool> {
        let (slot, innermost) = (self.loops[depth].0[0], depth + 1 == self.loops.len());
        self.spans(depth, (low, high), machine, |low, high, guard, machine| {
            for first in (low..=high).step_by(if innermost { LANES } else { 1 }) {
                let going = if innermost {
                    let live = machine.count(slot, first, (high - first + 1).min(LANES as i64) as usize);
                    finish(guard, machine, live, visit)?
                } else {
                    machine.set(slot, first);
                    self.descend(depth + 1, machine, visit)?
                };
                if !going {
                    return Ok(false);
                }
            }
            Ok(true)
        })
    }

    fn list(&self, depth: usize, values: &[i64], machine: &mut Machine, visit: Visit) -> Result<bool> {
        let (slot, innermost) = (self.loops[depth].0[0], depth + 1 == self.loops.len());
        for batch in values.chunks(if innermost { LANES } else { 1 }) {
            let going = if innermost {
                let live = machine.list(slot, batch);
                finish(&self.guard, machine, live, visit)?
            } else {
                machine.set(slot, batch[0]);
                self.descend(depth + 1, machine, visit)?
            };
            if !going {
                return Ok(false);
            }
        }
        Ok(!machine.fault)
    }

    fn passing(
        &self,
        depth: usize,
        low: i64,
        high: i64,
        test: &Cond,
        machine: &mut Machine,
        visit: Visit,
    ) -> Result<bool> {
        let slot = self.loops[depth].0[0];
        let extend = |machine: &mut Machine, values: &mut Vec<i64>, first: i64, len: usize| {
            let live = machine.count(slot, first, len);
            values.extend(lanes_of(machine.select(test, live)).map(|lane| first + lane as i64));
            machine.spend(LANES)
        };
        let is_far = machine.window < u64::MAX && low > 1 << 16;
        if low < 0 || is_far || high >= TABULATED || machine.budget.fits(16 * high as u128).is_err() {
            for first in (low..=high).step_by(LANES) {
                let mut values = Vec::new();
                extend(machine, &mut values, first, (high - first + 1).min(LANES as i64) as usize)?;
                if !self.list(depth, &values, machine, visit)? {
                    return Ok(false);
                }
            }
            return Ok(true);
        }
        // The list is dropped if anything goes wrong while it is out.
        let (key, (mut values, mut tried)) =
            machine.passing.remove_entry(test).unwrap_or_else(|| (test.clone(), Default::default()));
        while tried <= high {
            extend(machine, &mut values, tried, LANES)?;
            tried += LANES as i64;
        }
        if machine.fault {
            return Ok(false);
        }
        let range = values.partition_point(|&value| value < low)..values.partition_point(|&value| value <= high);
        let going = self.list(depth, &values[range], machine, visit);
        machine.passing.insert(key, (values, tried));
        going
    }
}

fn finish(guard: &Cond, machine: &mut Machine, live: u64, visit: Visit) -> Result<bool> {
    machine.spend(LANES)?;
    let live = machine.select(guard, live);
    Ok((live == 0 || visit(machine, live)) && !machine.fault)
}

/// Fails if a loop of this length is hopeless.
pub fn refuse_long_loop(length: &Int) -> Result<()> {
    if *length > LONGEST_LOOP.into() {
        return Err(Error::reach("a position has too many moves to try them one by one"));
    }
    Ok(())
}

fn uses(term: &Term, slot: Slot) -> bool {
    Node::Term(term).uses(slot)
}

/// The `n` of a condition `n % slot == 0`.
fn dividend(cond: &Cond, slot: Slot) -> Option<&Term> {
    let Cond::Compare(Compare::Eq, a, b) = cond else { return None };
    [(a, b), (b, a)].into_iter().find_map(|sides| match sides {
        (Term::Binary(Binary::Mod, n, divisor), Term::Const(zero))
            if zero.is_zero() && **divisor == Term::Var(slot) =>
        {
            Some(&**n)
        }
        _ => None,
    })
}
