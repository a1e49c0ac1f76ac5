//! The threats of Connect6, and the moves that they leave.
//!
//! A threat is a window that lacks at most two stones, which is one turn.

use super::board::Board;
use super::lines::Window;
use super::threat_counts::Urgency;
use inarow_game::geometry::Point;

#[inline(always)]
pub fn urgency(board: &Board) -> Urgency {
    let own = board.threat_counts(board.mover());
    let other = board.threat_counts(board.other());
    if own.fives() > 0 {
        Urgency::WinsIn(1)
    } else if own.has_open_four() && !board.is_mid_turn() {
        Urgency::WinsIn(2)
    } else if other.fives() > 0 || other.has_open_four() {
        Urgency::MustAnswer
    } else {
        Urgency::Free
    }
}

/// Visits the cells of one threat with which this turn can block them all. Some stone of the turn must
/// go there, and their order does not matter. There is none if the threats are too many.
pub fn each_block(board: &Board, visit: impl FnMut(Point)) {
    let mut threats: Vec<Window> = Vec::new();
    board.each_window(board.other(), |window| {
        threats.extend((window.empty.count_ones() <= 2).then_some(window));
    });
    let left_by = |blocks: [Point; 2]| {
        threats.iter().find(|threat| threat.empty_points().all(|point| !blocks.contains(&point)))
    };
    let is_enough = |&first: &Point| match left_by([first; 2]) {
        None => true,
        Some(_) if board.is_mid_turn() => false,
        Some(next) => next.empty_points().any(|second| left_by([first, second]).is_none()),
    };
    threats[0].empty_points().filter(is_enough).for_each(visit);
}
