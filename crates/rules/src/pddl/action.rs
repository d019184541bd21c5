//! One action to move rules: disjunctions become separate rules, equations are solved for a parameter, and the
//! inequalities that remain become the bounds of `for` clauses.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::formula::Formula;
use super::print;
use super::reasoner::{Reasoner, divide};
use super::syntax::{Action, Effect};
use crate::linear::Linear;
use crate::{Error, Int, Result, Source};

/// The most rules that one action becomes.
const CASES: usize = 256;

/// The text of each rule, after its label. `names` covers objects and parameters; `facts` hold of every position.
pub fn moves(
    action: &Action,
    names: &[String],
    facts: &[Linear],
    reasoner: &Reasoner,
    source: &Arc<Source>,
) -> Result<Vec<String>> {
    let parameters = names.len() - action.parameters.len()..names.len();
    let (mut pending, mut cases, mut rules) = (vec![action.precondition.clone()], 1, Vec::new());
    while let Some(condition) = pending.pop() {
        if let Some(split) = split(&condition, &parameters) {
            cases += split.len() - 1;
            if cases > CASES || !reasoner.spend(split.len() * condition.terms().len()) {
                let message = format!("the precondition has too many cases; the limit is {CASES} an action");
                return Err(Error::input(message).at(source, action.name));
            }
            pending.extend(split.into_iter().rev());
            continue;
        }
        let case = Case {
            action,
            source,
            reasoner,
            condition,
            effects: action.effects.clone(),
            names: names.to_vec(),
            parameters: parameters.clone(),
            free: parameters.clone().collect(),
            facts: facts.to_vec(),
        };
        rules.extend(case.rule()?.filter(|rule| !rules.contains(rule)));
    }
    Ok(rules)
}

/// The cases of the first disjunction that restricts a parameter, other than to a set of constants.
fn split(condition: &Formula, parameters: &Range<usize>) -> Option<Vec<Formula>> {
    let all = condition.conjuncts();
    let restricts = |part: &Formula| part.terms().iter().any(|t| t.terms.iter().any(|t| parameters.contains(&t.0)));
    let (index, cases) = all.iter().enumerate().find_map(|(index, part)| match part {
        Formula::Or(cases) if restricts(part) && part.as_membership().is_none() => Some((index, cases)),
        _ => None,
    })?;
    let with = |case| Formula::junction(all[..index].iter().chain([case]).chain(&all[index + 1..]).cloned(), true);
    Some(cases.iter().take(CASES + 1).map(with).collect())
}

/// An action under one case of its precondition.
struct Case<'a> {
    action: &'a Action,
    source: &'a Arc<Source>,
    reasoner: &'a Reasoner,
    /// What is still to be expressed.
    condition: Formula,
    effects: Vec<Effect>,
    names: Vec<String>,
    parameters: Range<usize>,
    /// The parameters that are neither solved for nor bound.
    free: Vec<usize>,
    /// What the position and the `for` clauses so far guarantee.
    facts: Vec<Linear>,
}

