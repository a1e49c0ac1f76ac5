//! `solve`, as questions to the solver.

use crate::checkpoint::question;
use crate::context::check_size;
use crate::output::Output;
use crate::question::{Solution, SolveOptions, Threats};
use crate::quiet::Advisers;
use crate::solver::{Id, Question, Scope, Solver};
use crate::{first_moves, threat};
use inarow_base::budget::Budget;
use inarow_game::prelude::*;
use inarow_game::theorems::Theorems;
use inarow_game::{Error, Position, Value};
use std::collections::BTreeSet;

/// Finds the value of a position, within `budget` and not the limits of `options`. Its proof goes to
/// `output`. The solver that is `kept` serves again if it can.
pub fn solve(
    position: &Position,
    options: &SolveOptions,
    budget: &Budget,
    advisers: fn() -> Option<Box<dyn Advisers>>,
    kept: &mut Option<Solver>,
    output: Output,
) -> Result<Solution, Error> {
    check_size(&position.rules())?;
    let scope = scope(position, options)?;
    let advisers = || if scope == Scope::All { advisers() } else { None };
    let solver = Solver::renew(kept, position, advisers, budget.bytes);
    // A later run may want the proof, which only under gravity is worked out afterwards.
    if output.is_wanted() || options.checkpoint.is_some() && !position.rules().has_gravity() {
        solver.record_steps();
    }

    let solution = match scope {
        Scope::All => find_values(solver, options, budget),
        _ => Ok(find_threats(solver, scope, options.all, budget)),
    };
    let is_used_up = output.is_wanted() || solution.is_err();
    let solver = kept.take_if(|_| is_used_up);
    let mut solution = solution?;

    if let Some(mut solver) = solver.filter(|_| solution.value != Value::None) {
        match solver.claims(budget) {
            Ok(Some(claims)) => solution.proof = solver.certify(&claims, output)?,
            Ok(None) => {}
            Err(_) => solution.stopped_by = Some(budget.stop_reason()),
        }
    }
    solution.nodes = budget.nodes();
    solution.time = budget.elapsed();
    Ok(solution)
}

/// The searches that `options` ask for, unless they do not go together.
fn scope(position: &Position, options: &SolveOptions) -> Result<Scope, Error> {
    let scope = match (options.threats, options.shortest) {
        (None, false) => return Ok(Scope::All),
        (Some(Threats::Vct), _) => Scope::Threats,
        (_, false) => Scope::Fours,
        (_, true) => Scope::ShortestFours,
    };
    let refusal = if options.all && options.shortest {
        "the search for the shortest win gives no value for every move".into()
    } else if options.distance {
        "a threat search gives no distance".into()
    } else if options.checkpoint.is_some() {
        "a threat search has no checkpoint".into()
    } else if options.shortest && scope == Scope::Threats {
        "the shortest win is sought by vcf, not vct".into()
    } else if !threat::is_sound(position) {
        let advice = if options.shortest { "; ask for the distance of a win instead" } else { "" };
        format!("threats prove nothing in {}{advice}", position.rules())
    } else {
        return Ok(scope);
    };
    Err(Error::syntax(refusal))
}

fn find_threats(solver: &mut Solver, scope: Scope, all: bool, budget: &Budget) -> Solution {
    let attacker = solver[Id::ROOT].position.mover();
    solver.answer(&[Question::win(Id::ROOT, attacker, scope)], budget);

    // Without a win, the game's value may be anything.
    let mut solution = Solution::unknown(attacker);
    if solver[Id::ROOT].wins(attacker) == Some(true) {
        solution.value = Value::Win;
        solution.at_least = Value::Win;
        solution.variation = solver.variation(Id::ROOT, scope, budget);
        solution.unique = solver[Id::ROOT].is_unique;
    } else if solver[Id::ROOT].has_no_win(attacker, scope) {
        solution.value = Value::None;
    } else {
        solution.stopped_by = Some(budget.stop_reason());
    }
    if all {
        solution.options = first_moves::by_threats(solver, scope, budget);
        if solution.options.iter().any(|&(_, value)| value == Value::Unknown) {
            solution.stopped_by = Some(budget.stop_reason());
        }
    }
    solution
}

fn find_values(
    solver: &mut Solver,
    options: &SolveOptions,
    budget: &Budget,
) -> Result<Solution, Error> {
    let position = &solver[Id::ROOT].position.clone();
    let moves = if options.all { solver.every_move() } else { Vec::new() };
    if let Some(path) = &options.checkpoint {
        solver.resume(path, question(position, options.all), budget)?;
    }
    // The root has half of the budget, as what it proves settles some of the moves.
    let ids: BTreeSet<Id> = moves.iter().map(|&(_, id)| id).chain([Id::ROOT]).collect();
    let mut answer = |ask: fn(Id) -> Question| {
        let mut questions: Vec<Question> = ids.iter().copied().map(ask).collect();
        questions[0] = questions[0].priority(ids.len() as u64 - 1);
        solver.answer(&questions, budget);
        questions.iter().all(|question| solver.is_answered(question))
    };
    // All values come before any distance.
    let is_whole = answer(|id| Question::value(id, Scope::All))
        && (!options.distance || answer(Question::distance));
    solver.close_checkpoint()?;

    let (root, turn) = (&solver[Id::ROOT], position.mover());
    let mut solution = Solution::unknown(turn);
    solution.value = root.value(turn);
    (solution.at_least, solution.at_most) = root.bounds(turn);
    solution.options = moves.iter().map(|&(cell, id)| (cell, solver[id].value(turn))).collect();
    solution.stopped_by = (!is_whole).then(|| budget.stop_reason());
    if options.distance {
        solution.distance = root.distance();
        solution.score = root.score();
        solution.distances =
            moves.iter().map(|&(_, id)| Some(solver[id].distance()? + 1)).collect();
    }
    // Strategy stealing shows that A cannot lose, but names no move.
    if root.is_solved() || !Theorems::strategy_stealing(position) {
        solution.variation = solver.variation(Id::ROOT, Scope::All, budget);
    }
    Ok(solution)
}
