//! Runs a quick job over every record, with its output on the standard streams.

use crate::input::InputArgs;
use crate::report;
use crate::status::Status;
use inarow::scan::{Job, Place, Sink};
use inarow::{Error, Notice, Outcome};
use indicatif::ProgressBar;
use std::io::{self, IsTerminal, Write};
use std::time::Duration;

/// A scan that is over sooner shows no progress.
const QUIET_TIME: Duration = Duration::from_millis(200);

pub enum Note {
    Invalid(Error),
    Contradiction(Contradiction),
}

/// A game that the board decides one way and its file another.
pub struct Contradiction {
    pub result: Outcome,
    pub recorded: Outcome,
}

pub struct Scanned<Tally> {
    pub tally: Tally,
    pub status: Status,
    pub contradictions: Vec<(Place, Contradiction)>,
}

struct Terminal {
    bar: ProgressBar,
    status: Status,
    contradictions: Vec<(Place, Contradiction)>,
}

impl Sink<Note> for Terminal {
    fn write(&mut self, output: &[u8], notes: Vec<(Place, Note)>) -> io::Result<()> {
        let mut messages = String::new();
        for (at, note) in notes {
            match note {
                Note::Invalid(error) => {
                    let place = report::place(&at.source, at.line, at.index);
                    messages +=
                        &report::line(format_args!("{place}: {}", report::explained(&error)));
                    self.status = self.status.max(Status::Invalid);
                }
                Note::Contradiction(game) => self.contradictions.push((at, game)),
            }
        }

        let write = || {
            io::stdout().write_all(output)?;
            let _ = io::stderr().write_all(messages.as_bytes());
            Ok(())
        };
        let disturbs = || !messages.is_empty() || !output.is_empty() && io::stdout().is_terminal();
        if self.bar.length().is_some() && disturbs() { self.bar.suspend(write) } else { write() }
    }

    fn unreadable(&mut self, error: io::Error) {
        self.status = self.bar.suspend(|| report::unreadable(&error));
    }

    fn notice(&mut self, notice: Notice) {
        self.status = self.status.max(self.bar.suspend(|| report::notice(&notice)));
    }

    fn progress(&mut self, done: u64, total: u64) {
        if !self.bar.is_hidden() && total > 0 && self.bar.elapsed() > QUIET_TIME {
            self.bar.set_length(total);
            self.bar.set_position(done);
        }
    }
}

pub fn scan<J: Job<Note = Note>>(input: &InputArgs, job: &J) -> io::Result<Scanned<J::Tally>> {
    let bar = report::progress_bar("{wide_bar} {bytes}/{total_bytes}, {eta} left");
    let mut terminal = Terminal { bar, status: Status::Done, contradictions: Vec::new() };
    let mut reader = input.open();
    let tally = reader.run(input.threads(), job, &mut terminal);

    let Terminal { bar, status, contradictions } = terminal;
    bar.finish_and_clear();
    let tally = tally?;
    report::leftovers(&reader, status);
    Ok(Scanned { tally, status, contradictions })
}
