//! A rule as a union of families, each the lattice points of a polyhedron.
//!
//! Splitting a rule into cases removes `or`, `!=`, `min`, `max`, `abs`, `if` and residues from its loop variables,
//! and unrolls narrow bands. What is not linear stays behind as atoms and tests.

use grundy_rules::ir::{Binary, Binder, Compare, Cond, Node, Range, Slot, Term, Unary};
use grundy_rules::linear::terms::{Linear, Unfolded, signed, tidy, unfold};
use grundy_rules::portable::fingerprint;
use grundy_rules::{Int, Rule};

use super::fourier::{implies, is_feasible};
use crate::batch::Moves;

/// A rule that needs more branches than this is not split.
const MOST_BRANCHES: usize = 400;
/// A last variable with at most this many values becomes single options.
const SHORT_LOOP: i64 = 6;
/// A band of at most this many lines is taken line by line.
const NARROW_BAND: i64 = 40;

/// The moves to `parts`, for the values of `variables` that meet the constraints and tests.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Family {
    pub variables: Vec<Slot>,
    /// Each is at least 0. So are the coordinates of the parts, without being listed.
    pub constraints: Vec<Linear>,
    /// Each is 0.
    pub equations: Vec<Linear>,
    pub tests: Vec<Cond>,
    pub parts: Vec<Vec<Linear>>,
}

/// The constraints that make the first slots naturals.
pub fn naturals(dimension: usize) -> Vec<Linear> {
    (0..dimension).map(Linear::variable).collect()
}

/// A slot beyond all that the nodes and binders mention.
pub fn free_slot<'a>(nodes: impl IntoIterator<Item = Node<'a>>) -> Slot {
    let highest = |node: Node| match node {
        Node::Term(Term::Var(slot)) => Some(*slot),
        _ => node.binders().iter().flat_map(|binder| &binder.slots).copied().max(),
    };
    nodes.into_iter().flat_map(Node::walk).filter_map(highest).max().map_or(0, |slot| slot + 1)
}

/// The families whose union is the rule, at tuples of naturals. The rule must be free of errors.
pub fn families(rule: &Rule, dimension: usize) -> Vec<Family> {
    let mut conds = vec![rule.guard.clone()];
    for binder in &rule.loops {
        let variable = || Term::Var(binder.slots[0]);
        let between = |low: Term, high: &Term| {
            [Cond::compare(Compare::Ge, variable(), low), Cond::compare(Compare::Le, variable(), high.clone())]
        };
        match &binder.range {
            Range::Heaps | Range::Partitions(_) | Range::Members(_) => unreachable!("irregular rules have no chart"),
            Range::Naturals => conds.push(Cond::compare(Compare::Ge, variable(), Term::number(0))),
            Range::Interval(low, high) => conds.extend(between(low.clone(), high)),
            Range::Divisors(n) => {
                let remainder = Term::binary(Binary::Mod, n.clone(), variable());
                conds.extend(between(Term::number(1), n));
                conds.push(Cond::compare(Compare::Eq, remainder, Term::number(0)));
            }
            Range::Set(tuples) => {
                let constants: Option<Vec<Int>> = tuples.iter().map(|tuple| tuple[0].constant().cloned()).collect();
                let equal = |(&slot, term): (&Slot, &Term)| Cond::compare(Compare::Eq, Term::Var(slot), term.clone());
                conds.push(match constants.filter(|_| binder.slots.len() == 1) {
                    Some(values) => Cond::member(variable(), values),
                    None => Cond::any(tuples.iter().map(|tuple| Cond::all(binder.slots.iter().zip(tuple).map(equal)))),
                });
            }
        }
    }
    let parts = rule.parts.iter().map(|part| part.iter().map(Linear::of).collect()).collect();
    let whole = Family { variables: rule.variables().map(|(_, slot)| slot).collect(), parts, ..Family::default() };
    let nodes = conds.iter().map(Node::Cond).chain(rule.parts.iter().flatten().map(Node::Term));
    let free = whole.variables.iter().fold(free_slot(nodes).max(dimension), |free, slot| free.max(slot + 1));
    let conds: Vec<Cond> = conds.iter().map(tidy).collect();
    let mut splitter = Splitter { naturals: naturals(dimension), free, branches: Some(0), found: Vec::new() };
    if splitter.split(whole.clone(), conds.clone()).is_none() {
        splitter = Splitter { branches: None, found: Vec::new(), ..splitter };
        splitter.split(whole, conds);
    }
    splitter.found
}

