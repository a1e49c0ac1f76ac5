//! A hard position that is not proven yet, and what it is likely to cost.
//!
//! A *cost* is a guess at the work that is left. It is the least among the attacker's moves, and adds
//! up over the defender's. A proven position leaves only its step behind, so the tree stays small.
//!
//! A checkpoint holds these types as they are: a change to their fields needs a new version of it.

use super::library::Proven;
use super::tuning::*;
use inarow_game::geometry::Point;
use inarow_proof::Step;
use serde::{Deserialize, Serialize};

/// The cost of a position in which this search cannot win.
pub const REFUTED: f32 = f32::INFINITY;
/// The cost of one whose moves so far are refuted, while others are left to think of.
const HOPELESS: f32 = 1e14;

/// The attacker is to move.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Attack {
    /// The reply that leads here.
    pub point: Point,
    pub cost: f32,
    pub work: f32,
    pub thought: Thought,
    pub moves: Vec<Defence>,
    #[serde(skip)]
    pub is_busy: bool,
}

/// What the thinking about the attacker's moves has come to.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Thought {
    /// The nodes of the last time.
    pub effort: f32,
    /// Whether it has had the proofs of some siblings.
    pub knows_siblings: bool,
    /// Whether no move is left to think of.
    pub is_exhausted: bool,
    /// The proof after the same moves in a like position.
    pub twin: Step,
}

/// The defender is to move.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Defence {
    /// The attacker's move that leads here.
    pub point: Point,
    pub cost: f32,
    pub work: f32,
    /// The cost as the adviser saw it.
    pub estimate: f32,
    /// The proof after the same move in a like position.
    pub twin: Step,
    /// `None` until its first sweep.
    pub replies: Option<Replies>,
    /// The replies that are not easy, and not proven yet.
    pub hard: Vec<Attack>,
    /// Those that are proven, the latest last.
    pub proven: Vec<(Point, Proven)>,
    #[serde(skip)]
    pub is_busy: bool,
}

/// The sweep over the defender's replies, as far as it has come.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Replies {
    /// Where the attacker threatens a five.
    pub five: Option<Point>,
    /// What wins after a pass.
    pub threats: Vec<Proven>,
    /// Whether replies were left out as mirror images, so that all the others must be listed.
    pub is_symmetric: bool,
    /// The likeliest last.
    pub untried: Vec<Point>,
    /// The untried replies that make a four. Most of them only put off the end, so they wait until
    /// the proof of the others can be their hint.
    pub counter_fours: Vec<Point>,
    pub easy: Vec<(Point, Proven)>,
    /// The proofs to try on the next reply, the best first.
    pub recent: Vec<Proven>,
}

impl Attack {
    /// The hardest reply goes first, as it may refute the move. But one that is begun is finished, so
    /// that the others have its proof as a hint.
    pub fn urgency(&self) -> f32 {
        (self.cost + self.work) * if self.is_started() { STARTED_FACTOR } else { 1.0 }
    }

    fn is_started(&self) -> bool {
        self.moves.iter().any(Defence::is_opened)
    }

    /// Whether it should see the proofs of its siblings before a move is opened.
    pub fn wants_siblings(&self) -> bool {
        !self.thought.knows_siblings && !self.thought.is_exhausted && !self.is_started()
    }

    /// The cost, as far as the thought so far bears it out. A glance often misses a win, and a closer
    /// look here takes far less than thinking of other moves further up.
    fn credible_cost(&self) -> f32 {
        let most = CREDIBLE_SCALE * self.thought.effort.powf(EFFORT_POWER.recip());
        let is_tested = self.thought.is_exhausted && self.moves.iter().all(Defence::is_opened);
        if is_tested { self.cost } else { self.cost.min(most) }
    }

    /// The index of the move to work on.
    pub fn favourite(&self) -> Option<usize> {
        let burden = |&index: &usize| self.moves[index].burden();
        (0..self.moves.len()).min_by(|one, other| burden(one).total_cmp(&burden(other)))
    }

    pub fn wants_thought(&self) -> bool {
        let has_no_move = self.moves.iter().all(|node| node.cost == REFUTED);
        !self.thought.is_exhausted && (has_no_move || self.deserves_more_effort())
    }

