//! The nodes of the AND/OR tree: the hard positions that are not proven yet.
//!
//! A node's `cost` is its proof number, an estimate of the work that is left, and its `work` is what
//! all jobs at or below it have taken. It `is_busy` while a thread has a job at the node itself. A proven
//! node is removed and leaves only its step, so the tree stays small.
//!
//! A checkpoint holds these types as they are: a change to their fields needs a new version of it.

use super::cache::Proven;
use super::tuning::*;
use inarow_base::portable;
use inarow_game::geometry::Point;
use inarow_proof::Step;
use serde::{Deserialize, Serialize};

/// The cost of a position in which this search cannot win.
pub const REFUTED: f32 = f32::INFINITY;
/// The cost of an OR node whose moves so far are refuted, while it has others that are not children yet.
const HOPELESS: f32 = 1e14;

/// The only move of a side that is waiting for the other's second stone.
pub const NO_STONE: Point = Point::MAX;

/// The attacker is to move, and one winning move proves it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct OrNode {
    /// The reply that leads here.
    pub point: Point,
    pub cost: f32,
    pub work: f32,
    pub expansion: Expansion,
    /// The candidates so far: seldom more than a few of the legal moves.
    pub moves: Vec<AndNode>,
    #[serde(skip)]
    pub is_busy: bool,
}

/// How far an OR node has been expanded.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Expansion {
    /// The adviser's effort in the last expansion.
    pub effort: f32,
    /// Whether that had the proofs of some siblings as hints.
    pub knows_siblings: bool,
    /// Whether every safe move is a child, but for mirror images.
    pub is_exhausted: bool,
    /// Its hint from an ancestor, or `Step::END`.
    pub twin: Step,
}

/// The defender is to move, and every reply must lose.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct AndNode {
    /// The attacker's move that leads here.
    pub point: Point,
    pub cost: f32,
    pub work: f32,
    /// Its first cost, from the adviser. It is `REFUTED` if the defender wins or the game is over.
    pub estimate: f32,
    /// Its hint from an ancestor, or `Step::END`.
    pub twin: Step,
    /// `None` until its first sweep.
    pub replies: Option<Replies>,
    /// The replies that are not easy, and not proven yet.
    pub hard: Vec<OrNode>,
    /// The hard replies that are proven, the latest last.
    pub proven: Vec<(Point, Proven)>,
    #[serde(skip)]
    pub is_busy: bool,
}

/// The sweep over the defender's replies, as far as it has come.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Replies {
    /// Where the attacker threatens a five, or a cell of the line that it can fill with two stones.
    pub five: Option<Point>,
    /// Wins after a pass. They answer all the replies that are in none of the lists.
    pub threats: Vec<Proven>,
    /// Whether the position is symmetric. Only a listed reply stands for its mirror images, so once those
    /// are dropped, no further threat may take a reply off the lists.
    pub is_symmetric: bool,
    /// The replies that no threat answers and that have had no try yet, the likeliest last.
    pub untried: Vec<Point>,
    /// The untried replies that make a four. Most of them only put off the end, so they wait until
    /// the proof of the others can be their hint.
    pub counter_fours: Vec<Point>,
    /// The replies that the sweep has proven itself.
    pub easy: Vec<(Point, Proven)>,
    /// The siblings to replay after the next reply, the most recently useful first.
    pub recent: Vec<Proven>,
}

impl OrNode {
    /// Among the hard replies, the highest is worked on. The dearest goes first, as it may refute the
    /// move. But one that is begun is finished, so that the others have its proof as a hint.
    pub fn priority(&self) -> f32 {
        (self.cost + self.work) * if self.has_visited_move() { STARTED_FACTOR } else { 1.0 }
    }

    fn has_visited_move(&self) -> bool {
        self.moves.iter().any(AndNode::is_visited)
    }

    /// Whether to expand it again once a sibling is proven, whose first move may win here too.
    pub fn needs_siblings(&self) -> bool {
        !self.expansion.knows_siblings && !self.expansion.is_exhausted && !self.has_visited_move()
    }

    /// What it adds to its parent's cost. A short search often misses a win, and a longer one here is
    /// far cheaper than giving up the parent's move. So the cost is capped by the effort so far, until
    /// every move has been visited.
    fn capped_cost(&self) -> f32 {
        let most = CAP_SCALE * portable::pow(self.expansion.effort, EFFORT_POWER.recip());
        let is_tested = self.expansion.is_exhausted && self.moves.iter().all(AndNode::is_visited);
        if is_tested { self.cost } else { self.cost.min(most) }
    }

