//! Limits on input. They lie well above real use, and exist so that a slip is refused quickly.

/// Bytes in a rule file.
pub const FILE_BYTES: usize = 4 << 20;
/// Bytes in a line of a file of positions.
pub const LINE_BYTES: usize = 32 << 20;
/// Statements in a rule file.
pub const STATEMENTS: usize = 20_000;
/// Levels of brackets, or operators in one unbracketed chain that divides.
pub const NESTING: usize = 200;
/// Nodes in one statement once its `def`s are expanded, and members of a set.
pub const NODES: usize = 1_000_000;
/// Nodes in a whole file, with `symmetric` expanded too.
pub const FILE_NODES: usize = 4 * NODES;
/// Coordinates of a position.
pub const COORDINATES: usize = 16;
/// Move rules once `symmetric` is expanded.
pub const RULES: usize = 10_000;
/// Bits in a number: about 39,000 decimal digits.
pub const NUMBER_BITS: u64 = 1 << 17;
