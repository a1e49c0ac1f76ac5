//! What the searching commands share: their limits, and the move to start from.

use inarow::{
    Cell, Error, Game, Limits, Move, Outcome, Position, ProtocolGame, Record, Rules, Watch,
};
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

const MOST_THREADS: usize = 256;
/// The most cells that text output lists where it can say "every other move".
const MOST_LISTED: usize = 40;

#[derive(Clone, Default, clap::Args)]
pub struct ThreadArgs {
    /// How many threads to use [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

impl ThreadArgs {
    pub fn count(&self) -> usize {
        self.threads
            .or_else(|| std::thread::available_parallelism().ok())
            .map_or(1, |threads| threads.get().min(MOST_THREADS))
    }
}

#[derive(clap::Args)]
pub struct MemoryArgs {
    /// The most memory to use, in MiB
    #[arg(long, value_name = "MIB", default_value_t = 1024, value_parser = clap::value_parser!(u32).range(1..))]
    memory: u32,
}

impl MemoryArgs {
    pub fn mib(&self) -> usize {
        self.memory as usize
    }

    pub fn limits(&self, time: Option<Duration>, threads: usize, watch: &Arc<Watch>) -> Limits {
        let mut limits = Limits::default();
        (limits.time, limits.memory_mib, limits.threads, limits.watch) =
            (time, self.mib(), threads, Some(Arc::clone(watch)));
        limits
    }
}

#[derive(clap::Args)]
pub struct AtArgs {
    /// Use the position after this many moves, or the last if the game is shorter
    #[arg(long, value_name = "N")]
    at: Option<usize>,
}

impl AtArgs {
    pub fn count(&self) -> Option<usize> {
        self.at
    }

    pub fn game(&self, record: &Record) -> Result<Game, Error> {
        let game = record.game()?;
        Ok(self.at.map(|at| game.at(at)).unwrap_or(game))
    }

    pub fn protocol_game(&self, record: &Record) -> Result<ProtocolGame, Error> {
        let game = record.protocol_game()?;
        Ok(self.at.map(|at| game.at(at)).unwrap_or(game))
    }

    /// The record's first moves alone, with its protocol. An invalid record stays as it is.
    pub fn record(&self, record: &Record) -> Record {
        let start = self.at.and_then(|_| self.protocol_game(record).ok());
        start.map_or_else(|| record.clone(), |game| Record::from(&game))
    }

    pub fn position(&self, record: &Record) -> Result<Position, Error> {
        match self.at {
            Some(_) => Ok(self.game(record)?.position().clone()),
            None => record.assumed_position(),
        }
    }
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    text.parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("expected a number of seconds, such as 0.5 or 60")
}

pub fn names(rules: Rules, cells: &[Cell]) -> String {
    cells.iter().map(|&cell| rules.name(cell)).collect::<Vec<_>>().join(" ")
}

/// A phrase in place of the names of `count` moves, if they are many and most of `all` that are listed.
pub fn phrase_for(count: usize, all: usize) -> Option<String> {
    let other = if count < all { " other" } else { "" };
    (count > MOST_LISTED && 2 * count > all).then(|| format!("all {count}{other} moves"))
}

/// Whether a pass would draw the game. No search names one as its move.
pub fn pass_draws(position: &Position) -> bool {
    let mut after = position.clone();
    after.play(Move::Pass).is_ok() && after.outcome() == Outcome::Draw
}
