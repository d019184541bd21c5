//! What must hold for a recurrence to be true, by induction on the sum of the coordinates. `docs/recurrences.md` has the
//! proofs. The *neighbourhood* of a position is itself and its options.

use grundy_rules::ir::{Binary, Binder, Compare, Cond, Node, Range, Slot, Term, Unary};
use grundy_rules::{Error, Game, Result};

use super::cases::{Leaf, Recurrence};
use crate::algebra::is_position;
use crate::reject::ensure;

/// The slots of the tuples that are quantified over start at its multiples, above those of any statement.
pub const APART: Slot = 1 << 23;

/// The terms that a proof is built on.
pub struct Argument {
    /// The neighbourhood of each position has every value up to this, and the position no higher one.
    pub span: Option<Term>,
    /// A smaller position whose neighbourhood is nearly the options. Where none is needed, the position itself.
    pub before: Vec<Term>,
}

type Tuple<'a> = &'a [Term];

struct Moves<'a> {
    game: &'a Game,
    /// That the coordinates have a move to the slots.
    relation: Cond,
    slots: Vec<Slot>,
    here: Vec<Term>,
    /// Above every slot of the terms in use, and at least the dimension.
    apart: Slot,
}

pub fn over_naturals(slots: impl DoubleEndedIterator<Item = Slot>, exists: bool, body: Cond) -> Cond {
    slots.rfold(body, |body, slot| {
        let binder = Binder { slots: vec![slot], names: vec![String::new()], range: Range::Naturals }.into();
        if exists { Cond::Exists(binder, body.into()) } else { Cond::Forall(binder, body.into()) }
    })
}

pub fn same(a: Tuple, b: Tuple) -> Cond {
    Cond::all(a.iter().zip(b).filter(|(a, b)| a != b).map(|(a, b)| Cond::compare(Compare::Eq, a.clone(), b.clone())))
}

pub fn at(term: &Term, tuple: Tuple) -> Term {
    term.substitute(&|slot| tuple.get(slot).cloned())
}

fn is(term: &Term, op: Compare, number: u32) -> Cond {
    Cond::compare(op, term.clone(), Term::number(number))
}

impl<'a> Moves<'a> {
    fn new(game: &'a Game) -> Result<Self> {
        let is_plain = game.irregularity().is_none() && game.endings.goals.is_empty();
        ensure(is_plain && game.rules.iter().all(|rule| rule.parts.len() == 1), "a move does not leave one position")?;
        let names = (0..).map(|number| format!("y{number}")).filter(|name| !game.declares(name));
        let names: Vec<String> = names.take(game.dimension() - game.free_params()).collect();
        let query = game.parse_query(
            &format!("can_move({})", names.join(", ")),
            &[&game.coordinates[..], &names].concat(),
            None,
        )?;
        ensure(!game.declares("can_move"), "the rules hide `can_move`")?;
        let slots = query.variables[game.dimension()..].iter().map(|(_, slot)| *slot).collect();
        let here = (0..game.dimension()).map(Term::Var).collect();
        Ok(Moves { game, relation: query.formula, slots, here, apart: APART })
    }

    fn leads(&self, from: Tuple, to: Tuple) -> Cond {
        let target = |slot| Some(to[self.game.free_params() + self.slots.iter().position(|&own| own == slot)?].clone());
        self.relation.substitute(&|slot| from.get(slot).cloned().or_else(|| target(slot)))
    }

    /// Some or every tuple of the same game meets the condition. Nested ones differ in `depth`.
    fn quantified(&self, exists: bool, depth: usize, body: impl FnOnce(Tuple) -> Cond) -> Cond {
        let slots = (0..self.slots.len()).map(|place| (1 + depth) * self.apart + place);
        let tuple = [&self.here[..self.game.free_params()], &Vec::from_iter(slots.clone().map(Term::Var))].concat();
        over_naturals(slots, exists, body(&tuple))
    }

    fn each_option(&self, from: Tuple, depth: usize, then: impl FnOnce(Tuple) -> Cond) -> Cond {
        self.quantified(false, depth, |option| Cond::any([self.leads(from, option).negated(), then(option)]))
    }

    fn is_stuck(&self, position: Tuple) -> Cond {
        self.each_option(position, 0, |_| Cond::Const(false))
    }

