//! Settling a claim: it is made a sentence without free variables, which automata or evaluation must show to be true.

use grundy_rules::eval::{Horizon, Oracle, Truth};
use grundy_rules::ir::{Binder, Cond, Measure, Node, Outcome, Range, Slot, Term};
use grundy_rules::reference::Reference;
use grundy_rules::{Budget, Error, Game, Int, Result, limits};

use crate::algebra::{Closed, claim_holds, impossible};
use crate::conditions::within;
use crate::decide::Decider;
use crate::folds::{Folds, follows};
use crate::horizon;
use crate::numeration::Numeration;
use crate::period::Period;
use crate::read::{ClaimText, Method};
use crate::recurrence::Recurrence;
use crate::reject::ensure;
use crate::theorem::Theorem;
use crate::translator::{Mode, Translator};

/// A claim that is true, or that is false.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settled {
    /// Its label.
    pub label: String,
    /// The claim, in the rule language.
    pub formula: String,
    /// `None` if it is true; otherwise values of the coordinates and outer `forall` variables at which it fails.
    pub counterexample: Option<Vec<(String, Int)>>,
}

/// Something that has been checked.
pub enum Fact {
    Theorem(Box<Theorem>),
    Period(Period),
    Closed(Closed),
    Folds(Folds),
    Recurrence(Recurrence),
    /// No claim speaks of sums.
    Quotient,
}

pub fn check(game: &Game, text: &ClaimText, facts: &[Fact], budget: &Budget) -> Result<Settled> {
    ensure(text.formula.len() <= limits::FILE_BYTES, "the formula is too long")?;
    let claim = game.parse_claim(text.label, "formula", text.formula)?;
    let fact = |index: &usize| facts.get(index.wrapping_sub(1)).ok_or(Error::input("there is no such theorem"));
    let facts = text.using.iter().map(fact).collect::<Result<Vec<_>>>()?;
    if game.list.is_some() && claim.positional {
        let counterexample = of_lists(game, &claim.formula, text, &facts, budget)?;
        return Ok(Settled { label: claim.label, formula: claim.text, counterexample });
    }
    let coordinate =
        |(slot, name): (Slot, &String)| Binder { slots: vec![slot], names: vec![name.clone()], range: Range::Naturals };
    let mut binders: Vec<Binder> =
        game.coordinates.iter().enumerate().filter(|_| claim.positional).map(coordinate).collect();
    let domain = if claim.positional { game.domain.clone() } else { Cond::Const(true) };

    let (sentence, counterexample) = match &text.counterexample {
        None => {
            let of_positions = Cond::any([domain.negated(), claim.formula.clone()]);
            (binders.into_iter().rfold(of_positions, |body, binder| Cond::Forall(binder.into(), body.into())), None)
        }
        Some(values) => {
            let (mut premises, mut body) =
                (binders.iter().map(within).chain([Ok(domain)]).collect::<Result<Vec<_>>>()?, &claim.formula);
            while let Cond::Forall(binder, inner) = body
                && !binder.range.involves_lists()
            {
                premises.push(within(binder)?);
                binders.push((**binder).clone());
                body = inner;
            }
            let slots: Vec<Slot> = binders.iter().flat_map(|binder| binder.slots.clone()).collect();
            ensure(slots.len() == values.len(), "the counterexample has the wrong number of values")?;
            let value =
                |slot| slots.iter().position(|&own| own == slot).map(|index| Term::Const(values[index].clone()));
            premises.push(body.clone().negated());
            let names = binders.into_iter().flat_map(|binder| binder.names);
            (Cond::all(premises).substitute(&value), Some(names.zip(values.iter().cloned()).collect()))
        }
    };
    let closed = facts.iter().find_map(|fact| if let Fact::Closed(closed) = fact { Some(closed) } else { None });
    let shown = match &text.method {
        Method::Automata(numeration) => by_automata(game, &sentence, numeration, &facts, budget)?,
        Method::Evaluation => by_evaluation(game, &sentence, &[], &facts, budget)?,
        Method::Folds => false,
        Method::Unfolding(depth, lines) => match (&facts[..], &counterexample) {
            ([Fact::Recurrence(own)], None) if lines.is_empty() => own.claim == claim.formula,
            ([Fact::Recurrence(own)], None) => {
                let denial =
                    own.denial(game, &claim, *depth).ok_or(Error::input("the recurrence does not answer the claim"))?;
                impossible(&denial, &[], lines, budget).map(|()| true)?
            }
            _ => false,
        },
        Method::Algebra(lines) if lines.is_empty() => {
            counterexample.is_none() && closed.is_some_and(|own| own.states(&claim.formula))
        }
        Method::Algebra(lines) => claim_holds(game, &sentence, closed, lines, budget).map(|()| true)?,
    };
    ensure(shown, if counterexample.is_some() { "the counterexample is none" } else { "the claim does not follow" })?;
    Ok(Settled { label: claim.label, formula: claim.text, counterexample })
}

