//! The state in which `conditions`, `terms` and `digits` turn the language into formulas, and the tracks that they use.

use grundy_rules::ir::{Binary, Slot, Term};
use grundy_rules::{Game, Result, limits};
use rustc_hash::FxHashMap;

use crate::decide::Decider;
use crate::dfa::Track;
use crate::formula::{Formula, Linear};

/// Between the tracks of two coordinates lie those of what a move makes of the first.
pub const SPACING: Track = 8;
/// The track of a Grundy value.
pub const VALUE: Track = SPACING * limits::COORDINATES as Track;

pub fn coordinates(game: &Game) -> Vec<Track> {
    (0..game.dimension() as Track).map(|index| SPACING * index).collect()
}

/// A formula over the coordinates and [`VALUE`], said of other tracks.
pub fn said_of(formula: &Formula, tuple: &[Track], value: Track) -> Formula {
    formula.substitute(&|track| Linear::track(if track == VALUE { value } else { tuple[(track / SPACING) as usize] }))
}

/// What has been established about Grundy values, over the coordinates.
pub struct Knowledge {
    /// The positions of a region; `None` for all.
    pub region: Option<Formula>,
    /// Those of value 0, 1, ….
    pub levels: Vec<Formula>,
    /// With draws, the N-positions.
    pub won: Option<Formula>,
    /// Each with its [`VALUE`].
    pub function: Option<Formula>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Must,
    May,
}

impl Mode {
    pub fn other(self) -> Mode {
        if self == Mode::Must { Mode::May } else { Mode::Must }
    }
}

pub struct Translator<'a> {
    pub decider: &'a Decider<'a>,
    pub knowledge: Option<&'a Knowledge>,
    /// Over the coordinates.
    pub positions: Formula,
    pub env: FxHashMap<Slot, Linear>,
    pub context: Vec<Formula>,
    last: Track,
}

impl<'a> Translator<'a> {
    pub fn new(decider: &'a Decider<'a>, game: &Game) -> Result<Self> {
        let env = coordinates(game).into_iter().map(Linear::track).enumerate().collect();
        let positions = Formula::Const(true);
        let mut this = Translator { decider, knowledge: None, positions, env, context: Vec::new(), last: VALUE };
        this.positions = decider.settle(&this.cond(&game.domain, Mode::Must)?)?;
        Ok(this)
    }

    pub fn fresh(&mut self) -> Track {
        self.last += 1;
        self.last
    }

    /// Runs `work` with one more fact in the context. The caller uses the result only where that fact holds.
    pub fn assuming<T>(&mut self, fact: &Formula, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = self.context.len();
        self.context.push(fact.clone());
        let result = work(self);
        self.context.truncate(outer);
        result
    }
}

/// `(x, m)` if the term is `x % m`, for a moderate constant.
pub fn remainder(term: &Term) -> Option<(&Term, i64)> {
    let Term::Binary(Binary::Mod, inner, modulus) = term else { return None };
    Some((inner, modulus.constant()?.to_i64().filter(|modulus| (1..1 << 22).contains(modulus))?))
}
