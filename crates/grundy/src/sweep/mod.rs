//! Sweeps: one question, asked of a whole family of games.
//!
//! A [`Plan`] describes the family, and a [`Sweep`] keeps its [`Row`]s and its journal. The sweep can run its jobs on
//! the local cores, or hand each [`Job`] out as one line of text, for any other process to run.
//!
//! ```
//! use grundy::Budget;
//! use grundy::sweep::{Plan, Sweep, Task};
//!
//! let mut plan = Plan::new(Task::Period { to: None });
//! plan.add_games("subtract:subsets of 1..3")?;
//! let mut sweep = Sweep::start(plan, None)?;
//! sweep.run(&Budget::default())?;
//!
//! let first = &sweep.groups()[0];
//! assert_eq!(first.answer, "period 2");
//! assert_eq!(first.members, ["subtract:1", "subtract:1,3"]);
//! # Ok::<(), grundy::Error>(())
//! ```

mod answer;
mod family;
mod job;
mod journal;
mod plan;
mod row;
mod task;

pub use job::Job;
pub use plan::Plan;
pub use row::Row;
pub use task::Task;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};

use grundy_rules::ast::Expr;
use grundy_rules::{Budget, Error, Result};

use crate::Verdict;
use crate::guess::family::generalise;
use journal::Journal;

/// Fewer jobs run at once rather than each with less memory than this.
const LEAST_MEMORY: u64 = 128 << 20;

/// Rules nested to the language's limit need more stack than a new thread has by default.
const STACK: usize = 16 << 20;

/// A common formula is sought among so many rows, in time that grows as their square.
const MOST_FORMULAS: usize = 2000;

/// A sweep in progress.
pub struct Sweep {
    plan: Plan,
    rows: Vec<Option<Row>>,
    journal: Option<Journal>,
}

/// The games that got one answer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Group {
    /// `None` for jobs that failed.
    pub verdict: Option<Verdict>,
    /// The answer, on one line.
    pub answer: String,
    /// The numbers of the jobs.
    pub jobs: Vec<usize>,
    /// For each job, what sets it apart from the others of the sweep: `k=3`, or `subtract:1,2`.
    pub members: Vec<String>,
}

impl Sweep {
    /// Starts a sweep, or resumes it from its journal. The journal stays locked until the sweep is dropped.
    pub fn start(plan: Plan, journal: Option<&Path>) -> Result<Sweep> {
        plan.validate()?;
        let mut sweep = Sweep { rows: vec![None; plan.jobs()], plan, journal: None };
        if let Some(path) = journal {
            sweep.journal = Some(Journal::open(path, &sweep.plan.header(), |line| sweep.keep(Row::parse(line)?))?);
        }
        Ok(sweep)
    }

    /// The numbers of the jobs still to run: those with no row, and those left open under lower limits than the plan's.
    pub fn pending(&self) -> Vec<usize> {
        let is_done = |row: &Row| row.is_final(self.plan.limits());
        (0..self.rows.len()).filter(|&number| !self.rows[number].as_ref().is_some_and(is_done)).collect()
    }

    /// The job of this number, counting from 0.
    pub fn job(&self, number: usize) -> Result<Job> {
        self.plan.job(number).ok_or_else(|| Error::input(format!("the sweep has no job {number}")))
    }

    /// Takes the row of a finished job, and appends it to the journal.
    pub fn record(&mut self, row: Row) -> Result<()> {
        let line = row.to_string();
        self.keep(row)?;
        self.journal.as_mut().map_or(Ok(()), |journal| journal.append(&line))
    }

    fn keep(&mut self, row: Row) -> Result<()> {
        let number = row.job();
        let job = self.job(number)?;
        if !row.is_of(&job.game, &job.settings()) {
            return Err(Error::input(format!("the row of job {number} is about another game")));
        }
        self.rows[number] = Some(row);
        Ok(())
    }

    /// Runs the pending jobs, one on each of the budget's threads. Those that run at once share the plan's memory limit.
    /// If the budget ends the run, the rows so far are kept.
    pub fn run(&mut self, budget: &Budget) -> Result<()> {
        let (plan, pending) = (self.plan.clone(), self.pending());
        let affordable = usize::try_from(plan.memory_limit / LEAST_MEMORY).unwrap_or(usize::MAX);
        let workers = budget.threads().min(pending.len()).min(affordable).max(1);
        let (next, stop) = (AtomicUsize::new(0), Arc::new(AtomicBool::new(false)));
        let each = budget.with_cancel(stop.clone()).with_progress(None);
        let each = each.with_threads(budget.threads() / workers).with_memory(plan.memory_limit / workers as u64);
        let work = |rows: mpsc::Sender<Result<Row>>| {
            while let Some(job) = pending.get(next.fetch_add(1, Ordering::Relaxed)).and_then(|&job| plan.job(job)) {
                if rows.send(job.run(&each)).is_err() {
                    break;
                }
            }
        };
        std::thread::scope(|scope| {
            let (sender, rows) = mpsc::channel();
            let started = std::iter::repeat_n(sender, workers).try_for_each(|sender| {
                let thread = std::thread::Builder::new().stack_size(STACK).spawn_scoped(scope, || work(sender));
                thread.map(drop).map_err(|error| Error::reach(format!("cannot start a thread: {error}")))
            });
            let outcome = started.and_then(|()| {
                rows.into_iter().zip(1..).try_for_each(|(row, done)| {
                    budget.report(done, pending.len() as u64);
                    self.record(row?)
                })
            });
            stop.store(true, Ordering::Relaxed);
            outcome
        })
    }

    /// The rows so far, in the order of their jobs.
    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.rows.iter().flatten()
    }

    /// For one game whose params vary: the formula in them that most of the proved formulas are instances of, and how
    /// many those are. It is a guess, which [`Game::family`](crate::Game::family) may prove.
    pub fn common_formula(&self) -> Option<(String, usize)> {
        let all: Vec<_> = self.rows().filter_map(Row::formula).take(MOST_FORMULAS).collect();
        let (game, first, _) = all.first()?;
        let is_alike = |(own, params, _): &(String, Vec<_>, _)| own == game && params.len() == first.len();
        let varies = |place: &usize| all.iter().any(|(_, own, _)| own.get(*place) != first.get(*place));
        let places: Vec<usize> = (0..first.len()).filter(varies).collect();
        let names: Vec<Expr> = places.iter().map(|&place| Expr::name(&first[place].0)).collect();
        (all.iter().all(is_alike) && all.iter().any(|(.., own)| *own != all[0].2)).then_some(())?;
        let formulas =
            all.iter().map(|(_, own, formula)| (places.iter().map(|&place| own[place].1).collect(), formula.clone()));
        let (formula, count) = generalise(&names, &formulas.collect::<Vec<_>>())?;
        all.iter().all(|(.., own)| *own != formula).then(|| (formula.to_string(), count))
    }

    /// The rows so far by their answer, the largest group first.
    pub fn groups(&self) -> Vec<Group> {
        let mut groups = BTreeMap::new();
        for row in self.rows() {
            let (verdict, answer) = (row.verdict(), row.answer());
            let empty = || Group { verdict, answer: answer.to_owned(), jobs: Vec::new(), members: Vec::new() };
            let group = groups.entry((verdict.map(|verdict| verdict as u8), answer)).or_insert_with(empty);
            group.jobs.push(row.job());
            group.members.extend(self.plan.label(row.job()));
        }
        let mut groups: Vec<Group> = groups.into_values().collect();
        groups.sort_by_key(|group| (std::cmp::Reverse(group.jobs.len()), group.jobs[0]));
        groups
    }
}
