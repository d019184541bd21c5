//! What a theorem is to say.

/// What to prove.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// Which positions are P-positions.
    #[default]
    Outcomes,
    /// Which positions have this Grundy value.
    Value(u64),
    /// The Grundy value of every position.
    Grundy,
}

impl Goal {
    /// The level asked for, or `None` for the whole function.
    pub(crate) fn level(self) -> Option<u64> {
        match self {
            Goal::Outcomes => Some(0),
            Goal::Value(value) => Some(value),
            Goal::Grundy => None,
        }
    }
}
