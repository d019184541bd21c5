//! The flags that `prove`, `check` and `sweep` share.

use grundy::{Error, Game, Goal};

use crate::context::Context;
use crate::exit::Result;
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

#[derive(clap::Args)]
pub struct FamilyFlags {
    /// Let these params range over all naturals
    #[arg(long, value_name = "PARAMS", value_delimiter = ',')]
    all: Vec<String>,
    /// Only over those that meet this condition, such as "k % 2 == 1"
    #[arg(long, value_name = "COND", requires = "all", allow_hyphen_values = true)]
    given: Option<String>,
}

impl FamilyFlags {
    /// Opens the game, or its family.
    pub fn game(&self, spec: &str, context: &Context) -> Result<Game> {
        let (game, params): (Game, Vec<&str>) =
            (context.game(spec)?, self.all.iter().map(|name| name.trim()).collect());
        if let Some((name, _)) = context.options.set.iter().find(|(name, _)| params.contains(&name.as_str())) {
            return Err(Error::input(format!("`{name}` is given both to --set and to --all")).into());
        }
        Ok(if params.is_empty() { game } else { game.family(&params, self.given.as_deref())? })
    }
}
