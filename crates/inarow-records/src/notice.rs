//! What a reader has to say that is no record.

use inarow_game::Hint;
use std::fmt;

/// What a [`Notice`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NoticeKind {
    /// Text that could be a mistyped game was not read as one.
    PassedOver,
    /// An input that was named has content, but no game.
    NoGames,
    /// A record has variations, and only its main line was read.
    Variations,
    /// A tag, a comment or a label does not decode.
    Undecodable,
}

impl NoticeKind {
    /// Whether each case is told. Of the other kinds, a reader tells only the first.
    pub(crate) fn is_always_told(self) -> bool {
        matches!(self, NoticeKind::PassedOver | NoticeKind::NoGames)
    }

    fn hint(self) -> Option<Hint> {
        match self {
            NoticeKind::Variations => Some(Hint::Variations),
            NoticeKind::Undecodable => Some(Hint::Encoding),
            _ => None,
        }
    }
}

/// Something about the input that the user should know, and that is no [`Record`](crate::Record).
/// It prints as `source:line: message`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Notice {
    /// What it is about.
    pub kind: NoticeKind,
    /// As [`Record::source`](crate::Record::source).
    pub source: String,
    /// The line, from 1.
    pub line: u64,
    /// What to tell the user.
    pub message: String,
    /// The setting that might help, for a front end to name in its own words.
    pub hint: Option<Hint>,
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.source, self.line, self.message)
    }
}

/// A notice that is known only by its offset in the text being read.
#[derive(Debug)]
pub(crate) struct Unplaced {
    pub offset: usize,
    pub kind: NoticeKind,
    pub message: String,
}

impl Unplaced {
    pub fn no_games(offset: usize) -> Unplaced {
        Unplaced { offset, kind: NoticeKind::NoGames, message: "it holds no games".into() }
    }

    pub fn placed(self, source: &str, line: u64) -> Notice {
        let Unplaced { kind, message, .. } = self;
        Notice { kind, source: source.into(), line, message, hint: kind.hint() }
    }
}
