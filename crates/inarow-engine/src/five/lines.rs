//! Where the stones are, as a word for each line.

use super::code::{PLACES, REACH};
use inarow_game::Cell;
use inarow_game::geometry::{Point, locate, point};
use inarow_game::renju::{Trial, Window};

/// For each direction and line. The bits are moved up by [`REACH`], so that no window starts below 0.
type Words = [[u64; 64]; 4];

#[derive(Clone)]
pub struct Lines {
    empty: Words,
    black: Words,
}

impl Lines {
    pub fn new(cells: impl Iterator<Item = Cell>) -> Lines {
        let mut lines = Lines { empty: [[0; 64]; 4], black: [[0; 64]; 4] };
        cells.for_each(|cell| lines.flip(point(cell), 1));
        lines
    }

    /// Puts a stone of `side` on `point`, or takes it off.
    #[inline(always)]
    pub fn flip(&mut self, point: Point, side: usize) {
        for direction in 0..4 {
            let (line, bit) = locate(point, direction);
            let mask = 1 << REACH << bit;
            self.empty[direction][line] ^= mask;
            self.black[direction][line] ^= if side == 0 { mask } else { 0 };
        }
    }

    /// A bit for each empty place of the window around `point`.
    #[inline(always)]
    pub fn empty_around(&self, point: Point, direction: usize) -> u64 {
        around(&self.empty, point, direction)
    }
}

#[inline(always)]
fn around(words: &Words, point: Point, direction: usize) -> u64 {
    let (line, bit) = locate(point, direction);
    words[direction][line] >> bit & ((1 << PLACES) - 1)
}

/// Lets the referee judge Renju's double threes.
impl Trial for Lines {
    fn window(&self, cell: Cell, direction: usize) -> Window {
        Window {
            black: around(&self.black, point(cell), direction) as u32,
            empty: around(&self.empty, point(cell), direction) as u32,
        }
    }

    fn set(&mut self, cell: Cell, _black: bool) {
        self.flip(point(cell), 0);
    }
}
