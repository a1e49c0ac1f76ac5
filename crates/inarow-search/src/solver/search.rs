//! The interface behind which each search serves the solver.

use super::problem::Problem;
use super::question::Question;
use super::schedule::Method;
use crate::checkpoint::SavedVerdict;
use crate::context::Context;
use crate::exact::Prover;
use inarow_base::budget::Stopped;
use inarow_game::prelude::*;
use inarow_game::{Cell, Player};
use inarow_proof::Step;
use std::panic::{RefUnwindSafe, UnwindSafe};

pub(super) trait Search: Send + Sync + UnwindSafe + RefUnwindSafe {
    fn method(&self) -> Method;

    /// Whether more effort could bring it nearer to the answer.
    fn can_help(&self, problem: &Problem, question: &Question) -> bool;

    /// Has its turn in a round of so much `effort`, and writes what it proves into `problem`.
    fn attempt(
        &mut self,
        problem: &mut Problem,
        question: &Question,
        effort: u64,
        context: &Context,
    );

    /// The step that shows whether `attacker` wins, which is known. Most searches record it as they go.
    fn step(
        &mut self,
        problem: &Problem,
        attacker: Player,
        _: &Context,
    ) -> Result<Option<Step>, Stopped> {
        Ok(problem.proven[attacker.index()].map(|proven| proven.step))
    }

    /// The move that it has its hopes on, where nothing is proven.
    fn guess(&mut self, _: &Problem) -> Option<Cell> {
        None
    }

    /// Its prover, if it is the exact search without gravity.
    fn as_prover(&mut self) -> Option<&mut dyn Prover> {
        None
    }

    /// Takes in the entries of its table that an earlier run from the same root has saved.
    fn restore(&mut self, _: &[SavedVerdict], _: &Context) {}

    /// Prepares for positions that have little to do with the earlier ones, within `bytes`.
    fn move_on(&mut self, _bytes: usize) {}
}
