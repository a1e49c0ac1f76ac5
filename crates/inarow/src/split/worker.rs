//! Runs one job after another, with one solver whose tables serve them all.

use super::parts::{CHECK_PARTS, Parts};
use super::report::{Approach, Report};
use crate::analysis::{AnalyseOptions, analyse};
use crate::solve::advisers;
use inarow_base::budget::Budget;
use inarow_base::limits::StopReason;
use inarow_game::prelude::*;
use inarow_game::symmetry::{first_image, keeping};
use inarow_game::{Cell, Error, Player, Position};
use inarow_proof::Step;
use inarow_search::solver::{Finding, OpenMove, Shown, Solver};
use inarow_search::{Limits, check_size};
use std::collections::VecDeque;
use std::path::PathBuf;

/// The solver is made anew once it has recorded so many steps, which bounds its temporary file.
const MOST_STEPS: usize = 1 << 23;
/// So many of the latest wins are kept as hints.
const MOST_HINTS: usize = 256;

/// The engine's advice takes one part in this many of a slice, and of the memory.
const ADVICE_PARTS: u64 = 32;
const ADVISED_MOVES: usize = 4;
/// From this chance on, a side is expected to win.
const FAVOURED: f64 = 0.7;

/// Where one move will do, the driver starts the next once the estimate for those that it has started
/// exceeds that move's cost. cost >= that of the move before * a factor, up to LAST_RESORT. The factor
/// is small for a move that a search has advised.
const ADVISED_FACTOR: f32 = 1.5;
const UNADVISED_FACTOR: f32 = 16.0;
/// No estimate reaches it, so such a move waits until the others fail, or are doubtful.
const LAST_RESORT: f32 = 1e15;
/// The most for a move that has to be searched.
const MOST_COST: f32 = 1e12;

/// Does `attacker` win in `position`, which is unfinished?
pub struct Task {
    pub position: Position,
    pub attacker: Player,
    pub approach: Approach,
    /// After so many nodes of threat search it is split. With `None` it never is.
    pub slice: Option<u64>,
    /// Where its part goes, if there is to be a proof.
    pub folder: Option<PathBuf>,
    /// Whether the parts will be joined into one file. A `threats` step may then leave nothing to a part,
    /// which may have steps that are not allowed within it.
    pub is_for_one_file: bool,
}

/// A task that may not be split can end at a limit instead of with a report.
type Outcome = Result<Report, StopReason>;

/// Serves the positions that follow from one root, with or without a proof but not both.
pub struct Worker {
    root: Position,
    solver: Option<Solver>,
    /// The step of each, with the stones of the side that won and was to move. The latest is first.
    wins: VecDeque<(Vec<Cell>, Step)>,
}

impl Worker {
    pub fn new(root: Position) -> Result<Worker, Error> {
        check_size(&root.rules())?;
        Ok(Worker { root, solver: None, wins: VecDeque::new() })
    }

    /// Gives the nodes too.
    pub fn run(&mut self, task: &Task, limits: &Limits) -> Result<(Outcome, u64), Error> {
        let budget = &Budget::new(limits);
        let Task { position, attacker, .. } = task;
        let parts =
            task.folder.as_ref().map(|folder| Parts { folder, position, attacker: *attacker });

        // A run that was cut off may have left the part, and no report. One that leaves moves open is
        // of use only to the approach that wrote it.
        for wins in [false, true] {
            if let Some(parts) = &parts
                && let Some(cells) = parts.find(wins, budget)?
                && (cells.is_empty() || task.approach.aim() == Some(wins))
            {
                let moves = cells.into_iter().map(|cell| OpenMove { cell, cost: None });
                let report =
                    Report { wins, is_shown: true, approach: task.approach, ..Report::default() };
                return Ok((Ok(Report { moves: with_costs(moves, task), ..report }), 0));
            }
        }

        // An error leaves no solver, as its record of steps may have failed.
        let kept = self.solver.take().filter(|solver| solver.steps().count() < MOST_STEPS);
        let mut solver = kept.unwrap_or_else(|| self.new_solver(parts.is_some(), budget));
        solver.move_on(position.clone());
        let own = position.stones_of(*attacker);
        let hint = self.wins.iter().find(|(stones, _)| *stones == own).map(|&(_, step)| step);
        let (shown, mut report) = Job { solver: &mut solver, task, hint, limits, budget }.run()?;

        if let Some((shown, report)) = shown.zip(report.as_mut()) {
            if let Some(parts) = &parts {
                let open = shown.open.iter().map(|&(it, part)| (it.cell, part));
                let cells = parts.write(solver.steps(), (shown.wins, shown.step), open, budget)?;
                let cost = |cell| shown.open.iter().find(|(it, _)| it.cell == cell)?.0.cost;
                let moves = cells.into_iter().map(|cell| OpenMove { cell, cost: cost(cell) });
                report.moves = with_costs(moves, task);
            }
            if shown.wins && position.mover() == *attacker {
                self.wins.push_front((own, shown.step));
                self.wins.truncate(MOST_HINTS);
            }
        }
        self.solver = Some(solver);
        Ok((report.ok_or_else(|| budget.stop_reason()), budget.nodes()))
    }

    fn new_solver(&mut self, has_proof: bool, budget: &Budget) -> Solver {
        self.wins.clear();
        let bytes = budget.bytes - budget.bytes / CHECK_PARTS;
        let mut solver = Solver::new(&self.root, advisers(), bytes);
        if has_proof {
            solver.record_steps();
        }
        solver
    }
}

