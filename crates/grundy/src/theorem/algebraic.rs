//! Evidence by cases in polynomial arithmetic, for a formula that may multiply and divide by params.

use std::sync::Arc;

use grundy_algebra::{Decision, Problem, Stop};
use grundy_rules::ast::Expr;
use grundy_rules::eval::Evaluator;
use grundy_rules::ir::{Binary, Compare, Cond, Node, Range, Slot, Term};
use grundy_rules::{Budget, Error, Game, Int, Move, Result, Rule};

use super::evidence::{ProofEvidence, keep_largest};
use super::statement::Theorem;
use crate::formula::{self, ClosedForm, Meaning};
use crate::goal::Goal;
use crate::proof::algebra::{Gap, is_right, lands, play_ends};
use crate::trees::{in_range, is_position};

#[derive(Debug)]
pub struct Algebraic {
    game: Arc<Game>,
    form: Arc<ClosedForm>,
    ranking: Vec<Expr>,
    refutations: String,
}

impl Algebraic {
    /// Proves that `body` gives the P-positions, or with `None` the function, and that play lowers one of the rankings.
    pub fn prove(
        game: &Arc<Game>,
        level: Option<u64>,
        body: Expr,
        rankings: &[Vec<Expr>],
        budget: &Budget,
    ) -> Result<Theorem, Gap> {
        let form = ClosedForm::new(game, level, body)
            .filter(|_| level.unwrap_or(0) == 0 && !game.splits())
            .ok_or(Gap::Undecided)?;
        let obligations = is_right(game, &form.meaning, budget)?;
        for ranking in rankings {
            let Some(ranks) = ranking.iter().map(|expr| formula::term(game, expr)).collect::<Option<Vec<Term>>>()
            else {
                continue;
            };
            match play_ends(game, &ranks, level.is_none(), budget) {
                Ok(ends) => {
                    let own = Algebraic {
                        game: game.clone(),
                        form: form.clone(),
                        ranking: ranking.clone(),
                        refutations: ends + &obligations,
                    };
                    return Ok(Theorem::new(game, None, vec![form], own));
                }
                Err(stopped @ Gap::Stopped(_)) => return Err(stopped),
                Err(gap) => tracing::info!("a ranking does not show that play ends: {gap}"),
            }
        }
        Err(Gap::Undecided)
    }
}

/// The rule's moves that reach the aim, by falling total. Each is the optimum of those not yet listed.
pub fn moves_by(
    (game, meaning): (&Game, &Meaning),
    index: usize,
    position: &[Int],
    aim: &Int,
    most: usize,
    budget: &Budget,
) -> Result<Vec<Move>, Stop> {
    let Rule { loops, guard, parts, .. } = &game.rules[index];
    // The variables move up, out of reach of the binders of the formula.
    let apart =
        |slot: Slot| Some(position.get(slot).map_or(Term::Var(slot + (1 << 24)), |value| Term::Const(value.clone())));
    let target = parts.first().map(|part| Vec::from_iter(part.iter().map(|term| term.substitute(&apart))));
    let legal = target.iter().map(|target| is_position(game, target));
    let ranges = Cond::all(loops.iter().map(in_range).chain([guard.clone()])).substitute(&apart);
    let cond = Cond::all([ranges].into_iter().chain(legal).chain([lands(
        game,
        meaning,
        target.as_deref(),
        Term::Const(aim.clone()),
    )]));
    // A variable that runs over a set may multiply the others.
    let (sets, others): (Vec<_>, Vec<_>) = loops.iter().partition(|binder| matches!(binder.range, Range::Set(_)));
    let free: Vec<Slot> =
        sets.iter().chain(&others).flat_map(|binder| &binder.slots).map(|slot| slot + (1 << 24)).collect();
    let mut problem =
        Problem { cond, free: &free, params: sets.iter().map(|binder| binder.slots.len()).sum(), expansion: &|_| None };
    let loss = target.iter().flatten().fold(Term::number(0), |sum, term| Term::binary(Binary::Sub, sum, term.clone()));
    let (mut moves, mut low, mut listed) = (Vec::new(), None::<Int>, Vec::new());
    while moves.len() < most {
        let from =
            low.clone().map_or(Cond::Const(true), |low| Cond::compare(Compare::Ge, loss.clone(), Term::Const(low)));
        let whole = problem.cond.clone();
        problem.cond = Cond::all(listed.iter().cloned().chain([from, whole.clone()]));
        let best = match problem.decide(Cond::Const(true), budget)? {
            Decision::Solution(values) => problem.least(&loss, low.clone(), values, budget)?,
            Decision::Impossible(_) => break,
            Decision::Unknown => return Err(Stop::Unsupported("a move that could not be found")),
        };
        problem.cond = whole;
        let value = |term: &Term| problem.value(term, &best, budget);
        if low.replace(value(&loss)) != low {
            listed.clear();
        }
        listed.push(Cond::any(
            target.iter().flatten().map(|term| Cond::compare(Compare::Ne, term.clone(), Term::Const(value(term)))),
        ));
        let with = game.rules[index].variables().filter_map(|(_, slot)| apart(slot)).map(|own| value(&own)).collect();
        moves.push(Move {
            rule: index,
            with,
            parts: target.iter().map(|target| target.iter().map(value).collect()).collect(),
        });
    }
    Ok(moves)
}

