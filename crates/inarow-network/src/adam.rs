//! The optimiser of all other weights than [Muon's](crate::muon): Kingma and Ba's Adam, with decoupled weight decay.

use crate::vector::{LANES, Row};

/// 1 − β₁: the mean gradient looks back about ten steps.
const MEAN_RATE: f32 = 0.1;
/// 1 − β₂: the mean square looks back about 500.
const SQUARE_RATE: f32 = 0.002;
/// ε is large, so that a weight which few examples touch takes no full step on their noise.
const EPSILON: f32 = 1e-3;
const WEIGHT_DECAY: f32 = 0.005;
/// A smaller mean counts as 0, as subnormal numbers are slow.
const LEAST_MEAN: f32 = 1e-20;

/// The running means of the gradient and of its square.
pub struct Adam<const B: usize> {
    means: Vec<Row<B>>,
    squares: Vec<Row<B>>,
}

impl<const B: usize> Adam<B> {
    pub fn new(rows: usize) -> Self {
        // A large first square stands in for the usual warm-up.
        Adam { means: vec![Row::ZERO; rows], squares: vec![Row([[1.0; LANES]; B]); rows] }
    }

    /// Follows the gradient, and clears it. A weight of 0 that never gets a gradient stays 0.
    #[inline(always)]
    pub fn step(&mut self, weights: &mut [Row<B>], gradient: &mut [Row<B>], rate: f32) {
        let flush = |mean: f32| if mean.abs() < LEAST_MEAN { 0.0 } else { mean };
        for (row, weights) in weights.iter_mut().enumerate() {
            let slopes = std::mem::replace(&mut gradient[row], Row::ZERO);
            let mean = &mut self.means[row];
            let square = &mut self.squares[row];
            for (lane, weight) in weights.iter_mut().enumerate() {
                let slope = slopes[lane];
                mean[lane] = flush(mean[lane] + MEAN_RATE * (slope - mean[lane]));
                square[lane] = flush(square[lane] + SQUARE_RATE * (slope * slope - square[lane]));
                let direction = mean[lane] / (square[lane].sqrt() + EPSILON);
                *weight -= rate * (direction + WEIGHT_DECAY * *weight);
            }
        }
    }
}
