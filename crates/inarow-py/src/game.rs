//! Games and records.

use crate::errors::{advice, explained, parse, raise};
use inarow::draw::{self, Figure};
use inarow::{Cell, Input, Move, Player, ReadOptions, json, read_move};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use std::sync::{Mutex, PoisonError};

pub type Pair = (u32, u32);

pub fn pairs(cells: impl IntoIterator<Item = Cell>) -> Vec<Pair> {
    cells.into_iter().map(|cell| (cell.row, cell.col)).collect()
}

/// A pass is `None`.
fn moves(moves: &[Move]) -> Vec<Option<Pair>> {
    moves.iter().map(|mv| mv.cell().map(|cell| (cell.row, cell.col))).collect()
}

fn game_json(game: &inarow::Game) -> String {
    let mut line = Vec::new();
    json::write_line(&mut line, game);
    String::from_utf8_lossy(line.trim_ascii()).into()
}

fn only_record(text: String, game: Option<&str>) -> PyResult<inarow::Record> {
    let mut options = ReadOptions::default();
    options.game = parse(game)?;
    let mut records =
        inarow::Reader::new(vec![Input::Argument { name: "moves".into(), text }], options);
    match (records.next(), records.next()) {
        (Some(record), None) => Ok(record?),
        _ => Err(PyValueError::new_err("expected exactly one game; inarow.read takes several")),
    }
}

#[pyfunction]
pub fn judge(py: Python, text: String, game: Option<&str>) -> PyResult<&'static str> {
    py.detach(|| Ok(only_record(text, game)?.position().map_err(raise)?.outcome().as_str()))
}

#[pyclass]
#[derive(Clone)]
pub struct Game(pub inarow::Game);

#[pymethods]
impl Game {
    #[new]
    fn new(text: String, game: Option<&str>) -> PyResult<Game> {
        only_record(text, game)?.game().map(Game).map_err(raise)
    }

    fn copy(&self) -> Game {
        self.clone()
    }

    /// The move is JSON.
    fn play(&mut self, mv: &str) -> PyResult<()> {
        let position = self.0.position();
        let mv = match mv.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            Some(name) if position.rules().has_gravity() => position.cell(name).map(Move::Place),
            _ => read_move(&position.rules(), mv),
        };
        mv.and_then(|mv| self.0.play(mv)).map_err(raise)
    }

    fn undo(&mut self) -> Vec<Option<Pair>> {
        moves(self.0.undo().as_slice())
    }

    fn spec(&self) -> String {
        self.0.position().rules().to_string()
    }

    fn shape(&self) -> Pair {
        (self.0.position().rules().rows(), self.0.position().rules().cols())
    }

    fn has_gravity(&self) -> bool {
        self.0.position().rules().has_gravity()
    }

    /// The result, its reason, the side to move and its stones left.
    fn state(&self) -> (&'static str, Option<&'static str>, Option<String>, u32) {
        let position = self.0.position();
        (
            position.outcome().as_str(),
            position.reason().map(|reason| reason.as_str()),
            position.turn().map(|turn| turn.to_string()),
            position.stones_left(),
        )
    }

    fn moves(&self) -> Vec<Option<Pair>> {
        moves(self.0.moves())
    }

    fn stones(&self, player: &str) -> PyResult<Vec<Pair>> {
        Ok(pairs(self.0.position().stones_of(player.parse::<Player>().map_err(raise)?)))
    }

    fn legal_moves(&self) -> PyResult<Vec<Pair>> {
        const MOST: u64 = 1 << 24;
        let (rows, cols) = self.shape();
        if u64::from(rows) * u64::from(cols) > MOST {
            return Err(PyValueError::new_err(format!(
                "legal moves are listed on boards of at most {MOST} cells"
            )));
        }
        Ok(pairs(self.0.position().legal_moves()))
    }

    fn distinct_moves(&self) -> Vec<Pair> {
        pairs(self.0.position().distinct_moves())
    }

    fn name(&self, cell: Pair) -> String {
        self.0.position().rules().name(cell.into())
    }

    fn forbidden(&self) -> Vec<Pair> {
        pairs(self.0.position().forbidden())
    }

    fn line(&self) -> Option<Vec<Pair>> {
        self.0.position().winning_line().map(pairs)
    }

    fn json(&self) -> String {
        game_json(&self.0)
    }

    fn text(&self) -> String {
        draw::text(&self.0, false)
    }

    fn svg(&self) -> String {
        draw::svg(&[Figure::new(&self.0, None)])
    }
}

#[pyclass(frozen, get_all)]
pub struct Record {
    source: String,
    index: u64,
    line: u64,
    id: Option<String>,
    spec: String,
    moves: Vec<Option<Pair>>,
    result: &'static str,
    reason: Option<&'static str>,
    recorded: Option<&'static str>,
    tags: Vec<(String, String)>,
    error: Option<String>,
    /// The record as JSON, if it can be replayed under its stated or assumed rule.
    json: Option<String>,
}

impl Record {
    fn of(record: &inarow::Record) -> Record {
        let judged = record.position();
        Record {
            source: record.source().into(),
            index: record.index(),
            line: record.line(),
            id: record.id().map(String::from),
            spec: judged.as_ref().map_or(record.rules(), |position| position.rules()).to_string(),
            moves: moves(record.moves()),
            result: judged.as_ref().map_or("Invalid", |position| position.outcome().as_str()),
            reason: judged.as_ref().map_or_else(
                |error| Some(error.kind().as_str()),
                |position| position.reason().map(|reason| reason.as_str()),
            ),
            recorded: record.recorded().map(|recorded| recorded.as_str()),
            tags: record.tags(),
            error: judged.err().map(|error| explained(&error)),
            json: record.game().ok().map(|game| game_json(&game)),
        }
    }
}

#[pyclass(frozen)]
pub struct Reader(Mutex<inarow::Reader>);

#[pymethods]
impl Reader {
    #[new]
    fn new(
        path: std::path::PathBuf,
        game: Option<&str>,
        force_game: Option<&str>,
        format: Option<&str>,
        encoding: Option<&str>,
        variations: bool,
    ) -> PyResult<Reader> {
        let mut options = ReadOptions::default();
        (options.game, options.force_game, options.format) =
            (parse(game)?, parse(force_game)?, parse(format)?);
        options.encoding = parse(encoding)?;
        options.variations = variations;
        Ok(Reader(Mutex::new(inarow::Reader::open(path, options))))
    }

    fn next(&self, py: Python) -> PyResult<Option<Record>> {
        let next = || self.0.lock().unwrap_or_else(PoisonError::into_inner).next().transpose();
        Ok(py.detach(|| next().map(|record| record.as_ref().map(Record::of)))?)
    }

    fn take_notices(&self) -> Vec<String> {
        let notices = self.0.lock().unwrap_or_else(PoisonError::into_inner).take_notices();
        notices.iter().map(|notice| format!("{notice}{}", advice(notice.hint))).collect()
    }
}
