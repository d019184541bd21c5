//! One-heap games whose preperiod and period each consist of a few stretches that repeat a short pattern.
//!
//! As the param grows within a residue class, the patterns stay and the stretches grow, as in the pumping lemma.

use grundy_rules::Budget;
use grundy_rules::ast::Expr;
use grundy_rules::ir::Compare;

use super::affine::fit;
use super::moduli::period;
use crate::formula::{Repeat, cases, residue_test, values_row};
use crate::guess::examples::View;
use crate::table::Member;

const LONGEST_PATTERN: usize = 24;
const MOST_STRETCHES: usize = 16;

/// Where a stretch ends, and its value at each residue that occurs in it.
type Stretch = (i64, Vec<Option<u64>>);

/// The values before the period starts, and those after by their residue.
fn zones(member: &Member, budget: &Budget) -> Option<[Vec<u64>; 2]> {
    let view = View::new(&member.game, &member.sample, budget);
    let (period, last) = (period(&view, &[1])? as usize, view.sample.reach()?);
    let value = |heap: u64| view.find(&[heap]).map_or(0, |point| point.get(1).copied().unwrap_or(1));
    let mut values: Vec<u64> = (0..=last).map(value).collect();
    let start =
        (0..values.len() - period).rfind(|&heap| values[heap] != values[heap + period]).map_or(0, |heap| heap + 1);
    let mut cycle = values.get(start..start + period).filter(|_| 2 * start < values.len())?.to_vec();
    cycle.rotate_right(start % period);
    values.truncate(start);
    Some([values, cycle])
}

/// Each stretch is as long as it can be.
fn stretches(values: &[u64], length: usize) -> Vec<Stretch> {
    let mut all: Vec<Stretch> = Vec::new();
    for (place, &value) in values.iter().enumerate() {
        if all.last().is_none_or(|(_, pattern)| pattern[place % length].is_some_and(|own| own != value)) {
            all.push((0, vec![None; length]));
        }
        if let Some((end, pattern)) = all.last_mut() {
            (*end, pattern[place % length]) = (place as i64 + 1, Some(value));
        }
    }
    all
}

/// From the three largest games. `names` are the param and the heap.
pub fn formula(names: &[Expr], members: &[&Member], level: Option<u64>, budget: &Budget) -> Option<Expr> {
    let ([param, heap], members) = (<&[Expr; 2]>::try_from(names).ok()?, members.last_chunk::<3>()?);
    budget.spend(members.iter().map(|member| 2000 * member.sample.numbers.len() as u64).sum()).ok()?;
    let zones = members.iter().map(|member| zones(member, budget)).collect::<Option<Vec<_>>>()?;
    let line = |of: &dyn Fn(usize) -> i64| {
        fit(std::slice::from_ref(param), &[0, 1, 2].map(|place| (&members[place].params[..], of(place))))
    };
    let described = |zone: usize, subject: &Expr, length: usize| {
        let all: Vec<Vec<Stretch>> = zones.iter().map(|own| stretches(&own[zone], length)).collect();
        let is_alike = |other: &Vec<Stretch>| other.iter().map(|(_, own)| own).eq(all[0].iter().map(|(_, own)| own));
        let case = |(index, (_, pattern)): (usize, &Stretch)| {
            let value = match level {
                Some(_) => residue_test(
                    &(subject.clone() % length),
                    &Vec::from_iter(pattern.iter().map(|own| *own == Some(1))),
                ),
                None => values_row(subject, Repeat { start: 0, period: length }, &|place| pattern[place % length])?,
            };
            Some((subject.clone().compare(Compare::Lt, line(&|place| all[place][index].0)?), value))
        };
        (all[0].len() <= MOST_STRETCHES && all.iter().all(is_alike))
            .then(|| cases(all[0].iter().enumerate().map(case).collect::<Option<_>>()?))?
    };
    let best = |zone: usize, subject: &Expr| {
        (1..=LONGEST_PATTERN).filter_map(|length| described(zone, subject, length)).min_by_key(Expr::size)
    };
    let [start, period] = [0, 1].map(|zone| line(&|place| zones[place][zone].len() as i64));
    let late = (Expr::truth(true), best(1, &(heap.clone() % period?))?);
    let start = start?;
    if start == 0.into() {
        Some(late.1)
    } else {
        cases(vec![(heap.clone().compare(Compare::Lt, start), best(0, heap)?), late])
    }
}
