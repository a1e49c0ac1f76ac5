//! What a record says besides its moves: its id, its players and its result.

use super::Record;
use crate::json::write::{Json, is_number};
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

impl Record {
    /// What the record gives as `black`, `white`, `event` or `date`.
    pub fn tag(&self, name: &str) -> Option<String> {
        self.tag_text(Tag::named(name)?)
    }

    pub(crate) fn tag_text(&self, tag: Tag) -> Option<String> {
        let (_, range) = self.tags.iter().rfind(|(known, _)| *known == tag)?;
        let bytes = &self.tag_bytes[range.clone()];
        // Labels lie both ways, so UTF-8 is tried first. What is falsely labelled UTF-8 is mostly GBK.
        let labelled =
            self.encoding.map(|encoding| if encoding == UTF_8 { GB18030 } else { encoding });
        let legacy = labelled.filter(|_| std::str::from_utf8(bytes).is_err());
        let text = legacy.and_then(|encoding| {
            encoding.decode_without_bom_handling_and_without_replacement(bytes)
        });
        (!bytes.is_empty()).then(|| text.unwrap_or_else(|| decode::text(bytes)).into_owned())
    }

    pub(crate) fn set_tag(&mut self, tag: Tag, bytes: impl Iterator<Item = u8>) {
        let start = self.tag_bytes.len();
        self.tag_bytes.extend(bytes);
        self.tags.retain(|(known, _)| *known != tag);
        self.tags.push((tag, start..self.tag_bytes.len()));
    }

    pub(crate) fn set_id(&mut self, id: impl Json) {
        let mut json = std::mem::take(&mut self.id).into_bytes();
        json.clear();
        id.write(&mut json);
        self.id = String::from_utf8(json).unwrap_or_default();
    }

    /// Takes the id from a format without types, as a number if it looks like one.
    pub(crate) fn set_written_id(&mut self, id: &[u8]) {
        if is_number(id) {
            self.set_id(crate::json::Value(id));
        } else if !id.is_empty() {
            self.set_id(&*decode::text(id));
        }
    }
}

/// The result that a table names. A lone `b` is left out: it is black to some and player B to others.
pub(super) fn outcome_named(name: &str) -> Option<Outcome> {
    let is = |names: &[&str]| names.iter().any(|known| name.trim().eq_ignore_ascii_case(known));
    if is(&["black", "a", "x", "1-0"]) {
        Some(Outcome::Win(Player::A))
    } else if is(&["white", "w", "o", "0-1"]) {
        Some(Outcome::Win(Player::B))
    } else {
        is(&["draw", "tie", "1/2-1/2"]).then_some(Outcome::Draw)
    }
}

pub(super) fn outcome_name(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Win(winner) => ["black", "white"][winner.index()],
        _ => "draw",
    }
}
