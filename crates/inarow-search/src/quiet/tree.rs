//! The two halves of a best-first step: selecting a most-proving node, and backing up its result.
//!
//! Both run under the tree's lock. The job between them does not, so it gets a copy of what it needs,
//! and names its node by the moves from the root.

use super::cache::Proven;
use super::node::{AndNode, Expansion, OrNode, REFUTED, Replies};
use super::tuning::{FIRST_EFFORT, LATEST_SIBLINGS};
use inarow_game::geometry::Point;
use inarow_proof::Step;
use serde::{Deserialize, Serialize};

/// A task, and the moves from the root to its position.
pub struct Job {
    pub path: Vec<Point>,
    pub task: Task,
}

pub enum Task {
    Expand(Expand),
    Sweep(Sweep),
}

/// The job at an OR node: look for a win, or else for candidate moves.
pub struct Expand {
    pub expansion: Expansion,
    /// Whether to raise the adviser's effort.
    pub is_deeper: bool,
    pub cost: f32,
    /// The moves that are being proven already.
    pub visited: Vec<Point>,
    /// The proofs of the position's latest siblings, the smallest first.
    pub siblings: Vec<Proven>,
}

/// The job at an AND node: go on through the defender's replies.
pub struct Sweep {
    pub replies: Option<Replies>,
    pub twin: Step,
    pub estimate: f32,
    /// The proofs of the hard replies so far, once all of them have one. Counter-fours wait until then.
    pub proven: Option<Vec<(Point, Proven)>>,
}

pub enum JobResult {
    Won(Proven),
    /// The new candidates of an OR node.
    Moves(Expansion, Vec<AndNode>),
    /// The sweep has come to a hard reply, or to its end, or has taken long enough.
    Swept(Replies, Option<OrNode>),
    /// The defender can make a five, or the game is over.
    Refuted,
    /// The search was stopped first.
    Stopped,
}

/// Puts together the steps of the positions that a result proves.
pub trait StepBuilder {
    fn attack(&mut self, path: &[Point], attack: Point, next: Proven) -> Proven;
    fn defence(&mut self, path: &[Point], replies: &Replies, hard: &[(Point, Proven)]) -> Proven;
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Tree {
    OrNode(OrNode),
    AndNode(AndNode),
    Won(Proven),
}

impl Tree {
    pub fn new(attacker_moves: bool) -> Tree {
        if attacker_moves {
            Tree::OrNode(OrNode::default())
        } else {
            Tree::AndNode(AndNode::default())
        }
    }

    /// One in which the attacker is to move, with the proof of a like position as its hint.
    pub fn with_hint(twin: Step) -> Tree {
        Tree::OrNode(OrNode {
            expansion: Expansion { twin, ..Expansion::default() },
            ..OrNode::default()
        })
    }

    /// The root's moves that are neither proven nor answered by a threat, each with its cost if it has
    /// one. The attacker's best comes first.
    pub fn open_moves(&self) -> Vec<(Point, Option<f32>)> {
        match self {
            Tree::OrNode(node) => {
                let best = node.best_move().map(|index| &node.moves[index]);
                best.into_iter().chain(&node.moves).map(|it| (it.point, Some(it.cost))).collect()
            }
            Tree::AndNode(AndNode { replies: Some(replies), hard, .. }) => {
                let untried = replies.untried.iter().chain(&replies.counter_fours);
                let hard = hard.iter().map(|it| (it.point, Some(it.cost + it.work)));
                hard.chain(untried.map(|&point| (point, None))).collect()
            }
            _ => Vec::new(),
        }
    }

    /// How the defender's other replies at the root are answered, once that has had a sweep.
    pub fn answered(&self) -> Option<(&Replies, &[(Point, Proven)])> {
        let Tree::AndNode(node) = self else { return None };
        Some((node.replies.as_ref()?, &node.proven))
    }

    /// The estimate of the work that its proof still needs.
    pub fn cost(&self) -> f32 {
        match self {
            Tree::OrNode(node) => node.cost,
            Tree::AndNode(node) => node.cost,
            Tree::Won(_) => 0.0,
        }
    }

    /// Whether it is proven, or cannot be by this search.
    pub fn is_settled(&self) -> bool {
        matches!(self, Tree::Won(_)) || self.cost() == REFUTED
    }

    /// The job at a most-proving node that is not busy, which it marks as busy.
    pub(super) fn take_job(&mut self) -> Option<Job> {
        let mut path = Vec::new();
        let task = match self {
            Tree::OrNode(node) => select_in_or(node, &[], &mut path),
            Tree::AndNode(node) => select_in_and(node, &mut path),
            Tree::Won(_) => None,
        };
        task.map(|task| Job { path, task })
    }

    /// Takes in what the job at `path` found with so much `work`.
    pub(super) fn finish_job(
        &mut self,
        path: &[Point],
        result: JobResult,
        work: f32,
        builder: &mut impl StepBuilder,
    ) {
        let report = Report { path, depth: 0, result, work };
        let proven = match self {
            Tree::OrNode(node) => update_or(node, report, builder),
            Tree::AndNode(node) => update_and(node, report, builder),
            Tree::Won(_) => None,
        };
        if let Some(proven) = proven {
            *self = Tree::Won(proven);
        }
    }

    /// Forgets the least valuable work until the rest fits in `bytes`, or only the best moves are
    /// left. No job may be running.
    pub(super) fn shrink(&mut self, bytes: usize) {
        let mut work = FIRST_EFFORT;
        while self.bytes() > bytes && work.is_finite() {
            work *= 4.0;
            match self {
                Tree::OrNode(node) => node.evict(work),
                Tree::AndNode(node) => node.evict(work),
                Tree::Won(_) => return,
            }
        }
    }

