//! `inarow solve`: who can force a win?

use super::solution::{write_invalid_json, write_json, write_text};
use crate::input::InputArgs;
use crate::output::WholeFile;
use crate::progress::ProgressArgs;
use crate::searching::{self, AtArgs, MemoryArgs};
use crate::status::Status;
use crate::{interrupt, output, report};
use inarow::{
    Error, ErrorKind, Position, Solution, SolveOptions, Solver, StopReason, Threats, Value, Watch,
};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

/// Find whether the side to move wins, draws or loses with best play
#[derive(clap::Args)]
#[command(after_help = "\
With no input, it solves the empty board.

Examples:
  inarow solve --game 7,7,5 --proof 775.proof
  inarow solve --moves 'b2 a1' --all
  inarow solve --game connect4 --moves 4453 --distance
  inarow solve --game freestyle --moves 'h8 h9' --checkpoint h9.saved --progress
  inarow solve --game renju --threats vct --time 5 puzzle.sgf
  inarow solve --time 10 --json positions.jsonl")]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,

    #[command(flatten)]
    at: AtArgs,

    /// Also give the value of each move that is not forbidden; with --threats, whether it wins that way
    #[arg(long)]
    all: bool,

    /// Look only for a win by continuous fours (vcf) or by continuous threats (vct)
    #[arg(long, value_name = "KIND")]
    threats: Option<Threats>,

    /// Find the win by fours with the fewest moves, and whether its first move is the only one
    #[arg(long, conflicts_with = "all")]
    shortest: bool,

    /// Also find how many stones a win takes if the winner hurries and the loser delays
    #[arg(long, conflicts_with_all = ["threats", "shortest"])]
    distance: bool,

    /// Write a certificate that `inarow verify` checks; a name ending in .gz is compressed
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,

    /// Save the work in this file as it goes; the same command resumes from it
    #[arg(long, value_name = "FILE", conflicts_with_all = ["threats", "shortest"])]
    checkpoint: Option<PathBuf>,

    #[command(flatten)]
    progress: ProgressArgs,

    /// Say `unknown` after this long on a position [default: no limit]
    #[arg(long, value_name = "SECONDS", value_parser = searching::seconds)]
    time: Option<Duration>,

    /// Say `unknown` after about this many nodes; with one thread, every run then prints the same
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,

    #[command(flatten)]
    memory: MemoryArgs,

    /// Print one JSON object per position
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    anyhow::ensure!(
        !args.shortest || args.threats != Some(Threats::Vct),
        "--shortest goes with --threats vcf"
    );
    let watch = interrupt::watch();
    if let Some(path) = &args.proof {
        check_proof_path(path, &args.input)?;
    }
    if let Some(path) = &args.checkpoint {
        check_checkpoint_path(path, args.proof.as_deref())?;
    }
    let mut options = SolveOptions::default();
    (options.all, options.checkpoint) = (args.all, args.checkpoint.clone());
    (options.threats, options.shortest) = (args.threats, args.shortest);
    options.distance = args.distance;
    options.limits = args.memory.limits(args.time, args.input.threads(), &watch);
    options.limits.nodes = args.nodes;
    let (mut solver, mut out, mut seen) = (Solver::default(), Vec::new(), 0);
    args.input.each_position(|record, heading| {
        seen += 1;
        for (flag, path) in [("--proof", &args.proof), ("--checkpoint", &args.checkpoint)] {
            anyhow::ensure!(
                seen == 1 || path.is_none(),
                "{flag} takes one position, and only the first was solved"
            );
        }
        out.clear();
        if !args.json {
            out.extend(heading.bytes());
        }
        let mut proof = args.proof.as_deref().map(WholeFile::new);
        let solved = args.at.position(&record).and_then(|position| {
            watched(args, &watch, || match &mut proof {
                Some(file) => inarow::prove(&position, &options, file),
                None => solver.solve(&position, &options),
            })
        });
        match &solved {
            Ok(solution) if args.json => write_json(&record, solution, &options, &mut out),
            Ok(solution) => write_text(&args.at.position(&record)?, solution, &options, &mut out)?,
            Err(error) if error.kind() == ErrorKind::Io => anyhow::bail!("{error}"),
            Err(error) if args.json => write_invalid_json(&record, error, &options, &mut out),
            Err(_) => writeln!(out, "Invalid")?,
        }
        if solved.as_ref().is_ok_and(|found| found.stopped_by == Some(StopReason::Memory)) {
            report::say("the search filled its memory: allow more with --memory");
        }
        let status = match (solved, proof) {
            (Err(error), _) => Ok(report::invalid(&record, &error)),
            (Ok(solution), Some(file)) => {
                finish_proof(solution.value, file, &args.at.position(&record)?)
            }
            _ => Ok(Status::Done),
        };
        io::stdout().write_all(&out)?;
        if watch.is_stopped() { Ok(Status::Interrupted) } else { status }
    })
}

/// Runs a search, with lines of progress if they are wanted, and else with a spinner.
fn watched(
    args: &Args,
    watch: &Arc<Watch>,
    search: impl FnOnce() -> Result<Solution, Error>,
) -> Result<Solution, Error> {
    if !args.progress.progress {
        return report::Spinner::new(watch).during(search);
    }
    let before = watch.nodes();
    let line = || {
        let line = format!("{} nodes; {}", watch.nodes() - before, watch.activity());
        line.trim_end_matches("; ").to_owned()
    };
    args.progress.during(line, search)
}

fn check_checkpoint_path(path: &Path, proof: Option<&Path>) -> anyhow::Result<()> {
    anyhow::ensure!(path.as_os_str() != "-", "--checkpoint needs a file, not -");
    let is_same = |proof: &Path| output::is_same_place(proof, path);
    anyhow::ensure!(!proof.is_some_and(is_same), "--proof and --checkpoint name the same file");
    Ok(())
}

fn check_proof_path(path: &Path, input: &InputArgs) -> anyhow::Result<()> {
    // In a folder of games, only an earlier proof may be replaced.
    let is_input = input.names(path) || input.holds(path) && path.is_file() && !is_proof(path);
    anyhow::ensure!(
        !is_input,
        "--proof would replace {}, which is input: name another file",
        path.display()
    );
    output::check_writable(path)
}

fn is_proof(path: &Path) -> bool {
    let starts_as_one = |mut text: Box<dyn Read>| {
        let mut start = [0; 12];
        text.read_exact(&mut start).is_ok() && start == *b"inarow-proof"
    };
    let open = || std::fs::File::open(path);
    open().is_ok_and(|file| starts_as_one(Box::new(file)))
        || open().is_ok_and(|file| starts_as_one(Box::new(flate2::read::GzDecoder::new(file))))
}

fn finish_proof(value: Value, file: WholeFile, position: &Position) -> anyhow::Result<Status> {
    match value {
        Value::Draw if file.is_empty() && searching::pass_draws(position) => {
            report::say("no proof was written: the draw rests on a pass, which proofs do not have");
        }
        Value::Win | Value::Draw | Value::Loss if file.is_empty() => {
            report::say("no proof was written: the search was stopped before it was whole");
        }
        Value::Win | Value::Draw | Value::Loss => file.finish()?,
        _ => report::say(format_args!("no proof was written: the value is {value}")),
    }
    Ok(Status::Done)
}