    /// The index of the move to work on: that of the least selection cost.
    pub fn best_move(&self) -> Option<usize> {
        let cost = |&index: &usize| self.moves[index].selection_cost();
        (0..self.moves.len()).min_by(|one, other| cost(one).total_cmp(&cost(other)))
    }

    pub fn needs_expansion(&self) -> bool {
        let has_no_move = self.moves.iter().all(|node| node.cost == REFUTED);
        !self.expansion.is_exhausted && (has_no_move || self.needs_more_effort())
    }

    /// Whether the target effort is nearer to the next effort than to the last, by their ratios.
    pub fn needs_more_effort(&self) -> bool {
        let cost = self.moves.iter().map(AndNode::selection_cost).fold(REFUTED, f32::min);
        let estimate = self.moves.iter().map(|node| node.estimate).fold(cost, f32::min);
        let overrun = (cost - UNVISITED_FACTOR * estimate).max(0.0).min(self.work);
        let target =
            (EFFORT_SCALE * portable::pow(cost, EFFORT_POWER)).max(OVERRUN_SHARE * overrun);
        cost != REFUTED && self.expansion.effort * EFFORT_GROWTH.sqrt() < target.min(MOST_EFFORT)
    }

    /// Takes the `moves` of a new expansion in place of the children that no job has visited.
    pub fn replace_unvisited(&mut self, expansion: Expansion, moves: Vec<AndNode>) {
        self.expansion = expansion;
        self.moves.retain(AndNode::is_visited);
        for node in moves {
            // Another thread may have visited it meanwhile.
            if self.moves.iter().all(|known| known.point != node.point) {
                self.moves.push(node);
            }
        }
        self.update_cost();
    }

    pub fn update_cost(&mut self) {
        let least = self.moves.iter().map(|node| node.cost).fold(REFUTED, f32::min);
        self.cost = if self.expansion.is_exhausted { least } else { least.min(HOPELESS) };
    }

    pub fn bytes(&self) -> usize {
        size_of::<OrNode>() + self.moves.iter().map(AndNode::bytes).sum::<usize>()
    }

    /// Frees the subtrees of the moves, other than the best, that have had less than `work`.
    pub fn evict(&mut self, work: f32) {
        let best_move = self.best_move();
        for (index, node) in self.moves.iter_mut().enumerate() {
            if Some(index) != best_move && node.work < work {
                node.collapse();
            }
            node.evict(work);
        }
    }
}

impl AndNode {
    pub fn new(point: Point, cost: f32, twin: Step) -> AndNode {
        AndNode { point, cost, estimate: cost, twin, ..AndNode::default() }
    }

    pub fn is_visited(&self) -> bool {
        self.work > 0.0 || self.is_busy
    }

    /// The cost by which its parent chooses. It is raised where the cost is likely to be too low:
    /// for a move that is only an estimate, and for one whose replies have taken work with no result.
    fn selection_cost(&self) -> f32 {
        if self.is_visited() {
            self.cost + SUNK_SHARE * self.hard.iter().map(|node| node.work).sum::<f32>()
        } else {
            UNVISITED_FACTOR * self.cost
        }
    }

    /// Whether a reply is waiting for its first try.
    pub fn needs_sweep(&self) -> bool {
        self.replies.as_ref().is_none_or(|replies| {
            !replies.untried.is_empty() || self.hard.is_empty() && !replies.counter_fours.is_empty()
        })
    }

    /// Whether one hard reply costs more than the whole node was estimated to. It may well refute the
    /// move, so it is expanded before the sweep goes on.
    pub fn has_likely_refutation(&self) -> bool {
        let may_refute =
            |node: &OrNode| node.cost > self.estimate && !node.is_busy && node.needs_expansion();
        self.hard.iter().any(may_refute)
    }

    pub fn update_cost(&mut self) {
        let is_swept = self.replies.as_ref().is_some_and(|replies| replies.untried.is_empty());
        let sum: f32 = self.hard.iter().map(OrNode::capped_cost).sum();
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
        size_of::<AndNode>()
            + self.replies.as_ref().map_or(0, lists)
            + size_of_val(&self.proven[..])
            + self.hard.iter().map(OrNode::bytes).sum::<usize>()
    }

    pub fn evict(&mut self, work: f32) {
        self.hard.iter_mut().for_each(|node| node.evict(work));
    }
}
