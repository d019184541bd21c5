//! Claims that the program makes up, and proves before it shows them.

use grundy_rules::Budget;
use grundy_rules::ast::Expr;

use crate::answer::check::{Reasoning, Statement, decide};
use crate::search::Study;

/// A proved claim.
#[derive(Clone, Debug)]
pub struct Lemma {
    /// Its name in the certificate.
    pub label: String,
    pub claim: Expr,
    pub reasoning: Reasoning,
}

/// The error is the least counterexample, unless that is huge or the claim was not decided.
pub fn prove(study: &mut Study, label: &str, claim: Expr, budget: &Budget) -> Result<Lemma, Option<Vec<i32>>> {
    let game = study.game.clone();
    let read = game.parse_claim(label, "formula", &claim.to_string()).map_err(|_| None)?;
    let decided = decide(study, &Statement::new(&game, &read), budget).ok().and_then(Result::ok);
    tracing::info!(fails = ?decided.as_ref().map(|own| &own.counterexample), "tried `{:.300}`", read.text);
    match decided.ok_or(None).map(|own| (own.counterexample, own.reasoning))? {
        (None, reasoning) => Ok(Lemma { label: label.to_owned(), claim, reasoning }),
        (Some(values), _) => {
            Err(values.iter().map(|value| value.to_i64().filter(|own| *own < 1 << 24).map(|own| own as i32)).collect())
        }
    }
}
