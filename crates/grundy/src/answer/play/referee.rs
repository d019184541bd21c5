//! Which moves are legal, at any size, and why the others are not.

use std::ops::ControlFlow;

use grundy_rules::eval::Evaluator;
use grundy_rules::ir::{Binder, Range};
use grundy_rules::{Budget, Error, Game, Int, Move, Position, Result, show_position, show_sum};

use super::automata::Legality;
use super::ruling::Ruling;

/// The most values of the rules' variables that are tried one by one.
const MOST_STEPS: u64 = 200_000;
/// Beyond that, so many are tried at each end of a range.
const ENDS: u64 = 4;

/// What a player wants a move to leave of one part.
#[derive(Clone, Debug)]
pub enum Wish {
    /// These parts, in any order, with or without empty heaps.
    Parts(Vec<Position>),
    /// One part with these coordinates. The others stay as they are, unless the rules change them.
    Coordinates(Vec<Option<Int>>),
    /// Heaps with this total.
    Total(Int),
}

pub struct Referee<'a> {
    game: &'a Game,
    /// Whether the tuple of zeros allows no move.
    zero_is_dead: bool,
    legality: Option<Legality>,
}

/// A walk through the values of the rules' variables.
struct Walk {
    steps: u64,
    ends_only: bool,
    moves: Vec<Move>,
}

impl<'a> Referee<'a> {
    pub fn new(game: &'a Game, budget: &Budget) -> Result<Self> {
        let zero = vec![Int::ZERO; game.dimension()];
        let mut referee = Referee { game, zero_is_dead: false, legality: None };
        // A fault in the rules at a position that play may never reach is not this match's.
        referee.zero_is_dead = game.list.is_none()
            && game.is_position(&zero, budget).is_ok_and(|is| is)
            && referee.options(&zero, budget).is_ok_and(|(moves, _)| moves.is_empty());
        Ok(referee)
    }

    pub fn is_empty(&self, part: &Position) -> bool {
        self.zero_is_dead && part.iter().all(Int::is_zero)
    }

    /// The parts that matter, sorted.
    pub fn essence(&self, parts: &[Position]) -> Vec<Position> {
        let mut parts: Vec<Position> = parts.iter().filter(|part| !self.is_empty(part)).cloned().collect();
        parts.sort();
        parts
    }

    /// Moves from the position, at least one if it has any, and whether they are all.
    pub fn options(&mut self, from: &Position, budget: &Budget) -> Result<(Vec<Move>, bool)> {
        if self.game.list.is_some() {
            return super::lists::options(self.game, from, budget);
        } else if let Some(moves) = self.walk(from, false, budget)? {
            return Ok((moves, true));
        }
        match self.walk(from, true, budget)? {
            Some(moves) if !moves.is_empty() => Ok((moves, false)),
            _ => Ok((self.legality(budget)?.moves(from, None, budget)?, false)),
        }
    }

    /// `None` if there are too many values to try.
    fn walk(&self, from: &Position, ends_only: bool, budget: &Budget) -> Result<Option<Vec<Move>>> {
        let mut walk = Walk { steps: 0, ends_only, moves: Vec::new() };
        for rule in 0..if self.game.is_end(from, budget)? { 0 } else { self.game.rules.len() } {
            if self.descend(rule, 0, &mut Evaluator::new(from, budget), &mut walk, budget)?.is_break() {
                return Ok(None);
            }
        }
        Ok(Some(walk.moves))
    }

    fn descend(
        &self,
        rule: usize,
        depth: usize,
        evaluator: &mut Evaluator,
        walk: &mut Walk,
        budget: &Budget,
    ) -> Result<ControlFlow<()>> {
        walk.steps += 1;
        if walk.steps > MOST_STEPS {
            return Ok(ControlFlow::Break(()));
        }
        let Some(binder) = self.game.rules[rule].loops.get(depth) else {
            walk.moves.extend(self.land(rule, evaluator, budget)?);
            return Ok(ControlFlow::Continue(()));
        };
        if let Range::Interval(low, high) = &binder.range {
            let (low, high) = (evaluator.number(low)?, evaluator.number(high)?);
            if walk.ends_only && &high - &low >= (2 * ENDS).into() {
                let offsets = || (0..ENDS).map(Int::from);
                for value in offsets().map(|step| &low + &step).chain(offsets().rev().map(|step| &high - &step)) {
                    evaluator.set(binder.slots[0], value);
                    if self.descend(rule, depth + 1, evaluator, walk, budget)?.is_break() {
                        return Ok(ControlFlow::Break(()));
                    }
                }
                return Ok(ControlFlow::Continue(()));
            } else if &high - &low > MOST_STEPS.into() {
                return Ok(ControlFlow::Break(()));
            }
        }
        evaluator.each(binder, &mut |evaluator| self.descend(rule, depth + 1, evaluator, walk, budget))
    }

