//! The obligations of a formula about lists, and that play ends.
//!
//! Where a move must not exist, the conditions allow more moves than there are. Where one must, they allow fewer.

use grundy_automata::Numeration;
use grundy_rules::ir::{Binary, Compare, Cond, Node, Term};
use grundy_rules::{Budget, Game, How, Settings};

use super::lists::{Heap, Lists, Opened, State, Way, close};
use super::summary::{HEAP, INDEX, over_one_heap};
use crate::formula::Meaning;
use crate::logic::{self, Mode, Obstacle, Translator, with_arithmetic};
use crate::proof::failure::Failure;
use crate::proof::obligations::{Fact, obligations};

type Then<'t> = &'t dyn Fn(&State) -> Cond;
/// A condition on the picked heaps, their move, and the summary of the others.
type Picked<'t> = &'t dyn Fn(&[Heap], &Opened, &[Term]) -> Cond;

/// Runs `work` with a translator to base 2 that knows no game.
pub fn with_translator<T>(
    nodes: usize,
    budget: &Budget,
    work: impl FnOnce(&mut Translator) -> logic::Result<T>,
) -> logic::Result<T> {
    let blank = Game::load("", "position x", &Settings::default()).map_err(|_| Obstacle::Unsupported("a list"))?;
    with_arithmetic(&Numeration::binary(), nodes, budget, |arithmetic| {
        work(&mut Translator::new(arithmetic, &blank, None)?)
    })
}

/// Whether a condition without free variables is true.
pub fn is_possible(cond: &Cond, budget: &Budget) -> logic::Result<bool> {
    with_translator(usize::MAX, budget, |translator| {
        Ok(translator.arithmetic.satisfiable(&translator.cond(cond, Mode::Must)?)?)
    })
}

fn never(cond: Cond, budget: &Budget) -> Result<(), Failure> {
    if is_possible(&cond, budget)? { Err(Failure::Wrong) } else { Ok(()) }
}