struct Job<'a> {
    solver: &'a mut Solver,
    task: &'a Task,
    /// The win after another reply to the same move.
    hint: Option<Step>,
    limits: &'a Limits,
    budget: &'a Budget<'a>,
}

type Ended = (Option<Shown>, Option<Report>);

impl Job<'_> {
    fn run(&mut self) -> Result<Ended, Error> {
        let Task { ref position, attacker, approach, slice, .. } = *self.task;
        if let Some(slice) = slice
            && let Some(finding) = self.seek(approach, slice)
        {
            return self.report(finding, approach);
        } else if let Some(shown) = self.solver.decide(attacker, slice, self.budget) {
            return self.report(Finding::Shown(shown), Approach::Any);
        }
        if slice.is_none() {
            return Ok((None, None));
        }

        let (advised, chance) = self.advice()?;
        let wins = if attacker == position.mover() { chance } else { 1.0 - chance } >= FAVOURED;
        let report = Report { is_doubtful: approach != Approach::Any, ..self.split(wins, advised) };
        Ok((None, Some(report)))
    }

    fn seek(&mut self, approach: Approach, slice: u64) -> Option<Finding> {
        let (attacker, budget) = (self.task.attacker, self.budget);
        let finding = match approach {
            Approach::Any => None,
            Approach::Blocking => self.solver.seek_blocking(attacker, slice, budget),
            Approach::Quiet => self.solver.seek_quiet_win(attacker, self.hint, slice, budget),
        };
        // A part never changes, so one that a limit has left with little in it is not kept.
        let is_unfit = budget.is_over() || approach == Approach::Quiet && self.task.is_for_one_file;
        finding.map(|finding| match finding {
            Finding::Shown(Shown { open, .. }) if is_unfit && !open.is_empty() => {
                Finding::Moves(open.into_iter().map(|(it, _)| it).collect())
            }
            finding => finding,
        })
    }

    fn report(&self, finding: Finding, approach: Approach) -> Result<Ended, Error> {
        match finding {
            Finding::Shown(shown) => {
                let report = Report {
                    wins: shown.wins,
                    is_shown: true,
                    moves: with_costs(shown.open.iter().map(|&(it, _)| it), self.task),
                    approach,
                    is_doubtful: false,
                    variation: shown.variation.clone(),
                };
                Ok((Some(shown), Some(report)))
            }
            Finding::Moves(mut moves) => {
                if approach == Approach::Quiet {
                    moves.extend(self.advice()?.0);
                }
                let mut report =
                    Report { approach, ..self.split(approach == Approach::Quiet, moves) };
                if approach == Approach::Blocking
                    && self.task.attacker != self.task.position.mover()
                {
                    // The guide's first answer nearly always holds, however much it underrates the work.
                    report.moves.iter_mut().skip(1).for_each(|(_, cost)| *cost = LAST_RESORT);
                }
                Ok((None, Some(report)))
            }
        }
    }

    /// The engine's best moves, and the chance of the side to move.
    fn advice(&self) -> Result<(Vec<OpenMove>, f64), Error> {
        let mut options =
            AnalyseOptions { limits: self.limits.clone(), ..AnalyseOptions::default() };
        options.limits.nodes = self.task.slice.map(|slice| slice / ADVICE_PARTS + 1);
        options.lines = ADVISED_MOVES;
        options.limits.memory_mib = self.limits.memory_mib.div_ceil(ADVICE_PARTS as usize);
        let analysis = analyse(&self.task.position, &options)?;
        self.budget.spend(analysis.nodes);
        let moves = analysis.lines.iter().map(|line| OpenMove { cell: line.cell, cost: None });
        Ok((moves.collect(), analysis.lines.first().map_or(0.5, |line| line.chance)))
    }

    /// A report that proves nothing, and expects that the attacker `wins` or not. It has every move: the
    /// `likely` ones, and then the others from the centre outwards.
    fn split(&self, wins: bool, mut likely: Vec<OpenMove>) -> Report {
        let position = &self.task.position;
        let (rules, symmetries) = (position.rules(), keeping(position));
        let mut others = position.distinct_moves();
        let offset = |at: u32, size: u32| (2 * at + 1).abs_diff(size).pow(2);
        others.sort_by_key(|it| offset(it.row, rules.rows()) + offset(it.col, rules.cols()));

        // This drops what is illegal or repeated, and leaves `others` with the rest.
        likely.retain_mut(|it| {
            it.cell = first_image(&symmetries, &rules, it.cell);
            others.extract_if(.., |cell| *cell == it.cell).count() > 0
        });
        let advised = likely.len();
        likely.extend(others.into_iter().map(|cell| OpenMove { cell, cost: None }));

        let mut moves = with_costs(likely.into_iter(), self.task);
        if wins == (self.task.attacker == position.mover()) {
            let mut cost = self.task.slice.unwrap_or(1) as f32;
            for (rank, (_, own)) in moves.iter_mut().enumerate() {
                *own = own.max(cost).min(LAST_RESORT);
                cost = *own * if rank + 1 < advised { ADVISED_FACTOR } else { UNADVISED_FACTOR };
            }
        }
        Report { wins, moves, ..Report::default() }
    }
}

/// The `moves` with their costs. One with no guess counts as a slice.
fn with_costs(moves: impl Iterator<Item = OpenMove>, task: &Task) -> Vec<(Cell, f32)> {
    let slice = task.slice.unwrap_or(1) as f32;
    moves.map(|it| (it.cell, it.cost.unwrap_or(slice).min(MOST_COST))).collect()
}