fn failed(stop: Stop) -> Error {
    match stop {
        Stop::Limit(limit) => limit.into(),
        Stop::Unsupported(what) => Error::reach(format!("the theorem's formula cannot be followed here: {what}")),
    }
}

impl ProofEvidence for Algebraic {
    fn settles(&self, goal: Goal) -> bool {
        self.form.level.is_none() || goal.level() == Some(0)
    }

    fn value(&self, position: &[Int], budget: &Budget) -> Result<Option<Int>> {
        let cond = match &self.form.meaning {
            Meaning::Function(term) => return Evaluator::new(position, budget).number(term).map(Some),
            Meaning::Set { cond, .. } => cond.substitute(&|slot| position.get(slot).cloned().map(Term::Const)),
        };
        let is_cold = if Node::Cond(&cond)
            .walk()
            .any(|node| matches!(node, Node::Cond(Cond::Exists(..) | Cond::Forall(..))))
        {
            match (Problem { cond, free: &[], params: 0, expansion: &|_| None })
                .decide(Cond::Const(true), budget)
                .map_err(failed)?
            {
                Decision::Unknown => return Err(failed(Stop::Unsupported("a quantifier that could not be decided"))),
                decision => matches!(decision, Decision::Solution(_)),
            }
        } else {
            Evaluator::new(position, budget).holds(&cond)?
        };
        Ok(is_cold.then_some(Int::ZERO))
    }

    fn moves(&self, position: &[Int], aim: Option<&Int>, most: usize, budget: &Budget) -> Result<Vec<Move>> {
        let (mut moves, is_open) = (Vec::new(), !self.game.is_end(position, budget)?);
        for index in (0..self.game.rules.len()).filter(|_| is_open) {
            moves.extend(
                moves_by((&self.game, &self.form.meaning), index, position, aim.unwrap_or(&Int::ZERO), most, budget)
                    .map_err(failed)?,
            );
        }
        keep_largest(&self.game, &mut moves, most, budget);
        Ok(moves)
    }

    fn ranking(&self) -> Vec<Expr> {
        self.ranking.clone()
    }

    fn certificate(&self) -> String {
        let ranks: String = self.ranking.iter().map(|term| format!("rank {term}\n")).collect();
        format!("formula {}\n{ranks}{}", self.form.expr, self.refutations)
    }

    fn algebra(&self) -> Option<&Arc<ClosedForm>> {
        Some(&self.form)
    }
}
