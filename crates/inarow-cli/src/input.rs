//! The flags that say what to read.

use crate::report;
use crate::searching::ThreadArgs;
use crate::status::Status;
use inarow::{
    Encoding, Format, Game, Input, NoticeKind, Protocol, ReadOptions, Reader, Record, Rules,
    Strategy,
};
use same_file::Handle;
use std::io::{BufRead, IsTerminal};
use std::path::{Path, PathBuf};

/// The source of a record that is given as an argument.
const MOVES: &str = "--moves";

#[derive(Clone, clap::Args)]
pub struct GameArgs {
    /// The game, where a record states none: tictactoe, freestyle, standard, renju, caro,
    /// caro-overline, connect6, connect4, NAME:N, NAME:ROWSxCOLS, ROWS,COLS,K[,P,Q] or
    /// ROWS,COLS,K+gravity [default: tictactoe]
    #[arg(short, long, value_name = "SPEC")]
    game: Option<Rules>,

    /// The game, whatever the records state
    #[arg(long, value_name = "SPEC")]
    force_game: Option<Rules>,

    /// The encoding of the text, whatever the files state: gbk, shift_jis, windows-1251, latin1, …
    #[arg(long, value_name = "LABEL")]
    encoding: Option<Encoding>,

    /// Bare numbers are actions: a column from 0 under gravity, else row * cols + col
    #[arg(long)]
    zero_based: bool,

    /// Only some commands have the flag, in [`ProtocolArgs`].
    #[arg(skip)]
    protocol: Option<Protocol>,
}

#[derive(Clone, Copy, clap::Args)]
pub struct ProtocolArgs {
    /// The opening protocol, where a record states none: pro, long-pro, swap, swap2, rif, yamaguchi,
    /// soosyrv8 or taraguchi10. The default game is then standard, or for the last four renju
    #[arg(long, value_name = "NAME")]
    pub protocol: Option<Protocol>,
}

impl GameArgs {
    pub fn under(&self, ProtocolArgs { protocol }: ProtocolArgs) -> GameArgs {
        GameArgs { protocol, ..self.clone() }
    }

    /// The same, with `rules` where no game is named.
    pub fn or(&self, rules: Option<Rules>) -> GameArgs {
        GameArgs { game: self.game.or(rules), ..self.clone() }
    }

    pub fn options(&self) -> ReadOptions {
        let mut options = ReadOptions::default();
        (options.game, options.force_game) = (self.game, self.force_game);
        (options.encoding, options.zero_based) = (self.encoding, self.zero_based);
        options.protocol = self.protocol;
        if let Some(warning) = self.force_game.or(self.game).and_then(|rules| rules.warning()) {
            report::say_once("size", warning);
        }
        options
    }
}

#[derive(Clone, clap::Args)]
pub struct InputArgs {
    /// Files, folders, .gz or .zip files, or - [default: standard input]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Read this text instead of a file
    #[arg(long, value_name = "TEXT", conflicts_with = "paths", allow_hyphen_values = true)]
    moves: Option<String>,

    #[command(flatten)]
    game: GameArgs,

    /// The format, if it is not to be detected: json, text, diagram, offsets, csv, psq, sgf, rif,
    /// playok, ccgc, renlib, connectx, openspiel, yixin or pos
    #[arg(long, value_name = "FORMAT")]
    from: Option<Format>,

    /// Read each line of a game tree as a game of its own, and not just the main line
    #[arg(long)]
    variations: bool,

    #[command(flatten)]
    threads: ThreadArgs,
}

impl InputArgs {
    pub fn options(&self) -> ReadOptions {
        let mut options = self.game.options();
        options.format = self.from;
        options.spares_output = true;
        options.variations = self.variations;
        options
    }

