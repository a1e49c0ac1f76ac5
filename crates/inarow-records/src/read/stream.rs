//! From chunks to records: keeps what a format needs between chunks, and joins divided records.

use super::branches::Branches;
use super::chunk::Chunk;
use crate::formats::cursor::{Context, Cursor, List};
use crate::formats::{self, diagram, lines};
use crate::notice::{Notice, NoticeKind, Unplaced};
use crate::options::{Format, ReadOptions};
use crate::record::source::Source;
use crate::record::{RECORD_LIMIT, Record, too_large};
use inarow_game::prelude::*;
use inarow_game::{Error, Rules};
use std::sync::Arc;

/// The records of one source.
pub(crate) struct Stream {
    options: ReadOptions,
    rules: Rules,
    context: Context,
    source: Option<Arc<Source>>,
    text: Vec<u8>,
    at: usize,
    last: bool,
    damage: Option<Error>,
    /// A line number, and an offset in that line.
    counted: (u64, usize),
    /// How long the unread text must be before it is worth another try.
    retry_at: usize,
    records: u64,
    /// Whether the source holds more than white space.
    has_content: bool,
    notices: Vec<Unplaced>,
    branches: Branches,
}

impl Stream {
    pub fn new(context: Context, options: ReadOptions) -> Stream {
        let (rules, text) = (options.rules(), Vec::new());
        Stream {
            options,
            rules,
            context,
            source: None,
            text,
            at: 0,
            last: false,
            damage: None,
            counted: (1, 0),
            retry_at: 0,
            records: 0,
            has_content: false,
            notices: Vec::new(),
            branches: Branches::default(),
        }
    }

    pub(super) fn of_text(
        text: &[u8],
        last: bool,
        context: Context,
        options: ReadOptions,
    ) -> Stream {
        Stream { text: text.into(), last, ..Stream::new(context, options) }
    }

    /// Takes the next chunk, once [`Stream::next`] has run dry.
    pub fn load(&mut self, chunk: Chunk) {
        if let Some(context) = chunk.start {
            *self = Stream::new(context, self.options);
        }
        (self.last, self.damage, self.source) = (chunk.last, chunk.damage, Some(chunk.source));
        self.has_content |= !chunk.text.trim_ascii_start().is_empty();
        if chunk.text.is_empty() {
            // The old text stays, because a fault at the end of the source lies on its last line.
            return;
        } else if self.at == self.text.len() {
            (self.text, self.counted) = (chunk.text, (chunk.first_line, 0));
        } else {
            self.counted = (self.line_of(self.at), 0);
            self.text.drain(..self.at);
            self.text.extend_from_slice(&chunk.text);
        }
        self.at = 0;
    }

    /// Reads the next record into `record`, all but its source and line; false if there is none yet.
    #[inline(always)]
    pub fn next(&mut self, record: &mut Record) -> bool {
        record.reset(self.rules);
        let plain = if self.retry_at == 0 && !self.branches.are_waiting() {
            lines::read_plain(&self.text[self.at..], &self.context, record)
        } else {
            None
        };
        let Some(length) = plain.filter(|&length| length <= RECORD_LIMIT) else {
            return self.next_of_any_form(record);
        };
        (record.offset, record.index) = (self.at, self.records);
        self.at += length;
        self.records += 1;
        true
    }

    /// After a tic-tac-toe diagram, passes over those that follow for as long as `known` accepts
    /// their numbers. It spares a job that has met a board before the cost of a record.
    #[inline(always)]
    pub fn skim_classic_boards(&mut self, mut known: impl FnMut(usize) -> bool) {
        let plain = matches!(self.context.format, None | Some(Format::Diagram))
            && self.context.list == List::Outside;
        let (mut at, mut records) = (self.at, self.records);
        while plain
            && self.rules == Rules::CLASSIC
            && let Some((number, length)) = diagram::classic_number(&self.text[at..])
            && known(number)
        {
            (at, records) = (at + length, records + 1);
        }
        (self.at, self.records) = (at, records);
    }