struct Splitter {
    naturals: Vec<Linear>,
    free: Slot,
    /// Branches taken so far; `None` if there must be none.
    branches: Option<usize>,
    found: Vec<Family>,
}

impl Splitter {
    /// Takes the conditions into the family. Returns `None` if that needs too many branches.
    fn split(&mut self, mut family: Family, mut conds: Vec<Cond>) -> Option<()> {
        // Conjunctions go first, so that they can rule out branches.
        let mut choices = Vec::new();
        while let Some(cond) = conds.pop() {
            match self.cases(&mut family, &cond, &mut conds) {
                Some(cases) if cases.len() <= 1 => conds.push(Cond::any(cases)),
                Some(cases) if self.branches.is_some() => choices.push((cond, cases)),
                Some(_) => family.tests.push(cond),
                None => {}
            }
            if family.is_absurd() {
                return Some(());
            }
        }
        if !is_feasible(&family.system(&self.naturals)) {
            return Some(());
        }
        if let Some((_, cases)) = choices.pop() {
            let rest = || choices.iter().map(|choice| choice.0.clone());
            return cases.into_iter().try_for_each(|case| self.branch(family.clone(), rest().chain([case]).collect()));
        }
        if self.branches.is_none() {
            self.found.push(family);
            return Some(());
        }
        self.settle(family)
    }

    fn branch(&mut self, family: Family, conds: Vec<Cond>) -> Option<()> {
        self.branches = Some(self.branches? + 1).filter(|&branches| branches <= MOST_BRANCHES);
        self.branches.and_then(|_| self.split(family, conds))
    }

    /// The cases of a condition, or `None` once it is in the family or among the `open` ones.
    fn cases(&self, family: &mut Family, cond: &Cond, open: &mut Vec<Cond>) -> Option<Vec<Cond>> {
        let varies = family.varies(cond);
        let at_least_zero = |linear: &Linear| linear.compared(Compare::Ge);
        match cond {
            Cond::Const(true) => {}
            Cond::And(all) => open.extend(all.iter().cloned()),
            Cond::Compare(Compare::Ge, a, b) => {
                let excess = Linear::of(a).minus(&Linear::of(b));
                match (unfold(&excess), excess.opaque().find(|atom| matches!(atom, Term::If(..)))) {
                    (Some(Unfolded::All(all)), _) => open.extend(all.iter().map(at_least_zero)),
                    (Some(Unfolded::Any(any)), _) if varies => return Some(any.iter().map(at_least_zero).collect()),
                    (_, Some(atom)) if varies => {
                        let case = |(test, value)| Cond::all([test, at_least_zero(&excess.replace(atom, &value))]);
                        return pieces(atom).map(|pieces| pieces.map(case).to_vec());
                    }
                    _ => family.require(excess.clone()),
                }
            }
            Cond::Compare(op @ (Compare::Eq | Compare::Ne), a, b) if varies => {
                let excess = Linear::of(a).minus(&Linear::of(b));
                if excess.opaque().any(|atom| family.variables.iter().any(|&slot| is_hard(atom, slot))) {
                    family.tests.push(cond.clone());
                } else if *op == Compare::Ne {
                    return Some([excess.offset(-1), excess.opposite()].iter().map(at_least_zero).collect());
                } else {
                    open.extend([excess.times(-1), excess].iter().map(at_least_zero));
                }
            }
            Cond::Or(any) if varies => return Some(any.clone()),
            Cond::If(test, a, b) if varies => {
                return Some(vec![Cond::all([tidy(test), tidy(a)]), Cond::all([signed(test, false), tidy(b)])]);
            }
            Cond::Iff(a, b) if varies => {
                return Some([true, false].map(|holds| Cond::all([signed(a, holds), signed(b, holds)])).to_vec());
            }
            Cond::Member(a, values) if varies && self.branches.is_none() && !values.is_empty() => {
                let compare = |op, value: &Int| tidy(&Cond::compare(op, a.clone(), Term::Const(value.clone())));
                open.extend([compare(Compare::Ge, &values[0]), compare(Compare::Le, &values[values.len() - 1])]);
                family.tests.push(cond.clone());
            }
            Cond::Member(a, values) if varies => return Some(runs(a, values, true)),
            Cond::Not(inner) if varies => match &**inner {
                Cond::Member(a, values) => return Some(runs(a, values, false)),
                Cond::Iff(a, b) => open.push(Cond::Iff(a.clone(), Box::new(signed(b, false)))),
                _ => family.tests.push(cond.clone()),
            },
            _ => family.tests.push(cond.clone()),
        }
        None
    }

