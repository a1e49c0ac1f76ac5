//! Games between engines, under our referee.

mod entrant;
mod forfeit;
mod game;
mod openings;
mod options;
mod platform;
mod program;
mod schedule;
mod score;

pub use entrant::Entrant;
pub use openings::{Openings, random_opening};
pub use options::MatchOptions;
pub use schedule::play_match;
pub use score::Score;
