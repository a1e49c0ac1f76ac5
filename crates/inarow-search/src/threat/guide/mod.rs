//! A small network that guesses, for each move of a threat search, whether the attacker wins after it.
//!
//! It only orders the search, so a bad guess costs time and never changes a verdict. Each empty cell
//! gets a vector from the patterns that a stone there would make. A move is judged from its own
//! patterns, the vectors of the cells in line with it, and the sum of all vectors.

pub mod accumulator;
pub mod evaluator;
pub mod incremental;
pub mod weights;
