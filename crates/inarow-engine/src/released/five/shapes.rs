//! What a stone would make along one line of a five-in-a-row game, and on all four together.
//!
//! Each shape is defined by what one more stone makes of it. They only guide the engine: the
//! referee decides what is legal, and who has won.

use std::sync::OnceLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Shape {
    Dead,
    ClosedOne,
    OpenOne,
    ClosedTwo,
    OpenTwo,
    /// An open two with three or more ways to an open three.
    WideTwo,
    ClosedThree,
    OpenThree,
    /// An open three with two ways to an open four.
    WideThree,
    Four,
    OpenFour,
    Five,
    Foul,
}

use Shape::*;

pub(super) const SHAPES: usize = 13;
const ALL: [Shape; SHAPES] = [
    Dead,
    ClosedOne,
    OpenOne,
    ClosedTwo,
    OpenTwo,
    WideTwo,
    ClosedThree,
    OpenThree,
    WideThree,
    Four,
    OpenFour,
    Five,
    Foul,
];

/// A line's code has a digit in base 3 for each of the five cells on either side of the stone:
/// 0 for empty, 1 for the player's own, and 2 for the opponent's or the edge.
const POWERS: [u16; 10] = [1, 3, 9, 27, 81, 243, 729, 2187, 6561, 19683];

/// For eleven cells as bits, with the stone in the middle: the code in which those that are set have the digit 1.
pub(super) static CODES: [u16; 2048] = {
    let mut codes = [0; 2048];
    let mut index = 0;
    while index < 2048 * 10 {
        let (cells, place) = (index / 10, index % 10);
        codes[cells] += POWERS[place] * (cells >> (place + place / 5) & 1) as u16;
        index += 1;
    }
    codes
};

/// The strongest thing that a stone makes. The classes with the top bit set threaten to win at once.
pub(super) mod class {
    pub const QUIET: u8 = 0;
    pub const FOUL: u8 = 1;
    pub const FOUR: u8 = 0x83;
    pub const OPEN_FOUR: u8 = 0x85;
    pub const FIVE: u8 = 0x86;
}

/// What a stone makes on its four lines together, in one word.
#[derive(Clone, Copy, Default)]
pub(super) struct Cross(u32);

impl Cross {
    /// The same for the four shapes in any order, and 0 if no line has a second stone. The blends of
    /// a player with fouls come after all the others.
    #[inline(always)]
    pub fn blend(self) -> usize {
        (self.0 >> 16) as usize % BLEND_ROOM
    }

    #[inline(always)]
    pub fn class(self) -> u8 {
        self.0 as u8
    }

    /// Whether two lines have an open two or better.
    pub fn builds(self) -> bool {
        self.0 & 1 << 8 != 0
    }
}

/// Tables by blend are this long, so that reading them needs no check.
pub(super) const BLEND_ROOM: usize = (2 * BLENDS).next_power_of_two();
/// How many blends there are: the ways to choose four shapes.
pub(super) const BLENDS: usize = 1820;

/// The four shapes of each blend.
pub(super) fn blends() -> impl Iterator<Item = [usize; 4]> {
    let up_to = |most: usize| 0..=most;
    (0..SHAPES).flat_map(move |d| {
        up_to(d).flat_map(move |c| up_to(c).flat_map(move |b| up_to(b).map(move |a| [a, b, c, d])))
    })
}

pub(super) struct Shapes {
    /// By a line's code.
    pub lines: Box<[u8; 1 << 16]>,
    /// By four shapes, as the digits of a number in base 16.
    pub crosses: Box<[Cross; 1 << 16]>,
}

impl Shapes {
    pub fn get(exact: bool, fouls: bool) -> &'static Shapes {
        static ALL_RULES: [OnceLock<Shapes>; 3] = [const { OnceLock::new() }; 3];
        ALL_RULES[usize::from(exact) + usize::from(fouls)].get_or_init(|| {
            let mut shapes = vec![Dead; 1 << 16];
            // One more stone has a higher code.
            for code in (0..3 * POWERS[9]).rev() {
                shapes[usize::from(code)] = shape(code, &shapes, exact, fouls);
            }
            let lines = |number: usize| {
                [0, 4, 8, 12].map(|shift| ALL.get(number >> shift & 15).copied().unwrap_or(Dead))
            };
            Shapes {
                lines: boxed(|code| shapes[code] as u8),
                crosses: boxed(|number| cross(lines(number), fouls)),
            }
        })
    }
}

