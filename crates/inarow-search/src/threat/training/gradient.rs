//! Backpropagation through the guide: the layers of `guide::evaluator`, from the last to the first.
//!
//! A layer's *error* is the derivative of the cross-entropy by that layer's values.

use super::examples::Example;
use crate::network::learning::{chance, loss, through_matrix};
use crate::network::vector::{Row, Vector};
use crate::threat::guide::accumulator::{Accumulator, POOL_SCALE};
use crate::threat::guide::evaluator::{Activations, Evaluator, MoveInput};
use crate::threat::guide::weights::{Weights, head, shared};
use inarow_base::simd::Simd;

/// Room to work in, which is kept from one example to the next.
pub struct Backpropagation {
    /// It is blank between examples.
    accumulator: Accumulator,
    /// By point, the error of the cell's vector.
    cell_errors: Vec<Row>,
}

impl Backpropagation {
    /// For boards with up to so many rows.
    pub fn new(rows: u32) -> Backpropagation {
        let accumulator = Accumulator::new(rows);
        let cell_errors = vec![Row::ZERO; accumulator.vectors.len()];
        Backpropagation { accumulator, cell_errors }
    }

    /// Adds the gradient of the cross-entropy of `example`, and returns its excess over the least possible.
    #[inline(always)]
    pub fn add_gradient<S: Simd>(
        &mut self,
        simd: S,
        example: &Example,
        weights: &Weights,
        gradient: &mut [Row],
    ) -> f32 {
        // Step 1. Run the layers of the position.
        self.load(simd, example, weights);
        let pool_bias = head::pool_bias(example.fouls, example.hint);
        let evaluator = Evaluator::new(simd, &self.accumulator, weights, example.role, pool_bias);

        // Step 2. Run each move forwards, and take its error back to the context and the cells.
        let mut head = HeadGradient {
            simd,
            weights: evaluator.head,
            gradient: &mut gradient[head::start(example.role)..],
            accumulator: &self.accumulator,
            cell_errors: &mut self.cell_errors,
        };
        let mut context_error = Row::ZERO.load(simd);
        let mut total_loss = 0.0;
        for (input, target) in &example.targets {
            let activations = evaluator.forward(input);
            let guess = chance(activations.logit);
            total_loss += loss(*target, guess);
            context_error = context_error + head.through_move(input, &activations, guess - target);
        }

        // Step 3. Take the context's error back to the sum over the board.
        let pooled_error = head.through_context(context_error, &evaluator.pooled, pool_bias);
        let total_error = through_matrix(
            pooled_error,
            &self.accumulator.total,
            &weights.0[shared::POOL..],
            &mut gradient[shared::POOL..],
        );

        // Step 4. Take each cell's error back to its embeddings.
        self.through_cells(simd, example, &total_error, gradient);
        self.unload(example);
        total_loss
    }

    #[inline(always)]
    fn load<S: Simd>(&mut self, simd: S, example: &Example, weights: &Weights) {
        for &(point, patterns) in &example.patterns {
            let point = usize::from(point);
            self.accumulator.patterns[point] = patterns;
            self.accumulator.update(simd, weights, example.fouls, point);
            self.cell_errors[point] = Row::ZERO;
        }
    }

    #[inline(always)]
    fn through_cells<S: Simd>(
        &self,
        simd: S,
        example: &Example,
        total_error: &Row,
        gradient: &mut [Row],
    ) {
        let embeddings = &mut gradient[shared::embeddings(example.fouls)..];
        let error_from_total = total_error.load(simd) * POOL_SCALE;

        for &(point, patterns) in &example.patterns {
            let point = usize::from(point);
            let vector = self.accumulator.vectors[point].load(simd);
            let error = (error_from_total + &self.cell_errors[point]).where_active(vector);
            for pair in patterns {
                embeddings[usize::from(pair)] += error;
            }
        }
    }

    #[inline(always)]
    fn unload(&mut self, example: &Example) {
        for &(point, _) in &example.patterns {
            self.accumulator.vectors[usize::from(point)] = Row::ZERO;
            self.accumulator.patterns[usize::from(point)] = [0; 4];
        }
        self.accumulator.total = Row::ZERO;
    }
}

/// The weights and the gradient of one head, in the same layout.
struct HeadGradient<'a, S> {
    simd: S,
    weights: &'a [Row],
    gradient: &'a mut [Row],
    accumulator: &'a Accumulator,
    cell_errors: &'a mut [Row],
}

impl<S: Simd> HeadGradient<'_, S> {
    /// Returns the error of the hidden layer's input, which is also the move's share in the context's.
    #[inline(always)]
    fn through_move(
        &mut self,
        input: &MoveInput,
        activations: &Activations<S>,
        logit_error: f32,
    ) -> Vector<S> {
        let point = usize::from(input.point);

        // The output and the hidden layer.
        self.gradient[head::OUTPUT] += activations.hidden * logit_error;
        let output = self.weights[head::OUTPUT].load(self.simd);
        let hidden_error = (output * logit_error).where_active(activations.hidden);
        self.gradient[head::HINT_BIAS + usize::from(input.hint)] += hidden_error;
        let gated_error = self.through_matrix(head::HIDDEN, hidden_error, &activations.gated);

        // The move's own cell.
        self.gradient[head::CELL_GATE] += gated_error * &self.accumulator.vectors[point];
        self.cell_errors[point] += gated_error * &self.weights[head::CELL_GATE];

        // Its four lines.
        for (direction, line) in activations.lines.iter().enumerate() {
            let pair = usize::from(self.accumulator.patterns[point][direction]);
            self.gradient[head::PATTERN_BIAS + pair] += hidden_error;
            self.gradient[head::LINE_GATE + pair] += gated_error * line;

            let line_error = gated_error * &self.weights[head::LINE_GATE + pair];
            for neighbour in input.neighbours(direction) {
                self.cell_errors[neighbour] += line_error;
            }
        }
        hidden_error
    }

    /// Returns the error of the pooled layer's input.
    #[inline(always)]
    fn through_context(&mut self, error: Vector<S>, pooled: &Row, pool_bias: usize) -> Vector<S> {
        let output_error = self.through_matrix(head::CONTEXT, error, pooled);
        let input_error = output_error.where_active(pooled.load(self.simd));
        self.gradient[pool_bias] += input_error;
        input_error
    }

    /// Returns the error of `input`, which went into the matrix from row `matrix` on.
    #[inline(always)]
    fn through_matrix(&mut self, matrix: usize, error: Vector<S>, input: &Row) -> Vector<S> {
        through_matrix(error, input, &self.weights[matrix..], &mut self.gradient[matrix..])
            .load(self.simd)
    }
}
