//! The search for a law: each guess is fitted to one table, and must then hold on one four times as large.

use std::sync::Arc;

use grundy_rules::ast::Expr;
use grundy_rules::{Budget, Game, Int};

use super::guesser::Guesser;
use super::{recurrences, valuations};
use crate::formula::factors::Sieve;
use crate::formula::{Law, claim_of};
use crate::table::Sample;
use crate::trees::is_parametric;
use crate::tuning;

/// A law, and the largest number of the box in which it holds; 0 if no table could test it.
pub type Tested = (Arc<Law>, u64);

/// A law of the values, or else of the outcomes. With `any_formula`, the guessers of closed forms have their turn too.
pub fn law(game: &Game, is_function: bool, any_formula: bool, budget: &Budget) -> Option<Tested> {
    (game.list.is_none() && !game.is_retrograde() && (!is_function || game.offers_grundy())).then_some(())?;
    let level = (!is_function).then_some(0);
    let read = |body: Expr| Law::new(game, claim_of(level, body));
    let by_rule = law_of_rules(game, is_function);
    if is_parametric(game) {
        return by_rule.map(|law| (law, 0));
    }
    let sides: &[u64] = match (game.dimension(), is_function) {
        (1, true) => &[256, 1024, 4096, 16_384],
        (1, false) => &[1024, 4096, 1 << 14, 1 << 20, 1 << 22],
        (2, true) => &[32, 64],
        (3, true) => &[12, 24],
        _ => return None,
    };
    let own = budget.share(0.5).with_work(tuning::LAW_TABLES);
    let samples: Vec<Sample> = sides.iter().map_while(|&side| Sample::take(game, level, side, &own).ok()).collect();
    let [.., small, large] = &samples[..] else { return None };
    let holds = |law: Arc<Law>| holds(game, &law, large, budget).then_some(law);
    let fitted = || match (game.dimension(), is_function) {
        (1, false) => recurrences::outcomes(game, small).and_then(read).and_then(holds),
        (1, true) => (valuations::formula(game, small).and_then(read).and_then(holds))
            .or_else(|| recurrences::values(game, small).and_then(read).and_then(holds))
            .or_else(|| {
                let (body, factored) = valuations::of_factors(game, small, budget)?;
                Law::with_sieve(game, claim_of(None, body), Some(factored)).and_then(holds)
            }),
        _ => valuations::formula(game, small).and_then(read).and_then(holds),
    };
    let closed = || {
        let guesses = any_formula.then(|| Guesser::new(game, level).formulas(&samples[0], budget))?;
        let short = guesses.into_iter().filter(|guess| guess.form.expr.size() <= tuning::GUESS_FORMULA);
        short.filter_map(|guess| Law::new(game, guess.form.expr.clone())).find_map(holds)
    };
    Some((closed().or_else(fitted).or_else(|| by_rule.and_then(holds))?, large.reach()?))
}

/// The law that the rules suggest without any table.
pub fn law_of_rules(game: &Game, is_function: bool) -> Option<Arc<Law>> {
    Law::new(game, claim_of((!is_function).then_some(0), recurrences::of_limit(game, is_function)?))
}

fn holds(game: &Game, law: &Law, sample: &Sample, budget: &Budget) -> bool {
    let gives = |position: &[u64], value: u64| {
        law.value(&Vec::from_iter(position.iter().map(|&own| Int::from(own))), budget) == Ok(value.into())
    };
    let Some(reach) = sample.reach() else { return false };
    if let Some(factored) = &law.factored {
        let Ok(sieve) = Sieve::new(reach as u32, budget) else { return false };
        let (first, later) = (sample.points().take(64), sample.points().filter(|point| point[0] > 0));
        return { first }.all(|point| gives(&point[..1], point[1])) && { later }
            .all(|point| factored.of(point[0] as u32, &sieve) == point[1] as i64);
    } else if law.recurrence.is_function {
        return sample
            .points()
            .all(|point| point.split_last().is_some_and(|(value, position)| gives(position, *value)));
    }
    // Far out, only the heaps near the P-positions are tried.
    let near = sample.numbers.iter().rev().take(500).flat_map(|&cold| cold.saturating_sub(3)..=reach.min(cold + 3));
    let mut heaps =
        (0..=reach.min(4095)).chain(near).filter(|&heap| game.is_position(&[heap.into()], budget) == Ok(true));
    heaps.all(|heap| gives(&[heap], u64::from(sample.numbers.binary_search(&heap).is_err())))
}
