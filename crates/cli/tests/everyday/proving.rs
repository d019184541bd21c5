//! Theorems that are found unaided, and are checked before they are announced.

use serde_json::{Value, json};

use crate::{Desk, run};

const DIVIDE: &str = "position n; end if n == 0; move (n // d) for d in {2, 3, 4, 5, 6}";
const TURNIPS: &str = "position n; move (n - 2k) + (n - k) for k in 1..n // 2";

#[track_caller]
fn proved(rules: &str, flags: &str) -> Value {
    let proof = Desk::with(rules).run(format!("prove own.game --json --time-limit 600 {flags}").trim_end()).json();
    assert_eq!((&proof["verdict"], &proof["checked"]), (&json!("proved"), &json!(true)), "{rules}: {proof}");
    proof
}

#[test]
fn the_base_is_found_from_the_rules_or_the_table() {
    assert_eq!(proved(DIVIDE, "--grundy")["numeration"], "base 12");
    assert_eq!(proved("position n; end if n == 0; move (n // d) for d in 2..9", "")["numeration"], "base 18");
    // No factor of these rules is the base, or their product.
    let hidden = "position n; move (m) for m in 0..n if m < n and m + m <= n and n < m + m + m + m + m + m + m + 7";
    assert_eq!(proved(hidden, "")["numeration"], "base 14");
}

#[test]
fn every_command_that_proves_takes_a_numeration() {
    let desk = Desk::with(DIVIDE);
    let answer = desk.run("solve own.game 10^30 --numeration 12 --method theorem --json").json();
    // The P-positions are those whose first digit in base 12 is at least 6, and that of 10^30 is 7.
    assert_eq!((&answer["basis"], &answer["outcome"]), (&json!("theorem"), &json!("P")));
    for arguments in ["count own.game --where P --to 12^9-1", "list own.game --where P --nth 10^20"] {
        desk.run(&format!("{arguments} --numeration 12")).says(0, "proved theorem");
    }
    run("check nim --claim P~iff~n==0 --numeration 7").says(0, "base 7");
    run("sweep chocolate --set k=1..2 --numeration 3 --json").says(0, "base 3");
    run("sweep nim --numeration 1").says(2, "no numeration");
}

#[test]
fn a_heap_that_splits_is_not_tied_to_base_2() {
    let proof = proved(TURNIPS, "");
    assert_eq!((&proof["numeration"], &proof["states"]), (&json!("base 3"), &json!(1)));
    let desk = Desk::with(TURNIPS);
    for heap in [40, 41, 77, 200, 242] {
        let [search, theorem] = ["search", "theorem"]
            .map(|method| desk.run(&format!("solve own.game {heap} --method {method} --json")).json());
        assert_eq!((&search["outcome"], &search["winning_moves"]), (&theorem["outcome"], &theorem["winning_moves"]));
    }
    desk.run("solve own.game 3^70+3^9").says(0, "is P");
    let small = "position n; end if n == 0; move (n // 3); move (n // 9) + (n // 3)";
    assert_eq!(proved(small, "--grundy")["numeration"], "base 3");
}

#[test]
fn merges_end() {
    let merge = "position a, b, c symmetric; move (a - 1, b, c); move (a + b, 0, c) if a > 0 and b > 0";
    assert!(proved(merge, "")["ranking"].to_string().contains("min(a, 1)"));
    proved("position a, b symmetric; move (a - 1, b); move (a - 1, 1) if b == 0 and a > 1", "");
}

#[test]
fn names_do_not_change_the_formula() {
    let rules = "position left, right symmetric; move (left - k, right) for k in 1..left; move (left - 2, right - 2)";
    let renamed = proved(rules, "")["formula"].as_str().unwrap().replace("left", "a").replace("right", "b");
    assert_eq!(run("prove twin-two --json").json()["formula"], renamed);
}

#[test]
fn counts_of_digits_are_followed_inside_a_remainder() {
    let desk = Desk::with("");
    for (claim, code) in [
        ("G % 2 == (n + 2popcount(n)) % 2", 0),
        ("G % 2 == (n + popcount(n)) % 2", 1),
        ("(popcount(2G) - popcount(n) + 1) % 3 == 1", 0),
        ("(popcount(G + 1) + valuation(n + 1, 2)) % 4 == (popcount(n) + 1) % 4", 0),
        ("popcount(G) & 1 == (popcount(2n + 1) xor 1) % 2", 0),
    ] {
        desk.run(&format!("check nim --claim {} --certificate c", claim.replace(' ', "~")))
            .says(code, ["proved", "refuted"][code as usize]);
        desk.run("verify c").says(0, "accepted");
    }
}

#[test]
fn check_exports_what_it_settles_to_lean() {
    let desk = Desk::with("position n\nmove (n - 1)\nclaim odd: P(3)\nclaim long: remoteness(2) == 2");
    desk.run("check own.game --export lean -o a.lean").says(2, "it uses `remoteness`");
    assert_eq!(desk.files(), 1);
    desk.run("check own.game --only odd --export lean -o a.lean").says(1, "refuted");
    assert!(desk.read("a.lean").ends_with("#print axioms Game.proof_odd\n"));
}
