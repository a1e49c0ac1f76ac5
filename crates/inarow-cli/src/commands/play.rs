//! `inarow play`: a game in the terminal.

use crate::input::{GameArgs, InputArgs};
use crate::output::{check_writable, write_whole};
use crate::searching::{AtArgs, seconds};
use crate::status::Status;
use crate::{report, strategy};
use anyhow::{Context, bail, ensure};
use inarow::{
    Cell, Engine, Error, ErrorKind, Format, Game, Limits, Move, Player, Position, Record,
};
use inarow::{Strategy, draw, printable};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Play in the terminal, against the engine or another person
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  inarow play
  inarow play --game renju --level 2
  inarow play --game connect6 -x engine -o person
  inarow play --game freestyle -o person
  inarow play --game renju --at 20 game.psq
  inarow play --strategy gomoku.proof")]
pub struct Args {
    /// A file with the one game to go on from
    #[arg(value_name = "PATH")]
    path: Option<PathBuf>,

    /// Go on from these moves
    #[arg(long, value_name = "TEXT", conflicts_with = "path")]
    moves: Option<String>,

    #[command(flatten)]
    at: AtArgs,

    #[command(flatten)]
    game: GameArgs,

    /// Who plays X, the side that moves first [default: person, or engine if the proof is X's]
    #[arg(short, long, visible_alias = "black", value_name = "WHO")]
    x: Option<Who>,

    /// Who plays O [default: engine, or person if X is the engine]
    #[arg(short, long, visible_alias = "white", value_name = "WHO")]
    o: Option<Who>,

    /// The engine plays by this proof, from the proof's position
    #[arg(long, value_name = "PROOF")]
    strategy: Option<PathBuf>,

    /// The engine's level, from 1 (a beginner) to 5 (full strength)
    #[arg(short, long, value_name = "N", default_value_t = 3,
          value_parser = clap::value_parser!(u8).range(1..=i64::from(Engine::FULL_STRENGTH)))]
    level: u8,

    /// The most time for a move of the engine or a hint [default: 1, or none with --nodes]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,

    /// The most nodes for a move of the engine or a hint; every run then plays the same
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,

    /// Makes the engine repeat its choices, at levels 1 to 4 [default: random, or 0 with --nodes]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Who {
    Person,
    Engine,
}

const STONE_HELP: &str = "\
b2         place a stone: the column's letter, then the row's number
pass       end the turn without a stone
";
const DISC_HELP: &str = "d or 4     drop a disc into that column\n";
const HELP: &str = "\
undo       take back your last move, and the engine's answer
hint       ask the engine for a move, at full strength
save FILE  write the game as .sgf, .psq, .json or .txt
help       show this list
quit       leave
";
const LONGEST_LINE: u64 = 4096;

pub fn run(args: &Args) -> anyhow::Result<Status> {
    ensure!(
        [&args.path, &args.strategy].iter().all(|path| path.as_deref() != Some(Path::new("-"))),
        "standard input holds your moves: name a file instead of -"
    );
    let open = |path: &Path| strategy::open(path, &Limits::default());
    let strategy = args.strategy.as_deref().map(open).transpose()?;
    let mut table = Table::new(args, opening(args, strategy.as_ref())?, strategy);
    table.require_proof()?;

    let (mut input, mut out) = (io::stdin().lock(), io::stdout().lock());
    if table.sides.contains(&Who::Engine) {
        // A board too large for the engine is refused before anyone has moved.
        let mut limits = Limits::default();
        limits.time = Some(Duration::ZERO);
        Engine::new(1, 0).choose(table.game.position(), &limits)?;
    }
    let example = if table.has_gravity() { "a column such as d or 4" } else { "a cell such as b2" };
    writeln!(out, "Type {example}, or undo, hint, save FILE, help or quit.")?;
    write!(out, "{}{}", table.promise(), table.picture())?;
    loop {
        while table.to_move() == Some(Who::Engine) {
            out.flush()?;
            table.engine_moves()?;
            write!(out, "{}", table.picture())?;
        }
        let prompt = table.game.position().turn().map_or("game over", mark);
        write!(out, "{prompt}> ")?;
        out.flush()?;
        let line = read_line(&mut input)?;
        // Only a terminal echoes what was typed.
        if line.is_none() || !io::stdin().is_terminal() {
            writeln!(out, "{}", printable(line.as_deref().unwrap_or("quit")))?;
        }
        match line.map_or(Ok(None), |line| table.obey(&line)) {
            Ok(Some(answer)) => write!(out, "{answer}")?,
            Ok(None) => return Ok(Status::Done),
            Err(error) => writeln!(out, "{}", printable(&format!("{error:#}")))?,
        }
    }
}

