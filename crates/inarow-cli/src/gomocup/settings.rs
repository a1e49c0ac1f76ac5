//! What `INFO` has said, and the limits that follow for one move.

use anyhow::Context;
use inarow::{Limits, Rules};
use std::time::Duration;

/// A move takes at most this fraction of what is left of the match.
const MOVES_AHEAD: u64 = 15;
/// The search takes this much of a move's time, less a margin for its overshoot and the pipes.
const SEARCH_PERCENT: u64 = 95;
const MARGIN_MS: u64 = 10;
/// Of a very short time, the margin takes no more than this.
const MOST_MARGIN_PERCENT: u64 = 10;
/// For the executable, its stack and its fixed tables.
const RESERVED_MIB: u64 = 16;
pub const MOST_THREADS: u64 = 256;
/// The most `hash_size`, as a power of two.
pub const MOST_HASH_BITS: u32 = 30;
/// The engine goes no deeper, so this is no limit.
pub const MOST_DEPTH: u32 = 99;
/// The `timeout_turn` and `timeout_match` by which Yixin-Board says that time has no limit.
const NO_TIME_LIMIT: (u64, Option<u64>) = (2_000_000, Some(100_000_000));

/// Times are in milliseconds, and 0 is no limit unless noted.
#[derive(Default)]
pub struct Settings {
    /// Whether the manager has announced itself as Yixin-Board.
    pub is_yixin: bool,
    rule: String,
    /// 0 is as fast as possible.
    turn: u64,
    whole_match: Option<u64>,
    left: Option<u64>,
    /// Whether `left` is the manager's word for the next move, and not our own count.
    is_left_told: bool,
    bytes: u64,
    hash_kib: u64,
    threads: u64,
    nodes: u64,
    depth: u64,
    /// The bits of `show_detail`.
    pub detail: u64,
    pub ponders: bool,
}

impl Settings {
    pub fn new() -> Settings {
        Settings { rule: "0".into(), turn: 5000, ..Settings::default() }
    }

    /// `INFO` has no answer, so unknown keys and unreadable limits are ignored.
    pub fn set(&mut self, key: &str, value: &str) {
        match (key, value.parse::<i64>().map(|number| number.max(0) as u64)) {
            ("rule", _) => self.rule = value.into(),
            ("timeout_turn", Ok(time)) => self.turn = time,
            ("timeout_match", Ok(time)) => {
                self.whole_match = Some(time);
                self.start_game();
            }
            ("time_left", Ok(time)) => (self.left, self.is_left_told) = (Some(time), true),
            ("max_memory", Ok(bytes)) => self.bytes = bytes,
            ("hash_size", Ok(kib)) => self.hash_kib = kib.min(1 << MOST_HASH_BITS),
            ("thread_num", Ok(threads)) => self.threads = threads,
            ("max_node", Ok(nodes)) => self.nodes = nodes,
            ("max_depth", Ok(depth)) => self.depth = depth,
            ("pondering", Ok(flag)) => self.ponders = flag == 1,
            ("show_detail", Ok(bits)) => self.detail = bits,
            _ => {}
        }
    }

    pub fn rule(&self) -> anyhow::Result<Rules> {
        // Yixin-Board has its own number for Renju, and two for freestyle after a swap.
        let number = match self.rule.parse().ok() {
            Some(2) if self.is_yixin => Some(4),
            Some(5 | 6) if self.is_yixin => Some(0),
            number => number,
        };
        number.and_then(Rules::of_gomocup).with_context(|| {
            let known =
                "0 (freestyle), 1 (standard), 4 (Renju), 8 (Caro with overlines) or 9 (Caro)";
            format!("rule {} is not supported: use {known}", self.rule)
        })
    }

    pub fn depth(&self) -> Option<u32> {
        u32::try_from(self.depth).ok().filter(|depth| (1..MOST_DEPTH).contains(depth))
    }

    pub fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        limits.time = self.time();
        limits.nodes = Some(self.nodes).filter(|&nodes| nodes > 0);
        limits.threads = self.threads.clamp(1, MOST_THREADS) as usize;
        if self.hash_kib > 0 {
            limits.memory_mib = self.hash_kib.div_ceil(1024) as usize;
        }
        if self.bytes > 0 {
            let mib = (self.bytes >> 20).saturating_sub(RESERVED_MIB) * 3 / 4;
            limits.memory_mib = mib.clamp(1, limits.memory_mib as u64) as usize;
        }
        limits
    }

    fn time(&self) -> Option<Duration> {
        if self.is_yixin && (self.turn, self.whole_match) == NO_TIME_LIMIT {
            return None;
        }
        let left = self.left.filter(|_| self.whole_match != Some(0)).unwrap_or(u64::MAX);
        let time = self.turn.min(left / MOVES_AHEAD).min(u32::MAX.into());
        let margin = MARGIN_MS.min(time * MOST_MARGIN_PERCENT / 100);
        Some(Duration::from_millis(time * SEARCH_PERCENT / 100 - margin))
    }

    /// Keeps the clock for managers that send no `time_left`.
    pub fn spend(&mut self, time: Duration) {
        self.left = self.left.map(|left| left.saturating_sub(time.as_millis() as u64 + 1));
        self.is_left_told = false;
    }

    /// Winds the clock back, unless the manager has just set it: Yixin-Board sends `time_left`, and
    /// then `START` and the whole board, in the middle of a game.
    pub fn start_game(&mut self) {
        if !self.is_left_told {
            self.left = self.whole_match.or(self.left);
        }
    }
}

#[test]
fn a_new_game_has_the_whole_match_unless_the_manager_has_told_the_time() {
    let mut settings = Settings::new();
    settings.set("timeout_match", "60000");
    let whole = settings.time();

    settings.set("time_left", "300");
    settings.set("timeout_match", "60000");
    settings.start_game();
    assert!(settings.time() < Some(Duration::from_millis(300)));

    settings.spend(Duration::from_millis(10));
    settings.start_game();
    assert_eq!(settings.time(), whole);
}
