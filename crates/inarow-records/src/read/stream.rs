//! From chunks to records: keeps what a format needs between chunks, and joins divided records.

use super::branches::Branches;
use super::chunk::{Chunk, End};
use crate::formats::cursor::{Context, Cursor};
use crate::formats::{classic, lines, switch};
use crate::notice::{Findings, Notice};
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
    is_paused: bool,
    damage: Option<Error>,
    /// A line number, and an offset in that line.
    counted: (u64, usize),
    /// How long the unread text must be before it is worth another try.
    retry_at: usize,
    /// Whether nothing is owed to the text before, so that the quick readers may be tried.
    may_be_plain: bool,
    records: u64,
    /// Whether the source holds more than white space.
    has_content: bool,
    findings: Findings,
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
            is_paused: false,
            damage: None,
            counted: (1, 0),
            retry_at: 0,
            may_be_plain: options.protocol.is_none(),
            records: 0,
            has_content: false,
            findings: Findings::default(),
            branches: Branches::default(),
        }
    }

    pub(super) fn of_text(
        source: &Source,
        text: &[u8],
        last: bool,
        context: Context,
        options: ReadOptions,
    ) -> Stream {
        let source = Some(Arc::new(source.clone()));
        Stream { source, text: text.into(), last, ..Stream::new(context, options) }
    }

    /// Takes the next chunk, once [`Stream::next`] has run dry.
    pub fn load(&mut self, chunk: Chunk) {
        if let Some(context) = chunk.start {
            *self = Stream::new(context, self.options);
        }
        (self.last, self.damage, self.source) =
            (chunk.end == End::Last, chunk.damage, Some(chunk.source));
        self.is_paused = chunk.end == End::Pause;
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
        let plain = if self.may_be_plain {
            lines::read_plain(&self.text[self.at..], &self.context, record)
        } else {
            None
        };
        let Some(length) = plain.filter(|&length| length <= RECORD_LIMIT) else {
            let has_record = self.next_of_any_form(record);
            self.may_be_plain = self.retry_at == 0
                && self.options.protocol.is_none()
                && !self.branches.are_waiting()
                && self.findings.run.is_none();
            return has_record;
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
        let plain = self.context.expects(Format::Diagram);
        let (mut at, mut records) = (self.at, self.records);
        while plain
            && self.rules == Rules::CLASSIC
            && let Some((number, length)) = classic::classic_number(&self.text[at..])
            && known(number)
        {
            (at, records) = (at + length, records + 1);
        }
        (self.at, self.records) = (at, records);
    }

    fn next_of_any_form(&mut self, record: &mut Record) -> bool {
        if self.branches.are_waiting() {
            self.branches.next(record, &self.options);
            return self.count(record);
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
            is_paused: self.is_paused,
            index: self.records,
            findings: &mut self.findings,
        };
        let starved = switch::read(&mut cursor, record).is_err();
        let limit = switch::record_limit(cursor.context.format);
        let too_long =
            if starved { text.len() - cursor.at } else { cursor.at.saturating_sub(record.offset) }
                > limit;
        if too_long {
            if starved {
                record.offset = cursor.at;
                switch::give_up(&mut cursor);
            }
            record.refuse(too_large(limit));
        }
        (self.at, self.retry_at) = (cursor.at, 0);
        if !starved || too_long || self.last || self.is_paused {
            self.findings.end_run();
        }
        if starved && !too_long && !self.run_dry(record) {
            return false;
        }
        self.branches.inspect(record, &self.options, &mut self.findings);
        self.count(record)
    }

    /// Gives a record its index, and tells what of it was not used.
    #[inline]
    fn count(&mut self, record: &mut Record) -> bool {
        self.options.protocol.inspect(|&protocol| record.ask_for(protocol));
        if !record.unused.is_empty() {
            self.findings.tell_unused(record.offset, &record.unused, &mut self.context.told);
        }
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
            let limit = switch::record_limit(self.context.format);
            self.retry_at = if unread < 64 << 10 { 0 } else { (2 * unread).min(limit + 1) };
            return false;
        }
        record.reset(self.rules);
        (record.offset, self.at) =
            (self.at.min(self.text.len().saturating_sub(1)), self.text.len());
        let unsettled = self.context.settle(self.records);
        record.error = self.damage.take().or(unsettled);
        if record.error.is_none() && self.records == 0 && self.is_named_content() {
            self.findings.tell(record.offset, Notice::no_games());
        }
        record.error.is_some()
    }

    fn is_named_content(&self) -> bool {
        self.has_content && self.source.as_ref().is_some_and(|source| !source.found)
    }

    /// The notices about the text read so far, each with its offset. They must be taken before the
    /// next chunk is loaded.
    pub fn take_notices(&mut self) -> Vec<(usize, Notice)> {
        if let Some(mut run) = self.findings.run.take() {
            // It may go on in a later chunk.
            run.line = if run.line == 0 { self.line_of(run.offset) } else { run.line };
            run.offset = 0;
            self.findings.run = Some(run);
        }
        let notices = std::mem::take(&mut self.findings.notices);
        let place = |(offset, notice): (usize, Notice)| {
            let line = if notice.line == 0 { self.line_of(offset) } else { notice.line };
            (offset, notice.at(self.source.as_ref().map_or("-", |source| &source.name), line))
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

    pub fn has_more(&self) -> bool {
        self.branches.are_waiting() || !self.text[self.at..].trim_ascii_start().is_empty()
    }

    pub fn passed_lines(&self) -> u64 {
        self.findings.passed_lines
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
        self.at == self.text.len() && self.context == *guess && self.findings.run.is_none()
    }

    /// Whether what was read would have been read in the same way after any number of records.
    pub fn is_independent(&self) -> bool {
        !self.findings.needs_its_turn
    }

    /// Continues as `ahead`, which from a right guess read the chunk after `earlier` records.
    pub fn adopt(&mut self, ahead: Stream, earlier: u64, starts_source: bool) {
        let has_content = ahead.has_content || self.has_content && !starts_source;
        *self = Stream { records: earlier + ahead.records, has_content, ..ahead };
    }
}
