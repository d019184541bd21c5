//! A checked game, and its moves.

use std::ops::ControlFlow;
use std::sync::Arc;

use crate::eval::Evaluator;
use crate::ir::{Binder, Cond, Node, Range, Slot, Term};
use crate::scope::Scope;
use crate::{Budget, Endings, Error, How, Int, List, ListRule, Result, Source, Span, Step};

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
    /// The disjunction of the `end if` conditions and of the goals, but for those that a rule stands for.
    pub end: Cond,
    /// Whether the player who cannot move wins.
    pub misere: bool,
    /// Draws, goals and roles.
    pub endings: Endings,
    /// The move rules, with `symmetric` expanded.
    pub rules: Vec<Rule>,
    /// Present if a list follows the coordinates. Then `rules` is empty, and a position is flat: the coordinates, and
    /// after them any number of heaps.
    pub list: Option<List>,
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
    /// Any number of further ones.
    pub spreads: Vec<Spread>,
}

/// `parts(… for … if …)` in a target.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Spread {
    /// Its `for` clauses, outermost first.
    pub loops: Vec<Binder>,
    /// Its `if` clause.
    pub guard: Cond,
    /// The tuples that are left for each value of the loops.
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
    /// The index in [`Game::rules`], or in the rules of the list.
    pub rule: usize,
    /// The values of the rule's variables, in the order of [`Rule::variables`]. On a list, see [`Step::with`].
    pub with: Vec<Int>,
    /// The positions that it leaves.
    pub parts: Vec<Position>,
}

impl Rule {
    /// The variables of the `for` clauses, by name and slot.
    pub fn variables(&self) -> impl Iterator<Item = (&str, Slot)> {
        self.loops.iter().flat_map(|binder| binder.names.iter().map(String::as_str).zip(binder.slots.iter().copied()))
    }

    /// The tuples that the move leaves, once its variables have their values.
    pub fn targets(&self, evaluator: &mut Evaluator, budget: &Budget) -> Result<Vec<Position>> {
        let mut parts = Vec::with_capacity(self.parts.len());
        let mut add = |tuples: &[Vec<Term>], evaluator: &mut Evaluator| {
            for tuple in tuples {
                budget.fits(parts.len() as u128 * 64 * tuple.len() as u128)?;
                parts.push(tuple.iter().map(|term| evaluator.number(term)).collect::<Result<Position>>()?);
            }
            Ok(ControlFlow::Continue(()))
        };
        let _ = add(&self.parts, evaluator)?;
        for spread in &self.spreads {
            let _ =
                evaluator.each_passing(&spread.loops, &spread.guard, &mut |evaluator| add(&spread.parts, evaluator))?;
        }
        Ok(parts)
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

    /// Whether some move may leave more than one part.
    pub fn splits(&self) -> bool {
        self.rules.iter().any(|rule| rule.parts.len() > 1 || !rule.spreads.is_empty())
    }

    /// What keeps the moves from being just the `parts` of `rules` under loops over numbers, if anything does.
    /// Whatever reads the rules itself, and does not go through [`Game::each_move`], must ask this first.
    pub fn irregularity(&self) -> Option<&'static str> {
        let mut loops = self.rules.iter().flat_map(|rule| &rule.loops);
        match () {
            () if self.list.is_some() => Some("any number of heaps"),
            () if self.is_retrograde() => Some("draws"),
            () if self.rules.iter().any(|rule| !rule.spreads.is_empty()) => Some("`parts`"),
            () => loops.any(|binder| binder.range.involves_lists()).then_some("`partitions`"),
        }
    }

