//! Gradient descent on rows of weights.

use super::{Row, Vector, WIDTH};
use inarow_base::simd::Simd;

pub fn random_rows<const ROWS: usize>(random: &mut fastrand::Rng) -> [Row; ROWS] {
    std::array::from_fn(|_| Row(std::array::from_fn(|_| (random.f32() - 0.5) * 0.3)))
}

/// The file that [`super::read_rows`] reads.
pub fn file_of(rows: &[Row]) -> Vec<u8> {
    rows.iter().flat_map(|row| row.0).flat_map(f32::to_le_bytes).collect()
}

/// The chance at these logarithmic odds.
pub fn chance(odds: f32) -> f32 {
    1.0 / (1.0 + (-odds).exp())
}

/// The cross-entropy of `guess`, less the least that is possible.
pub fn loss(target: f32, guess: f32) -> f32 {
    let surprise = |real: f32, guess: f32| real * ((real + 1e-6) / (guess + 1e-6)).ln();
    surprise(target, guess) + surprise(1.0 - target, 1.0 - guess)
}

/// Takes `error` back through the matrix in the first rows of `weights`, and adds to its `gradient`.
#[inline(always)]
pub fn through_matrix<S: Simd>(
    error: Vector<S>,
    input: &Row,
    weights: &[Row],
    gradient: &mut [Row],
) -> Row {
    let mut earlier = Row::ZERO;
    for lane in 0..WIDTH {
        gradient[lane] += error * input.0[lane];
        earlier.0[lane] = error.dot(&weights[lane]);
    }
    earlier
}

/// The optimiser of Kingma and Ba.
pub struct Adam {
    pub gradient: Vec<Row>,
    mean: Vec<Row>,
    square: Vec<Row>,
}

impl Adam {
    pub fn new(rows: usize) -> Adam {
        let filled = |number| vec![Row([number; WIDTH]); rows];
        // A large first square stands in for the usual warm-up.
        Adam { gradient: filled(0.0), mean: filled(0.0), square: filled(1.0) }
    }

    /// Follows the gradient, and clears it.
    pub fn step(&mut self, weights: &mut [Row], rate: f32) {
        for (row, weights) in weights.iter_mut().enumerate() {
            let (mean, square) = (&mut self.mean[row].0, &mut self.square[row].0);
            for (lane, weight) in weights.0.iter_mut().enumerate() {
                // The tiny term keeps unused weights away from subnormal numbers, which are slow.
                let gradient = std::mem::take(&mut self.gradient[row].0[lane]) + 1e-12;
                mean[lane] += 0.1 * (gradient - mean[lane]);
                square[lane] += 0.002 * (gradient * gradient - square[lane]);
                *weight -= rate * (mean[lane] / (square[lane].sqrt() + 1e-3) + 0.005 * *weight);
            }
        }
    }
}
