//! From the value of a proof to its claims, and from a claim to the threads that check it.

use super::family::Set;
use super::flaw::{Checked, Halt};
use super::memory::Memory;
use super::positions::PositionChecker;
use super::walk::{Round, Walk};
use crate::budget::BudgetExt;
use crate::format::Claim;
use crate::proof::{Header, Proof, invalid, lost};
use inarow_base::budget::Budget;
use inarow_base::table::Key;
use inarow_base::threads;
use inarow_game::{Error, Player, Value};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Room for the deepest steps that a walk allows, even in a build that is not optimised.
const STACK_BYTES: usize = 256 << 20;
/// More would only take address space for their stacks.
const MOST_THREADS: usize = 256;

/// A thread may visit steps this many times for each cell of the board and token of the proof.
/// Without a limit, a few shared steps could stand for a vast tree.
const VISITS_PER_CELL_AND_TOKEN: u64 = 64;
/// A proof counts as this many tokens longer, so that a tiny one has visits too.
const EXTRA_TOKENS: u64 = 64;

/// The work of the first round: a few milliseconds. One thread does it, which suits a small proof.
const FIRST_WORK: u64 = 1 << 14;
/// Each round is this many times longer than the last.
const GROWTH: u64 = 4;

/// Checks that the claims amount to the value, and that each holds.
pub(crate) fn check(proof: &Proof, budget: &Budget) -> Result<(), Error> {
    check_value(proof)?;
    let bytes = budget.bytes_for_results(proof.steps.bytes());
    proof.claims.iter().try_for_each(|&claim| {
        // Sets of cells have as few words as the board allows.
        match proof.header.position.rules().area() {
            ..=64 => Checker::<1>::new(bytes, budget).check_claim(proof, claim, budget),
            65..=256 => Checker::<4>::new(bytes, budget).check_claim(proof, claim, budget),
            _ => Checker::<16>::new(bytes, budget).check_claim(proof, claim, budget),
        }
    })
}

/// Checks that the claims amount to the value.
pub(crate) fn check_value(proof: &Proof) -> Result<(), Error> {
    let Header { value, turn, .. } = proof.header;
    let wins = |claim: Claim, player| claim.wins && claim.attacker == player;
    let is_stopped = |claim: Claim, player| !claim.wins && claim.attacker == player;

    let gives_value = match (value, &proof.claims[..]) {
        (Value::Win, &[claim]) => wins(claim, turn),
        (Value::Loss, &[claim]) => wins(claim, turn.other()),
        (Value::Draw, &[first, second]) => {
            is_stopped(first, Player::A) && is_stopped(second, Player::B)
        }
        (Value::Unknown, &[claim]) => !claim.wins,
        _ => false,
    };
    if !gives_value && value == Value::Unknown {
        return Err(invalid("the value `unknown` takes one claim, which is `stopped`"));
    } else if !gives_value {
        return Err(invalid(format!("the claims do not amount to a {value} for {turn}")));
    }
    Ok(())
}

/// Checks the steps of one claim, and remembers results from one check to the next.
pub(crate) struct Checker<const N: usize> {
    pub memory: Memory<N>,
    /// How many results have been put there.
    remembered: u64,
}

impl<const N: usize> Checker<N> {
    /// One whose results take up to `bytes`, for the threads of `budget`.
    pub fn new(bytes: usize, budget: &Budget) -> Self {
        Checker { memory: Memory::new(bytes, budget.threads.min(MOST_THREADS)), remembered: 0 }
    }

    pub fn check_claim(
        &mut self,
        proof: &Proof,
        claim: Claim,
        budget: &Budget,
    ) -> Result<(), Error> {
        let position = &proof.header.position;
        self.run(proof, budget, &|walk| {
            PositionChecker::new(walk, position, claim).check_claim().map(|()| Set::NONE)
        })?;
        Ok(())
    }

    pub fn remember(&mut self, key: Key, zone: Set<N>, work: u64) {
        self.memory.put(key, false, zone, work);
        self.remembered += 1;
    }

    /// The zone that `check` finds.
    pub fn run(
        &mut self,
        proof: &Proof,
        budget: &Budget,
        check: Check<N>,
    ) -> Result<Set<N>, Error> {
        let checked = self.run_rounds(proof, &budget.rest().with_threads(MOST_THREADS), check);
        // A step that is lost looks like a flaw.
        proof.steps.check_whole().map_err(lost)?;
        checked
    }

    /// The memory grows between rounds. Each starts `check` again, and what it remembers soon takes
    /// it to where the last one ended.
    fn run_rounds(
        &mut self,
        proof: &Proof,
        budget: &Budget,
        check: Check<N>,
    ) -> Result<Set<N>, Error> {
        let area = proof.header.position.rules().area();
        let visits_per_thread =
            VISITS_PER_CELL_AND_TOKEN * area * (proof.token_count + EXTRA_TOKENS);
        let visits = AtomicU64::new(0);
        let mut round = Round {
            budget,
            most_work: FIRST_WORK,
            visits: &visits,
            most_visits: visits_per_thread * budget.threads as u64,
            is_over: false.into(),
        };

        let mut threads = 1;
        let mut most_threads = budget.threads;
        loop {
            self.memory.reserve(GROWTH * self.remembered, || budget.report(0).is_err());
            match self.run_round(proof, &round, threads, check) {
                Ok(zone) => return Ok(zone),
                Err(Halt::Limit(error)) => return Err(error),
                Err(Halt::Flaw(flaw)) if threads == 1 => return Err(invalid(flaw.to_string())),
                // There may be an earlier flaw. One thread finds the first, and does so on every run.
                Err(Halt::Flaw(_)) => most_threads = 1,
                Err(Halt::Pause | Halt::Busy) => {}
            }

            round.most_work = round.most_work.saturating_mul(GROWTH);
            round.is_over = false.into();
            threads = most_threads;
        }
    }

    /// Runs a round until one of its threads ends.
    fn run_round(
        &mut self,
        proof: &Proof,
        round: &Round,
        threads: usize,
        check: Check<N>,
    ) -> Checked<Set<N>> {
        let ends = threads::with_stack(threads, STACK_BYTES, || {
            let mut walk = Walk::new(proof, &self.memory, round);
            let checked = check(&mut walk);
            round.is_over.store(true, Relaxed);

            // An outcome stands even if the report comes too late.
            let _ = walk.report();
            (checked, walk.remembered)
        });

        self.remembered += ends.iter().map(|(_, remembered)| remembered).sum::<u64>();
        let mut outcomes = ends.into_iter().map(|(checked, _)| checked);
        outcomes.find(|checked| !matches!(checked, Err(Halt::Pause))).unwrap_or(Err(Halt::Pause))
    }
}

/// What each thread does with its walk.
pub(crate) type Check<'c, const N: usize> = &'c (dyn Fn(&mut Walk<N>) -> Checked<Set<N>> + Sync);
