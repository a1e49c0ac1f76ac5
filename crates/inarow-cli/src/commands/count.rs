//! `inarow count`: how many move sequences there are.

use crate::input::InputArgs;
use crate::searching::MemoryArgs;
use crate::{Status, report};
use inarow::internal::{Count, count, printable};
use std::io::{self, Write};

/// Count the move sequences of each length, and those that end the game
#[derive(clap::Args)]
#[command(after_help = "\
With no input, it counts from the empty board.

Examples:
  inarow count --depth 9
  inarow count --game 4,4,4 --moves b2 --depth 8 --json")]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,

    /// The most stones to add
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    depth: u16,

    #[command(flatten)]
    memory: MemoryArgs,

    /// Print one JSON object per depth
    #[arg(long)]
    json: bool,
}

const KEYS: [&str; 5] = ["depth", "sequences", "a_wins", "b_wins", "draws"];

pub fn run(args: &Args) -> anyhow::Result<Status> {
    args.input.each_position(|record| {
        let mut out = Vec::new();
        if !args.json && args.input.names_file(&record) {
            writeln!(out, "{}: game {}", printable(record.source()), record.index() + 1)?;
        }
        let counted = record
            .assumed_position()
            .and_then(|position| count(&position, args.depth.into(), args.memory.mib() << 20));
        let row = |(depth, count): (u128, &Count)| {
            [depth, count.sequences, count.wins[0], count.wins[1], count.draws]
        };
        match counted.as_ref().map(|counts| (1..).zip(counts).map(row).collect::<Vec<_>>()) {
            Ok(rows) if args.json => rows.iter().for_each(|row| {
                let mut object = report::object(&mut out, &record);
                KEYS.iter().zip(row).for_each(|(key, number)| _ = object.field(key, number));
                object.raw("reason", None).raw("error", None).end_line();
            }),
            Ok(rows) => write_table(&rows, &mut out)?,
            Err(error) if args.json => {
                report::end_invalid(&mut report::object(&mut out, &record), &KEYS, error)
            }
            Err(_) => writeln!(out, "Invalid")?,
        }
        io::stdout().write_all(&out)?;
        Ok(counted.map_or_else(|error| report::invalid(&record, error), |_| Status::Done))
    })
}

fn write_table(rows: &[[u128; 5]], out: &mut Vec<u8>) -> io::Result<()> {
    let table: Vec<[String; 5]> = std::iter::once(KEYS.map(String::from))
        .chain(rows.iter().map(|row| row.map(|number| number.to_string())))
        .collect();
    let widths: [usize; 5] =
        std::array::from_fn(|column| table.iter().map(|row| row[column].len()).max().unwrap_or(0));
    for row in &table {
        let cells: Vec<String> =
            row.iter().zip(widths).map(|(text, width)| format!("{text:>width$}")).collect();
        writeln!(out, "{}", cells.join("  "))?;
    }
    Ok(())
}
