//! Counts the stones in every window of four lines at once, for both players.
//!
//! A vector has a lane for each direction and player. In a set of cells, bit i is cell i of the
//! line. In a set of windows, it is the window that starts there.

use inarow_base::simd::{prelude::*, u32x8};
use inarow_game::prelude::*;
use inarow_game::{Player, Rules};

/// The most cells that a line has.
pub const LINE_LENGTH: u32 = u32::BITS;

/// The length for which the loops are compiled a second time, unrolled.
const USUAL_K: u32 = 5;

/// A word for each direction and player, as [`lane`] orders them.
pub type Lanes = [u32; 8];

#[inline(always)]
pub fn lane(direction: usize, player: Player) -> usize {
    2 * direction + player.index()
}

/// The vector of `word(direction, the player's index)`.
#[inline(always)]
pub(super) fn vector<S: Simd>(simd: S, word: impl Fn(usize, usize) -> u32) -> u32x8<S> {
    [word(0, 0), word(0, 1), word(1, 0), word(1, 1), word(2, 0), word(2, 1), word(3, 0), word(3, 1)]
        .simd_into(simd)
}

/// The cells of one line in each direction, as each player sees them.
#[derive(Clone, Copy)]
pub(super) struct Cells<S: Simd> {
    pub own: u32x8<S>,
    pub other: u32x8<S>,
    pub empty: u32x8<S>,
}

/// Which windows would win once they are full.
pub(super) struct WindowRule {
    /// The length of a window. All that fit no line are alike, so it is at most `LINE_LENGTH + 1`.
    pub k: u32,
    /// All ones for a player whose overline does not win.
    exact: [u32; 2],
    /// All ones if a line that is closed at both ends does not win.
    closable: u32,
}

impl WindowRule {
    #[inline(always)]
    pub fn of(rules: &Rules) -> WindowRule {
        let ones_if = |holds: bool| if holds { u32::MAX } else { 0 };
        let overline_wins = |player| rules.run_wins(player, rules.k() + 1, || false);
        WindowRule {
            k: rules.k().min(LINE_LENGTH + 1),
            exact: [Player::A, Player::B].map(|player| ones_if(!overline_wins(player))),
            closable: ones_if(rules.has_closable_lines()),
        }
    }

    #[inline(always)]
    pub fn is_closable(&self) -> bool {
        self.closable != 0
    }

    /// At index n, the windows that n more stones would turn into a win.
    #[inline(always)]
    pub fn windows<S: Simd>(&self, simd: S, cells: Cells<S>) -> [Lanes; 5] {
        let [zero, one, two, three, four] = match self.k {
            USUAL_K => self.windows_of_length(simd, cells, USUAL_K),
            k => self.windows_of_length(simd, cells, k),
        };
        [*zero, *one, *two, *three, *four]
    }

    /// The empty cells on which a stone makes a five, a four and a three.
    #[inline(always)]
    pub fn makers<S: Simd>(&self, simd: S, cells: Cells<S>) -> [Lanes; 3] {
        match self.k {
            USUAL_K => self.makers_of_length(simd, cells, USUAL_K),
            k => self.makers_of_length(simd, cells, k),
        }
    }

    #[inline(always)]
    fn makers_of_length<S: Simd>(&self, simd: S, cells: Cells<S>, k: u32) -> [Lanes; 3] {
        let [_, mut fives, mut fours, mut threes] = self.windows_of_length(simd, cells, k);

        // Spread each window's bit over its k cells.
        for _ in 1..k {
            fives |= fives << 1;
            fours |= fours << 1;
            threes |= threes << 1;
        }
        [*(fives & cells.empty), *(fours & cells.empty), *(threes & cells.empty)]
    }

    #[inline(always)]
    fn windows_of_length<S: Simd, const N: usize>(
        &self,
        simd: S,
        cells: Cells<S>,
        k: u32,
    ) -> [u32x8<S>; N] {
        let mut by_gaps = [u32x8::splat(simd, 0); N];
        if k > LINE_LENGTH {
            return by_gaps;
        }

        // Read all windows together, a cell at a time. An own stone keeps a window's count of gaps,
        // an empty cell raises it, and anything else drops the window.
        by_gaps[0] = !self.spoilt(simd, cells, k);
        for offset in 0..k {
            let stone = cells.own >> offset;
            let gap = cells.empty >> offset;
            for gaps in (1..N).rev() {
                by_gaps[gaps] = (by_gaps[gaps] & stone) | (by_gaps[gaps - 1] & gap);
            }
            by_gaps[0] &= stone;
        }
        by_gaps
    }

    /// The windows that cannot win because of the cell just before or just after them.
    #[inline(always)]
    fn spoilt<S: Simd>(&self, simd: S, cells: Cells<S>, k: u32) -> u32x8<S> {
        // The shift by k is in two parts, as k may be the whole width of a lane.
        let own_before = cells.own << 1;
        let own_after = cells.own >> (k - 1) >> 1;
        let other_before = cells.other << 1;
        let other_after = cells.other >> (k - 1) >> 1;

        let overlong = (own_before | own_after) & vector(simd, |_, player| self.exact[player]);
        let closed = other_before & other_after & self.closable;
        overlong | closed
    }
}
