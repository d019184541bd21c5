//! A checked game, and its moves.

use std::ops::ControlFlow;
use std::sync::Arc;

use crate::eval::Evaluator;
use crate::ir::{Binder, Cond, Slot, Term};
use crate::lower::Scope;
use crate::{Budget, Error, Int, Result, Source, Span};

/// The coordinates of one position.
pub type Position = Vec<Int>;

/// `(4, 6)`.
pub fn show_position(position: &[Int]) -> String {
    format!("({})", position.iter().map(Int::to_string).collect::<Vec<_>>().join(", "))
}

/// `(1, 2) + (3, 5)`, or `()` for no parts.
pub fn show_sum(parts: &[Position]) -> String {
    if parts.is_empty() {
        "()".to_owned()
    } else {
        parts.iter().map(|part| show_position(part)).collect::<Vec<_>>().join(" + ")
    }
}

/// Changes to a file's own choices.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    /// Params to override, each with the text of its value.
    pub set: Vec<(String, String)>,
    /// Play misère, whatever the file says.
    pub misere: bool,
}

/// A game, as [`Game::load`] makes it.
#[derive(Clone, Debug)]
pub struct Game {
    /// From the `game` statement, or the source's stem.
    pub name: String,
    /// The rules as written.
    pub source: Arc<Source>,
    /// The overrides that it was loaded with.
    pub settings: Settings,
    /// The coordinates' names; coordinate `i` is slot `i`.
    pub coordinates: Vec<String>,
    /// Groups of interchangeable coordinates. `rules` is closed under their permutations; `domain` and `end` have
    /// been tried only on a small box, so an engine that uses the symmetry must check those two itself.
    pub symmetric: Vec<Vec<Slot>>,
    /// The `where` condition, to be evaluated only on tuples of naturals.
    pub domain: Cond,
    /// The disjunction of the `end if` conditions.
    pub end: Cond,
    /// Whether the player who cannot move wins.
    pub misere: bool,
    /// The move rules, with `symmetric` expanded.
    pub rules: Vec<Rule>,
    /// The file's claims.
    pub claims: Vec<Claim>,
    /// Present if the first coordinates are params.
    pub family: Option<Family>,
    /// `start`: how many numbers it takes, and the position over the slots that follow the coordinates.
    pub(crate) start: Option<(usize, Vec<Term>)>,
    pub(crate) scope: Arc<Scope>,
}

/// Params that range over the naturals. They are the first coordinates, which no move changes, and their condition opens
/// `where`. So a position of the family is a game of it together with a position of that game.
#[derive(Clone, Debug, PartialEq)]
pub struct Family {
    /// Their names.
    pub params: Vec<String>,
    /// What they must satisfy, on one line.
    pub given: String,
    /// The same as a tree.
    pub condition: Cond,
}

/// One family of moves.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    /// The label, or the rule's number in the file. The copies that `symmetric` makes share it.
    pub label: String,
    /// The statement in the game's source.
    pub span: Span,
    /// The `for` clauses, outermost first.
    pub loops: Vec<Binder>,
    /// The `if` clause.
    pub guard: Cond,
    /// The tuples that the move leaves: none, one, or several independent ones.
    pub parts: Vec<Vec<Term>>,
}

/// A statement to prove or refute.
#[derive(Clone, Debug)]
pub struct Claim {
    /// The label, or the claim's number.
    pub label: String,
    /// The formula as written, on one line.
    pub text: String,
    /// The text that it stands in.
    pub source: Arc<Source>,
    /// Its place there.
    pub span: Span,
    /// Whether it is made of every position; if not, `formula` uses no coordinate.
    pub positional: bool,
    /// The formula.
    pub formula: Cond,
}

/// A formula with free variables, whose solutions are asked for.
#[derive(Clone, Debug)]
pub struct Query {
    /// The free variables, by name and slot.
    pub variables: Vec<(String, Slot)>,
    /// Whether the variables include the coordinates, which then run over positions only.
    pub positional: bool,
    /// The formula.
    pub formula: Cond,
    /// A term over the variables.
    pub term: Option<Term>,
}

/// A legal move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    /// The index in [`Game::rules`].
    pub rule: usize,
    /// The values of the rule's variables, in the order of [`Rule::variables`].
    pub with: Vec<Int>,
    /// The positions that it leaves.
    pub parts: Vec<Position>,
}

impl Rule {
    /// The variables of the `for` clauses, by name and slot.
    pub fn variables(&self) -> impl Iterator<Item = (&str, Slot)> {
        self.loops.iter().flat_map(|binder| binder.names.iter().map(String::as_str).zip(binder.slots.iter().copied()))
    }
}

type Visit<'a> = &'a mut dyn FnMut(Move) -> Result<ControlFlow<()>>;

impl Game {
    /// How many coordinates a position has.
    pub fn dimension(&self) -> usize {
        self.coordinates.len()
    }

    /// How many of the coordinates are params.
    pub fn free_params(&self) -> usize {
        self.scope.free
    }

    /// How many numbers `start` takes, if there is a `start`.
    pub fn start_arity(&self) -> Option<usize> {
        self.start.as_ref().map(|(count, _)| *count)
    }

    /// How many numbers `start` takes, and its tuple over the slots that follow the coordinates.
    pub fn start(&self) -> Option<(usize, &[Term])> {
        self.start.as_ref().map(|(count, tuple)| (*count, &tuple[..]))
    }

