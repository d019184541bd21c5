//! What can be said when the whole goal was not proved: lower levels, rows, and a guess.

use std::sync::Arc;

use grundy_rules::ast::{Expr, Form};
use grundy_rules::{Budget, Error, Game, Result};

use super::check::tested_to;
use crate::formula::{ClosedForm, Region};
use crate::guess::{Guesser, Tested};
use crate::logic::{limited, section};
use crate::search::{Request, Setback, Study};
use crate::table::{self, Sample};
use crate::theorem::Theorem;
use crate::{Goal, tuning};

#[derive(Default)]
pub struct Salvage {
    /// Proved claims.
    pub partial: Vec<Expr>,
    /// A claim, and the box on which it was tested.
    pub guess: Option<(Expr, u64)>,
}

/// `law` is one that was guessed for the goal.
pub fn salvage(
    study: &mut Study,
    request: &Request,
    setback: &Setback,
    law: Option<Tested>,
    budget: &Budget,
) -> Result<Salvage> {
    let (budget, mut saved) = (budget.share(0.1).with_work(tuning::SALVAGE), Salvage::default());
    let guess = if study.game.family.is_some() {
        saved.partial.clone_from(&setback.tried.partial);
        setback.tried.guess.clone()
    } else if setback.tried.table_to.is_none() {
        steady_guess(&study.game, request.goal.level(), &budget.share(0.5))?
    } else {
        if request.goal == Goal::Grundy {
            let _partly = study.theorem(&Request { goal: Goal::Outcomes, ..request.clone() }, &budget.share(0.3))?;
        }
        let top = |theorem: &Arc<Theorem>| theorem.formula(Some(theorem.automata()?.levels.len() as u64 - 1)).cloned();
        saved.partial.extend(study.theorems().iter().filter_map(top).map(|form| form.expr.clone()));
        saved.partial.dedup();
        saved.partial.extend(rows(study, request, &budget.share(0.7))?);
        setback.tried.guess.clone()
    };
    let is_plausible =
        |form: &Arc<ClosedForm>| study.game.dimension() == 1 || form.expr.size() <= tuning::GUESS_FORMULA;
    if let Some(guess) = guess.filter(is_plausible) {
        // The guessers look only at some of a table, so the box that is reported is tested in full.
        let to = tested_to(study, &guess, &budget)?;
        saved.guess = to.filter(|&to| !is_listing(&guess.expr, to)).map(|to| (guess.expr.clone(), to));
    }
    let is_better =
        |(law, to): &Tested| *to > 0 && saved.guess.as_ref().is_none_or(|(own, _)| law.expr.size() < own.size());
    if let Some((law, to)) = law.filter(is_better) {
        saved.guess = Some((law.expr.clone(), to));
    }
    Ok(saved)
}

/// Whether the formula names many numbers, and some so large that a table up to `to` can hardly have tested it: near its
/// end, or so far apart that one more would lie beyond it.
fn is_listing(formula: &Expr, to: u64) -> bool {
    let from = |least: u64| formula.count(|form| matches!(form, Form::Number(value) if *value >= least.into()));
    let mut numbers = Vec::new();
    formula.each(&mut |node| numbers.extend(node.constant().filter(|_| matches!(node.form, Form::Number(_)))));
    numbers.sort_unstable();
    let is_bare = formula.count(|form| matches!(form, Form::Binary(..) | Form::Chain(..))) == 0;
    let is_sparse =
        matches!(numbers[..], [.., _, before, last] if 4.0 * (last as f64).powi(2) > to as f64 * before as f64);
    from(0) >= tuning::LISTED_NUMBERS && from(to / 3) > 0 || is_bare && is_sparse
}

/// Where no proof can be tried: the shortest formula that fits the last two of a few tables.
fn steady_guess(game: &Game, level: Option<u64>, budget: &Budget) -> Result<Option<Arc<ClosedForm>>> {
    let (mut guesser, mut previous, mut best) = (Guesser::new(game, level), Vec::new(), None);
    for side in table::sides(game).take(4) {
        let sample = match Sample::take(game, level, side, budget) {
            Err(Error::Limit(_)) => break,
            other => other?,
        };
        let forms: Vec<_> = guesser.formulas(&sample, budget).into_iter().map(|guess| guess.form).collect();
        if budget.check().is_err() {
            break;
        }
        best = forms.iter().find(|form| previous.contains(*form)).cloned();
        previous = forms;
    }
    Ok(best)
}

/// The goal on the regions `x <= 0`, `x <= 1`, … of the first coordinate that play never raises: the last that has a
/// formula of readable length.
fn rows(study: &mut Study, request: &Request, budget: &Budget) -> Result<Option<Expr>> {
    let (game, mut best) = (study.game.clone(), None);
    for slot in (0..game.dimension()).rev().filter(|_| game.dimension() > 1) {
        for top in 0..=4 {
            let request = Request { region: Region::rows(&game, [(slot, top)]), ..request.clone() };
            let Ok(theorem) = study.theorem(&request, &budget.share(0.4))? else { break };
            match theorem.formula(request.goal.level()).filter(|form| form.expr.size() < tuning::ROWS_FORMULA) {
                // A finite or constant row says no more than a glance at a table would.
                Some(form) if form.is_constant() || !is_infinite(&theorem, budget) => {}
                Some(form) => best = Some(theorem.qualify(form)),
                None => break,
            }
        }
        if best.is_some() {
            break;
        }
    }
    Ok(best)
}

fn is_infinite(theorem: &Theorem, budget: &Budget) -> bool {
    let count = |own: &crate::logic::Automata| {
        limited(&own.numeration, budget, |arithmetic| Ok(section(&own.positions, &[], arithmetic).tally(&[])?))
    };
    theorem.automata().map(count) == Some(Ok(None))
}
