//! Recurrences: a formula of the values or the outcomes, some of whose cases ask about a smaller position.
//!
//! `obligations` says what must hold for one to be true, and `unfolding` what follows from one. The prover reads both, so
//! that its refutations are of the same sentences.

mod cases;
mod obligations;
mod unfolding;

use grundy_rules::{Budget, Error, Game, Result, limits};

pub use cases::{Leaf, Recurrence};
pub use obligations::Argument;

use crate::algebra::impossible;
use crate::decide::Decider;
use crate::numeration::Numeration;
use crate::reject::ensure;
use crate::translator::{Mode, Translator};

pub(crate) struct RecurrenceText<'a> {
    pub formula: &'a str,
    pub span: Option<&'a str>,
    /// A term for each coordinate; none if the proof is by powers of two.
    pub before: Vec<&'a str>,
    pub refutations: Vec<Vec<&'a str>>,
}

impl Recurrence {
    pub(crate) fn check(game: &Game, text: &RecurrenceText, budget: &Budget) -> Result<Recurrence> {
        ensure(text.formula.len() <= limits::FILE_BYTES, "the formula is too long")?;
        let claim = game.parse_claim("", "formula", text.formula)?.formula;
        let own = Recurrence::of(game, &claim).ok_or(Error::input("the formula is no recurrence"))?;
        if text.before.is_empty() {
            ensure(text.span.is_none() && text.refutations.is_empty(), "`before` is missing")?;
            let binary = Numeration::new(vec![2], vec![1])?;
            let decider = Decider::new(&binary, budget)?;
            for (what, cond) in own.obligations_by_powers(game)? {
                let fails = Translator::new(&decider, game)?.cond(&cond, Mode::Must)?;
                ensure(!decider.is_possible([fails])?, &format!("it is false that {what}"))?;
            }
            return Ok(own);
        }
        let term = |text: &str| game.parse_term("recurrence", text);
        let argument = Argument {
            span: text.span.map(term).transpose()?,
            before: text.before.iter().map(|own| term(own)).collect::<Result<_>>()?,
        };
        let all = own.obligations(game, &argument)?;
        ensure(all.len() == text.refutations.len(), &format!("there must be {} refutations", all.len()))?;
        for ((what, cond), lines) in all.iter().zip(&text.refutations) {
            impossible(cond, &Vec::from_iter(0..game.dimension()), lines, budget)
                .map_err(|error| error.context(&format!("in showing that {what}")))?;
        }
        Ok(own)
    }
}
