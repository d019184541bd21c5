//! Proofs of laws. The checker's crate says what their obligations are; here they are refuted.

use grundy_algebra::{Decision, Problem};
use grundy_automata::Numeration;
use grundy_checker::recurrence::{Argument, Leaf};
use grundy_rules::ast::Expr;
use grundy_rules::ir::{Cond, Slot, Term};
use grundy_rules::raise::Names;
use grundy_rules::{Budget, Game};

use crate::formula::{self, Law};
use crate::guess::recurrences::largest_take;
use crate::logic::{Mode, Translator, with_arithmetic};
use crate::tuning;

/// The steps that refute a condition on these slots.
pub fn refutation(game: &Game, cond: Cond, free: &[Slot], budget: &Budget) -> Option<String> {
    match (Problem { cond, free, params: game.free_params(), expansion: &|_| None }).decide(Cond::Const(true), budget) {
        Ok(Decision::Impossible(steps)) => Some(steps.to_string()),
        _ => None,
    }
}

/// What follows the formula in a certificate, if the law is proved.
pub fn prove(game: &Game, law: &Law, budget: &Budget) -> Option<String> {
    if let Ok(all) = law.recurrence.obligations_by_powers(game) {
        let is_impossible = |(_, cond): &(String, Cond)| {
            with_arithmetic(&Numeration::binary(), 100 * tuning::FIRST_NODES, budget, |arithmetic| {
                let fails = Translator::new(arithmetic, game, None).ok()?.cond(cond, Mode::Must).ok()?;
                arithmetic.satisfiable(&fails).ok()
            }) == Some(false)
        };
        return all.iter().all(is_impossible).then(String::new);
    }
    let heaps = &formula::coordinates(game)[game.free_params()..];
    let lowered = |place: usize| {
        Vec::from_iter(
            heaps.iter().enumerate().map(|(own, name)| if own == place { name.clone() - 1 } else { name.clone() }),
        )
    };
    let spans = spans(game, law).into_iter().map(Some).chain([None]);
    let mut arguments = spans.flat_map(|span| (0..heaps.len()).map(move |place| (span.clone(), lowered(place))));
    law.recurrence.recurs().then_some(())?;
    arguments.find_map(|(span, before)| {
        let terms = |exprs: &[Expr]| exprs.iter().map(|own| formula::term(game, own)).collect::<Option<Vec<Term>>>();
        let argument = Argument { span: terms(span.as_slice())?.pop(), before: terms(&before)? };
        let mut text = String::from_iter(
            span.iter().map(|own| format!("span {own}\n")).chain(before.iter().map(|own| format!("before {own}\n"))),
        );
        for (what, cond) in law.recurrence.obligations(game, &argument).ok()? {
            let steps = refutation(game, cond, &Vec::from_iter(0..game.dimension()), &budget.share(0.5));
            tracing::debug!(is_met = steps.is_some(), span = span.as_ref().map(Expr::to_string), "{what}");
            text += &format!("refutation\n{}", steps?);
        }
        Some(text)
    })
}

/// Guesses at the largest value so far: the base cases that rise, the least of those, or the most that a move takes.
fn spans(game: &Game, law: &Law) -> Vec<Expr> {
    let bases =
        law.recurrence.cases.iter().filter_map(|(_, leaf)| if let Leaf::Base(term) = leaf { Some(term) } else { None });
    let raised = |term: &Term| term.constant().is_none().then(|| Names::new(game).term(term))?;
    let mut spans: Vec<Expr> = bases.filter_map(raised).collect();
    if spans.len() > 1 {
        spans.insert(0, Expr::call("min", spans.clone()));
    }
    spans.extend(largest_take(game).and_then(raised).filter(|own| !spans.contains(own)));
    if law.recurrence.is_function { spans } else { Vec::new() }
}
