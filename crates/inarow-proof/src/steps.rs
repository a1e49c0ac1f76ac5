//! The steps that a search has proved. They are kept outside its table, which evicts.

use crate::format::{Claim, Kind, Step, Token};
use crate::words::{MOST_WORDS, Words};
use crate::write;
use inarow_base::threads::lock;
use inarow_game::{Position, Value};
use std::sync::Mutex;

/// A record of steps, to which all the threads of a search may add.
pub struct Steps {
    words: Mutex<Words>,
    /// Once there are this many words, further steps are lost. It is 0 if none are wanted.
    most_words: usize,
}

impl Steps {
    /// A record that keeps nothing.
    pub fn off() -> Steps {
        Steps { words: Mutex::default(), most_words: 0 }
    }

    /// The record for a search that may use `bytes`, and the bytes that this leaves for its tables.
    pub fn within(bytes: usize, recording: bool) -> (Steps, usize) {
        if !recording {
            return (Steps::off(), bytes);
        }

        // The proof gets half. Writing it out takes about as much again as its steps do.
        let half = bytes / 2;
        let most_words = (half / 2 / size_of::<u16>()).clamp(1, MOST_WORDS);
        (Steps { words: Mutex::new(Words::new()), most_words }, half)
    }

    /// Whether steps are wanted. If not, a search need not gather their tokens.
    #[inline(always)]
    pub fn is_recording(&self) -> bool {
        self.most_words > 0
    }

    /// Records a step. If it is not wanted, or there is no room, it gives [`Step::END`].
    #[inline(always)]
    pub fn add(&self, kind: Kind, tokens: &[Token]) -> Step {
        if self.is_recording() { self.append(kind, tokens) } else { Step::END }
    }

    fn append(&self, kind: Kind, tokens: &[Token]) -> Step {
        let mut words = lock(&self.words);
        if self.is_full(&words) { Step::END } else { words.push(kind, tokens) }
    }

    /// The certificate of `value`, with only the steps that `claims` need; `None` if any step may
    /// have been lost.
    pub fn write(&self, position: &Position, value: Value, claims: &[Claim]) -> Option<String> {
        let words = lock(&self.words);
        if self.is_full(&words) {
            return None;
        }
        write::certificate(&words, position, value, claims).ok()
    }

    fn is_full(&self, words: &Words) -> bool {
        words.len() >= self.most_words
    }
}
