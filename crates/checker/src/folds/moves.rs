//! What the tracks of a position allow. Each condition here that starts with `may` is true of every real position of
//! which its name is, and perhaps of others.

use std::cell::Cell;

use grundy_rules::ir::{Binary, Binder, Compare, Cond, Fold, Node, Range, Slot, Term};
use grundy_rules::{Error, Game, How, ListRule, Result};

use super::tracks::{FIRST, Item, Tracks, compare, equal};
use crate::reject::ensure;

/// A rule is followed exactly on up to so many heaps.
const MOST: usize = 3;

/// The fixed coordinates, and the tracks.
pub type View<'v> = [&'v [Term]; 2];
pub type Goal<'g> = &'g dyn Fn(View) -> Cond;
/// A condition on the picked items, the new ones, and the new fixed coordinates.
type Change<'a> = &'a dyn Fn(&[Item], &[Item], &[Term]) -> Cond;

pub fn seen(cond: &Cond, [fixed, tracks]: View) -> Cond {
    cond.substitute(&|slot| lookup([fixed, tracks], slot))
}

pub fn lookup([fixed, tracks]: View, slot: Slot) -> Option<Term> {
    if slot >= FIRST { tracks.get(slot - FIRST).cloned() } else { fixed.get(slot).cloned() }
}

pub struct Moves {
    pub tracks: Tracks,
    pub rules: Vec<ListRule>,
    dimension: usize,
    is_multiset: bool,
    domain: Cond,
    end: Cond,
    next: Cell<Slot>,
}

impl Moves {
    /// The tracks have read the other trees, whose slots lie below `used`.
    pub fn new(game: &Game, mut tracks: Tracks, used: Slot) -> Result<Moves> {
        let list = game.list.as_ref().ok_or(Error::input("the game has no list"))?;
        let mut rules = list.rules.clone();
        for rule in &mut rules {
            rule.loops = rule.loops.iter().map(|binder| binder.map(&mut tracks)).collect();
            (rule.guard, rule.heaps, rule.fixed) =
                (tracks.cond(&rule.guard), tracks.terms(&rule.heaps), tracks.terms(&rule.fixed));
            let is_in_place = rule.how == How::Once
                && rule.heaps.len() == rule.pattern.len()
                && (rule.index.is_none() || !rule.pattern.is_empty());
            ensure(
                (list.symmetric || is_in_place) && rule.pattern.len() <= MOST,
                "a move picks many heaps, or shifts an ordered list",
            )?;
        }
        let (domain, end) = (tracks.cond(&game.domain), tracks.cond(&game.end));
        // Under misère play, a heap that counts for nothing in the formula may still have the winning move.
        if game.misere {
            tracks.add_top();
        }
        ensure(
            !tracks.is_refused && tracks.count() <= 24,
            "an aggregate is no fold of single heaps, or there are too many",
        )?;
        let own = rules.iter().flat_map(|rule| rule.variables()).map(|(_, slot)| slot + 1);
        let next = own.fold(slots_of(game.trees()).max(used).max(game.dimension() + 1), Slot::max).into();
        Ok(Moves { tracks, rules, dimension: game.dimension(), is_multiset: list.symmetric, domain, end, next })
    }

    fn fresh(&self) -> Slot {
        self.next.replace(self.next.get() + 1)
    }

    pub fn exists(&self, count: usize, body: &dyn Fn(&[Term]) -> Cond) -> Cond {
        let slots: Vec<Slot> = (0..count).map(|_| self.fresh()).collect();
        let bind = |body: Cond, &slot: &Slot| {
            Cond::Exists(
                Binder { slots: vec![slot], names: vec!["x".to_owned()], range: Range::Naturals }.into(),
                body.into(),
            )
        };
        slots.iter().rfold(body(&slots.iter().map(|&slot| Term::Var(slot)).collect::<Vec<_>>()), bind)
    }

    pub fn exists_item(&self, body: &dyn Fn(&Item) -> Cond) -> Cond {
        self.exists(2 - usize::from(self.is_multiset), &|own| {
            let item = [own[0].clone(), own.get(1).cloned().unwrap_or(Term::number(0))];
            Cond::all([self.tracks.is_there(&item), body(&item)])
        })
    }