/// A claim about every list. Its counterexample is a flat position.
fn of_lists(
    game: &Game,
    claim: &Cond,
    text: &ClaimText,
    facts: &[&Fact],
    budget: &Budget,
) -> Result<Option<Vec<(String, Int)>>> {
    match (&text.counterexample, &text.method, facts, &game.list) {
        (None, Method::Folds, [Fact::Folds(theorem)], _) => follows(game, claim, theorem, budget).map(|()| None),
        (Some(position), Method::Evaluation, _, Some(list)) => {
            let fails = game.is_position(position, budget)?
                && by_evaluation(game, &claim.clone().negated(), position, facts, budget)?;
            let names = game.coordinates.iter().cloned().chain((0..).map(|index| format!("{}[{index}]", list.name)));
            ensure(fails, "the counterexample is none").map(|()| Some(names.zip(position.iter().cloned()).collect()))
        }
        _ => Err(Error::input("the claim is about every list, which this method does not reach")),
    }
}

fn by_automata(
    game: &Game,
    sentence: &Cond,
    numeration: &Numeration,
    facts: &[&Fact],
    budget: &Budget,
) -> Result<bool> {
    let (decider, of_period) = (Decider::new(numeration, budget)?, std::cell::OnceCell::new());
    let mut translator = Translator::new(&decider, game)?;
    let asks_values = Node::Cond(sentence).walk().any(|node| matches!(node, Node::Term(Term::Measure(..))));
    translator.knowledge = match facts {
        [] => None,
        [Fact::Theorem(theorem)] if theorem.numeration == *numeration => Some(&theorem.knowledge),
        [Fact::Period(period)] => {
            let knowledge = period.knowledge(&translator, !asks_values)?;
            Some(of_period.get_or_init(|| knowledge))
        }
        _ => return Err(Error::input("automata use at most one theorem, in their own numeration")),
    };
    // The sentence has no free variable, so it is true if it can be.
    decider.is_possible([translator.cond(sentence, Mode::Must)?])
}

/// `position` is the one that the sentence speaks of, if any.
fn by_evaluation(game: &Game, sentence: &Cond, position: &[Int], facts: &[&Fact], budget: &Budget) -> Result<bool> {
    let mut answers = Answers { game, facts, reference: Reference::new(game, budget), budget, cut: 16 };
    while answers.cut < 1 << 26 {
        match game.evaluator(position, budget).asking(&mut answers).truth(sentence)? {
            Truth::Unknown => answers.cut *= 4,
            truth => return Ok(truth == Truth::True),
        }
    }
    Ok(false)
}

/// Answers from the facts, and else from the reference interpreter.
struct Answers<'a> {
    game: &'a Game,
    facts: &'a [&'a Fact],
    reference: Reference<'a>,
    budget: &'a Budget,
    /// How far to search where no bound is evident.
    cut: u64,
}

impl Answers<'_> {
    /// What each fact knows of a position: its value and `true`, or a positive number below or at it and `false`.
    fn known(&self, tuple: &[Int]) -> Result<Vec<(Int, bool)>> {
        let ask = |fact: &&Fact| match fact {
            Fact::Theorem(theorem) => theorem.value(tuple, self.budget).transpose(),
            Fact::Folds(folds) => folds.value(self.game, tuple, self.budget).transpose(),
            Fact::Closed(closed) => closed.value(tuple, self.budget).transpose(),
            Fact::Recurrence(recurrence) => Some(recurrence.value(tuple, self.budget)),
            Fact::Quotient => None,
            Fact::Period(period) => Some(Ok((period.value(&tuple[0]), true))),
        };
        if self.facts.is_empty() || !self.game.is_position(tuple, self.budget)? {
            return Ok(Vec::new());
        }
        self.facts.iter().filter_map(ask).collect()
    }
}

impl Oracle for Answers<'_> {
    fn outcome(&mut self, tuple: &[Int]) -> Result<Option<Outcome>> {
        let ask = |fact: &&Fact| if let Fact::Theorem(theorem) = fact { theorem.outcome(tuple) } else { None };
        if self.game.is_retrograde()
            && self.game.is_position(tuple, self.budget)?
            && let Some(outcome) = self.facts.iter().find_map(ask)
        {
            return Ok(outcome);
        }
        match self.known(tuple)?.first() {
            Some((value, _)) => Ok(Some(if value.is_zero() { Outcome::P } else { Outcome::N })),
            None => Oracle::outcome(&mut self.reference, tuple),
        }
    }

    fn measure(&mut self, measure: Measure, tuple: &[Int]) -> Result<Option<Int>> {
        match self.known(tuple)?.into_iter().find(|&(_, exact)| exact && measure == Measure::Grundy) {
            Some((value, _)) => Ok(Some(value)),
            None => self.reference.measure(measure, tuple),
        }
    }

    fn horizon(&mut self, slot: Slot, body: &Cond, sought: bool, env: &[Int]) -> Horizon {
        let end = horizon::end(slot, body, sought, env, self.budget);
        Horizon { end: end.unwrap_or(self.cut), complete: end.is_some() }
    }
}
