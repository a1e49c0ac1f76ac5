//! The long calls. They run on a thread of their own, so that Python stays free and Ctrl-C works.

use crate::errors::{parse, raise};
use crate::game::{Game, Pair, pairs};
use inarow::{Engine, Error, Limits, SolveOptions, Watch};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use std::fs::File;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// How long an interrupted call waits for its search to end.
const GRACE_TIME: Duration = Duration::from_secs(3);

type Stop<'py> = Option<Bound<'py, PyAny>>;

/// Runs `work`. `watch` is stopped at a signal, or once `stop()` is true.
fn interruptible<T: Send + 'static>(
    py: Python,
    watch: &Watch,
    stop: Stop,
    work: impl FnOnce() -> Result<T, Error> + Send + 'static,
) -> PyResult<T> {
    let (sender, receiver) = channel();
    let receiver = Mutex::new(receiver);
    std::thread::Builder::new().stack_size(16 << 20).spawn(move || sender.send(work()).ok())?;
    loop {
        match py.detach(|| {
            receiver.lock().map_or(Err(RecvTimeoutError::Disconnected), |receiver| {
                receiver.recv_timeout(Duration::from_millis(50))
            })
        }) {
            Ok(result) => return result.map_err(raise),
            Err(RecvTimeoutError::Disconnected) => {
                return Err(PyRuntimeError::new_err("the search failed"));
            }
            Err(RecvTimeoutError::Timeout) => {
                let stops = py.check_signals().and_then(|()| {
                    stop.as_ref().map_or(Ok(false), |stop| stop.call0()?.is_truthy())
                });
                if !matches!(stops, Ok(false)) {
                    watch.stop();
                }
                if let Err(error) = stops {
                    // So that the next call finds a checkpoint saved, and free.
                    py.detach(|| {
                        receiver.lock().map(|receiver| receiver.recv_timeout(GRACE_TIME)).is_ok()
                    });
                    return Err(error);
                }
            }
        }
    }
}

/// Seconds, nodes, MiB and threads.
type Bounds = (Option<f64>, Option<i64>, i64, i64);

fn limits((time, nodes, memory, threads): Bounds) -> PyResult<(Limits, Arc<Watch>)> {
    let time =
        time.filter(|&time| time != f64::INFINITY).map(Duration::try_from_secs_f64).transpose();
    let (Ok(time), None | Some(1..), 1.., 1..) = (time, nodes, memory, threads) else {
        return Err(PyValueError::new_err(
            "time must not be negative, and nodes, memory and threads must be at least 1",
        ));
    };
    let (mut limits, watch) = (Limits::default(), Arc::new(Watch::default()));
    (limits.time, limits.memory_mib, limits.threads, limits.watch) =
        (time, memory as usize, threads.min(256) as usize, Some(Arc::clone(&watch)));
    limits.nodes = nodes.map(|nodes| nodes as u64);
    Ok((limits, watch))
}

