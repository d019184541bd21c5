//! Formulas to automata.
//!
//! Projection is the one step that can explode, so the care goes into existential quantifiers: they are split over
//! disjunctions, solved away where an equation allows it, and otherwise eliminated one variable at a time from only the
//! conjuncts that mention it (bucket elimination). Where that would build wide constraints, `antichain` takes over.

use std::cell::RefCell;
use std::collections::BTreeSet;

use num_bigint::BigInt;
use num_traits::{One, Signed, ToPrimitive};
use rustc_hash::FxHashMap;

use crate::antichain::{self, Constraint};
use crate::{Formula, Limits, Linear, Numeration, Relation, Result, Stop, Var};

/// Above this size a constant gets a track of its own; in the states it would cost about as many as it is large.
const SMALL_CONSTANT: i64 = 64;
/// A conjunction is split into at most so many for the sake of antichains.
const MOST_CASES: usize = 32;

#[derive(PartialEq, Eq, Hash)]
enum Atom {
    Universe(usize),
    Linear(Vec<i64>, BigInt, bool),
    Congruence(Vec<i64>, u32, Vec<u32>),
}

/// The decision procedure for one numeration. It remembers the atoms that it has built.
pub struct Arithmetic<'a> {
    /// How numbers are written.
    pub numeration: &'a Numeration,
    /// What each construction may spend.
    pub limits: Limits<'a>,
    /// On variables from 0.
    atoms: RefCell<FxHashMap<Atom, Relation>>,
}

impl<'a> Arithmetic<'a> {
    /// A procedure that has built nothing yet.
    pub fn new(numeration: &'a Numeration, limits: Limits<'a>) -> Self {
        Arithmetic { numeration, limits, atoms: RefCell::default() }
    }

    /// The solutions of the formula, over its free variables, less any that evidently do not matter.
    pub fn compile(&self, formula: &Formula) -> Result<Relation> {
        match formula {
            Formula::Const(value) => Ok(Relation::constant(*value)),
            Formula::Zero(form) => self.constraint(form, true),
            Formula::NonNegative(form) => self.constraint(form, false),
            Formula::Residue(form, modulus, residues) => {
                let (vars, coefficients) = split(form)?;
                let atom = Atom::Congruence(coefficients.clone(), *modulus, residues.clone());
                self.atom(atom, &vars, || self.congruence(&coefficients, *modulus, residues))
            }
            Formula::Apply(relation, vars) => relation.renamed(vars, &self.limits),
            Formula::Not(inner) => self.complement(&self.compile(inner)?),
            Formula::And(parts) => self.conjunction(Vec::new(), parts.clone()),
            Formula::Or(parts) => self.union(parts.iter().map(|part| self.compile(part))),
            Formula::Iff(a, b) => self.complement(&self.either(&self.compile(a)?, &self.compile(b)?, |a, b| a != b)?),
            Formula::Exists(vars, body) => self.conjunction(vars.clone(), vec![(**body).clone()]),
        }
    }

    /// The solutions of the formula over exactly `vars`, which are increasing and include its free variables.
    pub fn compile_over(&self, formula: &Formula, vars: &[Var]) -> Result<Relation> {
        let relation = self.compile(formula)?;
        assert!(relation.vars.iter().all(|var| vars.contains(var)), "a free variable was not listed");
        if relation.vars == vars { Ok(relation) } else { relation.and(&self.universe(vars)?, &self.limits) }
    }

    /// Whether some values of the free variables satisfy the formula.
    pub fn satisfiable(&self, formula: &Formula) -> Result<bool> {
        Ok(!self.compile(formula)?.is_empty())
    }

    /// Every tuple over the increasing `vars`.
    pub(crate) fn universe(&self, vars: &[Var]) -> Result<Relation> {
        self.atom(Atom::Universe(vars.len()), vars, || {
            (0..vars.len() as Var).try_fold(Relation::constant(true), |all, var| {
                all.and(&self.numeration.greedy().renamed(&[var], &self.limits)?, &self.limits)
            })
        })
    }

    fn atom(&self, atom: Atom, vars: &[Var], build: impl FnOnce() -> Result<Relation>) -> Result<Relation> {
        if let Some(known) = self.atoms.borrow().get(&atom) {
            return known.renamed(vars, &self.limits);
        }
        let built = build()?;
        let named = built.renamed(vars, &self.limits);
        self.atoms.borrow_mut().insert(atom, built);
        named
    }

