//! The quick search for wins by continuous fours that settles the leaves of alpha-beta.
//!
//! The wins that it finds are real, but unlike the solver it misses some: it tries only fours that
//! build on another line, each in line with the one before, and it soon gives up.

use super::board::Board;
use super::patterns::Family;
use super::shapes::class;
use super::tuning::MOST_FOURS;
use inarow_game::geometry::Point;

#[derive(Clone, Default)]
pub struct Fours {
    /// The moves still to try, for all depths.
    stack: Vec<Point>,
    /// How many fours the last search played.
    pub played: u64,
}

impl Fours {
    /// In how many stones the side to move wins by fours. Neither side may be able to make five.
    #[inline(always)]
    pub fn win(&mut self, board: &mut Board) -> Option<usize> {
        self.played = 0;
        let least = weakest_useful(board)?;
        board.each_of(board.mover(), least, |point| self.stack.push(point));
        self.try_fours(board, 0)
    }

    /// Tries the fours on the stack from `start`, and takes them off.
    fn try_fours(&mut self, board: &mut Board, start: usize) -> Option<usize> {
        let mover = board.mover();
        self.stack[start..].sort_by_key(|&point| std::cmp::Reverse(board.class(mover, point)));

        let win = (start..self.stack.len()).find_map(|index| {
            if self.played >= MOST_FOURS as u64 {
                return None;
            }
            self.played += 1;
            board.play(self.stack[index]);
            let win = self.defend(board);
            board.undo();
            win
        });
        self.stack.truncate(start);
        win.map(|stones| stones + 1)
    }

    /// In how many stones the side to move loses, after a four against it.
    fn defend(&mut self, board: &mut Board) -> Option<usize> {
        let start = self.stack.len();
        let five = board.any_of(board.other(), class::FIVE);
        board.each_defence(five, class::FIVE, |block| self.stack.push(block));

        let longest = (start..self.stack.len()).try_fold(2, |longest: usize, index| {
            let block = self.stack[index];
            if board.is_forbidden(block) {
                return Some(longest);
            }
            board.play(block);
            let win = self.go_on(board);
            board.undo();
            Some(longest.max(win? + 1))
        });
        self.stack.truncate(start);
        longest
    }

    /// In how many stones the side to move wins, after its four was blocked.
    fn go_on(&mut self, board: &mut Board) -> Option<usize> {
        let mover = board.mover();
        let start = self.stack.len();
        if board.threat_counts(mover).fives() > 0 {
            return Some(1);
        }

        match board.threat_counts(board.other()).fives() {
            0 if board.threat_counts(mover).has_open_four() => return Some(3),
            0 => {
                let least = weakest_useful(board)?;
                let last_four = &board.stones()[board.stones().len() - 2];
                let near = board.near(last_four);
                self.stack.extend(near.filter(|&point| board.class(mover, point) >= least));
            }
            // The block made a four, so the attack goes on only if blocking that makes one too.
            1 => {
                let block = board.any_of(board.other(), class::FIVE);
                self.stack.extend((board.class(mover, block) >= class::FOUR).then_some(block));
            }
            _ => {}
        }
        self.try_fours(board, start)
    }
}

/// The weakest class of four that can lead to a win, unless there is surely none.
#[inline(always)]
fn weakest_useful(board: &Board) -> Option<class::Class> {
    if board.family() != Family::Five {
        None
    } else if board.threat_counts(board.other()).may_have_foul() {
        Some(class::FOUR)
    } else {
        board.threat_counts(board.mover()).has_building_four().then_some(class::BUILDING_FOUR)
    }
}