    fn next_of_any_form(&mut self, record: &mut Record) -> bool {
        if self.branches.are_waiting() {
            self.branches.next(record, &self.options);
            record.index = self.records;
            self.records += 1;
            return true;
        } else if self.text.len() - self.at < self.retry_at && !self.last {
            return false;
        }
        record.reset(self.rules);
        let (text, source) = (&self.text[..], self.source.as_deref());
        // The record at the end of a damaged source is cut off, however whole it looks.
        let last = self.last && self.damage.is_none();
        let mut cursor = Cursor {
            text,
            at: self.at,
            last,
            context: &mut self.context,
            options: &self.options,
            source,
            notices: &mut self.notices,
        };
        let starved = formats::read(&mut cursor, record).is_err();
        let limit = formats::record_limit(cursor.context.format);
        let too_long =
            if starved { text.len() - cursor.at } else { cursor.at.saturating_sub(record.offset) }
                > limit;
        if too_long {
            if starved {
                record.offset = cursor.at;
                cursor.skip_line();
                cursor.context.skipping |=
                    matches!(cursor.context.format, Some(Format::Psq | Format::Sgf | Format::Rif));
            }
            record.refuse(too_large(limit));
        }
        (self.at, self.retry_at) = (cursor.at, 0);
        if starved && !too_long {
            self.notices.retain(|notice| notice.offset < self.at);
            if !self.run_dry(record) {
                return false;
            }
        }
        self.branches.inspect(record, &self.options, &mut self.notices);
        record.index = self.records;
        self.records += 1;
        true
    }

    /// Waits for more text, or at the end makes a record of what the source still owes.
    #[cold]
    fn run_dry(&mut self, record: &mut Record) -> bool {
        let unread = self.text.len() - self.at;
        if !self.last {
            // Doubling keeps the work on a long record linear.
            let limit = formats::record_limit(self.context.format);
            self.retry_at = if unread < 64 << 10 { 0 } else { (2 * unread).min(limit + 1) };
            return false;
        }
        record.reset(self.rules);
        (record.offset, self.at) =
            (self.at.min(self.text.len().saturating_sub(1)), self.text.len());
        let context = std::mem::take(&mut self.context);
        let miscount =
            context.declared.filter(|&declared| declared != self.records).map(|declared| {
                Error::syntax(format!(
                    "the count line promises {declared} boards, but there are {}",
                    self.records
                ))
            });
        let unclosed = (context.list == List::Open)
            .then(|| Error::syntax("the list of games is cut off: it is never closed"));
        record.error = self.damage.take().or(miscount).or(unclosed);
        if record.error.is_none() && self.records == 0 && self.is_named_content() {
            let message = "it holds no games".into();
            self.notices.push(Unplaced {
                offset: record.offset,
                kind: NoticeKind::NoGames,
                message,
            });
        }
        record.error.is_some()
    }

    fn is_named_content(&self) -> bool {
        self.has_content && self.source.as_ref().is_some_and(|source| !source.found)
    }

    /// The notices about the text read so far, each with its offset. They must be taken before the
    /// next chunk is loaded.
    pub fn take_notices(&mut self) -> Vec<(usize, Notice)> {
        let notices = std::mem::take(&mut self.notices);
        let place = |notice: Unplaced| {
            let line = self.line_of(notice.offset);
            let source = self.source.as_ref().map_or("-", |source| &source.name);
            (notice.offset, notice.placed(source, line))
        };
        notices.into_iter().map(place).collect()
    }

    /// The line of the record just read.
    pub fn line(&mut self, record: &Record) -> u64 {
        self.line_of(record.offset)
    }

    pub fn line_of(&mut self, offset: usize) -> u64 {
        let (line, from) = self.counted;
        let breaks = memchr::memchr_iter(b'\n', &self.text[from.min(offset)..from.max(offset)])
            .count() as u64;
        self.counted = (if offset >= from { line + breaks } else { line - breaks }, offset);
        self.counted.0
    }

    pub fn source(&self) -> Option<&Arc<Source>> {
        self.source.as_ref()
    }

