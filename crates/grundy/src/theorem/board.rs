//! The value and the winning moves of one list by a formula in its folds, in time linear in the number of heaps.

use std::sync::Arc;

use grundy_automata::{Formula, Numeration, Relation, Var};
use grundy_rules::eval::Evaluator;
use grundy_rules::ir::{Binder, Compare, Cond, Node, Term};
use grundy_rules::{Budget, Error, Game, How, Int, Move, Result};

use crate::formula::{ClosedForm, Meaning};
use crate::logic::{self, Mode, integer, naturals, section};
use crate::proof::folds::{Heap, Lists, State, Way, is_possible, orders, summarised, with_translator};
use crate::trees::in_range;

fn number(term: &Term, budget: &Budget) -> Result<Int> {
    term.constant().cloned().map_or_else(|| Evaluator::new(&[], budget).number(term), Ok)
}

/// One position, with the summaries of its heaps.
pub struct Board<'a> {
    lists: Lists<'a>,
    meaning: Meaning,
    state: State,
    heaps: Vec<Int>,
    singles: Vec<Vec<Term>>,
    budget: &'a Budget,
}

/// The moves of one way that reach an aim, as automata over the summary of the other heaps and over the picked ones.
struct Finder {
    /// With the values of the way's variables after those, and without.
    wins: Relation,
    any: Relation,
    given: Vec<Var>,
    binders: Vec<Binder>,
    variables: Vec<Var>,
}

