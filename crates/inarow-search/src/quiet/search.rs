//! Runs the threads, which take their jobs from one tree.

use super::adviser::{Adviser, Advisers};
use super::counsel::{Counsel, adviser_meter};
use super::hints::Hints;
use super::library::Library;
use super::replay::Replay;
use super::tree::{Finding, Job, Task, Tree};
use super::tuning::ADVISER_NODE;
use super::worker::Worker;
use crate::control::{Control, Resources};
use crate::threat::Win;
use crate::threat::board::state::Board;
use crate::threat::vcf::search::Vcf;
use inarow_base::table::Key;
use inarow_base::threads::{self, lock};
use inarow_game::geometry::{Point, cell, point};
use inarow_game::prelude::*;
use inarow_game::{Player, Position};
use inarow_proof::{Overflow, Steps};
use std::sync::{Condvar, Mutex, PoisonError};

/// The nodes between two looks at the limits.
const STRIDE: u64 = 256;
const STACK_BYTES: usize = 64 << 20;
/// An attempt of less work has one thread, as starting more costs more than it saves.
const LEAST_PARALLEL_WORK: u64 = 50_000;
/// The adviser's table gets an entry for this many of its nodes, as most are leaves.
const ADVISER_NODES_PER_ENTRY: u64 = 8;
/// How many moves of the line in hand are shown to whoever watches.
const SHOWN_MOVES: usize = 6;

/// How the memory is shared out, in sixteenths.
mod sixteenths {
    pub const ADVISERS: usize = 7;
    pub const LIBRARY: usize = 5;
    pub const HINTS: usize = 2;
    pub const TREE: usize = 1;
    pub const FOURS: usize = 1;
}
/// The most that a thread's short searches for fours can use, and the drafts that they write.
const MOST_FOURS_BYTES: usize = 1 << 20;
/// A short job adds about a byte to the tree for each node of work. The tree shrinks only between
/// attempts, so none has more work than it has bytes, or than this.
const LEAST_ATTEMPT_WORK: u64 = 1 << 18;
/// The most work for each thread in one attempt, as a checkpoint is saved only between them.
const MOST_ATTEMPT_WORK: u64 = 1 << 23;

/// What lasts from one attempt to the next, whatever their positions.
pub struct QuietSearch {
    advisers: Box<dyn Advisers>,
    library: Library,
    /// Holds the steps if no proof is wanted, as they are the hints too.
    hints: Option<Steps>,
    /// All the work so far.
    pub work: u64,
}

impl QuietSearch {
    pub fn new(advisers: Box<dyn Advisers>) -> QuietSearch {
        QuietSearch { advisers, library: Library::default(), hints: None, work: 0 }
    }

    /// The adviser's odds for the side to move, after about `work`.
    pub fn odds(&mut self, position: &Position, work: u64, resources: &Resources) -> f32 {
        let moves: Vec<Point> = position.legal_moves().map(point).collect();
        let bytes = resources.bytes / 16 * sixteenths::ADVISERS;
        let entries = self.work.max(work) / ADVISER_NODE / ADVISER_NODES_PER_ENTRY;
        let mut advisers = self.advisers.lend(position.rules(), 1, entries, bytes);

        resources.control.allow(u64::MAX);
        let mut used = 0;
        let meter = adviser_meter(resources.control, work, &mut used);
        if moves.is_empty() { 0.0 } else { advisers[0].odds(position, &moves, meter) }
    }

    /// Works on `tree`, whose root is the unfinished `position`, for about `work` or some seconds.
    pub fn attempt(
        &mut self,
        position: &Position,
        attacker: Player,
        tree: &mut Tree,
        work: u64,
        resources: &Resources,
    ) -> Option<Win> {
        let control = resources.control;
        let part = |sixteenths: usize| resources.bytes / 16 * sixteenths;
        let threads = if work < LEAST_PARALLEL_WORK { 1 } else { resources.threads.max(1) };
        let room = (part(sixteenths::TREE) as u64 / 2).max(LEAST_ATTEMPT_WORK);
        let work = work.min(room).min(MOST_ATTEMPT_WORK * threads as u64);
        tree.shrink(part(sixteenths::TREE) / 2);

        let expected = self.work + work;
        self.library.reserve(expected, part(sixteenths::LIBRARY), || control.is_over());
        let entries = expected / ADVISER_NODE / ADVISER_NODES_PER_ENTRY;
        let rules = position.rules();
        let advisers = self.advisers.lend(rules, threads, entries, part(sixteenths::ADVISERS));
        let steps = if resources.steps.is_recording() {
            resources.steps
        } else {
            self.hints.get_or_insert_with(|| Steps::new(part(sixteenths::HINTS), Overflow::Forget))
        };

        let attempt = Attempt {
            position,
            attacker,
            control,
            library: &self.library,
            steps,
            fours_bytes: (part(sixteenths::FOURS) / threads).min(MOST_FOURS_BYTES),
            advisers: Mutex::new(advisers),
            shared: Mutex::new(Shared { tree, work: 0, quota: work, jobs: 0, jobs_in_quota: 0 }),
            job_done: Condvar::new(),
        };
        control.allow(u64::MAX);
        threads::with_stack(threads, STACK_BYTES, || attempt.as_worker(|own| attempt.work(own)));

        let shared = lock(&attempt.shared);
        self.work += shared.work;
        let Tree::Won(proven) = *shared.tree else { return None };
        control.allow(u64::MAX);
        let line = attempt.as_worker(|worker| worker.variation(proven.step));
        Some(Win { step: proven.step, line: line.unwrap_or_default() })
    }
}

