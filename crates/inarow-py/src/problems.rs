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
/// `IllegalMove`, other faults `ValueError`. With `zero_based`, bare numbers are actions. The
/// moves must keep to the opening `protocol`, unless they name their own.
///
/// >>> judge("h8 i9", game="renju")
/// 'Pending'
#[pyfunction]
#[pyo3(signature = (moves, game = None, *, zero_based = false, protocol = None))]
pub fn judge<'py>(
    moves: &Bound<'py, PyAny>,
    game: Option<&str>,
    zero_based: bool,
    protocol: Option<&str>,
) -> PyResult<Bound<'py, PyAny>> {
    match quick::judge(moves, game).filter(|_| protocol.is_none()) {
        Some(outcome) => Ok(quick::outcome_name(moves.py(), outcome).clone().into_any()),
        None => judge_anything(moves, game, zero_based, protocol),
    }
}

#[inline(never)]
fn judge_anything<'py>(
    moves: &Bound<'py, PyAny>,
    game: Option<&str>,
    zero_based: bool,
    protocol: Option<&str>,
) -> PyResult<Bound<'py, PyAny>> {
    static GAME: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    static RECORD: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    let py = moves.py();

    let text = if let Ok(text) = moves.cast::<PyString>() {
        text.to_str()?.into()
    } else if moves.is_instance(GAME.import(py, "inarow", "Game")?)? {
        match protocol {
            Some(_) => moves.getattr("_native")?.call_method0("json")?.extract()?,
            None => return moves.getattr("_native")?.call_method0("result"),
        }
    } else if moves.is_instance(RECORD.import(py, "inarow", "Record")?)? {
        if let Some(error) = moves.getattr("error")?.extract::<Option<String>>()? {
            return Err(PyValueError::new_err(error));
        } else if protocol.is_some() && !moves.getattr("tags")?.contains("protocol")? {
            judge_anything(&moves.call_method0("to_game")?, None, false, protocol)?;
        }
        return moves.getattr("result");
    } else {
        to_json(moves)?
    };
    let position =
        py.detach(|| only_record(text, game, zero_based, protocol)?.position().map_err(raise))?;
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
    let record =
        only_record(format!(r#"{{"board":{}}}"#, to_json(board)?), Some(game), false, None)?;
    let finisher = Finisher::new(record.rules(), player.parse().map_err(raise)?, stones);
    let found = finisher.and_then(|finisher| finisher.finish(&record)).map_err(raise)?;
    Ok(found.map(|board| board.lines().map(String::from).collect()))
}
