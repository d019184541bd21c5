//! Memoised search over any hashable position, for games that no table suits or the rule language cannot state.
//!
//! The search keeps its own stack, so a game may last any number of moves.
//!
//! ```
//! use grundy_rules::{Budget, Result};
//! use grundy_tables::search::{Impartial, Search};
//!
//! /// Remove a letter from either end of a word, or one from both.
//! struct Ends;
//!
//! impl Impartial for Ends {
//!     type Position = &'static str;
//!
//!     fn options(&self, word: &&'static str) -> Result<Vec<&'static str>> {
//!         let cuts = [(1, 0), (0, 1), (1, 1)].into_iter().filter(|(left, right)| left + right <= word.len());
//!         Ok(cuts.map(|(left, right)| &word[left..word.len() - right]).collect())
//!     }
//! }
//!
//! assert_eq!(Search::new(Ends, &Budget::default()).grundy(&"sprague"), Ok(1));
//! ```

use std::hash::Hash;

use grundy_rules::ir::Outcome;
use grundy_rules::{Budget, Error, Result};
use rustc_hash::FxHashMap;

use crate::Kind;

/// An impartial game, given by its moves.
pub trait Impartial {
    /// A position.
    type Position: Clone + Eq + Hash;

    /// The positions that one move reaches.
    fn options(&self, position: &Self::Position) -> Result<Vec<Self::Position>>;

    /// Whether the player who cannot move wins.
    fn misere(&self) -> bool {
        false
    }

    /// The independent parts of a position that is a sum of none or several. Under normal play they are solved apart.
    fn parts(&self, _position: &Self::Position) -> Option<Vec<Self::Position>> {
        None
    }

    /// Whether play is known to end. If so, the search for an outcome stops at the first winning move; if not, it
    /// looks at every option, so that no cycle is missed.
    fn ends(&self) -> bool {
        false
    }

    /// For a search that stops at the first winning move: some options, the likeliest to win last, and whether they are
    /// all. If they are not and none wins, the next `round` is asked for.
    #[doc(hidden)]
    fn likely(&self, position: &Self::Position, _round: u32) -> Result<(Vec<Self::Position>, bool)> {
        Ok((self.options(position)?, true))
    }

    /// The bytes that a position holds on the heap, for the memory limit.
    fn heap_bytes(&self, _position: &Self::Position) -> usize {
        0
    }
}

/// Why a search has no answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop<P> {
    /// Endless play: each position has a move to the next, and the last to the first.
    Cycle(Vec<P>),
    /// A limit was reached, or [`Impartial::options`] failed.
    Failed(Error),
}

impl<P, E: Into<Error>> From<E> for Stop<P> {
    fn from(error: E) -> Self {
        Stop::Failed(error.into())
    }
}

/// Marks a position that is on the stack.
const OPEN: u64 = u64::MAX;

/// A position being solved. Its unsolved options, and the values of the others, lie on shared stacks.
struct Frame<P> {
    position: P,
    first_option: usize,
    first_value: usize,
    /// The nim-sum of the parts of the present option, so far.
    partial: u64,
    /// The round of options to ask for next, if there are more.
    round: Option<u32>,
}

/// An option, or one part of it.
struct Pending<P> {
    position: P,
    completes_option: bool,
}

/// Solves positions of one game, remembering what it has found.
pub struct Search<G: Impartial> {
    game: G,
    budget: Budget,
    memos: [FxHashMap<G::Position, u64>; 3],
    heap_bytes: usize,
    /// Options listed since the budget was last charged.
    work: usize,
}

impl<G: Impartial> Search<G> {
    /// A search that knows nothing yet.
    pub fn new(game: G, budget: &Budget) -> Self {
        Search { game, budget: budget.clone(), memos: Default::default(), heap_bytes: 0, work: 0 }
    }

    /// The game.
    pub fn game(&self) -> &G {
        &self.game
    }

    pub(crate) fn game_mut(&mut self) -> &mut G {
        &mut self.game
    }

    /// Replaces the budget. What was found stays known.
    pub fn set_budget(&mut self, budget: &Budget) {
        self.budget = budget.clone();
    }

    /// Who wins.
    pub fn outcome(&mut self, position: &G::Position) -> Result<Outcome, Stop<G::Position>> {
        Ok(if self.value(Kind::Outcome, position)? == 0 { Outcome::P } else { Outcome::N })
    }

    /// The Grundy value; under misère play, the misère Grundy value.
    pub fn grundy(&mut self, position: &G::Position) -> Result<u64, Stop<G::Position>> {
        self.value(Kind::Grundy, position)
    }

    /// How many moves the game lasts when the winner hurries and the loser stalls.
    pub fn remoteness(&mut self, position: &G::Position) -> Result<u64, Stop<G::Position>> {
        self.value(Kind::Remoteness, position)
    }

    /// The value, if it has been found.
    pub(crate) fn known(&self, kind: Kind, position: &G::Position) -> Option<u64> {
        let own = self.memos[kind as usize].get(position).copied().filter(|&value| value != OPEN);
        own.or_else(|| Some(self.known(Some(Kind::Grundy).filter(|_| kind == Kind::Outcome)?, position)?.min(1)))
    }

