//! Picks a move in any game: a proven one where the solvers find it in time, and else a likely one.

use crate::context::Line;
use crate::deepening::{Goal, MAX_DEPTH, Ranking, deepen};
use crate::estimate::{Estimate, EstimateOptions};
use crate::general::GeneralSearch;
use crate::level::{self, Skill};
use crate::memory::Memory;
use crate::nnue::{Family, Kind, Network, NetworkSearch};
use crate::score::{Score, is_decided};
use inarow_base::budget::Budget;
use inarow_base::limits::LimitsExt;
use inarow_base::portable;
use inarow_game::geometry::{Point, Points, cell, point};
use inarow_game::prelude::*;
use inarow_game::{Cell, Error, Position, Rules, Value};
use inarow_search::solver::{Id, Question, Scope, Solver, is_solvable};
use inarow_search::{Limits, check_size, openings};
use std::fmt;
use std::ops::ControlFlow;
use std::time::Duration;

const USUAL_TIME: Duration = Duration::from_secs(1);
/// More threads than this would mostly search the same nodes.
const MOST_THREADS: usize = 256;

/// So that their games differ, the levels below full strength draw their first stones
/// from so many best moves, as far as their scores lie within the margin.
const VARIED_CHOICES: usize = 6;
const VARIED_STONES: u64 = 8;
const VARIED_MARGIN: Score = 100;

/// Where the exact search has a chance, it gets this much of the budget.
const EXACT_PERCENT: u32 = 55;
/// Under gravity it is worth far more than the evaluation.
const GRAVITY_PERCENT: u32 = 88;
/// However small the budget, a tiny game is played perfectly.
const LEAST_EXACT_TIME: Duration = Duration::from_millis(2);
const LEAST_EXACT_NODES: u64 = 4096;

/// To choose among moves that the opening table finds equal.
const GLANCE_NODES: u64 = 20_000;

/// On a larger board the first stone goes to the centre with no search.
const CENTRE_ABOVE: u64 = 64;

/// With this much of the budget gone, there is too little left to find another move.
const LAST_PERCENT: u32 = 97;

/// The percentages of the budget that the threat solver may take from alpha-beta.
struct Shares {
    /// To look for a win first.
    threats: u32,
    /// To see afterwards whether the chosen move loses.
    safety: u32,
}

impl Shares {
    /// The search for five in a row finds most threats by itself, and the general one needs help.
    /// Under gravity there is none.
    fn of(rules: &Rules) -> Shares {
        if Family::of(rules) == Some(Family::Five) || rules.has_gravity() {
            Shares { threats: 5, safety: 0 }
        } else {
            Shares { threats: 14, safety: 22 }
        }
    }
}

/// A player of any game on a board up to 32×32. At full strength it keeps what it has learnt from
/// move to move; a clone starts without that.
///
/// ```
/// # mod inarow { pub use inarow_game::*; pub use inarow_search::*; pub use inarow_engine::*; }
/// use inarow::{Cell, Engine, Limits, Position, Rules};
///
/// let mut position = Position::new(Rules::default());
/// position.play((0, 0))?;
/// let reply = Engine::new(Engine::FULL_STRENGTH, 7).choose(&position, &Limits::default())?;
/// assert_eq!(reply, Some(Cell::new(1, 1)));
/// # Ok::<(), inarow::Error>(())
/// ```
pub struct Engine {
    level: f64,
    random: fastrand::Rng,
    memory: Memory,
    /// That of the last move. Under gravity it keeps its table.
    solver: Option<Solver>,
}

impl Clone for Engine {
    fn clone(&self) -> Engine {
        Engine { random: self.random.clone(), ..Engine::new(self.level, 0) }
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine").field("level", &self.level).finish_non_exhaustive()
    }
}

/// What the crates of this workspace need beyond the public API.
#[easy_ext::ext(EngineExt)]
pub impl Engine {
    /// The best moves by alpha-beta search alone, whatever the level. `report` gets each depth as it
    /// is finished, on the caller's thread. The first depth is finished whatever the limits.
    ///
    /// The table and the history last until the rules change, so related positions help each other.
    /// On one thread and without a time, the same calls on a new engine give the same answers.
    ///
    /// ```
    /// use inarow_engine::{Engine, EngineExt, EstimateOptions};
    /// use inarow_game::Position;
    /// use inarow_base::{budget::Budget, limits::Limits};
    ///
    /// let mut position = Position::new("renju".parse()?);
    /// position.play((7, 7))?;
    /// let mut options = EstimateOptions::default();
    /// options.lines = 3;
    /// options.depth = Some(4);
    ///
    /// let mut depths = Vec::new();
    /// let mut engine = Engine::new(Engine::FULL_STRENGTH, 0);
    /// let budget = Budget::new(&Limits::default());
    /// let estimate = engine.estimate(&position, &options, &budget, |so_far| depths.push(so_far.depth))?;
    /// assert_eq!(depths, [1, 2, 3, 4]);
    /// assert!(estimate.lines[0].chance >= estimate.lines[2].chance);
    /// # Ok::<(), inarow_game::Error>(())
    /// ```
    fn estimate(
        &mut self,
        position: &Position,
        options: &EstimateOptions,
        budget: &Budget,
        mut report: impl FnMut(&Estimate),
    ) -> Result<Estimate, Error> {
        check_size(&position.rules())?;
        let budget = budget.rest().with_threads(MOST_THREADS);
        let rules = &position.rules();

        let moves = root_moves(position, options.moves.as_deref());
        if moves.is_empty() {
            return Ok(Estimate::new(&Ranking::default(), &budget, rules));
        }
        let lines = options.lines.clamp(1, moves.len());
        let goal = Goal { moves: &moves, lines, depth: options.depth.unwrap_or(MAX_DEPTH) };

        self.memory.prepare(position.rules(), budget.bytes, budget.threads);
        let ranking = self.search(position, &budget, goal, |ranking| {
            report(&Estimate::new(ranking, &budget, rules));
        });
        Ok(Estimate::new(&ranking, &budget, rules))
    }