    /// The move that a rule makes once its variables are set.
    fn land(&self, index: usize, evaluator: &mut Evaluator, budget: &Budget) -> Result<Ruling<Move>> {
        let rule = &self.game.rules[index];
        if !evaluator.holds(&rule.guard)? {
            let written: Vec<&str> = rule.span.of(&self.game.source).split_whitespace().collect();
            return Ok(Err(format!("it fails the `if` of `{}`", written.join(" "))));
        }
        let parts = rule.targets(evaluator, budget)?;
        for part in &parts {
            if let Some(fault) = self.fault(part, budget)? {
                return Ok(Err(fault));
            }
        }
        Ok(Ok(Move {
            rule: index,
            with: rule.variables().map(|(_, slot)| evaluator.env[slot].clone()).collect(),
            parts,
        }))
    }

    /// Why the tuple is no position.
    fn fault(&self, tuple: &Position, budget: &Budget) -> Result<Option<String>> {
        Ok(match tuple.iter().position(Int::is_negative) {
            Some(index) => Some(format!("it would leave {} = {}", self.game.coordinates[index], tuple[index])),
            None if self.game.is_position(tuple, budget)? => None,
            None => Some(format!("{} is not a position: it fails `where`", show_position(tuple))),
        })
    }

    /// The move by a rule with these values of its variables.
    pub fn by_rule(&self, from: &Position, index: usize, values: &[Int], budget: &Budget) -> Result<Ruling<Move>> {
        if self.game.is_end(from, budget)? {
            return Ok(Err(format!("`end if` allows no move from {}", show_position(from))));
        }
        let (rule, mut evaluator, mut rest) = (&self.game.rules[index], Evaluator::new(from, budget), values);
        for binder in &rule.loops {
            let own;
            (own, rest) = rest.split_at(binder.slots.len());
            if let Some(range) = missed(binder, own, &mut evaluator)? {
                let given = if let [one] = own { one.to_string() } else { show_position(own) };
                let names = binder.names.join(", ");
                return Ok(Err(format!("rule `{}` needs {names} {range} here, not {given}", rule.label)));
            }
            binder.slots.iter().zip(own).for_each(|(&slot, value)| evaluator.set(slot, value.clone()));
        }
        self.land(index, &mut evaluator, budget)
    }

    /// The legal moves that meet the wish; some of them, if they are very many.
    pub fn grant(&mut self, from: &Position, wish: &Wish, budget: &Budget) -> Result<Ruling<Vec<Move>>> {
        let mut moves = match self.walk(from, false, budget)? {
            Some(moves) => moves,
            None => self.grant_large(from, wish, budget)?,
        };
        moves.retain(|found| self.meets(&found.parts, wish));
        let plain = [plainly(from, wish)].into_iter().flatten().collect::<Vec<_>>();
        if matches!(wish, Wish::Coordinates(_)) && moves.iter().any(|found| found.parts == plain) {
            moves.retain(|found| found.parts == plain);
        }
        if !moves.is_empty() {
            return Ok(Ok(moves));
        }
        let overdrawn = plain.iter().find(|target| target.iter().any(Int::is_negative));
        let mut reasons = Vec::from_iter(overdrawn.map(|target| self.fault(target, budget)).transpose()?.flatten());
        reasons.extend(self.guesses(from, wish, budget).into_iter().filter_map(Ruling::err));
        let aim = match wish {
            Wish::Parts(parts) => show_sum(parts),
            Wish::Total(total) => format!("a total of {total}"),
            Wish::Coordinates(values) => {
                let given = self.game.coordinates.iter().zip(values);
                let given = given.filter_map(|(name, value)| Some(format!("{name} = {}", value.as_ref()?)));
                given.collect::<Vec<_>>().join(", ")
            }
        };
        reasons.push(format!("no rule leads from {} to {aim}", show_position(from)));
        Ok(Err(reasons.swap_remove(0)))
    }

    fn grant_large(&mut self, from: &Position, wish: &Wish, budget: &Budget) -> Result<Vec<Move>> {
        let guessed: Vec<Move> = self.guesses(from, wish, budget).into_iter().flatten().collect();
        let plain = Vec::from_iter(plainly(from, wish));
        if !self.game.splits() && guessed.iter().any(|found| found.parts == plain) {
            return Ok(guessed);
        }
        let mut patterns: Vec<Vec<Vec<Option<Int>>>> = Vec::new();
        let known = |part: &Position| part.iter().cloned().map(Some).collect::<Vec<_>>();
        match wish {
            Wish::Total(_) if self.game.splits() => {
                return Err(Error::input("at this size, name the heaps that the move leaves, as in `to (3) + (4)`"));
            }
            Wish::Total(total) => patterns.push(vec![vec![Some(total.clone())]]),
            Wish::Coordinates(values) => patterns.extend([plain.iter().map(known).collect(), vec![values.clone()]]),
            Wish::Parts(parts) => {
                let most = self.game.rules.iter().map(|rule| rule.parts.len()).max().unwrap_or(0);
                let mut padded: Vec<_> = self.essence(parts).iter().map(known).collect();
                // Automata follow no move that leaves more than four parts.
                while padded.len() <= most.min(4) {
                    patterns.extend(orders(&padded));
                    padded.push(vec![Some(Int::ZERO); from.len()]);
                }
            }
        }
        let legality = self.legality(budget)?;
        let found = patterns.iter().map(|pattern| legality.moves(from, Some(pattern), budget));
        Ok([guessed, found.collect::<Result<Vec<_>>>()?.concat()].concat())
    }

