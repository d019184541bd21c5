//! Compiled formulas against plain arithmetic, in several numerations.

use std::ops::ControlFlow;
use std::sync::Arc;

use grundy_automata::{Arithmetic, Formula, Limits, Linear, Numeration, Section, Stop, learn};
use num_bigint::{BigInt, BigUint};

const NAMES: [&str; 10] = [
    "base 2",
    "base 3",
    "base 10",
    "zeckendorf",
    "tribonacci",
    "ostrowski sqrt(2)",
    "ostrowski sqrt(3)",
    "recurrence 3,2 from 1,4",
    "continued fraction 2,1,3",
    "ostrowski sqrt(19)",
];

fn numerations() -> impl Iterator<Item = Numeration> {
    NAMES.into_iter().map(|name| name.parse().unwrap())
}

fn big(values: &[i64]) -> Vec<BigUint> {
    values.iter().map(|&value| BigUint::from(value as u64)).collect()
}

fn x(var: u32) -> Linear {
    Linear::var(var)
}

#[test]
fn names_and_digits_round_trip() {
    for (numeration, name) in numerations().zip(NAMES) {
        assert_eq!(numeration.to_string(), name);
        for n in (0u32..300).map(BigUint::from).chain([BigUint::from(10u32).pow(400)]) {
            assert_eq!(numeration.decode(&numeration.encode(&n)), n, "{name}");
        }
    }
    for bad in ["base 1", "base 999", "sqrt(4)", "recurrence 1 from 1", "recurrence 1,1 from 2,3", "roman", ""] {
        assert!(bad.parse::<Numeration>().is_err(), "{bad}");
    }
}

type Meaning = Box<dyn Fn(&[i64]) -> bool>;

/// A formula over variables `0..free`, and its meaning. Quantifiers are bounded so that the meaning can be computed.
fn random(rng: &mut fastrand::Rng, free: u32, depth: u32, fresh: &mut u32, names: &[u32]) -> (Formula, Meaning) {
    if depth == 0 {
        let coefficients: Vec<i64> = (0..free).map(|_| if rng.bool() { rng.i64(-2..=2) } else { 0 }).collect();
        let constant = if rng.u8(..8) == 0 { rng.i64(-90..90) } else { rng.i64(-5..5) };
        let form = names.iter().zip(&coefficients).map(|(&var, &c)| x(var) * c).sum::<Linear>() + constant;
        let value = move |at: &[i64]| at.iter().zip(&coefficients).map(|(a, c)| a * c).sum::<i64>() + constant;
        return match rng.u8(..3) {
            0 => (Formula::equal(form, Linear::default()), Box::new(move |at| value(at) == 0)),
            1 => (Formula::at_most(Linear::default(), form), Box::new(move |at| value(at) >= 0)),
            _ => (Formula::residue(form, 3, &[1]), Box::new(move |at| value(at).rem_euclid(3) == 1)),
        };
    }
    if free < 3 && rng.u8(..3) == 0 {
        *fresh += 1;
        let var = *fresh;
        let (body, meaning) = random(rng, free + 1, depth - 1, fresh, &[names, &[var]].concat());
        // Up to twice a free variable, so that the witness can be longer than the tuple.
        let formula = Formula::exists(vec![var], Formula::all([Formula::at_most(x(var), x(0) * 2 + 3), body]));
        return (formula, Box::new(move |at| (0..=2 * at[0] + 3).any(|value| meaning(&[at, &[value]].concat()))));
    }
    let ((a, first), (b, second)) =
        (random(rng, free, depth - 1, fresh, names), random(rng, free, depth - 1, fresh, names));
    match rng.u8(..4) {
        0 => (Formula::all([a, b]), Box::new(move |at| first(at) && second(at))),
        1 => (Formula::any([a, b]), Box::new(move |at| first(at) || second(at))),
        2 => (Formula::iff(a, b), Box::new(move |at| first(at) == second(at))),
        _ => (!a, Box::new(move |at| !first(at))),
    }
}

#[test]
fn random_formulas_mean_what_they_say() {
    let mut compiled = 0;
    for numeration in numerations() {
        let arithmetic = Arithmetic::new(&numeration, Limits::nodes(60_000));
        for seed in 0..30 {
            let (formula, meaning) = random(&mut fastrand::Rng::with_seed(seed), 2, 2, &mut 1, &[0, 1]);
            let relation = match arithmetic.compile_over(&formula, &[0, 1]) {
                Err(Stop::TooLarge) => continue,
                other => other.unwrap(),
            };
            compiled += 1;
            let mirror = relation.renamed(&[1, 0], &arithmetic.limits).unwrap();
            for (a, b) in (0..25).flat_map(|a| (0..25).map(move |b| (a, 4 * b % 51))) {
                assert_eq!(
                    relation.contains(&numeration, &big(&[a, b])),
                    meaning(&[a, b]),
                    "{numeration} {seed} {a} {b}"
                );
                assert_eq!(mirror.contains(&numeration, &big(&[b, a])), meaning(&[a, b]));
            }
        }
    }
    assert!(compiled > 200, "{compiled}");
}

