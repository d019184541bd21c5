//! The command as people use it: on their files, at their sizes, and with their slips.

mod endings;
mod exploring;
mod formats;
mod inputs;
mod limits;
mod outputs;
mod papers;
mod proving;
mod sizes;

use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;

struct Answer {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Answer {
    fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("{}{}", self.stdout, self.stderr))
    }

    /// Fails unless it has this exit code, and these words on one of its streams.
    #[track_caller]
    fn says(&self, code: i32, words: &str) -> &Answer {
        let said = format!("{}{}", self.stdout, self.stderr);
        assert!(self.code == code && said.contains(words), "wanted {code} and {words:?}, got {}: {said}", self.code);
        self
    }
}

/// A scratch folder to run the program in.
struct Desk(tempfile::TempDir);

impl Desk {
    /// With a file `own.game`, in which `; ` stands for a line break.
    fn with(rules: &str) -> Desk {
        let desk = Desk(tempfile::tempdir().unwrap());
        desk.write("own.game", rules.replace("; ", "\n"));
        desk
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path().join(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path().join(name)).unwrap()
    }

    fn files(&self) -> usize {
        self.path().read_dir().unwrap().count()
    }

    /// Arguments are separated by spaces, and `~` is a space inside one.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_grundy"));
        command.args(arguments.split(' ').map(|argument| argument.replace('~', " "))).current_dir(self.path());
        command
    }

    fn run(&self, arguments: &str) -> Answer {
        self.feed(arguments, Stdio::null())
    }

    fn pipe(&self, arguments: &str, input: impl AsRef<[u8]>) -> Answer {
        self.write("input", input);
        self.feed(arguments, std::fs::File::open(self.path().join("input")).unwrap().into())
    }

    fn feed(&self, arguments: &str, input: Stdio) -> Answer {
        let output = self.command(arguments).stdin(input).output().unwrap();
        let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).into_owned();
        Answer { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

fn run(arguments: &str) -> Answer {
    Desk::with("").run(arguments)
}
