//! Trains the network from nothing, by self-play alone.

mod games;
pub(super) mod layers;
pub(super) mod model;
mod recipe;
mod selfplay;
mod targets;
