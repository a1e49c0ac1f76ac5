//! `inarow._native`: thin bindings, which the package in `python/inarow` dresses for Python.

mod batch;
mod game;
mod search;

use inarow::ErrorKind;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

pyo3::create_exception!(
    inarow,
    IllegalMove,
    PyValueError,
    "A move that the rules refuse. `reason` names the rule."
);

/// The exception for an error, with the command line's message and `reason`.
fn raise(error: inarow::Error) -> PyErr {
    let exception = match error.kind() {
        ErrorKind::Occupied | ErrorKind::OffBoard | ErrorKind::AfterEnd | ErrorKind::OutOfTurn => {
            IllegalMove::new_err(error.to_string())
        }
        _ => PyValueError::new_err(error.to_string()),
    };
    Python::attach(|py| exception.value(py).setattr("reason", error.kind().as_str()))
        .err()
        .unwrap_or(exception)
}

fn parse<T: std::str::FromStr<Err = inarow::Error>>(text: Option<&str>) -> PyResult<Option<T>> {
    text.map(str::parse).transpose().map_err(raise)
}

#[pyfunction]
fn finish(
    rows: Vec<String>,
    game: &str,
    player: &str,
    stones: u64,
) -> PyResult<Option<Vec<String>>> {
    let rows: Vec<&str> = rows.iter().map(String::as_str).collect();
    inarow::finish(game.parse().map_err(raise)?, &rows, player.parse().map_err(raise)?, stones)
        .map_err(raise)
}

#[pyfunction]
fn main(py: Python, args: Vec<std::ffi::OsString>) -> u8 {
    py.detach(|| inarow_cli::run(args))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::batch::Batch;
    #[pymodule_export]
    use super::game::{Game, Reader, Record, judge};
    #[pymodule_export]
    use super::search::{likely_move, review, solve, verify};
    #[pymodule_export]
    use super::{IllegalMove, finish, main};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
