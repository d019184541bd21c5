//! A formula for the drawn positions.

use grundy_rules::ast::{Connective, Expr};
use grundy_rules::{Budget, Ending};

use super::lemma::{self, Lemma};
use crate::guess::Guesser;
use crate::search::Study;
use crate::table::{self, Sample};
use crate::theorem::Theorem;
use crate::tuning;

/// `not D`, or `D iff …`.
pub fn draws(study: &mut Study, theorem: &Theorem, budget: &Budget) -> Option<Lemma> {
    let (game, budget, drawn) = (theorem.game(), budget.with_work(tuning::DESCRIBE), || Expr::name("D"));
    let mut prove = |claim| lemma::prove(study, "draws", claim, &budget.with_work(tuning::FIRST_PROOF)).ok();
    if game.declares("D") {
        return None;
    }
    // The guessers take any set for the P-positions.
    let mut guesser = Guesser::new(game, Some(0)).after_proof(&theorem.automata()?.numeration, 0);
    prove(!drawn()).or_else(|| {
        let samples =
            table::sides(game).take(4).map_while(|side| Sample::of_ending(game, Ending::Draw, side, &budget).ok());
        let bodies =
            samples.flat_map(|sample| guesser.formulas(&sample, &budget)).filter_map(|guess| guess.form.body());
        bodies
            .filter(|body| body.tokens() <= tuning::LONG_TOKENS)
            .find_map(|body| prove(drawn().connect(Connective::Iff, body)))
    })
}
