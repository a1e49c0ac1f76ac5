//! What a review finds. It is serialized as `review --json` prints it.

use inarow_game::{Cell, Move, Player};
use serde::Serialize;

/// What was wrong with a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
#[serde(rename_all = "kebab-case")]
pub enum MistakeKind {
    /// The player had a win, and this move does not keep it.
    MissedWin,
    /// This move leaves the opponent a win, and another would not have.
    AllowedWin,
}

impl MistakeKind {
    /// The name used in JSON output.
    pub fn as_str(self) -> &'static str {
        match self {
            MistakeKind::MissedWin => "missed-win",
            MistakeKind::AllowedWin => "allowed-win",
        }
    }
}

/// A move that threw a win away, or gave one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Mistake {
    /// The move's number, from 1.
    pub ply: usize,
    /// Who played it.
    pub player: Player,
    /// What was wrong with it.
    pub kind: MistakeKind,
    /// The move.
    pub played: Move,
    /// A proven win: the one missed, from before the move, or the one allowed, from after it.
    pub variation: Vec<Cell>,
    /// Whether the move provably changed the game's value. If not, threat search alone judges it.
    pub exact: bool,
}

/// What [`review`](fn@crate::review) found.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Review {
    /// In the order of play.
    pub mistakes: Vec<Mistake>,
    /// Who won, or can force a win where the game stops.
    pub winner: Option<Player>,
    /// The first ply before which the winner had a proven win that was never let go. A game that was
    /// given away by its last move has none.
    pub won_from: Option<usize>,
    /// The plies where time ran out before the move could be judged.
    pub unresolved: Vec<usize>,
}
