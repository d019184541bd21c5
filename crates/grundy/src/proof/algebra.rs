//! The obligations of a formula as conditions that no position may meet, which polynomial arithmetic refutes.
//!
//! The order of the conditions, and of the quantifiers in each, is part of the certificate's format.

use grundy_algebra::{Decision, Problem, Stop};
use grundy_rules::ir::{Binary, Binder, Compare, Cond, Fold, Measure, Node, Outcome, Slot, Term};
use grundy_rules::{Budget, Game, Int, Rule};

use super::obligations::{Fact, descends, obligations};
use crate::formula::Meaning;
use crate::trees::{is_position, said_of};

/// The slot of a Grundy value. A rule's variables move up by as much, out of reach of the binders of a formula.
const VALUE: Slot = 1 << 24;

/// Why algebra gives no proof.
#[derive(Clone, Debug, PartialEq)]
pub enum Gap {
    /// An obligation fails at this position.
    Wrong(Vec<Int>),
    Undecided,
    Stopped(Stop),
}

impl From<Stop> for Gap {
    fn from(stop: Stop) -> Gap {
        Gap::Stopped(stop)
    }
}

impl std::fmt::Display for Gap {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Gap::Wrong(position) => write!(f, "it fails at {}", grundy_rules::show_position(position)),
            Gap::Undecided => f.write_str("one of its cases was not decided"),
            Gap::Stopped(Stop::Unsupported(what)) => write!(f, "it has {what}"),
            Gap::Stopped(Stop::Limit(limit)) => limit.fmt(f),
        }
    }
}

fn refute(game: &Game, cond: Cond, has_value: bool, budget: &Budget) -> Result<String, Gap> {
    let here: Vec<Term> = (0..game.dimension()).map(Term::Var).collect();
    let free: Vec<Slot> = (0..game.dimension()).chain(has_value.then_some(VALUE)).collect();
    match (Problem { cond, free: &free, params: game.free_params(), expansion: &|_| None })
        .decide(is_position(game, &here), budget)?
    {
        Decision::Impossible(steps) => Ok(format!("refutation\n{steps}")),
        Decision::Solution(values) => Err(Gap::Wrong(values[..game.dimension()].to_vec())),
        Decision::Unknown => Err(Gap::Undecided),
    }
}

/// The rule has a legal move, of whose target `then` holds. The target is `None` if nothing is left.
fn has_move(game: &Game, rule: &Rule, then: impl Fn(Option<&[Term]>) -> Cond) -> Cond {
    let moved = |slot| (slot >= game.dimension()).then_some(Term::Var(VALUE + slot));
    let target = rule.parts.first().map(|part| Vec::from_iter(part.iter().map(|term| term.substitute(&moved))));
    let is_legal = target.as_ref().map_or(Cond::Const(true), |target| is_position(game, target));
    let bind = |body: Cond, binder: &Binder| {
        Cond::Exists(
            Binder { slots: binder.slots.iter().map(|slot| VALUE + slot).collect(), ..binder.substitute(&moved) }
                .into(),
            body.into(),
        )
    };
    Cond::all([
        game.end.clone().negated(),
        rule.loops.iter().rfold(Cond::all([rule.guard.substitute(&moved), is_legal, then(target.as_deref())]), bind),
    ])
}

/// That the target is cold, or has the value. Nothing at all is worth what a position without moves is.
pub fn lands(game: &Game, meaning: &Meaning, target: Option<&[Term]>, value: Term) -> Cond {
    match (meaning, target) {
        (Meaning::Set { cond, .. }, Some(target)) => said_of(cond, target),
        (Meaning::Function(term), Some(target)) => {
            Cond::compare(Compare::Eq, term.substitute(&|slot| target.get(slot).cloned()), value)
        }
        (_, None) => Cond::compare(Compare::Eq, Term::number(u32::from(game.misere)), value),
    }
}

