//! Values on demand.
//!
//! Whether a table or a search is cheaper depends on how much of the box play reaches, which only a search can tell.
//! So the search goes first, until it has spent a fraction of what the table would cost.

use grundy_rules::eval::Oracle;
use grundy_rules::ir::{Measure, Outcome, Slot};
use grundy_rules::{Budget, Ending, Error, Game, Int, Limit, Position, Result, show_position};
use smallvec::SmallVec;

use crate::engine::Request;
use crate::grid::volume;
use crate::leaper::Leaper;
use crate::lists::ListSearch;
use crate::play::Explorer;
use crate::reach::leap;
use crate::shape::chart;
use crate::{Arena, Kind, Points, Standing, Table, Tuning, drawn};

/// Options that the search may list before a table is thought of.
const FIRST_TURN: u64 = 2000;
/// The search may list one option for so many nanoseconds that the table would take.
const PATIENCE: u128 = 1000;
/// A box of so many tuples is made in a moment, whatever its shape.
const SMALL_BOX: u128 = 1 << 20;
/// The most boxes that are kept.
const BOXES: usize = 24;

/// The values of a box.
enum Known {
    Table(Table),
    Cold(Points),
}

/// What is known of one kind of value.
#[derive(Default)]
struct Shelf {
    /// Boxes by their corners, the latest last.
    known: Vec<(Vec<u64>, Known)>,
    /// Options that the search has listed since the last table, and how many it may before the next is thought of.
    listed: u64,
    allowed: u64,
}

/// Solves positions of one game, remembering what it has found.
pub struct Solver {
    explorer: Explorer,
    /// In a game with a list, this does all the work.
    lists: Option<ListSearch>,
    /// Likewise in a retrograde game, and for the remoteness in any other with goals.
    arena: Option<Arena>,
    budget: Budget,
    shelves: [Shelf; 3],
    /// Once the rules are analysed, the groups of coordinates that are put in order before a table is asked.
    groups: Option<Vec<Vec<Slot>>>,
    /// For the options of positions that leap into a table, by kind.
    leapers: [Option<Leaper>; 2],
}

impl Solver {
    /// A solver that knows nothing yet.
    pub fn new(game: &Game, budget: &Budget) -> Solver {
        let explorer = Explorer::new(game, budget);
        Solver {
            lists: game.list.is_some().then(|| ListSearch::new(explorer.game(), budget)),
            arena: (!game.endings.is_plain()).then(|| Arena::new(game, budget)),
            explorer,
            budget: budget.clone(),
            shelves: Default::default(),
            groups: None,
            leapers: Default::default(),
        }
    }

    /// Replaces the budget. What was found stays known.
    pub fn set_budget(&mut self, budget: &Budget) {
        self.budget = budget.clone();
        self.explorer.set_budget(budget);
        self.lists.iter_mut().for_each(|lists| lists.set_budget(budget));
    }

    /// Lets the search for an outcome stop at the first winning move although play is not known to end. What it finds
    /// is a strategy that wins in finitely many moves, but a cycle or an error off its path goes unseen.
    pub fn hasten(&mut self, hasty: bool) {
        self.explorer.hasten(hasty);
        self.lists.iter_mut().for_each(|lists| lists.hasten(hasty));
    }

    /// The value of a position, if it is at hand.
    pub fn known(&self, kind: Kind, position: &[Int]) -> Option<u64> {
        if drawn::suits(self.explorer.game(), kind) {
            return value_of(kind, self.arena.as_ref()?.known(position)?);
        } else if let Some(lists) = &self.lists {
            return lists.known(kind, position);
        } else if Explorer::needs_sums(self.explorer.game(), kind, 1) {
            return None;
        }
        let tuple: Option<SmallVec<[u64; 8]>> = position.iter().map(Int::to_u64).collect();
        tuple.and_then(|tuple| self.look_up(kind, &tuple)).or_else(|| self.explorer.known(kind, position))
    }

    /// Whether all the options of a position lie in a far smaller box than it does.
    pub fn leaps(&self, position: &[Int]) -> bool {
        leap(self.explorer.game(), position).is_some()
    }

    /// In a game with draws, goals or roles, its retrograde analysis.
    pub fn arena(&mut self) -> Option<&mut Arena> {
        self.arena.as_mut()
    }

    /// The value by retrograde analysis, if that is the way to it. A draw has none.
    fn backwards(&mut self, kind: Kind, position: &[Int]) -> Option<Result<Option<u64>>> {
        let arena = self.arena.as_mut().filter(|_| drawn::suits(self.explorer.game(), kind))?;
        Some(arena.solve(position, kind == Kind::Remoteness, &self.budget).map(|found| value_of(kind, found)))
    }