impl Lists<'_> {
    fn is_open(&self, state: &State) -> Cond {
        self.end.substitute(&|slot| state.get(slot)).negated()
    }

    /// That some heap brings a negative number to a fold, which summaries cannot hold.
    pub fn has_negative_part(&self) -> Cond {
        self.some_heap(|(heap, index)| {
            Cond::any(
                self.summary
                    .single(heap, index)
                    .into_iter()
                    .map(|part| Cond::compare(Compare::Lt, part, Term::number(0))),
            )
        })
    }

    /// So many more heaps can be taken out, in an ordered list each before the last, so that the body holds.
    fn pick(&self, count: usize, picked: &[Heap], rest: &[Term], body: &dyn Fn(&[Heap], &[Term]) -> Cond) -> Cond {
        if count == 0 {
            return body(picked, rest);
        }
        let next = |heap: &Heap| {
            self.without(rest, heap, |rest| {
                self.pick(count - 1, &[std::slice::from_ref(heap), picked].concat(), rest, body)
            })
        };
        match picked.first().filter(|_| !self.is_multiset) {
            None => self.some_heap(next),
            Some((_, after)) => self.some(2, |own| {
                let is_before = Cond::compare(
                    Compare::Eq,
                    Term::binary(Binary::Add, own[1].clone(), Term::number(1)),
                    after.clone(),
                );
                Cond::all([is_before, next(&(own[0].clone(), own[1].clone()))])
            }),
        }
    }

    /// The body may hold of some heaps that the way picks, of its move, and of the summary of the others.
    fn may_pick(&self, way: Way, state: &State, body: Picked) -> Cond {
        let moves = self.pick(self.picks(way), &[], &state.folds, &|picked, rest| {
            let opened = self.open(way, state, picked);
            Cond::all([self.is_summary(rest, 1), close(opened.binders.clone(), body(picked, &opened, rest))])
        });
        Cond::all([self.is_open(state), moves])
    }

    /// True if there is a move after which `then` holds; one condition for each way.
    fn may_move(&self, state: &State, then: Then) -> Vec<Cond> {
        let each = |rule: usize| match self.times(rule) {
            (all, true) => all
                .into_iter()
                .map(|times| {
                    self.may_pick(Way { rule, times }, state, &|_, opened, rest| self.leaves(opened, rest, then))
                })
                .collect(),
            // Some heap is changed, and of the others nothing is known afterwards.
            _ => vec![self.may_pick(Way { rule, times: 1 }, state, &|_, opened, rest| {
                self.some(rest.len(), |others| {
                    Cond::all([self.is_summary(others, 1), self.leaves(opened, others, then)])
                })
            })],
        };
        (0..self.rules.len()).flat_map(each).collect()
    }

    fn wins(&self, way: Way, state: &State, picked: &[Heap], rest: &[Term], then: Then) -> Cond {
        let opened = self.open(way, state, picked);
        close(opened.binders.clone(), self.leaves(&opened, rest, then))
    }

    /// No move on just the chosen heaps reaches `then`, nor does one on those and on the heaps that the rest calls for.
    fn is_stuck(&self, state: &State, chosen: &[Heap], rest: &[Term], then: Then) -> Cond {
        let (ways, mut conds) = (self.ways(), Vec::new());
        for &way in &ways {
            match (self.picks(way), chosen) {
                (count, _) if count == chosen.len() && (self.is_multiset || count < 2) => {
                    let orders = orders(chosen).into_iter().take(if way.times > 1 { 1 } else { usize::MAX });
                    conds.extend(orders.map(|picked| self.wins(way, state, &picked, rest, then).negated()));
                }
                // In an ordered list, the heap is the last of the pattern, and those before it are unknown.
                (count @ 2.., [(_, index)]) if !self.is_multiset => {
                    let fails = |picked: &[Heap], rest: &[Term]| {
                        Cond::all([self.is_summary(rest, 1), self.wins(way, state, picked, rest, then).negated()])
                    };
                    conds.push(Cond::any([
                        Cond::compare(Compare::Lt, index.clone(), Term::number(count - 1)),
                        self.pick(count - 1, chosen, rest, &fails),
                    ]));
                }
                _ => {}
            }
        }
        let most = if self.is_multiset { ways.iter().map(|&way| self.picks(way)).fold(1, usize::max) } else { 1 };
        conds.push(match chosen.len() < most {
            true => self.unfolds(rest, &|heap, rest| {
                self.is_stuck(state, &[chosen, std::slice::from_ref(heap)].concat(), rest, then)
            }),
            false => self.is_summary(rest, 1),
        });
        Cond::all(conds)
    }

    /// A rule for `some` heaps can make every heap count for nothing, and `then` holds of that.
    pub fn clears(&self, rule: usize, state: &State, then: Then) -> Cond {
        let (way, empty) = (Way { rule, times: 1 }, self.summary.empty());
        let counts = |folds: &[Term]| {
            Cond::any(folds.iter().map(|own| Cond::compare(Compare::Ne, own.clone(), Term::number(0))))
        };
        let resists = self.some_heap(|heap| {
            let (is_there, own) = (
                self.without(&state.folds, heap, |rest| self.is_summary(rest, 0)),
                self.summary.single(&heap.0, &heap.1),
            );
            let opened = self.open(way, state, std::slice::from_ref(heap));
            let goes = Cond::all([opened.is_move, self.with(&empty, &opened.heaps, &|left| counts(left).negated())]);
            Cond::all([is_there, counts(&own), close(opened.binders, goes).negated()])
        });
        let fixed = self.rules[rule].fixed.iter().map(|term| term.substitute(&|slot| state.get(slot))).collect();
        Cond::all([counts(&state.folds), resists.negated(), self.arrives(&State { fixed, folds: empty }, then)])
    }

    /// True if there is no move after which `then` holds.
    fn may_lack_move(&self, state: &State, then: Then) -> Cond {
        let clears = (0..self.rules.len())
            .filter(|&rule| self.rules[rule].how == How::Some)
            .map(|rule| self.clears(rule, state, then));
        let stuck = Cond::all([Cond::any(clears).negated(), self.is_stuck(state, &[], &state.folds, then)]);
        Cond::choice(self.is_open(state), stuck, self.is_summary(&state.folds, 2))
    }
}

/// All orders of the heaps.
pub fn orders<T: Clone>(heaps: &[T]) -> Vec<Vec<T>> {
    heaps.iter().fold(vec![Vec::new()], |all, heap| {
        let with = |old: &Vec<T>, at: usize| [&old[..at], std::slice::from_ref(heap), &old[at..]].concat();
        all.iter().flat_map(|old| (0..=old.len()).map(move |at| with(old, at))).collect()
    })
}

