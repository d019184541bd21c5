//! Values on demand.
//!
//! Whether a table or a search is cheaper depends on how much of the box play reaches, which only a search can tell.
//! So the search goes first, until it has spent a fraction of what the table would cost.

use grundy_rules::eval::Oracle;
use grundy_rules::ir::{Measure, Outcome};
use grundy_rules::{Budget, Error, Game, Int, Limit, Position, Result, show_position};

use crate::engine::Request;
use crate::grid::volume;
use crate::play::Explorer;
use crate::{Kind, Points, Table, Tuning};

/// Options that the search may list before a table is thought of.
const FIRST_TURN: u64 = 2000;
/// The search may list one option for so many nanoseconds that the table would take.
const PATIENCE: u128 = 1000;

/// The values of a box.
enum Known {
    Table(Table),
    Cold(Points),
}

/// What is known of one kind of value.
#[derive(Default)]
struct Shelf {
    known: Option<(Vec<u64>, Known)>,
    /// Options that the search has listed since the last table, and how many it may before the next is thought of.
    listed: u64,
    allowed: u64,
}

/// Solves positions of one game, remembering what it has found.
pub struct Solver {
    explorer: Explorer,
    budget: Budget,
    shelves: [Shelf; 3],
    analysed: bool,
}

impl Solver {
    /// A solver that knows nothing yet.
    pub fn new(game: &Game, budget: &Budget) -> Solver {
        Solver {
            explorer: Explorer::new(game, budget),
            budget: budget.clone(),
            shelves: Default::default(),
            analysed: false,
        }
    }

    /// Replaces the budget. What was found stays known.
    pub fn set_budget(&mut self, budget: &Budget) {
        self.budget = budget.clone();
        self.explorer.set_budget(budget);
    }

    /// Who wins a sum of positions.
    pub fn outcome(&mut self, parts: &[Position]) -> Result<Outcome> {
        let game = self.explorer.game();
        let value = if !game.misere && (parts.len() != 1 || game.splits()) {
            parts.iter().try_fold(0, |sum, part| self.grundy(part).map(|value| sum ^ value))?
        } else {
            self.value(Kind::Outcome, parts)?
        };
        Ok(if value == 0 { Outcome::P } else { Outcome::N })
    }

    /// The Grundy value of a position; under misère play, the misère Grundy value.
    pub fn grundy(&mut self, position: &[Int]) -> Result<u64> {
        if !self.explorer.game().offers_grundy() {
            return Err(crate::kind::no_grundy());
        }
        self.value(Kind::Grundy, &[position.to_vec()])
    }

    /// How many moves a sum of positions lasts when the winner hurries and the loser stalls.
    pub fn remoteness(&mut self, parts: &[Position]) -> Result<u64> {
        self.value(Kind::Remoteness, parts)
    }

    fn is_position(&self, tuple: &[Int]) -> Result<bool> {
        let game = self.explorer.game();
        Ok(tuple.len() == game.dimension() && game.is_position(tuple, &self.budget)?)
    }

    fn value(&mut self, kind: Kind, parts: &[Position]) -> Result<u64> {
        for part in parts {
            if !self.is_position(part)? {
                return Err(Error::input(format!("{} is not a position of this game", show_position(part))));
            }
        }
        let by_sums = Explorer::needs_sums(self.explorer.game(), kind, parts.len());
        let tuple = parts
            .first()
            .filter(|_| !by_sums)
            .and_then(|part| part.iter().map(Int::to_u64).collect::<Option<Vec<_>>>());
        let Some(tuple) = tuple else {
            self.analyse();
            return self.search(kind, parts, u64::MAX).0;
        };
        if let Some(value) = self.look_up(kind, &tuple) {
            return Ok(value);
        }
        let allowed = self.shelves[kind as usize].allowed.max(FIRST_TURN);
        if let (answer, false) = self.search(kind, parts, allowed) {
            return answer;
        }
        self.analyse();
        let (to, cost) = self.choose_box(kind, &tuple)?;
        let allowed = u64::try_from(cost / PATIENCE).unwrap_or(u64::MAX);
        self.shelves[kind as usize].allowed = allowed.min(2 * self.shelves[kind as usize].listed);
        match self.search(kind, parts, allowed) {
            (_, true) => {}
            (Err(Error::Limit(Limit::Memory { .. })), _) if cost < 1 << 40 => {}
            (answer, _) => return answer,
        }
        match self.tabulate(kind, to) {
            Err(error @ Error::Limit(Limit::Time | Limit::Work | Limit::Cancelled)) => Err(error),
            // The box may be too large, or hold an error that play from this position never meets.
            _ => self.look_up(kind, &tuple).map_or_else(|| self.search(kind, parts, u64::MAX).0, Ok),
        }
    }

