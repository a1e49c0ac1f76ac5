//! What both kinds of drawing show.

use inarow_game::prelude::*;
use inarow_game::{Cell, Game, Outcome, Player, Position, Reason};
use std::ops::Range;

/// Larger boards are cropped to their stones, and to this many rows and columns.
const MOST_SHOWN: u32 = 100;

/// The rows and columns to draw.
pub(super) fn view(game: &Game) -> (Range<u32>, Range<u32>) {
    let position = game.position();
    let rules = position.rules();
    let stones = [Player::A, Player::B].map(|player| position.stones_of(player)).concat();
    let focus = last_stone(game).or(stones.first().copied()).unwrap_or_default();
    let span =
        |size: u32, of: fn(&Cell) -> u32| {
            if size <= MOST_SHOWN {
                return 0..size;
            }
            let (low, high) = stones
                .iter()
                .map(of)
                .fold((of(&focus), of(&focus)), |(low, high), at| (low.min(at), high.max(at)));
            let start = low.saturating_sub(2).max(of(&focus).saturating_sub(
                if high - low + 5 > MOST_SHOWN { MOST_SHOWN / 2 } else { MOST_SHOWN },
            ));
            start..(high + 3).min(size).min(start + MOST_SHOWN)
        };
    (span(rules.rows(), |cell| cell.row), span(rules.cols(), |cell| cell.col))
}

pub(super) fn last_stone(game: &Game) -> Option<Cell> {
    game.moves().last().and_then(|mv| mv.cell())
}

/// How the game stands, in words.
pub(super) fn status(position: &Position) -> String {
    let side = |player: Player| format!("{player} ({})", char::from(player.mark()));
    match (position.outcome(), position.reason(), position.stones_left()) {
        (Outcome::Win(winner), Some(Reason::Line), _) => format!("{} wins", side(winner)),
        (Outcome::Win(winner), Some(foul), _) => {
            format!("{} wins by {}'s {foul}", side(winner), winner.other())
        }
        (Outcome::Pending, _, 1) if !position.rules().has_long_turns() => {
            format!("{} to move", side(position.mover()))
        }
        (Outcome::Pending, _, left) => {
            format!("{} to move, {left} left this turn", side(position.mover()))
        }
        _ => "Draw".into(),
    }
}
