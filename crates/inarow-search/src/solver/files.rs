//! What a solver reads and writes: its checkpoint and its certificate.

use super::question::{Id, Scope};
use super::rounds::Solver;
use super::schedule::Method;
use crate::checkpoint::Checkpoint;
use crate::context::Context;
use crate::output::Output;
use inarow_base::budget::{Budget, Stopped};
use inarow_game::prelude::*;
use inarow_game::{Error, Player};
use inarow_proof::{Certificate, Claim, Step, Steps};
use std::path::Path;

impl Solver {
    /// Records the steps of a proof from now on, in a part of the memory. Nothing may be proven yet.
    pub fn record_steps(&mut self) {
        (self.steps, self.bytes) = Steps::within(self.bytes, true);
        self.move_on(self[Id::ROOT].position.clone());
    }

    /// Takes up the work on all its positions that is saved at `path`, and from now on saves it there.
    pub(crate) fn resume(
        &mut self,
        path: &Path,
        question: String,
        budget: &Budget,
    ) -> Result<(), Error> {
        let budget = &budget.rest().with_bytes(self.bytes_for(Method::Exact, Scope::All));
        let context = Context { budget, steps: &self.steps, checkpoint: None };
        let restore = |verdicts: &[_]| {
            self.searches.iter_mut().for_each(|search| search.restore(verdicts, &context));
        };
        let checkpoint = Checkpoint::open(path, question, &self.steps, restore)?;
        for id in self.problems.ids() {
            self.problems[id].number = Some(id.0);
            if let Some(saved) = checkpoint.problem(id.0)? {
                self.problems[id].restore(saved);
            }
        }
        self.spread(Id::ROOT);
        self.checkpoint = Some(checkpoint);
        Ok(())
    }

    /// Saves the last of the work, if there is a checkpoint.
    pub(crate) fn close_checkpoint(&mut self) -> Result<(), Error> {
        self.checkpoint.take().map_or(Ok(()), |checkpoint| checkpoint.close(&self.steps))
    }

    /// What the root's certificate must show: that the winner wins, or that neither player does. It is
    /// `None` if the value is unknown, or rests on a pass.
    pub fn claims(&mut self, budget: &Budget) -> Result<Option<Vec<Claim>>, Stopped> {
        let root = &self[Id::ROOT];
        let (winner, is_solved) = (root.winner(), root.is_solved());
        let mut claims = Vec::new();
        for attacker in winner.map_or(vec![Player::A, Player::B], |winner| vec![winner]) {
            let step = if is_solved { self.step(attacker, budget)? } else { None };
            let Some(step) = step else { return Ok(None) };
            claims.push(Claim { attacker, wins: winner.is_some(), step });
        }
        Ok(Some(claims))
    }

    /// The step that shows whether `attacker` wins at the root, which is known.
    pub(super) fn step(
        &mut self,
        attacker: Player,
        budget: &Budget,
    ) -> Result<Option<Step>, Stopped> {
        let budget = &budget.rest().with_bytes(self.bytes_for(Method::Exact, Scope::All));
        let context = Context { budget, steps: &self.steps, checkpoint: None };
        let root = &self.problems[Id::ROOT];
        let exact = self.searches.iter_mut().find(|search| search.method() == Method::Exact);
        match root.position.turn() {
            None => Ok(Some(Step::END)),
            Some(mover) if attacker != mover && root.position.may_draw_by_pass() => Ok(None),
            Some(_) => exact.map_or(Ok(None), |exact| exact.step(root, attacker, &context)),
        }
    }

    /// Writes the certificate of the root's `claims`. The tables make room for it.
    pub fn certify(mut self, claims: &[Claim], output: Output) -> Result<Option<String>, Error> {
        self.searches.clear();
        let root = &self[Id::ROOT];
        let (position, value) = (&root.position, root.value(root.position.mover()));
        let certificate = Certificate { position, value, claims, steps: &self.steps, parts: &[] };
        output.write(&certificate, self.bytes)
    }
}
