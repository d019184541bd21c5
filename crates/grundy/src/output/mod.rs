//! Proofs written out for others to check.

pub mod certificate;
pub mod export;
