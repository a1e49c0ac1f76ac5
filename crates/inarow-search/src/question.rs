//! What a search is asked, and what it answers.

use inarow_base::limits::{Limits, StopReason};
use inarow_game::prelude::*;
use inarow_game::{Cell, Error, Player, Value};
use std::path::PathBuf;
use std::time::Duration;

/// A kind of win in which the defender is never free. `docs/threats.md` defines both for every
/// rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Threats {
    /// By continuous fours: each move threatens to win at once.
    Vcf,
    /// By continuous threats: fours, and moves that would leave a win by fours if the defender
    /// passed.
    Vct,
}

impl std::str::FromStr for Threats {
    type Err = Error;

    fn from_str(name: &str) -> Result<Threats, Error> {
        match &name.to_ascii_lowercase()[..] {
            "vcf" => Ok(Threats::Vcf),
            "vct" => Ok(Threats::Vct),
            _ => Err(Error::syntax("the kinds of threat search are vcf and vct")),
        }
    }
}

/// What `solve` is asked.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SolveOptions {
    /// Time, nodes, memory and threads.
    pub limits: Limits,
    /// Also find the value of every legal move.
    pub all: bool,
    /// Also write a certificate for `verify`.
    pub proof: bool,
    /// Look only for a win of this kind, on one thread. With `all`, each move is a `Win` of this
    /// kind or `None`.
    pub threats: Option<Threats>,
    /// Look for the win by fours with the fewest moves. It cannot be combined with `all`.
    pub shortest: bool,
    /// Save the work in this file as it goes, and resume from it if it is there. It cannot be
    /// combined with `threats` or `shortest`.
    pub checkpoint: Option<PathBuf>,
    /// Also find the exact length of a win. It cannot be combined with `threats` or `shortest`.
    pub distance: bool,
}

/// What `solve` found, for the side to move.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// The side that the values are for. In a finished game it is the side that would move next.
    pub turn: Player,
    /// The value with best play by both sides.
    pub value: Value,
    /// The least that is proven.
    pub at_least: Value,
    /// The most that is still possible.
    pub at_most: Value,
    /// A continuation in which every move keeps the value; with an unknown value, a move that
    /// keeps `at_least`, if that is better than a loss.
    pub variation: Vec<Cell>,
    /// If asked for: every legal move, with its value for the side that plays it.
    pub options: Vec<(Cell, Value)>,
    /// If asked for: the stones still to be played if the winner hurries and the loser delays. The
    /// variation is then that long. It is `None` in a draw, and if a limit came first.
    pub distance: Option<u32>,
    /// If asked for: the distance of each of the `options`, with its own stone.
    pub distances: Vec<Option<u32>>,
    /// With the distance, under gravity: Connect Four's customary score. It is 0 in a draw, and else
    /// 1 more than the stones that the winner has to spare, or for the loser the negative.
    pub score: Option<i32>,
    /// If asked for: the certificate of a known value. It is `None` if it outgrew the memory limit,
    /// or under gravity, where it is worked out last, if another limit came first.
    pub proof: Option<String>,
    /// For the shortest win by fours: whether no other first move wins as soon.
    pub unique: Option<bool>,
    /// Why something that was asked for is unknown. `None` if all is known.
    pub stopped_by: Option<StopReason>,
    /// How many positions were visited.
    pub nodes: u64,
    /// All the time spent.
    pub time: Duration,
}

impl Solution {
    pub(crate) fn unknown(turn: Player) -> Solution {
        Solution {
            turn,
            value: Value::Unknown,
            at_least: Value::Loss,
            at_most: Value::Win,
            variation: Vec::new(),
            options: Vec::new(),
            distance: None,
            distances: Vec::new(),
            score: None,
            proof: None,
            unique: None,
            stopped_by: None,
            nodes: 0,
            time: Duration::ZERO,
        }
    }

    /// The first move of the variation.
    pub fn best_move(&self) -> Option<Cell> {
        self.variation.first().copied()
    }
}