    pub fn exists_view(&self, body: Goal) -> Cond {
        self.exists(self.dimension + self.tracks.count(), &|all| {
            self.at([&all[..self.dimension], &all[self.dimension..]], body)
        })
    }

    fn at(&self, view: View, goal: Goal) -> Cond {
        Cond::all([seen(&self.domain, view), goal(view)])
    }

    fn follow(&self, before: &[Term], item: &Item, after: &[Term]) -> Cond {
        Cond::all(after.iter().zip(self.tracks.step(before, item)).map(|(own, next)| equal(own, &next)))
    }

    fn remove(&self, whole: &[Term], item: &Item, body: &dyn Fn(&[Term]) -> Cond) -> Cond {
        self.exists(whole.len(), &|rest| Cond::all([self.follow(rest, item, whole), body(rest)]))
    }

    fn insert(&self, rest: &[Term], items: &[Item], body: &dyn Fn(&[Term]) -> Cond) -> Cond {
        let [[heap, index], others @ ..] = items else { return body(rest) };
        self.exists(rest.len() + 1, &|own| {
            let (item, whole) = ([own[0].clone(), index.clone()], &own[1..]);
            Cond::all([equal(&own[0], heap), self.follow(rest, &item, whole), self.insert(whole, others, body)])
        })
    }

    /// True of the tracks of a list if the body is true of each of its heaps, with the tracks of the others.
    fn each_heap(&self, whole: &[Term], body: &dyn Fn(&Item, &[Term]) -> Cond) -> Cond {
        let lacks = self.exists(2, &|own| {
            let chosen = |item: &Item, side: usize| {
                let all = self.tracks.witnessed(whole, item, &own[1]).into_iter().enumerate();
                Cond::any(
                    all.map(|(track, pair)| Cond::all([compare(&own[0], Compare::Eq, track), pair[side].clone()])),
                )
            };
            let is_met = self
                .exists_item(&|item| Cond::all([chosen(item, 1), self.remove(whole, item, &|rest| body(item, rest))]));
            Cond::all([chosen(&[0, 0].map(Term::number), 0), is_met.negated()])
        });
        Cond::all([self.tracks.is_consistent(whole), lacks.negated()])
    }

    pub fn may_be_list(&self, tracks: &[Term], depth: usize) -> Cond {
        match depth {
            0 => self.tracks.is_consistent(tracks),
            _ => self.each_heap(tracks, &|_, rest| self.may_be_list(rest, depth - 1)),
        }
    }

    /// Numbers of applications that each give moves, and whether there are no others.
    fn counts(rule: &ListRule) -> (Vec<usize>, bool) {
        let allows = |count: usize| match &rule.how {
            How::Between(Term::Const(low), Term::Const(high)) => *low <= count.into() && *high >= count.into(),
            how => count == 1 && matches!(how, How::Once | How::Some),
        };
        let is_all = matches!(&rule.how, How::Once)
            || matches!(&rule.how, How::Between(Term::Const(_), Term::Const(high)) if *high <= MOST.into());
        ((1..=if is_all { MOST } else { 1 }).filter(|&count| allows(count)).collect(), is_all)
    }

