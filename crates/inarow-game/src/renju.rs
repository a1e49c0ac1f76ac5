//! Renju's forbidden moves, by the RIF rules.
//!
//! A stone is judged from its four lines. Each is read as a window of eleven cells, with the stone
//! at bit 5: that is as far as a five through it, and the cells that would lengthen that five, reach.

use crate::cell::CellExt;
use crate::cell::{Cell, Player};
use crate::grid::Store;
use crate::outcome::Reason;
use crate::rules::Rules;
use hashbrown::HashSet;

const CENTRE: u32 = 1 << 5;

/// Black's stones and the empty cells of a window.
#[derive(Clone, Copy)]
pub struct Window {
    pub black: u32,
    pub empty: u32,
}

/// A board on which black stones can be tried.
pub trait Trial {
    fn window(&self, cell: Cell, direction: usize) -> Window;
    fn set(&mut self, cell: Cell, black: bool);
}

impl Window {
    /// The length of black's run through the centre.
    #[inline]
    fn run(self) -> u32 {
        (self.black >> 5).trailing_ones() + (self.black << 27).leading_ones()
    }

    /// The empty cells that would make exactly five through the centre.
    #[inline]
    fn five_points(self) -> u32 {
        (1..=5).fold(0, |points, start| {
            let gaps = 0b11111 << start & !self.black;
            let exact = self.black & 0b1000001 << (start - 1) == 0;
            points | if gaps.is_power_of_two() && exact { gaps & self.empty } else { 0 }
        })
    }

    /// How many fours pass through the centre. A straight four has two ways to five, but is one four.
    #[inline]
    fn fours(self) -> u32 {
        let points = self.five_points();
        if points & points >> 5 != 0 { 1 } else { points.count_ones() }
    }

    /// The empty cells that would make a straight four through the centre.
    #[inline]
    fn straight_four_points(self) -> u32 {
        (2..=5).fold(0, |points, start| {
            let gaps = 0b1111 << start & !self.black;
            let ends = 0b100001 << (start - 1);
            let open = self.empty & ends == ends && self.black & 0b10000001 << (start - 2) == 0;
            points | if gaps.is_power_of_two() && open { gaps & self.empty } else { 0 }
        })
    }
}

/// What a stone's own lines say about it.
enum Shape {
    Five,
    Foul(Reason),
    Quiet,
    /// Two or more lines look like threes. These are the points that would make them straight fours.
    Threes([u32; 4]),
}

fn shape(board: &impl Trial, cell: Cell) -> Shape {
    let with_stone = |direction| {
        let window = board.window(cell, direction);
        Window { black: window.black | CENTRE, empty: window.empty & !CENTRE }
    };
    let windows = [with_stone(0), with_stone(1), with_stone(2), with_stone(3)];
    if windows.iter().any(|window| window.run() == 5) {
        Shape::Five
    } else if windows.iter().any(|window| window.run() > 5) {
        Shape::Foul(Reason::Overline)
    } else if windows.iter().map(|window| window.fours()).sum::<u32>() > 1 {
        Shape::Foul(Reason::DoubleFour)
    } else {
        let mut points = [0; 4];
        for (points, window) in points.iter_mut().zip(windows) {
            *points = window.straight_four_points();
        }
        if points.iter().filter(|&&points| points != 0).count() > 1 {
            Shape::Threes(points)
        } else {
            Shape::Quiet
        }
    }
}

/// A stone on the board whose apparent threes are being tested.
struct Suspect {
    cell: Cell,
    untried: [u32; 4],
    threes: usize,
    /// The direction of the point being tried.
    direction: usize,
}

impl Suspect {
    /// The next point that could prove a three; `None` once the verdict is clear.
    fn next_point(&mut self) -> Option<Cell> {
        let possible = self.untried.iter().filter(|&&points| points != 0).count();
        if self.threes > 1 || self.threes + possible < 2 {
            return None;
        }
        self.direction = self.untried.iter().position(|&points| points != 0)?;
        let points = &mut self.untried[self.direction];
        let bit = points.trailing_zeros();
        *points &= *points - 1;
        Some(self.cell.step(self.direction, bit as i32 - 5))
    }

    fn confirm_three(&mut self) {
        self.threes += 1;
        self.untried[self.direction] = 0;
    }
}

/// The foul that a black stone on the empty `cell` would be. A five is never one.
pub fn foul(board: &mut impl Trial, cell: Cell) -> Option<Reason> {
    match shape(board, cell) {
        Shape::Five | Shape::Quiet => None,
        Shape::Foul(reason) => Some(reason),
        Shape::Threes(points) => {
            is_double_three(board, cell, points).then_some(Reason::DoubleThree)
        }
    }
}

