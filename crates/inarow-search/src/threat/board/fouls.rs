//! Renju's fouls on the search board: a quick filter, and then the referee.

use super::{Board, FOUR, Line, THREE};
use inarow_game::geometry::{Point, cell, locate, point};
use inarow_game::prelude::*;
use inarow_game::renju::{Trial, Window};
use inarow_game::{Cell, Player, Reason, renju};

impl Board {
    /// Whether a stone of `player` on `point` is close enough to a foul for the referee to be asked.
    #[inline(always)]
    pub fn looks_foul(&self, point: Point, player: Player) -> bool {
        let weight = |direction: usize| {
            let (line, bit) = locate(point, direction);
            let Line { stones, makes } = &self.lines[direction][line];
            let near = (u64::from(stones[0]) << 4 >> bit) as u32 & 0x1ff;
            ((makes[FOUR][0] | makes[THREE][0]) >> bit & 1) + 2 * u32::from(near.count_ones() >= 4)
        };
        self.rules.has_fouls(player) && weight(0) + weight(1) + weight(2) + weight(3) >= 2
    }

    #[inline(always)]
    pub fn foul(&mut self, point: Point, player: Player) -> Option<Reason> {
        if self.looks_foul(point, player) { renju::foul(self, cell(point)) } else { None }
    }
}

impl Trial for Board {
    #[inline]
    fn window(&self, cell: Cell, direction: usize) -> Window {
        let (line, bit) = locate(point(cell), direction);
        let [black, white] = self.lines[direction][line].stones;
        let around = |word: u32| (u64::from(word) << 5 >> bit) as u32 & 0x7ff;
        Window {
            black: around(black),
            empty: around(self.inside[direction][line] & !(black | white)),
        }
    }

    fn set(&mut self, cell: Cell, _black: bool) {
        self.flip(point(cell), Player::A);
    }
}
