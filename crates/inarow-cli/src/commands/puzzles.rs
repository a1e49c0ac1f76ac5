//! `inarow puzzles`: short forced wins with only one first move.

use crate::input::InputArgs;
use crate::searching::{self, MemoryArgs};
use crate::status::Status;
use crate::{interrupt, report};
use inarow::puzzles::{self, Finder, Options, Puzzle};
use inarow::{Record, json};
use serde::Serialize;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::time::Duration;

/// Find puzzles in games: short forced wins in which only one first move wins as soon
#[derive(clap::Args)]
#[command(after_help = "\
The wins that a player missed come first.

Examples:
  inarow puzzles --moves 'a1 b2 c3 a3 b1'
  inarow puzzles --game renju --min-length 3 --limit 12 --html tournament/ > sheet.html
  inarow puzzles --sgf games.zip > problems.sgf")]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,

    /// The fewest moves of the winner, the last included [default: 2]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    min_length: Option<u32>,

    /// The most such moves [default: 7]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    max_length: Option<u32>,

    /// Print only the first N puzzles
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroUsize>,

    /// The nodes for each proof; a position that needs more is left out [default: 3000000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,

    /// The time for each proof, in place of the default nodes; runs may then differ
    #[arg(long, value_name = "SECONDS", value_parser = searching::seconds)]
    time: Option<Duration>,

    #[command(flatten)]
    memory: MemoryArgs,

    /// Print one JSON object per puzzle, which the other commands read as a position
    #[arg(long, group = "form")]
    json: bool,

    /// Print the puzzles as SGF problems, with their solutions
    #[arg(long, group = "form")]
    sgf: bool,

    /// Print a page for printing, with numbered diagrams and an answer key
    #[arg(long, group = "form")]
    html: bool,
}

/// How many games are read ahead, to be shared among the threads.
const BATCH: usize = 4096;

#[derive(Serialize)]
struct Line<'a> {
    #[serde(flatten)]
    puzzle: &'a Puzzle,
    id: Option<serde_json::Value>,
    error: (),
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let watch = interrupt::watch();
    let mut options = lengths(args)?;
    options.limits = args.memory.limits(args.time, args.input.threads(), &watch);
    options.limits.nodes = args.nodes;
    let mut finder = Finder::new(options)?;
    let bar = report::progress_bar("{wide_bar} {pos}/{len} games, {eta} left");

    let mut search = |records: &mut Vec<Record>| {
        let mut status = Status::Done;
        bar.set_length(bar.length().unwrap_or(0) + records.len() as u64);
        finder.add_each(&std::mem::take(records), |record, added| {
            bar.inc(1);
            if let Err(error) = added {
                status = bar.suspend(|| report::invalid(record, &error));
            }
        });
        if watch.is_stopped() { Status::Interrupted } else { status }
    };
    let mut records = Vec::new();
    let read = args.input.each_record(|record| {
        records.push(record);
        Ok(if records.len() == BATCH { search(&mut records) } else { Status::Done })
    });
    let searched = search(&mut records);
    bar.finish_and_clear();
    let status = read?.max(searched);

    let mut puzzles = finder.puzzles();
    let summary = summary(&puzzles, finder.unproven());
    puzzles.truncate(args.limit.map_or(usize::MAX, NonZeroUsize::get));
    io::stdout().write_all(&written(args, &puzzles)?)?;
    report::say(summary);
    Ok(status)
}

/// A length that is not given makes room for the one that is.
fn lengths(args: &Args) -> anyhow::Result<Options> {
    let mut options = Options::default();
    let usual_least = options.min_length.min(args.max_length.unwrap_or(u32::MAX));
    options.min_length = args.min_length.unwrap_or(usual_least);
    options.max_length = args.max_length.unwrap_or(options.max_length.max(options.min_length));
    anyhow::ensure!(options.min_length <= options.max_length, "--min-length is above --max-length");
    Ok(options)
}

fn written(args: &Args, puzzles: &[Puzzle]) -> anyhow::Result<Vec<u8>> {
    let mut out = Vec::new();
    if args.json {
        for puzzle in puzzles {
            let id = puzzle.id.as_deref().map(serde_json::from_str).transpose()?;
            json::write_line(&mut out, &Line { puzzle, id, error: () });
        }
    } else if args.sgf {
        for (number, puzzle) in (1..).zip(puzzles) {
            out.extend(puzzle.sgf(number)?.bytes());
        }
    } else if args.html {
        out = puzzles::sheet(puzzles).into();
    } else {
        out = puzzles::text(puzzles, report::wants_colour()).into();
    }
    Ok(out)
}

fn summary(puzzles: &[Puzzle], unproven: u64) -> String {
    let missed = puzzles.iter().filter(|puzzle| puzzle.missed).count();
    let found = match puzzles.len() {
        0 => "found no puzzles".into(),
        1 => format!("found 1 puzzle, {missed} missed in play"),
        count => format!("found {count} puzzles, {missed} missed in play"),
    };
    match unproven {
        0 => found,
        _ => format!("{found}; left out {unproven} whose proof needs more --nodes"),
    }
}
