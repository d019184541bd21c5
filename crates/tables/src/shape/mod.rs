//! What can be read off the rules before any value is computed.
//!
//! Everything here is exact or errs on the safe side: a fact that is not found only costs speed.

pub mod chart;
pub mod family;
pub mod fourier;
pub mod stencil;
