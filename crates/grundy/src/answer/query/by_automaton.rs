//! Solutions as an automaton, which counts, sums and skips in time that grows with the number of digits.

use std::ops::ControlFlow;
use std::sync::Arc;

use grundy_automata::{Arithmetic, Formula, Linear, Numeration, Relation, Section, Spread, Var};
use grundy_rules::ir::{Compare, Cond, Node};
use grundy_rules::{Budget, Error, Int, Result};
use num_bigint::{BigInt, BigUint};
use num_traits::{One, Signed, Zero};

use super::problem::{FEW, Group, Problem, Visit};
use crate::answer::check::{Statement, with_theorems};
use crate::logic::{self, Mode, Obstacle, Translator, coordinates, integer, limited, section};
use crate::search::{Setback, Study};
use crate::tuning;

pub struct Solutions {
    numeration: Numeration,
    /// Over `vars` and the tracks of `constants`.
    relation: Arc<Relation>,
    vars: Vec<Var>,
    /// Large constants have tracks of their own. Compiled in, each would multiply the states by its length.
    constants: Vec<(Var, BigUint)>,
    /// The solutions with what else the term to sum needs, and the term.
    summed: Option<(Arc<Relation>, Linear)>,
    /// A track that nothing uses.
    spare: Var,
}

/// Moves the large constants of the formula to tracks, those that lie close together to the same one.
fn lift(formula: &Formula, constants: &mut Vec<(Var, BigUint)>, translator: &mut Translator) -> Formula {
    let mut lifted = |form: &Linear| {
        let (size, sign) = (form.constant().abs(), form.constant().signum());
        let near = |(_, known): &(Var, BigUint)| (&size - BigInt::from(known.clone())).bits() <= 5;
        if size.bits() > 10 && constants.len() < 5 && !constants.iter().any(near) {
            constants.push((translator.fresh(), size.magnitude().clone()));
        }
        match constants.iter().find(|known| near(known)) {
            Some((var, value)) => form.clone() + (Linear::var(*var) - Linear::number(value.clone())) * sign,
            None => form.clone(),
        }
    };
    formula.map(&mut lifted, &|var| var)
}

fn undefined() -> Error {
    Error::input("the expression takes `G` of a tuple that is no position")
}

impl Solutions {
    /// The automaton, or why there is none.
    pub fn new(study: &mut Study, problem: &Problem, budget: &Budget) -> Result<Result<Solutions, Setback>> {
        let query = &problem.query;
        // The theorem must also answer what the term to sum asks.
        let defined = query.term.iter().map(|term| Cond::Compare(Compare::Eq, term.clone(), term.clone()));
        let asked =
            Statement { body: Cond::all([query.formula.clone()].into_iter().chain(defined)), ..problem.denial.clone() };
        Ok(with_theorems(study, &asked, budget, |translator| Solutions::compile(problem, translator))?
            .map(|(found, _)| found))
    }

