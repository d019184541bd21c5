//! The folds that some trees take of a list, as a commutative monoid on tuples of naturals.

use grundy_rules::ir::{self, Aggregate, Binary, Compare, Cond, Node, Predicate, Range, Reduce, Slot, Term};

/// Slots above those of any statement: a heap, its index, and then the tracks of a summary.
pub const HEAP: Slot = 1 << 24;
pub const INDEX: Slot = HEAP + 1;
pub const TRACKS: Slot = HEAP + 2;

/// The largest modulus of a count of bits; each residue takes a track.
const LARGEST_MODULUS: u64 = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Sum,
    Xor,
    Max,
    /// One more than the least value, or 0 of nothing.
    Min,
    /// The largest heap, and how many are that large.
    Top,
    /// For each residue but 0: the bits that so many heaps have, modulo this.
    Columns(usize),
}

#[derive(Clone, Debug, PartialEq)]
struct Fold {
    kind: Kind,
    /// What one heap brings.
    part: Term,
}

#[derive(Clone, Debug, Default)]
pub struct Summary {
    folds: Vec<Fold>,
    /// Whether an empty heap counts for nothing.
    is_multiset: bool,
    /// While a tree is read: the variables that are known to be powers of 2, and whether it had what is no fold.
    powers: Vec<Slot>,
    has_failed: bool,
}

fn is(op: Compare, a: &Term, b: &Term) -> Cond {
    Cond::compare(op, a.clone(), b.clone())
}

fn is_positive(term: &Term) -> Cond {
    is(Compare::Gt, term, &Term::number(0))
}

/// An operation on naturals, with a 0 folded away.
fn apply(op: Binary, a: &Term, b: &Term) -> Term {
    match [a, b].map(|own| own.constant().is_some_and(|value| value.is_zero())) {
        [true, _] | [_, true] if op == Binary::And => Term::number(0),
        [true, _] => b.clone(),
        [_, true] => a.clone(),
        _ => Term::binary(op, a.clone(), b.clone()),
    }
}

fn union(terms: &[Term]) -> Term {
    terms.iter().fold(Term::number(0), |all, own| apply(Binary::Or, &all, own))
}

impl Kind {
    fn width(self) -> usize {
        match self {
            Kind::Top => 2,
            Kind::Columns(modulus) => modulus - 1,
            _ => 1,
        }
    }

    fn combine(self, a: &[Term], b: &[Term]) -> Vec<Term> {
        let (x, y, zero) = (&a[0], &b[0], Term::number(0));
        match self {
            Kind::Sum => vec![apply(Binary::Add, x, y)],
            Kind::Xor => vec![apply(Binary::Xor, x, y)],
            Kind::Max => vec![apply(Binary::Max, x, y)],
            Kind::Min => {
                let both = Cond::all([is_positive(x), is_positive(y)]);
                vec![Term::choice(both, Term::binary(Binary::Min, x.clone(), y.clone()), apply(Binary::Add, x, y))]
            }
            Kind::Top => {
                let share = |own: &[Term], other: &Term| {
                    Term::choice(is(Compare::Ge, &own[0], other), own[1].clone(), zero.clone())
                };
                vec![apply(Binary::Max, x, y), apply(Binary::Add, &share(a, y), &share(b, x))]
            }
            Kind::Columns(modulus) => {
                let alone =
                    |own: &Term, other: &[Term]| apply(Binary::Xor, own, &apply(Binary::And, own, &union(other)));
                let plane = |residue: usize| {
                    let pairs = (1..modulus).filter(|&own| own != residue);
                    let both =
                        pairs.map(|own| apply(Binary::And, &a[own - 1], &b[(residue + modulus - own) % modulus - 1]));
                    union(&both.chain([alone(&a[residue - 1], b), alone(&b[residue - 1], a)]).collect::<Vec<_>>())
                };
                (1..modulus).map(plane).collect()
            }
        }
    }
}

impl Summary {
    pub fn new(is_multiset: bool) -> Summary {
        Summary { is_multiset, ..Summary::default() }
    }

    /// Whether every tree that was read took only folds of the list.
    pub fn is_whole(&self) -> bool {
        !self.has_failed
    }

    pub fn width(&self) -> usize {
        self.folds.iter().map(|fold| fold.kind.width()).sum()
    }

