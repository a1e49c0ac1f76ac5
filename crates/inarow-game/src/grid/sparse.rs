//! Boards of any size. Memory follows the stones, and a move costs the same for any board and any k.

use super::store::Store;
use crate::cell::CellExt;
use crate::cell::PlayerExt;
use crate::cell::{Cell, Player};
use crate::rules::Rules;
use hashbrown::HashMap;

#[derive(Clone, Debug, Default)]
pub struct Sparse {
    /// Each player's stones in 8×8 tiles, so that a cell's neighbours mostly share its entry.
    tiles: HashMap<Cell, [u64; 2]>,
    /// The length of each run of two or more, kept at both of its ends. The neighbours of an empty
    /// cell are always ends, so nothing has to walk along a run.
    ends: HashMap<(Cell, u8), u32>,
}

fn locate(cell: Cell) -> (Cell, u64) {
    (Cell::new(cell.row / 8, cell.col / 8), 1 << (cell.row % 8 * 8 + cell.col % 8))
}

impl Sparse {
    pub fn stones(&self, player: Player) -> Vec<Cell> {
        let mut stones = Vec::new();
        for (tile, words) in &self.tiles {
            let bits = inarow_base::bits::ones(words[player.index()]);
            stones
                .extend(bits.map(|bit| Cell::new(tile.row * 8 + bit / 8, tile.col * 8 + bit % 8)));
        }
        stones.sort_unstable();
        stones
    }

    /// Notes, or forgets, the run that covers `first..=last` steps from `cell`.
    fn mark_run(&mut self, cell: Cell, direction: usize, (first, last): (i32, i32), exists: bool) {
        if last > first {
            for end in [first, last].map(|steps| (cell.step(direction, steps), direction as u8)) {
                match exists {
                    true => self.ends.insert(end, (last - first + 1) as u32),
                    false => self.ends.remove(&end),
                };
            }
        }
    }
}

impl Store for Sparse {
    fn has(&self, _: &Rules, cell: Cell, player: Player) -> bool {
        let (tile, bit) = locate(cell);
        self.tiles.get(&tile).is_some_and(|words| words[player.index()] & bit != 0)
    }

    fn put(&mut self, rules: &Rules, cell: Cell, player: Player) {
        for direction in 0..4 {
            let (behind, ahead) = self.reach(rules, cell, direction, player);
            let (first, last) = (-(behind as i32), ahead as i32);
            self.mark_run(cell, direction, (first, -1), false);
            self.mark_run(cell, direction, (1, last), false);
            self.mark_run(cell, direction, (first, last), true);
        }
        let (tile, bit) = locate(cell);
        self.tiles.entry(tile).or_default()[player.index()] |= bit;
    }

    fn take(&mut self, rules: &Rules, cell: Cell, player: Player) {
        for direction in 0..4 {
            let (behind, ahead) = self.walk(rules, cell, direction, player);
            let (first, last) = (-(behind as i32), ahead as i32);
            self.mark_run(cell, direction, (first, last), false);
            self.mark_run(cell, direction, (first, -1), true);
            self.mark_run(cell, direction, (1, last), true);
        }
        let (tile, bit) = locate(cell);
        self.tiles.entry(tile).or_default()[player.index()] &= !bit;
    }

    fn reach(&self, rules: &Rules, cell: Cell, direction: usize, player: Player) -> (u32, u32) {
        let length = |end: Cell| match self.holds(rules, end, player) {
            true => self.ends.get(&(end, direction as u8)).copied().unwrap_or(1),
            false => 0,
        };
        (length(cell.step(direction, -1)), length(cell.step(direction, 1)))
    }
}
