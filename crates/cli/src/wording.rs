//! The library's remedies and arguments, as flags and commands.

use grundy::{Argument, Error, Limit, Remedy};

/// The error in the words of the command line.
pub fn worded(error: Error) -> Error {
    error.worded(remedy, argument)
}

/// The flag that would lift a limit, unless no machine could meet what it asks for.
pub fn flag(limit: &Limit) -> Option<&'static str> {
    match limit {
        Limit::Time => Some("--time-limit"),
        Limit::Memory { needed, .. } if *needed <= 1 << 40 => Some("--memory-limit"),
        _ => None,
    }
}

fn remedy(remedy: &Remedy) -> String {
    match remedy {
        Remedy::Certificate => "`--certificate` takes every proof".into(),
        Remedy::Walnut => "try `--export walnut`".into(),
        Remedy::GrundyFunction => "try `grundy prove --grundy`, for the whole Grundy function".into(),
        Remedy::Numeration(name) => format!("add `--numeration \"{name}\"`"),
        Remedy::Prove => "`grundy prove` finds the pattern from the rules alone".into(),
        Remedy::Outcomes => "`grundy table --show outcome` and `grundy solve` give its outcomes".into(),
        Remedy::Claim => "give one with `--claim FORMULA`".into(),
        Remedy::Bound => "give a bound with --to".into(),
        Remedy::Corner(corner) => {
            let sides: Vec<String> = corner.iter().map(u64::to_string).collect();
            format!("every position lies within `--to {}`", sides.join(","))
        }
        Remedy::Modulus => "ask for it modulo a number, with --mod".into(),
        Remedy::OneThread => "try `--threads 1`".into(),
        Remedy::Heaps => "give them as in `--heaps 3 --to 10`".into(),
        Remedy::AssumeGuess => "`--assume-guess` answers from a guess that is not proved".into(),
        Remedy::Length => "fix it, as in `--length 3`".into(),
        Remedy::Builtins => "`grundy games` lists the built-in games".into(),
        other => other.to_string(),
    }
}

fn argument(argument: &Argument) -> String {
    match argument {
        Argument::Formula => "--where".into(),
        Argument::Variables => "--for".into(),
        Argument::Sum => "--sum".into(),
        Argument::By => "--by".into(),
        Argument::Param(name) => format!("--set {name}"),
        other => other.to_string(),
    }
}
