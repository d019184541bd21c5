//! Single tests that hold at some points, and fail at as many others as may be.

use std::collections::hash_map::Entry;

use grundy_rules::ast::Expr;
use grundy_rules::ast::phrases::{affine, residue_test};
use grundy_rules::ir::{Binary, Compare};
use rustc_hash::FxHashMap;

use crate::bank::{Bank, Id, Node, Step};
use crate::points::{Points, gcd, is_fibonacci, is_power};

/// The points on each side: those at which a test must hold, and then the foils, at which it should fail.
pub(crate) const HALF: usize = 16;
/// So many tests of each kind are offered.
const OFFERED: usize = 8;
/// So many pairs of terms are compared.
const BOUNDS: usize = 3000;
/// Larger factors and constants in a relation are accidents.
const FACTOR: i64 = 16;
const CONSTANT: i64 = 100;

#[derive(Clone, Copy)]
enum Test {
    Equals(i32),
    /// `q * term == p * other + c`, as `(other, q, p, c)`.
    Relation(Id, i64, i64, i64),
    /// `term op other + c`.
    Bound(Compare, Option<Id>, i32),
    /// The residues allowed, as bits.
    Among(u64),
    Power(i32),
    Fibonacci,
}

/// Odd weights without a pattern, for hashes that are linear.
pub(crate) fn weight(index: usize) -> u64 {
    let mixed = (index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) | 1
}

/// The same for all rows that are affine images of each other.
fn shape(row: &[i32]) -> u64 {
    let sum = |first| -> i64 {
        let term =
            |(at, value): (usize, &i32)| (weight(first + at) >> 44) as i64 * (i64::from(*value) - i64::from(row[0]));
        row.iter().enumerate().map(term).sum()
    };
    (sum(0) as f64 / sum(HALF) as f64).to_bits()
}

fn relation(other: Id, own: &[i32], theirs: &[i32]) -> Option<Test> {
    let at = own.iter().position(|value| *value != own[0])?;
    let rise = |row: &[i32]| i64::from(row[at]) - i64::from(row[0]);
    let common = gcd(rise(own), rise(theirs)) * rise(theirs).signum();
    let (p, q) = (rise(own).checked_div(common)?, rise(theirs) / common);
    (p.abs().max(q) <= FACTOR).then_some(())?;
    let constant = q * i64::from(own[0]) - p * i64::from(theirs[0]);
    (constant.abs() <= CONSTANT).then_some(Test::Relation(other, q, p, constant))
}

/// What [`propose`] costs.
pub(crate) fn work(bank: &Bank) -> u64 {
    bank.work(2 * HALF) + 150 * BOUNDS.min(bank.leaves.len() * bank.simple.len()) as u64
}

