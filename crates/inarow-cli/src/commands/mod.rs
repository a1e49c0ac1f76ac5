//! One module per command, each with its `Args` and a `run`.

pub mod analyse;
pub mod convert;
pub mod count;
pub mod explore;
pub mod finish;
pub mod judge;
pub mod matches;
pub mod play;
pub mod puzzles;
pub mod review;
pub mod serve;
pub mod show;
mod solution;
pub mod solve;
pub mod standings;
pub mod track;
pub mod verify;
