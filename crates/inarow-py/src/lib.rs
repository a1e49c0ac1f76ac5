//! `inarow._native`: thin bindings, which the package in `python/inarow` dresses for Python.

mod batch;
mod deepening;
mod errors;
mod game;
mod job;
mod json;
mod matches;
mod problems;
mod protocols;
mod puzzles;
mod quick;
mod records;
mod search;
mod shared;
mod split;
mod strategy;
mod tree;

use pyo3::prelude::*;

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
    use super::deepening::analyse_tree;
    #[pymodule_export]
    use super::errors::IllegalMove;
    #[pymodule_export]
    use super::game::Game;
    #[pymodule_export]
    use super::job::Job;
    #[pymodule_export]
    use super::json::to_json;
    #[pymodule_export]
    use super::matches::{Finished, Standings, play_match};
    #[pymodule_export]
    use super::problems::{finish, judge};
    #[pymodule_export]
    use super::protocols::ProtocolGame;
    #[pymodule_export]
    use super::puzzles::{find_puzzles, puzzle_reply, write_puzzles};
    #[pymodule_export]
    use super::records::{Explorer, Library, Reader, Record};
    #[pymodule_export]
    use super::search::{Engine, analyse, review, solve, verify};
    #[pymodule_export]
    const TOP: &str = inarow::split::TOP;
    #[pymodule_export]
    use super::split::{SplitWorker, join_parts, link_part, part_name, write_top};
    #[pymodule_export]
    use super::strategy::Strategy;
    #[pymodule_export]
    use super::tree::Node;
    #[pymodule_export]
    use super::{main, pbrain};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
