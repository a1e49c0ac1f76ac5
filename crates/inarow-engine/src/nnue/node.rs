//! A position's place in the search, and what follows from that for its moves.

use super::evaluator::NAT;
use super::tuning::*;
use crate::memory::{Entry, History, PLY};
use crate::score::{Evaluation, Score, Window, is_decided};
use inarow_game::geometry::Point;

#[derive(Clone, Copy)]
pub struct Node {
    pub depth: i32,
    /// The stones and passes since the root.
    pub ply: usize,
    /// The move that led to it; `None` at the root and after a pass.
    pub last: Option<Point>,
    /// Whether some move is expected to reach beta.
    pub expects_cut: bool,
}

impl Node {
    /// The node after a move that ends the turn.
    pub fn child(self, last: Option<Point>, depth: i32) -> Node {
        Node { depth, ply: self.ply + 1, last, expects_cut: !self.expects_cut }
    }

    /// The evaluations at which it is searched, although they may lie outside `window`.
    pub fn unpruned(self, window: Window) -> Window {
        Window {
            alpha: window.alpha - RAZOR_BASE - RAZOR_PER_PLY * self.depth / PLY,
            beta: window.beta + FUTILITY * self.depth / PLY,
        }
    }

    /// The greatest surprisal of a move that is tried.
    pub fn width(self) -> i32 {
        let at_root = if self.ply == 0 { WIDTH_AT_ROOT } else { 0 };
        WIDTH_BASE + at_root + WIDTH_PER_PLY * self.depth.max(0) / PLY
    }

    /// How much less deep than the first a later move is searched.
    pub fn reduction(self, window: Window, surprisal: i32) -> i32 {
        let per_nat = REDUCTION_BASE * PLY + REDUCTION_GROWTH * self.depth / 16;
        let mut reduction = surprisal * per_nat / (NAT * PLY);
        if window.is_open() {
            reduction -= PV_RELIEF;
        } else if self.expects_cut {
            reduction += CUT_REDUCTION;
        }
        reduction.clamp(0, self.depth.max(0))
    }

    /// The score that no other move may reach if the table's move is to count as the only good one.
    /// `None` if the entry is too shallow or too vague to ask.
    pub fn singular_beta(self, entry: Entry) -> Option<Score> {
        let is_usable = entry.depth >= self.depth - 3 * PLY && !entry.may_be_lower;
        (self.depth >= SINGULAR_DEPTH && is_usable && !is_decided(entry.score))
            .then(|| entry.score - SINGULAR_MARGIN * self.depth / PLY)
    }

    /// What a move gains in the history by reaching beta here. A deep refutation says more.
    pub fn history_bonus(self) -> i32 {
        (2 * PLY + 4 * self.depth).clamp(0, History::MOST / 4)
    }
}

/// What the moves of a node gain in depth where its evaluation is likely to be wrong, less what they
/// lose where no likely error would take it across the window.
#[inline(always)]
pub fn depth_by_error(Evaluation { score, error }: Evaluation, window: Window) -> i32 {
    let gain = ((error - USUAL_ERROR) * ERROR_DEPTH / USUAL_ERROR).min(MOST_ERROR_GAIN);
    if window.is_open() || is_decided(window.beta) {
        return gain;
    }
    let loss = (score - window.beta).abs() * DISTANCE_DEPTH / (error + LEAST_ERROR);
    gain - loss.min(MOST_DISTANCE_LOSS)
}
