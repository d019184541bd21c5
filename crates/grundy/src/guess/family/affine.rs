//! Numbers that depend on the params as an affine function does.

use grundy_rules::ast::Expr;

use crate::formula::affine;

/// With several params, each factor is at most this in size.
const LARGEST_FACTOR: i64 = 6;

/// All vectors of this length with entries in the range.
pub fn vectors(length: usize, range: std::ops::RangeInclusive<i64>) -> impl Iterator<Item = Vec<i64>> {
    let (low, radix) = (*range.start(), range.count() as i64);
    (0..radix.pow(length as u32))
        .map(move |index| (0..length as u32).map(|place| low + index / radix.pow(place) % radix).collect())
}

pub fn dot(a: &[i64], b: &[i64]) -> i64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The function that has these values at these params. With one param its slope may be a fraction.
pub fn fit(names: &[Expr], points: &[(&[i64], i64)]) -> Option<Expr> {
    let (&(first, start), &(last, end)) = (points.first()?, points.last()?);
    let mut slopes: Vec<(Vec<i64>, i64)> = match (first, last) {
        _ if points.iter().all(|&(_, value)| value == start) => return Some(start.into()),
        ([a], [b]) if a != b => {
            let gcd = num_integer::gcd(end - start, b - a) * (b - a).signum();
            vec![(vec![(end - start) / gcd], (b - a) / gcd)]
        }
        _ => vectors(names.len().min(3), -LARGEST_FACTOR..=LARGEST_FACTOR).map(|factors| (factors, 1)).collect(),
    };
    slopes.retain(|(factors, by)| {
        points.iter().all(|&(params, value)| dot(factors, params) - dot(factors, first) == by * (value - start))
    });
    let term = |(factors, by): (Vec<i64>, i64)| {
        // Rounding down absorbs a small constant.
        let constant = Some(by * start - dot(&factors, first)).filter(|own| !(1 - by..=0).contains(own));
        let sum = affine(factors.into_iter().zip(names), constant.unwrap_or(0));
        if by == 1 { sum } else { sum / by }
    };
    slopes.into_iter().map(term).min_by_key(Expr::size)
}
