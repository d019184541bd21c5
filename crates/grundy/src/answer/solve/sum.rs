//! A sum of positions: its distinct parts, their values, and the moves in them that win. Time and memory grow as the
//! number of parts, since equal parts are solved once and a move is spelt out only when it is listed.

use std::cmp::Ordering;

use grundy_rules::ir::Outcome;
use grundy_rules::{Budget, Error, Int, Move, Position, Result};
use rustc_hash::FxHashMap;

use super::misere;
use super::moves::{self, Aim};
use super::part::{self, Need, Value};
use super::solution::{Method, Solution, SolveOptions, winning_move};
use crate::search::Study;
use crate::tuning;

/// Roughly what a part of a position takes, beside its coordinates.
const PART_BYTES: usize = 48;

/// One of the distinct parts.
struct Part {
    /// Where it first stands.
    index: usize,
    /// Whether it stands an odd number of times, and so counts in the nim-sum.
    counts: bool,
    /// `None` under misère play, where only the whole sum has a value.
    value: Option<Value>,
}

/// A move in one part.
struct Candidate {
    index: usize,
    /// By how much it lowers the total.
    fall: Int,
    found: Move,
}

pub struct Sum<'a> {
    parts: &'a [(usize, Position)],
    distinct: Vec<Part>,
}

