//! The legal moves of one position, one at a time, on machine integers where they suffice.

use std::ops::ControlFlow;
use std::sync::Arc;

use grundy_rules::eval::Evaluator;
use grundy_rules::ir::{Binder, Cond, Range, Term};
use grundy_rules::{Budget, Game, Int, Move, Result, show_position};
use smallvec::SmallVec;

use crate::batch::{EVERYWHERE, LANES, Machine, Moves, lanes_of, refuse_long_loop};

/// The work of handing on one move, and of a look at its value.
const MOVE: usize = 20;

/// The window of a round of listing. It grows so fast that listing the earlier moves again costs little.
pub fn window(round: u32) -> u64 {
    16u64.saturating_pow(round).saturating_mul(8)
}

/// A move, as a [`Lister`] shows it.
#[derive(Clone, Copy)]
pub struct Listed<'a> {
    /// The index of the rule.
    pub rule: usize,
    /// The values of its variables, if the lister names moves.
    pub with: &'a [Int],
    /// The coordinates of the parts that it leaves, one part after another.
    pub numbers: &'a [Int],
}

impl Listed<'_> {
    /// The move, in a game with so many coordinates.
    pub fn to_move(self, dimension: usize) -> Move {
        Move {
            rule: self.rule,
            with: self.with.to_vec(),
            parts: self.numbers.chunks(dimension).map(<[Int]>::to_vec).collect(),
        }
    }
}

/// Receives a move, and says whether to go on.
type Visit<'v> = &'v mut dyn FnMut(Listed) -> Result<bool>;

/// Lists moves.
pub struct Lister {
    game: Arc<Game>,
    budget: Budget,
    /// For each rule, its moves, and the variables that name them.
    rules: Vec<(Moves, Vec<Term>)>,
    machine: Machine,
    /// For `where`, while `machine` is in the middle of a rule.
    checker: Machine,
    /// The names and coordinates of a batch of moves, and of one.
    columns: Vec<[i64; LANES]>,
    numbers: Vec<Int>,
}

impl Lister {
    /// `names` says whether to give the values of the rules' variables.
    pub fn new(game: &Arc<Game>, names: bool, budget: &Budget) -> Lister {
        let rules = game.rules.iter().filter(|_| game.irregularity().is_none()).map(|rule| {
            (Moves::of(rule), rule.variables().filter(|_| names).map(|(_, slot)| Term::Var(slot)).collect())
        });
        Lister {
            game: game.clone(),
            budget: budget.clone(),
            rules: rules.collect(),
            machine: Machine::new(budget),
            checker: Machine::new(budget),
            columns: Vec::new(),
            numbers: Vec::new(),
        }
    }

    /// Replaces the budget.
    pub fn set_budget(&mut self, budget: &Budget) {
        self.budget = budget.clone();
        self.machine.set_budget(budget);
        self.checker.set_budget(budget);
    }

    /// If the only rule moves to any position of a long range, the ends of that range.
    pub(crate) fn range(&mut self, position: &[Int]) -> Option<(i64, i64)> {
        let [(moves, _)] = &self.rules[..] else { return None };
        self.machine.fault = false;
        self.machine.stand(&position.iter().map(Int::to_i64).collect::<Option<Vec<_>>>()?);
        (moves.is_range(position.len()) && !self.machine.holds(&self.game.end))
            .then(|| moves.range(&mut self.machine))?
    }

    /// From now on, keeps to a stretch of that range.
    pub(crate) fn clip(&mut self, stretch: (i64, i64)) -> &mut Lister {
        self.machine.clip = stretch;
        self
    }

    /// Visits the moves whose loop variables are among the first or last `window` values of their intervals; some may
    /// come twice. Returns the length of the longest interval met, so no move was left out unless that exceeds two windows.
    pub fn each(&mut self, position: &[Int], window: u64, visit: Visit) -> Result<u64> {
        self.each_sought(position, window, None, visit)
    }

    /// Likewise, but it may pass over a move whose largest coordinate, or 0 if it leaves none, is not in the sorted list.
    pub fn each_sought(&mut self, position: &[Int], window: u64, sought: Option<&[i64]>, visit: Visit) -> Result<u64> {
        if self.game.irregularity().is_some() {
            return self.each_interpreted(position, window, visit);
        }
        (self.machine.window, self.machine.longest) = (window, 0);
        if let Some(small) = position.iter().map(Int::to_i64).collect::<Option<SmallVec<[i64; 8]>>>()
            && self.each_small(&small, sought, visit)?
        {
            return Ok(self.machine.longest);
        }
        let (game, budget) = (self.game.clone(), self.budget.clone());
        let mut evaluator = Evaluator::new(position, &budget);
        for index in 0..if game.is_end(position, &budget)? { 0 } else { game.rules.len() } {
            let (rule, mut visited) = (&game.rules[index], Ok(true));
            // An error of the visitor's is not the rule's.
            let mut guarded = |found: Listed| {
                visited = visit(found);
                Ok(visited == Ok(true))
            };
            if let Err(error) = self.each_exactly(index, 0, &mut evaluator, &mut guarded) {
                let words = format!("in rule `{}` at position {}", rule.label, show_position(position));
                return Err(error.context(&words).at(&game.source, rule.span));
            } else if !visited? {
                break;
            }
        }
        Ok(self.machine.longest)
    }

