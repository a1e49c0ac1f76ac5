//! What both kinds of drawing show.

use inarow_game::prelude::*;
use inarow_game::{Cell, Game, Outcome, Player, Position, Reason};
use std::ops::Range;

/// Larger boards are cropped to their stones, and to this many rows and columns.
const MOST_SHOWN: u32 = 100;
/// The empty rows and columns around the stones of a cropped board.
const MARGIN: u32 = 2;

/// The rows and columns to draw.
pub(super) fn view(game: &Game) -> (Range<u32>, Range<u32>) {
    let position = game.position();
    let rules = position.rules();
    let stones = [Player::A, Player::B].map(|player| position.stones_of(player)).concat();
    let focus = last_stone(game).or(stones.first().copied()).unwrap_or_default();
    let rows = span(rules.rows(), stones.iter().map(|stone| stone.row), focus.row);
    let cols = span(rules.cols(), stones.iter().map(|stone| stone.col), focus.col);
    (rows, cols)
}

/// The part of one side to draw: all of it, or else the stones, or else what lies around `focus`.
fn span(side: u32, stones: impl Iterator<Item = u32>, focus: u32) -> Range<u32> {
    if side <= MOST_SHOWN {
        return 0..side;
    }
    let (first, last) =
        stones.fold((focus, focus), |(first, last), at| (first.min(at), last.max(at)));
    let all_fit = last - first + 1 + 2 * MARGIN <= MOST_SHOWN;
    let before_focus = if all_fit { MOST_SHOWN } else { MOST_SHOWN / 2 };

    let start = first.saturating_sub(MARGIN).max(focus.saturating_sub(before_focus));
    let end = (last + 1 + MARGIN).min(side).min(start + MOST_SHOWN);
    start..end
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
