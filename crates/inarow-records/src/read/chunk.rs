//! What the inputs are cut into.

use crate::formats::cursor::Context;
use crate::record::source::Source;
use inarow_game::Error;
use std::io;
use std::sync::Arc;

/// A stretch of a source, as UTF-8 where that matters. It usually ends where a record does.
#[derive(Clone, Debug)]
pub(crate) struct Chunk {
    pub source: Arc<Source>,
    /// What a source's first chunk starts from.
    pub start: Option<Context>,
    pub last: bool,
    pub text: Vec<u8>,
    pub first_line: u64,
    /// Why the source ends here, before its time.
    pub damage: Option<Error>,
}

#[derive(Debug)]
pub(crate) enum Piece {
    Chunk(Chunk),
    /// A file in a folder or archive that holds no games.
    Skipped,
    Notice(crate::notice::Notice),
    Unreadable(io::Error),
}