/// The game to go on from.
fn opening(args: &Args, strategy: Option<&Strategy>) -> anyhow::Result<Game> {
    let start = strategy.map(Strategy::position);
    let rules = args.game.or(start.map(Position::rules));
    if let (Some(start), None, None) = (start, &args.path, &args.moves) {
        let (named, own) = (rules.options().rules(), start.rules());
        ensure!(named == own, "the proof is of {own}, and not of {named}");
        return Ok(start.clone().into());
    }

    let mut game = None;
    let status = InputArgs::one(&rules, args.path.as_deref(), args.moves.as_deref()).each_record(
        |record| {
            ensure!(
                game.is_none(),
                "play goes on from one game, and {} holds more",
                record.source()
            );
            Ok(match args.at.game(&record) {
                Ok(found) => {
                    game = Some(found);
                    Status::Done
                }
                Err(error) => report::invalid(&record, &error),
            })
        },
    )?;
    game.filter(|_| status == Status::Done).context("there is no game to go on from")
}

fn read_line(input: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut line = Vec::new();
    if input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line)? as u64 == LONGEST_LINE
        && !line.ends_with(b"\n")
    {
        input.skip_until(b'\n')?;
    }
    Ok((!line.is_empty()).then(|| String::from_utf8_lossy(&line).trim().into()))
}

fn mark(player: Player) -> &'static str {
    ["X", "O"][player as usize]
}

struct Table {
    game: Game,
    sides: [Who; 2],
    engine: Engine,
    /// It moves in place of the engine, for the sides that it plays.
    strategy: Option<Strategy>,
    seed: u64,
    limits: Limits,
}

impl Table {
    fn new(args: &Args, game: Game, strategy: Option<Strategy>) -> Table {
        let is_for_x = strategy.as_ref().is_some_and(|it| {
            it.plays(Player::A) && (!it.plays(Player::B) || args.o == Some(Who::Person))
        });
        let x = args.x.unwrap_or(if is_for_x { Who::Engine } else { Who::Person });
        let other = if x == Who::Person { Who::Engine } else { Who::Person };
        let seed =
            args.seed.or(args.nodes.map(|_| 0)).unwrap_or_else(|| RandomState::new().hash_one(0));
        let mut limits = Limits::default();
        limits.time = args.time;
        limits.nodes = args.nodes;
        Table {
            game,
            sides: [x, args.o.unwrap_or(other)],
            strategy,
            engine: Engine::new(args.level, seed),
            seed,
            limits,
        }
    }

    fn to_move(&self) -> Option<Who> {
        self.game.position().turn().map(|player| self.sides[player as usize])
    }

    fn is_engine(&self, side: Player) -> bool {
        self.sides[side as usize] == Who::Engine
    }

    fn has_gravity(&self) -> bool {
        self.game.position().rules().has_gravity()
    }

    fn picture(&self) -> String {
        format!("\n{}", draw::text(&self.game, report::wants_colour()))
    }

    fn engine_moves(&mut self) -> anyhow::Result<()> {
        let position = self.game.position();
        let cell = match self
            .strategy
            .as_ref()
            .filter(|it| position.turn().is_some_and(|side| it.plays(side)))
        {
            Some(strategy) => Some(strategy.choose(&self.game).map_err(strategy::failure)?),
            None => self.engine.choose(position, &self.limits)?,
        };
        Ok(self.game.play(cell.context("the game is over")?)?)
    }

    /// The sides for which the proof moves in place of the engine.
    fn sides_of_proof(&self) -> impl Iterator<Item = Player> {
        let plays = |side| self.strategy.as_ref().is_some_and(|it| it.plays(side));
        let sides = [Player::A, Player::B].into_iter();
        sides.filter(move |&side| self.is_engine(side) && plays(side))
    }

    /// Fails unless the proof can go on from here, wherever it is to.
    fn check_proof(&self) -> Result<(), Error> {
        let Some(strategy) = &self.strategy else { return Ok(()) };
        self.sides_of_proof().try_for_each(|side| strategy.covers(side, &self.game))
    }

    /// Fails unless a proof that is given can go on from here, for one of the engine's sides.
    fn require_proof(&self) -> anyhow::Result<()> {
        let engine = [Player::A, Player::B].into_iter().find(|&side| self.is_engine(side));
        if let (Some(strategy), Some(side), None) =
            (&self.strategy, engine, self.sides_of_proof().next())
        {
            let refusal = || format!("the proof cannot play {}", mark(side));
            strategy.covers(side, &self.game).with_context(refusal)?;
        }
        self.check_proof().map_err(strategy::failure)
    }

