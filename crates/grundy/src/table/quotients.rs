//! The misère quotients of a one-heap game, from its rules.

use std::sync::Arc;

use grundy_heaps::quotient::{Quotient, Quotients};
use grundy_rules::take_break::TakeBreak;
use grundy_rules::{Budget, Error, Game, Int, Result};
use grundy_tables::Lister;

/// A quotient that grows by the heaps of a game.
pub struct HeapQuotients {
    game: Arc<Game>,
    lister: Lister,
    quotients: Quotients,
    /// So many nim-heaps, from the empty one on, come before the game's heaps.
    nim_heaps: usize,
}

impl HeapQuotients {
    /// Fails unless the game is an ordinary one of one heap.
    pub fn new(game: &Arc<Game>, nim_heaps: usize, budget: &Budget) -> Result<HeapQuotients> {
        game.require_tuples("a quotient")?;
        game.require_sums()?;
        if game.dimension() != 1 {
            let (name, count) = (&game.name, game.dimension());
            return Err(Error::input(format!(
                "a quotient belongs to a one-heap game, and {name} has {count} coordinates"
            )));
        }
        let quotients = Quotients::new(TakeBreak::of(game).filter(|_| nim_heaps == 0));
        Ok(HeapQuotients { game: game.clone(), lister: Lister::new(game, false, budget), quotients, nim_heaps })
    }

    pub fn quotient(&self) -> &Quotient {
        self.quotients.quotient()
    }

    /// Goes on until the quotient covers this heap, or with `None` all. After a limit, what was found stays.
    pub fn extend(&mut self, to: Option<&Int>, budget: &Budget) -> Result<()> {
        self.lister.set_budget(budget);
        loop {
            let (known, offset) = (self.quotient().heaps.len(), self.nim_heaps);
            if self.quotient().period.is_some() || to.is_some_and(|to| Int::from(known) > to + &offset.into()) {
                return Ok(());
            }
            let moves = match known.checked_sub(offset) {
                Some(heap) => self.moves(heap, budget)?,
                None => (0..known).map(|smaller| vec![smaller]).collect(),
            };
            self.quotients.push(&moves, budget)?;
            tracing::debug!(order = self.quotient().monoid.order(), "the quotient covers heap {known}");
        }
    }

    /// See [`Quotients::values_beside`]. The nim-heap of two must be among the first.
    pub fn values_beside_twos(&mut self, heap: usize, budget: &Budget) -> Result<Vec<u64>> {
        self.quotients.values_beside(self.nim_heaps + heap, 2, budget)
    }

    fn moves(&mut self, heap: usize, budget: &Budget) -> Result<Vec<Vec<usize>>> {
        let (position, offset, mut moves) = ([Int::from(heap)], self.nim_heaps, Vec::new());
        if self.game.is_position(&position, budget)? {
            self.lister.each(&position, u64::MAX, &mut |found| {
                if let Some(part) = found.numbers.iter().find(|part| **part >= position[0]) {
                    return Err(Error::reach(format!(
                        "a quotient needs moves to smaller heaps, but heap {heap} moves to {part}"
                    )));
                }
                let parts: &mut Vec<usize> = moves.push_mut(
                    found.numbers.iter().filter_map(Int::to_u64).map(|part| part as usize + offset).collect(),
                );
                parts.sort_unstable();
                Ok(budget.fits(64 * moves.len() as u128).map(|()| true)?)
            })?;
        }
        moves.sort_unstable();
        moves.dedup();
        Ok(moves)
    }
}
