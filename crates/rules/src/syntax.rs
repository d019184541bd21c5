//! Text to syntax, without looking names up.

use crate::ast::{Expr, File};
use crate::{Result, Source};

/// Parses one formula.
pub fn formula(text: &str) -> Result<Expr> {
    crate::parser::expression(&Source::new("formula", text))
}

/// Parses the statements of a file.
pub fn file(text: &str) -> Result<File> {
    crate::statements::parse(&Source::new("rules", text))
}
