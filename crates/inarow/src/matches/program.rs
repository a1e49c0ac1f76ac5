//! The manager's side of the Gomocup protocol, for one game.

use super::forfeit::{Forfeit, Halt};
use super::platform::{Heard, Process};
use inarow_base::limits::{Limits, Watch};
use inarow_base::platform::Instant;
use inarow_game::prelude::*;
use inarow_game::{Cell, Error, Game, Hint, Move, Player, Rules};
use std::time::Duration;

/// The time for a move that is limited by nodes alone, so that an engine that hangs still loses.
const AMPLE_TIME: Duration = Duration::from_secs(60);
/// The protocol's largest number of milliseconds, which as `time_left` means no limit.
const MOST_MS: u64 = i32::MAX as u64;
/// An engine has this long to start, and the tolerance.
const START_TIME: Duration = Duration::from_secs(5);
/// How long the protocol gives an engine to obey `END`.
const END_TIME: Duration = Duration::from_secs(1);
/// How often a wait looks whether the match was stopped, and `ABOUT` is repeated.
const SPELL: Duration = Duration::from_millis(25);

pub struct Program<'a> {
    process: Process,
    watch: &'a Watch,
    /// For a move, with the tolerance.
    move_time: Duration,
    /// For any other answer.
    start_time: Duration,
    answers_about: bool,
    /// How many of the game's moves are on its board, once it has moved.
    known_moves: Option<usize>,
    is_thinking: bool,
    last_error: Option<String>,
}

impl<'a> Program<'a> {
    /// Starts a game with an engine that has just been started.
    pub fn greet(
        process: Process,
        rules: Rules,
        limits: &Limits,
        tolerance: Duration,
        watch: &'a Watch,
    ) -> Result<Program<'a>, Halt> {
        let longest = Duration::from_millis(MOST_MS);
        let (time, tolerance) =
            (limits.time.unwrap_or(AMPLE_TIME).min(longest), tolerance.min(longest));
        let mut program = Program {
            process,
            watch,
            move_time: time + tolerance,
            start_time: START_TIME + tolerance,
            answers_about: false,
            known_moves: None,
            is_thinking: false,
            last_error: None,
        };
        program.start(rules)?;
        program.process.send(settings(rules, time, limits));
        program.wait_until_ready()?;
        // Rapfi answers a rule that it lacks with an error, and then plays freestyle.
        match program.last_error.take() {
            Some(error) if error.to_ascii_lowercase().contains("rule") => {
                Err(Forfeit::Refusal(error).into())
            }
            _ => Ok(program),
        }
    }

    /// The engine's next stone in `game`, which may be illegal.
    pub fn choose(&mut self, game: &Game) -> Result<Cell, Halt> {
        let unknown = self.known_moves.map(|known| &game.moves()[known..]);
        let alternates = !game.position().rules().has_long_turns();
        let request = match unknown {
            Some([Move::Place(cell)]) if alternates => format!("TURN {},{}\n", cell.col, cell.row),
            _ if game.moves().is_empty() && game.position().stones() == 0 => "BEGIN\n".into(),
            _ => format!("BOARD\n{}DONE\n", stones(game, true)),
        };
        let cell = self.ask(&request, point)?;
        self.known_moves = Some(game.moves().len() + 1);
        Ok(on_board(cell)?)
    }

    /// The stones that the engine adds to a Swap2 opening, or none for `SWAP`.
    pub fn swap2(&mut self, game: &Game) -> Result<Vec<Cell>, Halt> {
        let read = |line: &str| match line {
            _ if is_error(line) => Some(Err(line.to_owned())),
            _ if starts(line, "SWAP") => Some(Ok(Vec::new())),
            "" => None,
            _ => line.split_whitespace().map(point).collect::<Option<Vec<_>>>().map(Ok),
        };
        let request = |with_owners| format!("SWAP2BOARD\n{}DONE\n", stones(game, with_owners));
        let mut answer = self.ask(&request(false), read)?;
        // The protocol lists no owners here, but Rapfi needs them.
        if answer.is_err() {
            answer = self.ask(&request(true), read)?;
        }
        let points = answer.map_err(Forfeit::Refusal)?;
        Ok(points.into_iter().map(on_board).collect::<Result<_, _>>()?)
    }

    /// Sends a request that is on the clock, and waits for the first line that `read` takes.
    fn ask<T>(&mut self, request: &str, read: impl Fn(&str) -> Option<T>) -> Result<T, Halt> {
        self.wait_until_ready()?;
        self.is_thinking = true;
        self.process.send(format!("INFO time_left {MOST_MS}\n{request}"));
        let answer = self.answer(self.move_time, read)?.ok_or_else(|| self.too_late())?;
        self.is_thinking = false;
        Ok(answer)
    }

    fn start(&mut self, rules: Rules) -> Result<(), Halt> {
        let has_number = rule_number(rules).is_some();
        let start = match (rules.cols(), rules.rows()) {
            _ if !has_number => format!("GAME {rules}"),
            (width, height) if width == height => format!("START {width}"),
            (width, height) => format!("RECTSTART {width},{height}"),
        };
        self.process.send(format!("ABOUT\n{start}\n"));

        // The first refusal may be that of `ABOUT`.
        let mut answers = 0;
        let read = |line: &str| {
            answers += u32::from(is_about(line) || is_error(line));
            (starts(line, "OK") || is_error(line) && answers > 1).then(|| line.to_owned())
        };
        match self.answer(self.start_time, read)?.ok_or_else(|| self.too_late())? {
            answer if starts(&answer, "OK") => self.last_error = None,
            answer if has_number => return Err(Forfeit::Refusal(answer).into()),
            _ => {
                let message = format!(
                    "it does not play {rules}, as the Gomocup protocol has only five in a row"
                );
                let hint = (rules == Rules::default()).then_some(Hint::Board);
                return Err(Error::limit(message).with_hint(hint).into());
            }
        }
        Ok(())
    }

    /// Keeps what the engine still does off its clock. Rapfi also drops all input for a moment after
    /// it has printed a move, so `ABOUT` is repeated until it is answered.
    fn wait_until_ready(&mut self) -> Result<(), Halt> {
        let deadline = Instant::now() + self.start_time;
        while self.answers_about {
            self.process.send("ABOUT\n");
            if self.answer(SPELL, |line| is_about(line).then_some(()))?.is_some() {
                break;
            } else if Instant::now() >= deadline {
                return Err(self.too_late().into());
            }
        }
        Ok(())
    }

    /// The first line within `time` that `read` takes.
    fn answer<T>(
        &mut self,
        time: Duration,
        mut read: impl FnMut(&str) -> Option<T>,
    ) -> Result<Option<T>, Halt> {
        let deadline = Instant::now() + time;
        loop {
            match self.process.listen(deadline.min(Instant::now() + SPELL)) {
                _ if self.watch.is_stopped() => return Err(Halt::Stopped),
                Heard::Line(line) => {
                    if let Some(answer) = read(&line) {
                        return Ok(Some(answer));
                    }
                    self.answers_about |= is_about(&line);
                    if is_error(&line) {
                        self.last_error = Some(line);
                    }
                }
                Heard::Nothing => {}
                Heard::End => return Err(Forfeit::Crash.into()),
            }
            if Instant::now() >= deadline {
                return Ok(None);
            }
        }
    }

    fn too_late(&mut self) -> Forfeit {
        Forfeit::Time(self.last_error.take())
    }
}

