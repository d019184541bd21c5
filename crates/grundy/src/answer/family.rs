//! A game for all values of some params.

use grundy_rules::{Budget, Result};

use crate::Game;
use crate::table::{example, first_params};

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

    /// A game of tuples to show in its place: a member of a family, a list at two heaps, or else itself.
    #[doc(hidden)]
    pub fn specimen(&self, budget: &Budget) -> Result<Game> {
        match first_params(self.rules(), 3, budget)?.last() {
            Some(params) => Ok(self.with_rules(self.rules().member(params)?)),
            None if self.list_name().is_some() => self.with_length(2),
            None => Ok(self.clone()),
        }
    }

    /// For a family: the params that range, and their condition.
    pub fn given(&self) -> Option<(&[String], &str)> {
        self.rules().family.as_ref().map(|family| (&family.params[..], family.given.as_str()))
    }
}
