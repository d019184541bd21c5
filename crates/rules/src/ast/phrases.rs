//! The phrases that formulas are made of, as a person would word them.

use super::tree::{Expr, Form};
use crate::ir::Compare;
use crate::limits;

/// `2a - b + 3`, with the positive terms first.
pub fn affine<'a>(terms: impl IntoIterator<Item = (i64, &'a Expr)>, constant: i64) -> Expr {
    let multiple = |(factor, term): (i64, &Expr)| match factor.unsigned_abs() {
        1 => (factor < 0, term.clone()),
        size => (factor < 0, Expr::from(size) * term.clone()),
    };
    let mut parts: Vec<(bool, Expr)> = terms.into_iter().filter(|(factor, _)| *factor != 0).map(multiple).collect();
    parts.extend((constant != 0).then(|| (constant < 0, constant.unsigned_abs().into())));
    parts.sort_by_key(|(negative, _)| *negative);
    // A constant comes last, unless it is all that can stand before a minus sign.
    if let Some(last @ 1..) = parts.iter().rposition(|(negative, _)| !negative).filter(|_| constant > 0) {
        parts[last..].rotate_left(1);
    }
    let add = |sum: Option<Expr>, (negative, part): (bool, Expr)| match (sum, negative) {
        (None, _) => Some(if negative { -part } else { part }),
        (Some(sum), _) => Some(if negative { sum - part } else { sum + part }),
    };
    parts.into_iter().fold(None, add).unwrap_or(0.into())
}

/// `x == 3`, `x < 3` or `x in {1, 4}`, for a natural `x` and increasing values; with `negated`, the opposite.
pub fn one_of(subject: &Expr, values: &[u64], negated: bool) -> Expr {
    match *values {
        [0, .., last] if last as usize == values.len() - 1 => {
            subject.clone().compare(if negated { Compare::Ge } else { Compare::Lt }, last + 1)
        }
        [first, _, .., last] if (last - first) as usize == values.len() - 1 && !negated => {
            Expr::from(first).compare(Compare::Le, subject.clone()).compare(Compare::Le, last)
        }
        _ => subject.clone().among(values.iter().copied(), negated),
    }
}

/// The shortest way to say that `subject`, which is below `kept.len()`, is one of the values kept.
pub fn residue_test(subject: &Expr, kept: &[bool]) -> Expr {
    let (inside, outside): (Vec<u64>, Vec<u64>) = (0..kept.len() as u64).partition(|&value| kept[value as usize]);
    if inside.is_empty() || outside.is_empty() {
        return Expr::truth(outside.is_empty());
    }
    std::cmp::min_by_key(one_of(subject, &inside, false), one_of(subject, &outside, true), Expr::size)
}

/// Likewise, given the values kept and how many there are in all.
pub fn among(subject: &Expr, values: &[u64], count: usize) -> Expr {
    let mut kept = vec![false; count];
    values.iter().for_each(|&value| kept[value as usize] = true);
    residue_test(subject, &kept)
}

/// `if … then … else if … then … else …`, without the last guard. `None` if the parser would find it too deep.
pub fn cases(mut cases: Vec<(Expr, Expr)>) -> Option<Expr> {
    let last = cases.pop().map_or(0.into(), |(_, value)| value);
    let branch = |otherwise, (guard, value)| Form::If(Box::new([guard, value, otherwise])).into();
    (cases.len() < limits::NESTING).then(|| cases.into_iter().rfold(last, branch))
}
