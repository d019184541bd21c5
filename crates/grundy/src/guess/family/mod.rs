//! Guessing the formula of a family from the tables of its smallest games.
//!
//! | guesser | finds |
//! | --- | --- |
//! | `learn` | conditions and pieces over the params, and over remainders by the `moduli` that the periods suggest |
//! | `template` | the games' own formulas, where they differ only in numbers that are affine in the params |
//! | `segments` | for one heap, stretches of a short period whose ends are affine in the param |

mod affine;
mod classes;
mod learn;
mod moduli;
mod segments;
mod template;

pub use classes::{Piece, pieces};
pub use template::generalise;
