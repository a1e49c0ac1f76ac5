//! What the board holds, and how a move changes it.

use super::windows::{Cells, Lanes, WindowRule, lane, vector};
use bytemuck::Zeroable;
use inarow_base::simd::{Level, Simd, dispatch};
use inarow_base::table::Key;
use inarow_game::geometry::{Point, Points, lines_through, locate, nth_lines, point, point_at};
use inarow_game::prelude::*;
use inarow_game::{Player, Position, Rules};

/// Room for the lines of one direction. An index is taken modulo this to spare the bounds check.
pub(super) const LINES: usize = 64;

/// The direction of the rows.
pub const ALONG_ROWS: usize = 0;

/// What a stone makes of a window that could still win: it leaves no gap, one or two.
#[derive(Clone, Copy)]
pub enum Shape {
    Five,
    Four,
    Three,
}

/// One row, column or diagonal. It fills one vector register, so it is copied in one instruction.
#[derive(Clone, Copy, Zeroable)]
#[repr(align(32))]
pub(super) struct Line {
    stones: [u32; 2],
    /// By shape and player.
    makers: [[u32; 2]; 3],
}

impl Line {
    #[inline(always)]
    pub fn stones(&self, player: Player) -> u32 {
        self.stones[player.index()]
    }

    /// The empty cells on which `player` would make `shape` along this line.
    #[inline(always)]
    pub fn makers(&self, shape: Shape, player: Player) -> u32 {
        self.makers[shape as usize][player.index()]
    }
}

/// For fives and fours, each player and each direction: the set of lines on which one can be made.
type ActiveLines = [[[u64; 4]; 2]; 2];

/// What a move changed.
pub struct Undo {
    lines: [Line; 4],
    active: ActiveLines,
    key: Key,
}

pub struct Board {
    pub rules: Rules,
    /// The key of the stones played since the board was made.
    pub key: Key,
    pub(super) window_rule: WindowRule,
    level: Level,
    /// Boxed, or each move of a board would touch fresh pages of the stack.
    lines: Box<[[Line; LINES]; 4]>,
    /// The cells of each line that are on the board.
    inside: [[u32; LINES]; 4],
    active: ActiveLines,
}

impl Board {
    #[inline(always)]
    pub fn new(position: &Position) -> Board {
        let rules = position.rules();
        let mut board = Board {
            rules,
            key: Key::default(),
            window_rule: WindowRule::of(&rules),
            level: Level::new(),
            lines: bytemuck::zeroed_box(),
            inside: [[0; LINES]; 4],
            active: ActiveLines::default(),
        };

        for player in [Player::A, Player::B] {
            position.each_stone(player, |cell| board.flip(point(cell), player));
        }
        dispatch!(board.level, simd => board.read_all_lines(simd));
        board
    }

    #[inline(always)]
    fn read_all_lines<S: Simd>(&mut self, simd: S) {
        let (rows, cols) = (self.rules.rows(), self.rules.cols());
        for index in 0..rows + cols - 1 {
            let mut numbers = [0; 4];
            for (direction, (number, cells)) in nth_lines(rows, cols, index).into_iter().enumerate()
            {
                numbers[direction] = number;
                self.inside[direction][number % LINES] = cells;
            }
            self.refresh(simd, numbers);
        }
    }

    /// Puts a stone on an empty point.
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

