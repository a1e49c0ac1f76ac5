//! What a record says besides its moves: its players and its result.

use encoding_rs::{GB18030, UTF_8};
use inarow_base::decode;
use inarow_game::prelude::*;
use inarow_game::{Outcome, Player};
use std::collections::HashSet;
use std::ops::Range;

/// The tags that JSON and CSV have a key of their own for.
pub(crate) const USUAL: [&str; 4] = ["black", "white", "event", "date"];

/// A record's tags, which are decoded only on demand. Names are in lower case, with `_` between
/// words. Those in `formats::sgf::TAGS` have an SGF property of their own, so prefer them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tags {
    /// Where each name and its value lie in `bytes`.
    entries: Vec<(Range<usize>, Range<usize>)>,
    bytes: Vec<u8>,
    pub encoding: Option<&'static encoding_rs::Encoding>,
}

impl Tags {
    #[inline]
    pub fn clear(&mut self) {
        self.entries.clear();
        self.bytes.clear();
        self.encoding = None;
    }

    /// A later value replaces an earlier one, and an empty one removes the tag.
    pub fn set(&mut self, name: &str, value: &[u8]) {
        let entry = (self.store(name.as_bytes()), self.store(value));
        self.entries.push(entry);
    }

    fn store(&mut self, bytes: &[u8]) -> Range<usize> {
        let start = self.bytes.len();
        self.bytes.extend_from_slice(bytes);
        start..self.bytes.len()
    }

    pub fn text(&self, name: &str) -> Option<String> {
        let (_, value) = self.raw().rfind(|(known, _)| *known == name.as_bytes())?;
        self.decode(value)
    }

    /// Every name and its text, in the order in which they were last set.
    pub fn all(&self) -> Vec<(String, String)> {
        let mut seen = HashSet::new();
        let latest = self.raw().rev().filter(|(name, _)| seen.insert(*name));
        let decoded =
            |(name, value)| Some((String::from_utf8_lossy(name).into(), self.decode(value)?));
        let mut all: Vec<_> = latest.filter_map(decoded).collect();
        all.reverse();
        all
    }

    fn raw(&self) -> impl DoubleEndedIterator<Item = (&[u8], &[u8])> {
        let bytes = |range: &Range<usize>| &self.bytes[range.clone()];
        self.entries.iter().map(move |(name, value)| (bytes(name), bytes(value)))
    }

    fn decode(&self, bytes: &[u8]) -> Option<String> {
        // Labels lie both ways, so UTF-8 is tried first. What is falsely labelled UTF-8 is mostly GBK.
        let labelled =
            self.encoding.map(|encoding| if encoding == UTF_8 { GB18030 } else { encoding });
        let legacy = labelled.filter(|_| std::str::from_utf8(bytes).is_err());
        let text = legacy.and_then(|encoding| {
            encoding.decode_without_bom_handling_and_without_replacement(bytes)
        });
        (!bytes.is_empty()).then(|| text.unwrap_or_else(|| decode::text(bytes, UTF_8)).into_owned())
    }
}

/// The result that a table names. A lone `b` is left out: it is black to some and player B to others.
pub(crate) fn outcome_named(name: &str) -> Option<Outcome> {
    let is = |names: &[&str]| names.iter().any(|known| name.trim().eq_ignore_ascii_case(known));
    if is(&["black", "a", "x", "1-0"]) {
        Some(Outcome::Win(Player::A))
    } else if is(&["white", "w", "o", "0-1"]) {
        Some(Outcome::Win(Player::B))
    } else {
        is(&["draw", "tie", "1/2-1/2"]).then_some(Outcome::Draw)
    }
}

pub(crate) fn outcome_name(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Win(winner) => ["black", "white"][winner.index()],
        _ => "draw",
    }
}