/// The tree, as the threads share it.
struct Shared<'a> {
    tree: &'a mut Tree,
    work: u64,
    quota: u64,
    /// The jobs that are running, and those of them that began within the quota.
    jobs: usize,
    jobs_in_quota: usize,
}

struct Attempt<'a> {
    position: &'a Position,
    attacker: Player,
    control: &'a Control,
    library: &'a Library,
    steps: &'a Steps,
    fours_bytes: usize,
    /// Those that no thread has.
    advisers: Mutex<Vec<Box<dyn Adviser + 'a>>>,
    shared: Mutex<Shared<'a>>,
    job_done: Condvar,
}

impl Attempt<'_> {
    fn as_worker<T>(&self, run: impl FnOnce(Worker) -> T) -> Option<T> {
        let mut adviser = lock(&self.advisers).pop()?;
        let drafts = Steps::new(self.fours_bytes, Overflow::Forget);
        let vcf =
            Vcf::new(self.board(), self.attacker, self.control.meter(STRIDE), self.fours_bytes);
        let hints = Hints::new(self.library, self.steps, &drafts);
        let counsel = Counsel { adviser: &mut *adviser, control: self.control, work: 0 };
        let replay = Replay::new(vcf, hints, counsel);
        let result = run(Worker { replay, position: self.position.clone() });
        lock(&self.advisers).push(adviser);
        Some(result)
    }

    /// Takes jobs until the quota is used, and then for as long as it would wait for another thread.
    fn work(&self, mut worker: Worker) {
        let mut shared = lock(&self.shared);
        while !shared.tree.is_settled() && !self.control.is_over() {
            let is_in_quota = shared.work < shared.quota;
            if !is_in_quota && shared.jobs_in_quota == 0 {
                break;
            }
            let Some(job) = shared.tree.take_job() else {
                if shared.jobs == 0 {
                    break;
                }
                shared = self.job_done.wait(shared).unwrap_or_else(PoisonError::into_inner);
                continue;
            };
            shared.jobs += 1;
            shared.jobs_in_quota += usize::from(is_in_quota);
            drop(shared);

            let before = worker.replay.work();
            let finding = run(&mut worker, &job);
            let work = (worker.replay.work() - before).max(1);

            shared = lock(&self.shared);
            shared.jobs -= 1;
            shared.jobs_in_quota -= usize::from(is_in_quota);
            shared.work += work;
            shared.tree.finish_job(&job.path, finding, work as f32, &mut worker);
            if shared.tree.is_settled() {
                self.control.allow(0);
            }
            self.control.describe(|| self.activity(shared.tree));
            self.job_done.notify_all();
        }
    }

    /// Says how far the proof has come.
    fn activity(&self, tree: &Tree) -> String {
        let mut text = format!("proving that {} wins:", self.attacker);
        for (point, counts) in tree.line_in_hand().into_iter().take(SHOWN_MOVES) {
            text += &format!(" {}", self.position.rules().name(cell(point)));
            if let Some((proven, all @ 2..)) = counts {
                text += &format!(" (reply {} of {all})", proven + 1);
            }
        }
        text
    }

    /// The root, with a key that tells it from the roots of other attempts.
    fn board(&self) -> Board {
        let mut board = Board::new(self.position);
        board.key = Key::of(&[], self.attacker.index() as u64);
        for player in [Player::A, Player::B] {
            self.position.each_stone(player, |cell| {
                board.key = board.key.plus(Key::stone(point(cell), player.index()));
            });
        }
        board
    }
}

fn run(worker: &mut Worker, Job { path, task }: &Job) -> Finding {
    worker.replay.seen.clear();
    let finding = worker.after(path, &mut |worker| match task {
        Task::Think(think) => worker.think(think),
        Task::Sweep(sweep) => worker.sweep(sweep),
    });
    let is_cut_short = worker.replay.is_stopped && !matches!(finding, Finding::Won(_));
    if is_cut_short { Finding::Nothing } else { finding }
}
