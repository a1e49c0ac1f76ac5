//! Standings, and matches between engines.

use crate::errors::{parse, raise, rules};
use crate::game::Game;
use crate::job::{Bounds, Job, limits};
use crate::records::Record;
use crate::shared::Shared;
use inarow::{Counted, Entrant, MatchOptions, Openings, Protocol, Score, json};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

#[pyclass]
pub struct Standings(inarow::Standings);

#[pymethods]
impl Standings {
    #[new]
    fn new() -> Standings {
        Standings(Default::default())
    }

    /// Whether the game counts, and what is amiss with it. An invalid one is an error.
    fn add(&mut self, record: &Record) -> PyResult<(bool, Option<String>)> {
        Ok(match self.0.add(&record.0).map_err(raise)? {
            Counted::Contradicted { result, recorded } => {
                (true, Some(format!("recorded {recorded}, but the board says {result}")))
            }
            Counted::NoResult => (false, Some("with no result".into())),
            Counted::NoPlayers => (false, Some("without the names of two players".into())),
            _ => (true, None),
        })
    }

    /// As JSON.
    fn table(&self) -> Vec<u8> {
        let mut line = Vec::new();
        json::write_line(&mut line, &self.0.table());
        line
    }

    fn cross(&self) -> Vec<(&str, &str, f64, u64)> {
        self.0.cross().collect()
    }
}

/// The fields of Python's `Score`.
#[derive(IntoPyObject)]
struct Scored {
    pairs: (u64, u64, u64, u64, u64),
    games: u64,
    share: f64,
    margin: f64,
    llr: Option<f64>,
    passed: Option<bool>,
}

/// The games of a match that have ended, and have not been taken.
#[pyclass(frozen)]
pub struct Finished(Shared<Receiver<(inarow::Record, Score)>>);

#[pymethods]
impl Finished {
    fn take(&self) -> PyResult<Option<(Record, Scored)>> {
        let scored = |it: Score| Scored {
            pairs: it.pairs.into(),
            games: it.games(),
            share: it.share(),
            margin: it.margin(),
            llr: it.llr(),
            passed: it.passed(),
        };
        Ok(self.0.lock()?.try_recv().ok().map(|(record, score)| (Record(record), scored(score))))
    }
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Options {
    game: Option<String>,
    protocol: Option<String>,
    book: Option<Vec<Game>>,
    random_openings: bool,
    games: Option<u64>,
    draw_after: Option<u64>,
    tolerance: f64,
    sprt: Option<[f64; 2]>,
    threads: i64,
    seed: u64,
}

/// An engine is its spec, its name and its limits.
#[pyfunction]
pub fn play_match(
    engines: Vec<(String, String, Bounds)>,
    given: Options,
) -> PyResult<(Job, Finished)> {
    let entrant = |(spec, name, bounds): (String, String, Bounds)| {
        let mut entrant: Entrant = spec.parse().map_err(raise)?;
        (entrant.name, entrant.limits) = (name, limits(bounds)?);
        Ok(entrant)
    };
    let entrants = engines.into_iter().map(entrant).collect::<PyResult<Vec<_>>>()?;

    let mut options = MatchOptions::default();
    options.protocol = parse(given.protocol.as_deref())?;
    let usual = options.protocol.map(Protocol::rules).unwrap_or_default();
    let rules = given.game.as_deref().map_or(Ok(usual), rules)?;
    options.openings = match given.book {
        Some(book) => Openings::Book(book.into_iter().map(|game| game.0).collect()),
        None if given.random_openings => Openings::Random(rules),
        None => Openings::Empty(rules),
    };
    options.tolerance = Duration::try_from_secs_f64(given.tolerance)
        .map_err(|_| PyValueError::new_err("tolerance must be a number of seconds"))?;
    (options.games, options.draw_after) = (given.games, given.draw_after);
    (options.sprt, options.seed) = (given.sprt, given.seed);

    let (sender, finished) = channel();
    let job = Job::start((None, None, 1, given.threads), move |limits| {
        (options.threads, options.watch) = (limits.threads, limits.watch);
        inarow::play_match(&entrants, &options, |record, score| _ = sender.send((record, *score)))?;
        Ok(())
    })?;
    Ok((job, Finished(Shared::new(finished))))
}
