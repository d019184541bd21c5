//! The memoised search, on a game whose moves are a Python function.
//!
//! Python's hashing and equality can raise, so the package numbers the positions and the search sees only numbers.

use std::sync::Mutex;

use grundy::custom::{self, Impartial, Stop};
use grundy::{Budget, Error, Outcome};
use pyo3::prelude::*;

use crate::call::Limits;
use crate::exception::exception;

/// The number of a position, and the bytes that Python holds for it.
type Handle = (usize, usize);

/// What is known only during a call. Holding the function for longer would hide a cycle from Python's collector.
struct Call {
    options: Py<PyAny>,
    budget: Budget,
    raised: Option<PyErr>,
}

struct Function {
    misere: bool,
    call: Mutex<Option<Call>>,
}

impl Function {
    fn call(&self) -> std::sync::MutexGuard<'_, Option<Call>> {
        self.call.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
    }
}

impl Call {
    /// The function may yield without end, so the budget is checked here as well as between positions.
    fn options(&self, py: Python, number: usize) -> PyResult<Vec<Handle>> {
        let (mut found, mut bytes) = (Vec::new(), 0);
        for option in self.options.bind(py).call1((number,))?.try_iter()? {
            let option: Handle = option?.extract()?;
            found.push(option);
            bytes += option.1 as u128;
            self.budget.check().and(self.budget.fits(bytes)).map_err(|limit| exception(limit.into()))?;
        }
        Ok(found)
    }
}

impl Impartial for Function {
    type Position = Handle;

    fn options(&self, position: &Handle) -> grundy::Result<Vec<Handle>> {
        let mut call = self.call();
        let call = call.as_mut().ok_or_else(|| Error::input("the search has no function"))?;
        Python::attach(|py| call.options(py, position.0)).map_err(|raised| {
            call.raised = Some(raised);
            Error::input("the function raised an exception")
        })
    }

    fn misere(&self) -> bool {
        self.misere
    }

    fn heap_bytes(&self, position: &Handle) -> usize {
        position.1
    }
}

#[pyclass(module = "grundy._native")]
pub struct Search(custom::Search<Function>);

/// A value, or the numbers of the positions on a cycle.
#[derive(IntoPyObject)]
enum Found {
    Value(u64),
    Cycle(Vec<usize>),
}

#[pymethods]
impl Search {
    #[new]
    fn new(misere: bool) -> Search {
        Search(custom::Search::new(Function { misere, call: Mutex::new(None) }, &Budget::default()))
    }

    /// This holds the GIL, since nearly all its time is spent in Python, which also looks for Ctrl-C.
    fn value(&mut self, kind: &str, position: Handle, options: Py<PyAny>, limits: &Limits) -> PyResult<Found> {
        let budget = limits.budget();
        self.0.set_budget(&budget);
        *self.0.game().call() = Some(Call { options, budget, raised: None });
        let found = match kind {
            "grundy" => self.0.grundy(&position),
            "remoteness" => self.0.remoteness(&position),
            _ => self.0.outcome(&position).map(|outcome| u64::from(outcome == Outcome::N)),
        };
        let call = self.0.game().call().take();
        match found {
            Ok(value) => Ok(Found::Value(value)),
            Err(Stop::Cycle(cycle)) => Ok(Found::Cycle(cycle.iter().map(|position| position.0).collect())),
            Err(Stop::Failed(error)) => Err(call.and_then(|call| call.raised).unwrap_or_else(|| exception(error))),
        }
    }
}
