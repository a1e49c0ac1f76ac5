//! Runs a quick job over every record on all cores, and keeps the order.
//!
//! Each thread reads a chunk ahead of its turn, guessing that the chunk starts with a record. When
//! its turn comes it checks the guess against the real stream, and redoes the chunk if it was wrong.

use crate::input::InputArgs;
use crate::{Status, report};
use inarow::internal::{
    Chunk, Context, Inputs, Object, Piece, Progress, Source, Stream, printable,
};
use inarow::{ReadOptions, Record};
use indicatif::ProgressBar;
use std::io::{self, Write};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

/// Output beyond this is not held back: the chunk is redone in its turn, and written as it goes.
const MOST_HELD: usize = 8 << 20;

pub trait Job: Sync {
    /// What a thread keeps between records, and gathers from them.
    type Tally: Default + Send;

    fn visit(&self, record: &Record, page: &mut Page, tally: &mut Self::Tally, stream: &mut Stream);

    /// Adds the tally of a chunk whose first record has the index `base`.
    fn merge(_total: &mut Self::Tally, _part: Self::Tally, _base: u64) {}
}

/// The output for one chunk. Record numbers are filled in later, as they depend on earlier chunks.
#[derive(Default)]
pub struct Page {
    pub out: Vec<u8>,
    /// Where an index goes in `out`, and its value within the chunk.
    indices: Vec<(usize, u64)>,
    /// Line, index and text.
    messages: Vec<(u64, u64, String)>,
    source: Option<Arc<Source>>,
    prefix: Vec<u8>,
    game: Option<(inarow::Rules, String)>,
}

impl Page {
    fn start(&mut self, source: &Arc<Source>, several: bool) {
        self.clear();
        self.prefix = if several || source.found {
            format!("{}: ", printable(&source.name)).into()
        } else {
            Vec::new()
        };
        self.source = Some(Arc::clone(source));
    }

    fn clear(&mut self) {
        self.out.clear();
        self.indices.clear();
        self.messages.clear();
    }

    fn held(&self) -> usize {
        self.out.len() + 128 * self.messages.len()
    }

    /// Writes a line of results, after the file's name if there are several.
    #[inline]
    pub fn line(&mut self, text: &[u8]) {
        if !self.prefix.is_empty() {
            self.out.extend_from_slice(&self.prefix);
        }
        self.out.extend_from_slice(text);
        self.out.push(b'\n');
    }

    /// Writes the first `length` bytes of `text`. A copy of fixed size needs no call and no branch.
    #[inline]
    pub fn short<const N: usize>(&mut self, text: &[u8; N], length: usize) {
        self.out.extend_from_slice(text);
        self.out.truncate(self.out.len() - N + length);
    }

    pub fn has_prefix(&self) -> bool {
        !self.prefix.is_empty()
    }

    /// Starts the JSON object of a record that was judged as a game of `rules`.
    pub fn object(&mut self, record: &Record, rules: inarow::Rules) -> Object<'_> {
        let game = self
            .game
            .take()
            .filter(|(known, _)| *known == rules)
            .unwrap_or_else(|| (rules, format!("\"{rules}\"")));
        let mut object = Object::new(&mut self.out);
        object.field("source", self.source.as_ref().map(|source| &source.name));
        self.indices.push((object.key("index").len(), record.index()));
        object.raw("id", record.id()).raw("game", Some(&self.game.insert(game).1));
        object
    }

    #[cold]
    pub fn invalid(&mut self, record: &Record, stream: &mut Stream, error: &inarow::Error) {
        self.messages.push((stream.line(record), record.index(), error.to_string()));
    }
}

/// What only the thread whose turn it is may touch.
struct Desk<T> {
    turn: u64,
    stream: Stream,
    tally: T,
    status: Status,
    failure: Option<io::Error>,
    skipped: u64,
    any: bool,
    bar: ProgressBar,
    numbered: Vec<u8>,
}

impl<T> Desk<T> {
    fn write(&mut self, page: &mut Page, base: u64) -> io::Result<()> {
        let mut done = 0;
        self.numbered.clear();
        for &(at, index) in &page.indices {
            self.numbered.extend_from_slice(&page.out[done..at]);
            self.numbered.extend_from_slice(itoa::Buffer::new().format(base + index).as_bytes());
            done = at;
        }
        let source = page.source.as_ref().map_or("", |source| &source.name);
        let place = |line, index| report::place(source, line, base + index);
        let lines = page.messages.iter().map(|(line, index, text)| {
            report::line(format_args!("{}: {text}", place(*line, *index)))
        });
        let messages: String = lines.collect();
        if !messages.is_empty() {
            self.status = self.status.max(Status::Invalid);
        }
        let write = || {
            let mut out = io::stdout().lock();
            out.write_all(&self.numbered)?;
            out.write_all(&page.out[done..])?;
            let _ = io::stderr().write_all(messages.as_bytes());
            io::Result::Ok(())
        };
        let disturbs = !messages.is_empty()
            || !page.out.is_empty() && io::IsTerminal::is_terminal(&io::stdout());
        if disturbs && self.bar.length().is_some() { self.bar.suspend(write) } else { write() }?;
        page.clear();
        Ok(())
    }
}

struct Scan<'a, J: Job> {
    job: &'a J,
    options: ReadOptions,
    several: bool,
    parallel: bool,
    /// The pieces, and the number of the next.
    inputs: Mutex<(Inputs, u64)>,
    progress: Arc<Progress>,
    desk: Mutex<Desk<J::Tally>>,
    turn_passed: Condvar,
    /// The context at the end of the latest finished chunk.
    latest: Mutex<Context>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `job` over the input, writes its output, and returns the total of its tallies.