    fn bytes(&self) -> usize {
        match self {
            Tree::OrNode(node) => node.bytes(),
            Tree::AndNode(node) => node.bytes(),
            Tree::Won(_) => 0,
        }
    }

    /// The moves that lead to the current work. A reply comes with how many are proven, and how many
    /// there are.
    pub(super) fn current_line(&self) -> Vec<(Point, Option<(usize, usize)>)> {
        let mut line = Vec::new();
        let mut next = match self {
            Tree::OrNode(node) => push_best_move(node, &mut line),
            Tree::AndNode(node) => Some(node),
            Tree::Won(_) => None,
        };
        while let Some(node @ AndNode { replies: Some(replies), .. }) = next
            && let Some(reply) = node.hard.first()
        {
            let proven = replies.easy.len() + node.proven.len();
            let left = node.hard.len() + replies.untried.len() + replies.counter_fours.len();
            line.push((reply.point, Some((proven, proven + left))));
            next = push_best_move(reply, &mut line);
        }
        line
    }
}

fn push_best_move<'a, T>(
    node: &'a OrNode,
    line: &mut Vec<(Point, Option<T>)>,
) -> Option<&'a AndNode> {
    let best = &node.moves[node.best_move()?];
    line.push((best.point, None));
    Some(best)
}

/// Expands the node if that is due, and else descends into its best move. It extends `path` to the job.
fn select_in_or(
    node: &mut OrNode,
    siblings: &[(Point, Proven)],
    path: &mut Vec<Point>,
) -> Option<Task> {
    if !node.is_busy && (node.needs_expansion() || node.needs_siblings() && !siblings.is_empty()) {
        node.is_busy = true;
        let visited = node.moves.iter().filter(|child| child.is_visited());
        let latest = siblings.iter().rev().take(LATEST_SIBLINGS);
        let mut siblings: Vec<Proven> = latest.map(|&(_, proven)| proven).collect();
        siblings.sort_by_key(|proven| proven.size);
        return Some(Task::Expand(Expand {
            expansion: node.expansion,
            is_deeper: node.needs_more_effort(),
            cost: node.cost,
            visited: visited.map(|child| child.point).collect(),
            siblings,
        }));
    }

    let best_move = node.best_move()?;
    let child = &mut node.moves[best_move];
    // A thread that is still expanding it may find a better move.
    if child.cost == REFUTED || node.is_busy && !child.is_visited() {
        return None;
    }
    path.push(child.point);
    let task = select_in_and(child, path);
    path.truncate(path.len() - usize::from(task.is_none()));
    task
}

/// Sweeps the node if that is due, and else descends into the first hard reply that has a job.
fn select_in_and(node: &mut AndNode, path: &mut Vec<Point>) -> Option<Task> {
    if !node.is_busy && node.needs_sweep() && !node.has_likely_refutation() {
        node.is_busy = true;
        return Some(Task::Sweep(Sweep {
            replies: node.replies.clone(),
            twin: node.twin,
            estimate: node.estimate,
            proven: node.hard.is_empty().then(|| node.proven.clone()),
        }));
    }

    node.hard.sort_by(|one, other| other.priority().total_cmp(&one.priority()));
    node.hard.iter_mut().find_map(|child| {
        path.push(child.point);
        let task = select_in_or(child, &node.proven, path);
        path.truncate(path.len() - usize::from(task.is_none()));
        task
    })
}

/// A result on its way down to its node. It is dropped if another thread has removed that meanwhile.
struct Report<'a> {
    path: &'a [Point],
    depth: usize,
    result: JobResult,
    work: f32,
}

impl Report<'_> {
    fn next_move(&self) -> Option<Point> {
        self.path.get(self.depth).copied()
    }

    fn deeper(self) -> Self {
        Report { depth: self.depth + 1, ..self }
    }
}

/// Returns the proof, once there is one.
fn update_or(node: &mut OrNode, report: Report, builder: &mut impl StepBuilder) -> Option<Proven> {
    node.work += report.work;
    if let Some(attack) = report.next_move() {
        let path = &report.path[..report.depth];
        let child = node.moves.iter_mut().find(|child| child.point == attack)?;
        if let Some(next) = update_and(child, report.deeper(), builder) {
            return Some(builder.attack(path, attack, next));
        }
        node.update_cost();
        return None;
    }

    node.is_busy = false;
    match report.result {
        JobResult::Won(proven) => return Some(proven),
        JobResult::Moves(expansion, moves) => node.replace_unvisited(expansion, moves),
        _ => {}
    }
    None
}

fn update_and(
    node: &mut AndNode,
    report: Report,
    builder: &mut impl StepBuilder,
) -> Option<Proven> {
    let path = &report.path[..report.depth];
    node.work += report.work;
    node.is_busy &= report.next_move().is_some();
    if node.cost == REFUTED {
        return None;
    }

    if let Some(reply) = report.next_move() {
        let index = node.hard.iter().position(|child| child.point == reply)?;
        if let Some(proven) = update_or(&mut node.hard[index], report.deeper(), builder) {
            node.hard.remove(index);
            node.proven.push((reply, proven));
        }
    } else {
        match report.result {
            JobResult::Won(proven) => return Some(proven),
            JobResult::Swept(replies, hard) => {
                node.replies = Some(replies);
                node.hard.extend(hard);
            }
            JobResult::Refuted => node.estimate = REFUTED,
            _ => {}
        }
    }

    node.update_cost();
    let is_answered = node.hard.is_empty() && !node.needs_sweep();
    let replies = node.replies.as_ref().filter(|_| is_answered)?;
    Some(builder.defence(path, replies, &node.proven))
}
