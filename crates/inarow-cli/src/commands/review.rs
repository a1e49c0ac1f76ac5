//! `inarow review`: where was the game lost?

use crate::input::InputArgs;
use crate::searching::{self, MemoryArgs};
use crate::{Status, report};
use inarow::internal::{printable, review_sgf, review_text};
use inarow::{Error, Limits, Record, Review};
use indicatif::ProgressBar;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;
use std::time::Duration;

/// Find the wins that each game missed or allowed
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  inarow review --moves 'b2 b3 a1 c3 a3 c1 a2'
  inarow review --game renju --time 1 game.psq
  inarow review --game renju --sgf tournament/ > annotated.sgf")]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,

    /// The time for each question about a move [default: 1 with at most 36 empty cells, else 0.05]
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

    /// Print the games as SGF, with the wins as commented variations
    #[arg(long, conflicts_with = "json")]
    sgf: bool,
}

/// How many games are read ahead, to be shared among the threads.
const BATCH: usize = 4096;

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let watch = searching::watch_for_interrupt();
    let bar = report::progress_bar("{wide_bar} {pos}/{len} games, {eta} left");
    let (mut records, mut status) = (Vec::new(), Status::Done);
    let mut flush = |records: &mut Vec<Record>| -> io::Result<Status> {
        let threads = args.input.threads().min(records.len()).max(1);
        let mut limits = args.memory.limits(args.time, args.input.threads() / threads, &watch);
        limits.nodes = args.nodes;
        limits.memory_mib /= threads;
        bar.set_length(bar.length().unwrap_or(0) + records.len() as u64);
        status = status.max(review_all(args, &std::mem::take(records), &limits, threads, &bar)?);
        Ok(if watch.is_stopped() { Status::Interrupted } else { status })
    };
    let read = args.input.each_record(|record| {
        records.push(record);
        Ok(if records.len() == BATCH { flush(&mut records)? } else { Status::Done })
    });
    let reviewed = flush(&mut records);
    bar.finish_and_clear();
    Ok(read?.max(reviewed?))
}

fn review_all(
    args: &Args,
    records: &[Record],
    limits: &Limits,
    threads: usize,
    bar: &ProgressBar,
) -> io::Result<Status> {
    let (next, (sender, results)) = (AtomicUsize::new(0), mpsc::channel());
    let stopped = || limits.watch.as_ref().is_some_and(|watch| watch.is_stopped());
    std::thread::scope(|scope| {
        for sender in vec![sender; threads] {
            let next = &next;
            scope.spawn(move || {
                let claimed = std::iter::repeat_with(|| next.fetch_add(1, Relaxed))
                    .take_while(|&index| index < records.len() && !stopped());
                claimed
                    .map(|index| (index, report_on(args, &records[index], limits)))
                    .try_for_each(|result| sender.send(result))
            });
        }
        let (mut waiting, mut written, mut status) = (BTreeMap::new(), 0, Status::Done);
        for (index, result) in results {
            bar.inc(1);
            waiting.insert(index, result);
            while let Some((out, error)) = waiting.remove(&written) {
                let record = &records[written];
                bar.suspend(|| {
                    status = status
                        .max(error.map_or(Status::Done, |error| report::invalid(record, error)));
                    io::stdout().write_all(&out)
                })?;
                written += 1;
            }
        }
        Ok(status)
    })
}

/// The output for one record, and what is wrong with it.
fn report_on(args: &Args, record: &Record, limits: &Limits) -> (Vec<u8>, Option<Error>) {
    let mut out = Vec::new();
    let reviewed = record.game().and_then(|game| Ok((inarow::review(&game, limits)?, game)));
    if args.json {
        write_json(
            record,
            reviewed.as_ref().map(|(review, game)| (review, game.position().outcome())),
            &mut out,
        );
    } else if args.sgf {
        return match reviewed.and_then(|(review, game)| review_sgf(record, &game, &review)) {
            Ok(sgf) => (sgf.into(), None),
            Err(error) => (out, Some(error)),
        };
    } else {
        let source = if args.input.names_file(record) {
            format!("{}, ", printable(record.source()))
        } else {
            String::new()
        };
        let players = report::players(record)
            .map_or(String::new(), |players| format!(": {}", printable(&players)));
        let notes = reviewed.as_ref().map_or("Invalid\n".into(), |(review, game)| {
            review_text(game, review, report::wants_colour())
        });
        out = format!(
            "== {source}game {} ({}){players}\n{notes}\n",
            record.index() + 1,
            record.rules()
        )
        .into();
    }
    (out, reviewed.err())
}

fn write_json(
    record: &Record,
    reviewed: Result<(&Review, inarow::Outcome), &Error>,
    out: &mut Vec<u8>,
) {
    let mut object = report::object(out, record);
    match reviewed {
        Ok((review, outcome)) => {
            review.write_fields(object.field("result", outcome.as_str()));
            object.raw("reason", None).raw("error", None).end_line();
        }
        Err(error) => report::end_invalid(
            object.field("result", "Invalid"),
            &["mistakes", "winner", "won_from", "unresolved"],
            error,
        ),
    }
}
