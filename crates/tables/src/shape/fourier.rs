//! Fourier–Motzkin elimination, with each derived constraint tightened to the integers.
//!
//! A system is a list of constraints `>= 0`. Constraints are dropped when they grow too large or too many, so an
//! answer may be weaker than the truth, but is never wrong.

use grundy_rules::Int;
use grundy_rules::bounds::{Bounds, Interval};
use grundy_rules::ir::{Binary, Term};
use grundy_rules::linear::terms::Linear;
use num_integer::gcd;
use smallvec::{SmallVec, smallvec};

const MOST_ROWS: usize = 200;
/// No entry of a row is this large.
const FAR: i128 = 1 << 62;

/// The constant, the weight of the objective, then those of the atoms.
type Row = SmallVec<[i64; 12]>;

/// An upper bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Supremum {
    /// The system has no solution.
    Empty,
    At(i64),
    Unknown,
}

/// Whether the system may have a solution.
pub fn is_feasible(system: &[Linear]) -> bool {
    supremum(system, &Linear::default()) != Supremum::Empty
}

/// Whether `constraint >= 0` surely follows.
pub fn implies(system: &[Linear], constraint: &Linear) -> bool {
    constraint.as_number().is_some_and(|value| value >= 0)
        || system.iter().any(|known| known.terms == constraint.terms && known.constant <= constraint.constant)
        || !is_feasible(&[system, &[constraint.opposite()]].concat())
}

/// An upper bound on `objective` over the solutions.
pub fn supremum(system: &[Linear], objective: &Linear) -> Supremum {
    let facts = facts(system, objective);
    let all = || [objective].into_iter().chain(system).chain(&facts);
    let mut atoms: Vec<&Term> = Vec::new();
    for (atom, _) in all().flat_map(|linear| &linear.terms) {
        if !atoms.contains(&atom) {
            atoms.push(atom);
        }
    }
    let mut rows: Vec<Row> = Vec::new();
    for (index, linear) in all().enumerate() {
        let mut row: Row = smallvec![linear.constant, -i64::from(index == 0)];
        row.extend(atoms.iter().map(|&atom| linear.terms.iter().find(|term| term.0 == *atom).map_or(0, |term| term.1)));
        if !add(&mut rows, row) {
            return Supremum::Empty;
        }
    }
    loop {
        let growth = |column: usize| {
            let count = |sign| rows.iter().filter(|row| row[column].signum() == sign).count() as isize;
            let (above, below) = (count(1), count(-1));
            (above + below > 0).then_some((above * below - above - below, column))
        };
        let Some((_, column)) = (2..2 + atoms.len()).filter_map(growth).min() else {
            return rows.iter().map(|row| Supremum::At(row[0])).min().unwrap_or(Supremum::Unknown);
        };
        let involved: Vec<Row> = rows.extract_if(.., |row| row[column] != 0).collect();
        for above in involved.iter().filter(|row| row[column] > 0) {
            for below in involved.iter().filter(|row| row[column] < 0) {
                let combine = |(a, b): (&i64, &i64)| {
                    let sum = i128::from(*a) * i128::from(-below[column]) + i128::from(*b) * i128::from(above[column]);
                    (sum.abs() < FAR).then_some(sum as i64)
                };
                if above.iter().zip(below).map(combine).collect::<Option<Row>>().is_some_and(|row| !add(&mut rows, row))
                {
                    return Supremum::Empty;
                }
            }
        }
    }
}

/// Adds a constraint. Returns false if it is absurd.
fn add(rows: &mut Vec<Row>, mut row: Row) -> bool {
    match row[1..].iter().fold(0, |content, &weight| if content == 1 { 1 } else { gcd(content, weight) }) {
        0 => return row[0] >= 0,
        1 => {}
        content => row.iter_mut().for_each(|entry| *entry = entry.div_euclid(content)),
    }
    match rows.iter().position(|known| known[1..].iter().eq(&row[1..])) {
        Some(known) => rows[known][0] = rows[known][0].min(row[0]),
        None if rows.len() < MOST_ROWS => rows.push(row),
        None => {}
    }
    true
}

/// Linear facts about the atoms that are not variables.
fn facts(system: &[Linear], objective: &Linear) -> Vec<Linear> {
    let mut atoms: Vec<Term> = system.iter().chain([objective]).flat_map(Linear::opaque).cloned().collect();
    if atoms.is_empty() {
        return Vec::new();
    }
    let (mut bounds, mut facts, mut done) = (Bounds::default(), Vec::new(), Vec::new());
    for constraint in system {
        if let [(Term::Var(slot), weight)] = constraint.terms[..] {
            let limit = constraint.constant.div_euclid(weight.abs());
            let half =
                if weight > 0 { Interval::at_least(-limit) } else { Interval { low: None, high: Some(limit.into()) } };
            bounds.set(slot, bounds.get(slot).meet(&half));
        }
    }
    let moderate = |end: Option<Int>| end?.to_i64().filter(|&end| i128::from(end).abs() < FAR / 8);
    while let Some(atom) = atoms.pop() {
        if done.contains(&atom) || done.len() > 16 {
            continue;
        }
        let (own, known) = (Linear { terms: vec![(atom.clone(), 1)], constant: 0 }, facts.len());
        let Interval { low, high } = bounds.term(&atom);
        facts.extend(moderate(low).map(|low| own.offset(-low)));
        facts.extend(moderate(high).map(|high| own.times(-1).offset(high)));
        if let Term::Binary(op, a, b) = &atom {
            let naturals = bounds.term(a).is_natural() && bounds.term(b).is_natural();
            let at_least = |term: &Term, least: i64| bounds.term(term).low >= Some(least.into());
            let (halves, positive) = (at_least(b, 2), [at_least(a, 1), at_least(b, 1)]);
            let (a, b) = (Linear::of(a), Linear::of(b));
            match (op, b.as_number()) {
                (Binary::Div, Some(divisor @ 1..)) => {
                    let remainder = a.plus(-divisor, &own);
                    facts.extend([remainder.times(-1).offset(divisor - 1), remainder]);
                }
                (Binary::Div, _) if naturals && halves => facts.push(a.plus(-2, &own)),
                (Binary::Mod, None) if naturals && positive[1] => {
                    facts.extend([a.minus(&own), b.minus(&own).offset(-1)])
                }
                (Binary::Div | Binary::Mod, _) if naturals => facts.push(a.minus(&own)),
                (Binary::And, _) if naturals => facts.extend([a.minus(&own), b.minus(&own)]),
                (Binary::Min, _) => facts.extend([a.minus(&own), b.minus(&own)]),
                (Binary::Max, _) => facts.extend([own.minus(&a), own.minus(&b)]),
                _ => {}
            }
        }
        atoms.extend(facts[known..].iter().flat_map(Linear::opaque).cloned());
        done.push(atom);
    }
    facts
}
