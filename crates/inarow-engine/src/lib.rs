//! The player, and estimates of any position. Programs use the crate `inarow` instead.

mod adviser;
mod cache;
mod context;
mod deepening;
mod ease;
mod engine;
mod estimate;
mod general;
mod level;
mod memory;
pub mod nnue;
mod score;

pub use adviser::EngineAdvisers;
pub use engine::{Engine, EngineExt};
pub use estimate::{Estimate, EstimateOptions, EstimatedLine, ForcedEnd, draw_chance};
pub use level::parse_level;
