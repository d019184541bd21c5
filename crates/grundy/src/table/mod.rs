//! Values of small positions: the tables that guesses are made from, and the search for single positions.

mod family;
mod heap;
mod quotients;
mod sample;
mod searcher;

pub use family::{Member, example, first_params};
pub use heap::Heap;
pub use quotients::HeapQuotients;
pub use sample::{Sample, affordable, sides};
pub use searcher::Searcher;