    /// All the moves count as one interval here, of which the first two windows are visited.
    fn each_interpreted(&mut self, position: &[Int], window: u64, visit: Visit) -> Result<u64> {
        let mut count = 0;
        self.game.each_move(position, &self.budget, &mut |Move { rule, with, parts }| {
            count += 1;
            self.machine.spend(MOVE * (1 + parts.len()))?;
            let goes_on =
                count <= window.saturating_mul(2) && visit(Listed { rule, with: &with, numbers: &parts.concat() })?;
            Ok(if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        })?;
        Ok(count)
    }

    /// Returns false after a fault.
    fn each_small(&mut self, position: &[i64], sought: Option<&[i64]>, visit: Visit) -> Result<bool> {
        let Lister { game, rules, machine, checker, columns, numbers, .. } = self;
        (machine.fault, checker.fault) = (false, false);
        machine.stand(position);
        let mut visited: Result<bool> = Ok(true);
        for (rule, (moves, names)) in if machine.holds(&game.end) { &[] } else { &rules[..] }.iter().enumerate() {
            let width = names.len() + moves.parts.len() * position.len();
            columns.resize(width, [0; LANES]);
            numbers.resize(width, Int::ZERO);
            let complete = moves.each(machine, &mut |machine, mut live| {
                for (column, term) in columns.iter_mut().zip(names.iter().chain(moves.parts.iter().flatten())) {
                    let values = machine.values(term, live);
                    column[..values.len()].copy_from_slice(values);
                }
                if let Some(sought) = sought {
                    let largest = |lane: usize| {
                        columns[names.len()..].iter().fold(0, |largest, column| column[lane].max(largest))
                    };
                    let lanes = lanes_of(live).filter(|&lane| sought.binary_search(&largest(lane)).is_ok());
                    live = lanes.fold(0, |mask, lane| mask | 1 << lane);
                }
                for part in columns[names.len()..].chunks(position.len()) {
                    for lane in lanes_of(live) {
                        let is_position = part.iter().all(|column| column[lane] >= 0)
                            && (matches!(game.domain, Cond::Const(true)) || {
                                part.iter().enumerate().for_each(|(slot, column)| checker.set(slot, column[lane]));
                                checker.holds(&game.domain)
                            });
                        live &= !(u64::from(!is_position) << lane);
                    }
                }
                if machine.fault || checker.fault {
                    return false;
                }
                visited = machine.spend(MOVE * live.count_ones() as usize).map(|()| true).map_err(Into::into);
                for lane in lanes_of(live) {
                    if !matches!(visited, Ok(true)) {
                        break;
                    }
                    numbers.iter_mut().zip(&*columns).for_each(|(number, column)| *number = column[lane].into());
                    let (with, numbers) = numbers.split_at(names.len());
                    visited = visit(Listed { rule, with, numbers });
                }
                matches!(visited, Ok(true))
            })?;
            if !complete {
                break;
            }
        }
        Ok(!visited? || !machine.fault && !checker.fault)
    }

    fn each_exactly(&mut self, index: usize, depth: usize, evaluator: &mut Evaluator, visit: Visit) -> Result<bool> {
        let game = self.game.clone();
        let rule = &game.rules[index];
        let Some(binder) = rule.loops.get(depth) else {
            if !evaluator.holds(&rule.guard)? {
                return Ok(true);
            }
            let names = &self.rules[index].1;
            let terms = names.iter().chain(rule.parts.iter().flatten());
            let numbers = terms.map(|term| evaluator.number(term)).collect::<Result<Vec<Int>>>()?;
            let (with, numbers) = numbers.split_at(names.len());
            for part in numbers.chunks(game.dimension()) {
                if !game.is_position(part, &self.budget)? {
                    return Ok(true);
                }
            }
            return visit(Listed { rule: index, with, numbers });
        };
        let mut spans = vec![binder.clone()];
        if let Range::Interval(low, high) = &binder.range {
            let (mut low, mut high, window) = (evaluator.number(low)?, evaluator.number(high)?, self.machine.window);
            if self.machine.clip != EVERYWHERE {
                (low, high) = (low.max(self.machine.clip.0.into()), high.min(self.machine.clip.1.into()));
            }
            let length = (&high - &low + Int::ONE).max(Int::ZERO).to_u64().unwrap_or(u64::MAX);
            self.machine.longest = self.machine.longest.max(length);
            refuse_long_loop(&length.min(window).into())?;
            let (last, mut ends) = (Int::from(window - 1), vec![(low.clone(), high.clone())]);
            if length > window.saturating_mul(2) {
                ends = vec![(low.clone(), low + last.clone()), (&high - &last, high)];
            }
            let span =
                |(low, high)| Binder { range: Range::Interval(Term::Const(low), Term::Const(high)), ..binder.clone() };
            spans = ends.into_iter().map(span).collect();
        }
        for span in &spans {
            let mut inner = |evaluator: &mut Evaluator| {
                let going = self.each_exactly(index, depth + 1, evaluator, visit)?;
                Ok(if going { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
            };
            if evaluator.each(span, &mut inner)?.is_break() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
