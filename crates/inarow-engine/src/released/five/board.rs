//! A five-in-a-row board that keeps, for each empty cell, the shapes that a stone there would make.

use super::network::{FEATURES, Features, Tables, VALUE_UNIT, head_layers};
use super::shapes::{CODES, Cross, Shapes, class};
use inarow_base::bits::ones;
use inarow_base::simd::{Level, dispatch, f32x16, i16x32, prelude::*};
use inarow_game::geometry::{locate, point, point_at};
use inarow_game::prelude::*;
use inarow_game::{Cell, Player, Position};
use inarow_search::network::Row;
use inarow_search::table::Key;

pub(super) const SIZE: usize = 1024;
/// The urgency of a cell that is taken, forbidden, or in line with no stone.
pub(super) const NO_MOVE: i16 = -16_000;

pub(super) fn index(cell: Cell) -> usize {
    point(cell).into()
}

/// An empty cell as it was before a move, for each player.
#[derive(Clone, Copy, Default)]
struct Square {
    crosses: [Cross; 2],
    shapes: [u16; 2],
    urgencies: [i16; 2],
    at: u16,
}

/// For one player, how many empty cells would make each.
#[derive(Clone, Copy, Default)]
pub(super) struct Totals {
    pub fives: i16,
    pub open_fours: i16,
}

impl Totals {
    #[inline(always)]
    fn replace(&mut self, old: Cross, new: Cross) {
        self.fives += i16::from(new.class() == class::FIVE) - i16::from(old.class() == class::FIVE);
        self.open_fours +=
            i16::from(new.class() == class::OPEN_FOUR) - i16::from(old.class() == class::OPEN_FOUR);
    }
}

/// What a move replaced.
#[derive(Clone, Copy)]
struct Earlier {
    squares: [Square; 41],
    count: usize,
    totals: [Totals; 2],
    sums: [Features; 2],
}

/// The sums and totals while a move is made, in registers.
struct Running<S: Simd> {
    sums: [f32x16<S>; 2],
    totals: [Totals; 2],
}

/// What is known of each cell, for each player.
pub(super) struct Cells {
    /// The shapes in the four directions, as digits in base 16.
    shapes: [[u16; 2]; SIZE],
    pub crosses: [[Cross; 2]; SIZE],
    pub classes: [[u8; SIZE]; 2],
    /// How likely each move is to be the best.
    pub urgencies: [[i16; SIZE]; 2],
}

impl Cells {
    #[inline(always)]
    fn get(&self, at: usize) -> Square {
        let urgencies = [self.urgencies[0][at], self.urgencies[1][at]];
        Square { crosses: self.crosses[at], shapes: self.shapes[at], urgencies, at: at as u16 }
    }

    #[inline(always)]
    fn set(&mut self, square: &Square) {
        let at = usize::from(square.at) % SIZE;
        (self.shapes[at], self.crosses[at]) = (square.shapes, square.crosses);
        for side in 0..2 {
            self.classes[side][at] = square.crosses[side].class();
            self.urgencies[side][at] = square.urgencies[side];
        }
    }

    /// Gives a cell new shapes, and brings all that follows from them up to date.
    #[inline(always)]
    fn reshape<S: Simd>(
        &mut self,
        at: usize,
        shapes: [u16; 2],
        reader: Reader,
        running: &mut Running<S>,
    ) {
        let cross = |side: usize| reader.shapes[side].crosses[usize::from(shapes[side])];
        let (old, crosses) = (self.crosses[at], [cross(0), cross(1)]);
        let likings = [
            reader.tables.urgencies[crosses[0].blend()],
            reader.tables.urgencies[crosses[1].blend()],
        ];
        let mut urgencies = [NO_MOVE; 2];
        for side in 0..2 {
            let simd = running.sums[side].simd;
            let (new, gone) = (
                &reader.tables.features[crosses[side].blend()],
                &reader.tables.features[old[side].blend()],
            );
            running.sums[side] +=
                f32x16::from_slice(simd, &new.0) - f32x16::from_slice(simd, &gone.0);
            running.totals[side].replace(old[side], crosses[side]);
            let playable = (crosses[0].blend() | crosses[1].blend() != 0)
                & (crosses[side].class() != class::FOUL);
            urgencies[side] = std::hint::select_unpredictable(
                playable,
                likings[side][0] + likings[1 - side][1],
                NO_MOVE,
            );
        }
        self.set(&Square { crosses, shapes, urgencies, at: at as u16 });
    }
}

