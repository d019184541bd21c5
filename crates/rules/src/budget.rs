//! What a computation may spend, and why it stopped.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use web_time::Instant;

/// Why a computation stopped without an answer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// The time limit passed.
    Time,
    /// A structure would not fit in the memory limit.
    Memory {
        /// Bytes wanted.
        needed: u128,
        /// Bytes allowed.
        allowed: u64,
    },
    /// The work that one method was allowed is done. Unlike [`Limit::Time`], it does not depend on the machine.
    Work,
    /// The caller cancelled.
    Cancelled,
    /// The question lies beyond the methods at hand. The text says why, and what to try.
    Reach(String),
    /// As [`Limit::Reach`], where asking for something else would help.
    Remediable {
        /// Why the question is out of reach.
        why: String,
        /// What to ask for.
        remedy: crate::Remedy,
    },
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Limit::Time => write!(f, "the time limit was reached"),
            Limit::Memory { needed, allowed } => {
                write!(f, "this needs {} of memory, and the limit is {}", bytes(*needed), bytes(u128::from(*allowed)))
            }
            Limit::Work => write!(f, "its share of the work was used up"),
            Limit::Cancelled => write!(f, "interrupted"),
            Limit::Reach(why) => f.write_str(why),
            Limit::Remediable { why, remedy } => write!(f, "{why}\n  help: {remedy}"),
        }
    }
}

fn bytes(count: u128) -> String {
    let units = ["bytes", "KB", "MB", "GB", "TB", "PB"];
    let power = (count.max(1).ilog2() / 10) as usize;
    match units.get(power) {
        Some(unit) => format!("{:.1} {unit}", count as f64 / 1024f64.powi(power as i32)),
        None => "more than 1000 PB".to_owned(),
    }
}

/// Receives `(done, total)` from long computations.
pub type Progress = Arc<dyn Fn(u64, u64) + Send + Sync>;

/// Time, memory and threads for a computation. Clones share the deadline and the cancel flags.
#[derive(Clone)]
pub struct Budget {
    deadline: Option<Instant>,
    /// The time limit as it was given, which unlike the time left does not depend on the load.
    time: Option<Duration>,
    memory: u64,
    threads: usize,
    flags: Vec<Arc<AtomicBool>>,
    /// The innermost last.
    meters: Vec<Arc<Meter>>,
    progress: Option<Progress>,
}

/// Counts steps of work, each about a nanosecond of one core.
struct Meter {
    spent: AtomicU64,
    allowed: u64,
}

impl Meter {
    /// Allowed to a meter that only counts.
    const UNLIMITED: u64 = u64::MAX / 4;

    fn spent(&self) -> u64 {
        self.spent.load(Ordering::Relaxed)
    }
}

impl Default for Budget {
    /// No deadline, 4 GB, and every core.
    fn default() -> Self {
        Budget {
            deadline: None,
            time: None,
            memory: 4 << 30,
            threads: 0,
            flags: Vec::new(),
            meters: Vec::new(),
            progress: None,
        }
    }
}

impl Budget {
    /// Stops `time` from now, or at the present deadline if that is sooner.
    #[must_use]
    pub fn with_time(&self, time: Duration) -> Self {
        let deadline = [self.deadline, Instant::now().checked_add(time)].into_iter().flatten().min();
        Budget { deadline, time: Some(self.time.map_or(time, |own| own.min(time))), ..self.clone() }
    }

    /// Allows `bytes` of memory.
    #[must_use]
    pub fn with_memory(&self, bytes: u64) -> Self {
        Budget { memory: bytes, ..self.clone() }
    }

    /// Allows so many threads; 0 means one for each core.
    #[must_use]
    pub fn with_threads(&self, threads: usize) -> Self {
        Budget { threads, ..self.clone() }
    }

    /// Also stops once `flag` is set.
    #[must_use]
    pub fn with_cancel(&self, flag: Arc<AtomicBool>) -> Self {
        let mut budget = self.clone();
        budget.flags.push(flag);
        budget
    }

