//! Proving that play ends, by a lexicographic ranking.
//!
//! A ranking is guessed from a sample of moves and then decided by automata for all moves. A move that it fails on
//! joins the sample. Where moves split, each part must rank lower, which ends play by the multiset order.

use std::collections::VecDeque;

use grundy_automata::{Arithmetic, Formula, Linear, Numeration, Var};
use grundy_rules::ast::{Expr, Form};
use grundy_rules::bounds::Bounds;
use grundy_rules::eval::Evaluator;
use grundy_rules::ir::{Binary, Term};
use grundy_rules::{Budget, Cause, Error, Game, Int, Position, show_position};
use rustc_hash::FxHashMap;

use super::failure::Failure;
use super::obligations::descends;
use crate::formula::{self, affine};
use crate::logic::{Instance, Mode, Translator, coordinates, example, with_arithmetic};
use crate::trees::largest_constant;
use crate::tuning;

/// Why play ends: every move lowers this tuple in lexicographic order, for each part that it leaves.
#[derive(Clone, Debug)]
pub struct Ranking {
    /// Terms over the coordinates; one that is negative counts as 0.
    pub terms: Vec<Expr>,
    /// The numeration in which that was decided.
    pub numeration: Numeration,
}

/// From a position to one part that a move leaves.
type Step = (Position, Position);

pub fn rank(game: &Game, arithmetic: &Arithmetic, budget: &Budget) -> Result<Ranking, Failure> {
    let ranking = find_ranking(game, arithmetic, budget);
    if ranking == Err(Failure::NoRanking)
        && let Ok(Some(start)) =
            with_arithmetic(arithmetic.numeration, 100_000, budget, |arithmetic| endless_start(game, arithmetic))
    {
        let error = Error::input(format!("endless play: from {}, the moves can go on for ever", show_position(&start)));
        return Err(Failure::Fault(
            error
                .because(Cause::EndlessPlay)
                .help("say with `end if` or `where` how far a coordinate may rise")
                .help("if endless play is a draw, say `play loopy`"),
        ));
    }
    Ok(Ranking { terms: ranking?, numeration: arithmetic.numeration.clone() })
}

/// A member of a set in which every position has a move into the set, if a few rounds of peeling leave one.
fn endless_start(game: &Game, arithmetic: &Arithmetic) -> Result<Option<Position>, Failure> {
    let mut translator = Translator::new(arithmetic, game, None)?;
    let (open, instances, vars) = (translator.is_open()?, translator.instances()?, coordinates(game));
    // One rule alone may climb for ever, while with all of them the peeling never settles.
    for rules in instances.chunks(1).take(16).chain([&instances[..]]) {
        let mut alive = translator.positions.clone();
        for _ in 0..12 {
            let stays = |instance: &Instance| {
                let lands = Formula::any(instance.parts.iter().map(|part| Formula::Apply(alive.clone(), part.clone())));
                instance.reaches(Formula::all([translator.is_legal(instance), lands]))
            };
            let fewer =
                translator.relation(&Formula::all([open.clone(), Formula::any(rules.iter().map(stays))]), &vars)?;
            if fewer == alive && !alive.is_empty() {
                return Ok(example(&Formula::Apply(alive, vars.clone()), &vars, arithmetic)?);
            }
            alive = fewer;
        }
    }
    Ok(None)
}

fn find_ranking(game: &Game, arithmetic: &Arithmetic, budget: &Budget) -> Result<Vec<Expr>, Failure> {
    let total = affine(formula::coordinates(game).iter().map(|name| (1, name)), 0);
    let (mut ranking, mut steps) = (vec![total], Vec::new());
    for _ in 0..40 {
        let Some(step) = exception(game, &ranking, arithmetic)? else { return Ok(ranking) };
        refuse_short_cycle(game, &step, budget)?;
        if steps.is_empty() {
            steps = sample(game, budget).map_err(Failure::Fault)?;
        }
        steps.push(step);
        budget.spend(1000 * steps.len() as u64).map_err(|_| grundy_automata::Stop::Interrupted)?;
        ranking = guess(game, &steps, budget).ok_or(Failure::NoRanking)?;
    }
    Err(Failure::NoRanking)
}

fn clamped(game: &Game, expr: &Expr) -> Option<Term> {
    Some(Term::binary(Binary::Max, formula::term(game, expr)?, Term::number(0)))
}

