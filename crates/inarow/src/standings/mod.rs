//! Points and ratings by player, from any games.

mod groups;
pub(crate) mod ratings;
mod table;

pub use table::{Counted, Standing, Standings};
