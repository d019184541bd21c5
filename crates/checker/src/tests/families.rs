//! The reading of take-and-break games, against the interpreter's moves and the prover's reading.

use std::collections::BTreeSet;

use grundy_rules::take_break::TakeBreak;

use super::*;
use crate::families::Reading;

/// Whether the game is read. If it is, the families must give the interpreter's moves. It must be if the prover
/// recognises it, and with no larger measures, or some certificate would have checked too few heaps.
fn is_read(text: &str) -> bool {
    let game = game(text);
    let (reading, theirs) = (Reading::of(&game, &budget()), TakeBreak::of(&game));
    assert!(reading.is_ok() || theirs.is_none(), "{text}: {:?}", reading.err());
    let Ok(reading) = reading else { return false };
    for heap in reading.least..14 {
        let sizes = |parts: &[Vec<Int>]| {
            let mut sizes: Vec<u64> = parts.iter().filter_map(|part| part[0].to_u64().filter(|&n| n > 0)).collect();
            sizes.sort();
            sizes
        };
        let moves = game.moves(&[heap.into()], &budget()).unwrap();
        let mut described = BTreeSet::new();
        for family in reading.families.iter().filter(|family| heap >= family.from) {
            let all =
                tuples(family.parts, heap).map(|tuple| tuple.iter().map(|n| vec![n + &Int::ONE]).collect::<Vec<_>>());
            let all = all.map(|parts| sizes(&parts)).filter(|sizes| !family.unequal || sizes[0] != sizes[1]);
            described.extend(all.filter(|sizes| family.takes(heap).any(|k| k + sizes.iter().sum::<u64>() == heap)));
        }
        assert_eq!(described, moves.iter().map(|found| sizes(&found.parts)).collect(), "heap {heap} of {text}");
    }
    if let Some(theirs) = theirs {
        let most = |all: Vec<[u64; 3]>| [0, 1, 2].map(|index| all.iter().map(|own| own[index]).max());
        let ours =
            reading.families.iter().map(|f| [f.parts as u64 + u64::from(f.unequal), f.last.unwrap_or(f.first), f.from]);
        let other =
            theirs.families.iter().map(|f| [f.parts as u64 + u64::from(f.unequal), f.last.unwrap_or(f.first), f.from]);
        let (ours, other) = (most(ours.collect()), most(other.collect()));
        assert!(ours.iter().zip(other).all(|(own, other)| *own <= other), "{text}: {ours:?} {other:?}");
        assert_eq!(reading.least, theirs.least);
    }
    true
}

#[test]
fn every_code_is_read() {
    let mut rng = fastrand::Rng::with_seed(1);
    let random = (0..30).map(|_| {
        let [head, tail] = [1..5, 0..4].map(|sizes| (0..rng.u32(sizes)).map(|_| rng.digit(16)).collect::<String>());
        format!("{}.{head}[{tail}]", 4 * rng.u32(0..3)).replace("[]", "")
    });
    let long = format!("0.[3{}]", "0".repeat(60));
    for code in random.chain(["subtract:1,5..300,1000000", "all-but:2,4,999", &long].map(String::from)) {
        assert!(is_read(&grundy_rules::code::to_rules(&code).unwrap().unwrap().rules.replace("; ", " ")), "{code}");
    }
    assert!(is_read("position n; move (n - k) for k in 1..n if k % 2 == 0 or k % 3 == 0"));
}

#[test]
fn near_misses_are_not_read() {
    for rules in [
        "; move (n - k) for k in 0..2",
        "; move (n - 1) if n != 1000000",
        "; move (n - 1) if n % 2 == 0",
        "; move (n - 1); move (n + 1) if n == 1000000",
        "; move ()",
        "; move (n - k) for k in 1..n if ispow(k, 2)",
        "; move (i) + (n - i) for i in 1..min(n - 1, 1000)",
        "; move (i) + (n - i) for i in 1..n - 1 if 2i != n or n < 1000",
        "; move (1) + (1) + (1) + (n - 4)",
        " where n != 1000000; move (n - 1)",
        ", m; move (n - 1, m)",
    ] {
        assert!(!is_read(&format!("position n{rules}")), "{rules}");
    }
}

#[test]
fn random_rules_are_read_exactly_or_not_at_all() {
    let mut rng = fastrand::Rng::with_seed(2);
    let choices = [
        "|| where n >= 1|; end if n <= #",
        "(n - k)|(n - 2k - #)|()|(i) + (n - k - i)|(i - #) + (n - k - i)|(i) + (k) + (n - # - i - k)|(i) + (n - # - i)",
        "#..#|1..n|{#, #}|1..min(n, #)",
        "0..n|1..n - k|#..(n - k) // 2|0..(n - k - #) // 2|k..n|0..n - #",
        "true|true|k % 3 != #|k not in {#, #}|2i != n - k|n > # + 4|i < n - k - i|k == # or k > #|n == k",
    ];
    let read = (0..300).filter(|_| {
        let [head, target, k, i, guard] = choices.map(|all| rng.choice(all.split('|').collect::<Vec<_>>()).unwrap());
        let text = format!("position n{head}; move {target} for k in {k} for i in {i} if {guard}");
        is_read(&text.chars().map(|c| if c == '#' { rng.digit(4) } else { c }).collect::<String>())
    });
    let read = read.count();
    assert!(read > 100, "{read}");
}
