//! The reference solver: the definitions of outcome, Grundy value and remoteness, memoised and nothing more.
//!
//! Every faster engine is tested against it. It keeps its own stack, so a game may last any number of moves.

use rustc_hash::FxHashMap;

use crate::eval::Oracle;
use crate::ir::{Measure, Outcome};
use crate::retrograde::Retrograde;
use crate::{Budget, Ending, Error, Game, Int, Position, Result};

/// Independent parts, sorted.
type Sum = Vec<Position>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Question {
    /// Of one part; an option's value is the nim-sum of its parts' values (Sprague–Grundy).
    Grundy,
    /// Of a whole sum. Its parity tells the winner under either play convention.
    Remoteness,
}

struct Frame {
    node: Sum,
    /// Each option as the nodes whose values it needs.
    options: Vec<Vec<Sum>>,
    values: Vec<u64>,
}

/// Solves positions of one game, remembering what it has found.
pub struct Reference<'a> {
    game: &'a Game,
    budget: Budget,
    /// `None` while the node is on the stack.
    memo: FxHashMap<(Question, Sum), Option<u64>>,
    retrograde: Retrograde<'a>,
}

impl<'a> Reference<'a> {
    /// A solver that knows nothing yet.
    pub fn new(game: &'a Game, budget: &Budget) -> Self {
        Reference {
            game,
            budget: budget.clone(),
            memo: FxHashMap::default(),
            retrograde: Retrograde::new(game, budget),
        }
    }

    /// The Grundy value of a position; under misère play, the misère Grundy value.
    pub fn grundy(&mut self, position: &[Int]) -> Result<u64> {
        self.game.require_grundy()?;
        self.solve(Question::Grundy, vec![position.to_vec()])
    }

    /// How many moves a sum of positions lasts when the winner hurries and the loser stalls.
    pub fn remoteness(&mut self, parts: &[Position]) -> Result<u64> {
        if let Some(only) = self.alone(parts)? {
            return self.retrograde.solve(only, true)?.1.ok_or_else(|| Error::input("the position is a draw"));
        }
        let mut sum = parts.to_vec();
        sum.sort();
        self.solve(Question::Remoteness, sum)
    }

    /// Who wins a sum of positions.
    pub fn outcome(&mut self, parts: &[Position]) -> Result<Outcome> {
        let lost = if let Some(only) = self.alone(parts)? {
            Oracle::outcome(self, only)?.ok_or_else(|| Error::input("the position is a draw"))? == Outcome::P
        } else if self.game.misere {
            self.remoteness(parts).map(|remoteness| self.is_lost(remoteness))?
        } else {
            parts.iter().try_fold(0, |sum, part| self.grundy(part).map(|value| sum ^ value))? == 0
        };
        Ok(if lost { Outcome::P } else { Outcome::N })
    }

