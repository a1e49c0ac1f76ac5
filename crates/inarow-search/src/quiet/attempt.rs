//! The threads of one attempt, which take their jobs from one tree.

use super::adviser::Adviser;
use super::cache::ProofCache;
use super::hints::Hints;
use super::metered::MeteredAdviser;
use super::node::NO_STONE;
use super::replay::Replay;
use super::tree::{Job, JobResult, Task, Tree};
use super::worker::Worker;
use crate::threat::board::state::Board;
use crate::threat::vcf::search::Vcf;
use inarow_base::budget::Budget;
use inarow_base::table::Key;
use inarow_base::threads::lock;
use inarow_game::geometry::cell;
use inarow_game::prelude::*;
use inarow_game::{Player, Position};
use inarow_proof::{Overflow, Steps};
use std::sync::{Condvar, Mutex, PoisonError};

/// The nodes between two looks at the limits.
const STRIDE: u64 = 256;
/// How many moves of the current line are shown to whoever watches.
const SHOWN_MOVES: usize = 6;

/// The tree, as the threads share it.
pub struct Shared<'a> {
    pub tree: &'a mut Tree,
    pub work: u64,
    quota: u64,
    /// The jobs that are running, and those of them that began within the quota.
    jobs: usize,
    jobs_in_quota: usize,
}

impl<'a> Shared<'a> {
    pub fn new(tree: &'a mut Tree, quota: u64) -> Shared<'a> {
        Shared { tree, work: 0, quota, jobs: 0, jobs_in_quota: 0 }
    }
}

pub struct Attempt<'a> {
    pub position: &'a Position,
    pub attacker: Player,
    pub budget: &'a Budget<'a>,
    pub cache: &'a ProofCache,
    pub steps: &'a Steps,
    pub fours_bytes: usize,
    /// Those that no thread has.
    pub advisers: Mutex<Vec<Box<dyn Adviser + 'a>>>,
    pub shared: Mutex<Shared<'a>>,
    pub job_done: Condvar,
}

impl Attempt<'_> {
    pub fn as_worker<T>(&self, run: impl FnOnce(Worker) -> T) -> Option<T> {
        let mut inner = lock(&self.advisers).pop()?;
        let vcf_steps = Steps::new(self.fours_bytes, Overflow::Forget);
        let vcf =
            Vcf::new(self.board(), self.attacker, self.budget.meter(STRIDE), self.fours_bytes);
        let hints = Hints::new(self.cache, self.steps, &vcf_steps);
        let adviser = MeteredAdviser { inner: &mut *inner, budget: self.budget, work: 0 };
        let replay = Replay::new(vcf, self.position.current_turn(), hints, adviser);
        let result = run(Worker { replay, position: self.position.clone() });
        lock(&self.advisers).push(inner);
        Some(result)
    }

    /// Takes jobs until the quota is used. Rather than idle, it then goes on while any job that began
    /// within the quota is still running.
    pub fn work(&self, mut worker: Worker) {
        let mut shared = lock(&self.shared);
        while !shared.tree.is_settled() && !self.budget.is_over() {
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
            let result = run(&mut worker, &job);
            let work = (worker.replay.work() - before).max(1);

            shared = lock(&self.shared);
            shared.jobs -= 1;
            shared.jobs_in_quota -= usize::from(is_in_quota);
            shared.work += work;
            shared.tree.finish_job(&job.path, result, work as f32, &mut worker);
            if shared.tree.is_settled() {
                self.budget.allow(0);
            }
            self.budget.describe(|| self.activity(shared.tree));
            self.job_done.notify_all();
        }
    }

    /// Says how far the proof has come.
    fn activity(&self, tree: &Tree) -> String {
        let mut text = format!("trying to prove that {} wins:", self.attacker);
        let stones = tree.current_line().into_iter().filter(|&(point, _)| point != NO_STONE);
        for (point, counts) in stones.take(SHOWN_MOVES) {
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
        board.key = Key::of(&[], self.attacker.index() as u64).plus(self.position.stones_key());
        board
    }
}

fn run(worker: &mut Worker, Job { path, task }: &Job) -> JobResult {
    worker.replay.seen.clear();
    let result = worker.after(path, &mut |worker| match task {
        Task::Expand(expand) => worker.expand(expand),
        Task::Sweep(sweep) => worker.sweep(sweep),
    });
    let is_cut_short = worker.replay.is_stopped && !matches!(result, JobResult::Won(_));
    if is_cut_short { JobResult::Stopped } else { result }
}