    /// Who wins a sum of positions. A draw is an error.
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
        self.explorer.game().require_grundy()?;
        self.value(Kind::Grundy, &[position.to_vec()])
    }

    /// How many moves a sum of positions lasts when the winner hurries and the loser stalls.
    pub fn remoteness(&mut self, parts: &[Position]) -> Result<u64> {
        self.value(Kind::Remoteness, parts)
    }

    fn is_position(&self, tuple: &[Int]) -> Result<bool> {
        let game = self.explorer.game();
        Ok((tuple.len() == game.dimension() || game.list.is_some()) && game.is_position(tuple, &self.budget)?)
    }

    fn value(&mut self, kind: Kind, parts: &[Position]) -> Result<u64> {
        for part in parts {
            if !self.is_position(part)? {
                return Err(Error::input(format!("{} is not a position of this game", show_position(part))));
            }
        }
        if parts.len() > 1 {
            self.explorer.game().require_sums()?;
        } else if let Some(found) = parts.first().and_then(|only| self.backwards(kind, only)) {
            return found?.ok_or_else(|| Error::input(format!("{} is a draw", self.explorer.game().show(&parts[0]))));
        }
        if let Some(lists) = &mut self.lists {
            return lists.value(kind, parts);
        }
        let by_sums = Explorer::needs_sums(self.explorer.game(), kind, parts.len());
        let Some(part) = parts.first().filter(|_| !by_sums) else {
            self.analyse();
            return self.search(kind, parts, u64::MAX).0;
        };
        if let Some(value) = self.known(kind, part) {
            return Ok(value);
        }
        let options = leap(self.explorer.game(), part).filter(|_| kind != Kind::Remoteness);
        let Some(tuple) = options.clone().or_else(|| part.iter().map(Int::to_u64).collect()) else {
            self.analyse();
            return self.search(kind, parts, u64::MAX).0;
        };
        if options.is_some() && self.covers(kind, &tuple) {
            return self.of_options(kind, part);
        }
        let allowed = self.shelves[kind as usize].allowed.max(FIRST_TURN);
        if let (answer, false) = self.search(kind, parts, allowed) {
            return answer;
        }
        self.analyse();
        let (to, cost) = self.choose_box(kind, &self.ordered(&tuple))?;
        let allowed = u64::try_from(cost / PATIENCE).unwrap_or(u64::MAX);
        self.shelves[kind as usize].allowed = allowed.min(2 * self.shelves[kind as usize].listed);
        match self.search(kind, parts, allowed) {
            (_, true) => {}
            (Err(Error::Limit(Limit::Memory { .. })), _) if cost < 1 << 40 => {}
            (answer, _) => return answer,
        }
        match self.tabulate(kind, to) {
            Ok(()) if options.is_some() => self.of_options(kind, part),
            Err(error @ Error::Limit(Limit::Time | Limit::Work | Limit::Cancelled)) => Err(error),
            // The box may be too large, or hold an error that play from this position never meets.
            _ => self.look_up(kind, &tuple).map_or_else(|| self.search(kind, parts, u64::MAX).0, Ok),
        }
    }

    /// Whether a table holds the box.
    fn covers(&self, kind: Kind, corner: &[u64]) -> bool {
        let corner = &self.ordered(corner);
        let holds = |kind| self.shelves[kind as usize].known.iter().any(|(to, _)| is_within(corner, to));
        holds(kind) || kind == Kind::Outcome && holds(Kind::Grundy)
    }

    /// The value of a position whose options are all in a table.
    fn of_options(&mut self, kind: Kind, position: &[Int]) -> Result<u64> {
        let mut leaper =
            self.leapers[kind as usize].take().unwrap_or_else(|| Leaper::new(self.explorer.game(), &self.budget));
        let value = leaper.value(kind, position, &|option| self.known(kind, option), &self.budget);
        self.leapers[kind as usize] = Some(leaper);
        value
    }

    fn analyse(&mut self) {
        if self.groups.is_none() {
            self.groups = Some(chart::symmetric(self.explorer.game()));
            if chart::ends(self.explorer.game()) {
                self.explorer.trust();
            }
        }
    }

    fn ordered(&self, tuple: &[u64]) -> SmallVec<[u64; 8]> {
        let mut tuple = SmallVec::from_slice(tuple);
        self.groups.iter().for_each(|groups| chart::put_in_order(groups, &mut tuple));
        tuple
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
        let tuple = &self.ordered(tuple)[..];
        let own = self.shelves[kind as usize].known.iter().rfind(|(to, _)| is_within(tuple, to));
        let own = own.and_then(|(_, known)| match known {
            Known::Table(table) => table.get(tuple),
            Known::Cold(cold) => Some(u64::from(!cold.contains(tuple))),
        });
        own.or_else(|| {
            (kind == Kind::Outcome).then(|| self.look_up(Kind::Grundy, tuple)).flatten().map(|value| value.min(1))
        })
    }

    /// A box that holds the tuple, and its cost. It takes in an earlier box too, with room to spare, unless that is dear.
    fn choose_box(&self, kind: Kind, tuple: &[u64]) -> Result<(Vec<u64>, u128)> {
        let cost = |to: &[u64]| {
            let request = Request::new(self.explorer.game(), to, Tuning::default(), &self.budget)?;
            match request.cost(kind) {
                Err(Error::Limit(Limit::Memory { .. } | Limit::Reach(_))) => Ok(u128::MAX),
                // Play from the far corner of such a box may go much further than from the position.
                Ok(_) if to.len() > 1 && !request.is_closed() && self.explorer.has_left(to) => Ok(u128::MAX),
                other => other,
            }
        };
        let known = &self.shelves[kind as usize].known;
        // Questions that run through a box step just outside it. For those that are scattered, one box around them all
        // could be far larger than any of their own.
        let grown = known.iter().filter_map(|(last, _)| {
            let grown: Vec<u64> =
                tuple.iter().zip(last).map(|(&x, &to)| if x > to { x.max(to + to / 2) } else { to }).collect();
            let is_near = tuple.iter().zip(last).all(|(&x, &to)| x <= to + to / 64 + 8);
            (is_near || size(&grown) <= size(tuple).saturating_mul(2).max(SMALL_BOX)).then_some(grown)
        });
        let spare = |&x: &u64| if known.is_empty() { x } else { x.saturating_add(x / 4) };
        let to = grown.max_by_key(|grown| size(grown)).unwrap_or_else(|| tuple.iter().map(spare).collect());
        cost(&to).map(|cost| (to, cost))
    }

    fn tabulate(&mut self, kind: Kind, to: Vec<u64>) -> Result<()> {
        // The earlier tables stay until this one is done, unless they are large enough to be in the way.
        let shelf = &mut self.shelves[kind as usize];
        let held = |known: &[(Vec<u64>, Known)]| known.iter().map(|(to, _)| size(to).min(1 << 90) * 32).sum();
        while shelf.known.len() >= BOXES || self.budget.fits(held(&shelf.known)).is_err() {
            shelf.known.remove(0);
        }
        let request = Request::new(self.explorer.game(), &to, Tuning::default(), &self.budget)?;
        let cold = if kind == Kind::Outcome { request.sieve(0)? } else { None };
        let known = cold.map_or_else(|| request.table(kind).map(Known::Table), |cold| Ok(Known::Cold(cold)))?;
        shelf.known.retain(|(earlier, _)| !is_within(earlier, &to));
        shelf.known.push((to, known));
        (shelf.listed, shelf.allowed) = (0, 0);
        Ok(())
    }
}