    /// Splits on the pieces of the target, turns residues into quotients, and unrolls narrow bands.
    fn settle(&mut self, mut family: Family) -> Option<()> {
        let atoms = || family.parts.iter().flatten().flat_map(Linear::opaque);
        if let Some((atom, pieces)) = atoms().find_map(|atom| Some((atom, pieces(atom)?))) {
            return pieces
                .into_iter()
                .try_for_each(|(test, value)| self.branch(family.replaced(atom, &value), vec![test]));
        }
        let residue = family.constraints.iter().flat_map(Linear::opaque).find_map(|atom| {
            let (dividend, modulus) = as_remainder(atom)?;
            dividend.uses_any(&family.variables).then(|| (atom.clone(), dividend, modulus))
        });
        if let Some((atom, dividend, modulus)) = residue {
            let remainder = dividend.plus(-modulus, &Linear::variable(self.free));
            family.variables.push(self.free);
            self.free += 1;
            let within = [remainder.times(-1).offset(modulus - 1), remainder.clone()];
            let within = within.iter().map(|linear| linear.compared(Compare::Ge)).collect();
            return self.branch(family.replaced(&atom, &remainder), within);
        }
        if let Some((band, width)) = family.narrowest_band() {
            let lines: Option<Vec<Family>> = (0..=width).map(|line| family.solved(&band.offset(-line))).collect();
            if let Some(lines) = lines {
                return lines.into_iter().try_for_each(|line| self.branch(line, Vec::new()));
            }
        }
        if !self.found.contains(&family) {
            self.found.push(family);
        }
        Some(())
    }
}

/// Whether the variable occurs in the atom in a way that no case split removes.
fn is_hard(atom: &Term, slot: Slot) -> bool {
    let soft = match atom {
        Term::Binary(Binary::Div | Binary::Mod, _, divisor) => divisor.constant().is_some(),
        _ => pieces(atom).is_some(),
    };
    !soft && Node::Term(atom).uses(slot)
}

/// The dividend and the modulus of a remainder by a constant of moderate size.
pub fn as_remainder(atom: &Term) -> Option<(Linear, i64)> {
    let Term::Binary(Binary::Mod, dividend, modulus) = atom else { return None };
    Some((Linear::of(dividend), modulus.constant()?.to_i64().filter(|modulus| (1..1 << 16).contains(modulus))?))
}

/// The two cases of a `min`, `max`, `abs` or `if`, each with its value.
fn pieces(atom: &Term) -> Option<[(Cond, Linear); 2]> {
    let (test, a, b) = match atom {
        Term::Binary(op @ (Binary::Min | Binary::Max), a, b) => {
            let order = if *op == Binary::Min { Compare::Le } else { Compare::Ge };
            (Cond::compare(order, (**a).clone(), (**b).clone()), Linear::of(a), Linear::of(b))
        }
        Term::Unary(Unary::Abs, a) => (Linear::of(a).compared(Compare::Ge), Linear::of(a), Linear::of(a).times(-1)),
        Term::If(test, a, b) => ((**test).clone(), Linear::of(a), Linear::of(b)),
        _ => return None,
    };
    Some([(tidy(&test), a), (signed(&test, false), b)])
}

/// The intervals in which a term is, or is not, among the sorted values.
fn runs(term: &Term, values: &[Int], among: bool) -> Vec<Cond> {
    let compare = |op, value: &Int| tidy(&Cond::compare(op, term.clone(), Term::Const(value.clone())));
    let (mut cases, mut above) = (Vec::new(), Cond::Const(true));
    for run in values.chunk_by(|a, b| &(a + &Int::ONE) == b) {
        let (first, last) = (&run[0], &run[run.len() - 1]);
        cases.push(Cond::all(if among {
            [compare(Compare::Ge, first), compare(Compare::Le, last)]
        } else {
            [std::mem::replace(&mut above, compare(Compare::Gt, last)), compare(Compare::Lt, first)]
        }));
    }
    cases.extend((!among).then_some(above));
    cases
}

