//! Runs a quick job over every record on several threads, and keeps the order.
//!
//! Each thread reads a chunk ahead of its turn, guessing that the chunk starts with a record. When
//! its turn comes it checks the guess against the real stream, and redoes the chunk if it was wrong.

use super::chunk::{Chunk, End, Piece};
use super::input::{Inputs, Progress};
use super::job::{Job, Page, Sink};
use super::ledger::Ledger;
use super::memo::Memo;
use super::stream::Stream;
use crate::formats::cursor::Context;
use crate::options::ReadOptions;
use crate::record::Record;
use inarow_base::threads::{self, lock};
use std::io;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Condvar, Mutex, PoisonError};

/// Output beyond this is not held back: the chunk is redone in its turn, and written as it goes.
const MOST_HELD: usize = 8 << 20;

pub(super) struct Plan {
    pub options: ReadOptions,
    /// Whether several inputs were named.
    pub several: bool,
    pub threads: usize,
}

/// What only the thread whose turn it is may touch.
struct Sequential<'a, Tally, S> {
    turn: u64,
    stream: Stream,
    tally: Tally,
    ledger: &'a mut Ledger,
    sink: &'a mut S,
    failure: Option<io::Error>,
    /// A spare buffer.
    numbered: Vec<u8>,
}

/// A chunk that was read ahead of its turn.
struct Ahead<Tally> {
    /// `None` for the start of a source, where there is nothing to guess.
    guess: Option<Context>,
    stream: Stream,
    tally: Tally,
}

/// One thread's buffers.
struct Scratch<Note> {
    record: Record,
    page: Page<Note>,
}

struct Scan<'a, J: Job, S> {
    job: &'a J,
    plan: Plan,
    memo: Option<Memo>,
    pieces: Mutex<std::iter::Zip<&'a mut Inputs, std::ops::RangeFrom<u64>>>,
    progress: Arc<Progress>,
    sequential: Mutex<Sequential<'a, J::Tally, S>>,
    turn_passed: Condvar,
    /// The context at the end of the latest finished chunk.
    latest: Mutex<Context>,
}

pub(super) fn run<J: Job>(
    inputs: &mut Inputs,
    plan: Plan,
    ledger: &mut Ledger,
    job: &J,
    sink: &mut impl Sink<J::Note>,
) -> io::Result<J::Tally> {
    let sequential = Sequential {
        turn: 0,
        stream: Stream::new(Context::default(), plan.options),
        tally: J::Tally::default(),
        ledger,
        sink,
        failure: None,
        numbered: Vec::new(),
    };
    let scan = Scan {
        job,
        plan,
        memo: job.is_repeatable().then(Memo::new),
        progress: Arc::clone(&inputs.progress),
        pieces: Mutex::new(inputs.zip(0..)),
        sequential: Mutex::new(sequential),
        turn_passed: Condvar::new(),
        latest: Mutex::default(),
    };
    threads::each(0..scan.plan.threads.max(1), |_| scan.work());

    let sequential = scan.sequential.into_inner().unwrap_or_else(PoisonError::into_inner);
    sequential.failure.map_or(Ok(sequential.tally), Err)
}

