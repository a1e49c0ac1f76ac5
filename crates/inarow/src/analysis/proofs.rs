//! The values of moves, as far as the solver can prove them.

use super::report::Line;
use crate::sieve::sift;
use crate::solve::advisers;
use crate::win::likely_win;
use inarow_game::prelude::*;
use inarow_game::{Cell, Position, Value};
use inarow_search::Limits;
use inarow_search::control::Control;
use inarow_search::limits::LimitsExt;
use inarow_search::solver::{Problem, Solver};
use std::collections::BTreeMap;

const ALL_MOVES_UP_TO: u64 = 36;

/// With so few empty cells, or so few moves, every move has a chance to be solved, so all are tried.
pub(super) fn is_small(position: &Position) -> bool {
    position.empty_count() <= ALL_MOVES_UP_TO || position.rules().has_gravity()
}

pub(super) struct Proofs<'a> {
    position: &'a Position,
    solver: Solver,
    root: Problem,
    /// The moves that are being solved, and the position after each.
    moves: Vec<Cell>,
    problems: Vec<Problem>,
    /// The moves that threats have decided, each with its value and the line after it.
    by_threats: BTreeMap<Cell, (Value, Vec<Cell>)>,
}

impl<'a> Proofs<'a> {
    pub fn new(position: &'a Position, limits: &Limits) -> Proofs<'a> {
        Proofs {
            position,
            solver: Solver::new(position, limits, advisers(), false),
            root: Problem::new(position.clone()),
            moves: Vec::new(),
            problems: Vec::new(),
            by_threats: BTreeMap::new(),
        }
    }

    /// Looks for a win for the side to move, and returns the nodes spent.
    pub fn seek_win(&mut self, limits: &Limits) -> u64 {
        self.solver.restart(limits);
        self.solver.decide(&mut self.root, self.position.mover(), u64::MAX);
        self.solver.control().nodes()
    }

    /// Looks for a win by threats after each of `moves`, for either side, and returns the nodes spent.
    /// The solver would spend a short budget on the first move that it cannot solve.
    pub fn sift(&mut self, moves: &[Cell], limits: &Limits) -> u64 {
        let control = Control::new(limits);
        let open: Vec<Cell> =
            moves.iter().copied().filter(|&cell| self.value(cell).is_none()).collect();
        let mover = self.position.mover();
        sift(&open, &control, |cell| {
            let after = self.position.after(cell);
            for (attacker, value) in [(mover.other(), Value::Loss), (mover, Value::Win)] {
                if let Some(line) = likely_win(&after, attacker, &control, limits.bytes())? {
                    self.by_threats.insert(cell, (value, line));
                    return Ok(true);
                }
            }
            Ok(false)
        });
        control.nodes()
    }

    /// Works on `moves` and those of earlier calls, and returns the nodes spent.
    pub fn solve(&mut self, moves: &[Cell], limits: &Limits) -> u64 {
        for &cell in moves {
            if self.value(cell).is_none() && !self.moves.contains(&cell) {
                self.moves.push(cell);
                self.problems.push(Problem::new(self.position.after(cell)));
            }
        }
        self.solver.restart(limits);
        self.solver.settle(&mut self.problems, u64::MAX);
        self.solver.control().nodes()
    }

    /// The move that [`Proofs::seek_win`] found.
    pub fn winning_move(&self) -> Option<Cell> {
        self.root.best().filter(|_| self.root.wins(self.position.mover()) == Some(true))
    }

    pub fn value(&self, cell: Cell) -> Option<Value> {
        if self.winning_move() == Some(cell) {
            return Some(Value::Win);
        } else if let Some(&(value, _)) = self.by_threats.get(&cell) {
            return Some(value);
        }
        let index = self.index(cell)?;
        Some(self.problems[index].value(self.position.mover()))
            .filter(|&value| value != Value::Unknown)
    }

    /// Whether `cell` is proven to be at least as good as `other` can be, and `other` is not so too.
    pub fn is_better(&self, cell: Cell, other: Cell) -> bool {
        match self.value(cell) {
            Some(Value::Win) => self.value(other) != Some(Value::Win),
            Some(Value::Draw) => self.value(other) == Some(Value::Loss),
            _ => false,
        }
    }

    /// Gives a line its value, if that is proven. The engine's variation need not keep it.
    pub fn mark(&self, line: &mut Line) {
        line.value = self.value(line.cell);
        line.chance = match line.value {
            None => return,
            Some(Value::Win) => 1.0,
            Some(Value::Draw) => 0.5,
            Some(_) => 0.0,
        };
        line.variation.truncate(1);
    }

    /// Gives the lines that have a value a variation that keeps it, and returns the nodes spent.
    pub fn add_variations(&mut self, lines: &mut [Line], limits: &Limits) -> u64 {
        self.solver.restart(limits);
        for line in lines.iter_mut().filter(|line| line.value.is_some()) {
            if self.winning_move() == Some(line.cell) {
                line.variation = self.solver.variation(&self.root);
            } else if let Some((_, moves)) = self.by_threats.get(&line.cell) {
                line.variation.extend(moves);
            } else if let Some(problem) = self.index(line.cell).map(|index| &self.problems[index]) {
                line.variation.extend(self.solver.variation(problem));
            }
        }
        self.solver.control().nodes()
    }

    fn index(&self, cell: Cell) -> Option<usize> {
        self.moves.iter().position(|&known| known == cell)
    }
}
