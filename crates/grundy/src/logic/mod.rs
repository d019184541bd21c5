//! The rule language to first-order formulas over the naturals, which automata decide.
//!
//! A theorem may know only part of the game: some Grundy levels, or a region. A condition then has two translations,
//! [`Mode::Must`] (true whatever the unknown values are) and [`Mode::May`] (true for some), which negation exchanges.

mod automata;
mod case;
mod conds;
mod limits;
mod moves;
mod needs;
mod reals;
mod terms;
mod translator;

pub use automata::{Automata, example, integer, naturals, section};
pub use limits::{Obstacle, Result, limited, with_arithmetic};
pub use moves::{Instance, SMALL_VALUES, Target};
pub use needs::needed_numerations;
pub use translator::{Candidate, Mode, Translator, coordinates, swapped};
