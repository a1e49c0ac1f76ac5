//! One thread's way through the steps of a claim.
//!
//! Every thread checks the whole claim. A thread puts off a branch that another is at work on, and
//! when it comes back it mostly finds the result in their [`Memory`]. If not, it joins in, and the
//! two share that branch's branches in the same way. So no thread waits, and none hands out work.

use super::family::Set;
use super::flaw::{Checked, Halt};
use super::memory::Memory;
use crate::budget::BudgetExt;
use crate::finished::FinishedReader;
use crate::format::{Kind, Step, Token};
use crate::needs::Needs;
use crate::page::Tokens;
use crate::proof::Proof;
use inarow_base::budget::Budget;
use inarow_base::table::Key;
use inarow_game::prelude::*;
use inarow_game::{Cell, Error, Rules};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

/// How many steps may lie within each other. It keeps the recursion within a thread's stack.
const DEPTH_LIMIT: u32 = 4096;
/// *Work* counts visits to steps, and the lines of the families that are worked out for them.
const WORK_PER_POLL: u64 = 4096;
/// A result that took less is found again about as quickly as it is looked up.
const LEAST_WORK_TO_REMEMBER: u64 = 16;

/// A stretch of the check, for which the threads share a memory of a fixed size.
pub(crate) struct Round<'a> {
    pub budget: &'a Budget<'a>,
    /// Each thread's share.
    pub most_work: u64,
    /// The visits to steps of this claim, and the most that it may have.
    pub visits: &'a AtomicU64,
    pub most_visits: u64,
    pub is_over: AtomicBool,
}

pub(crate) struct Walk<'a, const N: usize> {
    pub rules: Rules,
    pub steps: FinishedReader<'a>,
    pub memory: &'a Memory<N>,
    pub needs: &'a Needs,
    round: &'a Round<'a>,
    /// How many results it has put into the memory.
    pub remembered: u64,
    work: u64,
    next_poll: u64,
    unreported_visits: u64,
    depth: u32,
    /// Whether the branch that is being checked can be put off.
    may_put_off: bool,
}

impl<'a, const N: usize> Walk<'a, N> {
    pub fn new(proof: &'a Proof, memory: &'a Memory<N>, round: &'a Round<'a>) -> Self {
        Walk {
            rules: proof.header.position.rules(),
            steps: proof.steps.reader(round.budget.bytes_for_reader()),
            memory,
            needs: &proof.needs,
            round,
            remembered: 0,
            work: 0,
            next_poll: WORK_PER_POLL,
            unreported_visits: 0,
            depth: 0,
            may_put_off: false,
        }
    }

    /// What `step` says, in a form that outlasts the reading of other steps.
    pub fn copy_of(&mut self, step: Step) -> Option<(Kind, Vec<Token>)> {
        let (kind, tokens) = self.steps.read(step)?;
        let mut copy = Vec::with_capacity(tokens.most_left());
        copy.extend(tokens);
        Some((kind, copy))
    }

    /// The first step that the `four` lists for `defence`. With none, the defence must end the game,
    /// as a foul does.
    #[inline(always)]
    pub fn answer(&mut self, four: Step, defence: Cell) -> Step {
        let find = |(_, mut tokens): (Kind, Tokens)| {
            let _threat = tokens.next();
            tokens.find(|&token| token == Token::Cell(defence))?;
            tokens.next()?.step()
        };
        self.steps.read(four).and_then(find).unwrap_or(Step::END)
    }

    pub fn add_work(&mut self, lines: usize) {
        self.work += lines as u64;
    }

    /// Adds work within a long step, and looks at the limits if that is due.
    pub fn spend(&mut self, work: usize) -> Checked {
        self.add_work(work);
        if self.work >= self.next_poll { self.poll() } else { Ok(()) }
    }

    /// Puts a result into the memory, if it took enough `work`.
    pub fn remember(&mut self, key: Key, flag: bool, set: Set<N>, work: u64) {
        if work >= LEAST_WORK_TO_REMEMBER {
            self.memory.put(key, flag, set, work);
            self.remembered += 1;
        }
    }

    /// Makes the visits known, and fails if there have been too many or the user has had enough.
    pub fn report(&mut self) -> Result<(), Error> {
        let visits = std::mem::take(&mut self.unreported_visits);
        if self.round.visits.fetch_add(visits, Relaxed) > self.round.most_visits {
            return Err(Error::limit("steps are reused in too many positions"));
        }
        self.round.budget.report(visits)
    }

    #[cold]
    fn poll(&mut self) -> Checked {
        if self.depth == DEPTH_LIMIT {
            let message = format!("steps lie more than {DEPTH_LIMIT} deep");
            return Err(Halt::Limit(Error::limit(message)));
        }
        self.next_poll = self.work + WORK_PER_POLL;
        self.report().map_err(Halt::Limit)?;
        let is_over = self.work >= self.round.most_work || self.round.is_over.load(Relaxed);
        if is_over { Err(Halt::Pause) } else { Ok(()) }
    }
}

/// A checker of some kinds of step.
pub(crate) trait Walker<'a, const N: usize>: Sized {
    fn walk(&mut self) -> &mut Walk<'a, N>;

    /// Counts a visit to `step`, and blames it for a flaw that `check` finds.
    #[inline(always)]
    fn visit<T>(&mut self, step: Step, check: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        let walk = self.walk();
        walk.work += 1;
        walk.unreported_visits += 1;
        if walk.work >= walk.next_poll || walk.depth == DEPTH_LIMIT {
            walk.poll()?;
        }

        walk.depth += 1;
        let checked = check(self);
        self.walk().depth -= 1;
        checked.map_err(|halt| halt.in_step(step))
    }

    /// Runs `check`, unless another thread is at work on `key` and it can be put off. Gives its
    /// result and its work.
    fn undertake<T>(
        &mut self,
        key: Key,
        check: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<(T, u64)> {
        let Walk { memory, work, may_put_off, .. } = *self.walk();
        let is_first = memory.mark(key);
        if !is_first && may_put_off {
            return Err(Halt::Busy);
        }

        let checked = check(self);
        if is_first {
            memory.unmark(key);
        }
        Ok((checked?, self.walk().work - work))
    }

    /// Checks all `branches`: in their order, but last those that other threads are at work on.
    fn check_all<B: Copy>(
        &mut self,
        mut branches: impl Iterator<Item = B>,
        mut check: impl FnMut(&mut Self, B) -> Checked,
    ) -> Checked {
        let outer = std::mem::replace(&mut self.walk().may_put_off, true);
        let mut put_off = Vec::new();
        let checked = branches.try_for_each(|branch| match check(self, branch) {
            Err(Halt::Busy) => {
                put_off.push(branch);
                Ok(())
            }
            checked => checked,
        });

        self.walk().may_put_off = false;
        let checked =
            checked.and_then(|()| put_off.into_iter().try_for_each(|branch| check(self, branch)));
        self.walk().may_put_off = outer;
        checked
    }
}
