//! The solver, and what it remembers from one question to the next.

use std::marker::PhantomData;
use std::sync::Arc;

use grundy_rules::{Budget, Error, Limit, Position, Result};
use rustc_hash::FxHashSet;

use super::list::is_short;
use super::part::is_small;
use super::solution::{Method, Solution, SolveOptions};
use super::sum::Sum;
use crate::search::Study;
use crate::{Game, tuning};

/// Solves positions of some games, remembering theorems and tables from one call to the next.
pub struct Solver<'a> {
    games: PhantomData<&'a Game>,
    studies: Vec<Study>,
    /// For misère sums of so many parts, a solver of the sum as one game.
    sums: Vec<(usize, Solver<'static>)>,
    /// If the first game has a list of independent heaps, a solver of one heap.
    heaps: Option<Box<Solver<'static>>>,
}

impl Game {
    /// A solver for positions of this game.
    pub fn solver(&self) -> Solver<'_> {
        Solver::new(&[self])
    }
}

impl<'a> Solver<'a> {
    /// A solver for sums of positions of these games.
    pub fn new(games: &[&'a Game]) -> Self {
        let studies = games.iter().map(|game| Study::of(game, &Budget::default())).collect();
        let heap = games.first().and_then(|game| Some(game.with_rules(game.rules().one_heap(game.list_name()?)?)));
        Solver { games: PhantomData, studies, sums: Vec::new(), heaps: heap.map(|heap| heap.solver().detach().into()) }
    }

    /// The same solver, free to outlive its games.
    #[doc(hidden)]
    pub fn detach(self) -> Solver<'static> {
        Solver { games: PhantomData, studies: self.studies, sums: self.sums, heaps: self.heaps }
    }

    /// Whether it has proved a recurrence. Such a theorem has no strategy to show.
    #[doc(hidden)]
    pub fn has_recurrence(&self) -> bool {
        let mut theorems = self.studies.iter().flat_map(Study::theorems);
        theorems.any(|own| own.law().is_some_and(|law| law.recurrence.recurs()))
    }

    /// Whether it was made for these very games.
    #[doc(hidden)]
    pub fn is_for(&self, games: &[&Game]) -> bool {
        self.studies
            .iter()
            .map(|study| Arc::as_ptr(&study.game))
            .eq(games.iter().map(|game| Arc::as_ptr(&game.shared())))
    }

    /// Solves a sum of positions of the first game, as [`Game::position`] gives it.
    pub fn solve(&mut self, parts: &[Position], options: &SolveOptions, budget: &Budget) -> Result<Solution> {
        self.solve_sum(&parts.iter().map(|part| (0, part.clone())).collect::<Vec<_>>(), options, budget)
    }

    /// Solves a sum whose parts each come with the index of their game.
    pub fn solve_sum(
        &mut self,
        parts: &[(usize, Position)],
        options: &SolveOptions,
        budget: &Budget,
    ) -> Result<Solution> {
        let canonical = self.canonical(parts, budget)?;
        let parts = canonical.as_deref().unwrap_or(parts);
        let sum = Sum::new(&self.studies, parts, budget)?;
        if let [(0, list)] = parts
            && let Some(solution) = self.heap_by_heap(list, options, budget)?
        {
            return Ok(solution);
        }
        let misere = self.studies.iter().any(|study| study.game.misere);
        if misere && parts.iter().any(|(game, _)| *game != 0) {
            return Err(Error::input("sums of different games are played under normal play only"));
        }
        let whole = misere && (parts.len() != 1 || self.studies[0].game.splits());
        if whole && let Some(solution) = self.misere_by_theorem(parts, options, budget)? {
            return Ok(solution);
        }
        sum.solve(&mut self.studies, whole, options, budget)
    }

    /// The parts in their one form, if some game has a list.
    fn canonical(&self, parts: &[(usize, Position)], budget: &Budget) -> Result<Option<Vec<(usize, Position)>>> {
        let own = |(game, part): &(usize, Position)| match self
            .studies
            .get(*game)
            .filter(|study| study.game.list.is_some())
        {
            Some(study) => Ok((*game, study.game.parts(part, budget)?.concat())),
            None => Ok((*game, part.clone())),
        };
        self.studies.iter().any(|study| study.game.list.is_some()).then(|| parts.iter().map(own).collect()).transpose()
    }