#[test]
fn sections_list_count_and_sum() {
    for numeration in numerations() {
        let arithmetic = Arithmetic::new(&numeration, Limits::nodes(1_000_000));
        // x0 + 2 x1 <= 3 x2: the free variables may be longer than the given one.
        let relation = arithmetic.compile(&Formula::at_most(x(0) + x(1) * 2, x(2) * 3)).unwrap();
        let whole = Section::new(&relation, &numeration, arithmetic.limits);
        assert_eq!(whole.tally(&[]).unwrap(), None);
        let section = whole.clone().with(2, &7u32.into());
        let expected: Vec<[i64; 2]> = (0..=21).flat_map(|a| (0..=(21 - a) / 2).map(move |b| [a, b])).collect();
        let mut listed = Vec::new();
        let flow = section.tuples(&[0, 1], &mut |tuple| {
            listed.push(tuple);
            Ok(ControlFlow::Continue(()))
        });
        assert!(flow.unwrap().is_continue());
        assert_eq!(listed, expected.iter().map(|pair| big(pair)).collect::<Vec<_>>());
        let tally = section.tally(&[(0, 5.into()), (1, (-1).into())]).unwrap().unwrap();
        assert_eq!(tally.count, BigInt::from(expected.len()));
        assert_eq!(tally.sum, BigInt::from(expected.iter().map(|[a, b]| 5 * a - b).sum::<i64>()));
        let huge = BigUint::from(10u32).pow(100);
        assert_eq!(whole.with(0, &(&huge * 3u32)).least(&[2, 1]).unwrap(), Some(vec![huge, 0u32.into()]));
    }
}

#[test]
fn the_learner_recovers_a_relation_from_a_box() {
    for numeration in numerations().take(4) {
        let arithmetic = Arithmetic::new(&numeration, Limits::nodes(100_000));
        let length = numeration.small_places().iter().position(|&place| place > 5000).unwrap();
        let points: Vec<u64> = (0..20_000).flat_map(|a| [a, 2 * a + 1]).collect();
        let learnt = learn(&arithmetic, 2, length, &points).unwrap().unwrap();
        assert_eq!(learnt.relation, arithmetic.compile(&Formula::equal(x(1), x(0) * 2 + 1)).unwrap(), "{numeration}");
    }
}

/// Witnesses that an automaton accepts, and that constraints on four variables tie to the others, go by antichains.
#[test]
fn wide_constraints_on_witnesses_mean_what_they_say() {
    let (mut rng, mut compiled) = (fastrand::Rng::with_seed(1), 0);
    for name in ["zeckendorf", "ostrowski sqrt(2)", "continued fraction 2,1"].repeat(8) {
        let numeration: Numeration = name.parse().unwrap();
        let arithmetic = Arithmetic::new(&numeration, Limits::nodes(1_000_000));
        let (slope, shift) = (rng.i64(1..3), rng.i64(0..4));
        let line = Formula::all([Formula::equal(x(3), x(2) * slope + shift), Formula::residue(x(2), 3, &[0, 1])]);
        let row = |rng: &mut fastrand::Rng| [rng.i64(1..3), -1, -rng.i64(1..3), 1, rng.i64(-4..5), rng.i64(0..4)];
        let rows = [row(&mut rng), row(&mut rng).map(|own| -own)];
        let tie = |row: &[i64; 6]| {
            let form = (0..4).map(|var| x(var) * row[var as usize]).sum::<Linear>() + row[4];
            if row[5] == 0 {
                Formula::equal(form, Linear::default())
            } else {
                Formula::at_most(Linear::default(), form)
            }
        };
        let witness = [Formula::of(&Arc::new(arithmetic.compile(&line).unwrap())), Formula::at_most(x(2), x(0))];
        let formula = Formula::exists(vec![2, 3], Formula::all(witness.into_iter().chain(rows.iter().map(tie))));
        // Two wide inequalities can have a huge automaton by any method.
        let Ok(relation) = arithmetic.compile_over(&formula, &[0, 1]) else { continue };
        compiled += 1;
        for (a, b) in (0..40).flat_map(|a| (0..60).map(move |b| (a, b))) {
            let holds = |row: &[i64; 6], y: i64| {
                let value = row[0] * a + row[1] * b + row[2] * y + row[3] * (slope * y + shift) + row[4];
                value == 0 || value > 0 && row[5] != 0
            };
            let expected = (0..=a).any(|y| y % 3 < 2 && rows.iter().all(|row| holds(row, y)));
            assert_eq!(relation.contains(&numeration, &big(&[a, b])), expected, "{name} {rows:?} {a} {b}");
        }
    }
    assert!(compiled >= 22, "{compiled}");
}
