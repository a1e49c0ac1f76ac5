//! A proof that plays. Each call is a [`Job`], as the first that needs a zone may take a while.

use crate::errors::{Fault, raise};
use crate::game::{Game, Pair, pairs};
use crate::job::{Bounds, Job};
use crate::search::{Certificate, Opened};
use inarow::{AnalyseOptions, Cell, Error, Format, Limits, Player};
use pyo3::prelude::*;
use std::sync::Arc;

/// For the calls that do not search.
const NO_BOUNDS: Bounds = (None, None, 1, 1);

#[pyclass(frozen)]
pub struct Strategy(Arc<inarow::Strategy>);

/// The fields of Python's `Defence`.
#[derive(IntoPyObject)]
struct Defence {
    #[pyo3(item("move"))]
    cell: Pair,
    answer: Option<Pair>,
    length: u32,
}

fn pair(cell: Cell) -> Pair {
    (cell.row, cell.col)
}

impl Strategy {
    fn job<T: for<'py> IntoPyObject<'py> + Send + 'static>(
        &self,
        bounds: Bounds,
        work: impl FnOnce(&inarow::Strategy, Limits) -> Result<T, Error> + Send + 'static,
    ) -> PyResult<Job> {
        let strategy = Arc::clone(&self.0);
        Job::start(bounds, move |limits| work(&strategy, limits).map_err(Fault::from))
    }
}

#[pymethods]
impl Strategy {
    #[staticmethod]
    fn read(py: Python, proof: Certificate, bounds: Bounds) -> PyResult<Job> {
        let proof = proof.open(py)?;
        Job::start(bounds, move |limits| {
            let strategy = match proof {
                Opened::Whole(proof) => inarow::Strategy::read_with(proof, &limits)?,
                Opened::Folder(folder) => inarow::Strategy::open_with(folder, &limits)?,
            };
            Ok(Strategy(Arc::new(strategy)))
        })
    }

    fn game(&self) -> Game {
        Game(self.0.position().clone().into())
    }

    #[getter]
    fn winner(&self) -> Option<String> {
        self.0.winner().map(|side| side.to_string())
    }

    #[getter]
    fn sides(&self) -> Vec<String> {
        let sides = [Player::A, Player::B].into_iter().filter(|&side| self.0.plays(side));
        sides.map(|side| side.to_string()).collect()
    }

    #[getter]
    fn verified(&self) -> bool {
        self.0.is_verified()
    }

    fn choose(&self, game: Game) -> PyResult<Job> {
        self.job(NO_BOUNDS, move |strategy, _| strategy.choose(&game.0).map(pair))
    }

    fn defences(&self, game: Game) -> PyResult<Job> {
        let fields = |it: inarow::Defence| Defence {
            cell: pair(it.cell),
            answer: it.answer.map(pair),
            length: it.length,
        };
        self.job(NO_BOUNDS, move |strategy, _| {
            Ok(strategy.defences(&game.0)?.into_iter().map(fields).collect::<Vec<_>>())
        })
    }

    fn variation(&self, game: Game) -> PyResult<Job> {
        self.job(NO_BOUNDS, move |strategy, _| strategy.variation(&game.0).map(pairs))
    }

    /// The analysis as JSON.
    fn analyse(&self, game: Game, bounds: Bounds, lines: usize, defences: bool) -> PyResult<Job> {
        self.job(bounds, move |strategy, limits| {
            let (mut options, mut json) = (AnalyseOptions::default(), Vec::new());
            (options.limits, options.lines, options.defences) = (limits, lines, defences);
            inarow::json::write_line(&mut json, &strategy.analyse(&game.0, &options)?);
            Ok(json)
        })
    }

    /// The file, and how many of its lines are cut off.
    fn library(&self, format: &str) -> PyResult<Job> {
        let format: Format = format.parse().map_err(raise)?;
        self.job(NO_BOUNDS, move |strategy, _| {
            strategy.library(format).map(|library| (library.bytes, library.cut_lines))
        })
    }
}
