//! The stages of an analysis, which take turns between the engine and the solver.

use super::defences;
use super::lines::{analysis, best_lines};
use super::report::{AnalyseOptions, Analysis, Line};
use super::schedule::{CHECKS_END, LARGE_BOARD, SMALL_BOARD, WITH_DEFENCES};
use crate::solve::advisers;
use inarow_base::budget::Budget;
use inarow_base::limits::LimitsExt;
use inarow_engine::{Engine, EngineExt, Estimate, EstimateOptions};
use inarow_game::prelude::*;
use inarow_game::{Cell, Error, Position, Value};
use inarow_search::openings;
use inarow_search::solver::{Id, Question, Scope, Solver, is_small};
use std::time::Duration;

const USUAL_TIME: Duration = Duration::from_secs(1);
/// On Connect Four's usual board an analysis ends once every move is solved, which is worth waiting for.
const SOLVING_TIME: Duration = Duration::from_secs(60);
/// An analysis that ends with a depth has no budget to share. A stage of proving then takes as long
/// as all before it, within these bounds.
const LEAST_PROOF_TIME: Duration = Duration::from_millis(20);
const MOST_PROOF_TIME: Duration = Duration::from_millis(500);
/// The first ranking, which is shown while the proofs are sought, has at most so many nodes.
const PREVIEW_NODES: u64 = 50_000;
/// Where the engine gives the side to move this chance, its win is worth a longer search.
const LIKELY_WIN: f64 = 0.95;
/// Deep enough to put a win on the spot before a slower one.
const GLANCE_DEPTH: u32 = 3;
/// The first line is checked so many times as hard as another, and a likely result as its opposite.
const FIRST_LINE_PRIORITY: u64 = 4;
const LIKELY_PRIORITY: u64 = 4;
/// Once the first line is refuted, the solver and then the engine get this much of what is left.
const RETRY_PERCENT: u32 = 33;

pub fn analyse(
    engine: &mut Engine,
    position: &Position,
    options: &AnalyseOptions,
    report: &mut dyn FnMut(&Analysis),
) -> Result<Analysis, Error> {
    let limits = match options.depth {
        Some(_) => options.limits.clone(),
        None if openings::has_table(&position.rules()) => options.limits.or_time(SOLVING_TIME),
        None => options.limits.or_time(USUAL_TIME),
    };
    // The engine's table and the solver's are there at once.
    let mut budget = Budget::new(&limits);
    budget.bytes /= 2;
    let mut stages = Stages {
        position,
        options,
        report,
        engine,
        solver: Solver::new(position, advisers(), budget.bytes).with_openings(),
        budget: &budget,
        moves: position.legal_moves().filter(|cell| !options.excluded.contains(cell)).collect(),
        deepest: None,
    };
    stages.run()
}

struct Stages<'a> {
    position: &'a Position,
    options: &'a AnalyseOptions,
    report: &'a mut dyn FnMut(&Analysis),
    engine: &'a mut Engine,
    solver: Solver,
    budget: &'a Budget<'a>,
    /// Those that may get a line.
    moves: Vec<Cell>,
    /// The deepest ranking so far.
    deepest: Option<Estimate>,
}

