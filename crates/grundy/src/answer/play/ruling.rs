//! What a referee says of a move.

/// A legal move, or why there is none, in words.
pub type Ruling<T> = Result<T, String>;
