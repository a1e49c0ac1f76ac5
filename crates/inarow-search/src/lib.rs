//! Who can force a win: exact search, and wins by threats. Programs use the crate `inarow` instead.

pub mod control;
mod exact;
pub mod limits;
pub mod network;
mod output;
mod question;
mod solve;
pub mod solver;
pub mod threat;

pub use limits::{Limits, StopReason, Watch};
pub use question::{Solution, SolveOptions, Threats};
pub use solve::solve;
