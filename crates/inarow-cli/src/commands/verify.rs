//! `inarow verify`: check a proof.

use crate::progress::ProgressArgs;
use crate::report;
use crate::searching::{MemoryArgs, ThreadArgs};
use crate::status::Status;
use anyhow::Context;
use inarow::{Cell, Error, ErrorKind, Player, Rules, Value, Verified, VerifyOptions, Watch};
use inarow::{draw, json};
use indicatif::{DecimalBytes, HumanCount, ProgressBar};
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::sync::Arc;

/// Check a proof from `inarow solve --proof`, with no search
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  inarow solve --game 4,4,3 --proof 443.proof && inarow verify 443.proof
  inarow verify --memory 4000 --progress large.proof.gz
  inarow verify --progress proof-folder")]
pub struct Args {
    /// The proof, the folder of a proof in parts, or - for standard input
    #[arg(default_value = "-")]
    file: PathBuf,

    /// Check one file of a proof in parts, and list the parts that it needs
    #[arg(long, conflicts_with = "json")]
    part: bool,

    #[command(flatten)]
    memory: MemoryArgs,

    #[command(flatten)]
    threads: ThreadArgs,

    #[command(flatten)]
    progress: ProgressArgs,

    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(serde::Serialize)]
struct Checked<'a> {
    source: &'a str,
    game: Option<Rules>,
    a: Option<Vec<Cell>>,
    b: Option<Vec<Cell>>,
    turn: Option<Player>,
    left: Option<u32>,
    value: Option<Value>,
    steps: Option<usize>,
    error: Option<String>,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let source = args.file.display().to_string();
    if args.part {
        return run_part(args, &source);
    }
    let checked = if args.file.is_dir() {
        let tell = |watch: &Watch| watch.activity();
        check(args, &source, tell, |options| inarow::verify_folder(&args.file, options))?
    } else {
        check_file(args, &source, |proof, options| inarow::verify_with(proof, options))?
    };

    let mut out = Vec::new();
    if args.json {
        let proof = checked.as_ref().ok();
        let stones = |player| proof.map(|proof| proof.position.stones_of(player));
        let fields = Checked {
            source: &source,
            game: proof.map(|proof| proof.position.rules()),
            a: stones(Player::A),
            b: stones(Player::B),
            turn: proof.map(|proof| proof.turn),
            left: proof.map(|proof| proof.left),
            value: proof.map(|proof| proof.value),
            steps: proof.map(|proof| proof.steps),
            error: checked.as_ref().err().map(ToString::to_string),
        };
        json::write_line(&mut out, &fields);
    } else if let Ok(Verified { position, turn, value, steps, .. }) = &checked {
        write!(out, "{}", draw::text(&position.clone().into(), report::wants_colour()))?;
        let plural = if *steps == 1 { "" } else { "s" };
        writeln!(out, "verified: a {value} for {turn}, in {steps} step{plural}")?;
    }
    io::stdout().write_all(&out)?;
    Ok(status(&checked, &source))
}

fn run_part(args: &Args, source: &str) -> anyhow::Result<Status> {
    let checked = check_file(args, source, |part, options| inarow::verify_part(part, options))?;
    if let Ok(part) = &checked {
        let mut out = draw::text(&part.position.clone().into(), report::wants_colour());
        for need in &part.needs {
            out += &format!("needs {}\n", need.name);
        }
        let claim = |side: Player| {
            let verb = if part.wins(side)? { "wins" } else { "cannot win" };
            (part.wins(side.other()) != Some(true)).then(|| format!("{side} {verb}"))
        };
        let claims: Vec<String> = [Player::A, Player::B].into_iter().filter_map(claim).collect();
        let proviso = if part.needs.is_empty() { "" } else { ", if the parts that it needs hold" };
        writeln!(io::stdout(), "{out}part checked: {}{proviso}", claims.join(" and "))?;
    }
    Ok(status(&checked, source))
}

fn status<T>(checked: &Result<T, Error>, source: &str) -> Status {
    let Err(error) = checked else { return Status::Done };
    report::say(format_args!("{source}: not a valid proof: {error}"));
    Status::Invalid
}

fn check_file<T>(
    args: &Args,
    source: &str,
    verify: impl FnOnce(&mut dyn Read, &VerifyOptions) -> Result<T, Error>,
) -> anyhow::Result<Result<T, Error>> {
    anyhow::ensure!(!args.file.is_dir(), "cannot read {source}: it is a folder");
    let file: Box<dyn Read> = match source {
        "-" => Box::new(io::stdin().lock()),
        _ => Box::new(File::open(&args.file).with_context(|| format!("cannot read {source}"))?),
    };
    let bytes = ProgressBar::hidden();
    let tell = |_: &Watch| format!("{} read", DecimalBytes(bytes.position()));
    check(args, source, tell, |options| verify(&mut bytes.wrap_read(file), options))
}

/// The verdict of `verify`, unless a file fails it. Meanwhile it may `tell` how far that has come.
fn check<T>(
    args: &Args,
    source: &str,
    tell: impl Fn(&Watch) -> String + Sync,
    verify: impl FnOnce(&VerifyOptions) -> Result<T, Error>,
) -> anyhow::Result<Result<T, Error>> {
    let watch = Arc::new(Watch::default());
    let mut options = VerifyOptions::default();
    options.limits = args.memory.limits(None, args.threads.count(), &watch);

    let line = || format!("{}, {} visits to steps", tell(&watch), HumanCount(watch.nodes()));
    match args.progress.during(line, || verify(&options)) {
        Err(error) if error.kind() == ErrorKind::Io => {
            anyhow::bail!("cannot check {source}: {error}")
        }
        checked => Ok(checked),
    }
}
