//! Where a reader is in the text, and what it remembers of the text before.

use crate::notice::{NoticeKind, Unplaced};
use crate::options::{Format, ReadOptions};
use crate::record::source::Source;
use encoding_rs::{Encoding, UTF_8};
use hashbrown::HashMap;
use inarow_game::rules::Variant;
use std::sync::Arc;

/// All that earlier text tells the reader. It seldom changes, so a chunk can be read ahead of its
/// turn from a guess of it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Context {
    pub format: Option<Format>,
    pub preamble: Preamble,
    /// The number of records that a count line promised.
    pub declared: Option<u64>,
    pub list: List,
    /// The rest of a record that was refused is being passed over.
    pub skipping: bool,
    /// How many brackets were followed to the end of the source without closing.
    pub overruns: u32,
    pub header: Option<Arc<Header>>,
    pub tables: Option<Arc<Tables>>,
}

/// What may still come before the first record.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Preamble {
    Title,
    Count,
    #[default]
    Over,
}

/// Whether the records are the items of one JSON list or XML element.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum List {
    #[default]
    Outside,
    Open,
    /// Open, and a fault was reported that may have swallowed the closing bracket.
    Damaged,
}

impl Context {
    pub fn new(format: Option<Format>, is_file: bool) -> Context {
        Context {
            format,
            preamble: if is_file { Preamble::Title } else { Preamble::Over },
            ..Context::default()
        }
    }

    /// Whether so many brackets never closed that following each to the end would take quadratic
    /// time. Readers then stop where the next record seems to start.
    pub fn is_riddled(&self) -> bool {
        self.overruns >= 16
    }
}

/// A place in the text at hand.
pub(crate) struct Cursor<'a> {
    pub text: &'a [u8],
    pub at: usize,
    /// Whether the source ends with this text.
    pub last: bool,
    pub context: &'a mut Context,
    pub options: &'a ReadOptions,
    pub source: Option<&'a Source>,
    pub notices: &'a mut Vec<Unplaced>,
}

/// The text at hand ends before the next record does.
pub(crate) struct Starved;

impl<'a> Cursor<'a> {
    /// The line at `at` without its end, and where the next starts; `None` at the end of the source.
    #[inline]
    pub fn line_at(&self, at: usize) -> Result<Option<(&'a [u8], usize)>, Starved> {
        let rest = &self.text[at..];
        match memchr::memchr(b'\n', rest) {
            Some(end) => Ok(Some((&rest[..end], at + end + 1))),
            None if self.last => Ok((!rest.is_empty()).then_some((rest, self.text.len()))),
            None => Err(Starved),
        }
    }

    /// Tells the user something about the text at `offset`. If the reader starves and has that text
    /// still before it, the notice is withdrawn, as the text will be read again.
    #[cold]
    pub fn notice(&mut self, offset: usize, kind: NoticeKind, message: impl Into<String>) {
        self.notices.push(Unplaced { offset, kind, message: message.into() });
    }

    /// The encoding of text that its file or its format says is `stated`.
    pub fn encoding(&self, stated: &'static Encoding) -> &'static Encoding {
        if self.source.is_some_and(|source| source.is_decoded) { UTF_8 } else { stated }
    }

    /// Moves on to the next line, even one that is yet to come.
    pub fn skip_line(&mut self) {
        let end = memchr::memchr(b'\n', &self.text[self.at..]);
        self.context.skipping = end.is_none();
        self.at = end.map_or(self.text.len(), |end| self.at + end + 1);
    }
}

/// What a column of a CSV table holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Column {
    Moves,
    Winner,
    Id,
    /// A game spec, or else a number or name of no concern.
    Game,
    Rule,
    Size,
    Tag(&'static str),
    Other,
}

/// The header of a CSV table.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Header {
    pub separator: u8,
    pub columns: Vec<Column>,
}

/// The tables that come before the games of a RIF file, by id.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tables {
    /// One map for each [`Table`].
    pub entries: [HashMap<Vec<u8>, Entry>; 4],
    /// What the XML declaration names.
    pub encoding: Option<&'static Encoding>,
}

#[derive(Clone, Copy)]
pub(crate) enum Table {
    Rules,
    Players,
    Tournaments,
    Openings,
}

/// A row of one of those tables.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Entry {
    pub name: String,
    /// A tournament's first day.
    pub date: String,
    /// A rule's game.
    pub variant: Option<Variant>,
}
