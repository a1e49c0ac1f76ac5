//! A player in another process, such as the example `player` of any commit.

use inarow_game::{Cell, Game, Move};
use std::error::Error;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

pub struct Program {
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl Program {
    /// `command` is a path and its arguments, with spaces between.
    pub fn start(command: &str) -> Result<Program, Box<dyn Error>> {
        let mut words = command.split_whitespace();
        let mut child = Command::new(words.next().ok_or("a player's command is empty")?)
            .args(words)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map_err(|error| format!("{command}: {error}"))?;
        let answers = BufReader::new(child.stdout.take().ok_or("a player has no output")?);
        Ok(Program { child, answers })
    }

    pub fn choose(&mut self, game: &Game) -> Result<Cell, Box<dyn Error>> {
        let rules = game.position().rules();
        let mut question = rules.to_string();
        for &played in game.moves() {
            if let Move::Place(cell) = played {
                question += &format!(" {}", rules.name(cell));
            }
        }
        let input = self.child.stdin.as_mut().ok_or("a player has no input")?;
        input.write_all(format!("{question}\n").as_bytes())?;

        let mut answer = String::new();
        self.answers.read_line(&mut answer)?;
        Ok(rules.cell(answer.trim()).map_err(|error| format!("after {question}: {error}"))?)
    }
}

impl Drop for Program {
    /// Closes its input, at which it ends.
    fn drop(&mut self) {
        let _ = self.child.wait();
    }
}
