//! Boards up to 32×32 as one word per line, direction and player.

use super::store::Store;
use crate::cell::PlayerExt;
use crate::cell::{Cell, Player};
use crate::geometry;
use crate::rules::Rules;

/// Rows, then columns, then both diagonals: 32 + 32 + 64 + 64 words for each player.
#[derive(Clone, Debug)]
pub struct Lines([[u32; 192]; 2]);

impl Lines {
    #[inline]
    pub fn fits(rules: &Rules) -> bool {
        rules.rows() <= 32 && rules.cols() <= 32
    }

    pub fn new() -> Box<Lines> {
        Box::new(Lines([[0; 192]; 2]))
    }

    pub fn stones(&self, player: Player) -> impl Iterator<Item = Cell> {
        (0..32).zip(&self.0[player.index()]).flat_map(|(row, &word)| {
            inarow_base::bits::ones(word.into()).map(move |col| Cell::new(row, col))
        })
    }

    #[inline]
    pub fn empty(&self, rules: &Rules) -> impl Iterator<Item = Cell> {
        let whole = u32::MAX >> (32 - rules.cols());
        (0..rules.rows()).flat_map(move |row| {
            let word = whole & !(self.0[0][row as usize] | self.0[1][row as usize]);
            inarow_base::bits::ones(word.into()).map(move |col| Cell::new(row, col))
        })
    }

    /// The word of the line through `cell`, and the cell's bit in it. Bits rise along `direction`.
    #[inline]
    fn locate(cell: Cell, direction: usize) -> (usize, u32) {
        let (line, bit) =
            geometry::locate(geometry::point(Cell::new(cell.row % 32, cell.col % 32)), direction);
        ([0, 32, 64, 128][direction] + line, bit)
    }

    /// The line through `cell`, shifted so that the cell is bit 32.
    #[inline]
    fn centred(&self, cell: Cell, direction: usize, player: Player) -> u64 {
        let (word, bit) = Lines::locate(cell, direction);
        u64::from(self.0[player.index()][word]) << (32 - bit)
    }

    #[inline]
    fn flip(&mut self, cell: Cell, player: Player) {
        for direction in 0..4 {
            let (word, bit) = Lines::locate(cell, direction);
            self.0[player.index()][word] ^= 1 << bit;
        }
    }
}

impl Store for Lines {
    #[inline]
    fn has(&self, _: &Rules, cell: Cell, player: Player) -> bool {
        let (word, bit) = Lines::locate(cell, 0);
        self.0[player.index()][word] >> bit & 1 != 0
    }

    #[inline]
    fn put(&mut self, _: &Rules, cell: Cell, player: Player) {
        self.flip(cell, player);
    }

    #[inline]
    fn take(&mut self, _: &Rules, cell: Cell, player: Player) {
        self.flip(cell, player);
    }

    #[inline]
    fn walk(&self, _: &Rules, cell: Cell, direction: usize, player: Player) -> (u32, u32) {
        let line = self.centred(cell, direction, player);
        ((line << 32).leading_ones(), (line >> 33).trailing_ones())
    }

    #[inline]
    fn window(&self, _: &Rules, cell: Cell, direction: usize, player: Player) -> u32 {
        (self.centred(cell, direction, player) >> 27) as u32 & 0x7ff
    }

    #[inline]
    fn may_reach_k(&self, rules: &Rules, cell: Cell, player: Player) -> bool {
        let starts_five = |direction| {
            let (word, bit) = Lines::locate(cell, direction);
            let line = self.0[player.index()][word] | 1 << bit;
            let twos = line & line >> 1;
            twos & twos >> 2 & line >> 4
        };
        rules.k() < 5 || starts_five(0) | starts_five(1) | starts_five(2) | starts_five(3) != 0
    }
}