    /// A file, or else the text of `--moves`, or else the empty board.
    pub fn one(game: &GameArgs, path: Option<&Path>, moves: Option<&str>) -> InputArgs {
        InputArgs {
            paths: path.map(Into::into).into_iter().collect(),
            moves: path.is_none().then(|| moves.unwrap_or_default().into()),
            game: game.clone(),
            from: None,
            variations: false,
            threads: ThreadArgs::default(),
        }
    }

    pub fn under(&self, protocol: ProtocolArgs) -> InputArgs {
        InputArgs { game: self.game.under(protocol), ..self.clone() }
    }

    /// The same, with `rules` where no game is named.
    pub fn or(&self, rules: Option<Rules>) -> InputArgs {
        InputArgs { game: self.game.or(rules), ..self.clone() }
    }

    /// The input that is a proof, and no record of games, if there is one. It must be the only input.
    pub fn proof(&self) -> anyhow::Result<Option<&Path>> {
        let stdin = std::io::stdin();
        let is_proof = |path: &&Path| match path.to_str() {
            Some("-") if stdin.is_terminal() => false,
            Some("-") => stdin.lock().fill_buf().is_ok_and(Strategy::recognises),
            // What is read from a pipe would be lost.
            _ => Strategy::recognises_path(path),
        };
        let unnamed = (self.paths.is_empty() && self.reads_stdin()).then_some(Path::new("-"));
        let proof = self.paths.iter().map(PathBuf::as_path).chain(unnamed).find(is_proof);
        if let Some(path) = proof.filter(|_| self.paths.len() > 1) {
            anyhow::bail!("{} is a proof, which must be the only input", path.display());
        }
        Ok(proof)
    }

    /// Whether `record` is the empty board that stands for no input at all.
    pub fn stands_in(&self, record: &Record) -> bool {
        self.moves.is_none() && self.paths.is_empty() && record.source() == MOVES
    }

    /// The same, with each tree as one record.
    pub fn whole(&self) -> InputArgs {
        InputArgs { variations: false, ..self.clone() }
    }

    /// The same options for another input.
    pub fn with_path(&self, path: &Path) -> InputArgs {
        InputArgs { paths: vec![path.into()], ..self.clone() }
    }

    /// The same input in a format that is not to be detected.
    pub fn with_format(self, from: Option<Format>) -> InputArgs {
        InputArgs { from, ..self }
    }

    /// Whether the existing `file` is an input under any name.
    pub fn names(&self, file: &Path) -> bool {
        // Opening a pipe to compare it would wait for its writer.
        let handle = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
        let stdin = self.reads_stdin().then(|| Handle::stdin().ok()).flatten();
        let mut inputs = self.paths.iter().filter_map(|path| handle(path)).chain(stdin);
        handle(file).is_some_and(|file| inputs.any(|input| input == file))
    }

    /// Whether the existing `file` lies in a folder that is an input.
    pub fn holds(&self, file: &Path) -> bool {
        let mut folders = self.paths.iter().filter_map(|path| path.canonicalize().ok());
        file.canonicalize()
            .is_ok_and(|file| folders.any(|folder| folder.is_dir() && file.starts_with(folder)))
    }

    pub fn threads(&self) -> usize {
        self.threads.count()
    }

    /// Whether the result for `record` must say which file it is from.
    pub fn names_file(&self, record: &Record) -> bool {
        self.paths.len() > 1
            || self.paths.first().is_some_and(|path| path.display().to_string() != record.source())
    }

    pub fn reads_stdin(&self) -> bool {
        self.moves.is_none()
            && (self.paths.is_empty() || self.paths.iter().any(|path| path.as_os_str() == "-"))
    }

    pub fn open(&self) -> Reader {
        let path = |path: &PathBuf| {
            if path.as_os_str() == "-" { Input::Stdin } else { Input::Path(path.clone()) }
        };
        let inputs = match (&self.moves, &self.paths[..]) {
            (Some(moves), _) => vec![argument(moves)],
            (None, []) => {
                if std::io::stdin().is_terminal() {
                    report::say("reading games from the keyboard; end with Ctrl-D");
                }
                vec![Input::Stdin]
            }
            (None, paths) => paths.iter().map(path).collect(),
        };
        Reader::new(inputs, self.options())
    }

