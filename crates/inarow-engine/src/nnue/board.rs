//! A board that knows, for each empty cell, what a stone of either side would make there.
//!
//! Sides are 0 for A and 1 for B. Each stone leaves a log of what it changed. That serves to take
//! it back, and lets the evaluation catch up only when it is asked.

use super::code::{self, Code, PLACES, REACH};
use super::lines::{Lines, Window};
use super::patterns::{Family, Pattern, Patterns};
use super::shapes::Shape;
use super::shapes::class::{self, Class};
use super::threat_counts::ThreatCounts;
use crate::memory::POINTS;
use inarow_base::accelerated;
use inarow_base::bits::ones;
use inarow_base::simd::{Level, dispatch, prelude::*, u8x64};
use inarow_base::table::Key;
use inarow_game::geometry::{Point, STRIDES, cell, point};
use inarow_game::prelude::*;
use inarow_game::{Player, Position, renju};

/// Part of the key, by the side to move and by whether it is in the middle of its turn.
const TURN_KEYS: [[Key; 2]; 2] = [
    [Key(0, 0), Key(0x3c6e_f372_fe94_f82b, 0xa54f_f53a_5f1d_36f1)],
    [
        Key(0x6a09_e667_f3bc_c908, 0xbb67_ae85_84ca_a73b),
        Key(0x510e_527f_ade6_82d1, 0x9b05_688c_2b3e_6c1f),
    ],
];

/// A stone changes at most this many cells.
const MOST_CHANGES: usize = 4 * 2 * REACH;

/// An empty cell. A taken one stays as it was before.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Square {
    codes: [Code; 4],
    features: [u16; 4],
    /// For each side, the shapes in the four directions as digits in base 16.
    shapes: [u16; 2],
    /// One more than the place of its last change in the log, or 0 if it has had none.
    version: u32,
}

/// One line of an empty cell, before a stone came near.
#[derive(Clone, Copy, Default)]
pub struct Change {
    /// The line's feature before, and after.
    pub features: [u16; 2],
    /// The cell's shapes before, and after.
    pub shapes: [[u16; 2]; 2],
    pub version: u32,
    code: Code,
    point: Point,
    classes: [Class; 2],
    direction: u8,
}

#[derive(Clone, Copy)]
struct Turn {
    mover: usize,
    /// Whether the side has one stone left of two.
    is_half_over: bool,
}

impl Turn {
    fn of(position: &Position) -> Turn {
        let is_half_over = position.stones_left() < position.rules().stones_per_turn();
        Turn { mover: position.mover().index(), is_half_over }
    }

    #[inline(always)]
    fn after_stone(self, family: Family) -> Turn {
        let goes_on = family == Family::Six && !self.is_half_over;
        Turn { mover: self.mover ^ usize::from(!goes_on), is_half_over: goes_on }
    }

    #[inline(always)]
    fn key(self) -> Key {
        TURN_KEYS[self.mover % 2][usize::from(self.is_half_over)]
    }
}

/// A stone, with what it replaced.
#[derive(Clone, Copy)]
pub struct Stone {
    /// No other stone that this board has had shares it.
    pub serial: u64,
    pub point: Point,
    /// Where its changes start and end in the log.
    pub changes: (usize, usize),
    turn: Turn,
    classes: [Class; 2],
    threat_counts: [ThreatCounts; 2],
    key: Key,
}

#[derive(Clone)]
pub struct Board {
    pub patterns: &'static Patterns,
    level: Level,
    /// The places of a window at which a stone can change the cell's shapes.
    reach: u64,
    /// How many pairs of rows there are.
    row_pairs: usize,
    lines: Lines,
    squares: Box<[Square; POINTS]>,
    classes: Box<[[Class; POINTS]; 2]>,
    threat_counts: [ThreatCounts; 2],
    turn: Turn,
    key: Key,
    stones: Vec<Stone>,
    /// The changes of all stones, and then spare room.
    log: Vec<Change>,
    serial: u64,
}

