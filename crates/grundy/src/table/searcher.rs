//! The dispatch between the one-heap engines and the general search.

use grundy_heaps::{Misere, Sequence};
use grundy_rules::eval::Oracle;
use grundy_rules::ir::{Measure, Outcome};
use grundy_rules::take_break::TakeBreak;
use grundy_rules::{Budget, Game, Int, Position, Result};
use grundy_tables::{Arena, Kind, Lister, Solver};

use super::heap::Heap;
use super::quotients::HeapQuotients;

/// Values by search alone: from the one-heap engines where the game splits or is played misère, else the general one.
pub struct Searcher {
    general: Solver,
    budget: Budget,
    /// For a take-and-break game that has Grundy values.
    pub heap: Option<Heap>,
    misere: Option<Misere>,
    /// The misère quotient so far, once one has been sought.
    pub quotients: Option<HeapQuotients>,
    splits: bool,
    /// The least heap that is a position.
    least: u64,
    /// What lists moves by name, once that has been needed, and the work that it has taken.
    pub lister: Option<Box<Lister>>,
    pub listing: u64,
    /// Once a Grundy value has been sought in passing, the fewest bits of a position at which that failed.
    pub glanced: Option<u64>,
}

impl Searcher {
    pub fn new(game: &Game, budget: &Budget) -> Searcher {
        let rules = TakeBreak::of(game);
        Searcher {
            general: Solver::new(game, budget),
            budget: budget.clone(),
            heap: rules
                .clone()
                .filter(|_| game.offers_grundy())
                .and_then(|rules| Sequence::new(rules).ok())
                .map(Heap::new),
            least: rules.as_ref().map_or(0, |rules| rules.least),
            misere: rules.filter(|rules| rules.misere && game.endings.is_plain()).map(Misere::new),
            splits: game.splits(),
            quotients: None,
            lister: None,
            listing: 0,
            glanced: None,
        }
    }

    pub fn set_budget(&mut self, budget: &Budget) {
        self.general.set_budget(budget);
        self.budget = budget.clone();
    }

    /// See [`Solver::hasten`].
    pub fn hasten(&mut self, hasty: bool) {
        self.general.hasten(hasty);
    }

    /// See [`Solver::arena`].
    pub fn arena(&mut self) -> Option<&mut Arena> {
        self.general.arena()
    }

    pub fn leaps(&self, position: &[Int]) -> bool {
        self.general.leaps(position)
    }

    /// The value of a position, if it is at hand.
    pub fn known(&self, kind: Kind, position: &[Int]) -> Option<u64> {
        let Some(heap) = self.heap.as_ref().filter(|_| self.splits) else { return self.general.known(kind, position) };
        let (values, index) = (heap.sequence().values(), usize::try_from(position[0].to_u64()?).ok()?);
        (index < values.len())
            .then(|| u64::from(values.at(index)).min(if kind == Kind::Outcome { 1 } else { u64::MAX }))
    }

    pub fn grundy(&mut self, position: &[Int]) -> Result<u64> {
        match self.heap.as_mut().filter(|_| self.splits) {
            Some(heap) => heap.computed(&position[0], &self.budget),
            None => self.general.grundy(position),
        }
    }

    pub fn outcome(&mut self, parts: &[Position]) -> Result<Outcome> {
        if let Some(misere) = self.misere.as_mut().filter(|_| self.splits || parts.len() > 1) {
            let heaps: Vec<u64> = parts.iter().map(|part| part[0].to_u64().unwrap_or(u64::MAX)).collect();
            if self.splits || heaps.iter().all(|&heap| heap <= Misere::LARGEST) {
                return misere.outcome(&heaps, &self.budget);
            }
        }
        if self.heap.is_none() || !self.splits {
            return self.general.outcome(parts);
        }
        let sum = parts.iter().try_fold(0, |sum, part| self.grundy(part).map(|value| sum ^ value))?;
        Ok(if sum == 0 { Outcome::P } else { Outcome::N })
    }

    /// If the one-heap engines answer for single positions: whether the tuple is one.
    fn admits(&self, tuple: &[Int]) -> Option<bool> {
        (self.splits && (self.heap.is_some() || self.misere.is_some())).then(|| tuple[0] >= self.least.into())
    }
}

impl Oracle for Searcher {
    fn outcome(&mut self, tuple: &[Int]) -> Result<Option<Outcome>> {
        match self.admits(tuple) {
            Some(position) => position.then(|| Searcher::outcome(self, &[tuple.to_vec()])).transpose(),
            None => Oracle::outcome(&mut self.general, tuple),
        }
    }

    fn measure(&mut self, measure: Measure, tuple: &[Int]) -> Result<Option<Int>> {
        match self.admits(tuple).filter(|_| measure == Measure::Grundy) {
            Some(position) => position.then(|| self.grundy(tuple).map(Int::from)).transpose(),
            None => self.general.measure(measure, tuple),
        }
    }
}
