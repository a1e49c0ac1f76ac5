//! What a job tells the driver. Checkpoints store it as JSON.

use inarow_game::Cell;
use serde::{Deserialize, Serialize};

/// Which search a job starts with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Approach {
    /// All of them, as `solve` does.
    #[default]
    Any,
    /// The game of blocking, to show that the attacker does not win.
    Blocking,
    /// The search for a win with quiet moves.
    Quiet,
}

impl Approach {
    /// Whether it tries to show that the attacker wins, unless it tries both.
    pub(super) fn aim(self) -> Option<bool> {
        (self != Approach::Any).then_some(self == Approach::Quiet)
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Report {
    /// Whether the attacker wins. Unless it `is_shown`, that is a guess.
    pub wins: bool,
    /// Whether that is proven, provided that the same goes for the position after each of the `moves`.
    /// If not, they are all the legal moves but for mirror images, the likeliest first.
    pub is_shown: bool,
    /// Each with a guess at its work, in nodes of threat search.
    pub moves: Vec<(Cell, f32)>,
    /// The approach for those moves.
    pub approach: Approach,
    /// Whether the approach that the job was given has failed, so that another move had better be tried.
    pub is_doubtful: bool,
    /// Best play, if it is shown with no moves left.
    pub variation: Vec<Cell>,
}
