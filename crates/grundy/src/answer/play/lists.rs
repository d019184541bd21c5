//! The legal moves on a list, at any size.

use std::ops::ControlFlow;

use grundy_rules::ir::{Binary, Compare, Cond, Range, Term};
use grundy_rules::{Budget, Error, Game, How, Int, Limit, Move, Position, Result, clipped, show_position, surplus};

use super::ruling::Ruling;
use crate::tuning;

/// The moves that are listed have at most so many numbers together.
const MOST_NUMBERS: usize = 1 << 20;
/// A move is guessed from so many of the numbers that it changes.
const CLUES: usize = 8;

/// The first moves from the position, at least one if it has any, and whether they are all.
pub fn options(game: &Game, from: &[Int], budget: &Budget) -> Result<(Vec<Move>, bool)> {
    let (mut moves, most) = (Vec::new(), MOST_NUMBERS / (from.len() + 8) + 1);
    game.each_move(from, budget, &mut |found| {
        moves.push(found);
        Ok(if moves.len() < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    })?;
    let all = moves.len() < most;
    Ok((moves, all))
}

/// A move that leads from one position to the other.
pub fn leading_to(game: &Game, from: &[Int], to: &[Int], budget: &Budget) -> Result<Ruling<Vec<Move>>> {
    let to = game.canonical(to);
    let find = |game: &Game, budget: &Budget| {
        let mut found = None;
        game.each_step(from, budget, &mut |step| {
            found =
                (step.to == to).then(|| Move { rule: step.rule, with: step.with.to_vec(), parts: vec![to.clone()] });
            Ok(if found.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        Result::Ok(found)
    };
    let guessed = match find(&narrowed(game, from, &to), &budget.with_work(tuning::GLANCE)) {
        Err(Error::Limit(Limit::Cancelled)) => return Err(Limit::Cancelled.into()),
        // A guess may be an error where the rule's own loops are empty.
        other => other.ok().flatten(),
    };
    let found = match guessed.map_or_else(|| find(game, &budget.with_work(4 * tuning::GLANCE)), |found| Ok(Some(found)))
    {
        Err(Error::Limit(Limit::Work)) => {
            return Err(Error::reach("no such move was found, but they are too many to try them all"));
        }
        other => other?,
    };
    let [from, to] = [from, &to].map(|position| clipped(&show_position(position)));
    Ok(found.map(|found| vec![found]).ok_or_else(|| format!("no rule leads from {from} to {to}")))
}

/// The game with some of its moves: a variable is mostly an amount taken or left, so only those values are tried.
fn narrowed(game: &Game, from: &[Int], to: &[Int]) -> Game {
    let (gone, come) = (surplus(from, to), surplus(to, from));
    let shifts = from.iter().zip(to).filter(|(old, new)| old != new).map(|(old, new)| (old - new).abs());
    let come: Vec<&Int> = come.iter().take(CLUES).chain([&Int::ZERO]).collect();
    let amounts =
        gone.iter().take(CLUES).flat_map(|old| come.iter().flat_map(move |&new| [(old - new).abs(), new.clone()]));
    let mut values: Position = amounts.chain(shifts.take(CLUES)).collect();
    values.sort();
    values.dedup();
    let mut game = game.clone();
    if let Some(list) = &mut game.list {
        for rule in &mut list.rules {
            let picks =
                rule.pattern.iter().filter(|_| list.symmetric).map(|&slot| Cond::member(Term::Var(slot), gone.clone()));
            // A rule that takes every heap it can would take fewer, so its moves would not be the game's.
            if rule.how == How::All {
                continue;
            }
            let mut guards: Vec<Cond> = picks.collect();
            for binder in &mut rule.loops {
                let Range::Interval(low, high) = binder.range.clone() else { continue };
                let within = |value: &Int| {
                    let value = Term::binary(Binary::Min, Term::Const(value.clone()), high.clone());
                    vec![Term::binary(Binary::Max, value, low.clone())]
                };
                binder.range = Range::Set(values.iter().map(within).collect());
                guards.push(Cond::compare(Compare::Le, low, high));
            }
            rule.guard = Cond::all(guards.into_iter().chain([rule.guard.clone()]));
        }
    }
    game
}
