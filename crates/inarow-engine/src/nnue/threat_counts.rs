//! Counts the cells that decide games, so that most nodes need not look for them.

use super::shapes::class::{self, Class};

/// How many cells of the classes that decide games one side has, in 16 bits each.
#[derive(Clone, Copy, Default, PartialEq, Debug)]
pub struct ThreatCounts(u64);

impl ThreatCounts {
    const UNITS: [u64; 16] = {
        let mut units = [0; 16];
        units[class::FIVE as usize] = 1;
        units[class::OPEN_FOUR as usize] = 1 << 16;
        units[class::FOUR_THREE as usize] = 1 << 32;
        units[class::BUILDING_FOUR as usize] = 1 << 32;
        units[class::SUSPECT as usize] = 1 << 48;
        units[class::FOUL as usize] = 1 << 48;
        units
    };

    #[inline(always)]
    pub fn replace(&mut self, old: Class, new: Class) {
        self.0 += ThreatCounts::UNITS[usize::from(new) % 16];
        self.0 -= ThreatCounts::UNITS[usize::from(old) % 16];
    }

    pub fn fives(self) -> u16 {
        self.0 as u16
    }

    pub fn has_open_four(self) -> bool {
        (self.0 >> 16) as u16 != 0
    }

    pub fn has_building_four(self) -> bool {
        (self.0 >> 32) as u16 != 0
    }

    pub fn may_have_foul(self) -> bool {
        self.0 >> 48 != 0
    }
}

/// What the threats on the board ask of the side to move.
#[derive(Clone, Copy, PartialEq)]
pub enum Urgency {
    /// Nothing can stop its win, which takes so many stones of both sides.
    WinsIn(usize),
    /// It faces a four, which has one block, or in Caro a few.
    MustBlock,
    /// It faces an open three, or in Connect6 any threat. That leaves a choice.
    MustAnswer,
    Free,
}
