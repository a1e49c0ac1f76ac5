//! The board of the threat searches: every row, column and diagonal as words, with the cells on
//! which each player would make a five, a four or a three kept up to date.
//!
//! The names are Gomoku's. For any `k`, a *five* is a winning line, a *four* is one stone short of
//! it, and a *three* is two short.

use crate::bits::{Bits, ones};
use crate::renju::{self, Trial, Window};
use crate::rules::Variant;
use crate::search::table::Key;
use crate::{Cell, Player, Position, Reason, Rules};

/// `32 * row + col`.
pub(crate) type Point = u16;
pub(crate) type Points = Bits<16>;

pub(crate) fn point(cell: Cell) -> Point {
    (cell.row * 32 + cell.col) as Point
}

pub(crate) fn cell(point: Point) -> Cell {
    Cell::new(u32::from(point) / 32, u32::from(point) % 32)
}

pub(crate) const FIVE: usize = 0;
pub(crate) const FOUR: usize = 1;
pub(crate) const THREE: usize = 2;

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Line {
    stones: [u32; 2],
    /// For fives, fours and threes, and each player: the empty cells that would make one.
    makes: [[u32; 2]; 3],
}

/// For fives and fours, each player and each direction: the lines on which one can be made.
type Active = [[[u64; 4]; 2]; 2];

/// What a move changed.
pub(crate) struct Undo {
    lines: [Line; 4],
    active: Active,
    key: Key,
}

pub(crate) struct Board {
    pub rules: Rules,
    pub key: Key,
    k: u32,
    lines: [[Line; 64]; 4],
    /// The cells of each line that are on the board.
    inside: [[u32; 64]; 4],
    active: Active,
    /// All ones for a player whose overline does not win.
    exact: [u32; 2],
    /// All ones if a line that is closed at both ends does not win.
    closable: u32,
}

/// The number of the line through `point`, and the point's bit in it.
#[inline(always)]
pub(crate) fn locate(point: Point, direction: usize) -> (usize, u32) {
    let (row, col) = (usize::from(point) / 32 % 32, usize::from(point) % 32);
    let (line, bit) = [(row, col), (col, row), (31 + col - row, row), (col + row, row)][direction];
    (line % 64, bit as u32)
}

#[inline(always)]
pub(crate) fn point_at(direction: usize, line: usize, bit: u32) -> Point {
    let (line, bit) = (line as i32, bit as i32);
    ([32, 1, 1, 1][direction] * line + [1, 32, 33, 31][direction] * bit - [0, 0, 31, 0][direction])
        as Point
}

impl Board {
    pub fn new(position: &Position) -> Board {
        let rules = position.rules();
        let ones_if = |holds: bool| if holds { !0 } else { 0 };
        let exact = [Player::A, Player::B]
            .map(|player| ones_if(!rules.run_wins(player, rules.k() + 1, || false)));
        let closable = ones_if(rules.variant() == Variant::Caro);
        let lines = [[Line::default(); 64]; 4];
        let mut board = Board {
            rules,
            key: Key::default(),
            k: rules.k().min(33),
            lines,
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
            position.grid.each_stone(&rules, player, |cell| board.flip(point(cell), player));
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
            board.refresh(numbers(step));
        }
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
        key.plus(Key::of(&[point.into()], player.index() as u64))
    }

    #[inline(always)]
    pub fn play(&mut self, point: Point, player: Player) -> Undo {
        let numbers =
            [locate(point, 0).0, locate(point, 1).0, locate(point, 2).0, locate(point, 3).0];
        let line = |direction: usize| self.lines[direction][numbers[direction]];
        let undo = Undo {
            lines: [line(0), line(1), line(2), line(3)],
            active: self.active,
            key: self.key,
        };
        self.key = Board::key_after(self.key, point, player);
        self.flip(point, player);
        self.refresh(numbers);
        undo
    }

