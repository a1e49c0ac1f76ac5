//! The stones that may still be played before the attacker must have won.

use inarow_game::prelude::*;
use inarow_game::turn::Turn;
use inarow_game::{Player, Position, Rules};

#[derive(Clone, Copy)]
pub struct Horizon {
    /// The turn that has the first of the stones.
    pub turn: Turn,
    /// Those of both sides.
    pub stones: u32,
}

impl Horizon {
    /// To the end of so many `turns` of `attacker`, of which the one in hand counts. A defender with
    /// fouls gets one more stone, as it may have no other left.
    pub fn of_turns(position: &Position, attacker: Player, turns: u32) -> Horizon {
        let (rules, turn) = (position.rules(), position.current_turn());
        let later_turns = (2 * turns).checked_sub(2 - u32::from(turn.player != attacker));
        let stones =
            later_turns.map_or(0, |later| u32::from(turn.left) + later * rules.stones_per_turn());
        let has_foul = rules.has_fouls(attacker.other()) && (turns > 0 || turn.player != attacker);
        Horizon { turn, stones: stones + u32::from(has_foul) }
    }

    /// The stones of the turn in hand that lie within it.
    pub fn at_once(self) -> u32 {
        self.stones.min(self.turn.left.into())
    }

    /// How many of the stones `player` has.
    pub fn share(self, player: Player, rules: &Rules) -> u32 {
        let (later, per_turn) = (self.stones - self.at_once(), rules.stones_per_turn());
        let of_other = later / (2 * per_turn) * per_turn + per_turn.min(later % (2 * per_turn));
        if player == self.turn.player { self.stones - of_other } else { of_other }
    }

    pub fn after_stone(self, rules: &Rules) -> Horizon {
        Horizon { turn: self.turn.after_stone(rules), stones: self.stones.saturating_sub(1) }
    }

    pub fn after_pass(self, rules: &Rules) -> Horizon {
        Horizon { turn: self.turn.after_pass(rules), stones: self.stones - self.at_once() }
    }

    pub fn sooner(self, stones: u32) -> Horizon {
        Horizon { stones: self.stones.saturating_sub(stones), ..self }
    }
}