    /// Visits the records one after another, and returns the worst status. Says once if a rule is assumed.
    pub fn each_record(
        &self,
        visit: impl FnMut(Record) -> anyhow::Result<Status>,
    ) -> anyhow::Result<Status> {
        self.each_record_without(&[], visit)
    }

    /// The same without the notices of the `untold` kinds.
    pub fn each_record_without(
        &self,
        untold: &[NoticeKind],
        mut visit: impl FnMut(Record) -> anyhow::Result<Status>,
    ) -> anyhow::Result<Status> {
        self.visit(self.open(), untold, |record, _| {
            tell_assumed_rule(&record);
            visit(record)
        })
    }

    /// For a command that takes each record whole, and so passes over no variation and assumes no rule.
    pub fn each_tree(
        &self,
        mut visit: impl FnMut(Record) -> anyhow::Result<Status>,
    ) -> anyhow::Result<Status> {
        self.visit(self.open(), &[NoticeKind::Variations], |record, _| visit(record))
    }

    /// Like [`InputArgs::each_record`], but no input at all stands for the empty board. Each record
    /// comes with the heading that names it in text, which is empty if it is the only one.
    pub fn each_position(
        &self,
        mut visit: impl FnMut(Record, &str) -> anyhow::Result<Status>,
    ) -> anyhow::Result<Status> {
        let stdin = std::io::stdin();
        let is_empty = || {
            stdin
                .lock()
                .fill_buf()
                .is_ok_and(|start| start.len() <= 2 && start.trim_ascii().is_empty())
        };
        let has_none =
            self.moves.is_none() && self.paths.is_empty() && (stdin.is_terminal() || is_empty());
        let reader =
            if has_none { Reader::new(vec![argument("")], self.options()) } else { self.open() };
        self.visit(reader, &[], |record, has_more| {
            tell_assumed_rule(&record);
            let heading =
                report::heading(&record, self.names_file(&record), has_more || record.index() > 0);
            visit(record, &heading)
        })
    }

    /// `visit` is also told whether more input has arrived.
    fn visit(
        &self,
        mut reader: Reader,
        untold: &[NoticeKind],
        mut visit: impl FnMut(Record, bool) -> anyhow::Result<Status>,
    ) -> anyhow::Result<Status> {
        let mut status = Status::Done;
        while status != Status::Interrupted {
            let record = reader.next();
            let mut notices = reader.take_notices();
            notices.retain(|notice| !untold.contains(&notice.kind));
            status = notices.iter().map(report::notice).fold(status, Status::max);
            status = status.max(match record {
                Some(Ok(record)) => visit(record, reader.has_more())?,
                Some(Err(error)) => report::unreadable(&error),
                None => break,
            });
        }
        report::leftovers(&reader, status);
        Ok(status)
    }
}

fn tell_assumed_rule(record: &Record) {
    if record.rule_is_assumed() {
        let assumed = "states no rule, so freestyle is assumed; name another with --game";
        report::say_once("assumed rule", format_args!("{} {assumed}", record.source()));
    }
}

fn argument(text: &str) -> Input {
    Input::Argument { name: MOVES.into(), text: text.into() }
}

/// The game that `--position` gives, on the board of `rules` unless it states its own.
pub fn position_named(text: &str, rules: Rules) -> anyhow::Result<Game> {
    let mut options = ReadOptions::default();
    options.game = Some(rules);
    let input = Input::Argument { name: "--position".into(), text: text.into() };
    let mut records = Reader::new(vec![input], options);
    let (Some(record), None) = (records.next(), records.next()) else {
        anyhow::bail!("--position must hold one game");
    };
    records.take_notices().iter().for_each(|notice| _ = report::notice(notice));
    record?.game().map_err(|error| anyhow::anyhow!("--position: {}", report::explained(&error)))
}