    /// Drops the table and the history.
    fn forget(&mut self) {
        (self.memory, self.solver) = Default::default();
    }
}

impl Engine {
    /// The highest level. Level 1 is a beginner.
    pub const FULL_STRENGTH: u8 = level::FULL_STRENGTH;

    /// An engine of a level from 1 to [`Engine::FULL_STRENGTH`], in halves such as 2.5. Below that,
    /// the same `seed` gives the same moves, as long as time does not run out.
    pub fn new(level: impl Into<f64>, seed: u64) -> Engine {
        Engine {
            level: level::nearest(level.into()),
            random: fastrand::Rng::with_seed(seed),
            memory: Memory::default(),
            solver: None,
        }
    }

    /// A legal move, within `limits.time` and `limits.nodes`, or with neither a second; `None` if
    /// the game is over. Only full strength uses more than one of `limits.threads`.
    pub fn choose(&mut self, position: &Position, limits: &Limits) -> Result<Option<Cell>, Error> {
        check_size(&position.rules())?;
        let mut budget = Budget::new(&limits.or_time(USUAL_TIME)).with_threads(MOST_THREADS);
        if position.turn().is_none() {
            return Ok(None);
        }
        let mut moves = self.moves_in_question(position);
        let best = self.is_at_full_strength().then(|| openings::best_moves(position)).flatten();
        best.iter().for_each(|best| moves.retain(|cell| best.contains(cell)));
        if let [only] = moves[..] {
            return Ok(Some(only));
        }

        if !self.is_at_full_strength() {
            self.forget();
            budget.threads = 1;
        }
        // The solver gets the other half.
        budget.bytes /= 2;
        self.memory.prepare(position.rules(), budget.bytes, budget.threads);
        if best.is_some() {
            let glance = budget.with_nodes(GLANCE_NODES);
            return Ok(Some(self.likely_move(position, &moves, &glance)));
        }
        let solved = self.solvers_move(position, &budget);
        Ok(Some(solved.unwrap_or_else(|| self.likely_move(position, &moves, &budget))))
    }

    fn is_at_full_strength(&self) -> bool {
        self.level == f64::from(Engine::FULL_STRENGTH)
    }

    /// The moves that are left to choose from at a glance, in random order.
    fn moves_in_question(&mut self, position: &Position) -> Vec<Cell> {
        let mover = position.mover();
        let mut moves: Vec<Cell> = position.legal_moves().collect();
        portable::shuffle(&mut self.random, &mut moves);
        if let Some(&win) = moves.iter().find(|&&cell| position.wins_at(cell, mover)) {
            return vec![win];
        } else if position.stones() == 0 && position.rules().area() > CENTRE_ABOVE {
            return position.central_move().into_iter().collect();
        }

        let threat = position.playable_cells().find(|&cell| position.wins_at(cell, mover.other()));
        let mut blocks = threat.map_or(Vec::new(), |threat| position.defences(threat));
        blocks.retain(|cell| moves.contains(cell));
        let must_block = !blocks.is_empty() && position.stones_left() == 1;

        // A beginner overlooks some threats, and the low levels see only some of the board.
        if must_block && (self.level > 1.0 || self.random.bool()) {
            return blocks;
        }
        let sight = Skill::of(self.level, &position.rules()).sight;
        moves.truncate(
            (moves.len() * sight + portable::below(&mut self.random, 100)).max(100) / 100,
        );
        moves
    }

