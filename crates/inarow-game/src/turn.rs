//! Whose turn it is, and how that moves on.

use crate::cell::{Move, Player};
use crate::rules::Rules;

/// Who places the next stone, and how many that side still has this turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Turn {
    pub player: Player,
    pub left: u16,
}

impl Turn {
    #[inline]
    pub fn first(rules: &Rules) -> Turn {
        Turn { player: Player::A, left: rules.first_turn_stones() as u16 }
    }

    #[inline]
    pub fn whole(rules: &Rules, player: Player) -> Turn {
        Turn { player, left: rules.stones_per_turn() as u16 }
    }

    #[inline]
    pub fn after(self, mv: Move, rules: &Rules) -> Turn {
        if mv == Move::Pass { self.after_pass(rules) } else { self.after_stone(rules) }
    }

    #[inline]
    pub fn after_stone(self, rules: &Rules) -> Turn {
        if self.left > 1 { Turn { left: self.left - 1, ..self } } else { self.after_pass(rules) }
    }

    #[inline]
    pub fn after_pass(self, rules: &Rules) -> Turn {
        Turn::whole(rules, self.player.other())
    }

    /// The turn that play without passes is in once A has `a` stones and B has `b`, if it gets there.
    pub fn from_counts(rules: &Rules, a: u64, b: u64) -> Option<Turn> {
        let (per_turn, first_turn) =
            (u64::from(rules.stones_per_turn()), u64::from(rules.first_turn_stones()));
        let Some(later) = (a + b).checked_sub(first_turn) else {
            return (b == 0).then(|| Turn { player: Player::A, left: (first_turn - a) as u16 });
        };
        let (turns, placed) = (later / per_turn, later % per_turn);
        let player = if turns % 2 == 0 { Player::B } else { Player::A };
        let due_b = turns.div_ceil(2) * per_turn + if player == Player::B { placed } else { 0 };
        (b == due_b).then_some(Turn { player, left: (per_turn - placed) as u16 })
    }
}
