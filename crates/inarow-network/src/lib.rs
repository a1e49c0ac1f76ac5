//! What all the networks share. It knows no game. Programs use the crate `inarow` instead.
//!
//! A network's weights are an array of rows, each of `16 * B` numbers. A matrix is a run of rows, one
//! for each of its inputs. A search runs its network with [`Vector`]s, as fast as it can. For training,
//! a [`Model`] writes the same layers on a [`Tape`], which works out the gradient.

mod adam;
mod file;
mod muon;
mod tape;
#[cfg(test)]
mod tests;
mod trainer;
mod vector;

pub use file::Format;
pub use tape::{Output, Tape, Var};
pub use trainer::{Losses, Model, Plan, Report, random_rows, train};
pub use vector::{LANES, Row, Vector};
