//! What is asked of a search for puzzles.

use inarow_search::Limits;

/// Which puzzles to find.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The fewest moves of the winner, the last included. By default 2.
    pub min_length: u32,
    /// The most. By default 7.
    pub max_length: u32,
    /// The time and the nodes are for each proof. With neither, a proof has three million nodes, so
    /// that every run finds the same. The threads work on different games.
    pub limits: Limits,
}

impl Default for Options {
    fn default() -> Options {
        Options { min_length: 2, max_length: 7, limits: Limits::default() }
    }
}