/// The point at a place of the window around `centre`.
#[inline(always)]
fn at_place(centre: Point, direction: usize, place: usize) -> usize {
    let offset = place.wrapping_sub(REACH).wrapping_mul(STRIDES[direction]);
    usize::from(centre).wrapping_add(offset) % POINTS
}

#[inline(always)]
fn with_shape(shapes: u16, direction: usize, shape: u8) -> u16 {
    shapes & !(15 << (4 * direction)) | u16::from(shape) << (4 * direction)
}

impl Board {
    pub fn new(position: &Position) -> Board {
        let rules = position.rules();
        let patterns = Patterns::of(&rules);
        // The fifth cell matters only to a six, or where it can spoil a five.
        let sees_ends = rules.k() > 5 || patterns.traits.exact || patterns.traits.closable;
        let mut board = Board {
            patterns,
            level: Level::new(),
            reach: if sees_ends { 0b111_1101_1111 } else { 0b011_1101_1110 },
            row_pairs: rules.rows().div_ceil(2) as usize,
            lines: Lines::new(rules.cells()),
            squares: Box::new([Square::default(); POINTS]),
            classes: Box::new([[class::IDLE; POINTS]; 2]),
            threat_counts: Default::default(),
            turn: Turn::of(position),
            key: Key::default(),
            stones: Vec::new(),
            log: Vec::new(),
            serial: 0,
        };
        rules.cells().for_each(|cell| board.clear(point(cell)));
        for player in [Player::A, Player::B] {
            position.each_stone(player, |cell| board.place(point(cell), player.index()));
        }
        board
    }

    /// Sets up a cell of the empty board.
    fn clear(&mut self, point: Point) {
        let square = &mut self.squares[usize::from(point)];
        for direction in 0..4 {
            let empty = self.lines.empty_around(point, direction);
            let before = (empty % (1 << REACH)).count_ones() as usize;
            let after = (empty >> (REACH + 1)).count_ones() as usize;
            square.codes[direction] = code::empty_line(before, after);

            let pattern = self.patterns.get(square.codes[direction]);
            for (shapes, shape) in square.shapes.iter_mut().zip(pattern.shapes) {
                *shapes = with_shape(*shapes, direction, shape);
            }
        }
    }

    pub fn play(&mut self, point: Point) {
        self.place(point, self.turn.mover);
        self.turn = self.turn.after_stone(self.family());
    }

    /// Hands a whole turn to the other side. A second pass takes the first back.
    pub fn pass(&mut self) {
        self.turn.mover ^= 1;
    }

    fn place(&mut self, point: Point, side: usize) {
        let at = usize::from(point) % POINTS;
        let start = self.stones.last().map_or(0, |stone| stone.changes.1);
        if self.log.len() < start + MOST_CHANGES {
            self.log.resize(start + MOST_CHANGES, Change::default());
        }
        self.serial += 1;
        let mut stone = Stone {
            serial: self.serial,
            point,
            changes: (start, start),
            turn: Turn { mover: side, ..self.turn },
            classes: [self.classes[0][at], self.classes[1][at]],
            threat_counts: self.threat_counts,
            key: self.key,
        };

        stone.changes.1 += accelerated! { self.tell_neighbours(point, side, start) };
        for side in 0..2 {
            self.threat_counts[side].replace(stone.classes[side], class::IDLE);
            self.classes[side][at] = class::IDLE;
        }
        self.lines.flip(point, side);
        self.key = self.key.plus(Key::stone(point, side));
        self.stones.push(stone);
    }