    /// In a game that ends differently, the only part.
    fn alone<'p>(&self, parts: &'p [Position]) -> Result<Option<&'p Position>> {
        match parts {
            [only] if !self.game.endings.is_plain() => Ok(Some(only)),
            [] => Ok(None),
            _ => self.game.require_sums().map(|()| None),
        }
    }

    fn is_lost(&self, remoteness: u64) -> bool {
        remoteness % 2 == u64::from(self.game.misere)
    }

    fn solve(&mut self, question: Question, root: Sum) -> Result<u64> {
        let answer = self.search(question, root);
        if answer.is_err() {
            self.memo.retain(|_, value| value.is_some());
        }
        answer
    }

    fn search(&mut self, question: Question, root: Sum) -> Result<u64> {
        let (mut stack, mut waiting) = (Vec::<Frame>::new(), 0);
        let mut next = Some(root.clone()).filter(|root| self.known(question, root).is_none());
        loop {
            if let Some(node) = next.take() {
                self.refuse_cycle(&stack, &node, question)?;
                let options = self.options(question, &node)?;
                self.budget.spend(500 + 400 * options.len() as u64)?;
                waiting += options.len();
                let numbers = node.iter().flatten().map(|number| 16 + u128::from(number.bits() / 8)).sum::<u128>();
                self.budget.fits((self.memo.len() + stack.len() + waiting) as u128 * (200 + numbers))?;
                self.memo.insert((question, node.clone()), None);
                stack.push(Frame { node, options, values: Vec::new() });
            }
            let Some(frame) = stack.last_mut() else { return Ok(self.known(question, &root).unwrap_or_default()) };
            match frame.options.last() {
                Some(option) => {
                    match option.iter().try_fold(0, |sum, node| self.known(question, node).map(|v| sum ^ v).ok_or(node))
                    {
                        Ok(value) => {
                            frame.values.push(value);
                            frame.options.pop();
                            waiting -= 1;
                        }
                        Err(unsolved) => next = Some(unsolved.clone()),
                    }
                }
                None => {
                    let value = self.combine(question, &mut frame.values);
                    self.memo.insert((question, std::mem::take(&mut frame.node)), Some(value));
                    stack.pop();
                }
            }
        }
    }

    fn known(&self, question: Question, node: &Sum) -> Option<u64> {
        self.memo.get(&(question, node.clone())).copied().flatten()
    }

    fn refuse_cycle(&self, stack: &[Frame], node: &Sum, question: Question) -> Result<()> {
        if !self.memo.contains_key(&(question, node.clone())) {
            return Ok(());
        }
        let cycle: Vec<&Sum> = stack.iter().map(|frame| &frame.node).skip_while(|&open| open != node).collect();
        // Of each sum, name the part that moves.
        let moved = |(index, sum): (usize, &&Sum)| {
            let next = cycle[(index + 1) % cycle.len()];
            let count = |sum: &Sum, part: &Position| sum.iter().filter(|&other| other == part).count();
            sum.iter().find(|part| count(sum, part) > count(next, part)).cloned()
        };
        Err(self.game.endless_play(&cycle.iter().enumerate().filter_map(moved).collect::<Vec<_>>(), &self.budget))
    }

    fn options(&self, question: Question, node: &Sum) -> Result<Vec<Vec<Sum>>> {
        let mut options = Vec::new();
        for (index, part) in node.iter().enumerate() {
            for found in self.game.moves(part, &self.budget)? {
                if found.parts.contains(part) {
                    return Err(self.game.endless_play(std::slice::from_ref(part), &self.budget));
                }
                options.push(match question {
                    // The empty sum has no move, so its misère value is 1.
                    Question::Grundy if found.parts.is_empty() => vec![Sum::new()],
                    Question::Grundy => found.parts.into_iter().map(|part| vec![part]).collect(),
                    Question::Remoteness => {
                        let mut sum = [&node[..index], &found.parts, &node[index + 1..]].concat();
                        sum.sort();
                        vec![sum]
                    }
                });
            }
        }
        Ok(options)
    }

    fn combine(&self, question: Question, values: &mut Vec<u64>) -> u64 {
        values.sort_unstable();
        values.dedup();
        match question {
            Question::Grundy if values.is_empty() => u64::from(self.game.misere),
            Question::Grundy => values.iter().zip(0..).take_while(|&(&value, rank)| value == rank).count() as u64,
            Question::Remoteness => {
                values.iter().find(|&&option| self.is_lost(option)).or(values.last()).map_or(0, |best| best + 1)
            }
        }
    }
}

impl Oracle for Reference<'_> {
    fn outcome(&mut self, tuple: &[Int]) -> Result<Option<Outcome>> {
        if !self.game.is_position(tuple, &self.budget)? {
            return Ok(None);
        } else if self.game.endings.is_plain() {
            return Reference::outcome(self, &[tuple.to_vec()]).map(Some);
        }
        Ok(match self.retrograde.solve(tuple, false)?.0 {
            Ending::Win => Some(Outcome::N),
            Ending::Lose => Some(Outcome::P),
            Ending::Draw => None,
        })
    }

    fn measure(&mut self, measure: Measure, tuple: &[Int]) -> Result<Option<Int>> {
        if !self.game.is_position(tuple, &self.budget)? {
            return Ok(None);
        }
        let value = match measure {
            Measure::Grundy => self.grundy(tuple)?,
            Measure::Remoteness if !self.game.endings.is_plain() => {
                return Ok(self.retrograde.solve(tuple, true)?.1.map(Int::from));
            }
            Measure::Remoteness => self.remoteness(&[tuple.to_vec()])?,
        };
        Ok(Some(value.into()))
    }
}
