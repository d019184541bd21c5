//! Retrograde analysis: games with draws or goals, solved backwards from where play stops.
//!
//! `graph` lists the part of play near the positions asked about, and `passes` bounds it from both sides. The part grows
//! until the bounds meet.

mod graph;
mod passes;
mod standing;

use std::sync::Arc;

use grundy_rules::{Budget, Ending, Error, Game, Int, Limit, Move, Position, Result};
use rustc_hash::FxHashMap;

use crate::Lister;
use graph::{Graph, Reach};
use passes::Lengths;
pub use standing::Standing;

/// A box is left undecided once a round has listed so many moves, and many times those of the box itself.
const PATIENCE: u64 = 1 << 22;

/// Solves positions of one game, remembering what it has found.
pub struct Arena {
    game: Arc<Game>,
    /// Lists the true moves.
    lister: Lister,
    known: FxHashMap<Position, Standing>,
    /// The widest window that any moves were listed through.
    window: u64,
}

impl Arena {
    /// An arena that knows nothing yet.
    pub fn new(game: &Game, budget: &Budget) -> Arena {
        let lister = Lister::new(&Arc::new(game.bare()), true, budget);
        Arena { game: Arc::new(game.clone()), lister, known: FxHashMap::default(), window: 1 }
    }

    /// What is known of a position already.
    pub fn known(&self, position: &[Int]) -> Option<Standing> {
        self.known.get(position).copied()
    }

    /// Searches until the position is decided, and with `exactly` until its length is too.
    pub fn solve(&mut self, position: &[Int], exactly: bool, budget: &Budget) -> Result<Standing> {
        let position = self.game.canonical(position);
        for round in 0.. {
            if let Some(known) = self.known(&position).filter(|known| known.suffices(exactly)) {
                return Ok(known);
            }
            self.round(std::slice::from_ref(&position), round, exactly, budget).map_err(|error| match error {
                Error::Limit(limit @ (Limit::Time | Limit::Memory { .. })) => Error::reach(format!(
                    "who wins {} depends on positions beyond those searched; then {limit}",
                    grundy_rules::clipped(&self.game.show(&position))
                )),
                other => other,
            })?;
        }
        unreachable!("the budget ends the rounds")
    }

    /// Decides as many of the positions as a search of moderate size does. Of the rest, returns those that may be lost.
    pub fn solve_all(&mut self, mut open: Vec<Position>, exactly: bool, budget: &Budget) -> Result<Vec<Position>> {
        let mut first = None;
        for round in 0.. {
            open.retain(|position| self.known(position).is_none_or(|known| !known.suffices(exactly)));
            if open.is_empty() {
                break;
            }
            let (graph, may_lose) = self.round(&open, round, exactly, budget)?;
            let own = if graph.has_whole_roots { *first.get_or_insert(graph.listed) } else { 0 };
            let is_large = graph.listed > PATIENCE.max(4 * own) || round >= Reach::ROUNDS;
            if is_large && (graph.has_whole_roots || graph.listed > 16 * PATIENCE) {
                let doubtful = open.into_iter().zip(&may_lose[Graph::ROOTS..]);
                let is_open = |(position, length): &(Position, &u32)| {
                    **length != Lengths::NEVER && self.known(position).is_none()
                };
                return Ok(doubtful.filter(is_open).map(|(position, _)| position).collect());
            }
        }
        Ok(Vec::new())
    }

    /// Lists a part of play, and keeps what it decides. Also returns in how many moves each node may be lost.
    fn round(&mut self, roots: &[Position], round: u32, exactly: bool, budget: &Budget) -> Result<(Graph, Vec<u32>)> {
        let reach = Reach::new(roots, round);
        self.window = self.window.max(reach.window);
        self.lister.set_budget(budget);
        let settled = |position: &[Int]| self.known.get(position).copied().filter(|known| known.suffices(exactly));
        let mut graph = Graph::list(&self.game, &mut self.lister, (roots, &reach), &settled, budget)?;
        if !self.game.endings.loopy
            && let Some(cycle) = graph.cycle()
        {
            return Err(self.game.endless_play(&cycle, budget));
        }
        let (must, may) = passes::bounds(&graph, budget)?;
        budget.fits((self.known.len() + graph.positions.len()) as u128 * graph::node_bytes(&roots[0]))?;
        for (position, at) in std::mem::take(&mut graph.positions).into_iter().zip(Graph::ROOTS..) {
            let found = match () {
                () if must.won[at] != Lengths::NEVER => (Ending::Win, must.won[at], may.won[at]),
                () if must.lost[at] != Lengths::NEVER => (Ending::Lose, must.lost[at], may.lost[at]),
                () if may.won[at].min(may.lost[at]) == Lengths::NEVER => (Ending::Draw, 0, 0),
                () => continue,
            };
            let known =
                self.known.entry(position).or_insert(Standing { ending: found.0, length: found.1, least: found.2 });
            (known.length, known.least) = (known.length.min(found.1), known.least.max(found.2));
        }
        Ok((graph, may.lost))
    }

    /// The best moves from a position that is decided, and whether none went unseen.
    /// From a win they reach a loss, and where play may go round, a shorter one. From a draw they reach a draw.
    pub fn best_moves(&mut self, position: &[Int], budget: &Budget) -> Result<(Vec<Move>, bool)> {
        let (own, mut moves) = (self.solve(position, false, budget)?, Vec::new());
        if own.ending == Ending::Lose || self.game.goal(position, budget)?.is_some() {
            return Ok((moves, true));
        }
        let (game, known, mut is_whole) = (&self.game, &self.known, true);
        let wanted = if own.ending == Ending::Win { Ending::Lose } else { Ending::Draw };
        self.lister.set_budget(budget);
        let longest = self.lister.each(position, self.window, &mut |found| {
            let left = match found.numbers {
                [] if game.list.is_none() => Some((game.stuck(), 0)),
                numbers => known.get(numbers).map(|own| (own.ending, own.length)),
            };
            let gains = |length| wanted == Ending::Draw || !game.endings.loopy || length < own.length;
            if left.is_some_and(|(ending, length)| ending == wanted && gains(length)) {
                let parts =
                    Vec::from_iter((game.list.is_some() || !found.numbers.is_empty()).then(|| found.numbers.to_vec()));
                moves.push(Move { rule: found.rule, with: found.with.to_vec(), parts });
            }
            is_whole &= left.is_some();
            Ok(true)
        })?;
        Ok((moves, is_whole && longest <= self.window.saturating_mul(2)))
    }
}