impl Stages<'_> {
    fn run(&mut self) -> Result<Analysis, Error> {
        let (position, budget) = (self.position, self.budget);
        let schedule = match (self.options.defences, is_small(position)) {
            (true, _) => WITH_DEFENCES,
            (_, true) => SMALL_BOARD,
            _ => LARGE_BOARD,
        };

        // Step 1. A quick ranking, so that there is something to show, and to play if it is stopped.
        for cell in self.moves.clone() {
            if position.wins_at(cell, position.mover()) {
                self.solver.after(Id::ROOT, cell);
            }
        }
        let preview = budget.until(schedule.preview).with_nodes(PREVIEW_NODES);
        if !preview.is_over() {
            self.estimate(self.moves.clone(), self.options.depth, &preview)?;
        }

        // Step 2. The defences, which are what the user has asked about.
        let stage = self.for_proofs(budget.until(schedule.defences));
        let defences = self.options.defences.then(|| defences::find(position, &stage));

        if !self.moves.is_empty() {
            // Step 3. Proofs that narrow the choice.
            self.prove_early(schedule.early_proofs);
            self.prove_likely_win(schedule.second_look, schedule.likely_win)?;
            // Step 4. The engine's ranking.
            self.rank(&budget.until(schedule.engine))?;
            // Step 5. Proofs about the moves that it likes.
            self.check_lines()?;
        }

        // Step 6. The variations of what is proven.
        let mut lines = self.lines();
        let stage = self.for_proofs(budget.until(100));
        for line in lines.iter_mut().filter(|line| line.value.is_some()) {
            let id = self.solver.after(Id::ROOT, line.cell);
            line.variation.extend(self.solver.variation(id, Scope::Wins, &stage));
        }
        let depth = self.deepest.as_ref().map_or(0, |estimate| estimate.depth);
        let mut analysis = analysis(position, lines, depth, budget);
        (analysis.defences, analysis.unsettled) =
            defences.map(|found| (found.holding, found.unsettled)).unzip();
        Ok(analysis)
    }

    fn for_proofs<'b>(&self, stage: Budget<'b>) -> Budget<'b> {
        // Nodes alone must give the same result on every run.
        let limits = &self.options.limits;
        let is_timed =
            self.options.depth.is_some() && (limits.time.is_some() || limits.nodes.is_none());
        let time = || self.budget.elapsed().clamp(LEAST_PROOF_TIME, MOST_PROOF_TIME);
        stage.with_time(is_timed.then(time))
    }

    fn own_win(&self) -> Question {
        Question::win(Id::ROOT, self.position.mover(), Scope::Wins)
    }

    /// In a small position every move has a chance to be solved, so all are tried.
    fn prove_early(&mut self, end: u32) {
        let value = |&cell: &Cell| Question::value(self.solver.after(Id::ROOT, cell), Scope::Wins);
        let questions = match is_small(self.position) {
            true => self.moves.iter().map(value).collect(),
            false => vec![self.own_win()],
        };
        self.solver.answer(&questions, &self.for_proofs(self.budget.until(end)));
    }

    /// Seeks a win for longer if the engine expects one, at once or after a second look.
    fn prove_likely_win(&mut self, look_end: u32, end: u32) -> Result<(), Error> {
        let (look, question) = (self.budget.until(look_end), self.own_win());
        // A depth ends the look before its share of the budget does.
        let has_look = self.options.depth.is_none() && !look.is_over();
        if self.solver.is_open(&question) && self.best_chance() < LIKELY_WIN && has_look {
            self.estimate(self.moves.clone(), None, &look)?;
        }
        let stage = self.for_proofs(self.budget.until(end));
        if self.best_chance() >= LIKELY_WIN && !stage.is_over() {
            self.solver.answer(&[question], &stage);
        }
        Ok(())
    }

    fn best_chance(&self) -> f64 {
        let best = self.deepest.as_ref().and_then(|estimate| estimate.lines.first());
        best.map_or(0.0, |line| line.chance)
    }

    /// Lets the engine rank the moves that are not proven to be worse than enough others.
    fn rank(&mut self, stage: &Budget) -> Result<(), Error> {
        if let Some(best) = self.solver[Id::ROOT].best() {
            self.solver.after(Id::ROOT, best);
        }
        let class = |cell: Cell| match self.value(cell) {
            Value::Win => 0,
            Value::Loss => 2,
            _ => 1,
        };
        let mut moves = self.moves.clone();
        moves.sort_by_cached_key(|&cell| class(cell));
        let last_needed = class(moves[self.options.lines.clamp(1, moves.len()) - 1]);
        moves.retain(|&cell| class(cell) <= last_needed);

        let mut depth = self.options.depth;
        // Proven moves need only be put in order, which a glance does.
        if moves.iter().all(|&cell| self.value(cell) != Value::Unknown) {
            depth = Some(depth.unwrap_or(u32::MAX).min(GLANCE_DEPTH));
            self.deepest = None;
        }
        self.deepest.take_if(|earlier| earlier.lines.iter().any(|it| !moves.contains(&it.cell)));
        self.estimate(moves, depth, stage)
    }

    /// Tries to prove or refute each line. While the first is refuted and other moves are not, the
    /// engine chooses again among those.
    fn check_lines(&mut self) -> Result<(), Error> {
        let (mover, opponent) = (self.position.mover(), self.position.mover().other());
        let stage = self.for_proofs(self.budget.until(CHECKS_END));
        loop {
            let lines = self.lines();
            let is_refuted = lines.first().is_some_and(|line| line.value == Some(Value::Loss));
            if is_refuted && self.moves.iter().any(|&cell| self.value(cell) != Value::Loss) {
                // The engine's choices resist best, so most other moves fall at once.
                let loses = |&cell: &Cell| {
                    Question::win(self.solver.after(Id::ROOT, cell), opponent, Scope::Quick)
                };
                let mut questions: Vec<_> = self.moves.iter().map(loses).collect();
                let count = questions.len() as u64;
                questions.push(Question::win(Id::ROOT, opponent, Scope::Wins).priority(count));
                self.solver.answer(&questions, &stage.share(RETRY_PERCENT));
                self.deepest = None;
                self.rank(&stage.share(RETRY_PERCENT))?;
                continue;
            }

            let mut questions = Vec::new();
            for (rank, line) in lines.iter().enumerate() {
                let id = self.solver.after(Id::ROOT, line.cell);
                for (player, is_likely) in
                    [(opponent, line.chance < 0.5), (mover, line.chance > 0.5)]
                {
                    let priority = if rank == 0 { FIRST_LINE_PRIORITY } else { 1 }
                        * if is_likely { LIKELY_PRIORITY } else { 1 };
                    questions.push(Question::win(id, player, Scope::Wins).priority(priority));
                }
            }
            if stage.is_over() || !self.solver.answer_one(&questions, &stage) {
                return Ok(());
            }
        }
    }

    fn value(&self, cell: Cell) -> Value {
        self.solver.value_of_move(Id::ROOT, cell)
    }

    fn lines(&self) -> Vec<Line> {
        let lines = |estimate| best_lines(&self.solver, estimate, &self.moves, self.options.lines);
        self.deepest.as_ref().map_or(Vec::new(), lines)
    }

    /// Reports each depth that is new, and keeps the deepest ranking so far.
    fn estimate(
        &mut self,
        moves: Vec<Cell>,
        depth: Option<u32>,
        stage: &Budget,
    ) -> Result<(), Error> {
        let asked = EstimateOptions { lines: self.options.lines, depth, moves: Some(moves) };
        let earlier = self.deepest.take();
        let known_depth = earlier.as_ref().map_or(0, |earlier| earlier.depth);
        let estimate = self.engine.estimate(self.position, &asked, stage, |so_far| {
            if so_far.depth > known_depth {
                let lines = best_lines(&self.solver, so_far, &self.moves, self.options.lines);
                (self.report)(&analysis(self.position, lines, so_far.depth, self.budget));
            }
        })?;
        self.deepest = earlier.filter(|earlier| earlier.depth > estimate.depth).or(Some(estimate));
        Ok(())
    }
}
