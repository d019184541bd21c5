//! The result of a job, as a line of a journal.

use std::fmt;
use std::time::Duration;

use grundy_rules::ast::Expr;
use grundy_rules::{Error, Int, Result, Settings, syntax};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::answer::{Answer, VERDICTS};
use crate::Verdict;

/// What a job is allowed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    pub milliseconds: u64,
    pub bytes: u64,
}

/// The result of one job. It is displayed as one line of JSON, which [`Row::parse`] reads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    job: usize,
    verdict: Option<Verdict>,
    answer: String,
    limits: Limits,
    /// Kept as text, which takes a tenth of the room of a tree.
    line: String,
}

/// The line of a row. Its fields are a promise: add to them, but change none.
#[derive(Serialize, Deserialize)]
struct Line {
    job: usize,
    game: String,
    params: Value,
    verdict: String,
    answer: String,
    #[serde(flatten)]
    details: Value,
    #[serde(default)]
    seconds: f64,
    limits: Limits,
}

type Numbers = Vec<(String, i64)>;

fn params(settings: &Settings) -> Value {
    let value = |text: &String| text.parse::<i64>().map_or_else(|_| json!(text), |number| json!(Int::from(number)));
    settings.set.iter().map(|(name, text)| (name, value(text))).collect()
}

fn word(verdict: Option<Verdict>) -> String {
    verdict.map_or("error".to_owned(), |verdict| verdict.to_string())
}

impl Row {
    pub(super) fn new(
        job: usize,
        game: &str,
        settings: &Settings,
        found: Answer,
        time: Duration,
        limits: Limits,
    ) -> Row {
        let Answer { verdict, words: answer, details } = found;
        let (game, params, seconds) = (game.to_owned(), params(settings), time.as_micros() as f64 / 1e6);
        Row::of(Line { job, game, params, verdict: word(verdict), answer, details, seconds, limits }, verdict)
    }

    fn of(line: Line, verdict: Option<Verdict>) -> Row {
        Row { line: json!(line).to_string(), job: line.job, verdict, answer: line.answer, limits: line.limits }
    }

    /// Reads a line of a journal.
    pub fn parse(line: &str) -> Result<Row> {
        let read = |line: Line| {
            let mut verdicts = VERDICTS.map(Some).into_iter().chain([None]);
            verdicts.find(|&verdict| word(verdict) == line.verdict).map(|verdict| Row::of(line, verdict))
        };
        serde_json::from_str(line).ok().and_then(read).ok_or_else(|| Error::input("this is not a row of a sweep"))
    }

    /// The number of the job.
    pub fn job(&self) -> usize {
        self.job
    }

    /// `None` if the job failed. For several claims, the first of refuted, unknown, tested and proved that one has.
    pub fn verdict(&self) -> Option<Verdict> {
        self.verdict
    }

    /// The answer, or the cause of the failure, on one line.
    pub fn answer(&self) -> &str {
        &self.answer
    }

    /// The game, its params that are small numbers, and its proved formula, if it has one.
    pub(super) fn formula(&self) -> Option<(String, Numbers, Expr)> {
        let line: Line = serde_json::from_str(&self.line).ok().filter(|_| self.verdict == Some(Verdict::Proved))?;
        let number =
            |(name, value): (&String, &Value)| Some((name.clone(), value.as_i64().filter(|own| own.abs() < 1 << 24)?));
        let params = line.params.as_object()?.iter().filter_map(number).collect();
        Some((line.game, params, syntax::formula(line.details["formula"].as_str()?).ok()?))
    }

    pub(super) fn is_of(&self, game: &str, settings: &Settings) -> bool {
        serde_json::from_str::<Line>(&self.line).is_ok_and(|line| line.game == game && line.params == params(settings))
    }

    /// Whether running the job again under these limits could tell nothing new.
    pub(super) fn is_final(&self, limits: Limits) -> bool {
        matches!(self.verdict, Some(Verdict::Proved | Verdict::Refuted))
            || limits.milliseconds <= self.limits.milliseconds && limits.bytes <= self.limits.bytes
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.line)
    }
}
