//! Searches for wins by threats. A win that they find is a real one; a failure says nothing about
//! the game's value.
//!
//! The names are Gomoku's. For any `k`, a *five* is a winning line, a *four* is one stone short of
//! it, and a *three* is two short. A *window* is `k` cells in a row, and a *five point* is the empty
//! cell of a four.
//!
//! Each part uses only those above it:
//!
//! | Part | Job |
//! |---|---|
//! | `board` | The stones, and where each side can make a five, a four or a three |
//! | `vcf` | Victory by continuous fours |
//! | `guide` | The network that orders the moves of `vct` |
//! | `vct` | Victory by continuous threats |
//! | `turns` | Both kinds of victory when a turn has several stones |
//! | `search`, `shortest` | Choosing among these, and running them in stages |
//! | `training` | Making the weights of `guide` |

pub(crate) mod board;
mod guide;
mod role;
mod search;
mod shortest;
#[cfg(any(test, feature = "training"))]
mod training;
mod turns;
pub(crate) mod vcf;
mod vct;
mod win;

pub(crate) use search::{Kind, ThreatSearch, has_long_turns, is_sound};
pub(crate) use shortest::find_shortest;
#[cfg(any(test, feature = "training"))]
pub use training::model::GuideModel;
pub(crate) use win::Win;
