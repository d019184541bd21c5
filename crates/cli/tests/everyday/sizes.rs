//! Long sums, large positions and counts, as the command words them.

use serde_json::json;

use super::{Desk, run};

#[test]
fn a_long_sum_is_not_written_out() {
    let heaps = (1..=8002).map(|heap| heap.to_string()).collect::<Vec<_>>().join(" ");
    let answer = Desk::with("").pipe("solve nim -", &heaps);
    answer.says(
        0,
        "(1) + (2) + (3) + … + (8002) (8002 parts) is N: the player to move wins; its Grundy value is 8003; in (",
    );
    run("solve nim 3001~of~1 --limit 1 --memory-limit 4M")
        .says(0, "The only winning move:\n  in (1), part 1, take 1, leaving (0)\n");
    let heaps = (1..=50_002).map(|heap| heap.to_string()).collect::<Vec<_>>().join(" ");
    let listed = |options: &str| {
        let answer = Desk::with("").pipe(&format!("solve nim - --json{options}"), &heaps).json();
        assert_eq!((&answer["grundy"], &answer["more_moves"]), (&json!(50_003), &json!(true)));
        answer["winning_moves"].as_array().unwrap().len()
    };
    assert_eq!([listed(""), listed(" --limit 21")], [19, 21]);
}

#[test]
fn moves_are_told_as_the_rules_make_them() {
    let odd = "position n where n >= 1; end if n == 1; move (n // d) for d in divisors(n) if d > 1 and d % 2 == 1; move (n - 1)";
    for (rules, position, words) in [
        (odd, "9999999", "divide by 9999999, reaching (1)"),
        ("position n; end if n >= 10; move (k * n) for k in 2..9", "2", "multiply by 9, reaching (18)"),
        (
            "position a, b symmetric; move (a // 2, b - 1) if a > 0",
            "1,9",
            "take 1 from a, divide b by 2, reaching (0, 4)",
        ),
        (
            "position n where n >= 2; move (d) + (e) for d in divisors(n) for e in divisors(n) if d < n and e < n",
            "9",
            "replace it, reaching (3) + (3)",
        ),
        (
            "position a, b symmetric; end if a * b == 0; move (a - k*b, b) for k in 1..a // max(b, 1)",
            "2147483647,1",
            "too many to try them all):\n  take 2147483647 from a",
        ),
    ] {
        Desk::with(rules).run(&format!("solve own.game {position}")).says(0, words);
    }
}

#[test]
fn counts_of_won_sums_and_by_value() {
    assert_eq!(run("count wythoff --heaps 2 --to 2 --won --json").json()["count"], 54);
    let by = run("count subtract:1,2 --to 9 --by G --sum n --json").json();
    assert_eq!(by["by"], json!([{"value": 0, "count": 4}, {"value": 1, "count": 3}, {"value": 2, "count": 3}]));
    assert_eq!((&by["count"], &by["sum"]), (&json!(10), &json!(45)));
    run("count nim --by min(n,1)-1").says(0, "-1: 1\n 0: infinite\ncount: infinite\n");
    run("count nim --by n").says(3, "too many different values");
    run("count nim --to 5 --by m").says(2, "--by");
    run("count nim --to 5 --won").says(2, "--heaps");
    run("count nim --to 5 --heaps 2 --misere").says(0, "count: 6");
}
