//! The training loop. Each round gathers new examples with the weights so far, and then fits those to
//! the examples of the latest rounds. It is seeded, so a run can be repeated.

use crate::adam::Adam;
use crate::file::Format;
use crate::muon::Muon;
use crate::tape::{Tape, Var};
use crate::vector::Row;
use fastrand::Rng;
use inarow_base::accelerated;
use std::collections::BTreeMap;
use std::{fmt, io};

/// Before a fit, the losses are measured on 1 / TEST_DIVISOR as many new examples as it will draw.
const TEST_DIVISOR: usize = 16;

/// All that the trainer needs to know of a network whose rows have `B` blocks. Rounds count from 1.
pub trait Model<const B: usize> {
    type Example;
    const FORMAT: Format<B>;

    fn first_weights(random: &mut Rng) -> Vec<Row<B>>;

    /// The first rows of the matrices that learn by Muon.
    fn matrices() -> Vec<Var> {
        Vec::new()
    }

    /// How many rounds an earlier run has done, and its weights. Those rounds are gathered again, but
    /// not fitted.
    fn resume(&self) -> io::Result<Option<(usize, Vec<Row<B>>)>> {
        Ok(None)
    }

    /// The new examples of a round, of which there must be some.
    fn gather(&mut self, round: usize, weights: &[Row<B>]) -> io::Result<Vec<Self::Example>>;

    fn plan(&mut self, round: usize, rounds: usize) -> Plan;

    /// Puts the layers and the losses of an example on `tape`, and runs it backward. An example may make
    /// several passes, which each count towards a batch.
    fn learn(&mut self, example: &Self::Example, tape: &mut Tape<B>, losses: &mut Losses);

    /// Adds the gradient of a prior on the weights to that of a batch.
    fn add_prior(&self, _weights: &[Row<B>], _gradient: &mut [Row<B>]) {}
}

/// The fit of one round.
pub struct Plan {
    /// How many of the latest rounds it draws its examples from. Older ones are dropped for good.
    pub window: usize,
    pub batches: usize,
    pub batch_size: usize,
    /// The learning rate at its start and at its end, with a straight line between.
    pub rates: [f32; 2],
}

impl Plan {
    /// The rates of a round, on one straight line from `first` at the start of the run to 0 at its end.
    pub fn falling_rates(first: f32, round: usize, rounds: usize) -> [f32; 2] {
        [round - 1, round].map(|done| first * (rounds - done) as f32 / rounds as f32)
    }
}

/// The sum and the count of each loss, by its name.
#[derive(Default)]
pub struct Losses(BTreeMap<&'static str, (f64, usize)>);

impl Losses {
    pub fn add(&mut self, name: &'static str, loss: f32) {
        let (sum, count) = self.0.entry(name).or_default();
        *sum += f64::from(loss);
        *count += 1;
    }
}

impl fmt::Display for Losses {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mean = |(name, &(sum, count))| format!("{name} {:.4}", sum / count as f64);
        f.write_str(&self.0.iter().map(mean).collect::<Vec<_>>().join(", "))
    }
}

/// Gets a line about each round, and the file of the weights after it.
pub type Report<'a> = &'a mut dyn FnMut(&str, &[u8]) -> io::Result<()>;

/// Weights within ±`most`. About 1 / √width keeps a layer from blowing its input up, or letting it fade.
pub fn random_rows<const B: usize>(rows: usize, most: f32, random: &mut Rng) -> Vec<Row<B>> {
    let mut rows = vec![Row::ZERO; rows];
    rows.iter_mut().for_each(|row| row.fill_with(|| (2.0 * random.f32() - 1.0) * most));
    rows
}

/// Trains `model` from nothing, or from where it resumes.
pub fn train<const B: usize, M: Model<B>>(
    mut model: M,
    rounds: usize,
    report: Report,
) -> io::Result<()> {
    let (done, resumed) = model.resume()?.unzip();
    let done = done.unwrap_or(0);
    let mut random = Rng::with_seed(done as u64);
    let mut tape = Tape::new(&resumed.unwrap_or_else(|| M::first_weights(&mut random)));
    let (mut muon, mut adam) = (Muon::new(M::matrices()), Adam::new(M::FORMAT.rows));
    // Each with its round, oldest first.
    let mut examples = Vec::new();

    for round in 1..=rounds {
        let new = model.gather(round, tape.parameters().0)?;
        let Plan { window, batches, batch_size, rates: [first_rate, last_rate] } =
            model.plan(round, rounds);
        examples.retain(|&(gathered, _)| gathered + window > round);
        let old = examples.len();
        examples.extend(new.into_iter().map(|example| (round, example)));
        if round <= done {
            continue;
        }

        let mut draw = |model: &mut M, tape: &mut Tape<B>, from, passes, losses: &mut Losses| {
            tape.passes = 0;
            while tape.passes < passes {
                model.learn(&examples[random.usize(from..examples.len())].1, tape, losses);
            }
        };
        let mut unseen = Losses::default();
        draw(&mut model, &mut tape, old, batches * batch_size / TEST_DIVISOR, &mut unseen);
        tape.parameters().1.fill(Row::ZERO);

        let mut fitted = Losses::default();
        for batch in 0..batches {
            if batch == batches * 9 / 10 {
                fitted = Losses::default();
            }
            draw(&mut model, &mut tape, 0, batch_size, &mut fitted);
            let (weights, gradient) = tape.parameters();
            model.add_prior(weights, gradient);
            let rate = first_rate + (last_rate - first_rate) * batch as f32 / batches as f32;
            muon.step(weights, gradient, rate);
            accelerated!(adam.step(weights, gradient, rate));
        }
        let line = if batches == 0 {
            format!("round {round}: too few examples to fit yet")
        } else {
            format!("round {round}: before, on new examples: {unseen}; at the end: {fitted}")
        };
        report(&line, &M::FORMAT.write(tape.parameters().0))?;
    }
    Ok(())
}
