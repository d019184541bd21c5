//! What a task found. The fields are those of the commands' JSON, and a promise: add to them, but change none.

use grundy_rules::{Error, Int};
use serde_json::{Value, json};

use crate::{Finding, Pattern, Period, Proof, Verdict};

/// The worst first.
pub const VERDICTS: [Verdict; 4] = [Verdict::Refuted, Verdict::Unknown, Verdict::Tested, Verdict::Proved];

/// The part of a row that depends on the task.
pub struct Answer {
    pub verdict: Option<Verdict>,
    /// Games with the same words are grouped, so these say nothing of how the answer was found.
    pub words: String,
    pub details: Value,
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
        let named = |values: &Vec<(String, Int)>| values.iter().map(|(name, value)| (name, json!(value))).collect();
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
pub fn message(error: &Error) -> String {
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
