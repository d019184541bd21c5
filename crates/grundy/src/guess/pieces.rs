//! A Grundy function as a few expressions, each right somewhere, and guards that tell where.

use grundy_rules::ast::Expr;
use grundy_rules::{Budget, Game};

use super::cover;
use super::examples::Examples;
use super::features::{Column, Features};
use super::fit::{Plane, planes};
use crate::formula::{cases, condition};
use crate::tuning;

pub fn formula(
    game: &Game,
    budget: &Budget,
    examples: &Examples,
    features: &mut Features,
    longest: usize,
) -> Option<Expr> {
    let labels = &examples.labels;
    let axes = if features.sorted.is_empty() { features.coordinates.clone() } else { features.sorted.clone() };
    let (mut pieces, fitted) = choose(budget, labels, &axes, features)?;
    merge_extremes(&mut pieces, labels);
    // Where two planes meet is where their pieces are likely to.
    for (index, a) in fitted.iter().enumerate() {
        for b in &fitted[..index] {
            let normal: Vec<i64> =
                a.factors.iter().zip(&b.factors).map(|(p, q)| p * b.denominator - q * a.denominator).collect();
            let gcd = normal.iter().fold(0, |gcd, &entry| num_integer::gcd(gcd, entry));
            if let Some(first) = normal.iter().find(|&&entry| entry != 0) {
                features.add_sum(&normal.iter().map(|entry| entry / gcd * first.signum()).collect::<Vec<_>>(), &axes);
            }
        }
    }
    let (mut left, mut list): (Vec<u32>, _) = ((0..labels.len() as u32).collect(), Vec::new());
    while pieces.len() > 1 {
        let is_right = |piece: &Column, example: u32| piece.values[example as usize] == labels[example as usize];
        let mut best: Option<(usize, Expr)> = None;
        for (index, piece) in pieces.iter().enumerate() {
            let alone = |&example: &u32| {
                pieces.iter().enumerate().all(|(other, piece)| other == index || !is_right(piece, example))
            };
            let (needed, wrong) = (
                left.iter().copied().filter(alone).collect(),
                left.iter().copied().filter(|&example| !is_right(piece, example)).collect(),
            );
            let to_beat = best.as_ref().map_or(longest / 3, |(_, guard)| guard.size() - 1);
            best = cover::formula(features, needed, wrong, to_beat, budget)
                .filter(|guard| guard.size() <= to_beat)
                .map(|guard| (index, guard))
                .or(best);
        }
        let (index, guard) = best?;
        let cond = condition(game, &guard)?;
        left.retain(|&example| {
            let point: Vec<_> = examples.points[example as usize].iter().map(|&value| value.into()).collect();
            grundy_rules::eval::Evaluator::new(&point, budget).holds(&cond) == Ok(false)
        });
        list.extend(Some((guard, pieces.remove(index).expr)).filter(|(guard, _)| *guard != Expr::truth(false)));
    }
    list.push((Expr::truth(true), pieces.pop()?.expr));
    cases(list).filter(|formula| formula.size() <= longest)
}

/// Greedily takes the expression that is right on the most examples that are left.
fn choose(budget: &Budget, labels: &[i64], axes: &[Column], features: &Features) -> Option<(Vec<Column>, Vec<Plane>)> {
    let (mut left, mut rng): (Vec<usize>, _) = ((0..labels.len()).collect(), fastrand::Rng::with_seed(1));
    let (mut pieces, mut fitted, mut stock) = (Vec::<Column>::new(), Vec::new(), stock(features));
    while !left.is_empty() {
        if pieces.len() == tuning::PIECES || budget.spend((left.len() * (3000 + 2 * stock.len())) as u64).is_err() {
            return None;
        }
        stock.extend(planes(axes, labels, &left, &mut rng).into_iter().map(|plane| (plane.column(axes), Some(plane))));
        let hits = |column: &Column| left.iter().filter(|&&example| column.values[example] == labels[example]).count();
        let worth = |column: &Column| (hits(column) << 16) / (300 + column.expr.size());
        let (piece, plane) = stock.iter().max_by_key(|(column, _)| worth(column))?.clone();
        if hits(&piece) * 8 < left.len() {
            return None;
        }
        left.retain(|&example| piece.values[example] != labels[example]);
        pieces.push(piece);
        fitted.extend(plane);
    }
    for index in (0..pieces.len()).rev() {
        let covered = |example: usize| {
            pieces.iter().enumerate().any(|(other, piece)| other != index && piece.values[example] == labels[example])
        };
        if (0..labels.len()).all(covered) {
            pieces.remove(index);
        }
    }
    Some((pieces, fitted))
}

/// The expressions that need no fitting: constants, nim-sums and remainders, each also slightly changed.
fn stock(features: &Features) -> Vec<(Column, Option<Plane>)> {
    let mut all: Vec<Column> = (0..8).map(|value| features.coordinates[0].map(value.into(), |_| value)).collect();
    for sum in &features.nim_sums {
        all.extend([-1, 1].map(|shift| sum.shifted(shift)));
        all.extend([sum.clone(), sum.map(sum.expr.clone() ^ 1, |value| value ^ 1)]);
    }
    for remainder in &features.remainders {
        all.extend([0, 1, 2].map(|shift| remainder.shifted(shift)));
    }
    all.extend((2..=12).filter(|_| features.coordinates.len() > 1).map(|size| features.nimhoff(size)));
    all.into_iter().map(|column| (column, None)).collect()
}

/// Replaces two pieces by their minimum or maximum, where that is right wherever they are needed.
fn merge_extremes(pieces: &mut Vec<Column>, labels: &[i64]) {
    let pairs = (0..pieces.len()).flat_map(|j| (0..j).map(move |i| (i, j)));
    let ways = pairs.flat_map(|pair| [(pair, "min", i64::min as fn(i64, i64) -> i64), (pair, "max", i64::max)]);
    let merged = ways.into_iter().find_map(|((i, j), name, pick)| {
        let values: Vec<i64> = pieces[i].values.iter().zip(&pieces[j].values).map(|(&a, &b)| pick(a, b)).collect();
        let otherwise = |example: usize| {
            pieces
                .iter()
                .enumerate()
                .any(|(other, piece)| other != i && other != j && piece.values[example] == labels[example])
        };
        let enough = (0..labels.len()).all(|example| values[example] == labels[example] || otherwise(example));
        enough
            .then(|| (i, j, Column { expr: Expr::call(name, [i, j].map(|piece| pieces[piece].expr.clone())), values }))
    });
    if let Some((i, j, merged)) = merged {
        pieces.remove(j);
        pieces[i] = merged;
        merge_extremes(pieces, labels);
    }
}
