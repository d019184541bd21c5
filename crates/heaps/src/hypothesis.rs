//! The terms in which the periodicity theorems are stated.

use grundy_rules::take_break::TakeBreak;
use num_integer::Integer;

use crate::Pattern;

/// The theorem that proves a period.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Argument {
    /// Theorem 1, for saltus 0: Guy and Smith's, and the window argument where no move splits.
    Repetition,
    /// Theorem 2, for a saltus where no move splits.
    Growth,
    /// Theorem 3, for a saltus where moves split.
    Covering {
        /// `B`, a power of 2.
        block: u64,
        /// `v₀`.
        floor: u64,
    },
}

/// The numbers by which the theorems measure a game.
pub(crate) struct Shape {
    /// `J`: the most parts, at least 1; two unequal parts count as three.
    pub parts: u64,
    /// `t`: the largest last take, or first take of an endless family.
    pub take: u64,
    /// `F`.
    pub from: u64,
    /// `q`: the least common multiple of the steps of the endless families.
    pub cycle: u64,
    pub endless: bool,
}

impl Shape {
    pub fn of(rules: &TakeBreak) -> Shape {
        let mut shape = Shape { parts: 1, take: 0, from: 0, cycle: 1, endless: false };
        for family in &rules.families {
            shape.parts = shape.parts.max(family.parts as u64 + u64::from(family.unequal));
            shape.take = shape.take.max(family.last.unwrap_or(family.first));
            shape.from = shape.from.max(family.from);
            if family.last.is_none() {
                // Any cycle beyond the longest sequence behaves alike.
                (shape.cycle, shape.endless) = (shape.cycle.lcm(&family.step).min(1 << 40), true);
            }
        }
        shape
    }
}

/// A pattern as the theorems use it.
pub(crate) struct Hypothesis {
    pub pattern: Pattern,
    /// `e`: the preperiod, but at least 1.
    pub start: u64,
    /// `P`: the least multiple of the period that every endless family's step divides.
    pub period: u64,
    /// `S`: the saltus over `P` heaps.
    pub saltus: u64,
}
