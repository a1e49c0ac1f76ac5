//! Picks a move in any game: a proven one where the searches find it in time, and else a likely one.

pub(crate) mod five;
mod general;

use crate::proof::Steps;
use crate::search::solver::{Inquiry, Solver};
use crate::search::threat::Hunt;
use crate::search::{Control, check_size};
use crate::{Cell, Error, Limits, Position, Threats, Value};
use std::time::{Duration, Instant};

const USUAL_TIME: Duration = Duration::from_secs(1);
/// The exact search is tried with at most this many empty cells.
const EXACT_UP_TO: u64 = 64;

/// A player of any game on a board up to 32×32.
///
/// ```
/// use inarow::{Cell, Engine, Limits, Position, Rules};
///
/// let mut position = Position::new(Rules::default());
/// position.play((0, 0))?;
/// let reply = Engine::new(Engine::FULL_STRENGTH, 7).choose(&position, &Limits::default())?;
/// assert_eq!(reply, Some(Cell::new(1, 1)));
/// # Ok::<(), inarow::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Engine {
    level: u8,
    random: fastrand::Rng,
}

/// A search with an evaluation.
trait Chooser {
    /// The best of `moves` so far as `control` lets it see. Earlier moves win ties.
    fn best(&mut self, moves: &[Cell], control: &Control) -> Cell;
}

/// Shares the time for one move among the searches.
struct Clock<'a> {
    limits: &'a Limits,
    started: Instant,
    time: Duration,
}

impl Clock<'_> {
    /// Limits that end when `percent` of the time is gone.
    fn until(&self, percent: u32) -> Limits {
        Limits {
            time: Some((self.time / 100 * percent).saturating_sub(self.started.elapsed())),
            ..self.limits.clone()
        }
    }

    fn percent_gone(&self) -> u32 {
        (100.0 * self.started.elapsed().as_secs_f64() / self.time.as_secs_f64().max(1e-9)) as u32
    }
}

impl Engine {
    /// The highest level. Level 1 is a beginner.
    pub const FULL_STRENGTH: u8 = 5;

    /// An engine of a level from 1 to [`Engine::FULL_STRENGTH`]. Below that, the same `seed` gives
    /// the same moves, as long as time does not run out.
    pub fn new(level: u8, seed: u64) -> Engine {
        Engine {
            level: level.clamp(1, Engine::FULL_STRENGTH),
            random: fastrand::Rng::with_seed(seed),
        }
    }

    /// A legal move, within `limits.time` (by default a second); `None` if the game is over.
    pub fn choose(&mut self, position: &Position, limits: &Limits) -> Result<Option<Cell>, Error> {
        check_size(&position.rules())?;
        let clock =
            Clock { limits, started: Instant::now(), time: limits.time.unwrap_or(USUAL_TIME) };
        let Some(mover) = position.turn() else { return Ok(None) };
        let mut moves: Vec<Cell> = position.legal_moves().collect();
        self.random.shuffle(&mut moves);
        if let Some(&win) = moves.iter().find(|&&cell| position.wins_at(cell, mover)) {
            return Ok(Some(win));
        } else if position.stones() == 0 && position.rules().area() > EXACT_UP_TO {
            return Ok(position.central_move());
        }
        let threat = position.empty_cells().find(|&cell| position.wins_at(cell, mover.other()));
        let blocks: Vec<Cell> = threat
            .into_iter()
            .flat_map(|threat| position.defences(threat))
            .filter(|cell| moves.contains(cell))
            .collect();
        // A beginner overlooks some threats, and sees only some of the board.
        if !blocks.is_empty()
            && position.stones_left() == 1
            && (self.level > 1 || self.random.bool())
        {
            moves = blocks;
        } else if self.level == 1 {
            moves.truncate(moves.len().div_ceil(4));
        }
        if moves.len() == 1 {
            return Ok(Some(moves[0]));
        }
        Ok(Some(
            self.proven_move(position, &clock)
                .unwrap_or_else(|| self.likely_move(position, moves, &clock)),
        ))
    }

    fn proven_move(&self, position: &Position, clock: &Clock) -> Option<Cell> {
        let mover = position.turn()?;
        if self.level == Engine::FULL_STRENGTH
            && position.rules().area() - position.stones() <= EXACT_UP_TO
        {
            // However short the time, a tiny game is played perfectly.
            let mut limits = clock.until(55);
            limits.time = limits.time.max(Some(Duration::from_millis(2)));
            let mut inquiry = [Inquiry::new(position.clone())];
            Solver::new(position, &limits, false).settle(&mut inquiry, u64::MAX);
            return inquiry[0]
                .best()
                .filter(|_| matches!(inquiry[0].value(mover), Value::Win | Value::Draw));
        }
        let (kind, nodes) = match self.level {
            ..=2 => return None,
            3 => (Threats::Vcf, 1000),
            4 => (Threats::Vct, 5000),
            _ => (Threats::Vct, u64::MAX),
        };
        threat_win(position, mover, kind, nodes, &clock.until(14))?.first().copied()
    }

    fn likely_move(&self, position: &Position, mut moves: Vec<Cell>, clock: &Clock) -> Cell {
        let rules = position.rules();
        let mut chooser: Box<dyn Chooser> = match rules.k() == 5 && !rules.has_long_turns() {
            true => Box::new(five::Search::new(
                position,
                five::Tables::trained(),
                clock.limits.bytes() / 4,
            )),
            false => Box::new(general::Search::new(position)),
        };
        let mut best = |moves: &[Cell], percent| {
            let control = Control::new(&clock.until(percent));
            control.allow([1, 1, 1000, 20_000, u64::MAX][usize::from(self.level) - 1]);
            chooser.best(moves, &control)
        };
        let mut choice = best(&moves, 78);
        // A move that loses to a sequence of threats is dropped, while time and other moves remain.
        let opponent = position.state.turn.player.other();
        while self.level == Engine::FULL_STRENGTH && moves.len() > 1 && clock.percent_gone() < 94 {
            let after = position.after(choice);
            let halfway = |to: u32| (clock.percent_gone() + to) / 2;
            if after.turn() != Some(opponent)
                || threat_win(&after, opponent, Threats::Vct, u64::MAX, &clock.until(halfway(100)))
                    .is_none()
            {
                break;
            }
            moves.retain(|&cell| cell != choice);
            choice = best(&moves, (3 * clock.percent_gone() + 95) / 4);
        }
        choice
    }
}

fn threat_win(
    position: &Position,
    attacker: crate::Player,
    kind: Threats,
    nodes: u64,
    limits: &Limits,
) -> Option<Vec<Cell>> {
    let control = Control::new(limits);
    control.allow(nodes);
    let hunt = Hunt {
        position,
        attacker,
        control: &control,
        steps: &Steps::off(),
        bytes: limits.bytes() / 2,
    };
    Some(hunt.run(kind, false).ok()??.line)
}
