//! The two sides of a threat search.

use inarow_game::Player;

/// The attacker needs one move that wins, and the defender one that does not lose.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Defender,
    Attacker,
}

impl Role {
    #[inline(always)]
    pub fn other(self) -> Role {
        match self {
            Role::Defender => Role::Attacker,
            Role::Attacker => Role::Defender,
        }
    }

    /// Who has this role when `attacker` attacks.
    #[inline(always)]
    pub fn player(self, attacker: Player) -> Player {
        match self {
            Role::Defender => attacker.other(),
            Role::Attacker => attacker,
        }
    }
}
