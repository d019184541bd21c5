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
