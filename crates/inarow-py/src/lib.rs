//! `inarow._native`: thin bindings, which the package in `python/inarow` dresses for Python.

mod batch;
mod errors;
mod game;
mod job;
mod matches;
mod quick;
mod records;
mod search;
mod shared;
mod tree;

use errors::raise;
use inarow::finish::Finisher;
use pyo3::prelude::*;

/// The board is a JSON record.
#[pyfunction]
fn finish(board: String, game: &str, player: &str, stones: u64) -> PyResult<Option<Vec<String>>> {
    let record = game::only_record(board, Some(game), false)?;
    let finisher = Finisher::new(record.rules(), player.parse().map_err(raise)?, stones);
    let found = finisher.and_then(|finisher| finisher.finish(&record)).map_err(raise)?;
    Ok(found.map(|board| board.lines().map(String::from).collect()))
}

#[pyfunction]
fn main(py: Python, args: Vec<std::ffi::OsString>) -> u8 {
    py.detach(|| inarow_cli::run(args))
}

#[pyfunction]
fn pbrain(py: Python, args: Vec<std::ffi::OsString>) {
    py.detach(|| inarow_cli::gomocup::main(args));
}

#[pymodule(gil_used = true)]
mod _native {
    #[pymodule_export]
    use super::batch::Batch;
    #[pymodule_export]
    use super::errors::IllegalMove;
    #[pymodule_export]
    use super::game::{Game, judge};
    #[pymodule_export]
    use super::job::Job;
    #[pymodule_export]
    use super::matches::{Finished, Standings, play_match};
    #[pymodule_export]
    use super::quick::judge_cells;
    #[pymodule_export]
    use super::records::{Explorer, Library, Reader, Record};
    #[pymodule_export]
    use super::search::{Engine, analyse, likely_moves, review, solve, verify};
    #[pymodule_export]
    use super::tree::Node;
    #[pymodule_export]
    use super::{finish, main, pbrain};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
