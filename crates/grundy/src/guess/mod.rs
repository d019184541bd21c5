//! Guessing formulas and numerations from a table. A guess is never trusted: it is proved as printed, or dropped.
//!
//! | guesser | finds |
//! | --- | --- |
//! | `periodic` | eventual periodicity along the axes, with exceptions and a saltus |
//! | `cover` | a disjunction of comparisons and congruences of `features` |
//! | `cones` | a union of rays and cones |
//! | `beatty` | points of the form `floor(n * α)` for a quadratic `α` |
//! | `ladder` | the same for a rational `α`, from very few points |
//! | `geometric` | runs of heaps whose ends grow by a constant factor |
//! | `columns` | a condition on each column of binary digits |
//! | `folds` | the same kinds of formula in the sums, maxima and nim-sums of a list |
//! | `pieces` | a Grundy function made of floor-affine pieces and nim-sums, under guards from `cover` |
//! | `graphs` | one coordinate as such a function of the others |
//! | `recurrences`, `valuations` | what `laws` tries where no automaton will do |

mod beatty;
mod columns;
mod cones;
mod cover;
mod examples;
pub mod family;
mod features;
mod fit;
pub mod folds;
mod geometric;
mod graphs;
mod guesser;
mod ladder;
mod laws;
mod numerations;
mod periodic;
mod pieces;
pub mod rays;
pub mod recurrences;
mod valuations;

pub use examples::{Examples, View};
pub use graphs::{graphs, planes_through};
pub use guesser::{Guess, Guesser};
pub use laws::{Tested, law, law_of_rules};
pub use numerations::{numerations, sloped_numerations};
