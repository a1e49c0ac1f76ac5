//! What each command does. One that fails changes nothing.

use super::board::Board;
use super::command::{Command, Opening, first_word, numbers};
use super::inbox::Inbox;
use super::openings::Opener;
use super::ponder::ponder;
use super::reports::{points, report, summary};
use super::settings::{MOST_DEPTH, MOST_HASH_BITS, MOST_THREADS, Settings};
use anyhow::{Context, ensure};
use inarow::balance::Balancer;
use inarow::{AnalyseOptions, Analysis, Cell, Engine, Limits, Position, Rules};
use inarow::{analyse_with, printable};
use std::collections::BTreeSet;
use std::io::{self, Write};
use std::time::{Duration, Instant};

const VERSION: &str = env!("CARGO_PKG_VERSION");

pub struct Brain<'a> {
    inbox: &'a Inbox,
    engine: Engine,
    settings: Settings,
    board: Option<Board>,
    /// The points that are not to be played. They outlast `START`, which Yixin-Board sends often.
    blocked: BTreeSet<[i64; 2]>,
    /// The rules whose tables were built last.
    warm: Option<Rules>,
    /// Whether the engine has moved, and nothing has happened since.
    awaits_opponent: bool,
}

impl Brain<'_> {
    pub fn new(inbox: &Inbox) -> Brain<'_> {
        Brain {
            inbox,
            engine: Engine::new(Engine::FULL_STRENGTH, 0),
            settings: Settings::new(),
            board: None,
            blocked: BTreeSet::new(),
            warm: None,
            awaits_opponent: false,
        }
    }

    /// The text to answer with, if the command has an answer.
    pub fn answer(&mut self, command: &Command) -> anyhow::Result<Option<String>> {
        self.awaits_opponent &= command.is_aside();
        if command.searches() {
            let started = Instant::now();
            let answer = match command.opening() {
                Some(opening) => self.open(opening, command)?,
                None => self.search(command)?,
            };
            self.settings.spend(started.elapsed());
            return Ok(Some(answer));
        }

        let rest = &command.rest[..];
        let answer = match &command.name[..] {
            "about" => format!(
                r#"name="inarow", version="{VERSION}", author="the inarow authors", country="""#
            ),
            "start" => self.start(self.board_of_start(rest)?),
            "rectstart" => {
                let [width, height] = numbers(rest, "RECTSTART WIDTH,HEIGHT")?;
                self.start(Board::new(width, height)?)
            }
            "game" => self.start(Board::of_game(rest.parse()?)?),
            "restart" => self.start(self.board()?.emptied()),
            "takeback" => {
                let mut board = self.board()?;
                board.take_back(numbers(rest, "TAKEBACK X,Y")?)?;
                self.board = Some(board);
                "OK".into()
            }
            "yxshowinfo" => {
                self.settings.is_yixin = true;
                format!(
                    "MESSAGE inarow {VERSION}\nMESSAGE INFO MAX_THREAD_NUM {MOST_THREADS}\nMESSAGE INFO MAX_HASH_SIZE {MOST_HASH_BITS}"
                )
            }
            "yxshowforbid" => self.forbidden_points()?,
            "yxhashclear" => {
                self.engine = Engine::new(Engine::FULL_STRENGTH, 0);
                "MESSAGE the table is cleared".into()
            }
            "yxshowhashusage" => {
                format!(
                    "MESSAGE the tables grow as needed, up to {} MiB",
                    self.settings.limits().memory_mib
                )
            }
            "yxhashdump" | "yxhashload" => {
                "MESSAGE saving and loading the table is not supported".into()
            }
            _ => return self.obey(command),
        };
        Ok(Some(answer))
    }

    /// Thinks until the next command comes, if the manager has asked for that.
    pub fn ponder(&mut self) {
        if self.settings.ponders
            && self.awaits_opponent
            && let Ok(position) = self.board().and_then(|board| self.open_position(&board))
            && let Some(watch) = self.inbox.watch_idle()
        {
            ponder(&mut self.engine, position, self.settings.limits(), &watch);
        }
    }

    /// The commands without an answer, and those that are not known.
    fn obey(&mut self, command: &Command) -> anyhow::Result<Option<String>> {
        match &command.name[..] {
            "info" => {
                let (key, value) = first_word(&command.rest);
                self.settings.set(key, value);
                self.warm_up();
            }
            "yxboard" => {
                self.board = Some(self.board()?.with_stones_in_order(&command.list(stone)?)?)
            }
            "yxblock" => self.blocked.extend(command.list(point)?),
            "yxblockundo" => {
                for point in command.list(point)? {
                    self.blocked.remove(&point);
                }
            }
            "yxblockreset" => self.blocked.clear(),
            // A stop has had its effect as it came in. Yixin-Board sends much that no engine knows.
            _ if command.is_stop() || self.settings.is_yixin => {}
            name => return Ok(Some(format!("UNKNOWN command {}", printable(name)))),
        }
        Ok(None)
    }

    /// The commands that the engine answers with moves, which it also puts on its board.
    fn search(&mut self, command: &Command) -> anyhow::Result<String> {
        let (mut board, rest) = (self.board()?, &command.rest[..]);
        let moves = match &command.name[..] {
            "begin" => {
                ensure!(board.is_empty(), "BEGIN needs an empty board: send RESTART first");
                board = board.emptied();
                vec![self.best_move(&board, None)?]
            }
            "turn" => {
                board.play(numbers(rest, "TURN X,Y")?)?;
                vec![self.best_move(&board, None)?]
            }
            "board" => {
                board = board.with_stones(&command.list(stone)?)?;
                vec![self.best_move(&board, None)?]
            }
            "yxnbest" => {
                let [count] = numbers(rest, "YXNBEST COUNT")?;
                vec![self.best_move(&board, Some(count.clamp(1, i32::MAX.into()) as usize))?]
            }
            "yxsearchdefend" => vec![self.best_move(&board, Some(usize::MAX))?],
            "yxbalanceone" => self.balance(&board, 1, wanted_score(rest)?)?,
            _ => self.balance(&board, 2, wanted_score(rest)?)?,
        };

        moves.iter().try_for_each(|&cell| board.place(cell))?;
        self.board = Some(board);
        self.awaits_opponent = true;
        Ok(points(&moves))
    }

    /// The move to play. With `lines`, so many of the best are reported first.
    fn best_move(&mut self, board: &Board, lines: Option<usize>) -> anyhow::Result<Cell> {
        let rules = board.rules(self.settings.rule()?)?;
        // Some managers play on after a five, and expect a move all the same.
        let Some(position) = board.position(rules).filter(|position| position.turn().is_some())
        else {
            return board.spare_cell(rules).context("the board is full");
        };

        let mut options = self.options(board);
        let only_plays = lines.is_none() && self.settings.detail == 0;
        if only_plays && options.excluded.is_empty() && options.depth.is_none() {
            return self.engine.choose(&position, &options.limits)?.context("the board is full");
        }
        options.lines = lines.unwrap_or(1);
        let analysis = self.analyse(&position, &options)?;
        if lines.is_some() || self.settings.is_yixin {
            tell(self.inbox, &summary(&position, &analysis));
        }
        Ok(analysis.lines[0].cell)
    }

    /// An analysis with at least one line, which is reported as it deepens.
    fn analyse(
        &mut self,
        position: &Position,
        options: &AnalyseOptions,
    ) -> anyhow::Result<Analysis> {
        let (inbox, detail) = (self.inbox, self.settings.detail);
        let tell = |analysis: &Analysis| tell(inbox, &report(position, analysis, detail));
        let analysis = analyse_with(&mut self.engine, position, options, tell)?;
        ensure!(!analysis.lines.is_empty(), "every move is blocked: send YXBLOCKRESET");
        tell(&analysis);
        Ok(analysis)
    }

    /// So many moves, one or two, that bring the score near to `wanted`.
    fn balance(&mut self, board: &Board, count: usize, wanted: i64) -> anyhow::Result<Vec<Cell>> {
        let position = self.open_position(board)?;
        let mut balancer = Balancer { options: self.options(board), engine: &mut self.engine };
        let moves = match count {
            1 => balancer.one_move(&position, wanted)?.map(|cell| vec![cell]),
            _ => balancer.two_moves(&position, wanted)?.map(Vec::from),
        };
        moves.context("too few moves are left")
    }

    /// The commands of an opening, after which the board holds its stones.
    fn open(&mut self, opening: Opening, command: &Command) -> anyhow::Result<String> {
        let board = self.board()?;
        let stones = match opening {
            Opening::Swap2(2..) => board.stones_by_turns()?,
            _ => command.list(|line| board.cell(point(line)?))?,
        };
        let (rules, mut limits) = (board.rules(self.settings.rule()?)?, self.settings.limits());
        // An opening has no best answer to deepen towards, so it ends even where no limit is set.
        limits.watch = Some(self.inbox.watch_search(true));
        let mut opener = Opener { engine: &mut self.engine, rules, limits };
        let (stones, answer) = match opening {
            Opening::Swap2Board => opener.swap2_board(&stones),
            Opening::Swap2(step) => opener.swap2(step, &stones),
            Opening::Soosyrv(step) => opener.soosyrv(step, &command.rest, &stones),
        }?;

        let mut board = board.emptied();
        stones.iter().try_for_each(|&stone| board.place(stone))?;
        self.board = Some(board);
        Ok(answer)
    }

    /// The options of the search that begins now.
    fn options(&self, board: &Board) -> AnalyseOptions {
        let mut options = AnalyseOptions::default();
        (options.limits, options.depth) = (self.settings.limits(), self.settings.depth());
        options.excluded =
            self.blocked.iter().filter_map(|&point| board.cell(point).ok()).collect();

        let Limits { time, nodes, .. } = options.limits;
        let has_limit = time.is_some() || nodes.is_some() || options.depth.is_some();
        if !has_limit {
            options.depth = Some(MOST_DEPTH);
        }
        options.limits.watch = Some(self.inbox.watch_search(has_limit));
        options
    }

    fn board(&self) -> anyhow::Result<Board> {
        self.board.clone().context("there is no board: send START first")
    }

    fn open_position(&self, board: &Board) -> anyhow::Result<Position> {
        let position = board.position(board.rules(self.settings.rule()?)?);
        position.filter(|position| position.turn().is_some()).context("the game is over")
    }

    fn board_of_start(&self, sides: &str) -> anyhow::Result<Board> {
        let side = |text| numbers(text, "START SIZE").map(|[side]| side);
        match first_word(sides) {
            (only, "") => Board::new(side(only)?, side(only)?),
            // Yixin-Board writes a cell's row first, so its board is ours transposed.
            (width, height) if self.settings.is_yixin => Board::new(side(height)?, side(width)?),
            (width, height) => Board::new(side(width)?, side(height)?),
        }
    }

    fn start(&mut self, board: Board) -> String {
        self.board = Some(board);
        self.settings.start_game();
        self.warm_up();
        "OK".into()
    }

    fn forbidden_points(&self) -> anyhow::Result<String> {
        let board = self.board()?;
        let position = board.position(board.rules(self.settings.rule()?)?);
        let cells = position.map_or(Vec::new(), |position| position.forbidden());
        let digits: String =
            cells.iter().map(|cell| format!("{:02}{:02}", cell.col, cell.row)).collect();
        Ok(format!("FORBID {digits}."))
    }

    /// Builds the rule's tables now, so that the first move does not pay for them.
    fn warm_up(&mut self) {
        let Some((board, rule)) = self.board.as_ref().zip(self.settings.rule().ok()) else {
            return;
        };
        let rules = board.rules(rule).ok();
        if std::mem::replace(&mut self.warm, rules) == rules {
            return;
        }
        let mut limits = Limits::default();
        (limits.time, limits.memory_mib) = (Some(Duration::from_millis(2)), 1);
        if let Ok(position) = Position::setup(rule, &[Cell::new(7, 7)], &[Cell::new(8, 8)], None) {
            let _ = Engine::new(Engine::FULL_STRENGTH, 0).choose(&position, &limits);
        }
    }
}

/// Writes reports. If that fails, so will the answer that follows, which ends the program.
fn tell(inbox: &Inbox, text: &str) {
    if !inbox.is_abandoned() {
        let _ = io::stdout().write_all(text.as_bytes());
    }
}

fn stone(line: &str) -> anyhow::Result<[i64; 3]> {
    numbers(line, "X,Y,OWNER or DONE")
}

/// Some managers add an owner, which the order already tells.
fn point(line: &str) -> anyhow::Result<[i64; 2]> {
    stone(line).map(|[x, y, _]| [x, y]).or_else(|_| numbers(line, "X,Y or DONE"))
}

fn wanted_score(text: &str) -> anyhow::Result<i64> {
    if text.is_empty() { Ok(0) } else { numbers(text, "a whole number").map(|[score]| score) }
}
