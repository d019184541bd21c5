//! Positions and moves of a game with a list, as conditions on summaries.

use std::cell::Cell;

use grundy_rules::ir::{Binary, Binder, Compare, Cond, Fold, Node, Range, Slot, Term};
use grundy_rules::{Game, How, ListRule};

use super::summary::{Summary, TRACKS};
use crate::formula::{ClosedForm, Meaning};
use crate::logic::{Obstacle, Result};
use crate::trees::free_slot;

/// A rule is followed exactly on up to so many heaps at once. Each is a few tracks more.
const MOST_PICKED: usize = 3;

/// A position as the rules see it.
#[derive(Clone)]
pub struct State {
    pub fixed: Vec<Term>,
    pub folds: Vec<Term>,
}

/// A heap, and its index; in a multiset that is 0.
pub type Heap = (Term, Term);

/// A rule, applied so many times in one move.
#[derive(Clone, Copy, Debug)]
pub struct Way {
    pub rule: usize,
    pub times: usize,
}

/// A move with its variables free.
pub struct Opened {
    pub binders: Vec<Binder>,
    /// All that makes it a move, but for the ranges, `end if` and `where`.
    pub is_move: Cond,
    pub heaps: Vec<Heap>,
    pub fixed: Vec<Term>,
}

pub struct Lists<'a> {
    pub game: &'a Game,
    pub summary: Summary,
    pub is_multiset: bool,
    /// With tracks in the place of aggregates.
    pub rules: Vec<ListRule>,
    domain: Cond,
    pub end: Cond,
    next: Cell<Slot>,
}

pub fn close(binders: Vec<Binder>, body: Cond) -> Cond {
    binders.into_iter().rfold(body, |body, binder| Cond::Exists(binder.into(), body.into()))
}

fn at_least(term: &Term, least: i64) -> Cond {
    Cond::compare(Compare::Ge, term.clone(), Term::number(least))
}