    /// What the proof will do.
    fn promise(&self) -> String {
        let Some(strategy) = &self.strategy else { return String::new() };
        let aim = if strategy.winner().is_some() { "wins" } else { "does not lose" };
        let line = |side| format!("{} plays by the proof, and {aim}.\n", mark(side));
        let mut lines: String = self.sides_of_proof().map(line).collect();
        if strategy.winner().is_none() && !strategy.plays(Player::A) {
            lines += "It has no moves for X, whose draw rests on strategy stealing.\n";
        }
        lines
    }

    /// What to print in answer to a line, or `None` to leave.
    fn obey(&mut self, line: &str) -> anyhow::Result<Option<String>> {
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        Ok(Some(match (&word.to_ascii_lowercase()[..], rest.trim()) {
            ("", _) => String::new(),
            ("q", "") if self.game.position().cell("q").is_ok() => self.play(line)?,
            ("quit" | "exit" | "q", "") => return Ok(None),
            ("help" | "?", _) if self.has_gravity() => [DISC_HELP, HELP].concat(),
            ("help" | "?", _) => [STONE_HELP, HELP].concat(),
            ("undo", "") => self.undo()?,
            ("hint", "") => self.hint()?,
            ("save", "") => bail!("name a file, as in: save game.sgf"),
            ("save", name) => self.save(Path::new(name))?,
            _ => self.play(line)?,
        }))
    }

    fn play(&mut self, text: &str) -> anyhow::Result<String> {
        let position = self.game.position();
        let rules = position.rules();
        ensure!(position.turn().is_some(), "the game is over: undo, save FILE or quit");
        let mv = match text {
            _ if text.eq_ignore_ascii_case("pass") => Move::Pass,
            _ if text.starts_with(['[', '(']) => inarow::read_move(&rules, text)?,
            _ => match position.cell(text) {
                Ok(cell) => cell.into(),
                Err(_) if rules.has_gravity() => {
                    bail!("that is no column and no command: type 1 to {}, or help", rules.cols())
                }
                Err(error) if error.kind() == ErrorKind::OffBoard => {
                    let corner = rules.name(Cell::new(0, rules.cols() - 1));
                    bail!("that is off the board, which runs from a1 to {corner}")
                }
                Err(_) => bail!("that is no cell and no command: type a cell such as b2, or help"),
            },
        };
        // A foul would lose the game, and is most likely a slip.
        if let Some(cell) = mv.cell().filter(|cell| position.forbidden().contains(cell)) {
            bail!("{} is forbidden for X: choose another cell, or pass", rules.name(cell));
        }
        self.game.play(mv)?;
        if let Err(error) = self.check_proof() {
            self.game.undo();
            return Err(error.into());
        }
        Ok(self.picture())
    }

    fn undo(&mut self) -> anyhow::Result<String> {
        let before = self.game.clone();
        while self.game.undo().is_some() {
            if self.to_move() == Some(Who::Person) && self.check_proof().is_ok() {
                return Ok(self.picture());
            }
        }
        self.game = before;
        bail!("you have no move to take back")
    }

    fn hint(&self) -> anyhow::Result<String> {
        let position = self.game.position();
        let by_proof = |strategy: &Strategy| {
            let longest =
                || strategy.defences(&self.game).ok()?.first().map(|defence| defence.cell);
            strategy.choose(&self.game).ok().or_else(longest)
        };
        if let Some(cell) = self.strategy.as_ref().and_then(by_proof) {
            return Ok(format!("try {}\n", position.rules().name(cell)));
        }
        // An engine of its own, so that asking does not change the opponent's choices.
        let cell = Engine::new(Engine::FULL_STRENGTH, self.seed).choose(position, &self.limits)?;
        Ok(format!("try {}\n", position.rules().name(cell.context("the game is over")?)))
    }

    fn save(&self, path: &Path) -> anyhow::Result<String> {
        let name = path.to_string_lossy().to_ascii_lowercase();
        let format = match name.strip_suffix(".gz").unwrap_or(&name).rsplit_once('.') {
            Some((_, "sgf")) => Format::Sgf,
            Some((_, "psq")) => Format::Psq,
            Some((_, "json" | "jsonl")) => Format::Json,
            Some((_, "txt")) => Format::Text,
            _ => bail!("the file's name must end in .sgf, .psq, .json or .txt"),
        };
        let mut content = Vec::new();
        Record::from(&self.game).write(format, &mut content)?;
        check_writable(path)?;
        write_whole(path, &content)?;
        Ok(format!("saved {}\n", printable(&path.to_string_lossy())))
    }
}