/// Whether the verdict on a black stone at `cell` depends on more than its own four lines.
pub fn looks_like_double_three(board: &impl Trial, cell: Cell) -> bool {
    matches!(shape(board, cell), Shape::Threes(_))
}

/// A three counts only if a stone that is neither forbidden nor a five makes it a straight four.
/// That stone may look like a double three itself, to any depth, so the stack is our own.
fn is_double_three(board: &mut impl Trial, cell: Cell, untried: [u32; 4]) -> bool {
    let mut waiting = Vec::new();
    let mut suspect = Suspect { cell, untried, threes: 0, direction: 0 };
    board.set(cell, true);
    loop {
        if let Some(cell) = suspect.next_point() {
            match shape(board, cell) {
                Shape::Five | Shape::Foul(_) => {}
                Shape::Quiet => suspect.confirm_three(),
                Shape::Threes(untried) => {
                    board.set(cell, true);
                    waiting.push(std::mem::replace(
                        &mut suspect,
                        Suspect { cell, untried, threes: 0, direction: 0 },
                    ));
                }
            }
            continue;
        }
        board.set(suspect.cell, false);
        let forbidden = suspect.threes > 1;
        let Some(earlier) = waiting.pop() else { return forbidden };
        suspect = earlier;
        if !forbidden {
            suspect.confirm_three();
        }
    }
}

/// For the nine cells around a stone: in the low byte the five-cell spans that hold three or more
/// set bits, and in the high byte those that hold none. Bit 7 tells of five or more bits in all.
const SPANS: [u16; 512] = {
    let mut table = [0; 512];
    let mut cells = 0usize;
    while cells < 512 {
        let mut start = 0;
        while start < 5 {
            let stones = (cells >> start & 0b11111).count_ones();
            table[cells] |= ((stones >= 3) as u16) << start | ((stones == 0) as u16) << (8 + start);
            start += 1;
        }
        table[cells] |= ((cells.count_ones() >= 5) as u16) << 7;
        cells += 1;
    }
    table
};

/// [`foul`] on a store. Few stones get past the first test: a foul needs three black stones in an
/// unblocked span on two lines, or five within reach on one.
#[inline(always)]
pub fn foul_on(store: &impl Store, rules: &Rules, cell: Cell) -> Option<Reason> {
    let mut weight = 0;
    for direction in 0..4 {
        let spans = |player, stone| {
            SPANS[((store.window(rules, cell, direction, player) | stone) >> 1) as usize % 512]
        };
        let black = spans(Player::A, CENTRE);
        weight += u16::from(black & spans(Player::B, 0) >> 8 != 0) + (black >> 6 & 2);
    }
    if weight < 2 { None } else { foul_on_slowly(store, rules, cell) }
}

#[inline(never)]
fn foul_on_slowly(store: &impl Store, rules: &Rules, cell: Cell) -> Option<Reason> {
    foul(&mut Overlay { store, rules, tried: HashSet::new() }, cell)
}

/// Trial stones on top of a store that must not change.
struct Overlay<'a, S> {
    store: &'a S,
    rules: &'a Rules,
    tried: HashSet<Cell>,
}

impl<S: Store> Trial for Overlay<'_, S> {
    #[inline(always)]
    fn window(&self, cell: Cell, direction: usize) -> Window {
        let mut black = self.store.window(self.rules, cell, direction, Player::A);
        if !self.tried.is_empty() {
            black |= crate::grid::gather(cell, direction, |cell| self.tried.contains(&cell));
        }
        // How far the window reaches before and after the stone, within the board.
        let (down, right) = crate::cell::DIRECTIONS[direction];
        let room = |step: i32, at: u32, size: u32| match step {
            0 => (5, 5),
            1 => (at.min(5), (size - 1 - at).min(5)),
            _ => ((size - 1 - at).min(5), at.min(5)),
        };
        let (rows, cols) =
            (room(down, cell.row, self.rules.rows()), room(right, cell.col, self.rules.cols()));
        let inside = ((2 * CENTRE) << rows.1.min(cols.1)) - (CENTRE >> rows.0.min(cols.0));
        Window {
            black,
            empty: inside & !black & !self.store.window(self.rules, cell, direction, Player::B),
        }
    }

    fn set(&mut self, cell: Cell, black: bool) {
        let _ = if black { self.tried.insert(cell) } else { self.tried.remove(&cell) };
    }
}