    /// `None` if the theorem leaves some tuple in doubt.
    fn compile(problem: &Problem, translator: &mut Translator) -> logic::Result<Option<Solutions>> {
        let (query, game, arithmetic) = (&problem.query, translator.game, translator.arithmetic);
        let own = coordinates(game);
        let vars: Vec<Var> = query
            .variables
            .iter()
            .map(|(_, slot)| own.get(*slot).copied().unwrap_or_else(|| translator.declare(*slot)))
            .collect();
        let domain = if query.positional { translator.is_position() } else { Formula::Const(true) };
        if let Some(bounds) = &problem.denial.suspects {
            let few = query.variables.iter().filter(|(_, slot)| bounds.get(*slot).members(FEW).is_some());
            few.for_each(|(_, slot)| translator.rely_on(*slot, bounds.get(*slot)));
        }
        // The translation may now rely on the bounds, so they are made part of it.
        let within = translator.cond(&problem.bounds(), Mode::Must)?;
        let mut constants = Vec::new();
        let mut formula = |mode| {
            let whole = Formula::all([domain.clone(), within.clone(), translator.cond(&query.formula, mode)?]);
            logic::Result::Ok(lift(&whole, &mut constants, translator))
        };
        let (must, may) = (formula(Mode::Must)?, formula(Mode::May)?);
        let over = |extra: &[Var]| {
            let mut all: Vec<Var> =
                vars.iter().chain(extra).copied().chain(constants.iter().map(|(var, _)| *var)).collect();
            all.sort_unstable();
            all
        };
        let relation = Arc::new(arithmetic.compile_over(&must, &over(&[]))?);
        let doubtful = match translator.is_exact(Node::Cond(&query.formula)) {
            true => Relation::constant(false),
            false => arithmetic.compile(&Formula::all([may, !Formula::of(&relation)]))?,
        };
        let summed = match &query.term {
            Some(term) if !translator.is_exact(Node::Term(term)) => return Ok(None),
            Some(term) => Some(match translator.linear(term)?.filter(|_| !problem.is_grouped) {
                Some(form) => (relation.clone(), form),
                None => {
                    let [above, below] = [translator.fresh(), translator.fresh()];
                    let value = Linear::var(above) - Linear::var(below);
                    let one_is_zero =
                        Formula::any([above, below].map(|var| Formula::equal(Linear::var(var), Linear::default())));
                    let valued =
                        Formula::all([Formula::of(&relation), one_is_zero, translator.equate(value.clone(), term)?]);
                    (Arc::new(arithmetic.compile_over(&valued, &over(&[above, below]))?), value)
                }
            }),
            None => None,
        };
        let solutions = Solutions {
            numeration: arithmetic.numeration.clone(),
            relation,
            vars,
            constants,
            summed,
            spare: translator.fresh(),
        };
        Ok::<_, Obstacle>(solutions.section(&doubtful, arithmetic).is_empty()?)
            .map(|settled| settled.then_some(solutions))
    }

    fn section<'s>(&self, relation: &'s Relation, arithmetic: &Arithmetic<'s>) -> Section<'s> {
        section(relation, &self.constants, arithmetic)
    }

    fn within<T>(&self, budget: &Budget, work: impl FnOnce(&Arithmetic) -> grundy_automata::Result<T>) -> Result<T> {
        limited(&self.numeration, budget, |arithmetic| Ok(work(arithmetic)?))
    }

    /// `None` if there are infinitely many.
    pub fn count(&self, budget: &Budget) -> Result<Option<Int>> {
        Ok(self
            .within(budget, |arithmetic| self.section(&self.relation, arithmetic).tally(&[]))?
            .map(|tally| tally.count.into()))
    }

    /// `None` if no sum was asked for, or it has infinitely many terms.
    pub fn sum(&self, budget: &Budget) -> Result<Option<Int>> {
        let Some((relation, form)) = &self.summed else { return Ok(None) };
        let tally = self.within(budget, |arithmetic| self.section(relation, arithmetic).tally(form.terms()))?;
        if !Arc::ptr_eq(relation, &self.relation)
            && tally.as_ref().map(|tally| tally.count.clone().into()) != self.count(budget)?
        {
            return Err(undefined());
        }
        Ok(tally.map(|tally| (tally.sum + tally.count * form.constant()).into()))
    }