/// The tables that a board is read with.
#[derive(Clone, Copy)]
struct Reader<'a> {
    tables: &'a Tables,
    shapes: [&'static Shapes; 2],
}

impl Reader<'_> {
    /// `shapes` with those along `direction` read anew, for the empty cell that is `bit` of the line `closed`.
    #[inline(always)]
    fn read(self, shapes: [u16; 2], direction: usize, closed: [u64; 2], bit: u32) -> [u16; 2] {
        let code = |cells: u64| CODES[(cells >> bit) as usize % 2048];
        let read = |side: usize| {
            let code = code(closed[1 - side] & !closed[side]) + 2 * code(closed[side]);
            shapes[side] & !(15 << (4 * direction))
                | u16::from(self.shapes[side].lines[usize::from(code)]) << (4 * direction)
        };
        [read(0), read(1)]
    }
}

/// Cells are numbered `32 * row + col`.
pub(super) struct Board<'a> {
    level: Level,
    reader: Reader<'a>,
    /// 1 for a player who has fouls.
    fouls: [usize; 2],
    /// The cells of a line whose shapes a stone at bit 5 can change.
    reach: u64,
    rows: usize,
    /// For each direction and line: what is closed to each player, the edge included, moved up five bits.
    closed: [[[u64; 2]; 64]; 4],
    pub cells: Box<Cells>,
    pub totals: [Totals; 2],
    /// Each player's features over all empty cells.
    sums: [Features; 2],
    /// One for each move on the board, and then spare ones.
    history: Vec<Earlier>,
    moves: usize,
    pub key: u64,
}

