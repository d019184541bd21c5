//! `--certificate`, `--export` and `verify` as processes: files, exit codes and refusals.

use std::path::Path;
use std::process::Command;

/// The exit code, and all that is printed.
fn grundy(folder: &Path, line: &str) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_grundy"));
    let output = command.args(line.split(' ')).current_dir(folder).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[track_caller]
fn expect(folder: &Path, line: &str, code: i32, words: &str) {
    let (own, text) = grundy(folder, line);
    assert!(own == code && text.contains(words), "{line}: {own}\n{text}");
}

#[test]
fn each_command_writes_a_certificate_that_verifies() {
    let folder = tempfile::tempdir().unwrap();
    let run = |line, code, words| expect(folder.path(), line, code, words);
    run("prove chocolate --set k=2 --grundy --certificate c", 0, "G == y xor z");
    run("verify c --json", 0, r#""verdict":"proved","statement":"G == y xor z""#);
    run("verify c --game chocolate --set k=2", 0, "(k = 2, normal play)");
    run("verify c --game chocolate", 1, "not about chocolate");
    run("verify c --set k=2", 2, "carries its own params");
    run("check twin-two --claim N --certificate c", 1, "refuted");
    run("verify c", 0, "fails at a = 0, b = 0");
    run("period 0.77 --certificate c", 0, "period 12");
    run("verify c --game 0.77", 0, "n >= 71 implies G(n + 12) == G(n)");
    run("period 0.77 --to 100 --certificate c", 3, "no certificate is written");
    run("verify c", 0, "G(n + 12)");
}

#[test]
fn only_what_was_checked_is_printed() {
    let folder = tempfile::tempdir().unwrap();
    let rules = "# remark\nposition n\nmove (n - 1)\nclaim unchecked: N";
    std::fs::write(folder.path().join("g.game"), rules).unwrap();
    expect(folder.path(), "prove g.game --certificate g.game", 2, "would be replaced");
    expect(folder.path(), "prove g.game --certificate c", 0, "proved");
    let (_, text) = grundy(folder.path(), "verify c");
    assert!(text.contains("move (n - 1)") && !text.contains("unchecked") && !text.contains("remark"), "{text}");
}

#[test]
fn a_bad_file_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let (path, run) = (folder.path().join("c"), |line, code, words| expect(folder.path(), line, code, words));
    run("verify c", 2, "cannot read c");
    run("prove wythoff --certificate c", 0, "proved");
    run("verify c --memory-limit 1K", 3, "memory");
    let good = std::fs::read_to_string(&path).unwrap();
    for (bytes, words) in [
        (good[..good.len() / 2].into(), "cut off"),
        (good.replace("certificate 1", "certificate 99").into(), "version 99"),
        (good.replacen("1 rejects", "1 accepts", 1).into(), "stays in level 0"),
        (good.replace("phi", "phi + 1").into(), "does not follow"),
        (good.replace("theorem 1", "axiom 1").into(), "was expected"),
        ([good.as_bytes(), b"\xff"].concat(), "not UTF-8"),
        (Vec::new(), "no certificate"),
    ] {
        std::fs::write(&path, bytes).unwrap();
        run("verify c", 1, words);
    }
    run("verify c --json", 1, r#""verdict":"rejected""#);
    std::fs::write(&path, good).unwrap();
    std::fs::File::options().write(true).open(&path).unwrap().set_len(300 << 20).unwrap();
    run("verify c --memory-limit 20M", 1, "at most 256 MB");
}

#[test]
fn exports_go_to_their_files() {
    let folder = tempfile::tempdir().unwrap();
    let run = |line, code, words| expect(folder.path(), line, code, words);
    run("prove king --value 1 --export walnut -o ones.txt", 0, "also wrote ones_proof.txt");
    assert!(["ones.txt", "ones_level0.txt", "ones_proof.txt"].iter().all(|name| folder.path().join(name).exists()));
    run("prove king --export walnut -o my-king.txt", 2, "cannot call an automaton `my-king`");
    run("prove wythoff --export smtlib -o w.smt2", 2, "needs linear arithmetic");
    assert!(!folder.path().join("my-king.txt").exists() && !folder.path().join("w.smt2").exists());
    run("prove king --export smtlib", 0, "(check-sat)");
    run("prove king --export dot --json", 2, "both want standard output");
}
