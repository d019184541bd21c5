//! Rejecting a certificate.

use grundy_rules::{Error, Result};

pub fn ensure(holds: bool, complaint: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::input(complaint)) }
}
