//! One number as a function of others: a coordinate of the P-positions, or a variable of a winning move.

use grundy_rules::ast::Expr;
use grundy_rules::{Budget, Game, Settings};

use super::features::Column;
use super::fit::planes;
use super::guesser::Guesser;
use crate::table::Sample;
use crate::tuning;

/// Conditions `x == …` that seem to fit the sample of a level, for each coordinate that the others determine. A heap of
/// Nim beside another game is such a coordinate.
pub fn graphs(game: &Game, sample: &Sample, budget: &Budget) -> Vec<Expr> {
    let without = |all: &[u64], axis: usize| [&all[..axis], &all[axis + 1..]].concat();
    let graph = |axis: usize| {
        let mut rows: Vec<Vec<u64>> =
            sample.points().map(|point| [without(point, axis), vec![point[axis]]].concat()).collect();
        rows.sort_unstable();
        let to = without(&sample.to, axis);
        // On a thinner set, a function of fewer coordinates would be more to the point.
        let is_dense = rows.len() as u64 * 16 > to.iter().map(|to| to + 1).product();
        (is_dense && rows.is_sorted_by(|a, b| a[..to.len()] < b[..to.len()])).then_some(())?;
        let mut names = game.coordinates.clone();
        let name = names.remove(axis);
        let others = Game::load("", &format!("position {}\nmove ()", names.join(", ")), &Settings::default()).ok()?;
        let values = Sample {
            capped: vec![false; to.len()],
            to,
            width: sample.width,
            numbers: rows.concat(),
            cost: sample.cost,
        };
        let guesses = Guesser::new(&others, None).thorough().formulas(&values, budget);
        Some(Expr::name(&name).equals(guesses.first()?.form.body()?))
    };
    (0..game.dimension()).filter_map(graph).collect()
}

/// A few affine functions, rounded down, each of which gives many of the tuples their label.
pub fn planes_through(names: &[String], examples: &[(&[i32], i32)], budget: &Budget) -> Vec<Expr> {
    let axis = |(at, name): (usize, &String)| Column {
        expr: Expr::name(name),
        values: examples.iter().map(|own| own.0[at].into()).collect(),
    };
    let axes: Vec<Column> = names.iter().enumerate().map(axis).collect();
    let labels: Vec<i64> = examples.iter().map(|own| own.1.into()).collect();
    let (mut left, mut rng, mut found) = (Vec::from_iter(0..labels.len()), fastrand::Rng::with_seed(1), Vec::new());
    while left.len() > 2 * names.len() && found.len() < tuning::PIECES && budget.spend(3000 * left.len() as u64).is_ok()
    {
        let hits = |column: &Column| left.iter().filter(|&&at| column.values[at] == labels[at]).count();
        let fitted = planes(&axes, &labels, &left, &mut rng).into_iter().map(|plane| plane.column(&axes));
        let Some(best) = fitted
            .max_by_key(|own| (hits(own) << 16) / (100 + own.expr.size()))
            .filter(|own| hits(own) * 8 > left.len())
        else {
            break;
        };
        left.retain(|&at| best.values[at] != labels[at]);
        found.push(best.expr);
    }
    found
}
