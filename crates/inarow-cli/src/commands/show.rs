//! `inarow show`: draw positions.

use crate::input::InputArgs;
use crate::report;
use crate::searching::AtArgs;
use crate::status::Status;
use inarow::{Cell, Outcome, Player, Reason, Record};
use inarow::{draw, json, printable};
use std::io::{self, Write};

/// Draw each game's last position. (X) is the last move, [X] the winning line and ! a forbidden point
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  inarow show --moves 'a1 b2 a2 b1 a3'
  inarow show --at 3 games.jsonl
  inarow show --game renju --svg game.psq > game.svg")]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,

    #[command(flatten)]
    at: AtArgs,

    /// Print one JSON object per game, with the stones of each side
    #[arg(long)]
    json: bool,

    /// Print one SVG picture, with move numbers
    #[arg(long, conflicts_with = "json")]
    svg: bool,
}

/// A picture's size must be known before it is written, so its games are held in memory.
const MOST_FIGURES: usize = 1000;

#[derive(serde::Serialize)]
struct Shown {
    result: Outcome,
    turn: Option<Player>,
    a: Vec<Cell>,
    b: Vec<Cell>,
    forbidden: Vec<Cell>,
    reason: Option<Reason>,
    error: (),
}

fn picture(args: &Args) -> anyhow::Result<Status> {
    let mut figures = Vec::new();
    let status = args.input.each_record(|record| {
        anyhow::ensure!(
            figures.len() < MOST_FIGURES,
            "one picture holds at most {MOST_FIGURES} games"
        );
        match args.at.game(&record) {
            Ok(game) => figures.push(draw::Figure::new(&game, report::players(&record).as_deref())),
            Err(error) => return Ok(report::invalid(&record, &error)),
        }
        Ok(Status::Done)
    })?;
    if !figures.is_empty() {
        io::stdout().write_all(draw::svg(&figures).as_bytes())?;
    }
    Ok(status)
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    if args.svg {
        return picture(args);
    }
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
    let game = match args.at.game(record) {
        Ok(game) => game,
        Err(error) => {
            if args.json {
                report::write_invalid(
                    out,
                    record,
                    &["result", "turn", "a", "b", "forbidden"],
                    &error,
                );
            } else {
                writeln!(out, "Invalid")?;
            }
            return Ok(report::invalid(record, &error));
        }
    };
    let position = game.position();
    if args.json {
        let fields = Shown {
            result: position.outcome(),
            turn: position.turn(),
            a: position.stones_of(Player::A),
            b: position.stones_of(Player::B),
            forbidden: position.forbidden(),
            reason: position.reason(),
            error: (),
        };
        json::write_report(out, record, &fields);
    } else {
        out.extend(draw::text(&game, report::wants_colour()).as_bytes());
    }
    Ok(Status::Done)
}
