//! The positions of a game with a list, in a box or from the least up.

use std::ops::ControlFlow;

use grundy_rules::eval::Oracle;
use grundy_rules::ir::{Measure, Outcome};
use grundy_rules::{Budget, Error, Int, Position, Remedy, Result};
use grundy_tables::lists::{each_in_box, each_of_total, size_of_box};
use grundy_tables::{Kind, Solver, Table};

use crate::{Game, tuning};

/// No box of more lists could be run through.
const MOST_LISTS: f64 = 1e10;
/// Nor could one of more heaps be written out.
const MOST_HEAPS: u64 = 1 << 16;

/// The last corner of a box of lists: `to` is one bound for all, or one for each fixed coordinate and one for the heaps.
pub fn corner(game: &grundy_rules::Game, heaps: Option<u64>, to: &[u64]) -> Result<Vec<u64>> {
    let (fixed, name) = (game.dimension(), &game.name);
    let Some(heaps) = heaps.filter(|_| !to.is_empty()) else {
        let error =
            Error::input(format!("{name} has any number of heaps, so both that and the largest heap need a bound"));
        return Err(error.advise(Remedy::Heaps));
    };
    if heaps == 0 || heaps > MOST_HEAPS {
        return Err(Error::input(format!("the number of heaps is from 1 to {MOST_HEAPS}")));
    } else if to.len() != 1 && to.len() != fixed + 1 {
        return Err(Error::input("give one bound, or one for each fixed coordinate and then one for the heaps"));
    }
    let caps = grundy_tables::caps(game);
    let side = |place: usize| to[place.min(to.len() - 1)].min(caps.get(place).copied().flatten().unwrap_or(u64::MAX));
    Ok((0..fixed + heaps as usize).map(side).collect())
}

/// Fails if the box is too large to be run through.
pub fn require_reach(game: &grundy_rules::Game, last: &[u64]) -> Result<()> {
    match size_of_box(game, last) {
        ..=MOST_LISTS => Ok(()),
        _ => Err(Error::reach(format!("there are more than {MOST_LISTS:e} such lists, too many to run through"))),
    }
}

/// The names of the numbers of a flat position with so many heaps.
pub fn columns(game: &grundy_rules::Game, heaps: usize) -> Vec<String> {
    let heaps = game.list.iter().flat_map(|list| (0..heaps).map(move |place| format!("{}[{place}]", list.name)));
    game.coordinates.iter().cloned().chain(heaps).collect()
}

/// The least positions of a Grundy value, as many as are read at a glance and found within the budget.
pub fn first_positions(game: &grundy_rules::Game, level: u64, budget: &Budget) -> Result<Vec<Position>> {
    let (mut solver, mut found) = (Solver::new(game, budget), Vec::new());
    let mut visit = |position: &[Int]| {
        let is_met = match level {
            0 => Oracle::outcome(&mut solver, position)? == Some(Outcome::P),
            _ => solver.grundy(position)? == level,
        };
        found.extend(is_met.then(|| position.to_vec()));
        Ok(if found.len() < tuning::FIRST_LISTS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    };
    for total in 0..=tuning::TESTED_TOTAL {
        match each_of_total(game, total, tuning::SHOWN_HEAPS, budget, &mut visit) {
            Ok(ControlFlow::Continue(())) => {}
            Ok(ControlFlow::Break(())) | Err(Error::Limit(_)) => break,
            Err(error) => return Err(error),
        }
    }
    Ok(found)
}

impl Game {
    /// The name of the list that follows the coordinates, in a game on any number of heaps.
    pub fn list_name(&self) -> Option<&str> {
        self.rules().list.as_ref().map(|list| list.name.as_str())
    }

    /// The ordinary game in which the list has this many heaps; those of a multiset may be empty. It is an error if the
    /// game has no list, or if a move changes its length in a way that empty heaps do not make up for.
    pub fn with_length(&self, heaps: usize) -> Result<Game> {
        Ok(self.with_rules(self.rules().with_length(heaps)?))
    }

    /// The names of the numbers that [`Game::table_of_lists`] gives.
    #[doc(hidden)]
    pub fn columns(&self, heaps: u64, to: &[u64]) -> Result<Vec<String>> {
        corner(self.rules(), Some(heaps), to).map(|_| columns(self.rules(), heaps as usize))
    }

    /// Calls `visit` with each position of so many heaps and its value, in lexicographic order, until it breaks. `to`
    /// is one bound for all numbers, or one for each coordinate and one for the heaps. A multiset comes once, with its
    /// heaps rising from those that are empty.
    pub fn table_of_lists(
        &self,
        heaps: u64,
        to: &[u64],
        kind: Kind,
        budget: &Budget,
        visit: &mut dyn FnMut(&[Int], u64) -> ControlFlow<()>,
    ) -> Result<()> {
        let game = self.rules();
        if game.list.is_none() {
            return Err(Error::input(format!("{} has no list, so it takes no number of heaps here", game.name)));
        }
        let (last, mut solver) = (corner(game, Some(heaps), to)?, Solver::new(game, budget));
        require_reach(game, &last)?;
        each_in_box(game, &last, budget, &mut |position| {
            let value = match kind {
                Kind::Grundy => Some(solver.grundy(position)?),
                Kind::Outcome => {
                    Some(Oracle::outcome(&mut solver, position)?.map_or(Table::DRAWN, |own| (own == Outcome::N).into()))
                }
                Kind::Remoteness => solver.measure(Measure::Remoteness, position)?.and_then(|own| own.to_u64()),
            };
            Ok(value.map_or(ControlFlow::Continue(()), |value| visit(position, value)))
        })
    }
}
