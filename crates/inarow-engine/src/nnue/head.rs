//! The layers from a few pooled vectors to an evaluation.

use super::integers::{Lanes, Matrix, Row, UNIT, WIDTH};
use crate::ease::EASE_UNIT;
use crate::score::{Evaluation, MOST_ESTIMATE, ODDS_UNIT, Score};
use inarow_base::portable::sigmoid;
use inarow_base::simd::{i16x32, prelude::*};
use std::array::from_fn;

/// The ways to play that have weights of their own: see [`role`](super::network::role).
pub const ROLES: usize = 5;
/// The error is this score times the sigmoid of its output.
pub const MOST_ERROR: f32 = 800.0;
/// The weights of the outputs are held times this.
const OUTPUT_UNIT: f32 = 1024.0;

/// Where the weights of a head start. Each vector of a layer has a bias for each role, and a matrix
/// for each vector before it. An output has a row for the first vector of each layer.
#[derive(Clone, Copy)]
pub struct HeadRows {
    pools: usize,
    /// The vectors in the first layer. The second has one.
    pub breadth: usize,
    biases: usize,
    pub matrices: usize,
    pub odds: usize,
    pub error: usize,
    pub draw: usize,
    pub end: usize,
}

impl HeadRows {
    pub const fn new(start: usize, pools: usize, breadth: usize) -> HeadRows {
        let matrices = start + (breadth + 1) * ROLES;
        let odds = matrices + breadth * (pools + 1) * WIDTH;
        let (error, draw, end) = (odds + 2, odds + 4, odds + 6);
        HeadRows { pools, breadth, biases: start, matrices, odds, error, draw, end }
    }

    /// Vectors are numbered through both layers.
    pub fn bias(self, vector: usize, role: usize) -> usize {
        self.biases + vector * ROLES + role
    }

    pub fn matrix(self, vector: usize, input: usize) -> usize {
        self.matrices + (vector * self.pools + input) * WIDTH
    }
}

/// The weights of one vector of a layer.
struct Dense<const INPUTS: usize> {
    biases: [Lanes; ROLES],
    matrices: [Matrix; INPUTS],
}

impl<const INPUTS: usize> Dense<INPUTS> {
    fn new(weights: &[Row], rows: HeadRows, vector: usize) -> Self {
        Dense {
            biases: from_fn(|role| Lanes::of(&[&weights[rows.bias(vector, role)]], UNIT)),
            matrices: from_fn(|input| Matrix::of(&weights[rows.matrix(vector, input)..])),
        }
    }

    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, inputs: &[Lanes; INPUTS], role: usize) -> i16x32<S> {
        let mut sum = self.biases[role].load(simd);
        for (matrix, input) in self.matrices.iter().zip(inputs) {
            sum = sum.saturating_add(matrix.times(simd, input));
        }
        sum.max(0)
    }
}

/// The first vector of each layer.
pub type Hidden = [Lanes; 2];

pub struct Head<const POOLS: usize, const BREADTH: usize> {
    first: [Dense<POOLS>; BREADTH],
    second: Dense<BREADTH>,
    odds: [Lanes; 2],
    error: [Lanes; 2],
    draw: [Lanes; 2],
    /// Whether its "odds" are (1 + ease) / (1 - ease).
    is_ease: bool,
}

impl<const POOLS: usize, const BREADTH: usize> Head<POOLS, BREADTH> {
    pub fn new(weights: &[Row], rows: HeadRows, is_ease: bool) -> Self {
        let output = |at: usize| from_fn(|layer| Lanes::of(&[&weights[at + layer]], OUTPUT_UNIT));
        Head {
            first: from_fn(|vector| Dense::new(weights, rows, vector)),
            second: Dense::new(weights, rows, rows.breadth),
            odds: output(rows.odds),
            error: output(rows.error),
            draw: output(rows.draw),
            is_ease,
        }
    }

    /// It also leaves its `hidden` vectors.
    #[inline(always)]
    pub fn run<S: Simd>(
        &self,
        simd: S,
        pooled: &[Lanes; POOLS],
        role: usize,
        hidden: &mut Hidden,
    ) -> Evaluation {
        let mut first = [Lanes::default(); BREADTH];
        for (vector, dense) in first.iter_mut().zip(&self.first) {
            vector.set(dense.run(simd, pooled, role));
        }
        hidden[0] = first[0];
        hidden[1].set(self.second.run(simd, &first, role));

        let score = score(output(simd, hidden, &self.odds), self.is_ease);
        let error = MOST_ERROR * sigmoid(output(simd, hidden, &self.error));
        Evaluation { score, error: error as Score }
    }

    /// The chance of a draw.
    #[inline(always)]
    pub fn draw<S: Simd>(&self, simd: S, hidden: &Hidden) -> f32 {
        sigmoid(output(simd, hidden, &self.draw))
    }
}

/// The score for a head's logarithm of the odds.
#[inline(always)]
pub fn score(logit: f32, is_ease: bool) -> Score {
    if is_ease {
        (EASE_UNIT * (2.0 * sigmoid(logit) - 1.0)) as Score
    } else {
        ((logit * ODDS_UNIT) as Score).clamp(-MOST_ESTIMATE, MOST_ESTIMATE)
    }
}

#[inline(always)]
fn output<S: Simd>(simd: S, hidden: &Hidden, weights: &[Lanes; 2]) -> f32 {
    let products = hidden[0].load(simd).pairwise_dot_product(weights[0].load(simd))
        + hidden[1].load(simd).pairwise_dot_product(weights[1].load(simd));
    products.reduce_sum() as f32 / (UNIT * OUTPUT_UNIT)
}