fn value_of(kind: Kind, standing: Standing) -> Option<u64> {
    match kind {
        Kind::Remoteness => standing.remoteness(),
        _ => (standing.ending != Ending::Draw).then(|| u64::from(standing.ending == Ending::Win)),
    }
}

fn is_within(tuple: &[u64], to: &[u64]) -> bool {
    tuple.iter().zip(to).all(|(x, to)| x <= to)
}

fn size(to: &[u64]) -> u128 {
    volume(&to.iter().map(|&x| x.min(1 << 62) as i64).collect::<Vec<_>>())
}

impl Oracle for Solver {
    fn outcome(&mut self, tuple: &[Int]) -> Result<Option<Outcome>> {
        if !self.is_position(tuple)? {
            return Ok(None);
        } else if let Some(found) = self.backwards(Kind::Outcome, tuple) {
            return Ok(found?.map(|value| if value == 0 { Outcome::P } else { Outcome::N }));
        }
        Solver::outcome(self, &[tuple.to_vec()]).map(Some)
    }

    fn measure(&mut self, measure: Measure, tuple: &[Int]) -> Result<Option<Int>> {
        if !self.is_position(tuple)? {
            return Ok(None);
        }
        let value = match measure {
            Measure::Grundy => self.grundy(tuple)?,
            Measure::Remoteness if let Some(found) = self.backwards(Kind::Remoteness, tuple) => {
                return Ok(found?.map(Int::from));
            }
            Measure::Remoteness => self.remoteness(&[tuple.to_vec()])?,
        };
        Ok(Some(value.into()))
    }
}
