//! Files for other programs, as their specifications have them.

use crate::{Desk, run};

/// The values of a b-file, whose indices must count up from `first`.
fn sequence(text: &str, first: u64) -> String {
    let value = |(line, index): (&str, u64)| line.strip_prefix(&format!("{index} ")).expect(text).to_owned();
    text.lines().zip(first..).map(value).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_b_file_has_consecutive_indices() {
    assert_eq!(run("list nim --where N --nth 100 --limit 2 --format bfile").stdout, "100 100\n101 101\n");
    assert_eq!(run("list wythoff --where P --nth 2 --format bfile").stdout, "3 1\n4 2\n");
    let table = |rules| Desk::with(rules).run("table own.game --to 6 --format bfile").stdout;
    assert_eq!(sequence(&table("position n where n % 2 == 0; move (n - 2)"), 0), "0 1 0 1");
    assert_eq!(sequence(&table("position n where n >= 4; move (n - 1)"), 4), "0 1 0");
}

#[test]
fn a_square_array_goes_by_antidiagonals_and_a_triangle_by_its_lines() {
    let table = |domain: &str, to: &str| {
        let desk = Desk::with(&format!("position a, b where {domain}; move (a - k, b) for k in 1..a"));
        sequence(&desk.run(&format!("table own.game --to {to} --format bfile")).stdout, 0)
    };
    assert_eq!(table("true", "2"), "0 0 1 0 1 2");
    assert_eq!(table("true", "9,2"), "0 0 1 0 1 2");
    assert_eq!(table("b <= a", "2"), "0 1 0 2 1 0");
    assert_eq!(table("a <= b", "2"), "0 0 1 0 1 2");
    // The start of A004481.
    assert_eq!(sequence(&run("table wythoff --to 4 --format bfile").stdout, 0), "0 1 1 2 2 2 3 0 0 3 4 4 1 4 4");
}

#[test]
fn names_stay_names() {
    let desk = Desk::with("position α, left; move (α - 1, left)");
    desk.run("table own.game --to 1 --format latex").says(0, r"$\alpha \backslash \mathit{left}$");
    desk.run("list own.game --to 1 --format latex").says(0, r"$\alpha$ & $\mathit{left}$");
    let desk = Desk::with("position Δ, x_β, grundy; move (Δ - 1, x_β, grundy)");
    assert!(desk.run("table own.game --to 1 --format latex").says(0, r"$\Delta$").stdout.is_ascii());
    desk.run("table own.game --to 1 --format csv").says(0, "Δ,x_β,grundy,grundy_\n");
}

#[test]
fn a_long_list_as_npy_needs_no_memory_for_its_rows() {
    let desk = Desk::with("");
    desk.run("list nim --where N --to 300000 -o t.npy --memory-limit 1M").says(0, "300000 listed");
    let bytes = std::fs::read(desk.path().join("t.npy")).unwrap();
    let numbers: Vec<u8> = (1..=300_000u64).flat_map(u64::to_le_bytes).collect();
    assert!(bytes.ends_with(&numbers) && String::from_utf8_lossy(&bytes[..128]).contains("(300000, 1, )"));
}

#[test]
fn pddl_can_multiply() {
    let desk = Desk::with("");
    let domain = "(define (domain even) (:objects ?n) (:tercondition (= ?n 0)) (:constraint (>= ?n 0))
        (:action take :parameters (?k) :precondition (and (> ?k 0) (<= (* 2 ?k) ?n)) :effect (assign ?n (- ?n (* ?k 2)))))";
    desk.write("even.pddl", domain);
    desk.run("games even.pddl").says(0, "(n - 2k) for k in 1..n // 2");
    desk.write("even.pddl", domain.replace("* 2", "* ?n"));
    desk.run("games even.pddl").says(2, "`*` needs a constant");
}

#[test]
fn walnut_gets_what_it_can_read() {
    let desk = Desk::with("");
    desk.run("prove wythoff --export walnut -o Euclid.txt").says(2, "name the file `euclid`");
    assert_eq!(desk.files(), 1);
    desk.write("large.game", "position n where n <= 10**12\nmove (n - k) for k in 1..n");
    desk.run("prove large.game --export walnut").says(0, "need Walnut 8");
    assert_eq!(desk.run("prove wythoff --export walnut").says(0, "?msd_fib").stderr, "");
    desk.run("prove nim --export walnut --numeration recurrence~1,0,1~from~1,2,3").says(0, "?msd_nara");
}
