//! Games on any number of heaps: their positions in order, and a search over them.

mod order;
mod search;

pub use order::{Visit, each_in_box, each_of_total, size_of_box};
pub(crate) use search::ListSearch;
