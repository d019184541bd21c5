//! For each obligation, a certificate that fails only that one.

use super::*;

/// Each row is rules, the rest of a theorem in base 2, and the complaint.
fn rows(rows: &[(&str, &str, &str)]) {
    for (rules, theorem, words) in rows {
        let (region, theorem) =
            theorem.split_once(" | ").map_or((String::new(), *theorem), |(r, t)| (format!("region {r}; "), t));
        expect(
            &certificate(rules, &format!("theorem 1; numeration {BINARY}; {region}ranking {BINARY}; {theorem}")),
            words,
        );
    }
}

const TAKE: &str = "position n; move (n - k) for k in 1..2";
const MISERE: &str = "play misere; position n; move (n - k) for k in 1..2";

#[test]
fn levels() {
    rows(&[
        (TAKE, "rank n; level 0: n % 3 == 0; level 1: n % 3 == 1; level 2: n % 3 == 2; level 3: false", ""),
        (TAKE, "rank n; level 0: n % 3 == 0 or n == 7", "stays in level 0"),
        (TAKE, "rank n; level 0: n % 3 == 0 and n < 999", "has no move into level 0"),
        (TAKE, "rank n; level 0: n % 3 == 1", "has no move into level 0"),
        (TAKE, "rank n; level 0: n % 3 == 0; level 1: n % 3 == 0", "meets a lower one"),
        (TAKE, "rank n; level 0: n % 3 == 0; level 1: n % 3 == 2", "has no move into level 1"),
        ("position n where n > 0; move (n - 1)", "rank n; level 0: n % 2 == 1", ""),
        ("position n where n > 0; move (n - 1)", "rank n; level 0: n % 2 == 0", "does not cover"),
        ("position n; end if n <= 1; move (n - 1)", "rank n; level 0: n == 0 or n % 2 == 1", ""),
        ("position n; end if n <= 1; move (n - 1)", "rank n; level 0: n % 2 == 0", "has no move"),
        ("position n; move (n - 1) if n != 1; move (0) if false", "rank n; level 0: n == 0 or n % 2 == 1", ""),
        ("position n; move () if n > 0", "level 0: n == 0; level 1: n > 0", ""),
        ("position n; move () if n > 0", "level 0: true", "stays in level 0"),
        ("position n; move (0) + (n - 1)", "rank n; level 0: n % 2 == 0", "where moves split"),
        ("position a, b; move (b, a - 1); move (a, b - 1) if a == 0", "rank a + b; level 0: false", "has no move"),
        (
            "position a, b; move (min(a - 1, b), b)",
            "rank a; level 0: a % 2 == 0 and a <= b or a > b and b % 2 == 1",
            "",
        ),
    ]);
}

#[test]
fn misere_play() {
    let clear = "play misere; position n; move () if n > 0";
    let fenced = "play misere; position n where n > 0; move (n - 1)";
    rows(&[
        (MISERE, "rank n; level 0: n % 3 == 1; level 1: n % 3 == 0", ""),
        (MISERE, "rank n; level 0: n % 3 == 0", "without moves is not in level 0"),
        (MISERE, "rank n; level 0: n % 3 == 2", "has no move into level 0"),
        (MISERE, "rank n; level 0: n % 3 == 1; level 1: n % 3 == 2", "has no move into level 1"),
        (MISERE, "rank n; function: g == (if n % 3 == 2 then 2 else 1 - n % 3)", ""),
        (MISERE, "rank n; function: g == n % 3", "has value 1"),
        (clear, "level 0: n > 0; level 1: n == 0", ""),
        (clear, "level 0: false", "has no move into level 0"),
        (clear, "function: g == (if n == 0 then 1 else 0)", ""),
        (clear, "function: g == 1", "keeps the value"),
        (fenced, "rank n; level 0: n > 0 and n % 2 == 0", ""),
        (fenced, "rank n; level 0: n % 2 == 1", "without moves"),
        ("play misere; position n; move (0) + (n - 1)", "rank n; function: g == 1 - n % 2", "do not decide a sum"),
    ]);
}

