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
    pub end: End,
    pub text: Vec<u8>,
    pub first_line: u64,
    /// Why the source ends here, before its time.
    pub damage: Option<Error>,
}

impl Chunk {
    /// A whole source in one chunk.
    pub fn whole(source: Source, start: Context, text: Vec<u8>) -> Chunk {
        let (source, start) = (Arc::new(source), Some(start));
        Chunk { source, start, end: End::Last, text, first_line: 1, damage: None }
    }

    /// No text, but word that none has come for a while.
    pub fn pause(source: Arc<Source>) -> Chunk {
        Chunk {
            source,
            start: None,
            end: End::Pause,
            text: Vec::new(),
            first_line: 0,
            damage: None,
        }
    }
}

/// Why a chunk ends where it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    /// More text is on its way.
    Cut,
    /// It holds every line that has been written so far, and the writer may be waiting for us.
    Drained,
    /// The same, and the writer has been silent since.
    Pause,
    /// The source ends.
    Last,
}

#[derive(Debug)]
pub(crate) enum Piece {
    Chunk(Chunk),
    /// A file in a folder or archive that holds no games.
    Skipped,
    Notice(crate::notice::Notice),
    Unreadable(io::Error),
}