/// A move that does not lower the ranking.
fn exception(game: &Game, ranking: &[Expr], arithmetic: &Arithmetic) -> Result<Option<Step>, Failure> {
    let mut translator = Translator::new(arithmetic, game, None)?;
    let (open, instances, from) = (translator.is_open()?, translator.instances()?, coordinates(game));
    // The rules are translated by now, so the target's coordinates can take the slots of their variables.
    let offset = from.len();
    let to: Vec<Var> = (0..from.len()).map(|slot| translator.declare(offset + slot)).collect();
    let rank = |expr| formula::term(game, expr).filter(|term| Bounds::naturals(offset).term(term).is_natural());
    let ranks: Option<Vec<Term>> = ranking.iter().map(|expr| rank(expr).or_else(|| clamped(game, expr))).collect();
    let fails = !translator.cond(&descends(&ranks.ok_or(Failure::NoRanking)?, offset, offset), Mode::Must)?;
    for instance in &instances {
        for part in &instance.parts {
            let name = |var: Var| to.iter().position(|&own| own == var).map_or(var, |index| part[index]);
            let mut rename = |form: &Linear| {
                form.terms().iter().map(|(var, c)| Linear::var(name(*var)) * c.clone()).sum::<Linear>()
                    + Linear::number(form.constant().clone())
            };
            let stays = fails.map(&mut rename, &name);
            let mut bad = Formula::all([stays, instance.relates()]);
            if !arithmetic.satisfiable(&bad)? {
                continue;
            }
            bad = Formula::all([bad, open.clone(), translator.is_legal(instance)]);
            let vars = [&from[..], &instance.targets].concat();
            if let Some(values) = example(&bad, &vars, arithmetic)? {
                let value =
                    |var: &Var| vars.iter().zip(&values).find(|(own, _)| *own == var).map(|(_, value)| value.clone());
                return Ok(Some((from.iter().filter_map(value).collect(), part.iter().filter_map(value).collect())));
            }
        }
    }
    Ok(None)
}

/// Looks a little way beyond the step for a way back to its start.
fn refuse_short_cycle(game: &Game, (from, to): &Step, budget: &Budget) -> Result<(), Failure> {
    let mut parents: FxHashMap<Position, Position> = FxHashMap::from_iter([(to.clone(), from.clone())]);
    let (mut queue, mut work) = (VecDeque::from([to.clone()]), 0);
    while let Some(position) = queue.pop_front().filter(|_| work < 20_000) {
        if position == *from {
            let back = std::iter::successors(Some(position), |position| {
                parents.get(position).filter(|&parent| parent != from).cloned()
            });
            let mut cycle: Vec<Position> = back.collect();
            cycle[1..].reverse();
            return Err(Failure::Fault(game.endless_play(&cycle, budget)));
        }
        for part in some_parts(game, &position, 200, budget).unwrap_or_default() {
            work += 1;
            if !parents.contains_key(&part) {
                parents.insert(part.clone(), position.clone());
                queue.push_back(part);
            }
        }
    }
    Ok(())
}

/// The parts left by the first moves from a position, as many as a moment allows.
fn some_parts(game: &Game, position: &[Int], most: usize, budget: &Budget) -> Result<Vec<Position>, Error> {
    let (mut parts, moment) = (Vec::new(), budget.with_work(tuning::SAMPLE_MOVES));
    let listed = game.each_move(position, &moment, &mut |found| {
        parts.extend(found.parts);
        Ok(if parts.len() < most { std::ops::ControlFlow::Continue(()) } else { std::ops::ControlFlow::Break(()) })
    });
    match listed {
        Err(error @ Error::Input(_)) => Err(error),
        _ => Ok(parts),
    }
}

fn sample(game: &Game, budget: &Budget) -> Result<Vec<Step>, Error> {
    let side = (2..).take_while(|side: &u64| side.pow(game.dimension() as u32) <= 300).last().unwrap_or(2);
    let mut steps = Vec::new();
    for index in 0..side.pow(game.dimension() as u32).min(300) {
        let tuple: Position =
            (0..game.dimension() as u32).map(|place| (index / side.pow(place) % side).into()).collect();
        if game.is_position(&tuple, budget)? {
            steps.extend(some_parts(game, &tuple, 50, budget)?.into_iter().map(|part| (tuple.clone(), part)));
        }
    }
    let stride = steps.len().div_ceil(600).max(1);
    Ok(steps.into_iter().step_by(stride).collect())
}

/// Greedily takes the term that lowers the most of the steps that are left, and raises none.
fn guess(game: &Game, steps: &[Step], budget: &Budget) -> Option<Vec<Expr>> {
    let change = |term: &Term, (from, to): &Step| {
        let value = |at: &Position| Evaluator::new(at, budget).number(term).ok();
        Some(value(to)?.cmp(&value(from)?))
    };
    let (mut left, mut ranking): (Vec<&Step>, _) = (steps.iter().collect(), Vec::new());
    let fixed = candidates(game);
    while !left.is_empty() {
        let score = |expr: Expr| {
            let (term, mut lowered) = (clamped(game, &expr)?, 0);
            for step in left.iter().rev() {
                lowered += usize::from(change(&term, step).filter(|order| order.is_le())?.is_lt());
            }
            Some((std::cmp::Reverse(lowered), expr.size(), expr, term)).filter(|_| lowered > 0)
        };
        let fitted = || (1..=6).filter_map(|modulus| fit_weights(game, &left, modulus)).find_map(score);
        let (_, _, expr, term) = fixed
            .iter()
            .cloned()
            .filter_map(score)
            .min_by_key(|&(lowered, length, ..)| (lowered, length))
            .or_else(fitted)?;
        left.retain(|step| change(&term, step).is_some_and(|order| order.is_eq()));
        ranking.push(expr);
    }
    Some(ranking)
}

