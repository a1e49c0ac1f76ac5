//! The search for wins with quiet moves, as one of the solver's searches.

use super::problem::Problem;
use super::question::{Question, Scope};
use super::schedule::{self, Method};
use super::search::Search;
use crate::context::Context;
use crate::quiet::QuietSearch;
use inarow_game::Player;
use inarow_game::prelude::*;

/// Asking the engine for its odds takes one part in this many of the work that they decide, up to a limit.
const ODDS_PARTS: u64 = 32;
const MOST_ODDS_WORK: u64 = 1 << 22;
/// A glance may back the wrong side, so all but one part in this many waits for a closer look.
const ADVANCE_PARTS: u64 = 16;

fn is_open(problem: &Problem, question: &Question, attacker: Player) -> bool {
    problem.needs(question.goal, attacker)
        && problem.position.stones_left() <= problem.position.rules().stones_per_turn()
        && !problem.trees[attacker.index()].as_ref().is_some_and(|tree| tree.is_settled())
}

impl Search for QuietSearch {
    fn method(&self) -> Method {
        Method::Quiet
    }

    fn can_help(&self, problem: &Problem, question: &Question) -> bool {
        problem.sides().into_iter().any(|attacker| is_open(problem, question, attacker))
    }

    fn attempt(
        &mut self,
        problem: &mut Problem,
        question: &Question,
        effort: u64,
        context: &Context,
    ) {
        if question.scope != Scope::Quiet && !schedule::is_advised(&problem.position, effort) {
            return;
        }
        for attacker in problem.sides() {
            let mut turn = Turn { search: self, problem, question, attacker, context };
            if !is_open(turn.problem, question, attacker) || context.is_over() {
                continue;
            } else if question.scope == Scope::All {
                turn.work_by_the_odds(effort);
            } else {
                turn.work(effort);
            }
        }
    }
}

/// The search for one side's win in one round.
struct Turn<'a> {
    search: &'a mut QuietSearch,
    problem: &'a mut Problem,
    question: &'a Question,
    attacker: Player,
    context: &'a Context<'a>,
}

impl Turn<'_> {
    fn is_open(&self) -> bool {
        is_open(self.problem, self.question, self.attacker) && !self.context.is_over()
    }

    /// The checkpoint is saved between the search's attempts.
    fn work(&mut self, work: u64) {
        let (end, position) =
            (self.search.work.saturating_add(work), self.problem.position.clone());
        while self.search.work < end && self.is_open() {
            let (tree, work) = (self.problem.tree(self.attacker), end - self.search.work);
            if let Some(win) =
                self.search.attempt(&position, self.attacker, tree, work, self.context)
            {
                self.problem.record_win(self.attacker, win);
            }
            self.problem.save(self.context);
        }
    }

    /// Shares the time with the exact search and with the other side, by the engine's odds.
    fn work_by_the_odds(&mut self, effort: u64) {
        let due = self.due(effort, effort);
        let advance = if due > effort { due / ADVANCE_PARTS } else { due };
        self.work_a_share(advance);
        if advance < due && self.is_open() {
            let rest = self.due(effort, due).saturating_sub(advance);
            self.work_a_share(rest);
        }
    }

    /// One job can take many times a small share. Where the exact search has prospects, later shares repay that.
    fn work_a_share(&mut self, share: u64) {
        let (before, overrun) = (self.search.work, self.problem.overrun);
        self.work(share.saturating_sub(overrun));
        if !schedule::is_wide_open(&self.problem.position) {
            self.problem.overrun = (overrun + self.search.work - before).saturating_sub(share);
        }
    }

    /// The work that is due in a round of `effort`, by odds that are good enough to decide `stake`.
    fn due(&mut self, effort: u64, stake: u64) -> u64 {
        let (work, position) = ((stake / ODDS_PARTS).min(MOST_ODDS_WORK), &self.problem.position);
        let known = self.problem.odds.filter(|&(_, earlier_work)| earlier_work >= work);
        let known = known.unwrap_or_else(|| (self.search.odds(position, work, self.context), work));
        let (odds, _) = *self.problem.odds.insert(known);

        let attacker_moves = self.attacker == position.mover();
        let odds = if attacker_moves { odds } else { odds.recip() };
        schedule::quiet_work(effort, odds, position, attacker_moves)
    }
}
