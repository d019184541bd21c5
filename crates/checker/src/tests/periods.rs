//! Periods, true and false.

use grundy_rules::reference::Reference;

use super::*;
use crate::families::Reading;
use crate::period::{Argument, Period, obeys_mex};

fn rules(code: &str) -> String {
    let text = grundy_rules::code::to_rules(code).map_or(code.to_owned(), |code| code.unwrap().rules);
    text.lines().filter(|line| !line.starts_with('#')).collect::<Vec<_>>().join("; ")
}

fn values(rules: &str, count: u64) -> Vec<u64> {
    let game = game(rules);
    let mut reference = Reference::new(&game, &budget());
    (0..count).map(|heap| reference.grundy(&[heap.into()]).unwrap()).collect()
}

/// A certificate of the pattern that starts with the true values.
fn claimed(rules: &str, [preperiod, period, saltus, checked]: [u64; 4], argument: &str) -> String {
    let values: String = values(rules, preperiod + period).iter().map(|value| format!(" {value}")).collect();
    certificate(
        rules,
        &format!("theorem 1; period {preperiod} {period} {saltus}; checked {checked}; by {argument}; values{values}"),
    )
}

/// Nim, in two families whose step does not divide its period.
const HALVES: &str = "position n; move (n - 2k) for k in 1..n; move (n - 2k - 1) for k in 0..n";

#[test]
fn each_theorem_needs_exactly_its_heaps() {
    let rows = [
        ("0.77", [71, 12, 0, 168], "repetition"),
        ("subtract:1,3,4", [0, 7, 0, 12], "repetition"),
        ("0.F", [0, 2, 0, 10], "repetition"),
        ("0.[03]", [0, 2, 1, 10], "growth"),
        ("0.[30]", [0, 2, 0, 6], "repetition"),
        ("play misere; position n; move (n - k) for k in 1..3", [0, 4, 0, 8], "repetition"),
        ("play misere; position n; move () if n == 1; move (n - 1) if n > 1", [0, 2, 0, 4], "repetition"),
        ("position n; move (n - 1); move (n - 3) if n >= 20", [0, 2, 0, 22], "repetition"),
        ("position n; move (n - 1); move (i) + (n - 1 - i) for i in 1..(n - 2) // 2", [0, 2, 0, 10], "repetition"),
        ("all-but:2,4", [0, 6, 2, 28], "growth"),
        (HALVES, [0, 1, 1, 5], "growth"),
        (
            &format!("{}; move (i) + (n - 9 - i) for i in 1..n - 10 if n >= 20", rules("4.[3]")),
            [1, 4, 4, 28],
            "covering 2 1",
        ),
        ("0.3F", [0, 6, 3, 24], "covering 1 1"),
        ("0.8", [1, 3, 1, 10], "covering 1 0"),
        ("0.A8", [1, 4, 2, 13], "covering 1 0"),
        ("4.[3]", [1, 4, 4, 13], "covering 2 1"),
    ];
    for (code, [preperiod, period, saltus, least], argument) in rows {
        let with = |checked| claimed(&rules(code), [preperiod, period, saltus, checked], argument);
        expect(&with(least), "");
        assert!(complaint(&with(least - 1)).is_some(), "{code}");
    }
}

#[test]
fn wrong_values_and_wrong_arguments() {
    let kayles = claimed(&rules("0.77"), [71, 12, 0, 168], "repetition");
    expect(&kayles.replace("values 0 1 2 3 1 4", "values 0 1 2 3 1 2"), "heap 5 does not");
    expect(&kayles.replace("values 0 1 2 3 1 4", "values 0 1 2 3 1 5"), "heap 5 does not");
    expect(&kayles.replace("by repetition", "by growth"), "not met");
    expect(&kayles.replace("by repetition", "by covering 1 0"), "does not apply");
    expect(&kayles.replace("by repetition", "by faith"), "unknown");
    expect(&kayles.replace("play normal", "play misere"), "do not decide a sum");
    expect(&kayles.replace("period 71", "period 70"), "must end with");
    expect(&kayles.replace("period 71 12", "period 83 0"), "must end with");
    expect(&claimed(HALVES, [0, 1, 1, 30], "repetition"), "not met");
    expect(&claimed(&rules("0.77"), [70, 12, 0, 168], "repetition"), "heap 82 does not");
    expect(&claimed(&rules("0.[3]"), [0, 1, 1, 30], "repetition"), "not met");
    expect(&claimed(&rules("4.[3]"), [1, 4, 4, 40], "growth"), "not met");
    expect(&claimed(&rules("4.[3]"), [1, 4, 4, 40], "covering 3 1"), "does not apply");
    expect(&claimed("position n; move (n - k) for k in 1..n // 2", [0, 1, 0, 9], "repetition"), "not those of");
    expect(
        &certificate(
            "position n where n > 0; move (n - 1)",
            "theorem 1; period 0 2 0; checked 9; by repetition; values 0 0",
        ),
        "no position",
    );
}

