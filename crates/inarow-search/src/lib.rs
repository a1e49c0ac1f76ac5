//! Who can force a win: exact search, and wins by threats and by quiet moves. Programs use the crate `inarow` instead.

mod checkpoint;
mod context;
mod distance;
pub mod exact;
mod first_moves;
pub mod gravity;
#[cfg(feature = "training")]
pub mod opening_solver;
pub mod openings;
mod output;
mod question;
pub mod quiet;
mod solve;
pub mod solver;
pub mod threat;

pub use context::check_size;
pub use inarow_base::limits::{Limits, StopReason, Watch};
pub use output::Output;
pub use question::{Solution, SolveOptions, Threats};
pub use solve::solve;
