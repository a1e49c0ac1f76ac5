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
    /// A file or a stream cannot be read or written.
    Io,
    /// Under gravity, the cell is not the lowest empty one of its column.
    Floating,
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
            ErrorKind::Io => "io",
            ErrorKind::Floating => "floating",
        }
    }
}

impl fmt::Display for ErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// A setting that might put an [`Error`] right. A message names none, as each front end spells
/// them in its own way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Hint {
    /// The input does not fit the default board: name the game.
    Board,
    /// The input states no rule, and one is needed: name the game.
    Rule,
    /// The input states a game that is not known: force another.
    ForceGame,
    /// The input may be Gomocup's offsets: name that format.
    Offsets,
    /// Some text is in another encoding: name it.
    Encoding,
    /// A record has variations: ask for each line.
    Variations,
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
    hint: Option<Hint>,
}

impl Error {
    /// Cold, which keeps every path to an error out of the referee's loops.
    #[cold]
    #[inline(never)]
    fn boxed(kind: ErrorKind, message: String) -> Error {
        Error(Box::new(Details { kind, message, hint: None }))
    }

    /// The setting that might put the fault right, for a front end to name in its own words.
    pub fn hint(&self) -> Option<Hint> {
        self.0.hint
    }

    /// What kind of fault this is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }
}

/// What the crates of this workspace need beyond the public API.
#[easy_ext::ext(ErrorExt)]
pub impl Error {
    fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Error::boxed(kind, message.into())
    }

    fn syntax(message: impl Into<String>) -> Error {
        Error::new(ErrorKind::Syntax, message)
    }

    fn limit(message: impl Into<String>) -> Error {
        Error::new(ErrorKind::Limit, message)
    }

    /// Puts the place where the fault lies before the message.
    #[inline(never)]
    fn within(mut self, place: impl fmt::Display) -> Error {
        self.0.message = format!("{place}: {}", self.0.message);
        self
    }

    /// Says that the fault is in the move after `played` moves.
    #[inline(never)]
    fn at_move(self, played: usize) -> Error {
        self.within(format_args!("move {}", played + 1))
    }

    /// Says which setting might put the fault right.
    fn with_hint(mut self, hint: impl Into<Option<Hint>>) -> Error {
        self.0.hint = hint.into();
        self
    }
}