/// The fields of Python's `Solution`, in order.
type Solved = (
    String,
    &'static str,
    &'static str,
    &'static str,
    Vec<Pair>,
    Vec<(Pair, &'static str)>,
    Option<bool>,
    u64,
    f64,
    Option<String>,
    (Option<u32>, Vec<Option<u32>>, Option<i32>),
);

#[pyfunction]
pub fn solve(
    py: Python,
    game: Game,
    bounds: Bounds,
    threats: Option<&str>,
    flags: (bool, bool, bool, bool),
    stop: Stop,
    checkpoint: Option<PathBuf>,
) -> PyResult<Solved> {
    let (mut options, watch) = (SolveOptions::default(), limits(bounds)?);
    (options.limits, options.threats, options.checkpoint) = (watch.0, parse(threats)?, checkpoint);
    (options.all, options.shortest, options.proof, options.distance) = flags;
    let found =
        interruptible(py, &watch.1, stop, move || inarow::solve(game.0.position(), &options))?;
    let options =
        found.options.iter().map(|(cell, value)| ((cell.row, cell.col), value.as_str())).collect();
    let [value, at_least, at_most] =
        [found.value, found.at_least, found.at_most].map(inarow::Value::as_str);
    Ok((
        found.turn.to_string(),
        value,
        at_least,
        at_most,
        pairs(found.variation),
        options,
        found.unique,
        found.nodes,
        found.time.as_secs_f64(),
        found.proof,
        (found.distance, found.distances, found.score),
    ))
}

/// The review as JSON, and as notes.
#[pyfunction]
pub fn review(py: Python, game: Game, bounds: Bounds) -> PyResult<(Vec<u8>, String)> {
    let (limits, watch) = limits(bounds)?;
    interruptible(py, &watch, None, move || {
        let (review, mut json) = (inarow::review(&game.0, &limits)?, Vec::new());
        inarow::json::write_line(&mut json, &review);
        Ok((json, review.notes(&game.0, false)))
    })
}

/// The analysis as JSON.
#[pyfunction]
pub fn analyse(
    py: Python,
    game: Game,
    bounds: Bounds,
    lines: usize,
    defences: bool,
) -> PyResult<Vec<u8>> {
    let (limits, watch) = limits(bounds)?;
    let mut options = inarow::AnalyseOptions::default();
    options.limits = limits;
    options.lines = lines;
    options.defences = defences;
    interruptible(py, &watch, None, move || {
        let mut json = Vec::new();
        inarow::json::write_line(&mut json, &inarow::analyse(game.0.position(), &options)?);
        Ok(json)
    })
}

/// The bytes of a certificate, or the path of a file that may be too large to read at once.
#[derive(FromPyObject)]
pub enum Certificate {
    Bytes(PyBackedBytes),
    Path(PathBuf),
}

#[pyfunction]
pub fn verify(
    py: Python,
    proof: Certificate,
    bounds: Bounds,
) -> PyResult<(Game, String, &'static str, usize)> {
    let proof: Box<dyn Read + Send> = match proof {
        Certificate::Bytes(bytes) => Box::new(Cursor::new(bytes)),
        Certificate::Path(path) => Box::new(open(py, &path)?),
    };
    let (limits, watch) = limits(bounds)?;
    let mut options = inarow::VerifyOptions::default();
    options.limits = limits;

    let verified = interruptible(py, &watch, None, move || inarow::verify_with(proof, &options))?;
    Ok((
        Game(verified.position.into()),
        verified.turn.to_string(),
        verified.value.as_str(),
        verified.steps,
    ))
}

/// Opens a file, or raises what Python's `open` does, which names it and knows a folder.
fn open(py: Python, path: &Path) -> PyResult<File> {
    match File::open(path) {
        Ok(file) if !path.is_dir() => Ok(file),
        opened => {
            py.import("io")?.call_method1("FileIO", (path.as_os_str(),))?;
            Ok(opened?)
        }
    }
}

/// The engine's move at a level that is limited by nodes, so that `seed` fixes it.
#[pyfunction]
pub fn likely_move(py: Python, game: Game, seed: u64) -> PyResult<Option<Pair>> {
    let choose = || Engine::new(3, seed).choose(game.0.position(), &Limits::default());
    Ok(py.detach(choose).map_err(raise)?.map(|cell| (cell.row, cell.col)))
}

/// The engine's best few of the moves that do not mirror each other, each with its chance. They are
/// limited by nodes, and so the same on every run.
#[pyfunction]
pub fn likely_moves(py: Python, game: Game) -> PyResult<Vec<(Pair, f64)>> {
    const NODES: u64 = 1_000_000;
    let position = game.0.position();
    let distinct = position.distinct_moves();
    let mut options = inarow::AnalyseOptions::default();
    options.limits.nodes = Some(NODES);
    options.excluded = position.legal_moves().filter(|cell| !distinct.contains(cell)).collect();

    let lines = py.detach(|| inarow::analyse(position, &options)).map_err(raise)?.lines;
    Ok(lines.iter().map(|line| ((line.cell.row, line.cell.col), line.chance)).collect())
}
