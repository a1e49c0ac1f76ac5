//! The tables that say, under one rule, what the code of a line means.

use super::code::{Arm, CODES, Code};
use super::shapes::class::{self, Class};
use super::shapes::{self, SHAPES};
use inarow_game::prelude::*;
use inarow_game::{Player, Rules};
use std::sync::OnceLock;

const PLAYERS: [Player; 2] = [Player::A, Player::B];

/// The games that share a network.
#[derive(Clone, Copy, PartialEq)]
pub enum Family {
    /// Five in a row with one stone a turn, under any rule for what wins.
    Five,
    /// Six in a row with two stones a turn.
    Six,
}

impl Family {
    pub(crate) fn of(rules: &Rules) -> Option<Family> {
        match (rules.k(), rules.stones_per_turn(), rules.first_turn_stones()) {
            _ if rules.has_gravity() => None,
            (5, 1, 1) => Some(Family::Five),
            (6, 2, 1 | 2) => Some(Family::Six),
            _ => None,
        }
    }

    pub(super) fn k(self) -> u32 {
        if self == Family::Six { 6 } else { 5 }
    }
}

/// All that sets one rule apart from the others.
#[derive(Clone, Copy)]
pub struct RuleTraits {
    pub family: Family,
    /// An overline does not win for A.
    pub exact: bool,
    pub closable: bool,
    /// A has fouls.
    pub fouls: bool,
}

impl RuleTraits {
    /// How many values [`RuleTraits::index`] has.
    pub const COUNT: usize = 9;

    pub fn of(rules: &Rules) -> RuleTraits {
        RuleTraits {
            family: if rules.has_long_turns() { Family::Six } else { Family::Five },
            exact: !rules.run_wins(Player::A, rules.k() + 1, || false),
            closable: rules.has_closable_lines(),
            fouls: rules.has_fouls(Player::A),
        }
    }

    pub fn index(self) -> usize {
        let bits = [self.exact, self.closable, self.fouls, self.family == Family::Six];
        bits.into_iter().rev().fold(0, |index, bit| index << 1 | usize::from(bit))
    }
}

/// What a code means.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(4))]
pub struct Pattern {
    /// For each side, the number of its shape.
    pub shapes: [u8; 2],
    /// Its place among the rule's features. 0 is a line without a stone nearby.
    pub feature: u16,
}

/// What the network is told of a line. Arrays have an item for each side.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Feature {
    pub spans: [u16; 2],
    pub shapes: [u8; 2],
}

/// By four shapes, as the digits of a number in base 16.
type Classes = [Class; 1 << 16];

pub struct Patterns {
    pub traits: RuleTraits,
    by_code: Box<[Pattern; CODES]>,
    /// For each side.
    pub classes: [&'static Classes; 2],
    pub features: Vec<Feature>,
}

impl Patterns {
    pub fn of(rules: &Rules) -> &'static Patterns {
        static BUILT: [OnceLock<Patterns>; RuleTraits::COUNT] =
            [const { OnceLock::new() }; RuleTraits::COUNT];
        BUILT[RuleTraits::of(rules).index()].get_or_init(|| Patterns::new(rules))
    }

    fn new(rules: &Rules) -> Patterns {
        let (traits, k) = (RuleTraits::of(rules), rules.k());
        let arms = Arm::all(k);
        let shapes = PLAYERS.map(|player| match traits.family {
            Family::Five => shapes::of_all_codes(rules, player, &arms),
            Family::Six => shapes::six_of_all_codes(player, &arms),
        });

        let mut features = Features::new();
        let pattern = |code: usize| {
            let arms = Arm::pair(&arms, code as Code);
            let shapes = [shapes[0][code], shapes[1][code]];
            let spans = [0, 1].map(|side| Arm::span(arms, side, k));
            let is_blank = arms.iter().all(|arm| arm.is_blank);
            let feature = if is_blank { 0 } else { features.number(Feature { spans, shapes }) };
            Pattern { shapes, feature }
        };
        let by_code: Box<[Pattern]> = (0..CODES).map(pattern).collect();
        let by_code = by_code.try_into().expect("there is a pattern for each code");

        let classes = PLAYERS.map(|player| classes(traits.family, rules.has_fouls(player)));
        Patterns { traits, by_code, classes, features: features.all }
    }

    #[inline(always)]
    pub fn get(&self, code: Code) -> Pattern {
        self.by_code[code as usize]
    }
}

fn classes(family: Family, has_fouls: bool) -> &'static Classes {
    static BUILT: [OnceLock<Box<Classes>>; 3] = [const { OnceLock::new() }; 3];
    BUILT[2 * family as usize + usize::from(has_fouls)].get_or_init(|| {
        let mut classes = Box::new([class::IDLE; 1 << 16]);
        for (number, class) in classes.iter_mut().enumerate() {
            let lines = [0, 4, 8, 12].map(|shift| number >> shift & 15);
            if lines.iter().all(|&shape| shape < SHAPES) {
                *class = match family {
                    Family::Five => shapes::class_of(lines, has_fouls),
                    Family::Six => shapes::six_class_of(lines),
                };
            }
        }
        classes
    })
}

/// Numbers the distinct features as they turn up.
struct Features {
    all: Vec<Feature>,
    /// By a hash of the spans.
    numbers: Vec<Vec<u16>>,
}

impl Features {
    const BUCKETS: usize = 1 << 13;

    fn new() -> Features {
        Features { all: vec![Feature::default()], numbers: vec![Vec::new(); Features::BUCKETS] }
    }

    fn number(&mut self, feature: Feature) -> u16 {
        let [of_a, of_b] = feature.spans.map(usize::from);
        let numbers = &mut self.numbers[(67 * of_a + of_b) % Features::BUCKETS];
        let known = numbers.iter().find(|&&number| self.all[usize::from(number)] == feature);
        known.copied().unwrap_or_else(|| {
            let number = self.all.len() as u16;
            numbers.push(number);
            self.all.push(feature);
            number
        })
    }
}
