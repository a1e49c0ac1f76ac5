//! Fills Connect Four's opening table: its last positions by the solver, and the earlier ones by negamax.

use crate::openings::{MOST_STONES, VALUES, entries_below, index, look_up};
use crate::solver::{Question, Scope, Solver};
use inarow_base::budget::Budget;
use inarow_base::limits::Limits;
use inarow_base::platform::write_whole;
use inarow_game::prelude::*;
use inarow_game::{Cell, Position, Value};
use std::io;
use std::path::Path;

/// Neighbouring positions share much of their work, so a large table pays.
const SOLVER_BYTES: usize = 4 << 30;
/// The file is written whenever a position with so many stones is done.
const SAVED_STONES: u64 = 4;

/// Completes the table in the file at `path`, which may be empty.
pub fn solve_openings(path: &Path) -> io::Result<()> {
    let mut table = std::fs::read(path)?;
    table.resize(entries_below(MOST_STONES + 1).div_ceil(4), 0);
    let empty = Position::new("connect4".parse().map_err(io::Error::other)?);
    let solver = Solver::new(&empty, None, SOLVER_BYTES);
    Builder { path, table, solver }.value(&empty, &empty).map(drop)
}

struct Builder<'a> {
    path: &'a Path,
    table: Vec<u8>,
    solver: Solver,
}

impl Builder<'_> {
    /// Enters a position, its `mirror` image, and all that follow.
    fn value(&mut self, position: &Position, mirror: &Position) -> io::Result<Value> {
        // No board is full yet, so the last move has won.
        if position.turn().is_none() {
            return Ok(Value::Loss);
        }
        let indices = [position, mirror].map(|it| index(it).expect("its stones have alternated"));
        if let Some(value) = look_up(&self.table, indices[0]) {
            return Ok(value);
        }

        let mut values = Vec::new();
        if position.stones() == MOST_STONES.into() {
            values.push(self.solve(position));
        } else {
            for cell in position.legal_moves() {
                let image = Cell::new(cell.row, position.rules().cols() - 1 - cell.col);
                values.push(self.value(&position.after(cell), &mirror.after(image))?.opposite());
            }
        }
        let bits = VALUES.iter().rposition(|value| values.contains(value)).unwrap_or(0);
        for index in indices {
            self.table[index / 4] |= (bits as u8) << (2 * (index % 4));
        }
        if position.stones() <= SAVED_STONES {
            write_whole(self.path, &self.table)?;
        }
        Ok(VALUES[bits])
    }

    fn solve(&mut self, position: &Position) -> Value {
        let id = self.solver.add(position.clone());
        let budget = Budget::new(&Limits::default()).with_threads(1).with_bytes(SOLVER_BYTES);
        self.solver.answer(&[Question::value(id, Scope::All)], &budget);
        self.solver[id].value(position.mover())
    }
}
