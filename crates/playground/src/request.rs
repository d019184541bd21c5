//! What the page may ask.

use std::time::Duration;

use grundy::{Budget, Error, Game, Goal, Int, Position, Result, Settings};
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Request {
    pub setup: Setup,
    seconds: u32,
    megabytes: u32,
    pub question: Question,
}

impl Request {
    /// The limits, from now on.
    pub fn budget(&self) -> Budget {
        let time = Duration::from_secs(self.seconds.into());
        Budget::default().with_threads(1).with_memory(u64::from(self.megabytes) << 20).with_time(time)
    }
}

/// A game, as the flags of the command would give it.
#[derive(Clone, Deserialize, PartialEq)]
pub struct Setup {
    name: String,
    pub rules: String,
    set: Vec<(String, String)>,
    misere: bool,
    all: Vec<String>,
    given: String,
    grundy: bool,
}

impl Setup {
    /// The game whose params have their values.
    pub fn game(&self) -> Result<Game> {
        Game::parse(&self.name, &self.rules, &Settings { set: self.set.clone(), misere: self.misere })
    }

    /// What theorems are to be about: the game, or its family.
    pub fn subject(&self, game: &Game) -> Result<Game> {
        let (params, given) = (Vec::from_iter(self.all.iter().map(String::as_str)), self.given.trim());
        if params.is_empty() {
            Ok(game.clone())
        } else {
            game.family(&params, Some(given).filter(|own| !own.is_empty()))
        }
    }

    pub fn goal(&self) -> Goal {
        if self.grundy { Goal::Grundy } else { Goal::Outcomes }
    }
}

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "lowercase")]
pub enum Question {
    Open,
    Prove,
    /// It may take far longer than the theorem, which need not wait for it.
    Strategy,
    /// Without a formula, the claims in the rules.
    Check {
        formula: Option<String>,
    },
    Solve {
        text: String,
    },
    Map(Window),
    Opening,
    Begin {
        text: String,
    },
    Look(Turn),
    Read(Turn),
    Advise(Turn),
    Why(Turn),
    File {
        kind: FileKind,
        to: String,
    },
    Verify,
}

/// The tuples that differ from `corner` by less than a count along each of some axes.
#[derive(Deserialize)]
pub struct Window {
    pub corner: Digits,
    pub axes: Vec<(usize, u64)>,
}

#[derive(Deserialize)]
pub struct Turn {
    pub position: Vec<Digits>,
    pub is_yours: bool,
    /// A move as it was typed.
    #[serde(default)]
    pub text: String,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FileKind {
    Certificate,
    Paper,
    Lean,
    Table,
}

/// A tuple in decimal, since the numbers of JavaScript would round.
#[derive(Deserialize, serde::Serialize)]
pub struct Digits(Vec<String>);

impl Digits {
    pub fn of(tuple: &[Int]) -> Digits {
        Digits(tuple.iter().map(Int::to_string).collect())
    }

    pub fn read(&self) -> Result<Position> {
        self.0.iter().map(|own| own.parse().map_err(|_| Error::input(format!("`{own}` is no number")))).collect()
    }
}
