//! One game and one question, complete enough to be answered on another machine.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use grundy_rules::{Budget, Error, Result, Settings, code};
use serde_json::{Value, json};

use super::VERSION;
use super::row::{Answer, Row};
use crate::{Game, Goal, PeriodOptions, ProveOptions};

/// What a sweep asks of each game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Task {
    /// [`Game::prove`].
    Prove(Goal),
    /// [`Checker::check`](crate::Checker::check), on the claims that [`Game::pick_claims`] gives.
    Check {
        /// Labels of claims in the rules.
        only: Vec<String>,
        /// Further claims.
        claims: Vec<String>,
        /// The bound of the fallback test.
        to: Option<u64>,
    },
    /// [`Game::period`].
    Period {
        /// The largest heap to compute.
        to: Option<u64>,
    },
}

impl Task {
    /// The task called `prove`, `check` or `period`, from options that a user gave; one that does not apply is an error.
    /// Without a name it is `check` if any claim is named, and otherwise `prove`.
    pub fn choose(
        name: Option<&str>,
        goal: Option<Goal>,
        only: Vec<String>,
        claims: Vec<String>,
        to: Option<u64>,
    ) -> Result<Task> {
        let has_claims = !only.is_empty() || !claims.is_empty();
        let name = name.unwrap_or(if has_claims { "check" } else { "prove" });
        let stray = |options: &str| Err(Error::input(format!("{options} to a sweep that runs `{name}`")));
        match name {
            "check" | "period" if goal.is_some() => stray("`grundy` and `value` do not apply"),
            "prove" | "period" if has_claims => stray("claims do not apply"),
            "prove" if to.is_some() => stray("`to` does not apply"),
            "prove" => Ok(Task::Prove(goal.unwrap_or_default())),
            "check" => Ok(Task::Check { only, claims, to }),
            "period" => Ok(Task::Period { to }),
            _ => Err(Error::input(format!("a sweep runs `prove`, `check` or `period`, and not `{name}`"))),
        }
    }

    pub(super) fn to_json(&self) -> Value {
        match self {
            Task::Prove(Goal::Outcomes) => json!({"run": "prove"}),
            Task::Prove(Goal::Grundy) => json!({"run": "prove", "grundy": true}),
            Task::Prove(Goal::Value(value)) => json!({"run": "prove", "value": value}),
            Task::Check { only, claims, to } => json!({"run": "check", "only": only, "claims": claims, "to": to}),
            Task::Period { to } => json!({"run": "period", "to": to}),
        }
    }

    fn from_json(task: &Value) -> Option<Task> {
        let to = task["to"].as_u64();
        match task["run"].as_str()? {
            "prove" if task["grundy"] == true => Some(Task::Prove(Goal::Grundy)),
            "prove" => Some(Task::Prove(task["value"].as_u64().map_or(Goal::Outcomes, Goal::Value))),
            "check" => Some(Task::Check { only: strings(&task["only"])?, claims: strings(&task["claims"])?, to }),
            "period" => Some(Task::Period { to }),
            _ => None,
        }
    }

    fn answer(&self, game: &Game, budget: &Budget) -> Result<Answer> {
        match self {
            Task::Prove(goal) => {
                Ok(Answer::of_proof(&game.prove(&ProveOptions { goal: *goal, ..ProveOptions::default() }, budget)?))
            }
            Task::Check { only, claims, to } => {
                let (claims, mut checker) = (game.pick_claims(only, claims)?, game.checker());
                // Each claim has an equal share of the time that the earlier ones left.
                let share =
                    |left| budget.with_time(budget.remaining().map_or(Duration::MAX, |time| time / left as u32));
                let findings = (claims.iter().zip((1..=claims.len()).rev()))
                    .map(|(claim, left)| checker.check(claim, *to, &share(left)));
                Ok(Answer::of_findings(&findings.collect::<Result<Vec<_>>>()?))
            }
            Task::Period { to } => {
                Ok(Answer::of_period(&game.period(&PeriodOptions { to: *to, ..PeriodOptions::default() }, budget)?))
            }
        }
    }
}

fn strings(list: &Value) -> Option<Vec<String>> {
    list.as_array()?.iter().map(|item| item.as_str().map(str::to_owned)).collect()
}

