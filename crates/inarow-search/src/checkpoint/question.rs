//! Names what a checkpoint is for.

use inarow_game::prelude::*;
use inarow_game::{Player, Position};

/// Stored checkpoints depend on these words.
pub fn question(position: &Position, all: bool) -> String {
    let rules = position.rules();
    let mut text = rules.to_string();
    for player in [Player::A, Player::B] {
        let names: Vec<_> =
            position.stones_of(player).iter().map(|&cell| rules.name(cell)).collect();
        if !names.is_empty() {
            text += &format!(", {player} on {}", names.join(" "));
        }
    }
    text += &format!(", {} to move", position.mover());
    if position.stones_left() > 1 {
        text += &format!(" with {} stones", position.stones_left());
    }
    if all { text + ", with the value of every move" } else { text }
}
