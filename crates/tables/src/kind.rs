//! What a table holds.

/// The number that a table gives each position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// The Grundy value; under misère play, the misère Grundy value.
    Grundy,
    /// 0 for a P-position and 1 for an N-position; with draws also `Table::DRAWN` and `Table::UNDECIDED`.
    Outcome,
    /// How many moves the game lasts when the winner hurries and the loser stalls. A draw has no value.
    Remoteness,
}

impl Kind {
    /// The value of a position whose options have these values.
    pub(crate) fn of_options(self, values: &mut [u64], misere: bool) -> u64 {
        match self {
            Kind::Grundy | Kind::Outcome if values.is_empty() => u64::from(misere),
            Kind::Outcome => u64::from(values.contains(&0)),
            Kind::Grundy => {
                values.sort_unstable();
                values.iter().fold(0, |mex, &value| mex + u64::from(value == mex))
            }
            Kind::Remoteness => {
                let quickest_win = values.iter().filter(|&value| value % 2 == u64::from(misere)).min();
                quickest_win.or_else(|| values.iter().max()).map_or(0, |best| best + 1)
            }
        }
    }
}
