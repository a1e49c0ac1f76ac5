//! The formats, and what the user says about the records to be read.

use inarow_game::prelude::*;
use inarow_game::{Error, Rules};

/// A format of game records.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Move lists such as `[[0,0],[1,1]]`, and objects with `moves`, `board`, `a` or `b`.
    Json,
    /// One game a line, such as `h8 i9` or `H8I9`.
    Text,
    /// Rows of `X`, `O` and `.`.
    Diagram,
    /// Gomocup openings: `x,y` offsets from the centre. It is never detected.
    Offsets,
    /// A table whose header names a `moves` column.
    Csv,
    /// Piskvork's `.psq` and `.rec`.
    Psq,
    /// SGF, with Little Golem's dialect.
    Sgf,
    /// RenjuNet's XML database.
    Rif,
}

const NAMES: [(&str, Format); 8] = [
    ("json", Format::Json),
    ("text", Format::Text),
    ("diagram", Format::Diagram),
    ("offsets", Format::Offsets),
    ("csv", Format::Csv),
    ("psq", Format::Psq),
    ("sgf", Format::Sgf),
    ("rif", Format::Rif),
];

impl std::str::FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Format, Error> {
        let known = NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        let names = NAMES.map(|(name, _)| name).join(", ");
        known
            .map(|&(_, format)| format)
            .ok_or_else(|| Error::syntax(format!("the formats are {names}")))
    }
}

/// How to read records. By default the format is detected, and a record that states no game is
/// tic-tac-toe.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// Fills in the rule and size that a record does not state.
    pub game: Option<Rules>,
    /// Overrides what records state.
    pub force_game: Option<Rules>,
    /// Overrides detection.
    pub format: Option<Format>,
}

impl ReadOptions {
    /// The game of a record that states none.
    #[inline]
    pub fn rules(&self) -> Rules {
        self.force_game.or(self.game).unwrap_or_default()
    }
}