    fn analyse(&mut self) {
        if !std::mem::replace(&mut self.analysed, true) && crate::shape::chart::ends(self.explorer.game()) {
            self.explorer.trust();
        }
    }

    /// Searches until the shelf's count of options reaches `allowed`. Also returns whether that stopped it.
    fn search(&mut self, kind: Kind, parts: &[Position], allowed: u64) -> (Result<u64>, bool) {
        let shelf = &mut self.shelves[kind as usize];
        let fuel = allowed.saturating_sub(shelf.listed);
        *self.explorer.fuel() = fuel;
        let answer = self.explorer.value(kind, parts);
        let left = *self.explorer.fuel();
        shelf.listed += fuel - left;
        let stopped = left == 0 && answer.is_err();
        (answer, stopped)
    }

    fn look_up(&self, kind: Kind, tuple: &[u64]) -> Option<u64> {
        let own = self.shelves[kind as usize].known.as_ref().and_then(|(to, known)| match known {
            Known::Table(table) => table.get(tuple),
            Known::Cold(cold) => tuple.iter().zip(to).all(|(x, to)| x <= to).then(|| u64::from(!cold.contains(tuple))),
        });
        own.or_else(|| {
            (kind == Kind::Outcome).then(|| self.look_up(Kind::Grundy, tuple)).flatten().map(|value| value.min(1))
        })
    }

    /// A box that holds the tuple, and its cost. It takes in the last box too, with room to spare, unless that is dear.
    fn choose_box(&self, kind: Kind, tuple: &[u64]) -> Result<(Vec<u64>, u128)> {
        let cost =
            |to: &[u64]| match Request::new(self.explorer.game(), to, Tuning::default(), &self.budget)?.cost(kind) {
                Err(Error::Limit(Limit::Memory { .. } | Limit::Reach(_))) => Ok(u128::MAX),
                other => other,
            };
        let Some((last, _)) = &self.shelves[kind as usize].known else { return Ok((tuple.to_vec(), cost(tuple)?)) };
        let grown: Vec<u64> =
            tuple.iter().zip(last).map(|(&x, &to)| if x > to { x.max(to + to / 2) } else { to }).collect();
        let size = |to: &[u64]| volume(&to.iter().map(|&x| x.min(1 << 62) as i64).collect::<Vec<_>>());
        let to = if size(&grown) / 64 <= size(tuple).saturating_add(size(last)).max(1 << 16) {
            grown
        } else {
            tuple.to_vec()
        };
        cost(&to).map(|cost| (to, cost))
    }

    fn tabulate(&mut self, kind: Kind, to: Vec<u64>) -> Result<()> {
        self.shelves[kind as usize] = Shelf::default();
        let request = Request::new(self.explorer.game(), &to, Tuning::default(), &self.budget)?;
        let cold = if kind == Kind::Outcome { request.sieve(0)? } else { None };
        let known = cold.map_or_else(|| request.table(kind).map(Known::Table), |cold| Ok(Known::Cold(cold)))?;
        self.shelves[kind as usize].known = Some((to, known));
        Ok(())
    }
}

impl Oracle for Solver {
    fn outcome(&mut self, tuple: &[Int]) -> Result<Option<Outcome>> {
        self.is_position(tuple)?.then(|| Solver::outcome(self, &[tuple.to_vec()])).transpose()
    }

    fn measure(&mut self, measure: Measure, tuple: &[Int]) -> Result<Option<Int>> {
        if !self.is_position(tuple)? {
            return Ok(None);
        }
        let value = match measure {
            Measure::Grundy => self.grundy(tuple)?,
            Measure::Remoteness => self.remoteness(&[tuple.to_vec()])?,
        };
        Ok(Some(value.into()))
    }
}
