//! Evaluation of the rules on machine integers, 64 values of one variable at a time.
//!
//! Whatever this cannot settle (an overflow, a division by zero) only raises [`Machine::fault`]. The caller then asks
//! the reference interpreter, which either has the exact answer or words the error.

mod cuts;
mod lanes;
mod machine;
mod moves;
mod numbers;
mod stretch;

pub use lanes::{LANES, Places, lanes_of};
pub use machine::{EVERYWHERE, Machine};
pub use moves::{Moves, refuse_long_loop};