    fn constraint(&self, form: &Linear, equality: bool) -> Result<Relation> {
        let (vars, coefficients) = split(form)?;
        self.atom(Atom::Linear(coefficients.clone(), form.constant.clone(), equality), &vars, || {
            if let Some(constant) = form.constant.to_i64().filter(|c| (-SMALL_CONSTANT..=SMALL_CONSTANT).contains(c)) {
                return self.linear(&coefficients, constant, equality);
            }
            let (extra, sign) = (vars.len() as Var, if form.constant.is_negative() { -1 } else { 1 });
            let value = self.finite(1, &[vec![form.constant.magnitude().clone()]])?.renamed(&[extra], &self.limits)?;
            let general = self.linear(&[&coefficients[..], &[sign]].concat(), 0, equality)?;
            general.and(&value, &self.limits)?.project(extra, &self.limits)
        })
    }

    fn complement(&self, relation: &Relation) -> Result<Relation> {
        self.universe(&relation.vars)?.product(relation, |all, own| all && !own, &self.limits)
    }

    /// A product that may accept on the word of one operand alone, so that each must vouch for every track.
    fn either(&self, a: &Relation, b: &Relation, keep: fn(bool, bool) -> bool) -> Result<Relation> {
        if a.vars == b.vars || self.numeration.radix().is_some() {
            return a.product(b, keep, &self.limits);
        }
        let widened = |own: &Relation, other: &Relation| own.and(&self.universe(&other.vars)?, &self.limits);
        widened(a, b)?.product(&widened(b, a)?, keep, &self.limits)
    }

    /// Merges as a binary counter does, so that a long disjunction is not quadratic.
    fn union(&self, parts: impl Iterator<Item = Result<Relation>>) -> Result<Relation> {
        let mut stack: Vec<Relation> = Vec::new();
        for (index, part) in parts.enumerate() {
            let earlier = stack.split_off(stack.len() - index.trailing_ones() as usize);
            stack.push(earlier.iter().rev().try_fold(part?, |all, other| self.either(&all, other, |a, b| a || b))?);
        }
        let last = stack.pop().unwrap_or(Relation::constant(false));
        stack.iter().rev().try_fold(last, |all, other| self.either(&all, other, |a, b| a || b))
    }

    /// `exists bound: parts[0] and parts[1] and …`
    fn conjunction(&self, mut bound: Vec<Var>, parts: Vec<Formula>) -> Result<Relation> {
        let mut parts = flatten(parts, &mut bound);
        while let Some((var, value)) = solvable(&bound, &parts) {
            self.limits.spend(1000 * parts.len())?;
            bound.retain(|&other| other != var);
            let natural = Formula::at_most(Linear::default(), value.clone());
            parts =
                flatten(parts.iter().map(|part| part.substitute(var, &value)).chain([natural]).collect(), &mut bound);
        }
        if let [Formula::Or(cases)] = &parts[..] {
            return self.union(cases.iter().map(|case| self.conjunction(bound.clone(), vec![case.clone()])));
        }
        let (parts, mut factors) = (irredundant(tightest(parts)), Vec::new());
        if let Some(relation) = self.by_antichains(&bound, &parts)? {
            return Ok(relation);
        }
        for part in parts {
            factors.push(match part {
                Formula::Not(inner) => (self.compile(&inner)?, false),
                other => (self.compile(&other)?, true),
            });
            if factors.last().is_some_and(|(relation, positive)| *positive && relation.is_empty()) {
                return Ok(Relation::constant(false));
            }
        }
        loop {
            let scope = |var: &Var| -> BTreeSet<Var> {
                factors
                    .iter()
                    .filter(|(factor, _)| factor.vars.contains(var))
                    .flat_map(|(factor, _)| factor.vars.clone())
                    .collect()
            };
            bound.retain(|var| !scope(var).is_empty());
            let Some(var) = bound.iter().copied().min_by_key(|var| scope(var).len()) else {
                return self.join(factors);
            };
            let (bucket, others) = factors.into_iter().partition(|(factor, _)| factor.vars.contains(&var));
            let joined = self.join(bucket)?;
            if joined.is_empty() {
                return Ok(Relation::constant(false));
            }
            factors = others;
            factors.push((joined.project(var, &self.limits)?, true));
        }
    }