    fn is_smaller(&self, tuple: Tuple) -> Cond {
        let sum = |tuple: Tuple| {
            let terms = tuple[self.game.free_params()..].iter().cloned();
            terms.reduce(|a, b| Term::binary(Binary::Add, a, b)).unwrap_or(Term::number(0))
        };
        Cond::all([is_position(self.game, tuple), Cond::compare(Compare::Lt, sum(tuple), sum(&self.here))])
    }

    /// The neighbourhood of a smaller position consists of options, but perhaps for one tuple.
    fn covers(&self, smaller: Tuple, but: Option<Tuple>) -> Cond {
        let is_option = |tuple: Tuple| {
            Cond::any([self.leads(&self.here, tuple)].into_iter().chain(but.map(|but| same(tuple, but))))
        };
        Cond::all([self.is_smaller(smaller), is_option(smaller), self.each_option(smaller, 0, is_option)])
    }

    fn has_options_of(&self, other: Tuple) -> Cond {
        let within = |a: Tuple, b: Tuple| self.each_option(a, 0, |option| self.leads(b, option));
        Cond::all([within(&self.here, other), within(other, &self.here)])
    }

    /// That a position fails to meet the condition.
    fn denial(&self, what: String, holds: Cond) -> (String, Cond) {
        (what, Cond::all([is_position(self.game, &self.here), holds.negated()]))
    }

    fn descent(&self) -> (String, Cond) {
        self.denial(
            "every move lowers the sum".to_owned(),
            self.each_option(&self.here, 0, |option| self.is_smaller(option)),
        )
    }
}

impl Recurrence {
    /// What holds, and the condition on the coordinates that nothing may meet for that.
    pub fn obligations(&self, game: &Game, argument: &Argument) -> Result<Vec<(String, Cond)>> {
        let moves = Moves::new(game)?;
        ensure(!self.is_function || !game.misere, "the values are those of misère play")?;
        ensure(argument.before.len() == moves.slots.len(), "`before` needs a term for each coordinate")?;
        let before = [&moves.here[..game.free_params()], &argument.before].concat();
        let case = |((guard, leaf), number): (&(Cond, Leaf), u32)| {
            let follows = match &argument.span {
                _ if !self.is_function => self.outcome_follows(&moves, leaf, &before),
                Some(span) => value_in_span(&moves, leaf, span, &before),
                None => value_by_options(&moves, leaf),
            };
            let descends = if let Leaf::Step(tuple, _) = leaf { moves.is_smaller(tuple) } else { Cond::Const(true) };
            moves.denial(
                format!("case {number} is right"),
                Cond::any([guard.clone().negated(), Cond::all([descends, follows])]),
            )
        };
        Ok([moves.descent()].into_iter().chain(self.cases.iter().zip(1..).map(case)).collect())
    }

    fn outcome_follows(&self, moves: &Moves, leaf: &Leaf, before: Tuple) -> Cond {
        let (here, misere) = (&moves.here[..], moves.game.misere);
        let has_base = |tuple: Tuple, value: u32| {
            let cases = self.cases.iter().filter(|(_, leaf)| *leaf == Leaf::Base(Term::number(value)));
            Cond::any(cases.map(|(guard, _)| guard.substitute(&|slot| tuple.get(slot).cloned())))
        };
        // Under misère play, a position without moves is won, and its neighbourhood holds no lost one.
        let is_usual = |tuple: Tuple| Cond::any([Cond::Const(!misere), moves.is_stuck(tuple).negated()]);
        // A move that is named needs no search.
        let is_plainly_usual = |tuple: Tuple| {
            let smaller = Vec::from_iter(before.iter().map(|term| at(term, tuple)));
            Cond::any([
                Cond::Const(!misere),
                Cond::all([is_position(moves.game, &smaller), moves.leads(tuple, &smaller)]),
            ])
        };
        match leaf {
            Leaf::Base(value) if *value == Term::number(0) => {
                Cond::all([is_usual(here), moves.each_option(here, 0, |option| has_base(option, 1))])
            }
            Leaf::Base(_) => Cond::any([
                Cond::all([moves.covers(before, None), is_usual(before)]),
                is_usual(here).negated(),
                moves.each_option(here, 0, |option| has_base(option, 0).negated()).negated(),
            ]),
            Leaf::Step(other, _) if before == here => moves.has_options_of(other),
            Leaf::Step(other, _) => Cond::all([
                moves.each_option(here, 0, |option| moves.leads(option, other)),
                moves.covers(before, Some(other)),
                is_plainly_usual(here),
                is_plainly_usual(before),
            ]),
        }
    }

