//! What a request asks about, and how much it may spend.

use anyhow::{Context, anyhow, ensure};
use axum::body::Bytes;
use inarow::{Format, Game, Hint, Limits, ReadOptions, Reader, Record, Watch};
use std::collections::HashMap;
use std::fmt::Display;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

pub const MOST_TIME: Duration = Duration::from_secs(30);
const MEMORY_MIB: usize = 256;
const MOST_SIDE: u32 = 32;
/// Passes would otherwise make a game on a small board any length.
const MOST_MOVES: usize = 2048;

pub struct Request {
    pub query: HashMap<String, String>,
    pub body: Bytes,
    pub watch: Arc<Watch>,
}

impl Request {
    pub fn parameter<T: FromStr<Err: Display>>(&self, name: &str) -> anyhow::Result<Option<T>> {
        let parsed = self.query.get(name).map(|text| text.parse()).transpose();
        parsed.map_err(|error| anyhow!("{name}: {error}"))
    }

    /// The body as a JSON record, and its game.
    pub fn record(&self) -> anyhow::Result<(Record, Game)> {
        let mut options = ReadOptions::default();
        options.format = Some(Format::Json);
        let mut records = Reader::from_bytes(self.body.clone(), options);
        let record = records.next().context("the request holds no record")??;
        let game = playable(&record)?;
        Ok((record, game))
    }

    /// The game after as many moves as `at` says.
    pub fn rewound(&self, game: &Game) -> anyhow::Result<Game> {
        Ok(game.at(self.parameter("at")?.unwrap_or(usize::MAX)))
    }

    pub fn game(&self) -> anyhow::Result<Game> {
        self.rewound(&self.record()?.1)
    }

    pub fn time(&self) -> anyhow::Result<Duration> {
        let seconds: f64 = self.parameter("time")?.unwrap_or(1.0);
        ensure!(seconds > 0.0, "time: it must be above 0");
        Ok(Duration::from_secs_f64(seconds.min(MOST_TIME.as_secs_f64())))
    }

    pub fn limits(&self, time: Duration) -> Limits {
        let mut limits = Limits::default();
        (limits.time, limits.memory_mib) = (Some(time), MEMORY_MIB);
        limits.watch = Some(self.watch.clone());
        limits
    }
}

/// The record's game, if it is valid and fits the page.
pub fn playable(record: &Record) -> anyhow::Result<Game> {
    let rules = record.rules();
    ensure!(
        rules.rows().max(rules.cols()) <= MOST_SIDE,
        "the board can be up to {MOST_SIDE}×{MOST_SIDE}, and {rules} is larger"
    );
    ensure!(record.moves().len() <= MOST_MOVES, "a game can have up to {MOST_MOVES} moves");
    Ok(record.game()?)
}

/// A message, with the control of the page that might put it right.
pub fn explained(error: &anyhow::Error) -> String {
    let hint = match error.downcast_ref().and_then(inarow::Error::hint) {
        Some(Hint::Board | Hint::Rule) => "; choose the game and its size first",
        _ => "",
    };
    format!("{error:#}{hint}")
}
