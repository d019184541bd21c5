//! The library names no flag and no command. This front end adds them.

use std::path::Path;
use std::process::Command;

fn stderr(arguments: &[&str]) -> String {
    String::from_utf8(Command::new(env!("CARGO_BIN_EXE_grundy")).args(arguments).output().unwrap().stderr).unwrap()
}

/// Each line of code under `path`, with its place.
fn lines(path: &Path) -> Vec<(String, String)> {
    if path.is_dir() {
        return path.read_dir().unwrap().flat_map(|entry| lines(&entry.unwrap().path())).collect();
    }
    let text = std::fs::read_to_string(path).unwrap();
    let code = text.lines().zip(1..).filter(|(line, _)| !line.trim_start().starts_with("//"));
    code.map(|(line, number)| (format!("{}:{number}", path.display()), line.to_owned())).collect()
}

fn speaks_of_the_command_line(line: &str) -> bool {
    let is_flag = |rest: &str| rest.starts_with(|next: char| next.is_ascii_lowercase());
    let commands = ["solve", "table", "prove", "check", "verify", "period", "list", "count", "sweep", "games"];
    line.split("--").skip(1).any(is_flag) || commands.iter().any(|name| line.contains(&format!("`grundy {name}")))
}

#[test]
fn the_library_names_no_flag() {
    assert!(speaks_of_the_command_line("give --to") && speaks_of_the_command_line("try `grundy prove`"));
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let library = ["rules", "automata", "heaps", "tables", "checker", "grundy"];
    let mut lines = library.map(|name| lines(&crates.join(name).join("src"))).concat();
    assert!(lines.len() > 10_000);
    lines.retain(|(_, line)| speaks_of_the_command_line(line));
    assert!(lines.is_empty(), "{lines:#?}");
}

#[test]
fn remedies_and_arguments_are_worded_as_flags() {
    for (arguments, words) in [
        (&["check", "0.77"][..], "help: give one with `--claim FORMULA`"),
        (&["games", "wytoff"], "help: `grundy games` lists"),
        (&["list", "nim", "--where", "m"], "--> --where:1:1"),
        (&["games", "chocolate", "--set", "k=m"], "--> --set k:1:1"),
        (&["count", "nim", "--heaps", "3"], "--to"),
        (&["count", "nim", "--where", "isprime(n)"], "--to"),
    ] {
        let said = stderr(arguments);
        assert!(said.contains(words), "{arguments:?}: {said}");
    }
}
