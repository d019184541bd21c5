//! The flags that `sweep` shares with `prove` and `check`.

use grundy::Goal;

use crate::values::bound;

#[derive(clap::Args)]
pub struct GoalFlags {
    /// Find the whole Grundy function
    #[arg(long, conflicts_with = "value")]
    grundy: bool,
    /// Find the positions of Grundy value V
    #[arg(long, value_name = "V")]
    value: Option<u64>,
}

impl GoalFlags {
    pub fn goal(&self) -> Option<Goal> {
        self.grundy.then_some(Goal::Grundy).or(self.value.map(Goal::Value))
    }
}

#[derive(clap::Args)]
pub struct ClaimFlags {
    /// Check this claim instead of the file's; may be repeated
    #[arg(long, value_name = "FORMULA", allow_hyphen_values = true)]
    pub claim: Vec<String>,
    /// Check only the file's claim with this label; may be repeated
    #[arg(long, value_name = "LABEL")]
    pub only: Vec<String>,
    /// Where no proof is in reach, test the values up to N
    #[arg(long, value_name = "N", value_parser = bound)]
    pub to: Option<u64>,
}