impl<'a> Board<'a> {
    pub fn new(game: &'a Game, form: &ClosedForm, position: &[Int], budget: &'a Budget) -> Result<Board<'a>> {
        let (lists, meaning, _) =
            summarised(game, form, &Cond::Const(true)).map_err(|obstacle| obstacle.limit(budget))?;
        let position = game.canonical(position);
        let (fixed, heaps) = game.fixed_and_heaps(&position);
        let state = State { fixed: fixed.iter().cloned().map(Term::Const).collect(), folds: Vec::new() };
        let mut board = Board { lists, meaning, state, heaps: heaps.to_vec(), singles: Vec::new(), budget };
        budget.spend(2000 * heaps.len() as u64)?;
        board.singles = (0..heaps.len())
            .map(|place| board.heap(place))
            .map(|(heap, index)| board.lists.summary.single(&heap, &index))
            .collect();
        board.state.folds = board.summary(&[]);
        Ok(board)
    }

    /// The Grundy value, if the formula gives it.
    pub fn value(&self) -> Result<Option<Int>> {
        match &self.meaning {
            Meaning::Function(term) => number(&term.substitute(&|slot| self.state.get(slot)), self.budget).map(Some),
            Meaning::Set { .. } => Ok(self.holds(&self.has(&self.state, &Int::ZERO))?.then_some(Int::ZERO)),
        }
    }

    fn heap(&self, place: usize) -> Heap {
        (Term::Const(self.heaps[place].clone()), Term::number(if self.lists.is_multiset { 0 } else { place }))
    }

    /// Of all heaps but these.
    fn summary(&self, but: &[usize]) -> Vec<Term> {
        let kept = self.singles.iter().enumerate().filter(|(place, _)| !but.contains(place));
        kept.fold(self.lists.summary.empty(), |all, (_, own)| self.lists.summary.combine(&all, own))
    }

    fn has(&self, state: &State, aim: &Int) -> Cond {
        match &self.meaning {
            Meaning::Set { cond, .. } => cond.substitute(&|slot| state.get(slot)),
            Meaning::Function(term) => {
                Cond::compare(Compare::Eq, term.substitute(&|slot| state.get(slot)), Term::Const(aim.clone()))
            }
        }
    }

    /// Decides a condition without free variables. A quantifier over a huge range is left to automata.
    fn holds(&self, cond: &Cond) -> Result<bool> {
        match Node::Cond(cond).walk().any(|node| !node.binders().is_empty()) {
            true => Ok(is_possible(cond, self.budget).map_err(|obstacle| obstacle.limit(self.budget))?),
            false => Evaluator::new(&[], self.budget).holds(cond),
        }
    }

    /// The first heap that answers each call of the summary of those not chosen. By the proof, a winning move that needs
    /// more heaps picks one of them.
    fn called(&self, chosen: &[usize]) -> Result<Vec<usize>> {
        let (rest, mut found) = (self.summary(chosen), Vec::new());
        let bits = rest.iter().filter_map(Term::constant).map(Int::bits).fold(1, u64::max);
        for bit in std::iter::successors(Some(Int::ONE), |bit| Some(bit + bit)).take(bits as usize).map(Term::Const) {
            let calls = |single: &[Term]| self.lists.summary.calls(&rest, single, &bit);
            for (fold, _) in calls(&self.lists.summary.empty())
                .into_iter()
                .enumerate()
                .filter(|(_, (call, _))| *call == Cond::Const(true))
            {
                self.budget.spend(100 * self.heaps.len() as u64)?;
                let answers = |place: &usize| {
                    !chosen.contains(place) && calls(&self.singles[*place])[fold].1 == Cond::Const(true)
                };
                found.extend(
                    found.iter().copied().find(answers).map_or_else(|| (0..self.heaps.len()).rfind(answers), |_| None),
                );
            }
        }
        Ok(found)
    }

    /// With `clears`, the aim is that the new heaps count for nothing, and the summary is not given.
    fn finder(&self, way: Way, aim: &Int, clears: bool) -> Result<Finder> {
        let (lists, width) = (&self.lists, self.lists.summary.width());
        let built = with_translator(usize::MAX, self.budget, |translator| {
            let mut declare = |slot| (Term::Var(slot), translator.declare(slot));
            let count = 2 * width + self.state.fixed.len() + 2 * lists.picks(way) + 1;
            let (terms, given): (Vec<Term>, Vec<Var>) = (0..count).map(|_| declare(lists.fresh())).unzip();
            let (rest, others) = terms.split_at(width);
            let (folds, others) = others.split_at(width);
            let (fixed, others) = others.split_at(self.state.fixed.len());
            let (heaps, value) = others.split_at(others.len() - 1);
            let picked: Vec<Heap> = heaps
                .chunks(2)
                .map(|own| (own[0].clone(), if lists.is_multiset { Term::number(0) } else { own[1].clone() }))
                .collect();
            let opened = lists.open(way, &State { fixed: fixed.to_vec(), folds: folds.to_vec() }, &picked);
            let variables: Vec<Var> =
                opened.binders.iter().flat_map(|binder| &binder.slots).map(|&slot| declare(slot).1).collect();
            let arrives = |state: &State| match &self.meaning {
                Meaning::Function(term) => {
                    Cond::compare(Compare::Eq, term.substitute(&|slot| state.get(slot)), value[0].clone())
                }
                Meaning::Set { .. } => self.has(state, aim),
            };
            let is_nothing = |left: &[Term]| {
                Cond::all(left.iter().map(|own| Cond::compare(Compare::Eq, own.clone(), Term::number(0))))
            };
            let leaves = match clears {
                true => {
                    Cond::all([opened.is_move.clone(), lists.with(&lists.summary.empty(), &opened.heaps, &is_nothing)])
                }
                false => lists.leaves(&opened, rest, &arrives),
            };
            let formula =
                translator.cond(&Cond::all(opened.binders.iter().map(in_range).chain([leaves])), Mode::Must)?;
            let own = Arc::new(translator.arithmetic.compile(&formula)?);
            let mut vars = [own.vars(), &variables].concat();
            vars.sort_unstable();
            vars.dedup();
            let wins = translator.arithmetic.compile_over(&Formula::of(&own), &vars)?;
            let any = translator.arithmetic.compile(&Formula::exists(variables.clone(), Formula::of(&own)))?;
            Ok(Finder { wins, any, given, binders: opened.binders, variables })
        });
        Ok(built.map_err(|obstacle| obstacle.limit(self.budget))?)
    }

    /// The values that a move on the picked heaps reports, and the heaps and fixed coordinates that it leaves.
    fn find(
        &self,
        (way, finder): (Way, &Finder),
        picked: &[usize],
        rest: &[Term],
        aim: &Int,
    ) -> Result<Option<[Vec<Int>; 3]>> {
        let heaps: Vec<Heap> = picked.iter().map(|&place| self.heap(place)).collect();
        let known = rest
            .iter()
            .chain(&self.state.folds)
            .chain(&self.state.fixed)
            .chain(heaps.iter().flat_map(|(heap, index)| [heap, index]));
        let known =
            known.map(|term| number(term, self.budget)).chain([Ok(aim.clone())]).collect::<Result<Vec<Int>>>()?;
        let of = |relation: &Relation| {
            Vec::from_iter(
                finder.given.iter().copied().zip(naturals(&known)).filter(|(var, _)| relation.vars().contains(var)),
            )
        };
        let numeration = Numeration::binary();
        self.budget.spend(5000)?;
        if !finder.any.contains(&numeration, &of(&finder.any).into_iter().map(|(_, value)| value).collect::<Vec<_>>()) {
            return Ok(None);
        }
        let least = logic::limited(&numeration, self.budget, |own| {
            Ok(section(&finder.wins, &of(&finder.wins), own).least(&finder.variables)?)
        })?;
        let values: Vec<Int> = least.into_iter().flatten().map(integer).collect();
        let opened = self.lists.open(way, &self.state, &heaps);
        let slots: Vec<_> = opened.binders.iter().flat_map(|binder| binder.slots.clone()).collect();
        let with = |slot| slots.iter().position(|&own| own == slot).map(|place| Term::Const(values[place].clone()));
        let numbers = |terms: Vec<&Term>| {
            terms.into_iter().map(|term| number(&term.substitute(&with), self.budget)).collect::<Result<Vec<Int>>>()
        };
        let (rule, each) = (
            &self.lists.rules[way.rule],
            finder.binders.iter().map(|binder| binder.slots.len()).sum::<usize>() / way.times,
        );
        let reported = (0..way.times).flat_map(|time| {
            let own = &picked[time * rule.pattern.len()..][..rule.pattern.len()];
            let index = rule.index.map(|_| Int::from(own.first().copied().unwrap_or(0)));
            own.iter()
                .map(|&place| self.heaps[place].clone())
                .chain(index)
                .chain(values[time * each..][..each].iter().cloned())
        });
        Ok(Some([
            reported.collect(),
            numbers(opened.heaps.iter().map(|(heap, _)| heap).collect())?,
            numbers(opened.fixed.iter().collect())?,
        ]))
    }

    fn moved(&self, rule: usize, picked: &[usize], [with, heaps, fixed]: [Vec<Int>; 3]) -> Move {
        let (first, mut is_kept) = (picked.iter().copied().min().unwrap_or(0), vec![true; self.heaps.len()]);
        picked.iter().for_each(|&place| is_kept[place] = false);
        let later =
            self.heaps.iter().zip(is_kept).skip(first).filter(|(_, is_kept)| *is_kept).map(|(heap, _)| heap.clone());
        let position = [&fixed, &self.heaps[..first], &heaps, &later.collect::<Vec<_>>()].concat();
        Move { rule, with, parts: vec![self.lists.game.canonical(&position)] }
    }

    /// Every run of so many heaps, from the last on, with the summary of the others.
    fn runs(&self, count: usize) -> impl Iterator<Item = (Vec<usize>, Vec<Term>)> {
        let (summary, mut after) = (&self.lists.summary, self.lists.summary.empty());
        let mut before = vec![summary.empty()];
        self.singles.iter().for_each(|own| before.push(summary.combine(&before[before.len() - 1], own)));
        let firsts =
            (0..(self.heaps.len() + 1).saturating_sub(count)).rev().take(if count == 0 { 1 } else { usize::MAX });
        firsts.filter_map(move |first| {
            let rest = summary.combine(&before[first], &after);
            after = self
                .singles
                .get((first + count).wrapping_sub(1))
                .map_or(after.clone(), |own| summary.combine(&after, own));
            let is_repeat =
                self.lists.is_multiset && count == 1 && self.heaps.get(first + 1) == Some(&self.heaps[first]);
            (!is_repeat).then(|| ((first..first + count).collect(), rest))
        })
    }

    /// The sets of so many heaps that the proof looks at.
    fn choices(&self, count: usize) -> Result<Vec<Vec<usize>>> {
        let mut all = vec![Vec::new()];
        for _ in 0..count {
            let longer = |own: &Vec<usize>| {
                Ok(self.called(own)?.into_iter().map(|place| [&own[..], &[place]].concat()).collect::<Vec<_>>())
            };
            all = all.iter().map(longer).collect::<Result<Vec<_>>>()?.concat();
        }
        Ok(all)
    }

    /// One move for each way and choice of heaps, until there are `most`.
    pub fn moves(&self, aim: &Int, most: usize) -> Result<Vec<Move>> {
        let (mut moves, mut ways) = (Vec::<Move>::new(), self.lists.ways());
        ways.sort_by_key(|&way| self.lists.picks(way));
        for way in ways {
            let count = self.lists.picks(way);
            let is_plain = count < 2 || !self.lists.is_multiset;
            if moves.len() >= if is_plain { most } else { 1 } {
                break;
            }
            let sets = if is_plain { Vec::new() } else { self.choices(count)? };
            let turned = sets.iter().flat_map(|own| orders(own)).map(|own| (own.clone(), self.summary(&own)));
            let finder = self.finder(way, aim, false)?;
            for (picked, rest) in is_plain.then(|| self.runs(count)).into_iter().flatten().chain(turned) {
                let found =
                    self.find((way, &finder), &picked, &rest, aim)?.map(|own| self.moved(way.rule, &picked, own));
                moves.extend(found.filter(|found| moves.iter().all(|own| own.parts != found.parts)));
                if moves.len() >= if is_plain { most } else { 1 } {
                    break;
                }
            }
        }
        for rule in (0..self.lists.rules.len()).filter(|&rule| self.lists.rules[rule].how == How::Some) {
            if moves.is_empty() && self.holds(&self.lists.clears(rule, &self.state, &|state| self.has(state, aim)))? {
                let (way, empty, mut all) =
                    (Way { rule, times: 1 }, self.lists.summary.empty(), [const { Vec::new() }; 3]);
                let (finder, picked) = (
                    self.finder(way, aim, true)?,
                    Vec::from_iter((0..self.heaps.len()).filter(|&place| self.singles[place] != empty)),
                );
                for &place in &picked {
                    let [with, heaps, fixed] = self.find((way, &finder), &[place], &empty, aim)?.ok_or_else(unfound)?;
                    all[0].extend(with);
                    all[1].extend(heaps);
                    all[2] = fixed;
                }
                moves.push(self.moved(rule, &picked, all));
            }
        }
        Ok(moves)
    }
}

fn unfound() -> Error {
    Error::reach("a winning move exists, but it needs a negative value of a rule's variable, and was not found")
}
