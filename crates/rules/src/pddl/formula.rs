//! Conditions over linear terms, kept in a folded form.

use super::reasoner::{Reasoner, divide};
use crate::Int;
use crate::linear::Linear;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Formula {
    AtLeastZero(Linear),
    Zero(Linear),
    NonZero(Linear),
    /// `a % m == r`; false where `m` is 0.
    Residue([Linear; 3]),
    And(Vec<Formula>),
    Or(Vec<Formula>),
}

use Formula::{And, AtLeastZero, NonZero, Or, Residue, Zero};

impl Formula {
    pub const TRUE: Formula = And(Vec::new());
    pub const FALSE: Formula = Or(Vec::new());

    fn truth(value: bool) -> Formula {
        if value { Formula::TRUE } else { Formula::FALSE }
    }

    pub fn at_least_zero(term: Linear) -> Formula {
        term.as_number().map(|n| Formula::truth(!n.is_negative())).unwrap_or_else(|| AtLeastZero(term.tightened()))
    }

    /// `term == 0` if `equal`, else `term != 0`.
    pub fn zero(term: Linear, equal: bool) -> Formula {
        let Some((_, first)) = term.terms.first() else { return Formula::truth(term.constant.is_zero() == equal) };
        if !divide(&term.constant, &term.content()).1.is_zero() {
            return Formula::truth(!equal);
        }
        let term = if first.is_negative() { term.negated() } else { term }.tightened();
        if equal { Zero(term) } else { NonZero(term) }
    }

    pub fn residue([mut a, m, r]: [Linear; 3]) -> Formula {
        match m.as_number() {
            Some(modulus) if modulus.is_zero() => return Formula::FALSE,
            Some(modulus) => {
                for (_, coefficient) in a.terms.iter_mut().filter(|term| term.1.abs() >= modulus.abs()) {
                    *coefficient = divide(coefficient, &modulus).1;
                }
                a.terms.retain(|(_, coefficient)| !coefficient.is_zero());
                if let Some(a) = a.as_number() {
                    return Formula::zero(r.minus(&Linear::number(divide(&a, &modulus).1)), true);
                }
            }
            None => {}
        }
        Residue([a, m, r])
    }

    /// The conjunction if `and`, else the disjunction.
    pub fn junction(parts: impl IntoIterator<Item = Formula>, and: bool) -> Formula {
        let mut kept = Vec::new();
        for part in parts {
            match part {
                And(inner) if and => kept.extend(inner),
                Or(inner) if !and => kept.extend(inner),
                decided if decided == Formula::truth(!and) => return decided,
                // Repeats are looked for nearby only, to stay linear.
                other if kept.iter().rev().take(32).any(|earlier| *earlier == other) => {}
                other => kept.push(other),
            }
        }
        match <[Formula; 1]>::try_from(kept) {
            Ok([only]) => only,
            Err(kept) if and => And(kept),
            Err(kept) => Or(kept),
        }
    }

    pub fn conjuncts(&self) -> &[Formula] {
        if let And(all) = self { all } else { std::slice::from_ref(self) }
    }

    /// Inequalities that follow at sight.
    pub fn inequalities(&self) -> Vec<Linear> {
        match self {
            AtLeastZero(term) => vec![term.clone()],
            Zero(term) => vec![term.clone(), term.negated()],
            And(all) => all.iter().flat_map(Formula::inequalities).collect(),
            _ => Vec::new(),
        }
    }

    pub fn terms(&self) -> Vec<&Linear> {
        match self {
            AtLeastZero(term) | Zero(term) | NonZero(term) => vec![term],
            Residue(terms) => terms.iter().collect(),
            And(all) | Or(all) => all.iter().flat_map(Formula::terms).collect(),
        }
    }

    /// The formula with `compared` applied to each term that is compared with 0, and `exact` to the others.
    pub fn map(&self, compared: &dyn Fn(&Linear) -> Linear, exact: &dyn Fn(&Linear) -> Linear) -> Formula {
        match self {
            AtLeastZero(term) => Formula::at_least_zero(compared(term)),
            Zero(term) => Formula::zero(compared(term), true),
            NonZero(term) => Formula::zero(compared(term), false),
            Residue(terms) => Formula::residue(terms.each_ref().map(exact)),
            And(all) | Or(all) => {
                Formula::junction(all.iter().map(|part| part.map(compared, exact)), matches!(self, And(_)))
            }
        }
    }

    /// A formula that agrees with this one wherever the facts hold.
    pub fn given(&self, facts: &[Linear], reasoner: &Reasoner) -> Formula {
        match self {
            AtLeastZero(term) if reasoner.implies(facts, term) => Formula::TRUE,
            AtLeastZero(term) if reasoner.implies(facts, &term.opposite()) => Formula::FALSE,
            Zero(term) | NonZero(term) if reasoner.refutes(facts.iter().chain([term, &term.negated()])) => {
                Formula::truth(matches!(self, NonZero(_)))
            }
            And(all) | Or(all) => {
                Formula::junction(all.iter().map(|part| part.given(facts, reasoner)), matches!(self, And(_)))
            }
            _ => self.clone(),
        }
    }

    /// If the formula says that one variable is among some constants: the variable and the constants.
    pub fn as_membership(&self) -> Option<(usize, Vec<Int>)> {
        let Or(cases) = self else { return None };
        let variable = self.terms().first()?.terms.first()?.0;
        let value = |case: &Formula| match case {
            Zero(term) if term.terms == Linear::variable(variable).terms => Some(-&term.constant),
            _ => None,
        };
        let mut values = cases.iter().map(value).collect::<Option<Vec<Int>>>()?;
        values.sort();
        values.dedup();
        Some((variable, values))
    }
}
