//! Ctrl-C and SIGTERM, which ask a search to end with what it knows.

use crate::output;
use crate::status::Status;
use inarow::Watch;
use signal_hook::consts::{SIGINT, SIGTERM};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

const POLL_TIME: Duration = Duration::from_millis(25);
/// A command that has not ended by then is waiting for input, or writing a file that it must give up.
const GRACE_TIME: Duration = Duration::from_secs(3);

/// A watch that either signal stops.
pub fn watch() -> Arc<Watch> {
    let signalled = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        let _ = signal_hook::flag::register(signal, Arc::clone(&signalled));
    }

    let watch = Arc::new(Watch::default());
    let stopped = Arc::clone(&watch);
    thread::spawn(move || {
        while !signalled.load(Relaxed) {
            thread::sleep(POLL_TIME);
        }
        stopped.stop();
        thread::sleep(GRACE_TIME);
        output::abandon_and_exit(Status::Interrupted);
    });
    watch
}
