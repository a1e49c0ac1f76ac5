//! Finds the stones that complete a line. A board is `X`, `O` and `.` in row-major order.

use super::large;
use inarow_game::prelude::*;
use inarow_game::theorems::Theorems;
use inarow_game::{Error, Player, Rules};
use inarow_records::Record;
use inarow_records::record::RecordExt;
use std::borrow::Cow;

/// Boards are held as one byte per cell, and the answer prints them all.
const MOST_CELLS: u64 = 64 << 20;

/// The question of [`finish`](fn@crate::finish), prepared once for many records.
#[derive(Clone, Debug)]
pub struct Finisher {
    rules: Rules,
    player: Player,
    mark: u8,
    stones: u64,
    /// Every `k` cells in a row, if the board fits in a word.
    windows: Option<Vec<u64>>,
}

impl Finisher {
    /// Asks for `stones` more marks of `player`. It is quickest on boards of `rules`.
    pub fn new(rules: Rules, player: Player, stones: u64) -> Result<Finisher, Error> {
        if rules.has_gravity() {
            return Err(Error::limit(format!(
                "finish takes no game with gravity, such as {rules}"
            )));
        } else if !Theorems::of(&rules).lines_decide() {
            return Err(Error::limit(format!(
                "finish needs a \"K or more\" rule, and {rules} is not one"
            )));
        } else if rules.area() > MOST_CELLS {
            return Err(Error::limit(format!("finish takes boards of at most {MOST_CELLS} cells")));
        }
        let windows = (rules.area() <= 64).then(|| {
            let mask = |cells: &[usize]| cells.iter().fold(0, |mask, cell| mask | 1 << cell);
            let windows =
                |line: Vec<usize>| line.windows(rules.k() as usize).map(mask).collect::<Vec<u64>>();
            whole_lines(rules).flat_map(windows).collect()
        });
        Ok(Finisher { rules, player, mark: player.mark(), stones, windows })
    }

    /// The record's board with the first winning choice of stones, a row to a line, if there is
    /// one. A diagram need not be reachable.
    pub fn finish(&self, record: &Record) -> Result<Option<String>, Error> {
        let finisher = self.for_rules(record.rules())?;
        let mut board = finisher.load(record)?;
        if !finisher.complete(&mut board) {
            return Ok(None);
        }
        let mut text = Vec::with_capacity(board.len() + record.rules().rows() as usize);
        for row in board.chunks(record.rules().cols() as usize) {
            text.extend_from_slice(row);
            text.push(b'\n');
        }
        Ok(String::from_utf8(text).ok())
    }

    /// The same question about another game.
    pub(super) fn for_rules(&self, rules: Rules) -> Result<Cow<'_, Finisher>, Error> {
        if rules == self.rules {
            return Ok(Cow::Borrowed(self));
        }
        Finisher::new(rules, self.player, self.stones).map(Cow::Owned)
    }

    /// The stones of a record, whose diagram need not be reachable.
    #[inline]
    pub(super) fn load(&self, record: &Record) -> Result<Vec<u8>, Error> {
        if let Some(diagram) = record.bare_diagram() {
            return Ok(diagram.into());
        }
        let position = record.position()?;
        let mut board = vec![b'.'; self.rules.area() as usize];
        for player in [Player::A, Player::B] {
            for cell in position.stones_of(player) {
                board[self.rules.index(cell)] = player.mark();
            }
        }
        Ok(board)
    }

    /// Adds the first winning choice of stones to `board`, if there is one.
    #[inline]
    pub(super) fn complete(&self, board: &mut [u8]) -> bool {
        match &self.windows {
            Some(windows) => self.complete_small(windows, board),
            None => large::complete(board, &self.rules, self.mark, self.stones),
        }
    }

    /// Says what is wrong with someone's answer: `None` for NO, or the board after YES.
    pub(super) fn check(&self, board: &[u8], answer: Option<&[u8]>) -> Result<(), String> {
        let Some(answer) = answer else {
            return if self.complete(&mut board.to_vec()) {
                Err("the answer is YES, not NO".into())
            } else {
                Ok(())
            };
        };
        let mark = char::from(self.mark);
        let mut added = 0;
        for ((cell, &before), &after) in self.rules.cells().zip(board).zip(answer) {
            if before != after && (before, after) != (b'.', self.mark) {
                let (before, after) = (char::from(before), char::from(after));
                return Err(format!("cell {cell} changed from {before} to {after}"));
            }
            added += u64::from(before != after);
        }
        if added != self.stones {
            Err(format!(
                "exactly {} new {mark} marks are needed, but the board has {added}",
                self.stones
            ))
        } else if !(Finisher { stones: 0, ..self.clone() }).complete(&mut answer.to_vec()) {
            Err(format!("{mark} has no line on the board given"))
        } else {
            Ok(())
        }
    }

    #[inline]
    fn complete_small(&self, windows: &[u64], board: &mut [u8]) -> bool {
        let (mut empty, mut own) = (0u64, 0u64);
        for &mark in board.iter().rev() {
            empty = empty << 1 | u64::from(mark == b'.');
            own = own << 1 | u64::from(mark == self.mark);
        }
        if u64::from(empty.count_ones()) < self.stones {
            return false;
        }
        let mut best = None;
        for batch in windows.chunks(64) {
            let open = batch
                .iter()
                .rev()
                .fold(0, |open, window| open << 1 | u64::from(window & !(own | empty) == 0));
            for index in inarow_base::bits::ones(open) {
                let needed = batch[index as usize] & empty;
                let Some(spare) = self.stones.checked_sub(needed.count_ones().into()) else {
                    continue;
                };
                let unused = (0..spare).fold(empty ^ needed, |rest, _| rest & (rest - 1));
                let choice = empty ^ unused;
                // Of two sets of one size, the first holds the lowest cell in which they differ.
                let differ = choice ^ best.unwrap_or(0);
                if best.is_none() || choice & differ & differ.wrapping_neg() != 0 {
                    best = Some(choice);
                }
            }
        }
        for cell in inarow_base::bits::ones(best.unwrap_or(0)) {
            board[cell as usize] = self.mark;
        }
        best.is_some()
    }
}

/// Every row, column and diagonal, from edge to edge, as row-major indices.
fn whole_lines(rules: Rules) -> impl Iterator<Item = Vec<usize>> {
    inarow_game::windows::whole_lines(rules)
        .map(move |line| line.cells().map(|cell| rules.index(cell)).collect())
}
