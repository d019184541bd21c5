//! Terms of the rule language as linear forms, by cases.

use std::borrow::Cow;
use std::collections::BTreeSet;

use grundy_rules::ir::{Binary, Compare, Measure, Node, Term, Unary};
use grundy_rules::{Error, Int, Result};

use crate::dfa::{Track, sorted};
use crate::formula::{Formula, Linear, Test};
use crate::translator::{Mode, Translator, remainder, said_of};

/// The most values that an operand is replaced by, one at a time.
const MOST_VALUES: usize = 4096;
const MOST_CASES: usize = 1 << 14;

/// Where some values of `hidden` satisfy `guard`, the term may be `value`. Wherever a term is defined, some case gives
/// its true value; if all that it asks about is known, no case gives another.
#[derive(Clone)]
pub struct Case {
    pub hidden: Vec<Track>,
    pub guard: Formula,
    pub value: Linear,
}

impl Default for Case {
    fn default() -> Case {
        Case::of(Linear::default())
    }
}

impl Case {
    pub fn of(value: Linear) -> Case {
        Case { hidden: Vec::new(), guard: Formula::Const(true), value }
    }

    pub fn given(&self, formula: Formula) -> Case {
        Case { guard: Formula::all([self.guard.clone(), formula]), ..self.clone() }
    }

    pub fn valued(self, value: Linear) -> Case {
        Case { value, ..self }
    }

    /// With one more hidden track, which `formula` defines and which is the value.
    pub fn defining(&self, track: Track, formula: Formula) -> Case {
        Case { hidden: [&self.hidden[..], &[track]].concat(), ..self.given(formula).valued(Linear::track(track)) }
    }

    /// Both apply; the value is this one's.
    pub fn and(&self, other: &Case) -> Case {
        Case { hidden: [&self.hidden[..], &other.hidden].concat(), ..self.given(other.guard.clone()) }
    }

    /// Split by sign, each with whether it is the negative one. The value of that one is replaced by `mirror`.
    pub fn by_sign(&self, mirror: fn(&Linear) -> Linear) -> Vec<(Case, bool)> {
        let natural = Formula::atom(self.value.clone(), Test::Natural);
        let both = [(self.given(natural.clone()), false), (self.given(!natural).valued(mirror(&self.value)), true)];
        both.into_iter().filter(|(case, _)| !case.guard.is_false()).collect()
    }
}

/// Whether the term counts digits, which an automaton can follow only modulo, or up to, a constant.
pub fn is_count(term: &Term) -> bool {
    matches!(term, Term::Unary(Unary::Popcount, _) | Term::Binary(Binary::Valuation, ..))
}

/// `count & mask`, if the mask is a row of ones.
fn as_remainder(count: &Term, mask: &Term) -> Option<Term> {
    let modulus = mask.constant()?.to_u64()?.checked_add(1).filter(|modulus| modulus.is_power_of_two())?;
    Some(Term::binary(Binary::Mod, count.clone(), Term::number(modulus)))
}

/// A congruent term, in which each count that matters only modulo the number is taken so.
pub fn reduced(term: &Term, modulus: i64) -> Term {
    let (inner, is_binary) = (|term| reduced(term, modulus), modulus.count_ones() == 1);
    match term {
        _ if is_count(term) => Term::binary(Binary::Mod, term.clone(), Term::number(modulus)),
        Term::Unary(Unary::Neg, a) => Term::unary(Unary::Neg, inner(a)),
        Term::Binary(op @ (Binary::Add | Binary::Sub | Binary::Mul), a, b) => Term::binary(*op, inner(a), inner(b)),
        Term::Binary(op @ (Binary::And | Binary::Or | Binary::Xor), a, b) if is_binary => {
            Term::binary(*op, inner(a), inner(b))
        }
        Term::If(test, a, b) => Term::choice((**test).clone(), inner(a), inner(b)),
        _ => term.clone(),
    }
}

fn unsupported() -> Error {
    Error::input("no automaton in this numeration follows an operator or function that is used")
}

