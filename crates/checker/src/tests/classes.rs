//! Classes of equal value, and nim-sums outside base 2.

use grundy_rules::eval::Oracle;
use grundy_rules::ir::Measure;
use grundy_rules::reference::Reference;

use super::*;

/// A certificate that gives the heaps from 0 on these classes, and has these of them in level 0.
fn of_classes(moves: &str, classes: &[usize], is_cold: impl Fn(usize) -> bool) -> String {
    let pairs: Vec<String> = classes.iter().enumerate().map(|(heap, class)| format!("({heap}, {class})")).collect();
    let cold: Vec<String> = (0..classes.len()).filter(|&heap| is_cold(heap)).map(|heap| heap.to_string()).collect();
    let automata = format!("classes: (n, g) in {{{}}}; level 0: n in {{{}}}", pairs.join(", "), cold.join(", "));
    certificate(
        &rules(moves, classes.len()),
        &format!("theorem 1; numeration {BINARY}; ranking {BINARY}; rank n; {automata}"),
    )
}

fn rules(moves: &str, heaps: usize) -> String {
    format!("position n where n < {heaps}; {moves}")
}

#[test]
fn each_obligation_is_needed() {
    let (nim, take) = ("move (m) for m in 0..n - 1", "move (n - 1)");
    for (moves, classes, words) in [
        (nim, &[0, 1, 2][..], ""),
        (take, &[0, 1, 0, 1], ""),
        (nim, &[0, 1, 1], "may keep the value"),
        (nim, &[0, 0], "may keep the value"),
        (take, &[1, 2], "two equal lower ones"),
        (take, &[0, 1, 0, 2], "a lower one alone"),
        ("move (0) if n == 1", &[0, 1, 1], "different lower classes"),
        (&format!("{nim}; move (1) + (2) if n == 3"), &[0, 1, 2, 3], ""),
        ("move (m) for m in 0..n - 1 if n < 3; move (0) if n == 3; move (2) if n == 3", &[0, 1, 2, 1], ""),
        (
            &format!("{nim} if n < 4; move (m) for m in 0..2 if n == 4; move (1) + (2) if n == 4"),
            &[0, 1, 2, 3, 3],
            "different",
        ),
        (&format!("{nim} if n < 4; move (0) if n == 4; move (2) + (3) if n == 4"), &[0, 1, 2, 3, 1], "may keep"),
        ("move (0) + (0) + (0) if n > 0", &[0, 1], "at most two parts"),
        (&format!("play misere; {nim}"), &[0, 1], "normal play"),
    ] {
        expect(&of_classes(moves, classes, |heap| classes[heap] == 0), words);
    }
    expect(&of_classes(nim, &[0, 1], |_| true), "another class");
    expect(&of_classes(take, &[0, 1, 0], |heap| heap == 0), "lacks");
    let given =
        |classes| format!("theorem 1; numeration {BINARY}; ranking {BINARY}; classes: {classes}; level 0: true");
    expect(&certificate("position n", &given("n > 0 and g == 0")), "no class");
    expect(&certificate("position n", &given("g <= 1")), "two classes");
}

#[test]
fn accepted_classes_are_those_of_the_values() {
    let (mut rng, mut accepted, mut wrong) = (fastrand::Rng::with_seed(1), 0, 0);
    for _ in 0..400 {
        let triples = (0..6).flat_map(|n| (0..n).flat_map(move |a| (0..=a).map(move |b| (n, a, b))));
        let moves: Vec<String> = triples
            .filter(|(_, _, b)| rng.u8(..8) < if *b == 0 { 6 } else { 2 })
            .map(|own| format!("{own:?}"))
            .collect();
        let moves = format!("move (a) + (b) for (m, a, b) in {{{}}} if m == n", moves.join(", "));
        let (game, budget) = (game(&rules(&moves, 6)), budget());
        let mut reference = Reference::new(&game, &budget);
        let values: Vec<Int> =
            (0..6).map(|n| reference.measure(Measure::Grundy, &[n.into()]).unwrap().unwrap()).collect();
        let first = |value: &Int| values.iter().position(|own| own == value).unwrap();
        let mut classes: Vec<usize> = values.iter().map(first).collect();
        (0..rng.u8(..3)).for_each(|_| classes[rng.usize(1..6)] = rng.usize(..6));
        let is_true = (0..6).all(|a| (0..6).all(|b| (classes[a] == classes[b]) == (values[a] == values[b])));
        let is_accepted = complaint(&of_classes(&moves, &classes, |heap| classes[heap] == 0)).is_none();
        assert!(is_true || !is_accepted, "{moves}: {classes:?}");
        (accepted, wrong) = (accepted + u32::from(is_accepted), wrong + u32::from(!is_true));
    }
    assert!(accepted >= 50 && wrong >= 100, "{accepted} accepted, {wrong} wrong");
}

#[test]
fn small_values_are_summed_in_any_base() {
    let base_3 = |rules, function| {
        certificate(rules, &format!("theorem 1; numeration 3 from 1; ranking {BINARY}; rank n; function: {function}"))
    };
    let rules = "position n where n <= 3; move (m) for m in 0..n - 1; move (1) + (2) if n == 3";
    expect(&base_3(rules, "n < 3 and g == n or n == 3 and g == 4"), "");
    expect(&base_3(rules, "n <= 3 and g == n"), "keeps the value");
    expect(&base_3("position n; move (m) + (0) for m in 0..n - 1", "g == n"), "values below 16");
}
