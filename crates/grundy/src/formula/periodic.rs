//! Eventually periodic sequences as formulas. A theorem by a proved period is worded here, and trusts the wording.

use std::hash::Hash;

use grundy_heaps::{Pattern, ProvedPeriod};
use grundy_rules::ast::Expr;
use grundy_rules::ir::Compare;
use rustc_hash::FxHashMap;

use super::{affine, among, cases, one_of, residue_test};

/// From `start` on, a sequence repeats with this period.
#[derive(Clone, Copy)]
pub struct Repeat {
    pub start: usize,
    pub period: usize,
}

/// The keys that have each value, in order of their first key.
pub fn grouped<V: Eq + Hash>(pairs: impl IntoIterator<Item = (usize, V)>) -> Vec<(V, Vec<u64>)> {
    let mut groups: FxHashMap<V, Vec<u64>> = FxHashMap::default();
    pairs.into_iter().for_each(|(key, value)| groups.entry(value).or_default().push(key as u64));
    let mut groups: Vec<_> = groups.into_iter().collect();
    groups.sort_by_key(|(_, keys)| keys[0]);
    groups
}

/// The body of the formula for a level, or with `None` for the function, of the heap `name`.
pub fn of_period(proved: &ProvedPeriod, level: Option<u64>, name: &Expr) -> Option<Expr> {
    let Pattern { preperiod, period, saltus } = proved.pattern();
    let (start, period) = (preperiod.max(proved.least()) as usize, period as usize);
    let value = |heap: usize| proved.grundy(&heap.into()).to_u64().filter(|_| heap as u64 >= proved.least());
    let Some(level) = level else { return values_row(name, Repeat { start, period }, &value) };
    // With a saltus, the values leave the level behind.
    let start = start + level.checked_div(saltus).map_or(0, |turns| turns as usize + 1) * period;
    let has = |heap: usize| value(heap) == Some(level);
    let repeats = |cycle: &usize| period % cycle == 0 && (start..start + period).all(|at| has(at) == has(at + cycle));
    let period = (1..period).find(repeats).unwrap_or(period);
    Some(set_row(name, Repeat { start, period }, &has, &mut |heap| heap as u64 >= proved.least()))
}

/// That `name` is a member. What it says of a value that is no position does not matter.
pub fn set_row(
    name: &Expr,
    Repeat { start, period }: Repeat,
    has: &dyn Fn(usize) -> bool,
    is_position: &mut dyn FnMut(usize) -> bool,
) -> Expr {
    let mut kept = vec![false; period];
    (start..start + period).for_each(|value| kept[value % period] = has(value));
    let pattern = residue_test(&(name.clone() % period), &kept);
    let differ = (0..start).filter(|&value| has(value) != kept[value % period] && is_position(value));
    let (extra, missing): (Vec<u64>, Vec<u64>) = differ.map(|value| value as u64).partition(|&at| has(at as usize));
    // The values that the residues wrongly include are either listed, or cut off by a lower bound.
    let listed = Expr::any([one_of(name, &extra, false), Expr::all([pattern.clone(), one_of(name, &missing, true)])]);
    let Some(&last) = missing.last() else { return listed };
    let is_early = |&value: &u64| has(value as usize) && (value < last || !kept[value as usize % period]);
    let early: Vec<u64> = (0..start as u64).filter(is_early).collect();
    let late = Expr::all([name.clone().compare(Compare::Gt, last), pattern]);
    std::cmp::min_by_key(listed, Expr::any([one_of(name, &early, false), late]), Expr::size)
}

/// The value at `name`, where the steps between values repeat. `row` is `None` where there is no position.
pub fn values_row(name: &Expr, Repeat { start, period }: Repeat, row: &dyn Fn(usize) -> Option<u64>) -> Option<Expr> {
    let cycle = || (start..start + period).filter_map(|at| Some((at, row(at)? as i64)));
    let saltus = cycle().next().map_or(Some(0), |(at, value)| Some(row(at + period)? as i64 - value))?;
    // The growth is put down either to a multiple of the heap, or to whole periods.
    let by_slope = (saltus % period as i64 == 0).then(|| (name.clone(), 1, saltus / period as i64));
    let by_periods = (saltus != 0).then(|| (name.clone() / period, period as i64, saltus));
    let describe = |(trend, unit, rise): (Expr, i64, i64)| {
        let rest = |at: usize, value: i64| value - at as i64 / unit * rise;
        let mut table = vec![None; period];
        cycle().for_each(|(at, value)| table[at % period] = Some(rest(at, value)));
        let odd = (0..start).filter_map(|at| Some((at, row(at)?)));
        let odd = grouped(odd.filter(|&(at, own)| table[at % period] != Some(rest(at, own as i64))));
        let mut all: Vec<_> = odd.into_iter().map(|(own, keys)| (one_of(name, &keys, false), own.into())).collect();
        // The table may be a remainder itself, by a divisor of the period or of the residue.
        let is_remainder = |&q: &usize| table.iter().enumerate().all(|(at, rest)| *rest == Some((at % q) as i64));
        if let Some(q) = (2..=period).find(is_remainder) {
            let remainder = if period % q == 0 { name.clone() % q } else { name.clone() % period % q };
            all.push((Expr::truth(true), affine([(rise, &trend), (1, &remainder)], 0)));
            return cases(all);
        }
        let mut groups = grouped(table.iter().enumerate().filter_map(|(residue, rest)| Some((residue, (*rest)?))));
        groups.sort_by_key(|(_, keys)| keys.len());
        let remainder = name.clone() % period;
        let case = |(rest, keys): &(i64, Vec<u64>)| (among(&remainder, keys, period), affine([(rise, &trend)], *rest));
        all.extend(groups.iter().take(grundy_rules::limits::NESTING + 1).map(case));
        cases(all)
    };
    by_slope.into_iter().chain(by_periods).filter_map(describe).min_by_key(Expr::size)
}
