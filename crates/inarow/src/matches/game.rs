//! One game of a match. Each starts its engines anew, so that nothing carries over to the next.

use super::entrant::{Entrant, Kind};
use super::forfeit::{Forfeit, Halt};
use super::options::MatchOptions;
use super::platform::Process;
use super::program::Program;
use inarow_base::limits::{Limits, LimitsExt, Watch};
use inarow_engine::Engine;
use inarow_game::prelude::*;
use inarow_game::{Cell, Error, ErrorKind, Game, Outcome, Player, Rules};
use inarow_records::{Record, RecordEdit};
use std::sync::Arc;
use std::time::Duration;

const USUAL_TIME: Duration = Duration::from_secs(1);

enum Seat<'a> {
    Level(Box<Engine>, Limits),
    Program(Program<'a>),
}

impl Seat<'_> {
    fn choose(&mut self, game: &Game) -> Result<Cell, Halt> {
        match self {
            Seat::Level(engine, limits) => {
                engine.choose(game.position(), limits)?.ok_or(Halt::Stopped)
            }
            Seat::Program(program) => program.choose(game),
        }
    }
}

pub struct Referee<'a> {
    /// Black and White.
    pub entrants: [&'a Entrant; 2],
    pub options: &'a MatchOptions,
    pub watch: &'a Arc<Watch>,
    pub seed: u64,
}

impl<'a> Referee<'a> {
    /// The record of the game that goes on from `game`, or `None` if the match was stopped.
    pub fn play(&self, mut game: Game) -> Result<Option<Record>, Error> {
        let ended = self.play_out(&mut game);
        let mut record = Record::from(&game);
        record.set_tag("black", &self.entrants[0].name);
        record.set_tag("white", &self.entrants[1].name);
        match (ended, game.position().outcome()) {
            (Ok(()), Outcome::Pending) => {
                record.set_recorded(Outcome::Draw);
                record.set_tag("termination", "length");
            }
            (Ok(()), outcome) => record.set_recorded(outcome),
            (Err((player, Halt::Forfeit(forfeit))), _) => {
                record.set_recorded(Outcome::Win(player.other()));
                record.set_tag("termination", forfeit.as_str());
                record
                    .set_tag("info", &format!("{} {forfeit}", self.entrants[player.index()].name));
            }
            (Err((_, Halt::Stopped)), _) => return Ok(None),
            (Err((player, Halt::Error(error))), _) => {
                return Err(error.within(&self.entrants[player.index()].name));
            }
        }
        Ok(Some(record))
    }

    /// A halt comes with the side that caused it.
    fn play_out(&self, game: &mut Game) -> Result<(), (Player, Halt)> {
        let rules = game.position().rules();
        let seat = |player| self.seat(player, rules).map_err(|halt| (player, halt));
        let mut seats = [seat(Player::A)?, seat(Player::B)?];

        while let Some(mover) = game.position().turn()
            && self.options.draw_after.is_none_or(|most| game.position().stones() < most)
        {
            let cell = seats[mover.index()].choose(game).map_err(|halt| (mover, halt))?;
            // A level that was stopped has moved in haste.
            if self.watch.is_stopped() {
                return Err((mover, Halt::Stopped));
            }
            game.play(cell).map_err(|error| (mover, Forfeit::Illegal(error.to_string()).into()))?;
        }
        Ok(())
    }

    fn seat(&self, player: Player, rules: Rules) -> Result<Seat<'a>, Halt> {
        let entrant = self.entrants[player.index()];
        let mut limits = entrant.limits.or_time(USUAL_TIME);
        limits.watch = Some(Arc::clone(self.watch));
        Ok(match &entrant.kind {
            Kind::Level(level) => {
                let seed = self.seed.wrapping_add(player.index() as u64);
                Seat::Level(Box::new(Engine::new(*level, seed)), limits)
            }
            Kind::Command(program, arguments) => {
                let process = Process::start(program, arguments).map_err(|error| {
                    Error::new(ErrorKind::Io, format!("it cannot be started: {error}"))
                })?;
                let tolerance = self.options.tolerance;
                Seat::Program(Program::greet(process, rules, &limits, tolerance, self.watch)?)
            }
        })
    }
}
