//! The optimiser of matrices: Muon, by Jordan and others. Its step is the orthogonal matrix that lies
//! nearest to the momentum, so a rare direction is learnt as fast as a common one.

use crate::tape::Var;
use crate::vector::{Row, transposed};
use inarow_base::simd::{Level, Simd, dispatch};

const MOMENTUM: f32 = 0.95;
const WEIGHT_DECAY: f32 = 0.01;
/// A step changes every weight, so it is taken at this part of Adam's rate.
const RATE_SHARE: f32 = 0.5;
/// Each iteration of Newton and Schulz takes a singular value s to a s + b s³ + c s⁵, which is nearer to 1.
const QUINTIC: [f32; 3] = [3.4445, -4.775, 2.0315];
const ITERATIONS: usize = 5;

pub struct Muon<const B: usize> {
    /// The first row of each matrix, and its momentum.
    matrices: Vec<(Var, Vec<Row<B>>)>,
}

impl<const B: usize> Muon<B> {
    pub fn new(matrices: Vec<Var>) -> Self {
        let at_rest = |first| (first, vec![Row::ZERO; Row::<B>::WIDTH]);
        Muon { matrices: matrices.into_iter().map(at_rest).collect() }
    }

    /// Follows the gradient of its matrices, and clears it. One that has none stays as it is.
    pub fn step(&mut self, weights: &mut [Row<B>], gradient: &mut [Row<B>], rate: f32) {
        let rate = rate * RATE_SHARE;
        dispatch!(Level::new(), simd => for (first, momentum) in &mut self.matrices {
            let slopes = &mut gradient[*first..][..momentum.len()];
            if slopes.iter().all(|row| *row == Row::ZERO) {
                continue;
            }
            // Nesterov's look ahead.
            for (slope, momentum) in slopes.iter_mut().zip(momentum) {
                *momentum = (momentum.load(simd) * MOMENTUM + &*slope).store();
                *slope += momentum.load(simd) * MOMENTUM;
            }
            orthogonalise(simd, slopes);
            for (weights, step) in weights[*first..].iter_mut().zip(&*slopes) {
                *weights += (weights.load(simd) * WEIGHT_DECAY + step) * -rate;
            }
            slopes.fill(Row::ZERO);
        });
    }
}

/// Brings the singular values of a square matrix near to 1.
#[inline(always)]
pub(crate) fn orthogonalise<S: Simd, const B: usize>(simd: S, matrix: &mut [Row<B>]) {
    let [a, b, c] = QUINTIC;
    let squares: f32 = matrix.iter().flat_map(|row| row.iter()).map(|it| it * it).sum();
    let scale = 1.0 / squares.sqrt().max(f32::EPSILON);
    for row in &mut *matrix {
        *row = (row.load(simd) * scale).store();
    }

    let mut gram = matrix.to_vec();
    for _ in 0..ITERATIONS {
        // With G = X Xᵀ, the next X is a X + (b G + c G²) X.
        let (old, transpose) = (matrix.to_vec(), transposed(matrix));
        for (gram, row) in gram.iter_mut().zip(&old) {
            *gram = Row::ZERO.load(simd).plus_product(row, &transpose).store();
        }
        for (row, of_gram) in matrix.iter_mut().zip(&gram) {
            let factors = (of_gram.load(simd) * (b / c)).plus_product(of_gram, &gram) * c;
            *row = (row.load(simd) * a).plus_product(&factors.store(), &old).store();
        }
    }
}
