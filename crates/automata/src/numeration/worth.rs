//! What the leading digits of a number are worth.

/// The longest recurrence.
pub(crate) const ORDER: usize = 6;

/// What some leading digits are worth if 0, 1, 2, … more digits follow. Later entries follow by the recurrence. A
/// continued fraction has a layout of its own.
pub(crate) type Worth = [i64; ORDER];
