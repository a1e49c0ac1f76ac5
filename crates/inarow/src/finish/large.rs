//! The first winning choice of stones on a board of any size, in time proportional to its area.
//!
//! The first choice that fills a given window is some prefix of the empty cells in row-major order,
//! plus the window's later ones. A longer prefix comes first.

use inarow_game::Rules;
use std::cmp::Reverse;
use std::ops::Range;

/// Columns and diagonals are copied out so many at a time, a cache line's worth. Read one by one,
/// each of their cells lies on another page, which made large boards twice as slow for each cell.
const BAND: usize = 64;

/// Adds the first winning choice of `stones` marks to `board`, if there is one.
pub(super) fn complete(board: &mut [u8], rules: &Rules, mark: u8, stones: u64) -> bool {
    let k = rules.k() as usize;
    let Ok(stones) = usize::try_from(stones) else { return false };
    // A window has at most k gaps, so all but the last k stones are in the prefix.
    let certain = stones.saturating_sub(k);
    let empties =
        board.iter().enumerate().filter(|(_, cell)| **cell == b'.').map(|(index, _)| index);
    let optional: Vec<usize> = empties.skip(certain).take(stones - certain).collect();
    if certain + optional.len() < stones {
        return false;
    }

    let mut search = Search { k, mark, optional: &optional, best: None, gaps: Vec::new() };
    each_line(board, rules, |line| search.try_line(line));
    let Some(Choice { prefix, later }) = search.best else { return false };

    for cell in &mut board[..optional.first().copied().unwrap_or(0)] {
        *cell = if *cell == b'.' { mark } else { *cell };
    }
    for &cell in optional[..prefix].iter().chain(&later) {
        board[cell] = mark;
    }
    true
}

/// A row, a column or a diagonal.
struct Line<'a> {
    marks: &'a [u8],
    /// The row-major index of its first cell, and the step to the next.
    start: usize,
    stride: usize,
}

struct Choice {
    /// How many of the optional cells are taken.
    prefix: usize,
    /// The window's gaps after those.
    later: Vec<usize>,
}

struct Search<'a> {
    k: usize,
    mark: u8,
    /// The empty cells after those that are certain to be taken, one for each stone that is left.
    optional: &'a [usize],
    best: Option<Choice>,
    /// A spare buffer.
    gaps: Vec<usize>,
}

impl Search<'_> {
    fn try_line(&mut self, line: Line) {
        let first_optional = self.optional.first().copied().unwrap_or(0);
        let mut gaps = std::mem::take(&mut self.gaps);
        gaps.clear();
        // The window that ends at the cell at hand has the gaps from `first_gap` on.
        let (mut first_gap, mut unblocked) = (0, 0);
        for (step, &mark) in line.marks.iter().enumerate() {
            let cell = line.start + step * line.stride;
            unblocked = if mark == b'.' || mark == self.mark { unblocked + 1 } else { 0 };
            if mark == b'.' && cell >= first_optional {
                gaps.push(cell);
            }
            if gaps.get(first_gap).is_some_and(|&gap| cell - gap >= self.k * line.stride) {
                first_gap += 1;
            }
            if unblocked >= self.k {
                self.try_window(&gaps[first_gap..]);
            }
        }
        self.gaps = gaps;
    }

    #[inline]
    fn try_window(&mut self, gaps: &[usize]) {
        let Some(spare) = self.optional.len().checked_sub(gaps.len()) else { return };
        // Most windows cannot even equal the best prefix, which shows at a glance.
        let joins_prefix = |gap: usize| gaps[gap] <= self.optional[spare + gap];
        let least = self.best.as_ref().map_or(0, |best| best.prefix.saturating_sub(spare));
        if least > 0 && !joins_prefix(least - 1) {
            return;
        }
        // A gap joins the prefix if the spare stones can fill every empty cell before it. The prefix
        // grows by at most k in the whole search, so these steps are few.
        let joined = (least..gaps.len()).find(|&gap| !joins_prefix(gap)).unwrap_or(gaps.len());
        let (prefix, later) = (spare + joined, &gaps[joined..]);

        // Two cells fix a line, so the first two tell equally long lists of gaps apart.
        let order = |prefix, later: &[usize]| {
            (Reverse(prefix), later.first().copied(), later.get(1).copied())
        };
        if self
            .best
            .as_ref()
            .is_none_or(|best| order(prefix, later) < order(best.prefix, &best.later))
        {
            self.best = Some(Choice { prefix, later: later.into() });
        }
    }
}

/// The lines that step one row down and `slope` columns to the right.
struct Downward {
    rows: isize,
    cols: isize,
    slope: isize,
}

impl Downward {
    /// Each line is numbered by the column in which it would cross the top row.
    fn numbers(&self) -> Range<isize> {
        let drift = self.slope * (self.rows - 1);
        -drift.max(0)..self.cols - drift.min(0)
    }

    /// The rows in which any of the band of lines from `first` is on the board.
    fn rows_of_band(&self, first: isize) -> Range<isize> {
        let end = first + BAND as isize;
        let rows = match self.slope {
            0 => 0..self.rows,
            1 => 1 - end..self.cols - first,
            _ => first + 1 - self.cols..end,
        };
        rows.start.max(0)..rows.end.min(self.rows)
    }
}

fn each_line(board: &[u8], rules: &Rules, mut visit: impl FnMut(Line)) {
    let (rows, cols) = (rules.rows() as isize, rules.cols() as isize);
    for (row, marks) in board.chunks(cols as usize).enumerate() {
        visit(Line { marks, start: row * marks.len(), stride: 1 });
    }

    // The first cell and the marks of each line of a band.
    let mut band: [(usize, Vec<u8>); BAND] = std::array::from_fn(|_| (0, Vec::new()));
    // A board of one column has no diagonals.
    let slopes: &[isize] = if cols > 1 { &[0, 1, -1] } else { &[0] };
    for &slope in slopes {
        let lines = Downward { rows, cols, slope };
        for first in lines.numbers().step_by(BAND) {
            for row in lines.rows_of_band(first) {
                let left = first + slope * row;
                for col in left.max(0)..(left + BAND as isize).min(cols) {
                    let cell = (row * cols + col) as usize;
                    let (start, marks) = &mut band[(col - left) as usize];
                    *start = if marks.is_empty() { cell } else { *start };
                    marks.push(board[cell]);
                }
            }
            for (start, marks) in &mut band {
                visit(Line { marks, start: *start, stride: (cols + slope) as usize });
                marks.clear();
            }
        }
    }
}
