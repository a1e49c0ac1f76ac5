//! `inarow match`: games between engines.

use crate::input::{GameArgs, InputArgs, ProtocolArgs};
use crate::progress::ProgressArgs;
use crate::searching::seconds;
use crate::status::Status;
use crate::{interrupt, report, table};
use anyhow::{anyhow, ensure};
use inarow::{Entrant, Format, Game, MatchOptions, Openings, Record, Score, Standings};
use inarow::{play_match, printable};
use inarow_base::platform::threads::{cores, lock};
use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

/// Let engines play each other: the games go to standard output, the standings to standard error
#[derive(clap::Args)]
#[command(after_help = "\
--time, --nodes, --memory and --engine-threads take one value for all engines, or one for each.

Examples:
  inarow match level:3 level:2 level:1 --game connect4 > games.sgf
  inarow match level:5 ./pbrain-rapfi --game renju --openings book.txt --time 0.05,0.4 > games.sgf
  inarow match ./new 'python3 old.py' --game standard --random-openings --sprt > games.sgf")]
pub struct Args {
    /// level:N, proof:FILE, or a command that speaks the Gomocup protocol. No shell runs it
    #[arg(value_name = "ENGINE", required = true, num_args = 1..)]
    engines: Vec<Entrant>,

    #[command(flatten)]
    game: GameArgs,

    #[command(flatten)]
    protocol: ProtocolArgs,

    /// The games for each pair [default: two for each opening, or 10, or no limit with --sprt]
    #[arg(long, value_name = "N")]
    games: Option<NonZeroU64>,

    /// Start from the games in this file or folder, each twice [default: the empty board]
    #[arg(long, value_name = "PATH")]
    openings: Option<PathBuf>,

    /// The format of the openings, if it is not to be detected, such as offsets
    #[arg(long, value_name = "FORMAT", requires = "openings")]
    from: Option<Format>,

    /// Start from a few random stones that leave the game about even
    #[arg(long, conflicts_with = "openings")]
    random_openings: bool,

    /// The time for a move [default: 1, or with --nodes 60 for a command and none for a level]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, value_delimiter = ',')]
    time: Vec<Duration>,

    /// The most nodes for a move
    #[arg(long, value_name = "N", value_delimiter = ',')]
    nodes: Vec<NonZeroU64>,

    /// The memory of an engine, in MiB [default: 350]
    #[arg(long, value_name = "MIB", value_delimiter = ',')]
    memory: Vec<NonZeroUsize>,

    /// The threads of an engine [default: 1]
    #[arg(long, value_name = "N", value_delimiter = ',')]
    engine_threads: Vec<NonZeroUsize>,

    /// A name for each engine, with commas between [default: as they are given]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    names: Vec<String>,

    /// How late a command's move may be
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "1")]
    tolerance: Duration,

    /// Draw a game when it has this many stones
    #[arg(long, value_name = "N")]
    draw_after: Option<NonZeroU64>,

    /// End once a sequential test tells by which of two Elo differences the first engine leads
    /// [default: 0,20]
    #[arg(long, value_name = "LOW,HIGH", value_parser = two_numbers, num_args = 0..=1,
          default_missing_value = "0,20")]
    sprt: Option<[f64; 2]>,

    /// How many games to play at once [default: as many as the cores can hold]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,

    /// Repeats the random openings, and the choices of the levels [default: random, or 0 with --nodes]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    #[command(flatten)]
    progress: ProgressArgs,
}

fn two_numbers(text: &str) -> Result<[f64; 2], &'static str> {
    let number = |text: &str| text.trim().parse().ok();
    let numbers = text.split_once(',').and_then(|(low, high)| Some([number(low)?, number(high)?]));
    numbers.ok_or("expected two Elo differences, such as 0,20")
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let entrants = args.entrants()?;
    let mut options = args.options(&entrants)?;
    let watch = interrupt::watch();
    options.watch = Some(watch.clone());

    let log = Mutex::new(Log::default());
    let mut written = Ok(());
    let report = |record: Record, score: &Score| {
        lock(&log).add(&record, score);
        if written.is_ok() {
            written = write(&record).inspect_err(|_| watch.stop());
        }
    };
    let progress = || lock(&log).progress(&entrants);
    let played = args.progress.during(progress, || play_match(&entrants, &options, report));
    written?;

    let _ = io::stderr().write_all(lock(&log).summary(&entrants, &options).as_bytes());
    played.map_err(|error| anyhow!(report::explained(&error)))?;
    Ok(if watch.is_stopped() { Status::Interrupted } else { Status::Done })
}

impl Args {
    fn entrants(&self) -> anyhow::Result<Vec<Entrant>> {
        let count = self.engines.len();
        let lists = [
            ("--time", self.time.len()),
            ("--nodes", self.nodes.len()),
            ("--memory", self.memory.len()),
            ("--engine-threads", self.engine_threads.len()),
        ];
        for (flag, values) in lists {
            ensure!(
                values <= 1 || values == count,
                "{flag} has {values} values for {count} engines"
            );
        }
        ensure!([0, count].contains(&self.names.len()), "--names needs a name for each engine");

        let mut entrants = self.engines.clone();
        for (at, Entrant { name, limits, .. }) in entrants.iter_mut().enumerate() {
            *name = self.names.get(at).unwrap_or(name).clone();
            limits.time = value_for(at, &self.time);
            limits.nodes = value_for(at, &self.nodes).map(u64::from);
            limits.memory_mib = value_for(at, &self.memory).map_or(limits.memory_mib, usize::from);
            limits.threads = value_for(at, &self.engine_threads).map_or(1, usize::from);
        }
        Ok(entrants)
    }