    #[inline(always)]
    pub fn undo(&mut self, point: Point, undo: &Undo) {
        for direction in 0..4 {
            self.lines[direction][locate(point, direction).0] = undo.lines[direction];
        }
        (self.active, self.key) = (undo.active, undo.key);
    }

    /// Recomputes one line of each direction, for both players at once.
    #[inline(always)]
    fn refresh(&mut self, numbers: [usize; 4]) {
        let stones = |lane: usize, flip: usize| {
            self.lines[lane / 2][numbers[lane / 2] % 64].stones[(lane % 2) ^ flip]
        };
        let (own, other) =
            (Lanes::from_fn(|lane| stones(lane, 0)), Lanes::from_fn(|lane| stones(lane, 1)));
        let inside = Lanes::from_fn(|lane| self.inside[lane / 2][numbers[lane / 2] % 64]);
        let exact = Lanes::from_fn(|lane| self.exact[lane % 2]);
        let makes = match self.k {
            5 => makers(own, other, inside, exact, self.closable, 5),
            33 => [Lanes::splat(0); 3],
            k => makers(own, other, inside, exact, self.closable, k),
        };
        let makes = [makes[FIVE].0.to_array(), makes[FOUR].0.to_array(), makes[THREE].0.to_array()];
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

    #[inline(always)]
    pub fn is_empty(&self, point: Point) -> bool {
        let (line, bit) = locate(point, 0);
        let [a, b] = self.lines[0][line].stones;
        (self.inside[0][line] & !(a | b)) >> bit & 1 != 0
    }

    pub fn empties(&self) -> Points {
        let row = |row: usize| {
            u64::from(
                self.inside[0][row]
                    & !(self.lines[0][row].stones[0] | self.lines[0][row].stones[1]),
            )
        };
        Bits(std::array::from_fn(|word| row(2 * word) | row(2 * word + 1) << 32))
    }

    /// Whether `player` can make a five, or a four, anywhere.
    #[inline(always)]
    pub fn can_make(&self, kind: usize, player: Player) -> bool {
        self.active[kind][player.index()].iter().fold(0, |any, lines| any | lines) != 0
    }

    /// Visits the points where `player` makes a five, or a four, once for each line that it is on,
    /// with the number of such points on that line.
    #[inline(always)]
    pub fn each_point(&self, kind: usize, player: Player, mut visit: impl FnMut(Point, u32)) {
        for direction in 0..4 {
            for line in ones(self.active[kind][player.index()][direction]) {
                let points = self.lines[direction][line as usize % 64].makes[kind][player.index()];
                for bit in ones(points.into()) {
                    visit(point_at(direction, line as usize, bit), points.count_ones());
                }
            }
        }
    }

    /// A point where `player` makes a five.
    #[inline(always)]
    pub fn five(&self, player: Player) -> Option<Point> {
        let sets = &self.active[FIVE][player.index()];
        let direction = (0..4)
            .fold(0u32, |any, direction| any | u32::from(sets[direction] != 0) << direction)
            .trailing_zeros() as usize;
        let line = sets.get(direction)?.trailing_zeros() as usize % 64;
        Some(point_at(
            direction,
            line,
            self.lines[direction][line].makes[FIVE][player.index()].trailing_zeros(),
        ))
    }

    /// In how many directions a stone of `player` on `point` makes that kind of line.
    #[inline(always)]
    pub fn makes(&self, kind: usize, point: Point, player: Player) -> u32 {
        let made = |direction: usize| {
            let (line, bit) = locate(point, direction);
            self.lines[direction][line].makes[kind][player.index()] >> bit & 1
        };
        made(0) + made(1) + made(2) + made(3)
    }

    /// Adds the points where `player` makes that kind of line: anywhere, or in line with `through`.
    #[inline(always)]
    pub fn gather(&self, kind: usize, player: Player, through: Option<Point>, points: &mut Points) {
        for direction in 0..4 {
            let lines = through
                .map(|point| locate(point, direction).0)
                .map_or(0..64, |line| line..line + 1);
            for line in lines {
                let made = self.lines[direction][line].makes[kind][player.index()];
                for bit in ones(made.into()) {
                    points.add(point_at(direction, line, bit).into());
                }
            }
        }
    }

    /// The other empty cell of a four that `player` makes at `point`: as a rule, where it must be blocked.
    #[inline(always)]
    pub fn partner(&self, point: Point, player: Player) -> Option<Point> {
        let makes_four = |direction: usize| {
            let (line, bit) = locate(point, direction);
            (self.lines[direction][line].makes[FOUR][player.index()] >> bit & 1) << direction
        };
        let direction = (makes_four(0) | makes_four(1) | makes_four(2) | makes_four(3))
            .trailing_zeros() as usize
            % 4;
        let (line, bit) = locate(point, direction);
        let Line { stones, makes } = &self.lines[direction][line];
        // Between the two there are only the player's stones.
        let (own, fours) = (
            u64::from(stones[player.index()]) << (32 - bit),
            u64::from(makes[FOUR][player.index()]) << (32 - bit),
        );
        let (ahead, behind) = (1 + (own >> 33).trailing_ones(), 1 + (own << 32).leading_ones());
        match (fours >> 32 >> ahead & 1 != 0, fours << behind >> 32 & 1 != 0) {
            (true, _) => Some(point_at(direction, line, bit + ahead)),
            (_, true) => Some(point_at(direction, line, bit - behind)),
            _ => None,
        }
    }

    /// The best that a stone of `player` on `point` does along `direction`: how many stones a line
    /// through it then lacks, and how many lines lack so few. It only orders moves.
    #[inline(always)]
    pub fn prospect(&self, point: Point, direction: usize, player: Player) -> (u32, u32) {
        let (line, bit) = locate(point, direction);
        let stones = self.lines[direction][line].stones;
        let own = u64::from(stones[player.index()]) << (32 - bit);
        let free =
            u64::from(self.inside[direction][line] & !stones[player.other().index()]) << (32 - bit);
        let (k, span) = (self.k.min(32), (1u64 << self.k.min(32)) - 1);
        (33 - k..=32).fold((k + 8, 0), |(least, count), start| {
            let lacks = if free >> start & span == span {
                k - 1 - (own >> start & span).count_ones()
            } else {
                k + 9
            };
            (least.min(lacks), if lacks < least { 1 } else { count + u32::from(lacks == least) })
        })
    }

    /// Visits the empty cells of each `k` in a row that `player` could fill with at most `most` stones.
    pub fn each_window(
        &self,
        player: Player,
        most: u32,
        mut visit: impl FnMut(&mut dyn Iterator<Item = Point>),
    ) {
        let span = (1u64 << self.k) - 1;
        for (direction, line) in
            (0..4).flat_map(|direction| (0..64).map(move |line| (direction, line)))
        {
            let stones = self.lines[direction][line].stones;
            let (own, free) = (
                u64::from(stones[player.index()]),
                u64::from(self.inside[direction][line] & !stones[player.other().index()]),
            );
            if free != 0 && own.count_ones() + most >= self.k {
                for start in ones((1..self.k).fold(free, |starts, step| starts & free >> step)) {
                    let gaps = span << start & !own;
                    if gaps.count_ones() <= most {
                        visit(&mut ones(gaps).map(|bit| point_at(direction, line, bit)));
                    }
                }
            }
        }
    }

    /// Whether a stone of `player` on `point` is close enough to a foul for the referee to be asked.
    #[inline(always)]
    pub fn looks_foul(&self, point: Point, player: Player) -> bool {
        let weight = |direction: usize| {
            let (line, bit) = locate(point, direction);
            let Line { stones, makes } = &self.lines[direction][line];
            let near = (u64::from(stones[0]) << 4 >> bit) as u32 & 0x1ff;
            ((makes[FOUR][0] | makes[THREE][0]) >> bit & 1) + 2 * u32::from(near.count_ones() >= 4)
        };
        self.rules.has_fouls(player) && weight(0) + weight(1) + weight(2) + weight(3) >= 2
    }

    #[inline(always)]
    pub fn foul(&mut self, point: Point, player: Player) -> Option<Reason> {
        if self.looks_foul(point, player) { renju::foul(self, cell(point)) } else { None }
    }

    /// In Caro, the cell at which the other side could close the five that `player` makes at `point`.
    #[inline(always)]
    pub fn closer(&self, point: Point, player: Player) -> Option<Point> {
        if self.closable == 0 || self.makes(FIVE, point, player) != 1 {
            return None;
        }
        (0..4).find_map(|direction| {
            let (line, bit) = locate(point, direction);
            let Line { stones, makes } = self.lines[direction][line];
            let [own, other, inside] = [
                stones[player.index()] | 1 << bit,
                stones[player.other().index()],
                self.inside[direction][line],
            ]
            .map(|word| u64::from(word) << 1);
            let after = bit + 1 + (own >> (bit + 1)).trailing_ones();
            let ends = 1 << after | 1 << after >> 6;
            let open = ends & inside & !other;
            (makes[FIVE][player.index()] >> bit & 1 != 0 && ends & other != 0 && open != 0)
                .then(|| point_at(direction, line, open.trailing_zeros() - 1))
        })
    }
}

impl Trial for Board {
    #[inline]
    fn window(&self, cell: Cell, direction: usize) -> Window {
        let (line, bit) = locate(point(cell), direction);
        let [black, white] = self.lines[direction][line].stones;
        let around = |word: u32| (u64::from(word) << 5 >> bit) as u32 & 0x7ff;
        Window {
            black: around(black),
            empty: around(self.inside[direction][line] & !(black | white)),
        }
    }