    /// Brings the empty cells in line with a new stone up to date, and logs them from `start` on.
    /// Returns their number.
    #[inline(always)]
    fn tell_neighbours(&mut self, stone: Point, side: usize, start: usize) -> usize {
        // One loop over all four lines has one end for the processor to guess, and not four.
        let line = |direction| {
            (self.lines.empty_around(stone, direction) & self.reach) << (16 * direction)
        };
        let neighbours = line(0) | line(1) | line(2) | line(3);

        let count = neighbours.count_ones() as usize;

        // Short loops that each miss the cache once, so that the misses overlap.
        let patterns = self.patterns;
        let squares = &mut *self.squares;
        let mut news = [(0, 0, Pattern::default()); MOST_CHANGES];
        for (bit, new) in ones(neighbours).zip(&mut news) {
            let direction = bit as usize / 16 % 4;
            let place = bit as usize % 16;
            let at = at_place(stone, direction, place);
            let added = code::stone(side, (PLACES - 1).wrapping_sub(place));
            let code = squares[at].codes[direction] + added;
            *new = ((4 * at + direction) as u32, code, patterns.get(code));
        }

        let classes = &mut *self.classes;
        let log = &mut self.log[start..start + count];
        for (index, (change, &(line, code, pattern))) in log.iter_mut().zip(&news).enumerate() {
            let at = line as usize / 4 % POINTS;
            let direction = line as usize % 4;
            let square = &mut squares[at];
            let shapes =
                [0, 1].map(|side| with_shape(square.shapes[side], direction, pattern.shapes[side]));
            *change = Change {
                features: [square.features[direction], pattern.feature],
                shapes: [square.shapes, shapes],
                version: square.version,
                code: square.codes[direction],
                point: at as Point,
                classes: [classes[0][at], classes[1][at]],
                direction: direction as u8,
            };
            square.codes[direction] = code;
            square.features[direction] = pattern.feature;
            square.version = (start + index + 1) as u32;
            square.shapes = shapes;
        }

        let mut threat_counts = self.threat_counts;
        let tables = patterns.classes;
        for change in &*log {
            let at = usize::from(change.point) % POINTS;
            for side in 0..2 {
                let class = tables[side][usize::from(change.shapes[1][side])];
                classes[side][at] = class;
                threat_counts[side].replace(change.classes[side], class);
            }
        }
        self.threat_counts = threat_counts;
        count
    }

    /// Takes back the last stone.
    pub fn undo(&mut self) {
        let Some(stone) = self.stones.pop() else { return };
        let squares = &mut *self.squares;
        let classes = &mut *self.classes;
        let mut restore_classes = |at: usize, earlier: [Class; 2]| {
            classes[0][at] = earlier[0];
            classes[1][at] = earlier[1];
        };
        for change in &self.log[stone.changes.0..stone.changes.1] {
            let at = usize::from(change.point) % POINTS;
            let square = &mut squares[at];
            square.codes[usize::from(change.direction) % 4] = change.code;
            square.features[usize::from(change.direction) % 4] = change.features[0];
            square.shapes = change.shapes[0];
            square.version = change.version;
            restore_classes(at, change.classes);
        }
        restore_classes(usize::from(stone.point) % POINTS, stone.classes);

        self.lines.flip(stone.point, stone.turn.mover);
        self.threat_counts = stone.threat_counts;
        self.key = stone.key;
        self.turn = stone.turn;
    }

    pub fn mover(&self) -> usize {
        self.turn.mover % 2
    }

    pub fn other(&self) -> usize {
        1 - self.mover()
    }

    pub fn is_mid_turn(&self) -> bool {
        self.turn.is_half_over
    }

    pub fn family(&self) -> Family {
        self.patterns.traits.family
    }

    /// Makes its keys differ from those of another board in the same position.
    pub fn salt(&mut self, salt: Key) {
        self.key = self.key.plus(salt);
    }

    pub fn key(&self) -> Key {
        self.key.plus(self.turn.key())
    }

    /// The key that a new board of `position` has.
    pub fn key_of(position: &Position) -> Key {
        position.stones_key().plus(Turn::of(position).key())
    }

    pub fn key_after(&self, point: Point) -> Key {
        let key = self.key.plus(Key::stone(point, self.mover()));
        key.plus(self.turn.after_stone(self.family()).key())
    }

    pub fn threat_counts(&self, side: usize) -> ThreatCounts {
        self.threat_counts[side]
    }

    #[inline(always)]
    pub fn class(&self, side: usize, point: Point) -> Class {
        self.classes[side][usize::from(point) % POINTS]
    }

