//! `grundy._native`: the library, as the package in `python/grundy` calls it.
//!
//! Answers cross as the command line's JSON with its text beside it, and the package makes them into Python objects.
//! The signatures are repeated in `python/grundy/_native.pyi`.
#![cfg(feature = "bindings")]
#![forbid(unsafe_code)]

mod array;
mod call;
mod exception;
mod game;
mod search;
mod sweep;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;
    use std::io::Write;
    use std::path::PathBuf;

    use num_bigint::BigInt;
    use pyo3::exceptions::PyValueError;
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        array::Array,
        call::Limits,
        game::{Game, solve, verify},
        search::Search,
        sweep::{Sweep, run_job},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn builtins() -> Vec<(&'static str, &'static str)> {
        grundy::builtins().map(|game| (game.name, game.summary())).collect()
    }

    /// Python's own conversions stop at 4,300 digits.
    #[pyfunction]
    fn decimal(number: BigInt) -> String {
        number.to_string()
    }

    #[pyfunction]
    fn integer(digits: &str) -> PyResult<BigInt> {
        digits.parse().map_err(|_| PyValueError::new_err("expected decimal digits"))
    }

    /// The bytes in a size such as `500M`, read as the command line reads it.
    #[pyfunction]
    fn size(text: &str) -> Option<u64> {
        grundy_cli::size(text).ok()
    }

    /// Replaces a file only with a complete new one.
    #[pyfunction]
    fn replace(path: PathBuf, contents: &[u8]) -> std::io::Result<()> {
        let mut draft = grundy_rules::Draft::create(&path)?;
        draft.write_all(contents).and_then(|()| draft.commit())
    }

    #[pyfunction]
    fn mathml(formula: &str) -> String {
        grundy_views::mathml(formula, &[])
    }

    #[pyfunction]
    fn command_line(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| {
            let code = grundy_cli::run(arguments);
            // Only a Rust `main` flushes on its way out.
            let _closed = std::io::stdout().flush();
            code
        })
    }
}
