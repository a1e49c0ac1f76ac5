//! The threats of five in a row, and the moves that they leave.

use super::board::Board;
use super::shapes::class;
use super::threat_counts::Urgency;
use inarow_game::geometry::Point;

#[inline(always)]
pub fn urgency(board: &Board) -> Urgency {
    let own = board.threat_counts(board.mover());
    let other = board.threat_counts(board.other());
    if own.fives() > 0 {
        Urgency::WinsIn(1)
    } else if other.fives() > 0 {
        Urgency::MustBlock
    } else if own.has_open_four() {
        Urgency::WinsIn(3)
    } else if other.has_open_four() {
        Urgency::MustAnswer
    } else {
        Urgency::Free
    }
}

/// The cells that stop a four.
pub fn block_four(board: &Board, add: impl FnMut(Point)) {
    board.each_defence(board.any_of(board.other(), class::FIVE), class::FIVE, add);
}

/// The cells that stop every open four of the other side, and the mover's own fours.
pub fn answer_three(board: &Board, moves: &mut Vec<(Point, i32)>) {
    let mut threats = 0;
    board.each_of(board.other(), class::OPEN_FOUR, |threat| {
        board.each_defence(threat, class::OPEN_FOUR, |defence| {
            if threats == 0 {
                moves.push((defence, 1));
            } else if let Some((_, stopped)) = moves.iter_mut().find(|known| known.0 == defence) {
                *stopped += 1;
            }
        });
        threats += 1;
    });

    let is_four = |point| board.class(board.mover(), point) >= class::FOUR;
    moves.retain(|&(point, stopped)| stopped == threats && !is_four(point));
    board.each_of(board.mover(), class::FOUR, |point| moves.push((point, 0)));
}
