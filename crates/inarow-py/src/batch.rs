//! `Batch` on flat NumPy arrays that Python owns.

use crate::errors::{Fault, TooLarge, raise_for_batch, rules};
use crate::game::Game;
use crate::job::{Bounds, Job};
use crate::shared::Shared;
use inarow::{Limits, Value, View};
use numpy::{PyArray1, PyReadonlyArray1, PyReadwriteArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use std::sync::Arc;

type Bytes<'py> = PyReadwriteArray1<'py, i8>;
type Flags<'py> = PyReadwriteArray1<'py, bool>;
/// The fields of a `Step`.
type Arrays<'py> =
    (Bytes<'py>, Flags<'py>, PyReadwriteArray1<'py, f32>, Flags<'py>, Bytes<'py>, Bytes<'py>);

/// Storing or restoring a batch takes at most so many times the bytes of its stored games.
const GROWTH_IN_SERDE: usize = 4;

const UNKNOWN: i8 = -2;
const NOT_LEGAL: i8 = -3;
const NO_DISTANCE: i16 = -1;

#[pyclass(frozen)]
pub struct Batch(Arc<Shared<inarow::Batch>>);

/// Numbers that become a NumPy array.
struct Array<T>(Vec<T>);

impl<'py, T: numpy::Element> IntoPyObject<'py> for Array<T> {
    type Target = PyArray1<T>;
    type Output = Bound<'py, PyArray1<T>>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        Ok(PyArray1::from_vec(py, self.0))
    }
}

impl From<inarow::Batch> for Batch {
    fn from(batch: inarow::Batch) -> Batch {
        Batch(Arc::new(Shared::new(batch)))
    }
}

fn view<'a>(arrays: &'a mut Arrays) -> PyResult<View<'a>> {
    let mut view = View::default();
    view.observation = bytemuck::cast_slice_mut(arrays.0.as_slice_mut()?);
    view.legal = arrays.1.as_slice_mut()?;
    view.reward = bytemuck::cast_slice_mut(arrays.2.as_slice_mut()?);
    view.done = arrays.3.as_slice_mut()?;
    view.turn = arrays.4.as_slice_mut()?;
    view.left = arrays.5.as_slice_mut()?;
    Ok(view)
}

/// Raises `MemoryError` before an allocation that would abort, as serde's and `Vec`'s do.
fn check_room(bytes: usize) -> PyResult<()> {
    let mut probe = Vec::<u8>::new();
    let reserved = probe.try_reserve_exact(bytes);
    std::hint::black_box(&probe);
    reserved.map_err(|_| TooLarge::new_err("the batch does not fit in memory"))
}

fn label(value: Value) -> i8 {
    match value {
        Value::Win => 1,
        Value::Draw => 0,
        Value::Loss => -1,
        _ => UNKNOWN,
    }
}

/// Values and distances, in two arrays. `None` is an action that is not legal.
fn with_distances(
    labels: impl Iterator<Item = Option<(Value, Option<u32>)>>,
) -> (Array<i8>, Array<i16>) {
    let numbers = |(value, distance): (Value, Option<u32>)| {
        (label(value), distance.map_or(NO_DISTANCE, |stones| stones as i16))
    };
    let (values, distances) = labels.map(|it| it.map_or((NOT_LEGAL, NO_DISTANCE), numbers)).unzip();
    (Array(values), Array(distances))
}

impl Batch {
    /// Runs `work` without the GIL, once other threads are done with the batch.
    fn with<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut inarow::Batch) -> Result<T, inarow::Error> + Send,
    ) -> PyResult<T> {
        py.detach(|| self.0.lock().map(|mut batch| work(&mut batch)))?.map_err(raise_for_batch)
    }

    fn job<T: for<'py> IntoPyObject<'py> + Send + 'static>(
        &self,
        bounds: Bounds,
        work: impl FnOnce(&mut inarow::Batch, &Limits) -> Result<T, inarow::Error> + Send + 'static,
    ) -> PyResult<Job> {
        let batch = Arc::clone(&self.0);
        Job::start(bounds, move |limits| work(&mut *batch.lock()?, &limits).map_err(Fault::Batch))
    }
}

#[pymethods]
impl Batch {
    #[new]
    fn new(starts: Vec<Game>, size: usize) -> PyResult<Batch> {
        let starts: Vec<_> = starts.iter().map(|game| game.0.position().clone()).collect();
        inarow::Batch::from_positions(&starts, size).map(Batch::from).map_err(raise_for_batch)
    }

    #[staticmethod]
    fn from_arrays(
        py: Python,
        game: &str,
        observation: PyReadonlyArray1<i8>,
        turn: PyReadonlyArray1<i8>,
        left: PyReadonlyArray1<i8>,
    ) -> PyResult<Batch> {
        let (rules, observation) = (rules(game)?, observation.as_slice()?);
        let (turn, left) = (turn.as_slice()?, left.as_slice()?);
        let batch =
            py.detach(|| inarow::Batch::from_arrays(rules, observation.as_chunks().0, turn, left));
        batch.map(Batch::from).map_err(raise_for_batch)
    }

