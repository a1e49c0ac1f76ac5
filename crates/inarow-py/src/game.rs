//! Games.

use crate::errors::{advice, parse, raise, rules, warn};
use crate::json::to_json;
use crate::quick;
use inarow::draw::{self, Figure};
use inarow::{Cell, Input, Move, Outcome, Player, ReadOptions, json, read_move};
use inarow_game::prelude::*;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString, PyTuple};

pub type Pair = (u32, u32);

pub fn pairs(cells: impl IntoIterator<Item = Cell>) -> Vec<Pair> {
    cells.into_iter().map(|cell| (cell.row, cell.col)).collect()
}

/// A pass is `None`.
pub fn moves(moves: &[Move]) -> Vec<Option<Pair>> {
    moves.iter().map(|mv| mv.cell().map(|cell| (cell.row, cell.col))).collect()
}

pub fn game_json(game: &inarow::Game) -> String {
    let mut line = Vec::new();
    json::write_line(&mut line, game);
    String::from_utf8_lossy(line.trim_ascii()).into()
}

pub fn only_record(
    text: String,
    game: Option<&str>,
    zero_based: bool,
    protocol: Option<&str>,
) -> PyResult<inarow::Record> {
    let mut options = ReadOptions::default();
    options.game = game.map(rules).transpose()?;
    (options.zero_based, options.protocol) = (zero_based, parse(protocol)?);
    let mut records =
        inarow::Reader::new(vec![Input::Argument { name: "moves".into(), text }], options);
    let found = (records.next(), records.next());
    for notice in records.take_notices() {
        warn(&format!("{}{}", notice.message, advice(notice.hint)))?;
    }
    match found {
        (Some(record), None) => Ok(record?),
        _ => Err(PyValueError::new_err("expected exactly one game; inarow.read takes several")),
    }
}

/// A move in JSON. Under gravity it may name a column.
pub fn written_move(position: &inarow::Position, mv: &str) -> Result<Move, inarow::Error> {
    match mv.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(name) if position.rules().has_gravity() => position.cell(name).map(Move::Place),
        _ => read_move(&position.rules(), mv),
    }
}

#[pyclass(from_py_object)]
#[derive(Clone)]
pub struct Game(pub inarow::Game);

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (text, game, zero_based = false))]
    fn new(text: String, game: Option<&str>, zero_based: bool) -> PyResult<Game> {
        only_record(text, game, zero_based, None)?.game().map(Game).map_err(raise)
    }

    #[staticmethod]
    fn empty(game: &str) -> PyResult<Game> {
        let rules = quick::plain_rules(game).map_or_else(|| rules(game), Ok)?;
        Ok(Game(inarow::Game::new(rules)))
    }

    fn copy(&self) -> Game {
        self.clone()
    }

    /// Gives the side that is then to move.
    #[pyo3(signature = (mv, /))]
    fn play<'py>(&mut self, mv: &Bound<'py, PyAny>) -> PyResult<Option<Bound<'py, PyString>>> {
        if quick::cell_of(mv).is_none_or(|cell| self.0.play(cell).is_err()) {
            let written = written_move(self.0.position(), &to_json(mv)?);
            written.and_then(|mv| self.0.play(mv)).map_err(raise)?;
        }
        Ok(self.turn(mv.py()))
    }

    /// The cell that a move means here, which need not be empty. The move is JSON.
    fn cell(&self, mv: &str) -> PyResult<Option<Pair>> {
        Ok(moves(&[written_move(self.0.position(), mv).map_err(raise)?])[0])
    }

    fn landing(&self, col: u32) -> Option<Pair> {
        self.0.position().landing(col).map(|cell| (cell.row, cell.col))
    }

    fn opening(&self) -> Option<String> {
        inarow::Opening::of(&self.0).map(|opening| opening.to_string())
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

    fn result<'py>(&self, py: Python<'py>) -> Bound<'py, PyString> {
        quick::outcome_name(py, self.0.position().outcome()).clone()
    }

    fn reason(&self) -> Option<&'static str> {
        self.0.position().reason().map(|reason| reason.as_str())
    }

    fn turn<'py>(&self, py: Python<'py>) -> Option<Bound<'py, PyString>> {
        Some(quick::outcome_name(py, Outcome::Win(self.0.position().turn()?)).clone())
    }

    fn left(&self) -> u32 {
        self.0.position().stones_left()
    }

    fn moves(&self) -> Vec<Option<Pair>> {
        moves(self.0.moves())
    }

    fn stones(&self, player: &str) -> PyResult<Vec<Pair>> {
        Ok(pairs(self.0.position().stones_of(player.parse::<Player>().map_err(raise)?)))
    }

    fn legal_moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        quick::legal_moves(py, self.0.position())
    }

    fn observe<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        quick::observe(py, self.0.position())
    }

    fn may_draw_by_pass(&self) -> bool {
        self.0.position().may_draw_by_pass()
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