    /// The rule can be applied so many times to the items, so that the body holds of the new items and fixed coordinates.
    fn apply(
        &self,
        (rule, count): (&ListRule, usize),
        view: View,
        items: &[Item],
        body: &dyn Fn(&[Item], &[Term]) -> Cond,
    ) -> Cond {
        let (mut binders, mut conds, mut left, mut fixed) = (Vec::new(), Vec::new(), Vec::<Item>::new(), Vec::new());
        let mut changes = vec![Cond::Const(rule.how == How::Once)];
        for time in 0..count {
            let own = &items[time * rule.pattern.len()..(time + 1) * rule.pattern.len()];
            let renamed: Vec<(Slot, Slot)> =
                rule.loops.iter().flat_map(|binder| &binder.slots).map(|&slot| (slot, self.fresh())).collect();
            let new = |slot: Slot| renamed.iter().find(|(old, _)| *old == slot).map(|(_, new)| *new);
            let with = |slot: Slot| match rule.pattern.iter().position(|&own| own == slot) {
                Some(place) => Some(own[place][0].clone()),
                None if rule.index == Some(slot) => Some(own[0][1].clone()),
                None => new(slot).map(Term::Var).or_else(|| lookup(view, slot)),
            };
            binders.extend(rule.loops.iter().map(|binder| Binder {
                slots: binder.slots.iter().filter_map(|&slot| new(slot)).collect(),
                ..binder.substitute(&with)
            }));
            let heaps: Vec<Term> = rule.heaps.iter().map(|term| term.substitute(&with)).collect();
            fixed = rule.fixed.iter().map(|term| term.substitute(&with)).collect();
            conds.extend(
                [rule.guard.substitute(&with)]
                    .into_iter()
                    .chain(heaps.iter().chain(&fixed).map(|term| compare(term, Compare::Ge, 0))),
            );
            // Empty heaps vanish, so a heap stays itself just if the new ones have it as their sum and as their maximum.
            for join in [Binary::Add, Binary::Max].into_iter().filter(|_| rule.how != How::Once) {
                changes.push(
                    equal(
                        &heaps.iter().cloned().reduce(|a, b| Term::binary(join, a, b)).unwrap_or(Term::number(0)),
                        &own[0][0],
                    )
                    .negated(),
                );
            }
            left.extend(
                heaps.into_iter().enumerate().map(|(place, heap)| {
                    [heap, if self.is_multiset { Term::number(0) } else { own[place][1].clone() }]
                }),
            );
        }
        let whole = Cond::all(conds.into_iter().chain([Cond::any(changes), body(&left, &fixed)]));
        binders.into_iter().rfold(whole, |body, binder| Cond::Exists(binder.into(), body.into()))
    }

    fn reaches(&self, way: (&ListRule, usize), view: View, items: &[Item], rest: &[Term], goal: Goal) -> Cond {
        self.apply(way, view, items, &|left, fixed| self.insert(rest, left, &|tracks| self.at([fixed, tracks], goal)))
    }

    /// So many items may stand before these: any others of a multiset, and else their neighbours.
    fn may_precede(
        &self,
        count: usize,
        items: &[Item],
        rest: &[Term],
        body: &dyn Fn(&[Item], &[Term]) -> Cond,
    ) -> Cond {
        let Some(fewer) = count.checked_sub(1) else {
            return Cond::all([self.may_be_list(rest, 1), body(items, rest)]);
        };
        self.exists_item(&|item| {
            let next = items
                .first()
                .filter(|_| !self.is_multiset)
                .map(|[_, index]| equal(index, &Term::binary(Binary::Add, item[1].clone(), Term::number(1))));
            let others = self.remove(rest, item, &|rest| {
                self.may_precede(fewer, &[std::slice::from_ref(item), items].concat(), rest, body)
            });
            Cond::all(next.into_iter().chain([others]))
        })
    }

    /// The body may hold of the old and the new items, and of the new fixed coordinates, of one application of the rule that
    /// is part of a move. Under `some`, `all` or a range it is one that changes its heap.
    pub fn may_apply(&self, rule: &ListRule, view: View, body: Change) -> Cond {
        let picks = self.may_precede(rule.pattern.len(), &[], view[1], &|items, _| {
            self.apply((rule, 1), view, items, &|left, fixed| body(items, left, fixed))
        });
        Cond::all([seen(&self.end, view).negated(), picks])
    }

    /// The rule may have a move to the goal.
    pub fn may_reach(&self, rule: &ListRule, view: View, goal: Goal) -> Cond {
        let (counts, is_all) = Moves::counts(rule);
        if !is_all {
            // Of the other heaps, only that they are a list is known.
            let lands = |_: &[Item], left: &[Item], fixed: &[Term]| {
                self.exists(self.tracks.count(), &|rest| {
                    Cond::all([
                        self.may_be_list(rest, 1),
                        self.insert(rest, left, &|tracks| self.at([fixed, tracks], goal)),
                    ])
                })
            };
            return self.may_apply(rule, view, &lands);
        }
        let each = |count: usize| {
            self.may_precede(count * rule.pattern.len(), &[], view[1], &|items, rest| {
                self.reaches((rule, count), view, items, rest, goal)
            })
        };
        Cond::all([seen(&self.end, view).negated(), Cond::any(counts.into_iter().map(each))])
    }

