//! The engine behind the Gomocup protocol, for `pbrain-inarow`.

mod board;
mod settings;

use anyhow::{Context, bail, ensure};
use board::Board;
use inarow::printable;
use inarow::{Cell, Engine, Limits, Position, Rules};
use settings::Settings;
use std::io::{self, BufRead, Read, Write};
use std::time::{Duration, Instant};

const ABOUT: &str = concat!(
    r#"name="inarow", version=""#,
    env!("CARGO_PKG_VERSION"),
    r#"", author="the inarow authors", country="""#
);
const LONGEST_LINE: u64 = 4096;
/// As many as the largest board has cells, and as many passes.
const MOST_BOARD_LINES: usize = 2048;

/// Answers commands until `END` or the end of the input.
pub fn run(mut input: impl BufRead, mut output: impl Write) -> io::Result<()> {
    let mut brain = Brain {
        engine: Engine::new(Engine::FULL_STRENGTH, 0),
        settings: Settings::default(),
        board: None,
        warm: None,
    };
    while let Some(line) = read_line(&mut input)? {
        let (command, rest) = first_word(&line);
        let answer = match command {
            "" => continue,
            "end" => break,
            "info" => {
                let (key, value) = first_word(rest);
                brain.settings.set(key, value);
                brain.warm_up();
                continue;
            }
            "board" | "swap2board" | "yxboard" => match (command, read_block(&mut input)?) {
                (_, None) => break,
                ("board", Some(lines)) => brain.set_up(&lines),
                _ => Ok(unknown(command)),
            },
            _ => brain.answer(command, rest),
        };
        match answer {
            Ok(text) => writeln!(output, "{text}")?,
            Err(error) => writeln!(output, "ERROR {}", printable(&error.to_string()))?,
        }
        output.flush()?;
    }
    Ok(())
}

/// The next line, trimmed and in lower case.
fn read_line(input: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut line = Vec::new();
    if input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line)? == 0 {
        return Ok(None);
    } else if line.len() as u64 == LONGEST_LINE && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
    }
    Ok(Some(String::from_utf8_lossy(&line).trim().to_ascii_lowercase()))
}

/// The lines up to `DONE`, or `None` if the manager ends first.
fn read_block(input: &mut impl BufRead) -> io::Result<Option<Vec<String>>> {
    let mut lines = Vec::new();
    while let Some(line) = read_line(input)? {
        match &line[..] {
            "done" => return Ok(Some(lines)),
            "end" => break,
            "" => {}
            _ if lines.len() > MOST_BOARD_LINES => {}
            _ => lines.push(line),
        }
    }
    Ok(None)
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim()))
}

fn unknown(command: &str) -> String {
    format!("UNKNOWN command {}", printable(command))
}

fn numbers<const N: usize>(text: &str, form: &str) -> anyhow::Result<[i64; N]> {
    let parsed: Option<Vec<i64>> = text.split(',').map(|part| part.trim().parse().ok()).collect();
    parsed.and_then(|parsed| parsed.try_into().ok()).with_context(|| format!("expected {form}"))
}

struct Brain {
    engine: Engine,
    settings: Settings,
    board: Option<Board>,
    /// The rules whose tables were built last.
    warm: Option<Rules>,
}

impl Brain {
    fn answer(&mut self, command: &str, rest: &str) -> anyhow::Result<String> {
        match command {
            "about" => return Ok(ABOUT.into()),
            "start" => {
                let [side] = numbers(rest, "START SIZE")?;
                self.board = Some(Board::new(side, side)?);
            }
            "rectstart" => {
                let [width, height] = numbers(rest, "RECTSTART WIDTH,HEIGHT")?;
                self.board = Some(Board::new(width, height)?);
            }
            "restart" => *self.board()? = self.board()?.emptied(),
            "takeback" => self.board()?.take_back(numbers(rest, "TAKEBACK X,Y")?)?,
            "begin" => return self.reply(None),
            "turn" => return self.reply(Some(numbers(rest, "TURN X,Y")?)),
            _ => return Ok(unknown(command)),
        }
        if command != "takeback" {
            self.settings.start_game();
        }
        self.warm_up();
        Ok("OK".into())
    }

    fn board(&mut self) -> anyhow::Result<&mut Board> {
        self.board.as_mut().context("there is no board: send START first")
    }

    fn reply(&mut self, opponent: Option<[i64; 2]>) -> anyhow::Result<String> {
        let mut board = self.board()?.clone();
        match opponent {
            Some(point) => board.play(point)?,
            None if !board.is_empty() => bail!("BEGIN needs an empty board: send RESTART first"),
            None => board = board.emptied(),
        }
        self.think(board)
    }

    fn set_up(&mut self, lines: &[String]) -> anyhow::Result<String> {
        ensure!(lines.len() <= MOST_BOARD_LINES, "BOARD has too many lines");
        let stones: anyhow::Result<Vec<_>> =
            lines.iter().map(|line| numbers(line, "X,Y,OWNER or DONE")).collect();
        let board = self.board()?.with_stones(&stones?)?;
        self.think(board)
    }

    /// Moves on `board`, which is kept only if that succeeds.
    fn think(&mut self, mut board: Board) -> anyhow::Result<String> {
        let started = Instant::now();
        let rules = board.rules(self.settings.rule()?)?;
        let limits = self.settings.limits();
        // Some managers play on after a five, and expect a move all the same.
        let chosen = board
            .position(rules)
            .and_then(|position| self.engine.choose(&position, &limits).ok().flatten());
        let cell = chosen.or_else(|| board.spare_cell(rules)).context("the board is full")?;
        board.play([cell.col.into(), cell.row.into()])?;
        self.board = Some(board);
        self.settings.spend(started.elapsed());
        Ok(format!("{},{}", cell.col, cell.row))
    }

    /// Builds the rule's tables now, so that the first move does not pay for them.
    fn warm_up(&mut self) {
        let Some((board, rule)) = self.board.as_ref().zip(self.settings.rule().ok()) else {
            return;
        };
        let rules = board.rules(rule).ok();
        if std::mem::replace(&mut self.warm, rules) == rules {
            return;
        }
        let mut limits = Limits::default();
        (limits.time, limits.memory_mib) = (Some(Duration::from_millis(2)), 1);
        if let Ok(position) = Position::setup(rule, &[Cell::new(7, 7)], &[Cell::new(8, 8)], None) {
            let _ = Engine::new(Engine::FULL_STRENGTH, 0).choose(&position, &limits);
        }
    }
}
