//! The aggregates of a list as tracks: natural numbers that are 0 for the empty list, and that one more heap changes in a
//! way that depends on nothing else. The order of the heaps makes no difference to them.

use grundy_rules::ir::{Aggregate, Binary, Compare, Cond, Fold, Node, Predicate, Range, Reduce, Slot, Term};

/// Slots that no statement has: a heap, its index, and after them the tracks.
const HEAP: Slot = 1 << 26;
pub const FIRST: Slot = HEAP + 2;

/// A heap and its index.
pub type Item = [Term; 2];

#[derive(Clone, PartialEq)]
enum Track {
    /// The sum, nim-sum or maximum of a term.
    Joined(Binary, Term),
    /// Of the heaps with the condition, 0 if there are none, and else 1 more than the least value of the term.
    Least(Cond, Term),
    /// How many heaps are as large as this track, which is their maximum.
    Ties(usize),
    /// The bits that `residue` heaps have, modulo `modulus`. The tracks of the residues from 1 start at `first`.
    Plane { first: usize, residue: usize, modulus: usize },
}

pub struct Tracks {
    all: Vec<Track>,
    /// Whether an empty heap is no heap.
    drops_zeros: bool,
    /// The variables that are powers of 2 wherever the present part of a tree matters.
    powers: Vec<Slot>,
    pub is_refused: bool,
}

pub fn compare(a: &Term, op: Compare, b: impl Into<grundy_rules::Int>) -> Cond {
    Cond::compare(op, a.clone(), Term::number(b))
}

pub fn equal(a: &Term, b: &Term) -> Cond {
    Cond::compare(Compare::Eq, a.clone(), b.clone())
}

fn op(op: Binary, a: &Term, b: &Term) -> Term {
    Term::binary(op, a.clone(), b.clone())
}

fn has_bit(term: &Term, bit: &Term) -> Cond {
    compare(&op(Binary::And, term, bit), Compare::Gt, 0)
}

fn union(terms: &[Term]) -> Term {
    terms.iter().cloned().reduce(|a, b| op(Binary::Or, &a, &b)).unwrap_or(Term::number(0))
}

pub fn of_item(term: &Term, item: &Item) -> Term {
    term.substitute(&|slot| item.get(slot.checked_sub(HEAP)?).cloned())
}

/// The guard and body of an aggregate over the list alone, which speak of nothing but one heap and its index.
fn simple(aggregate: &Aggregate) -> Option<(Cond, Term)> {
    let [binder] = &aggregate.binders[..] else { return None };
    let own = |slot| binder.slots.iter().position(|&own| own == slot).map(|place| Term::Var(HEAP + place));
    (binder.range == Range::Heaps).then(|| (aggregate.guard.substitute(&own), aggregate.body.substitute(&own)))
}

fn is_local(term: &Term) -> bool {
    let is_foreign = |node| matches!(node, Node::Term(Term::Var(..HEAP) | Term::Aggregate(_)));
    !Node::Term(term).asks_game() && !Node::Term(term).walk().any(is_foreign)
}

/// What one heap adds to a sum or count, if the term is one.
pub fn weight(term: &Term) -> Option<Term> {
    let Term::Aggregate(own) = term else { return None };
    let (guard, body) = simple(own).filter(|_| matches!(own.op, Reduce::Sum | Reduce::Count))?;
    Some(Term::choice(guard, body, Term::number(0))).filter(is_local)
}

/// The weight `i * h`.
pub fn moment() -> Term {
    op(Binary::Mul, &Term::Var(HEAP + 1), &Term::Var(HEAP))
}