    /// Solves a list as the sum of its heaps, if it is that, so that all that is known of one heap applies.
    fn heap_by_heap(&mut self, list: &Position, options: &SolveOptions, budget: &Budget) -> Result<Option<Solution>> {
        let game = &self.studies[0].game;
        let (fixed, heaps) = game.fixed_and_heaps(list);
        let is_searched = heaps.is_empty() || options.method != Some(Method::Theorem) && is_short(game, list);
        let Some((solver, own)) = self.heaps.as_mut().zip(game.list.as_ref()).filter(|_| !is_searched) else {
            return Ok(None);
        };
        let parts: Vec<Position> = heaps.iter().map(|heap| [fixed, std::slice::from_ref(heap)].concat()).collect();
        let mut solution = solver.solve(&parts, options, budget)?;
        for found in &mut solution.winning_moves {
            let pattern = own.rules.iter().find(|rule| rule.label == found.rule).map(|rule| rule.names[0].clone());
            found.with.splice(..0, pattern.map(|name| (name, heaps[found.part].clone())));
            let to: Position = fixed.iter().chain(found.to.iter().filter_map(|part| part.last())).cloned().collect();
            (found.part, found.to) = (0, vec![game.canonical(&to)]);
        }
        let mut seen = FxHashSet::default();
        solution.winning_moves.retain(|found| seen.insert(found.to.clone()));
        let mut seen = FxHashSet::default();
        // A sum moves in only the first of equal heaps, which an ordered list tells apart.
        let has_twins = !own.symmetric && !heaps.iter().all(|heap| seen.insert(heap));
        if has_twins && !solution.winning_moves.is_empty() {
            (solution.more_moves, solution.exhaustive) = (true, false);
        }
        solution.position = vec![list.clone()];
        Ok(Some(solution))
    }

    /// The values of the parts do not decide a misère sum, so a large one is proved as a game of its own. `None` where
    /// search should have its turn.
    fn misere_by_theorem(
        &mut self,
        parts: &[(usize, Position)],
        options: &SolveOptions,
        budget: &Budget,
    ) -> Result<Option<Solution>> {
        let (game, count) = (&self.studies[0].game, parts.len());
        let whole: Position = parts.iter().flat_map(|(_, part)| part.clone()).collect();
        let wanted = options.method.map_or(!is_small(&whole), |method| method == Method::Theorem);
        if !wanted || count < 2 || whole.len() > tuning::SUM_COORDINATES {
            return Ok(None);
        } else if self.sums.iter().all(|(own, _)| *own != count) {
            self.sums.extend(game.sum_of(count).map(|sum| (count, Game::of(sum).solver().detach())));
        }
        let Some((_, solver)) = self.sums.iter_mut().find(|(own, _)| *own == count) else { return Ok(None) };
        let slice = if options.method.is_some() { budget.clone() } else { budget.share(0.3) };
        // A move comes once for each of several equal parts.
        let limit = options.limit.saturating_add(1).saturating_mul(count);
        let forced = SolveOptions { method: Some(Method::Theorem), limit, ..options.clone() };
        let mut solution = match solver.solve(&[whole], &forced, &slice) {
            Err(Error::Limit(limit)) if limit != Limit::Cancelled && options.method.is_none() => return Ok(None),
            other => other?,
        };
        (solution.position, solution.grundy) = (parts.iter().map(|(_, part)| part.clone()).collect(), None);
        solution.winning_moves.retain_mut(|found| {
            found.to = found.to[0].chunks(game.dimension()).map(<[_]>::to_vec).collect();
            found.part =
                found.to.iter().zip(&solution.position).position(|(after, before)| after != before).unwrap_or(0);
            !parts[..found.part].contains(&parts[found.part])
        });
        solution.more_moves = solution.winning_moves.len() > options.limit;
        solution.winning_moves.truncate(options.limit);
        Ok(Some(solution))
    }
}