    /// No move on just these items reaches the goal, and the same may be true with more items from the rest.
    fn may_fail(&self, view: View, items: &[Item], rest: &[Term], goal: Goal) -> Cond {
        let (mut conds, mut deepest) = (Vec::new(), 1);
        for way in self.rules.iter().flat_map(|rule| Moves::counts(rule).0.into_iter().map(move |count| (rule, count)))
        {
            let size = way.1 * way.0.pattern.len();
            let fails = |items: &[Item], rest: &[Term]| self.reaches(way, view, items, rest, goal).negated();
            if self.is_multiset || size < 2 {
                deepest = deepest.max(size);
                let orders = if way.1 > 1 { vec![items.to_vec()] } else { permutations(items) };
                conds.extend(orders.iter().filter(|_| size == items.len()).map(|order| fails(order, rest)));
            } else if let [[_, index]] = items {
                conds.push(Cond::any([
                    compare(index, Compare::Lt, size - 1),
                    self.may_precede(size - 1, items, rest, &fails),
                ]));
            }
        }
        conds.push(if items.len() < deepest {
            self.each_heap(rest, &|item, rest| {
                self.may_fail(view, &[items, std::slice::from_ref(item)].concat(), rest, goal)
            })
        } else {
            self.may_be_list(rest, 1)
        });
        Cond::all(conds)
    }

    /// A rule for `some` heaps can replace each heap that shows in the tracks by heaps that do not, and that is the goal.
    fn sweeps(&self, rule: &ListRule, view: View, goal: Goal) -> Cond {
        let (zeros, shows) = (vec![Term::number(0); self.tracks.count()], |tracks: &[Term]| {
            Cond::any(tracks.iter().map(|own| compare(own, Compare::Gt, 0)))
        });
        let is_left = self.exists_item(&|item| {
            let goes = self.apply((rule, 1), view, std::slice::from_ref(item), &|left, _| {
                self.insert(&zeros, left, &|tracks| shows(tracks).negated())
            });
            Cond::all([
                self.remove(view[1], item, &|rest| self.may_be_list(rest, 0)),
                shows(&self.tracks.step(&zeros, item)),
                goes.negated(),
            ])
        });
        let fixed: Vec<Term> = rule.fixed.iter().map(|term| term.substitute(&|slot| lookup(view, slot))).collect();
        Cond::all([shows(view[1]), is_left.negated(), self.at([&fixed, &zeros], goal)])
    }

    /// There may be no move to the goal.
    pub fn may_miss(&self, view: View, goal: Goal) -> Cond {
        let sweeps =
            self.rules.iter().filter(|rule| rule.how == How::Some).map(|rule| self.sweeps(rule, view, goal).negated());
        Cond::choice(
            seen(&self.end, view),
            self.may_be_list(view[1], 2),
            Cond::all(sweeps.chain([self.may_fail(view, &[], view[1], goal)])),
        )
    }
}

/// One more than the highest slot that the trees bind.
pub fn slots_of<'a>(trees: impl IntoIterator<Item = Node<'a>>) -> Slot {
    trees
        .into_iter()
        .flat_map(Node::walk)
        .flat_map(Node::binders)
        .flat_map(|binder| &binder.slots)
        .fold(0, |most, slot| most.max(slot + 1))
}

fn permutations(items: &[Item]) -> Vec<Vec<Item>> {
    let starting = |first: usize| {
        let others = permutations(&[&items[..first], &items[first + 1..]].concat());
        others.into_iter().map(move |others| [&items[first..=first], &others].concat())
    };
    if items.is_empty() { vec![Vec::new()] } else { (0..items.len()).flat_map(starting).collect() }
}
