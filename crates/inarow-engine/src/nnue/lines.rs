//! Where the stones are, as a word for each line.

use super::code::{PLACES, REACH};
use inarow_base::bits::ones;
use inarow_game::Cell;
use inarow_game::geometry::{Point, STRIDES, locate, point, point_at};
use inarow_game::renju::{self, Trial};

/// For each direction and line. The bits are moved up by [`REACH`], so that no window starts below 0.
type Words = [[u64; 64]; 4];

#[derive(Clone)]
pub struct Lines {
    empty: Words,
    /// For each side.
    stones: [Words; 2],
    /// For each side and direction, a bit for each line on which it has several stones.
    crowded: [[u64; 4]; 2],
}

/// `k` cells in a row that hold stones of one side only.
#[derive(Clone, Copy, Default)]
pub struct Window {
    first: Point,
    stride: u8,
    /// A bit for each of its empty cells, the first lowest.
    pub empty: u8,
}

impl Window {
    #[inline(always)]
    pub fn point(self, place: u32) -> Point {
        self.first + place as Point * Point::from(self.stride)
    }

    pub fn empty_points(self) -> impl Iterator<Item = Point> {
        ones(self.empty.into()).map(move |place| self.point(place))
    }
}

impl Lines {
    pub fn new(cells: impl Iterator<Item = Cell>) -> Lines {
        let mut empty = [[0; 64]; 4];
        for cell in cells {
            for (direction, words) in empty.iter_mut().enumerate() {
                let (line, bit) = locate(point(cell), direction);
                words[line] |= 1 << REACH << bit;
            }
        }
        Lines { empty, stones: [[[0; 64]; 4]; 2], crowded: [[0; 4]; 2] }
    }

    /// Puts a stone of `side` on `point`, or takes it off.
    #[inline(always)]
    pub fn flip(&mut self, point: Point, side: usize) {
        for direction in 0..4 {
            let (line, bit) = locate(point, direction);
            let mask = 1 << REACH << bit;
            self.empty[direction][line] ^= mask;
            let stones = &mut self.stones[side % 2][direction][line];
            *stones ^= mask;

            let is_crowded = *stones & stones.wrapping_sub(1) != 0;
            let crowded = &mut self.crowded[side % 2][direction];
            *crowded = *crowded & !(1 << line) | u64::from(is_crowded) << line;
        }
    }

    /// A bit for each empty place within [`REACH`] of `point`.
    #[inline(always)]
    pub fn empty_around(&self, point: Point, direction: usize) -> u64 {
        around(&self.empty, point, direction)
    }

    /// Visits the windows of `k` cells that hold at least two stones of `side`.
    #[inline(always)]
    pub fn each_window(&self, side: usize, k: u32, mut visit: impl FnMut(Window)) {
        for (direction, &crowded) in self.crowded[side % 2].iter().enumerate() {
            for line in ones(crowded).map(|line| line as usize % 64) {
                let own = self.stones[side % 2][direction][line];
                let empty = self.empty[direction][line];

                // Each has a bit at the first cell of the windows that are so.
                let (mut free, mut with_one, mut with_two) = (u64::MAX, 0, 0);
                for place in 0..k {
                    free &= (own | empty) >> place;
                    with_two |= with_one & own >> place;
                    with_one |= own >> place;
                }
                for bit in ones(free & with_two) {
                    visit(Window {
                        first: point_at(direction, line, bit - REACH as u32),
                        stride: STRIDES[direction] as u8,
                        empty: (empty >> bit) as u8 & ((1 << k) - 1),
                    });
                }
            }
        }
    }
}

#[inline(always)]
fn around(words: &Words, point: Point, direction: usize) -> u64 {
    let (line, bit) = locate(point, direction);
    words[direction][line] >> bit & ((1 << PLACES) - 1)
}

/// Lets the referee judge Renju's double threes.
impl Trial for Lines {
    fn window(&self, cell: Cell, direction: usize) -> renju::Window {
        renju::Window {
            black: around(&self.stones[0], point(cell), direction) as u32,
            empty: around(&self.empty, point(cell), direction) as u32,
        }
    }

    fn set(&mut self, cell: Cell, _black: bool) {
        self.flip(point(cell), 0);
    }
}
