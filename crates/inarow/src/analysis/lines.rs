//! The engine's ranking, corrected by what is proven.

use super::report::{Analysis, Line};
use crate::chance;
use inarow_base::budget::Budget;
use inarow_engine::{Estimate, draw_chance};
use inarow_game::prelude::*;
use inarow_game::{Cell, Position, Value};
use inarow_search::solver::{Id, Solver};

/// The best `count` of the engine's lines, and of those `moves` that are proven to win or to draw, or
/// are the last few that may not lose.
/// A line with a value has only its first move, as the engine's variation need not keep that.
pub fn best_lines(solver: &Solver, estimate: &Estimate, moves: &[Cell], count: usize) -> Vec<Line> {
    let root = &solver[Id::ROOT];
    let mover = root.position.mover();
    let line = |cell: Cell, estimate: f64, variation: &[Cell]| {
        let chance = match solver.known_after(Id::ROOT, cell) {
            Some(after) => chance::within(after, mover, estimate),
            // No move gets more than its position does.
            None => chance::estimated(estimate).min(chance::within(root, mover, estimate)),
        };
        let value = Some(solver.value_of_move(Id::ROOT, cell)).filter(|&it| it != Value::Unknown);
        let variation = if value.is_some() { vec![cell] } else { variation.to_vec() };
        Line { cell, chance, value, variation }
    };

    let mut lines: Vec<Line> =
        estimate.lines.iter().map(|it| line(it.cell, it.chance, &it.variation)).collect();
    let value = |cell| solver.value_of_move(Id::ROOT, cell);
    let unrefuted: Vec<Cell> =
        moves.iter().copied().filter(|&it| value(it) != Value::Loss).collect();
    for &cell in &unrefuted {
        let is_due = value(cell) != Value::Unknown || unrefuted.len() <= count;
        if is_due && lines.iter().all(|line| line.cell != cell) {
            lines.push(line(cell, 0.0, &[cell]));
        }
    }
    let wins_at_once = |line: &Line| root.position.wins_at(line.cell, mover);
    lines.sort_by(|one, other| {
        other.chance.total_cmp(&one.chance).then(wins_at_once(other).cmp(&wins_at_once(one)))
    });
    lines.truncate(count.max(1));
    lines
}

pub fn analysis(position: &Position, lines: Vec<Line>, depth: u32, budget: &Budget) -> Analysis {
    let (turn, nodes, time) = (position.mover(), budget.nodes(), budget.elapsed());
    let open = lines.first().filter(|line| line.value.is_none());
    let draw = open
        .and_then(|line| draw_chance(position, &line.variation, line.chance))
        .map(chance::estimated);
    Analysis { turn, lines, draw, depth, nodes, time, defences: None, unsettled: None }
}