pub fn scan<J: Job>(input: &InputArgs, job: &J) -> io::Result<(J::Tally, Status)> {
    let (inputs, options) = (input.open(), input.options());
    let desk = Desk {
        turn: 0,
        stream: Stream::new(Context::default(), options),
        tally: J::Tally::default(),
        status: Status::Done,
        failure: None,
        skipped: 0,
        any: false,
        bar: report::progress_bar("{wide_bar} {bytes}/{total_bytes}, {eta} left"),
        numbered: Vec::new(),
    };
    let scan = Scan {
        job,
        options,
        several: input.several(),
        parallel: input.threads() > 1,
        progress: Arc::clone(&inputs.progress),
        inputs: Mutex::new((inputs, 0)),
        desk: Mutex::new(desk),
        turn_passed: Condvar::new(),
        latest: Mutex::default(),
    };
    std::thread::scope(|scope| {
        for _ in 1..input.threads() {
            scope.spawn(|| scan.work());
        }
        scan.work();
    });
    let desk = scan.desk.into_inner().unwrap_or_else(PoisonError::into_inner);
    desk.bar.finish_and_clear();
    desk.failure.map_or(Ok(()), Err)?;
    report::leftovers(desk.skipped, desk.any);
    Ok((desk.tally, desk.status))
}

/// A chunk that was read ahead of its turn.
struct Ahead<T> {
    /// `None` for the start of a source, where there is nothing to guess.
    guess: Option<Context>,
    stream: Stream,
    tally: T,
}

impl<J: Job> Scan<'_, J> {
    fn work(&self) {
        let (mut page, mut record) = (Page::default(), Record::default());
        loop {
            let (piece, ticket) = {
                let (inputs, next) = &mut *lock(&self.inputs);
                let Some(piece) = inputs.next() else { return };
                *next += 1;
                (piece, *next - 1)
            };
            let ahead = match &piece {
                Piece::Chunk(chunk) if self.parallel => {
                    self.read_ahead(chunk, &mut record, &mut page)
                }
                _ => None,
            };
            let waiting = |desk: &mut Desk<_>| desk.turn != ticket && desk.failure.is_none();
            let mut desk = self
                .turn_passed
                .wait_while(lock(&self.desk), waiting)
                .unwrap_or_else(PoisonError::into_inner);
            match piece {
                _ if desk.failure.is_some() => return,
                Piece::Chunk(chunk) => {
                    desk.failure =
                        self.take_turn(&mut desk, chunk, ahead, &mut record, &mut page).err()
                }
                Piece::Skipped => desk.skipped += 1,
                Piece::Unreadable(error) => {
                    (desk.status, desk.any) =
                        (desk.bar.suspend(|| report::unreadable(&error)), true)
                }
            }
            let total = self.progress.total.load(Relaxed);
            if !desk.bar.is_hidden() && total > 0 && desk.bar.elapsed().as_millis() > 200 {
                desk.bar.set_length(total);
                desk.bar.set_position(self.progress.done.load(Relaxed).min(total));
            }
            desk.turn += 1;
            self.turn_passed.notify_all();
            if desk.failure.is_some() {
                return;
            }
        }
    }

    fn read_ahead(
        &self,
        chunk: &Chunk,
        record: &mut Record,
        page: &mut Page,
    ) -> Option<Ahead<J::Tally>> {
        // The end of a source is checked against the count of all its records.
        if chunk.last && chunk.start.is_none() {
            return None;
        }
        let guess = chunk.start.is_none().then(|| lock(&self.latest).clone());
        let mut stream = Stream::new(guess.clone().unwrap_or_default(), self.options);
        page.start(&chunk.source, self.several);
        stream.load(chunk.clone());
        let mut tally = J::Tally::default();
        self.fill(&mut stream, record, page, &mut tally).then_some(Ahead { guess, stream, tally })
    }

    /// Visits records until the stream runs dry (true) or the page is full.
    fn fill(
        &self,
        stream: &mut Stream,
        record: &mut Record,
        page: &mut Page,
        tally: &mut J::Tally,
    ) -> bool {
        while page.held() < MOST_HELD {
            if !stream.next(record) {
                return true;
            }
            self.job.visit(record, page, tally, stream);
        }
        false
    }

    fn take_turn(
        &self,
        desk: &mut Desk<J::Tally>,
        chunk: Chunk,
        ahead: Option<Ahead<J::Tally>>,
        record: &mut Record,
        page: &mut Page,
    ) -> io::Result<()> {
        match ahead
            .filter(|ahead| ahead.guess.as_ref().is_none_or(|guess| desk.stream.is_at(guess)))
        {
            Some(Ahead { guess, stream, tally }) => {
                let base = if guess.is_some() { desk.stream.records() } else { 0 };
                if guess.is_some() {
                    desk.stream.adopt(stream)
                } else {
                    desk.stream = stream
                }
                J::merge(&mut desk.tally, tally, base);
                desk.write(page, base)?;
            }
            None => {
                page.start(&chunk.source, self.several);
                desk.stream.load(chunk);
                let mut dry = false;
                while !dry {
                    dry = self.fill(&mut desk.stream, record, page, &mut desk.tally);
                    desk.write(page, 0)?;
                }
            }
        }
        desk.any |= desk.stream.records() > 0;
        desk.skipped += u64::from(desk.stream.was_empty());
        lock(&self.latest).clone_from(desk.stream.context());
        Ok(())
    }
}
