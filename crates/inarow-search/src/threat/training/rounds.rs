//! The training loop.

use super::examples::{Example, search_for_examples};
use super::gradient::Backpropagation;
use super::walk::{BOARD_SIDE, RandomWalk};
use crate::network::learning::{Adam, file_of, random_rows};
use crate::network::vector::Row;
use crate::threat::guide::weights::{Fouls, ROWS, Weights, shared};
use fastrand::Rng;
use inarow_base::simd::{Level, dispatch};

const NEW_EXAMPLES_PER_ROUND: usize = 10_000;
/// With these, a round draws about twice as many examples as it adds, too few to learn them by heart.
const BATCH_SIZE: usize = 64;
const BATCHES_PER_ROUND: usize = 320;

/// The replay buffer holds at most the examples of the last 40 rounds.
const MOST_EXAMPLES: usize = 40 * NEW_EXAMPLES_PER_ROUND;
/// Until then it holds one part in this many of all examples, as the first come from a poor guide.
const BUFFER_DIVISOR: usize = 3;
/// It is sized as if so many rounds had gone before, so that it holds all of the first round.
const BUFFER_HEAD_START: usize = 4;

/// The learning rate falls in a straight line, from about this to a fiftieth of it.
const LEARNING_RATE: f32 = 0.002;
/// The progress at which it would reach zero. It lies past the end, so the last round still learns.
const RATE_ENDS_AT: f32 = 1.02;

/// Trains for `rounds` rounds, and returns the content of `weights.bin`. `report` gets each
/// round's number and mean loss.
pub fn train_guide(rounds: usize, report: impl Fn(usize, f32)) -> Vec<u8> {
    let mut trainer = Trainer::new(Rng::with_seed(rounds as u64));
    for round in 0..rounds {
        trainer.add_examples();
        trainer.drop_old_examples(round);

        let progress = round as f32 / rounds as f32;
        let loss = trainer.learn(LEARNING_RATE * (RATE_ENDS_AT - progress));
        report(round, loss);
    }
    file_of(&trainer.weights.0)
}

struct Trainer {
    random: Rng,
    weights: Box<Weights>,
    optimiser: Adam,
    backpropagation: Backpropagation,
    walk: RandomWalk,
    /// The replay buffer, oldest first.
    examples: Vec<Example>,
}

impl Trainer {
    fn new(mut random: Rng) -> Trainer {
        let mut weights = Box::new(Weights(random_rows(&mut random)));
        clear_empty_patterns(&mut weights);
        Trainer {
            weights,
            optimiser: Adam::new(ROWS),
            backpropagation: Backpropagation::new(BOARD_SIDE),
            walk: RandomWalk::new(&mut random),
            examples: Vec::new(),
            random,
        }
    }

    fn add_examples(&mut self) {
        let Trainer { random, weights, walk, examples, .. } = self;
        let wanted = examples.len() + NEW_EXAMPLES_PER_ROUND;
        while examples.len() < wanted {
            let win = search_for_examples(&walk.position(), weights, examples, random);
            walk.step(win, random);
        }
    }

    fn drop_old_examples(&mut self, round: usize) {
        let growing = (round + BUFFER_HEAD_START) * NEW_EXAMPLES_PER_ROUND / BUFFER_DIVISOR;
        let excess = self.examples.len().saturating_sub(growing.min(MOST_EXAMPLES));
        self.examples.drain(..excess);
    }

    /// Runs one round's batches, and returns the mean loss of an example.
    fn learn(&mut self, rate: f32) -> f32 {
        let Trainer { random, weights, optimiser, backpropagation, examples, .. } = self;
        let mut loss = 0.0;
        for _ in 0..BATCHES_PER_ROUND {
            for _ in 0..BATCH_SIZE {
                let example = &examples[random.usize(..examples.len())];
                let gradient = &mut optimiser.gradient;
                loss += dispatch!(Level::new(), simd => {
                    backpropagation.add_gradient(simd, example, weights, gradient)
                });
            }
            optimiser.step(&mut weights.0, rate);
            clear_empty_patterns(weights);
        }
        loss / (BATCH_SIZE * BATCHES_PER_ROUND) as f32
    }
}

/// A cell with no patterns must weigh nothing, so that the size of the board does not matter.
fn clear_empty_patterns(weights: &mut Weights) {
    for fouls in Fouls::ALL {
        weights.0[shared::embeddings(fouls)] = Row::ZERO;
    }
}
