//! The reflections and rotations of a board. Every rule is the same under each.

use crate::{Cell, Rules};

/// Bit 0 flips the rows, bit 1 the columns, and bit 2 then swaps rows and columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Symmetry(u8);

impl Symmetry {
    /// The symmetries of the board, the identity first.
    pub fn all(rules: &Rules) -> impl Iterator<Item = Symmetry> + use<> {
        (0..if rules.rows() == rules.cols() { 8 } else { 4 }).map(Symmetry)
    }

    pub fn apply(self, rules: &Rules, cell: Cell) -> Cell {
        let row = if self.0 & 1 != 0 { rules.rows() - 1 - cell.row } else { cell.row };
        let col = if self.0 & 2 != 0 { rules.cols() - 1 - cell.col } else { cell.col };
        if self.0 & 4 != 0 { Cell::new(col, row) } else { Cell::new(row, col) }
    }
}