    /// For a grouped problem, each value of the term with its solutions; `None` if there are too many values.
    pub fn groups(&self, problem: &Problem, budget: &Budget) -> Result<Option<Vec<Group>>> {
        let Some((relation, form)) = &self.summed else { return Ok(None) };
        let most = tuning::GROUPS[usize::from(!problem.is_tabular())];
        let groups = self.within(budget, |arithmetic| {
            // The term is the difference of two tracks, of which one is 0.
            let (whole, mut values) = (self.section(relation, arithmetic), Vec::new());
            for (var, sign) in form.terms() {
                let flow = whole.values(*var, false, &mut |size| {
                    values.push(BigInt::from(size) * sign);
                    Ok(if values.len() > most { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
                })?;
                if flow.is_break() {
                    return Ok(None);
                }
            }
            values.sort();
            values.dedup();
            let mut groups = Vec::new();
            for value in values {
                let size = |sign: &BigInt| (&value * sign).max(BigInt::zero()).into_parts().1;
                let own = form.terms().iter().fold(whole.clone(), |own, (var, sign)| own.with(*var, &size(sign)));
                groups.push(Group { count: own.tally(&[])?.map(|tally| tally.count.into()), value: value.into() });
            }
            groups.retain(|group| group.count != Some(Int::ZERO));
            Ok(Some(groups))
        })?;
        let Some(groups) = groups else { return Ok(None) };
        let total = groups.iter().try_fold(Int::ZERO, |total, group| Some(&total + group.count.as_ref()?));
        if total == self.count(budget)? { Ok(Some(groups)) } else { Err(undefined()) }
    }

    /// For a grouped problem in base 2 whose term is never negative, the counts for all its values at once.
    pub fn spread(&self, budget: &Budget) -> Result<Option<Spread>> {
        let Some((relation, form)) = self.summed.as_ref().filter(|_| self.numeration == Numeration::binary()) else {
            return Ok(None);
        };
        let Some((above, _)) = form.terms().iter().find(|(_, sign)| sign.is_positive()) else { return Ok(None) };
        self.within(budget, |arithmetic| self.section(relation, arithmetic).spread(*above, tuning::GROUPS[0]))
    }

    pub fn each(&self, skip: &Int, budget: &Budget, visit: Visit) -> Result<()> {
        self.within(budget, |arithmetic| {
            let mut relation = self.relation.clone();
            let mut first = Vec::new();
            if !skip.is_zero() {
                let Some(tuple) = self.nth(skip.to_big(), arithmetic)? else { return Ok(()) };
                first = (self.spare..).zip(tuple).collect();
                let not_before =
                    self.vars.iter().zip(&first).rev().fold(Formula::Const(true), |later, (&var, (least, _))| {
                        let (own, least) = (Linear::var(var), Linear::var(*least));
                        Formula::any([
                            Formula::less(least.clone(), own.clone()),
                            Formula::all([Formula::equal(least, own), later]),
                        ])
                    });
                relation = Arc::new(arithmetic.compile(&Formula::all([Formula::of(&relation), not_before]))?);
            }
            if relation.is_empty() {
                return Ok(());
            }
            let section = first
                .iter()
                .fold(self.section(&relation, arithmetic), |section, (var, value)| section.with(*var, value));
            let mut as_integers =
                |tuple: Vec<BigUint>| Ok(visit(&tuple.into_iter().map(integer).collect::<Vec<Int>>()));
            section.tuples(&self.vars, &mut as_integers).map(|_: ControlFlow<()>| ())
        })
    }

    /// The solution that `rank` others come before: for one variable after another, a binary search on the counts.
    fn nth(&self, mut rank: BigInt, arithmetic: &Arithmetic) -> grundy_automata::Result<Option<Vec<BigUint>>> {
        if self.section(&self.relation, arithmetic).tally(&[])?.is_some_and(|tally| tally.count <= rank) {
            return Ok(None);
        }
        let mut tuple: Vec<BigUint> = Vec::new();
        for &var in &self.vars {
            let below = Formula::less(Linear::var(var), Linear::var(self.spare));
            let below = arithmetic.compile(&Formula::all([Formula::of(&self.relation), below]))?;
            let known = self
                .vars
                .iter()
                .zip(&tuple)
                .fold(self.section(&below, arithmetic), |section, (var, value)| section.with(*var, value));
            // How many solutions have a smaller value, unless that is more than the rank.
            let fewer = |value: &BigUint| {
                Ok(known
                    .clone()
                    .with(self.spare, value)
                    .tally(&[])?
                    .map(|tally| tally.count)
                    .filter(|count| *count <= rank))
            };
            let (mut low, mut high, mut passed) = (BigUint::zero(), BigUint::from(2u8), BigInt::zero());
            while let Some(count) = fewer(&high)? {
                (low, passed, high) = (high.clone(), count, &high << high.bits().min(64));
            }
            while &high - &low > BigUint::one() {
                let middle: BigUint = (&low + &high) >> 1;
                match fewer(&middle)? {
                    Some(count) => (low, passed) = (middle, count),
                    None => high = middle,
                }
            }
            rank -= passed;
            tuple.push(low);
        }
        Ok(Some(tuple))
    }
}
