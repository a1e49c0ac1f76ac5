//! What should I play here? The engine ranks the moves, and the solver proves what it can.

mod defences;
mod proofs;
mod report;

pub use report::{AnalyseOptions, Analysis, Line};

use crate::chance;
use inarow_engine::{Budget, Engine, EngineExt, Estimate, EstimateOptions};
use inarow_game::prelude::*;
use inarow_game::{Cell, Error, Position, Value};
use inarow_search::Limits;
use inarow_search::control::Control;
use inarow_search::limits::{LimitsExt, check_size};
use proofs::{ALL_MOVES_UP_TO, Proofs};
use std::time::{Duration, Instant};

const USUAL_TIME: Duration = Duration::from_secs(1);
/// An analysis that ends with a depth has no budget to share. A stage of proving then takes as long
/// as all before it, within these bounds.
const LEAST_PROOF_TIME: Duration = Duration::from_millis(20);
const MOST_PROOF_TIME: Duration = Duration::from_millis(500);
/// The first ranking, which is shown while the proofs are sought, has at most so many nodes.
const PREVIEW_NODES: u64 = 50_000;
/// Deep enough to put a win on the spot before a slower one.
const GLANCE_DEPTH: u32 = 3;

/// How much of the budget is gone, in percent, when each stage has to end.
struct Schedule {
    preview: u32,
    defences: u32,
    early_proofs: u32,
    engine: u32,
    threats: u32,
    late_proofs: u32,
}

/// Where proofs are rare they get little, as most of them come at once or not at all.
const LARGE_BOARD: Schedule = Schedule {
    preview: 2,
    defences: 0,
    early_proofs: 10,
    engine: 85,
    threats: 92,
    late_proofs: 98,
};
/// Where the first ranking gives the side to move this chance, its win is worth a longer search.
const LIKELY_WIN: f64 = 0.95;
const LIKELY_WIN_PROOFS: u32 = 60;
const SMALL_BOARD: Schedule =
    Schedule { preview: 0, defences: 0, early_proofs: 55, engine: 80, threats: 0, late_proofs: 95 };
/// Showing that there is no win by threats takes a whole search for each move.
const WITH_DEFENCES: Schedule = Schedule {
    preview: 2,
    defences: 65,
    early_proofs: 70,
    engine: 90,
    threats: 95,
    late_proofs: 98,
};

/// Finds the best moves of a position on a board up to 32×32.
///
/// ```
/// use inarow::{AnalyseOptions, Cell, Position, Rules, Value, analyse};
///
/// let mut position = Position::new(Rules::default());
/// position.play((0, 0))?;
/// let best = &analyse(&position, &AnalyseOptions::default())?.lines[0];
/// assert_eq!((best.cell, best.value), (Cell::new(1, 1), Some(Value::Draw)));
/// # Ok::<(), inarow::Error>(())
/// ```
pub fn analyse(position: &Position, options: &AnalyseOptions) -> Result<Analysis, Error> {
    analyse_with(&mut Engine::new(Engine::FULL_STRENGTH, 0), position, options, |_| {})
}

/// Like [`analyse`], with an engine that keeps what it learns for related positions. `report` gets
/// each depth as it is finished.
pub fn analyse_with(
    engine: &mut Engine,
    position: &Position,
    options: &AnalyseOptions,
    mut report: impl FnMut(&Analysis),
) -> Result<Analysis, Error> {
    check_size(&position.rules())?;
    let mut stages = Stages::new(position, options);
    let mut moves: Vec<Cell> = position.legal_moves().collect();
    moves.retain(|cell| !options.excluded.contains(cell));

    // Step 1. A quick ranking, so that there is something to show, and to play if it is stopped.
    stages.preview(engine, &moves, &mut report)?;

    // Step 2. The defences, which are what the user has asked about.
    let defences = options.defences.then(|| {
        let found = defences::find(position, &stages.proof_limits(stages.schedule.defences));
        stages.budget.spent_nodes += found.nodes;
        found
    });

    let mut analysis = stages.analysis(Vec::new(), 0);
    if !moves.is_empty() {
        // Step 3. Proofs that narrow the choice.
        stages.prove_early(&moves);
        // Step 4. The engine's ranking.
        let estimate = stages.rank(engine, moves, &mut report)?;
        // Step 5. Proofs about the moves that it likes.
        analysis = stages.prove_late(&estimate);
    }
    (analysis.defences, analysis.unsettled) =
        defences.map(|found| (found.holding, found.unsettled)).unzip();
    Ok(analysis)
}

