//! Counts of sums of heaps, and counts by the value of an expression.

mod common;

use std::collections::BTreeMap;

use common::*;
use grundy::{Basis, Error, Game, Int, Kind, Query};
use grundy_rules::reference::Reference;

fn query(formula: &str, to: &str, won: bool, modulus: Option<u64>) -> Query {
    let mut query = Query::new(formula);
    query.to = to.split(',').map(|to| grundy_rules::parse_number("to", to).unwrap()).collect();
    (query.won, query.modulus) = (won, modulus.map(Int::from));
    query
}

#[track_caller]
fn sums(game: &Game, heaps: u64, unordered: bool, query: &Query) -> Int {
    game.count_heaps(heaps, unordered, query, &brief(20_000)).unwrap().count.unwrap()
}

fn by(game: &Game, formula: &str, to: &str, term: &str) -> grundy::Result<(String, Basis)> {
    let mut query = if to.is_empty() { Query::new(formula) } else { query(formula, to, false, None) };
    query.by = Some(term.to_owned());
    let count = game.count(&query, &brief(20_000))?;
    let show = |group: grundy::Group| {
        format!("{}:{}", group.value, group.count.map_or("inf".to_owned(), |count| count.to_string()))
    };
    Ok((count.by.unwrap().into_iter().map(show).collect::<Vec<_>>().join(" "), count.basis))
}

#[test]
fn project_euler() {
    assert_eq!(sums(&corpus("problems/euler-550"), 5, false, &query("true", "10", true, None)), 40085.into());
    let board = corpus("problems/euler-649");
    for (coins, side, won) in [(1, "2", 4), (2, "2", 40), (3, "8", 450_304)] {
        assert_eq!(sums(&board, coins, false, &query("true", side, true, None)), won.into());
    }
    assert_eq!(sums(&board, 100, false, &query("true", "10000018", true, Some(1_000_000_000))), 924_668_016.into());
    // Nim at (n, 2n, 3n) is problem 301; here all three heaps are free.
    assert_eq!(
        sums(&builtin("nim"), 3, false, &query("true", "2^100 - 1", false, None)),
        grundy_rules::parse_number("", "2^200").unwrap()
    );
}

#[test]
fn independent_parts_of_a_move_are_not_tried_in_pairs() {
    // Trying each pair of divisors would take five times this work.
    let count = corpus("problems/euler-550").count_heaps(2, false, &query("true", "10^5", false, None), &brief(200));
    let factors = |n: u64| {
        (2..=n.isqrt()).fold((n, 0), |(rest, count), d| {
            let times = (1..).take_while(|&times| rest.is_multiple_of(d.pow(times))).count() as u32;
            (rest / d.pow(times), count + times)
        })
    };
    // Two piles cancel if they have equally many prime factors.
    let mut counts = BTreeMap::<u32, u64>::new();
    (2..=100_000).map(factors).for_each(|(rest, count)| *counts.entry(count + u32::from(rest > 1)).or_default() += 1);
    assert_eq!(count.unwrap().count, Some(counts.values().map(|count| count * count).sum::<u64>().into()));
}

/// The lost and the won sums of three of these values.
fn triples(values: &[u64], unordered: bool) -> [Int; 2] {
    let (mut counts, from) = ([0u64; 2], |index: usize| if unordered { index } else { 0 });
    for i in 0..values.len() {
        for j in from(i)..values.len() {
            (from(j)..values.len()).for_each(|k| counts[usize::from(values[i] ^ values[j] != values[k])] += 1);
        }
    }
    counts.map(Int::from)
}

#[test]
fn sums_and_groups_agree_with_the_reference() {
    let apart = [
        "position a, b, c where b != 2\nmove (a - k, b, c) for k in 1..2\nmove (a, b - 1, c - k) for k in 0..c",
        "position a, b, c symmetric\nmove (a - k * k, b, c) for k in 1..a",
        "position a, b\nmove (a - 1, b) if b > 1\nmove (a, b - 2)",
        "position a, b\nend if a == 2\nmove (a - 1, b)\nmove (a, b - 2)",
    ];
    let games = (0..120).map(grundy_tables::random::game).chain(apart.map(String::from)).map(|text| rules(&text));
    let mut counted = 0;
    for (game, formula) in games
        .filter(|game| !game.is_misere())
        .flat_map(|game| ["true", "a % 3 != 1", "a >= 2", "N"].map(|own| (game.clone(), own)))
    {
        let (mut reference, side) = (Reference::new(game.rules(), &ample()), [39, 5, 2][game.coordinates().len() - 1]);
        let valued = positions(&game, 40)
            .into_iter()
            .map(|position| (position[0].to_u64().unwrap(), reference.grundy(&position).unwrap()));
        let holds = |&(a, value): &(u64, u64)| match formula {
            "N" => value > 0,
            "a >= 2" => a >= 2,
            other => other == "true" || a % 3 != 1,
        };
        let values: Vec<u64> = valued.filter(holds).map(|own| own.1).collect();
        for unordered in [false, true] {
            let found =
                [false, true].map(|won| sums(&game, 3, unordered, &query(formula, &side.to_string(), won, None)));
            assert_eq!(found, triples(&values, unordered), "{formula}\n{}", game.source());
        }
        let mut groups = BTreeMap::<u64, u64>::new();
        values.iter().for_each(|&value| *groups.entry(value).or_default() += 1);
        let expected = groups.iter().map(|(value, count)| format!("{value}:{count}")).collect::<Vec<_>>().join(" ");
        for term in ["G", "G + 0 * a"] {
            assert_eq!(
                by(&game, formula, &side.to_string(), term).unwrap().0,
                expected,
                "{formula}\n{}",
                game.source()
            );
        }
        counted += 1;
    }
    assert_floor(counted, 400);
}

