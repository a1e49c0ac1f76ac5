//! A strategy gets what its proof promises, against every line of play or many of them.

mod games;
mod library;
mod opponents;
mod questions;

pub use opponents::try_everything;
