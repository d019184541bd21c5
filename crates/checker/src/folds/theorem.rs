//! The obligations of a formula about every list, each a sentence on a few numbers that automata must find false.

use grundy_rules::eval::Truth;
use grundy_rules::ir::{Binary, Compare, Cond, Fold, Measure, Node, Outcome, Slot, Term};
use grundy_rules::{Budget, Error, Game, Int, Result, Settings, limits};

use super::moves::{Moves, View, lookup, seen, slots_of};
use super::tracks::{Item, Tracks, compare, equal, moment, of_item, weight};
use crate::decide::Decider;
use crate::numeration::Numeration;
use crate::reject::ensure;
use crate::translator::{Mode, Translator};

/// A formula whose obligations have been met.
pub struct Folds {
    claim: Cond,
    cold: Cond,
    function: Option<Term>,
}

fn never(sentence: Cond, complaint: &str, budget: &Budget) -> Result<()> {
    let (binary, blank) = (Numeration::new(vec![2], vec![1])?, Game::load("", "position x", &Settings::default())?);
    let decider = Decider::new(&binary, budget)?;
    ensure(!decider.is_possible([Translator::new(&decider, &blank)?.cond(&sentence, Mode::May)?])?, complaint)
}

/// The moves, with tracks that have read some trees too, and that are right of every list.
fn moves(game: &Game, tracks: Tracks, used: Slot, budget: &Budget) -> Result<Moves> {
    let moves = Moves::new(game, tracks, used)?;
    never(moves.exists_item(&|item| moves.tracks.is_negative(item)), "a fold takes a negative number", budget)
        .map(|()| moves)
}

fn tracks(game: &Game) -> Tracks {
    Tracks::new(game.list.as_ref().is_some_and(|list| list.symmetric))
}

impl Folds {
    pub fn check(game: &Game, formula: &str, ranking: &[&str], budget: &Budget) -> Result<Folds> {
        ensure(formula.len() <= limits::FILE_BYTES && ranking.len() <= 50, "the formula or the ranking is too long")?;
        let claim = game.parse_claim("", "formula", formula)?.formula;
        let (cold, function) = match &claim {
            Cond::Iff(a, b) if matches!(**a, Cond::Outcome(Outcome::P, _)) => ((**b).clone(), None),
            Cond::Compare(Compare::Eq, Term::Measure(Measure::Grundy, _), term) => {
                (compare(term, Compare::Eq, 0), Some(term.clone()))
            }
            _ => return Err(Error::input("the formula is neither `P iff …` nor `G == …`")),
        };
        ensure(
            game.list.is_some() && !Node::Cond(&cold).asks_game(),
            "the game has no list, or the formula asks about it",
        )?;
        let mut tracks = tracks(game);
        let (set, values) = (tracks.cond(&cold), function.as_ref().map(|term| tracks.term(term)));
        let moves = moves(game, tracks, slots_of([Node::Cond(&claim)]), budget)?;
        let ranks = ranking.iter().map(|text| game.parse_term("ranking", text)).collect::<Result<Vec<_>>>()?;
        ends(&moves, &ranks, budget)?;

        // Without a function, a position that is not cold counts as having a value above the one that is asked about.
        let is = |view: View, op: Compare, value: &Term| match &values {
            Some(term) => Cond::compare(op, term.substitute(&|slot| lookup(view, slot)), value.clone()),
            None if op == Compare::Gt => seen(&set, view).negated(),
            None => seen(&set, view),
        };
        let never = |sentence: &dyn Fn(View, &Term) -> Cond, complaint: &str| {
            let valued = |view: View| {
                moves.exists(values.iter().len(), &|own| sentence(view, own.first().unwrap_or(&Term::number(0))))
            };
            never(moves.exists_view(&valued), complaint, budget)
        };
        let any = |_: View| Cond::Const(true);
        if values.is_some() {
            never(
                &|view, _| Cond::all([is(view, Compare::Lt, &Term::number(0)), moves.may_be_list(view[1], 2)]),
                "a value is negative",
            )?;
        }
        if game.misere {
            never(
                &|view, _| Cond::all([is(view, Compare::Ne, &Term::number(1)), moves.may_miss(view, &any)]),
                "a position without moves has not value 1",
            )?;
        }
        for rule in &moves.rules {
            let keeps = |view: View, value: &Term| {
                Cond::all([
                    is(view, Compare::Eq, value),
                    moves.may_reach(rule, view, &|next| is(next, Compare::Eq, value)),
                ])
            };
            never(&keeps, &format!("a move of rule `{}` may keep the value", rule.label))?;
        }
        let misses = |view: View, value: &Term| {
            let has_move =
                game.misere.then(|| Cond::any(moves.rules.iter().map(|rule| moves.may_reach(rule, view, &any))));
            Cond::all(
                [is(view, Compare::Gt, value), moves.may_miss(view, &|next| is(next, Compare::Eq, value))]
                    .into_iter()
                    .chain(has_move),
            )
        };
        never(&misses, "a position may have no move to some smaller value")?;
        Ok(Folds { claim, cold, function })
    }

