//! Looking for a formula of an automaton that is already proved.

use std::sync::Arc;

use grundy_rules::Budget;

use crate::formula::ClosedForm;
use crate::guess::{Guess, Guesser};
use crate::logic::{Obstacle, with_arithmetic};
use crate::table::{self, Sample};
use crate::theorem::Theorem;
use crate::tuning;

/// The theorem with a formula for the level, from a few tables beyond `side`. Failing that, the guesses that cannot be
/// stated in the theorem's numeration, and would need a proof of their own.
pub fn describe(
    theorem: &Theorem,
    level: Option<u64>,
    side: u64,
    budget: &Budget,
) -> Result<Theorem, Vec<Arc<ClosedForm>>> {
    let (game, budget, mut foreign) = (theorem.game(), budget.with_work(tuning::DESCRIBE), Vec::new());
    let game = theorem.region().map_or_else(|| game.clone(), |region| Arc::new(region.restrict(game)));
    let Some(numeration) = theorem.automata().map(|own| &own.numeration) else { return Err(foreign) };
    let seen = table::sides(&game).take_while(|&own| own <= side).count();
    let mut guesser = Guesser::new(&game, level).after_proof(numeration, seen);
    for side in table::sides(&game).skip(seen).take(3) {
        let Ok(sample) = Sample::take(&game, level, side, &budget) else { break };
        for Guess { form, .. } in guesser.formulas(&sample, &budget) {
            let same =
                with_arithmetic(numeration, 20 * tuning::FIRST_NODES, &budget, |own| theorem.described(&form, own));
            tracing::info!(
                same = matches!(same, Ok(Some(_))),
                "compared `{:.200}` with the automaton",
                form.expr.to_string()
            );
            match same {
                Ok(Some(described)) => return Ok(described),
                Err(Obstacle::Unsupported(_)) if !foreign.contains(&form) => foreign.push(form),
                _ => {}
            }
        }
        if sample.reach().is_none() {
            break;
        }
    }
    Err(foreign)
}
