//! Exact search without gravity, as one of the solver's searches.

use super::problem::Problem;
use super::question::Question;
use super::schedule::{self, FIRST_ROUND, Method};
use super::search::Search;
use crate::checkpoint::SavedVerdict;
use crate::context::Context;
use crate::exact::{Decision, Prover, prover};
use inarow_game::theorems::Theorems;
use inarow_game::{Player, Position};
use inarow_proof::Kind;

/// Serves `root` and the positions that follow from it. Many solvers never need its prover.
pub struct Exact {
    root: Position,
    prover: Option<Box<dyn Prover>>,
}

impl Exact {
    pub fn new(root: &Position) -> Exact {
        Exact { root: root.clone(), prover: None }
    }

    fn prover(&mut self) -> &mut dyn Prover {
        &mut **self.prover.get_or_insert_with(|| prover(&self.root))
    }
}

impl Search for Exact {
    fn method(&self) -> Method {
        Method::Exact
    }

    fn can_help(&self, problem: &Problem, question: &Question) -> bool {
        problem.sides().into_iter().any(|attacker| problem.needs(question.goal, attacker))
    }

    fn attempt(
        &mut self,
        problem: &mut Problem,
        question: &Question,
        effort: u64,
        context: &Context,
    ) {
        let nodes = schedule::exact_nodes(&problem.position, effort);
        for attacker in problem.sides() {
            // However tight the limits, a tiny game is solved.
            let is_due = nodes >= FIRST_ROUND && (nodes == FIRST_ROUND || !context.is_over());
            if is_due && problem.needs(question.goal, attacker) {
                context.budget.describe(|| format!("searching exactly whether {attacker} wins"));
                if let Ok(proven) =
                    self.prover().attempt(&problem.position, attacker, nodes, context)
                {
                    problem.record(attacker, proven);
                }
            }
        }
    }

    fn as_prover(&mut self) -> Option<&mut dyn Prover> {
        Some(self.prover())
    }

    fn restore(&mut self, verdicts: &[SavedVerdict], context: &Context) {
        self.prover().restore(verdicts, context);
    }
}

/// If B could win, A could play anywhere and then follow B's strategy. Both cannot win.
pub(super) fn steal_strategy(problem: &mut Problem, steps: &inarow_proof::Steps) {
    if problem.wins(Player::B).is_none() && Theorems::strategy_stealing(&problem.position) {
        let step = steps.add(Kind::Steal, &[]);
        problem.record(Player::B, Decision { wins: false, best: None, step });
    }
}