/// Tests that hold at the first [`HALF`] of the points.
pub(crate) fn propose(bank: &Bank, points: &Points) -> Vec<Expr> {
    let (matrix, mut found) = (bank.at(points), Vec::new());
    let mut offer = |id: Id, test: Test| {
        let holds = |at: usize, value: i32| match test {
            Test::Equals(constant) => value == constant,
            Test::Relation(other, q, p, c) => q * i64::from(value) == p * i64::from(matrix[other][at]) + c,
            Test::Bound(op, other, c) => op.holds(&value, &other.map_or(c, |other| matrix[other][at].wrapping_add(c))),
            Test::Among(kept) => kept >> value & 1 == 1,
            Test::Power(base) => is_power(value, base),
            Test::Fibonacci => is_fibonacci(value),
        };
        let failures = (HALF..2 * HALF).filter(|&at| !holds(at, matrix[id][at])).count();
        let (kind, tokens) = match test {
            Test::Equals(_) => (0, 2),
            Test::Relation(other, q, p, c) => {
                (1, 1 + bank.tokens[other] + usize::from(q != 1) + usize::from(p != 1) + 2 * usize::from(c != 0))
            }
            Test::Bound(_, None, _) => (2, 2),
            Test::Bound(_, Some(other), c) => (3, 1 + bank.tokens[other] + 2 * usize::from(c.abs() > 1)),
            Test::Among(kept) => (4, 1 + kept.count_ones() as usize),
            Test::Power(_) | Test::Fibonacci => (5, 2),
        };
        let worth = 1000 * (failures * failures + 4) / (bank.tokens[id] + tokens);
        found.extend((failures > 0).then_some((kind, std::cmp::Reverse(worth), id, test)));
        failures > 0
    };
    // What is built on a term that is already pinned down says nothing new.
    let (mut pinned, mut shapes) = (vec![false; bank.size()], FxHashMap::default());
    for &id in &bank.terms {
        pinned[id] = match bank.nodes[id] {
            Node::Leaf(_) => false,
            Node::Step(_, a) => pinned[a],
            Node::Join(_, a, b) => pinned[a] || pinned[b],
        };
        let row = &matrix[id][..HALF];
        if pinned[id] {
            continue;
        } else if row.iter().all(|value| *value == row[0]) {
            pinned[id] = offer(id, Test::Equals(row[0]));
            continue;
        }
        match shapes.entry(shape(row)) {
            Entry::Vacant(entry) => _ = entry.insert(id),
            Entry::Occupied(entry) => {
                pinned[id] = relation(*entry.get(), row, &matrix[*entry.get()]).is_some_and(|test| offer(id, test));
            }
        }
        if let Some(modulus @ 3..=64) = bank.modulus(id) {
            let kept = row.iter().fold(0u64, |kept, value| kept | 1 << value);
            if kept.count_ones() <= 7.min(modulus as u32 - 1) {
                offer(id, Test::Among(kept));
            }
        } else if row.iter().any(|value| *value > 8)
            && !matches!(bank.nodes[id], Node::Step(Step::By(Binary::Mod, _), _))
        {
            let bases = bank.powers.0.iter().filter(|&&base| row.iter().all(|&value| is_power(value, base)));
            bases.for_each(|&base| _ = offer(id, Test::Power(base)));
            if bank.powers.1 && row.iter().all(|&value| is_fibonacci(value)) {
                offer(id, Test::Fibonacci);
            }
        }
    }
    // A bound counts only if it is near 0, or reached so often that it is no accident of the sample.
    let others = || bank.simple.iter().copied().take(BOUNDS / bank.leaves.len().max(1)).map(Some).chain([None]);
    for (&id, other) in bank.leaves.iter().flat_map(|id| others().map(move |other| (id, other))) {
        let gaps: [i32; HALF] =
            std::array::from_fn(|at| matrix[id][at].wrapping_sub(other.map_or(0, |other| matrix[other][at])));
        let (least, most) =
            gaps.iter().fold((i32::MAX, i32::MIN), |(least, most), &gap| (least.min(gap), most.max(gap)));
        for (op, end, slack) in [(Compare::Le, most, -1), (Compare::Ge, least, 1)] {
            if end.unsigned_abs() <= if other.is_some() { 3 } else { 40 } {
                offer(id, Test::Bound(op, other, end));
            }
            if other.is_some() && end.signum() == slack {
                [0, slack].into_iter().for_each(|loose| _ = offer(id, Test::Bound(op, other, loose)));
            }
        }
    }
    found.sort_by_key(|&(kind, worth, id, _)| (kind, worth, id));
    let best = found.chunk_by(|a, b| a.0 == b.0).flat_map(|kind| kind.iter().take(OFFERED));
    best.map(|&(_, _, id, test)| worded(bank, id, test)).collect()
}

fn worded(bank: &Bank, id: Id, test: Test) -> Expr {
    let term = bank.expr(id);
    match test {
        Test::Equals(constant) => term.equals(constant),
        Test::Relation(other, q, p, c) => affine([(p, &bank.expr(other))], c).equals(affine([(q, &term)], 0)),
        Test::Bound(op, other, c) => term.compare(op, other.map_or(c.into(), |other| bank.expr(other) + c)),
        Test::Among(kept) => {
            residue_test(&term, &Vec::from_iter((0..bank.modulus(id).unwrap_or(0)).map(|at| kept >> at & 1 == 1)))
        }
        Test::Power(base) => Expr::call("ispow", [term, base.into()]),
        Test::Fibonacci => Expr::call("isfib", [term]),
    }
    .tidied()
}
