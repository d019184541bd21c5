//! The exports, in the tools that they are for. z3 and Graphviz's `dot` must be on the `PATH`.

mod common;

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use common::*;
use grundy::{Export, Exported, Game, Goal, Verdict};

fn export(game: &Game, goal: Goal, format: Export) -> grundy::Result<Vec<Exported>> {
    game.export(&prove(game, goal, &ample()), format, "cold", &ample())
}

fn output(command: &mut Command, input: &str) -> String {
    let spawned = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
    let mut child = spawned.unwrap_or_else(|error| panic!("this test needs {:?}: {error}", command.get_program()));
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap()
}

/// Whether z3 answers `unsat` to every `(check-sat)`. Any answer but that and `sat` fails the test.
fn z3_proves(script: &str) -> bool {
    let answers = output(Command::new("z3").args(["-in", "-T:200"]), script);
    let asked = script.lines().filter(|line| !line.starts_with(';') && line.contains("(check-sat)")).count();
    assert!(asked >= 3 && answers.lines().count() == asked, "{answers}\n{script}");
    assert!(answers.lines().all(|answer| matches!(answer, "sat" | "unsat")), "{answers}\n{script}");
    answers.lines().all(|answer| answer == "unsat")
}

fn script(game: &Game, goal: Goal) -> String {
    export(game, goal, Export::Smtlib).unwrap().remove(0).text
}

/// Games with each feature of the language that the exports treat apart.
fn linear_games() -> Vec<(Game, Goal)> {
    let named = [
        ("twin-two", Goal::Outcomes),
        ("chocolate", Goal::Grundy),
        ("chocolate-strip", Goal::Outcomes),
        ("king", Goal::Value(2)),
        ("subtract-misere", Goal::Value(1)),
        ("subtract-misere", Goal::Grundy),
        ("all-but:2,4", Goal::Grundy),
        ("moore-3-2", Goal::Outcomes),
    ];
    let written = [
        "position heap\nend if heap == 1\nmove (floor(heap / 2 - 1 / 3) * 2)\nmove () if heap % 3 == 2",
        "play misere\nposition n\nmove (n - 1)\nmove () if n > 3",
        "position a, A where a <= 3\nmove (a + k, A - 1) for k in -1..1 if k != 0\nmove (a, A - 2abs(a - 2) - 1)",
        "position n\nmove (n - k) for k in 1..4 if not exists j in 1..k: 2j == k",
    ];
    let written = written.into_iter().flat_map(|text| [(rules(text), Goal::Outcomes), (rules(text), Goal::Grundy)]);
    named.into_iter().map(|(name, goal)| (builtin(name), goal)).chain(written).collect()
}

#[test]
fn z3_proves_linear_formulas() {
    for (game, goal) in linear_games() {
        assert!(z3_proves(&script(&game, goal)), "{}", game.source());
    }
    let chocolate = script(&builtin("chocolate"), Goal::Grundy);
    assert!(!chocolate.contains("(exists") && !chocolate.contains("(forall"));
}

#[test]
fn z3_proves_formulas_of_random_games() {
    let mut exported = 0;
    for seed in 0..std::env::var("GRUNDY_SEEDS").map_or(30, |count| count.parse().unwrap()) {
        let game = rules(&grundy_tables::random::game(seed));
        let goal = [Goal::Outcomes, Goal::Grundy, Goal::Value(1)][seed as usize % 3];
        let proof = Some(&game).filter(|game| !game.rules().splits()).map(|game| prove(game, goal, &brief(100)));
        // z3 may take minutes over a long formula.
        let Some(proof) = proof.filter(|proof| proof.formula.as_ref().is_some_and(|text| text.len() < 60)) else {
            continue;
        };
        assert_eq!(proof.verdict, Verdict::Proved);
        match game.export(&proof, Export::Smtlib, "cold", &ample()) {
            Ok(files) => assert!(z3_proves(&files[0].text), "{}", files[0].text),
            Err(error) => {
                assert!(error.to_string().contains("this export needs"), "{error}");
                continue;
            }
        }
        exported += 1;
    }
    assert_floor(exported, 9);
}

#[test]
fn each_condition_of_a_script_can_fail() {
    let (normal, misere) = ("position n\nmove (n - k) for k in 1..2", "play misere\nposition n\nmove (n - 1)");
    let level = "(define-fun level-0 ((n Int)) Bool";
    let grundy = "(define-fun grundy ((n Int)) Int";
    for (text, goal, head, body) in [
        (normal, Goal::Outcomes, level, "true"),
        (normal, Goal::Outcomes, level, "(and (= (mod n 3) 0) (< n 999))"),
        (normal, Goal::Outcomes, "(define-fun descends ((n Int) (n2 Int)) Bool", "(< (+ n2 1) n)"),
        (normal, Goal::Value(1), "(define-fun level-1 ((n Int)) Bool", "(= (mod n 3) 0)"),
        (normal, Goal::Grundy, grundy, "(mod n 2)"),
        (normal, Goal::Grundy, grundy, "(mod n 4)"),
        (normal, Goal::Grundy, grundy, "(- (- n) 1)"),
        (misere, Goal::Outcomes, level, "(= (mod n 2) 0)"),
        (misere, Goal::Grundy, grundy, "(mod n 2)"),
    ] {
        let script = script(&rules(text), goal);
        let (before, after) = script.split_once(&format!("{head}\n")).expect(head);
        let wrong = format!("{before}{head} {body})\n{}", after.split_once('\n').unwrap().1);
        assert!(z3_proves(&script) && !z3_proves(&wrong), "{wrong}");
    }
}

