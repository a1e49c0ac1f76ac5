//! Asks whether a player can force a win: exactly under gravity or where few cells are empty, and
//! else by threats and quiet moves.

use crate::sieve::{Sifted, sift, sift_exactly};
use crate::solve::advisers;
use crate::win::likely_win;
use inarow_game::prelude::*;
use inarow_game::{Cell, Player, Position, Value};
use inarow_search::Limits;
use inarow_search::control::{Control, Stopped};
use inarow_search::limits::LimitsExt;
use inarow_search::solver::{Problem, Solver};

/// Positions with so few empty cells are solved exactly. A review asks many questions, so this is
/// where most take milliseconds, well below what one long search can do.
const EXACT_UP_TO: u64 = 36;

/// Whether one player can force a win in one position.
#[derive(Clone, Default, PartialEq)]
pub enum Answer {
    Wins(Vec<Cell>),
    Cannot,
    NoThreats,
    #[default]
    Open,
}

pub fn is_exact(position: &Position) -> bool {
    position.empty_count() <= EXACT_UP_TO || position.rules().has_gravity()
}

/// The likely threats of `attacker`, or the result if the game is over.
pub fn by_threats(
    position: &Position,
    attacker: Player,
    control: &Control,
    bytes: usize,
) -> Answer {
    match likely_win(position, attacker, control, bytes) {
        Ok(Some(line)) => Answer::Wins(line),
        Ok(None) if position.turn().is_none() => Answer::Cannot,
        Ok(None) => Answer::NoThreats,
        Err(Stopped) => Answer::Open,
    }
}

pub struct Prover {
    /// Shared by the positions that are solved exactly.
    solver: Option<Solver>,
    /// Shared by the searches for wins with quiet moves.
    advised: Solver,
}

impl Prover {
    /// A prover for the positions of one game, in the order of play.
    pub fn new(positions: &[Position], limits: &Limits) -> Prover {
        let root = positions.iter().find(|position| is_exact(position));
        Prover {
            solver: root.map(|root| Solver::new(root, limits, None, false)),
            advised: Solver::new(&positions[0], limits, advisers(), false),
        }
    }

    /// The line of a win that may need quiet moves.
    pub fn quiet_win(
        &mut self,
        position: &Position,
        attacker: Player,
        limits: &Limits,
    ) -> Option<Vec<Cell>> {
        let mut problem = Problem::new(position.clone());
        self.advised.restart(limits);
        let wins = self.advised.pursue(&mut problem, attacker, u64::MAX);
        wins.then(|| self.advised.variation(&problem))
    }

    /// A win that is found exactly is then played out within `for_variation`.
    pub fn ask(
        &mut self,
        position: &Position,
        attacker: Player,
        limits: &Limits,
        for_variation: impl FnOnce() -> Limits,
    ) -> Answer {
        let Some(solver) = self.solver_for(position, limits) else {
            return by_threats(position, attacker, &Control::new(limits), limits.bytes());
        };
        let mut problem = Problem::new(position.clone());
        match solver.decide(&mut problem, attacker, u64::MAX) {
            Some(true) => {
                solver.restart(&for_variation());
                Answer::Wins(solver.variation(&problem))
            }
            Some(false) => Answer::Cannot,
            None => Answer::Open,
        }
    }

    /// Which of `moves` get the side to move at least `wanted`, a win or a draw. Where only threats
    /// are searched, a move that leaves the opponent no win by them counts as a draw.
    pub fn sift(
        &mut self,
        position: &Position,
        moves: &[Cell],
        wanted: Value,
        limits: &Limits,
    ) -> Sifted {
        let to_win = wanted == Value::Win;
        let attacker = if to_win { position.mover() } else { position.mover().other() };

        let Some(solver) = self.solver_for(position, limits) else {
            let control = Control::new(limits);
            return sift(moves, &control, |cell| {
                let win = likely_win(&position.after(cell), attacker, &control, limits.bytes())?;
                Ok(win.is_some() == to_win)
            });
        };

        sift_exactly(solver, position, moves, wanted)
    }

    fn solver_for(&mut self, position: &Position, limits: &Limits) -> Option<&mut Solver> {
        let solver = self.solver.as_mut().filter(|_| is_exact(position))?;
        solver.restart(limits);
        Some(solver)
    }
}