impl<J: Job, S: Sink<J::Note>> Scan<'_, J, S> {
    fn work(&self) {
        let _others = EndOnPanic(self);
        let mut scratch = Scratch { record: Record::default(), page: Page::new() };
        loop {
            let Some((piece, ticket)) = lock(&self.pieces).next() else { return };
            let ahead = match &piece {
                Piece::Chunk(chunk) if self.plan.threads > 1 => {
                    self.read_ahead(chunk, &mut scratch)
                }
                _ => None,
            };

            let is_early = |now: &mut Sequential<_, _>| now.turn != ticket && now.failure.is_none();
            let waited = self.turn_passed.wait_while(lock(&self.sequential), is_early);
            let mut now = waited.unwrap_or_else(PoisonError::into_inner);
            if now.failure.is_some() {
                return;
            }

            match piece {
                Piece::Chunk(chunk) => {
                    now.failure = self.take_turn(&mut now, chunk, ahead, &mut scratch).err();
                }
                Piece::Skipped => now.ledger.skipped += 1,
                Piece::Notice(notice) => now.sink.notice(notice),
                Piece::Unreadable(error) => now.sink.unreadable(error),
            }
            let total = self.progress.total.load(Relaxed);
            now.sink.progress(self.progress.done.load(Relaxed).min(total), total);

            now.turn += 1;
            self.turn_passed.notify_all();
            if now.failure.is_some() {
                return;
            }
        }
    }

    fn read_ahead(&self, chunk: &Chunk, scratch: &mut Scratch<J::Note>) -> Option<Ahead<J::Tally>> {
        // The end of a source is checked against the count of all its records, and a pause
        // concerns only the text before it.
        if (chunk.end == End::Last || chunk.text.is_empty()) && chunk.start.is_none() {
            return None;
        }
        // Its lines would overflow the page, and the work would be done twice.
        if self.plan.options.variations && chunk.text.len() > MOST_HELD / 8 {
            return None;
        }
        let guess = chunk.start.is_none().then(|| lock(&self.latest).clone());
        let mut stream = Stream::new(guess.clone().unwrap_or_default(), self.plan.options);
        scratch.page.start(&chunk.source, self.plan.several);
        stream.load(chunk.clone());
        let mut tally = J::Tally::default();
        self.fill(&mut stream, scratch, &mut tally).then_some(Ahead { guess, stream, tally })
    }

    /// Visits records until the stream runs dry (true) or the page is full.
    fn fill(
        &self,
        stream: &mut Stream,
        scratch: &mut Scratch<J::Note>,
        tally: &mut J::Tally,
    ) -> bool {
        let Scratch { record, page } = scratch;
        while page.size() < MOST_HELD {
            if !stream.next(record) {
                return true;
            }
            match &self.memo {
                Some(memo) if self.job.is_repeatable() => {
                    memo.visit(self.job, record, page, tally, stream)
                }
                _ => self.job.visit(record, page, tally),
            }
        }
        false
    }

    fn take_turn(
        &self,
        now: &mut Sequential<J::Tally, S>,
        chunk: Chunk,
        ahead: Option<Ahead<J::Tally>>,
        scratch: &mut Scratch<J::Note>,
    ) -> io::Result<()> {
        let Sequential { stream, tally, ledger, sink, numbered, .. } = now;
        let earlier = if chunk.start.is_some() { 0 } else { stream.records() };
        let guessed_right = |ahead: &Ahead<_>| {
            ahead
                .guess
                .as_ref()
                .is_none_or(|guess| stream.is_at(guess) && ahead.stream.is_independent())
        };
        let mut deliver = |stream: &mut Stream, page: &mut Page<J::Note>, base| {
            let mut notices = stream.take_notices();
            notices.retain(|(_, notice)| ledger.is_news(notice));
            page.deliver(base, notices, |offset| stream.line_of(offset), numbered, *sink)
        };

        if let Some(ahead) = ahead.filter(guessed_right) {
            stream.adopt(ahead.stream, earlier, chunk.start.is_some());
            J::merge(tally, ahead.tally);
            deliver(stream, &mut scratch.page, earlier)?;
        } else {
            scratch.page.start(&chunk.source, self.plan.several);
            stream.load(chunk);
            let mut is_dry = false;
            while !is_dry {
                is_dry = self.fill(stream, scratch, tally);
                deliver(stream, &mut scratch.page, 0)?;
            }
        }

        ledger.records += stream.records() - earlier;
        ledger.skipped += u64::from(stream.was_empty());
        lock(&self.latest).clone_from(stream.context());
        Ok(())
    }
}

/// Keeps the other threads from waiting for ever for the turn of one whose job has panicked.
struct EndOnPanic<'a, 'b, J: Job, S>(&'a Scan<'b, J, S>);

impl<J: Job, S> Drop for EndOnPanic<'_, '_, J, S> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            lock(&self.0.sequential).failure = Some(io::Error::other("the job has panicked"));
            self.0.turn_passed.notify_all();
        }
    }
}
