//! The one error type, and its kinds.

use std::fmt;

/// What kind of fault an [`Error`] is. It prints as the `reason` of the command line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The cell already holds a stone.
    Occupied,
    /// The cell is not on the board.
    OffBoard,
    /// The game was already over.
    AfterEnd,
    /// The other player was to move.
    OutOfTurn,
    /// No game can reach this position.
    Unreachable,
    /// The input has several readings, and they differ.
    Ambiguous,
    /// The input cannot be read.
    Syntax,
    /// The input is larger than a stated limit, or the operation does not cover this game.
    Limit,
    /// A certificate does not prove what it claims.
    Proof,
}

impl ErrorKind {
    /// The name used in JSON output.
    pub fn as_str(self) -> &'static str {
        match self {
            ErrorKind::Occupied => "occupied",
            ErrorKind::OffBoard => "off-board",
            ErrorKind::AfterEnd => "after-end",
            ErrorKind::OutOfTurn => "out-of-turn",
            ErrorKind::Unreachable => "unreachable",
            ErrorKind::Ambiguous => "ambiguous",
            ErrorKind::Syntax => "syntax",
            ErrorKind::Limit => "limit",
            ErrorKind::Proof => "proof",
        }
    }
}

impl fmt::Display for ErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// A refused move, position or record: a [kind](ErrorKind) to match on and a message to show.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", .0.message)]
pub struct Error(Box<Details>);

// Boxed, so that the referee's `Result`s fit in a register.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    message: String,
}

impl Error {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Error {
        Error(Box::new(Details { kind, message: message.into() }))
    }

    pub(crate) fn syntax(message: impl Into<String>) -> Error {
        Error::new(ErrorKind::Syntax, message)
    }

    pub(crate) fn limit(message: impl Into<String>) -> Error {
        Error::new(ErrorKind::Limit, message)
    }

    /// Puts the place where the fault lies before the message.
    #[cold]
    pub(crate) fn within(mut self, place: impl fmt::Display) -> Error {
        self.0.message = format!("{place}: {}", self.0.message);
        self
    }

    /// Says that the fault is in the move after `played` moves.
    #[cold]
    pub(crate) fn at_move(self, played: usize) -> Error {
        self.within(format_args!("move {}", played + 1))
    }

    /// What kind of fault this is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }
}

/// A short excerpt of the user's text that is safe to print on a terminal.
pub(crate) fn quote(text: &[u8]) -> String {
    const SHOWN: usize = 32;
    let start = String::from_utf8_lossy(&text[..text.len().min(4 * SHOWN)]);
    let shown: String = start.chars().take(SHOWN).collect();
    let rest = if shown.len() < start.len() { "…" } else { "" };
    format!("`{}{rest}`", printable(&shown))
}

/// Spells out the characters that a terminal would obey instead of showing.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            safe.extend(c.escape_default());
        } else {
            safe.push(c);
        }
    }
    safe
}
