//! Runs of heaps whose ends grow by a constant factor, as in games where a move multiplies or divides.

use grundy_rules::ast::Expr;
use grundy_rules::ir::Compare;
use num_integer::gcd;

use super::examples::View;
use crate::formula::{affine, coordinates, one_of};
use crate::tuning::GEOMETRIC_RUNS as RUNS;

/// The heaps that, times `scale`, lie between the two ends for some power `p` of the base.
struct Family {
    base: i64,
    scale: i64,
    ends: [End; 2],
}

/// `factor * p + constant`.
#[derive(Clone, Copy, PartialEq)]
struct End {
    factor: i64,
    constant: i64,
}

pub fn formula(view: &View) -> Option<Expr> {
    let ([name], heaps) = (&coordinates(view.game)[..], &view.sample.numbers) else { return None };
    let runs = heaps.chunk_by(|a, b| a + 1 == *b).map(|run| [run[0] as i64, run[run.len() - 1] as i64]);
    let reach = view.sample.reach()? as i64;
    let runs: Vec<[i64; 2]> = runs.filter(|run| run[1] < reach).take(RUNS[1]).collect();
    let power = view.power_name()?;
    let layouts = (1..=6).flat_map(|families| (0..=6).map(move |skipped| (families, skipped)));
    let describe = |(families, skipped): (usize, usize)| {
        let (early, late) = runs.split_at_checked(skipped).filter(|_| runs.len() < RUNS[1])?;
        let mut early: Vec<i64> = early.iter().flat_map(|&[low, high]| low..=high).take(100_000).collect();
        let family =
            |first| Family::fit(&late.iter().skip(first).step_by(families).copied().collect::<Vec<_>>(), reach);
        let mut fitted: Vec<Family> = (0..families).map(family).collect::<Option<_>>()?;
        let base = Some(fitted[0].base).filter(|&base| fitted.iter().all(|family| family.base == base))?;
        fitted.iter_mut().for_each(|family| family.start_sooner(&mut early));
        let late = match fitted[..] {
            [Family { scale, ends: [low, high], .. }] if low == high && low.factor == 1 => {
                Expr::call("ispow", [affine([(scale, name)], -low.constant), base.into()])
            }
            _ => {
                let cases = Expr::any(fitted.iter().map(|family| family.formula(name, &Expr::name(power))));
                Expr::all([Expr::call("ispow", [Expr::name(power), base.into()]), cases]).quantified(true, &[power])
            }
        };
        let listed = |run: &[i64]| one_of(name, &run.iter().map(|&heap| heap as u64).collect::<Vec<_>>(), false);
        let early: Vec<Expr> = match early.len() {
            1..8 => vec![listed(&early)],
            _ => early.chunk_by(|a, b| a + 1 == *b).map(listed).collect(),
        };
        Some(Expr::any(early.into_iter().chain([late])))
    };
    layouts.filter_map(describe).min_by_key(Expr::size)
}

impl Family {
    /// Fits runs of which each is the one before times the base plus a constant.
    fn fit(runs: &[[i64; 2]], reach: i64) -> Option<Family> {
        let [first, second, third, ..] = *Some(runs).filter(|runs| runs.len() >= RUNS[0])? else { return None };
        let base = Some((third[0] - second[0]) / (second[0] - first[0])).filter(|base| (2..=100).contains(base))?;
        let next = |run: &[i64; 2]| [0, 1].map(|end| base * (run[end] - first[end]) + second[end]);
        let follows = runs.windows(2).all(|pair| next(&pair[0]) == pair[1]) && next(runs.last()?)[1] >= reach;
        let ends = [0, 1].map(|end| (second[end] - first[end], base * first[end] - second[end]));
        let unit = ends.iter().fold(base - 1, |unit, &(factor, constant)| gcd(unit, gcd(factor, constant)));
        let ends = ends.map(|(factor, constant)| End { factor: factor / unit, constant: constant / unit });
        follows.then_some(Family { base, scale: (base - 1) / unit, ends })
    }

    /// Takes in the runs before the first, as long as they are among the `early` heaps, and removes them from those.
    fn start_sooner(&mut self, early: &mut Vec<i64>) {
        while self.ends.iter().all(|end| end.factor % self.base == 0) {
            let ends = self.ends.map(|end| End { factor: end.factor / self.base, ..end });
            let [low, high] = ends.map(|end| end.factor + end.constant);
            let run = (low + self.scale - 1).div_euclid(self.scale).max(0)..=high.div_euclid(self.scale);
            if !run.clone().all(|heap| early.binary_search(&heap).is_ok()) {
                return;
            }
            early.retain(|heap| !run.contains(heap));
            self.ends = ends;
        }
    }

    fn formula(&self, name: &Expr, power: &Expr) -> Expr {
        let (heap, [low, high]) = (affine([(self.scale, name)], 0), self.ends);
        let end = |end: End, shift: i64| affine([(end.factor, power)], end.constant + shift);
        match low.constant {
            _ if low == high => heap.equals(end(low, 0)),
            1 => end(low, -1).compare(Compare::Lt, heap).compare(Compare::Le, end(high, 0)),
            _ => end(low, 0).compare(Compare::Le, heap).compare(Compare::Le, end(high, 0)),
        }
    }
}
