//! What the referee asks of every store of stones.

use crate::cell::CellExt;
use crate::cell::{Cell, Player};
use crate::rules::Rules;

/// What the referee asks of a store. Every `cell` passed in lies on the board.
pub trait Store {
    /// Whether [`Store::may_reach_k`] is never wrong, as long as the board holds no such run yet.
    const FILTER_IS_EXACT: bool = false;

    fn has(&self, rules: &Rules, cell: Cell, player: Player) -> bool;

    /// Adds a stone to an empty cell.
    fn put(&mut self, rules: &Rules, cell: Cell, player: Player);

    /// Removes a stone that `player` has there.
    fn take(&mut self, rules: &Rules, cell: Cell, player: Player);

    #[inline]
    fn is_taken(&self, rules: &Rules, cell: Cell) -> bool {
        self.has(rules, cell, Player::A) | self.has(rules, cell, Player::B)
    }

    /// Like [`Store::has`], for a cell that may be off the board.
    #[inline]
    fn holds(&self, rules: &Rules, cell: Cell, player: Player) -> bool {
        rules.contains(cell) && self.has(rules, cell, player)
    }

    /// How many of `player`'s stones lie directly behind and ahead of `cell`, counted one by one.
    #[inline]
    fn walk(&self, rules: &Rules, cell: Cell, direction: usize, player: Player) -> (u32, u32) {
        let count = |sign: i32| {
            let ours = |&steps: &i32| self.holds(rules, cell.step(direction, sign * steps), player);
            (1..).take_while(ours).count() as u32
        };
        (count(-1), count(1))
    }

    /// [`Store::walk`] for an empty `cell`, which some stores answer in constant time.
    #[inline]
    fn reach(&self, rules: &Rules, cell: Cell, direction: usize, player: Player) -> (u32, u32) {
        self.walk(rules, cell, direction, player)
    }

    /// The stones of `player` within five steps of `cell`, which is bit 5.
    #[inline]
    fn window(&self, rules: &Rules, cell: Cell, direction: usize, player: Player) -> u32 {
        gather(cell, direction, |cell| self.holds(rules, cell, player))
    }

    /// A quick filter: false only if a stone on `cell` would not make a run of `k` or more.
    #[inline]
    fn may_reach_k(&self, _rules: &Rules, _cell: Cell, _player: Player) -> bool {
        true
    }
}

/// The window of the cells within five steps of `cell` that are `wanted`.
pub fn gather(cell: Cell, direction: usize, wanted: impl Fn(Cell) -> bool) -> u32 {
    (0..11).fold(0, |window, bit| window | u32::from(wanted(cell.step(direction, bit - 5))) << bit)
}
