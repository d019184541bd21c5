//! `period`: the least period of a one-heap game, with proof where a theorem reaches it.

mod found;
mod general;
mod take_break;

pub use found::{Period, PeriodProof};

use std::path::PathBuf;

use grundy_rules::take_break::TakeBreak;
use grundy_rules::{Budget, Cause, Error, Remedy, Result};

use crate::Game;

/// How to run [`Game::period`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PeriodOptions {
    /// The largest heap to compute. Without it, the search goes on until a period is proved or the budget is spent.
    pub to: Option<u64>,
    /// A file to resume from, if it exists, and to save the values in from time to time.
    pub checkpoint: Option<PathBuf>,
}

impl Game {
    /// Finds the least period of the Grundy values of a one-heap game, and stops as soon as it is proved.
    ///
    /// Running out of time or memory is no error once some values are known: the verdict is then `Tested` or `Unknown`.
    pub fn period(&self, options: &PeriodOptions, budget: &Budget) -> Result<Period> {
        let game = self.rules();
        game.require_tuples("a period")?;
        if game.dimension() != 1 {
            return Err(Error::input(format!(
                "a period belongs to a one-heap game, and {} has {} coordinates",
                game.name,
                game.dimension()
            ))
            .advise(Remedy::Prove));
        }
        if !game.endings.is_plain() {
            game.require_grundy().map_err(|error| error.advise(Remedy::Prove))?;
        } else if !game.offers_grundy() {
            return Err(Error::input(
                "under misère play, a game whose moves split has no Grundy values, and so no period",
            )
            .because(Cause::NoGrundy)
            .advise(Remedy::Outcomes));
        }
        let len = options.to.map(|to| usize::try_from(to).unwrap_or(usize::MAX).saturating_add(1));
        match (TakeBreak::of(game), &options.checkpoint) {
            (Some(rules), checkpoint) => take_break::period(self, rules, len, checkpoint.as_deref(), budget),
            (None, None) => general::period(self, len, budget),
            (None, Some(_)) => Err(Error::input("only a take-and-break game can be saved in a checkpoint")
                .help("these rules are not of that kind; run them without one")),
        }
    }
}