impl Family {
    /// Adds `constraint >= 0`.
    pub fn require(&mut self, constraint: Linear) {
        let constraint = constraint.tightened();
        match self.constraints.iter_mut().find(|known| known.terms == constraint.terms) {
            _ if constraint.as_number().is_some_and(|value| value >= 0) => {}
            Some(known) => known.constant = known.constant.min(constraint.constant),
            None => self.constraints.push(constraint),
        }
    }

    /// Whether it is empty at a glance.
    pub fn is_absurd(&self) -> bool {
        self.tests.contains(&Cond::Const(false))
            || self.constraints.iter().any(|constraint| constraint.terms.is_empty())
            || self.equations.iter().any(|equation| equation.as_number().is_some_and(|value| value != 0))
    }

    /// Whether the condition depends on a loop variable.
    pub fn varies(&self, cond: &Cond) -> bool {
        self.variables.iter().any(|&slot| Node::Cond(cond).uses(slot))
    }

    /// All the linear constraints, after those of the `context`.
    pub fn system(&self, context: &[Linear]) -> Vec<Linear> {
        let equations = self.equations.iter().flat_map(|equation| [equation.clone(), equation.times(-1)]);
        context.iter().chain(&self.constraints).chain(self.parts.iter().flatten()).cloned().chain(equations).collect()
    }

    /// Drops the constraints that follow from the others and the `context`.
    pub fn prune(&mut self, context: &[Linear]) {
        for index in (0..self.constraints.len()).rev() {
            let constraint = self.constraints.remove(index);
            if !implies(&self.system(context), &constraint) {
                self.constraints.insert(index, constraint);
            }
        }
    }

    /// Removes and returns what does not depend on the loop variables.
    pub fn take_gate(&mut self) -> Cond {
        let variables = self.variables.clone();
        let fixed = |test: &mut Cond| !variables.iter().any(|&slot| Node::Cond(test).uses(slot));
        let linear = self.constraints.extract_if(.., |constraint| !constraint.uses_any(&variables));
        conjunction(linear.collect(), self.tests.extract_if(.., fixed).collect())
    }

    /// Applies `exact` to the constraints and equations, and `any` to the target.
    fn map(&self, exact: impl Fn(&Linear) -> Linear, any: impl Fn(&Linear) -> Linear) -> Family {
        let mut family = Family {
            variables: self.variables.clone(),
            constraints: Vec::new(),
            equations: self.equations.iter().map(&exact).filter(|equation| equation.as_number() != Some(0)).collect(),
            tests: self.tests.clone(),
            parts: self.parts.iter().map(|part| part.iter().map(&any).collect()).collect(),
        };
        self.constraints.iter().for_each(|constraint| family.require(exact(constraint)));
        family
    }

    fn replaced(&self, atom: &Term, value: &Linear) -> Family {
        self.map(|linear| linear.replace(atom, value), |linear| linear.replace(atom, value))
    }

    /// With `numerator / divisor`, which must be an integer, in the place of a slot.
    pub fn substituted(&self, slot: Slot, numerator: &Linear, divisor: i64) -> Family {
        let value = numerator.quotient(divisor);
        let scaled = |linear: &Linear| match linear.weight(slot) {
            weight if divisor == 1 || weight == 0 || linear.hides(slot) => linear.substitute(slot, &value),
            weight => linear.substitute(slot, &Linear::default()).times(divisor).plus(weight, numerator),
        };
        let mut family = self.map(scaled, |linear| linear.substitute(slot, &value));
        for test in family.tests.iter_mut().filter(|test| Node::Cond(test).uses(slot)) {
            *test = tidy(&test.substitute(&|other| (other == slot).then(|| value.term())));
        }
        family.tests.retain(|test| *test != Cond::Const(true));
        family
    }

