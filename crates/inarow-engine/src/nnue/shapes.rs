//! What a stone would make along one line, and on all four together.
//!
//! Each shape is defined by what one more stone makes of it, down to the rule's own word on what
//! wins. So an overline, or a five that Caro's defender can close, needs no case of its own. Connect6
//! has simpler shapes of its own, at the end.

use super::code::{self, Arm, CODES, Code, MOST_K, PLACES};
use inarow_base::bits::ones;
use inarow_game::prelude::*;
use inarow_game::{Player, Rules};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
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
    /// A four that no one stone stops.
    OpenFour,
    Five,
    /// An overline or two fours in one line, where those are forbidden.
    Foul,
}

use Shape::*;

pub const SHAPES: usize = ALL.len();
const ALL: [Shape; 13] = [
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

/// The number of the shape that `player` would make, for every code.
pub fn of_all_codes(rules: &Rules, player: Player, arms: &[Arm]) -> Vec<u8> {
    let mut shapes = vec![Dead; CODES];
    // One more stone has a higher code.
    for code in (0..CODES as Code).rev() {
        shapes[code as usize] = shape(rules, player, Arm::pair(arms, code), code, &shapes);
    }
    shapes.into_iter().map(|shape| shape as u8).collect()
}

fn shape(rules: &Rules, player: Player, arms: [&Arm; 2], code: Code, known: &[Shape]) -> Shape {
    let side = player.index();
    let run = arms[0].run[side] + 1 + arms[1].run[side];
    if rules.run_wins(player, run, || arms.iter().all(|arm| arm.closed[side])) {
        return Five;
    } else if run >= 5 {
        return if rules.has_fouls(player) { Foul } else { Dead };
    }

    let empty = u64::from(Arm::empty_places(arms));
    let after = |side, place: u32| known[(code + code::stone(side, place as usize)) as usize];
    // The outermost places are in no five with the cell.
    let inner = (1 << (PLACES - 1)) - 2;
    let mut places = [0u16; SHAPES];
    for place in ones(empty & inner) {
        places[after(side, place) as usize] |= 1 << place;
    }

    let fives = places[Five as usize];
    if fives.count_ones() > 1 && rules.has_fouls(player) && fives & fives >> 5 == 0 {
        Foul
    } else if fives == 0 {
        short_of_four(&places)
    } else if ones(empty).all(|place| after(1 - side, place) >= Four) {
        OpenFour
    } else {
        Four
    }
}

/// The shape of a line on which one more stone makes each shape at these places.
fn short_of_four(places: &[u16; SHAPES]) -> Shape {
    let to = |shape: Shape| places[shape as usize];
    let to_open_three = to(OpenThree) | to(WideThree);
    if to(OpenFour) != 0 {
        if to(OpenFour).count_ones() > 1 { WideThree } else { OpenThree }
    } else if to(Four) != 0 {
        ClosedThree
    } else if to_open_three != 0 {
        if to_open_three.count_ones() > 2 { WideTwo } else { OpenTwo }
    } else if to(ClosedThree) != 0 {
        ClosedTwo
    } else if to(OpenTwo) | to(WideTwo) != 0 {
        OpenOne
    } else if to(ClosedTwo) != 0 {
        ClosedOne
    } else {
        Dead
    }
}

/// The strongest thing that a stone makes on its four lines, weakest first. A class is a byte, so
/// that a board can be searched for one many cells at a time.
pub mod class {
    pub type Class = u8;

    /// The cell is taken, or a stone there makes next to nothing.
    pub const IDLE: Class = 0;
    pub const QUIET: Class = 1;
    pub const FOUL: Class = 2;
    /// It looks like a double three. Whether that is forbidden depends on the rest of the board.
    pub const SUSPECT: Class = 3;
    pub const FOUR: Class = 4;
    /// A four that also makes an open two or a closed three, so that more fours may follow.
    pub const BUILDING_FOUR: Class = 5;
    pub const FOUR_THREE: Class = 6;
    /// An open four, or two fours. In Connect6, the last stone but one of a row.
    pub const OPEN_FOUR: Class = 7;
    /// It wins.
    pub const FIVE: Class = 8;
}

pub fn class_of(numbers: [usize; 4], has_fouls: bool) -> class::Class {
    let mut lines = numbers.map(|number| ALL[number]);
    lines.sort_unstable();
    let [.., second, best] = lines;
    let count = |low, high| lines.iter().filter(|&&shape| low <= shape && shape <= high).count();
    let fours = count(Four, OpenFour);

    if lines.contains(&Five) {
        class::FIVE
    } else if has_fouls && (best == Foul || fours > 1) {
        class::FOUL
    } else if has_fouls && count(OpenThree, WideThree) > 1 {
        class::SUSPECT
    } else if best == OpenFour || fours > 1 {
        class::OPEN_FOUR
    } else if best == Four {
        match second {
            OpenThree | WideThree => class::FOUR_THREE,
            OpenTwo | WideTwo | ClosedThree => class::BUILDING_FOUR,
            _ => class::FOUR,
        }
    } else if best >= OpenTwo || second >= ClosedTwo {
        class::QUIET
    } else {
        class::IDLE
    }
}

/// Connect6's shapes, for every code: 0 if no window is live, and else twice the stones in the fullest,
/// plus 1 if it is the only such and 2 if not.
pub fn six_of_all_codes(player: Player, arms: &[Arm]) -> Vec<u8> {
    let shape = |code: Code| {
        let mut by_stones = [0; MOST_K];
        for stones in Arm::windows(Arm::pair(arms, code), player.index(), MOST_K as u32) {
            by_stones[stones as usize] += 1;
        }
        let most = by_stones.iter().rposition(|&windows| windows > 0);
        most.map_or(0, |stones| 2 * stones as u8 + by_stones[stones].min(2))
    };
    (0..CODES as Code).map(shape).collect()
}

pub fn six_class_of(numbers: [usize; 4]) -> class::Class {
    match numbers.into_iter().max().unwrap_or(0).saturating_sub(1) / 2 {
        0 => class::IDLE,
        4 => class::OPEN_FOUR,
        5 => class::FIVE,
        _ => class::QUIET,
    }
}