#[test]
fn what_a_tool_cannot_express_is_refused() {
    for (name, goal, format, words) in [
        ("founding/twin-two", Goal::Grundy, Export::Smtlib, "bitwise operator"),
        ("published/wythoff", Goal::Outcomes, Export::Smtlib, "`floor`"),
        ("founding/fibonacci-nim", Goal::Outcomes, Export::Smtlib, "`zeck_low`"),
        ("published/lasker", Goal::Grundy, Export::Smtlib, "nim-sum"),
        ("published/three-times", Goal::Outcomes, Export::Smtlib, "needs a formula"),
        ("published/three-times", Goal::Outcomes, Export::Walnut, "no arithmetic"),
        ("published/lasker", Goal::Outcomes, Export::Walnut, "whole Grundy function"),
        ("published/chocolate-doubling", Goal::Outcomes, Export::Walnut, "`ispow`"),
    ] {
        let error = export(&corpus(name), goal, format).unwrap_err().to_string();
        assert!(error.contains(words), "{name}: {error}");
    }
}

#[test]
fn graphviz_reads_the_graph() {
    let game = builtin("wythoff");
    let graph = export(&game, Goal::Outcomes, Export::Dot).unwrap().remove(0).text;
    let layout = output(Command::new("dot").arg("-Tplain"), &graph);
    let states = prove(&game, Goal::Outcomes, &ample()).states.unwrap();
    assert_eq!(layout.lines().filter(|line| line.starts_with("node ")).count(), states + 1);
}

/// The kept files were run in Walnut 6.2, by the test below.
#[test]
fn the_files_for_walnut_are_those_that_it_accepted() {
    for (name, goal) in [("wythoff", Goal::Outcomes), ("lasker", Goal::Grundy), ("subtract-misere", Goal::Value(1))] {
        let files = export(&builtin(name), goal, Export::Walnut).unwrap();
        // The last command is about the formula, whose wording may improve.
        let lines = |file: &Exported| {
            let kept = file.text.lines().filter(|line| !line.contains("obeys_the_formula"));
            kept.fold(format!("# cold{}.txt\n", file.suffix), |text, line| text + line + "\n")
        };
        let path = format!("{}/tests/walnut/{name}.txt", env!("CARGO_MANIFEST_DIR"));
        assert_eq!(files.iter().map(lines).collect::<String>(), std::fs::read_to_string(path).unwrap());
    }
}

/// Walnut's answers to the `eval`s of the last file.
fn walnut(files: &[Exported]) -> Vec<bool> {
    let jar = std::env::var("WALNUT_JAR").expect("WALNUT_JAR names Walnut's jar file");
    let home = Path::new(env!("CARGO_TARGET_TMPDIR")).join("walnut");
    if home.exists() {
        std::fs::remove_dir_all(&home).unwrap();
    }
    for folder in ["Automata Library", "Command Files", "Custom Bases", "Result"] {
        std::fs::create_dir_all(home.join(folder)).unwrap();
    }
    let (commands, automata) = files.split_last().unwrap();
    for file in automata {
        std::fs::write(home.join(format!("Automata Library/cold{}.txt", file.suffix)), &file.text).unwrap();
    }
    // The jar alone lacks the Fibonacci numeration.
    let text = format!("ost fib [0 2] [1];\n{}", commands.text);
    std::fs::write(home.join("Command Files/cold_proof.txt"), text).unwrap();
    let mut java = Command::new("java");
    let log =
        output(java.args(["-jar", &jar, "cold_proof.txt"]).env("WALNUT_HOME", &home).current_dir(&home), "exit;\n");
    let answers: Vec<bool> = log.lines().filter_map(|line| line.to_lowercase().parse().ok()).collect();
    assert_eq!(answers.len(), commands.text.matches("eval ").count(), "{log}");
    answers
}

#[test]
#[ignore = "needs Java, and Walnut's jar file in WALNUT_JAR"]
fn walnut_proves_the_conditions_and_no_damaged_automaton() {
    let more = [("wythoff", Goal::Outcomes), ("wythoff-a2", Goal::Outcomes), ("lasker", Goal::Grundy)];
    for (game, goal) in linear_games().into_iter().chain(more.map(|(name, goal)| (builtin(name), goal))) {
        let mut files = export(&game, goal, Export::Walnut).unwrap();
        assert!(!walnut(&files).contains(&false), "{}", game.source());
        let (accepting, rejecting) = ("\n\n0 1\n", "\n\n0 0\n");
        let (old, new) =
            if files[0].text.contains(accepting) { (accepting, rejecting) } else { (rejecting, accepting) };
        files[0].text = files[0].text.replacen(old, new, 1);
        assert!(walnut(&files).contains(&false), "{}", game.source());
    }
}
