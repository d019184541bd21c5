//! The promises of the command line: exit codes, JSON fields, and files that are never half written.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

struct Answer {
    code: i32,
    stdout: String,
    stderr: String,
}

/// Runs the program in a folder. Arguments are separated by spaces, and `~` is a space inside one.
fn run_in(folder: &Path, arguments: &str, input: &str) -> Answer {
    let mut child = Command::new(env!("CARGO_BIN_EXE_grundy"))
        .args(arguments.split(' ').map(|argument| argument.replace('~', " ")))
        .current_dir(folder)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Answer { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

/// Runs the program beside a file `own.game` with these rules.
fn run(arguments: &str, rules: &str) -> Answer {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("own.game"), rules).unwrap();
    run_in(folder.path(), arguments, "")
}

fn answer(arguments: &str, code: i32) -> Value {
    let answer = run(&format!("{arguments} --json"), "");
    assert_eq!((answer.code, answer.stdout.lines().count()), (code, 1), "{arguments}: {}", answer.stderr);
    serde_json::from_str(&answer.stdout).unwrap()
}

#[test]
fn solve_gives_whole_positions_and_large_numbers_as_strings() {
    let small = answer("solve fibonacci-nim 1000", 0);
    assert_eq!(
        (&small["position"], &small["outcome"], &small["grundy"]),
        (&json!([[1000, 999]]), &json!("N"), &json!(22))
    );
    assert_eq!(small["winning_moves"], json!([{"rule": "take", "with": {"k": 13}, "to": [[987, 26]], "part": 0}]));

    let large = answer("solve nim 2^53+1 2^53", 0);
    assert_eq!((&large["basis"], &large["grundy"]), (&json!("theorem"), &json!(1)));
    assert_eq!(large["position"], json!([["9007199254740993"], [9007199254740992u64]]));

    assert_eq!(answer("solve nim 2 --plus 0.77 10", 0)["outcome"], "P");
    assert_eq!(answer("solve nim 5 6 7 --limit 2", 0)["more_moves"], true);
}

#[test]
fn a_large_misere_sum_is_proved_as_a_game_of_its_own() {
    assert_eq!(answer("solve nim 10^20 10^20+1 1 --misere", 0)["outcome"], "P");
    assert_eq!(answer("solve nim 10^20 1 1 --misere", 0)["winning_moves"][0]["to"], json!([[1], [1], [1]]));
    for position in ["nim 3 4 5", "nim 1 1", "subtract-134 9 12", "subtract-134 2 7 8", "king 3,4 2,2"] {
        let [search, theorem] =
            ["search", "theorem"].map(|method| answer(&format!("solve {position} --misere --method {method}"), 0));
        assert_eq!((&search["outcome"], &search["winning_moves"]), (&theorem["outcome"], &theorem["winning_moves"]));
    }
}

#[test]
fn piped_positions_get_a_line_each_even_if_one_is_bad() {
    let answer = run_in(Path::new("."), "solve wythoff - --json", "3 5\n\n1 2 3\r\n10^30, 1\n");
    let lines: Vec<Value> = answer.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!((answer.code, lines.len()), (2, 3));
    assert_eq!((&lines[0]["outcome"], lines[1]["error"].is_string()), (&json!("P"), true));
    assert_eq!(lines[2]["winning_moves"][0]["to"], json!([[2, 1]]));
}

#[test]
fn the_exit_code_follows_the_worst_verdict() {
    assert_eq!(answer("prove fibonacci-nim", 0)["formula"], "P iff n == 0 or q < zeck_low(n)");
    assert_eq!(answer("prove aliquot", 3)["formula"], Value::Null);

    let (tested, refuted) = ("--claim P~iff~n~%~2~==~1", "--claim P(n)~implies~n~<~5");
    let undecided = answer(&format!("check aliquot {tested} --to 50"), 3);
    assert_eq!(
        (&undecided["claims"][0]["verdict"], &undecided["claims"][0]["tested_to"]),
        (&json!("tested"), &json!(50))
    );
    let both = answer(&format!("check aliquot {tested} {refuted} --to 50"), 1);
    assert_eq!((&both["claims"][1]["label"], &both["claims"][1]["counterexample"]), (&json!("2"), &json!({"n": 5})));
    assert_eq!(answer("check subtract-square", 0), json!({"claims": []}));
    assert_eq!(answer("check nim --claim P(1)", 1)["claims"][0]["counterexample"], json!({}));
}

#[test]
fn a_search_that_runs_out_says_what_it_tried() {
    let answer = run("prove maharaja --time-limit 0.5", "");
    assert_eq!(answer.code, 3);
    assert!(answer.stdout.contains("limit was reached") && answer.stderr.contains("--time-limit"), "{}", answer.stdout);
}

#[test]
fn bad_input_exits_2_and_names_the_cause() {
    for (arguments, rules, cause) in [
        ("solve nim 3+4", "", "two readings"),
        ("solve nim 9^9^9", "", "larger than the limit"),
        ("solve wythoff 1,2,3", "", "3 numbers were given"),
        ("solve chocolate 5 3", "", "fails `where`"),
        ("solve wythof 1 2", "", "did you mean `wythoff`"),
        ("prove nim --set k=3", "", "no param `k`"),
        ("check wythoff --only none", "", "its claims are"),
        ("prove missing.game", "", "missing.game"),
        ("table nim --to 3 -o missing/table.csv", "", "folder does not exist"),
        ("table own.game --to 3", "position n\nmove (n // 3)", "from (0) to itself"),
        ("table own.game --to 3", "position n\nmove (n - 1 - 6 // n)", "division by zero"),
        ("table own.game --to 3", "position n\nmove (n + 1)", "can go on for ever"),
        ("solve own.game 3 3", "position a, b\nmove (a - 1, b)\nmove (a, 2b) if b > 0", "can go on for ever"),
        ("prove own.game", "position n\nmove (n - 2^k) for k in 0..3", "own.game:2:12"),
    ] {
        let answer = run(arguments, rules);
        assert_eq!((answer.code, answer.stdout.as_str()), (2, ""), "{arguments}: {}", answer.stderr);
        assert!(answer.stderr.contains(cause), "{arguments}: {}", answer.stderr);
    }
}

#[test]
fn a_failed_command_leaves_the_old_file_and_no_other() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("own.game"), "position n\nmove (n - 1 - 0 * (1 // (n - 90000)))").unwrap();
    std::fs::write(folder.path().join("kept.csv"), "good").unwrap();
    assert_eq!(run_in(folder.path(), "table own.game --to 100000 -o kept.csv", "").code, 2);
    assert_eq!(std::fs::read_to_string(folder.path().join("kept.csv")).unwrap(), "good");
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let mut child = Command::new(env!("CARGO_BIN_EXE_grundy"))
        .args(["table", "wythoff", "--to", "2000", "--format", "csv"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
}
