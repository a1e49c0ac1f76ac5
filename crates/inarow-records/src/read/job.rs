//! What a scan does with each record, and where its output goes.

use crate::json::write::{self, Head, Object};
use crate::notice::Notice;
use crate::record::Record;
use crate::record::source::Source;
use inarow_base::text::printable;
use inarow_game::{Outcome, Player, Rules};
use std::io;
use std::sync::Arc;

/// Quick work on each record, for [`Reader::run`](crate::Reader::run).
///
/// Records are read ahead of their turn, so a record may be visited twice, of which only one page
/// and tally count. Its `source`, `index` and `line` are not known yet: the [`Page`] adds them.
pub trait Job: Sync {
    /// What is gathered from the records.
    type Tally: Default + Send;
    /// What is said of a record beside the output.
    type Note: Send;

    /// Works on one record.
    fn visit(&self, record: &Record, page: &mut Page<Self::Note>, tally: &mut Self::Tally);

    /// Adds the tally of some records to that of the earlier ones.
    fn merge(total: &mut Self::Tally, part: Self::Tally);

    /// Whether equal diagrams get equal output and leave the tally alone, so that the scan may
    /// repeat the output without a visit.
    fn is_repeatable(&self) -> bool {
        false
    }
}

/// Takes the results of a scan, in the order of the input.
pub trait Sink<Note>: Send {
    /// The output and the notes for some records. An error ends the scan.
    fn write(&mut self, output: &[u8], notes: Vec<(Place, Note)>) -> io::Result<()>;

    /// A file cannot be opened. The scan goes on.
    fn unreadable(&mut self, error: io::Error);

    /// The reader has something to say that is no record.
    fn notice(&mut self, _notice: Notice) {}

    /// So many bytes of the files have been read, of so many.
    fn progress(&mut self, _done: u64, _total: u64) {}
}

/// Where a record is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// As [`Record::source`].
    pub source: String,
    /// As [`Record::line`].
    pub line: u64,
    /// As [`Record::index`].
    pub index: u64,
}

/// What a note is taken to weigh, when the size of a page is reckoned.
const NOTE_BYTES: usize = 128;

/// The output of a [`Job`] for a stretch of the input.
pub struct Page<Note> {
    pub(super) out: Vec<u8>,
    /// Where an index goes in `out`, and its value within the stretch.
    indices: Vec<(usize, u64)>,
    /// Each with its record's offset in the text and index within the stretch.
    notes: Vec<(usize, u64, Note)>,
    source: String,
    /// The file's name for the start of each line, if results must tell files apart.
    prefix: Vec<u8>,
    head: Head,
}

impl<Note> Page<Note> {
    /// Writes a line, after the file's name if there are several.
    #[inline]
    pub fn line(&mut self, text: &str) {
        self.out.extend_from_slice(&self.prefix);
        self.out.extend_from_slice(text.as_bytes());
        self.out.push(b'\n');
    }

    /// Writes a result as a [line](Page::line), faster.
    #[inline]
    pub fn outcome(&mut self, outcome: Outcome) {
        if self.has_prefix() {
            return self.line(outcome.as_str());
        }
        let (text, length) = match outcome {
            Outcome::Win(Player::A) => (b"A\n      ", 2),
            Outcome::Win(Player::B) => (b"B\n      ", 2),
            Outcome::Draw => (b"Draw\n   ", 5),
            Outcome::Pending => (b"Pending\n", 8),
        };
        self.padded(text, length);
    }

    /// Writes a line as [`write_report`](crate::json::write_report) does, with `rules` as its `game`
    /// and the members that `fill` adds.
    #[inline(always)]
    pub fn report(&mut self, record: &Record, rules: Rules, fill: impl FnOnce(Object) -> Object) {
        self.out.extend_from_slice(self.head.before_index());
        self.indices.push((self.out.len(), record.index()));
        fill(self.head.after_index(&mut self.out, record.id(), rules)).end_line();
    }

    /// Sends a note about `record` to the [`Sink`].
    #[cold]
    pub fn note(&mut self, record: &Record, note: Note) {
        self.notes.push((record.offset, record.index(), note));
    }

    pub(super) fn new() -> Self {
        Page {
            out: Vec::new(),
            indices: Vec::new(),
            notes: Vec::new(),
            source: String::new(),
            prefix: Vec::new(),
            head: Head::default(),
        }
    }

    /// Empties the page for a stretch of `source`.
    pub(super) fn start(&mut self, source: &Arc<Source>, several: bool) {
        self.out.clear();
        self.indices.clear();
        self.notes.clear();
        self.source.clone_from(&source.name);
        self.head = Head::of(&source.name);
        self.prefix.clear();
        if several || source.found {
            self.prefix.extend(format!("{}: ", printable(&source.name)).bytes());
        }
    }

    #[inline]
    pub(super) fn has_prefix(&self) -> bool {
        !self.prefix.is_empty()
    }

    /// How many indices and notes there are: what a copy of the output would lack.
    pub(super) fn attachments(&self) -> usize {
        self.indices.len() + self.notes.len()
    }

    #[inline]
    pub(super) fn size(&self) -> usize {
        self.out.len() + NOTE_BYTES * self.notes.len()
    }

    /// Writes the first `length` bytes of `text`. A copy of fixed size needs no call and no branch.
    #[inline]
    pub(super) fn padded<const N: usize>(&mut self, text: &[u8; N], length: usize) {
        self.out.extend_from_slice(text);
        self.out.truncate(self.out.len() - N + length);
    }

    /// Hands the page to `sink` and empties it. `base` is the index of the stretch's first record.
    /// The `notices` go between the notes, by their offsets.
    pub(super) fn deliver(
        &mut self,
        base: u64,
        notices: Vec<(usize, Notice)>,
        mut line_of: impl FnMut(usize) -> u64,
        numbered: &mut Vec<u8>,
        sink: &mut impl Sink<Note>,
    ) -> io::Result<()> {
        if !self.indices.is_empty() {
            let mut copied = 0;
            numbered.clear();
            for (at, index) in self.indices.drain(..) {
                numbered.extend_from_slice(&self.out[copied..at]);
                write::append(numbered, &(base + index));
                copied = at;
            }
            numbered.extend_from_slice(&self.out[copied..]);
            std::mem::swap(numbered, &mut self.out);
        }

        let mut placed = |(offset, index, note)| {
            let line = line_of(offset);
            (Place { source: self.source.clone(), line, index: base + index }, note)
        };
        let mut notes = self.notes.drain(..).peekable();
        for (offset, notice) in notices {
            let earlier = std::iter::from_fn(|| notes.next_if(|note| note.0 < offset));
            sink.write(&[], earlier.map(&mut placed).collect())?;
            sink.notice(notice);
        }
        sink.write(&self.out, notes.map(placed).collect())?;
        self.out.clear();
        Ok(())
    }
}
