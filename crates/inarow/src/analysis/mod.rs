//! What should I play here? The engine ranks the moves, and the solver proves what it can.

mod defences;
mod proofs;
mod report;

pub use report::{AnalyseOptions, Analysis, Line};

use crate::chance;
use inarow_engine::{Budget, Engine, EngineExt, Estimate, EstimateOptions};
use inarow_game::prelude::*;
use inarow_game::{Cell, Error, Position, Value};
use inarow_search::limits::{LimitsExt, check_size};
use proofs::{ALL_MOVES_UP_TO, Proofs};
use std::time::{Duration, Instant};

const USUAL_TIME: Duration = Duration::from_secs(1);
/// What a stage of proving takes of a budget that only a depth or the user will end.
const UNLIMITED_PROOF_TIME: Duration = Duration::from_millis(100);
/// Deep enough to put a win on the spot before a slower one.
const GLANCE_DEPTH: u32 = 3;

/// How much of the budget is gone, in percent, when each stage has to end.
struct Schedule {
    defences: u32,
    early_proofs: u32,
    engine: u32,
    late_proofs: u32,
}

/// Where proofs are rare they get little, as most of them come at once or not at all.
const LARGE_BOARD: Schedule =
    Schedule { defences: 0, early_proofs: 8, engine: 85, late_proofs: 98 };
const SMALL_BOARD: Schedule =
    Schedule { defences: 0, early_proofs: 55, engine: 80, late_proofs: 95 };
/// Showing that there is no win by threats takes a whole search for each move.
const WITH_DEFENCES: Schedule =
    Schedule { defences: 65, early_proofs: 70, engine: 92, late_proofs: 98 };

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

    // Step 1. The defences, which are what the user has asked about.
    let defences = options.defences.then(|| {
        let found = defences::find(position, &stages.proof_limits(stages.schedule.defences));
        stages.budget.spent_nodes += found.nodes;
        found
    });

    let mut analysis = stages.analysis(Vec::new(), 0);
    if !moves.is_empty() {
        // Step 2. Proofs that narrow the choice.
        stages.prove_early(&moves);
        // Step 3. The engine's ranking.
        let estimate = stages.rank(engine, moves, &mut report)?;
        // Step 4. Proofs about the moves that it likes.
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
        }
    }

    fn proof_limits(&self, percent: u32) -> inarow_search::Limits {
        self.budget.until(percent).or_time(UNLIMITED_PROOF_TIME)
    }

    fn prove_early(&mut self, moves: &[Cell]) {
        let limits = self.proof_limits(self.schedule.early_proofs);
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
        let mut asked = EstimateOptions::default();
        asked.limits = self.budget.until(self.schedule.engine);
        asked.depth = self.options.depth;
        asked.lines = self.options.lines;
        // Proven moves need only be put in order, which a glance does.
        if candidates.iter().all(|&cell| self.proofs.value(cell).is_some()) {
            asked.depth = Some(asked.depth.unwrap_or(u32::MAX).min(GLANCE_DEPTH));
        }
        asked.moves = Some(candidates);

        let estimate = engine.estimate(self.position, &asked, |so_far| {
            let mut analysis = self.analysis(self.lines(so_far), so_far.depth);
            analysis.nodes += so_far.nodes;
            report(&analysis);
        })?;
        self.budget.spent_nodes += estimate.nodes;
        Ok(estimate)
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
        // A forced end is quick to prove, and must not wait for a move that may never be solved.
        let (forced, open): (Vec<_>, Vec<_>) =
            estimate.lines.iter().partition(|line| line.forced.is_some());
        let moves: Vec<Cell> = forced.iter().chain(&open).map(|line| line.cell).collect();
        let limits = self.proof_limits(self.schedule.late_proofs);
        self.budget.spent_nodes += self.proofs.solve(&moves, &limits);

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
