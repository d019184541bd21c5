//! The checker is a second opinion only while it shares no code with the engines.

use std::process::Command;

use serde_json::Value;

#[test]
fn the_checker_depends_on_the_rules_and_no_other_crate_of_the_project() {
    let arguments = ["metadata", "--format-version", "1", "--no-deps", "--offline"];
    let output = Command::new(env!("CARGO")).args(arguments).current_dir(env!("CARGO_MANIFEST_DIR")).output().unwrap();
    let metadata: Value = serde_json::from_slice(&output.stdout).expect("cargo describes the workspace");
    let own_dependencies = |name: &str| -> Vec<String> {
        let package = metadata["packages"].as_array().unwrap().iter().find(|package| package["name"] == name).unwrap();
        let is_own = |dependency: &&Value| !dependency["source"].as_str().is_some_and(|s| s.starts_with("registry+"));
        let own = package["dependencies"].as_array().unwrap().iter().filter(is_own);
        own.map(|dependency| dependency["name"].as_str().unwrap().to_owned()).collect()
    };
    assert_eq!(own_dependencies("grundy-checker"), ["grundy-rules"]);
    assert_eq!(own_dependencies("grundy-rules"), [""; 0]);
}

#[test]
fn the_checker_borrows_no_source_file_and_no_analysis() {
    fn sources(path: std::path::PathBuf) -> Vec<std::path::PathBuf> {
        let Ok(entries) = path.read_dir() else { return vec![path] };
        entries.map(|entry| entry.unwrap().path()).filter(|own| !own.ends_with("tests")).flat_map(sources).collect()
    }
    let files = sources(concat!(env!("CARGO_MANIFEST_DIR"), "/src").into());
    assert!(files.len() > 5);
    for path in files {
        let text = std::fs::read_to_string(&path).unwrap();
        assert!(!path.is_symlink() && !text.contains("#[path") && !text.contains("include!"), "{}", path.display());
        // The rules crate says what a game means. What it works out about a game is the prover's.
        let code = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join(" ");
        for statement in code.split(';').filter(|statement| statement.contains("grundy_rules")) {
            let mut words = statement.split(|c: char| !c.is_alphanumeric() && c != '_');
            let borrows = words.any(|word| ["take_break", "bounds", "linear", "as"].contains(&word));
            assert!(!borrows && !statement.contains("::*"), "{}: {statement}", path.display());
        }
    }
}