    /// Oldest first.
    pub fn stones(&self) -> &[Stone] {
        &self.stones
    }

    pub fn changes(&self, stone: &Stone) -> &[Change] {
        &self.log[stone.changes.0..stone.changes.1]
    }

    /// The empty cells that are in line with a stone, and near it.
    pub fn near(&self, stone: &Stone) -> impl Iterator<Item = Point> {
        self.changes(stone).iter().map(|change| change.point)
    }

    #[inline(always)]
    pub fn version(&self, point: Point) -> usize {
        self.squares[usize::from(point) % POINTS].version as usize
    }

    /// The features of the four lines through an empty cell.
    #[cfg(any(test, feature = "training"))]
    pub fn features(&self, point: Point) -> [u16; 4] {
        self.squares[usize::from(point)].features
    }

    /// The shapes that `side` has on them.
    #[cfg(any(test, feature = "training"))]
    pub fn shapes(&self, side: usize, point: Point) -> u16 {
        self.squares[usize::from(point)].shapes[side]
    }

    /// Whether the side to move must not play on the empty `point`.
    #[inline(always)]
    pub fn is_forbidden(&mut self, point: Point) -> bool {
        match self.class(self.mover(), point) {
            class::FOUL => true,
            class::SUSPECT => renju::foul(&mut self.lines, cell(point)).is_some(),
            _ => false,
        }
    }

    /// Visits the cells where A has at least the first class, or B at least the second.
    #[inline(always)]
    pub fn each_of_either(&self, least: [Class; 2], mut visit: impl FnMut(Point)) {
        let [of_a, of_b] = [0, 1].map(|side| self.classes[side].as_chunks::<64>().0);
        dispatch!(self.level, simd => {
            for (pair, (of_a, of_b)) in of_a.iter().zip(of_b).take(self.row_pairs).enumerate() {
                let found = u8x64::from_slice(simd, of_a).simd_ge(least[0])
                    | u8x64::from_slice(simd, of_b).simd_ge(least[1]);
                for bit in ones(found.to_bitmask()) {
                    visit(64 * pair as Point + bit as Point);
                }
            }
        });
    }

    /// Visits the cells where `side` has at least this class.
    #[inline(always)]
    pub fn each_of(&self, side: usize, least: Class, visit: impl FnMut(Point)) {
        let mut both = [Class::MAX; 2];
        both[side] = least;
        self.each_of_either(both, visit);
    }

    /// Visits the windows that hold at least two stones of `side`, and none of the other's.
    #[inline(always)]
    pub fn each_window(&self, side: usize, visit: impl FnMut(Window)) {
        match self.family() {
            Family::Five => self.lines.each_window(side, 5, visit),
            Family::Six => self.lines.each_window(side, 6, visit),
        }
    }

    /// One of the cells where `side` has at least this class. There must be one.
    pub fn any_of(&self, side: usize, least: Class) -> Point {
        let mut found = 0;
        self.each_of(side, least, |point| found = point);
        found
    }

    /// Visits the cells on which the side to move brings the other's class at `threat` below
    /// `danger`, which is a five or an open four.
    #[inline(always)]
    pub fn each_defence(&self, threat: Point, danger: Class, mut visit: impl FnMut(Point)) {
        visit(threat);
        if danger == class::FIVE && !self.patterns.traits.closable {
            return;
        }

        let attacker = self.other();
        let square = &self.squares[usize::from(threat) % POINTS];
        let shapes = square.shapes[attacker];
        for direction in (0..4).filter(|line| shapes >> (4 * line) & 15 >= Shape::Four as u16) {
            for place in ones(self.lines.empty_around(threat, direction) & self.reach) {
                let code = square.codes[direction] + code::stone(self.mover(), place as usize);
                let left = with_shape(shapes, direction, self.patterns.get(code).shapes[attacker]);
                if self.patterns.classes[attacker][usize::from(left)] < danger {
                    visit(at_place(threat, direction, place as usize) as Point);
                }
            }
        }
    }
}
