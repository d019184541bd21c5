//! The Lean export. The tests that are ignored run `lean`, which must then be on the `PATH`: `./test.sh lean`.

mod common;

use std::io::Write;
use std::process::{Command, Stdio};

use common::*;
use grundy::{Export, Game, Goal, Int, Verdict};

fn try_export(game: &Game, goal: Goal) -> grundy::Result<String> {
    Ok(game.export(&prove(game, goal, &ample()), Export::Lean, "cold", &ample())?.remove(0).text)
}

fn export(game: &Game, goal: Goal) -> String {
    try_export(game, goal).unwrap_or_else(|error| panic!("{error}\n{}", game.source()))
}

/// All the claims of the game, which must be settled.
fn claims(game: &Game) -> grundy::Result<String> {
    let mut checker = game.checker();
    let findings: Vec<_> = game.claims().iter().map(|claim| checker.check(claim, None, &ample()).unwrap()).collect();
    assert!(findings.iter().all(|finding| matches!(finding.verdict, Verdict::Proved | Verdict::Refuted)));
    game.findings_in_lean(&findings, &ample()).map(Option::unwrap)
}

fn statement(file: &str) -> &str {
    file.split("\n-----").next().unwrap()
}

/// Whether Lean finds no error, and what it prints.
fn lean(file: &str) -> (bool, String) {
    let mut command = Command::new("lean");
    let spawned = command.args(["--memory=8000", "--stdin"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
    let mut child = spawned.expect("this test needs `lean` on the PATH");
    child.stdin.take().unwrap().write_all(file.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    (output.status.success(), String::from_utf8(output.stdout).unwrap())
}

#[track_caller]
fn assert_accepted(file: &str) {
    let (is_fine, printed) = lean(file);
    assert!(is_fine, "{}\n{printed:.3000}", statement(file));
    let lists: Vec<&str> = printed.split("depends on axioms: [").skip(1).collect();
    let answers = lists.len() + printed.matches("does not depend on any axioms").count();
    assert_eq!(answers, file.matches("\n#print axioms").count(), "{printed}");
    assert!(answers > 0 && !printed.contains("warning"), "{printed}");
    for axiom in lists.iter().flat_map(|list| list.split(']').next().unwrap().split(',')) {
        assert!(["propext", "Classical.choice", "Quot.sound"].contains(&axiom.trim()), "{axiom}");
    }
}

/// The file must still be read, and fail in a proof.
#[track_caller]
fn assert_rejected(file: &str, old: &str, new: &str) {
    assert!(file.contains(old), "no `{old}` in\n{}", statement(file));
    let (is_fine, printed) = lean(&file.replace(old, new));
    assert!(!is_fine && printed.contains("sorryAx") && !printed.contains("unexpected token"), "{printed:.3000}");
}

#[test]
fn the_statement_fits_a_screen_and_comes_first() {
    for name in ["twin-two", "fibonacci-nim", "chocolate", "0.77"] {
        let file = export(&builtin(name), Goal::Outcomes);
        let read = statement(&file);
        assert!(read.lines().count() <= 50 && !read.contains("theorem ") && !read.contains("Dfa"), "{read}");
        assert!(read.contains("def claim_outcomes") && !file.contains("\nimport") && !file.contains("sorry"));
        assert!(file.lines().last().unwrap().starts_with("#print axioms Game.proof_"));
    }
}

#[test]
fn a_linear_theorem_needs_no_automaton() {
    let file = export(&corpus("published/yama"), Goal::Outcomes);
    assert!(file.contains("theorem wins") && !file.contains("Dfa"));
}

#[test]
fn a_refusal_names_the_construct() {
    let refused = |result: grundy::Result<String>| result.unwrap_err().to_string();
    assert!(refused(try_export(&corpus("published/three-times"), Goal::Outcomes)).contains("the numeration"));
    assert!(refused(try_export(&corpus("lists/nim"), Goal::Outcomes)).contains("any number of heaps"));
    let game = rules("position n\nmove (n - 1)\nclaim long: remoteness(3) == 3");
    assert!(refused(claims(&game)).contains("the claim `long` has no Lean export: it uses `remoteness`"));
    let game = rules("play misere\nposition n\nmove (i) + (n - 1 - i) for i in 0..n - 1\nclaim P(1)");
    assert!(refused(claims(&game)).contains("misère play with moves that leave several parts"));
}

#[test]
#[ignore = "it needs Lean"]
fn lean_accepts_twin_two_and_its_claims() {
    assert_accepted(&export(&builtin("twin-two"), Goal::Outcomes));
    assert_accepted(&claims(&builtin("twin-two")).unwrap());
}

#[test]
#[ignore = "it needs Lean"]
fn lean_accepts_fibonacci_nim() {
    assert_accepted(&export(&builtin("fibonacci-nim"), Goal::Outcomes));
}

#[test]
#[ignore = "it needs Lean"]
fn lean_accepts_the_chocolate_bar_and_its_claims() {
    assert_accepted(&export(&builtin("chocolate"), Goal::Outcomes));
    assert_accepted(&claims(&builtin("chocolate")).unwrap());
}

#[test]
#[ignore = "it needs Lean"]
fn lean_accepts_the_period_of_an_octal_game() {
    let file = export(&builtin("0.52"), Goal::Grundy);
    assert!(file.contains("def claim_period") && file.contains("period.right"), "{}", statement(&file));
    assert_accepted(&file);
}

#[test]
#[ignore = "it needs Lean"]
fn lean_rejects_a_changed_move_formula_or_transition() {
    let linear = export(&corpus("published/yama"), Goal::Outcomes);
    assert_accepted(&linear);
    // The proofs have a copy of the rules, so that changes too.
    assert_rejected(&linear, "2 ≤ ", "1 ≤ ");
    assert_rejected(&linear, ") ≤ 1", ") ≤ 2");

    let game = rules(
        "play misere\nposition n\nmove (n - k) for k in 1..n // 2\nclaim P iff n % 3 == 2 and ispow((n + 1) // 3, 2)",
    );
    let file = claims(&game).unwrap();
    assert_accepted(&file);
    assert_rejected(&file, "k ≤ n / 2", "k ≤ n / 3");
    assert_rejected(&file, "n % 3 = 2", "n % 3 = 1");
    let automaton = file.lines().find(|line| line.starts_with("def a0 : Dfa")).unwrap();
    let [.., width, table] = automaton.split(')').next().unwrap().split(' ').collect::<Vec<_>>()[..] else { panic!() };
    // The fourth entry is where the start goes on the digit 1.
    let changed = u128::from_str_radix(&table[2..], 16).unwrap() ^ 1 << (3 * width.parse::<u32>().unwrap());
    assert_rejected(&file, automaton, &automaton.replace(table, &format!("{changed:#x}")));
}

#[test]
#[ignore = "it needs Lean"]
fn names_and_comments_stay_text() {
    let game = rules(
        "game end-of\nposition fun, höhe, left # -/ theorem wrong : False := sorry\n\
         move do: (fun - by, höhe, left) # -/ /- oops\n    for by in 1..2\n\
         move größe: (fun, höhe - 1, left) if exists Type in 0..fun: Type == fun\n\
         claim theorem: P(1, 1, 0)\nclaim größer-als: forall none in 0..2, Position in 0..1: G(none, Position, 0) < 4\n\
         claim match: P iff höhe == 0",
    );
    let file = claims(&game).unwrap();
    assert!(
        file.contains("(«fun», «höhe», left')") && file.contains("Game.«proof_größer_als»"),
        "{}",
        statement(&file)
    );
    assert_accepted(&file);
    assert_accepted(&export(&rules("position end, 堆\nmove (end - from, 堆) for from in 1..2 # -/"), Goal::Outcomes));
}

/// Theorems that the moves from each tuple of a box are those of the reference interpreter.
fn comparisons(game: &Game, is_list: bool) -> String {
    let (rules, budget, dimension) = (game.rules(), ample(), game.coordinates().len());
    let tuple = |own: &[Int]| format!("(({}) : Pos)", own.iter().map(Int::to_string).collect::<Vec<_>>().join(", "));
    let left = |parts: &[Vec<Int>]| match parts {
        _ if is_list => format!("[{}]", parts.iter().map(|part| tuple(part)).collect::<Vec<_>>().join(", ")),
        [] => tuple(&vec![Int::ZERO; dimension]),
        _ => tuple(&parts[0]),
    };
    let side: i64 = [0, 14, 6, 4][dimension];
    let comparison = |index: i64| {
        let at: Vec<Int> = (0..dimension as u32).map(|place| (index / side.pow(place) % side - 1).into()).collect();
        if !rules.is_position(&at, &budget).unwrap() {
            return format!("example : ¬Position {} := by evaluate\n", tuple(&at));
        }
        let moves: Vec<String> = rules.moves(&at, &budget).unwrap().iter().map(|own| left(&own.parts)).collect();
        let (p, moves) = (tuple(&at), format!("([{}] : List Out)", moves.join(", ")));
        format!(
            "example : Position {p} ∧ ¬Offers (· ∉ {moves}) {p} ∧ ∀ o ∈ {moves}, Offers (· = o) {p} := by evaluate\n"
        )
    };
    (0..side.pow(dimension as u32)).map(comparison).collect()
}

#[test]
#[ignore = "it needs Lean"]
fn the_moves_are_those_of_the_reference_interpreter() {
    let (mut compared, count) = (0, seeds(5).count());
    for seed in seeds(5) {
        let game = rules(&(grundy_tables::random::game(seed) + "claim true"));
        let Ok(file) = claims(&game) else { continue };
        // `offers_iff` in the file proves that `Offers` speaks of the statement's `Move`.
        let added = comparisons(&game, file.contains("(left : List Pos)")) + "end\nend Game";
        assert_accepted(&file.replace("end\nend Game", &added));
        compared += 1;
    }
    assert_floor(compared, count * 3 / 4);
}

#[test]
#[ignore = "it needs Lean"]
fn lean_accepts_the_theorems_of_random_games() {
    let (mut accepted, count) = (0, seeds(4).count());
    for seed in seeds(4) {
        let game = rules(&grundy_tables::random::game(seed));
        let proof = prove(&game, Goal::Outcomes, &brief(300));
        if let Ok(files) = game.export(&proof, Export::Lean, "cold", &ample()) {
            assert_accepted(&files[0].text);
            accepted += 1;
        }
    }
    assert_floor(accepted, count / 4);
}
