//! What follows from a recurrence: it holds at each tuple that a claim asks about, and equal tuples have equal values
//! (Ackermann's reduction).

use grundy_rules::ir::{Binary, Binder, Compare, Cond, Fold, Measure, Node, Outcome, Slot, Term};
use grundy_rules::{Claim, Game};

use super::cases::{Leaf, Recurrence, is_plain};
use super::obligations::{APART, at, over_naturals, same};
use crate::algebra::is_position;

const MOST_TUPLES: usize = 16;
/// The slot of the first tuple's value.
const VALUES: Slot = 4 * APART;

/// Puts a variable in the place of each question.
struct Answers<'a> {
    game: &'a Game,
    tuples: &'a [Vec<Term>],
}

impl Answers<'_> {
    fn value(&self, tuple: &[Term]) -> Term {
        Term::Var(VALUES + self.tuples.iter().position(|own| own == tuple).expect("every tuple is listed"))
    }
}

/// Puts one term in the place of another.
struct Replace<'a>(&'a Term, &'a Term);

impl Fold for Replace<'_> {
    fn term(&mut self, term: &Term) -> Term {
        if term == self.0 { self.1.clone() } else { term.map(self) }
    }
}

impl Fold for Answers<'_> {
    fn term(&mut self, term: &Term) -> Term {
        if let Term::Measure(_, tuple) = term { self.value(tuple) } else { term.map(self) }
    }

    /// An atom is false unless each tuple that it comes to ask about is a position.
    fn cond(&mut self, cond: &Cond) -> Cond {
        match cond {
            Cond::Outcome(outcome, tuple) => {
                let op = if *outcome == Outcome::P { Compare::Eq } else { Compare::Gt };
                Cond::all([is_position(self.game, tuple), Cond::compare(op, self.value(tuple), Term::number(0))])
            }
            Cond::Compare(..) | Cond::Member(..) | Cond::Predicate(..) => {
                let mut positions = Vec::new();
                for node in Node::Cond(cond).walk().filter(|node| node.asks_game()) {
                    match node {
                        Node::Term(choice @ Term::If(test, yes, no)) => {
                            let [yes, no] = [yes, no].map(|branch| Replace(choice, branch).cond(cond));
                            return self.cond(&Cond::choice((**test).clone(), yes, no));
                        }
                        Node::Term(Term::Measure(_, tuple)) => positions.push(is_position(self.game, tuple)),
                        _ => {}
                    }
                }
                Cond::all(positions.into_iter().chain([cond.map(self)]))
            }
            _ => cond.map(self),
        }
    }
}

impl Recurrence {
    /// A sentence that is true if the claim is false, with the recurrence unfolded so many times. `None` if the claim asks
    /// what this cannot tell, or about too many tuples.
    pub fn denial(&self, game: &Game, claim: &Claim, depth: usize) -> Option<Cond> {
        let (mut binders, mut body) = (Vec::<&Binder>::new(), &claim.formula);
        while let Cond::Forall(binder, inner) = body {
            binders.push(binder);
            body = inner;
        }
        let (nodes, mut tuples) = (|| Node::Cond(body).walk(), Vec::<Vec<Term>>::new());
        for node in nodes().filter(|node| node.asks_game()) {
            let tuple = match node {
                Node::Term(Term::Measure(Measure::Grundy, tuple)) if self.is_function => tuple,
                Node::Cond(Cond::Outcome(_, tuple)) => tuple,
                Node::Term(Term::Measure(..) | Term::Flat(..) | Term::Aggregate(_)) => return None,
                Node::Cond(Cond::Exists(..) | Cond::Forall(..)) => return None,
                _ => continue,
            };
            is_plain(tuple).then_some(())?;
            tuples.extend((!tuples.contains(tuple)).then(|| tuple.clone()));
        }
        let (mut facts, mut done) = (Vec::new(), 0);
        for _ in 0..depth.min(MOST_TUPLES) {
            for index in std::mem::replace(&mut done, tuples.len())..tuples.len() {
                let tuple = tuples.get(index).filter(|_| index < MOST_TUPLES)?.clone();
                for (guard, leaf) in &self.cases {
                    let value = match leaf {
                        Leaf::Base(term) => at(term, &tuple),
                        Leaf::Step(other, more) => {
                            let other = Vec::from_iter(other.iter().map(|term| at(term, &tuple)));
                            tuples.extend((!tuples.contains(&other)).then(|| other.clone()));
                            Term::binary(
                                Binary::Add,
                                Answers { game, tuples: &tuples }.value(&other),
                                Term::Const(more.clone()),
                            )
                        }
                    };
                    let applies =
                        Cond::all([is_position(game, &tuple), guard.substitute(&|slot| tuple.get(slot).cloned())]);
                    facts.push(Cond::any([
                        applies.negated(),
                        Cond::compare(Compare::Eq, Term::Var(VALUES + index), value),
                    ]));
                }
            }
        }
        (tuples.len() <= MOST_TUPLES).then_some(())?;
        for (a, b) in (0..tuples.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let agree = Cond::compare(Compare::Eq, Term::Var(VALUES + a), Term::Var(VALUES + b));
            facts.push(Cond::any([same(&tuples[a], &tuples[b]).negated(), agree]));
        }
        facts.push(Answers { game, tuples: &tuples }.cond(body).negated());
        let valued = over_naturals(VALUES..VALUES + tuples.len(), true, Cond::all(facts));
        let fails = binders.into_iter().rfold(valued, |body, binder| Cond::Exists(binder.clone().into(), body.into()));
        Some(match claim.positional {
            true => over_naturals(0..game.dimension(), true, Cond::all([game.domain.clone(), fails])),
            false => fails,
        })
    }
}