    #[staticmethod]
    fn from_bytes(py: Python, bytes: &[u8]) -> PyResult<Batch> {
        check_room(GROWTH_IN_SERDE * bytes.len())?;
        let batch = py.detach(|| postcard::from_bytes::<inarow::Batch>(bytes));
        let unreadable = |_| PyValueError::new_err("the batch is damaged, or needs a newer inarow");
        batch.map(Batch::from).map_err(unreadable)
    }

    fn to_bytes(&self, py: Python) -> PyResult<Vec<u8>> {
        let stored =
            |batch: &mut inarow::Batch| Ok(batch.size() * (batch.rules().area() as usize + 2));
        check_room(GROWTH_IN_SERDE * self.with(py, stored)?)?;
        let bytes = self.with(py, |batch| Ok(postcard::to_allocvec(batch)))?;
        bytes.map_err(|_| TooLarge::new_err("the batch does not fit in memory"))
    }

    /// The game's spec, and the size.
    fn describe(&self, py: Python) -> PyResult<(String, usize)> {
        self.with(py, |batch| Ok((batch.rules().to_string(), batch.size())))
    }

    fn set_threads(&self, py: Python, threads: usize) -> PyResult<()> {
        self.with(py, |batch| {
            batch.set_threads(threads);
            Ok(())
        })
    }

    fn seed(&self, py: Python, seed: u64) -> PyResult<()> {
        self.with(py, |batch| {
            batch.seed(seed);
            Ok(())
        })
    }

    fn observe(&self, py: Python, mut arrays: Arrays) -> PyResult<()> {
        let view = view(&mut arrays)?;
        self.with(py, |batch| batch.observe(view))
    }

    fn reset(&self, py: Python, mut arrays: Arrays) -> PyResult<()> {
        let view = view(&mut arrays)?;
        self.with(py, |batch| {
            batch.reset();
            batch.observe(view)
        })
    }

    fn step(&self, py: Python, actions: PyReadonlyArray1<i64>, mut arrays: Arrays) -> PyResult<()> {
        let (actions, view) = (actions.as_slice()?, view(&mut arrays)?);
        self.with(py, |batch| batch.step(actions).and_then(|()| batch.observe(view)))
    }

    fn random_actions(&self, py: Python) -> PyResult<Array<i64>> {
        let actions = self.with(py, |batch| {
            Ok(check_room(batch.size() * size_of::<i64>()).map(|()| batch.random_actions()))
        });
        actions?.map(Array)
    }

    fn copy(&self, py: Python) -> PyResult<Batch> {
        self.with(py, |batch| batch.try_clone().map(Batch::from))
    }

    fn gather(&self, py: Python, indices: PyReadonlyArray1<usize>) -> PyResult<Batch> {
        let indices = indices.as_slice()?;
        self.with(py, |batch| batch.gather(indices).map(Batch::from))
    }

    fn scatter(&self, py: Python, indices: PyReadonlyArray1<usize>, other: &Batch) -> PyResult<()> {
        // With a copy, no thread holds two locks, and a batch may be its own source.
        let (indices, other) = (indices.as_slice()?, other.with(py, |other| other.try_clone())?);
        self.with(py, |batch| batch.scatter(indices, &other))
    }

    fn game(&self, py: Python, index: usize) -> PyResult<Game> {
        self.with(py, |batch| batch.game(index).map(Game))
    }

    fn keys(&self, py: Python, symmetric: bool) -> PyResult<Array<u64>> {
        self.with(py, |batch| batch.keys(symmetric).map(Array))
    }

    fn symmetries(&self, py: Python) -> PyResult<Array<usize>> {
        self.with(py, |batch| Ok(Array(batch.symmetries().concat())))
    }

    fn solve(&self, bounds: Bounds, all: bool) -> PyResult<Job> {
        self.job(bounds, move |batch, limits| {
            Ok(Array(if all {
                batch
                    .solve_actions(limits)?
                    .into_iter()
                    .map(|it| it.map_or(NOT_LEGAL, label))
                    .collect()
            } else {
                batch.solve(limits)?.into_iter().map(label).collect()
            }))
        })
    }

    fn distances(&self, bounds: Bounds, all: bool) -> PyResult<Job> {
        self.job(bounds, move |batch, limits| {
            Ok(if all {
                with_distances(batch.action_distances(limits)?.into_iter())
            } else {
                with_distances(batch.distances(limits)?.into_iter().map(Some))
            })
        })
    }

    fn chances(&self, bounds: Bounds, all: bool) -> PyResult<Job> {
        self.job(bounds, move |batch, limits| {
            Ok(Array(if all {
                batch.action_chances(limits)?.into_iter().map(|it| it.unwrap_or(f32::NAN)).collect()
            } else {
                batch.chances(limits)?
            }))
        })
    }

    fn engine_actions(&self, level: f64, bounds: Bounds) -> PyResult<Job> {
        self.job(bounds, move |batch, limits| batch.engine_actions(level, limits).map(Array))
    }
}
