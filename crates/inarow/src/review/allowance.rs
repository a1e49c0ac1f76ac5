//! How much each search of a review may take.

use inarow_engine::Budget;
use inarow_game::Game;
use inarow_search::Limits;
use std::time::Duration;

/// The budget of a game: this much, or so much for each move if that is more.
const GAME_TIME: Duration = Duration::from_secs(2);
const MOVE_TIME: Duration = Duration::from_millis(25);
/// On a board of so few cells most positions can be solved, and that is worth waiting for.
const SMALL_BOARD: u64 = 64;
const SMALL_BOARD_TIME: Duration = Duration::from_secs(10);

pub struct Allowance {
    limits: Limits,
    /// `None` if the caller's limits hold for each question.
    budget: Option<Budget>,
    /// How much of the budget is gone, in percent, when the stage at hand has to end.
    stage_end: u32,
}

impl Allowance {
    pub fn new(game: &Game, limits: &Limits) -> Allowance {
        let is_small = game.position().rules().area() <= SMALL_BOARD;
        let least = if is_small { SMALL_BOARD_TIME } else { GAME_TIME };
        let moves = u32::try_from(game.moves().len()).unwrap_or(u32::MAX);
        let mut for_game = limits.clone();
        for_game.time = Some(least.max(MOVE_TIME.saturating_mul(moves)));

        let has_limits = limits.time.is_some() || limits.nodes.is_some();
        let budget = (!has_limits).then(|| Budget::new(for_game));
        Allowance { limits: limits.clone(), budget, stage_end: 0 }
    }

    /// Starts a stage, which ends when `percent` of the budget is gone.
    pub fn until(&mut self, percent: u32) -> &Allowance {
        self.stage_end = percent;
        self
    }

    /// Whether a question that stayed open may be asked again with more time.
    pub fn allows_retries(&self) -> bool {
        self.budget.is_some()
    }

    /// Whether the stage is over, or the user has asked to stop.
    pub fn is_spent(&self) -> bool {
        self.limits.watch.as_ref().is_some_and(|watch| watch.is_stopped())
            || self.budget.as_ref().is_some_and(|budget| budget.percent_gone() >= self.stage_end)
    }

    /// The limits of a question that deserves `time` of the budget.
    pub fn question(&self, time: Duration) -> Limits {
        let Some(budget) = &self.budget else { return self.limits.clone() };
        let mut limits = budget.until(self.stage_end);
        limits.time = limits.time.map(|left| left.min(time));
        limits
    }

    /// The limits for writing out a win that is already proven, which may outlast the stage.
    pub fn variation(&self) -> Limits {
        self.budget.as_ref().map_or(self.limits.clone(), |budget| budget.until(100))
    }

    /// The limits of a search by the engine, which would never end by itself.
    pub fn look(&self, nodes: u64) -> Limits {
        let mut limits = self.question(Duration::MAX);
        limits.nodes = Some(limits.nodes.map_or(nodes, |most| most.min(nodes)));
        limits.threads = 1;
        limits
    }
}
