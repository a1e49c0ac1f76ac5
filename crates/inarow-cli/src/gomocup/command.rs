//! Cuts the manager's text into commands.

use anyhow::{Context, ensure};
use std::io::{BufRead, BufReader, Read};
use std::time::Instant;

const LONGEST_LINE: u64 = 4096;
/// As many as the largest board has cells, and as many passes.
const MOST_LISTED: usize = 2048;

/// One command, trimmed and in lower case.
pub struct Command {
    pub name: String,
    /// The rest of its first line.
    pub rest: String,
    /// The lines before its `DONE`, if it has one.
    list: Vec<String>,
    /// When its first line came in.
    pub arrived: Instant,
}

/// Yixin-Board numbers its steps from 1.
#[derive(Clone, Copy)]
pub enum Opening {
    Swap2Board,
    Swap2(u8),
    Soosyrv(u8),
}

impl Command {
    /// Whether the engine searches for its answer.
    pub fn searches(&self) -> bool {
        matches!(
            &self.name[..],
            "begin"
                | "turn"
                | "board"
                | "yxnbest"
                | "yxsearchdefend"
                | "yxbalanceone"
                | "yxbalancetwo"
        ) || self.opening().is_some()
    }

    /// Which step of an opening it asks for, if it does.
    pub fn opening(&self) -> Option<Opening> {
        let step = |prefix, last| {
            self.name.strip_prefix(prefix)?.parse().ok().filter(|it| (1..=last).contains(it))
        };
        (self.name == "swap2board")
            .then_some(Opening::Swap2Board)
            .or_else(|| step("yxswap2step", 3).map(Opening::Swap2))
            .or_else(|| step("yxsoosorvstep", 6).map(Opening::Soosyrv))
    }

    /// Whether pondering goes on after it. Managers send these between moves.
    pub fn is_aside(&self) -> bool {
        matches!(&self.name[..], "info" | "about" | "yxshowforbid" | "yxshowhashusage")
    }

    pub fn is_stop(&self) -> bool {
        matches!(&self.name[..], "stop" | "yxstop")
    }

    /// Whether it leaves no time for a move. During a search, that is Piskvork's "move now".
    pub fn ends_time(&self) -> bool {
        let (key, value) = first_word(&self.rest);
        self.name == "info" && key == "timeout_turn" && value.parse::<i64>().is_ok_and(|it| it <= 0)
    }

    pub fn is_end(&self) -> bool {
        self.name == "end"
    }

    /// The lines before `DONE`, each read by `parse`.
    pub fn list<T>(&self, parse: impl Fn(&str) -> anyhow::Result<T>) -> anyhow::Result<Vec<T>> {
        ensure!(self.list.len() <= MOST_LISTED, "{} has too many lines", self.name.to_uppercase());
        self.list.iter().map(|line| parse(line)).collect()
    }
}

pub fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim()))
}

/// `N` numbers between commas. `form` says what was expected.
pub fn numbers<const N: usize>(text: &str, form: &str) -> anyhow::Result<[i64; N]> {
    let parsed: Option<Vec<i64>> = text.split(',').map(|part| part.trim().parse().ok()).collect();
    parsed.and_then(|parsed| parsed.try_into().ok()).with_context(|| format!("expected {form}"))
}

/// The commands of a manager. They end where its text does, or cannot be read.
pub struct Commands<R> {
    input: BufReader<R>,
    /// When the text in the buffer came in.
    arrived: Instant,
}

impl<R: Read> Commands<R> {
    pub fn new(input: R) -> Commands<R> {
        Commands { input: BufReader::new(input), arrived: Instant::now() }
    }

    /// The next line that is not blank.
    fn line(&mut self) -> Option<String> {
        loop {
            let must_wait = self.input.buffer().is_empty();
            let mut line = Vec::new();
            if self.input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line).ok()? == 0 {
                return None;
            } else if line.len() as u64 == LONGEST_LINE && !line.ends_with(b"\n") {
                self.input.skip_until(b'\n').ok()?;
            }
            if must_wait {
                self.arrived = Instant::now();
            }

            let line = String::from_utf8_lossy(&line).trim().to_ascii_lowercase();
            if !line.is_empty() {
                return Some(line);
            }
        }
    }

    /// The lines up to `DONE`, or `None` if the manager ends first.
    fn list(&mut self) -> Option<Vec<String>> {
        let mut lines = Vec::new();
        loop {
            let line = self.line()?;
            match &line[..] {
                "done" => return Some(lines),
                "end" => return None,
                _ if lines.len() > MOST_LISTED => {}
                _ => lines.push(line),
            }
        }
    }
}

impl<R: Read> Iterator for Commands<R> {
    type Item = Command;

    fn next(&mut self) -> Option<Command> {
        let line = self.line()?;
        let arrived = self.arrived;
        let (name, rest) = first_word(&line);
        let list = match name {
            "board" | "swap2board" | "yxboard" | "yxblock" | "yxblockundo" => self.list()?,
            _ if matches!(
                name.strip_prefix("yxsoosorvstep"),
                Some("2" | "3" | "4" | "5" | "6")
            ) =>
            {
                self.list()?
            }
            // A path follows.
            "yxhashdump" | "yxhashload" if rest.is_empty() => vec![self.line()?],
            _ => Vec::new(),
        };
        Some(Command { name: name.into(), rest: rest.into(), list, arrived })
    }
}