#[test]
fn a_period_counts_as_a_table_does() {
    const TO: u64 = 4_300_003;
    for (name, low) in
        [("kayles", 0), ("nim", 1234), ("lasker", 1), ("all-but:2,4", 77), ("0.3F", 0), ("subtract:2,5,7", TO - 9)]
    {
        let (game, mut counts) = (builtin(name), vec![0u128; 1 << 23]);
        let asked = query(&format!("n >= {low}"), &TO.to_string(), false, None);
        game.table(&[TO], Kind::Grundy, &ample())
            .unwrap()
            .each(|heap, value| counts[value as usize] += u128::from(heap[0] >= low));
        let pairs = game.count_heaps(2, false, &asked, &ample()).unwrap();
        assert_eq!(
            (pairs.count, pairs.basis),
            (Some(counts.iter().map(|count| count * count).sum::<u128>().into()), Basis::Theorem),
            "{name}"
        );
        // Pairs cannot tell one order of the values from another, and triples can.
        let mut terms: Vec<i128> = counts.iter().map(|&count| count as i128).collect();
        for half in (0..23).map(|bit| 1 << bit) {
            for block in terms.chunks_mut(2 * half) {
                (0..half).for_each(|i| {
                    (block[i], block[i + half]) = (block[i] + block[i + half], block[i] - block[i + half])
                });
            }
        }
        assert_eq!(
            sums(&game, 3, false, &asked),
            (terms.iter().map(|term| term.pow(3)).sum::<i128>() >> 23).into(),
            "{name}"
        );
    }
}

#[test]
fn groups_by_a_theorem() {
    let (wythoff, theorem) = (builtin("wythoff"), |text: &str| Ok((text.to_owned(), Basis::Theorem)));
    assert_eq!(by(&wythoff, "P", "", "min(a, 3) - 1"), theorem("-1:1 0:1 1:1 2:inf"));
    assert_eq!(
        by(&builtin("subtract:1,2"), "true", "3 * 10^30", "G"),
        theorem(&format!("0:1{0}1 1:1{0}0 2:1{0}0", "0".repeat(29)))
    );
    let (by_parity, basis) = by(&builtin("twin-two"), "true", "2^20 - 1", "G % 2").unwrap();
    assert_eq!((&by_parity[..], basis), ("0:549755813888 1:549755813888", Basis::Theorem));
    assert!(matches!(by(&wythoff, "P", "", "a"), Err(Error::Limit(_))));
    for to in ["5", "10^9"] {
        assert!(matches!(by(&builtin("nim"), "true", to, "G(n - 1) % 2"), Err(Error::Input(_))), "{to}");
    }
}

#[test]
fn an_automaton_counts_as_a_table_does() {
    // No automaton follows `gcd`, which leaves the second count to a table.
    for (name, formula, to) in
        [("twin-two", "a != 5", "2100,2222"), ("nim-3", "a <= b + c", "170"), ("nim", "n % 3 == 1", "4200000")]
    {
        let (game, first) = (builtin(name), builtin(name).coordinates()[0].clone());
        let count = |formula: &str| game.count_heaps(3, true, &query(formula, to, true, None), &ample()).unwrap();
        let (proved, tabled) = (count(formula), count(&format!("{formula} and gcd({first}, {first} + 1) == 1")));
        assert_eq!((proved.basis, tabled.basis, proved.count), (Basis::Theorem, Basis::Table, tabled.count), "{name}");
    }
    // Of three odd heaps the nim-sum is odd, and of four it is 0 once in 2^99 times.
    let lost = |heaps| sums(&builtin("nim"), heaps, false, &query("n % 2 == 1", "2^100", false, None));
    assert_eq!([lost(3), lost(4)], [Int::ZERO, grundy_rules::parse_number("", "2^297").unwrap()]);
}