    /// A move that is proven to win or to draw, or else under gravity the solver's guess.
    fn solvers_move(&mut self, position: &Position, budget: &Budget) -> Option<Cell> {
        let (rules, mover) = (position.rules(), position.mover());
        let for_threats = |nodes| budget.until(Shares::of(&rules).threats).with_nodes(nodes);
        let (question, part) = match self.level {
            ..3.0 => return None,
            ..5.0 if rules.has_gravity() => {
                let nodes = Skill::of(self.level, &rules).nodes;
                (
                    Question::value(Id::ROOT, Scope::All),
                    budget.until(GRAVITY_PERCENT).with_nodes(nodes),
                )
            }
            ..4.0 => (Question::win(Id::ROOT, mover, Scope::Fours), for_threats(1000)),
            ..5.0 => (Question::win(Id::ROOT, mover, Scope::LikelyThreats), for_threats(5000)),
            _ if is_solvable(position) => {
                let part =
                    budget.until(if rules.has_gravity() { GRAVITY_PERCENT } else { EXACT_PERCENT });
                (
                    Question::value(Id::ROOT, Scope::All),
                    part.at_least(LEAST_EXACT_TIME, LEAST_EXACT_NODES),
                )
            }
            _ => (Question::win(Id::ROOT, mover, Scope::LikelyThreats), for_threats(u64::MAX)),
        };
        let may_guess = self.is_at_full_strength();
        let solver = Solver::renew(&mut self.solver, position, || None, budget.bytes);
        solver.answer(&[question], &part);
        match solver[Id::ROOT].value(mover) {
            Value::Win | Value::Draw => solver[Id::ROOT].best(),
            Value::Unknown if may_guess => solver.guess(Id::ROOT),
            _ => None,
        }
    }

    /// Whether the opponent is found to win by threats after `choice`, in half of the budget left.
    fn loses_to_threats(&mut self, choice: Cell, budget: &Budget) -> bool {
        let Some(solver) = &mut self.solver else { return false };
        let (opponent, after) =
            (solver[Id::ROOT].position.mover().other(), solver.after(Id::ROOT, choice));
        if solver[after].position.turn() != Some(opponent) {
            return false;
        }
        let halfway = budget.until((budget.percent_gone() + 100) / 2);
        solver.answer(&[Question::win(after, opponent, Scope::LikelyThreats)], &halfway);
        // In a lost position no other move is better.
        solver[after].winner() == Some(opponent) && solver[Id::ROOT].winner().is_none()
    }

    fn likely_move(&mut self, position: &Position, moves: &[Cell], budget: &Budget) -> Cell {
        let mut moves: Vec<Point> = moves.iter().copied().map(point).collect();
        let nodes = Skill::of(self.level, &position.rules()).nodes;
        let safety = Shares::of(&position.rules()).safety;
        let is_careful = self.is_at_full_strength() && safety > 0;
        let mut percent = 100 - safety;

        let varies = !self.is_at_full_strength() && position.stones() < VARIED_STONES;
        let lines = if varies { VARIED_CHOICES.min(moves.len()) } else { 1 };

        // A move that loses to a sequence of threats is dropped, while time and other moves remain.
        loop {
            let goal = Goal { moves: &moves, lines, depth: MAX_DEPTH };
            let part = budget.until(percent).with_nodes(nodes.saturating_mul(lines as u64));
            let ranking = self.search(position, &part, goal, |_| {});
            let line = self.any_of_the_best(ranking.lines);
            let choice = line.variation[0];

            let is_final = !is_careful
                || moves.len() == 1
                || is_decided(line.score)
                || budget.percent_gone() >= LAST_PERCENT;
            if is_final || !self.loses_to_threats(cell(choice), budget) {
                return cell(choice);
            }
            moves.retain(|&point| point != choice);
            percent = (2 * budget.percent_gone() + 100) / 3;
        }
    }

    fn any_of_the_best(&mut self, mut lines: Vec<Line>) -> Line {
        let best = lines[0].score;
        let margin = if is_decided(best) { 0 } else { VARIED_MARGIN };
        lines.retain(|line| line.score >= best - margin);
        lines.swap_remove(portable::below(&mut self.random, lines.len()))
    }

    fn search(
        &mut self,
        position: &Position,
        budget: &Budget,
        goal: Goal,
        mut report: impl FnMut(&Ranking),
    ) -> Ranking {
        let report = |ranking: &Ranking| {
            report(ranking);
            ControlFlow::Continue(())
        };
        if let Some(family) = Family::of(&position.rules()) {
            let mut search = NetworkSearch::new(position, Network::trained(Kind::Odds(family)));
            deepen(&mut search, &mut self.memory, budget, goal, report)
        } else {
            deepen(&mut GeneralSearch::new(position), &mut self.memory, budget, goal, report)
        }
    }
}

/// The legal moves among `only`, from the centre outwards, so that a tie goes to the more central.
fn root_moves(position: &Position, only: Option<&[Cell]>) -> Vec<Point> {
    let rules = position.rules();
    let mut moves: Vec<Cell> = position.legal_moves().collect();
    if let Some(only) = only {
        let on_board = only.iter().filter(|&&cell| rules.contains(cell));
        let only: Points = on_board.map(|&cell| usize::from(point(cell))).collect();
        moves.retain(|&cell| only.has(point(cell).into()));
    }

    let off_centre = |at: u32, size: u32| (2 * at + 1).abs_diff(size).pow(2);
    moves.sort_by_key(|cell| {
        off_centre(cell.row, rules.rows()) + off_centre(cell.col, rules.cols())
    });
    moves.into_iter().map(point).collect()
}
