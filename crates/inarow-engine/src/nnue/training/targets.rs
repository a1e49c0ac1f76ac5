//! What a network is to say of each position of a game: a blend of the scores from there on.

use super::games::Game;
use crate::ease::{EASE_UNIT, ease};
use crate::nnue::board::Board;
use crate::nnue::moves::{toll, urgency};
use crate::nnue::network::Kind;
use crate::nnue::threat_counts::Urgency;
use crate::score::{DECIDED, Score, chance};

/// The λ of TD(λ): target = (1 - λ) * the search's value + λ * the target after the move.
const LAMBDA: f32 = 0.6;

/// For each turn, the points that its side can expect, or (1 + ease) / 2. A move that the search did not
/// choose says nothing about the positions before it. It leaves the empty `board` so.
pub fn targets(game: &Game, board: &mut Board, kind: Kind) -> Vec<f32> {
    game.turns.iter().for_each(|turn| board.play(turn.played));

    // From -1 to 1.
    let mut values = vec![0.0; game.turns.len()];
    let mut next: Option<f32> = None;
    for (turn, value) in game.turns.iter().zip(&mut values).rev() {
        let (sign, toll) = (if board.is_mid_turn() { 1.0 } else { -1.0 }, toll(board));
        board.undo();
        let Some(verdict) = turn.verdict else { continue };

        let score = Score::from(verdict.score);
        let own = if kind == Kind::Ease { ease(score) } else { 2.0 * chance(score) - 1.0 };
        let mut later = next.map_or(own, |next| sign * next);
        if kind == Kind::Ease && urgency(board) != Urgency::MustBlock {
            later = ease(toll.after((later * EASE_UNIT) as Score));
        }
        let is_open = verdict.best == turn.played && score.abs() < DECIDED;
        *value = if is_open { own + LAMBDA * (later - own) } else { own };
        next = Some(*value);
    }
    values.iter().map(|value| (1.0 + value) / 2.0).collect()
}
