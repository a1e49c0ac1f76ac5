//! How easy a win is to prove. That is what the adviser's searches maximise.
//!
//! The *length* of a win counts its stones, and some more for each move that leaves the defender a
//! choice. So the work of its proof grows exponentially with it. Its *ease* is exp(-DECAY * length),
//! and negative for the side that loses. Where the end is not in sight, the ease is the expected one.

use crate::score::{DECIDED, INFINITE, Score, WIN, Window};
use inarow_base::portable;

pub const DECAY: f32 = 0.024;
/// The score for an ease of 1, unless the win is forced.
pub const EASE_UNIT: f32 = 2400.0;

pub fn ease(score: Score) -> f32 {
    if score.abs() < DECIDED {
        return score as f32 / EASE_UNIT;
    }
    portable::exp(-DECAY * (WIN - score.abs()) as f32).copysign(score as f32)
}

/// The stones that a move adds to the length of its side's win, besides its own and the reply.
#[derive(Clone, Copy)]
pub struct Toll {
    stones: Score,
    /// What is left of the ease, in thousandths: exp(-DECAY * (stones + 2)).
    kept: Score,
}

impl Toll {
    pub const NONE: Toll = Toll { stones: 0, kept: 1000 };
    pub const THREE: Toll = Toll { stones: 2, kept: 908 };
    pub const QUIET: Toll = Toll { stones: 8, kept: 787 };

    /// The score of the move, from that without the toll.
    #[inline(always)]
    pub fn after(self, score: Score) -> Score {
        match score {
            ..=0 => score,
            DECIDED.. => score - self.stones,
            _ => score * self.kept / 1000,
        }
    }

    /// The window of the score without the toll.
    #[inline(always)]
    pub fn before(self, window: Window) -> Window {
        if self.stones == 0 {
            return window;
        }
        Window {
            alpha: self.least_before(window.alpha + 1) - 1,
            beta: self.least_before(window.beta),
        }
    }

    /// The least score of which `score` is left.
    fn least_before(self, score: Score) -> Score {
        match score {
            ..=0 | INFINITE.. => score,
            DECIDED.. => score + self.stones,
            _ => ((score * 1000 - 1) / self.kept + 1).min(DECIDED),
        }
    }
}

#[test]
fn a_toll_keeps_scores_on_their_side_of_a_window() {
    for toll in [Toll::THREE, Toll::QUIET] {
        for alpha in [-50, 0, 1, 7, 599, 600, 2000, WIN - 30] {
            let before = toll.before(Window::above(alpha));
            assert!(!before.is_open());
            assert!(
                toll.after(before.alpha) <= alpha && toll.after(before.beta) > alpha,
                "{alpha}"
            );
        }
    }
}
