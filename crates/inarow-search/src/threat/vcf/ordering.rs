//! The fours of a position, in the order in which they are tried. The order never changes a verdict.

use crate::threat::board::state::{Board, Shape};
use crate::threat::board::windows::LINE_LENGTH;
use inarow_game::Player;
use inarow_game::geometry::{Point, cell};

/// A double four or a straight four mostly wins on the spot, so it outranks all the other terms.
const DOUBLE_FOUR_BONUS: u32 = 512;
/// Each three that the stone also makes supplies further fours. It is worth more than any distance
/// on a 15×15 board.
const THREE_BONUS: u32 = 16;
/// A blocked three becomes a four on just its two gaps. With more such points, it is likely to be open.
const FOUR_POINTS_OF_BLOCKED_THREE: u32 = 2;

/// A point below its score, in one word so that sorting is quick.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ScoredMove(u32);

impl ScoredMove {
    #[inline(always)]
    fn new(point: Point, score: u32) -> ScoredMove {
        ScoredMove((score << Point::BITS) | u32::from(point))
    }

    #[inline(always)]
    pub fn point(self) -> Point {
        self.0 as Point
    }
}

/// Pushes the fours that `attacker` can afford, the most promising last. A point that makes a four
/// on several lines comes that often in a row. `last` is the attacker's previous four.
#[inline(always)]
pub fn push_fours(
    board: &Board,
    attacker: Player,
    last: Option<Point>,
    moves: &mut Vec<ScoredMove>,
) {
    // After a counter-four, any move but a block loses.
    if let Some(five) = board.five_point(attacker.other()) {
        for block in board.blocks(five, attacker.other()) {
            if board.makes(Shape::Four, block, attacker) {
                moves.push(ScoredMove::new(block, 0));
            }
        }
        return;
    }

    let first = moves.len();
    board.each_point(
        Shape::Four,
        attacker,
        #[inline(always)]
        |point, points_on_line| {
            let is_double = board.count_made(Shape::Four, point, attacker) > 1;
            let is_straight = points_on_line > FOUR_POINTS_OF_BLOCKED_THREE;
            let threes = board.count_made(Shape::Three, point, attacker);
            // A sequence mostly builds on its last stone.
            let nearness = LINE_LENGTH - last.map_or(0, |last| distance(point, last));

            let score = DOUBLE_FOUR_BONUS * u32::from(is_double || is_straight)
                + THREE_BONUS * threes
                + nearness;
            moves.push(ScoredMove::new(point, score));
        },
    );
    moves[first..].sort_unstable();
}

/// In moves of a chess king.
#[inline(always)]
fn distance(from: Point, to: Point) -> u32 {
    let (from, to) = (cell(from), cell(to));
    from.row.abs_diff(to.row).max(from.col.abs_diff(to.col))
}
