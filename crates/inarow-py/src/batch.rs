//! `Batch` on flat NumPy arrays that Python owns.

use crate::errors::raise;
use crate::game::Game;
use numpy::{PyArray1, PyReadonlyArray1, PyReadwriteArray1};
use pyo3::prelude::*;

type Bytes<'py> = PyReadwriteArray1<'py, i8>;
type Flags<'py> = PyReadwriteArray1<'py, bool>;

#[pyclass]
pub struct Batch(inarow::Batch);

#[pymethods]
impl Batch {
    #[new]
    fn new(starts: Vec<Game>, size: usize, threads: Option<usize>) -> PyResult<Batch> {
        let starts: Vec<_> = starts.iter().map(|game| game.0.position().clone()).collect();
        let mut batch = inarow::Batch::from_positions(&starts, size).map_err(raise)?;
        threads.inspect(|&threads| batch.set_threads(threads));
        Ok(Batch(batch))
    }

    fn seed(&mut self, seed: u64) {
        self.0.seed(seed);
    }

    fn reset(&mut self, py: Python) {
        py.detach(|| self.0.reset());
    }

    fn step(&mut self, py: Python, actions: PyReadonlyArray1<i64>) -> PyResult<()> {
        let actions = actions.as_slice()?;
        py.detach(|| self.0.step(actions)).map_err(raise)
    }

    fn observe(
        &self,
        py: Python,
        mut arrays: (Bytes, Flags, PyReadwriteArray1<f32>, Flags, Bytes, Bytes),
    ) -> PyResult<()> {
        let mut view = inarow::View::default();
        (view.observation, view.legal) =
            (bytemuck::cast_slice_mut(arrays.0.as_slice_mut()?), arrays.1.as_slice_mut()?);
        (view.reward, view.done) =
            (bytemuck::cast_slice_mut(arrays.2.as_slice_mut()?), arrays.3.as_slice_mut()?);
        (view.turn, view.left) = (arrays.4.as_slice_mut()?, arrays.5.as_slice_mut()?);
        py.detach(|| self.0.observe(view)).map_err(raise)
    }

    fn random_actions<'py>(&mut self, py: Python<'py>) -> Bound<'py, PyArray1<i64>> {
        PyArray1::from_vec(py, py.detach(|| self.0.random_actions()))
    }
}
