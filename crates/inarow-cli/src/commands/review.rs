//! `inarow review`: where was the game lost?

use crate::input::{InputArgs, ProtocolArgs};
use crate::searching::{self, AtArgs, MemoryArgs};
use crate::status::Status;
use crate::{interrupt, report};
use inarow::printable;
use inarow::{Error, Format, NoticeKind, Outcome, Record, Review};
use serde::Serialize;
use std::io::{self, Write};
use std::time::Duration;

/// Find where each game turned: its mistakes, its doubtful moves, and the better ones
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  inarow review --moves 'b2 b3 a1 c3 a3 c1 a2'
  inarow review --game renju --time 1 game.psq
  inarow review --game renju --sgf tournament/ > annotated.sgf")]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,

    #[command(flatten)]
    protocol: ProtocolArgs,

    #[command(flatten)]
    at: AtArgs,

    /// The time for each question about a move [default: one budget for the game, of about 2]
    #[arg(long, value_name = "SECONDS", value_parser = searching::seconds)]
    time: Option<Duration>,

    /// The nodes for each question, in place of the default time; with one thread, every run then prints the same
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,

    #[command(flatten)]
    memory: MemoryArgs,

    /// Print one JSON object per game
    #[arg(long)]
    json: bool,

    /// Print the games as SGF, with the notes added as commented variations
    #[arg(long, conflicts_with = "json")]
    sgf: bool,
}

/// How many games are read ahead, to be shared among the threads.
const BATCH: usize = 4096;

#[derive(Serialize)]
struct Reviewed<'a> {
    result: Outcome,
    #[serde(flatten)]
    review: &'a Review,
}

const KEYS: [&str; 11] = [
    "result",
    "mistakes",
    "winner",
    "won_from",
    "unresolved",
    "doubts",
    "chances",
    "win",
    "turned",
    "black",
    "white",
];

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let watch = interrupt::watch();
    let mut limits = args.memory.limits(args.time, args.input.threads(), &watch);
    limits.nodes = args.nodes;
    let bar = report::progress_bar("{wide_bar} {pos}/{len} games, {eta} left");

    let mut status = Status::Done;
    let mut flush = |records: &mut Vec<Record>| -> io::Result<Status> {
        bar.set_length(bar.length().unwrap_or(0) + records.len() as u64);
        let starts: Vec<Record> = records.iter().map(|record| args.at.record(record)).collect();
        let mut records = records.drain(..);
        inarow::review_each(&starts, &limits, |start, reviewed| {
            let record = records.next();
            bar.inc(1);
            status = status
                .max(bar.suspend(|| print(args, record.as_ref().unwrap_or(start), reviewed))?);
            io::Result::Ok(())
        })?;
        Ok(if watch.is_stopped() { Status::Interrupted } else { status })
    };

    let mut records = Vec::new();
    // The SGF keeps every variation, so none is passed over.
    let untold: &[_] = if args.sgf { &[NoticeKind::Variations] } else { &[] };
    let read = args.input.under(args.protocol).each_record_without(untold, |record| {
        records.push(record);
        Ok(if records.len() == BATCH { flush(&mut records)? } else { Status::Done })
    });
    let reviewed = flush(&mut records);
    bar.finish_and_clear();
    Ok(read?.max(reviewed?))
}

fn print(args: &Args, record: &Record, reviewed: Result<Review, Error>) -> io::Result<Status> {
    let mut out = Vec::new();
    if !args.json && !args.sgf {
        write_heading(args, record, &mut out)?;
    }
    let mut status = Status::Done;
    if let Err(error) = reviewed.and_then(|review| write_review(args, record, review, &mut out)) {
        status = report::invalid(record, &error);
        if args.json {
            report::write_invalid(&mut out, record, &KEYS, &error);
        } else if !args.sgf {
            writeln!(out, "Invalid\n")?;
        }
    }
    io::stdout().write_all(&out)?;
    Ok(status)
}

fn write_heading(args: &Args, record: &Record, out: &mut Vec<u8>) -> io::Result<()> {
    write!(out, "== ")?;
    if args.input.names_file(record) {
        write!(out, "{}, ", printable(record.source()))?;
    }
    write!(out, "game {} ({})", record.index() + 1, record.rules())?;
    if let Some(players) = report::players(record) {
        write!(out, ": {}", printable(&players))?;
    }
    writeln!(out)
}

fn write_review(
    args: &Args,
    record: &Record,
    mut review: Review,
    out: &mut Vec<u8>,
) -> Result<(), Error> {
    let game = args.at.game(record)?;
    // A record that `--at` has cut short has no tags.
    [review.black, review.white] = ["black", "white"].map(|side| record.tag(side));
    if args.json {
        report::write_sound(
            out,
            record,
            Reviewed { result: game.position().outcome(), review: &review },
        );
    } else if args.sgf {
        review.annotate(record)?.write(Format::Sgf, out)?;
        report::tame_for_terminal(out);
    } else {
        out.extend(review.notes(&game, report::wants_colour()).bytes());
        out.push(b'\n');
    }
    Ok(())
}
