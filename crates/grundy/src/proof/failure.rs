//! Why a proof fails.

use grundy_automata::{Arithmetic, Formula, Stop};
use grundy_rules::{Budget, Error};

use crate::logic::Obstacle;
use crate::tuning;

/// Why there is no theorem.
#[derive(Clone, Debug, PartialEq)]
pub enum Failure {
    /// A condition is false.
    Wrong,
    Obstacle(Obstacle),
    /// No ranking was found that shows that play ends.
    NoRanking,
    /// The rules are at fault.
    Fault(Error),
}

impl From<Obstacle> for Failure {
    fn from(obstacle: Obstacle) -> Failure {
        Failure::Obstacle(obstacle)
    }
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Failure {
        Failure::Obstacle(stop.into())
    }
}

impl Failure {
    /// For the log.
    pub fn reason(&self, budget: &Budget) -> String {
        match self {
            Failure::Wrong => "refuted".to_owned(),
            Failure::Obstacle(Obstacle::Stopped(Stop::TooLarge)) => "it outgrew its limit on nodes".to_owned(),
            Failure::Obstacle(obstacle) => obstacle.limit(budget).to_string(),
            Failure::NoRanking => "no ranking was found".to_owned(),
            Failure::Fault(error) => error.to_string(),
        }
    }

    /// The nodes for the next attempt at a guess that failed so with this many; 0 for none.
    pub fn next_limit(&self, nodes: usize) -> usize {
        match self {
            Failure::Obstacle(Obstacle::Stopped(Stop::TooLarge)) => nodes.saturating_mul(tuning::NODE_GROWTH),
            Failure::Obstacle(Obstacle::Stopped(Stop::Interrupted)) => nodes,
            _ => 0,
        }
    }
}

/// Fails if the formulas can hold together.
pub fn refuse<const N: usize>(arithmetic: &Arithmetic, parts: [Formula; N]) -> Result<(), Failure> {
    if arithmetic.satisfiable(&Formula::all(parts))? { Err(Failure::Wrong) } else { Ok(()) }
}
