//! The searches, each as a [`Job`].

use crate::errors::{Fault, parse};
use crate::game::{Game, Pair, pairs};
use crate::job::{Bounds, Job};
use crate::protocols::ProtocolGame;
use crate::shared::Shared;
use inarow::SolveOptions;
use inarow_cli::output;
use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::File;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// What Python's `solve` is asked, apart from its limits.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Question {
    all: bool,
    threats: Option<String>,
    shortest: bool,
    distance: bool,
    proof: Proof,
    checkpoint: Option<PathBuf>,
}

#[derive(FromPyObject)]
enum Proof {
    #[pyo3(annotation = "bool")]
    AsText(bool),
    #[pyo3(annotation = "path")]
    InFile(PathBuf),
}

/// The fields of Python's `Solution`.
#[derive(IntoPyObject)]
struct Solution {
    turn: String,
    value: &'static str,
    at_least: &'static str,
    at_most: &'static str,
    variation: Vec<Pair>,
    options: BTreeMap<Pair, &'static str>,
    unique: Option<bool>,
    nodes: u64,
    seconds: f64,
    proof: Option<OsString>,
    distance: Option<u32>,
    distances: BTreeMap<Pair, Option<u32>>,
    score: Option<i32>,
    stopped_by: Option<&'static str>,
}

impl From<inarow::Solution> for Solution {
    fn from(found: inarow::Solution) -> Solution {
        let cells = || pairs(found.options.iter().map(|&(cell, _)| cell)).into_iter();
        Solution {
            turn: found.turn.to_string(),
            value: found.value.as_str(),
            at_least: found.at_least.as_str(),
            at_most: found.at_most.as_str(),
            options: cells().zip(found.options.iter().map(|(_, value)| value.as_str())).collect(),
            distances: cells().zip(found.distances).collect(),
            variation: pairs(found.variation),
            unique: found.unique,
            nodes: found.nodes,
            seconds: found.time.as_secs_f64(),
            proof: found.proof.map(OsString::from),
            distance: found.distance,
            score: found.score,
            stopped_by: found.stopped_by.map(inarow::StopReason::as_str),
        }
    }
}

#[pyfunction]
pub fn solve(game: Game, bounds: Bounds, question: Question) -> PyResult<Job> {
    let Question { all, threats, shortest, distance, proof, checkpoint } = question;
    let mut options = SolveOptions::default();
    (options.all, options.shortest, options.distance) = (all, shortest, distance);
    (options.threats, options.checkpoint) = (parse(threats.as_deref())?, checkpoint);
    Job::start(bounds, move |limits| {
        options.limits = limits;
        match proof {
            Proof::AsText(is_wanted) => {
                options.proof = is_wanted;
                Ok(inarow::solve(game.0.position(), &options)?.into())
            }
            Proof::InFile(path) => prove(&game, &options, &path),
        }
    })
}

/// Streams the proof to a file, as the command does.
fn prove(game: &Game, options: &SolveOptions, path: &Path) -> Result<Solution, Fault> {
    if options.checkpoint.as_ref().is_some_and(|saved| output::is_same_place(saved, path)) {
        return Err(PyValueError::new_err("proof and checkpoint name the same file").into());
    }
    output::check_writable(path).map_err(|error| PyOSError::new_err(format!("{error:#}")))?;
    let mut file = output::WholeFile::new(path);
    let mut solution = Solution::from(inarow::prove(game.0.position(), options, &mut file)?);
    if !file.is_empty() {
        file.finish().map_err(PyErr::from)?;
        solution.proof = Some(path.into());
    }
    Ok(solution)
}

/// The review as JSON, and as notes.
#[pyfunction]
pub fn review(
    game: ProtocolGame,
    bounds: Bounds,
    black: Option<String>,
    white: Option<String>,
) -> PyResult<Job> {
    Job::start(bounds, move |limits| {
        let (mut review, mut json) = (inarow::review_protocol_game(&game.0, &limits)?, Vec::new());
        (review.black, review.white) = (black, white);
        inarow::json::write_line(&mut json, &review);
        Ok((json, review.notes(game.0.game(), false)))
    })
}

/// The analysis as JSON.
#[pyfunction]
pub fn analyse(game: Game, bounds: Bounds, lines: usize, defences: bool) -> PyResult<Job> {
    let mut options = inarow::AnalyseOptions::default();
    options.lines = lines;
    options.defences = defences;
    Job::start(bounds, move |limits| {
        options.limits = limits;
        let mut json = Vec::new();
        inarow::json::write_line(&mut json, &inarow::analyse(game.0.position(), &options)?);
        Ok(json)
    })
}

/// The bytes of a certificate, or the path of a file or a folder, which may be too large to read at once.
#[derive(FromPyObject)]
pub enum Certificate {
    Bytes(PyBackedBytes),
    Path(PathBuf),
}

impl Certificate {
    pub fn open(self, py: Python) -> PyResult<Opened> {
        Ok(match self {
            Certificate::Bytes(bytes) => Opened::Whole(Box::new(Cursor::new(bytes))),
            Certificate::Path(path) if path.is_dir() => Opened::Folder(path),
            Certificate::Path(path) => Opened::Whole(Box::new(open(py, &path)?)),
        })
    }
}

pub enum Opened {
    Whole(Box<dyn Read + Send>),
    Folder(PathBuf),
}

/// The fields of Python's `Verified`.
#[derive(IntoPyObject)]
struct Verified {
    game: Game,
    turn: String,
    value: &'static str,
    steps: usize,
}

#[pyfunction]
pub fn verify(py: Python, proof: Certificate, bounds: Bounds) -> PyResult<Job> {
    let proof = proof.open(py)?;
    Job::start(bounds, move |limits| {
        let mut options = inarow::VerifyOptions::default();
        options.limits = limits;
        let inarow::Verified { position, turn, value, steps, .. } = match proof {
            Opened::Whole(proof) => inarow::verify_with(proof, &options)?,
            Opened::Folder(folder) => inarow::verify_folder(folder, &options)?,
        };
        let game = Game(position.into());
        Ok(Verified { game, turn: turn.to_string(), value: value.as_str(), steps })
    })
}

/// Opens a file, or raises what Python's `open` does, which names it.
fn open(py: Python, path: &Path) -> PyResult<File> {
    match File::open(path) {
        Ok(file) => Ok(file),
        opened => {
            py.import("io")?.call_method1("FileIO", (path.as_os_str(),))?;
            Ok(opened?)
        }
    }
}

#[pyclass(frozen)]
pub struct Engine(Arc<Shared<inarow::Engine>>);

#[pymethods]
impl Engine {
    #[new]
    fn new(level: f64, seed: u64) -> Engine {
        Engine(Arc::new(Shared::new(inarow::Engine::new(level, seed))))
    }

    fn decide(&self, game: ProtocolGame, bounds: Bounds, seed: u64) -> PyResult<Job> {
        let engine = Arc::clone(&self.0);
        Job::start(bounds, move |limits| {
            let actions = inarow::decide(&mut *engine.lock()?, &game.0, &limits, seed)?;
            Ok(actions.into_iter().map(|action| game.done(action)).collect::<Vec<_>>())
        })
    }

    fn choose(&self, game: Game, bounds: Bounds) -> PyResult<Job> {
        let engine = Arc::clone(&self.0);
        Job::start(bounds, move |limits| {
            let cell = engine.lock()?.choose(game.0.position(), &limits)?;
            Ok(cell.map(|cell| (cell.row, cell.col)))
        })
    }
}