impl Case<'_> {
    /// `None` if the case never applies.
    fn rule(mut self) -> Result<Option<String>> {
        let mut loops = self.bind_sets();
        while self.solve_equation() {}
        let known = self.condition.inequalities();
        if self.condition == Formula::FALSE || self.reasoner.refutes(self.facts.iter().chain(&known)) {
            return Ok(None);
        }
        loops.extend(self.bind_intervals()?);
        let target = self.target()?;
        let mut rule = [format!("({})", target.join(", "))].into_iter().chain(loops).collect::<Vec<_>>().join(" ");
        match self.guard() {
            guard if guard == Formula::FALSE => return Ok(None),
            guard if guard == Formula::TRUE => {}
            guard => rule += &format!(" if {}", print::formula(&guard, &self.names)),
        }
        Ok(Some(rule))
    }

    fn bind_sets(&mut self) -> Vec<String> {
        let (mut loops, mut rest) = (Vec::new(), Vec::new());
        for part in self.condition.conjuncts() {
            match part.as_membership().filter(|(variable, _)| self.free.contains(variable)) {
                Some((variable, values)) => {
                    self.free.retain(|&other| other != variable);
                    let offset = |value: &Int| Linear::variable(variable).minus(&Linear::number(value.clone()));
                    self.facts.extend([offset(&values[0]), offset(&values[values.len() - 1]).negated()]);
                    loops.push(format!("for {} in {}", self.names[variable], print::set(&values)));
                }
                None => rest.push(part.clone()),
            }
        }
        self.condition = Formula::junction(rest, true);
        loops
    }

    fn rewrite(&mut self, compared: &dyn Fn(&Linear) -> Linear, exact: &dyn Fn(&Linear) -> Linear) {
        self.condition = self.condition.map(compared, exact);
        for effect in &mut self.effects {
            (effect.when, effect.value) = (effect.when.map(compared, exact), exact(&effect.value));
        }
    }

    fn substitute(&mut self, variable: usize, value: &Linear) {
        let replace = |term: &Linear| term.replace(&variable, value);
        self.rewrite(&replace, &replace);
    }

    /// Takes one step towards ridding the condition of equations in free parameters; false if there is none to take.
    fn solve_equation(&mut self) -> bool {
        let rows = self.condition.inequalities();
        // Without fuel, equations stay as two bounds that meet.
        if !self.reasoner.spend(self.condition.terms().len()) {
            return false;
        }
        let mut sorted: Vec<&Linear> = rows.iter().collect();
        sorted.sort();
        let is_equation = |row: &&Linear| sorted.binary_search(&&row.negated()).is_ok();
        let smallest = |row: &Linear| {
            self.free.iter().rev().copied().filter(|&v| row.uses(v)).min_by_key(|&v| row.weight(v).abs())
        };
        let Some((row, pivot)) = rows.iter().filter(is_equation).find_map(|row| Some((row, smallest(row)?))) else {
            return false;
        };
        let row = if row.weight(pivot).is_negative() { row.negated() } else { row.clone() };
        // The equation reads `factor * pivot == value`.
        let (factor, value) = (row.weight(pivot), row.without(pivot).negated());
        let other = self.free.iter().copied().find(|&v| value.uses(v));
        if factor == Int::ONE {
            self.substitute(pivot, &value);
        } else if let Some(other) = other {
            // A step of Euclid's algorithm, as a change of variables that is one to one on the integers.
            let times = divide(&value.weight(other), &factor).0;
            self.substitute(pivot, &Linear::variable(pivot).plus(&times, &Linear::variable(other)));
            return true;
        } else {
            let scaled = |term: &Linear| term.without(pivot).times(&factor).plus(term.weight(pivot), &value);
            self.rewrite(&scaled, &Linear::clone);
            self.names[pivot] = format!("({})", print::quotient(&value, &factor, &self.names));
            let divides = Formula::residue([value, Linear::number(factor), Linear::default()]);
            self.condition = Formula::junction([self.condition.clone(), divides], true);
        }
        self.free.retain(|&v| v != pivot);
        true
    }

    /// Moves the inequalities over free parameters from the condition into `for` clauses.
    fn bind_intervals(&mut self) -> Result<Vec<String>> {
        let values = self.effects.iter().flat_map(|effect| effect.when.terms().into_iter().chain([&effect.value]));
        let terms: Vec<&Linear> = self.condition.terms().into_iter().chain(values).collect();
        self.free.retain(|&variable| terms.iter().any(|term| term.uses(variable)));

        let is_bound = |row: &Linear| self.free.iter().any(|&variable| row.uses(variable));
        let mut rows: Vec<Linear> = self.condition.inequalities().into_iter().filter(is_bound).collect();
        let stays = |part: &&Formula| !part.inequalities().iter().any(is_bound);
        let mut guards: Vec<Formula> = self.condition.conjuncts().iter().filter(stays).cloned().collect();
        // `k + l >= 1` reads better as a guard than as `max(0, 1 - k)`, where each has a lower bound of its own.
        let has_floor = |v: usize| rows.iter().any(|row| row.terms == Linear::variable(v).terms);
        let is_sum =
            |row: &Linear| row.terms.len() > 1 && row.terms.iter().all(|(v, c)| *c == Int::ONE && has_floor(*v));
        let sums: Vec<Linear> = rows.iter().filter(|row| is_sum(row)).take(4).cloned().collect();
        rows.retain(|row| !sums.contains(row));
        guards.extend(sums.into_iter().map(Formula::AtLeastZero));
        self.condition = Formula::junction(guards, true);

        let mut bounds = BTreeMap::new();
        for &variable in self.free.iter().rev() {
            bounds.insert(variable, rows.iter().filter(|row| row.uses(variable)).cloned().collect::<Vec<_>>());
            rows = self.reasoner.eliminate(&rows, variable);
        }
        bounds.into_iter().map(|(variable, rows)| self.bind_interval(variable, rows)).collect()
    }

    fn bind_interval(&mut self, variable: usize, mut rows: Vec<Linear>) -> Result<String> {
        let is_upper = |row: &Linear| row.weight(variable).is_negative();
        rows.sort_by_key(|row| (row.terms.len() == 1, row.terms.len(), row.terms.first().map(|term| term.0)));
        for index in (0..rows.len()).rev() {
            let others = || rows[..index].iter().chain(&rows[index + 1..]);
            if self.reasoner.spend(rows.len())
                && others().any(|other| is_upper(other) == is_upper(&rows[index]))
                && self.reasoner.implies(self.facts.iter().chain(others()), &rows[index])
            {
                rows.remove(index);
            }
        }
        let side = |upper: bool| {
            let bound = |row: &Linear| {
                let (size, rest) = (row.weight(variable).abs(), row.without(variable));
                let rounded_up = || Linear::number(&size - &Int::ONE).minus(&rest);
                print::quotient(&if upper { rest.clone() } else { rounded_up() }, &size, &self.names)
            };
            let bounds: Vec<String> = rows.iter().filter(|row| is_upper(row) == upper).map(bound).collect();
            if bounds.is_empty() {
                return Err(self.unbounded(variable, upper));
            }
            Ok(print::extreme(if upper { "min" } else { "max" }, &bounds))
        };
        let clause = format!("for {} in {}..{}", self.names[variable], side(false)?, side(true)?);
        self.facts.extend(rows);
        Ok(clause)
    }

    fn unbounded(&self, variable: usize, upper: bool) -> Error {
        let span = self.action.parameters[variable - self.parameters.start];
        let name = span.of(self.source);
        let (side, example) =
            if upper { ("above", format!("(<= {name} 9)")) } else { ("below", format!("(> {name} 0)")) };
        Error::input(format!("nothing bounds the parameter `{name}` from {side}"))
            .at(self.source, span)
            .help(format!("every case of the precondition needs a bound, such as `{example}`"))
    }

    /// The new value of each object. Since a move to a negative value is illegal, that becomes a fact too.
    fn target(&mut self) -> Result<Vec<String>> {
        let known = [self.facts.clone(), self.condition.inequalities()].concat();
        let mut target = Vec::new();
        for object in 0..self.parameters.start {
            let mut effects: Vec<Effect> = self.effects.iter().filter(|e| e.object == object).cloned().collect();
            effects.iter_mut().for_each(|effect| effect.when = effect.when.given(&known, self.reasoner));
            effects.retain(|effect| effect.when != Formula::FALSE);
            self.refuse_conflict(&effects, &known)?;
            let (old, show) = (Linear::variable(object), |term: &Linear| print::term(term, &self.names));
            // Whether the effect applies just where `change` is positive, give or take where it is 0.
            let clamps = |effect: &Effect, change: Linear| {
                [change.offset(-1), change].into_iter().any(|test| effect.when == Formula::at_least_zero(test))
            };
            target.push(match &effects[..] {
                [only] if only.when == Formula::TRUE => {
                    self.facts.push(only.value.clone());
                    let text = show(&only.value);
                    let is_variable = only.value.terms.iter().any(|term| only.value == Linear::variable(term.0));
                    if is_variable && text.starts_with('(') { text[1..text.len() - 1].to_owned() } else { text }
                }
                [only] if clamps(only, old.minus(&only.value)) => format!("min({}, {})", show(&old), show(&only.value)),
                [only] if clamps(only, only.value.minus(&old)) => format!("max({}, {})", show(&old), show(&only.value)),
                _ => effects.iter().rev().fold(show(&old), |otherwise, effect| {
                    let test = print::formula(&effect.when, &self.names);
                    format!("if {test} then {} else {otherwise}", show(&effect.value))
                }),
            });
        }
        Ok(target)
    }

    /// Effects are simultaneous, so two on one object have no meaning unless they agree or exclude each other.
    fn refuse_conflict(&self, effects: &[Effect], known: &[Linear]) -> Result<()> {
        let excludes = |a: &Effect, b: &Effect| {
            b.when.given(&[known, &a.when.inequalities()].concat(), self.reasoner) == Formula::FALSE
                || a.when.conjuncts().iter().any(|a| b.when.conjuncts().iter().any(|b| opposed(a, b)))
        };
        for (index, b) in effects.iter().enumerate() {
            if effects[..index].iter().any(|a| a.value != b.value && !excludes(a, b) && !excludes(b, a)) {
                let error = Error::input("an earlier effect may assign this object at the same time");
                return Err(error
                    .at(self.source, b.span)
                    .help("give the two `when` conditions that exclude each other"));
            }
        }
        Ok(())
    }

    /// The rest of the condition, less what the facts imply.
    fn guard(&self) -> Formula {
        self.condition.given(&self.facts, self.reasoner)
    }
}

/// Whether two conditions contradict each other in a way that inequalities do not show.
fn opposed(a: &Formula, b: &Formula) -> bool {
    match (a, b) {
        (Formula::Zero(a), Formula::NonZero(b)) => a == b,
        (Formula::Residue([a, m, r]), Formula::Residue([b, n, s])) => {
            (a, m) == (b, n) && r.minus(s).as_number().is_some_and(|gap| !gap.is_zero())
        }
        _ => false,
    }
}
