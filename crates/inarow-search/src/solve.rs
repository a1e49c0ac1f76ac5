//! Chooses the search that answers a question.

use crate::limits::check_size;
use crate::output::Output;
use crate::question::{Solution, SolveOptions, Threats};
use crate::solver::{Problem, Solver};
use crate::threat;
use inarow_game::prelude::*;
use inarow_game::symmetry::{first_image, keeping};
use inarow_game::theorems::Theorems;
use inarow_game::{Cell, Error, Position, Value};

/// Finds the value of a position on a board up to 32×32. At a limit it says `Value::Unknown`.
///
/// ```
/// # mod inarow { pub use inarow_game::*; pub use inarow_proof::*; pub use inarow_search::*; }
/// use inarow::{Position, SolveOptions, Value, solve, verify};
///
/// let mut options = SolveOptions::default();
/// options.proof = true;
/// let solution = solve(&Position::new("4,4,3".parse()?), &options)?;
/// assert_eq!(solution.value, Value::Win);
/// assert_eq!(verify(solution.proof.unwrap().as_bytes())?.value, Value::Win);
/// # Ok::<(), inarow::Error>(())
/// ```
pub fn solve(position: &Position, options: &SolveOptions) -> Result<Solution, Error> {
    check_size(&position.rules())?;

    let output = if options.proof { Output::Text } else { Output::Nowhere };
    let implied = options.shortest.then_some(Threats::Vcf);
    let Some(threats) = options.threats.or(implied) else {
        return solve_exactly(position, options, output);
    };
    if options.all {
        return Err(Error::syntax("a threat search gives no value for every move"));
    }
    if options.shortest && threats == Threats::Vct {
        return Err(Error::syntax("the shortest win is sought by vcf, not vct"));
    }
    threat::solve(position, threats, options, output)
}

fn solve_exactly(
    position: &Position,
    options: &SolveOptions,
    output: Output,
) -> Result<Solution, Error> {
    let mut solver = Solver::new(position, &options.limits, output.is_wanted());
    let turn = position.mover();

    // The root is the first problem, and the moves add theirs.
    let mut problems = vec![Problem::new(position.clone())];
    let moves = if options.all { add_moves(position, &mut problems) } else { Vec::new() };
    solver.settle(&mut problems, u64::MAX);

    let all_solved = problems.iter().all(Problem::is_solved);
    let stopped_by = (!all_solved).then(|| solver.control.stop_reason());

    let root = &problems[0];
    let (at_least, at_most) = root.bounds(turn);
    // Strategy stealing shows that A cannot lose, but not by which move.
    let has_safe_move = at_least != Value::Loss && !Theorems::strategy_stealing(position);
    let variation =
        if root.is_solved() || has_safe_move { solver.variation(root) } else { Vec::new() };

    let with_value = |(cell, index): (Cell, usize)| (cell, problems[index].value(turn));
    let mut solution = Solution {
        turn,
        value: root.value(turn),
        at_least,
        at_most,
        variation,
        options: moves.into_iter().map(with_value).collect(),
        proof: None,
        unique: None,
        stopped_by,
        nodes: solver.control.nodes(),
        time: Default::default(),
    };

    let started = solver.control.started;
    solution.proof = solver.certify(root, output)?;
    solution.time = started.elapsed();
    Ok(solution)
}

/// Adds the positions after the legal moves to `problems`, and returns each move with the index of
/// its problem. Moves that are mirror images of each other share one.
fn add_moves(position: &Position, problems: &mut Vec<Problem>) -> Vec<(Cell, usize)> {
    let rules = position.rules();
    let symmetries = keeping(position);

    let mut moves: Vec<(Cell, usize)> = Vec::new();
    for cell in position.legal_moves() {
        let image = first_image(&symmetries, &rules, cell);
        match moves.iter().find(|(earlier, _)| *earlier == image) {
            Some(&(_, index)) => moves.push((cell, index)),
            None => {
                moves.push((cell, problems.len()));
                problems.push(Problem::new(position.after(cell)));
            }
        }
    }
    moves
}