/// Proves that the formula, which the summary has read, gives the P-positions or the Grundy function, if play ends.
pub fn is_right(lists: &Lists, meaning: &Meaning, budget: &Budget) -> Result<(), Failure> {
    never(lists.has_negative_part(), budget)?;
    let function = if let Meaning::Function(term) = meaning { Some(term) } else { None };
    for obligation in obligations(function.is_none().then_some(0), lists.game.misere) {
        // That no move arrives is shown for one way at a time.
        let rounds =
            if obligation.truth(Fact::Arrives) == Some(true) { lists.ways().len() + lists.rules.len() } else { 1 };
        for round in 0..rounds {
            let sentence = |state: &State, value: &[Term]| {
                let is = |state: &State, op, other: &Term| {
                    function.map_or(Cond::Const(false), |own| {
                        Cond::compare(op, own.substitute(&|slot| state.get(slot)), other.clone())
                    })
                };
                let member = |state: &State| match meaning {
                    Meaning::Set { cond, .. } => cond.substitute(&|slot| state.get(slot)),
                    Meaning::Function(_) => is(state, Compare::Eq, &value[0]),
                };
                let literal = |&(fact, truth): &(Fact, bool)| {
                    let plain = match (fact, truth) {
                        (Fact::Arrives, true) => {
                            return lists.may_move(state, &member).into_iter().nth(round).unwrap_or(Cond::Const(false));
                        }
                        (Fact::Arrives, false) => return lists.may_lack_move(state, &member),
                        (Fact::HasMove, true) => return Cond::any(lists.may_move(state, &|_| Cond::Const(true))),
                        (Fact::HasMove, false) => return lists.may_lack_move(state, &|_| Cond::Const(true)),
                        (Fact::Valued, _) => {
                            return Cond::all([
                                is(state, Compare::Lt, &Term::number(0)),
                                lists.is_summary(&state.folds, 2),
                            ]);
                        }
                        (Fact::Position, _) => Cond::Const(true),
                        (Fact::Lower, _) => Cond::Const(false),
                        (Fact::Member, _) => member(state),
                        (Fact::Above, _) => is(state, Compare::Gt, &value[0]),
                        (Fact::NotOne, _) => is(state, Compare::Ne, &Term::number(1)),
                    };
                    if truth { plain } else { plain.negated() }
                };
                Cond::all(obligation.never.iter().map(literal))
            };
            let met = never(
                lists.some_state(|state| lists.some(function.iter().len(), |value| sentence(state, value))),
                budget,
            );
            tracing::debug!(is_met = met.is_ok(), steps = budget.spent(), "{}", obligation.remark);
            met?;
        }
    }
    Ok(())
}

/// Proves that every move lowers the ranks in lexicographic order. Each is a term in the fixed coordinates, or a sum over
/// the heaps. So it is enough that each application of a rule does, on the heaps that it picks.
pub fn play_ends(lists: &Lists, ranks: &[Term], budget: &Budget) -> Result<(), Failure> {
    let total =
        |terms: Vec<Term>| terms.into_iter().fold(Term::number(0), |sum, term| Term::binary(Binary::Add, sum, term));
    let weight = |rank: &Term| match rank {
        Term::Aggregate(own) if own.op.binary() == Binary::Add => {
            over_one_heap(own).map(|(guard, body)| Term::choice(guard, body, Term::number(0)))
        }
        _ => None,
    };
    let of = |weight: &Term, (heap, index): &Heap| {
        let own = weight.substitute(&|slot| {
            [(HEAP, heap), (INDEX, index)].into_iter().find(|(own, _)| *own == slot).map(|(_, term)| term.clone())
        });
        if lists.is_multiset {
            Term::choice(Cond::compare(Compare::Gt, heap.clone(), Term::number(0)), own, Term::number(0))
        } else {
            own
        }
    };
    let moment = Term::binary(Binary::Mul, Term::Var(INDEX), Term::Var(HEAP));
    for weight in ranks.iter().filter_map(weight).filter(|own| *own != moment) {
        let is_own = |node| !matches!(node, Node::Term(Term::Var(..HEAP) | Term::Aggregate(_)));
        Node::Term(&weight).walk().all(is_own).then_some(()).ok_or(Failure::NoRanking)?;
        never(lists.some_heap(|heap| Cond::compare(Compare::Lt, of(&weight, heap), Term::number(0))), budget)?;
    }
    let lowers = |state: &State, picked: &[Heap], opened: &Opened| {
        ranks.iter().rfold(Cond::Const(false), |later, rank| {
            let sums = |weight: &dyn Fn((usize, &Heap)) -> Term| {
                [&opened.heaps[..], picked].map(|heaps| total(heaps.iter().enumerate().map(weight).collect()))
            };
            let (provided, [after, before]) = match weight(rank) {
                // If the total does not rise, the index of the first heap can only help.
                Some(own) if own == moment => {
                    let [after, before] = sums(&|(_, (heap, _))| heap.clone());
                    (
                        Cond::compare(Compare::Le, after, before),
                        sums(&|(place, (heap, _))| Term::binary(Binary::Mul, Term::number(place), heap.clone())),
                    )
                }
                Some(own) => (Cond::Const(true), sums(&|(_, heap)| of(&own, heap))),
                None => (
                    Cond::Const(true),
                    [&opened.fixed, &state.fixed].map(|fixed| {
                        Term::binary(Binary::Max, rank.substitute(&|slot| fixed.get(slot).cloned()), Term::number(0))
                    }),
                ),
            };
            let compare = |op| Cond::compare(op, after.clone(), before.clone());
            Cond::all([provided, Cond::any([compare(Compare::Lt), Cond::all([compare(Compare::Le), later])])])
        })
    };
    (0..lists.rules.len()).try_for_each(|rule| {
        let stays = |state: &State| {
            lists.may_pick(Way { rule, times: 1 }, state, &|picked, opened, _| {
                Cond::all([opened.is_move.clone(), lowers(state, picked, opened).negated()])
            })
        };
        never(lists.some_state(stays), budget)
    })
}
