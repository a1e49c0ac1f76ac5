//! What the two small networks share: the guide of the threat search, and the engine's evaluation.
//! The weights of each are an array of rows.

pub(crate) mod file;
#[cfg(feature = "training")]
pub mod learning;
pub(crate) mod vector;

pub use file::read_rows;
pub use vector::{Row, Vector, WIDTH};
