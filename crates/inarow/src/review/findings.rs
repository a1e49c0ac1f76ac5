//! What a review finds. It is serialized as `review --json` prints it.

use super::opened::Opened;
use crate::chance::rounded;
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
    /// Moves that would have kept the win, or left the opponent none, best first.
    pub better: Vec<Cell>,
}

impl Mistake {
    /// The moves of the game before its variation: a missed win replaces the move.
    pub(super) fn branch_point(&self) -> usize {
        self.ply - usize::from(self.kind == MistakeKind::MissedWin)
    }
}

/// A move that only the engine's estimate faults: no other move is proven to be better.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Doubt {
    /// The move's number, from 1.
    pub ply: usize,
    /// Who played it.
    pub player: Player,
    /// The move.
    pub played: Move,
    /// The move that the engine prefers.
    pub better: Vec<Cell>,
    /// The player's expected points before the move, from 0 to 1.
    pub before: f64,
    /// The same after it.
    pub after: f64,
    /// The better move, and the play that the engine expects after it.
    #[serde(skip)]
    pub(super) variation: Vec<Cell>,
}

// A chance is never NaN.
impl Eq for Doubt {}
impl Eq for Review {}

/// What [`review`](fn@crate::review) found.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Review {
    /// In the order of play.
    pub mistakes: Vec<Mistake>,
    /// Who won, or can force a win where the game stops.
    pub winner: Option<Player>,
    /// The first ply before which the winner had a proven win that was never let go. A game that was
    /// given away by its last move has none.
    pub won_from: Option<usize>,
    /// The plies where a limit came before the move could be judged.
    pub unresolved: Vec<usize>,
    /// In the order of play. No move has both a doubt and a mistake.
    pub doubts: Vec<Doubt>,
    /// A's expected points before the first move and after each. They are 0 or 1 only where that
    /// is proven, and else estimates.
    pub chances: Vec<f64>,
    /// The winner's proven line, from the position before `won_from`.
    pub win: Option<Vec<Cell>>,
    /// The ply at which the game turned: the loser's last bad move while that player's chances were
    /// still 35% or more, or else the costliest.
    pub turned: Option<usize>,
    /// The name of player A, for the notes. [`review_each`](crate::review_each) takes it from the record.
    pub black: Option<String>,
    /// The same for player B.
    pub white: Option<String>,
    /// The opening, in a game that has a protocol.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opening: Option<Opened>,
}

impl Review {
    /// The expected points of `player` after this many moves.
    pub(super) fn chance(&self, moves: usize, player: Player) -> f64 {
        rounded(seen_by(player, self.chances[moves]))
    }
}

/// Turns A's expected points into those of `player`, or back.
pub(super) fn seen_by(player: Player, chance: f64) -> f64 {
    if player == Player::A { chance } else { 1.0 - chance }
}
