//! What `INFO` has said, and the limits that follow for one move.

use anyhow::Context;
use inarow::{Limits, Rules};
use std::time::Duration;

/// A move takes at most this fraction of what is left of the match.
const MOVES_AHEAD: u64 = 15;
/// For the search's overshoot and the pipes.
const MARGIN_MS: u64 = 15;
/// For the executable, its stack and its fixed tables.
const RESERVED_MIB: u64 = 16;

/// Times are in milliseconds.
pub struct Settings {
    rule: String,
    turn: u64,
    /// `Some(0)` is unlimited.
    whole_match: Option<u64>,
    left: Option<u64>,
    /// 0 is unlimited.
    bytes: u64,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings { rule: "0".into(), turn: 5000, whole_match: None, left: None, bytes: 0 }
    }
}

impl Settings {
    /// `INFO` has no answer, so unknown keys and unreadable limits are ignored.
    pub fn set(&mut self, key: &str, value: &str) {
        match (key, value.parse::<i64>().map(|number| number.max(0) as u64)) {
            ("rule", _) => self.rule = value.into(),
            ("timeout_turn", Ok(time)) => self.turn = time,
            ("timeout_match", Ok(time)) => {
                (self.whole_match, self.left) = (Some(time), Some(time));
            }
            ("time_left", Ok(time)) => self.left = Some(time),
            ("max_memory", Ok(bytes)) => self.bytes = bytes,
            _ => {}
        }
    }

    pub fn rule(&self) -> anyhow::Result<Rules> {
        self.rule.parse().ok().and_then(Rules::of_gomocup).with_context(|| {
            let known = "0 (freestyle), 1 (standard), 4 (Renju) or 9 (Caro)";
            format!("rule {} is not supported: use {known}", self.rule)
        })
    }

    pub fn limits(&self) -> Limits {
        let left = self.left.filter(|_| self.whole_match != Some(0)).unwrap_or(u64::MAX);
        let time = self.turn.min(left / MOVES_AHEAD).min(u32::MAX.into());
        let mut limits = Limits::default();
        limits.time = Some(Duration::from_millis((time * 9 / 10).saturating_sub(MARGIN_MS)));
        if self.bytes > 0 {
            let mib = (self.bytes >> 20).saturating_sub(RESERVED_MIB) * 3 / 4;
            limits.memory_mib = mib.clamp(1, limits.memory_mib as u64) as usize;
        }
        limits
    }

    /// Keeps the clock for managers that send no `time_left`.
    pub fn spend(&mut self, time: Duration) {
        self.left = self.left.map(|left| left.saturating_sub(time.as_millis() as u64 + 1));
    }

    pub fn start_game(&mut self) {
        self.left = self.whole_match.or(self.left);
    }
}
