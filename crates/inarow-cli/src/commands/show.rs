//! `inarow show`: draw positions.

use crate::input::InputArgs;
use crate::{Status, report};
use inarow::internal::{draw_text, printable};
use inarow::{Cell, Player, Record};
use std::io::{self, Write};

/// Draw each game's last position. (X) is the last move and [X] the winning line
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  inarow show --moves 'a1 b2 a2 b1 a3'
  inarow show --at 3 games.jsonl")]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,

    /// Show the position after this many moves, or the last if the game is shorter
    #[arg(long, value_name = "N")]
    at: Option<usize>,

    /// Print one JSON object per game, with the stones of each side
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let (mut out, mut first) = (Vec::new(), true);
    args.input.each_record(|record| {
        out.clear();
        if !args.json && !std::mem::take(&mut first) {
            out.push(b'\n');
        }
        let status = show(args, &record, &mut out)?;
        io::stdout().write_all(&out)?;
        Ok(status)
    })
}

fn show(args: &Args, record: &Record, out: &mut Vec<u8>) -> io::Result<Status> {
    if !args.json && args.input.names_file(record) {
        writeln!(out, "{}: game {}", printable(record.source()), record.index() + 1)?;
    }
    let mut game = match record.game() {
        Ok(game) => game,
        Err(error) => {
            match args.json {
                true => report::end_invalid(
                    report::object(out, record).field("result", "Invalid"),
                    &["turn", "a", "b", "forbidden"],
                    &error,
                ),
                false => writeln!(out, "Invalid")?,
            }
            return Ok(report::invalid(record, error));
        }
    };
    while args.at.is_some_and(|at| game.moves().len() > at) {
        game.undo();
    }
    let position = game.position();
    if args.json {
        report::object(out, record)
            .field("result", position.outcome().as_str())
            .field("turn", position.turn())
            .field("a", position.stones_of(Player::A))
            .field("b", position.stones_of(Player::B))
            .field("forbidden", Vec::<Cell>::new())
            .field("reason", position.reason().map(|reason| reason.as_str()))
            .raw("error", None)
            .end_line();
    } else {
        out.extend(draw_text(&game, report::wants_colour()).as_bytes());
    }
    Ok(Status::Done)
}
