//! Who wins a position, and how soon.

use grundy_rules::Ending;

/// What is known of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Standing {
    /// The result for the player to move.
    pub ending: Ending,
    /// Unless it is a draw: the winner needs no more moves than this, counting those of both players.
    pub length: u32,
    /// And no fewer than this.
    pub(super) least: u32,
}

impl Standing {
    /// How many moves play lasts if the winner hurries and the loser stalls, where that is known.
    pub fn remoteness(self) -> Option<u64> {
        (self.ending != Ending::Draw && self.length == self.least).then_some(self.length.into())
    }

    pub(super) fn suffices(self, exactly: bool) -> bool {
        !exactly || self.length == self.least
    }
}
