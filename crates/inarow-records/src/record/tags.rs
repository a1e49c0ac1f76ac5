//! What a record says besides its moves: its players, its event and the like.

use crate::tree::{property, text};
use encoding_rs::{Encoding, UTF_8};
use inarow_base::decode;
use std::collections::HashSet;
use std::ops::Range;

/// The tags that JSON and CSV have a key of their own for.
pub(crate) const USUAL: [&str; 7] =
    ["black", "white", "event", "date", "protocol", "choices", "opener"];

/// A record's tags, which are decoded only on demand. Names are in lower case, with `_` between
/// words. Those in [`property::TAGS`] have an SGF property of their own, so prefer them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tags {
    /// Where each name and its value lie in `bytes`.
    entries: Vec<(Range<usize>, Range<usize>)>,
    bytes: Vec<u8>,
    /// The encoding of values that are as an SGF file has them, escapes and all. Others are UTF-8.
    pub sgf_encoding: Option<&'static Encoding>,
    /// Spares the judge a search of the tags in each record.
    pub has_protocol: bool,
}

impl Tags {
    #[inline]
    pub fn clear(&mut self) {
        self.entries.clear();
        self.bytes.clear();
        (self.sgf_encoding, self.has_protocol) = (None, false);
    }

    /// A later value replaces an earlier one, and an empty one removes the tag.
    pub fn set(&mut self, name: &str, value: &[u8]) {
        let entry = (self.store(name.as_bytes()), self.store(value));
        self.entries.push(entry);
        if name == "protocol" {
            self.has_protocol = !value.trim_ascii().is_empty();
        }
    }

    fn store(&mut self, bytes: &[u8]) -> Range<usize> {
        let start = self.bytes.len();
        self.bytes.extend_from_slice(bytes);
        start..self.bytes.len()
    }

    #[inline]
    pub fn text(&self, name: &str) -> Option<String> {
        self.decode(name, self.bytes(name)?)
    }

    /// The value before it is decoded.
    #[inline]
    pub fn bytes(&self, name: &str) -> Option<&[u8]> {
        self.raw().rfind(|(known, _)| *known == name.as_bytes()).map(|(_, value)| value)
    }

    /// Every name and its text, in the order in which they were last set.
    pub fn all(&self) -> Vec<(String, String)> {
        let mut seen = HashSet::new();
        let latest = self.raw().rev().filter(|(name, _)| seen.insert(*name));
        let decoded = |(name, value)| {
            let name = String::from_utf8_lossy(name);
            self.decode(&name, value).map(|text| (name.into(), text))
        };
        let mut all: Vec<_> = latest.filter_map(decoded).collect();
        all.reverse();
        all
    }

    fn raw(&self) -> impl DoubleEndedIterator<Item = (&[u8], &[u8])> {
        let bytes = |range: &Range<usize>| &self.bytes[range.clone()];
        self.entries.iter().map(move |(name, value)| (bytes(name), bytes(value)))
    }

    /// SGF's reader checks its own values.
    #[inline]
    pub fn is_undecodable(&self) -> bool {
        let is_damaged = |(_, value)| decode::is_undecodable(value);
        self.sgf_encoding.is_none() && !self.bytes.is_ascii() && self.raw().any(is_damaged)
    }

    fn decode(&self, name: &str, value: &[u8]) -> Option<String> {
        let is_one_line = || name != "info" && property::of_tag(name).is_some();
        let text = match self.sgf_encoding {
            None => decode::text(value, UTF_8).into(),
            Some(encoding) if is_one_line() => text::read_line(value, encoding).trim_ascii().into(),
            Some(encoding) => text::read(value, encoding).trim_ascii().into(),
        };
        Some(text).filter(|text: &String| !text.is_empty())
    }
}
