//! Picks a move in any game: a proven one where the searches find it in time, and else a likely one.

mod five;
mod general;

use inarow_game::prelude::*;
use inarow_game::{Cell, Error, Position, Value};
use inarow_proof::Steps;
use inarow_search::control::Control;
use inarow_search::limits::LimitsExt;
use inarow_search::limits::check_size;
use inarow_search::solver::{Problem, Solver};
use inarow_search::threat::ThreatSearch;
use inarow_search::{Limits, Threats};
use std::time::{Duration, Instant};

const USUAL_TIME: Duration = Duration::from_secs(1);
/// The exact search is tried with at most this many empty cells.
const EXACT_UP_TO: u64 = 64;
/// However small the budget, a tiny game is played perfectly.
const LEAST_EXACT_TIME: Duration = Duration::from_millis(2);
const LEAST_EXACT_NODES: u64 = 4096;

/// A player of any game on a board up to 32×32.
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

/// Shares the time and the nodes for one move among the searches.
struct Budget {
    limits: Limits,
    started: Instant,
    spent_nodes: u64,
}

impl Budget {
    fn new(limits: &Limits) -> Budget {
        Budget { limits: limits.or_time(USUAL_TIME), started: Instant::now(), spent_nodes: 0 }
    }

    /// Limits that end when `percent` of the budget is gone.
    fn until(&self, percent: u32) -> Limits {
        let time = |time: Duration| (time / 100 * percent).saturating_sub(self.started.elapsed());
        let nodes = |nodes: u64| {
            (nodes.saturating_mul(percent.into()) / 100).saturating_sub(self.spent_nodes)
        };
        let mut limits = self.limits.clone();
        limits.time = limits.time.map(time);
        limits.nodes = limits.nodes.map(nodes);
        limits
    }

    fn percent_gone(&self) -> u32 {
        let of_time =
            |time: Duration| self.started.elapsed().as_secs_f64() / time.as_secs_f64().max(1e-9);
        let of_nodes = |nodes: u64| (self.spent_nodes + 1) as f64 / nodes.max(1) as f64;
        let gone =
            self.limits.time.map_or(0.0, of_time).max(self.limits.nodes.map_or(0.0, of_nodes));
        (100.0 * gone) as u32
    }

    /// Runs a search for at most `nodes` nodes, and until `percent` of the budget is gone.
    fn spend<T>(&mut self, percent: u32, nodes: u64, search: impl FnOnce(&Control) -> T) -> T {
        let control = Control::new(&self.until(percent));
        control.allow(nodes);
        let found = search(&control);
        self.spent_nodes += control.nodes();
        found
    }

    /// The first move of a win by threats for the side to move.
    fn threat_win(
        &mut self,
        position: &Position,
        kind: Threats,
        percent: u32,
        nodes: u64,
    ) -> Option<Cell> {
        let (attacker, bytes) = (position.turn()?, self.limits.bytes() / 2);
        self.spend(percent, nodes, |control| {
            let search = ThreatSearch { position, attacker, control, steps: &Steps::off(), bytes };
            search.find_likely(kind).ok()??.line.first().copied()
        })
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

    /// A legal move, within `limits.time` and `limits.nodes`, or with neither a second; `None` if
    /// the game is over.
    pub fn choose(&mut self, position: &Position, limits: &Limits) -> Result<Option<Cell>, Error> {
        check_size(&position.rules())?;
        let mut budget = Budget::new(limits);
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
            self.proven_move(position, &mut budget)
                .unwrap_or_else(|| self.likely_move(position, moves, &mut budget)),
        ))
    }

    fn proven_move(&self, position: &Position, budget: &mut Budget) -> Option<Cell> {
        let mover = position.turn()?;
        if self.level == Engine::FULL_STRENGTH
            && position.rules().area() - position.stones() <= EXACT_UP_TO
        {
            let mut limits = budget.until(55);
            limits.time = limits.time.map(|time| time.max(LEAST_EXACT_TIME));
            limits.nodes = limits.nodes.map(|nodes| nodes.max(LEAST_EXACT_NODES));
            let mut problem = [Problem::new(position.clone())];
            let mut solver = Solver::new(position, &limits, false);
            solver.settle(&mut problem, u64::MAX);
            budget.spent_nodes += solver.control.nodes();
            return problem[0]
                .best()
                .filter(|_| matches!(problem[0].value(mover), Value::Win | Value::Draw));
        }
        let (kind, nodes) = match self.level {
            ..=2 => return None,
            3 => (Threats::Vcf, 1000),
            4 => (Threats::Vct, 5000),
            _ => (Threats::Vct, u64::MAX),
        };
        budget.threat_win(position, kind, 14, nodes)
    }

    fn likely_move(&self, position: &Position, mut moves: Vec<Cell>, budget: &mut Budget) -> Cell {
        let rules = position.rules();
        let mut chooser: Box<dyn Chooser> = match rules.k() == 5 && !rules.has_long_turns() {
            true => Box::new(five::Search::new(
                position,
                five::Tables::trained(),
                budget.limits.bytes() / 4,
            )),
            false => Box::new(general::Search::new(position)),
        };
        let nodes = [1, 1, 1000, 20_000, u64::MAX][usize::from(self.level) - 1];
        let mut choice = budget.spend(78, nodes, |control| chooser.best(&moves, control));
        // A move that loses to a sequence of threats is dropped, while time and other moves remain.
        let opponent = position.mover().other();
        while self.level == Engine::FULL_STRENGTH && moves.len() > 1 && budget.percent_gone() < 94 {
            let after = position.after(choice);
            let halfway = (budget.percent_gone() + 100) / 2;
            if after.turn() != Some(opponent)
                || budget.threat_win(&after, Threats::Vct, halfway, u64::MAX).is_none()
            {
                break;
            }
            moves.retain(|&cell| cell != choice);
            let percent = (3 * budget.percent_gone() + 95) / 4;
            choice = budget.spend(percent, nodes, |control| chooser.best(&moves, control));
        }
        choice
    }
}
