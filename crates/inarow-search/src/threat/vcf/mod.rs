//! Victory by continuous fours, with one stone a turn.

pub mod clusters;
pub mod dead_ends;
mod footprint;
mod ordering;
pub mod search;
pub mod sequence;