    pub fn deserves_more_effort(&self) -> bool {
        let burden = self.moves.iter().map(Defence::burden).fold(REFUTED, f32::min);
        let estimate = self.moves.iter().map(|node| node.estimate).fold(burden, f32::min);
        let overrun = (burden - UNTRIED_FACTOR * estimate).max(0.0).min(self.work);
        let deserved = (EFFORT_SCALE * burden.powf(EFFORT_POWER)).max(OVERRUN_SHARE * overrun);

        // The next effort must be nearer to what is deserved than the last was.
        burden != REFUTED && self.thought.effort * EFFORT_GROWTH.sqrt() < deserved.min(MOST_EFFORT)
    }

    pub fn replace_unopened(&mut self, thought: Thought, moves: Vec<Defence>) {
        self.thought = thought;
        self.moves.retain(Defence::is_opened);
        for node in moves {
            // Another thread may have opened it meanwhile.
            if self.moves.iter().all(|known| known.point != node.point) {
                self.moves.push(node);
            }
        }
        self.add_up();
    }

    pub fn add_up(&mut self) {
        let least = self.moves.iter().map(|node| node.cost).fold(REFUTED, f32::min);
        self.cost = if self.thought.is_exhausted { least } else { least.min(HOPELESS) };
    }

    pub fn bytes(&self) -> usize {
        size_of::<Attack>() + self.moves.iter().map(Defence::bytes).sum::<usize>()
    }

    /// Forgets what lies below the moves that are out of favour, and have had less than `work`.
    pub fn evict(&mut self, work: f32) {
        let favourite = self.favourite();
        for (index, node) in self.moves.iter_mut().enumerate() {
            if Some(index) != favourite && node.work < work {
                node.collapse();
            }
            node.evict(work);
        }
    }
}

impl Defence {
    pub fn new(point: Point, cost: f32, twin: Step) -> Defence {
        Defence { point, cost, estimate: cost, twin, ..Defence::default() }
    }

    pub fn is_opened(&self) -> bool {
        self.work > 0.0 || self.is_busy
    }

    /// What counts against the move. One whose open replies have taken much work is likely to take more
    /// than it seems to, and so is one that only the adviser has looked at.
    fn burden(&self) -> f32 {
        if self.is_opened() {
            self.cost + SUNK_SHARE * self.hard.iter().map(|node| node.work).sum::<f32>()
        } else {
            UNTRIED_FACTOR * self.cost
        }
    }

    /// Whether a reply is waiting for its first try.
    pub fn wants_sweep(&self) -> bool {
        self.replies.as_ref().is_none_or(|replies| {
            !replies.untried.is_empty() || self.hard.is_empty() && !replies.counter_fours.is_empty()
        })
    }

    /// Whether a reply looks so good that it should get a closer look before the sweep goes on.
    pub fn has_suspect(&self) -> bool {
        let is_suspect =
            |node: &Attack| node.cost > self.estimate && !node.is_busy && node.wants_thought();
        self.hard.iter().any(is_suspect)
    }

    pub fn add_up(&mut self) {
        let is_swept = self.replies.as_ref().is_some_and(|replies| replies.untried.is_empty());
        let sum: f32 = self.hard.iter().map(Attack::credible_cost).sum();
        self.cost = if is_swept { sum } else { sum.max(self.estimate) };
        if self.cost == REFUTED {
            self.collapse();
        }
    }

    /// Forgets all but the cost and the work.
    pub fn collapse(&mut self) {
        (self.replies, self.hard, self.proven) = Default::default();
    }

    pub fn bytes(&self) -> usize {
        let lists = |replies: &Replies| {
            size_of::<Point>() * replies.untried.capacity() + size_of_val(&replies.easy[..])
        };
        size_of::<Defence>()
            + self.replies.as_ref().map_or(0, lists)
            + size_of_val(&self.proven[..])
            + self.hard.iter().map(Attack::bytes).sum::<usize>()
    }

    pub fn evict(&mut self, work: f32) {
        self.hard.iter_mut().for_each(|node| node.evict(work));
    }
}
