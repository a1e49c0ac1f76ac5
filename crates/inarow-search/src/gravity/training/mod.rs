//! Trains the guide from nothing, on the search's own results.

mod examples;
mod fit;

use super::guide::Guide;
use fit::Learner;

const NODES_PER_ROUND: u64 = 200_000_000;
/// An opening is dropped if its proof takes more.
const MOST_NODES_PER_OPENING: u64 = 300_000;
const DRAWS_PER_EXAMPLE: usize = 8;

/// Returns the file of weights. Each round searches with the guide of the one before, and then fits
/// a new one to the examples of all rounds. `report` hears of the round, the examples and the loss.
pub fn train(rounds: u64, report: impl Fn(u64, usize, f32)) -> Vec<u8> {
    let mut file = Learner::new(0).file();
    let mut all = Vec::new();
    for round in 1..=rounds {
        let guide = (round > 1).then(|| Guide::read(&file));
        all.extend(examples::gather(
            guide.as_ref(),
            round,
            MOST_NODES_PER_OPENING,
            NODES_PER_ROUND,
        ));

        let mut learner = Learner::new(round);
        report(round, all.len(), learner.fit(&all, DRAWS_PER_EXAMPLE * all.len()));
        file = learner.file();
    }
    file
}
