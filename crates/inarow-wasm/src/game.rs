//! Games, and the two founding problems.

use crate::fault::Fault;
use crate::memory::make_room;
use inarow::scan::{Job, Page, Place, Sink};
use inarow::{
    Input, Move, Outcome, Player, Position, ReadOptions, Reader, Record, draw, read_move,
};
use inarow_game::prelude::*;
use serde::Serialize;
use serde_json::json;
use std::io;
use wasm_bindgen::prelude::*;

/// Legal moves are listed on boards of up to so many cells.
const MOST_LISTED: u64 = 1 << 24;

fn to_json(value: impl Serialize) -> String {
    json!(value).to_string()
}

/// `game` is for records that state none.
fn reader(input: Input, game: Option<String>) -> Result<Reader, Fault> {
    let mut options = ReadOptions::default();
    options.game = game.map(|spec| spec.parse()).transpose()?;
    Ok(Reader::new(vec![input], options))
}

pub fn only_record(text: String, game: Option<String>) -> Result<Record, Fault> {
    let mut records = reader(Input::Argument { name: "moves".into(), text }, game)?;
    match (records.next(), records.next()) {
        (Some(record), None) => Ok(record?),
        _ => Err(Fault::syntax("expected exactly one game; judgeAll takes several")),
    }
}

#[wasm_bindgen]
pub fn judge(text: String, game: Option<String>) -> Result<String, Fault> {
    Ok(only_record(text, game)?.position()?.outcome().as_str().into())
}

/// The place of an outcome in JavaScript's `RESULTS`. A string would cost more than the call.
fn code(outcome: Outcome) -> u8 {
    match outcome {
        Outcome::Win(Player::A) => 0,
        Outcome::Win(Player::B) => 1,
        Outcome::Draw => 2,
        Outcome::Pending => 3,
    }
}

/// The result of a legal game of tic-tac-toe. Each move has two bits in `rows` and in `cols`.
#[wasm_bindgen(js_name = judgeClassic)]
pub fn judge_classic(rows: u32, cols: u32, count: usize) -> Option<u8> {
    let cell = |ply| Move::from((rows >> (2 * ply) & 3, cols >> (2 * ply) & 3));
    let moves: [Move; 9] = std::array::from_fn(cell);
    Some(code(Position::of_classic_game(moves.get(..count)?)?.outcome()))
}

struct Judge;

impl Job for Judge {
    type Tally = ();
    type Note = ();

    fn visit(&self, record: &Record, page: &mut Page<()>, (): &mut ()) {
        match record.judge() {
            Ok(position) => page.outcome(position.outcome()),
            Err(_) => page.line("Invalid"),
        }
    }

    fn merge((): &mut (), (): ()) {}
}

struct Lines(String);

impl Sink<()> for Lines {
    fn write(&mut self, output: &[u8], _: Vec<(Place, ())>) -> io::Result<()> {
        self.0 += &String::from_utf8_lossy(output);
        Ok(())
    }

    /// Only a path can be unreadable.
    fn unreadable(&mut self, _: io::Error) {}
}

/// A line for each game of a file.
#[wasm_bindgen(js_name = judgeAll)]
pub fn judge_all(file: Vec<u8>, game: Option<String>) -> Result<String, Fault> {
    make_room();
    let mut lines = Lines(String::new());
    reader(Input::Bytes(file), game)?.run(1, &Judge, &mut lines)?;
    Ok(lines.0)
}

#[wasm_bindgen]
pub fn finish(rows: &str, game: &str, player: &str, stones: u32) -> Result<String, Fault> {
    let rows: Vec<String> = serde_json::from_str(rows)?;
    let rows: Vec<&str> = rows.iter().map(String::as_str).collect();
    Ok(to_json(inarow::finish(game.parse()?, &rows, player.parse()?, stones.into())?))
}

#[wasm_bindgen]
pub struct Game(inarow::Game);

#[wasm_bindgen]
impl Game {
    #[wasm_bindgen(constructor)]
    pub fn new(record: String, game: Option<String>) -> Result<Game, Fault> {
        make_room();
        Ok(Game(only_record(record, game)?.game()?))
    }

    pub fn empty(game: &str) -> Result<Game, Fault> {
        make_room();
        Ok(Game(inarow::Game::new(game.parse()?)))
    }

    #[wasm_bindgen(js_name = playCell)]
    pub fn play_cell(&mut self, row: u32, col: u32) -> Result<(), Fault> {
        Ok(self.0.play((row, col))?)
    }

    /// Under gravity a move may name a column.
    fn written_move(&self, mv: &str) -> Result<Move, inarow::Error> {
        let position = self.0.position();
        match serde_json::from_str(mv) {
            Ok(name) if position.rules().has_gravity() => position.cell(name).map(Move::Place),
            _ => read_move(&position.rules(), mv),
        }
    }

    pub fn play(&mut self, mv: &str) -> Result<(), Fault> {
        Ok(self.0.play(self.written_move(mv)?)?)
    }

    pub fn name(&self, mv: &str) -> Result<String, Fault> {
        let rules = self.0.position().rules();
        Ok(self.written_move(mv)?.cell().map_or("pass".into(), |cell| rules.name(cell)))
    }

    pub fn undo(&mut self) -> String {
        to_json(self.0.undo())
    }

    /// Rows and columns in turn.
    #[wasm_bindgen(js_name = legalMoves)]
    pub fn legal_moves(&self) -> Result<Vec<u32>, Fault> {
        if self.0.position().rules().area() > MOST_LISTED {
            let message =
                format!("legal moves are listed on boards of at most {MOST_LISTED} cells");
            return Err(Fault::limit(message));
        }
        let mut numbers = Vec::with_capacity(2 * self.0.position().empty_count() as usize);
        self.0.position().each_legal_move(|cell| numbers.extend([cell.row, cell.col]));
        Ok(numbers)
    }

    pub fn stones(&self, player: &str) -> Result<String, Fault> {
        Ok(to_json(self.0.position().stones_of(player.parse()?)))
    }

    pub fn spec(&self) -> String {
        self.0.position().rules().to_string()
    }

    pub fn shape(&self) -> String {
        let rules = self.0.position().rules();
        to_json([rules.rows(), rules.cols()])
    }

    pub fn result(&self) -> u8 {
        code(self.0.position().outcome())
    }

    pub fn reason(&self) -> Option<String> {
        self.0.position().reason().map(|reason| reason.as_str().into())
    }

    pub fn turn(&self) -> Option<u8> {
        self.0.position().turn().map(|turn| code(Outcome::Win(turn)))
    }

    pub fn left(&self) -> u32 {
        self.0.position().stones_left()
    }

    pub fn line(&self) -> String {
        to_json(self.0.position().winning_line())
    }

    pub fn forbidden(&self) -> String {
        to_json(self.0.position().forbidden())
    }

    pub fn record(&self) -> String {
        to_json(&self.0)
    }

    pub fn text(&self) -> String {
        draw::text(&self.0, false)
    }
}