#[test]
fn each_condition_of_a_covering_is_needed() {
    let (nim, lasker) = (rules("0.[3]"), rules("4.[3]"));
    let unequal = format!("{nim}; move (i) + (n - 2 - i) for i in 1..(n - 3) // 2");
    expect(&claimed(&unequal, [0, 1, 1, 30], "covering 1 0"), "does not apply");
    expect(&claimed(&format!("play misere; {nim}"), [2, 1, 1, 30], "covering 1 1"), "does not apply");
    expect(&claimed(&lasker, [1, 4, 4, 40], "covering 1 1"), "lacks an option");
    // The values 0, 1, 2, 4, 3 and 5 before the period could have the nim-sum 7.
    expect(&claimed(&lasker, [6, 4, 4, 40], "covering 2 3"), "too few");
    expect(&claimed(&lasker, [6, 4, 4, 40], "covering 2 4"), "lacks an option");
}

/// Condition 3 of Theorem 3, word for word.
fn some_carry_fits(rules: &Reading, pattern: &Period) -> bool {
    let (e, value) = (pattern.preperiod, |heap: u64| pattern.value(&heap.into()).to_i64().unwrap());
    let fits = |parts: &[u64], take: u64| {
        let excess = parts.iter().map(|&part| value(part)).sum::<i64>() - value(parts.iter().sum::<u64>() + take);
        let allowed = |bit: u32| {
            let moves = |part: u64| part >= e && bit >= pattern.saltus.trailing_zeros();
            let ones = parts.iter().filter(|&&part| !moves(part) && value(part) >> bit & 1 == 1).count();
            let open = parts.iter().filter(|&&part| moves(part)).count();
            if (excess / 2) >> bit & 1 == 1 { ones + open >= 2 } else { ones < 2 }
        };
        excess >= 0 && excess % 2 == 0 && (0..12).all(allowed)
    };
    rules.families.iter().any(|family| {
        let parts = tuples(family.parts, e + pattern.period - 1);
        let parts = parts.map(|tuple| tuple.iter().map(|part| part.to_u64().unwrap() + 1).collect::<Vec<_>>());
        let mut regular = parts.filter(|parts| parts.iter().any(|&part| part >= e));
        regular.any(|parts| family.takes(150).any(|take| fits(&parts, take)))
    })
}

#[test]
fn carries_are_those_of_the_theorem() {
    let (mut rng, mut found) = (fastrand::Rng::with_seed(5), [0; 2]);
    for code in ["0.2", "0.04", "0.8", "0.008", "4.0", "0.[2]", "0.[004]", "0.[00008]", "0.[0000002]", "0.[00000004]"] {
        let rules = Reading::of(&game(&rules(code)), &budget()).unwrap();
        for _ in 0..150 {
            let (preperiod, period, saltus) = (rng.u64(1..4), rng.u64(1..4), rng.choice([1, 2, 3, 4, 8]).unwrap());
            let values = (0..preperiod + period).map(|_| rng.u32(..16)).collect();
            let pattern = Period { preperiod, period, saltus, checked: 0, argument: Argument::Growth, values };
            let fits = pattern.carry_fits(&rules, preperiod as usize, &budget()).unwrap();
            assert_eq!(fits, some_carry_fits(&rules, &pattern), "{code}: {preperiod} {saltus} {:?}", pattern.values);
            found[usize::from(fits)] += 1;
        }
    }
    assert!(found.iter().all(|&count| count > 100), "{found:?}");
}

