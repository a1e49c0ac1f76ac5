//! The lines of a board up to 32×32, numbered so that each fits a word.
//!
//! Each direction has up to 63 lines. A cell is one bit of its line, and bits rise along the direction.

use crate::cell::Cell;
use inarow_base::bits::Bits;

/// `32 * row + col`.
pub type Point = u16;
pub type Points = Bits<16>;

#[inline]
pub fn point(cell: Cell) -> Point {
    (cell.row * 32 + cell.col) as Point
}

#[inline]
pub fn cell(point: Point) -> Cell {
    Cell::new(u32::from(point) / 32, u32::from(point) % 32)
}

/// The number of the line through `point`, and the point's bit in it.
#[inline(always)]
pub fn locate(point: Point, direction: usize) -> (usize, u32) {
    let (row, col) = (usize::from(point) / 32 % 32, usize::from(point) % 32);
    let (line, bit) = [(row, col), (col, row), (31 + col - row, row), (col + row, row)][direction];
    (line % 64, bit as u32)
}

#[inline(always)]
pub fn lines_through(point: Point) -> [usize; 4] {
    [locate(point, 0).0, locate(point, 1).0, locate(point, 2).0, locate(point, 3).0]
}

/// The inverse of [`locate`].
#[inline(always)]
pub fn point_at(direction: usize, line: usize, bit: u32) -> Point {
    let (line, bit) = (line as i32, bit as i32);
    ([32, 1, 1, 1][direction] * line + STRIDES[direction] as i32 * bit - [0, 0, 31, 0][direction])
        as Point
}

/// How much a point grows with one step in each direction.
pub const STRIDES: [usize; 4] = [1, 32, 33, 31];

/// The members of a set, lowest first.
#[inline(always)]
pub fn points_in(set: Points) -> impl Iterator<Item = Point> {
    set.map(|index| index as Point)
}

/// For each direction, the number of the board's `index`th line, and its cells as bits.
///
/// A board has `rows + cols - 1` diagonals each way. It has fewer rows and columns, so the last of
/// those is repeated.
#[inline(always)]
pub fn nth_lines(rows: u32, cols: u32, index: u32) -> [(usize, u32); 4] {
    let line = |direction: usize, start: Cell, length: u32| {
        let (number, first_bit) = locate(point(start), direction);
        (number, (u32::MAX >> (32 - length)) << first_bit)
    };

    let row = index.min(rows - 1);
    let col = index.min(cols - 1);
    // Up the left edge, and then along the top.
    let falling = Cell::new(rows - 1 - row, index - row);
    // Along the top, and then down the right edge.
    let rising = Cell::new(index - col, col);
    [
        line(0, Cell::new(row, 0), cols),
        line(1, Cell::new(0, col), rows),
        line(2, falling, (rows - falling.row).min(cols - falling.col)),
        line(3, rising, (rows - rising.row).min(rising.col + 1)),
    ]
}
