//! The questions that users ask, one to a module. Each takes its theorems from a `Study`.

pub mod check;
pub mod conjectures;
mod family;
mod follow;
mod genus;
mod lists;
mod longest;
pub mod outline;
pub mod period;
pub mod play;
pub mod prove;
pub mod query;
pub mod quotient;
pub mod readable;
mod salvage;
pub mod solve;
mod table;
