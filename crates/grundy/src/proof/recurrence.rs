//! Proofs of laws. The checker's crate says what their obligations are; here they are refuted.

use grundy_algebra::{Decision, Problem};
use grundy_automata::Numeration;
use grundy_checker::recurrence::{Argument, Leaf};
use grundy_rules::ast::Expr;
use grundy_rules::ir::{Cond, Slot, Term};
use grundy_rules::raise::Names;
use grundy_rules::{Budget, Game};

use crate::formula::{self, Law};
use crate::guess::recurrences::{largest_take, running_maximum};
use crate::logic::{Mode, Translator, with_arithmetic};
use crate::trees::is_parametric;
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
    // Past the last place, nothing is lowered.
    let lowered = |place: usize| {
        Vec::from_iter(
            heaps.iter().enumerate().map(|(own, name)| if own == place { name.clone() - 1 } else { name.clone() }),
        )
    };
    let spans = spans(game, law, budget).into_iter().map(Some).chain([None]);
    let mut arguments = spans.flat_map(|span| (0..=heaps.len()).map(move |place| (span.clone(), lowered(place))));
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

/// Guesses at the largest value so far: what the law's first values show, the base cases that rise, the least of those,
/// or the most that a move takes.
fn spans(game: &Game, law: &Law, budget: &Budget) -> Vec<Expr> {
    let bases =
        law.recurrence.cases.iter().filter_map(|(_, leaf)| if let Leaf::Base(term) = leaf { Some(term) } else { None });
    let raised = |term: &Term| term.constant().is_none().then(|| Names::new(game).term(term))?;
    let mut spans: Vec<Expr> = bases.filter_map(raised).collect();
    if spans.len() > 1 {
        spans.insert(0, Expr::call("min", spans.clone()));
    }
    spans.extend(largest_take(game).and_then(raised).filter(|own| !spans.contains(own)));
    if game.dimension() == 1 && law.recurrence.is_function && !is_parametric(game) {
        let value = |heap: u64| {
            let is_position = game.is_position(&[heap.into()], budget) == Ok(true);
            is_position.then(|| law.value(&[heap.into()], budget).ok()?.to_i64()).flatten().unwrap_or(-1)
        };
        let seen = running_maximum(game, &Vec::from_iter((0..1024).map(value)));
        spans.retain(|own| Some(own) != seen.as_ref());
        spans.splice(..0, seen);
    }
    if law.recurrence.is_function { spans } else { Vec::new() }
}

#[cfg(test)]
mod tests {
    use grundy_rules::eval::Evaluator;
    use grundy_rules::reference::Reference;
    use grundy_rules::syntax;

    use super::*;

    /// Nearly right recurrences are the likeliest to slip through an obligation that is too weak.
    #[test]
    fn no_false_recurrence_is_proved() {
        let mut verdicts = Vec::new();
        for seed in 0..200u64 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let (modulus, mut more) = (2 + seed % 3, || [0, 0, 0, 0, 0, 0, 1, -1][rng.usize(..8)]);
            let (limit, below) =
                (format!("(n + {}) // {modulus}", more()), format!("n - n // {modulus} - 1 + {}", more()));
            let (moves, claim) = match seed % 4 {
                0 => (
                    format!("n - {limit}..n - 1"),
                    format!("P iff n <= {} or n % {modulus} != 0 and P({below})", more()),
                ),
                1 => (
                    format!("0..{limit} if m < n"),
                    format!("G == if n <= {} then 0 else G(n // {modulus} + {}) + 1", more(), more()),
                ),
                _ => (
                    format!("n - {limit}..n - 1"),
                    format!(
                        "G == if (n + {}) % {modulus} == 0 then n // {modulus} + {} else G({below})",
                        more(),
                        more()
                    ),
                ),
            };
            let rules =
                format!("position n\n{}move (m) for m in {moves}", if more() < 0 { "play misere\n" } else { "" });
            let (game, budget) = (Game::load("test", &rules, &Default::default()).unwrap(), Budget::default());
            let Some(law) = Law::new(&game, syntax::formula(&claim).unwrap()) else { continue };
            let is_proved = prove(&game, &law, &budget.with_work(500_000_000)).is_some();
            let mut reference = Reference::new(&game, &budget);
            let holds = |heap: u64| {
                Evaluator::with_oracle(&[heap.into()], &budget, &mut reference).holds(&law.recurrence.claim).unwrap()
            };
            assert!(!is_proved || (0..200).all(holds), "{claim}\n{rules}");
            verdicts.push(is_proved);
        }
        let proved = verdicts.iter().filter(|&&own| own).count();
        assert!((30..verdicts.len() - 30).contains(&proved), "{proved} of {}", verdicts.len());
    }
}
