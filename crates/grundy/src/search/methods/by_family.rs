//! For a family, or a game with large params: tabulate the games with small params, and guess one formula for all.
//!
//! A guess that fails at params which were not tabulated has that game added, and is made again. Where only some of the
//! residue classes or values are proved, those are kept as partial results.

use std::sync::Arc;

use grundy_rules::ast::{Connective, Expr};
use grundy_rules::ir::Compare;
use grundy_rules::{Budget, Error, Game, Int, Limit, Result};

use crate::formula::{ClosedForm, Region, cases};
use crate::guess::family::{Piece, pieces};
use crate::proof::WellFounded;
use crate::proof::algebra::Gap;
use crate::search::method::{ProofMethod, Round, Shared, Task, Turn};
use crate::table::{Member, example, first_params};
use crate::trees::{is_parametric, large_params};
use crate::tuning;

struct ByFamily<'a>(&'a Task<'a>);

pub fn start<'a>(task: &'a Task<'a>) -> Option<Box<dyn ProofMethod + 'a>> {
    let can_prove = task.rankings.is_some() || task.founded.is_some() && task.game.family.is_some();
    (can_prove && is_parametric(task.game) && !task.is_region).then(|| Box::new(ByFamily(task)) as _)
}

fn small(params: &[Int]) -> Option<Vec<i64>> {
    params.iter().map(|value| value.to_i64().filter(|&value| value <= tuning::LARGEST_MEMBER)).collect()
}

/// The family to guess from: the game itself if it has small params, or else one whose params stand in the same order
/// as the large ones do.
fn model(game: &Game) -> Result<Game> {
    let params = match example(game)? {
        none if none.is_empty() => large_params(game),
        first if small(&first).is_some() => return Ok(game.clone()),
        first => game.coordinates.iter().cloned().zip(first).collect(),
    };
    let mut given: Vec<Expr> = params.iter().map(|(name, _)| Expr::name(name).compare(Compare::Ge, 3)).collect();
    for ((a, x), (b, y)) in params.iter().enumerate().flat_map(|(place, a)| params[..place].iter().map(move |b| (a, b)))
    {
        given.push(
            Expr::name(a)
                .compare([Compare::Lt, Compare::Eq, Compare::Gt][(x.cmp(y) as isize + 1) as usize], Expr::name(b)),
        );
    }
    game.family(&Vec::from_iter(params.into_iter().map(|(name, _)| name)), &Expr::all(given).to_string())
}

impl ProofMethod for ByFamily<'_> {
    fn turn(&mut self, _: Round, shared: &mut Shared, budget: &Budget) -> Result<Turn> {
        match self.search(shared, budget) {
            // The model's faults need not be the game's.
            Err(Error::Input(_)) if self.0.game.family.is_none() => Ok(Turn::Done),
            Err(Error::Limit(Limit::Memory { .. } | Limit::Reach(_) | Limit::Remediable { .. })) => Ok(Turn::Done),
            other => other,
        }
    }
}

impl ByFamily<'_> {
    fn search(&self, shared: &mut Shared, budget: &Budget) -> Result<Turn> {
        let (task, family) = (self.0, model(self.0.game)?);
        let count =
            tuning::MEMBERS[usize::from(family.dimension() > family.free_params() + 1)] * family.free_params().min(2);
        let mut members = Vec::new();
        for params in first_params(&family, count, budget)?.iter().map_while(|params| small(params)) {
            match Member::new(&family, params, task.level, budget) {
                Err(Error::Input(_)) if family.family != task.game.family => {}
                member => members.push(member?),
            }
        }
        let Some(last) = members.last() else { return Ok(Turn::Done) };
        let founded = WellFounded::new(&Arc::new(last.game.clone()), None, &budget.with_work(tuning::FIRST_PROOF));
        let rankings: Vec<Vec<Expr>> = founded.iter().map(|own| own.ranking().terms.clone()).collect();
        let mut found = Vec::new();
        for _ in 0..tuning::FAMILY_GUESSES {
            shared.tried.members = members.len();
            let (all, is_whole) = pieces(&family, &members, task.level, budget);
            budget.check()?;
            tracing::info!(is_whole, "guessed {} formulas from {} games", all.len(), members.len());
            let body =
                cases(all.iter().map(|piece| (piece.guard.clone(), piece.body.clone())).collect()).filter(|_| is_whole);
            (found, shared.tried.guess) =
                (all, body.clone().and_then(|body| ClosedForm::new(task.game, task.level, body)));
            let (Some(body), Some(form)) = (body, shared.tried.guess.clone()) else { break };
            let position = match task.attempt_algebra(task.game, &body, &rankings, budget) {
                Ok(theorem) => return Ok(Turn::Proved(theorem)),
                Err(Gap::Wrong(position)) => position,
                Err(_) => match task.founded.map(|_| task.attempt_formula(&form, 100 * tuning::FIRST_NODES, budget)) {
                    Some(Ok(theorem)) => return Ok(Turn::Proved(theorem)),
                    _ => break,
                },
            };
            shared.tried.guess = None;
            let is_new =
                |params: &Vec<i64>| !params.is_empty() && members.iter().all(|member| member.params != *params);
            let Some(params) = small(&position[..task.game.free_params()]).filter(is_new) else { break };
            members.push(Member::new(&family, params, task.level, budget)?);
        }
        for Piece { guard, body } in found.into_iter().filter(|_| task.game.family.is_some()) {
            let Some(inside) = Region::new(task.game, guard.clone()).map(|region| Arc::new(region.restrict(task.game)))
            else {
                continue;
            };
            let Some(form) = ClosedForm::new(task.game, task.level, body.clone()) else { continue };
            if task.attempt_algebra(&inside, &body, &rankings, budget).is_ok() {
                shared.tried.partial.push(guard.connect(Connective::Implies, form.expr.clone()));
            }
        }
        Ok(Turn::Done)
    }
}
