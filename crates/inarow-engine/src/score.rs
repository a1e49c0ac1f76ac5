//! The values that a search works with, always for the side to move.

use inarow_base::portable;

use std::ops::Neg;

/// The logarithm of the odds of a win, in units of [`ODDS_UNIT`], or a forced end.
pub type Score = i32;

/// This much multiplies the odds by e.
pub const ODDS_UNIT: f32 = 200.0;
/// No evaluation goes beyond this.
pub const MOST_ESTIMATE: Score = 3000;
/// A win that takes `n` stones from the root is worth `WIN - n`.
pub const WIN: Score = 30_000;
/// The least score of a forced win: no game has more stones than the difference.
pub const DECIDED: Score = WIN - 2000;
pub const INFINITE: Score = WIN + 1;

/// The side to move wins with the stone that is this many from the root.
pub fn win_at(stones: usize) -> Score {
    WIN - stones as Score
}

pub fn is_decided(score: Score) -> bool {
    score.abs() >= DECIDED
}

/// The expected points.
pub fn chance(score: Score) -> f32 {
    portable::sigmoid(score as f32 / ODDS_UNIT)
}

/// What the network makes of a position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Evaluation {
    pub score: Score,
    /// How far a short search is expected to move the score.
    pub error: Score,
}

/// A search need not tell apart the scores up to `alpha`, nor those from `beta` on.
#[derive(Clone, Copy)]
pub struct Window {
    pub alpha: Score,
    pub beta: Score,
}

impl Window {
    pub const FULL: Window = Window { alpha: -INFINITE, beta: INFINITE };

    /// The window that only asks whether the score is above `alpha`.
    pub fn above(alpha: Score) -> Window {
        Window { alpha, beta: alpha + 1 }
    }

    /// Whether an exact score can come out, as on the principal variation.
    pub fn is_open(self) -> bool {
        self.alpha + 1 < self.beta
    }
}

impl Neg for Window {
    type Output = Window;

    /// The same window for the other side.
    fn neg(self) -> Window {
        Window { alpha: -self.beta, beta: -self.alpha }
    }
}