/// Where a job gets its rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Rules {
    /// The game's name is a code.
    Code,
    Text(Arc<str>),
    /// Why the file gave no rules.
    Unreadable(String),
}

impl Rules {
    pub fn load(&self, name: &str, settings: &Settings) -> Result<Game> {
        match self {
            Rules::Code => {
                let code = code::to_rules(name).ok_or_else(|| Error::input(format!("`{name}` is not a code")))?;
                Game::of_code(name, code?, settings)
            }
            Rules::Text(text) => Game::parse(name, text, settings),
            Rules::Unreadable(why) => Err(Error::input(why)),
        }
    }

    pub fn to_json(&self) -> Value {
        match self {
            Rules::Code => Value::Null,
            Rules::Text(text) => json!(**text),
            Rules::Unreadable(why) => json!({"error": why}),
        }
    }

    fn from_json(rules: &Value) -> Option<Rules> {
        match rules {
            Value::Null => Some(Rules::Code),
            Value::String(text) => Some(Rules::Text(text.as_str().into())),
            _ => Some(Rules::Unreadable(rules["error"].as_str()?.to_owned())),
        }
    }
}

/// One job of a sweep. It is displayed as one line of JSON, which [`Job::parse`] reads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Job {
    pub(super) number: usize,
    pub(super) game: String,
    pub(super) rules: Rules,
    pub(super) settings: Settings,
    pub(super) task: Task,
    pub(super) time_limit: Duration,
    pub(super) memory_limit: u64,
}

impl Job {
    /// Reads a job that the same version of this library wrote.
    pub fn parse(line: &str) -> Result<Job> {
        let read = |job: Value| {
            let param = |(name, value): (&String, &Value)| Some((name.clone(), value.as_str()?.to_owned()));
            let set = job["params"].as_object()?.iter().map(param).collect::<Option<_>>()?;
            Some(Job {
                number: job["job"].as_u64()?.try_into().ok()?,
                game: job["game"].as_str()?.to_owned(),
                rules: Rules::from_json(&job["rules"])?,
                settings: Settings { set, misere: job["misere"].as_bool()? },
                task: Task::from_json(&job["task"])?,
                time_limit: Duration::from_millis(job["milliseconds"].as_u64()?),
                memory_limit: job["bytes"].as_u64()?,
            })
        };
        let job = serde_json::from_str::<Value>(line).ok().filter(|job| job["version"] == VERSION).and_then(read);
        job.ok_or_else(|| Error::input("cannot read the job").help("install the same grundy on every machine"))
    }

    /// Runs the job within its own limits and the budget's. A job that fails gives a row too: the only errors are that
    /// the budget itself was cancelled or ran out of time.
    pub fn run(&self, budget: &Budget) -> Result<Row> {
        budget.check()?;
        let own = budget.with_time(self.time_limit).with_memory(self.memory_limit.min(budget.memory()));
        let started = Instant::now();
        let answer =
            catch_unwind(AssertUnwindSafe(|| self.task.answer(&self.rules.load(&self.game, &self.settings)?, &own)));
        // What was cut short from outside is not this job's answer, and must not be journalled as that.
        budget.check()?;
        Ok(match answer {
            Ok(answer) => Row::new(self, answer.unwrap_or_else(|error| Answer::of_error(&error)), started.elapsed()),
            Err(_) => self.lost("the job met a bug in grundy"),
        })
    }

    /// The row for a job that gave none, as when it killed its worker. A rerun tries that job again.
    pub fn lost(&self, why: &str) -> Row {
        let unspent = Job { time_limit: Duration::ZERO, memory_limit: 0, ..self.clone() };
        Row::new(&unspent, Answer::of_error(&Error::input(why)), Duration::ZERO)
    }
}

pub(super) fn milliseconds(time: Duration) -> u64 {
    time.as_nanos().div_ceil(1_000_000).try_into().unwrap_or(u64::MAX)
}

impl fmt::Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let job = json!({
            "version": VERSION,
            "job": self.number,
            "game": self.game,
            "rules": self.rules.to_json(),
            "params": self.settings.set.iter().cloned().collect::<Value>(),
            "misere": self.settings.misere,
            "task": self.task.to_json(),
            "milliseconds": milliseconds(self.time_limit),
            "bytes": self.memory_limit,
        });
        write!(f, "{job}")
    }
}