    /// Reports progress to `progress`, or to nobody.
    #[must_use]
    pub fn with_progress(&self, progress: Option<Progress>) -> Self {
        Budget { progress, ..self.clone() }
    }

    /// Fails once the time is up or a cancel flag is set. Costs a clock reading, so call it every few microseconds
    /// at most.
    pub fn check(&self) -> Result<(), Limit> {
        if self.flags.iter().any(|flag| flag.load(Ordering::Relaxed)) {
            Err(Limit::Cancelled)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Limit::Time)
        } else if self.meters.iter().any(|meter| meter.spent() > meter.allowed) {
            Err(Limit::Work)
        } else {
            Ok(())
        }
    }

    /// Also stops after so many steps of work from now on.
    #[doc(hidden)]
    #[must_use]
    pub fn with_work(&self, steps: u64) -> Self {
        let mut budget = self.clone();
        budget.meters.push(Arc::new(Meter { spent: AtomicU64::new(0), allowed: steps.min(Meter::UNLIMITED) }));
        budget
    }

    /// Allows this fraction of the work that is left. Without a limit on work, the whole is what a quiet machine does
    /// within the time limit, or within a minute.
    #[doc(hidden)]
    #[must_use]
    pub fn share(&self, fraction: f64) -> Self {
        let usual = self.time.map_or(60e9, |time| time.as_secs_f64() * 1e9);
        self.with_work((self.work_left().map_or(usual, |left| left as f64) * fraction) as u64)
    }

    /// All that is left, for a last try that might never end. Without any limit, that is a minute's work.
    #[doc(hidden)]
    #[must_use]
    pub fn rest(&self) -> Self {
        if self.deadline.is_some() { self.clone() } else { self.share(1.0) }
    }

    /// The same limits, but work is charged to no allowance made so far.
    #[doc(hidden)]
    #[must_use]
    pub fn unmetered(&self) -> Self {
        Budget { meters: Vec::new(), ..self.clone() }
    }

    /// Counts steps of work, each about a nanosecond of one core, and then does as [`Budget::check`].
    ///
    /// A job must charge the same total whatever the threads, the processor and the load. Whether it fits an
    /// allowance is then the same on every machine, and so is each choice that a search makes from that.
    #[doc(hidden)]
    pub fn spend(&self, mut steps: u64) -> Result<(), Limit> {
        for meter in self.meters.iter().rev() {
            // Threads overshoot an allowance by chance amounts, which the outer meters must not see.
            let before = meter.spent.fetch_add(steps.min(meter.allowed + 1), Ordering::Relaxed);
            steps = steps.min((meter.allowed + 1).saturating_sub(before));
        }
        self.check()
    }

    /// The steps charged since the last [`Budget::with_work`].
    #[doc(hidden)]
    pub fn spent(&self) -> u64 {
        self.meters.last().map_or(0, |meter| meter.spent().min(meter.allowed))
    }

    /// The steps left, if work is limited.
    #[doc(hidden)]
    pub fn work_left(&self) -> Option<u64> {
        let limited = self.meters.iter().filter(|meter| meter.allowed < Meter::UNLIMITED);
        limited.map(|meter| meter.allowed.saturating_sub(meter.spent())).min()
    }

    /// Fails unless `bytes` fit. Call it before allocating.
    pub fn fits(&self, bytes: u128) -> Result<(), Limit> {
        if bytes > u128::from(self.memory) {
            Err(Limit::Memory { needed: bytes, allowed: self.memory })
        } else {
            Ok(())
        }
    }

    /// Time left, if there is a deadline.
    pub fn remaining(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// Bytes allowed.
    pub fn memory(&self) -> u64 {
        self.memory
    }

    /// Threads allowed; at least 1.
    pub fn threads(&self) -> usize {
        match self.threads {
            0 => std::thread::available_parallelism().map_or(1, usize::from),
            threads => threads,
        }
    }

    /// Tells the listener, if any, that `done` of `total` units are finished.
    pub fn report(&self, done: u64, total: u64) {
        if let Some(progress) = &self.progress {
            progress(done, total);
        }
    }
}
