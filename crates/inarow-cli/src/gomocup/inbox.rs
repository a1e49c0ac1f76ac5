//! Reads commands while the engine thinks, and stops a search that the manager no longer wants.
//!
//! All other commands wait their turn, so a script that is piped in at once runs in order.

use super::command::{Command, Commands};
use inarow::Watch;
use std::collections::VecDeque;
use std::io::{self, Read};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// What comes this soon after a search began was sent with its command, by a script that wants the
/// answer.
const SENT_TOGETHER: Duration = Duration::from_millis(20);

struct Search {
    watch: Arc<Watch>,
    started: Instant,
    has_limit: bool,
}

#[derive(Default)]
struct State {
    waiting: VecDeque<Command>,
    /// No more commands will come.
    is_closed: bool,
    /// The search for the command at hand.
    search: Option<Search>,
    is_abandoned: bool,
    /// Stops the pondering, which any command does.
    idle: Arc<Watch>,
}

impl State {
    fn stop_unwanted_search(&mut self) {
        let Some(search) = &self.search else { return };
        let is_late = |command: &Command| command.arrived >= search.started + SENT_TOGETHER;
        // In a script, what follows the next search is meant for that one.
        let next = || self.waiting.iter().take_while(|command| !command.searches());
        let is_stopped = next().any(Command::is_stop)
            || self.waiting.back().is_some_and(|last| last.is_stop() && is_late(last))
            || next().any(|command| command.ends_time() && is_late(command));

        self.is_abandoned |=
            !is_stopped && next().any(|command| command.is_end() && is_late(command));
        let would_never_end = self.is_closed && !search.has_limit;
        if is_stopped || self.is_abandoned || would_never_end {
            search.watch.stop();
        }
    }
}

#[derive(Default)]
pub struct Inbox {
    state: Mutex<State>,
    changed: Condvar,
}

impl Inbox {
    /// Starts the thread that reads `input`.
    pub fn reading(input: impl Read + Send + 'static) -> io::Result<Arc<Inbox>> {
        let inbox = Arc::new(Inbox::default());
        let shared = Arc::clone(&inbox);
        std::thread::Builder::new().spawn(move || shared.fill(Commands::new(input)))?;
        Ok(inbox)
    }

    /// Waits for a command. `None` is the end.
    pub fn next(&self) -> Option<Command> {
        let mut state = self.state();
        state.search = None;
        let is_idle = |state: &mut State| state.waiting.is_empty() && !state.is_closed;
        let state = self.changed.wait_while(state, is_idle);
        let command = state.unwrap_or_else(PoisonError::into_inner).waiting.pop_front();
        command.filter(|command| !command.is_end())
    }

    /// The handle by which the search that begins now is stopped.
    pub fn watch_search(&self, has_limit: bool) -> Arc<Watch> {
        let watch = Arc::new(Watch::default());
        let mut state = self.state();
        state.search =
            Some(Search { watch: Arc::clone(&watch), started: Instant::now(), has_limit });
        state.stop_unwanted_search();
        watch
    }

    /// A handle that the next command stops, unless one is waiting or none will come.
    pub fn watch_idle(&self) -> Option<Arc<Watch>> {
        let mut state = self.state();
        // It has been answered, so an `END` has nothing to abandon.
        state.search = None;
        state.idle = Arc::default();
        (state.waiting.is_empty() && !state.is_closed).then(|| Arc::clone(&state.idle))
    }

    /// Whether the manager ended during a search, and wants no answer.
    pub fn is_abandoned(&self) -> bool {
        self.state().is_abandoned
    }

    fn fill(&self, commands: impl Iterator<Item = Command>) {
        for command in commands {
            let (is_stop, is_end) = (command.is_stop() || command.ends_time(), command.is_end());
            let mut state = self.state();
            state.waiting.push_back(command);
            state.idle.stop();
            if is_end {
                break;
            } else if is_stop {
                state.stop_unwanted_search();
            }
            self.changed.notify_one();
        }

        let mut state = self.state();
        state.is_closed = true;
        state.idle.stop();
        state.stop_unwanted_search();
        self.changed.notify_one();
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