impl Drop for Program<'_> {
    /// An engine that still listens may end by itself, and save what it has learnt.
    fn drop(&mut self) {
        if !self.is_thinking {
            self.process.send("END\n");
            let _ = self.answer(END_TIME, |_| None::<()>);
        }
    }
}

/// The protocol's number for `rules`, on any board.
fn rule_number(rules: Rules) -> Option<u32> {
    let play = |it: Rules| {
        let turns = (it.stones_per_turn(), it.first_turn_stones());
        (it.k(), turns, it.win(), it.has_fouls(Player::A), it.has_gravity())
    };
    (0..16).find(|&number| Rules::of_gomocup(number).map(play) == Some(play(rules)))
}

fn settings(rules: Rules, time: Duration, limits: &Limits) -> String {
    let settings = [
        ("rule", rule_number(rules).map(u64::from)),
        // To Rapfi, 0 is no limit.
        ("timeout_turn", Some((time.as_millis() as u64).max(1))),
        ("timeout_match", Some(0)),
        ("max_memory", Some((limits.memory_mib as u64).saturating_mul(1 << 20))),
        ("thread_num", Some(limits.threads as u64)),
        ("max_node", limits.nodes),
    ];
    settings
        .into_iter()
        .filter_map(|(key, value)| Some(format!("INFO {key} {}\n", value?)))
        .collect()
}

/// A line for each stone, in the order of play. Those of a setup alternate from Black.
fn stones(game: &Game, with_owners: bool) -> String {
    let (start, position) = (game.start(), game.position());
    let [a, b] = [Player::A, Player::B].map(|player| start.stones_of(player));
    let setup = (0..a.len().max(b.len())).flat_map(|at| [a.get(at), b.get(at)]).flatten().copied();
    let line = |cell: Cell| {
        let owner = if position.get(cell) == position.turn() { ",1" } else { ",2" };
        format!("{},{}{}\n", cell.col, cell.row, if with_owners { owner } else { "" })
    };
    setup.chain(game.moves().iter().filter_map(|mv| mv.cell())).map(line).collect()
}

fn point(text: &str) -> Option<[i64; 2]> {
    let (x, y) = text.split_once(',')?;
    Some([x.trim().parse().ok()?, y.trim().parse().ok()?])
}

/// The referee refuses any other cell that is off the board.
fn on_board([x, y]: [i64; 2]) -> Result<Cell, Forfeit> {
    let cell = u32::try_from(y).ok().zip(u32::try_from(x).ok()).map(Cell::from);
    cell.ok_or_else(|| Forfeit::Illegal(format!("{x},{y} is off the board")))
}

fn starts(line: &str, word: &str) -> bool {
    line.split_whitespace().next().is_some_and(|first| first.eq_ignore_ascii_case(word))
}

fn is_about(line: &str) -> bool {
    line.starts_with("name=")
}

fn is_error(line: &str) -> bool {
    starts(line, "ERROR") || starts(line, "UNKNOWN")
}
