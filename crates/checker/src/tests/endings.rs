//! For each obligation of a game with draws, and of a quotient, a certificate that fails only that one.

use super::*;

/// The ranks are a condition on the coordinates and `g`.
fn ranked(rules: &str, ranks: &str, claims: &str) -> String {
    let automaton = automaton(&game(rules), &numeration(BINARY), ranks, true);
    certificate(rules, &format!("theorem 1; retrograde {BINARY}; {}{claims}", automaton.trim_end()))
}

#[test]
fn ranks() {
    let pass = "play loopy; position n; move (n - 1); move (n) if n == 6";
    let goals = "play loopy; position n; win if n == 0; draw if n == 5; lose if n == 8; move (n - 1)";
    for (rules, ranks, words) in [
        (pass, "n in {0, 2, 4} and g == n", ""),
        (pass, "n % 2 == 0 and g == n", "no reply of lower rank"),
        (pass, "n in {0, 2, 4} and g == 0", "no reply of lower rank"),
        (pass, "n in {0, 2} and g == n", "a lost position has no rank"),
        (pass, "false", "a lost position has no rank"),
        ("play loopy; position n; move (n xor 1)", "n % 2 == 0 and g == n", "no reply of lower rank"),
        (goals, "(n in {1, 3} or n >= 8 and n % 2 == 0) and g == n", ""),
        (goals, "n in {1, 3} and g == n", "a lost position has no rank"),
        (goals, "(n in {1, 3, 5} or n >= 8 and n % 2 == 0) and g == n", "stops without a loss"),
        ("play loopy misere; position n; move (n - 1)", "n % 2 == 1 and g == n", ""),
        ("play loopy misere; position n; move (n - 1)", "n % 2 == 0 and g == n", "stops without a loss"),
        ("play loopy; position n; move () if n > 0", "n == 0 and g == 0", "does not leave one position"),
        ("position n; move (n - 1)", "n % 2 == 0 and g == n", "none with draws"),
    ] {
        expect(&ranked(rules, ranks, ""), words);
    }
    for (claim, words) in
        [("D iff n >= 6", ""), ("P or N", "not follow"), ("not N(7) and not P(7) and N(5)", ""), ("N(7)", "not follow")]
    {
        for method in
            [&format!("automata {BINARY}"), "evaluation"].into_iter().take(1 + usize::from(claim.contains('7')))
        {
            expect(
                &ranked(
                    pass,
                    "n in {0, 2, 4} and g == n",
                    &format!("; claim c; formula {claim}; holds; by {method}; using 1"),
                ),
                words,
            );
        }
    }
    expect(
        &certificate(pass, &format!("theorem 1; numeration {BINARY}; ranking {BINARY}; rank n; level 0: true")),
        "with draws",
    );
}

#[test]
fn quotients() {
    let rules = "position n; move (n - k) for k in 1..2";
    let table = "theorem 1; quotient 6 2; element 0 N 1 2; element 1 P 0 3; element 2 N 3 4; element 3 N 2 5; element 4 P 5 2; \
        element 5 N 4 3; heaps 0 1 2 0 1 2 0; period 0 3";
    for (from, to, words) in [
        ("", "", ""),
        ("; period 0 3", "", ""),
        ("heaps 0 1 2 0 1 2 0", "heaps 0 1 2 0 1", "too few heaps"),
        ("period 0 3", "period 0 2", "do not have the period"),
        ("heaps 0 1 2 0 1 2 0", "heaps 1 1 2", "not the identity"),
        ("heaps 0 1 2 0 1 2 0", "heaps 0 1 2 1", "stays in the P-portion"),
        ("heaps 0 1 2 0 1 2 0; period 0 3", "heaps 0 1 2 3", "has no move into it"),
        ("heaps 0 1 2 0 1 2 0", "heaps 0 1", "no heap's element"),
        ("element 3 N 2 5", "element 3 N 2 4", "do not commute"),
        ("element 4 P", "element 4 N", "tells two of the elements apart"),
        ("element 5 N 4 3", "element 5 N 4 6", "no such element"),
    ] {
        expect(&certificate(rules, &if from.is_empty() { table.to_owned() } else { table.replace(from, to) }), words);
    }
    let parity = "theorem 1; quotient 2 1; element 0 P 1; element 1 N 0; heaps 0 1";
    expect(&certificate(rules, parity), "the empty sum");
    expect(&certificate("position n; move (n + 1) if n == 0", parity), "no smaller");
}
