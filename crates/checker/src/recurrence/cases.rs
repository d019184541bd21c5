//! A claim, read as the cases of a recurrence.

use grundy_rules::eval::Evaluator;
use grundy_rules::ir::{Binary, Compare, Cond, Measure, Node, Outcome, Term};
use grundy_rules::{Budget, Error, Game, Int, Result};

const MOST_CASES: usize = 64;

/// What one case gives. As an outcome, 0 is a loss and 1 a win.
#[derive(Clone, Debug, PartialEq)]
pub enum Leaf {
    /// This number.
    Base(Term),
    /// The value of this tuple, and so much more.
    Step(Vec<Term>, Int),
}

/// `G == …` or `P iff …`, in cases.
#[derive(Clone, Debug, PartialEq)]
pub struct Recurrence {
    /// As it was read.
    pub claim: Cond,
    /// Whether it gives the Grundy values, and not only the outcomes.
    pub is_function: bool,
    /// Each tuple meets just one of the conditions.
    pub cases: Vec<(Cond, Leaf)>,
}

pub fn is_plain(tuple: &[Term]) -> bool {
    !tuple.iter().any(|term| Node::Term(term).asks_game())
}

impl Recurrence {
    /// `None` if the claim is of another shape.
    pub fn of(game: &Game, claim: &Cond) -> Option<Recurrence> {
        let here = Vec::from_iter((0..game.dimension()).map(Term::Var));
        let mut own =
            Recurrence { claim: claim.clone(), is_function: matches!(claim, Cond::Compare(..)), cases: Vec::new() };
        match claim {
            _ if game.list.is_some() => None,
            Cond::Iff(a, b) if **a == Cond::Outcome(Outcome::P, here.clone()) => own.add_outcomes(Cond::Const(true), b),
            Cond::Compare(Compare::Eq, Term::Measure(Measure::Grundy, tuple), term) if *tuple == here => {
                own.add_values(Cond::Const(true), term)
            }
            _ => None,
        }?;
        (own.cases.len() <= MOST_CASES).then_some(own)
    }

    fn add_values(&mut self, guard: Cond, term: &Term) -> Option<()> {
        let leaf = match term {
            Term::If(test, yes, no) if !Node::Cond(test).asks_game() => {
                self.add_values(Cond::all([guard.clone(), (**test).clone()]), yes)?;
                return self.add_values(Cond::all([guard, test.clone().negated()]), no);
            }
            Term::Measure(Measure::Grundy, tuple) if is_plain(tuple) => Leaf::Step(tuple.clone(), Int::ZERO),
            Term::Binary(Binary::Add, a, b) if Node::Term(term).asks_game() => match (&**a, &**b) {
                (Term::Measure(Measure::Grundy, tuple), Term::Const(more))
                | (Term::Const(more), Term::Measure(Measure::Grundy, tuple))
                    if is_plain(tuple) =>
                {
                    Leaf::Step(tuple.clone(), more.clone())
                }
                _ => return None,
            },
            _ => Leaf::Base(is_plain(std::slice::from_ref(term)).then(|| term.clone())?),
        };
        self.cases.push((guard, leaf));
        Some(())
    }

    fn add_outcomes(&mut self, guard: Cond, cond: &Cond) -> Option<()> {
        let mut add = |test: Cond, leaf| {
            let guard = Cond::all([guard.clone(), test]);
            self.cases.extend((guard != Cond::Const(false)).then_some((guard, leaf)));
        };
        let lost_if = |truth: bool| Leaf::Base(Term::number(u32::from(!truth)));
        match cond {
            _ if !Node::Cond(cond).asks_game() => {
                add(cond.clone(), lost_if(true));
                add(cond.clone().negated(), lost_if(false));
            }
            Cond::Outcome(Outcome::P, tuple) if is_plain(tuple) => {
                add(Cond::Const(true), Leaf::Step(tuple.clone(), Int::ZERO))
            }
            Cond::If(test, yes, no) if !Node::Cond(test).asks_game() => {
                self.add_outcomes(Cond::all([guard.clone(), (**test).clone()]), yes)?;
                self.add_outcomes(Cond::all([guard, test.clone().negated()]), no)?;
            }
            Cond::And(parts) | Cond::Or(parts) => {
                let (asking, plain): (Vec<_>, Vec<_>) =
                    parts.iter().cloned().partition(|own| Node::Cond(own).asks_game());
                let ([asking], is_any) = (<[Cond; 1]>::try_from(asking).ok()?, matches!(cond, Cond::Or(_)));
                let decides = if is_any { Cond::any(plain) } else { Cond::all(plain).negated() };
                add(decides.clone(), lost_if(is_any));
                self.add_outcomes(Cond::all([guard, decides.negated()]), &asking)?;
            }
            _ => return None,
        }
        Some(())
    }

    /// Whether some case asks about another position.
    pub fn recurs(&self) -> bool {
        self.cases.iter().any(|(_, leaf)| matches!(leaf, Leaf::Step(..)))
    }

    /// The index of the case that applies.
    pub fn case(&self, evaluator: &mut Evaluator) -> Result<usize> {
        for (index, (guard, _)) in self.cases.iter().enumerate() {
            if evaluator.holds(guard)? {
                return Ok(index);
            }
        }
        Err(Error::input("no case of the recurrence applies"))
    }

    /// Of a position: its value and `true`, or else 1 and `false`.
    pub(crate) fn value(&self, position: &[Int], budget: &Budget) -> Result<(Int, bool)> {
        let (mut position, mut added) = (position.to_vec(), Int::ZERO);
        loop {
            budget.spend(1000)?;
            let mut evaluator = Evaluator::new(&position, budget);
            match &self.cases[self.case(&mut evaluator)?].1 {
                Leaf::Base(term) => {
                    return evaluator.number(term).map(|own| (&added + &own, self.is_function || own.is_zero()));
                }
                Leaf::Step(tuple, more) => {
                    position = tuple.iter().map(|term| evaluator.number(term)).collect::<Result<_>>()?;
                    added = &added + more;
                }
            }
        }
    }
}