    /// Each fold with its tracks of a summary.
    fn split<'s>(&'s self, mut tracks: &'s [Term]) -> impl Iterator<Item = (&'s Fold, &'s [Term])> {
        self.folds.iter().map(move |fold| (fold, tracks.split_off(..fold.kind.width()).unwrap_or_default()))
    }

    pub fn empty(&self) -> Vec<Term> {
        vec![Term::number(0); self.width()]
    }

    /// Of one heap.
    pub fn single(&self, heap: &Term, index: &Term) -> Vec<Term> {
        let with = |slot| {
            [(HEAP, heap), (INDEX, index)].into_iter().find(|(own, _)| *own == slot).map(|(_, term)| term.clone())
        };
        let own = |fold: &Fold| match (fold.kind, fold.part.substitute(&with)) {
            (Kind::Top, part) => vec![heap.clone(), part],
            (kind, part) => [part].into_iter().chain(vec![Term::number(0); kind.width() - 1]).collect(),
        };
        self.folds.iter().flat_map(own).collect()
    }

    /// Of two lists together.
    pub fn combine(&self, a: &[Term], b: &[Term]) -> Vec<Term> {
        self.split(a).zip(self.split(b)).flat_map(|((fold, a), (_, b))| fold.kind.combine(a, b)).collect()
    }

    /// What holds of any summary by its very form.
    pub fn is_tidy(&self, tracks: &[Term]) -> Cond {
        let planes = self.split(tracks).filter(|(fold, _)| matches!(fold.kind, Kind::Columns(_))).map(|(_, own)| own);
        let overlaps =
            planes.flat_map(|own| (1..own.len()).map(|place| apply(Binary::And, &own[place], &union(&own[..place]))));
        Cond::any(overlaps.map(|own| is_positive(&own))).negated()
    }

    /// For each fold: when a summary calls for a heap, and that the heap with the summary `single` is such a one.
    /// Where a fold has bits, each calls for a heap of its own, and `bit` is the one meant.
    pub fn calls(&self, tracks: &[Term], single: &[Term], bit: &Term) -> Vec<(Cond, Cond)> {
        let has_bit = |term: &Term| is_positive(&apply(Binary::And, term, bit));
        let is_bit = Cond::predicate(Predicate::Pow, bit.clone(), Term::number(2));
        let call = |fold: &Fold, all: &[Term], own: &[Term]| match fold.kind {
            Kind::Sum => (is_positive(&all[0]), is_positive(&own[0])),
            Kind::Max | Kind::Min | Kind::Top => {
                (Cond::any(all.iter().map(is_positive)), is(Compare::Eq, &all[0], &own[0]))
            }
            Kind::Xor | Kind::Columns(_) => {
                (Cond::all([is_bit.clone(), Cond::any(all.iter().map(has_bit))]), has_bit(&own[0]))
            }
        };
        self.split(tracks).zip(self.split(single)).map(|((fold, all), (_, own))| call(fold, all, own)).collect()
    }

    /// Adds the largest heap to the folds, so that the summary calls for it.
    pub fn add_largest(&mut self) {
        self.track(Kind::Max, Term::Var(HEAP));
    }

    /// The first track of the fold, which is added if it is new.
    fn track(&mut self, kind: Kind, part: Term) -> Slot {
        let part = if self.is_multiset && part != Term::Var(HEAP) {
            Term::choice(is_positive(&Term::Var(HEAP)), part, Term::number(0))
        } else {
            part
        };
        let serves = |fold: &Fold| {
            fold.kind == kind && fold.part == part
                || fold.kind == Kind::Top && kind == Kind::Max && part == Term::Var(HEAP)
        };
        let place = self.folds.iter().position(serves).unwrap_or(self.folds.len());
        if place == self.folds.len() {
            self.folds.push(Fold { kind, part });
        }
        TRACKS + self.folds[..place].iter().map(|fold| fold.kind.width()).sum::<usize>()
    }

    fn aggregate(&mut self, own: &Aggregate) -> Option<Term> {
        let (guard, body) = over_one_heap(own)?;
        let is_largest = |term: &Term| matches!(term, Term::Aggregate(inner) if inner.op == Reduce::Max && over_one_heap(inner) == Some((Cond::Const(true), Term::Var(HEAP))));
        if let (Reduce::Count, Cond::Compare(Compare::Eq, a, b)) = (own.op, &guard)
            && [(a, b), (b, a)].into_iter().any(|(heap, other)| *heap == Term::Var(HEAP) && is_largest(other))
        {
            return Some(Term::Var(self.track(Kind::Top, Term::number(1)) + 1));
        }
        let body = if own.op == Reduce::Min { Term::binary(Binary::Add, body, Term::number(1)) } else { body };
        let is_natural = own.op != Reduce::Min || Node::Term(&body).walk().all(|node| !may_lower(node));
        let part = Term::choice(guard, body, Term::number(0));
        let is_foreign = |node| matches!(node, Node::Term(Term::Var(..HEAP) | Term::Aggregate(_)));
        (is_natural && !Node::Term(&part).walk().any(is_foreign) && !Node::Term(&part).asks_game()).then_some(())?;
        Some(match own.op {
            Reduce::Sum | Reduce::Count => Term::Var(self.track(Kind::Sum, part)),
            Reduce::Xor => Term::Var(self.track(Kind::Xor, part)),
            Reduce::Max => Term::Var(self.track(Kind::Max, part)),
            Reduce::Min => {
                let less = Term::binary(Binary::Sub, Term::Var(self.track(Kind::Min, part)), Term::number(1));
                Term::binary(Binary::Max, less, Term::number(0))
            }
        })
    }

    /// `count(h for h in heaps if h & b > 0) % m`, where `b` is known to be a power of 2.
    fn column(&mut self, count: &Term, modulus: &Term) -> Option<Term> {
        let (Term::Aggregate(own), modulus @ 2..=LARGEST_MODULUS) = (count, modulus.constant()?.to_u64()?) else {
            return None;
        };
        let (Reduce::Count, (Cond::Compare(Compare::Gt | Compare::Ne, Term::Binary(Binary::And, a, b), zero), _)) =
            (own.op, over_one_heap(own)?)
        else {
            return None;
        };
        let bit =
            [(&a, &b), (&b, &a)].into_iter().find(|(heap, _)| ***heap == Term::Var(HEAP) && zero == Term::number(0))?.1;
        self.powers.iter().any(|&slot| **bit == Term::Var(slot)).then_some(())?;
        let first = self.track(Kind::Columns(modulus as usize), Term::Var(HEAP));
        let has = |residue: u64| {
            is_positive(&Term::binary(Binary::And, Term::Var(first + residue as usize - 1), (**bit).clone()))
        };
        Some(
            (1..modulus).rfold(Term::number(0), |otherwise, residue| {
                Term::choice(has(residue), Term::number(residue), otherwise)
            }),
        )
    }
}

