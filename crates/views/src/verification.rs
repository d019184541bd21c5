//! The answer of `verify`.

use grundy::{Game, Settled, Verdict, Verification};
use serde_json::{Value, json};

use crate::json::named;
use crate::text::{STRONG, range, verdict};

pub(crate) fn verdict_of(claim: &Settled) -> Verdict {
    if claim.counterexample.is_some() { Verdict::Refuted } else { Verdict::Proved }
}

/// As JSON. The verdict is `proved`, of the `statement`, or `rejected`.
pub fn json(found: &Verification) -> Value {
    let verified = match found {
        Verification::Accepted(verified) => verified,
        Verification::Rejected(reason) => return json!({"verdict": "rejected", "statement": null, "reason": reason}),
    };
    let claim = |claim: &Settled| {
        json!({
            "label": claim.label,
            "verdict": verdict_of(claim).to_string(),
            "claim": claim.formula,
            "counterexample": claim.counterexample.as_deref().map(named),
        })
    };
    json!({
        "verdict": "proved",
        "statement": verified.statement(),
        "rules": verified.game.source(),
        "params": verified.game.params().into_iter().collect::<Value>(),
        "all": verified.game.given().map(|(params, _)| params),
        "given": verified.game.given().map(|(_, given)| given),
        "play": if verified.game.is_misere() { "misere" } else { "normal" },
        "theorems": verified.theorems,
        "claims": verified.claims.iter().map(claim).collect::<Value>(),
    })
}

/// A certificate comes from a stranger, so it must not steer the terminal, or reorder what is shown.
pub(crate) fn harmless(text: &str) -> String {
    let steers =
        |c: char| c.is_control() && c != '\t' || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(steers, "\u{fffd}")
}

/// The sentence before the rules of an accepted certificate.
pub(crate) fn acceptance(game: &Game) -> String {
    let play = format!("{} play", if game.is_misere() { "misère" } else { "normal" });
    let params = game.params().into_iter().map(|(name, value)| format!("{name} = {value}"));
    let notes: Vec<String> = range(game).into_iter().chain(params).chain([play]).collect();
    format!("The certificate is accepted. For these rules ({}):", notes.join(", "))
}

/// The rules, and what is established of them.
pub fn text(found: &Verification) -> String {
    let verified = match found {
        Verification::Accepted(verified) => verified,
        Verification::Rejected(reason) => return format!("{STRONG}rejected{STRONG:#}: {}", harmless(reason)),
    };
    let mut lines = vec![harmless(&acceptance(&verified.game))];
    lines.extend(verified.rules().lines().map(|line| format!("  {}", harmless(line))));
    lines
        .extend(verified.theorems.iter().map(|theorem| format!("{}: {}", verdict(Verdict::Proved), harmless(theorem))));
    for claim in &verified.claims {
        lines.push(format!("{}: {STRONG}{}{STRONG:#}", verdict(verdict_of(claim)), harmless(&claim.formula)));
        let values =
            claim.counterexample.iter().flatten().map(|(name, value)| format!("{name} = {value}")).collect::<Vec<_>>();
        lines.extend((!values.is_empty()).then(|| format!("  fails at {}", values.join(", "))));
    }
    lines.join("\n")
}