    pub fn context(&self) -> &Context {
        &self.context
    }

    /// How many records were read.
    pub fn records(&self) -> u64 {
        self.records
    }

    /// Whether the source, read to the end of the text at hand, has ended without a record or a
    /// notice of that.
    pub fn was_empty(&self) -> bool {
        self.last && self.records == 0 && !self.is_named_content()
    }

    /// Whether reading on from here is the same as starting afresh from `guess`.
    pub fn is_at(&self, guess: &Context) -> bool {
        self.at == self.text.len() && self.context == *guess
    }

    /// Continues as `ahead`, which from a right guess read the chunk after `earlier` records.
    pub fn adopt(&mut self, ahead: Stream, earlier: u64, starts_source: bool) {
        let has_content = ahead.has_content || self.has_content && !starts_source;
        *self = Stream { records: earlier + ahead.records, has_content, ..ahead };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What a user sees of the records of `text`, read at once or `step()` bytes at a time.
    fn records(
        text: &[u8],
        format: Option<Format>,
        mut step: Option<&mut dyn FnMut() -> usize>,
    ) -> Vec<String> {
        let source = Arc::new(Source::new("-".into(), false));
        let (context, options) = (Context::new(format, true), ReadOptions::default());
        let mut stream = Stream::new(context.clone(), options);
        let (mut rest, mut arrived, mut first_line, mut last) = (text, 0, 1, false);
        let (mut record, mut seen) = (Record::default(), Vec::new());
        while !last {
            last = arrived == rest.len() || step.is_none();
            arrived += step.as_mut().map_or(usize::MAX, |step| step()).min(rest.len() - arrived);
            let end = if last {
                arrived
            } else {
                formats::likely_end(format, &rest[..arrived], &options)
            };
            let text = rest.split_off(..end).unwrap();
            arrived -= end;
            let source = Arc::clone(&source);
            stream.load(Chunk {
                source,
                start: None,
                last,
                text: text.into(),
                first_line,
                damage: None,
            });
            first_line += memchr::memchr_iter(b'\n', text).count() as u64;
            while stream.next(&mut record) {
                let (line, Record { index, id, moves, .. }) = (stream.line(&record), &record);
                let verdict =
                    record.position().map(|end| end.outcome()).map_err(|error| error.kind());
                seen.push(format!("{index} line {line} {id} {moves:?} {verdict:?}"));
            }
        }
        seen
    }

    fn mutated(sample: &[u8], random: &mut fastrand::Rng) -> Vec<u8> {
        let mut text = sample.to_vec();
        for _ in 0..random.usize(..4) {
            let (at, from) = (random.usize(..=text.len()), random.usize(..sample.len()));
            let end = text.len().min(at + random.usize(..12));
            match random.u8(..5) {
                0 => text.truncate(at),
                1 => drop(text.drain(at..end)),
                2 => text.insert(at, random.choice(*b"\n\"()[]<>;,\\/# \xc2\xb0").unwrap()),
                3 => text.insert(at, sample[from]),
                _ => drop(
                    text.splice(at..at, sample[from..].iter().take(random.usize(..40)).copied()),
                ),
            }
        }
        text
    }

    #[test]
    fn records_do_not_depend_on_where_reads_and_chunks_end() {
        let seeds = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fuzz/seeds");
        for name in ["lines", "offsets", "csv", "psq", "sgf", "rif"] {
            for path in
                std::fs::read_dir(seeds.join(name)).unwrap().map(|entry| entry.unwrap().path())
            {
                let (sample, format) = (std::fs::read(&path).unwrap(), name.parse().ok());
                let mut random = fastrand::Rng::with_seed(1);
                for round in 0..1000 {
                    let text = mutated(&sample, &mut random);
                    let whole = records(&text, format, None);
                    let most = [1, 8, 100][round % 3];
                    let divided = records(&text, format, Some(&mut || random.usize(1..=most)));
                    assert_eq!(whole, divided, "{}", text.escape_ascii());
                }
            }
        }
    }
}