    /// The same conjunction in one pass, if only linear constraints tie the free variables to those of an automaton, and
    /// one of them is too wide to be built cheaply.
    fn by_antichains(&self, bound: &[Var], parts: &[Formula]) -> Result<Option<Relation>> {
        let is_bound = |var: &Var| bound.contains(var);
        let (mut inner, mut outer, mut ties) = (Vec::new(), Vec::new(), Vec::new());
        for (index, part) in parts.iter().enumerate().filter(|_| self.numeration.radix().is_none() && bound.len() > 1) {
            let vars = part.free_variables();
            match (vars.iter().any(is_bound), vars.iter().all(is_bound)) {
                (false, _) => outer.push(part.clone()),
                (true, true) => inner.push(part.clone()),
                (true, false) => ties.push((index, part, vars)),
            }
        }
        let tied: BTreeSet<Var> = ties.iter().flat_map(|(.., vars)| vars).copied().collect();
        let (hidden, shown): (Vec<Var>, Vec<Var>) = tied.into_iter().partition(is_bound);
        let is_read = |var: &Var| inner.iter().any(|part| part.applies_to(*var));
        let ways = ties.iter().try_fold(1usize, |ways, (_, tie, _)| ways.checked_mul(linear_cases(tie)?));
        if ties.iter().all(|(.., vars)| vars.len() < 4)
            || !hidden.iter().all(is_read)
            || ways.is_none_or(|ways| ways > MOST_CASES)
        {
            return Ok(None);
        }
        if let Some((index, cases)) = ties.iter().find_map(|(index, tie, _)| Some((*index, tie.alternatives()?))) {
            let with = |case: Formula| [&parts[..index], &[case], &parts[index + 1..]].concat();
            return self.union(cases.into_iter().map(|case| self.conjunction(bound.to_vec(), with(case)))).map(Some);
        }
        let constraint = |(_, tie, _): &(usize, &Formula, _)| {
            let (Formula::Zero(form) | Formula::NonNegative(form)) = tie else { return None };
            let ((vars, coefficients), constant) = (split(form).ok()?, form.constant.to_i64()?);
            let is_small = coefficients.iter().chain([&constant]).all(|own| own.abs() <= SMALL_CONSTANT);
            is_small.then_some(Constraint { vars, coefficients, constant, equality: matches!(tie, Formula::Zero(_)) })
        };
        let Some(constraints) = ties.iter().map(constraint).collect::<Option<Vec<_>>>() else { return Ok(None) };
        let untied = bound.iter().copied().filter(|var| !hidden.contains(var)).collect();
        let witnesses = self.conjunction(untied, inner)?.and(&self.universe(&hidden)?, &self.limits)?;
        let (near, far): (Vec<_>, Vec<_>) =
            outer.into_iter().partition(|part| part.free_variables().iter().all(|var| shown.contains(var)));
        let among = self.compile_over(&Formula::all(near), &shown)?;
        let found = antichain::project(&among, &witnesses, &constraints, (self.numeration, &self.limits))?;
        found.map(|found| found.and(&self.compile(&Formula::all(far))?, &self.limits)).transpose()
    }

    /// The intersection of relations, or where the flag is false of their complements.
    fn join(&self, mut factors: Vec<(Relation, bool)>) -> Result<Relation> {
        let mut joined = Relation::constant(true);
        while !joined.is_empty() {
            // Take next what adds the fewest tracks, and then what is smallest.
            let new = |factor: &Relation| factor.vars.iter().filter(|var| !joined.vars.contains(var)).count();
            let cost =
                |(factor, positive): &(Relation, bool)| (!positive && new(factor) > 0, new(factor), factor.nodes());
            let Some(index) = (0..factors.len()).min_by_key(|&index| cost(&factors[index])) else { break };
            let (factor, positive) = factors.swap_remove(index);
            joined = match positive {
                true if joined.vars.is_empty() => factor,
                true => joined.and(&factor, &self.limits)?,
                false if new(&factor) == 0 => joined.product(&factor, |a, b| a && !b, &self.limits)?,
                false => joined.and(&self.complement(&factor)?, &self.limits)?,
            };
        }
        Ok(joined)
    }
}

fn split(form: &Linear) -> Result<(Vec<Var>, Vec<i64>)> {
    let small = |(var, c): &(Var, BigInt)| {
        c.to_i64().filter(|c| c.unsigned_abs() < 1 << 24).map(|c| (*var, c)).ok_or(Stop::TooLarge)
    };
    form.terms.iter().map(small).collect()
}

/// How many conjunctions of equations and inequalities the formula is a disjunction of, if it is made of those alone.
fn linear_cases(formula: &Formula) -> Option<usize> {
    match formula {
        Formula::Const(_) | Formula::Zero(_) | Formula::NonNegative(_) => Some(1),
        Formula::And(parts) => parts.iter().try_fold(1usize, |all, part| all.checked_mul(linear_cases(part)?)),
        _ => formula.alternatives()?.iter().try_fold(0usize, |all, part| all.checked_add(linear_cases(part)?)),
    }
}

