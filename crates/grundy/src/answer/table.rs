//! `table`: the values of every position in a box.

use grundy_rules::{Budget, Error, Limit, Remedy, Result};
use grundy_tables::{Explanation, Kind, Points, Sink, Table};

use crate::Game;
use crate::proof::{Failure, WellFounded};
use crate::tuning;

impl Game {
    /// The last corner of a box: one bound for each coordinate, from one for all or one for each.
    pub fn corner(&self, to: &[u64]) -> Result<Vec<u64>> {
        if self.list_name().is_some() {
            let error = Error::input(format!("{} has any number of heaps, so a table needs that number", self.name()));
            return Err(error.advise(Remedy::Heaps).advise(Remedy::Length));
        }
        match (to, self.coordinates().len()) {
            ([all], dimension) => Ok(vec![*all; dimension]),
            (each, dimension) if each.len() == dimension => Ok(each.to_vec()),
            _ => Err(Error::input(format!("give one bound, or one for each of {}", self.coordinates().join(", ")))),
        }
    }

    /// The values of the positions whose coordinates are at most `to`: one bound for all, or one for each.
    pub fn table(&self, to: &[u64], kind: Kind, budget: &Budget) -> Result<Table> {
        self.blame(Table::build(self.rules(), &self.corner(to)?, kind, budget), budget)
    }

    /// Hands the same table to a sink. Where the rules allow, only part of it is in memory at a time.
    pub fn stream_table(&self, to: &[u64], kind: Kind, budget: &Budget, sink: &mut impl Sink) -> Result<()> {
        self.blame(grundy_tables::stream(self.rules(), &self.corner(to)?, kind, budget, sink), budget)
    }

    /// The P-positions whose coordinates are at most `to`, in lexicographic order.
    pub fn cold(&self, to: &[u64], budget: &Budget) -> Result<Points> {
        self.blame(grundy_tables::cold(self.rules(), &self.corner(to)?, budget), budget)
    }

    /// A table that was out of reach may be so because play never ends, which automata can show and a search cannot.
    fn blame<T>(&self, table: Result<T>, budget: &Budget) -> Result<T> {
        if matches!(table, Err(Error::Limit(Limit::Reach(_) | Limit::Remediable { .. })))
            && let Err(Failure::Fault(fault @ Error::Input(_))) =
                WellFounded::new(&self.shared(), None, &budget.with_work(tuning::FIRST_PROOF))
        {
            return Err(fault);
        }
        table
    }

    /// Which method each rule gets in [`Game::stream_table`], and for outcomes in [`Game::cold`].
    pub fn explain_table(&self, to: &[u64], kind: Kind, budget: &Budget) -> Result<Explanation> {
        grundy_tables::explain(self.rules(), &self.corner(to)?, kind, budget)
    }
}