    /// The part of the family in which `equation` is 0, with one variable fewer; `None` if none can be solved for.
    pub fn solved(&self, equation: &Linear) -> Option<Family> {
        let (mut family, mut equation) = (self.clone(), equation.clone());
        // Euclid's algorithm on the weights, by changes of variable, until one weight is 1 or stands alone.
        for _ in 0..32 {
            let weighted = family.variables.iter().map(|&slot| (equation.weight(slot), slot));
            let mut weighted: Vec<(i64, Slot)> =
                weighted.filter(|&(weight, slot)| weight != 0 && !equation.hides(slot)).collect();
            weighted.sort_by_key(|&(weight, slot)| (weight.abs(), std::cmp::Reverse(slot)));
            let &(weight, slot) = weighted.first()?;
            if let Some(&(larger, other)) = weighted.get(1).filter(|_| weight.abs() > 1) {
                let shifted = Linear::variable(slot).plus(-(larger / weight), &Linear::variable(other));
                (family, equation) = (family.substituted(slot, &shifted, 1), equation.substitute(slot, &shifted));
                continue;
            }
            let numerator = equation.substitute(slot, &Linear::default()).times(-weight.signum());
            family = family.substituted(slot, &numerator, weight.abs());
            family.variables.retain(|&other| other != slot);
            let divides = numerator.remainder(weight.abs()).compared(Compare::Eq);
            family.tests.extend(Some(divides).filter(|test| *test != Cond::Const(true)));
            return Some(family);
        }
        None
    }

    /// A constraint that another holds within `0..=width`, with the least such width, if that is worth unrolling.
    fn narrowest_band(&self) -> Option<(Linear, i64)> {
        let solvable = |low: &&Linear| self.variables.iter().any(|&slot| low.weight(slot) != 0 && !low.hides(slot));
        let widest = if self.variables.len() > 1 { NARROW_BAND } else { SHORT_LOOP };
        let bands = self.constraints.iter().filter(solvable).flat_map(|low| {
            self.constraints.iter().filter_map(move |high| Some((low, low.plus(1, high).as_number()?)))
        });
        bands.filter(|band| band.1 < widest).min_by_key(|band| band.1).map(|(low, width)| (low.clone(), width))
    }

    /// The family as loops; `None` if some variable has no evident bounds.
    pub fn moves(&self) -> Option<Moves> {
        let (mut open, mut binders) = (self.system(&[]), Vec::new());
        let mut guards = self.constraints.clone();
        for (depth, &slot) in self.variables.iter().enumerate().rev() {
            let own: Vec<Linear> = open.extract_if(.., |constraint| constraint.uses_any(&[slot])).collect();
            let side = |sign| own.iter().filter(move |bound| bound.weight(slot).signum() == sign && !bound.hides(slot));
            let limit = |sign: i64, op| {
                let rest =
                    |bound: &Linear| bound.substitute(slot, &Linear::default()).quotient(bound.weight(slot).abs());
                side(sign).map(|bound| rest(bound).times(-sign).term()).reduce(|a, b| Term::binary(op, a, b))
            };
            let range = Range::Interval(limit(1, Binary::Max)?, limit(-1, Binary::Min)?);
            binders.insert(0, Binder { slots: vec![slot], names: vec![String::new()], range });
            guards.retain(|guard| !side(1).chain(side(-1)).any(|bound| bound == guard));
            for (low, high) in side(1).flat_map(|low| side(-1).map(move |high| (low, high))) {
                let implied = low.times(-high.weight(slot)).plus(low.weight(slot), high).tightened();
                if implied.uses_any(&self.variables[..depth]) && !implied.uses_any(&[slot]) && open.len() < 64 {
                    open.push(implied);
                }
            }
        }
        let parts = self.parts.iter().map(|part| part.iter().map(Linear::term).collect()).collect();
        Some(Moves::new(&binders, &conjunction(guards, self.tests.clone()), parts))
    }
}

/// The constraints and then the tests, each in a canonical order.
pub fn conjunction(mut constraints: Vec<Linear>, mut tests: Vec<Cond>) -> Cond {
    constraints.sort_by_cached_key(fingerprint);
    tests.sort_by_cached_key(fingerprint);
    Cond::all(constraints.iter().map(|constraint| constraint.compared(Compare::Ge)).chain(tests))
}