#[test]
fn functions() {
    let lasker = "position n; move (u) for u in 0..n - 1; move (i) + (n - i) for i in 1..n - 1";
    rows(&[
        (TAKE, "rank n; function: g == n % 3", ""),
        (TAKE, "rank n; function: g == n % 3 and n < 40", "has no value"),
        (TAKE, "rank n; function: g == n % 2", "keeps the value"),
        (TAKE, "rank n; function: g == n % 4", "some smaller value"),
        (TAKE, "rank n; function: g == n % 3 + 1", "some smaller value"),
        (TAKE, "rank n; function: g == n % 3 or n == 5 and g == 64", "some smaller value"),
        ("position n; move () if n > 0", "function: g == min(n, 1)", ""),
        ("position a, b, c, d; move (a, b, c, d - 1)", "rank d; function: g == d % 2", ""),
        ("position n; move (n - 1) + (n - 1) + (n - 1)", "rank n; function: g == n % 2", ""),
        ("position n; move (n - 1) + (n - 1)", "rank n; function: g == n % 2", "keeps the value"),
        (
            lasker,
            "rank n; function: g == (if n % 4 == 3 then n + 1 else if n % 4 == 0 and n > 0 then n - 1 else n)",
            "",
        ),
        (lasker, "rank n; function: g == n", "keeps the value"),
        (
            "position n; move (0) + (0) + (0) + (0) + (0) + (0) + (0) + (0) if n > 0",
            "rank n; function: g == min(n, 1)",
            "too many parts",
        ),
    ]);
    let body = format!("theorem 1; numeration 3 from 1; ranking {BINARY}; rank n; function: g == min(n, 1)");
    expect(&certificate("position n; move (n - 1) + (n - 1)", &body), "");
}

#[test]
fn termination() {
    let lexicographic = "position a, b where b <= 1; move (a - 1, 1) if b == 0; move (a, 0) if b == 1";
    let (upward, cold) = ("position n; move (n + 1) if n < 5", "level 0: n >= 5 or n % 2 == 1");
    rows(&[
        ("position n; move (1 - n)", "rank n; level 0: n != 1", "does not lower"),
        ("position n; move (n + 1)", "rank -n; level 0: n % 2 == 0", "does not lower"),
        (TAKE, "level 0: n % 3 == 0", "does not lower"),
        (TAKE, "rank n // 2; level 0: n % 3 == 0", "does not lower"),
        (TAKE, "rank n // 2; rank n % 2; level 0: n % 3 == 0", ""),
        (upward, &format!("rank 5 - n; {cold}"), ""),
        (upward, &format!("rank 4 - n; {cold}"), "does not lower"),
        (lexicographic, "rank a; rank b; level 0: b == 0", ""),
        (lexicographic, "rank b; rank a; level 0: b == 0", "does not lower"),
        ("position a, b; move (a, b - 1)", "rank b; level 0: b % 2 == 0", ""),
        ("position a, b; move (a, b - 1)", "rank a; level 0: b % 2 == 0", "does not lower"),
        ("position n; move (0) + (n) if n > 0", "rank n; function: g == 0", "does not lower"),
        ("position n; end if n == 0; move (n // 2)", "rank n; level 0: n == 0 or not ispow(highbit(n), 4)", ""),
        ("position n where n > 0; move (n // 2)", "rank n; level 0: ispow(highbit(n), 4)", ""),
    ]);
}

#[test]
fn regions() {
    rows(&[
        (TAKE, "n <= 7 | rank n; level 0: n in {0, 3, 6}", ""),
        (TAKE, "n <= 7 | rank n; level 0: n in {0, 3, 6, 9}", "does not cover"),
        (TAKE, "n >= 1 | rank n; level 0: n % 3 == 1", "leaves the region"),
        ("position n; move (n - k * k) for k in 1..isqrt(n)", "n <= 6 | rank n; level 0: n in {0, 2, 5}", ""),
    ]);
}

#[test]
fn leading_zeros_must_not_matter() {
    let body = "states 2; state 0 accepts; 0 -> 1; 1 -> 1; state 1 rejects; 0 -> 1; 1 -> 1";
    rows(&[("position n", &format!("level 0; {body}"), "leading zeros")]);
}
