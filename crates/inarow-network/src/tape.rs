//! Backpropagation, as reverse-mode differentiation on a tape.
//!
//! Each layer works out its vector at once, and notes how. A loss puts its derivative on the vectors
//! that it read, and [`Tape::backward`] takes those back through the notes to the weights. A new kind
//! of layer is a method, an [`Op`] with its arm in `backward`, and a use in the test of the gradient.

use crate::vector::{Row, transposed};
use inarow_base::portable::sigmoid;
use inarow_base::simd::{Level, dispatch};
use std::ops::Range;

/// Keeps the logarithms in the losses finite at a chance of 0.
const LEAST_CHANCE: f32 = 1e-6;
/// A logit further below the highest counts as this, as subnormal numbers are slow.
const LEAST_LOGIT: f32 = -25.0;

/// A vector on a tape, by its index. The weights come first, so the number of a row names that row.
pub type Var = usize;

/// How a vector was worked out.
enum Op {
    Sum { terms: Range<usize>, scale: f32 },
    Clamp { terms: Range<usize>, most: f32 },
    Max { terms: Range<usize> },
    Product(Var, Var),
    Linear { bias: Var, input: Var, matrix: Var },
}

/// A number that a network gives: the sum of the dot products of `N` pairs of vectors.
#[derive(Clone, Copy)]
pub struct Output<const N: usize> {
    pub value: f32,
    pairs: [(Var, Var); N],
}

/// One outcome's term of the Kullback–Leibler divergence: the cross-entropy, less the least possible.
fn divergence(target: f32, guess: f32) -> f32 {
    if target > 0.0 { target * (target / guess.max(LEAST_CHANCE)).ln() } else { 0.0 }
}

pub struct Tape<const B: usize> {
    level: Level,
    rows: usize,
    /// For each `Var`, its value, and the derivative of the losses by it.
    values: Vec<Row<B>>,
    gradients: Vec<Row<B>>,
    /// One for each `Var` after the weights.
    ops: Vec<Op>,
    /// Those of all sums.
    terms: Vec<Var>,
    /// By its first row over the width, each matrix that `backward` has used since the weights last changed.
    transposes: Vec<Option<Vec<Row<B>>>>,
    /// How often `backward` has run.
    pub(crate) passes: usize,
}

impl<const B: usize> Tape<B> {
    pub fn new(weights: &[Row<B>]) -> Self {
        Tape {
            level: Level::new(),
            rows: weights.len(),
            values: weights.to_vec(),
            gradients: vec![Row::ZERO; weights.len()],
            ops: Vec::new(),
            terms: Vec::new(),
            transposes: vec![None; weights.len() / Row::<B>::WIDTH],
            passes: 0,
        }
    }

    /// The weights, and their gradient as the passes so far have summed it.
    pub(crate) fn parameters(&mut self) -> (&mut [Row<B>], &mut [Row<B>]) {
        self.transposes.fill(None);
        (&mut self.values[..self.rows], &mut self.gradients[..self.rows])
    }

    #[inline(always)]
    fn push(&mut self, op: Op, value: Row<B>) -> Var {
        self.ops.push(op);
        self.values.push(value);
        self.gradients.push(Row::ZERO);
        self.values.len() - 1
    }

    /// With rows of weights as its terms it is an embedding, and with none it is zero.
    pub fn sum(&mut self, terms: impl IntoIterator<Item = Var>) -> Var {
        self.scaled_sum(terms, 1.0)
    }

    pub fn scaled_sum(&mut self, terms: impl IntoIterator<Item = Var>, scale: f32) -> Var {
        let start = self.terms.len();
        self.terms.extend(terms);
        self.add_up(start..self.terms.len(), scale)
    }

    /// Not generic, so that it is compiled only once for each width of register.
    fn add_up(&mut self, terms: Range<usize>, scale: f32) -> Var {
        dispatch!(self.level, simd => {
            let mut sum = Row::ZERO.load(simd);
            for &term in &self.terms[terms.clone()] {
                sum = sum + &self.values[term];
            }
            self.push(Op::Sum { terms, scale }, (sum * scale).store())
        })
    }

    /// Lane by lane, the greatest of the terms and 0.
    pub fn max(&mut self, terms: &[Var]) -> Var {
        let start = self.terms.len();
        self.terms.extend(terms);
        dispatch!(self.level, simd => {
            let mut most = Row::ZERO.load(simd);
            for &term in terms {
                most = most.max(self.values[term].load(simd));
            }
            self.push(Op::Max { terms: start..self.terms.len() }, most.store())
        })
    }

    pub fn relu(&mut self, input: Var) -> Var {
        self.clamp(&[input], f32::INFINITY)
    }

    /// The sum of the terms, with each number clamped between 0 and `most`.
    pub fn clamp(&mut self, terms: &[Var], most: f32) -> Var {
        let start = self.terms.len();
        self.terms.extend(terms);
        dispatch!(self.level, simd => {
            let mut sum = Row::ZERO.load(simd);
            for &term in terms {
                sum = sum + &self.values[term];
            }
            let op = Op::Clamp { terms: start..self.terms.len(), most };
            self.push(op, sum.relu().min(most).store())
        })
    }