fn candidates(game: &Game) -> Vec<Expr> {
    let (names, dimension) = (formula::coordinates(game), game.dimension());
    // A game that counts up stops near one of the numbers in its rules.
    let top = (largest_constant(game) + Int::ONE) * Int::from(2 * dimension);
    let signs = |index: usize| {
        (0..dimension as u32).map(|place| [0, 1, -1][index / 3usize.pow(place) % 3]).collect::<Vec<i64>>()
    };
    let mut weights: Vec<Vec<i64>> = (1..3usize.pow(dimension.min(5) as u32)).map(signs).collect();
    for sign in [1, -1] {
        weights.extend((0..dimension).map(|own| (0..dimension).map(|other| sign * i64::from(own == other)).collect()));
        weights
            .extend((0..dimension).map(|first| (0..dimension).map(|other| sign * i64::from(other >= first)).collect()));
    }
    // What moves along a row of heaps comes nearer to one end.
    let steps = 1..=dimension as i64;
    weights.extend([steps.clone().collect(), steps.rev().collect()].into_iter().filter(|_| dimension > 2));
    let top = Expr::from(top);
    let linear = |weights: &Vec<i64>| {
        let counts_up = weights.iter().any(|&weight| weight < 0);
        affine([(i64::from(counts_up), &top)].into_iter().chain(weights.iter().copied().zip(&names)), 0)
    };
    let mut all: Vec<Expr> = weights.iter().map(linear).collect();
    if dimension > 1 {
        let [most, least] = ["max", "min"].map(|extreme| Expr::call(extreme, names.clone()));
        let distance = |(i, j): (usize, usize)| Expr::call("abs", [names[i].clone() - names[j].clone()]);
        let distances = (0..dimension).flat_map(|j| (0..j).map(move |i| (i, j))).map(distance);
        all.extend([
            most.clone() - least.clone(),
            top.clone() - least.clone(),
            top.clone() - most.clone(),
            most,
            least,
        ]);
        // A merge lowers the number of heaps that are not empty, and a split into an empty place raises it.
        let filled: Vec<Expr> = names.iter().map(|name| Expr::call("min", [name.clone(), 1.into()])).collect();
        all.extend(
            [(1, 0), (-1, dimension as i64)].map(|(sign, all)| affine(filled.iter().map(|own| (sign, own)), all)),
        );
        all.extend(distances.filter(|_| dimension <= 4).reduce(|sum, distance| sum + distance));
    }
    all
}

/// Natural weights for the coordinates, and a bonus for each residue of each, that every step lowers: the perceptron.
fn fit_weights(game: &Game, steps: &[&Step], modulus: i64) -> Option<Expr> {
    let residues = if modulus == 1 { 0..0 } else { 0..modulus };
    let features = |position: &Position| {
        let values = position
            .iter()
            .map(|value| value.to_i64().filter(|&value| value < 1 << 20))
            .collect::<Option<Vec<i64>>>()?;
        let bonuses =
            values.iter().flat_map(|value| residues.clone().map(move |residue| i64::from(value % modulus == residue)));
        Some(values.iter().copied().chain(bonuses).collect::<Vec<i64>>())
    };
    let drop =
        |(from, to): &&Step| Some(features(from)?.iter().zip(features(to)?).map(|(a, b)| a - b).collect::<Vec<i64>>());
    let mut drops: Vec<Vec<i64>> = steps.iter().filter_map(drop).collect();
    drops.sort_by_key(|drop| drop.iter().map(|value| value.abs()).sum::<i64>());
    let mut weights = vec![0; drops.first()?.len()];
    for _ in 0..2000 {
        let Some(missed) = drops.iter().find(|drop| drop.iter().zip(&weights).map(|(a, b)| a * b).sum::<i64>() <= 0)
        else {
            let bonus = |name: Expr| {
                let test = move |residue| (name.clone() % modulus).equals(residue);
                residues.clone().map(move |residue| Form::If(Box::new([test(residue), 1.into(), 0.into()])).into())
            };
            let names = formula::coordinates(game);
            let terms: Vec<Expr> = names.iter().cloned().chain(names.iter().cloned().flat_map(bonus)).collect();
            return Some(affine(weights.into_iter().zip(&terms), 0));
        };
        weights.iter_mut().zip(missed).for_each(|(weight, change)| *weight = (*weight + change).clamp(0, 1 << 20));
    }
    None
}
