//! The two founding problems.

use crate::errors::raise;
use crate::game::only_record;
use crate::json::to_json;
use crate::quick;
use inarow::finish::Finisher;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyString, PyType};

// This is `inarow.judge` itself: a Python function around it would take half as long again.
/// Return "A", "B", "Draw" or "Pending" for one game, tic-tac-toe unless `game` names another.
///
/// `moves` is a list of cells, a diagram as a list of rows, a JSON record as a dict, text in
/// any format that the command reads, a `Game` or a `Record`. An illegal move raises
/// `IllegalMove`, other faults `ValueError`. With `zero_based`, bare numbers are actions.
///
/// >>> judge("h8 i9", game="renju")
/// 'Pending'
#[pyfunction]
#[pyo3(signature = (moves, game = None, *, zero_based = false))]
pub fn judge<'py>(
    moves: &Bound<'py, PyAny>,
    game: Option<&str>,
    zero_based: bool,
) -> PyResult<Bound<'py, PyAny>> {
    match quick::judge(moves, game) {
        Some(outcome) => Ok(quick::outcome_name(moves.py(), outcome).clone().into_any()),
        None => judge_anything(moves, game, zero_based),
    }
}

#[inline(never)]
fn judge_anything<'py>(
    moves: &Bound<'py, PyAny>,
    game: Option<&str>,
    zero_based: bool,
) -> PyResult<Bound<'py, PyAny>> {
    static GAME: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    static RECORD: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    let py = moves.py();

    let text = if let Ok(text) = moves.cast::<PyString>() {
        text.to_str()?.into()
    } else if moves.is_instance(GAME.import(py, "inarow", "Game")?)? {
        return moves.getattr("_native")?.call_method0("result");
    } else if moves.is_instance(RECORD.import(py, "inarow", "Record")?)? {
        return match moves.getattr("error")?.extract::<Option<String>>()? {
            Some(error) => Err(PyValueError::new_err(error)),
            None => moves.getattr("result"),
        };
    } else {
        to_json(moves)?
    };
    let position = py.detach(|| only_record(text, game, zero_based)?.position().map_err(raise))?;
    Ok(quick::outcome_name(py, position.outcome()).clone().into_any())
}

#[pyfunction]
pub fn finish(
    board: &Bound<PyAny>,
    game: &str,
    player: &str,
    stones: u64,
) -> PyResult<Option<Vec<String>>> {
    if let Some(found) = quick::finish(board, game, player, stones) {
        return Ok(found);
    }
    let record = only_record(format!(r#"{{"board":{}}}"#, to_json(board)?), Some(game), false)?;
    let finisher = Finisher::new(record.rules(), player.parse().map_err(raise)?, stones);
    let found = finisher.and_then(|finisher| finisher.finish(&record)).map_err(raise)?;
    Ok(found.map(|board| board.lines().map(String::from).collect()))
}
