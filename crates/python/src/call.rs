//! The way into the library and back: limits and Ctrl-C.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use grundy::Budget;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::exception::exception;

/// How often a long call looks for Ctrl-C.
const POLL: Duration = Duration::from_millis(50);

/// Rules nested to the language's limit need more stack than a thread of Python's may have.
const STACK: usize = 16 << 20;

/// What one call may spend.
#[pyclass(frozen, module = "grundy._native")]
pub struct Limits {
    pub time: Duration,
    pub memory: u64,
    threads: usize,
}

#[pymethods]
impl Limits {
    #[new]
    fn new(seconds: f64, memory: u64, threads: usize) -> Limits {
        Limits { time: Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX), memory, threads }
    }
}

impl Limits {
    /// A budget with no deadline, for a call that applies the time limit to its parts.
    pub fn endless(&self) -> Budget {
        Budget::default().with_memory(self.memory).with_threads(self.threads)
    }

    /// A budget that starts now.
    pub fn budget(&self) -> Budget {
        self.endless().with_time(self.time)
    }
}

/// Runs `work` on a thread of its own, with the GIL released. Python handles signals only on its main thread, so the
/// caller stays behind to look for them, and cancels the work if a handler raises.
pub fn call<T: Send>(
    py: Python,
    budget: Budget,
    work: impl FnOnce(&Budget) -> grundy::Result<T> + Send,
) -> PyResult<T> {
    let cancel = Arc::new(AtomicBool::new(false));
    let budget = budget.with_cancel(cancel.clone());
    std::thread::scope(|scope| {
        let (alive, mut ended) = mpsc::channel::<()>();
        let worker = std::thread::Builder::new().stack_size(STACK).spawn_scoped(scope, move || {
            let _alive = alive;
            work(&budget)
        })?;
        let mut signal = Ok(());
        while signal.is_ok() {
            let ended = &mut ended;
            if py.detach(move || ended.recv_timeout(POLL)) != Err(RecvTimeoutError::Timeout) {
                break;
            }
            signal = py.check_signals();
        }
        cancel.store(true, Ordering::Relaxed);
        let result = py.detach(|| worker.join());
        signal?;
        result
            .map_err(|_| PyRuntimeError::new_err("grundy met a bug in itself; standard error has the place"))?
            .map_err(exception)
    })
}
