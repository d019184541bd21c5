//! Recognises one-heap take-and-break games by the structure of their rules.
//!
//! Periodicity proofs rest on this, so every step keeps the set of moves exactly, and whatever is not understood
//! gives `None`. `cases` splits a rule into conjunctions of linear atoms. Here each conjunction is restated over
//! the number taken and the sizes of the parts, and accepted if it allows every way of breaking the rest.

mod cases;

use cases::{Atom, Case, PARTS, TAKE, VARIABLES, only, slot, small};

use crate::linear::Linear;
use crate::{Budget, Game, Int};

/// From any heap of at least `from` counters: take one of `first`, `first + step`, … up to `last`, and leave the
/// rest as exactly `parts` non-empty heaps, in any way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Family {
    /// From 0 to 3.
    pub parts: usize,
    /// The two parts must differ, as in Grundy's game. Only where `parts` is 2.
    pub unequal: bool,
    /// The least heap with these moves; 0 unless the rules hold back heaps that are large enough.
    pub from: u64,
    /// At least 1.
    pub step: u64,
    /// At least 1 unless the heap is split, so play always ends.
    pub first: u64,
    /// A take of the family, or `None` if they have no end.
    pub last: Option<u64>,
}

impl Family {
    /// The numbers up to `most` that may be taken, in increasing order.
    pub fn takes(&self, most: u64) -> impl Iterator<Item = u64> + use<> {
        (self.first..=self.last.map_or(most, |last| last.min(most))).step_by(self.step as usize)
    }
}

/// The moves of a one-heap game, up to the order of the parts and empty parts. The empty heap has no move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TakeBreak {
    /// Sorted. They may overlap.
    pub families: Vec<Family>,
    /// The least heap that is a position, 0 or 1. All larger heaps are positions.
    pub least: u64,
    /// Whether the player who cannot move wins.
    pub misere: bool,
}

impl TakeBreak {
    /// The game's moves, if they are seen to have this form.
    pub fn of(game: &Game) -> Option<TakeBreak> {
        if game.dimension() != 1
            || game.irregularity().is_some()
            || !cases::outside(game)?.into_iter().all(|case| Region::of(case).is_some_and(|r| r.is_empty(0)))
        {
            return None;
        }
        let mut families = Vec::new();
        for rule in &game.rules {
            for case in cases::of(game, rule)? {
                families.extend(family(case)?);
            }
        }
        families.sort_unstable();
        families.dedup_by(|next, kept| {
            let alike = |family: &Family| (family.parts, family.unequal, family.from, family.step);
            let joins =
                alike(next) == alike(kept) && kept.step == 1 && kept.last.is_none_or(|last| next.first <= last + 1);
            if joins {
                kept.last = kept.last.zip(next.last).map(|(a, b)| a.max(b));
            }
            joins || next == kept
        });
        let least = u64::from(!game.is_position(&[Int::ZERO], &Budget::default()).ok()?);
        Some(TakeBreak { families, least, misere: game.misere })
    }
}

/// The moves of one case: `Some(None)` if it has none, and `None` if they are no family.
fn family(mut case: Case) -> Option<Option<Family>> {
    let parts = case.parts;
    let mut from = 0;
    for atom in std::mem::take(&mut case.atoms) {
        match atom {
            Atom::AtLeastZero(term) if parts > 0 && only(&term, slot(0)) && term.weight(slot(0)) > Int::ZERO => {
                from = from.max(-small(&term.tightened().constant)?);
            }
            other => case.atoms.push(other),
        }
    }
    let region = Region::of(case)?;
    if region.is_empty(parts) {
        return Some(None);
    }
    let Some((first, step, last)) = region.takes()? else { return Some(None) };
    if first < i64::from(parts < 2) {
        return None;
    }

    // Whether a term is at least 0 for every take, and all parts that rise by at least `gap` in the given order.
    let holds = |term: &Linear, order: &[usize], gap| {
        holds_over(term, first, last, &order.iter().map(|&part| term.weight(part)).collect::<Vec<_>>(), gap)
    };
    let orders: &[&[usize]] = match parts {
        0 => &[&[]],
        1 => &[&[1]],
        2 => &[&[1, 2], &[2, 1]],
        _ => &[&[1, 2, 3], &[1, 3, 2], &[2, 1, 3], &[2, 3, 1], &[3, 1, 2], &[3, 2, 1]],
    };
    let allows_all = |gap| orders.iter().any(|order| region.others.iter().all(|term| holds(term, order, gap)));
    let forbids_equal = |term: &Linear| {
        let fails = term.opposite();
        holds_over(&fails, first, last, &[fails.weight(1) + fails.weight(2)], 0)
    };
    let unequal = !allows_all(0);
    if unequal && !(parts == 2 && allows_all(1) && region.others.iter().any(forbids_equal)) {
        return None;
    }
    let from = if from <= first + parts as i64 { 0 } else { from as u64 };
    let (first, last) = (first as u64, last.map(|last| last as u64));
    Some(Some(Family { parts, unequal, from, step: step as u64, first, last }))
}