impl Tracks {
    pub fn new(drops_zeros: bool) -> Tracks {
        Tracks { all: Vec::new(), drops_zeros, powers: Vec::new(), is_refused: false }
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn is_there(&self, item: &Item) -> Cond {
        if self.drops_zeros { compare(&item[0], Compare::Gt, 0) } else { Cond::Const(true) }
    }

    /// What the heap brings to a track that has a term.
    fn brings(&self, track: &Track, item: &Item) -> Option<Term> {
        let (guard, value) = match track {
            Track::Joined(_, Term::Var(HEAP)) => return Some(item[0].clone()),
            Track::Joined(_, term) => (Cond::Const(true), term.clone()),
            Track::Least(guard, term) => (guard.clone(), op(Binary::Add, term, &Term::number(1))),
            _ => return None,
        };
        Some(Term::choice(
            self.is_there(item),
            of_item(&Term::choice(guard, value, Term::number(0)), item),
            Term::number(0),
        ))
    }

    /// The tracks are right only if this is false of every heap.
    pub fn is_negative(&self, item: &Item) -> Cond {
        let value = |track: &Track| match track {
            Track::Joined(_, term) => Some(term.clone()),
            Track::Least(guard, term) => Some(Term::choice(guard.clone(), term.clone(), Term::number(0))),
            _ => None,
        };
        Cond::any(self.all.iter().filter_map(value).map(|term| compare(&of_item(&term, item), Compare::Lt, 0)))
    }

    /// The tracks of a list with one more heap.
    pub fn step(&self, old: &[Term], item: &Item) -> Vec<Term> {
        let heap = &item[0];
        let next = |(track, own): (&Track, &Term)| match (track, self.brings(track, item).unwrap_or(Term::number(0))) {
            (Track::Joined(join, _), brought) => op(*join, own, &brought),
            (Track::Least(..), brought) => {
                let has_both = Cond::all([own, &brought].map(|term| compare(term, Compare::Gt, 0)));
                Term::choice(has_both, op(Binary::Min, own, &brought), op(Binary::Add, own, &brought))
            }
            (Track::Ties(top), _) => {
                let kept = Term::choice(
                    Cond::compare(Compare::Le, heap.clone(), old[*top].clone()),
                    own.clone(),
                    Term::number(0),
                );
                let counts =
                    Cond::all([self.is_there(item), Cond::compare(Compare::Ge, heap.clone(), old[*top].clone())]);
                op(Binary::Add, &kept, &Term::choice(counts, Term::number(1), Term::number(0)))
            }
            (Track::Plane { first, residue, modulus }, _) => {
                let without = |a: &Term, b: &Term| op(Binary::Xor, a, &op(Binary::And, a, b));
                let raised = if *residue == 1 {
                    without(heap, &union(&old[*first..first + modulus - 1]))
                } else {
                    op(Binary::And, heap, &old[first + residue - 2])
                };
                op(Binary::Or, &without(own, heap), &raised)
            }
        };
        self.all.iter().zip(old).map(next).collect()
    }

    /// No bit has two residues.
    pub fn is_consistent(&self, values: &[Term]) -> Cond {
        let apart = |(track, own): (&Track, &Term)| match track {
            Track::Plane { first, residue: residue @ 2.., .. } => {
                has_bit(own, &union(&values[*first..first + residue - 1])).negated()
            }
            _ => Cond::Const(true),
        };
        Cond::all(self.all.iter().zip(values).map(apart))
    }

    /// For each track: a condition on the tracks of a list, and one that some heap of that list must then meet.
    pub fn witnessed(&self, values: &[Term], item: &Item, bit: &Term) -> Vec<[Cond; 2]> {
        let is_bit = Cond::predicate(Predicate::Pow, bit.clone(), Term::number(2));
        let pair = |(track, own): (&Track, &Term)| {
            let (is_positive, brought) =
                (compare(own, Compare::Gt, 0), self.brings(track, item).unwrap_or(item[0].clone()));
            match track {
                Track::Joined(Binary::Add, _) => [is_positive, compare(&brought, Compare::Gt, 0)],
                Track::Joined(Binary::Xor, _) | Track::Plane { .. } => {
                    [Cond::all([is_bit.clone(), has_bit(own, bit)]), has_bit(&brought, bit)]
                }
                Track::Ties(top) => [is_positive, equal(&brought, &values[*top])],
                _ => [is_positive, equal(&brought, own)],
            }
        };
        self.all.iter().zip(values).map(pair).collect()
    }

    /// Adds the largest heap, if it is no track yet.
    pub fn add_top(&mut self) -> usize {
        self.place(Track::Joined(Binary::Max, Term::Var(HEAP)))
    }

    fn place(&mut self, track: Track) -> usize {
        self.all.iter().position(|own| *own == track).unwrap_or_else(|| {
            self.all.push(track);
            self.all.len() - 1
        })
    }

    fn aggregate(&mut self, own: &Aggregate) -> Option<Term> {
        let ((guard, body), heap) = (simple(own)?, Term::Var(HEAP));
        let is_top = |term: &Term| matches!(term, Term::Aggregate(inner) if inner.op == Reduce::Max && simple(inner) == Some((Cond::Const(true), heap.clone())));
        if let (Reduce::Count, Cond::Compare(Compare::Eq, a, b)) = (own.op, &guard)
            && (*a == heap && is_top(b) || *b == heap && is_top(a))
        {
            let top = self.add_top();
            return Some(Term::Var(FIRST + self.place(Track::Ties(top))));
        }
        let term = Some(Term::choice(guard.clone(), body.clone(), Term::number(0))).filter(is_local)?;
        if own.op != Reduce::Min {
            return Some(Term::Var(FIRST + self.place(Track::Joined(own.op.binary(), term))));
        }
        let least = Term::Var(FIRST + self.place(Track::Least(guard, body)));
        Some(op(Binary::Sub, &op(Binary::Max, &least, &Term::number(1)), &Term::number(1)))
    }

    /// `count(h for h in heaps if h & b > 0) % m`, for a power of 2.
    fn residue(&mut self, count: &Term, modulus: &Term) -> Option<Term> {
        let (Term::Aggregate(own), modulus @ 2..=8) = (count, modulus.constant()?.to_u64()? as usize) else {
            return None;
        };
        let (guard, heap) = (simple(own).filter(|_| own.op == Reduce::Count)?.0, Term::Var(HEAP));
        let is_about = |bit: &Term| {
            let masks = [op(Binary::And, &heap, bit), op(Binary::And, bit, &heap)];
            masks.iter().any(|mask| [Compare::Gt, Compare::Ne].iter().any(|&test| guard == compare(mask, test, 0)))
        };
        let bit = self.powers.iter().map(|&slot| Term::Var(slot)).find(is_about)?;
        let known =
            self.all.iter().position(|track| matches!(track, Track::Plane { modulus: own, .. } if *own == modulus));
        let first = known.unwrap_or(self.all.len());
        let planes: Vec<usize> =
            (1..modulus).map(|residue| self.place(Track::Plane { first, residue, modulus })).collect();
        let case = |otherwise, (index, place): (usize, &usize)| {
            Term::choice(has_bit(&Term::Var(FIRST + place), &bit), Term::number(index + 1), otherwise)
        };
        Some(planes.iter().enumerate().rfold(Term::number(0), case))
    }
}

impl Fold for Tracks {
    fn term(&mut self, term: &Term) -> Term {
        if let Term::Binary(Binary::Mod, count, modulus) = term
            && let Some(residue) = self.residue(count, modulus)
        {
            return residue;
        }
        let Term::Aggregate(own) = term else { return term.map(self) };
        let read = self.aggregate(own);
        self.is_refused |= read.is_none();
        read.unwrap_or(Term::number(0))
    }