        self.key = self.key.plus(Key::stone(point, player.index()));
        self.flip(point, player);
        self.refresh(simd, numbers);
        undo
    }

    /// Takes back the last move, which was on `point`.
    #[inline(always)]
    pub fn undo(&mut self, point: Point, undo: &Undo) {
        for direction in 0..4 {
            let (number, _) = locate(point, direction);
            self.lines[direction][number] = undo.lines[direction];
        }
        self.active = undo.active;
        self.key = undo.key;
    }

    /// Adds or removes a stone, and leaves all that follows from the stones as it was.
    #[inline(always)]
    pub(super) fn flip(&mut self, point: Point, player: Player) {
        for direction in 0..4 {
            let (number, bit) = locate(point, direction);
            self.lines[direction][number].stones[player.index()] ^= 1 << bit;
        }
    }

    /// Works out anew what can be made on one line of each direction.
    #[inline(always)]
    fn refresh<S: Simd>(&mut self, simd: S, numbers: [usize; 4]) {
        let makers = self.window_rule.makers(simd, self.cells(simd, numbers));

        for (direction, number) in numbers.into_iter().enumerate() {
            let both = |shape: Shape| {
                let lanes = &makers[shape as usize];
                [lanes[lane(direction, Player::A)], lanes[lane(direction, Player::B)]]
            };
            self.lines[direction][number % LINES].makers =
                [both(Shape::Five), both(Shape::Four), both(Shape::Three)];
        }

        for shape in [Shape::Five as usize, Shape::Four as usize] {
            for player in [Player::A, Player::B] {
                for (direction, number) in numbers.into_iter().enumerate() {
                    let is_active = makers[shape][lane(direction, player)] != 0;
                    let set = &mut self.active[shape][player.index()][direction];
                    *set &= !(1 << (number % LINES));
                    *set |= u64::from(is_active) << (number % LINES);
                }
            }
        }
    }

    #[inline(always)]
    fn cells<S: Simd>(&self, simd: S, numbers: [usize; 4]) -> Cells<S> {
        let stones = |direction: usize| &self.line(direction, numbers[direction]).stones;
        let own = vector(simd, |direction, player| stones(direction)[player]);
        let other = vector(simd, |direction, player| stones(direction)[1 - player]);
        let inside = vector(simd, |direction, _| self.inside(direction, numbers[direction]));
        Cells { own, other, empty: inside & !(own | other) }
    }

    /// At index n, the windows that lack n stones, on the whole of each line through `point`.
    #[inline(always)]
    pub fn windows_in_line_with<S: Simd>(&self, simd: S, point: Point) -> [Lanes; 5] {
        self.window_rule.windows(simd, self.cells(simd, lines_through(point)))
    }

    #[inline(always)]
    pub(super) fn line(&self, direction: usize, number: usize) -> &Line {
        &self.lines[direction][number % LINES]
    }

    /// For each direction, the lines on which `player` can make a five, or a four. Threes are not kept.
    #[inline(always)]
    pub(super) fn active_lines(&self, shape: Shape, player: Player) -> &[u64; 4] {
        &self.active[shape as usize][player.index()]
    }

    /// The cells of a line that are on the board.
    #[inline(always)]
    pub fn inside(&self, direction: usize, number: usize) -> u32 {
        self.inside[direction][number % LINES]
    }

    /// The stones of `player` on a line.
    #[inline(always)]
    pub fn stones(&self, direction: usize, number: usize, player: Player) -> u32 {
        self.line(direction, number).stones(player)
    }

    /// The empty cells of a line.
    #[inline(always)]
    pub fn empty(&self, direction: usize, number: usize) -> u32 {
        let [a, b] = self.line(direction, number).stones;
        self.inside(direction, number) & !(a | b)
    }

    #[inline(always)]
    pub fn is_empty(&self, point: Point) -> bool {
        let (row, bit) = locate(point, ALONG_ROWS);
        (self.empty(ALONG_ROWS, row) >> bit) & 1 != 0
    }

    #[inline(always)]
    pub fn empty_points(&self) -> Points {
        self.gather(|row| self.empty(ALONG_ROWS, row))
    }

    pub fn stones_of(&self, player: Player) -> Points {
        self.gather(|row| self.stones(ALONG_ROWS, row, player))
    }

    /// The set that has these cells of each row.
    #[inline(always)]
    fn gather(&self, cells: impl Fn(usize) -> u32) -> Points {
        let mut points = Points::NONE;
        let words = points.0.len();
        for row in 0..self.rules.rows() as usize {
            // The points of a row are consecutive, and lie in one word of the set.
            let first = usize::from(point_at(ALONG_ROWS, row, 0));
            points.0[first / 64 % words] |= u64::from(cells(row)) << (first % 64);
        }
        points
    }
}

/// The cells of `line` within `radius` of `bit`, which becomes bit `radius`.
#[inline(always)]
pub fn around(line: u32, bit: u32, radius: u32) -> u32 {
    let mask = (1 << (2 * radius + 1)) - 1;
    (u64::from(line) << radius >> bit) as u32 & mask
}
