//! Very sparse sets whose n-th point has coordinates `(p * n + q) // d`.
//!
//! These are unions of rays too, but each ray takes several periods to show, and this takes little more than one.

use grundy_rules::ast::Expr;
use grundy_rules::ir::Compare;

use super::examples::View;
use crate::formula::affine;
use crate::tuning;

/// `(slope * n + offset) // divisor`.
struct Rung {
    slope: i64,
    offset: i64,
    divisor: i64,
}

pub fn formula(view: &View) -> Option<Expr> {
    let reach = view.sample.reach().filter(|&reach| view.count() as u64 <= 6 * reach)?;
    let mut points: Vec<&[u64]> = view.representatives().filter(|point| point.iter().all(|&at| at <= reach)).collect();
    points.sort_by_key(|point| point.iter().max());
    let starts = (0..=2).flat_map(|skipped| [(skipped, 0), (skipped, 1)]);
    starts
        .filter_map(|(skipped, first)| describe(view, points.split_at_checked(skipped)?, first))
        .min_by_key(Expr::size)
}

/// The regular points are numbered from `first`.
fn describe(view: &View, (exceptions, regular): (&[&[u64]], &[&[u64]]), first: i64) -> Option<Expr> {
    let values = |axis: usize| regular.iter().map(|point| point[axis] as i64).collect::<Vec<_>>();
    let rungs: Vec<Rung> = (0..view.dimension()).map(|axis| Rung::fit(&values(axis), first)).collect::<Option<_>>()?;
    let (next, reach) = (first + regular.len() as i64, view.sample.reach()? as i64);
    if rungs.iter().all(|rung| rung.at(next) <= reach) {
        return None;
    }
    let (subject, variable) = (Expr::tuple(view.names()), view.fresh_names().next()?);
    let n = Expr::name(&variable);
    let from = (first > 0 && rungs.iter().all(|rung| rung.at(0) >= 0)).then(|| n.clone().compare(Compare::Gt, 0));
    let point = subject.clone().equals(Expr::tuple(rungs.iter().map(|rung| rung.of(&n))));
    let family = Expr::all(from.into_iter().chain([point])).quantified(true, &[&variable]);
    let listed = exceptions.iter().map(|point| subject.clone().equals(Expr::tuple(point.iter().copied())));
    Some(Expr::any(listed.chain([family])))
}

impl Rung {
    /// The one with the least divisor; a divisor needs some values more than itself to be believed.
    fn fit(values: &[i64], first: i64) -> Option<Rung> {
        let count = Some(values.len() as i64).filter(|_| values.len() >= tuning::LADDER_POINTS)?;
        let rise = values[values.len() - 1] - values[0];
        let mut fractions = (1..=(count - 3).min(12)).flat_map(|d| [0, 1].map(|up| (rise * d / (count - 1) + up, d)));
        fractions.find_map(|(slope, divisor)| {
            let rests = || values.iter().zip(first..).map(|(value, n)| divisor * value - slope * n);
            let offsets = rests().max()?..rests().min()? + divisor;
            let offset = offsets.min_by_key(|offset| offset.rem_euclid(divisor))?;
            Some(Rung { slope, offset, divisor })
        })
    }

    fn at(&self, n: i64) -> i64 {
        (self.slope * n + self.offset).div_euclid(self.divisor)
    }

    fn of(&self, n: &Expr) -> Expr {
        let Rung { slope, offset, divisor } = *self;
        match divisor {
            1 => affine([(slope, n)], offset),
            _ if offset % divisor == 0 => affine([(1, &(affine([(slope, n)], 0) / divisor))], offset / divisor),
            _ => affine([(slope, n)], offset) / divisor,
        }
    }
}
