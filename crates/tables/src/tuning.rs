//! Switches for the tests.

/// Overrides of the usual choices, by which tests reach every method on small boxes. No value depends on them.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Tuning {
    /// Analyse, tile, share out and stream even the smallest box.
    pub eager: bool,
    /// Use no vector instructions beyond the target's baseline.
    pub portable: bool,
    /// Use no vectors wider than 256 bits.
    pub narrow: bool,
    /// Do not sieve.
    pub dense: bool,
    /// Only walk.
    pub plain: bool,
}
