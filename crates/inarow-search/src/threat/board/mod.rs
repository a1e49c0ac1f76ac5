//! The board of the threat searches: every row, column and diagonal as words, with the cells on
//! which each player would make a five, a four or a three kept up to date.
//!
//! The names are Gomoku's. For any `k`, a *five* is a winning line, a *four* is one stone short of
//! it, and a *three* is two short.

mod fouls;
mod queries;

use crate::table::Key;
use bytemuck::Zeroable;
use inarow_base::simd::{Level, dispatch, prelude::*, u32x8};
use inarow_game::geometry::{Point, Points, lines_through, locate, point};
use inarow_game::prelude::*;
use inarow_game::rules::Variant;
use inarow_game::{Player, Position, Rules};

pub const FIVE: usize = 0;
pub const FOUR: usize = 1;
pub const THREE: usize = 2;

#[derive(Clone, Copy, Zeroable)]
#[repr(align(32))]
struct Line {
    stones: [u32; 2],
    /// For fives, fours and threes, and each player: the empty cells that would make one.
    makes: [[u32; 2]; 3],
}

/// For fives and fours, each player and each direction: the lines on which one can be made.
type Active = [[[u64; 4]; 2]; 2];

/// What a move changed.
pub struct Undo {
    lines: [Line; 4],
    active: Active,
    key: Key,
}

pub struct Board {
    pub rules: Rules,
    pub key: Key,
    k: u32,
    level: Level,
    /// Boxed, or each move of a board would touch fresh pages of the stack.
    lines: Box<[[Line; 64]; 4]>,
    /// The cells of each line that are on the board.
    inside: [[u32; 64]; 4],
    active: Active,
    /// All ones for a player whose overline does not win.
    exact: [u32; 2],
    /// All ones if a line that is closed at both ends does not win.
    closable: u32,
}

impl Board {
    #[inline(always)]
    pub fn new(position: &Position) -> Board {
        let rules = position.rules();
        let ones_if = |holds: bool| if holds { !0 } else { 0 };
        let exact = [Player::A, Player::B]
            .map(|player| ones_if(!rules.run_wins(player, rules.k() + 1, || false)));
        let closable = ones_if(rules.variant() == Variant::Caro);
        let mut board = Board {
            rules,
            key: Key::default(),
            k: rules.k().min(33),
            level: Level::new(),
            lines: bytemuck::zeroed_box(),
            inside: [[0; 64]; 4],
            active: Active::default(),
            exact,
            closable,
        };
        let (rows, cols) = (rules.rows() as i32, rules.cols() as i32);
        let span = |from: i32, to: i32| {
            ((1u64 << to.clamp(0, rows)) - 1) as u32 & !((1u64 << from.max(0)) - 1) as u32
        };
        let numbers = |step: i32| {
            [step.min(rows - 1), step.min(cols - 1), 32 - rows + step, step]
                .map(|line| line as usize)
        };
        for player in [Player::A, Player::B] {
            position.each_stone(player, |cell| board.flip(point(cell), player));
        }
        for step in 0..rows + cols - 1 {
            let first_row = rows - 1 - step;
            let inside = [
                ((1u64 << cols) - 1) as u32,
                span(0, rows),
                span(first_row, first_row + cols),
                span(step + 1 - cols, step + 1),
            ];
            (0..4).for_each(|direction| {
                board.inside[direction][numbers(step)[direction]] = inside[direction]
            });
        }
        dispatch!(board.level, simd => for step in 0..rows + cols - 1 {
            board.refresh(simd, numbers(step));
        });
        board
    }

    #[inline(always)]
    fn flip(&mut self, point: Point, player: Player) {
        for direction in 0..4 {
            let (line, bit) = locate(point, direction);
            self.lines[direction][line].stones[player.index()] ^= 1 << bit;
        }
    }

    #[inline(always)]
    pub fn key_after(key: Key, point: Point, player: Player) -> Key {
        key.plus(Key::stone(point, player))
    }

    #[inline(always)]
    pub fn play(&mut self, point: Point, player: Player) -> Undo {
        dispatch!(self.level, simd => self.play_with(simd, point, player))
    }

    #[inline(always)]
    fn play_with<S: Simd>(&mut self, simd: S, point: Point, player: Player) -> Undo {
        let numbers = lines_through(point);
        let line = |direction: usize| self.lines[direction][numbers[direction]];
        let undo = Undo {
            lines: [line(0), line(1), line(2), line(3)],
            active: self.active,
            key: self.key,
        };
        self.key = Board::key_after(self.key, point, player);
        self.flip(point, player);
        self.refresh(simd, numbers);
        undo
    }

    #[inline(always)]
    pub fn undo(&mut self, point: Point, undo: &Undo) {
        for direction in 0..4 {
            self.lines[direction][locate(point, direction).0] = undo.lines[direction];
        }
        (self.active, self.key) = (undo.active, undo.key);
    }

