//! Numbers what can lie on a line within five cells of an empty one.
//!
//! Each *arm*, from the cell outwards, is a number in base 3 with a digit for each cell before the
//! edge: 0 if it is empty, 1 for A and 2 for B. Arms of each length have their own range of
//! numbers. So a new stone adds a constant to a code, and always raises it.

use inarow_game::Player;

/// Both arms of one line.
pub type Code = u32;

/// The longest row that wins a game of this engine.
pub const MOST_K: usize = 6;
/// How far a six through a cell reaches, or a five with the cell that could lengthen or close it.
pub const REACH: usize = 5;
/// The places of a window: the cell itself is at [`REACH`].
pub const PLACES: usize = 2 * REACH + 1;

const POWERS: [u32; REACH + 1] = [1, 3, 9, 27, 81, 243];
/// The number of the empty arm of each length, and then the count of all arms.
const EMPTY_ARMS: [u32; REACH + 2] = [0, 1, 4, 13, 40, 121, 364];
const ARMS: u32 = EMPTY_ARMS[REACH + 1];
pub const CODES: usize = (ARMS * ARMS) as usize;

/// The arms that hold stones of one side only.
const FREE_ARMS: usize = (1 << (REACH + 1)) - 1;
/// How many values [`Arm::span`] has.
pub const SPANS: usize = FREE_ARMS * (FREE_ARMS + 1) / 2;

/// The code of an empty line with this many cells on the board before the cell, and after it.
pub fn empty_line(before: usize, after: usize) -> Code {
    EMPTY_ARMS[before] * ARMS + EMPTY_ARMS[after]
}

/// What a stone of `side` adds to the code, at a place of the window.
#[inline(always)]
pub fn stone(side: usize, place: usize) -> Code {
    const STEPS: [u32; 16] = {
        let mut steps = [0; 16];
        let mut distance = 1;
        while distance <= REACH {
            steps[REACH - distance] = POWERS[distance - 1] * ARMS;
            steps[REACH + distance] = POWERS[distance - 1];
            distance += 1;
        }
        steps
    };
    STEPS[place % 16] << side
}

/// One arm, taken apart. Arrays have an item for each side.
pub struct Arm {
    /// A bit for each empty cell, the nearest lowest.
    empty: u32,
    /// How many of the side's stones follow the cell without a gap.
    pub run: [u32; 2],
    /// Whether a stone of the other side ends that run.
    pub closed: [bool; 2],
    /// The nearest `k - 1` cells, as far as the other side's first stone or the edge: a bit for each
    /// of the side's stones, the nearest lowest, and then one that marks the end.
    free: [u32; 2],
    /// Whether none of the nearest `k - 1` cells has a stone.
    pub is_blank: bool,
}

impl Arm {
    /// Every arm, in the order of their numbers.
    pub fn all(k: u32) -> Vec<Arm> {
        let of_length = |length: usize| {
            (0..POWERS[length]).map(move |number| {
                let digits = POWERS[..length].iter().map(|power| number / power % 3);
                Arm::new(&digits.collect::<Vec<_>>(), k)
            })
        };
        (0..=REACH).flat_map(of_length).collect()
    }

    fn new(digits: &[u32], k: u32) -> Arm {
        let own_digits = [Player::A, Player::B].map(|player| player as u32 + 1);
        let run = |own: u32| digits.iter().take_while(|&&digit| digit == own).count();
        let near = &digits[..digits.len().min(k as usize - 1)];
        let free = |own: u32| {
            let free = near.split(|&digit| digit == 3 - own).next().unwrap_or_default();
            free.iter().rev().fold(1, |bits, &digit| bits << 1 | u32::from(digit == own))
        };
        Arm {
            empty: digits.iter().rev().fold(0, |bits, &digit| bits << 1 | u32::from(digit == 0)),
            run: own_digits.map(|own| run(own) as u32),
            closed: own_digits.map(|own| digits.get(run(own)) == Some(&(3 - own))),
            free: own_digits.map(free),
            is_blank: near.iter().all(|&digit| digit == 0),
        }
    }

    /// The arms before and after the cell, among `all`.
    pub fn pair(all: &[Arm], code: Code) -> [&Arm; 2] {
        [&all[(code / ARMS) as usize], &all[(code % ARMS) as usize]]
    }

    /// A bit for each empty place of the window.
    pub fn empty_places([before, after]: [&Arm; 2]) -> u32 {
        before.empty.reverse_bits() >> (32 - REACH) | after.empty << (REACH + 1)
    }

    /// The *span* of `side`: a number for the cells that it could still use with this one, and its
    /// stones among them. It is the same in a mirror, and 0 if there is no room for `k`.
    pub fn span(arms: [&Arm; 2], side: usize, k: u32) -> u16 {
        let [one, other] = arms.map(|arm| arm.free[side]);
        if one.ilog2() + 1 + other.ilog2() < k {
            return 0;
        }
        let (longer, shorter) = (one.max(other) - 1, one.min(other) - 1);
        (longer * (longer + 1) / 2 + shorter) as u16
    }

    /// For each window of `k` cells in the span of `side` that has the cell, its stones there.
    pub fn windows([before, after]: [&Arm; 2], side: usize, k: u32) -> impl Iterator<Item = u32> {
        let [before, after] = [before.free[side], after.free[side]];
        let stones = |free: u32, cells: u32| (free % (1 << cells)).count_ones();
        let cells_before = (k - 1).saturating_sub(after.ilog2())..=before.ilog2();
        cells_before.map(move |cells| stones(before, cells) + stones(after, k - 1 - cells))
    }
}
