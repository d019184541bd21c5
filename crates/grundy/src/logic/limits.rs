//! Automata within a budget, and why there may be none.

use grundy_automata::{Arithmetic, Limits, Numeration, Stop};
use grundy_rules::{Budget, Error, Limit};

/// Why there is no automaton.
#[derive(Clone, Debug, PartialEq)]
pub enum Obstacle {
    /// Something that no automaton in this numeration recognises, named for a person.
    Unsupported(&'static str),
    Stopped(Stop),
}

pub type Result<T> = std::result::Result<T, Obstacle>;

impl From<Stop> for Obstacle {
    fn from(stop: Stop) -> Obstacle {
        Obstacle::Stopped(stop)
    }
}

impl Obstacle {
    /// The limit that it amounts to, when it was met under this budget.
    pub fn limit(&self, budget: &Budget) -> Limit {
        match (self, budget.check()) {
            (Obstacle::Unsupported(what), _) => {
                Limit::Reach(format!("the rules use {what}, which automata cannot follow"))
            }
            (_, Err(limit)) => limit,
            _ => Limit::Reach("an automaton outgrew the memory limit".to_owned()),
        }
    }
}

/// Runs `work` on automata that end with the budget, and have at most so many nodes.
pub fn with_arithmetic<T>(
    numeration: &Numeration,
    nodes: usize,
    budget: &Budget,
    work: impl FnOnce(&Arithmetic) -> T,
) -> T {
    let limits = Limits {
        nodes: nodes.min(Limits::fitting(budget.memory())),
        interrupted: &|steps| budget.spend(steps).is_err(),
    };
    work(&Arithmetic::new(numeration, limits))
}

/// Likewise with all the memory, for work whose failure is the caller's error.
pub fn limited<T>(
    numeration: &Numeration,
    budget: &Budget,
    work: impl FnOnce(&Arithmetic) -> Result<T>,
) -> std::result::Result<T, Error> {
    with_arithmetic(numeration, usize::MAX, budget, work).map_err(|obstacle| obstacle.limit(budget).into())
}
