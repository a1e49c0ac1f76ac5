//! The formats, and what the user says about the records to be read.

use crate::protocol::script::Protocol;
use inarow_base::text::quote;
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
    /// PlayOK's records, which look like PGN.
    PlayOk,
    /// The format of the Chinese university computer games competitions.
    Ccgc,
    /// RenLib's binary `.lib`.
    RenLib,
    /// Episodes and observations of Kaggle's ConnectX.
    ConnectX,
    /// OpenSpiel's serialized games, and the replays of Kaggle's Game Arena.
    OpenSpiel,
    /// Yixin-Board's `.sav`.
    Yixin,
    /// The binary `.pos` of Yixin-Board and RenLib.
    Pos,
}

const NAMES: [(&str, Format); 15] = [
    ("json", Format::Json),
    ("text", Format::Text),
    ("diagram", Format::Diagram),
    ("offsets", Format::Offsets),
    ("csv", Format::Csv),
    ("psq", Format::Psq),
    ("sgf", Format::Sgf),
    ("rif", Format::Rif),
    ("playok", Format::PlayOk),
    ("ccgc", Format::Ccgc),
    ("renlib", Format::RenLib),
    ("connectx", Format::ConnectX),
    ("openspiel", Format::OpenSpiel),
    ("yixin", Format::Yixin),
    ("pos", Format::Pos),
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

/// An encoding of text, parsed from its label: `gbk`, `shift_jis`, `windows-1251`, `latin1`, …
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(pub(crate) &'static encoding_rs::Encoding);

impl std::str::FromStr for Encoding {
    type Err = Error;

    fn from_str(label: &str) -> Result<Encoding, Error> {
        let known = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        known.map(Encoding).ok_or_else(|| {
            let examples = "utf-8, gbk, big5, shift_jis, euc-kr, windows-1251 or latin1";
            Error::syntax(format!(
                "unknown encoding {}: use a label such as {examples}",
                quote(label.as_bytes())
            ))
        })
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
    /// The opening protocol of a record that states none. Its usual game takes the place of tic-tac-toe.
    pub protocol: Option<Protocol>,
    /// Overrides detection.
    pub format: Option<Format>,
    /// The encoding of the text, whatever a file says, unless it has a byte-order mark.
    pub encoding: Option<Encoding>,
    /// Never read the files that standard output and standard error go to. One in a folder is
    /// passed over with a notice, and one that is named is an error.
    pub spares_output: bool,
    /// Makes a record of each line of a tree, from its root to a leaf, in the order of the file.
    pub variations: bool,
    /// Bare numbers are actions: a column from 0 under gravity, else `row * cols + col`.
    pub zero_based: bool,
    /// Ends the reading with an error once `.gz` and `.zip` files have unpacked to so many MiB in all.
    pub max_unpacked_mib: Option<u32>,
}

impl ReadOptions {
    pub(crate) fn named_encoding(&self) -> Option<&'static encoding_rs::Encoding> {
        self.encoding.map(|encoding| encoding.0)
    }

    /// The game of a record that states none.
    #[inline]
    pub fn rules(&self) -> Rules {
        self.force_game
            .or(self.game)
            .or_else(|| self.protocol.map(Protocol::rules))
            .unwrap_or_default()
    }
}
