//! Grundy levels and functions as automata, and reading numbers off them.

use std::sync::Arc;

use grundy_automata::{Arithmetic, Formula, Linear, Numeration, Relation, Result, Section, Var};
use grundy_rules::Int;
use num_bigint::{BigInt, BigUint};

/// The lowest Grundy levels of a game, or its whole Grundy function. Each automaton is on variables from 0.
#[derive(Clone, Debug)]
pub struct Automata {
    pub numeration: Numeration,
    /// The positions that they speak of.
    pub positions: Arc<Relation>,
    /// Whether those are only a region of the game.
    pub is_partial: bool,
    /// The positions of value 0, 1, …; never empty.
    pub levels: Vec<Arc<Relation>>,
    /// In a game with draws, the N-positions.
    pub won: Option<Arc<Relation>>,
    /// Each position, followed by its value.
    pub grundy: Option<Arc<Relation>>,
    /// Each position, followed by a number that it shares with just the positions of its value; 0 for the value 0.
    pub classes: Option<Arc<Relation>>,
}

impl Automata {
    /// That of a level, or with `None` of the function.
    pub fn of(&self, level: Option<u64>) -> Option<&Arc<Relation>> {
        level.map_or(self.grundy.as_ref(), |level| self.levels.get(level as usize))
    }

    /// With the levels up to `top` read off the function, if there is one.
    pub fn with_levels(mut self, top: u64, arithmetic: &Arithmetic) -> Result<Automata> {
        let (Some(grundy), vars) = (&self.grundy, self.positions.vars()) else { return Ok(self) };
        let track = vars.len() as Var;
        for value in self.levels.len() as u64..=top {
            let level = Formula::all([Formula::of(grundy), Formula::equal(Linear::var(track), Linear::number(value))]);
            self.levels.push(Arc::new(arithmetic.compile_over(&Formula::exists(vec![track], level), vars)?));
        }
        Ok(self)
    }
}

pub fn naturals(tuple: &[Int]) -> Vec<BigUint> {
    tuple.iter().map(|value| value.to_big().into_parts().1).collect()
}

pub fn integer(value: BigUint) -> Int {
    BigInt::from(value).into()
}

/// The relation with these tracks given.
pub fn section<'a>(relation: &'a Relation, given: &[(Var, BigUint)], arithmetic: &Arithmetic<'a>) -> Section<'a> {
    let whole = Section::new(relation, arithmetic.numeration, arithmetic.limits);
    given.iter().fold(whole, |section, (var, value)| section.with(*var, value))
}

/// The least values of `vars` in a solution, if there is one.
pub fn example(formula: &Formula, vars: &[Var], arithmetic: &Arithmetic) -> Result<Option<Vec<Int>>> {
    let relation = arithmetic.compile(formula)?;
    if relation.is_empty() {
        return Ok(None);
    }
    let mut all = [relation.vars(), vars].concat();
    all.sort_unstable();
    all.dedup();
    let relation = arithmetic.compile_over(&Formula::of(&Arc::new(relation)), &all)?;
    Ok(section(&relation, &[], arithmetic).least(vars)?.map(|tuple| tuple.into_iter().map(integer).collect()))
}
