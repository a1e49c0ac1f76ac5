//! What a record says besides its moves: its players and its result.

use encoding_rs::{GB18030, UTF_8};
use inarow_base::decode;
use inarow_game::prelude::*;
use inarow_game::{Outcome, Player};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tag {
    Black,
    White,
    Event,
    Date,
}

impl Tag {
    pub const NAMES: [(Tag, &str); 4] =
        [(Tag::Black, "black"), (Tag::White, "white"), (Tag::Event, "event"), (Tag::Date, "date")];

    pub fn named(name: &str) -> Option<Tag> {
        Tag::NAMES.iter().find(|(_, known)| *known == name).map(|&(tag, _)| tag)
    }
}

/// A record's tags, which are decoded only on demand.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tags {
    ranges: Vec<(Tag, std::ops::Range<usize>)>,
    bytes: Vec<u8>,
    pub encoding: Option<&'static encoding_rs::Encoding>,
}

impl Tags {
    #[inline]
    pub fn clear(&mut self) {
        self.ranges.clear();
        self.bytes.clear();
        self.encoding = None;
    }

    pub fn text(&self, tag: Tag) -> Option<String> {
        let (_, range) = self.ranges.iter().rfind(|(known, _)| *known == tag)?;
        let bytes = &self.bytes[range.clone()];
        // Labels lie both ways, so UTF-8 is tried first. What is falsely labelled UTF-8 is mostly GBK.
        let labelled =
            self.encoding.map(|encoding| if encoding == UTF_8 { GB18030 } else { encoding });
        let legacy = labelled.filter(|_| std::str::from_utf8(bytes).is_err());
        let text = legacy.and_then(|encoding| {
            encoding.decode_without_bom_handling_and_without_replacement(bytes)
        });
        (!bytes.is_empty()).then(|| text.unwrap_or_else(|| decode::text(bytes)).into_owned())
    }

    pub fn set(&mut self, tag: Tag, bytes: impl Iterator<Item = u8>) {
        let start = self.bytes.len();
        self.bytes.extend(bytes);
        self.ranges.retain(|(known, _)| *known != tag);
        self.ranges.push((tag, start..self.bytes.len()));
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
