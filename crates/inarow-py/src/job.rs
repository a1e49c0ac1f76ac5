//! The long calls. They run on a thread of their own while Python waits in short spells, so that
//! Ctrl-C works, and no Python code runs beneath ours when the interpreter exits.

use crate::errors::Fault;
use crate::shared::Shared;
use inarow::{Limits, Watch};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

const STACK_BYTES: usize = 16 << 20;
const MOST_THREADS: i64 = 256;

/// Seconds, nodes, MiB and threads.
pub type Bounds = (Option<f64>, Option<i64>, i64, i64);

pub fn limits((time, nodes, memory, threads): Bounds) -> PyResult<Limits> {
    let time = time.filter(|&it| it != f64::INFINITY).map(Duration::try_from_secs_f64).transpose();
    let (Ok(time), None | Some(1..), 1.., 1..) = (time, nodes, memory, threads) else {
        return Err(PyValueError::new_err(
            "time must not be negative, and nodes, memory and threads must be at least 1",
        ));
    };
    let mut limits = Limits::default();
    limits.time = time;
    limits.nodes = nodes.map(|nodes| nodes as u64);
    limits.memory_mib = memory as usize;
    limits.threads = threads.min(MOST_THREADS) as usize;
    Ok(limits)
}

/// Turns a result into Python's, once the GIL is held.
type Outcome = Box<dyn FnOnce(Python) -> PyResult<Py<PyAny>> + Send>;

#[pyclass(frozen)]
pub struct Job {
    outcome: Shared<Receiver<Outcome>>,
    watch: Arc<Watch>,
}

impl Job {
    pub fn start<T: for<'py> IntoPyObject<'py> + Send + 'static>(
        bounds: Bounds,
        work: impl FnOnce(Limits) -> Result<T, Fault> + Send + 'static,
    ) -> PyResult<Job> {
        let (mut limits, watch) = (limits(bounds)?, Arc::new(Watch::default()));
        limits.watch = Some(Arc::clone(&watch));

        let (sender, outcome) = channel::<Outcome>();
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            let result = work(limits);
            sender.send(Box::new(|py| result.map_err(PyErr::from)?.into_py_any(py))).ok()
        })?;
        Ok(Job { outcome: Shared::new(outcome), watch })
    }
}

#[pymethods]
impl Job {
    /// The result in a list, which is empty if it has not come in this time.
    fn wait(&self, py: Python, seconds: f64) -> PyResult<Vec<Py<PyAny>>> {
        let spell = Duration::from_secs_f64(seconds);
        match py.detach(|| self.outcome.lock().map(|outcome| outcome.recv_timeout(spell)))? {
            Ok(outcome) => Ok(vec![outcome(py)?]),
            Err(RecvTimeoutError::Timeout) => Ok(Vec::new()),
            Err(RecvTimeoutError::Disconnected) => {
                Err(PyRuntimeError::new_err("the search failed"))
            }
        }
    }

    fn stop(&self) {
        self.watch.stop();
    }
}
