//! The scheduler: tabulate, give each method a turn, and grow the table.
//!
//! Every choice is made from counted work, so a search goes the same way on every machine. The clock can only end it.

use grundy_rules::{Budget, Error, Limit, Result};

use super::method::{ProofMethod, Round, Shared, Task, Turn};
use super::methods::METHODS;
use super::setback::{Hindrance, Setback, Tried};
use crate::table::{self, Sample, Searcher};
use crate::theorem::Theorem;
use crate::trees::largest_constant;
use crate::tuning;

struct Scheduler<'a> {
    methods: Vec<(&'static str, Box<dyn ProofMethod + 'a>)>,
    shared: Shared<'a>,
    budget: Budget,
    /// Why the tables ended, once they have.
    cause: Hindrance,
}

/// Searches until there is a theorem, the budget is spent, or every method is done.
pub fn search<'a>(task: &'a Task, searcher: &'a mut Searcher, budget: &Budget) -> Result<Result<Theorem, Setback>> {
    let mut scheduler = Scheduler {
        methods: METHODS.iter().filter_map(|(name, start)| Some((*name, start(task)?))).collect(),
        shared: Shared { searcher, tried: Tried::default() },
        budget: budget.with_work(u64::MAX),
        cause: Hindrance::Exhausted,
    };
    let cause = match scheduler.run(task) {
        Ok(Some(theorem)) => return Ok(Ok(theorem)),
        Ok(None) => scheduler.cause,
        Err(Error::Limit(limit)) if limit != Limit::Cancelled => Hindrance::Limit(limit),
        Err(error) => return Err(error),
    };
    Ok(Err(Setback { tried: scheduler.shared.tried, cause }))
}

impl Scheduler<'_> {
    fn run(&mut self, task: &Task) -> Result<Option<Theorem>> {
        if let Some(theorem) = self.round(Round::Opening)? {
            return Ok(Some(theorem));
        }
        let (mut sides, mut sizes) = (table::sides(task.game), Vec::new());
        while !self.methods.is_empty() {
            let Some(proposed) = sides.next() else {
                self.cause = Hindrance::Limit(Limit::Reach("the tables had reached their largest size".to_owned()));
                break;
            };
            let Some(side) = self.methods.iter().filter_map(|(_, method)| method.side(proposed)).next_back() else {
                break;
            };
            let own = self.budget.with_work(u64::MAX);
            let side = table::affordable(&sizes, side, &own).map_err(Error::from);
            let sample = match side.and_then(|side| Sample::take(task.game, task.level, side, &own)) {
                Err(Error::Limit(limit)) if self.budget.check().is_ok() => {
                    tracing::info!("no table of side {proposed}: {limit}");
                    self.cause = Hindrance::Limit(limit);
                    break;
                }
                other => other?,
            };
            tracing::info!(steps = own.spent(), "tabulated up to {:?}: {} points", sample.to, sample.points().len());
            self.shared.tried.table_to = sample.to.iter().copied().max();
            let side = sample.size().0;
            sizes.extend((task.game.dimension() >= tuning::MANY_COORDINATES).then(|| sample.size()));
            // A large number in the rules is likely to change the pattern, so cheap tables come before dear proofs.
            let is_dear = self.budget.spent() > tuning::WARM_UP + 20 * own.spent();
            if is_dear && sample.reach().is_some() && largest_constant(task.game) > (side / 2).into() {
                continue;
            }
            for round in [Round::Table(&sample), Round::Pause] {
                if let Some(theorem) = self.round(round)? {
                    return Ok(Some(theorem));
                }
            }
            if sample.reach().is_none() {
                break;
            }
        }
        while !self.methods.is_empty() {
            if let Some(theorem) = self.round(Round::Closing)? {
                return Ok(Some(theorem));
            }
        }
        Ok(None)
    }

    fn round(&mut self, round: Round) -> Result<Option<Theorem>> {
        for (name, mut method) in std::mem::take(&mut self.methods) {
            let _span = tracing::info_span!("method", name).entered();
            match method.turn(round, &mut self.shared, &self.budget)? {
                Turn::Proved(theorem) => return Ok(Some(theorem)),
                Turn::Waiting => self.methods.push((name, method)),
                Turn::Done => tracing::info!("it has nothing left to try"),
            }
            self.budget.check()?;
        }
        Ok(None)
    }
}
