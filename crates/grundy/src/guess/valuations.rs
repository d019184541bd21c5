//! Grundy functions that are a valuation, or a function of the prime factors.

use grundy_rules::ast::Expr;
use grundy_rules::ir::Binary;
use grundy_rules::{Budget, Game};

use crate::formula::factors::{Factored, Feature, Piece, Sieve};
use crate::formula::{affine, coordinates};
use crate::table::Sample;

fn valuation(number: i64, base: i64) -> u64 {
    std::iter::successors(Some(number), |own| Some(own / base)).take_while(|own| *own != 0 && own % base == 0).count()
        as u64
}

/// `valuation(E + c, p)`, where `E` is a coordinate, or joins them all by one operation.
pub fn formula(game: &Game, sample: &Sample) -> Option<Expr> {
    let names = coordinates(game);
    sample.points().any(|point| point[names.len()] >= 2).then_some(())?;
    let single = (0..names.len()).map(|slot| (Binary::Add, slot..slot + 1));
    let joined = [
        Binary::Add,
        Binary::Or,
        Binary::And,
        Binary::Xor,
        Binary::Sub,
        Binary::Gcd,
        Binary::Max,
        Binary::Min,
        Binary::Mul,
    ];
    let mut subjects = single.chain(joined.map(|op| (op, 0..names.len())).into_iter().filter(|_| names.len() > 1));
    subjects.find_map(|(op, slots)| {
        let of = |point: &[u64]| {
            let numbers = point[slots.clone()].iter().map(|&own| Some(own.into()));
            numbers.reduce(|a, b| op.apply(&a?, &b?).ok())??.to_i64()
        };
        let fits = |&(base, more): &(i64, i64)| {
            sample.points().all(|point| of(point).is_some_and(|own| valuation(own + more, base) == point[names.len()]))
        };
        let (base, more) = (2..=10).flat_map(|base| [0, 1, -1, 2, -2, 3].map(|more| (base, more))).find(fits)?;
        let subject = names[slots].iter().cloned().reduce(|a, b| a.apply(op, b))?;
        Some(Expr::call("valuation", [affine([(1, &subject)], more), base.into()]))
    })
}

/// For one heap: a feature of its factors, or one for the even heaps and one for the odd.
pub fn of_factors(game: &Game, sample: &Sample, budget: &Budget) -> Option<(Expr, Factored)> {
    let sieve = Sieve::new(sample.reach()?.try_into().ok()?, budget).ok()?;
    let value = |heap: u64| sample.points().take(2).find(|point| point[0] == heap).map(|point| point[1] as i64);
    let fit = |parities: &[u64]| {
        let points = || sample.points().filter(|point| point[0] > 1 && parities.contains(&(point[0] % 2)));
        let forms =
            [None, Some(2), Some(3), Some(4)].into_iter().flat_map(|modulus| [(modulus, false), (modulus, true)]);
        forms.flat_map(|form| Feature::ALL.map(|feature| (form, feature))).find_map(|((modulus, is_odd), feature)| {
            let (first, mut piece) = (points().next()?, Piece { feature, is_odd, more: 0, modulus });
            piece.more = first[1] as i64 - piece.of(first[0] as u32, &sieve);
            piece.more = modulus.map_or(piece.more, |modulus| piece.more.rem_euclid(modulus));
            points().all(|point| piece.of(point[0] as u32, &sieve) == point[1] as i64).then_some(piece)
        })
    };
    let pieces = fit(&[0, 1]).map(|piece| [piece; 2]).or_else(|| Some([fit(&[0])?, fit(&[1])?]))?;
    pieces.iter().any(|piece| piece.feature != Feature::Nothing).then_some(())?;
    let mut free = ["p", "q", "r", "s", "p1", "q1"].into_iter().filter(|name| !game.declares(name));
    let factored = Factored { one: value(1).unwrap_or(pieces[1].of(1, &sieve)), pieces };
    Some((factored.expr([&game.coordinates[0], free.next()?, free.next()?], value(0), &sieve)?, factored))
}
