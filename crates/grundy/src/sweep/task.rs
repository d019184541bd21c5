//! The question of a sweep.

use std::time::Duration;

use grundy_rules::{Budget, Error, Result};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::answer::Answer;
use crate::{Game, Goal, PeriodOptions, ProveOptions};

/// What a sweep asks of each game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "run", rename_all = "lowercase")]
pub enum Task {
    /// [`Game::prove`].
    #[serde(serialize_with = "write_goal", deserialize_with = "read_goal")]
    Prove(Goal),
    /// [`Checker::check`](crate::Checker::check), on the claims that [`Game::pick_claims`] gives.
    Check {
        /// Labels of claims in the rules.
        only: Vec<String>,
        /// Further claims.
        claims: Vec<String>,
        /// The bound of the fallback test.
        to: Option<u64>,
    },
    /// [`Game::period`].
    Period {
        /// The largest heap to compute.
        to: Option<u64>,
    },
}

impl Task {
    /// The task called `prove`, `check` or `period`, from options that a user gave; one that does not apply is an error.
    /// Without a name it is `check` if any claim is named, and otherwise `prove`.
    pub fn choose(
        name: Option<&str>,
        goal: Option<Goal>,
        only: Vec<String>,
        claims: Vec<String>,
        to: Option<u64>,
    ) -> Result<Task> {
        let has_claims = !only.is_empty() || !claims.is_empty();
        let name = name.unwrap_or(if has_claims { "check" } else { "prove" });
        let stray = |options: &str| Err(Error::input(format!("{options} to a sweep that runs `{name}`")));
        match name {
            "check" | "period" if goal.is_some() => stray("`grundy` and `value` do not apply"),
            "prove" | "period" if has_claims => stray("claims do not apply"),
            "prove" if to.is_some() => stray("`to` does not apply"),
            "prove" => Ok(Task::Prove(goal.unwrap_or_default())),
            "check" => Ok(Task::Check { only, claims, to }),
            "period" => Ok(Task::Period { to }),
            _ => Err(Error::input(format!("a sweep runs `prove`, `check` or `period`, and not `{name}`"))),
        }
    }

    pub(super) fn answer(&self, game: &Game, budget: &Budget) -> Result<Answer> {
        match self {
            Task::Prove(goal) => {
                Ok(Answer::of_proof(&game.prove(&ProveOptions { goal: *goal, ..ProveOptions::default() }, budget)?))
            }
            Task::Check { only, claims, to } => {
                let (claims, mut checker) = (game.pick_claims(only, claims)?, game.checker());
                // Each claim has an equal share of the time that the earlier ones left.
                let share =
                    |left| budget.with_time(budget.remaining().map_or(Duration::MAX, |time| time / left as u32));
                let findings = (claims.iter().zip((1..=claims.len()).rev()))
                    .map(|(claim, left)| checker.check(claim, *to, &share(left)));
                Ok(Answer::of_findings(&findings.collect::<Result<Vec<_>>>()?))
            }
            Task::Period { to } => {
                Ok(Answer::of_period(&game.period(&PeriodOptions { to: *to, ..PeriodOptions::default() }, budget)?))
            }
        }
    }
}

/// A goal as a journal writes it.
#[derive(Serialize, Deserialize)]
struct GoalFields {
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    grundy: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<u64>,
}

fn write_goal<S: Serializer>(goal: &Goal, serializer: S) -> Result<S::Ok, S::Error> {
    let value = if let Goal::Value(value) = goal { Some(*value) } else { None };
    GoalFields { grundy: *goal == Goal::Grundy, value }.serialize(serializer)
}

fn read_goal<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Goal, D::Error> {
    let GoalFields { grundy, value } = GoalFields::deserialize(deserializer)?;
    Ok(if grundy { Goal::Grundy } else { value.map_or(Goal::Outcomes, Goal::Value) })
}
