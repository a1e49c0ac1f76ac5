//! The public way to read records.

use super::input::{Input, Inputs, Piece};
use super::stream::{Context, Stream};
use super::{ReadOptions, Record};
use std::io;
use std::path::PathBuf;

/// Streams the records of a file, folder or archive, in order.
///
/// A damaged game is still a [`Record`], whose [`position`](Record::position) is an error. Only a
/// file that cannot be opened is an [`io::Error`], and reading goes on after it.
pub struct Reader {
    inputs: Inputs,
    stream: Stream,
    /// Whether a chunk was loaded since the stream last ran dry.
    fresh: bool,
    skipped: u64,
}

impl Reader {
    /// Reads a file, a `.gz` or `.zip` file, or a folder recursively in sorted order.
    pub fn open(path: impl Into<PathBuf>, options: ReadOptions) -> Reader {
        Reader::of(Inputs::open(vec![Input::Path(path.into())], options), options)
    }

    /// Reads the content of a file.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>, options: ReadOptions) -> Reader {
        Reader::of(Inputs::open(vec![Input::Bytes(bytes.into())], options), options)
    }

    #[doc(hidden)]
    pub fn of(inputs: Inputs, options: ReadOptions) -> Reader {
        Reader {
            inputs,
            stream: Stream::new(Context::default(), options),
            fresh: false,
            skipped: 0,
        }
    }

    /// How many files were passed over so far, because they hold no games.
    pub fn skipped(&self) -> u64 {
        self.skipped
    }
}

impl Iterator for Reader {
    type Item = io::Result<Record>;

    fn next(&mut self) -> Option<io::Result<Record>> {
        let mut record = Record::default();
        while !self.stream.next(&mut record) {
            self.skipped += u64::from(std::mem::take(&mut self.fresh) && self.stream.was_empty());
            match self.inputs.next()? {
                Piece::Chunk(chunk) => {
                    self.stream.load(chunk);
                    self.fresh = true;
                }
                Piece::Skipped => self.skipped += 1,
                Piece::Unreadable(error) => return Some(Err(error)),
            }
        }
        (record.line, record.source) = (self.stream.line(&record), self.stream.source().cloned());
        Some(Ok(record))
    }
}