    /// Lane by lane.
    pub fn product(&mut self, one: Var, other: Var) -> Var {
        dispatch!(self.level, simd => {
            let value = self.values[one].load(simd) * &self.values[other];
            self.push(Op::Product(one, other), value.store())
        })
    }

    /// `bias` plus `input` times the matrix of weights whose first row is `matrix`.
    pub fn linear(&mut self, bias: Var, input: Var, matrix: Var) -> Var {
        dispatch!(self.level, simd => {
            let values = &self.values;
            let value = values[bias].load(simd).plus_product(&values[input], &values[matrix..]);
            self.push(Op::Linear { bias, input, matrix }, value.store())
        })
    }

    pub fn output<const N: usize>(&self, pairs: [(Var, Var); N]) -> Output<N> {
        let mut value = 0.0;
        dispatch!(self.level, simd => for (one, other) in pairs {
            value += self.values[one].load(simd).dot(&self.values[other]);
        });
        Output { value, pairs }
    }

    /// Adds a loss whose derivative by `output` is `slope`.
    pub fn add_slope<const N: usize>(&mut self, output: Output<N>, slope: f32) {
        dispatch!(self.level, simd => for (one, other) in output.pairs {
            self.gradients[one] += self.values[other].load(simd) * slope;
            self.gradients[other] += self.values[one].load(simd) * slope;
        });
    }

    /// Adds `weight` times the divergence of the sigmoid of `logit` from the chance `target`, and returns
    /// that divergence.
    pub fn sigmoid_loss<const N: usize>(
        &mut self,
        logit: Output<N>,
        target: f32,
        weight: f32,
    ) -> f32 {
        let guess = sigmoid(logit.value);
        self.add_slope(logit, weight * (guess - target));
        divergence(target, guess) + divergence(1.0 - target, 1.0 - guess)
    }

    /// Adds and returns the divergence of the softmax of some logits from their targets, which need
    /// not add up to 1.
    pub fn softmax_loss<const N: usize>(&mut self, choices: &[(Output<N>, f32)]) -> f32 {
        let highest = choices.iter().map(|(logit, _)| logit.value).fold(f32::MIN, f32::max);
        let power = |(logit, _): &(Output<N>, f32)| (logit.value - highest).max(LEAST_LOGIT).exp();
        let powers: Vec<f32> = choices.iter().map(power).collect();
        let all_powers: f32 = powers.iter().sum();
        let all_targets: f32 = choices.iter().map(|(_, target)| target).sum();

        let mut loss = 0.0;
        for (&(logit, target), power) in choices.iter().zip(powers) {
            self.add_slope(logit, power / all_powers - target / all_targets);
            loss += divergence(target / all_targets, power / all_powers);
        }
        loss
    }

    /// Ends one example: adds the gradient of its losses to that of the weights, and drops its vectors.
    pub fn backward(&mut self) {
        let Tape { values, gradients, rows, transposes, .. } = self;
        dispatch!(self.level, simd => for (index, op) in self.ops.iter().enumerate().rev() {
            let error = gradients[*rows + index].load(simd);
            match *op {
                Op::Sum { ref terms, scale } => {
                    for &term in &self.terms[terms.clone()] {
                        gradients[term] += error * scale;
                    }
                }
                Op::Clamp { ref terms, most } => {
                    let error = error.where_between(values[*rows + index].load(simd), most);
                    for &term in &self.terms[terms.clone()] {
                        gradients[term] += error;
                    }
                }
                Op::Max { ref terms } => {
                    // Of equal terms, the first takes the error.
                    let most = values[*rows + index].load(simd);
                    let mut left = error;
                    for &term in &self.terms[terms.clone()] {
                        let passed_on = left.where_below(values[term].load(simd), most);
                        gradients[term] += left + passed_on * -1.0;
                        left = passed_on;
                    }
                }
                Op::Product(one, other) => {
                    gradients[one] += error * &values[other];
                    gradients[other] += error * &values[one];
                }
                Op::Linear { bias, input, matrix } => {
                    gradients[bias] += error;
                    let slopes = &mut gradients[matrix..][..Row::<B>::WIDTH];
                    for (slope, &factor) in slopes.iter_mut().zip(values[input].iter()) {
                        *slope += error * factor;
                    }
                    let transpose = transposes[matrix / Row::<B>::WIDTH]
                        .get_or_insert_with(|| transposed(&values[matrix..]));
                    let earlier = gradients[input].load(simd);
                    gradients[input] = earlier.plus_product(&error.store(), transpose).store();
                }
            }
        });
        values.truncate(*rows);
        gradients.truncate(*rows);
        self.ops.clear();
        self.terms.clear();
        self.passes += 1;
    }
}
