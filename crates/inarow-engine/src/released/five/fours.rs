//! The quick and incomplete search for wins by fours that settles the leaves of alpha-beta.

use super::Search;
use super::shapes::class;
use inarow_search::control::Meter;

/// The clock is not read during a search for fours, and a crowded board has millions of them.
const MOST_FOURS: u64 = 100;

/// Whether two cells are in line, and less than five steps apart.
fn are_near(one: usize, other: usize) -> bool {
    let gap = one.abs_diff(other);
    [1, 31, 32, 33].iter().any(|&step| gap.is_multiple_of(step) && gap / step < 5)
}

impl Search<'_> {
    pub(super) fn wins_by_fours(&mut self, mover: usize, meter: &mut Meter) -> bool {
        self.fours_win(mover, None, meter.nodes + MOST_FOURS, meter)
    }

    /// Whether fours from the one at `last` on win for `mover`, before the count of nodes is `ceiling`.
    fn fours_win(
        &mut self,
        mover: usize,
        last: Option<usize>,
        ceiling: u64,
        meter: &mut Meter,
    ) -> bool {
        let (board, other, start) = (&self.board, 1 - mover, self.moves.len());
        match board.totals[other].fives {
            0 if board.totals[mover].open_fours > 0 => return true,
            _ if meter.nodes >= ceiling => {}
            // A four that builds on no other line leads nowhere.
            0 => self.moves.extend(
                board
                    .fours(mover)
                    .filter(|&at| board.cells.crosses[at][mover].builds())
                    .filter(|&at| last.is_none_or(|last| are_near(at, last)))
                    .map(|at| at as i32),
            ),
            1 => self.moves.extend(
                Some(board.five(other))
                    .filter(|&at| board.cells.classes[mover][at] >= class::FOUR)
                    .map(|at| at as i32),
            ),
            _ => {}
        }
        let wins = (start..self.moves.len()).any(|index| {
            let at = self.moves[index] as usize;
            meter.nodes += 1;
            self.board.play(at, mover);
            let (block, fives) = (self.board.five(mover), self.board.totals[mover].fives);
            let mut wins = fives > i16::from(self.board.cells.classes[other][block] != class::FOUL);
            if !wins && fives == 1 {
                self.board.play(block, other);
                wins = self.fours_win(mover, Some(at), ceiling, meter);
                self.board.undo(block, other);
            }
            self.board.undo(at, mover);
            wins
        });
        self.moves.truncate(start);
        wins
    }
}
