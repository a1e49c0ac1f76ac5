//! Asks one question of many moves. They take turns, so that a hard one hides no easy one.

use inarow_game::prelude::*;
use inarow_game::{Cell, Position, Value};
use inarow_search::control::{Control, Stopped};
use inarow_search::solver::{Problem, Solver};

/// The nodes for each move in the first round: enough to refute one that ignores a three.
const FIRST_ROUND: u64 = 512;
/// A round starts each open search afresh, so the next has many times the nodes.
const GROWTH: u64 = 4;

#[derive(Default)]
pub struct Sifted {
    /// The moves that passed, in the order given.
    pub passed: Vec<Cell>,
    /// The moves for which a limit came first.
    pub unsettled: Vec<Cell>,
}

/// Finds which of `moves` pass, by searches that run under `control`.
pub fn sift(
    moves: &[Cell],
    control: &Control,
    mut passes: impl FnMut(Cell) -> Result<bool, Stopped>,
) -> Sifted {
    let mut answers: Vec<(Cell, Option<bool>)> = moves.iter().map(|&cell| (cell, None)).collect();
    let mut nodes = FIRST_ROUND;
    // A search that gives up with nodes to spare has filled its memory, and would do so again.
    let mut wants_more_nodes = true;
    while std::mem::take(&mut wants_more_nodes) {
        for (cell, answer) in &mut answers {
            if answer.is_none() && !control.is_over() {
                let before = control.nodes();
                control.allow(nodes);
                *answer = passes(*cell).ok();
                wants_more_nodes |= answer.is_none() && control.nodes() - before >= nodes;
            }
        }
        nodes = nodes.saturating_mul(GROWTH);
    }

    let with = |wanted| answers.iter().filter(move |(_, answer)| *answer == wanted);
    Sifted {
        passed: with(Some(true)).map(|&(cell, _)| cell).collect(),
        unsettled: with(None).map(|&(cell, _)| cell).collect(),
    }
}

/// Finds which of `moves` get the side to move at least `wanted`, a win or a draw.
pub fn sift_exactly(
    solver: &mut Solver,
    position: &Position,
    moves: &[Cell],
    wanted: Value,
) -> Sifted {
    let to_win = wanted == Value::Win;
    let attacker = if to_win { position.mover() } else { position.mover().other() };
    let after = |&cell: &Cell| Problem::new(position.after(cell));
    let mut problems: Vec<Problem> = moves.iter().map(after).collect();
    solver.settle(&mut problems, u64::MAX);

    let mut sifted = Sifted::default();
    for (&cell, problem) in moves.iter().zip(&problems) {
        match problem.wins(attacker) {
            Some(wins) if wins == to_win => sifted.passed.push(cell),
            Some(_) => {}
            None => sifted.unsettled.push(cell),
        }
    }
    sifted
}
