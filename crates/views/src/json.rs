//! Answers as JSON objects. Their fields are a promise: add to them, but change none.

use grundy::{Finding, Int, Proof};
use serde_json::{Value, json};

/// An object of integers.
pub(crate) fn named(values: &[(String, Int)]) -> Value {
    values.iter().map(|(name, value)| (name, json!(value))).collect()
}

/// One case of a strategy.
pub fn case(case: &grundy::Case) -> Value {
    let with: Value = case.with.iter().map(|(name, value)| (name, json!(value))).collect();
    json!({"when": case.when, "to": case.to, "rule": case.rule, "with": with})
}

fn conjecture(own: &grundy::Conjecture) -> Value {
    let figure = |number: f64| if number.fract() == 0.0 { json!(number as i64) } else { json!(number) };
    let figures: Value = own.figures.iter().map(|&(name, number)| (name, figure(number))).collect();
    json!({"kind": own.kind, "statement": own.statement, "figures": figures, "fitted_to": own.fitted_to, "tested_to": own.tested_to})
}

/// The answer of `prove`.
pub fn proof(proof: &Proof) -> Value {
    json!({
        "verdict": proof.verdict.to_string(),
        "formula": proof.formula,
        "latex": proof.formula.as_deref().map(crate::latex),
        "draws": proof.draws,
        "openings": proof.openings,
        "strategy": proof.strategy.as_ref().and_then(|own| own.as_ref().ok()).map(|cases| cases.iter().map(case).collect::<Value>()),
        "numeration": proof.numeration,
        "states": proof.states,
        "period": proof.period.map(|own| json!({"preperiod": own.preperiod, "period": own.period, "saltus": own.saltus})),
        "ranking": proof.ranking,
        "first": proof.first,
        "partial": proof.partial,
        "guess": proof.guess,
        "tested_to": proof.tested_to,
        "conjectures": proof.conjectures.iter().map(conjecture).collect::<Value>(),
        "reason": proof.reason,
        "checked": proof.checked,
    })
}

/// One claim in the answer of `check`.
pub fn finding(finding: &Finding) -> Value {
    json!({
        "label": finding.label,
        "verdict": finding.verdict.to_string(),
        "counterexample": finding.counterexample.as_deref().map(named),
        "tested_to": finding.tested_to,
        "claim": finding.claim,
        "reason": finding.reason,
    })
}

/// The answer of `check`.
pub fn findings(findings: &[Finding]) -> Value {
    json!({"claims": findings.iter().map(finding).collect::<Value>()})
}

/// `theorem`, `table` or `guess`.
pub fn basis(basis: grundy::Basis) -> &'static str {
    match basis {
        grundy::Basis::Theorem => "theorem",
        grundy::Basis::Guess => "guess",
        _ => "table",
    }
}

/// The answer of `count`.
pub fn count(count: &grundy::Count) -> Value {
    let number = |count: &Option<Int>| count.as_ref().map_or(json!("infinite"), |count| json!(count));
    let mut answer = json!({"count": number(&count.count), "sum": count.sum, "basis": basis(count.basis)});
    if let Some(groups) = &count.by {
        answer["by"] =
            groups.iter().map(|group| json!({"value": group.value, "count": number(&group.count)})).collect();
    }
    answer
}
