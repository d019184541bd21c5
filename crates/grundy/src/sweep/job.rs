//! One game and one question, complete enough to be answered on another machine.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use grundy_rules::{Budget, Error, Result, Settings, code};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::answer::Answer;
use super::row::{Limits, Row};
use super::task::Task;
use crate::Game;

/// The version of the journal, and of jobs and rows as text.
pub const VERSION: u64 = 1;

/// Where a job gets its rules.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum Rules {
    /// The game's name is a code.
    Code,
    Text(Arc<str>),
    /// Why the file gave no rules.
    Unreadable {
        error: String,
    },
}

impl Rules {
    pub fn load(&self, name: &str, settings: &Settings) -> Result<Game> {
        match self {
            Rules::Code => {
                let code = code::to_rules(name).ok_or_else(|| Error::input(format!("`{name}` is not a code")))?;
                Game::of_code(name, code?, settings)
            }
            Rules::Text(text) => Game::parse(name, text, settings),
            Rules::Unreadable { error } => Err(Error::input(error)),
        }
    }
}

/// One job of a sweep. It is displayed as one line of JSON, which [`Job::parse`] reads.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Job {
    pub(super) version: u64,
    #[serde(rename = "job")]
    pub(super) number: usize,
    pub(super) game: String,
    pub(super) rules: Rules,
    /// The text of each value.
    pub(super) params: Map<String, Value>,
    pub(super) misere: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) numeration: Option<String>,
    pub(super) task: Task,
    #[serde(flatten)]
    pub(super) limits: Limits,
}

impl Job {
    /// Reads a job that the same version of this library wrote.
    pub fn parse(line: &str) -> Result<Job> {
        let job = serde_json::from_str::<Job>(line).ok();
        let job = job.filter(|job| job.version == VERSION && job.params.values().all(Value::is_string));
        job.ok_or_else(|| Error::input("cannot read the job").help("install the same grundy on every machine"))
    }

    /// Runs the job within its own limits and the budget's. A job that fails gives a row too: the only errors are that
    /// the budget itself was cancelled or ran out of time.
    pub fn run(&self, budget: &Budget) -> Result<Row> {
        budget.check()?;
        let own = budget.with_time(Duration::from_millis(self.limits.milliseconds));
        let own = own.with_memory(self.limits.bytes.min(budget.memory()));
        let started = Instant::now();
        let load = || self.rules.load(&self.game, &self.settings())?.with_numeration(self.numeration.as_deref());
        let answer = catch_unwind(AssertUnwindSafe(|| self.task.answer(&load()?, &own)));
        // What was cut short from outside is not this job's answer, and must not be journalled as that.
        budget.check()?;
        Ok(match answer {
            Ok(answer) => {
                self.row(answer.unwrap_or_else(|error| Answer::of_error(&error)), started.elapsed(), self.limits)
            }
            Err(_) => self.lost("the job met a bug in grundy"),
        })
    }

    /// The row for a job that gave none, as when it killed its worker. A rerun tries that job again.
    pub fn lost(&self, why: &str) -> Row {
        self.row(Answer::of_error(&Error::input(why)), Duration::ZERO, Limits::default())
    }

    fn row(&self, answer: Answer, time: Duration, limits: Limits) -> Row {
        Row::new(self.number, &self.game, &self.settings(), answer, time, limits)
    }

    pub(super) fn settings(&self) -> Settings {
        let set = self.params.iter().filter_map(|(name, value)| Some((name.clone(), value.as_str()?.to_owned())));
        Settings { set: set.collect(), misere: self.misere }
    }
}

impl fmt::Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", json!(self))
    }
}
