//! `inarow analyse`: what should I play here?

use crate::input::InputArgs;
use crate::searching::{self, AtArgs, MemoryArgs, names, pass_draws, phrase_for};
use crate::status::Status;
use crate::{interrupt, report, strategy};
use anyhow::{bail, ensure};
use inarow::{
    AnalyseOptions, Analysis, Engine, Error, Game, Line, Position, Record, Strategy, analyse_with,
};
use inarow::{Format, NoticeKind, Places, Watch, analyse_tree};
use indicatif::ProgressBar;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

/// Find the best moves, with their chances and lines
#[derive(clap::Args)]
#[command(after_help = "\
A percentage is the engine's estimate of the mover's points. Win, draw and loss are proven.

Examples:
  inarow analyse --game renju --moves 'h8 i9 j8'
  inarow analyse --game renju --at 20 --time 10 game.psq
  inarow analyse --game freestyle --moves 'h8 a1 i8 a3 j8' --defences
  inarow analyse --strategy gomoku.proof --moves 'h8 i9'
  inarow analyse --sgf --variations --time 60 library.sgf > deeper.sgf")]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,

    #[command(flatten)]
    at: AtArgs,

    /// How many of the best moves to show [default: 3, or 1 with --strategy]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    lines: Option<u16>,

    /// Take the first line from this proof, wherever it covers the position
    #[arg(long, value_name = "PROOF")]
    strategy: Option<PathBuf>,

    /// Also list the moves after which the opponent has no win by threats, or under gravity none at all
    #[arg(long)]
    defences: bool,

    /// The time for a position [default: 1, or none with --nodes]
    #[arg(long, value_name = "SECONDS", value_parser = searching::seconds)]
    time: Option<Duration>,

    /// The nodes for a position; with one thread, every run then prints the same
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,

    #[command(flatten)]
    memory: MemoryArgs,

    /// Print one JSON object per position
    #[arg(long)]
    json: bool,

    /// Print the games as SGF, with the analysis as a comment; with --variations, at every leaf
    #[arg(long, conflicts_with_all = ["json", "defences", "strategy"])]
    sgf: bool,
}

/// The text cuts a longer line to `SHOWN_MOVES`.
const LONGEST_WHOLE_LINE: usize = 20;
const SHOWN_MOVES: usize = 16;

const KEYS: [&str; 8] =
    ["turn", "lines", "draw", "depth", "nodes", "seconds", "defences", "unsettled"];

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let watch = interrupt::watch();
    let mut options = AnalyseOptions::default();
    options.limits = args.memory.limits(args.time, args.input.threads(), &watch);
    options.limits.nodes = args.nodes;
    options.lines = args.lines.unwrap_or(if args.strategy.is_some() { 1 } else { 3 }).into();
    options.defences = args.defences;
    if args.sgf {
        return annotate(args, &options, &watch);
    }

    let mut strategy = None;
    if let Some(path) = &args.strategy {
        let shares_stdin = path.as_os_str() == "-" && args.input.reads_stdin();
        ensure!(!shares_stdin, "standard input holds the proof: give the moves in another way");
        options.limits.memory_mib = options.limits.memory_mib.div_ceil(2);
        let mut limits = options.limits.clone();
        (limits.time, limits.nodes) = (None, None);
        strategy = Some(strategy::open(path, &limits)?);
    }

    let mut engine = Engine::new(Engine::FULL_STRENGTH, 0);
    let input = args.input.or(strategy.as_ref().map(|it| it.position().rules()));
    input.each_position(|record, heading| {
        let mut out = Vec::new();
        if !args.json {
            out.extend(heading.bytes());
        }
        let mut position = args.at.position(&record);
        let mut proven = None;
        if let (Some(strategy), Ok(position)) = (&strategy, &mut position) {
            if input.stands_in(&record) {
                *position = strategy.position().clone();
            }
            let game = args.at.game(&record).ok().filter(|game| game.position() == position);
            proven =
                by_proof(strategy, &game.unwrap_or(position.clone().into()), &options, &record)?;
        }

        let is_from_proof = proven.is_some();
        let analysed = position.and_then(|position| {
            let analysis = proven.map_or_else(|| search(&mut engine, &position, &options), Ok)?;
            Ok((analysis, position))
        });
        match &analysed {
            Ok((analysis, _)) if args.json => report::write_sound(&mut out, &record, analysis),
            Ok((analysis, position)) => {
                out.extend(text(position, analysis).bytes());
                if let Some(line) =
                    analysis.lines.first().filter(|it| is_from_proof && it.value.is_none())
                {
                    writeln!(
                        out,
                        "  by the proof, {} does not lose",
                        position.rules().name(line.cell)
                    )?;
                }
            }
            Err(error) if args.json => report::write_invalid(&mut out, &record, &KEYS, error),
            Err(_) => writeln!(out, "Invalid")?,
        }
        io::stdout().write_all(&out)?;

        let status =
            analysed.map_or_else(|error| report::invalid(&record, &error), |_| Status::Done);
        Ok(if watch.is_stopped() { Status::Interrupted } else { status })
    })
}

