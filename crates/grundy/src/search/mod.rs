//! The search for a theorem: methods take turns on growing tables, and a study remembers what came of it.

mod describe;
mod method;
mod methods;
mod oracle;
mod scheduler;
mod setback;
mod study;

pub use describe::describe;
pub use oracle::StudyOracle;
pub use setback::{Hindrance, Setback};
pub use study::{Request, Study};
