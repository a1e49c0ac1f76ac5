//! Which hard position to work on, and what follows from a finding.

use super::library::Proven;
use super::node::{Attack, Defence, REFUTED, Replies, Thought};
use super::tuning::FIRST_EFFORT;
use inarow_game::geometry::Point;
use inarow_proof::Step;
use serde::{Deserialize, Serialize};

/// A task, and the moves from the root to its position.
pub struct Job {
    pub path: Vec<Point>,
    pub task: Task,
}

pub enum Task {
    Think(Think),
    Sweep(Sweep),
}

/// Look for the attacker's moves.
pub struct Think {
    pub thought: Thought,
    /// Whether it deserves more effort than the last time.
    pub is_deeper: bool,
    pub cost: f32,
    /// The moves that are being proven already.
    pub opened: Vec<Point>,
    /// The proofs of the position's siblings, the latest first.
    pub siblings: Vec<Proven>,
}

/// Go on through the defender's replies.
pub struct Sweep {
    pub replies: Option<Replies>,
    pub twin: Step,
    pub estimate: f32,
    /// The proofs of the hard replies so far, once all of them have one.
    pub proven: Option<Vec<(Point, Proven)>>,
}

pub enum Finding {
    Won(Proven),
    Moves(Thought, Vec<Defence>),
    /// The sweep has come to a hard reply, or to its end, or has taken long enough.
    Swept(Replies, Option<Attack>),
    Refuted,
    /// The search was stopped first.
    Nothing,
}

/// Puts together the steps of the positions that a finding proves.
pub trait Builder {
    fn attack(&mut self, path: &[Point], attack: Point, next: Proven) -> Proven;
    fn defence(&mut self, path: &[Point], replies: &Replies, hard: &[(Point, Proven)]) -> Proven;
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Tree {
    Attack(Attack),
    Defence(Defence),
    Won(Proven),
}

impl Tree {
    pub fn new(attacker_moves: bool) -> Tree {
        if attacker_moves {
            Tree::Attack(Attack::default())
        } else {
            Tree::Defence(Defence::default())
        }
    }

    /// Whether it is proven, or cannot be by this search.
    pub fn is_settled(&self) -> bool {
        match self {
            Tree::Attack(node) => node.cost == REFUTED,
            Tree::Defence(node) => node.cost == REFUTED,
            Tree::Won(_) => true,
        }
    }

    /// The most urgent job that no thread has.
    pub(super) fn take_job(&mut self) -> Option<Job> {
        let mut path = Vec::new();
        let task = match self {
            Tree::Attack(node) => take_from_attack(node, &[], &mut path),
            Tree::Defence(node) => take_from_defence(node, &mut path),
            Tree::Won(_) => None,
        };
        task.map(|task| Job { path, task })
    }

    /// Takes in what the job at `path` found with so much `work`.
    pub(super) fn finish_job(
        &mut self,
        path: &[Point],
        finding: Finding,
        work: f32,
        builder: &mut impl Builder,
    ) {
        let report = Report { path, depth: 0, finding, work };
        let proven = match self {
            Tree::Attack(node) => update_attack(node, report, builder),
            Tree::Defence(node) => update_defence(node, report, builder),
            Tree::Won(_) => None,
        };
        if let Some(proven) = proven {
            *self = Tree::Won(proven);
        }
    }

    /// Forgets the least valuable work until the rest fits in `bytes`, or is the line in hand. No job
    /// may be running.
    pub(super) fn shrink(&mut self, bytes: usize) {
        let mut work = FIRST_EFFORT;
        while self.bytes() > bytes && work.is_finite() {
            work *= 4.0;
            match self {
                Tree::Attack(node) => node.evict(work),
                Tree::Defence(node) => node.evict(work),
                Tree::Won(_) => return,
            }
        }
    }

    fn bytes(&self) -> usize {
        match self {
            Tree::Attack(node) => node.bytes(),
            Tree::Defence(node) => node.bytes(),
            Tree::Won(_) => 0,
        }
    }

