//! For a game on any number of heaps: solve small lists, guess a formula in their folds, and prove it for all lists.

use std::ops::ControlFlow;
use std::sync::Arc;

use grundy_rules::ast::Expr;
use grundy_rules::ir::Outcome;
use grundy_rules::{Budget, Error, Game, Limit, Position, Result};
use grundy_tables::lists::each_of_total;

use crate::formula::{ClosedForm, affine, coordinates};
use crate::guess::folds::{formulas, phrase};
use crate::logic::Obstacle;
use crate::proof::Failure;
use crate::search::method::{ProofMethod, Round, Shared, Task, Turn};
use crate::search::setback::Hindrance;
use crate::theorem::{Folded, Theorem};
use crate::tuning;

/// Sums that a move is likely to lower: it takes, merges, splits, or pushes counters towards the front.
const WEIGHTS: [&str; 6] = [
    "sum(L)",
    "sum(h + 1 for h in L)",
    "sum(h - 1 for h in L)",
    "sum(2h - 1 for h in L)",
    "count(L)",
    "sum(i * h for h at i in L)",
];

struct ByFolds<'a>(&'a Task<'a>);

pub fn start<'a>(task: &'a Task<'a>) -> Option<Box<dyn ProofMethod + 'a>> {
    (task.game.list.is_some() && task.level.unwrap_or(0) == 0 && !task.is_region).then(|| Box::new(ByFolds(task)) as _)
}

fn rankings(game: &Game) -> Vec<Vec<Expr>> {
    let weights: Vec<Expr> = WEIGHTS.iter().filter_map(|text| phrase(game, text, 0)).collect();
    let fixed = (game.dimension() > 0).then(|| affine(coordinates(game).iter().map(|name| (1, name)), 0));
    let pairs = weights.iter().skip(1).map(|own| vec![weights[0].clone(), own.clone()]);
    let own: Vec<Vec<Expr>> = weights.iter().map(|own| vec![own.clone()]).chain(pairs).collect();
    let with_fixed = fixed.iter().flat_map(|fixed| {
        own.iter().flat_map(|own| {
            [[own.as_slice(), std::slice::from_ref(fixed)].concat(), [std::slice::from_ref(fixed), own].concat()]
        })
    });
    own.iter().cloned().chain(with_fixed).collect()
}

/// The positions whose numbers sum to at most `total`; of an ordered list, those with a few heaps.
fn small_lists(game: &Game, total: u64, budget: &Budget) -> Result<Vec<Position>> {
    let mut found = Vec::new();
    for own in 0..=total {
        let _never_stopped = each_of_total(game, own, total as usize / 2, budget, &mut |position| {
            found.push(position.to_vec());
            Ok(ControlFlow::Continue(()))
        })?;
    }
    Ok(found)
}

impl ByFolds<'_> {
    fn attempt(&self, form: &Arc<ClosedForm>, shared: &mut Shared, budget: &Budget) -> Option<Theorem> {
        let (game, budget) = (self.0.game, budget.with_work(u64::MAX));
        let attempt = Folded::prove(game, form, &rankings(game), &budget);
        let end = attempt.as_ref().map_or_else(|failure| failure.reason(&budget), |_| "proved".to_owned());
        tracing::info!(steps = budget.spent(), "tried `{:.400}` by folds: {end}", form.expr.to_string());
        match attempt {
            Ok(theorem) => return Some(theorem),
            Err(Failure::NoRanking) => shared.tried.hindrance = Some(Hindrance::NoRanking),
            Err(Failure::Obstacle(Obstacle::Unsupported(what))) => {
                shared.tried.hindrance = Some(Hindrance::Rules(what))
            }
            Err(_) => {}
        }
        None
    }
}

impl ProofMethod for ByFolds<'_> {
    fn turn(&mut self, _: Round, shared: &mut Shared, budget: &Budget) -> Result<Turn> {
        let (task, mut tried) = (self.0, Vec::new());
        let mut forms = Vec::from_iter(task.hint.filter(|hint| hint.level == task.level).cloned());
        let totals = tuning::LIST_TOTALS[usize::from(task.game.list.as_ref().is_some_and(|list| !list.symmetric))];
        for total in totals.map(Some).into_iter().chain([None]) {
            forms.retain(|form| !tried.contains(form));
            for form in forms {
                if let Some(theorem) = self.attempt(tried.push_mut(form), shared, budget) {
                    return Ok(Turn::Proved(theorem));
                }
                budget.check()?;
            }
            let Some(total) = total else { break };
            shared.searcher.set_budget(budget);
            let solved = |position: Position| match task.game.offers_grundy() {
                true => shared.searcher.grundy(&position).map(|value| (position, value)),
                false => shared
                    .searcher
                    .outcome(std::slice::from_ref(&position))
                    .map(|own| (position, (own == Outcome::N).into())),
            };
            let examples =
                match small_lists(task.game, total, budget)?.into_iter().map(solved).collect::<Result<Vec<_>>>() {
                    Err(Error::Limit(Limit::Memory { .. } | Limit::Reach(_))) => break,
                    examples => examples?,
                };
            tracing::info!("solved the {} lists of total up to {total}", examples.len());
            forms = formulas(task.game, task.level, &examples, budget);
            budget.check()?;
            shared.tried.lists_to = Some(total);
            shared.tried.guess = forms.iter().find(|form| tried.contains(form)).cloned();
        }
        Ok(Turn::Done)
    }
}
