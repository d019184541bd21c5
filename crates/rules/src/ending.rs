//! Games that end differently: goals that stop play, play that may go on for ever, and players with roles.

use crate::ir::{Compare, Cond, Term};
use crate::{Cause, Error};

/// How play ends for the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Ending {
    Win,
    Lose,
    Draw,
}

impl Ending {
    /// Each, by its keyword.
    pub const NAMED: [(&str, Ending); 3] = [("win", Ending::Win), ("lose", Ending::Lose), ("draw", Ending::Draw)];
}

/// What `play loopy`, the goals and `players` say.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Endings {
    /// Whether play may go on for ever, which is a draw.
    pub loopy: bool,
    /// `win if`, `lose if` and `draw if`. The first that holds stops play.
    pub goals: Vec<(Ending, Cond)>,
    /// The names of the two players. The last coordinate is then `turn`.
    pub players: Option<[String; 2]>,
}

/// The last coordinate of a game with `players`.
pub const TURN: &str = "turn";

impl Endings {
    /// Whether the game has none of the three.
    pub fn is_plain(&self) -> bool {
        *self == Endings::default()
    }

    /// Whether a position may be a draw.
    pub fn has_draws(&self) -> bool {
        self.loopy || self.goals.iter().any(|(ending, _)| *ending == Ending::Draw)
    }

    /// That a goal stops play with this result.
    pub fn stops(&self, wanted: Ending) -> Cond {
        let first_of = |later: Cond, (ending, cond): &(Ending, Cond)| match *ending == wanted {
            true => Cond::any([cond.clone(), later]),
            false if later == Cond::Const(false) => later,
            false => Cond::all([cond.clone().negated(), later]),
        };
        self.goals.iter().rfold(Cond::Const(false), first_of)
    }

    /// Why positions have no Grundy values and make no sums, if that is so.
    pub(crate) fn objection(&self) -> Option<&'static str> {
        match () {
            () if self.has_draws() => Some("draws, which no nim-heap has"),
            () if self.players.is_some() => Some("roles, so the two players have different moves"),
            () => (!self.goals.is_empty()).then_some("goals, which stop the whole of play"),
        }
    }

    /// `turn` is 0 or 1.
    pub(crate) fn domain(&self, dimension: usize) -> Option<Cond> {
        self.players.as_ref().map(|_| Cond::compare(Compare::Le, Term::Var(dimension - 1), Term::number(1)))
    }
}

pub(crate) fn no_grundy(endings: &Endings) -> Error {
    let message = match endings.objection() {
        Some(what) => format!("there are no Grundy values: the game has {what}"),
        None => "`G` is not offered under misère play when moves split".to_owned(),
    };
    Error::input(message).because(Cause::NoGrundy)
}
