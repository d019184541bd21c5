//! Limits hold, and what is said of them is true.

use crate::{Desk, run};

#[test]
fn an_overlong_file_or_line_is_refused() {
    let params: String = (0..100_000).map(|number| format!("param p{number} = 1\n")).collect();
    Desk::with(&(params + "position n")).run("prove own.game --time-limit 1").says(2, "20000 statements");
    let line = Desk::with("").pipe("solve nim -", vec![b'7'; 33 << 20]);
    assert!(line.says(2, "line 1 is longer than the limit of 32 MB").stdout.is_empty());
}

#[test]
fn a_long_chain_is_accepted() {
    run(&format!("check nim --claim G==n{}", "~xor~1".repeat(300))).says(0, "proved");
}

#[test]
fn work_that_no_budget_reaches_is_ended_too() {
    // Folding each constant takes a good part of a second, and happens while the file is read.
    let claims: String = (0..400).map(|less| format!("; claim n != valuation(2**{}, 2)", 130_000 - less)).collect();
    Desk::with(&format!("position n{claims}")).run("games own.game --time-limit 0.1").says(3, "time limit");
    let sets = "; claim n in {1..900000}".repeat(4);
    Desk::with(&format!("position n{sets}")).run("games own.game --memory-limit 1M").says(3, "of memory");
}

#[test]
fn a_larger_limit_is_advised_only_if_it_can_be_met() {
    run("solve nim 10^8~of~7").says(3, "raise --memory-limit");
    assert!(!run("solve nim 10^15~of~7").says(3, "ask for less").stderr.contains("--memory-limit"));
}

#[test]
fn only_a_near_name_is_suggested() {
    assert!(!run("prove backgammon").says(2, "`grundy games`").stderr.contains("did you mean"));
    assert!(!run("check nim --claim heaps>0").says(2, "nothing declares").stderr.contains("did you mean"));
    run("prove chocolate --set width=3").says(2, "its params are: k");
}

#[test]
fn the_cause_is_named_and_no_limit_is_blamed() {
    let third = Desk::with("position n; move (n - j) for j in 2..(n + 2) // 3").run("prove own.game --time-limit 600");
    assert!(!third.says(3, "no larger limit would help").stdout.contains("time limit"));
    let divisors = Desk::with("position n where n >= 1; move (n - d) for d in divisors(n) if 1 < d < n");
    divisors.run("prove own.game").says(3, "the rules use `divisors`");
    run("prove subtract-square").says(3, "`isqrt`").says(3, "no larger limit would help");
    run("check nim --claim floor(n*sqrt(100003))>=G").says(3, "the limit of 250 digits");
    run("check nim --claim floor(n*phi)>=lowbit(n)").says(3, "needs both");
    run("prove nim --numeration sqrt(100003)").says(2, "the limit of 250 digits");
    run("check nim --claim n<=2**200000~implies~G==n").says(2, "larger than the limit of 2**131072");
    run("check nim --claim G<2**(n*n) --to 400").says(3, "larger than the limit of 2**131072");
    run("period 0.6 --to 100").says(3, "a larger --to goes further");
}

#[test]
fn a_test_that_stops_short_says_why() {
    let answer = run("check maharaja --claim P~implies~a<=3b+isqrt(b) --to 100000 --time-limit 3");
    answer.says(3, "short of 100000: the time limit").says(3, "the formula uses `isqrt`");
}

#[test]
fn evidence_shows_what_decides_the_claim() {
    let facts = |claim: &str| {
        let answer = run(&format!("check wythoff --claim {}", claim.replace(' ', "~")));
        let lines = answer.says(1, "refuted").stdout.lines().filter_map(|line| line.trim().split_once(" is "));
        lines.map(|(position, _)| position.to_owned()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(facts("exists m: forall n: P(m, n)"), "(0, 1) (1, 0) (2, 0) (3, 0)");
    assert_eq!(facts("P(1, 2) and forall n in 1..200: N(100, n)"), "(100, 162)");
    assert_eq!(facts("P(1, 2) iff P(3, 4)"), "(1, 2) (3, 4)");
}

#[test]
fn tables_in_many_coordinates_go_as_far_as_memory_allows() {
    let desk = Desk::with("position a, b, c, d symmetric; move (a - 1, b - 1, c - 1, d)");
    let answer = desk.run("prove own.game --memory-limit 100M --time-limit 600 --json");
    // The usual sides go from 32 to 52, which needs 170 MB.
    answer.says(3, "tables up to 4").says(3, "a larger --memory-limit");
    assert!(answer.json()["guess"].is_null());
}