    /// Of a flat position: its value and `true`, or else 1 and `false`.
    pub fn value(&self, game: &Game, position: &[Int], budget: &Budget) -> Result<Option<(Int, bool)>> {
        let mut evaluator = game.evaluator(position, budget);
        Ok(match (&self.function, evaluator.truth(&self.cold)?) {
            (Some(function), _) => Some((evaluator.number(function)?, true)),
            (None, Truth::Unknown) => None,
            (None, truth) => Some((u32::from(truth == Truth::False).into(), truth == Truth::True)),
        })
    }
}

/// Each application of a rule lowers the ranks in lexicographic order. A sum over the list changes only by what the picked
/// heaps and the new ones bring to it, and several applications together change it by the sum of that.
fn ends(moves: &Moves, ranks: &[Term], budget: &Budget) -> Result<()> {
    let sum = |terms: &mut dyn Iterator<Item = Term>| {
        terms.fold(Term::number(0), |sum, term| Term::binary(Binary::Add, sum, term))
    };
    let brings =
        |weight: &Term, item: &Item| Term::choice(moves.tracks.is_there(item), of_item(weight, item), Term::number(0));
    for weight in ranks.iter().filter_map(weight).filter(|own| *own != moment()) {
        never(
            moves.exists_item(&|item| compare(&brings(&weight, item), Compare::Lt, 0)),
            "a rank may be negative",
            budget,
        )?;
    }
    for rule in &moves.rules {
        let stays = |view: View, old: &[Item], new: &[Item], fixed: &[Term]| {
            let lowers = ranks.iter().rfold(Cond::Const(false), |later, rank| {
                let total = |items: &[Item]| sum(&mut items.iter().map(|[heap, _]| heap.clone()));
                let (mut needs, [before, after]) = (
                    Cond::Const(true),
                    [(old, view[0]), (new, fixed)].map(|(items, fixed)| match weight(rank) {
                        Some(own) if own == moment() => sum(&mut items
                            .iter()
                            .zip(0..)
                            .map(|([heap, _], offset)| Term::binary(Binary::Mul, Term::number(offset), heap.clone()))),
                        Some(own) => sum(&mut items.iter().map(|item| brings(&own, item))),
                        None => Term::binary(
                            Binary::Max,
                            rank.substitute(&|slot| fixed.get(slot).cloned()),
                            Term::number(0),
                        ),
                    }),
                );
                // `i * h` was summed from the first picked heap on. What is left out is its index times the total.
                if weight(rank) == Some(moment()) {
                    needs = Cond::compare(Compare::Le, total(new), total(old));
                }
                Cond::all([
                    needs,
                    Cond::any([
                        Cond::compare(Compare::Lt, after.clone(), before.clone()),
                        Cond::all([equal(&after, &before), later]),
                    ]),
                ])
            });
            lowers.negated()
        };
        let sentence =
            moves.exists_view(&|view| moves.may_apply(rule, view, &|old, new, fixed| stays(view, old, new, fixed)));
        never(sentence, &format!("a move of rule `{}` may not lower the ranking", rule.label), budget)?;
    }
    Ok(())
}

/// Puts the theorem's formula, with its slots raised above those of a claim, in the place of `P`, `N` and `G`.
struct Answers {
    cold: Cond,
    function: Option<Term>,
}

impl Fold for Answers {
    fn term(&mut self, term: &Term) -> Term {
        self.function
            .clone()
            .filter(|_| matches!(term, Term::Measure(Measure::Grundy, _)))
            .unwrap_or_else(|| term.map(self))
    }

    fn cond(&mut self, cond: &Cond) -> Cond {
        match cond {
            Cond::Outcome(Outcome::P, _) => self.cold.clone(),
            Cond::Outcome(Outcome::N, _) => self.cold.clone().negated(),
            _ => cond.map(self),
        }
    }
}

/// Raises the slots from the first number on by the second.
struct Raise(Slot, Slot);

impl Fold for Raise {
    fn term(&mut self, term: &Term) -> Term {
        if let Term::Var(slot) = term { Term::Var(self.slot(*slot)) } else { term.map(self) }
    }

    fn slot(&mut self, slot: Slot) -> Slot {
        slot + if slot >= self.0 { self.1 } else { 0 }
    }
}

/// Fails unless the claim is true of every list, given the theorem.
pub fn follows(game: &Game, claim: &Cond, theorem: &Folds, budget: &Budget) -> Result<()> {
    if theorem.claim == *claim {
        return Ok(());
    }
    let mut raise = Raise(game.dimension(), slots_of([Node::Cond(claim)]));
    let mut answers =
        Answers { cold: raise.cond(&theorem.cold), function: theorem.function.as_ref().map(|term| raise.term(term)) };
    let (claim, mut tracks) = (answers.cond(claim), tracks(game));
    ensure(!Node::Cond(&claim).asks_game(), "the theorem does not answer the claim")?;
    let fails = tracks.cond(&claim).negated();
    let moves = moves(game, tracks, slots_of([Node::Cond(&claim)]), budget)?;
    never(
        moves.exists_view(&|view| Cond::all([seen(&fails, view), moves.may_be_list(view[1], 2)])),
        "the claim does not follow",
        budget,
    )
}
