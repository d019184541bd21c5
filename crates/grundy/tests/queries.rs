//! Questions that people have posted, and sums of many heaps.

mod common;

use std::ops::ControlFlow;

use common::*;
use grundy::{Basis, Error, Game, Int, Query};
use num_bigint::BigInt;

fn query(formula: &str, variables: &[&str], sum: Option<&str>) -> Query {
    let mut query = Query::new(formula);
    (query.variables, query.sum) = (variables.iter().map(|&name| name.to_owned()).collect(), sum.map(str::to_owned));
    query
}

fn list(game: &Game, formula: &str, skip: u64, most: usize) -> String {
    let mut rows = Vec::new();
    let mut keep = |tuple: &[Int]| {
        rows.push(format!("{tuple:?}"));
        if rows.len() < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    game.list(&Query::new(formula), true, &ample()).unwrap().each(&skip.into(), &ample(), &mut keep).unwrap();
    rows.join(" ")
}

#[test]
fn posted_problems_get_their_answers() {
    let count = |file, query| corpus(file).count(&query, &ample()).unwrap();
    assert_eq!(count("problems/aime-2024", Query::new("P and 1 <= n <= 2024")).count, Some(809.into()));
    assert_eq!(
        count("published/nim-3", query("1 <= n <= 2**30 and P(n, 2n, 3n)", &["n"], None)).count,
        Some(2_178_309.into())
    );
    assert_eq!(list(&builtin("wythoff"), "P and a == 100", 0, 9), "[100, 162]");
    assert_eq!(list(&corpus("problems/ege-2021"), "a == 7 and b <= 69 and remoteness == 3", 0, 9), "[7, 31] [7, 34]");
    assert_eq!(count("problems/euler-306", Query::new("N and 1 <= n <= 10**6")).count, Some(852_938.into()));
    let triples = count("problems/euler-260", query("P and a <= b <= c <= 1000", &[], Some("a + b + c")));
    assert_eq!((triples.sum, triples.basis), (Some(167_542_057.into()), Basis::Table));
    let heaps = builtin("subtract-square").count_heaps(3, true, &Query::new("n <= 100000"), &ample()).unwrap();
    assert_eq!(heaps.count, Some(2_586_528_661_783i64.into()));
}

#[test]
fn nested_quantifiers_are_summed_at_any_size() {
    // The least winning move is the last Zeckendorf term, unless that is the whole heap.
    let game = builtin("fibonacci-nim");
    let sum = |formula| game.count(&query(formula, &["m", "k"], Some("k")), &ample()).unwrap();
    let least = sum("1 <= k < m <= 10**18 and P(m - k, 2k) and forall j in 1..k - 1: N(m - j, 2j)");
    assert_eq!(least, sum("k < m <= 10**18 and k == zeck_low(m)"));
    assert_eq!((least.count, least.basis), (Some((10i64.pow(18) - 86).into()), Basis::Theorem));

    // Below a power of two, any two heaps have exactly one partner.
    let side: BigInt = BigInt::from(1) << 333;
    let nim = builtin("nim-3").count(&query("P and max(a, b, c) < 2**333", &[], Some("a + b + c")), &ample()).unwrap();
    assert_eq!(nim.sum, Some((side.pow(2) * (&side - 1u8) * 3u8 / 2u8).into()));
}

#[test]
fn a_question_without_a_bound_is_decided_or_refused() {
    assert_eq!(builtin("wythoff").count(&Query::new("P"), &ample()).unwrap().count, None);
    assert_eq!(builtin("all-but:3,6").count(&Query::new("P"), &ample()).unwrap().count, Some(3.into()));
    let refusal = builtin("subtract-square").count(&Query::new("P"), &ample()).unwrap_err();
    assert!(
        matches!(refusal, Error::Limit(grundy::Limit::Remediable { remedy: grundy::Remedy::Bound, .. })),
        "{refusal}"
    );
    let hidden = builtin("subtract-square").count(&Query::new("n <= 9 and exists m: P(m) and m > n * 10**9"), &ample());
    assert!(matches!(hidden, Err(Error::Limit(_))));
    assert_eq!(list(&builtin("subtract-square"), "P", 2, 3), "[5] [7] [10]");
    assert_eq!(
        list(&builtin("wythoff"), "P and a <= b", 10u64.pow(18), 1),
        "[1618033988749894848, 2618033988749894848]"
    );
}

#[test]
fn sums_of_heaps_are_counted_as_by_hand() {
    let game = builtin("kayles");
    let table = game.table(&[9], grundy::Kind::Grundy, &ample()).unwrap();
    let count = |heaps, unordered, modulus: Option<i64>| {
        let mut query = Query::new("1 <= n <= 9");
        query.modulus = modulus.map(Int::from);
        game.count_heaps(heaps, unordered, &query, &ample()).unwrap().count.unwrap()
    };
    for (heaps, unordered) in (0..=5).flat_map(|heaps| [(heaps, false), (heaps, true)]) {
        let tuples = (0..9u64.pow(heaps))
            .map(|index| (0..heaps).map(|place| index / 9u64.pow(place) % 9 + 1).collect::<Vec<u64>>());
        let lost = |tuple: &Vec<u64>| tuple.iter().fold(0, |sum, &heap| sum ^ table.get(&[heap]).unwrap()) == 0;
        let expected = tuples.filter(|tuple| !unordered || tuple.is_sorted()).filter(lost).count();
        assert_eq!(count(heaps.into(), unordered, None), expected.into(), "{heaps} {unordered}");
    }
    for (heaps, unordered) in [(1001, false), (10u64.pow(12), true), (10u64.pow(12) + 1, true)] {
        for modulus in [1, 12, 1_000_000_000, 1_000_000_007] {
            assert_eq!(
                count(heaps, unordered, Some(modulus)),
                count(heaps, unordered, None).div_mod(&modulus.into()).unwrap().1
            );
        }
    }
    // Kayles has period 12 from heap 71, so 12 more heaps always add as many of each value.
    let single =
        |to: &str| game.count_heaps(2, false, &Query::new(&format!("{to} - 12 < n <= {to}")), &ample()).unwrap();
    assert_eq!((single("10**18").count, single("10**18").basis), (single("1000").count, Basis::Theorem));
}