    fn set(&mut self, cell: Cell, _black: bool) {
        self.flip(point(cell), Player::A);
    }
}

/// Four lines as each player sees them.
#[derive(Clone, Copy)]
struct Lanes(wide::u32x8);

impl Lanes {
    #[inline(always)]
    fn from_fn(lane: impl Fn(usize) -> u32) -> Lanes {
        Lanes([lane(0), lane(1), lane(2), lane(3), lane(4), lane(5), lane(6), lane(7)].into())
    }

    #[inline(always)]
    fn splat(word: u32) -> Lanes {
        Lanes(wide::u32x8::splat(word))
    }
}

/// The empty cells of the windows of `k` cells that lack one, two and three stones.
#[inline(always)]
fn makers(
    Lanes(own): Lanes,
    Lanes(other): Lanes,
    Lanes(inside): Lanes,
    Lanes(exact): Lanes,
    closable: u32,
    k: u32,
) -> [Lanes; 3] {
    let (empty, none) = (inside & !(own | other), wide::u32x8::splat(0));
    let beyond = |stones: wide::u32x8| (stones << 1u32, stones >> (k - 1) >> 1u32);
    let ((own_before, own_after), (other_before, other_after)) = (beyond(own), beyond(other));
    // Bit i stands for the window that starts at cell i.
    let mut lacking = [
        !((own_before | own_after) & exact
            | other_before & other_after & wide::u32x8::splat(closable)),
        none,
        none,
        none,
    ];
    for step in 0..k {
        let (stone, gap) = (own >> step, empty >> step);
        lacking = [
            lacking[0] & stone,
            lacking[1] & stone | lacking[0] & gap,
            lacking[2] & stone | lacking[1] & gap,
            lacking[3] & stone | lacking[2] & gap,
        ];
    }
    let mut cells = [lacking[1], lacking[2], lacking[3]];
    for _ in 1..k {
        cells =
            [cells[0] | cells[0] << 1u32, cells[1] | cells[1] << 1u32, cells[2] | cells[2] << 1u32];
    }
    [Lanes(cells[0] & empty), Lanes(cells[1] & empty), Lanes(cells[2] & empty)]
}
