//! What a job found. The fields are those of the commands' JSON, and a promise: add to them, but change none.

use std::fmt;
use std::time::Duration;

use grundy_rules::{Error, Int, Result};
use serde_json::{Value, json};

use super::job::{Job, milliseconds};
use crate::{Finding, Pattern, Period, Proof, Verdict};

/// The worst first.
const VERDICTS: [Verdict; 4] = [Verdict::Refuted, Verdict::Unknown, Verdict::Tested, Verdict::Proved];

/// The result of one job. It is displayed as one line of JSON, which [`Row::parse`] reads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    job: usize,
    verdict: Option<Verdict>,
    answer: String,
    /// The milliseconds and bytes that the job was allowed.
    limits: (u64, u64),
    /// Kept as text, which takes a tenth of the room of a tree.
    line: String,
}

/// The part of a row that depends on the task.
pub(super) struct Answer {
    verdict: Option<Verdict>,
    /// Games with the same words are grouped, so these say nothing of how the answer was found.
    words: String,
    details: Value,
}

impl Answer {
    pub fn of_proof(proof: &Proof) -> Answer {
        let words = match (proof.formula.as_ref().or(proof.guess.as_ref()), proof.period, proof.states) {
            (Some(formula), ..) => formula.clone(),
            (None, Some(pattern), _) => pattern_words(pattern),
            (None, None, Some(_)) => "an automaton, with no short formula".to_owned(),
            (None, None, None) => "no pattern".to_owned(),
        };
        // The words of an unproved guess must not stand beside the verdict `unknown`.
        let words = if proof.partial.is_empty() { words } else { format!("in part: {}", proof.partial.join("; ")) };
        let details = json!({
            "formula": proof.formula,
            "numeration": proof.numeration,
            "states": proof.states,
            "partial": proof.partial,
            "guess": proof.guess,
            "tested_to": proof.tested_to,
            "reason": proof.reason,
        });
        Answer { verdict: Some(proof.verdict), words, details }
    }

    pub fn of_findings(findings: &[Finding]) -> Answer {
        let verdict = VERDICTS.into_iter().find(|&verdict| findings.iter().any(|own| own.verdict == verdict));
        let words = match findings {
            [only] => only.claim.clone(),
            _ => findings.iter().map(|own| format!("{} is {}", own.label, own.verdict)).collect::<Vec<_>>().join(", "),
        };
        let named = |values: &Vec<(String, Int)>| values.iter().map(|(name, value)| (name, integer(value))).collect();
        let claim = |own: &Finding| {
            let counterexample: Option<Value> = own.counterexample.as_ref().map(named);
            json!({
                "label": own.label,
                "claim": own.claim,
                "verdict": own.verdict.to_string(),
                "counterexample": counterexample,
                "tested_to": own.tested_to,
            })
        };
        let details = json!({"claims": findings.iter().map(claim).collect::<Value>()});
        Answer { verdict, words, details }
    }

    pub fn of_period(found: &Period) -> Answer {
        let details = json!({
            "preperiod": found.pattern.map(|pattern| pattern.preperiod),
            "period": found.pattern.map(|pattern| pattern.period),
            "saltus": found.pattern.map(|pattern| pattern.saltus),
            "computed_to": found.computed_to,
            "largest": found.statistics.largest,
            "reason": found.reason,
        });
        let words = found.pattern.map_or("no period".to_owned(), pattern_words);
        Answer { verdict: Some(found.verdict), words, details }
    }

    pub fn of_error(error: &Error) -> Answer {
        let (verdict, details) = match error {
            Error::Limit(limit) => (Some(Verdict::Unknown), json!({"reason": limit.to_string()})),
            Error::Input(diagnostic) => (None, json!({"error": diagnostic.to_string()})),
        };
        Answer { verdict, words: message(error), details }
    }
}

/// The cause, on one line.
pub(super) fn message(error: &Error) -> String {
    match error {
        Error::Input(diagnostic) => diagnostic.message().to_owned(),
        Error::Limit(limit) => limit.to_string().lines().next().unwrap_or_default().to_owned(),
    }
}

fn pattern_words(Pattern { preperiod, period, saltus }: Pattern) -> String {
    let rise = if saltus > 0 { format!(" and saltus {saltus}") } else { String::new() };
    let from = if preperiod > 0 { format!(" from heap {preperiod}") } else { String::new() };
    format!("period {period}{rise}{from}")
}

/// Above 2^53, a decimal string.
fn integer(value: &Int) -> Value {
    value.to_i64().filter(|small| small.unsigned_abs() <= 1 << 53).map_or_else(|| value.to_string().into(), Value::from)
}

fn params(job: &Job) -> Value {
    let value = |text: &String| text.parse::<i64>().map_or_else(|_| json!(text), |number| integer(&number.into()));
    job.settings.set.iter().map(|(name, text)| (name, value(text))).collect()
}

impl Row {
    pub(super) fn new(job: &Job, Answer { verdict, words, details }: Answer, time: Duration) -> Row {
        let limits = (milliseconds(job.time_limit), job.memory_limit);
        let mut row = json!({
            "job": job.number,
            "game": job.game,
            "params": params(job),
            "verdict": verdict.map_or("error".to_owned(), |verdict| verdict.to_string()),
            "answer": words,
        });
        details.as_object().into_iter().flatten().for_each(|(field, value)| row[field] = value.clone());
        row["seconds"] = json!(time.as_micros() as f64 / 1e6);
        row["limits"] = json!({"milliseconds": limits.0, "bytes": limits.1});
        Row { job: job.number, verdict, answer: words, limits, line: row.to_string() }
    }

    /// Reads a line of a journal.
    pub fn parse(line: &str) -> Result<Row> {
        let read = |row: Value| {
            let verdict = match row["verdict"].as_str()? {
                "error" => None,
                word => Some(VERDICTS.into_iter().find(|verdict| verdict.to_string() == word)?),
            };
            Some(Row {
                job: row["job"].as_u64()?.try_into().ok()?,
                verdict,
                answer: row["answer"].as_str()?.to_owned(),
                limits: (row["limits"]["milliseconds"].as_u64()?, row["limits"]["bytes"].as_u64()?),
                line: row.to_string(),
            })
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

    pub(super) fn is_of(&self, job: &Job) -> bool {
        serde_json::from_str::<Value>(&self.line)
            .is_ok_and(|row| row["game"] == job.game && row["params"] == params(job))
    }

    /// Whether running the job again under these limits could tell nothing new.
    pub(super) fn is_final(&self, time: Duration, memory: u64) -> bool {
        matches!(self.verdict, Some(Verdict::Proved | Verdict::Refuted))
            || milliseconds(time) <= self.limits.0 && memory <= self.limits.1
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.line)
    }
}
