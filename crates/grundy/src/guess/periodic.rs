//! Eventual periodicity along the axes.
//!
//! The sample is cut into rows along one free axis, and each row is described by its period and its exceptions. The
//! other axes must be capped, or periodic themselves, so that there are only finitely many different rows.

use std::hash::{BuildHasher, Hash};

use grundy_rules::ast::Expr;
use grundy_rules::ir::Compare;

use super::examples::View;
use crate::formula::{Repeat, among, cases, coordinates, grouped, one_of, set_row, values_row};
use crate::tuning;

/// For each shift, how long the word matches itself when so shifted (the Z-function); 0 for shift 0.
pub fn self_matches<T: PartialEq>(word: &[T]) -> Vec<usize> {
    let (mut matches, mut from, mut to) = (vec![0; word.len()], 0, 0);
    for shift in 1..word.len() {
        let mut length = if shift < to { matches[shift - from].min(to - shift) } else { 0 };
        while word.get(shift + length).is_some_and(|letter| *letter == word[length]) {
            length += 1;
        }
        matches[shift] = length;
        if shift + length > to {
            (from, to) = (shift, shift + length);
        }
    }
    matches
}

/// The repetition that describes the word most briefly, if it fills half of it and is seen three times.
fn repeat<T: PartialEq + Clone>(word: &[T]) -> Option<Repeat> {
    let matches = self_matches(&word.iter().rev().cloned().collect::<Vec<T>>());
    let (period, &run) =
        matches.iter().enumerate().skip(1).max_by_key(|&(period, &run)| (run, std::cmp::Reverse(period)))?;
    (run >= 2 * period && 2 * run >= word.len()).then_some(Repeat { start: word.len() - run - period, period })
}

/// Whether so many cells can be looked at in a time that is short, or in step with the sample's, and fit in memory.
fn is_affordable(view: &View, cells: u64) -> bool {
    cells <= (32 * view.count() as u64).clamp(1 << 20, 1 << 22) && view.budget.fits(u128::from(cells) * 64).is_ok()
}

/// For each free axis, how the slices across it repeat.
pub fn axes(view: &View) -> Vec<Option<Repeat>> {
    let along = |axis: usize| {
        let mut slices = vec![0u64; view.sample.to[axis] as usize + 1];
        for point in view.sample.points() {
            let hash = digest((&point[..axis], &point[axis + 1..]));
            slices[point[axis] as usize] = slices[point[axis] as usize].wrapping_add(hash ^ hash >> 29);
        }
        repeat(&slices)
    };
    // With two free axes a periodic set is dense, so a sparse one need not be looked at.
    let dense = view.free_axes() == 1 || view.count() as u64 >= 2 * view.sample.reach().unwrap_or(0);
    let suits = |axis: usize| dense && !view.sample.capped[axis] && is_affordable(view, view.sample.to[axis] + 1);
    (0..view.dimension()).map(|axis| suits(axis).then(|| along(axis)).flatten()).collect()
}

fn digest(value: impl Hash) -> u64 {
    rustc_hash::FxBuildHasher.hash_one(value).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

pub fn formula(view: &View, periods: &[Option<Repeat>]) -> Option<Expr> {
    let (sample, names, dimension) = (view.sample, coordinates(view.game), view.dimension());
    let axis = (0..dimension).rev().find(|&axis| !sample.capped[axis])?;
    // How many values of each other axis give different rows.
    let extent = |other: usize| match periods[other] {
        _ if other == axis => Some(1),
        _ if sample.capped[other] => Some(sample.to[other] as usize + 1),
        repeat => repeat.map(|repeat| repeat.start + repeat.period),
    };
    let extents: Vec<usize> = (0..dimension).map(extent).collect::<Option<_>>()?;
    let count = extents
        .iter()
        .try_fold(1usize, |count, &extent| count.checked_mul(extent))
        .filter(|&count| count <= tuning::PERIODIC_ROWS && is_affordable(view, count as u64 * (sample.to[axis] + 1)))?;
    let mut rows: Vec<Vec<Option<u64>>> = vec![vec![None; sample.to[axis] as usize + 1]; count];
    for point in sample.points() {
        let place = |row: usize, (other, &extent): (usize, &usize)| {
            Some(if other == axis { 0 } else { point[other] as usize })
                .filter(|&value| value < extent)
                .map(|value| row * extent + value)
        };
        if let Some(row) = extents.iter().enumerate().try_fold(0, place) {
            rows[row][point[axis] as usize] = Some(point.get(dimension).copied().unwrap_or(1));
        }
    }
    let mut formulas = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        view.budget.spend(40 * row.len() as u64).ok()?;
        let mut tuple: Vec<u64> = (0..dimension)
            .map(|other| (index / extents[other + 1..].iter().product::<usize>() % extents[other]) as u64)
            .collect();
        let mut is_position = |value: usize| {
            tuple[axis] = value as u64;
            view.is_position(&tuple)
        };
        let step = |pair: &[Option<u64>]| (pair[0].is_some(), pair[0].zip(pair[1]).map(|(a, b)| b as i64 - a as i64));
        formulas.push(match view.has_values() {
            true => values_row(&names[axis], repeat(&row.windows(2).map(step).collect::<Vec<_>>())?, &|at| row[at])?,
            false => set_row(&names[axis], repeat(row)?, &|at| row[at].is_some(), &mut is_position),
        });
    }
    // Fold the axes away from the last to the first, saying equal rows once.
    for other in (0..dimension).rev().filter(|&other| other != axis) {
        let repeat = periods[other].filter(|_| !sample.capped[other]);
        let merged = formulas.chunks(extents[other]).map(|rows| merge(&names[other], repeat, rows, view.has_values()));
        formulas = merged.collect::<Option<_>>()?;
    }
    formulas.pop().filter(|formula| formula.size() <= tuning::PERIODIC_FORMULA)
}

/// One formula for the rows at each value of the coordinate `name`.
fn merge(name: &Expr, repeat: Option<Repeat>, rows: &[Expr], values: bool) -> Option<Expr> {
    let start = repeat.map_or(rows.len(), |repeat| repeat.start);
    let early = |keys: &[u64]| if repeat.is_some() { one_of(name, keys, false) } else { among(name, keys, start) };
    let mut guarded: Vec<(Expr, Expr)> =
        grouped(rows[..start].iter().enumerate()).into_iter().map(|(row, keys)| (early(&keys), row.clone())).collect();
    if let Some(Repeat { period, .. }) = repeat {
        let late = (start > 0 && !values).then(|| name.clone().compare(Compare::Ge, start));
        for (row, keys) in grouped((start..rows.len()).map(|value| (value % period, &rows[value]))) {
            let guard = late.clone().into_iter().chain([among(&(name.clone() % period), &keys, period)]);
            guarded.push((Expr::all(guard), row.clone()));
        }
    }
    if values {
        cases(guarded)
    } else {
        Some(Expr::any(guarded.into_iter().map(|(guard, row)| Expr::all([guard, row]))))
    }
}
