//! The library's errors as exceptions, which speak of methods and keywords.

use grundy::{Argument, Cause, Error, Limit, Remedy};
use pyo3::prelude::*;

pyo3::import_exception!(grundy._errors, InputError);
pyo3::import_exception!(grundy._errors, LimitError);
pyo3::import_exception!(grundy._errors, EndlessPlayError);

pub fn exception(error: Error) -> PyErr {
    match error.worded(remedy, argument) {
        Error::Input(fault) => {
            let raise =
                if fault.cause() == Cause::EndlessPlay { EndlessPlayError::new_err } else { InputError::new_err };
            raise((fault.to_string(), fault.message().to_owned()))
        }
        Error::Limit(limit) => {
            let kind = match limit {
                Limit::Time => "time",
                Limit::Memory { .. } => "memory",
                _ => "reach",
            };
            LimitError::new_err((limit.to_string(), kind))
        }
    }
}

fn remedy(remedy: &Remedy) -> String {
    match remedy {
        Remedy::Certificate => "`certificate=True` takes every proof".into(),
        Remedy::Walnut => "try `export=\"walnut\"`".into(),
        Remedy::GrundyFunction => "try `prove(grundy=True)`, for the whole Grundy function".into(),
        Remedy::Numeration(name) => format!("add `numeration=\"{name}\"`"),
        Remedy::Prove => "`prove()` finds the pattern from the rules alone".into(),
        Remedy::Outcomes => "`table(to, show=\"outcome\")` and `solve(position)` give its outcomes".into(),
        Remedy::Claim => "give one, as in `check(formula)`".into(),
        Remedy::Bound => "give a bound with `to=`".into(),
        Remedy::Modulus => "ask for it modulo a number, with `mod=`".into(),
        Remedy::OneThread => "try `threads=1`".into(),
        Remedy::Heaps => "give `heaps` and `to`".into(),
        Remedy::AssumeGuess => "`assume_guess=True` answers from a guess that is not proved".into(),
        Remedy::Length => "fix it, as in `game.with_length(3)`".into(),
        Remedy::Builtins => "`grundy.builtins()` lists the built-in games".into(),
        other => other.to_string(),
    }
}

fn argument(argument: &Argument) -> String {
    if *argument == Argument::Formula { "where".into() } else { argument.to_string() }
}
