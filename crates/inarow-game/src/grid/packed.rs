//! Two bits per cell: 57 bytes for 15×15, so that a million live games fit in memory.

use super::store::Store;
use crate::cell::PlayerExt;
use crate::cell::{Cell, Player};
use crate::rules::Rules;
use crate::rules::RulesExt;

#[derive(Clone, Debug)]
pub struct Packed(Box<[u8]>);

impl Packed {
    pub fn new(rules: &Rules) -> Packed {
        Packed(vec![0; rules.area().div_ceil(4) as usize].into())
    }

    fn locate(rules: &Rules, cell: Cell, player: Player) -> (usize, u8) {
        let bit = 2 * rules.index(cell) + player.index();
        (bit / 8, 1 << (bit % 8))
    }
}

impl Store for Packed {
    fn has(&self, rules: &Rules, cell: Cell, player: Player) -> bool {
        let (byte, mask) = Packed::locate(rules, cell, player);
        self.0[byte] & mask != 0
    }

    fn put(&mut self, rules: &Rules, cell: Cell, player: Player) {
        let (byte, mask) = Packed::locate(rules, cell, player);
        self.0[byte] |= mask;
    }

    fn take(&mut self, rules: &Rules, cell: Cell, player: Player) {
        let (byte, mask) = Packed::locate(rules, cell, player);
        self.0[byte] &= !mask;
    }
}
