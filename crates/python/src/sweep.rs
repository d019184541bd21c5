//! Sweeps. The package only carries jobs and rows between a [`Sweep`] and [`run_job`].

use std::path::PathBuf;

use grundy::Budget;
use grundy::sweep::{self, Job, Plan, Row, Task};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::call::{Limits, call};
use crate::exception::exception;
use crate::game::{goal, plain};

/// What [`Task::choose`] takes, and the numeration.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Asked {
    run: Option<String>,
    grundy: bool,
    value: Option<u64>,
    only: Vec<String>,
    claims: Vec<String>,
    to: Option<u64>,
    numeration: Option<String>,
}

/// `None` once it is closed, which frees the journal.
#[pyclass(module = "grundy._native")]
pub struct Sweep(Option<sweep::Sweep>);

impl Sweep {
    fn open(&mut self) -> PyResult<&mut sweep::Sweep> {
        self.0.as_mut().ok_or_else(|| PyValueError::new_err("the sweep is closed"))
    }
}

#[pymethods]
impl Sweep {
    /// Each of `games` is a name with its rules, or without them what [`Plan::add_games`] takes.
    #[new]
    fn new(
        py: Python,
        games: Vec<(String, Option<String>)>,
        params: Vec<(String, String)>,
        misere: bool,
        asked: Asked,
        journal: Option<PathBuf>,
        limits: &Limits,
    ) -> PyResult<Sweep> {
        call(py, Budget::default(), |_| {
            let goal = goal(asked.grundy, asked.value)?;
            let mut plan = Plan::new(Task::choose(asked.run.as_deref(), goal, asked.only, asked.claims, asked.to)?);
            (plan.misere, plan.time_limit, plan.memory_limit) = (misere, limits.time, limits.memory);
            plan.set_numeration(asked.numeration.as_deref())?;
            for (name, rules) in &games {
                match rules {
                    Some(rules) => plan.add_rules(name, rules),
                    None => plan.add_games(name)?,
                }
            }
            params.iter().try_for_each(|(name, values)| plan.vary(name, values))?;
            Ok(Sweep(Some(sweep::Sweep::start(plan, journal.as_deref())?)))
        })
    }

    fn run(&mut self, py: Python, limits: &Limits) -> PyResult<()> {
        let sweep = self.open()?;
        call(py, limits.endless(), |budget| sweep.run(budget))
    }

    fn pending(&mut self) -> PyResult<Vec<usize>> {
        Ok(self.open()?.pending())
    }

    fn job(&mut self, number: usize) -> PyResult<String> {
        self.open()?.job(number).map(|job| job.to_string()).map_err(exception)
    }

    fn record(&mut self, row: &str) -> PyResult<()> {
        self.open()?.record(Row::parse(row).map_err(exception)?).map_err(exception)
    }

    fn record_lost(&mut self, number: usize, why: &str) -> PyResult<()> {
        let sweep = self.open()?;
        sweep.job(number).and_then(|job| sweep.record(job.lost(why))).map_err(exception)
    }

    /// The JSON and the text of the command line.
    fn answer(&mut self) -> PyResult<(String, String)> {
        let sweep = self.open()?;
        Ok((grundy_views::sweep::json(sweep), plain(&grundy_views::sweep::text(sweep))))
    }

    fn close(&mut self) {
        self.0 = None;
    }
}

/// Runs a job on one thread, within the limits that it carries, and gives its row.
#[pyfunction]
pub fn run_job(py: Python, job: &str) -> PyResult<String> {
    let budget = Budget::default().with_memory(u64::MAX).with_threads(1);
    call(py, budget, |budget| Ok(Job::parse(job)?.run(budget)?.to_string()))
}
