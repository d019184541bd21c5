//! A game for all values of some params.

use grundy_algebra::{Decision, Problem, Stop};
use grundy_rules::ir::{Compare, Cond, Slot, Term};
use grundy_rules::{Budget, Error, Int, Result};

use crate::table::first_params;
use crate::{Game, tuning};

impl Game {
    /// The family in which these params range over the naturals that meet `given`, such as `k % 2 == 1`.
    ///
    /// It is a game whose first coordinates are the params, which no move changes. So a proof or finding about it is one
    /// about every game of the family. It is an error if no value meets the condition.
    pub fn family(&self, params: &[&str], given: Option<&str>) -> Result<Game> {
        let names: Vec<String> = params.iter().map(|&name| name.to_owned()).collect();
        let family = self.with_rules(self.rules().family(&names, given.unwrap_or("true"))?);
        example(family.rules()).map(|_| family)
    }

    /// For a family: the params that range, and their condition.
    pub fn given(&self) -> Option<(&[String], &str)> {
        self.rules().family.as_ref().map(|family| (&family.params[..], family.given.as_str()))
    }
}

/// The params of some game of the family.
pub fn example(game: &grundy_rules::Game) -> Result<Vec<Int>> {
    let (Some(family), budget) = (&game.family, Budget::default().with_work(2 * tuning::FIRST_PROOF)) else {
        return Ok(Vec::new());
    };
    match first_params(game, 1, &budget.share(0.5)).map(|mut all| all.pop()) {
        Ok(Some(first)) => return Ok(first),
        Err(error @ Error::Input(_)) => return Err(error.context("in the condition on the params")),
        _ => {}
    }
    let (free, names): (Vec<Slot>, _) = ((0..family.params.len()).collect(), family.params.join(", "));
    let naturals = Cond::all(free.iter().map(|&slot| Cond::compare(Compare::Ge, Term::Var(slot), Term::number(0))));
    match (Problem { cond: family.condition.clone(), free: &free, params: free.len(), expansion: &|_| None })
        .decide(naturals, &budget)
    {
        Ok(Decision::Solution(values)) => Ok(values[..free.len()].to_vec()),
        Ok(Decision::Impossible(_)) => Err(Error::input(format!("no value of {names} meets `{}`", family.given))),
        Ok(Decision::Unknown) | Err(Stop::Unsupported(_) | Stop::Limit(_)) => {
            Err(Error::input(format!("no value of {names} was found that meets `{}`", family.given))
                .help("if there are large ones, add a lower bound near the first"))
        }
    }
}
