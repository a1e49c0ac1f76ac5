//! The jobs of `solve_split`, and the files of its proof.

use crate::errors::raise;
use crate::game::{Game, Pair, pairs};
use crate::job::{Bounds, Job};
use crate::shared::Shared;
use inarow::json::write_line;
use inarow::split::{self, Parts, Worker};
use inarow::{Cell, Player};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use serde_json::json;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Task {
    attacker: String,
    approach: String,
    slice: Option<u64>,
    folder: Option<PathBuf>,
    is_for_one_file: bool,
}

fn side(name: &str) -> PyResult<Player> {
    name.parse().map_err(raise)
}

#[pyclass(frozen)]
pub struct SplitWorker(Arc<Shared<Worker>>);

#[pymethods]
impl SplitWorker {
    #[new]
    fn new(root: Game) -> PyResult<SplitWorker> {
        let worker = Worker::new(root.0.position().clone()).map_err(raise)?;
        Ok(SplitWorker(Arc::new(Shared::new(worker))))
    }

    /// The report as JSON, or else the limit that was reached; and the nodes.
    fn run(&self, game: Game, task: Task, bounds: Bounds) -> PyResult<Job> {
        let Task { attacker, approach, slice, folder, is_for_one_file } = task;
        let approach = serde_json::from_value(approach.into());
        let task = split::Task {
            position: game.0.position().clone(),
            attacker: side(&attacker)?,
            approach: approach.map_err(|error| PyValueError::new_err(error.to_string()))?,
            slice,
            folder,
            is_for_one_file,
        };
        let worker = Arc::clone(&self.0);
        Job::start(bounds, move |limits| {
            let (report, nodes) = worker.lock()?.run(&task, &limits)?;
            let mut json = Vec::new();
            match report {
                Ok(report) => write_line(&mut json, &report),
                Err(limit) => write_line(&mut json, &json!({ "stopped_by": limit.as_str() })),
            }
            Ok((json, nodes))
        })
    }
}

#[pyfunction]
pub fn part_name(game: Game, attacker: &str, wins: bool) -> PyResult<String> {
    Ok(split::part_name(game.0.position(), side(attacker)?, wins))
}

#[pyfunction]
pub fn link_part(
    py: Python,
    folder: PathBuf,
    game: Game,
    attacker: &str,
    wins: bool,
    moves: Vec<Pair>,
) -> PyResult<Vec<Pair>> {
    let parts = Parts { folder: &folder, position: game.0.position(), attacker: side(attacker)? };
    let moves: Vec<Cell> = moves.into_iter().map(|(row, col)| Cell::new(row, col)).collect();
    py.detach(|| parts.link(wins, &moves)).map(pairs).map_err(raise)
}

#[pyfunction]
pub fn write_top(folder: PathBuf, game: Game, winner: Option<&str>) -> PyResult<()> {
    split::write_top(&folder, game.0.position(), winner.map(side).transpose()?).map_err(raise)
}

#[pyfunction]
pub fn join_parts(py: Python, folder: PathBuf) -> PyResult<String> {
    py.detach(|| split::join(&folder)).map_err(raise)
}
