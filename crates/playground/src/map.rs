//! The values in a window of the map: from a table near the origin, and further out from the solver.

use std::time::Duration;

use grundy::{Budget, Error, Game, Int, Kind, Outcome, Position, Result, SolveOptions, Solver, Table};
use serde_json::{Value, json};

use crate::request::Window;

const MOST_IN_WINDOW: u64 = 1 << 18;
const MOST_IN_TABLE: u64 = 1 << 23;
/// The map follows the hand, so what takes longer is left open.
const PATIENCE: Duration = Duration::from_secs(2);
const NO_POSITION: i64 = -1;
const OPEN: i64 = -2;

pub struct Map {
    game: Game,
    table: Option<Table>,
    solver: Solver<'static>,
}

impl Map {
    pub fn new(game: &Game) -> Map {
        Map { game: game.clone(), table: None, solver: game.solver().detach() }
    }

    /// The values, along the first axis first. They are Grundy values, or else 0, 1 and 2 for P, N and a draw.
    pub fn window(&mut self, window: &Window, budget: &Budget) -> Result<Value> {
        let (corner, game) = (window.corner.read()?, &self.game);
        let cells = window.axes.iter().try_fold(1u64, |cells, (_, count)| cells.checked_mul(*count));
        let fits = corner.len() == game.coordinates().len()
            || game.list_name().is_some() && corner.len() > game.coordinates().len();
        let Some(cells @ 1..=MOST_IN_WINDOW) =
            cells.filter(|_| fits && window.axes.iter().all(|own| own.0 < corner.len()))
        else {
            return Err(Error::input("the window does not fit the game"));
        };
        let tuple = |mut index: u64| {
            let mut tuple = corner.clone();
            for &(axis, count) in &window.axes {
                (tuple[axis], index) = (&tuple[axis] + &(index % count).into(), index / count);
            }
            tuple
        };
        let grundy = game.rules().offers_grundy();
        let small = |tuple: Position| tuple.iter().map(Int::to_u64).collect::<Option<Vec<u64>>>();
        if let Some(last) = small(tuple(cells - 1))
            && let Some(table) = self.table_to(&last, grundy, &budget.with_time(PATIENCE))?
        {
            let value = |index| match small(tuple(index)).and_then(|own| table.get(&own)) {
                Some(3) if !grundy => OPEN,
                value => value.map_or(NO_POSITION, |own| own as i64),
            };
            return Ok(json!({"grundy": grundy, "values": Vec::from_iter((0..cells).map(value))}));
        }
        let budget = budget.with_time(PATIENCE);
        let values = (0..cells).map(|index| self.outcome(tuple(index), &budget)).collect::<Result<Vec<_>>>()?;
        Ok(json!({"grundy": false, "values": values}))
    }

    /// A table that reaches the tuple, if one is within reach.
    fn table_to(&mut self, last: &[u64], grundy: bool, budget: &Budget) -> Result<Option<&Table>> {
        let covers = |table: &Table| table.to().len() == last.len() && table.to().iter().zip(last).all(|(a, b)| a >= b);
        if !self.table.as_ref().is_some_and(covers) {
            // A margin spares a new table at each step of a pan.
            let to = Vec::from_iter(last.iter().map(|own| own.saturating_add(own / 4)));
            let cells = to.iter().try_fold(1u64, |cells, own| cells.checked_mul(own.checked_add(1)?));
            let heaps = last.len() - self.game.coordinates().len();
            let game = if heaps > 0 { self.game.with_length(heaps).ok() } else { Some(self.game.clone()) };
            let Some(game) = game.filter(|_| cells.is_some_and(|cells| cells <= MOST_IN_TABLE)) else {
                return Ok(None);
            };
            match game.table(&to, if grundy { Kind::Grundy } else { Kind::Outcome }, budget) {
                Err(Error::Limit(_)) => return Ok(None),
                table => self.table = Some(table?),
            }
        }
        Ok(self.table.as_ref())
    }

    fn outcome(&mut self, tuple: Position, budget: &Budget) -> Result<i64> {
        let (rules, mut options) = (self.game.rules(), SolveOptions::default());
        (options.limit, options.wants_grundy, options.accepts_draws) = (0, false, true);
        let position = rules.canonical(&tuple);
        let found = budget.check().map_err(Error::from).and_then(|()| match rules.is_position(&position, budget)? {
            true => self.solver.solve(&[position], &options, budget).map(Some),
            false => Ok(None),
        });
        match found {
            Ok(Some(own)) => Ok(if own.is_drawn { 2 } else { i64::from(own.outcome == Outcome::N) }),
            Ok(None) => Ok(NO_POSITION),
            Err(Error::Limit(_)) => Ok(OPEN),
            Err(error) => Err(error),
        }
    }
}
