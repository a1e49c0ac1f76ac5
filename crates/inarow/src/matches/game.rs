//! One game of a match. Each starts its engines anew, so that nothing carries over to the next.

use super::entrant::{Entrant, Kind};
use super::forfeit::{Forfeit, Halt};
use super::options::MatchOptions;
use super::platform::Process;
use super::program::Program;
use crate::protocols::decide;
use crate::strategy::Strategy;
use inarow_base::limits::{Limits, LimitsExt, Watch};
use inarow_engine::Engine;
use inarow_game::prelude::*;
use inarow_game::{Cell, Error, ErrorKind, Outcome, Player};
use inarow_records::{Action, Decision, Protocol, ProtocolGame, Record, RecordEdit, Seat};
use std::sync::Arc;
use std::time::Duration;

const USUAL_TIME: Duration = Duration::from_secs(1);

pub struct Referee<'a> {
    /// By seat. The first has Black, unless an opening protocol changes that.
    pub entrants: [&'a Entrant; 2],
    pub options: &'a MatchOptions,
    pub watch: &'a Arc<Watch>,
    pub seed: u64,
}

impl<'a> Referee<'a> {
    /// The record of the game that goes on from `game`, or `None` if the match was stopped.
    pub fn play(&self, mut game: ProtocolGame) -> Result<Option<Record>, Error> {
        let ended = self.play_out(&mut game);
        let name = |seat: Seat| &self.entrants[seat as usize].name;
        let mut record = Record::from(&game);
        record.set_tag("black", name(game.holder(Player::A)));
        record.set_tag("white", name(game.holder(Player::B)));
        match (ended, game.game().position().outcome()) {
            (Ok(()), Outcome::Pending) => {
                record.set_recorded(Outcome::Draw);
                record.set_tag("termination", "length");
            }
            (Ok(()), outcome) => record.set_recorded(outcome),
            (Err((seat, Halt::Forfeit(forfeit))), _) => {
                record.set_recorded(Outcome::Win(game.colour(seat.other())));
                record.set_tag("termination", forfeit.as_str());
                record.set_tag("info", &format!("{} {forfeit}", name(seat)));
            }
            (Err((_, Halt::Stopped)), _) => return Ok(None),
            (Err((seat, Halt::Error(error))), _) => return Err(error.within(name(seat))),
        }
        Ok(Some(record))
    }

    /// A halt comes with the seat that caused it.
    fn play_out(&self, game: &mut ProtocolGame) -> Result<(), (Seat, Halt)> {
        let start = |seat| self.start(seat, game).map_err(|halt| (seat, halt));
        let mut contestants = [start(Seat::First)?, start(Seat::Second)?];

        while let Some(seat) = game.seat()
            && self.options.draw_after.is_none_or(|most| game.game().position().stones() < most)
        {
            let actions = contestants[seat as usize].decide(game).map_err(|halt| (seat, halt))?;
            // A level that was stopped has moved in haste.
            if self.watch.is_stopped() {
                return Err((seat, Halt::Stopped));
            }
            let acted = actions.into_iter().try_for_each(|action| game.act(action));
            acted.map_err(|error| (seat, Forfeit::Illegal(error.to_string()).into()))?;
        }
        Ok(())
    }

    fn start(&self, seat: Seat, game: &ProtocolGame) -> Result<Contestant<'a>, Halt> {
        let entrant = self.entrants[seat as usize];
        let mut limits = entrant.limits.or_time(USUAL_TIME);
        limits.watch = Some(Arc::clone(self.watch));
        let seed = self.seed.wrapping_add(seat as u64);

        let (level, mover) = match &entrant.kind {
            Kind::Level(level) => (*level, Mover::Engine),
            Kind::Proof(strategy) => {
                strategy.covers(game.colour(seat), game.game())?;
                (Engine::FULL_STRENGTH.into(), Mover::Proof(strategy))
            }
            Kind::Command(program, arguments) => {
                let process = Process::start(program, arguments).map_err(|error| {
                    Error::new(ErrorKind::Io, format!("it cannot be started: {error}"))
                })?;
                let (rules, tolerance) = (game.game().position().rules(), self.options.tolerance);
                let program = Program::greet(process, rules, &limits, tolerance, self.watch)?;
                (Engine::FULL_STRENGTH.into(), Mover::Program(program))
            }
        };
        Ok(Contestant { mover, engine: Engine::new(level, seed), limits, seed })
    }
}

struct Contestant<'a> {
    mover: Mover<'a>,
    /// It also makes the choices of an opening that a program cannot be asked for.
    engine: Engine,
    limits: Limits,
    seed: u64,
}

enum Mover<'a> {
    Engine,
    Proof(&'a Strategy),
    Program(Program<'a>),
}

impl Contestant<'_> {
    fn decide(&mut self, game: &ProtocolGame) -> Result<Vec<Action>, Halt> {
        match &mut self.mover {
            Mover::Proof(strategy) => Ok(vec![place(strategy.choose(game.game())?)]),
            Mover::Program(program) if !game.is_in_opening() => {
                Ok(vec![place(program.choose(game.game())?)])
            }
            Mover::Program(program) if is_swap2_request(game) => {
                swap2_actions(game.game().moves().len(), &program.swap2(game.game())?)
            }
            _ => Ok(decide(&mut self.engine, game, &self.limits, self.seed)?),
        }
    }
}

fn place(cell: Cell) -> Action {
    Action::Move(cell.into())
}

/// Whether `SWAP2BOARD` asks for what is due. A book may end between its requests.
fn is_swap2_request(game: &ProtocolGame) -> bool {
    game.protocol() == Some(Protocol::Swap2)
        && (game.game().moves().is_empty() || game.decision() != Some(Decision::Move))
}

/// What it means to answer `SWAP2BOARD` and so many `stones` with `cells`. None is `SWAP`, which
/// takes Black. At three stones the engine holds White so far, and at five Black.
fn swap2_actions(stones: usize, cells: &[Cell]) -> Result<Vec<Action>, Halt> {
    let choice = match (stones, cells.len()) {
        (0, 3) => None,
        (3, 0) | (5, 1) => Some(Action::Swap),
        (3, 1) | (5, 0) => Some(Action::Keep),
        (3, 2) => Some(Action::Add),
        (_, count) => {
            return Err(
                Forfeit::Illegal(format!("Swap2 cannot add {count} to {stones} stones")).into()
            );
        }
    };
    Ok(choice.into_iter().chain(cells.iter().copied().map(place)).collect())
}
