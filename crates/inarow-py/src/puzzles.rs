//! Puzzles, which Python holds as JSON.

use crate::errors::{explained, raise};
use crate::game::{Game, Pair, pairs};
use crate::job::{Bounds, Job};
use crate::records::Record;
use inarow::puzzles::{self, Finder, Options, Puzzle, Reply};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

#[derive(IntoPyObject)]
struct Found {
    puzzles: Vec<Written>,
    /// A message for each invalid record.
    faults: Vec<String>,
    unproven: u64,
}

/// A puzzle, and the id of its game, both as JSON.
#[derive(IntoPyObject)]
struct Written {
    json: Vec<u8>,
    id: Option<String>,
}

#[pyfunction]
pub fn find_puzzles(
    records: Vec<(PyRef<Record>, String, u64)>,
    lengths: (u32, u32),
    bounds: Bounds,
) -> PyResult<Job> {
    let placed =
        |(record, source, index): (PyRef<Record>, _, _)| record.0.clone().with_place(source, index);
    let records: Vec<inarow::Record> = records.into_iter().map(placed).collect();
    let mut options = Options::default();
    (options.min_length, options.max_length) = lengths;
    Job::start(bounds, move |limits| {
        options.limits = limits;
        let (mut finder, mut faults) = (Finder::new(options)?, Vec::new());
        finder.add_each(&records, |record, added| {
            let (source, number) = (record.source(), record.index() + 1);
            faults.extend(
                added.err().map(|it| format!("{source}: game {number}: {}", explained(&it))),
            );
        });
        let written = |puzzle: Puzzle| {
            let mut json = Vec::new();
            inarow::json::write_line(&mut json, &puzzle);
            Written { json, id: puzzle.id }
        };
        let puzzles = finder.puzzles().into_iter().map(written).collect();
        Ok(Found { puzzles, faults, unproven: finder.unproven() })
    })
}

/// As `text`, `html` or `sgf`. Only SGF numbers them from `first`.
#[pyfunction]
pub fn write_puzzles(puzzles: Vec<Vec<u8>>, form: &str, first: usize) -> PyResult<String> {
    let read: Result<Vec<Puzzle>, _> =
        puzzles.iter().map(|it| serde_json::from_slice(it)).collect();
    let read = read.map_err(|error| PyValueError::new_err(error.to_string()))?;
    match form {
        "text" => Ok(puzzles::text(&read, false)),
        "html" => Ok(puzzles::sheet(&read)),
        _ => read.iter().zip(first..).map(|(it, number)| it.sgf(number).map_err(raise)).collect(),
    }
}

/// The fields of Python's `Reply`.
#[derive(IntoPyObject)]
struct Replied {
    verdict: &'static str,
    moves: Vec<Pair>,
}

#[pyfunction]
pub fn puzzle_reply(game: Game, moves_left: u32, bounds: Bounds) -> PyResult<Job> {
    Job::start(bounds, move |limits| {
        let (verdict, moves) = match puzzles::reply(game.0.position(), moves_left, &limits)? {
            Reply::Loses(line) => ("loses", pairs(line)),
            Reply::Refutes(defence) => ("refutes", pairs(defence)),
            Reply::Unknown(_) => ("unknown", Vec::new()),
        };
        Ok(Replied { verdict, moves })
    })
}