    fn options(&self, entrants: &[Entrant]) -> anyhow::Result<MatchOptions> {
        let rules = self.game.under(self.protocol).options().rules();
        let mut options = MatchOptions::default();
        options.openings = match &self.openings {
            Some(path) => Openings::Book(self.book(path)?),
            None if self.random_openings => Openings::Random(rules),
            None => Openings::Empty(rules),
        };
        options.protocol = self.protocol.protocol;
        options.games = self.games.map(u64::from);
        options.draw_after = self.draw_after.map(u64::from);
        (options.tolerance, options.sprt) = (self.tolerance, self.sprt);

        // Only one side of a game thinks at a time.
        let for_a_game = entrants.iter().map(|it| it.limits.threads).fold(1, usize::max);
        options.threads = self.threads.map_or(cores() / for_a_game, usize::from);
        let usual_seed = if self.nodes.is_empty() { RandomState::new().hash_one(0) } else { 0 };
        options.seed = self.seed.unwrap_or(usual_seed);
        Ok(options)
    }

    fn book(&self, path: &Path) -> anyhow::Result<Vec<Game>> {
        let mut games = Vec::new();
        let input = InputArgs::one(&self.game, Some(path), None)
            .under(self.protocol)
            .with_format(self.from);
        let status = input.each_record(|record| {
            let place = report::place(record.source(), record.line(), record.index());
            games.push(
                record.game().map_err(|error| anyhow!("{place}: {}", report::explained(&error)))?,
            );
            Ok(Status::Done)
        })?;
        ensure!(status == Status::Done, "no game was played, as the openings cannot be used");
        Ok(games)
    }
}

/// From a list with one value for all engines, or one for each.
fn value_for<T: Copy>(engine: usize, values: &[T]) -> Option<T> {
    values.get(engine).or(values.first()).copied()
}

fn write(record: &Record) -> anyhow::Result<()> {
    let mut sgf = Vec::new();
    record.write(Format::Sgf, &mut sgf)?;
    report::tame_for_terminal(&mut sgf);
    let mut out = io::stdout().lock();
    Ok(out.write_all(&sgf).and_then(|()| out.flush())?)
}

/// What the finished games add up to.
#[derive(Default)]
struct Log {
    games: usize,
    standings: Standings,
    score: Score,
    /// The hash of each game's players, start and moves.
    distinct: HashSet<u64>,
}

impl Log {
    fn add(&mut self, record: &Record, score: &Score) {
        self.games += 1;
        self.score = *score;
        // The referee has let no invalid move into it.
        let _ = self.standings.add(record);
        let game = (report::players(record), record.game().ok());
        self.distinct.insert(self.distinct.hasher().hash_one(game));
        if let Some(forfeit) = record.tag("info") {
            report::say(format_args!("game {}: {forfeit}", self.games));
        }
    }

    fn progress(&self, entrants: &[Entrant]) -> String {
        let score = self.score_line(entrants).map(|line| format!("; {line}"));
        format!("{} finished{}", self.games, score.unwrap_or_default())
    }

    fn score_line(&self, entrants: &[Entrant]) -> Option<String> {
        let ([first, _], games @ 1..) = (entrants, self.score.games()) else { return None };
        let (share, margin) = (self.score.share(), self.score.margin());
        let lead = 400.0 * (share / (1.0 - share)).log10();
        let lead = if lead.is_finite() { format!(", {lead:+.0} Elo") } else { String::new() };
        let llr = self.score.llr().map(|llr| format!(", LLR {llr:.2}")).unwrap_or_default();
        let [low, share, high] =
            [share - margin, share, share + margin].map(|it| 100.0 * it.clamp(0.0, 1.0));
        let name = printable(&first.name);
        Some(format!(
            "{name} scores {share:.1}% ({low:.1} to {high:.1}) in {games} games{lead}{llr}"
        ))
    }

    fn summary(&self, entrants: &[Entrant], options: &MatchOptions) -> String {
        if self.games == 0 {
            return String::new();
        }
        let mut text = table::aligned(&table::cells(&self.standings.table()));
        text.extend(self.score_line(entrants).map(|line| line + "\n"));
        if let Some([low, high]) = options.sprt {
            text += &match self.score.passed() {
                Some(true) => format!("The test passed: a lead of {high} Elo, and not {low}.\n"),
                Some(false) => format!("The test failed: a lead of {low} Elo, and not {high}.\n"),
                None => "The test is undecided.\n".into(),
            };
        }
        if self.distinct.len() < self.games {
            let advice = match options.openings {
                Openings::Empty(_) => "; --openings or --random-openings varies them",
                _ => "",
            };
            text += &report::line(format_args!(
                "only {} of the {} games differ, so the margins are too narrow{advice}",
                self.distinct.len(),
                self.games
            ));
        }
        text
    }
}
