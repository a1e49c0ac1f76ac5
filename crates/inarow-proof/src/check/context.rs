//! What the two halves of the checker share.

use super::flaw::{Flaw, require};
use crate::format::{Step, Token};
use crate::proof::Proof;
use inarow_game::{Cell, Rules};

/// A claim may visit steps this many times for each cell of the board and token of the proof. The
/// format fixes the limit, because a few shared steps could stand for a vast tree.
const VISITS_PER_CELL_AND_TOKEN: u64 = 64;
/// A proof counts as this many tokens longer, so that a tiny one has visits too.
const EXTRA_TOKENS: u64 = 64;

/// The check of one claim.
pub(super) struct Context<'a> {
    pub proof: &'a Proof,
    pub rules: Rules,
    visits_left: std::cell::Cell<u64>,
}

impl<'a> Context<'a> {
    pub fn new(proof: &'a Proof) -> Self {
        let rules = proof.position.rules();
        let tokens = proof.token_count() as u64 + EXTRA_TOKENS;
        let visits = VISITS_PER_CELL_AND_TOKEN * rules.area() * tokens;
        Context { proof, rules, visits_left: visits.into() }
    }

    /// Counts a visit to a step, and fails if there have been too many.
    pub fn count_visit(&self) -> Result<(), Flaw> {
        let left = self.visits_left.get();
        require(left > 0, "steps are reused in more positions than the format allows")?;
        self.visits_left.set(left - 1);
        Ok(())
    }
}

/// A cell that a step lists, and the step that deals with it.
#[derive(Clone, Copy)]
pub(super) struct Branch {
    pub cell: Cell,
    pub step: Step,
}

pub(super) fn branches(tokens: &[Token]) -> Result<Vec<Branch>, Flaw> {
    let branch = |pair: &[Token]| match *pair {
        [Token::Cell(cell), Token::Step(step)] => Ok(Branch { cell, step }),
        _ => Err(Flaw::new("expected cells, each followed by a step")),
    };
    tokens.chunks(2).map(branch).collect()
}
