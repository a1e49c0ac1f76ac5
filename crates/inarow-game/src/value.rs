//! What a position is worth with best play.

use std::fmt;

/// What a position or a move is worth to the side that moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Value {
    /// The other side can force a win.
    Loss,
    /// Neither side can force a win.
    Draw,
    /// This side can force a win.
    Win,
    /// A limit was reached first.
    Unknown,
    /// A search for a win by threats found that there is none.
    None,
}

impl Value {
    /// The name used in JSON output.
    pub fn as_str(self) -> &'static str {
        match self {
            Value::Loss => "loss",
            Value::Draw => "draw",
            Value::Win => "win",
            Value::Unknown => "unknown",
            Value::None => "none",
        }
    }
}

/// What the crates of this workspace need beyond the public API.
#[easy_ext::ext(ValueExt)]
pub impl Value {
    /// The same result for the other side.
    fn opposite(self) -> Value {
        match self {
            Value::Loss => Value::Win,
            Value::Win => Value::Loss,
            same => same,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