    /// On one line of each direction, for both players: the windows that lack from 0 to `N - 1`
    /// stones, and the empty cells. Lane `2 * direction + player`; bit i is the window from cell i on.
    #[inline(always)]
    fn windows<S: Simd, const N: usize>(
        &self,
        simd: S,
        numbers: [usize; 4],
        k: u32,
    ) -> ([u32x8<S>; N], u32x8<S>) {
        let stones = |lane: usize, flip: usize| {
            self.lines[lane / 2][numbers[lane / 2] % 64].stones[(lane % 2) ^ flip]
        };
        let (own, other) =
            (lanes(simd, |lane| stones(lane, 0)), lanes(simd, |lane| stones(lane, 1)));
        let empty =
            lanes(simd, |lane| self.inside[lane / 2][numbers[lane / 2] % 64]) & !(own | other);
        let mut lacking = [u32x8::splat(simd, 0); N];
        if k > 32 {
            return (lacking, empty);
        }
        let overlong = (own << 1 | own >> (k - 1) >> 1) & lanes(simd, |lane| self.exact[lane % 2]);
        lacking[0] = !(overlong | other << 1 & other >> (k - 1) >> 1 & self.closable);
        for step in 0..k {
            let (stone, gap) = (own >> step, empty >> step);
            for count in (1..N).rev() {
                lacking[count] = lacking[count] & stone | lacking[count - 1] & gap;
            }
            lacking[0] &= stone;
        }
        (lacking, empty)
    }

    /// The windows that lack up to four stones on the lines through `point`, laid out as in `windows`.
    #[inline(always)]
    pub fn windows_through<S: Simd>(&self, simd: S, point: Point) -> [[u32; 8]; 5] {
        let ([a, b, c, d, e], _) = match self.k {
            5 => self.windows(simd, lines_through(point), 5),
            k => self.windows(simd, lines_through(point), k),
        };
        [*a, *b, *c, *d, *e]
    }

    /// The empty cells of the windows that lack one, two and three stones.
    #[inline(always)]
    fn makers<S: Simd>(&self, simd: S, numbers: [usize; 4], k: u32) -> [[u32; 8]; 3] {
        let ([_, mut fives, mut fours, mut threes], empty) = self.windows(simd, numbers, k);
        for _ in 1..k {
            (fives, fours, threes) = (fives | fives << 1, fours | fours << 1, threes | threes << 1);
        }
        [*(fives & empty), *(fours & empty), *(threes & empty)]
    }

    /// Recomputes one line of each direction, for both players at once.
    #[inline(always)]
    fn refresh<S: Simd>(&mut self, simd: S, numbers: [usize; 4]) {
        let makes = match self.k {
            5 => self.makers(simd, numbers, 5),
            k => self.makers(simd, numbers, k),
        };
        for (direction, line) in numbers.into_iter().enumerate() {
            let pair = |kind: usize| [makes[kind][2 * direction], makes[kind][2 * direction + 1]];
            self.lines[direction][line % 64].makes = [pair(FIVE), pair(FOUR), pair(THREE)];
        }
        for kind in [FIVE, FOUR] {
            for side in 0..2 {
                for (direction, line) in numbers.into_iter().enumerate() {
                    let set = &mut self.active[kind][side][direction];
                    *set = *set & !(1 << (line % 64))
                        | u64::from(makes[kind][2 * direction + side] != 0) << (line % 64);
                }
            }
        }
    }

    /// The cells of a line that are on the board.
    #[inline(always)]
    pub fn inside(&self, direction: usize, line: usize) -> u32 {
        self.inside[direction][line % 64]
    }

    /// The empty cells of a line, and the stones of `player` on it.
    #[inline(always)]
    pub fn empty_and_own(&self, direction: usize, line: usize, player: Player) -> (u32, u32) {
        let stones = &self.lines[direction][line % 64].stones;
        (self.inside(direction, line) & !(stones[0] | stones[1]), stones[player.index()])
    }

    #[inline(always)]
    pub fn is_empty(&self, point: Point) -> bool {
        let (line, bit) = locate(point, 0);
        self.empty_and_own(0, line, Player::A).0 >> bit & 1 != 0
    }

    #[inline(always)]
    pub fn empties(&self) -> Points {
        let mut empties = Points::NONE;
        for row in 0..self.rules.rows() as usize {
            let (empty, _) = self.empty_and_own(0, row, Player::A);
            empties.0[row / 2 % 16] |= u64::from(empty) << (32 * (row % 2));
        }
        empties
    }
}

#[inline(always)]
fn lanes<S: Simd>(simd: S, lane: impl Fn(usize) -> u32) -> u32x8<S> {
    [lane(0), lane(1), lane(2), lane(3), lane(4), lane(5), lane(6), lane(7)].simd_into(simd)
}