/// Offers the wrong values that a skipped or an invented split would hide: one that no early split reaches, and the
/// next that none reaches.
#[test]
fn a_wrong_value_is_seen_where_a_mask_skips_splits() {
    for code in ["0.16", "0.6", "0.106", "0.04", "position n; move (i) + (n - i) for i in 1..(n - 1) // 2"] {
        let (rules, mut values) = (Reading::of(&game(&rules(code)), &budget()).unwrap(), Vec::<u32>::new());
        for heap in 0..520 {
            // For each value, the least first part of an option that has it.
            let mut first = [None; 256];
            for (family, take) in rules.families.iter().flat_map(|own| own.takes(heap as u64).map(move |k| (own, k))) {
                let rest = heap - take as usize;
                let parts = match family.parts {
                    2 => 1..rest.saturating_sub(family.unequal.into()) / 2 + 1,
                    _ => 0..usize::from(family.parts == rest.min(1)),
                };
                for part in parts {
                    let least = &mut first[(values[part] ^ values[rest - part]) as usize];
                    *least = Some(least.unwrap_or(part).min(part));
                }
            }
            let mut missing = (0..256).filter(|&value| first[value].is_none());
            let (mex, next) = (missing.next().unwrap(), missing.next().unwrap());
            let late =
                (0..mex).filter(|&value| first[value] > Some(64) && first[..value].iter().max() < Some(&first[value]));
            for wrong in late.chain(Some(next).filter(|_| mex == 0 || heap < 150)) {
                let error = obeys_mex(&rules, &[&values[..], &[wrong as u32]].concat(), &budget()).expect_err(code);
                assert!(error.to_string().contains(&format!("heap {heap} does not")), "{code}: {error}");
            }
            values.push(mex as u32);
        }
        obeys_mex(&rules, &values, &budget()).unwrap();
    }
}

/// Offers every short pattern that the first values show, with every `L` up to where it breaks.
#[test]
fn a_pattern_that_breaks_is_never_accepted() {
    let (mut rng, mut offered) = (fastrand::Rng::with_seed(7), 0);
    for round in 0..60 {
        let digits: String = (0..rng.usize(1..4)).map(|_| format!("{:X}", rng.u8(..[4, 8, 16][round % 3]))).collect();
        let rules = rules(&format!("0.{digits}{}", rng.choice(["", "", "[3]", "[03]", "[7]"]).unwrap()));
        let (game, truth) = (game(&rules), values(&rules, 26));
        for (preperiod, period) in (0..4).flat_map(|preperiod| (1..7).map(move |period| (preperiod, period))) {
            let Some(saltus) = truth[preperiod + period].checked_sub(truth[preperiod]) else { continue };
            let Some(breaks) = (preperiod + period..26).find(|&n| truth[n] != truth[n - period] + saltus) else {
                continue;
            };
            let coverings =
                [1, 2].into_iter().flat_map(|block| (0..3).map(move |floor| Argument::Covering { block, floor }));
            for argument in [Argument::Repetition, Argument::Growth]
                .into_iter()
                .chain(coverings.filter(|_| saltus > 0 && breaks > 2 * period))
            {
                let values = truth[..preperiod + period].iter().map(|&value| value as u32).collect();
                let (preperiod, period, checked) = (preperiod as u64, period as u64, breaks as u64);
                let found = Period { preperiod, period, saltus, checked, argument, values }.check(&game, &budget());
                assert!(found.is_err(), "{rules}: {preperiod} {period} {saltus} breaks at {breaks}");
                offered += 1;
            }
        }
    }
    assert!(offered > 1000, "{offered}");
}

#[test]
fn claims_from_a_period_with_a_saltus_or_exceptions() {
    let claim = |text: String, formula: &str, method: &str| {
        text.replace("\nend\n", &format!("\nclaim c\nformula {formula}\nholds\nby {method}\nusing 1\nend\n"))
    };
    let lasker = || claimed(&rules("4.[3]"), [1, 4, 4, 21], "covering 2 1");
    let formula = "G == if n % 4 == 3 then n + 1 else if n % 4 == 0 and n > 0 then n - 1 else n";
    expect(&claim(lasker(), formula, "automata 2 from 1"), "");
    expect(&claim(lasker(), &formula.replace(" and n > 0", ""), "automata 2 from 1"), "does not follow");
    expect(&claim(lasker(), "P iff n == 0", "automata 2 from 1"), "");
    expect(&claim(lasker(), "G(0) == 0 and G(4) == 3 and G(999) == 1000", "evaluation"), "");
}
