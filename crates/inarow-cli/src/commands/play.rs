//! `inarow play`: a game in the terminal.

use crate::input::{GameArgs, InputArgs, ProtocolArgs};
use crate::output::{check_writable, write_whole};
use crate::searching::{AtArgs, seconds};
use crate::status::Status;
use crate::{report, strategy};
use anyhow::{Context, bail, ensure};
use inarow::{Action, Decision, ProtocolGame, Seat, Strategy, decide, draw, printable};
use inarow::{
    Cell, Engine, Error, ErrorKind, Format, Game, Limits, Move, Player, Position, Record,
};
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
  inarow play --protocol swap2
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

    #[command(flatten)]
    protocol: ProtocolArgs,

    /// Who plays X, the side that moves first [default: person, or engine if the proof is X's]
    #[arg(short, long, visible_alias = "black", value_name = "WHO")]
    x: Option<Who>,

    /// Who plays O [default: engine, or person if X is the engine]
    #[arg(short, long, visible_alias = "white", value_name = "WHO")]
    o: Option<Who>,

    /// The engine plays by this proof, from the proof's position
    #[arg(long, value_name = "PROOF", conflicts_with = "protocol")]
    strategy: Option<PathBuf>,

    /// The engine's level, from 1 (a beginner) to 5 (full strength), in halves
    #[arg(short, long, value_name = "N", default_value_t = 3.0, value_parser = inarow::parse_level)]
    level: f64,

    /// The most time for a move of the engine or a hint [default: 1, or none with --nodes]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,

    /// The most nodes for a move of the engine or a hint; every run then plays the same
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,

    /// Makes the engine repeat its choices, below level 5 [default: random, or 0 with --nodes]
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
const OPENING_HELP: &str = "\
swap, keep exchange the colours, or keep yours; X is Black, and O is White
add        in Swap2, place two more stones and leave the choice to the opener
3          name the number of fifth moves; then each cell is an offer
";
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
        Engine::new(1, 0).choose(table.position(), &limits)?;
    }
    let example = if table.has_gravity() { "a column such as d or 4" } else { "a cell such as b2" };
    writeln!(out, "Type {example}, or undo, hint, save FILE, help or quit.")?;
    write!(out, "{}{}", table.promise(), table.picture())?;
    loop {
        while table.to_move() == Some(Who::Engine) {
            out.flush()?;
            write!(out, "{}", table.engine_moves()?)?;
        }
        write!(out, "{}", table.prompt())?;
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
fn opening(args: &Args, strategy: Option<&Strategy>) -> anyhow::Result<ProtocolGame> {
    let start = strategy.map(Strategy::position);
    let rules = args.game.or(start.map(Position::rules)).under(args.protocol);
    if let (Some(start), None, None) = (start, &args.path, &args.moves) {
        let (named, own) = (rules.options().rules(), start.rules());
        ensure!(named == own, "the proof is of {own}, and not of {named}");
        return Ok(Game::from(start.clone()).into());
    }

    let mut game = None;
    let status = InputArgs::one(&rules, args.path.as_deref(), args.moves.as_deref()).each_record(
        |record| {
            ensure!(
                game.is_none(),
                "play goes on from one game, and {} holds more",
                record.source()
            );
            let found = match record.protocol().filter(|_| strategy.is_none()) {
                Some(_) => args.at.protocol_game(&record),
                None => args.at.game(&record).map(ProtocolGame::from),
            };
            Ok(match found {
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
    game: ProtocolGame,
    /// By seat.
    sides: [Who; 2],
    engine: Engine,
    /// It moves in place of the engine, for the sides that it plays.
    strategy: Option<Strategy>,
    seed: u64,
    limits: Limits,
}

impl Table {
    fn new(args: &Args, game: ProtocolGame, strategy: Option<Strategy>) -> Table {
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
        let by_colour = [x, args.o.unwrap_or(other)];
        Table {
            sides: [Seat::First, Seat::Second].map(|seat| by_colour[game.colour(seat) as usize]),
            game,
            strategy,
            engine: Engine::new(args.level, seed),
            seed,
            limits,
        }
    }

    fn to_move(&self) -> Option<Who> {
        self.game.seat().map(|seat| self.sides[seat as usize])
    }

    fn position(&self) -> &Position {
        self.game.game().position()
    }

    fn is_engine(&self, side: Player) -> bool {
        self.sides[self.game.holder(side) as usize] == Who::Engine
    }

    fn has_gravity(&self) -> bool {
        self.position().rules().has_gravity()
    }

    fn picture(&self) -> String {
        format!("\n{}", draw::text(self.game.game(), report::wants_colour()))
    }

    /// Returns what there is to show of it.
    fn engine_moves(&mut self) -> anyhow::Result<String> {
        let turn = self.position().turn();
        let actions =
            match self.strategy.as_ref().filter(|it| turn.is_some_and(|side| it.plays(side))) {
                Some(proof) => {
                    let cell = proof.choose(self.game.game()).map_err(strategy::failure)?;
                    vec![Action::Move(cell.into())]
                }
                None => decide(&mut self.engine, &self.game, &self.limits, self.seed)?,
            };
        let (seat, names) = (self.game.seat().context("the game is over")?, self.names(&actions));
        actions.iter().try_for_each(|&action| self.game.act(action))?;
        let side = mark(self.game.colour(seat));
        Ok(match actions[..] {
            [Action::Swap] => format!("The engine swaps, and is now {side}.\n"),
            [Action::Keep] => format!("The engine keeps {side}.\n"),
            [Action::Count(_)] => format!("The engine sets the number of offers to {names}.\n"),
            [Action::Offer(_), ..] => format!("The engine offers {names}.\n"),
            _ => self.picture(),
        })
    }

    fn names(&self, actions: &[Action]) -> String {
        let rules = self.position().rules();
        actions.iter().map(|action| action.name(&rules)).collect::<Vec<_>>().join(" ")
    }

    /// It names the side that the person on turn holds now, after a line on what an opening asks for.
    fn prompt(&self) -> String {
        let side = self.game.seat().map_or("game over", |seat| mark(self.game.colour(seat)));
        match self.game.protocol().zip(self.game.prompt()) {
            Some((protocol, due)) => format!("{}: {due}.\n{side}> ", protocol.title()),
            None => format!("{side}> "),
        }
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
        self.sides_of_proof().try_for_each(|side| strategy.covers(side, self.game.game()))
    }

    /// Fails unless a proof that is given can go on from here, for one of the engine's sides.
    fn require_proof(&self) -> anyhow::Result<()> {
        let engine = [Player::A, Player::B].into_iter().find(|&side| self.is_engine(side));
        if let (Some(strategy), Some(side), None) =
            (&self.strategy, engine, self.sides_of_proof().next())
        {
            let refusal = || format!("the proof cannot play {}", mark(side));
            strategy.covers(side, self.game.game()).with_context(refusal)?;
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
            ("q", "") if self.position().cell("q").is_ok() => self.play(line)?,
            ("quit" | "exit" | "q", "") => return Ok(None),
            ("help" | "?", _) if self.game.is_in_opening() => {
                [STONE_HELP, OPENING_HELP, HELP].concat()
            }
            ("help" | "?", _) if self.has_gravity() => [DISC_HELP, HELP].concat(),
            ("help" | "?", _) => [STONE_HELP, HELP].concat(),
            ("undo", "") => self.undo()?,
            ("hint", "") => self.hint()?,
            ("save", "") => bail!("name a file, as in: save game.sgf"),
            ("save", name) => self.save(Path::new(name))?,
            _ if !matches!(self.game.decision(), None | Some(Decision::Move)) => {
                self.choose(line)?
            }
            _ => self.play(line)?,
        }))
    }

    /// Takes one of the choices of an opening.
    fn choose(&mut self, text: &str) -> anyhow::Result<String> {
        let action = self.game.action(text)?;
        self.game.act(action)?;
        Ok(if let Action::Move(_) = action { self.picture() } else { String::new() })
    }

    fn play(&mut self, text: &str) -> anyhow::Result<String> {
        let position = self.position();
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
        self.game.act(Action::Move(mv))?;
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
        let position = self.position();
        let by_proof = |strategy: &Strategy| {
            let longest =
                || strategy.defences(self.game.game()).ok()?.first().map(|defence| defence.cell);
            strategy.choose(self.game.game()).ok().or_else(longest)
        };
        if let Some(cell) = self.strategy.as_ref().and_then(by_proof) {
            return Ok(format!("try {}\n", position.rules().name(cell)));
        }
        // An engine of its own, so that asking does not change the opponent's choices.
        let mut engine = Engine::new(Engine::FULL_STRENGTH, self.seed);
        let actions = decide(&mut engine, &self.game, &self.limits, self.seed)?;
        ensure!(!actions.is_empty(), "the game is over");
        Ok(format!("try {}\n", self.names(&actions)))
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
        let is_lossy = format == Format::Text && self.game.protocol().is_some();
        let loss = if is_lossy { ", without its protocol and its choices" } else { "" };
        Ok(format!("saved {}{loss}\n", printable(&path.to_string_lossy())))
    }
}