impl<'a> Sum<'a> {
    /// Fails unless each part is a position of its game.
    pub fn new(studies: &[Study], parts: &'a [(usize, Position)], budget: &Budget) -> Result<Sum<'a>> {
        budget.fits(parts.iter().map(|part| 4 * bytes(&part.1)).sum())?;
        let (mut places, mut distinct) = (FxHashMap::default(), Vec::<Part>::new());
        for (index, whole @ (number, part)) in parts.iter().enumerate() {
            if index % 1024 == 1023 {
                budget.check()?;
            }
            let place = *places.entry(whole).or_insert(distinct.len());
            if let Some(known) = distinct.get_mut(place) {
                known.counts ^= true;
                continue;
            }
            let game =
                &studies.get(*number).ok_or_else(|| Error::input(format!("there is no game number {number}")))?.game;
            if part.len() != game.dimension() && game.list.is_none() || game.parts(part, budget)?.len() != 1 {
                return Err(Error::input(format!("a position of {} is ({})", game.name, game.coordinates.join(", "))));
            }
            if parts.len() > 1 {
                game.require_sums()?;
            }
            distinct.push(Part { index, counts: true, value: None });
        }
        Ok(Sum { parts, distinct })
    }

    /// `whole` says that the values of the parts do not decide the sum.
    pub fn solve(
        mut self,
        studies: &mut [Study],
        whole: bool,
        options: &SolveOptions,
        budget: &Budget,
    ) -> Result<Solution> {
        let position: Vec<Position> = self.parts.iter().map(|(_, part)| part.clone()).collect();
        let is_plain = self.parts.iter().all(|(game, _)| studies[*game].game.endings.is_plain());
        let by_values = match self.parts {
            _ if whole => false,
            [(game, only)] => part::needs_value(&mut studies[*game], only, options.method, budget)?,
            _ => true,
        };
        let misere = whole.then(|| misere::is_lost(&mut studies[0], &position, options.method, budget)).transpose()?;
        let (grundy, cold) = if let Some((is_lost, _)) = misere {
            (None, is_lost)
        } else {
            let need = if by_values {
                Need::Grundy
            } else if options.wants_grundy && is_plain {
                Need::Both
            } else {
                Need::Outcome
            };
            self.evaluate(studies, need, options, budget)?
        };
        let (is_drawn, length) = match (self.parts, &self.distinct[..]) {
            ([(game, only)], [Part { value: Some(value), .. }]) if !is_plain => {
                let study = &mut studies[*game];
                if value.is_drawn && !options.accepts_draws {
                    return Err(Error::input(format!("{} is a draw, and no draw is accepted", study.game.show(only))));
                }
                (value.is_drawn, if value.is_drawn { None } else { part::length(study, only, budget)? })
            }
            _ => (false, None),
        };
        // Each heap of a list is spelt out as a part is.
        let size = |(game, part): &(usize, Position)| if studies[*game].game.list.is_some() { part.len() } else { 1 };
        let limit = options.limit.min((options.most_parts / self.parts.iter().map(size).sum::<usize>().max(1)).max(1));
        let total = grundy.as_ref().filter(|_| by_values);
        let (mut found, exhaustive) = match cold {
            true => (Vec::new(), true),
            false => self.moves(studies, &position, total, limit.saturating_add(1), budget)?,
        };
        let more_moves = found.len() > limit || !exhaustive;
        found.truncate(limit);
        budget.fits((found.len() as u128 + 4) * position.iter().map(bytes).sum::<u128>())?;
        let spell = |Candidate { index, found, .. }| {
            budget.check()?;
            Ok(winning_move(&studies[self.parts[index].0].game, &position, index, found))
        };
        let spelt = found.into_iter().map(spell).collect::<Result<_>>()?;
        let (winning_moves, drawing_moves) = if is_drawn { (Vec::new(), spelt) } else { (spelt, Vec::new()) };
        let is_proved = self.distinct.iter().flat_map(|part| &part.value).any(|value| value.theorem.is_some());
        let mut theorems = self.distinct.iter().flat_map(|part| &part.value).flat_map(|value| &value.theorem);
        let guess = theorems.find(|own| own.is_assumed()).and_then(|own| own.law()).map(|law| law.expr.to_string());
        let basis = if is_proved { Method::Theorem } else { misere.map_or(Method::Search, |(_, method)| method) };
        Ok(Solution {
            position,
            outcome: if cold { Outcome::P } else { Outcome::N },
            is_drawn,
            length: length.map(|(length, _)| length),
            is_length_exact: length.is_some_and(|(_, is_exact)| is_exact),
            drawing_moves,
            grundy: grundy.filter(|_| is_plain),
            basis: if guess.is_some() { Method::Guess } else { basis },
            guess,
            winning_moves,
            more_moves,
            exhaustive,
        })
    }

    /// The Grundy value of the sum, if it is known, and whether the sum is lost.
    fn evaluate(
        &mut self,
        studies: &mut [Study],
        need: Need,
        options: &SolveOptions,
        budget: &Budget,
    ) -> Result<(Option<Int>, bool)> {
        // The table of the largest part serves most of the others.
        let size = |part: &Part| self.parts[part.index].1.iter().sum::<Int>();
        let largest = (0..self.distinct.len()).max_by_key(|&place| size(&self.distinct[place]));
        let (mut total, count) = (Some(Int::ZERO), self.distinct.len());
        for place in largest.into_iter().chain((0..count).filter(|&place| Some(place) != largest)) {
            if place % 256 == 255 {
                budget.spend(256 * 1000)?;
                budget.report(place as u64, count as u64);
            }
            let own = &mut self.distinct[place];
            let (game, position) = &self.parts[own.index];
            let (study, method) = (&mut studies[*game], options.method);
            let value = own.value.insert(match study.game.list {
                Some(_) => super::list::value(study, position, need, method, budget)?,
                None if method == Some(Method::Guess) || options.assumes_guess && method.is_none() => {
                    part::value_or_guess(study, position, need, budget)?
                }
                None => part::value(study, position, need, method, budget)?,
            });
            if own.counts {
                total = total.zip(value.grundy.as_ref()).map(|(total, own)| &total ^ own);
            }
        }
        let cold = match &self.distinct[..] {
            [Part { value: Some(only), counts: true, .. }] => only.cold,
            _ => total == Some(Int::ZERO),
        };
        Ok((total, cold))
    }

    /// The `most` winning moves that leave the largest total, and whether every move was considered. `total` is the
    /// nim-sum, where the moves are to be found by it.
    fn moves(
        &self,
        studies: &mut [Study],
        position: &[Position],
        total: Option<&Int>,
        most: usize,
        budget: &Budget,
    ) -> Result<(Vec<Candidate>, bool)> {
        let own = |part: &'_ Part| part.value.as_ref().and_then(|value| value.grundy.clone());
        let aim = |part: &Part| total.zip(own(part)).map(|(total, own)| total ^ &own);
        // A part whose value must fall is sure to have a winning move, so those come first.
        let (sure, doubtful): (Vec<&Part>, Vec<&Part>) = self.distinct.iter().partition(|part| aim(part) < own(part));
        let (budget, mut best, mut exhaustive) = (&budget.with_work(u64::MAX), Vec::new(), true);
        let keep = |best: &mut Vec<Candidate>| {
            best.sort_by(|a, b| a.fall.cmp(&b.fall).then_with(|| compare(position, a, b)));
            best.truncate(most);
        };
        for (done, part) in sure.into_iter().chain(doubtful).enumerate() {
            let is_many = done >= tuning::MANY_PARTS;
            let patience = if is_many || most <= 2 { tuning::GLANCE } else { tuning::LISTING[1] / 2 };
            if is_many && best.len() >= most || !best.is_empty() && budget.spent() > patience {
                exhaustive = false;
                break;
            }
            let (index, others) = (part.index, &mut Vec::new());
            let aim = match aim(part) {
                Some(value) => Aim::Grundy(value),
                None if part.value.is_some() => Aim::Cold,
                None => {
                    others.extend(position[..index].iter().chain(&position[index + 1..]).cloned());
                    Aim::ColdBeside(others)
                }
            };
            let theorem = part.value.as_ref().and_then(|value| value.theorem.as_deref());
            let found = moves::moves(&mut studies[self.parts[index].0], theorem, &position[index], &aim, most, budget)?;
            exhaustive &= found.exhaustive;
            let fall = |found: &Move| position[index].iter().sum::<Int>() - found.parts.iter().flatten().sum();
            best.extend(found.moves.into_iter().map(|found| Candidate { index, fall: fall(&found), found }));
            if best.len() > most.saturating_mul(2) {
                keep(&mut best);
            }
            if done % 256 == 255 {
                budget.check()?;
            }
        }
        keep(&mut best);
        Ok((best, exhaustive))
    }
}

fn bytes(part: &Position) -> u128 {
    (PART_BYTES + size_of_val(&part[..])) as u128
}

/// The order of the sums that two moves reach. They agree before the first part moved in.
fn compare(position: &[Position], a: &Candidate, b: &Candidate) -> Ordering {
    if a.index == b.index && a.found.parts.len() == b.found.parts.len() {
        return a.found.parts.cmp(&b.found.parts);
    }
    let start = a.index.min(b.index);
    let [a, b] =
        [a, b].map(|own| position[start..own.index].iter().chain(&own.found.parts).chain(&position[own.index + 1..]));
    a.cmp(b)
}
