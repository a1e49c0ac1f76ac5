//! Exact search under gravity, as one of the solver's searches: it chooses the goals to test.
//!
//! A test with a goal far from a draw is shallow, as the game must then end soon. So it first spends a
//! few nodes on those, like iterative deepening. Then goals 1 and 0 give the value, and the goals next
//! to the bounds give the exact score, as in MTD(f) with a first guess of 0.

use super::problem::Problem;
use super::question::{Goal, Question};
use super::schedule::Method;
use super::search::Search;
use crate::checkpoint::SavedVerdict;
use crate::context::Context;
use crate::gravity::{Bounds, Score, Searcher, searcher, win_with};
use inarow_base::budget::Stopped;
use inarow_game::prelude::*;
use inarow_game::{Cell, Player, Rules};
use inarow_proof::Step;

/// The search for a quick end has QUICK_NODES in all. It asks for a win or a loss within
/// FIRST_QUICK_TURNS more turns, and then within MORE_QUICK_TURNS more each time.
const QUICK_NODES: u64 = 10_000;
const FIRST_QUICK_TURNS: Score = 4;
const MORE_QUICK_TURNS: Score = 2;
/// Below this score, stepping away from a draw takes fewer tests.
const LEAST_QUICK_SCORE: Score = 7;

pub struct Gravity(Box<dyn Searcher>);

impl Gravity {
    pub fn new(rules: &Rules) -> Gravity {
        Gravity(searcher(rules))
    }

    /// Tightens the bounds so that they decide `goal`, unless they do already.
    fn test(
        &mut self,
        problem: &mut Problem,
        goal: Score,
        nodes: u64,
        context: &Context,
    ) -> Result<(), Stopped> {
        let Problem { position, bounds, best, .. } = problem;
        if bounds.deciding(goal).is_none() {
            if nodes > QUICK_NODES {
                let describe = || format!("the score is from {} to {}", bounds.least, bounds.most);
                context.budget.describe(describe);
            }
            let (score, cell) = self.0.test(position, goal, nodes, context)?;
            if score >= goal {
                bounds.least = score;
                *best = Some(cell);
            } else {
                bounds.most = score;
            }
        }
        Ok(())
    }

    /// Looks for a quick end, for either side, with ever more moves for as long as that is cheap.
    fn seek_quick_end(&mut self, problem: &mut Problem, goal: Goal, context: &Context) {
        let mut score = win_with(problem.position.empty_count() as u32) - FIRST_QUICK_TURNS;
        while score >= LEAST_QUICK_SCORE && !problem.is_answered(goal) {
            for tested in [score, 1 - score] {
                let before = context.budget.nodes();
                let nodes = QUICK_NODES.saturating_sub(problem.quick_nodes);
                if nodes == 0 || self.test(problem, tested, nodes, context).is_err() {
                    problem.quick_nodes = QUICK_NODES;
                    return;
                }
                problem.quick_nodes += context.budget.nodes() - before;
            }
            score -= MORE_QUICK_TURNS;
        }
    }

    fn answer(
        &mut self,
        problem: &mut Problem,
        goal: Goal,
        nodes: u64,
        context: &Context,
    ) -> Result<(), Stopped> {
        if goal == Goal::Move {
            // A loser that is not known to last so long fails the test, with the move that resists most.
            let Bounds { least, most } = problem.bounds;
            let tested = if least >= 0 || least == most { least } else { 0 };
            problem.best = Some(self.0.test(&problem.position, tested, nodes, context)?.1);
            return Ok(());
        }

        self.seek_quick_end(problem, goal, context);
        for (attacker, tested) in problem.sides().into_iter().zip([1, 0]) {
            if problem.needs(goal, attacker) {
                self.test(problem, tested, nodes, context)?;
            }
        }
        // Stepping away from a draw, the one test that fails is as near to the score as it can be.
        while !problem.is_answered(goal) {
            let Bounds { least, most } = problem.bounds;
            self.test(problem, if least > 0 { least + 1 } else { most }, nodes, context)?;
        }
        Ok(())
    }
}

impl Search for Gravity {
    fn method(&self) -> Method {
        Method::Exact
    }

    fn can_help(&self, problem: &Problem, question: &Question) -> bool {
        !matches!(question.goal, Goal::Length { .. } | Goal::OnlyMove)
            && !problem.is_answered(question.goal)
    }

    fn attempt(
        &mut self,
        problem: &mut Problem,
        question: &Question,
        effort: u64,
        context: &Context,
    ) {
        // The bounds keep what the tests proved before one was stopped.
        let _ = self.answer(problem, question.goal, effort, context);
    }

    /// The search merges positions that a checker has to tell apart, so the steps are worked out last.
    fn step(
        &mut self,
        problem: &Problem,
        attacker: Player,
        context: &Context,
    ) -> Result<Option<Step>, Stopped> {
        context.budget.describe(|| "writing down the strategy".into());
        let wins = problem.wins(attacker) == Some(true);
        let prover = if wins { attacker } else { attacker.other() };
        self.0.prove(&problem.position, prover, wins.into(), context).map(Some)
    }

    fn guess(&mut self, problem: &Problem) -> Option<Cell> {
        self.0.policy_move(&problem.position, problem.bounds.most.min(1))
    }

    fn restore(&mut self, verdicts: &[SavedVerdict], context: &Context) {
        self.0.restore(verdicts, context);
    }

    fn move_on(&mut self, bytes: usize) {
        self.0.move_on(bytes);
    }
}
