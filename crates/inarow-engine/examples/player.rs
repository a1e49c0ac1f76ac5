//! The engine as a player for `duel`: `player [level=N] [nodes=N] [ms=N] [threads=N]`.
//!
//! It reads a line with a game and its moves, such as `renju h8 i9`, and answers with a move.

use inarow_engine::Engine;
use inarow_game::{Position, Rules};
use inarow_search::Limits;
use std::error::Error;
use std::time::Duration;

fn main() -> Result<(), Box<dyn Error>> {
    let mut level = Engine::FULL_STRENGTH;
    let mut limits = Limits::default();
    for argument in std::env::args().skip(1) {
        match argument.split_once('=') {
            Some(("level", number)) => level = number.parse()?,
            Some(("nodes", number)) => limits.nodes = Some(number.parse()?),
            Some(("ms", number)) => limits.time = Some(Duration::from_millis(number.parse()?)),
            Some(("threads", number)) => limits.threads = number.parse()?,
            _ => return Err(format!("unknown setting {argument}").into()),
        }
    }

    let mut engine = Engine::new(level, 0);
    let mut last_line = String::new();
    for line in std::io::stdin().lines() {
        let line = line?;
        // Nothing carries over from one game to the next.
        if !line.starts_with(&last_line) {
            engine = Engine::new(level, 0);
        }

        let mut words = line.split_whitespace();
        let rules: Rules = words.next().unwrap_or_default().parse()?;
        let mut position = Position::new(rules);
        for name in words {
            position.play(rules.cell(name)?)?;
        }
        let cell = engine.choose(&position, &limits)?.ok_or("the game is over")?;
        println!("{}", rules.name(cell));
        last_line = line;
    }
    Ok(())
}
