//! Rechecks a certificate: a plain second decision that shares only the rule language with the prover.
//!
//! Nothing in a certificate is trusted. `read` parses it. `theorem` and `period` derive from the rules what must hold
//! of an automaton or of a period, and `claim` settles each claim from those. `play` gives them the moves, and
//! `families` reads take-and-break games off the moves. Beneath them, `conditions`, `terms` and
//! `digits` turn the language into the formulas of `formula`, which `decide` compiles with `numeration`, `runs` and `dfa`.
//! `algebra` and `recurrence` check the proofs that need no automata, `folds` those about any number of heaps, and
//! `retrograde` and `quotient` those about draws and misère sums.
#![forbid(unsafe_code)]

mod algebra;
mod claim;
mod classes;
mod conditions;
mod decide;
mod dfa;
mod digits;
mod families;
mod folds;
mod formula;
mod fraction;
mod horizon;
mod numeration;
mod period;
mod play;
mod quotient;
mod read;
pub mod recurrence;
mod reject;
mod retrograde;
mod runs;
mod terms;
#[cfg(test)]
mod tests;
mod theorem;
mod translator;

use grundy_rules::{Budget, Game, Result};

pub use claim::Settled;
use read::Block;
pub use read::{MOST_BYTES, VERSION, starts_as_one};

/// What an accepted certificate establishes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verified {
    /// The game, with the params and the play convention in force.
    pub game: Game,
    /// Each theorem, in words.
    pub theorems: Vec<String>,
    /// The claims that are settled.
    pub claims: Vec<Settled>,
    /// Whether any of it depends on the play convention in force. A quotient is always about misère play.
    pub minds_convention: bool,
}

/// Checks a certificate. `Error::Input` rejects it and says why; `Error::Limit` neither accepts nor rejects it.
pub fn verify(certificate: &[u8], budget: &Budget) -> Result<Verified> {
    let text = read::text(certificate, budget)?;
    let (game, blocks) = read::certificate(text.trim(), budget)?;
    let (mut facts, mut theorems, mut claims) = (Vec::new(), Vec::new(), Vec::new());
    let minds_convention = !blocks.iter().all(|block| matches!(block, Block::Quotient(_)));
    for block in blocks {
        let place = format!("(theorem {})", facts.len() + 1);
        let obstacle = match block {
            Block::Claim(_) | Block::Retrograde(..) => None,
            Block::Quotient(ref own) if own.period.is_none() => None,
            Block::Folds(..) => game.is_retrograde().then_some("draws or such goals"),
            Block::Period(_) if !game.endings.is_plain() => Some("draws, goals or roles"),
            _ => game.irregularity(),
        };
        if let Some(what) = obstacle {
            return Err(grundy_rules::Error::input(format!(
                "no theorem of this kind holds of a game with {what} {place}"
            )));
        }
        match block {
            Block::Theorem(text) => {
                let theorem = theorem::Theorem::check(&game, &text, budget).map_err(|error| error.context(&place))?;
                facts.push(claim::Fact::Theorem(theorem.into()));
                theorems.push(text.to_string());
            }
            Block::Retrograde(numeration, ranks) => {
                let theorem =
                    retrograde::check(&game, &numeration, &ranks, budget).map_err(|error| error.context(&place))?;
                facts.push(claim::Fact::Theorem(theorem.into()));
                theorems.push(format!(
                    "with endless play as a draw, the certificate's automaton ranks exactly the P-positions, and the \
                     winner can always lower the rank ({numeration})"
                ));
            }
            Block::Quotient(quotient) => {
                quotient.check(&game, budget).map_err(|error| error.context(&place))?;
                theorems.push(quotient.statement());
                facts.push(claim::Fact::Quotient);
            }
            Block::Recurrence(text) => {
                let own = recurrence::Recurrence::check(&game, &text, budget).map_err(|error| error.context(&place))?;
                facts.push(claim::Fact::Recurrence(own));
                theorems.push(format!("play always ends, and {}", text.formula));
            }
            Block::Period(period) => {
                period.check(&game, budget).map_err(|error| error.context(&place))?;
                theorems.push(period.statement(&game));
                facts.push(claim::Fact::Period(period));
            }
            Block::Closed(text) => {
                let closed = algebra::Closed::check(&game, &text, budget).map_err(|error| error.context(&place))?;
                facts.push(claim::Fact::Closed(closed));
                theorems.push(format!("play always ends, and {}", text.formula));
            }
            Block::Folds(formula, ranking) => {
                let folds =
                    folds::Folds::check(&game, formula, &ranking, budget).map_err(|error| error.context(&place))?;
                facts.push(claim::Fact::Folds(folds));
                theorems.push(format!("play always ends, and for any number of heaps {formula}"));
            }
            Block::Claim(text) => {
                let place = format!("(claim `{}`)", text.label);
                claims.push(claim::check(&game, &text, &facts, budget).map_err(|error| error.context(&place))?);
            }
        }
    }
    Ok(Verified { game, theorems, claims, minds_convention })
}