    /// The moves that lead to the work in hand. A reply comes with how many are proven, and how many
    /// there are.
    pub(super) fn line_in_hand(&self) -> Vec<(Point, Option<(usize, usize)>)> {
        let mut line = Vec::new();
        let mut next = match self {
            Tree::Attack(node) => favourite_move(node, &mut line),
            Tree::Defence(node) => Some(node),
            Tree::Won(_) => None,
        };
        while let Some(node @ Defence { replies: Some(replies), .. }) = next
            && let Some(reply) = node.hard.first()
        {
            let proven = replies.easy.len() + node.proven.len();
            let left = node.hard.len() + replies.untried.len() + replies.counter_fours.len();
            line.push((reply.point, Some((proven, proven + left))));
            next = favourite_move(reply, &mut line);
        }
        line
    }
}

fn favourite_move<'a, T>(
    node: &'a Attack,
    line: &mut Vec<(Point, Option<T>)>,
) -> Option<&'a Defence> {
    let favourite = &node.moves[node.favourite()?];
    line.push((favourite.point, None));
    Some(favourite)
}

fn take_from_attack(
    node: &mut Attack,
    siblings: &[(Point, Proven)],
    path: &mut Vec<Point>,
) -> Option<Task> {
    if !node.is_busy && (node.wants_thought() || node.wants_siblings() && !siblings.is_empty()) {
        node.is_busy = true;
        let opened = node.moves.iter().filter(|child| child.is_opened());
        return Some(Task::Think(Think {
            thought: node.thought,
            is_deeper: node.deserves_more_effort(),
            cost: node.cost,
            opened: opened.map(|child| child.point).collect(),
            siblings: siblings.iter().rev().map(|&(_, proven)| proven).collect(),
        }));
    }

    let favourite = node.favourite()?;
    let child = &mut node.moves[favourite];
    // A thread that is still thinking may find a better move.
    if child.cost == REFUTED || node.is_busy && !child.is_opened() {
        return None;
    }
    path.push(child.point);
    let task = take_from_defence(child, path);
    path.truncate(path.len() - usize::from(task.is_none()));
    task
}

fn take_from_defence(node: &mut Defence, path: &mut Vec<Point>) -> Option<Task> {
    if !node.is_busy && node.wants_sweep() && !node.has_suspect() {
        node.is_busy = true;
        return Some(Task::Sweep(Sweep {
            replies: node.replies.clone(),
            twin: node.twin,
            estimate: node.estimate,
            proven: node.hard.is_empty().then(|| node.proven.clone()),
        }));
    }

    node.hard.sort_by(|one, other| other.urgency().total_cmp(&one.urgency()));
    node.hard.iter_mut().find_map(|child| {
        path.push(child.point);
        let task = take_from_attack(child, &node.proven, path);
        path.truncate(path.len() - usize::from(task.is_none()));
        task
    })
}

/// A finding on its way down to its position, which another thread may have made needless.
struct Report<'a> {
    path: &'a [Point],
    depth: usize,
    finding: Finding,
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
fn update_attack(node: &mut Attack, report: Report, builder: &mut impl Builder) -> Option<Proven> {
    node.work += report.work;
    if let Some(attack) = report.next_move() {
        let path = &report.path[..report.depth];
        let child = node.moves.iter_mut().find(|child| child.point == attack)?;
        if let Some(next) = update_defence(child, report.deeper(), builder) {
            return Some(builder.attack(path, attack, next));
        }
        node.add_up();
        return None;
    }

    node.is_busy = false;
    match report.finding {
        Finding::Won(proven) => return Some(proven),
        Finding::Moves(thought, moves) => node.replace_unopened(thought, moves),
        _ => {}
    }
    None
}

fn update_defence(
    node: &mut Defence,
    report: Report,
    builder: &mut impl Builder,
) -> Option<Proven> {
    let path = &report.path[..report.depth];
    node.work += report.work;
    node.is_busy &= report.next_move().is_some();
    if node.cost == REFUTED {
        return None;
    }

    if let Some(reply) = report.next_move() {
        let index = node.hard.iter().position(|child| child.point == reply)?;
        if let Some(proven) = update_attack(&mut node.hard[index], report.deeper(), builder) {
            node.hard.remove(index);
            node.proven.push((reply, proven));
        }
    } else {
        match report.finding {
            Finding::Won(proven) => return Some(proven),
            Finding::Swept(replies, hard) => {
                node.replies = Some(replies);
                node.hard.extend(hard);
            }
            Finding::Refuted => node.estimate = REFUTED,
            _ => {}
        }
    }

    node.add_up();
    let is_answered = node.hard.is_empty() && !node.wants_sweep();
    Some(builder.defence(path, node.replies.as_ref().filter(|_| is_answered)?, &node.proven))
}