impl Translator<'_> {
    pub fn term(&mut self, term: &Term) -> Result<Vec<Case>> {
        self.decider.budget.spend(1000)?;
        let mut cases = Vec::new();
        let term = &*match term {
            Term::Binary(Binary::And, count, mask) if is_count(count) => as_remainder(count, mask),
            _ => remainder(term)
                .filter(|(inner, _)| !is_count(inner))
                .map(|(inner, modulus)| Term::binary(Binary::Mod, reduced(inner, modulus), Term::number(modulus))),
        }
        .map_or(Cow::Borrowed(term), Cow::Owned);
        if let Some((count, modulus @ ..=300)) = remainder(term)
            && let Some(cases) = self.counted(count, modulus as usize, 0)?
        {
            return Ok(cases);
        }
        match term {
            Term::Const(value) => cases.push(Case::of(Linear::number(value.clone()))),
            Term::Var(slot) => cases.push(Case::of(self.env[slot].clone())),
            Term::If(test, a, b) => {
                for (truth, branch) in [(true, a), (false, b)] {
                    let taken = self.has(test, truth, Mode::May)?;
                    if !taken.is_false() {
                        let inner = self.assuming(&taken, |this| this.term(branch))?;
                        cases.extend(inner.iter().map(|case| case.given(taken.clone())));
                    }
                }
            }
            Term::Floor(real) => cases = self.floor(term, real)?,
            Term::Measure(Measure::Grundy, tuple) => cases = self.grundy(tuple, false)?,
            Term::Measure(Measure::Remoteness, _) | Term::Flat(..) | Term::Aggregate(_) => return Err(unsupported()),
            Term::Unary(op, a) => {
                for case in self.term(a)? {
                    self.unary(*op, &case, &mut cases)?;
                }
            }
            Term::Binary(op, a, b) => {
                for (case, values) in self.tuple([&**a, &**b])? {
                    self.binary(*op, &case, [&values[0], &values[1]], &mut cases)?;
                }
            }
        }
        cases.retain(|case| !case.guard.is_false());
        Ok(cases)
    }

    /// The cases of several terms at once.
    pub fn tuple<'t>(&mut self, terms: impl IntoIterator<Item = &'t Term>) -> Result<Vec<(Case, Vec<Linear>)>> {
        let mut all = vec![(Case::default(), Vec::new())];
        for term in terms {
            let mut cases = self.term(term)?;
            if cases.len() > 4 && cases.iter().any(|case| case.value.as_number().is_none())
                || cases.len() * all.len() > 256
            {
                cases = self.merged(&cases)?;
            }
            self.fits(all.len() * cases.len())?;
            let extended = |(earlier, values): &(Case, Vec<Linear>)| {
                let with = |case: &Case| (earlier.and(case), [&values[..], std::slice::from_ref(&case.value)].concat());
                cases.iter().map(with).collect::<Vec<_>>()
            };
            all = all.iter().flat_map(extended).collect();
        }
        Ok(all)
    }

    fn fits(&self, cases: usize) -> Result<()> {
        if cases > MOST_CASES {
            Err(Error::reach("a term has too many cases"))
        } else {
            Ok(self.decider.budget.spend(1000)?)
        }
    }

    /// The same values in at most two cases, one for each sign.
    fn merged(&mut self, cases: &[Case]) -> Result<Vec<Case>> {
        let (track, mut merged) = (self.fresh(), Vec::new());
        for value in [Linear::track(track), Linear::track(track).complement()] {
            let formula = self.some(cases, |_, own| Ok(Formula::equal(own, &value)))?;
            let case = Case::default().defining(track, self.decider.settle(&formula)?).valued(value);
            merged.extend((!case.guard.is_false()).then_some(case));
        }
        Ok(merged)
    }

    /// All values that the cases take in the context, if they are few.
    pub fn values(&mut self, cases: &[Case]) -> Result<Option<Vec<Int>>> {
        let (track, mut values) = (self.fresh(), Vec::new());
        for (case, negative) in cases.iter().flat_map(|case| case.by_sign(Linear::complement)) {
            let members = match case.value.as_number() {
                Some(number) if matches!(case.guard, Formula::Const(true)) => Some(vec![number.clone()]),
                _ => {
                    let named = Formula::equal(&Linear::track(track), &case.value);
                    let (facts, mut others) =
                        (Formula::all(self.context.iter().cloned().chain([case.guard, named])), BTreeSet::new());
                    facts.tracks(true, &mut others);
                    let others: Vec<Track> = others.into_iter().filter(|&other| other != track).collect();
                    self.decider.members(&self.decider.compile(&self.decider.exists(&others, [facts])?)?, MOST_VALUES)
                }
            };
            let Some(members) = members.filter(|_| values.len() <= MOST_VALUES) else {
                return Ok(self.decider.budget.spend(1000).map(|()| None)?);
            };
            values.extend(members.into_iter().map(|member| if negative { Int::from(-1) - member } else { member }));
        }
        Ok(Some(sorted(values)))
    }

    /// The case, split by the few values that `form` takes in it.
    pub fn by_values(&mut self, case: &Case, form: &Linear) -> Result<Option<Vec<(Case, Int)>>> {
        let fixed = |value: Int| (case.given(Formula::equal(form, &Linear::number(value.clone()))), value);
        Ok(self.values(&[case.clone().valued(form.clone())])?.map(|values| values.into_iter().map(fixed).collect()))
    }

    /// The case with its value on a track, so that it does not apply where the value is negative.
    pub fn on_track(&mut self, case: Case) -> (Case, Track) {
        if let Some(track) = case.value.as_track() {
            return (case, track);
        }
        let track = self.fresh();
        (case.defining(track, Formula::equal(&Linear::track(track), &case.value)), track)
    }

    pub fn on_tracks(&mut self, mut case: Case, values: Vec<Linear>) -> (Case, Vec<Track>) {
        let mut tracks = vec![0; values.len()];
        for (track, value) in tracks.iter_mut().zip(values) {
            (case, *track) = self.on_track(case.valued(value));
        }
        (case, tracks)
    }

    fn unary(&mut self, op: Unary, case: &Case, into: &mut Vec<Case>) -> Result<()> {
        let numeration = self.decider.numeration;
        let (binary, zeckendorf) = (numeration.is_base(&2.into()), numeration.unit() == Some((1, 1)));
        let sizes = case.by_sign(Linear::negated).into_iter().map(|(case, _)| case);
        match op {
            Unary::Neg => into.push(case.clone().valued(case.value.negated())),
            Unary::Abs => into.extend(sizes),
            Unary::Lowbit | Unary::Highbit if binary => self.one_digit(sizes, op == Unary::Highbit, into)?,
            Unary::ZeckLow if zeckendorf => self.one_digit(sizes, false, into)?,
            _ => {
                for (case, value) in self.by_values(case, &case.value)?.ok_or_else(unsupported)? {
                    into.push(case.valued(Linear::number(op.apply(&value)?)));
                }
            }
        }
        self.fits(into.len())
    }

    fn binary(&mut self, op: Binary, case: &Case, [x, y]: [&Linear; 2], into: &mut Vec<Case>) -> Result<()> {
        let valued = |value| case.clone().valued(value);
        match (op, x.as_number(), y.as_number()) {
            (_, Some(x), Some(y)) => match op.apply(x, y) {
                Ok(value) => into.push(valued(Linear::number(value))),
                Err(error) if self.is_reached(case)? => return Err(error),
                Err(_) => {}
            },
            (Binary::Add, ..) => into.push(valued(x.clone() + y)),
            (Binary::Sub, ..) => into.push(valued(x.clone() - y)),
            (Binary::Mul, Some(factor), _) => into.push(valued(bounded(y.times(factor))?)),
            (Binary::Mul, _, Some(factor)) => into.push(valued(bounded(x.times(factor))?)),
            (Binary::Pow, _, Some(exponent)) if *exponent == Int::ONE => into.push(valued(x.clone())),
            (Binary::Min | Binary::Max, ..) => {
                let first = Formula::compare(x, if op == Binary::Min { Compare::Le } else { Compare::Ge }, y);
                into.extend([case.given(first.clone()).valued(x.clone()), case.given(!first).valued(y.clone())]);
            }
            (Binary::Div | Binary::Mod, _, Some(divisor)) if !divisor.is_zero() => {
                self.divide(&valued(x.clone()), divisor, op == Binary::Mod, into);
            }
            (Binary::And | Binary::Or | Binary::Xor, ..) if self.decider.numeration.is_base(&2.into()) => {
                self.bitwise(op, case, [x, y], into)?;
            }
            _ => {
                for index in [1, 0].into_iter().filter(|&index| [x, y][index].as_number().is_none()) {
                    let Some(split) = self.by_values(case, [x, y][index])? else { continue };
                    for (case, value) in split {
                        let (mut operands, value) = ([x, y], Linear::number(value));
                        operands[index] = &value;
                        self.binary(op, &case, operands, into)?;
                    }
                    return Ok(());
                }
                let mask = [(x, y), (y, x)].into_iter().find_map(|(own, other)| Some((own, other.as_number()?)));
                if let (Binary::And | Binary::Or | Binary::Xor, Some((own, mask))) =
                    (op, mask.filter(|own| own.1.bits() <= 9))
                {
                    self.masked(op, case, own, mask, into)?;
                } else if self.is_reached(case)? {
                    return Err(unsupported());
                }
            }
        }
        self.fits(into.len())
    }

    fn is_reached(&self, case: &Case) -> Result<bool> {
        self.decider.is_possible(self.context.iter().chain([&case.guard]).cloned())
    }

    /// The quotient, or the remainder, by a constant other than 0. Negating both operands negates only the remainder.
    pub fn divide(&mut self, case: &Case, divisor: &Int, wants_remainder: bool, into: &mut Vec<Case>) {
        let (track, sign) = (self.fresh(), Int::from(if divisor.is_negative() { -1 } else { 1 }));
        let (value, size) = (case.value.times(&sign), divisor.abs());
        let is_remainder = |rest: &Linear| {
            let below = Formula::compare(rest, Compare::Lt, &Linear::number(size.clone()));
            Formula::all([Formula::atom(rest.clone(), Test::Natural), below])
        };
        if let Some(modulus) = size.to_i64().filter(|&modulus| wants_remainder && modulus < 1 << 22) {
            let rest = Linear::track(track);
            let congruent = Formula::atom(value - &rest, Test::Residue(modulus, [0].into()));
            return into
                .push(case.defining(track, Formula::all([congruent, is_remainder(&rest)])).valued(rest.times(&sign)));
        }
        for quotient in [Linear::track(track), Linear::track(track).complement()] {
            let rest = value.clone() - &quotient.times(&size);
            into.push(case.defining(track, is_remainder(&rest)).valued(if wants_remainder {
                rest.times(&sign)
            } else {
                quotient
            }));
        }
    }

    /// `G` of the tuple: the known value, and elsewhere every value that the knowledge leaves open. With `only_zero`,
    /// values other than 0 need not be told apart.
    pub fn grundy(&mut self, tuple: &[Term], only_zero: bool) -> Result<Vec<Case>> {
        let known = self.knowledge.ok_or(Error::input("the claim asks about the game, and names no theorem"))?;
        let (value, mut cases) = (self.fresh(), Vec::new());
        for (case, values) in self.tuple(tuple)? {
            let (case, tracks) = self.on_tracks(case, values);
            let here = |formula: &Formula| said_of(formula, &tracks, value);
            let covered = here(known.region.as_ref().or(known.won.as_ref()).unwrap_or(&self.positions));
            if let Some(function) = known.function.as_ref().filter(|_| !only_zero) {
                cases.push(case.defining(value, here(function)));
            } else {
                let levels = &known.levels[..if only_zero { 1 } else { known.levels.len() }];
                cases.extend(
                    levels.iter().enumerate().map(|(v, level)| case.given(here(level)).valued(Linear::number(v))),
                );
                let above = case
                    .defining(value, Formula::all(levels.iter().map(|level| !here(level)).chain([covered.clone()])));
                cases.push(above.valued(
                    Linear::number(levels.len()) + &if only_zero { Linear::default() } else { Linear::track(value) },
                ));
            }
            if known.region.is_some() {
                cases.push(case.defining(value, Formula::all([here(&self.positions), !covered])));
            }
        }
        Ok(cases)
    }

    /// `floor` of a real. Where that is not linear, a variable of it must have few values.
    fn floor(&mut self, term: &Term, real: &grundy_rules::ir::Real) -> Result<Vec<Case>> {
        if let Some(cases) = self.linear_floor(real)? {
            return Ok(cases);
        }
        // The variables that the real binds itself are left out with the conditions that they stand in.
        let mut pending = vec![Node::Real(real)];
        while let Some(node) = pending.pop() {
            pending.extend(node.children().into_iter().filter(|child| !matches!(child, Node::Cond(_))));
            let Node::Term(&Term::Var(slot)) = node else { continue };
            let Some(split) = self.by_values(&Case::default(), &self.env[&slot].clone())? else { continue };
            let mut cases = Vec::new();
            for (fixed, value) in split {
                let simpler = term.substitute(&|own| (own == slot).then(|| Term::Const(value.clone())));
                cases.extend(
                    self.assuming(&fixed.guard, |this| this.term(&simpler))?.iter().map(|case| case.and(&fixed)),
                );
                self.fits(cases.len())?;
            }
            return Ok(cases);
        }
        Err(unsupported())
    }

    /// That the track holds the term's value.
    pub fn equate(&mut self, track: Track, term: &Term) -> Result<Case> {
        let cases = self.term(term)?;
        let equal = |value: &Linear| Formula::equal(&Linear::track(track), value);
        Ok(match &cases[..] {
            [only] => only.given(equal(&only.value)),
            _ => Case::default().given(self.some(&cases, |_, value| Ok(equal(value)))?),
        })
    }
}

/// Keeps repeated products from outgrowing the language's numbers.
fn bounded(form: Linear) -> Result<Linear> {
    let fits = form.factors.values().chain([&form.constant]).all(|n| n.bits() <= grundy_rules::limits::NUMBER_BITS);
    if fits { Ok(form) } else { Err(grundy_rules::arith::too_large()) }
}