/// A case over the take and the parts alone.
#[derive(Default)]
struct Region {
    /// Bounds on the take.
    low: Option<i64>,
    high: Option<i64>,
    /// Terms in the take alone, as constant and weight, each with a number that divides it.
    multiples: Vec<([i64; 2], i64)>,
    /// The other terms, which are at least 0.
    others: Vec<Linear>,
}

impl Region {
    fn of(case: Case) -> Option<Region> {
        let mut atoms = case.atoms;
        for variable in (slot(0)..VARIABLES).rev() {
            atoms = cases::eliminate(atoms, variable)?;
        }
        let mut region = Region::default();
        for atom in atoms {
            match atom {
                Atom::AtLeastZero(term) => region.bound(term)?,
                Atom::Zero(term) => region.bound(term.negated()).and(region.bound(term))?,
                Atom::Multiple(term, m)
                    if PARTS.into_iter().all(|part| term.weight(part).gcd(&m.into()) == m.into()) =>
                {
                    region.multiples.push(([small(&term.constant)?, small(&term.weight(TAKE))?], m));
                }
                Atom::Multiple(..) => return None,
            }
        }
        Some(region)
    }

    fn bound(&mut self, term: Linear) -> Option<()> {
        match &term.terms[..] {
            [(TAKE, factor)] if factor.is_negative() => {
                self.high = self.high.into_iter().chain([small(&term.tightened().constant)?]).min();
            }
            [(TAKE, _)] => self.low = self.low.max(Some(-small(&term.tightened().constant)?)),
            _ => self.others.push(term),
        }
        Some(())
    }

    /// Whether the region is seen to be empty: the bounds cross, or some term is negative throughout.
    fn is_empty(&self, parts: usize) -> bool {
        let Some(low) = self.low else { return false };
        let never = |term: &Linear| {
            let fails = term.opposite();
            let sizes: Vec<Int> = (1..=parts).map(|part| fails.weight(part)).collect();
            !sizes.iter().any(Int::is_negative) && holds_over(&fails, low, self.high, &sizes, 0)
        };
        self.high.is_some_and(|high| high < low) || self.others.iter().any(never)
    }

    /// The first take, the step and the last take; `Some(None)` if there is no take.
    fn takes(&self) -> Option<Option<(i64, i64, Option<i64>)>> {
        // The solutions of linear congruences are one residue class, whose modulus divides `cycle`.
        let lcm = |cycle: i64, &(_, m): &(_, i64)| (cycle / num_integer::gcd(cycle, m)).checked_mul(m);
        let cycle = self.multiples.iter().try_fold(1, lcm).filter(|&cycle| cycle <= cases::MODULUS)?;
        let solves = |&take: &i64| {
            let value = |term: &[i64; 2]| i128::from(term[0]) + i128::from(term[1]) * i128::from(take);
            self.multiples.iter().all(|(term, m)| value(term) % i128::from(*m) == 0)
        };
        let mut takes = (self.low?..self.low? + 2 * cycle).filter(solves);
        let (Some(first), Some(second)) = (takes.next(), takes.next()) else { return Some(None) };
        let step = second - first;
        let last = self.high.map(|high| high - (high - first).rem_euclid(step));
        Some(last.is_none_or(|last| last >= first).then_some((first, if last == Some(first) { 1 } else { step }, last)))
    }
}

/// Whether the term is at least 0 for takes from `low` to `high`, and parts that start at 1 or more and rise by at
/// least `gap`. `factors` are the weights of the parts, smallest part first.
fn holds_over(term: &Linear, low: i64, high: Option<i64>, factors: &[Int], gap: i64) -> bool {
    let Some(take) = (if term.weight(TAKE).is_negative() { high } else { Some(low) }) else { return false };
    let mut least = &term.constant + &(term.weight(TAKE) * take.into());
    for index in 0..factors.len() {
        // Raising one part raises those above it too.
        let slope: Int = factors[index..].iter().sum();
        if slope.is_negative() {
            return false;
        }
        least = least + slope * if index == 0 { Int::ONE } else { gap.into() };
    }
    !least.is_negative()
}