impl<'a> Board<'a> {
    pub fn new(position: &Position, tables: &'a Tables) -> Board<'a> {
        let (rules, players) = (position.rules(), [Player::A, Player::B]);
        let exact = |player| !rules.run_wins(player, 6, || false);
        let shapes = players.map(|player| Shapes::get(exact(player), rules.has_fouls(player)));
        let mut board = Board {
            level: Level::new(),
            reader: Reader { tables, shapes },
            fouls: players.map(|player| rules.has_fouls(player).into()),
            // The fifth cell matters only where an overline does not win.
            reach: if exact(Player::A) { 0x7ff } else { 0x3fe },
            rows: rules.rows() as usize,
            closed: [[[!0; 2]; 64]; 4],
            cells: Box::new(Cells {
                shapes: [[0; 2]; SIZE],
                crosses: [[Cross::default(); 2]; SIZE],
                classes: [[0; SIZE]; 2],
                urgencies: [[NO_MOVE; SIZE]; 2],
            }),
            totals: Default::default(),
            sums: Default::default(),
            history: Vec::new(),
            moves: 0,
            key: 0,
        };
        for cell in rules.cells() {
            [0, 1]
                .into_iter()
                .filter(|&side| position.get(cell).is_none_or(|owner| owner.index() == side))
                .for_each(|side| board.flip(index(cell), side));
        }
        dispatch!(board.level, simd => {
            let mut running = board.running(simd);
            for at in position.empty_cells().map(index) {
                let shapes = (0..4).fold([0; 2], |shapes, direction| {
                    let (line, bit) = locate(at as u16, direction);
                    board.reader.read(shapes, direction, board.closed[direction][line], bit)
                });
                board.cells.reshape(at, shapes, board.reader, &mut running);
            }
            board.settle(running);
        });
        board
    }

    #[inline(always)]
    fn running<S: Simd>(&self, simd: S) -> Running<S> {
        Running {
            sums: [self.sums[0].0.simd_into(simd), self.sums[1].0.simd_into(simd)],
            totals: self.totals,
        }
    }

    #[inline(always)]
    fn settle<S: Simd>(&mut self, Running { sums, totals }: Running<S>) {
        (self.sums, self.totals) = ([Features(*sums[0]), Features(*sums[1])], totals);
    }

    /// Closes a cell to `side`, or opens it.
    #[inline(always)]
    fn flip(&mut self, at: usize, side: usize) {
        for direction in 0..4 {
            let (line, bit) = locate(at as u16, direction);
            self.closed[direction][line][side] ^= 32 << bit;
        }
    }

    pub fn play(&mut self, at: usize, mover: usize) {
        if self.moves == self.history.len() {
            let (totals, sums) = Default::default();
            self.history.push(Earlier { squares: [Square::default(); 41], count: 0, totals, sums });
        }
        self.key ^= Key::stone(at as u16, [Player::A, Player::B][mover]).0;
        self.flip(at, 1 - mover);
        dispatch!(self.level, simd => {
            let (mut running, reader, at) = (self.running(simd), self.reader, at % SIZE);
            let (cells, earlier) = (&mut *self.cells, &mut self.history[self.moves]);
            (earlier.totals, earlier.sums, earlier.squares[0]) = (self.totals, self.sums, cells.get(at));
            cells.reshape(at, [0; 2], reader, &mut running);
            let mut count = 1;
            for direction in 0..4 {
                let (line, bit) = locate(at as u16, direction);
                let closed = self.closed[direction][line];
                for bit in ones((!(closed[0] | closed[1]) & self.reach << bit) >> 5) {
                    let near = usize::from(point_at(direction, line, bit)) % SIZE;
                    earlier.squares[count] = cells.get(near);
                    cells.reshape(near, reader.read(cells.shapes[near], direction, closed, bit), reader, &mut running);
                    count += 1;
                }
            }
            earlier.count = count;
            self.settle(running);
        });
        self.moves += 1;
    }

    pub fn undo(&mut self, at: usize, mover: usize) {
        self.moves -= 1;
        let earlier = &self.history[self.moves];
        earlier.squares[..earlier.count].iter().for_each(|square| self.cells.set(square));
        (self.totals, self.sums) = (earlier.totals, earlier.sums);
        self.key ^= Key::stone(at as u16, [Player::A, Player::B][mover]).0;
        self.flip(at, 1 - mover);
    }

    /// The cells where `side` makes a four or more.
    pub fn fours(&self, side: usize) -> impl Iterator<Item = usize> {
        let words = self.cells.classes[side].as_chunks::<8>().0[..4 * self.rows].iter().enumerate();
        words.flat_map(move |(word, bytes)| {
            ones(u64::from_le_bytes(*bytes) & 0x8080_8080_8080_8080)
                .map(move |bit| 8 * word + bit as usize / 8)
        })
    }

    pub fn five(&self, side: usize) -> usize {
        self.fours(side).find(|&at| self.cells.classes[side][at] == class::FIVE).unwrap_or(0)
    }

    /// Visits the moves of `mover` whose urgency is within `margin` of the greatest.
    #[inline(always)]
    pub fn each_likely(&self, mover: usize, margin: i16, mut visit: impl FnMut(usize)) {
        let rows = &self.cells.urgencies[mover].as_chunks::<32>().0[..self.rows];
        dispatch!(self.level, simd => {
            let mut most = i16x32::splat(simd, NO_MOVE);
            for row in rows {
                most = most.max(i16x32::from_slice(simd, row));
            }
            let least = (most.reduce_max() - margin).max(NO_MOVE);
            for (number, row) in rows.iter().enumerate() {
                for col in ones(i16x32::from_slice(simd, row).simd_gt(least).to_bitmask()) {
                    visit(32 * number + col as usize);
                }
            }
        });
    }

    /// Which of the network's biases applies with `mover` to move.
    pub fn bias(&self, mover: usize) -> usize {
        self.fouls[mover] + 2 * self.fouls[1 - mover]
    }

    pub fn evaluate(&self, mover: usize) -> i32 {
        let (mut sums, bias) = (Row::ZERO, self.bias(mover));
        sums.0[..FEATURES].copy_from_slice(&self.sums[mover].0);
        sums.0[FEATURES..].copy_from_slice(&self.sums[1 - mover].0);
        let odds = dispatch!(self.level, simd => head_layers(simd, &self.reader.tables.weights, bias, &sums).1);
        ((odds * VALUE_UNIT) as i32).clamp(-8000, 8000)
    }
}

#[test]
fn playing_and_undoing_leave_what_a_fresh_board_has() {
    let mut random = fastrand::Rng::with_seed(1);
    for spec in ["freestyle:32", "standard:9", "renju", "32,6,5"] {
        let mut position = Position::new(spec.parse().unwrap());
        let mut board = Board::new(&position, Tables::trained());
        while let Some(mover) =
            position.turn().filter(|_| position.stones() < 60).map(Player::index)
        {
            let moves: Vec<Cell> = position.legal_moves().collect();
            let [tried, cell] = [(); 2].map(|()| moves[random.usize(..moves.len())]);
            board.play(index(tried), mover);
            board.undo(index(tried), mover);
            board.play(index(cell), mover);
            position = position.after(cell);
            let fresh = Board::new(&position, Tables::trained());
            assert!(board.cells.classes == fresh.cells.classes, "{spec}");
            assert!(board.cells.urgencies == fresh.cells.urgencies, "{spec}");
            assert!(board.evaluate(mover).abs_diff(fresh.evaluate(mover)) <= 1, "{spec}");
        }
    }
}