/// The conjuncts, with the variables of inner existentials moved to `bound`.
fn flatten(mut pending: Vec<Formula>, bound: &mut Vec<Var>) -> Vec<Formula> {
    let mut parts = Vec::new();
    pending.reverse();
    while let Some(part) = pending.pop() {
        match part {
            Formula::Const(true) => {}
            Formula::Const(false) => return vec![part],
            Formula::And(inner) => pending.extend(inner.into_iter().rev()),
            // A copy of a subformula binds the same names as the original, and must keep them to itself.
            Formula::Exists(vars, body) if vars.iter().all(|var| !bound.contains(var)) => {
                bound.extend(vars);
                pending.push(*body);
            }
            other => parts.push(other),
        }
    }
    parts
}

/// A bound variable that an equation gives in terms of others, and its value.
fn solvable(bound: &[Var], parts: &[Formula]) -> Option<(Var, Linear)> {
    let equations = parts.iter().filter_map(|part| if let Formula::Zero(form) = part { Some(form) } else { None });
    let solutions = equations.flat_map(|form| {
        let units = form.terms.iter().filter(|(var, c)| c.magnitude().is_one() && bound.contains(var));
        units.map(|(var, c)| (*var, Linear::var(*var) - form.clone() * c.clone()))
    });
    solutions
        .filter(|(var, value)| {
            let rebinds = |part: &Formula| part.binds(*var) || value.terms.iter().any(|(other, _)| part.binds(*other));
            !parts
                .iter()
                .any(|part| part.mentions(*var) && (rebinds(part) || value.as_var().is_none() && part.applies_to(*var)))
        })
        .filter(|(var, value)| {
            // One track times a constant is cheap; a sum of tracks times it is not.
            let scales = |part: &Formula| matches!(part, Formula::Zero(form) if form.coefficient(*var).is_some_and(|c| !c.magnitude().is_one()));
            value.terms.len() < 2 || !parts.iter().any(scales)
        })
        .min_by_key(|(_, value)| value.terms.len())
}

/// Of inequalities that differ only in the constant, keeps the strongest.
fn tightest(parts: Vec<Formula>) -> Vec<Formula> {
    let mut kept: Vec<Formula> = Vec::new();
    let mut bounds: FxHashMap<Vec<(Var, BigInt)>, usize> = FxHashMap::default();
    for part in parts {
        let Formula::NonNegative(form) = &part else {
            kept.push(part);
            continue;
        };
        let index = *bounds.entry(form.terms.clone()).or_insert(kept.len());
        match kept.get_mut(index) {
            Some(Formula::NonNegative(known)) => known.constant = form.constant.clone().min(known.constant.clone()),
            _ => kept.push(part),
        }
    }
    kept
}

/// Drops each inequality that follows from at most two others, since all variables are natural (Farkas). The product of
/// two wide inequalities is far larger than either.
fn irredundant(mut parts: Vec<Formula>) -> Vec<Formula> {
    let bound = |part: &Formula| if let Formula::NonNegative(form) = part { Some(form.clone()) } else { None };
    if !(2..=10).contains(&parts.iter().filter_map(bound).count()) {
        return parts;
    }
    for index in (0..parts.len()).rev() {
        let Some(goal) = bound(&parts[index]).filter(|form| form.terms.len() > 2) else { continue };
        let others: Vec<Linear> = parts[..index].iter().chain(&parts[index + 1..]).filter_map(bound).collect();
        // What is left of a multiple of `form` when a negative term is cancelled against a multiple of `other`.
        let rests = |form: &Linear, other: &Linear| -> Vec<Linear> {
            let cancel = |(var, c): &(Var, BigInt)| {
                let own = form.coefficient(*var).filter(|own| own.is_negative() && c.is_negative())?;
                Some(form.clone() * c.abs() - other.clone() * own.abs())
            };
            other.terms.iter().filter_map(cancel).collect()
        };
        let is_evident =
            |form: &Linear| !form.constant.is_negative() && form.terms.iter().all(|(_, c)| !c.is_negative());
        let follows = |rest: Linear| {
            is_evident(&rest) || others.iter().flat_map(|other| rests(&rest, other)).any(|last| is_evident(&last))
        };
        if others.iter().flat_map(|other| rests(&goal, other)).any(follows) {
            parts.remove(index);
        }
    }
    parts
}
