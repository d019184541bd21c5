//! Tables of the games that only retrograde analysis solves.

use grundy_rules::{Budget, Ending, Error, Game, Int, Position, Result};

use crate::arena::{Arena, Standing};
use crate::grid::{Cell, Cells, Grid, advance, volume, with_cells};
use crate::{Kind, Points, Table};

/// The positions of a box, solved as far as a search of moderate size goes.
pub struct Survey {
    last: Vec<i64>,
    positions: Vec<Position>,
    arena: Arena,
    /// Those that are undecided, and may be lost.
    doubtful: Vec<Position>,
}

/// Whether a table of this kind needs a survey.
pub fn suits(game: &Game, kind: Kind) -> bool {
    game.is_retrograde() || kind == Kind::Remoteness && !game.endings.goals.is_empty()
}

impl Survey {
    /// Of the box `0..=last[i]`. With `exactly`, the lengths of play are sought too.
    pub fn new(game: &Game, last: &[i64], exactly: bool, budget: &Budget) -> Result<Survey> {
        budget.fits(volume(last).saturating_mul(if game.domain == grundy_rules::ir::Cond::Const(true) {
            400
        } else {
            8
        }))?;
        let (mut tuple, mut positions) = (vec![0; last.len()], Vec::new());
        loop {
            let position: Position = tuple.iter().map(|&number| Int::from(number)).collect();
            positions.extend(game.is_position(&position, budget)?.then_some(position));
            budget.spend(100).and_then(|()| budget.fits(400 * positions.len() as u128))?;
            if !advance(&mut tuple, last) {
                break;
            }
        }
        let mut arena = Arena::new(game, budget);
        let doubtful = arena.solve_all(positions.clone(), exactly, budget)?;
        Ok(Survey { last: last.to_vec(), positions, arena, doubtful })
    }

    /// Each position in lexicographic order, with what is known of it.
    pub fn iter(&self) -> impl Iterator<Item = (Vec<u64>, Option<Standing>)> {
        self.positions.iter().map(|own| (own.iter().filter_map(Int::to_u64).collect(), self.arena.known(own)))
    }

    /// The P-positions, if no other position may be one.
    pub(crate) fn cold(&self, game: &Game) -> Result<Points> {
        if let Some(first) = self.doubtful.first().map(|first| game.show(first)) {
            return Err(Error::reach(format!("play may run off too far to tell whether {first} is a P-position")));
        }
        let lost = self.iter().filter(|(_, known)| known.is_some_and(|known| known.ending == Ending::Lose));
        Ok(Points { dimension: self.last.len(), flat: lost.flat_map(|(tuple, _)| tuple).collect() })
    }

    pub(crate) fn cells(&self, kind: Kind, budget: &Budget) -> Result<(Grid, Cells)> {
        let value = |known: Option<Standing>| match known.map(|known| known.ending) {
            _ if kind == Kind::Remoteness => known?.remoteness(),
            Some(Ending::Lose) => Some(0),
            Some(Ending::Win) => Some(1),
            Some(Ending::Draw) => Some(Table::DRAWN),
            None => Some(Table::UNDECIDED),
        };
        let (grid, highest) = (Grid::new(&self.last, budget)?, self.iter().filter_map(|own| value(own.1)).max());
        let cells = Cells::new(grid.size, highest.unwrap_or(0) as u32 + 1, budget)?;
        for (tuple, known) in self.iter() {
            let index = grid.index(&Vec::from_iter(tuple.into_iter().map(|number| number as i64)));
            with_cells!(&cells, cells => cells[index].set(value(known).map_or(0, |value| value as u32 + 1)));
        }
        Ok((grid, cells))
    }
}
