//! Trains the network from nothing, by self-play alone.

mod fit;
mod games;
mod learner;
mod rounds;
mod selfplay;

pub use rounds::train;