impl<'a> Lists<'a> {
    /// `summary` has read the trees `also`, which are spoken of besides the rules.
    fn new(game: &'a Game, mut summary: Summary, also: &[Node]) -> Result<Lists<'a>> {
        let list = game.list.as_ref().ok_or(Obstacle::Unsupported("no list"))?;
        let mut read = |rule: &ListRule| ListRule {
            loops: rule.loops.iter().map(|binder| binder.map(&mut summary)).collect(),
            guard: summary.cond(&rule.guard),
            heaps: summary.terms(&rule.heaps),
            fixed: summary.terms(&rule.fixed),
            ..rule.clone()
        };
        let rules: Vec<ListRule> = list.rules.iter().map(&mut read).collect();
        let (domain, end) = (summary.cond(&game.domain), summary.cond(&game.end));
        // Under misère play, a heap that counts for nothing in the formula may still have the winning move.
        if game.misere {
            summary.add_largest();
        }
        let keeps_places = |rule: &ListRule| {
            rule.how == How::Once
                && rule.heaps.len() == rule.pattern.len()
                && (rule.index.is_none() || !rule.heaps.is_empty())
        };
        if !summary.is_whole() || rules.iter().flat_map(|rule| &rule.loops).any(|binder| binder.range.involves_lists())
        {
            return Err(Obstacle::Unsupported("an aggregate that is no fold of single heaps"));
        } else if !list.symmetric && !rules.iter().all(keeps_places)
            || rules.iter().any(|rule| rule.pattern.len() > MOST_PICKED)
        {
            return Err(Obstacle::Unsupported("a move that picks many heaps, or shifts those of an ordered list"));
        }
        let own = rules.iter().flat_map(|rule| rule.variables()).map(|(_, slot)| slot + 1);
        let next = own.fold(free_slot(game, also.iter().copied()), Slot::max).max(1).into();
        Ok(Lists { game, summary, is_multiset: list.symmetric, rules, domain, end, next })
    }

    pub fn fresh(&self) -> Slot {
        self.next.replace(self.next.get() + 1)
    }

    /// The formula with slots of its own for its binders, so that it can stand inside those of a claim.
    pub fn apart(&self, meaning: &Meaning) -> Meaning {
        struct Shift(Slot, Slot);
        impl Fold for Shift {
            fn term(&mut self, term: &Term) -> Term {
                if let Term::Var(slot) = term { Term::Var(self.slot(*slot)) } else { term.map(self) }
            }

            fn slot(&mut self, slot: Slot) -> Slot {
                if (self.0..TRACKS).contains(&slot) { slot + self.1 } else { slot }
            }
        }
        let mut shift = Shift(self.game.dimension(), self.next.replace(2 * self.next.get()));
        match meaning {
            Meaning::Set { cond, mirrored } => Meaning::Set { cond: shift.cond(cond), mirrored: *mirrored },
            Meaning::Function(term) => Meaning::Function(shift.term(term)),
        }
    }

    /// So many naturals satisfy the body.
    pub fn some(&self, count: usize, body: impl FnOnce(&[Term]) -> Cond) -> Cond {
        let slots: Vec<Slot> = (0..count).map(|_| self.fresh()).collect();
        let body = body(&slots.iter().map(|&slot| Term::Var(slot)).collect::<Vec<_>>());
        close(
            slots
                .into_iter()
                .map(|slot| Binder { slots: vec![slot], names: vec![String::new()], range: Range::Naturals })
                .collect(),
            body,
        )
    }

    pub fn some_heap(&self, body: impl FnOnce(&Heap) -> Cond) -> Cond {
        match self.is_multiset {
            true => self.some(1, |own| Cond::all([at_least(&own[0], 1), body(&(own[0].clone(), Term::number(0)))])),
            false => self.some(2, |own| body(&(own[0].clone(), own[1].clone()))),
        }
    }

    /// Some position satisfies the body. Its summary may be one that no list has.
    pub fn some_state(&self, body: impl FnOnce(&State) -> Cond) -> Cond {
        self.some(self.game.dimension() + self.summary.width(), |all| {
            let (fixed, folds) = all.split_at(self.game.dimension());
            let state = State { fixed: fixed.to_vec(), folds: folds.to_vec() };
            Cond::all([self.domain.substitute(&|slot| state.get(slot)), body(&state)])
        })
    }

    /// The summary is that of a heap and of a rest which satisfies the body.
    pub fn without(&self, whole: &[Term], (heap, index): &Heap, body: impl FnOnce(&[Term]) -> Cond) -> Cond {
        self.some(whole.len(), |rest| {
            Cond::all([equal(whole, self.summary.combine(rest, &self.summary.single(heap, index))), body(rest)])
        })
    }

    /// The body holds of the summary with these heaps added.
    pub fn with(&self, rest: &[Term], heaps: &[Heap], body: &dyn Fn(&[Term]) -> Cond) -> Cond {
        let Some(((heap, index), others)) = heaps.split_first() else { return body(rest) };
        self.some(1 + rest.len(), |own| {
            let whole = self.summary.combine(rest, &self.summary.single(&own[0], index));
            Cond::all([
                equal(&own[..1], vec![heap.clone()]),
                equal(&own[1..], whole),
                self.with(&own[1..], others, body),
            ])
        })
    }

    /// Each heap that the summary calls for can be taken out so that `body` holds of it and of the rest. This is true of
    /// the summary of a list if `body` is true of each of its heaps.
    pub fn unfolds(&self, whole: &[Term], body: &dyn Fn(&Heap, &[Term]) -> Cond) -> Cond {
        let unanswered = self.some(2, |asked| {
            let is_asked =
                |(place, cond): (usize, Cond)| Cond::all([equal(&asked[..1], vec![Term::number(place)]), cond]);
            let calls = self.summary.calls(whole, &self.summary.empty(), &asked[1]).into_iter().map(|(call, _)| call);
            let answered = self.some_heap(|heap| {
                let answers = self
                    .summary
                    .calls(whole, &self.summary.single(&heap.0, &heap.1), &asked[1])
                    .into_iter()
                    .map(|(_, own)| own);
                Cond::all([
                    Cond::any(answers.enumerate().map(is_asked)),
                    self.without(whole, heap, |rest| body(heap, rest)),
                ])
            });
            Cond::all([Cond::any(calls.enumerate().map(is_asked)), answered.negated()])
        });
        Cond::all([self.summary.is_tidy(whole), unanswered.negated()])
    }

    /// True of the summary of every list, and of fewer others the greater the depth.
    pub fn is_summary(&self, whole: &[Term], depth: usize) -> Cond {
        if depth == 0 {
            self.summary.is_tidy(whole)
        } else {
            self.unfolds(whole, &|_, rest| self.is_summary(rest, depth - 1))
        }
    }

    /// How many times a rule is applied, as far as that is followed; and whether that covers all its moves.
    pub fn times(&self, rule: usize) -> (Vec<usize>, bool) {
        let number = |term: &Term| {
            term.constant().map(|value| {
                value.to_u64().map_or(if value.is_negative() { 0 } else { usize::MAX }, |own| own as usize)
            })
        };
        match &self.rules[rule].how {
            How::Once => (vec![1], true),
            How::Some => (vec![1], false),
            How::Between(low, high) if let (Some(low), Some(high)) = (number(low), number(high)) => {
                ((low.max(1)..=high.min(if high > MOST_PICKED { 1 } else { high })).collect(), high <= MOST_PICKED)
            }
            _ => (Vec::new(), false),
        }
    }

    /// Each is a move wherever its conditions hold.
    pub fn ways(&self) -> Vec<Way> {
        (0..self.rules.len())
            .flat_map(|rule| self.times(rule).0.into_iter().map(move |times| Way { rule, times }))
            .collect()
    }

    pub fn picks(&self, way: Way) -> usize {
        way.times * self.rules[way.rule].pattern.len()
    }

    pub fn open(&self, way: Way, state: &State, picked: &[Heap]) -> Opened {
        let rule = &self.rules[way.rule];
        let (mut binders, mut conds, mut heaps, mut changes, mut fixed) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for own in (0..way.times).map(|time| &picked[time * rule.pattern.len()..][..rule.pattern.len()]) {
            let first = own.first().map_or(Term::number(0), |(_, index)| index.clone());
            let mut env: Vec<(Slot, Term)> =
                rule.pattern.iter().copied().zip(own.iter().map(|(heap, _)| heap.clone())).collect();
            env.extend(rule.index.map(|slot| (slot, first)));
            env.extend(rule.loops.iter().flat_map(|binder| &binder.slots).map(|&slot| (slot, Term::Var(self.fresh()))));
            let with = |slot| {
                env.iter().find(|(own, _)| *own == slot).map(|(_, term)| term.clone()).or_else(|| state.get(slot))
            };
            let renamed = |&slot: &Slot| if let Some(Term::Var(new)) = with(slot) { new } else { slot };
            binders.extend(rule.loops.iter().map(|binder| Binder {
                slots: binder.slots.iter().map(renamed).collect(),
                ..binder.substitute(&with)
            }));
            let left: Vec<Term> = rule.heaps.iter().map(|term| term.substitute(&with)).collect();
            fixed = rule.fixed.iter().map(|term| term.substitute(&with)).collect();
            conds.extend(
                [rule.guard.substitute(&with)]
                    .into_iter()
                    .chain(left.iter().chain(&fixed).map(|term| at_least(term, 0))),
            );
            // The heap is replaced by itself if one new heap is as large, and so are all together.
            let differs = |op| {
                Cond::compare(
                    Compare::Ne,
                    left.iter().cloned().reduce(|a, b| Term::binary(op, a, b)).unwrap_or(Term::number(0)),
                    own[0].0.clone(),
                )
            };
            changes.push(if rule.how == How::Once {
                Cond::Const(true)
            } else {
                Cond::any([Binary::Add, Binary::Max].map(differs))
            });
            let index = |place: usize| if self.is_multiset { Term::number(0) } else { own[place].1.clone() };
            heaps.extend(left.into_iter().enumerate().map(|(place, heap)| (heap, index(place))));
        }
        Opened { binders, is_move: Cond::all(conds.into_iter().chain([Cond::any(changes)])), heaps, fixed }
    }

    /// The move, beside the other heaps, leaves a position of which `then` holds.
    pub fn leaves(&self, opened: &Opened, rest: &[Term], then: &dyn Fn(&State) -> Cond) -> Cond {
        let arrives =
            |folds: &[Term]| self.arrives(&State { fixed: opened.fixed.clone(), folds: folds.to_vec() }, then);
        Cond::all([opened.is_move.clone(), self.with(rest, &opened.heaps, &arrives)])
    }

    pub fn arrives(&self, state: &State, then: &dyn Fn(&State) -> Cond) -> Cond {
        Cond::all([self.domain.substitute(&|slot| state.get(slot)), then(state)])
    }
}

fn equal(a: &[Term], b: Vec<Term>) -> Cond {
    Cond::all(a.iter().zip(b).map(|(a, b)| Cond::compare(Compare::Eq, a.clone(), b)))
}

impl State {
    /// What stands for a fixed coordinate or a track.
    pub fn get(&self, slot: Slot) -> Option<Term> {
        self.fixed.get(slot).or_else(|| self.folds.get(slot.checked_sub(TRACKS)?)).cloned()
    }
}

/// The game's rules and the formula, as conditions on summaries. `more` is read too.
pub fn summarised<'a>(game: &'a Game, form: &ClosedForm, more: &Cond) -> Result<(Lists<'a>, Meaning, Cond)> {
    let mut summary = Summary::new(game.list.as_ref().is_some_and(|list| list.symmetric));
    let meaning = match &form.meaning {
        Meaning::Set { cond, mirrored } => Meaning::Set { cond: summary.cond(cond), mirrored: *mirrored },
        Meaning::Function(term) => Meaning::Function(summary.term(term)),
    };
    let read = summary.cond(more);
    Ok((Lists::new(game, summary, &[Node::Cond(&form.claim), Node::Cond(more)])?, meaning, read))
}