/// Writes each tree whole, also after Ctrl-C, so that the output can take the place of the input.
fn annotate(args: &Args, options: &AnalyseOptions, watch: &Watch) -> anyhow::Result<Status> {
    let places = match (args.input.options().variations, args.at.count()) {
        (true, Some(_)) => bail!("with --sgf, --variations analyses the leaves: leave out --at"),
        (true, None) => Places::Leaves,
        (false, at) => at.map_or(Places::End, Places::At),
    };
    let mut left = 0;
    let status = args.input.whole().each_record_without(&[NoticeKind::Variations], |record| {
        let bar = report::progress_bar("{wide_bar} {pos}/{len} positions, {eta} left");
        let analysed = analyse_tree(&record, places, options, |done, all| {
            bar.set_length(all as u64);
            bar.set_position(done as u64);
        });
        bar.finish_and_clear();

        let mut sgf = Vec::new();
        let written = analysed.and_then(|it| it.record.write(Format::Sgf, &mut sgf).map(|()| it));
        report::tame_for_terminal(&mut sgf);
        io::stdout().write_all(&sgf)?;
        Ok(match written {
            Ok(analysed) => {
                left += analysed.left;
                let faults = analysed.faults.iter().map(|error| report::invalid(&record, error));
                faults.fold(Status::Done, Status::max)
            }
            Err(error) => {
                report::fault(&record, format_args!("left out: {}", report::explained(&error)))
            }
        })
    })?;
    if left > 0 {
        report::say(format_args!("positions still to do: {left}; run this on the output to go on"));
    }
    Ok(if watch.is_stopped() { Status::Interrupted } else { status })
}

fn search(
    engine: &mut Engine,
    position: &Position,
    options: &AnalyseOptions,
) -> Result<Analysis, Error> {
    let live = report::progress_bar("{msg}");
    let analysis = analyse_with(engine, position, options, |so_far| show(&live, position, so_far));
    live.finish_and_clear();
    analysis
}

/// The analysis from the proof. Where that does not cover the game, this says so.
fn by_proof(
    strategy: &Strategy,
    game: &Game,
    options: &AnalyseOptions,
    record: &Record,
) -> anyhow::Result<Option<Analysis>> {
    match strategy.analyse(game, options) {
        Ok(analysis) => Ok(Some(analysis)),
        Err(_) if game.position().turn().is_none() => Ok(None),
        Err(error) if strategy::is_uncovered(&error) => {
            let place = report::place(record.source(), record.line(), record.index());
            report::say(format_args!("{place}: analysed without the proof: {error}"));
            Ok(None)
        }
        Err(error) => Err(strategy::failure(error)),
    }
}

/// Shows a depth on a terminal, in place of the one before.
fn show(live: &ProgressBar, position: &Position, so_far: &Analysis) {
    if !live.is_hidden() {
        live.set_message(text(position, so_far).trim_end().to_owned());
        live.force_draw();
    }
}

fn text(position: &Position, analysis: &Analysis) -> String {
    let rules = position.rules();
    let Analysis { turn, depth, nodes, time, .. } = analysis;
    if position.turn().is_none() {
        return format!("the game is over: {} ({rules})\n", position.outcome());
    }

    let seconds = time.as_secs_f64();
    let mut out =
        format!("{turn} to move ({rules}; depth {depth}, {nodes} nodes, {seconds:.2} s)\n");
    let is_better = |line: &Line| line.chance > 0.5;
    if pass_draws(position) && !analysis.lines.iter().any(is_better) {
        out += "  draw  pass\n";
    }
    for line in &analysis.lines {
        let length = line.variation.len();
        let (shown, rest) =
            line.variation.split_at(if length > LONGEST_WHOLE_LINE { SHOWN_MOVES } else { length });
        let more =
            if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
        out += &format!("  {:>4}  {}{more}\n", line.worth(), names(rules, shown));
    }
    if let (Some(defences), Some(unsettled)) = (&analysis.defences, &analysis.unsettled) {
        let mut losing: Vec<_> = position.legal_moves().collect();
        let all = losing.len();
        losing.retain(|cell| !defences.contains(cell) && !unsettled.contains(cell));
        let list =
            |cells: &[_]| phrase_for(cells.len(), all).unwrap_or_else(|| names(rules, cells));

        let none = if unsettled.is_empty() { "none" } else { "none proven" };
        out += &format!(
            "  defences: {}\n",
            if defences.is_empty() { none.into() } else { list(defences) }
        );
        if !unsettled.is_empty() {
            out += &format!("  unsettled: {}\n", list(unsettled));
        }
        // "All other moves" needs the rest to be named.
        let is_summed_up = phrase_for(defences.len().max(unsettled.len()), all).is_some();
        if is_summed_up && !losing.is_empty() {
            out += &format!("  losing: {}\n", list(&losing));
        }
    }
    out
}
