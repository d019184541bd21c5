//! A formula for the P-positions or the Grundy function, and what must be impossible for it to be right.
//!
//! The obligations are those of `theorem`, each as a condition on the coordinates and, for a function, on a value.

use grundy_rules::eval::{Evaluator, Truth};
use grundy_rules::ir::{Binary, Binder, Compare, Cond, Fold, Measure, Node, Outcome, Slot, Term};
use grundy_rules::{Budget, Error, Game, Int, Result, Rule, limits};

use super::replay::refute;
use super::sentence::Sentence;
use crate::reject::ensure;

/// Added to the slots of a rule's variables, so that no binder in a formula has them. The value has this slot itself.
const APART: Slot = 1 << 27;

pub struct ClosedText<'a> {
    pub formula: &'a str,
    pub ranking: Vec<&'a str>,
    /// The lines of each.
    pub refutations: Vec<Vec<&'a str>>,
}

/// A formula whose obligations have been met.
pub struct Closed {
    claim: Cond,
    cold: Cond,
    function: Option<Term>,
}

fn at(cond: &Cond, tuple: &[Term]) -> Cond {
    cond.substitute(&|slot| tuple.get(slot).cloned())
}

pub fn is_position(game: &Game, tuple: &[Term]) -> Cond {
    let naturals = tuple.iter().map(|term| Cond::compare(Compare::Ge, term.clone(), Term::number(0)));
    Cond::all(naturals.chain([at(&game.domain, tuple)]))
}

/// The rule has a legal move, of whose target `then` holds. A move that leaves nothing has no target.
fn moves(game: &Game, rule: &Rule, then: &dyn Fn(Option<&[Term]>) -> Cond) -> Cond {
    let apart = |slot| (slot >= game.dimension()).then_some(Term::Var(APART + slot));
    let target: Option<Vec<Term>> =
        rule.parts.first().map(|part| part.iter().map(|term| term.substitute(&apart)).collect());
    let legal = target.iter().map(|target| is_position(game, target));
    let body = Cond::all([rule.guard.substitute(&apart)].into_iter().chain(legal).chain([then(target.as_deref())]));
    let some = rule.loops.iter().rfold(body, |body, binder| {
        let slots = binder.slots.iter().map(|slot| APART + slot).collect();
        Cond::Exists(Binder { slots, ..binder.substitute(&apart) }.into(), body.into())
    });
    Cond::all([game.end.clone().negated(), some])
}

impl Closed {
    fn read(game: &Game, formula: &str) -> Result<Closed> {
        ensure(formula.len() <= limits::FILE_BYTES, "the formula is too long")?;
        let (claim, here) =
            (game.parse_claim("", "formula", formula)?.formula, Vec::from_iter((0..game.dimension()).map(Term::Var)));
        let (cold, function) = match &claim {
            Cond::Iff(a, b) if **a == Cond::Outcome(Outcome::P, here.clone()) => ((**b).clone(), None),
            Cond::Compare(Compare::Eq, Term::Measure(Measure::Grundy, tuple), term) if *tuple == here => {
                (Cond::compare(Compare::Eq, term.clone(), Term::number(0)), Some(term.clone()))
            }
            _ => return Err(Error::input("the formula is neither `P iff …` nor `G == …`")),
        };
        ensure(!Node::Cond(&cold).asks_game(), "the formula asks about the game")?;
        Ok(Closed { claim, cold, function })
    }

    pub fn check(game: &Game, text: &ClosedText, budget: &Budget) -> Result<Closed> {
        ensure(!game.splits(), "a move splits")?;
        let closed = Closed::read(game, text.formula)?;
        let ranks = text
            .ranking
            .iter()
            .map(|text| Ok(Term::binary(Binary::Max, game.parse_term("ranking", text)?, Term::number(0))));
        let all = closed.obligations(game, &ranks.collect::<Result<Vec<_>>>()?);
        ensure(all.len() == text.refutations.len(), &format!("there must be {} refutations", all.len()))?;
        let here: Vec<Slot> = (0..game.dimension()).collect();
        let position = is_position(game, &here.iter().map(|&slot| Term::Var(slot)).collect::<Vec<_>>());
        let free = [here, Vec::from_iter(closed.function.is_some().then_some(APART))].concat();
        for ((what, cond), lines) in all.into_iter().zip(&text.refutations) {
            impossible(&Cond::all([position.clone(), cond]), &free, lines, budget)
                .map_err(|error| error.context(&format!("in showing that {what}")))?;
        }
        Ok(closed)
    }

