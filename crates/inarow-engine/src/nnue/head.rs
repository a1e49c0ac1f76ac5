//! The layers from a few pooled vectors to an evaluation.

use super::integers::{Lanes, Matrix, Row, UNIT, WIDTH};
use crate::ease::EASE_UNIT;
use crate::score::{Evaluation, MOST_ESTIMATE, ODDS_UNIT, Score};
use inarow_base::portable;
use inarow_base::simd::{i16x32, prelude::*};
use std::array::from_fn;

/// The ways to play that have weights of their own: see [`role`](super::network::role).
pub const ROLES: usize = 5;
/// The error is this score times the sigmoid of its output.
pub const MOST_ERROR: f32 = 800.0;
/// The weights of the outputs are held times this.
const OUTPUT_UNIT: f32 = 1024.0;

/// Where the weights of a head start. A layer has a bias for each role, and an output has a row for
/// each layer.
#[derive(Clone, Copy)]
pub struct HeadRows {
    pub first_biases: usize,
    pub first: usize,
    pub second_biases: usize,
    pub second: usize,
    pub odds: usize,
    pub error: usize,
    pub end: usize,
}

impl HeadRows {
    pub const fn new(start: usize, pools: usize) -> HeadRows {
        let first = start + ROLES;
        let second_biases = first + pools * WIDTH;
        let second = second_biases + ROLES;
        let odds = second + WIDTH;
        let (error, end) = (odds + 2, odds + 4);
        HeadRows { first_biases: start, first, second_biases, second, odds, error, end }
    }
}

pub struct Head<const POOLS: usize> {
    first_biases: [Lanes; ROLES],
    first: [Matrix; POOLS],
    second_biases: [Lanes; ROLES],
    second: Matrix,
    odds: [Lanes; 2],
    error: [Lanes; 2],
    /// Whether its "odds" are (1 + ease) / (1 - ease).
    is_ease: bool,
}

impl<const POOLS: usize> Head<POOLS> {
    pub fn new(weights: &[Row], rows: HeadRows, is_ease: bool) -> Self {
        let vector = |at: usize, unit| Lanes::of(&[&weights[at]], unit);
        Head {
            first_biases: from_fn(|role| vector(rows.first_biases + role, UNIT)),
            first: from_fn(|pool| Matrix::of(&weights[rows.first + pool * WIDTH..])),
            second_biases: from_fn(|role| vector(rows.second_biases + role, UNIT)),
            second: Matrix::of(&weights[rows.second..]),
            odds: from_fn(|layer| vector(rows.odds + layer, OUTPUT_UNIT)),
            error: from_fn(|layer| vector(rows.error + layer, OUTPUT_UNIT)),
            is_ease,
        }
    }

    /// It also leaves the vector of its `first_layer`.
    #[inline(always)]
    pub fn run<S: Simd>(
        &self,
        simd: S,
        pooled: &[Lanes; POOLS],
        role: usize,
        first_layer: &mut Lanes,
    ) -> Evaluation {
        let mut sum = self.first_biases[role].load(simd);
        for (matrix, pool) in self.first.iter().zip(pooled) {
            sum = sum.saturating_add(matrix.times(simd, pool));
        }
        let first = sum.max(0);
        first_layer.set(first);
        let bias = self.second_biases[role].load(simd);
        let second = self.second.times(simd, first_layer).saturating_add(bias).max(0);

        let score = score(output([first, second], &self.odds), self.is_ease);
        let error = MOST_ERROR / (1.0 + portable::exp(-output([first, second], &self.error)));
        Evaluation { score, error: error as Score }
    }
}

/// The score for a head's logarithm of the odds.
#[inline(always)]
pub fn score(logit: f32, is_ease: bool) -> Score {
    if is_ease {
        (EASE_UNIT * (2.0 / (1.0 + portable::exp(-logit)) - 1.0)) as Score
    } else {
        ((logit * ODDS_UNIT) as Score).clamp(-MOST_ESTIMATE, MOST_ESTIMATE)
    }
}

#[inline(always)]
fn output<S: Simd>([first, second]: [i16x32<S>; 2], weights: &[Lanes; 2]) -> f32 {
    let products = first.pairwise_dot_product(weights[0].load(first.simd))
        + second.pairwise_dot_product(weights[1].load(first.simd));
    products.reduce_sum() as f32 / (UNIT * OUTPUT_UNIT)
}