    /// Whether some move leaves more than one part.
    pub fn splits(&self) -> bool {
        self.rules.iter().any(|rule| rule.parts.len() > 1)
    }

    /// Whether positions have Grundy values: always, but for misère play with moves that split.
    pub fn offers_grundy(&self) -> bool {
        !(self.misere && self.splits())
    }

    /// Whether the tuple is a position.
    pub fn is_position(&self, tuple: &[Int], budget: &Budget) -> Result<bool> {
        Ok(!tuple.iter().any(Int::is_negative) && self.test(&self.domain, "where", tuple, budget)?)
    }

    /// Whether `end if` stops play at the position.
    pub fn is_end(&self, position: &[Int], budget: &Budget) -> Result<bool> {
        self.test(&self.end, "end if", position, budget)
    }

    fn test(&self, cond: &Cond, clause: &str, tuple: &[Int], budget: &Budget) -> Result<bool> {
        if let Cond::Const(value) = cond {
            return Ok(*value);
        }
        let context = |error: Error| error.context(&format!("in `{clause}` at {}", show_position(tuple)));
        Evaluator::new(tuple, budget).holds(cond).map_err(context)
    }

    /// Calls `visit` with each legal move from the position, until it breaks. Equal targets are not merged.
    pub fn each_move(&self, position: &[Int], budget: &Budget, visit: Visit) -> Result<()> {
        if self.is_end(position, budget)? {
            return Ok(());
        }
        let mut evaluator = Evaluator::new(position, budget);
        for index in 0..self.rules.len() {
            let mut visited = Ok(ControlFlow::Continue(()));
            let mut guarded = |found| {
                visited = visit(found);
                Ok(visited.clone().unwrap_or(ControlFlow::Break(())))
            };
            if let Err(error) = self.expand(index, 0, &mut evaluator, budget, &mut guarded) {
                let rule = &self.rules[index];
                let words = format!("in rule `{}` at position {}", rule.label, show_position(position));
                return Err(error.context(&words).at(&self.source, rule.span));
            }
            if visited?.is_break() {
                break;
            }
        }
        Ok(())
    }

    /// The legal moves from the position.
    pub fn moves(&self, position: &[Int], budget: &Budget) -> Result<Vec<Move>> {
        let (mut moves, mut bytes) = (Vec::new(), 0);
        self.each_move(position, budget, &mut |found| {
            let numbers = found.with.iter().chain(found.parts.iter().flatten());
            bytes += 200 + numbers.map(|number| 16 + u128::from(number.bits() / 8)).sum::<u128>();
            budget.fits(bytes)?;
            moves.push(found);
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(moves)
    }

    fn expand(
        &self,
        index: usize,
        depth: usize,
        evaluator: &mut Evaluator,
        budget: &Budget,
        visit: Visit,
    ) -> Result<ControlFlow<()>> {
        let rule = &self.rules[index];
        if let Some(binder) = rule.loops.get(depth) {
            return evaluator.each(binder, &mut |evaluator| self.expand(index, depth + 1, evaluator, budget, visit));
        }
        if !evaluator.holds(&rule.guard)? {
            return Ok(ControlFlow::Continue(()));
        }
        let mut parts = Vec::with_capacity(rule.parts.len());
        for part in &rule.parts {
            parts.push(part.iter().map(|term| evaluator.number(term)).collect::<Result<Position>>()?);
        }
        for part in &parts {
            if !self.is_position(part, budget)? {
                return Ok(ControlFlow::Continue(()));
            }
        }
        visit(Move {
            rule: index,
            with: rule.variables().map(|(_, slot)| evaluator.env[slot].clone()).collect(),
            parts,
        })
    }

    /// The error for play that goes round `cycle`: each position has a move to the next, and the last to the first.
    pub fn endless_play(&self, cycle: &[Position], budget: &Budget) -> Error {
        let (Some(first), Some(last)) = (cycle.first(), cycle.last()) else {
            return Error::input("endless play").because(crate::Cause::EndlessPlay);
        };
        let moves = self.moves(last, budget).unwrap_or_default();
        let rule = moves.iter().find(|found| found.parts.contains(first)).map(|found| &self.rules[found.rule]);
        let by = rule.map_or("a rule".to_owned(), |rule| format!("rule `{}`", rule.label));
        let error = if cycle.len() == 1 {
            let tests: Vec<String> =
                self.coordinates.iter().zip(first).map(|(name, value)| format!("{name} == {value}")).collect();
            Error::input(format!("endless play: {by} moves from {} to itself", show_position(first))).help(format!(
                "if the game is over there, add `end if {}`; otherwise guard the rule with `if`",
                tests.join(" and ")
            ))
        } else {
            let mut steps: Vec<String> = cycle.iter().take(6).map(|position| show_position(position)).collect();
            if cycle.len() > 6 {
                steps.extend(["…".to_owned(), show_position(last)]);
            }
            Error::input(format!("endless play: {} → {} by {by}", steps.join(" → "), show_position(first)))
                .help("no position may be reached from itself; add an `end if`, or guard a rule with `if`")
        };
        let error = error.because(crate::Cause::EndlessPlay);
        match rule {
            Some(rule) => error.at(&self.source, rule.span),
            None => error,
        }
    }
}
