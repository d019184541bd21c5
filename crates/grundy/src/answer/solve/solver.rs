//! Sums: the values of the parts, and what a move in each must leave.

use std::marker::PhantomData;

use grundy_rules::ir::Outcome;
use grundy_rules::{Budget, Error, Int, Limit, Position, Result};

use super::part::{self, Aim, is_small};
use super::solution::{Method, Solution, SolveOptions, winning_move};
use crate::search::Study;
use crate::theorem::keep_largest;
use crate::{Game, tuning};

/// Solves positions of some games, remembering theorems and tables from one call to the next.
pub struct Solver<'a> {
    games: PhantomData<&'a Game>,
    studies: Vec<Study>,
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
        Solver { games: PhantomData, studies }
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
        for (index, part) in parts {
            let game =
                &self.studies.get(*index).ok_or_else(|| Error::input(format!("there is no game number {index}")))?.game;
            if part.len() != game.dimension() || game.parts(part, budget)?.len() != 1 {
                return Err(Error::input(format!("a position of {} is ({})", game.name, game.coordinates.join(", "))));
            }
        }
        let position: Vec<Position> = parts.iter().map(|(_, part)| part.clone()).collect();
        let misere = self.studies.iter().any(|study| study.game.misere);
        if misere && parts.iter().any(|(game, _)| *game != 0) {
            return Err(Error::input("sums of different games are played under normal play only"));
        }
        let whole_sum = misere && (parts.len() != 1 || self.studies[0].game.splits());
        if whole_sum && let Some(solution) = misere_by_theorem(&self.studies[0].game, &position, options, budget)? {
            return Ok(solution);
        }
        let mut values = Vec::new();
        for (game, part) in parts.iter().filter(|_| !whole_sum) {
            let study = &mut self.studies[*game];
            let needs_grundy = parts.len() > 1 || study.game.splits();
            values.push(part::value(study, part, needs_grundy, options.method, budget)?);
        }
        let grundy =
            values.iter().try_fold(Int::ZERO, |sum, value| Some(&sum ^ value.grundy.as_ref()?)).filter(|_| !whole_sum);
        let cold = match &values[..] {
            _ if whole_sum => part::misere_sum(&mut self.studies[0], &position, options.method, budget)?,
            [only] => only.cold,
            _ => grundy == Some(Int::ZERO),
        };
        let mut moves = Vec::new();
        for (index, (game, part)) in parts.iter().enumerate().filter(|_| !cold) {
            let others = [&position[..index], &position[index + 1..]].concat();
            let aim = match (values.get(index).and_then(|value| value.grundy.as_ref()), &grundy) {
                _ if whole_sum => Aim::ColdBeside(&others),
                (Some(own), Some(total)) if parts.len() > 1 || self.studies[*game].game.splits() => {
                    Aim::Grundy(own ^ total)
                }
                _ => Aim::Cold,
            };
            let (study, theorem) =
                (&mut self.studies[*game], values.get(index).and_then(|value| value.theorem.as_deref()));
            let found = part::moves(study, theorem, part, &aim, options.limit.saturating_add(1), budget)?;
            moves.extend(found.into_iter().map(|found| winning_move(&study.game, &position, index, found)));
        }
        keep_largest(&mut moves, usize::MAX, |found| &found.to);
        let more_moves = moves.len() > options.limit;
        moves.truncate(options.limit);
        let basis = if values.iter().any(|value| value.theorem.is_some()) { Method::Theorem } else { Method::Search };
        Ok(Solution {
            position,
            outcome: if cold { Outcome::P } else { Outcome::N },
            grundy,
            basis,
            winning_moves: moves,
            more_moves,
        })
    }
}

/// The values of the parts do not decide a misère sum, so a large one is proved as a game of its own. `None` where
/// search should have its turn.
fn misere_by_theorem(
    game: &grundy_rules::Game,
    parts: &[Position],
    options: &SolveOptions,
    budget: &Budget,
) -> Result<Option<Solution>> {
    let whole = parts.concat();
    let wanted = options.method.map_or(!is_small(&whole), |method| method == Method::Theorem);
    let suits = wanted && parts.len() > 1 && whole.len() <= tuning::SUM_COORDINATES;
    let Some(sum) = suits.then(|| game.sum_of(parts.len())).flatten().map(Game::of) else { return Ok(None) };
    let slice = if options.method.is_some() { budget.clone() } else { budget.share(0.3) };
    let forced = SolveOptions { method: Some(Method::Theorem), ..options.clone() };
    let mut solution = match sum.solver().solve(&[whole], &forced, &slice) {
        Err(Error::Limit(limit)) if limit != Limit::Cancelled && options.method.is_none() => return Ok(None),
        other => other?,
    };
    (solution.position, solution.grundy) = (parts.to_vec(), None);
    for found in &mut solution.winning_moves {
        found.to = found.to[0].chunks(game.dimension()).map(<[_]>::to_vec).collect();
        found.part = found.to.iter().zip(parts).position(|(after, before)| after != before).unwrap_or(0);
    }
    Ok(Some(solution))
}
