//! The one error type, and its kinds.

use crate::cell::Cell;
use crate::outcome::{Outcome, Reason};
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
    /// A move or a choice breaches the opening protocol.
    Opening,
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
            ErrorKind::Opening => "opening",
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
    /// Bare numbers may count from 0: say that they do.
    ZeroBased,
    /// The input may be a diagram or moves: name its format.
    Form,
    /// Some text is in another encoding: name it.
    Encoding,
    /// A record has variations: ask for each line.
    Variations,
}

/// What is wrong, as data. It prints with the names `A`, `B` and `[row,col]`; a front end that has
/// other names for sides and cells words it for itself.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// `cell` is not on a board of this size.
    OffBoard { cell: Cell, rows: u32, cols: u32 },
    /// `cell`, called `name`, holds a stone. Under gravity it may be the top of a full column.
    Occupied { cell: Cell, name: String, is_full_column: bool },
    /// `cell`, called `name`, lies above an empty one.
    Floating { cell: Cell, name: String },
    /// A move comes after the game has ended so. `cell` is `None` for a pass, and `name` also for a
    /// cell off the board.
    AfterEnd { cell: Option<Cell>, name: Option<String>, outcome: Outcome, reason: Reason },
    /// A setup has so many stones of A and of B, which no game has, and names no side to move.
    UnknownTurn { a: usize, b: usize },
    /// The input states no rule, and these games, as specs, give different results.
    UnknownRule(Vec<(String, Outcome)>),
    /// This text, in quotes and safe to print, is no move of a game without gravity.
    NotAMove(String),
    /// A sentence that suits every front end.
    Other(String),
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Cause::OffBoard { cell, rows, cols } => {
                write!(f, "{cell} is off the {rows}×{cols} board")
            }
            Cause::Occupied { cell, name, is_full_column } => {
                let full = if *is_full_column { ": the column is full" } else { "" };
                write!(f, "{name} {cell} is already taken{full}")
            }
            Cause::Floating { cell, name } => {
                write!(f, "{name} {cell} floats: the cell below it is empty")
            }
            Cause::AfterEnd { cell, name, outcome, reason } => {
                match (name, cell) {
                    (Some(name), Some(cell)) => write!(f, "{name} {cell}"),
                    (None, Some(cell)) => write!(f, "{cell}"),
                    (_, None) => write!(f, "a pass"),
                }?;
                f.write_str(" comes after the end: ")?;
                match (outcome, reason) {
                    (Outcome::Win(winner), Reason::Line) => write!(f, "{winner} has won"),
                    (Outcome::Win(winner), foul) => {
                        write!(f, "{} lost by a foul ({foul})", winner.other())
                    }
                    (_, Reason::Passes) => f.write_str("both sides have passed"),
                    _ => f.write_str("the board is full"),
                }
            }
            Cause::UnknownTurn { a, b } => {
                write!(f, "{a} stones of A and {b} of B do not tell who moves: give `turn`")
            }
            Cause::UnknownRule(results) => {
                let results: Vec<String> =
                    results.iter().map(|(game, outcome)| format!("{outcome} as {game}")).collect();
                write!(f, "the file states no rule, and the result is {}", results.join(", "))
            }
            Cause::NotAMove(text) => write!(
                f,
                "{text} is not a move: write cells like h8 or [row,col], and diagrams with X, O and ."
            ),
            Cause::Other(message) => f.write_str(message),
        }
    }
}

/// A refused move, position or record: a [kind](ErrorKind) to match on, a place and a [`Cause`]. It
/// prints as a message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

// Boxed, so that the referee's `Result`s fit in a register.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    place: Option<String>,
    cause: Cause,
    hint: Option<Hint>,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.place() {
            Some(place) => write!(f, "{place}: {}", self.0.cause),
            None => self.0.cause.fmt(f),
        }
    }
}

impl std::error::Error for Error {}

impl Error {
    /// Cold, which keeps every path to an error out of the referee's loops.
    #[cold]
    #[inline(never)]
    fn boxed(kind: ErrorKind, cause: Cause) -> Error {
        Error(Box::new(Details { kind, place: None, cause, hint: None }))
    }

    /// Where in the input the fault lies, such as `move 3`.
    pub fn place(&self) -> Option<&str> {
        self.0.place.as_deref()
    }

    /// What is wrong there.
    pub fn why(&self) -> &Cause {
        &self.0.cause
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
    fn of(kind: ErrorKind, cause: Cause) -> Error {
        Error::boxed(kind, cause)
    }

    fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Error::of(kind, Cause::Other(message.into()))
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
        self.0.place = Some(match self.place() {
            Some(inner) => format!("{place}: {inner}"),
            None => place.to_string(),
        });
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