    /// What holds, and the condition that no position may meet for that.
    fn obligations(&self, game: &Game, ranks: &[Term]) -> Vec<(String, Cond)> {
        let of = |term: &Term, tuple: &[Term]| term.substitute(&|slot| tuple.get(slot).cloned());
        let (value, number) = (Term::Var(APART), |value: bool| Term::number(u32::from(value)));
        let stays = |target: Option<&[Term]>| {
            let Some(target) = target else { return Cond::Const(false) };
            let lowers = ranks.iter().rfold(Cond::Const(false), |later, rank| {
                let compare = |op| Cond::compare(op, of(rank, target), rank.clone());
                Cond::any([compare(Compare::Lt), Cond::all([compare(Compare::Le), later])])
            });
            lowers.negated()
        };
        // What a move leaves is cold, or has the value. Nothing at all is worth what a position without moves is.
        let lands = |target: Option<&[Term]>| match (&self.function, target) {
            (None, None) => Cond::Const(!game.misere),
            (None, Some(target)) => at(&self.cold, target),
            (Some(function), _) => {
                Cond::compare(Compare::Eq, target.map_or(number(game.misere), |own| of(function, own)), value.clone())
            }
        };
        let some_rule =
            |then: &dyn Fn(Option<&[Term]>) -> Cond| Cond::any(game.rules.iter().map(|rule| moves(game, rule, then)));
        let has_move = if game.misere { some_rule(&|_| Cond::Const(true)) } else { Cond::Const(true) };

        let mut all: Vec<_> = game
            .rules
            .iter()
            .map(|rule| (format!("rule `{}` lowers the ranking", rule.label), moves(game, rule, &stays)))
            .collect();
        let (member, owing, needs_move) = match &self.function {
            None => (self.cold.clone(), self.cold.clone().negated(), self.cold.clone()),
            Some(function) => {
                let is = |op, other: Term| Cond::compare(op, function.clone(), other);
                all.push(("no value is negative".to_owned(), is(Compare::Lt, number(false))));
                let below = Cond::all([
                    Cond::compare(Compare::Ge, value.clone(), number(false)),
                    is(Compare::Gt, value.clone()),
                ]);
                (is(Compare::Eq, value.clone()), below, is(Compare::Ne, number(true)))
            }
        };
        if game.misere {
            all.push((
                "a position without moves has value 1".to_owned(),
                Cond::all([needs_move, has_move.clone().negated()]),
            ));
        }
        let keeps = |rule: &Rule| {
            (format!("rule `{}` changes the value", rule.label), Cond::all([member.clone(), moves(game, rule, &lands)]))
        };
        all.extend(game.rules.iter().map(keeps));
        all.push(("smaller values are reached".to_owned(), Cond::all([owing, some_rule(&lands).negated(), has_move])));
        all
    }

    pub fn states(&self, claim: &Cond) -> bool {
        self.claim == *claim
    }

    /// Of a position: its value and `true`, or else 1 and `false`.
    pub fn value(&self, position: &[Int], budget: &Budget) -> Result<Option<(Int, bool)>> {
        let mut evaluator = Evaluator::new(position, budget);
        Ok(match &self.function {
            Some(function) => Some((evaluator.number(function)?, true)),
            None => match evaluator.truth(&self.cold)? {
                Truth::Unknown => None,
                truth => Some(if truth == Truth::True { (Int::ZERO, true) } else { (Int::ONE, false) }),
            },
        })
    }

    /// An outcome or comparison is false unless each tuple that it asks about is a position.
    fn answer(&self, game: &Game, atom: &Cond) -> Result<Cond> {
        struct Values<'a>(&'a Term);
        impl Fold for Values<'_> {
            fn term(&mut self, term: &Term) -> Term {
                let Term::Measure(_, tuple) = term else { return term.map(self) };
                self.0.substitute(&|slot| tuple.get(slot).cloned())
            }
        }
        let mut positions = Vec::new();
        for node in Node::Cond(atom).walk() {
            match node {
                Node::Cond(Cond::Outcome(_, tuple)) | Node::Term(Term::Measure(Measure::Grundy, tuple)) => {
                    ensure(!tuple.iter().any(|term| Node::Term(term).asks_game()), "a question stands inside another")?;
                    positions.push(is_position(game, tuple));
                }
                Node::Term(Term::If(..) | Term::Measure(..)) => {
                    ensure(!node.asks_game(), "the formula does not answer the claim")?
                }
                _ => {}
            }
        }
        positions.push(match (atom, &self.function) {
            (Cond::Outcome(Outcome::P, tuple), _) => at(&self.cold, tuple),
            (Cond::Outcome(Outcome::N, tuple), _) => at(&self.cold, tuple).negated(),
            (_, Some(function)) => Values(function).cond(atom),
            _ => return Err(Error::input("the formula gives no Grundy values")),
        });
        Ok(Cond::all(positions))
    }
}

/// Fails unless the lines refute a condition on these slots, which does not ask about the game.
pub fn impossible(cond: &Cond, free: &[Slot], lines: &[&str], budget: &Budget) -> Result<()> {
    let unasked = |_: &Cond| Err(Error::input("the rules ask about the game"));
    let (sentence, tree) = Sentence::open(cond, free, &unasked, budget)?;
    refute(&sentence, &tree, lines, budget)
}

/// Fails unless the lines refute the denial of a sentence without free variables.
pub fn claim_holds(
    game: &Game,
    sentence: &Cond,
    known: Option<&Closed>,
    lines: &[&str],
    budget: &Budget,
) -> Result<()> {
    let answer = |atom: &Cond| known.ok_or(Error::input("the claim needs a theorem"))?.answer(game, atom);
    let (sentence, tree) = Sentence::open(&sentence.clone().negated(), &[], &answer, budget)?;
    refute(&sentence, &tree, lines, budget)
}
