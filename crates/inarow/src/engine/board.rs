//! A five-in-a-row board that keeps, for each empty cell, the shapes that a stone there would make.

use super::shapes::{CODES, Tables, Worth, class};
use crate::bits::ones;
use crate::search::table::Key;
use crate::search::threat::board::{locate, point, point_at};
use crate::{Cell, Player, Position};

pub(super) const SIZE: usize = 1024;

pub(super) fn index(cell: Cell) -> usize {
    point(cell).into()
}

/// For each player: the shapes that a stone would make in the four directions, and their worth.
#[derive(Clone, Copy, Default)]
pub(super) struct Square {
    pub worths: [Worth; 2],
    shapes: [u16; 2],
    at: u16,
}

/// For one player, over all empty cells.
#[derive(Clone, Copy, Default)]
pub(super) struct Totals {
    values: [i32; 2],
    pub fives: i32,
    pub open_fours: i32,
}

impl Totals {
    #[inline(always)]
    fn replace(&mut self, old: Worth, new: Worth) {
        self.values = [
            self.values[0] + i32::from(new.value[0] - old.value[0]),
            self.values[1] + i32::from(new.value[1] - old.value[1]),
        ];
        self.fives += i32::from(new.class == class::FIVE) - i32::from(old.class == class::FIVE);
        self.open_fours +=
            i32::from(new.class == class::OPEN_FOUR) - i32::from(old.class == class::OPEN_FOUR);
    }
}

/// Cells are numbered `32 * row + col`.
pub(super) struct Board {
    tables: [&'static Tables; 2],
    pub span: std::ops::Range<usize>,
    pub cols: usize,
    /// For each direction and line: what is closed to each player, the edge included, moved up five bits.
    closed: [[[u64; 2]; 64]; 4],
    pub squares: Box<[Square; SIZE]>,
    pub classes: Box<[[u8; SIZE]; 2]>,
    pub totals: [Totals; 2],
    /// The squares that moves changed; and for each move, where its squares start and the totals before it.
    changed: Vec<Square>,
    history: Vec<(usize, [Totals; 2])>,
    pub key: u64,
}

impl Board {
    pub fn new(position: &Position) -> Board {
        let rules = position.rules();
        let tables = [Player::A, Player::B].map(|player| {
            Tables::get(!rules.run_wins(player, 6, || false), rules.has_fouls(player))
        });
        let squares =
            Box::new(std::array::from_fn(|at| Square { at: at as u16, ..Square::default() }));
        let (span, classes, closed) =
            (0..32 * rules.rows() as usize, Box::new([[0; SIZE]; 2]), [[[!0; 2]; 64]; 4]);
        let mut board = Board {
            tables,
            span,
            cols: rules.cols() as usize,
            closed,
            squares,
            classes,
            totals: Default::default(),
            changed: Vec::new(),
            history: Vec::new(),
            key: 0,
        };
        for cell in rules.cells() {
            [0, 1]
                .into_iter()
                .filter(|&side| position.get(cell).is_none_or(|owner| owner.index() == side))
                .for_each(|side| board.flip(index(cell), side));
        }
        for at in position.empty_cells().map(index) {
            for direction in 0..4 {
                let (line, bit) = locate(at as u16, direction);
                let mut totals = board.totals;
                board.update(at, direction, board.closed[direction][line], bit, &mut totals);
                board.totals = totals;
            }
        }
        board
    }

    /// Closes a cell to `side`, or opens it.
    #[inline(always)]
    fn flip(&mut self, at: usize, side: usize) {
        for direction in 0..4 {
            let (line, bit) = locate(at as u16, direction);
            self.closed[direction][line][side] ^= 32 << bit;
        }
    }

    /// Reads the shapes of the empty cell `at`, which is `bit` of the line `closed`.
    #[inline(always)]
    fn update(
        &mut self,
        at: usize,
        direction: usize,
        closed: [u64; 2],
        bit: u32,
        totals: &mut [Totals; 2],
    ) {
        let square = &mut self.squares[at % SIZE];
        let code = |cells: u64| CODES[(cells >> bit) as usize % 2048];
        for side in 0..2 {
            let code = code(closed[1 - side] & !closed[side]) + 2 * code(closed[side]);
            let shapes = square.shapes[side] & !(15 << (4 * direction))
                | u16::from(self.tables[side].shapes[usize::from(code)]) << (4 * direction);
            let worth = self.tables[side].worths[usize::from(shapes)];
            totals[side].replace(square.worths[side], worth);
            (square.shapes[side], square.worths[side], self.classes[side][at % SIZE]) =
                (shapes, worth, worth.class);
        }
    }

    pub fn play(&mut self, at: usize, mover: usize) {
        let mut totals = self.totals;
        self.history.push((self.changed.len(), totals));
        self.changed.push(self.squares[at]);
        for (side, totals) in totals.iter_mut().enumerate() {
            totals.replace(std::mem::take(&mut self.squares[at].worths[side]), Worth::default());
            self.classes[side][at] = class::QUIET;
        }
        self.key ^= Key::of(&[at as u64], mover as u64).0;
        self.flip(at, 1 - mover);
        self.spread::<0>(at, &mut totals);
        self.spread::<1>(at, &mut totals);
        self.spread::<2>(at, &mut totals);
        self.spread::<3>(at, &mut totals);
        self.totals = totals;
    }

    #[inline(always)]
    fn spread<const DIRECTION: usize>(&mut self, at: usize, totals: &mut [Totals; 2]) {
        let (line, bit) = locate(at as u16, DIRECTION);
        let closed = self.closed[DIRECTION][line];
        for near in ones((!(closed[0] | closed[1]) & 0x7ff << bit) >> 5) {
            let at = usize::from(point_at(DIRECTION, line, near));
            self.changed.push(self.squares[at % SIZE]);
            self.update(at, DIRECTION, closed, near, totals);
        }
    }

    pub fn undo(&mut self, at: usize, mover: usize) {
        let (start, totals) = self.history.pop().unwrap_or_default();
        for square in &self.changed[start..] {
            let at = usize::from(square.at) % SIZE;
            (self.squares[at], self.classes[0][at], self.classes[1][at]) =
                (*square, square.worths[0].class, square.worths[1].class);
        }
        self.changed.truncate(start);
        self.totals = totals;
        self.key ^= Key::of(&[at as u64], mover as u64).0;
        self.flip(at, 1 - mover);
    }

    /// The cells where `side` makes a four or more.
    pub fn fours(&self, side: usize) -> impl Iterator<Item = usize> {
        let first = self.span.start / 8;
        let words = self.classes[side].as_chunks::<8>().0[first..self.span.end.div_ceil(8)]
            .iter()
            .enumerate();
        words.flat_map(move |(word, bytes)| {
            ones(u64::from_le_bytes(*bytes) & 0x8080_8080_8080_8080)
                .map(move |bit| 8 * (first + word) + bit as usize / 8)
        })
    }

    pub fn five(&self, side: usize) -> usize {
        self.fours(side).find(|&at| self.classes[side][at] == class::FIVE).unwrap_or(0)
    }

    pub fn urgency(&self, at: usize, mover: usize) -> i32 {
        let worths = &self.squares[at % SIZE].worths;
        5 * i32::from(worths[mover].urgency) + 4 * i32::from(worths[1 - mover].urgency)
    }

    pub fn evaluate(&self, mover: usize) -> i32 {
        ((self.totals[mover].values[0] - self.totals[1 - mover].values[1]) / 4).clamp(-8000, 8000)
    }
}
