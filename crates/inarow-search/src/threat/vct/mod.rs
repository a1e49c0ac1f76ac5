//! Victory by continuous threats, with one stone a turn: a best-first search of the AND/OR graph.
//!
//! A threat is a move after which the attacker, moving again, would win by continuous fours. That
//! sequence is replayed after each reply that could matter, and the replies that break it are searched.

pub mod cost;
mod estimate;
pub mod graph;
mod moves;
mod proof;
pub mod search;
mod select;
mod zone;
