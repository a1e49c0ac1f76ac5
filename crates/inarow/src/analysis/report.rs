//! What an analysis is asked, and what it finds. It is serialized as `analyse --json` prints it.

use inarow_game::{Cell, Player, Value};
use inarow_search::Limits;
use serde::{Serialize, Serializer};
use std::time::Duration;

/// What [`analyse`](crate::analyse) is asked. By default: the three best moves, in a second.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AnalyseOptions {
    /// For the whole analysis. With no time, nodes or `depth`, the time is a second.
    pub limits: Limits,
    /// How many of the best moves get a line.
    pub lines: usize,
    /// The last depth for the engine to search.
    pub depth: Option<u32>,
    /// Moves that get no line.
    pub excluded: Vec<Cell>,
    /// Also find the moves that leave the opponent no win by threats.
    pub defences: bool,
}

impl Default for AnalyseOptions {
    fn default() -> AnalyseOptions {
        AnalyseOptions {
            limits: Limits::default(),
            lines: 3,
            depth: None,
            excluded: Vec::new(),
            defences: false,
        }
    }
}

/// The best moves of a position.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Analysis {
    /// The side that the values are for. In a finished game it is the side that would move next.
    pub turn: Player,
    /// Best first. A finished game has none.
    pub lines: Vec<Line>,
    /// An estimate of how likely the game is to be drawn. Five in a row and Connect6 have one on a
    /// board of at least 15×15, if the first line has no value.
    pub draw: Option<f64>,
    /// The last depth that the engine finished.
    pub depth: u32,
    /// How many positions were visited.
    pub nodes: u64,
    /// All the time spent.
    #[serde(rename = "seconds", serialize_with = "as_seconds")]
    pub time: Duration,
    /// If asked for: every move after which the opponent has no win by threats.
    pub defences: Option<Vec<Cell>>,
    /// If `defences` were asked for: the moves for which the limit came first.
    pub unsettled: Option<Vec<Cell>>,
}

/// A move, and what follows from it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Line {
    /// The move.
    #[serde(rename = "move")]
    pub cell: Cell,
    /// The mover's expected points, from 0 to 1. Unless there is a `value`, it is an estimate, and
    /// neither 0 nor 1.
    pub chance: f64,
    /// A win, a draw or a loss, if that is proven.
    pub value: Option<Value>,
    /// Moves that start with `cell`. With a `value`, they keep it.
    pub variation: Vec<Cell>,
}

impl Line {
    /// Its value, or else its chance as a percentage.
    pub fn worth(&self) -> String {
        match self.value {
            Some(value) => value.to_string(),
            // A rounded estimate must not look like a proof.
            None => format!("{:.0}%", (100.0 * self.chance).clamp(1.0, 99.0)),
        }
    }
}

fn as_seconds<S: Serializer>(time: &Duration, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64(time.as_nanos() as f64 / 1e9)
}
