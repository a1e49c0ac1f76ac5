//! Picks a move in any game: a proven one where the solvers find it in time, and else a likely one.

use crate::deepening::{Goal, MAX_DEPTH, Ranking, deepen};
use crate::estimate::{Estimate, EstimateOptions};
use crate::five::{FiveSearch, Network};
use crate::general::GeneralSearch;
use crate::memory::Memory;
use crate::released;
use inarow_game::geometry::{Point, Points, point};
use inarow_game::prelude::*;
use inarow_game::{Cell, Error, Position, Rules};
use inarow_search::Limits;
use inarow_search::control::Control;
use inarow_search::limits::{LimitsExt, check_size};
use std::fmt;
use std::ops::ControlFlow;
use std::time::Duration;

const USUAL_TIME: Duration = Duration::from_secs(1);
/// More threads than this would mostly search the same nodes.
const MOST_THREADS: usize = 256;
/// A player of any game on a board up to 32×32.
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
    chooser: released::Engine,
    memory: Memory,
}

impl Clone for Engine {
    fn clone(&self) -> Engine {
        Engine { chooser: self.chooser.clone(), memory: Memory::default() }
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.chooser.fmt(f)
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
    ///
    /// let mut position = Position::new("renju".parse()?);
    /// position.play((7, 7))?;
    /// let mut options = EstimateOptions::default();
    /// options.lines = 3;
    /// options.depth = Some(4);
    ///
    /// let mut depths = Vec::new();
    /// let mut engine = Engine::new(Engine::FULL_STRENGTH, 0);
    /// let estimate = engine.estimate(&position, &options, |so_far| depths.push(so_far.depth))?;
    /// assert_eq!(depths, [1, 2, 3, 4]);
    /// assert!(estimate.lines[0].chance >= estimate.lines[2].chance);
    /// # Ok::<(), inarow_game::Error>(())
    /// ```
    fn estimate(
        &mut self,
        position: &Position,
        options: &EstimateOptions,
        mut report: impl FnMut(&Estimate),
    ) -> Result<Estimate, Error> {
        check_size(&position.rules())?;
        let limits = match options.depth {
            Some(_) => options.limits.clone(),
            None => options.limits.or_time(USUAL_TIME),
        };
        let control = Control::new(&limits);

        let moves = root_moves(position, options.moves.as_deref());
        if moves.is_empty() {
            return Ok(Estimate::new(&Ranking::default(), &control));
        }
        let lines = options.lines.clamp(1, moves.len());
        let goal = Goal { moves: &moves, lines, depth: options.depth.unwrap_or(MAX_DEPTH) };

        self.memory.prepare(position.rules(), limits.bytes(), threads(&limits));
        let ranking = self.search(position, &control, goal, |ranking| {
            report(&Estimate::new(ranking, &control));
        });
        Ok(Estimate::new(&ranking, &control))
    }

    /// Drops the table and the history.
    fn forget(&mut self) {
        self.memory = Memory::default();
    }
}

impl Engine {
    /// The highest level. Level 1 is a beginner.
    pub const FULL_STRENGTH: u8 = 5;

    /// An engine of a level from 1 to [`Engine::FULL_STRENGTH`]. Below that, the same `seed` gives
    /// the same moves, as long as time does not run out.
    pub fn new(level: u8, seed: u64) -> Engine {
        Engine { chooser: released::Engine::new(level, seed), memory: Memory::default() }
    }

    /// A legal move, within `limits.time` and `limits.nodes`, or with neither a second; `None` if
    /// the game is over.
    pub fn choose(&mut self, position: &Position, limits: &Limits) -> Result<Option<Cell>, Error> {
        self.chooser.choose(position, limits)
    }

    fn search(
        &mut self,
        position: &Position,
        control: &Control,
        goal: Goal,
        mut report: impl FnMut(&Ranking),
    ) -> Ranking {
        let report = |ranking: &Ranking| {
            report(ranking);
            ControlFlow::Continue(())
        };
        if is_five_in_a_row(&position.rules()) {
            let mut search = FiveSearch::new(position, Network::trained());
            deepen(&mut search, &mut self.memory, control, goal, report)
        } else {
            deepen(&mut GeneralSearch::new(position), &mut self.memory, control, goal, report)
        }
    }
}

fn is_five_in_a_row(rules: &Rules) -> bool {
    rules.k() == 5 && !rules.has_long_turns()
}

fn threads(limits: &Limits) -> usize {
    limits.threads.clamp(1, MOST_THREADS)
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