    /// For `G == valuation(…, 2)`: 2 to the power of that.
    pub fn power(&self) -> Option<Term> {
        let [(_, Leaf::Base(Term::Binary(Binary::Valuation, inner, base)))] = &self.cases[..] else { return None };
        (**base == Term::number(2))
            .then(|| Term::binary(Binary::Max, Term::unary(Unary::Lowbit, (**inner).clone()), Term::number(1)))
    }

    /// Likewise for such a formula. No automaton holds the values, but one in base 2 holds 2 to their power.
    pub fn obligations_by_powers(&self, game: &Game) -> Result<Vec<(String, Cond)>> {
        let (mut moves, power) =
            (Moves::new(game)?, self.power().ok_or(Error::input("the formula is no valuation at 2"))?);
        ensure(
            !game.misere && !Node::Term(&power).walk().any(|node| !node.binders().is_empty()),
            "the formula is not plain",
        )?;
        // Automata keep a bound for every slot, and the power binds none, so low slots are taken.
        let nodes = [&moves.relation, &game.domain].into_iter().flat_map(|own| Node::Cond(own).walk());
        let bound = nodes.flat_map(Node::binders).flat_map(|own| own.slots.clone());
        moves.apart = bound.chain(moves.slots.iter().copied()).fold(game.dimension(), Slot::max) + 1;
        let (here, lower) = (&moves.here[..], Term::Var(3 * moves.apart));
        let changes =
            moves.each_option(here, 0, |option| Cond::compare(Compare::Ne, at(&power, option), power.clone()));
        let missed = Cond::all([
            Cond::compare(Compare::Eq, Term::unary(Unary::Lowbit, lower.clone()), lower.clone()),
            is(&lower, Compare::Gt, 0),
            Cond::compare(Compare::Lt, lower.clone(), power.clone()),
            moves.each_option(here, 0, |option| Cond::compare(Compare::Ne, at(&power, option), lower.clone())),
        ]);
        let reaches = over_naturals([3 * moves.apart].into_iter(), false, missed.negated());
        let own = [("every move changes the value", changes), ("every smaller value is reached", reaches)];
        Ok([moves.descent()].into_iter().chain(own.map(|(what, holds)| moves.denial(what.to_owned(), holds))).collect())
    }
}

/// The value is the leaf's and at most the span, and the neighbourhood has all values up to the span.
fn value_in_span(moves: &Moves, leaf: &Leaf, span: &Term, before: Tuple) -> Cond {
    let (here, compare) = (&moves.here[..], |tuple: Tuple, op| Cond::compare(op, at(span, tuple), span.clone()));
    match leaf {
        Leaf::Base(value) => {
            let one_more = Term::binary(Binary::Add, at(span, before), Term::number(1));
            let reaches = Cond::all([moves.covers(before, None), Cond::compare(Compare::Ge, one_more, span.clone())]);
            Cond::all([
                Cond::compare(Compare::Eq, value.clone(), span.clone()),
                is(span, Compare::Ge, 0),
                moves.each_option(here, 0, |option| compare(option, Compare::Lt)),
                Cond::any([is(span, Compare::Eq, 0), reaches]),
            ])
        }
        Leaf::Step(other, more) => Cond::all([
            Cond::Const(more.is_zero()),
            compare(other, Compare::Le),
            compare(before, Compare::Ge),
            moves.covers(before, Some(other)),
            moves.each_option(here, 0, |option| moves.leads(option, other)),
        ]),
    }
}

/// The value is the leaf's, because of how the options lie to those of another position.
fn value_by_options(moves: &Moves, leaf: &Leaf) -> Cond {
    let here = &moves.here[..];
    match leaf {
        Leaf::Base(value) => Cond::all([is(value, Compare::Eq, 0), moves.is_stuck(here)]),
        Leaf::Step(other, more) if more.is_zero() => moves.has_options_of(other),
        Leaf::Step(other, more) => Cond::all([
            Cond::Const(*more == 1.into()),
            moves.covers(other, None),
            moves.each_option(here, 0, |option| moves.each_option(option, 1, |next| moves.leads(other, next))),
        ]),
    }
}
