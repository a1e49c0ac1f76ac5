//! The most likely ratings of one group, in Bradley and Terry's model with a draw as half a win.
//!
//! A strength is in log-odds: a player expects `1 / (1 + exp(-lead))` of the points. The negated
//! Hessian of the log-likelihood, called the information, is the Laplacian of the pairings, each
//! weighted by `games * share * (1 - share)`.

use std::f64::consts::LN_10;

pub const ELO_PER_LOG_ODDS: f64 = 400.0 / LN_10;
/// A 95% interval reaches this many standard errors to each side.
pub const Z: f64 = 1.96;
/// The fit ends when no lead changes by more than this, a five-hundredth of an Elo.
const LEAST_CHANGE: f64 = 1e-5;
const MOST_STEPS: usize = 200;
/// A Newton step is solved until the residual's squared norm has shrunk by this factor.
const RESIDUAL_SHARE: f64 = 1e-5;
/// Inverting the information takes cubic time, about 0.1 s for so many players.
const MOST_INVERTED: usize = 1000;

/// All the games between two players.
#[derive(Clone, Copy)]
pub struct Pairing {
    pub one: usize,
    pub other: usize,
    pub games: f64,
    /// Those of `one`.
    pub points: f64,
}

/// Each player's Elo, with a mean of 0, and its margin. The players must be one group.
pub fn ratings(players: usize, pairings: &[Pairing]) -> Vec<(f64, f64)> {
    let mut strengths = vec![0.0; players];
    for _ in 0..MOST_STEPS {
        let (gradient, information) = derivatives(&strengths, pairings);
        let step = information.solve(gradient);
        let changes = pairings.iter().map(|it| (step[it.one] - step[it.other]).abs());
        let change = changes.fold(0.0, f64::max);
        if change < LEAST_CHANGE {
            break;
        }
        // A weight changes by at most the factor exp(change), so this part of the step always gains.
        add(&mut strengths, change.ln_1p() / change, &step);
    }
    centre(&mut strengths);

    let variances = derivatives(&strengths, pairings).1.variances();
    let in_elo = |(strength, variance): (f64, f64)| {
        (ELO_PER_LOG_ODDS * strength, ELO_PER_LOG_ODDS * Z * variance.sqrt())
    };
    strengths.into_iter().zip(variances).map(in_elo).collect()
}

/// The gradient of the log-likelihood, which is the points scored less those expected, and the information.
fn derivatives(strengths: &[f64], pairings: &[Pairing]) -> (Vec<f64>, Information) {
    let mut gradient = vec![0.0; strengths.len()];
    let mut diagonal = gradient.clone();
    let mut weights = Vec::with_capacity(pairings.len());
    for &Pairing { one, other, games, points } in pairings {
        let share = 1.0 / (1.0 + (strengths[other] - strengths[one]).exp());
        gradient[one] += points - games * share;
        gradient[other] -= points - games * share;

        let weight = games * share * (1.0 - share);
        diagonal[one] += weight;
        diagonal[other] += weight;
        weights.push((one as u32, other as u32, weight));
    }
    // Its sum is 0 but for rounding, and otherwise no step would solve for it.
    centre(&mut gradient);
    (gradient, Information { diagonal, weights })
}

struct Information {
    diagonal: Vec<f64>,
    /// The entries above the diagonal, negated.
    weights: Vec<(u32, u32, f64)>,
}

impl Information {
    fn times(&self, vector: &[f64]) -> Vec<f64> {
        let mut product = vec![0.0; vector.len()];
        for &(one, other, weight) in &self.weights {
            let flow = weight * (vector[one as usize] - vector[other as usize]);
            product[one as usize] += flow;
            product[other as usize] -= flow;
        }
        product
    }

    /// A vector that this matrix takes to about `residual`, by conjugate gradients with the diagonal
    /// as the preconditioner.
    fn solve(&self, mut residual: Vec<f64>) -> Vec<f64> {
        let scaled = |vector: &[f64]| -> Vec<f64> {
            vector.iter().zip(&self.diagonal).map(|(entry, diagonal)| entry / diagonal).collect()
        };
        let mut solution = vec![0.0; residual.len()];
        let mut direction = scaled(&residual);
        let mut norm = dot(&residual, &direction);
        let enough = RESIDUAL_SHARE * norm;

        for _ in 0..2 * residual.len() {
            let image = self.times(&direction);
            let curvature = dot(&direction, &image);
            if norm <= enough || curvature <= 0.0 {
                break;
            }
            add(&mut solution, norm / curvature, &direction);
            add(&mut residual, -norm / curvature, &image);

            let mut next = scaled(&residual);
            let next_norm = dot(&residual, &next);
            add(&mut next, next_norm / norm, &direction);
            (direction, norm) = (next, next_norm);
        }
        solution
    }

    /// The variance of each strength about the mean: the diagonal of the pseudo-inverse. For too
    /// many players, that of each strength if all others were known.
    fn variances(&self) -> Vec<f64> {
        let players = self.diagonal.len();
        if players > MOST_INVERTED {
            return self.diagonal.iter().map(|entry| entry.recip()).collect();
        }
        // Adding 1/n to each entry makes the matrix invertible, and adds 1/n to each of the inverse.
        let shift = (players as f64).recip();
        let mut rows: Vec<Vec<f64>> = (0..players).map(|row| vec![shift; row + 1]).collect();
        for (player, entry) in self.diagonal.iter().enumerate() {
            rows[player][player] += entry;
        }
        for &(one, other, weight) in &self.weights {
            rows[one.max(other) as usize][one.min(other) as usize] -= weight;
        }
        let factor = cholesky(rows);
        (0..players).map(|player| diagonal_of_inverse(&factor, player) - shift).collect()
    }
}

/// The lower triangle `L` for which `L Lᵀ` is the symmetric matrix with the lower triangle `rows`.
fn cholesky(rows: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    let mut factor: Vec<Vec<f64>> = Vec::new();
    for (last, mut row) in rows.into_iter().enumerate() {
        for (col, above) in factor.iter().enumerate() {
            row[col] = (row[col] - dot(&row[..col], &above[..col])) / above[col];
        }
        row[last] = (row[last] - dot(&row[..last], &row[..last])).sqrt();
        factor.push(row);
    }
    factor
}

/// An entry on the diagonal of the inverse of `L Lᵀ`: the squared norm of that column of `L⁻¹`.
fn diagonal_of_inverse(factor: &[Vec<f64>], col: usize) -> f64 {
    let mut column = vec![factor[col][col].recip()];
    for (last, row) in factor.iter().enumerate().skip(col + 1) {
        column.push(-dot(&row[col..last], &column) / row[last]);
    }
    dot(&column, &column)
}

/// Of vectors of one length. Separate sums let the compiler use SIMD.
fn dot(one: &[f64], other: &[f64]) -> f64 {
    let ((ones, one_rest), (others, other_rest)) = (one.as_chunks::<8>(), other.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (one, other) in ones.iter().zip(others) {
        (0..8).for_each(|lane| sums[lane] += one[lane] * other[lane]);
    }
    one_rest.iter().zip(other_rest).map(|(one, other)| one * other).chain(sums).sum()
}

fn add(vector: &mut [f64], factor: f64, other: &[f64]) {
    vector.iter_mut().zip(other).for_each(|(entry, other)| *entry += factor * other);
}

fn centre(vector: &mut [f64]) {
    let mean = vector.iter().sum::<f64>() / vector.len() as f64;
    vector.iter_mut().for_each(|entry| *entry -= mean);
}