struct Stages<'a> {
    position: &'a Position,
    options: &'a AnalyseOptions,
    schedule: Schedule,
    started: Instant,
    budget: Budget,
    proofs: Proofs<'a>,
    /// The deepest ranking so far.
    deepest: Option<Estimate>,
}

impl<'a> Stages<'a> {
    fn new(position: &'a Position, options: &'a AnalyseOptions) -> Stages<'a> {
        let mut limits = options.limits.clone();
        if options.depth.is_none() {
            limits = limits.or_time(USUAL_TIME);
        }
        // The engine's table and the solver's are there at once.
        limits.memory_mib = limits.memory_mib.div_ceil(2);
        let schedule = if options.defences {
            WITH_DEFENCES
        } else if position.empty_count() <= ALL_MOVES_UP_TO {
            SMALL_BOARD
        } else {
            LARGE_BOARD
        };
        let proofs = Proofs::new(position, &limits);
        Stages {
            position,
            options,
            schedule,
            started: Instant::now(),
            budget: Budget::new(limits),
            proofs,
            deepest: None,
        }
    }

    fn proof_limits(&self, percent: u32) -> Limits {
        let mut limits = self.budget.until(percent);
        // Nodes alone must give the same result on every run.
        if self.options.depth.is_some() && (limits.time.is_some() || limits.nodes.is_none()) {
            let most = self.started.elapsed().clamp(LEAST_PROOF_TIME, MOST_PROOF_TIME);
            limits.time = Some(limits.time.map_or(most, |time| time.min(most)));
        }
        limits
    }

    fn preview(
        &mut self,
        engine: &mut Engine,
        moves: &[Cell],
        report: &mut impl FnMut(&Analysis),
    ) -> Result<(), Error> {
        let mut limits = self.budget.until(self.schedule.preview);
        limits.nodes = Some(limits.nodes.map_or(PREVIEW_NODES, |nodes| nodes.min(PREVIEW_NODES)));
        if !moves.is_empty() && !Control::new(&limits).is_over() {
            self.estimate(engine, moves.to_vec(), limits, self.options.depth, report)?;
        }
        Ok(())
    }

    fn prove_early(&mut self, moves: &[Cell]) {
        let best = self.deepest.as_ref().and_then(|estimate| estimate.lines.first());
        let is_likely = best.is_some_and(|line| line.chance >= LIKELY_WIN);
        let end = self.schedule.early_proofs.max(if is_likely { LIKELY_WIN_PROOFS } else { 0 });
        let limits = self.proof_limits(end);
        self.budget.spent_nodes += if self.position.empty_count() <= ALL_MOVES_UP_TO {
            self.proofs.solve(moves, &limits)
        } else {
            self.proofs.seek_win(&limits)
        };
    }

    fn rank(
        &mut self,
        engine: &mut Engine,
        moves: Vec<Cell>,
        report: &mut impl FnMut(&Analysis),
    ) -> Result<Estimate, Error> {
        let candidates = self.candidates(moves);
        let mut depth = self.options.depth;
        // Proven moves need only be put in order, which a glance does.
        if candidates.iter().all(|&cell| self.proofs.value(cell).is_some()) {
            depth = Some(depth.unwrap_or(u32::MAX).min(GLANCE_DEPTH));
            self.deepest = None;
        }
        self.estimate(engine, candidates, self.budget.until(self.schedule.engine), depth, report)
    }

    /// Reports each depth that is new, and returns the deepest ranking so far.
    fn estimate(
        &mut self,
        engine: &mut Engine,
        moves: Vec<Cell>,
        limits: Limits,
        depth: Option<u32>,
        report: &mut impl FnMut(&Analysis),
    ) -> Result<Estimate, Error> {
        let mut asked = EstimateOptions::default();
        (asked.limits, asked.depth) = (limits, depth);
        (asked.lines, asked.moves) = (self.options.lines, Some(moves));

        let earlier = self.deepest.take();
        let known_depth = earlier.as_ref().map_or(0, |earlier| earlier.depth);
        let estimate = engine.estimate(self.position, &asked, |so_far| {
            if so_far.depth > known_depth {
                let mut analysis = self.analysis(self.lines(so_far), so_far.depth);
                analysis.nodes += so_far.nodes;
                report(&analysis);
            }
        })?;
        self.budget.spent_nodes += estimate.nodes;

        let deepest = earlier.filter(|earlier| earlier.depth > estimate.depth).unwrap_or(estimate);
        Ok(self.deepest.insert(deepest).clone())
    }

    /// Leaves out each move that is proven to be worse than enough others.
    fn candidates(&self, mut moves: Vec<Cell>) -> Vec<Cell> {
        let rank = |cell: Cell| match self.proofs.value(cell) {
            Some(Value::Win) => 0,
            Some(Value::Loss) => 2,
            _ => 1,
        };
        moves.sort_by_cached_key(|&cell| rank(cell));
        let last_needed = rank(moves[self.options.lines.clamp(1, moves.len()) - 1]);
        moves.retain(|&cell| rank(cell) <= last_needed);
        moves
    }

    /// The engine's lines, and the moves that are proven to be better than one of those.
    fn lines(&self, estimate: &Estimate) -> Vec<Line> {
        let estimated = |line: &inarow_engine::EstimatedLine| Line {
            cell: line.cell,
            chance: chance::estimated(line.chance),
            value: None,
            variation: line.variation.clone(),
        };
        let mut lines: Vec<Line> = estimate.lines.iter().map(estimated).collect();
        for cell in self.position.legal_moves().filter(|cell| !self.options.excluded.contains(cell))
        {
            let is_better = |line: &Line| self.proofs.is_better(cell, line.cell);
            if lines.iter().all(|line| line.cell != cell) && lines.iter().any(is_better) {
                lines.push(Line { cell, chance: 0.5, value: None, variation: vec![cell] });
            }
        }
        lines
    }

    fn prove_late(&mut self, estimate: &Estimate) -> Analysis {
        let moves: Vec<Cell> = estimate.lines.iter().map(|line| line.cell).collect();
        let is_small = self.position.empty_count() <= ALL_MOVES_UP_TO;
        if !is_small {
            let limits = self.proof_limits(self.schedule.threats);
            self.budget.spent_nodes += self.proofs.sift(&moves, &limits);
        }
        // Even the solver's first round is slow on a large board.
        let limits = self.proof_limits(self.schedule.late_proofs);
        if is_small || !Control::new(&limits).is_over() {
            self.budget.spent_nodes += self.proofs.solve(&moves, &limits);
        }

        let mut analysis = self.analysis(self.lines(estimate), estimate.depth);
        let limits = self.proof_limits(100);
        analysis.nodes += self.proofs.add_variations(&mut analysis.lines, &limits);
        analysis.time = self.started.elapsed();
        analysis
    }

    /// The best of `lines`, with the values that are proven.
    fn analysis(&self, mut lines: Vec<Line>, depth: u32) -> Analysis {
        lines.iter_mut().for_each(|line| self.proofs.mark(line));
        lines.sort_by(|one, other| other.chance.total_cmp(&one.chance));
        lines.truncate(self.options.lines.max(1));
        Analysis {
            turn: self.position.mover(),
            lines,
            depth,
            nodes: self.budget.spent_nodes,
            time: self.started.elapsed(),
            defences: None,
            unsettled: None,
        }
    }
}
