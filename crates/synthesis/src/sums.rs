//! Terms with given values, as sums and nim-sums of two from the bank. The search meets in the middle: for each first
//! term, a linear hash finds the second.

use grundy_rules::ast::Expr;
use grundy_rules::ast::phrases::affine;
use rustc_hash::FxHashMap;

use crate::atoms::weight;
use crate::bank::{Bank, Id};
use crate::points::Points;

/// So many terms are offered, the shortest first.
const OFFERED: usize = 24;

/// Linear over the integers, and 0 for a constant row.
fn additive(row: &[i32]) -> u64 {
    let term = |(at, value): (usize, &i32)| weight(at).wrapping_mul(value.wrapping_sub(row[0]) as u64);
    row.iter().enumerate().map(term).fold(0, u64::wrapping_add)
}

/// Linear under `xor`.
fn bitwise(row: impl Iterator<Item = i32>) -> u64 {
    row.fold(0u64, |hash, value| (hash ^ hash << 13).rotate_left(7) ^ u64::from(value as u32))
}

#[derive(Clone, Copy)]
enum Shape {
    Sum([(i64, Id); 2]),
    NimSum(Id, Id),
}

/// Terms that seem to have the `target` values at the points.
pub(crate) fn propose(bank: &Bank, points: &Points, target: &[i32]) -> Vec<Expr> {
    let (matrix, mut found) = (bank.at(points), Vec::new());
    let keyed = |key: &dyn Fn(&[i32]) -> u64| {
        let all: Vec<(u64, Id)> = bank.terms.iter().map(|&id| (key(&matrix[id]), id)).collect();
        (all.iter().rev().copied().collect::<FxHashMap<u64, Id>>(), all)
    };
    let mut offer = |shape, constant: i64| {
        let tokens = match shape {
            Shape::Sum(terms) => terms
                .iter()
                .filter(|own| own.0 != 0)
                .map(|&(by, id)| bank.tokens[id] + 1 + usize::from(by.abs() > 1))
                .sum(),
            Shape::NimSum(a, b) => bank.tokens[a] + bank.tokens[b] + 2,
        };
        found.push((tokens + 2 * usize::from(constant != 0), shape, constant));
    };
    let ((shortest, all), aim) = (keyed(&additive), additive(target));
    for (&(key, a), p) in all.iter().flat_map(|own| [1i64, -1, 2, 3, 4].map(|p| (own, p))) {
        let rest = aim.wrapping_sub(key.wrapping_mul(p as u64));
        let second = |q: i64| shortest.get(&rest.wrapping_mul(q as u64)).map(|&b| (q, b));
        for (q, b) in if rest == 0 { [Some((0, a)), None] } else { [second(1), second(-1)] }.into_iter().flatten() {
            offer(
                Shape::Sum([(p, a), (q, b)]),
                i64::from(target[0]) - p * i64::from(matrix[a][0]) - q * i64::from(matrix[b][0]),
            );
        }
    }
    if bank.powers.0.contains(&2) {
        let (shortest, all) = keyed(&|row| bitwise(row.iter().copied()));
        for constant in -3..=3 {
            let aim = bitwise(target.iter().map(|value| value.wrapping_sub(constant)));
            for (a, b) in
                all.iter().filter_map(|&(key, a)| Some((a, *shortest.get(&(aim ^ key))?))).filter(|(a, b)| a < b)
            {
                offer(Shape::NimSum(a, b), constant.into());
            }
        }
    }
    found.sort_by_key(|own| own.0);
    let worded = |&(_, shape, constant): &(usize, Shape, i64)| match shape {
        Shape::Sum([(p, a), (q, b)]) => affine([(p, &bank.expr(a)), (q, &bank.expr(b))], constant),
        Shape::NimSum(a, b) => affine([(1, &(bank.expr(a) ^ bank.expr(b)))], constant),
    };
    let constant = (aim == 0).then(|| target[0].into());
    constant.into_iter().chain(found.iter().take(OFFERED).map(|own| worded(own).tidied())).collect()
}
