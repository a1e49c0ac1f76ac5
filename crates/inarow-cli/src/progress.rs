//! `--progress`: a line on standard error every few seconds, which suits a log as well as a terminal.

use crate::report;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

const INTERVAL: Duration = Duration::from_secs(3);

#[derive(clap::Args)]
pub struct ProgressArgs {
    /// Write a line to standard error every few seconds
    #[arg(long)]
    pub progress: bool,
}

impl ProgressArgs {
    /// Runs `work`. If progress is wanted, it meanwhile says the time so far and `line`.
    pub fn during<T>(&self, line: impl Fn() -> String + Send, work: impl FnOnce() -> T) -> T {
        if !self.progress {
            return work();
        }
        let started = Instant::now();
        let (running, ended) = mpsc::channel::<()>();
        thread::scope(|scope| {
            scope.spawn(move || {
                while ended.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                    report::say(format_args!("{} s: {}", started.elapsed().as_secs(), line()));
                }
            });
            let _running = running;
            work()
        })
    }
}