    /// The trees that the rules consist of.
    pub fn trees(&self) -> Vec<Node<'_>> {
        let mut trees = vec![Node::Cond(&self.domain), Node::Cond(&self.end)];
        for rule in &self.rules {
            let spreads = rule.spreads.iter().map(|own| (&own.loops, &own.parts, &own.guard));
            for (loops, parts, guard) in std::iter::once((&rule.loops, &rule.parts, &rule.guard)).chain(spreads) {
                let ranges = loops.iter().flat_map(|binder| binder.range.terms());
                trees.extend(ranges.chain(parts.iter().flatten()).map(Node::Term).chain([Node::Cond(guard)]));
            }
        }
        trees.extend(self.list.iter().flat_map(|list| &list.rules).flat_map(ListRule::trees));
        trees
    }

    /// Fails if the game has a list. `what` is the thing that has no meaning then.
    pub fn require_tuples(&self, what: &str) -> Result<()> {
        let error = || Error::input(format!("{} has any number of heaps, but {what} needs a fixed number", self.name));
        if self.list.is_some() { Err(error().advise(crate::Remedy::Length)) } else { Ok(()) }
    }

    /// The fixed coordinates of a position, and its heaps. Without a list, every number is fixed.
    pub fn fixed_and_heaps<'a>(&self, position: &'a [Int]) -> (&'a [Int], &'a [Int]) {
        position.split_at(if self.list.is_some() { self.dimension().min(position.len()) } else { position.len() })
    }

    /// The one form of a position: the heaps of a multiset rise, and none is empty.
    pub fn canonical(&self, position: &[Int]) -> Position {
        let (fixed, heaps) = self.fixed_and_heaps(position);
        self.list.as_ref().map_or_else(|| position.to_vec(), |list| [fixed, &list.canonical(heaps)].concat())
    }

    /// An evaluator of trees at a position.
    pub fn evaluator<'a>(&self, position: &'a [Int], budget: &'a Budget) -> Evaluator<'a> {
        let ((fixed, heaps), list) = (self.fixed_and_heaps(position), self.list.as_ref());
        Evaluator::new(fixed, budget).over(list.map_or(heaps.into(), |list| list.canonical(heaps)))
    }

    /// The label and the place of the rule with this index.
    pub fn label(&self, rule: usize) -> (&str, Span) {
        match &self.list {
            Some(list) => (&list.rules[rule].label, list.rules[rule].span),
            None => (&self.rules[rule].label, self.rules[rule].span),
        }
    }

    /// The variables of a move that are numbers, by name. Where a rule is applied to several heaps at once, each name
    /// is followed by the count of the application, as in `a[0]`.
    pub fn named(&self, found: &Move) -> Vec<(String, Int)> {
        let (variables, loops, once): (Vec<_>, _, _) = match self.list.as_ref().map(|list| &list.rules[found.rule]) {
            Some(rule) => (rule.variables().collect(), &rule.loops, rule.how == How::Once),
            None => (self.rules[found.rule].variables().collect(), &self.rules[found.rule].loops, true),
        };
        let is_list = |slot| loops.iter().any(|own| matches!(own.range, Range::Partitions(_)) && own.slots[0] == slot);
        let named = |(place, value): (usize, &Int)| {
            let ((name, slot), count) = (variables[place % variables.len()], place / variables.len());
            (!is_list(slot)).then(|| (if once { name.to_owned() } else { format!("{name}[{count}]") }, value.clone()))
        };
        found.with.iter().enumerate().filter_map(named).collect()
    }

    /// Whether positions have Grundy values: not under misère play with moves that split, nor with draws, goals or roles.
    pub fn offers_grundy(&self) -> bool {
        self.endings.is_plain() && !(self.misere && self.splits())
    }

    /// Whether the tuple is a position.
    pub fn is_position(&self, tuple: &[Int], budget: &Budget) -> Result<bool> {
        let is_short = self.list.is_some() && tuple.len() < self.dimension();
        Ok(!is_short && !tuple.iter().any(Int::is_negative) && self.test(&self.domain, "`where`", tuple, budget)?)
    }

    /// Whether `end if` stops play at the position.
    pub fn is_end(&self, position: &[Int], budget: &Budget) -> Result<bool> {
        self.test(&self.end, "`end if`", position, budget)
    }

    pub(crate) fn test(&self, cond: &Cond, clause: &str, tuple: &[Int], budget: &Budget) -> Result<bool> {
        if let Cond::Const(value) = cond {
            return Ok(*value);
        }
        let context = |error: Error| error.context(&format!("in {clause} at {}", show_position(tuple)));
        self.evaluator(tuple, budget).holds(cond).map_err(context)
    }

    /// Calls `visit` with each legal move from the position, until it breaks. Equal targets are not merged.
    pub fn each_move(&self, position: &[Int], budget: &Budget, visit: Visit) -> Result<()> {
        if self.list.is_some() {
            let whole = |step: Step| Move { rule: step.rule, with: step.with.to_vec(), parts: vec![step.to.to_vec()] };
            return self.each_step(position, budget, &mut |step| visit(whole(step)));
        } else if self.is_end(position, budget)? {
            return Ok(());
        }
        let mut evaluator = Evaluator::new(position, budget);
        for index in 0..self.rules.len() {
            let mut visited = Ok(ControlFlow::Continue(()));
            let mut guarded = |found| {
                visited = visit(found);
                Ok(visited.clone().unwrap_or(ControlFlow::Break(())))
            };
            let expanded = match self.is_barred(&self.rules[index], &mut evaluator) {
                true => continue,
                false => self.expand(index, 0, &mut evaluator, budget, &mut guarded),
            };
            if let Err(error) = expanded {
                return Err(self.in_rule(error, index, position));
            }
            if visited?.is_break() {
                break;
            }
        }
        Ok(())
    }

    /// Likewise in a game with a list, where each move is only lent.
    pub fn each_step(
        &self,
        position: &[Int],
        budget: &Budget,
        visit: &mut dyn FnMut(Step) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let list = self.list.as_ref().ok_or_else(|| Error::input("the game has no list"))?;
        let (fixed, heaps) = self.fixed_and_heaps(position);
        let heaps = list.canonical(heaps);
        for index in 0..if self.is_end(position, budget)? { 0 } else { list.rules.len() } {
            let mut visited = Ok(ControlFlow::Continue(()));
            let mut guarded = |step: Step| {
                if self.test(&self.domain, "`where`", step.to, budget)? {
                    visited = visit(step);
                }
                Ok(visited.as_ref().map_or(ControlFlow::Break(()), |flow| *flow))
            };
            if let Err(error) = list.each_step(index, (fixed, &heaps), budget, &mut guarded) {
                return Err(self.in_rule(error, index, position));
            } else if visited?.is_break() {
                break;
            }
        }
        Ok(())
    }

    fn in_rule(&self, error: Error, index: usize, position: &[Int]) -> Error {
        let (label, span) = self.label(index);
        error.context(&format!("in rule `{label}` at position {}", show_position(position))).at(&self.source, span)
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
        let parts = rule.targets(evaluator, budget)?;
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
        let rule = moves.iter().find(|found| found.parts.contains(first)).map(|found| self.label(found.rule));
        let by = rule.map_or("a rule".to_owned(), |(label, _)| format!("rule `{label}`"));
        let error = if cycle.len() == 1 && self.list.is_some() {
            Error::input(format!("endless play: {by} moves from {} to itself", show_position(first)))
                .help("guard the rule with `if`")
        } else if cycle.len() == 1 {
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
        let error = error.because(crate::Cause::EndlessPlay).help("if endless play is a draw, say `play loopy`");
        match rule {
            Some((_, span)) => error.at(&self.source, span),
            None => error,
        }
    }
}