/// The refutations which show that each rule lowers the ranks.
pub fn play_ends(game: &Game, ranks: &[Term], has_value: bool, budget: &Budget) -> Result<String, Gap> {
    let ranks: Vec<Term> = ranks.iter().map(|rank| Term::binary(Binary::Max, rank.clone(), Term::number(0))).collect();
    let stays = descends(&ranks, game.dimension(), 2 * VALUE).negated();
    let stays = |target: &[Term]| stays.substitute(&|slot| target.get(slot.checked_sub(2 * VALUE)?).cloned());
    let each =
        |rule| refute(game, has_move(game, rule, |target| target.map_or(Cond::Const(false), stays)), has_value, budget);
    game.rules.iter().map(each).collect()
}

/// The refutations which show that the formula gives the P-positions, or the Grundy function, if play ends.
pub fn is_right(game: &Game, meaning: &Meaning, budget: &Budget) -> Result<String, Gap> {
    let (here, function) = (
        Vec::from_iter((0..game.dimension()).map(Term::Var)),
        if let Meaning::Function(own) = meaning { Some(own) } else { None },
    );
    let value = function.map_or(Term::number(0), |_| Term::Var(VALUE));
    let is = |op, other: Term| function.map_or(Cond::Const(false), |own| Cond::compare(op, own.clone(), other));
    let mut text = String::new();
    for obligation in obligations(function.is_none().then_some(0), game.misere) {
        // That no move arrives is shown for one rule at a time.
        let size = if obligation.truth(Fact::Arrives) == Some(true) { 1 } else { game.rules.len() };
        let groups = game.rules.chunks(size.max(1)).chain((size == 0).then_some(&[][..]));
        for rules in groups {
            let literal = |&(fact, truth): &(Fact, bool)| {
                let cond = match fact {
                    Fact::Position => Cond::Const(true),
                    Fact::Lower => Cond::Const(false),
                    Fact::Member => lands(game, meaning, Some(&here), value.clone()),
                    Fact::Valued => is(Compare::Ge, Term::number(0)),
                    Fact::Above => Cond::all([
                        Cond::compare(Compare::Ge, value.clone(), Term::number(0)),
                        is(Compare::Gt, value.clone()),
                    ]),
                    Fact::NotOne => is(Compare::Ne, Term::number(1)),
                    Fact::HasMove => {
                        Cond::any(game.rules.iter().map(|rule| has_move(game, rule, |_| Cond::Const(true))))
                    }
                    Fact::Arrives => Cond::any(
                        rules.iter().map(|rule| has_move(game, rule, |own| lands(game, meaning, own, value.clone()))),
                    ),
                };
                if truth { cond } else { cond.negated() }
            };
            let refuted = refute(game, Cond::all(obligation.never.iter().map(literal)), function.is_some(), budget);
            tracing::debug!(is_met = refuted.is_ok(), "{}", obligation.remark);
            text += &refuted?;
        }
    }
    Ok(text)
}

/// What an outcome or comparison says, by a proved formula. It is false unless each tuple that it asks about is a position.
pub fn answer(game: &Game, meaning: &Meaning, atom: &Cond) -> Option<Cond> {
    struct Values<'a>(&'a Term);
    impl Fold for Values<'_> {
        fn term(&mut self, term: &Term) -> Term {
            if let Term::Measure(_, tuple) = term {
                self.0.substitute(&|slot| tuple.get(slot).cloned())
            } else {
                term.map(self)
            }
        }
    }
    let mut parts = Vec::new();
    for node in Node::Cond(atom).walk().filter(|node| node.asks_game()) {
        match node {
            Node::Cond(Cond::Outcome(_, tuple)) | Node::Term(Term::Measure(Measure::Grundy, tuple)) => {
                parts.push(tuple.iter().all(|term| !Node::Term(term).asks_game()).then(|| is_position(game, tuple))?);
            }
            Node::Term(Term::If(..) | Term::Measure(..)) => return None,
            _ => {}
        }
    }
    parts.push(match (atom, meaning) {
        (Cond::Outcome(outcome, tuple), _) => {
            let cold = lands(game, meaning, Some(tuple), Term::number(0));
            if *outcome == Outcome::P { cold } else { cold.negated() }
        }
        (_, Meaning::Function(term)) => Values(term).cond(atom),
        _ => return None,
    });
    Some(Cond::all(parts))
}