    fn legality(&mut self, budget: &Budget) -> Result<&Legality> {
        let built = self.legality.take().map_or_else(|| Legality::new(self.game, budget), Ok)?;
        Ok(self.legality.insert(built))
    }

    fn meets(&self, parts: &[Position], wish: &Wish) -> bool {
        match (wish, parts) {
            (Wish::Parts(wanted), _) => self.essence(wanted) == self.essence(parts),
            (Wish::Total(total), _) => parts.iter().flatten().sum::<Int>() == *total,
            (Wish::Coordinates(wanted), [part]) => {
                wanted.iter().zip(part).all(|(wanted, value)| wanted.as_ref().is_none_or(|wanted| wanted == value))
            }
            (Wish::Coordinates(_), _) => false,
        }
    }

    /// The rulings on what the player may have meant: a rule's one variable is mostly the amount taken or left. The
    /// rules that would change no more than was asked come first.
    fn guesses(&self, from: &Position, wish: &Wish, budget: &Budget) -> Vec<Ruling<Move>> {
        let Some(target) = plainly(from, wish) else { return Vec::new() };
        let amounts = from.iter().zip(&target).map(|(before, after)| (before - after).abs()).chain(target.clone());
        let amounts: Vec<Vec<Int>> = amounts.map(|amount| vec![amount]).collect();
        let mut rulings = Vec::new();
        for (index, rule) in self.game.rules.iter().enumerate() {
            let slots: Vec<usize> = rule.variables().map(|(_, slot)| slot).collect();
            for values in amounts.iter().chain([&Vec::new()]).filter(|values| values.len() == slots.len()) {
                let mut evaluator = Evaluator::new(from, budget);
                slots.iter().zip(values).for_each(|(&slot, value)| evaluator.set(slot, value.clone()));
                // Outside its range a variable may well make the target an error.
                let Ok(parts) = rule.targets(&mut evaluator, budget) else { continue };
                if self.meets(&parts, wish) {
                    let ruling = self.by_rule(from, index, values, budget).ok();
                    rulings.extend(ruling.map(|ruling| (parts != std::slice::from_ref(&target), ruling)));
                }
            }
        }
        rulings.sort_by_key(|(changes_more, _)| *changes_more);
        rulings.into_iter().map(|(_, ruling)| ruling).collect()
    }
}

/// The one tuple that meets the wish and changes nothing else.
fn plainly(from: &Position, wish: &Wish) -> Option<Position> {
    match wish {
        Wish::Parts(parts) if parts.len() > 1 => None,
        Wish::Parts(parts) => Some(parts.first().cloned().unwrap_or(vec![Int::ZERO; from.len()])),
        Wish::Total(total) => Some(vec![total.clone()]),
        Wish::Coordinates(values) => {
            Some(values.iter().zip(from).map(|(value, old)| value.as_ref().unwrap_or(old).clone()).collect())
        }
    }
}

/// If the values are outside the binder's range, that range in words.
fn missed(binder: &Binder, values: &[Int], evaluator: &mut Evaluator) -> Result<Option<String>> {
    Ok(match &binder.range {
        Range::Interval(low, high) => {
            let (low, high) = (evaluator.number(low)?, evaluator.number(high)?);
            (values[0] < low || high < values[0]).then(|| format!("in {low}..{high}"))
        }
        Range::Divisors(n) => {
            let n = evaluator.number(n)?;
            let divides = n >= Int::ONE && values[0] >= Int::ONE && n.gcd(&values[0]) == values[0];
            (!divides).then(|| format!("to divide {n}"))
        }
        Range::Set(tuples) => {
            let members = tuples.iter().map(|tuple| tuple.iter().map(|term| evaluator.number(term)).collect());
            let members: Vec<Position> = members.collect::<Result<_>>()?;
            let show =
                |member: &Position| if let [one] = &member[..] { one.to_string() } else { show_position(member) };
            (!members.iter().any(|member| member == values))
                .then(|| format!("in {{{}}}", members.iter().map(show).collect::<Vec<_>>().join(", ")))
        }
        Range::Naturals => None,
        Range::Heaps | Range::Partitions(_) | Range::Members(_) => {
            let is_met = |evaluator: &mut Evaluator| binder.slots.iter().map(|&slot| &evaluator.env[slot]).eq(values);
            let flow = evaluator.each(binder, &mut |own| {
                Ok(if is_met(own) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
            })?;
            flow.is_continue().then(|| "in its range".to_owned())
        }
    })
}

/// Every order of the items.
fn orders<T: Clone>(items: &[T]) -> Vec<Vec<T>> {
    items.iter().fold(vec![Vec::new()], |orders, item| {
        let insert = |order: &Vec<T>, at| [&order[..at], std::slice::from_ref(item), &order[at..]].concat();
        orders.iter().flat_map(|order| (0..=order.len()).map(move |at| insert(order, at))).collect()
    })
}
