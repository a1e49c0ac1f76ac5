//! The levels of play. Each is meant to score about 75% against the one below: `scripts/bench levels`
//! measures that.

use crate::nnue::Family;
use inarow_game::prelude::*;
use inarow_game::{Error, Rules};

pub const FULL_STRENGTH: u8 = 5;
/// They go up in halves.
const LEVELS: usize = 2 * FULL_STRENGTH as usize - 1;

/// How well a level plays.
#[derive(Clone, Copy)]
pub struct Skill {
    /// The percentage of the moves that it thinks of.
    pub sight: usize,
    /// The nodes of alpha-beta.
    pub nodes: u64,
}

const ALL: u64 = u64::MAX;
const FIVE: [(usize, u64); LEVELS] = [
    (45, 1),
    (53, 1),
    (74, 1),
    (100, 1),
    (100, 380),
    (100, 1600),
    (100, 5000),
    (100, 40_000),
    (100, ALL),
];
const SIX: [(usize, u64); LEVELS] = [
    (60, 1),
    (77, 1),
    (97, 1),
    (100, 60),
    (100, 300),
    (100, 1400),
    (100, 6000),
    (100, 40_000),
    (100, ALL),
];
/// Measured in Connect Four.
const OTHER: [(usize, u64); LEVELS] = [
    (14, 1),
    (19, 1),
    (30, 1),
    (48, 1),
    (62, 1),
    (100, 100),
    (100, 12_000),
    (100, 150_000),
    (100, ALL),
];

/// The level that is nearest to `number`.
pub fn nearest(number: f64) -> f64 {
    ((2.0 * number).round() / 2.0).max(1.0).min(FULL_STRENGTH.into())
}

/// Reads a level, such as `3` or `3.5`.
pub fn parse_level(text: &str) -> Result<f64, Error> {
    let level = text.parse().ok().filter(|&number| nearest(number) == number);
    level.ok_or_else(|| Error::syntax(format!("a level is from 1 to {FULL_STRENGTH}, in halves")))
}

impl Skill {
    pub fn of(level: f64, rules: &Rules) -> Skill {
        let skills = match Family::of(rules) {
            Some(Family::Five) => FIVE,
            Some(Family::Six) => SIX,
            None => OTHER,
        };
        let (sight, nodes) = skills[(2.0 * level) as usize - 2];
        Skill { sight, nodes }
    }
}