/// Whether the node may make a negative number of naturals.
fn may_lower(node: Node) -> bool {
    match node {
        Node::Term(Term::Const(value)) => value.is_negative(),
        Node::Term(own) => {
            matches!(own, Term::Binary(Binary::Sub, ..) | Term::Unary(ir::Unary::Neg, _) | Term::Floor(_))
        }
        _ => false,
    }
}

/// The guard and the body of an aggregate over just the list, in terms of [`HEAP`] and [`INDEX`].
pub fn over_one_heap(own: &Aggregate) -> Option<(Cond, Term)> {
    let [binder] = &own.binders[..] else { return None };
    let with = |slot| binder.slots.iter().position(|&own| own == slot).map(|place| Term::Var(HEAP + place));
    (binder.range == Range::Heaps).then(|| (own.guard.substitute(&with), own.body.substitute(&with)))
}

/// Reading a tree puts tracks in the place of its aggregates.
impl ir::Fold for Summary {
    fn term(&mut self, term: &Term) -> Term {
        let read = match term {
            Term::Binary(Binary::Mod, count, modulus) if let Some(residue) = self.column(count, modulus) => {
                Some(residue)
            }
            Term::Aggregate(own) => self.aggregate(own),
            Term::Flat(..) => None,
            _ => Some(term.map(self)),
        };
        self.has_failed |= read.is_none();
        read.unwrap_or(Term::number(0))
    }

    fn cond(&mut self, cond: &Cond) -> Cond {
        match cond {
            Cond::Exists(binder, body) | Cond::Forall(binder, body) if binder.range == Range::Heaps => {
                let is_some = matches!(cond, Cond::Exists(..));
                let guard = if is_some { (**body).clone() } else { (**body).clone().negated() };
                let count =
                    Aggregate { op: Reduce::Count, binders: vec![(**binder).clone()], guard, body: Term::number(1) };
                is(
                    if is_some { Compare::Gt } else { Compare::Eq },
                    &self.term(&Term::Aggregate(count.into())),
                    &Term::number(0),
                )
            }
            // A later part matters only where the earlier ones have not settled the whole.
            Cond::And(parts) | Cond::Or(parts) => {
                let (known, is_all) = (self.powers.len(), matches!(cond, Cond::And(_)));
                let read = |part: &Cond| {
                    let read = self.cond(part);
                    if let Cond::Predicate(Predicate::Pow, Term::Var(slot), base) =
                        if is_all { read.clone() } else { read.clone().negated() }
                    {
                        self.powers.extend((base == Term::number(2)).then_some(slot));
                    }
                    read
                };
                let parts: Vec<Cond> = parts.iter().map(read).collect();
                self.powers.truncate(known);
                if is_all { Cond::all(parts) } else { Cond::any(parts) }
            }
            _ => cond.map(self),
        }
    }
}
