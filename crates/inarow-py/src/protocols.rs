//! Games under an opening protocol.

use crate::errors::{raise, rules};
use crate::game::{Game, Pair, pairs};
use crate::records::Record;
use inarow::{Action, Protocol, Seat};
use pyo3::prelude::*;

#[pyclass(from_py_object)]
#[derive(Clone)]
pub struct ProtocolGame(pub inarow::ProtocolGame);

/// An action as Python has it.
#[derive(IntoPyObject)]
pub enum Done {
    Cell(Pair),
    Count(u32),
    Word(String),
}

impl ProtocolGame {
    pub fn done(&self, action: Action) -> Done {
        match action {
            Action::Move(inarow::Move::Place(cell)) | Action::Offer(cell) => {
                Done::Cell((cell.row, cell.col))
            }
            Action::Count(count) => Done::Count(count),
            _ => Done::Word(action.name(&self.0.game().position().rules())),
        }
    }
}

#[derive(IntoPyObject)]
struct Due {
    seat: Option<&'static str>,
    decision: Option<&'static str>,
    prompt: Option<String>,
}

#[pymethods]
impl ProtocolGame {
    #[new]
    fn new(protocol: &str, game: Option<&str>) -> PyResult<ProtocolGame> {
        let protocol: Protocol = protocol.parse().map_err(raise)?;
        let rules = game.map_or(Ok(protocol.rules()), rules)?;
        inarow::ProtocolGame::new(rules, protocol).map(ProtocolGame).map_err(raise)
    }

    #[staticmethod]
    fn of_record(record: &Record) -> PyResult<ProtocolGame> {
        record.0.protocol_game().map(ProtocolGame).map_err(raise)
    }

    #[staticmethod]
    fn of_game(game: Game) -> ProtocolGame {
        ProtocolGame(game.0.into())
    }

    fn record(&self) -> Record {
        Record((&self.0).into())
    }

    fn game(&self) -> Game {
        Game(self.0.game().clone())
    }

    fn protocol(&self) -> Option<&'static str> {
        self.0.protocol().map(Protocol::as_str)
    }

    fn due(&self) -> Due {
        Due {
            seat: self.0.seat().map(Seat::as_str),
            decision: self.0.decision().map(|it| it.as_str()),
            prompt: self.0.prompt(),
        }
    }

    fn colours(&self) -> [(&'static str, String); 2] {
        [Seat::First, Seat::Second].map(|seat| (seat.as_str(), self.0.colour(seat).to_string()))
    }

    fn offers(&self) -> Vec<Pair> {
        pairs(self.0.offers().iter().copied())
    }

    fn actions(&self) -> Vec<(&'static str, Done)> {
        self.0.actions().into_iter().map(|(seat, it)| (seat.as_str(), self.done(it))).collect()
    }

    fn legal_actions(&self) -> Vec<Done> {
        self.0.legal_actions().into_iter().map(|action| self.done(action)).collect()
    }

    fn act(&mut self, name: &str) -> PyResult<()> {
        self.0.action(name).and_then(|action| self.0.act(action)).map_err(raise)
    }

    fn undo(&mut self) -> Option<Done> {
        self.0.undo().map(|action| self.done(action))
    }
}
