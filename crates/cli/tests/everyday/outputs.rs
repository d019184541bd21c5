//! No output replaces an input or another output, and no draft is left behind.

use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::Desk;

const RULES: &str = "position n\nmove (n - k) for k in 1..2\nclaim P iff n % 3 == 0";

#[test]
fn the_rules_are_never_replaced() {
    let desk = Desk::with(RULES);
    for name in ["own.svg", "own.html", "cold_proof.txt"] {
        desk.write(name, RULES);
    }
    std::os::unix::fs::symlink("own.game", desk.path().join("link")).unwrap();
    for arguments in [
        "table own.game --to 2 -o own.game",
        "table own.game --to 2 -o link",
        "list ./own.game --to 2 -o own.game",
        "prove link --certificate own.game",
        "prove own.game --export dot -o own.game",
        "prove cold_proof.txt --export walnut -o cold.txt",
        "check own.game --certificate own.game",
        "period own.game --checkpoint own.game",
        "plot own.svg --to 2 -o own.svg",
        "report own.html -o own.html",
    ] {
        desk.run(arguments).says(2, "holds the rules");
    }
    assert_eq!(["own.game", "own.svg", "own.html", "cold_proof.txt"].map(|name| desk.read(name)), [RULES; 4]);
    assert_eq!(desk.files(), 5);
}

#[test]
fn two_outputs_do_not_share_a_file() {
    let desk = Desk::with(RULES);
    std::fs::create_dir(desk.path().join("sub")).unwrap();
    desk.run("prove wythoff --certificate f --export dot -o f").says(2, "holds the certificate");
    desk.run("period 0.77 --checkpoint f --certificate sub/../f").says(2, "holds the checkpoint");
    assert_eq!(desk.files(), 2);
    desk.run("prove wythoff --certificate w_proof.txt --export walnut -o w.txt").says(2, "holds the certificate");
    desk.run("verify w_proof.txt").says(0, "accepted");
    desk.run("prove wythoff --certificate /dev/null --export dot -o /dev/null").says(0, "proved");
}

fn signal(child: &Child, name: &str) {
    assert!(Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())]).status().unwrap().success());
}

/// Starts the command, and waits for its draft.
fn drafting(desk: &Desk, command: &mut Command) -> Child {
    let (before, mut child) = (desk.files(), command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    while desk.files() == before {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(2));
    }
    child
}

#[test]
fn a_signal_leaves_no_draft() {
    let desk = Desk::with(RULES);
    for name in ["INT", "TERM", "HUP"] {
        // The tests may run in the background or under `nohup`, whose ignored signals a child inherits.
        let mut env = Command::new("env");
        env.args(cfg!(target_os = "linux").then_some("--default-signal")).arg(env!("CARGO_BIN_EXE_grundy"));
        let mut child =
            drafting(&desk, env.args("table wythoff --to 30000 -o t.csv".split(' ')).current_dir(desk.path()));
        signal(&child, name);
        assert_eq!((child.wait().unwrap().code(), desk.files()), (Some(130), 1), "{name}");
    }
}

#[test]
fn nohup_is_respected() {
    let (desk, mut nohup) = (Desk::with(RULES), Command::new("nohup"));
    nohup.arg(env!("CARGO_BIN_EXE_grundy")).args("table wythoff --to 1000 -o t.csv".split(' '));
    let mut child = drafting(&desk, nohup.current_dir(desk.path()));
    signal(&child, "HUP");
    assert!(child.wait().unwrap().success());
    assert_eq!(desk.read("t.csv").lines().count(), 1 + 1001 * 1001);
}
