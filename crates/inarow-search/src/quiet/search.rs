//! Shares out the memory, and starts each attempt.

use super::adviser::Advisers;
use super::attempt::{Attempt, Shared};
use super::cache::ProofCache;
use super::metered::adviser_meter;
use super::tree::Tree;
use super::tuning::ADVISER_NODE;
use crate::context::Context;
use crate::threat::Win;
use inarow_base::threads::{self, lock};
use inarow_game::geometry::{Point, point};
use inarow_game::{Player, Position};
use inarow_proof::{Overflow, Steps};
use std::sync::{Condvar, Mutex};

const STACK_BYTES: usize = 64 << 20;
/// An attempt of less work has one thread, as starting more costs more than it saves.
const LEAST_PARALLEL_WORK: u64 = 50_000;
/// The adviser's table gets an entry for this many of its nodes, as most are leaves.
const ADVISER_NODES_PER_ENTRY: u64 = 8;

/// How the memory is shared out, in sixteenths.
mod sixteenths {
    pub const ADVISERS: usize = 7;
    pub const CACHE: usize = 5;
    pub const HINTS: usize = 2;
    pub const TREE: usize = 1;
    pub const FOURS: usize = 1;
}
/// The most that a thread's short searches for fours can use, and the drafts that they write.
const MOST_FOURS_BYTES: usize = 1 << 20;
/// A short job adds about a byte to the tree for each node of work. The tree shrinks only between
/// attempts, so an attempt's work is capped at half the tree's bytes, or at this if that is more.
const LEAST_ATTEMPT_WORK: u64 = 1 << 18;
/// The most work for each thread in one attempt, as a checkpoint is saved only between them.
const MOST_ATTEMPT_WORK: u64 = 1 << 23;

/// What lasts from one attempt to the next, whatever their positions.
pub struct QuietSearch {
    advisers: Box<dyn Advisers>,
    cache: ProofCache,
    /// Holds the steps if no proof is wanted, as they are the hints too.
    hints: Option<Steps>,
    /// All the work so far.
    pub work: u64,
}

impl QuietSearch {
    pub fn new(advisers: Box<dyn Advisers>) -> QuietSearch {
        QuietSearch { advisers, cache: ProofCache::default(), hints: None, work: 0 }
    }

    /// The adviser's odds for the side to move, after about `work`.
    pub fn odds(&mut self, position: &Position, work: u64, context: &Context) -> f32 {
        let moves: Vec<Point> = position.legal_moves().map(point).collect();
        let bytes = context.budget.bytes / 16 * sixteenths::ADVISERS;
        let entries = self.work.max(work) / ADVISER_NODE / ADVISER_NODES_PER_ENTRY;
        let mut advisers = self.advisers.lend(position.rules(), 1, entries, bytes);

        context.budget.allow(u64::MAX);
        let mut used = 0;
        let meter = adviser_meter(context.budget, work, &mut used);
        if moves.is_empty() { 0.0 } else { advisers[0].odds(position, &moves, meter) }
    }

    /// Works on `tree`, whose root is the unfinished `position`, for about `work` or some seconds.
    pub fn attempt(
        &mut self,
        position: &Position,
        attacker: Player,
        tree: &mut Tree,
        work: u64,
        context: &Context,
    ) -> Option<Win> {
        let budget = context.budget;
        let part = |sixteenths: usize| context.budget.bytes / 16 * sixteenths;
        let threads = if work < LEAST_PARALLEL_WORK { 1 } else { context.budget.threads };
        let room = (part(sixteenths::TREE) as u64 / 2).max(LEAST_ATTEMPT_WORK);
        let work = work.min(room).min(MOST_ATTEMPT_WORK * threads as u64);
        tree.shrink(part(sixteenths::TREE) / 2);

        let expected = self.work + work;
        self.cache.reserve(expected, part(sixteenths::CACHE), || budget.is_over());
        let entries = expected / ADVISER_NODE / ADVISER_NODES_PER_ENTRY;
        let advisers =
            self.advisers.lend(position.rules(), threads, entries, part(sixteenths::ADVISERS));
        let steps = if context.steps.is_recording() {
            context.steps
        } else {
            self.hints.get_or_insert_with(|| Steps::new(part(sixteenths::HINTS), Overflow::Forget))
        };

        let attempt = Attempt {
            position,
            attacker,
            budget,
            cache: &self.cache,
            steps,
            fours_bytes: (part(sixteenths::FOURS) / threads).min(MOST_FOURS_BYTES),
            advisers: Mutex::new(advisers),
            shared: Mutex::new(Shared::new(tree, work)),
            job_done: Condvar::new(),
        };
        budget.allow(u64::MAX);
        threads::with_stack(threads, STACK_BYTES, || attempt.as_worker(|own| attempt.work(own)));

        let shared = lock(&attempt.shared);
        self.work += shared.work;
        let Tree::Won(proven) = *shared.tree else { return None };
        budget.allow(u64::MAX);
        let line = attempt.as_worker(|worker| worker.variation(proven.step));
        Some(Win { step: proven.step, line: line.unwrap_or_default() })
    }
}