pub(super) fn boxed<T, const N: usize>(item: impl FnMut(usize) -> T) -> Box<[T; N]> {
    (0..N)
        .map(item)
        .collect::<Box<[T]>>()
        .try_into()
        .unwrap_or_else(|_| unreachable!("the length is fixed"))
}

fn shape(code: u16, known: &[Shape], exact: bool, fouls: bool) -> Shape {
    let digits = POWERS.map(|power| code / power % 3);
    let run = 1
        + digits[..5].iter().rev().take_while(|&&digit| digit == 1).count()
        + digits[5..].iter().take_while(|&&digit| digit == 1).count();
    if run >= 5 {
        return if run == 5 || !exact {
            Five
        } else if fouls {
            Foul
        } else {
            Dead
        };
    }
    let mut places = [0u16; SHAPES];
    for place in (1..9).filter(|&place| digits[place] == 0) {
        places[known[usize::from(code + POWERS[place])] as usize] |= 1 << (place + place / 5);
    }
    let count = |shapes: &[Shape]| {
        shapes.iter().map(|&shape| places[shape as usize].count_ones()).sum::<u32>()
    };
    let fives = places[Five as usize];
    match () {
        () if count(&[Five]) > 1 && fouls && fives & fives >> 5 == 0 => Foul,
        () if count(&[Five]) > 1 => OpenFour,
        () if count(&[Five]) == 1 => Four,
        () if count(&[OpenFour]) > 1 => WideThree,
        () if count(&[OpenFour]) == 1 => OpenThree,
        () if count(&[Four]) > 0 => ClosedThree,
        () if count(&[OpenThree, WideThree]) > 2 => WideTwo,
        () if count(&[OpenThree, WideThree]) > 0 => OpenTwo,
        () if count(&[ClosedThree]) > 0 => ClosedTwo,
        () if count(&[OpenTwo, WideTwo]) > 0 => OpenOne,
        () if count(&[ClosedTwo]) > 0 => ClosedOne,
        () => Dead,
    }
}

fn cross(mut lines: [Shape; 4], fouls: bool) -> Cross {
    lines.sort_unstable();
    let count =
        |low: Shape, high: Shape| lines.iter().filter(|shape| (low..=high).contains(shape)).count();
    let (fours, threes) = (count(Four, OpenFour), count(OpenThree, WideThree));
    let class = match () {
        () if lines.contains(&Five) => class::FIVE,
        () if fouls && (lines.contains(&Foul) || fours > 1 || threes > 1) => class::FOUL,
        () if lines.contains(&OpenFour) || fours > 1 => class::OPEN_FOUR,
        () if fours > 0 => class::FOUR,
        () => class::QUIET,
    };
    // The place in the order of `blends`, by the combinatorial number system.
    let [a, b, c, d] = lines.map(|shape| shape as usize);
    let place =
        a + b * (b + 1) / 2 + c * (c + 1) * (c + 2) / 6 + d * (d + 1) * (d + 2) * (d + 3) / 24;
    let blend = if lines[3] > OpenOne { place + BLENDS * usize::from(fouls) } else { 0 };
    Cross((blend as u32) << 16 | u32::from(lines[2] >= OpenTwo) << 8 | u32::from(class))
}

#[test]
fn blends_are_numbered_in_order() {
    assert_eq!(blends().count(), BLENDS);
    for (number, blend) in blends().enumerate().filter(|(_, blend)| blend[3] > OpenOne as usize) {
        let [a, b, c, d] = blend.map(|shape| ALL[shape]);
        assert_eq!(cross([c, a, d, b], false).blend(), number);
    }
}