    pub(crate) fn value(&mut self, kind: Kind, position: &G::Position) -> Result<u64, Stop<G::Position>> {
        if let Some(value) = self.known(kind, position) {
            return Ok(value);
        }
        if let Some(parts) = self.independent(kind, position) {
            let sum = parts.iter().try_fold(0, |sum, part| self.value(Kind::Grundy, part).map(|value| sum ^ value))?;
            return Ok(if kind == Kind::Outcome { sum.min(1) } else { sum });
        }
        let mut frames = Vec::new();
        let answer = self.descend(kind, position, &mut frames);
        for frame in frames {
            self.memos[kind as usize].remove(&frame.position);
        }
        answer
    }

    fn independent(&self, kind: Kind, position: &G::Position) -> Option<Vec<G::Position>> {
        if kind == Kind::Remoteness || self.game.misere() { None } else { self.game.parts(position) }
    }

    fn descend(
        &mut self,
        kind: Kind,
        root: &G::Position,
        frames: &mut Vec<Frame<G::Position>>,
    ) -> Result<u64, Stop<G::Position>> {
        let (mut pending, mut values) = (Vec::<Pending<G::Position>>::new(), Vec::new());
        let mut next = Some(root.clone());
        let hasty = kind == Kind::Outcome && self.game.ends();
        loop {
            if let Some(position) = next.take() {
                self.heap_bytes += self.game.heap_bytes(&position);
                self.memos[kind as usize].insert(position.clone(), OPEN);
                let (first_option, first_value) = (pending.len(), values.len());
                frames.push(Frame { position, first_option, first_value, partial: 0, round: Some(0) });
            }
            if let Some(frame) = frames.last_mut().filter(|frame| frame.first_option == pending.len())
                && let Some(round) = frame.round
            {
                let (options, all) = match hasty {
                    true => self.game.likely(&frame.position, round)?,
                    false => (self.game.options(&frame.position)?, true),
                };
                let bytes = self.game.heap_bytes(&frame.position);
                self.work += 1 + options.len() + bytes / 64;
                let is_won = self.expand(kind, hasty, options, &mut pending, &mut values)?;
                pending.truncate(if is_won { frame.first_option } else { pending.len() });
                frame.round = (!all && !is_won).then_some(round + 1);
                if self.work > 256 {
                    self.budget.spend(80 * std::mem::take(&mut self.work) as u64)?;
                    let waiting = pending.capacity() * size_of::<Pending<G::Position>>() + pending.len() * bytes;
                    let open = frames.capacity() * size_of::<Frame<G::Position>>() + frames.len() * bytes;
                    self.budget.fits((self.memo_bytes() + waiting + open + 8 * values.capacity()) as u128)?;
                }
                continue;
            }
            let memo = &mut self.memos[kind as usize];
            let Some(frame) = frames.last_mut() else { return Ok(memo[root]) };
            let Some(option) = pending[frame.first_option..].last() else {
                let value = kind.of_options(&mut values[frame.first_value..], self.game.misere());
                values.truncate(frame.first_value);
                memo.extend(frames.pop().map(|frame| (frame.position, value)));
                continue;
            };
            match memo.get(&option.position) {
                None => next = Some(option.position.clone()),
                Some(&OPEN) => {
                    let open = frames.iter().map(|frame| &frame.position);
                    return Err(Stop::Cycle(open.skip_while(|&open| *open != option.position).cloned().collect()));
                }
                Some(&value) => {
                    frame.partial ^= value;
                    if option.completes_option {
                        values.push(std::mem::take(&mut frame.partial));
                    }
                    pending.pop();
                    if hasty && value == 0 {
                        pending.truncate(frame.first_option);
                        frame.round = None;
                    }
                }
            }
        }
    }

    /// Pushes the options of a position. If `hasty`, it stops at one that is known to be lost, and says so.
    fn expand(
        &mut self,
        kind: Kind,
        hasty: bool,
        options: Vec<G::Position>,
        pending: &mut Vec<Pending<G::Position>>,
        values: &mut Vec<u64>,
    ) -> Result<bool, Stop<G::Position>> {
        // The likeliest options stand last, and those that are sums are solved here and now.
        let first = pending.len();
        for option in options.into_iter().rev() {
            let value = match self.independent(kind, &option) {
                None => match hasty.then(|| self.known(kind, &option)).flatten() {
                    Some(value) => value,
                    None => {
                        pending.push(Pending { position: option, completes_option: true });
                        continue;
                    }
                },
                Some(parts) if parts.is_empty() => 0,
                // The outcome of a sum needs the Grundy values of its parts; that search does not come back here.
                Some(_) if kind == Kind::Outcome => self.value(kind, &option)?,
                Some(parts) => {
                    let parts = parts.into_iter().enumerate().rev();
                    pending.extend(parts.map(|(index, position)| Pending { position, completes_option: index == 0 }));
                    continue;
                }
            };
            values.push(value);
            if hasty && value == 0 {
                return Ok(true);
            }
        }
        pending[first..].reverse();
        Ok(false)
    }

    /// A map that doubles holds its old and its new table at once.
    fn memo_bytes(&self) -> usize {
        let entries: usize = self.memos.iter().map(|memo| memo.capacity().max(3 * memo.len())).sum();
        entries * (size_of::<(G::Position, u64)>() + 1) + self.heap_bytes
    }
}