    fn cond(&mut self, cond: &Cond) -> Cond {
        let (parts, is_all) = match cond {
            Cond::Exists(binder, body) | Cond::Forall(binder, body) if binder.range == Range::Heaps => {
                let (guard, test) = if let Cond::Exists(..) = cond {
                    ((**body).clone(), Compare::Gt)
                } else {
                    ((**body).clone().negated(), Compare::Eq)
                };
                let count =
                    Aggregate { op: Reduce::Count, binders: vec![(**binder).clone()], guard, body: Term::number(1) };
                return compare(&self.term(&Term::Aggregate(count.into())), test, 0);
            }
            Cond::And(parts) => (parts, true),
            Cond::Or(parts) => (parts, false),
            _ => return cond.map(self),
        };
        let (outer, mut read) = (self.powers.len(), Vec::new());
        for part in parts {
            read.push(self.cond(part));
            // The later parts matter only where this one leaves the whole open.
            match if is_all { part.clone() } else { part.clone().negated() } {
                Cond::Predicate(Predicate::Pow, Term::Var(slot), base) if base == Term::number(2) => {
                    self.powers.push(slot)
                }
                _ => {}
            }
        }
        self.powers.truncate(outer);
        if is_all { Cond::all(read) } else { Cond::any(read) }
    }
}
