//! Messages, progress, and the parts of the output that all commands share.

use crate::Status;
use inarow::internal::{Object, printable};
use inarow::{Error, Record, Watch};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::{Arc, mpsc};
use std::time::Duration;

/// Writes a message to standard error. Nothing is to be done if that is closed.
pub fn say(message: impl Display) {
    let _ = io::stderr().write_all(line(message).as_bytes());
}

/// A message as a line that is safe for a terminal.
pub fn line(message: impl Display) -> String {
    format!("inarow: {}\n", printable(&message.to_string()))
}

/// Where a record is, for a message.
pub fn place(source: &str, line: u64, index: u64) -> String {
    let source = if source == "-" { "<stdin>" } else { source };
    format!("{source}:{line}: game {}", index + 1)
}

pub fn invalid(record: &Record, error: impl Display) -> Status {
    say(format_args!("{}: {error}", place(record.source(), record.line(), record.index())));
    Status::Invalid
}

pub fn unreadable(error: &io::Error) -> Status {
    say(error);
    Status::Unreadable
}

/// Says at the end what was passed over, so that no input vanishes silently.
pub fn leftovers(skipped: u64, any_records: bool) {
    match skipped {
        0 | 1 if !any_records => say(
            "the input holds no games (a first line with no cell or bracket is read as a title)",
        ),
        0 => {}
        1 => say("skipped 1 file that holds no games"),
        _ => say(format_args!("skipped {skipped} files that hold no games")),
    }
}

/// Starts the JSON object of a record with the keys that all commands give, but for `error`.
pub fn object<'a>(out: &'a mut Vec<u8>, record: &Record) -> Object<'a> {
    let mut object = Object::new(out);
    object.field("source", record.source()).field("index", record.index());
    object.raw("id", record.id()).field("game", record.rules());
    object
}

/// Ends the JSON object of an invalid record: `keys` are null.
pub fn end_invalid(object: &mut Object, keys: &[&str], error: &Error) {
    for key in keys {
        object.raw(key, None);
    }
    object.field("reason", error.kind().as_str()).field("error", error.to_string()).end_line();
}

/// The players of a game, if the record names both.
pub fn players(record: &Record) -> Option<String> {
    Some(format!("{} – {}", record.tag("black")?, record.tag("white")?))
}

pub fn wants_colour() -> bool {
    io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// A bar on standard error, which stays hidden unless that is a terminal.
pub fn progress_bar(template: &str) -> ProgressBar {
    let bar = ProgressBar::with_draw_target(None, ProgressDrawTarget::stderr_with_hz(8));
    bar.with_style(
        ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()),
    )
}

/// Shows on a terminal how far a long search has got.
pub struct Spinner(Arc<Watch>);

impl Spinner {
    pub fn new(watch: &Arc<Watch>) -> Spinner {
        Spinner(Arc::clone(watch))
    }

    pub fn during<T>(&self, search: impl FnOnce() -> T) -> T {
        if !io::stderr().is_terminal() {
            return search();
        }
        let (watch, before) = (&self.0, self.0.nodes());
        let (running, ended) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            scope.spawn(move || {
                let bar = progress_bar("{spinner} searching for {elapsed}: {human_pos} nodes; Ctrl-C reports what is known");
                while ended.recv_timeout(Duration::from_millis(250)) == Err(mpsc::RecvTimeoutError::Timeout) {
                    bar.set_position(watch.nodes() - before);
                }
                bar.finish_and_clear();
            });
            let _running = running;
            search()
        })
    }
}
